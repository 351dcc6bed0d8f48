#include "engine/commands/objects.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/connections.h"
#include "engine/commands/corners.h"
#include "engine/commands/subtrees.h"
#include "engine/commands/transform.h"
#include "engine/map/edit_builder.h"

namespace trowel {

Status check_within_world(const Box& box) {
    if (box.empty() || glm::all(glm::lessThanEqual(glm::max(-box.min, box.max), Vec3(world_limit)))) return {};
    return Error{fmt::format("That would reach more than {} units from the origin.", world_limit)};
}

Step duplicate_step(const Document& document, const Map& map, const Selection& selection, const Vec3& by,
                    Alignment alignment) {
    EditBuilder builder(map);
    const std::vector<NodeRef> tops = with_entities(map, selection, Brushes::all);
    const std::vector<NodeRef> copies =
        builder.copy(map, tops, by, alignment, [&](NodeRef top) { return map.parent(top); });
    Step step{"Duplicate", builder.finish(), selection.of_objects(as_objects(map, tops, copies))};
    rewire_copies(document, map, step.edit);
    return step;
}

Step delete_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    builder.remove(selection.objects);
    return {"Delete", builder.finish(), selection.none()};
}

Status nudge(Document& document, const Vec3& by, bool copies) {
    const Transformation change{Motion::move, Transform::move(by), copies};
    Status done = transform_selection(document, change, !copies);
    if (done) note_for_repeat(document, change);
    return done;
}

void add_object_commands(CommandTable& table) {
    table.add({.id = "duplicate",
               .label = "Duplicate",
               .help = "Copies the selected objects in place, and selects the copies.",
               .menu = "Edit",
               .starts_section = true,
               .keys = {"Ctrl+D"},
               .repeatable = true,
               .needs = Needs::objects,
               .run = [](Document& document, const Args&) {
                   return commit(document, duplicate_step(document, document.map(), document.selection(), Vec3(0),
                                                          Alignment::locked));
               }});
    table.add({.id = "delete",
               .label = "Delete",
               .help = "Removes the selected objects, or their selected corners.",
               .menu = "Edit",
               .keys = {"Delete"},
               .needs = Needs::objects,
               .run = stepping([](const Map& map, const Selection& selection) {
                   return selection.corners.empty() ? delete_step(map, selection) : delete_corners_step(map, selection);
               })});
}

}  // namespace trowel
