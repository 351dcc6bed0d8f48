#pragma once

#include "engine/export/godot/game_nodes.h"
#include "engine/export/lightmap_uvs.h"
#include "engine/map/light_map.h"

namespace trowel::godot {

/// A map's own bake, as a LightmapGI. One more row below the atlas holds the average light, for faces with no chart.
class BakedLight {
public:
    /// Warns of nodes that have changed since the bake.
    BakedLight(const Level& level, std::vector<Problem>& problems);

    explicit operator bool() const { return bake_ != nullptr; }
    /// Whether any of its pieces has charts that still hold. Otherwise probes light it.
    bool maps(const LevelEntity& entity) const { return mapped_.contains(&entity); }
    /// `origin` is the one that the batches were made with.
    LightmapUvs uvs(std::span<const GameBatch> batches, const Vec3& origin) const;
    /// `users` are the paths, from the scene's root, of the meshes that have those UVs.
    void add_node(const SceneParts& parts, std::span<const std::string> users) const;

private:
    const Level& level_;
    const LightMapPtr bake_;
    std::vector<uint8_t> charted_;  ///< By piece.
    std::set<const LevelEntity*> mapped_;
};

}  // namespace trowel::godot
