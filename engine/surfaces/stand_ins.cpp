#include "engine/surfaces/stand_ins.h"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/geometry/transforms.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

const EntityClass lost{.color = {0.95f, 0.3f, 0.3f, 1}, .box = {Vec3(-16), Vec3(16)}};
const EntityClass unseen_placement{.color = {0.4f, 0.7f, 0.4f, 1}, .box = {{-6, 0, -6}, {6, 24, 6}}};
/// A model with more is taken as its box, where that is much quicker and nearly as good.
constexpr size_t most_exact_corners = 6000;

void add_marker(Polygons shape, const Color& color, uint32_t part, Surfaces& out) {
    static const MapHeader plain;
    const size_t first_surface = out.surfaces.size(), first_vertex = out.vertices.size();
    mesh_node({.content = Mesh{std::move(shape)}}, plain, out);
    for (Surface& surface : std::span(out.surfaces).subspan(first_surface)) {
        surface.mapping = Mapping::marker;
        surface.part = part;
    }
    for (SurfaceVertex& vertex : std::span(out.vertices).subspan(first_vertex)) vertex.color = color;
}

void add_marker(const Box& box, const Color& color, uint32_t part, Surfaces& out) {
    add_marker(box_brush(box, {}), color, part, out);
}

struct PlacedModel {
    ModelPtr loaded;  ///< May be null.
    Transform transform;

    bool draws() const { return loaded && loaded->draws(); }
    bool is_broken() const { return loaded && !loaded->problem.empty(); }
};

PlacedModel model_of(const Scatter& scatter, const Project& project, size_t index) {
    const Placement& placement = scatter.placements[index];
    const std::optional<size_t> item = item_of(scatter, placement);
    if (!item || !project.models || !(placement.scale > 0)) return {};
    return {project.models->get(scatter.items[*item].source),
            placement_transform(placement, project.settings.units_per_meter)};
}

PlacedModel model_of(const Node& node, const Project& project, size_t part) {
    if (const auto* scatter = node.as<Scatter>()) return model_of(*scatter, project, part);
    const std::optional<ShownModel> shown = node.as<Entity>() ? shown_model(*node.as<Entity>(), project) : std::nullopt;
    return shown ? PlacedModel{shown->loaded, shown->transform} : PlacedModel();
}

bool is_small(const Model& model) {
    size_t corners = 0;
    for (const ModelPart& part : model.parts) corners += part.indices.size();
    return corners <= most_exact_corners;
}

/// Tight enough that a turned rock which is dropped to the floor touches it.
Box bounds_of(const PlacedModel& placed) {
    const Model& model = placed.loaded->model;
    const Mat3& linear = placed.transform.linear;
    const bool is_level = linear[0].y == 0 && linear[2].y == 0;
    if (is_level || !is_small(model)) return transformed(model.bounds, placed.transform);
    Box box;
    for (const ModelPart& part : model.parts)
        for (const uint32_t index : part.indices) box.add(placed.transform(part.vertices[index].position));
    return box;
}

/// A stroke changes a few tiles of a large set on every frame, so the boxes of the other tiles are kept.
Box scatter_bounds(const Node& node, const Project& project) {
    struct Kept {
        std::vector<ModelPtr> models;
        double units_per_meter = 0;
        decltype(Scatter::placements) placements;
        std::vector<Box> tiles;
    };
    constexpr size_t most_kept = 16, tile_size = decltype(Scatter::placements)::tile_size;
    thread_local std::map<NodeId, Kept> kept;
    const Scatter& scatter = *node.as<Scatter>();
    Kept now{.units_per_meter = project.settings.units_per_meter, .placements = scatter.placements};
    for (const ScatterItem& item : scatter.items)
        now.models.push_back(project.models ? project.models->get(item.source) : nullptr);
    const auto old = kept.find(node.id);
    const bool is_alike =
        old != kept.end() && old->second.models == now.models && old->second.units_per_meter == now.units_per_meter;
    Box box;
    for (size_t tile = 0; tile < scatter.placements.tile_count(); ++tile) {
        const size_t end = (tile + 1) * tile_size;
        Box& own = now.tiles.emplace_back();
        if (is_alike && end <= std::min(old->second.placements.size(), scatter.placements.size()) &&
            scatter.placements.shares_tile(old->second.placements, tile)) {
            own = old->second.tiles[tile];
        } else {
            for (size_t k = tile * tile_size; k < std::min(end, scatter.placements.size()); ++k)
                own.add(placement_bounds(scatter, project, static_cast<uint32_t>(k)));
        }
        box.add(own);
    }
    if (now.tiles.size() > 4) {
        if (kept.size() > most_kept) kept.clear();
        kept[node.id] = std::move(now);
    }
    return box;
}

uint32_t end_of(const Node& node, Parts parts) {
    return static_cast<uint32_t>(std::min<size_t>(part_count(node), size_t{parts.first} + parts.count));
}

}  // namespace

void mesh_for_editor(const Node& node, const MapHeader& header, const Project& project, Surfaces& out, Parts parts) {
    if (const auto* entity = node.as<Entity>()) {
        if (const PlacedModel placed = model_of(node, project, 0); !placed.draws())
            add_marker(editor_bounds(node, project),
                       placed.is_broken() ? lost.color : project.entity_class(entity->classname).color, 0, out);
    } else if (node.kind() == NodeKind::instance) {
        add_marker(editor_bounds(node, project), lost.color, 0, out);
    } else if (const auto* scatter = node.as<Scatter>()) {
        for (uint32_t k = parts.first; k < end_of(node, parts); ++k) {
            const Placement& placement = scatter->placements[k];
            const std::optional<size_t> item = item_of(*scatter, placement);
            const PlacedModel placed{item && project.models ? project.models->get(scatter->items[*item].source)
                                                            : nullptr};
            if (!placed.draws())
                add_marker(unseen_placement.box.moved(placement.position),
                           !item || placed.is_broken() ? lost.color : unseen_placement.color, k, out);
        }
    } else {
        mesh_node(node, header, out, parts);
    }
}

Box editor_bounds(const Node& node, const Project& project) {
    if (const auto* entity = node.as<Entity>()) {
        const PlacedModel placed = model_of(node, project, 0);
        return placed.draws() ? bounds_of(placed) : project.entity_class(entity->classname).box.moved(entity->origin);
    }
    if (const auto* instance = node.as<Instance>()) return lost.box.moved(instance->origin);
    return node.kind() == NodeKind::scatter ? scatter_bounds(node, project) : node.bounds;
}

void mesh_for_volumes(const Node& node, const MapHeader& header, const Project& project, Surfaces& out, Parts parts) {
    mesh_for_editor(node, header, project, out, parts);
    if (!node.as<Entity>() && !node.as<Scatter>()) return;
    for (uint32_t part = parts.first; part < end_of(node, parts); ++part) {
        const PlacedModel placed = model_of(node, project, part);
        if (!placed.draws()) continue;
        Polygons shape;
        if (node.as<Entity>() && is_small(placed.loaded->model)) {
            for (const glm::vec3& corner : placed.loaded->triangles().corners) shape.vertices.emplace_back(corner);
            for (uint32_t k = 0; k < shape.vertices.size(); k += 3) shape.add_face({}, std::array{k, k + 1, k + 2});
        } else {
            shape = box_brush(placed.loaded->model.bounds, {});
        }
        for (Vec3& vertex : shape.vertices) vertex = placed.transform(vertex);
        add_marker(std::move(shape), {}, part, out);
    }
}

Box placement_bounds(const Scatter& scatter, const Project& project, uint32_t index) {
    const PlacedModel placed = model_of(scatter, project, index);
    return placed.draws() ? transformed(placed.loaded->model.bounds, placed.transform)
                          : unseen_placement.box.moved(scatter.placements[index].position);
}

std::optional<ModelHit> hit_model(const Node& node, const Project& project, uint32_t part, const Ray& ray) {
    const PlacedModel placed = model_of(node, project, part);
    if (!placed.draws()) return std::nullopt;
    const Mat3 inward = glm::inverse(placed.transform.linear);
    const Vec3 direction = inward * ray.direction;
    const Ray own{inward * (ray.origin - placed.transform.translation), glm::normalize(direction)};
    const bool two_sided = std::ranges::any_of(placed.loaded->model.materials, &ModelMaterial::two_sided);
    const LoadedModel::Triangles& triangles = placed.loaded->triangles();
    ModelHit best;
    triangles.tree.trace(own, [&](uint32_t triangle) {
        const Vec3 a = triangles.corners[3 * triangle], b = triangles.corners[3 * triangle + 1],
                   c = triangles.corners[3 * triangle + 2], normal = glm::cross(b - a, c - a);
        const bool from_behind = glm::dot(normal, own.direction) > 0;
        Vec2 where;
        if (double distance = 0; (two_sided || !from_behind) &&
                                 glm::intersectRayTriangle(own.origin, own.direction, a, b, c, where, distance) &&
                                 distance >= 0 && distance < best.distance)
            best = {distance, from_behind ? -normal : normal};
        return best.distance;
    });
    if (best.distance == infinity) return std::nullopt;
    return ModelHit{best.distance / glm::length(direction), glm::normalize(best.normal * inward)};
}

}  // namespace trowel
