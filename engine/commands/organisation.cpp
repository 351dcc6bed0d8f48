#include "engine/commands/organisation.h"

#include <algorithm>
#include <unordered_set>

#include "engine/commands/scatter_targets.h"
#include "engine/commands/selecting.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"
#include "engine/map/links.h"
#include "engine/map/node_parts.h"

namespace trowel {
namespace {

/// The linked copy of `group`, or that itself, which is or holds `ref`. Else `root`.
NodeRef copy_around(const Map& map, NodeRef ref, NodeRef group) {
    while (ref != root && !std::ranges::binary_search(map.linked_copies(group), ref)) ref = map.parent(ref);
    return ref;
}

Result<Step> ungroup_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    std::vector<NodeRef> objects;
    std::vector<Succession> successions;
    for (const NodeRef ref : selection.objects) {
        if (map.kind(ref) != NodeKind::group) {
            objects.push_back(ref);
            continue;
        }
        for (NodeRef child = map.first_child(ref); child != root; child = map.next_sibling(child)) {
            builder.reparent(child, map.parent(ref), ref);
            if (map.has_children(child) || map.node(child).polygons() || map.kind(child) == NodeKind::terrain ||
                map.kind(child) == NodeKind::instance)
                successions.push_back({ref, child});
        }
        builder.remove_emptied(ref);
        std::ranges::copy(selectable_objects(map, ref), std::back_inserter(objects));
    }
    Step step{"Ungroup", builder.finish(), selection.of_objects(std::move(objects))};
    if (step.edit.empty()) return Error{"Select a group first."};
    pass_on_targets(map, successions, step.edit);
    return step;
}

Status open_group(Document& document, const Args&) {
    const std::vector<NodeRef>& objects = document.selection().objects;
    if (objects.size() != 1 || document.map().kind(objects[0]) != NodeKind::group)
        return Error{"Select one group first."};
    document.select({.open_group = objects[0]});
    return {};
}

Status close_group(Document& document, const Args&) {
    if (document.selection().open_group == root) return Error{"No group is open."};
    document.select(after_closing(document.map(), document.selection().open_group));
    return {};
}

Result<Step> leave_group_step(const Map& map, const Selection& selection) {
    const NodeRef open = selection.open_group;
    if (open == root) return Error{"Open a group and select what is to leave it."};
    return reparent_step(map, selection, with_entities(map, selection, Brushes::any), map.parent(open),
                         map.next_sibling(open));
}

Status reparent(Document& document, const Args& args) {
    const Result<NodeRef> parent = node_with_id(document, args.get<double>("into"));
    if (!parent) return parent.error();
    const Map& map = document.map();
    const Selection& selection = document.selection();
    const std::vector<NodeRef> tops =
        map.kind(*parent) == NodeKind::entity ? selection.objects : with_entities(map, selection, Brushes::all);
    return commit(document, reparent_step(map, selection, tops, *parent));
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
    Step step = flag_step(map, others, &Node::hidden, true);
    step.label = "Isolate";
    return step;
}

auto flagging_selection(bool Node::* flag) {
    return stepping(
        [=](const Map& map, const Selection& selection) { return flag_step(map, selection.objects, flag, true); });
}

auto clearing_everywhere(bool Node::* flag) {
    return stepping([=](const Map& map, const Selection&) {
        std::vector<NodeRef> flagged;
        map.for_each_below(root, [&](NodeRef ref) {
            if (map.hidden(ref) || map.locked(ref)) flagged.push_back(ref);
        });
        return flag_step(map, flagged, flag, false);
    });
}

void add_group_commands(CommandTable& table) {
    table.add({.id = "group",
               .label = "Group",
               .help = "Puts the selected objects in a new group.",
               .menu = "Object",
               .starts_section = true,
               .keys = {"Ctrl+G"},
               .needs = Needs::objects,
               .run = stepping(group_step)});
    table.add({.id = "ungroup",
               .label = "Ungroup",
               .help = "Replaces each selected group by what it holds.",
               .menu = "Object",
               .keys = {"Ctrl+Shift+G"},
               .needs = Needs::objects,
               .run = stepping(ungroup_step)});
    table.add({.id = "group.open",
               .label = "Open Group",
               .help = "Enters the selected group, so that only what it holds can be edited.",
               .menu = "Object/Groups and Links",
               .needs = Needs::objects,
               .run = open_group});
    table.add({.id = "group.close",
               .label = "Close Group",
               .help = "Leaves the open group and selects it.",
               .menu = "Object/Groups and Links",
               .run = close_group});
    table.add({.id = "group.leave",
               .label = "Move Out of Group",
               .help = "Takes the selected objects out of the open group.",
               .menu = "Object/Groups and Links",
               .needs = Needs::objects,
               .run = stepping(leave_group_step)});
    table.add({.id = "reparent",
               .label = "Move into Node",
               .help = "Puts the selected objects into the layer, group or brush entity with this id.",
               .params = {{"into", 0.0}},
               .needs = Needs::objects,
               .run = reparent});
}

void add_flag_commands(CommandTable& table) {
    table.add({.id = "hide",
               .label = "Hide",
               .help = "Hides the selected objects. They are still built.",
               .menu = "Object/Hide and Lock",
               .keys = {"H", "Ctrl+Alt+I"},
               .needs = Needs::objects,
               .run = flagging_selection(&Node::hidden)});
    table.add({.id = "isolate",
               .label = "Isolate",
               .help = "Hides everything but the selected objects.",
               .menu = "Object/Hide and Lock",
               .keys = {"Shift+H", "Ctrl+I"},
               .needs = Needs::objects,
               .run = stepping(isolate_step)});
    table.add({.id = "show_all",
               .label = "Show All",
               .help = "Shows every hidden object and layer.",
               .menu = "Object/Hide and Lock",
               .keys = {"Alt+H", "Ctrl+Shift+I"},
               .run = clearing_everywhere(&Node::hidden)});
    table.add({.id = "lock",
               .label = "Lock",
               .help = "Keeps the selected objects from being picked or edited.",
               .menu = "Object/Hide and Lock",
               .starts_section = true,
               .needs = Needs::objects,
               .run = flagging_selection(&Node::locked)});
    table.add({.id = "unlock_all",
               .label = "Unlock All",
               .help = "Unlocks every object and layer.",
               .menu = "Object/Hide and Lock",
               .run = clearing_everywhere(&Node::locked)});
}

}  // namespace

Edit without_emptied(const Map& map, Edit moves) {
    std::vector<NodeRef> emptied;
    for (const Change& change : moves.changes)
        if (map.contains(change.ref)) emptied.push_back(map.parent(change.ref));
    Draft draft(map);
    draft.apply(std::move(moves));
    std::erase_if(emptied,
                  [&](NodeRef ref) { return draft.map.has_children(ref) || map.kind(ref) == NodeKind::layer; });
    draft.remove(Selection().of_objects(std::move(emptied)).objects);
    return std::move(draft.edit);
}

Step flag_step(const Map& map, std::span<const NodeRef> refs, bool Node::* flag, bool value) {
    std::vector<NodeRef> changing;
    std::ranges::copy_if(refs, std::back_inserter(changing), [&](NodeRef ref) { return map.node(ref).*flag != value; });
    EditBuilder builder(map);
    builder.replace_each(changing, [&](Node node) { return node.*flag = value, node; });
    return {.label = flag == &Node::hidden ? (value ? "Hide" : "Show") : (value ? "Lock" : "Unlock"),
            .edit = builder.finish(),
            .follows_links = false};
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

Status check_text(std::string_view text) {
    return is_utf8(text) ? Status() : Error{"That text is not valid UTF-8."};
}

std::string own_name(const Node& node) {
    if (node.as<Layer>() || node.as<Group>() || node.as<Scatter>()) return display_name(node);
    return node.extras ? node.extras->label : "";
}

Result<Node> renamed(Node node, std::string_view name) {
    if (Status valid = check_text(name = trim(name)); !valid) return valid.error();
    if (auto* layer = std::get_if<Layer>(&node.content)) {
        layer->name = name;
    } else if (auto* group = std::get_if<Group>(&node.content)) {
        group->name = name;
    } else if (auto* scatter = std::get_if<Scatter>(&node.content)) {
        scatter->name = Name(name);
    } else {
        auto extras = std::make_shared<NodeExtras>(node.extras ? *node.extras : NodeExtras());
        extras->label = name;
        node.extras = std::move(extras);
        return node;
    }
    if (name.empty()) return Error{"A " + std::string(type_name(node)) + " needs a name."};
    return node;
}

Result<Step> rename_step(const Map& map, std::span<const NodeRef> refs, std::string_view name) {
    EditBuilder builder(map);
    for (const NodeRef ref : refs) {
        Result<Node> node = renamed(map.node(ref), name);
        if (!node) return node.error();
        if (own_name(*node) != own_name(map.node(ref))) builder.replace(ref, std::move(*node));
    }
    return Step{"Rename", builder.finish()};
}

Status check_reparent(const Map& map, std::span<const NodeRef> tops, NodeRef parent) {
    const NodeKind kind = map.kind(parent);
    if (kind != NodeKind::layer && kind != NodeKind::group && !is_brush_entity(map, parent))
        return Error{"Only a layer, a group or a brush entity can hold objects."};
    if (is_locked(map, parent)) return Error{display_name(map.node(parent)) + " is locked."};
    for (const NodeRef top : tops) {
        if (map.is_within(parent, top)) return Error{"Nothing can go inside itself."};
        for (NodeRef group = top; (group = linked_group_around(map, group)) != root;)
            if (const NodeRef copy = copy_around(map, parent, group); copy != root && copy != group)
                return Error{"That is a linked copy of the group that it is in, and so has it already."};
        if (is_locked(map, top)) return Error{display_name(map.node(top)) + " is locked."};
        if (kind == NodeKind::entity && !map.node(top).polygons())
            return Error{"An entity can hold only brushes and meshes."};
        if (kind == NodeKind::group && map.kind(top) == NodeKind::foreign)
            return Error{"That type of node has to stay in a layer."};
    }
    return check_depth(map, tops, depth_of(map, parent) + 1);
}

Result<Step> reparent_step(const Map& map, const Selection& selection, std::span<const NodeRef> tops, NodeRef parent,
                           NodeRef before) {
    if (Status allowed = check_reparent(map, tops, parent); !allowed) return allowed.error();
    const std::unordered_set<NodeRef> moving(tops.begin(), tops.end());
    while (moving.contains(before)) before = map.next_sibling(before);
    bool in_place = true;
    EditBuilder builder(map);
    for (size_t k = 0; k < tops.size(); ++k) {
        in_place &=
            map.parent(tops[k]) == parent && map.next_sibling(tops[k]) == (k + 1 < tops.size() ? tops[k + 1] : before);
        builder.reparent(tops[k], parent, before);
    }
    if (in_place) return Step{};
    Step step{"Move to " + display_name(map.node(parent)), without_emptied(map, builder.finish())};

    // What was selected stays so, but through the closed group that it is now in.
    Map after = map;
    after.apply(step.edit);
    NodeRef open = selection.open_group;
    while (!map.is_within(parent, open)) open = group_around(map, open);
    std::vector<NodeRef> objects;
    for (const NodeRef ref : selection.objects)
        if (after.contains(ref)) objects.push_back(object_of(after, ref, open));
    step.selection = Selection{.open_group = open}.of_objects(std::move(objects));
    return step;
}

void add_organisation_commands(CommandTable& table) {
    table.add({.id = "rename",
               .label = "Set Name",
               .help = "Names the selected objects. A brush entity is named when all its brushes are selected.",
               .params = {{"name", std::string()}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   const std::vector<NodeRef> tops = with_entities(document.map(), document.selection(), Brushes::all);
                   return commit(document, rename_step(document.map(), tops, args.get<std::string>("name")));
               }});
    for (const auto add : {add_group_commands, add_linking_commands, add_layer_commands, add_prefab_commands,
                           add_flag_commands, add_cordon_commands, add_replace_command, add_repair_command})
        add(table);
}

}  // namespace trowel
