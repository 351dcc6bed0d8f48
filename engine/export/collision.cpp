#include "engine/export/collision.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/geometry/brush.h"

namespace trowel {
namespace {

/// Square metres. Smaller faces cost Godot more to draw into its depth buffer than they save.
constexpr double least_occluder_area = 6;

bool collides(const Level& level, Name material) {
    const ToolMaterial tool = level.materials.at(material).tool;
    return tool != ToolMaterial::absent && tool != ToolMaterial::origin;
}

bool is_occluder_material(const Level& level, Name material) {
    return level.materials.at(material).tool == ToolMaterial::solid &&
           fold_case(material.str().substr(material.str().rfind('/') + 1)) == "occluder";
}

std::vector<glm::vec3> hull_points(const Level& level, const Polygons& shape, const Vec3& origin) {
    std::vector<glm::vec3> points;
    for (const Vec3& vertex : shape.vertices)
        if (const glm::vec3 point = level.in_meters(vertex - origin); std::ranges::count(points, point) == 0)
            points.push_back(point);
    return points;
}

void mesh_positions(const Level& level, const Portion& portion, Surfaces& meshed) {
    meshed.clear();
    mesh_node(*level.pieces[portion.piece].node, level.map.header(), meshed,
              {portion.parts.first, portion.parts.count, false});
}

}  // namespace

Collision make_collision(const Level& level, std::span<const Portion> portions, const Vec3& origin, BrushShape shape) {
    Collision collision;
    Surfaces meshed;
    for (const Portion& portion : portions) {
        const auto* brush = level.pieces[portion.piece].node->as<Brush>();
        const bool is_block = brush && std::ranges::none_of(brush->shape.faces, &Face::displacement);
        const auto face_collides = [&](const Face& face) { return collides(level, face.material); };
        if (is_block && std::ranges::none_of(brush->shape.faces, face_collides)) continue;
        if (is_block && shape == BrushShape::hull && find_flaw(brush->shape) == BrushFlaw::none) {
            collision.hulls.push_back(hull_points(level, brush->shape, origin));
            continue;
        }
        mesh_positions(level, portion, meshed);
        for (const Surface& surface : meshed.surfaces) {
            if (level.hidden.contains(portion.piece, surface.part) || (!is_block && !collides(level, surface.material)))
                continue;
            for (const uint32_t index : meshed.indices_of(surface))
                collision.triangles.emplace_back(level.in_meters(meshed.vertices[index].position - origin));
        }
    }
    return collision;
}

Occluder make_occluder(const Level& level, std::span<const Portion> portions, const Vec3& origin) {
    Occluder occluder;
    const double least_area = least_occluder_area * std::pow(level.project.settings.units_per_meter, 2);
    Surfaces meshed;
    for (const Portion& portion : portions) {
        const Node& node = *level.pieces[portion.piece].node;
        const auto occludes = [&](uint32_t part) {
            if (!node.polygons()) return true;
            const Face& face = node.polygons()->faces[part];
            if (!level.is_opaque(face.material)) return is_occluder_material(level, face.material);
            return !level.hidden.contains(portion.piece, part) &&
                   glm::length(node.polygons()->area_normal(face)) >= 2 * least_area;
        };
        mesh_positions(level, portion, meshed);
        for (const Surface& surface : meshed.surfaces) {
            if (surface.decal || !occludes(surface.part)) continue;
            const size_t base = occluder.vertices.size();
            for (const uint32_t index : meshed.indices_of(surface))
                occluder.indices.push_back(static_cast<int32_t>(base + index - surface.first_vertex));
            for (const SurfaceVertex& vertex : meshed.vertices_of(surface))
                occluder.vertices.emplace_back(level.in_meters(vertex.position - origin));
        }
    }
    return occluder;
}

}  // namespace trowel
