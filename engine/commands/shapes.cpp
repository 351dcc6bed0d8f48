#include "engine/commands/shapes.h"

#include "engine/commands/command.h"
#include "engine/commands/objects.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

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

Step box_step(const Map& map, const Selection& selection, NodeRef parent, const Box& box, Name material) {
    EditBuilder builder(map);
    const NodeRef brush = builder.add({.content = Brush{box_brush(box, material)}}, parent);
    return {"Draw Box", builder.finish(), selection.of_objects({brush})};
}

void add_shape_commands(CommandTable& table) {
    table.add({.id = "brush.box",
               .label = "Add Box",
               .menu = "Brush/Add",
               .params = {{"min", Vec3(0)}, {"max", Vec3(64)}},
               .run = add_box});
}

}  // namespace trowel
