#include "engine/commands/organisation.h"

#include <algorithm>
#include <unordered_set>

#include "engine/commands/command.h"
#include "engine/commands/subtrees.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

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

}  // namespace

Step flag_step(const Map& map, std::span<const NodeRef> refs, bool Node::* flag, bool value) {
    std::vector<NodeRef> changing;
    std::ranges::copy_if(refs, std::back_inserter(changing), [&](NodeRef ref) { return map.node(ref).*flag != value; });
    EditBuilder builder(map);
    builder.replace_each(changing, [&](Node node) { return node.*flag = value, node; });
    return {.label = flag == &Node::hidden ? (value ? "Hide" : "Show") : (value ? "Lock" : "Unlock"),
            .edit = builder.finish(),
            .follows_links = false};
}

void add_organisation_commands(CommandTable& table) {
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
