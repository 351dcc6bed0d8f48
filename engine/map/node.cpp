#include "engine/map/node.h"

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cstring>

#include "engine/core/text.h"
#include "engine/geometry/transforms.h"
#include "engine/map/turning.h"

namespace trowel {
namespace {

Box brush_bounds(const Polygons& shape) {
    Box box = shape.bounds();
    for (const Face& face : shape.faces) {
        const Displacement* grid = face.displacement();
        const std::optional<Plane> plane = grid ? shape.plane(face) : std::nullopt;
        if (!plane) continue;
        const auto [lowest, highest] = std::ranges::minmax(grid->heights);
        for (const Vec3& corner : shape.corners(face))
            for (const double height : {lowest, highest}) box.add(corner + plane->normal * height);
    }
    return box;
}

Box own_bounds(Node& node) {
    if (const auto* brush = node.as<Brush>()) return brush_bounds(brush->shape);
    if (const auto* mesh = node.as<Mesh>()) return mesh->shape.bounds();
    Box box;
    if (auto* terrain = std::get_if<Terrain>(&node.content)) {
        const Vec2 range = terrain->heights.range(), size = Vec2(terrain->resolution - 1) * terrain->cell_size;
        box = Box{{0, range.x, 0}, {size.x, range.y, size.y}}.moved(terrain->origin);
    } else if (const auto* scatter = node.as<Scatter>()) {
        for (size_t k = 0; k < scatter->placements.size(); ++k) box.add(scatter->placements[k].position);
    }
    return box;
}

/// Call before the corners are transformed.
void stretch_displacements(Polygons& shape, const Mat3& linear) {
    for (Face& face : shape.faces) {
        const std::optional<Plane> plane = face.displacement() ? shape.plane(face) : std::nullopt;
        if (!plane || is_rigid(linear)) continue;
        const double stretch = 1 / glm::length(plane->normal * glm::inverse(linear));
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        for (float& height : extras->displacement->heights) height = static_cast<float>(height * stretch);
        face.extras = std::move(extras);
    }
}

Vec3 placed(const Vec3& point, const Transform& transform) {
    return transform.only_moves() ? transform(point) : tidy(transform(point));
}

void transform_group(Group& group, const Transform& transform) {
    if (!group.link_id && group.transform.empty()) return;
    glm::dmat4 outer(transform.linear), own(1);
    outer[3] = glm::dvec4(transform.translation, 1);
    std::ranges::copy(group.transform, &own[0][0]);
    own = outer * own;
    group.transform.assign(&own[0][0], &own[0][0] + 16);
    if (own == glm::dmat4(1)) group.transform.clear();
}

}  // namespace

const Polygons* Node::polygons() const {
    if (const auto* brush = as<Brush>()) return &brush->shape;
    if (const auto* mesh = as<Mesh>()) return &mesh->shape;
    return nullptr;
}

NodePtr seal(Node node) {
    node.bounds = own_bounds(node);
    return std::make_shared<const Node>(std::move(node));
}

std::string_view type_name(const Node& node) {
    constexpr std::string_view names[] = {"layer", "group", "entity",  "instance",
                                          "brush", "mesh",  "terrain", "scatter"};
    if (const auto* foreign = node.as<Foreign>()) return foreign->type;
    return names[node.content.index()];
}

std::string display_name(const Node& node) {
    if (const auto* layer = node.as<Layer>()) return layer->name;
    if (const auto* group = node.as<Group>()) return group->name;
    if (const auto* scatter = node.as<Scatter>()) return scatter->name.str();
    if (node.extras && !node.extras->label.empty()) return node.extras->label;
    if (const auto* instance = node.as<Instance>()) return instance->path;
    if (const auto* entity = node.as<Entity>()) {
        const std::string name(property(entity->properties, "targetname"));
        return name.empty() ? entity->classname.str() : name + " (" + entity->classname.str() + ")";
    }
    return std::string(type_name(node));
}

void for_each_material(const Node& node, const std::function<void(Name)>& visit) {
    if (const Polygons* shape = node.polygons()) {
        for (const Face& face : shape->faces) {
            if (&face == shape->faces.data() || face.material != (&face)[-1].material) visit(face.material);
            const std::string_view blend = face.extras ? property(face.extras->props, "blend_material") : "";
            if (!blend.empty()) visit(Name(blend));
        }
    } else if (const auto* terrain = node.as<Terrain>()) {
        for (const TerrainLayer& layer : terrain->layers) visit(layer.material);
    }
}

Vec3 effective_angles(const Entity& entity) {
    for (const std::string_view key : {"angles", "mangle"}) {
        if (!entity.properties.contains(key)) continue;
        const std::vector<std::string_view> words = split(property(entity.properties, key), " \t");
        if (words.size() < 3) return {0, 180, 0};
        Vec3 v;
        for (int k = 0; k < 3; ++k) v[k] = parse_number(words[k]).value_or(0);
        if (key == "mangle" && entity.classname.str().starts_with("light")) return {v.y, v.x + 180, -v.z};
        if (key == "mangle" && entity.classname.str() == "info_intermission") return {v.x, v.y + 180, -v.z};
        return {-v.x, v.y + 180, -v.z};
    }
    if (!entity.properties.contains("angle")) return entity.angles;
    const double angle = parse_number(property(entity.properties, "angle")).value_or(0);
    if (angle == -1 || angle == -2) return {angle == -1 ? 90 : -90, 180, 0};
    return {0, angle + 180, 0};
}

Node transformed(Node node, const Transform& transform, Alignment alignment) {
    if (Polygons* shape = node.polygons()) {
        stretch_displacements(*shape, transform.linear);
        transform_polygons(*shape, transform, alignment);
    } else if (auto* entity = std::get_if<Entity>(&node.content)) {
        entity->origin = placed(entity->origin, transform);
        turn_entity(*entity, transform);
    } else if (auto* instance = std::get_if<Instance>(&node.content)) {
        instance->origin = placed(instance->origin, transform);
        instance->angles = turned_angles(instance->angles, transform);
    } else if (auto* terrain = std::get_if<Terrain>(&node.content)) {
        const Vec2 half = Vec2(terrain->resolution - 1) * terrain->cell_size / 2.0;
        const Vec3 to_center = transform.only_moves() ? Vec3(0) : Vec3(half.x, 0, half.y);
        terrain->origin = placed(terrain->origin + to_center, transform) - to_center;
    } else if (auto* scatter = std::get_if<Scatter>(&node.content)) {
        for (size_t k = 0; k < scatter->placements.size(); ++k) {
            Placement& placement = scatter->placements.edit(k);
            placement.position = placed(placement.position, transform);
            placement.angles = turned_angles(placement.angles, transform);
        }
    } else if (auto* group = std::get_if<Group>(&node.content)) {
        transform_group(*group, transform);
    }
    return node;
}

}  // namespace trowel
