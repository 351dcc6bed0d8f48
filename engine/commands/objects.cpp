#include "engine/commands/objects.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/subtrees.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

Status shift_selection(Document& document, const Vec3& by, decltype(move_step) make_step, bool merges = false) {
    if (Status fits = check_within_world(document.selection_bounds().moved(by)); !fits) return fits;
    Step step = make_step(document.map(), document.selection(), by, document.options.alignment);
    step.merges = merges;
    return commit(document, std::move(step));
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

Step delete_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    builder.remove(selection.objects);
    return {"Delete", builder.finish(), selection.none()};
}

Status nudge(Document& document, const Vec3& by, bool copies) {
    return shift_selection(document, by, copies ? duplicate_step : move_step, !copies);
}

void add_object_commands(CommandTable& table) {
    table.add(
        {.id = "duplicate",
         .label = "Duplicate",
         .menu = "Edit",
         .starts_section = true,
         .keys = {"Ctrl+D"},
         .repeatable = true,
         .needs = Needs::objects,
         .run = [](Document& document, const Args&) { return shift_selection(document, Vec3(0), duplicate_step); }});
    table.add({.id = "delete",
               .label = "Delete",
               .menu = "Edit",
               .keys = {"Delete"},
               .needs = Needs::objects,
               .run = stepping(delete_step)});
    table.add({.id = "move",
               .label = "Move By",
               .menu = "Object",
               .repeatable = true,
               .params = {{"by", Vec3(0)}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   return shift_selection(document, args.get<Vec3>("by"), move_step);
               }});
}

}  // namespace trowel
