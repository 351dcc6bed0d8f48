#include <algorithm>

#include "engine/commands/connections.h"
#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "engine/commands/selecting.h"
#include "engine/commands/subtrees.h"
#include "engine/map/edit_builder.h"
#include "engine/map/links.h"

namespace trowel {
namespace {

/// Anything but a selection of groups is grouped first.
Result<Step> linked_duplicate_step(const Document& document, const Transform& transform) {
    const Map& map = document.map();
    Selection selection = document.selection();
    Draft draft(map);
    if (!std::ranges::all_of(selection.objects, [&](NodeRef ref) { return map.kind(ref) == NodeKind::group; })) {
        Result<Step> grouping = group_step(map, selection);
        if (!grouping) return grouping.error();
        draft.apply(std::move(grouping->edit));
        selection = *grouping->selection;
    }
    uint64_t link = 0;
    for (const NodeRef group : selection.objects) {
        if (!draft.map.linked_copies(group).empty()) continue;
        link = unused_link(draft.map, link);
        draft.apply({{{.ref = group, .node = seal(relinked(draft.map.node(group), link))}}});
    }
    const Map originals = draft.map;
    EditBuilder builder(draft.map);
    const std::vector<NodeRef> copies = builder.copy(originals, selection.objects, transform, Alignment::locked,
                                                     [&](NodeRef top) { return originals.parent(top); });
    draft.apply(builder.finish());
    rewire_copies(document, map, draft.edit);
    return Step{"Linked Duplicate", std::move(draft.edit), selection.of_objects(copies)};
}

Status mirror(Document& document, const Args& args) {
    const int axis = args.get<std::string>("axis")[0] - 'x';
    const std::string& across = args.get<std::string>("across");
    Box bounds = document.selection_bounds();
    if (bounds.empty()) return Error{"There is nothing in the selection to mirror."};
    const double at = args.contains("at")  ? args.get<double>("at")
                      : across == "origin" ? 0
                                           : (across == "low side" ? bounds.min : bounds.max)[axis];
    Transform reflection{.translation = unit_axis(axis) * (2 * at)};
    reflection.linear[axis][axis] = -1;
    bounds.add(Box{glm::min(reflection(bounds.min), reflection(bounds.max)),
                   glm::max(reflection(bounds.min), reflection(bounds.max))});
    if (Status fits = check_within_world(bounds); !fits) return fits;
    return commit(document, linked_duplicate_step(document, reflection));
}

/// The selected groups that have linked copies, or with nothing selected the open one.
Result<std::vector<NodeRef>> linked_groups(const Map& map, const Selection& selection) {
    std::vector<NodeRef> groups = selection.empty() ? std::vector{selection.open_group} : selection.objects;
    std::erase_if(groups, [&](NodeRef ref) { return map.linked_copies(ref).empty(); });
    if (groups.empty()) return Error{"Select a linked group first."};
    return groups;
}

Result<Step> unlink_step(const Map& map, const Selection& selection) {
    const Result<std::vector<NodeRef>> groups = linked_groups(map, selection);
    if (!groups) return groups.error();
    EditBuilder builder(map);
    for (const NodeRef group : *groups) builder.replace(group, relinked(map.node(group), std::nullopt));
    return Step{"Unlink", builder.finish()};
}

Status select_copies(Document& document, const Args&) {
    const Map& map = document.map();
    const Result<std::vector<NodeRef>> groups = linked_groups(map, document.selection());
    if (!groups) return groups.error();
    const Selection around{.open_group = group_around(map, groups->front())};
    std::vector<NodeRef> objects;
    for (const NodeRef group : *groups) {
        if (std::ranges::count(objects, group) > 0) continue;
        for (const NodeRef copy : map.linked_copies(group))
            if (group_around(map, copy) == around.open_group) objects.push_back(copy);
    }
    document.select(pruned(map, around.of_objects(std::move(objects))));
    return {};
}

Result<Step> share_keys_step(const Document& document) {
    const Map& map = document.map();
    const Result<std::vector<NodeRef>> entities = needed_entities(document);
    if (!entities) return entities.error();
    EditBuilder builder(map);
    for (const NodeRef ref : *entities) {
        for (const auto& [other, model] : counterparts(map, ref)) {
            Node node = map.node(other);
            auto& entity = std::get<Entity>(node.content);
            entity.properties = model.as<Entity>()->properties;
            entity.outputs = model.as<Entity>()->outputs;
            builder.replace(other, std::move(node));
        }
    }
    Step step{.label = "Share Keys", .edit = builder.finish(), .follows_links = false};
    if (step.edit.empty()) return Error{"That entity is not in a linked group."};
    return step;
}

}  // namespace

void add_linking_commands(CommandTable& table) {
    constexpr const char* menu = "Object/Groups and Links";
    table.add(
        {.id = "link.duplicate",
         .label = "Linked Duplicate",
         .help = "Makes a copy that follows every edit inside the original, and the other way round.",
         .menu = menu,
         .starts_section = true,
         .keys = {"Ctrl+Shift+D"},
         .repeatable = true,
         .needs = Needs::objects,
         .run = [](Document& document, const Args&) { return commit(document, linked_duplicate_step(document, {})); }});
    table.add({.id = "link.mirror",
               .label = "Mirrored Linked Duplicate",
               .help = "Makes a linked mirror image, so that the two stay symmetrical. A number for \"at\" places the "
                       "mirror anywhere on the axis.",
               .menu = menu,
               .params = {{.name = "axis", .fallback = std::string("x"), .choices = {"x", "y", "z"}},
                          {.name = "across",
                           .fallback = std::string("high side"),
                           .choices = {"high side", "low side", "origin"}},
                          {"at", 0.0, true}},
               .needs = Needs::objects,
               .run = mirror});
    table.add({.id = "link.select",
               .label = "Select Linked Copies",
               .help = "Selects the copies of the selected linked groups.",
               .menu = menu,
               .run = select_copies});
    table.add({.id = "link.unlink",
               .label = "Unlink",
               .help = "Makes plain groups of the selected linked ones. Their other copies stay linked.",
               .menu = menu,
               .run = stepping(unlink_step)});
    table.add(
        {.id = "link.share_keys",
         .label = "Share Keys with Copies",
         .help = "Gives the selected entities' keys and outputs to their linked copies, which ends all overrides.",
         .menu = menu,
         .needs = Needs::objects,
         .run = [](Document& document, const Args&) { return commit(document, share_keys_step(document)); }});
}

}  // namespace trowel
