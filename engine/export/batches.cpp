#include "engine/export/batches.h"

#include <algorithm>

#include "engine/core/parallel.h"

namespace trowel {
namespace {

Look look_of(const Surface& surface, const Node& node, Mixing mixing) {
    Look look{.material = surface.material, .decal = surface.decal};
    if (mixing == Mixing::kept) {
        look.blend = surface.blend;
        look.terrain = node.as<Terrain>();
    }
    return look;
}

/// What the mesher's UVs are divided by.
Vec2 repeat_size(const Surface& surface, const Node& node, const Vec2& texture_size) {
    if (surface.mapping == Mapping::texels) return texture_size;
    const auto* terrain = node.as<Terrain>();
    if (!terrain) return Vec2(1);
    return Vec2(terrain->layers.empty() ? TerrainLayer().tile : terrain->layers[0].tile);
}

}  // namespace

std::vector<Portion> whole_pieces(const LevelEntity& entity) {
    std::vector<Portion> portions;
    portions.reserve(entity.pieces.size());
    for (const uint32_t piece : entity.pieces) portions.push_back({piece, {}});
    return portions;
}

std::vector<Batch> make_batches(const Level& level, std::span<const Portion> portions, const Vec3& origin,
                                Mixing mixing) {
    struct Slot {
        Look look;
        size_t batch;
        Vec2 texture_size;
    };
    constexpr size_t not_drawn = ~size_t{0};
    std::vector<Batch> batches;
    std::unordered_map<Name, std::vector<Slot>> slots;
    const auto slot_of = [&](const Look& look) -> const Slot& {
        std::vector<Slot>& alike = slots[look.material];
        if (const auto found = std::ranges::find(alike, look, &Slot::look); found != alike.end()) return *found;
        const bool drawn = level.materials.at(look.material).tool == ToolMaterial::none;
        if (drawn) batches.push_back({.look = look});
        return alike.emplace_back(
            Slot{look, drawn ? batches.size() - 1 : not_drawn, level.texture_size_of(look.material)});
    };

    Surfaces meshed;
    for (const Portion& portion : portions) {
        const Node& node = *level.pieces[portion.piece].node;
        meshed.clear();
        mesh_node(node, level.map.header(), meshed, portion.parts);
        for (const Surface& surface : meshed.surfaces) {
            if (surface.index_count == 0 || level.hidden.contains(portion.piece, surface.part)) continue;
            const Slot& slot = slot_of(look_of(surface, node, mixing));
            if (slot.batch == not_drawn) continue;
            Batch& batch = batches[slot.batch];
            const auto base = static_cast<uint32_t>(batch.vertices.size());
            for (const uint32_t index : meshed.indices_of(surface))
                batch.indices.push_back(base + index - surface.first_vertex);
            const Vec2 repeat = repeat_size(surface, node, slot.texture_size);
            const bool loses_layers = surface.mapping == Mapping::terrain && mixing == Mixing::first_material;
            for (const SurfaceVertex& vertex : meshed.vertices_of(surface)) {
                const Color color = loses_layers ? Color(1, 1, 1, 0) : vertex.color;
                batch.vertices.push_back({level.in_meters(vertex.position - origin), vertex.normal, surface.tangent,
                                          vertex.uv / repeat, color});
                batch.tinted |= glm::vec3(color) != glm::vec3(1);
            }
        }
    }
    return batches;
}

std::vector<PlainObject> plain_objects(const Level& level) {
    std::vector<PlainObject> objects(level.entities.size());
    parallel_for(objects.size(), 1, [&](size_t index) {
        const LevelEntity& entity = level.entities[index];
        if (entity.pieces.empty() || !is_drawn(entity.role)) return;
        objects[index] = {entity.node ? display_name(*entity.node) : "worldspawn",
                          make_batches(level, whole_pieces(entity), Vec3(0), Mixing::first_material)};
    });
    std::erase_if(objects, [](const PlainObject& object) { return object.batches.empty(); });
    return objects;
}

}  // namespace trowel
