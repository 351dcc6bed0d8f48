#pragma once

#include "engine/surfaces/mesher.h"

namespace trowel {

struct GroundLayer {
    Name material;
    float repeats_a_unit = 1, detile = 0, detile_sharpen = 0;

    bool operator==(const GroundLayer&) const = default;
};

/// The one to four that are drawn.
std::vector<GroundLayer> ground_layers(const Terrain& terrain);

/// All that triangles must share to be drawn in one call.
struct Look {
    Name material;
    Blend blend;
    Mapping mapping = Mapping::texels;
    bool decal = false;
    std::optional<uint32_t> pool_page;  ///< In place of a material. Each vertex names its layer.
    std::vector<GroundLayer> layers;    ///< On terrain.

    /// Blends and terrain are opaque whatever their materials say.
    bool has_own_alpha() const {
        return blend.material.empty() && mapping != Mapping::terrain && mapping != Mapping::marker;
    }
    bool may_be_pooled() const { return has_own_alpha() && !decal; }
    bool operator==(const Look&) const = default;
};

struct LookHash {
    size_t operator()(const Look& look) const { return std::hash<Name>()(look.material) + look.pool_page.value_or(0); }
};

struct PoolPlace {
    uint32_t page = 0, layer = 0;
};

/// Where the MaterialPool has its materials.
struct PoolPlaces {
    std::unordered_map<Name, PoolPlace> by_name;
    /// Changes when a material leaves, and so what was packed before is wrong. No other pool has the same number.
    uint64_t generation = 0;

    const PoolPlace* find(Name name) const {
        const auto found = by_name.find(name);
        return found == by_name.end() ? nullptr : &found->second;
    }
};

}  // namespace trowel
