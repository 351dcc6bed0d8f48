#include "engine/commands/decals.h"

#include <glm/matrix.hpp>

#include "engine/commands/command.h"
#include "engine/commands/materials.h"
#include "engine/commands/objects.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr double smallest_decal = 0.125;

Status check(const DecalFrame& frame) {
    if (!(frame.size.x >= smallest_decal && frame.size.y >= smallest_decal))
        return Error{"A decal cannot be smaller than 0.125 units."};
    Box box;
    for (const Vec3& corner : frame.corners()) box.add(corner);
    return check_within_world(box);
}

Transform placement(const DecalFrame& frame) {
    return {{frame.right * frame.size.x, frame.up * frame.size.y, frame.normal()}, frame.center};
}

Status add_decal(Document& document, const Args& args) {
    const Name material =
        args.contains("material") ? Name(trim(args.get<std::string>("material"))) : document.options.material;
    const Vec3& normal = args.get<Vec3>("normal");
    if (!has_area(normal)) return Error{"The normal must have a length."};
    Vec2 size = decal_size(document.project(), TileSizes(document)(material));
    if (args.contains("width")) size *= args.get<double>("width") / size.x;
    if (args.contains("height"))
        size = Vec2(args.contains("width") ? size.x : size.x * args.get<double>("height") / size.y,
                    args.get<double>("height"));
    const DecalFrame frame = DecalFrame::on(args.get<Vec3>("at"), glm::normalize(normal), size);
    return commit(document, add_decal_step(document, material, frame.turned(args.get<double>("angle"))));
}

}  // namespace

DecalFrame DecalFrame::on(const Vec3& point, const Vec3& normal, const Vec2& size, const Vec3& across) {
    Vec3 right = glm::cross(unit_axis(up_axis), normal);
    if (glm::length(right) < 0.5) {
        const Vec3 level(across.x, 0, across.z);
        right = unit_axis(major_axis(level)) * std::copysign(1.0, level[major_axis(level)]);
        right -= normal * glm::dot(right, normal);
    }
    right = glm::normalize(right);
    return {point, right, glm::cross(normal, right), size};
}

DecalFrame DecalFrame::turned(double degrees) const {
    const Mat3 turn = rotation_about(normal(), degrees);
    return {center, turn * right, turn * up, size};
}

std::optional<DecalFrame> decal_frame(const Node& node) {
    const auto* mesh = node.as<Mesh>();
    if (!mesh || !mesh->decal || mesh->shape.faces.empty()) return std::nullopt;
    const Polygons& shape = mesh->shape;
    const std::optional<Plane> plane = shape.plane(shape.faces[0]);
    if (!plane) return std::nullopt;
    const Vec3& origin = shape.corner(shape.faces[0], 0);
    const Vec3 side = glm::cross(plane->normal, shape.corner(shape.faces[0], 1) - origin);
    if (!has_area(side)) return std::nullopt;
    const Vec3 up = glm::normalize(side), right = glm::cross(up, plane->normal);
    Box box;
    for (const uint32_t index : shape.indices)
        box.add(Vec3(glm::dot(shape.vertices[index] - origin, right), glm::dot(shape.vertices[index] - origin, up), 0));
    return DecalFrame{origin + right * box.center().x + up * box.center().y, right, up, box.size()};
}

Vec2 decal_size(const Project& project, const Vec2& tile) {
    return tile / std::min(tile.x, tile.y) * project.settings.units_per_meter;
}

Result<Step> add_decal_step(const Document& document, Name material, const DecalFrame& frame, NodeRef wall) {
    if (material.empty()) return Error{"Name a material first."};
    if (const Status fits = check(frame); !fits) return fits.error();
    const Map& map = document.map();
    const bool in_entity = wall != root && map.kind(map.parent(wall)) == NodeKind::entity &&
                           document.editable()(wall) && object_of(map, wall, document.selection().open_group) == wall;
    const Result<NodeRef> parent = in_entity ? map.parent(wall) : document.place_for_new();
    if (!parent) return parent.error();

    Mesh decal{.decal = true};
    for (const Vec3& corner : frame.corners()) decal.shape.vertices.push_back(tidy(corner));
    // UVs of its own keep the whole picture on it under every tool, with or without the alignment lock.
    decal.shape.add_face({.material = material,
                          .uv = {.u_axis = tidy(frame.right), .v_axis = tidy(-frame.up)},
                          .extras = std::make_shared<FaceExtras>(FaceExtras{.uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}}})},
                         std::array<uint32_t, 4>{0, 1, 2, 3});
    EditBuilder builder(map);
    const NodeRef added = builder.add(
        {.content = std::move(decal), .extras = std::make_shared<NodeExtras>(NodeExtras{"Decal"})}, *parent);
    return Step{"Add Decal", builder.finish(), document.selection().of_objects({added})};
}

Result<Step> fit_decal_step(const Map& map, NodeRef decal, const DecalFrame& frame) {
    if (const Status fits = check(frame); !fits) return fits.error();
    const Transform from = placement(decal_frame(map.node(decal)).value());
    const Mat3 back = glm::inverse(from.linear);
    Node node =
        transformed(map.node(decal), placement(frame) * Transform{back, back * -from.translation}, Alignment::locked);
    EditBuilder builder(map);
    if (!std::ranges::equal(node.polygons()->vertices, map.node(decal).polygons()->vertices, welded))
        builder.replace(decal, std::move(node));
    return Step{"Adjust Decal", builder.finish()};
}

void add_decal_commands(CommandTable& table) {
    table.add({.id = "decal.add",
               .label = "Add Decal at a Point",
               .help = "Lays a material on a surface with this normal, as a decal of one metre unless a size is given.",
               .params = {{"at", Vec3(0)},
                          {"normal", Vec3(0, 1, 0)},
                          {"material", std::string(), true},
                          {"width", 32.0, true},
                          {"height", 32.0, true},
                          {"angle", 0.0}},
               .run = add_decal});
}

}  // namespace trowel
