#include "engine/surfaces/stand_ins.h"

#include "engine/geometry/brush.h"

namespace trowel {
namespace {

constexpr double placement_marker_size = 6;
const EntityClass lost_instance{.color = {0.95f, 0.3f, 0.3f, 1}, .box = {Vec3(-16), Vec3(16)}};

void add_marker(const Box& box, const Color& color, uint32_t part, Surfaces& out) {
    static const MapHeader plain;
    const size_t first_surface = out.surfaces.size(), first_vertex = out.vertices.size();
    mesh_node({.content = Brush{box_brush(box, {})}}, plain, out);
    for (Surface& surface : std::span(out.surfaces).subspan(first_surface)) {
        surface.mapping = Mapping::marker;
        surface.part = part;
    }
    for (SurfaceVertex& vertex : std::span(out.vertices).subspan(first_vertex)) vertex.color = color;
}

Box placement_marker(const Box& feet) {
    return {feet.min - Vec3(0.5, 0, 0.5) * placement_marker_size, feet.max + Vec3(0.5, 3, 0.5) * placement_marker_size};
}

}  // namespace

void mesh_for_editor(const Node& node, const MapHeader& header, const Project& project, Surfaces& out, Parts parts) {
    if (const auto* entity = node.as<Entity>()) {
        add_marker(editor_bounds(node, project), project.entity_class(entity->classname).color, 0, out);
    } else if (node.kind() == NodeKind::instance) {
        add_marker(editor_bounds(node, project), lost_instance.color, 0, out);
    } else if (const auto* scatter = node.as<Scatter>()) {
        for (uint32_t k = parts.first; k < scatter->placements.size() && k - parts.first < parts.count; ++k) {
            add_marker(placement_bounds(*scatter, project, k), {0.4f, 0.7f, 0.4f, 1}, k, out);
        }
    } else {
        mesh_node(node, header, out, parts);
    }
}

Box editor_bounds(const Node& node, const Project& project) {
    if (const auto* entity = node.as<Entity>())
        return project.entity_class(entity->classname).box.moved(entity->origin);
    if (const auto* instance = node.as<Instance>()) return lost_instance.box.moved(instance->origin);
    return node.kind() == NodeKind::scatter ? placement_marker(node.bounds) : node.bounds;
}

void mesh_for_volumes(const Node& node, const MapHeader& header, const Project& project, Surfaces& out, Parts parts) {
    mesh_for_editor(node, header, project, out, parts);
}

Box placement_bounds(const Scatter& scatter, const Project&, uint32_t index) {
    const Vec3& foot = scatter.placements[index].position;
    return placement_marker({foot, foot});
}

std::optional<ModelHit> hit_model(const Node&, const Project&, uint32_t, const Ray&) {
    return std::nullopt;
}

}  // namespace trowel
