#pragma once

#include "engine/export/batches.h"

namespace trowel {

/// A second set of UVs, in which no two patches of a mesh overlap.
struct LightmapUvs {
    glm::ivec2 size{0};                       ///< Texels.
    std::vector<std::vector<glm::vec2>> uvs;  ///< By batch and vertex, 0 to 1.
};

/// `texel_size` is in metres. It grows where the atlas would be much over 2,048 texels a side.
LightmapUvs unwrap(std::span<const GameBatch> batches, double texel_size);

}  // namespace trowel
