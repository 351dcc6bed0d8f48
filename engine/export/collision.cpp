#include "engine/export/collision.h"

#include <algorithm>
#include <utility>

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

std::string leaf_of(std::string_view material) {
    return fold_case(material.substr(material.rfind('/') + 1));
}

bool is_occluder_material(const Level& level, Name material) {
    return level.materials.at(material).tool == ToolMaterial::solid && leaf_of(material.str()) == "occluder";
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

/// The materials that a surface mixes. Terrain shows its first layer for those that it lacks.
std::vector<Name> mixed_materials(const Node& node, const Surface& surface) {
    std::vector<Name> names;
    if (!surface.blend.material.empty()) names = {surface.material, surface.blend.material};
    if (const auto* terrain = node.as<Terrain>())
        for (const TerrainLayer& layer : terrain->layers)
            if (names.size() < SurfaceTable::Mix().size()) names.push_back(layer.material);
    return names;
}

glm::vec4 layer_weights(const Surface& surface, glm::vec4 painted, size_t layers) {
    if (surface.mapping != Mapping::terrain) return {1 - painted.a, painted.a, 0, 0};
    for (auto layer = static_cast<int>(layers); layer < 4; ++layer) painted[0] += std::exchange(painted[layer], 0);
    return painted;
}

void add_triangles(const Level& level, const Node& node, const Surfaces& meshed, const Surface& surface,
                   const Vec3& origin, CollisionShape& shape) {
    SurfaceTable& table = shape.surfaces;
    const std::vector<Name> layers = mixed_materials(node, surface);
    const std::span<const uint32_t> indices = meshed.indices_of(surface);
    if (layers.size() < 2) table.faces.insert(table.faces.end(), indices.size() / 3, table.index_of(surface.material));
    for (size_t at = 0; at < indices.size(); at += 3) {
        const std::array corners = {&meshed.vertices[indices[at]], &meshed.vertices[indices[at + 2]],
                                    &meshed.vertices[indices[at + 1]]};
        for (const SurfaceVertex* corner : corners)
            shape.triangles.emplace_back(level.in_meters(corner->position - origin));
        if (layers.size() < 2) continue;
        SurfaceTable::Mix mix;
        glm::ivec3 strongest(0);
        for (int corner = 0; corner < 3; ++corner) {
            const glm::vec4 weights = layer_weights(surface, corners[corner]->color, layers.size());
            for (int layer = 0; layer < 4; ++layer) {
                mix[layer].weights[corner] = weights[layer];
                if (weights[layer] > weights[strongest[corner]]) strongest[corner] = layer;
            }
        }
        if (strongest == glm::ivec3(strongest[0])) {
            table.faces.push_back(table.index_of(layers[strongest[0]]));
            continue;
        }
        for (size_t layer = 0; layer < layers.size(); ++layer)
            mix[layer].name = static_cast<float>(table.index_of(layers[layer]));
        table.mixes.push_back(mix);
        table.faces.push_back(-static_cast<int32_t>(table.mixes.size()));
    }
}

}  // namespace

uint32_t layer_bits(std::span<const int> layers) {
    uint32_t bits = 0;
    for (const int layer : layers) bits |= 1u << (layer - 1);
    return bits;
}

uint32_t player_mask(const ProjectSettings& settings) {
    uint32_t bits = 1 | layer_bits(settings.world_layers);
    for (const auto& [material, layers] : settings.tool_layers) {
        const std::string leaf = leaf_of(material);
        const bool stops_others = leaf.ends_with("clip") && leaf != "clip" && leaf != "toolsclip" &&
                                  leaf.find("player") == std::string::npos &&
                                  fold_case(material) != fold_case(settings.clip_material);
        if (!stops_others) bits |= layer_bits(layers);
    }
    return bits;
}

int32_t SurfaceTable::index_of(Name name) {
    const auto index = static_cast<int32_t>(std::ranges::find(names, name) - names.begin());
    if (index == std::ssize(names)) names.push_back(name);
    return index;
}

std::map<uint32_t, std::vector<Portion>> by_layers(const Level& level, std::span<const Portion> portions) {
    const ProjectSettings& settings = level.project.settings;
    const uint32_t world = layer_bits(settings.world_layers);
    std::unordered_map<Name, uint32_t> known;
    const auto bits_of = [&](Name material) {
        const auto [entry, is_new] = known.try_emplace(material, world);
        if (is_new)
            for (const auto& [name, layers] : settings.tool_layers)
                if (fold_case(name) == fold_case(material.str())) entry->second = layer_bits(layers);
        return entry->second;
    };
    const auto is_tool = [&](const Face& face) { return level.materials.at(face.material).tool != ToolMaterial::none; };
    std::map<uint32_t, std::vector<Portion>> groups;
    for (const Portion& portion : portions) {
        const Polygons* shape = level.pieces[portion.piece].node->polygons();
        const bool has_own = !settings.tool_layers.empty() && shape && std::ranges::all_of(shape->faces, is_tool);
        uint32_t bits = has_own ? 0 : world;
        if (has_own)
            for (const Face& face : shape->faces)
                if (collides(level, face.material)) bits |= bits_of(face.material);
        groups[bits].push_back(portion);
    }
    return groups;
}

Collision make_collision(const Level& level, std::span<const Portion> portions, const Vec3& origin, BrushShape shape) {
    Collision collision;
    Surfaces meshed;
    for (const Portion& portion : portions) {
        const Node& node = *level.pieces[portion.piece].node;
        const auto* brush = node.as<Brush>();
        const bool is_block = brush && std::ranges::none_of(brush->shape.faces, &Face::displacement);
        const auto face_collides = [&](const Face& face) { return collides(level, face.material); };
        if (is_block && std::ranges::none_of(brush->shape.faces, face_collides)) continue;
        const bool is_hull = is_block && shape == BrushShape::hull && find_flaw(brush->shape) == BrushFlaw::none;
        CollisionShape& into = is_hull ? collision.hulls.emplace_back() : collision.mesh;
        if (is_hull) {
            into.points = hull_points(level, brush->shape, origin);
            const Name first = brush->shape.faces[0].material;
            into.surfaces.names = {first};
            const auto is_alike = [&](const Face& face) { return face.material == first && !is_blend(face); };
            if (std::ranges::all_of(brush->shape.faces, is_alike)) continue;
        }
        mesh_positions(level, portion, meshed);
        for (const Surface& surface : meshed.surfaces)
            if (is_hull || (!level.hidden.contains(portion.piece, surface.part) &&
                            (is_block || collides(level, surface.material))))
                add_triangles(level, node, meshed, surface, origin, into);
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
