#include "engine/commands/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/objects.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/geometry/transforms.h"
#include "engine/map/edit_builder.h"

namespace trowel {

Box bounds_from(const Args& args) {
    Box bounds;
    for (const char* end : {"min", "max"}) bounds.add(args.get<Vec3>(end));
    return bounds;
}

Shape shape_from(ShapeKind kind, const Args& args) {
    Shape shape{kind};
    const auto read = [&]<class T>(const char* name, T& setting) {
        if (!args.contains(name)) return;
        if constexpr (std::is_same_v<T, int>) {
            setting = static_cast<int>(std::clamp(std::round(args.get<double>(name)), -1e6, 1e6));
        } else {
            setting = args.get<T>(name);
        }
    };
    read("sides", shape.sides);
    read("grid_true", shape.grid_true);
    read("rings", shape.rings);
    read("thickness", shape.thickness);
    read("square", shape.square);
    read("step", shape.step);
    if (args.contains("axis")) shape.axis = args.get<std::string>("axis")[0] - 'x';
    if (args.contains("rise")) {
        const std::string& rise = args.get<std::string>("rise");
        shape.rise = unit_axis(rise[1] - 'x') * (rise[0] == '-' ? -1.0 : 1.0);
    }
    return shape;
}

namespace {

void add_shape_command(CommandTable& table, ShapeKind kind, const char* help, std::vector<Param> params) {
    const std::string name = shape_names[static_cast<size_t>(kind)];
    params.insert(params.begin(), {{"min", Vec3(0)}, {"max", Vec3(64)}});
    table.add({.id = "brush." + fold_case(name),
               .label = "Add " + name,
               .help = help,
               .menu = "Brush/Add",
               .params = std::move(params),
               .run = [kind](Document& document, const Args& args) -> Status {
                   const Result<NodeRef> parent = document.place_for_new();
                   if (!parent) return parent.error();
                   return commit(document,
                                 shape_step(document.map(), document.selection(), *parent, shape_from(kind, args),
                                            bounds_from(args), document.options.material));
               }});
}

}  // namespace

Result<Step> shape_step(const Map& map, const Selection& selection, NodeRef parent, const Shape& shape,
                        const Box& bounds, Name material, const Transform& frame) {
    if (Status fits = check_within_world(transformed(bounds, frame)); !fits) return fits.error();
    Result<std::vector<Polygons>> brushes = make_shape(shape, bounds, material);
    if (!brushes) return brushes.error();
    const std::string name = shape_names[static_cast<size_t>(shape.kind)];
    EditBuilder builder(map);
    const bool groups = brushes->size() > 1 && depth_of(map, parent) + 2 <= max_node_depth;
    std::vector<NodeRef> objects;
    if (groups) objects.push_back(parent = builder.add({.content = Group{name}}, parent));
    for (Polygons& brush : *brushes) {
        transform_polygons(brush, frame, Alignment::locked);
        const NodeRef ref = builder.add({.content = Brush{std::move(brush)}}, parent);
        if (!groups) objects.push_back(ref);
    }
    return Step{"Draw " + name, builder.finish(), selection.of_objects(std::move(objects))};
}

void add_shape_commands(CommandTable& table) {
    const Shape usual;
    const auto axis = [](const char* name) { return Param{"axis", std::string(name), false, {"x", "y", "z"}}; };
    const Param rise{"rise", std::string("+x"), false, {"+x", "-x", "+z", "-z"}}, sides{"sides", 1.0 * usual.sides},
        grid_true{"grid_true", false}, thickness{"thickness", usual.thickness};
    add_shape_command(table, ShapeKind::box, "Adds a box between two corners, with the current material.", {});
    add_shape_command(table, ShapeKind::wedge, "Adds a ramp that fills these bounds.", {rise});
    add_shape_command(table, ShapeKind::cylinder, "Adds a cylinder that fills these bounds.",
                      {axis("y"), sides, grid_true});
    add_shape_command(table, ShapeKind::tube, "Adds a hollow cylinder, as a group with a brush for each side.",
                      {axis("y"), sides, grid_true, thickness});
    add_shape_command(table, ShapeKind::cone, "Adds a cone that points along the axis.", {axis("y"), sides, grid_true});
    add_shape_command(table, ShapeKind::sphere, "Adds a sphere with its poles on the axis.",
                      {axis("y"), sides, grid_true, {"rings", 1.0 * usual.rings}});
    add_shape_command(table, ShapeKind::arch,
                      "Adds an arch that is open along the axis, as a group. `square` fills it out to its bounds.",
                      {axis("z"), sides, grid_true, thickness, {"square", false}});
    add_shape_command(table, ShapeKind::stairs, "Adds stairs with steps about `step` high, as a group.",
                      {rise, {"step", usual.step}});
}

}  // namespace trowel
