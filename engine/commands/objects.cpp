#include "engine/commands/objects.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/commands/command.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

bool is_brush_entity(const Map& map, NodeRef ref) {
    return map.kind(ref) == NodeKind::entity && map.has_children(ref);
}

/// The selected objects, with a brush entity in place of its brushes where `all_or_any` of them are selected.
enum class Brushes { all, any };
std::vector<NodeRef> with_entities(const Map& map, const Selection& selection, Brushes all_or_any) {
    std::vector<NodeRef> tops;
    std::unordered_map<NodeRef, bool> taken;
    for (const NodeRef ref : selection.objects) {
        const NodeRef parent = map.parent(ref);
        if (is_brush_entity(map, parent)) {
            const auto [entity, is_new] = taken.try_emplace(parent, true);
            if (is_new && all_or_any == Brushes::all)
                map.for_each_below(parent, [&](NodeRef brush) { entity->second &= selection.has(brush); });
            if (is_new && entity->second) tops.push_back(parent);
            if (entity->second) continue;
        }
        tops.push_back(ref);
    }
    return tops;
}

/// What to select for copies of `originals`: a brush entity is selected through its brushes.
std::vector<NodeRef> as_objects(const Map& source, std::span<const NodeRef> originals,
                                std::span<const NodeRef> copies) {
    std::vector<NodeRef> objects;
    for (size_t k = 0; k < copies.size(); ++k) {
        NodeRef next = copies[k];  // Copies are numbered in the order of this walk.
        if (!is_brush_entity(source, originals[k])) {
            objects.push_back(next);
        } else {
            source.for_each_below(originals[k], [&](NodeRef brush) {
                ++next;
                if (source.parent(brush) == originals[k]) objects.push_back(next);
            });
        }
    }
    return objects;
}

int depth_of(const Map& map, NodeRef ref) {
    int depth = -1;
    for (; ref != root; ref = map.parent(ref)) ++depth;
    return depth;
}

/// A map that is nested too deeply could be saved, but not opened again.
Status check_depth(const Map& source, std::span<const NodeRef> tops, int new_depth) {
    bool fits = true;
    for (const NodeRef top : tops) {
        const int change = new_depth - depth_of(source, top);
        source.for_each_within(top, [&](NodeRef ref) { fits &= depth_of(source, ref) + change <= max_node_depth; });
    }
    return fits ? Status() : Error{fmt::format("Groups can be nested {} deep at most.", max_node_depth)};
}

Result<Step> group_step(const Map& map, const Selection& selection) {
    const std::vector<NodeRef> members = with_entities(map, selection, Brushes::any);
    const NodeRef parent = map.parent(members.front());
    if (Status fits = check_depth(map, members, depth_of(map, parent) + 2); !fits) return fits.error();
    EditBuilder builder(map);
    const NodeRef group = builder.add({.content = Group{.name = "Group"}}, parent);
    for (const NodeRef member : members) builder.reparent(member, group);
    return Step{"Group", builder.finish(), selection.of_objects({group})};
}

Result<Step> ungroup_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    std::vector<NodeRef> objects;
    for (const NodeRef ref : selection.objects) {
        if (map.kind(ref) != NodeKind::group) {
            objects.push_back(ref);
            continue;
        }
        for (NodeRef child = map.first_child(ref); child != root; child = map.next_sibling(child))
            builder.reparent(child, map.parent(ref), ref);
        builder.remove_emptied(ref);
        std::ranges::copy(selectable_objects(map, ref), std::back_inserter(objects));
    }
    Step step{"Ungroup", builder.finish(), selection.of_objects(std::move(objects))};
    if (step.edit.empty()) return Error{"Select a group first."};
    return step;
}

Step isolate_step(const Map& map, const Selection& selection) {
    std::unordered_set<NodeRef> ancestors;
    for (NodeRef ref : selection.objects)
        while ((ref = map.parent(ref)) != root) ancestors.insert(ref);
    std::vector<NodeRef> others;
    map.for_each_below(root, [&](NodeRef ref) {
        if (ancestors.contains(ref) || (map.kind(ref) == NodeKind::layer && !map.hidden(ref))) return true;
        if (!selection.has(ref)) others.push_back(ref);
        return false;
    });
    return flag_step(map, others, &Node::hidden, true);
}

Status shift_selection(Document& document, const Vec3& by, decltype(move_step) make_step, bool merges = false) {
    if (Status fits = check_within_world(document.selection_bounds().moved(by)); !fits) return fits;
    Step step = make_step(document.map(), document.selection(), by, document.options.alignment);
    step.merges = merges;
    return commit(document, std::move(step));
}

Status add_box(Document& document, const Args& args) {
    Box box;
    box.add(args.get<Vec3>("min"));
    box.add(args.get<Vec3>("max"));
    if (glm::any(glm::lessThan(box.size(), Vec3(0.01)))) return Error{"The box needs some size on every axis."};
    if (Status fits = check_within_world(box); !fits) return fits;
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    return commit(document, box_step(document.map(), document.selection(), *parent, box, document.options.material));
}

}  // namespace

Status check_within_world(const Box& box) {
    if (box.empty() || glm::all(glm::lessThanEqual(glm::max(-box.min, box.max), Vec3(world_limit)))) return {};
    return Error{fmt::format("That would reach more than {} units from the origin.", world_limit)};
}

Step move_step(const Map& map, const Selection& selection, const Vec3& by, Alignment alignment) {
    EditBuilder builder(map);
    if (by != Vec3(0)) builder.transform(selection.objects, Transform::move(by), alignment);
    return {"Move", builder.finish()};
}

Step duplicate_step(const Map& map, const Selection& selection, const Vec3& by, Alignment alignment) {
    EditBuilder builder(map);
    const std::vector<NodeRef> tops = with_entities(map, selection, Brushes::all);
    const std::vector<NodeRef> copies =
        builder.copy(map, tops, by, alignment, [&](NodeRef top) { return map.parent(top); });
    return {"Duplicate", builder.finish(), selection.of_objects(as_objects(map, tops, copies))};
}

Step box_step(const Map& map, const Selection& selection, NodeRef parent, const Box& box, Name material) {
    EditBuilder builder(map);
    const NodeRef brush = builder.add({.content = Brush{box_brush(box, material)}}, parent);
    return {"Draw Box", builder.finish(), selection.of_objects({brush})};
}

Step delete_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    builder.remove(selection.objects);
    return {"Delete", builder.finish(), selection.none()};
}

Status nudge(Document& document, const Vec3& by, bool copies) {
    return shift_selection(document, by, copies ? duplicate_step : move_step, !copies);
}

std::string copy_selection(const Document& document) {
    const Selection& selection = document.selection();
    Map trimmed = document.map();
    const std::vector<NodeRef> tops = with_entities(trimmed, selection, Brushes::any);
    std::vector<NodeRef> left_behind;
    for (const NodeRef top : tops) {
        if (selection.has(top)) continue;
        for (NodeRef brush = trimmed.first_child(top); brush != root; brush = trimmed.next_sibling(brush))
            if (!selection.has(brush)) left_behind.push_back(brush);
    }
    EditBuilder builder(trimmed);
    builder.remove(left_behind);
    trimmed.apply(builder.finish());
    return write_clipboard(trimmed, tops);
}

Result<Step> paste_step(const Document& document, std::string text, const std::function<Vec3(const Box&)>& placement) {
    const Result<Map> copied = read_clipboard(std::move(text));
    if (!copied) return copied.error();
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    std::vector<NodeRef> tops;
    copied->for_each_below(root, [&](NodeRef ref) {
        if (copied->kind(ref) != NodeKind::layer) tops.push_back(ref);
        return copied->kind(ref) == NodeKind::layer;
    });
    if (Status fits = check_depth(*copied, tops, depth_of(document.map(), *parent) + 1); !fits) return fits.error();
    const Box bounds = Scene(*copied, document.file()).bounds(tops);
    const Vec3 by = bounds.empty() ? Vec3(0) : placement(bounds);
    if (Status fits = check_within_world(bounds.moved(by)); !fits) return fits.error();
    EditBuilder builder(document.map());
    const std::vector<NodeRef> copies =
        builder.copy(*copied, tops, by, document.options.alignment, [&](NodeRef) { return *parent; });
    return Step{"Paste", builder.finish(), document.selection().of_objects(as_objects(*copied, tops, copies))};
}

Step flag_step(const Map& map, std::span<const NodeRef> refs, bool Node::* flag, bool value) {
    std::vector<NodeRef> changing;
    std::ranges::copy_if(refs, std::back_inserter(changing), [&](NodeRef ref) { return map.node(ref).*flag != value; });
    EditBuilder builder(map);
    builder.replace_each(changing, [&](Node node) { return node.*flag = value, node; });
    return {flag == &Node::hidden ? (value ? "Hide" : "Show") : (value ? "Lock" : "Unlock"), builder.finish()};
}

void add_object_commands(CommandTable& table) {
    // For the commands that only turn the map and the selection into a step.
    const auto stepping = [](auto make_step) {
        return [=](Document& document, const Args&) {
            return commit(document, make_step(document.map(), document.selection()));
        };
    };
    table.add(
        {.id = "duplicate",
         .label = "Duplicate",
         .menu = "Edit",
         .starts_section = true,
         .keys = {"Ctrl+D"},
         .needs = Needs::objects,
         .run = [](Document& document, const Args&) { return shift_selection(document, Vec3(0), duplicate_step); }});
    table.add({.id = "delete",
               .label = "Delete",
               .menu = "Edit",
               .keys = {"Delete"},
               .needs = Needs::objects,
               .run = stepping(delete_step)});
    table.add({.id = "brush.box",
               .label = "Add Box",
               .menu = "Object",
               .params = {{"min", Vec3(0)}, {"max", Vec3(64)}},
               .run = add_box});
    table.add({.id = "move",
               .label = "Move By",
               .menu = "Object",
               .keys = {"Ctrl+Alt+M"},
               .params = {{"by", Vec3(0)}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   return shift_selection(document, args.get<Vec3>("by"), move_step);
               }});
    table.add({.id = "group",
               .label = "Group",
               .menu = "Object",
               .starts_section = true,
               .keys = {"Ctrl+G"},
               .needs = Needs::objects,
               .run = stepping(group_step)});
    table.add({.id = "ungroup",
               .label = "Ungroup",
               .menu = "Object",
               .keys = {"Ctrl+Shift+G"},
               .needs = Needs::objects,
               .run = stepping(ungroup_step)});
    table.add({.id = "hide",
               .label = "Hide",
               .menu = "Object",
               .starts_section = true,
               .keys = {"H", "Ctrl+Alt+I"},
               .needs = Needs::objects,
               .run = stepping([](const Map& map, const Selection& selection) {
                   return flag_step(map, selection.objects, &Node::hidden, true);
               })});
    table.add({.id = "isolate",
               .label = "Isolate",
               .menu = "Object",
               .keys = {"Shift+H", "Ctrl+I"},
               .needs = Needs::objects,
               .run = stepping(isolate_step)});
    table.add({.id = "show_all",
               .label = "Show All",
               .menu = "Object",
               .keys = {"Alt+H", "Ctrl+Shift+I"},
               .run = stepping([](const Map& map, const Selection&) {
                   std::vector<NodeRef> all;
                   map.for_each_below(root, [&](NodeRef ref) { all.push_back(ref); });
                   return flag_step(map, all, &Node::hidden, false);
               })});
}

}  // namespace trowel
