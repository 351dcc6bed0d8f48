#include "engine/export/batches.h"

#include <algorithm>

#include "engine/core/parallel.h"

namespace trowel {
namespace {

GameLook look_of(const Surface& surface, const Node& node, Mixing mixing) {
    GameLook look{.material = surface.material, .decal = surface.decal};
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

/// Where u and v grow. Taken from the UVs, so that a normal map follows flipped projections and meshes' own UVs too.
std::array<glm::vec3, 2> uv_directions(const Surfaces& meshed, const Surface& surface) {
    const std::span<const uint32_t> indices = meshed.indices_of(surface);
    Vec3 along_u(0), along_v(0);
    for (size_t at = 0; at < indices.size(); at += 3) {
        const SurfaceVertex &a = meshed.vertices[indices[at]], &b = meshed.vertices[indices[at + 1]],
                            &c = meshed.vertices[indices[at + 2]];
        const Vec2 first = b.uv - a.uv, second = c.uv - a.uv;
        const double sign = first.x * second.y < second.x * first.y ? -1 : 1;
        along_u += sign * ((b.position - a.position) * second.y - (c.position - a.position) * first.y);
        along_v += sign * ((c.position - a.position) * first.x - (b.position - a.position) * second.x);
    }
    return {along_u, along_v};
}

glm::vec4 tangent_at(const glm::vec3& normal, const std::array<glm::vec3, 2>& directions) {
    glm::vec3 tangent = directions[0] - normal * glm::dot(normal, directions[0]);
    // UVs that are collapsed have no direction, and any will do.
    if (!std::isnormal(glm::dot(tangent, tangent)))
        tangent = glm::cross(normal, glm::vec3(unit_axis((major_axis(normal) + 1) % 3)));
    return {glm::normalize(tangent), glm::dot(glm::cross(normal, tangent), directions[1]) > 0 ? -1 : 1};
}

glm::vec3 patch_normal(const Surface& surface, const Node& node) {
    const Polygons* shape = node.polygons();
    return shape ? glm::normalize(shape->area_normal(shape->faces[surface.part])) : unit_axis(up_axis);
}

}  // namespace

std::vector<Portion> whole_pieces(const LevelEntity& entity) {
    std::vector<Portion> portions;
    portions.reserve(entity.pieces.size());
    for (const uint32_t piece : entity.pieces) portions.push_back({piece, {}});
    return portions;
}

std::vector<GameBatch> make_batches(const Level& level, std::span<const Portion> portions, const Vec3& origin,
                                    Mixing mixing) {
    struct Slot {
        GameLook look;
        size_t batch;
        Vec2 texture_size;
    };
    constexpr size_t not_drawn = ~size_t{0};
    std::vector<GameBatch> batches;
    std::unordered_map<Name, std::vector<Slot>> slots;
    const auto slot_of = [&](const GameLook& look) -> const Slot& {
        std::vector<Slot>& alike = slots[look.material];
        if (const auto found = std::ranges::find(alike, look, &Slot::look); found != alike.end()) return *found;
        const bool drawn = level.materials.at(look.material).tool == ToolMaterial::none;
        if (drawn) batches.push_back({.look = look});
        return alike.emplace_back(
            Slot{look, drawn ? batches.size() - 1 : not_drawn, level.texture_size_of(look.material)});
    };

    Surfaces meshed;
    const NodesNear sheets = level.sheets.nodes();
    for (const Portion& portion : portions) {
        const Node& node = *level.pieces[portion.piece].node;
        meshed.clear();
        mesh_node(node, level.map.header(), meshed, portion.parts);
        join_seams(node, sheets, meshed);
        for (const Surface& surface : meshed.surfaces) {
            if (surface.index_count == 0 || level.hidden.contains(portion.piece, surface.part)) continue;
            const Slot& slot = slot_of(look_of(surface, node, mixing));
            if (slot.batch == not_drawn) continue;
            GameBatch& batch = batches[slot.batch];
            const auto base = static_cast<uint32_t>(batch.vertices.size());
            for (const uint32_t index : meshed.indices_of(surface))
                batch.indices.push_back(base + index - surface.first_vertex);
            batch.patches.push_back(
                {base, surface.vertex_count, patch_normal(surface, node), portion.piece, surface.part});
            const std::array<glm::vec3, 2> directions = uv_directions(meshed, surface);
            const Vec2 repeat = repeat_size(surface, node, slot.texture_size);
            const bool loses_layers = surface.mapping == Mapping::terrain && mixing == Mixing::first_material;
            for (const SurfaceVertex& vertex : meshed.vertices_of(surface)) {
                const Color color = loses_layers ? Color(1, 1, 1, 0) : vertex.color;
                batch.vertices.push_back({level.in_meters(vertex.position - origin), vertex.normal,
                                          tangent_at(vertex.normal, directions), vertex.uv / repeat, color});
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
