#include "engine/project/model_import.h"

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/modelling/recovery.h"

namespace trowel {
namespace {

/// Far past where a float can tell texels apart. Larger ones overflow in later edits, and the map could not be saved.
constexpr float farthest_imported_uv = 1e9f;

Mesh mesh_of_parts(std::span<const ModelPart* const> parts, std::span<const Name> materials, double units_per_metre) {
    Polygons shape;
    std::vector<Vec3> normals;
    std::vector<uint32_t> polygons;
    bool has_polygons = false;
    uint32_t polygon = 0;
    for (const ModelPart* part : parts) {
        const bool mapped =
            std::ranges::any_of(part->vertices, [](const ModelVertex& vertex) { return vertex.uv != glm::vec2(0); });
        const bool painted =
            std::ranges::any_of(part->vertices, [](const ModelVertex& vertex) { return vertex.color != Color(1); });
        const auto base = static_cast<uint32_t>(shape.vertices.size());
        for (const ModelVertex& vertex : part->vertices)
            shape.vertices.push_back(tidy(Vec3(vertex.position) * units_per_metre));
        for (size_t k = 0, listed = 0, end = 0; k + 2 < part->indices.size(); k += 3) {
            has_polygons |= k < end;
            if (k >= end) {
                end = k + 3 * (listed < part->polygons.size() ? part->polygons[listed++] : 1);
                ++polygon;
            }
            const std::span<const uint32_t> corners = std::span(part->indices).subspan(k, 3);
            const auto at = [&](size_t j) { return shape.vertices[base + corners[j]]; };
            const Vec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
            if (!has_area(area) || welded(at(0), at(1)) || welded(at(1), at(2)) || welded(at(2), at(0))) continue;
            polygons.push_back(polygon);
            FaceExtras extras;
            for (const uint32_t corner : corners) {
                const ModelVertex& vertex = part->vertices[corner];
                normals.emplace_back(vertex.normal);
                if (mapped) extras.uvs.push_back(glm::clamp(vertex.uv, -farthest_imported_uv, farthest_imported_uv));
                if (painted) extras.colors.push_back(vertex.color);
            }
            shape.add_face({.material = materials[part->material],
                            .uv = Projection::reset(area),
                            .extras = mapped || painted ? std::make_shared<FaceExtras>(std::move(extras)) : nullptr},
                           std::array{base + corners[0], base + corners[1], base + corners[2]});
        }
    }
    const float smooth_angle = shade_like(shape, normals);
    if (!has_polygons) polygons.clear();
    return {with_polygons_recovered(shape, smooth_angle, polygons), smooth_angle};
}

}  // namespace

std::vector<Node> meshes_of_model(const Model& model, std::span<const Name> materials, double units_per_metre) {
    std::vector<std::vector<const ModelPart*>> objects;
    for (const ModelPart& part : model.parts) {
        // Objects may share a name, and no object has two parts of one material.
        const auto clashes = [&](const ModelPart* other) {
            return other->node != part.node || other->material == part.material;
        };
        if (objects.empty() || std::ranges::any_of(objects.back(), clashes)) objects.emplace_back();
        objects.back().push_back(&part);
    }
    std::vector<Node> nodes(objects.size());
    parallel_for(nodes.size(), 1, [&](size_t k) {
        nodes[k].content = mesh_of_parts(objects[k], materials, units_per_metre);
        if (!objects[k][0]->node.empty())
            nodes[k].extras = std::make_shared<NodeExtras>(NodeExtras{objects[k][0]->node});
    });
    std::erase_if(nodes, [](const Node& node) { return node.polygons()->faces.empty(); });
    return nodes;
}

}  // namespace trowel
