#pragma once

#include "engine/project/image.h"

namespace trowel {

/// Top row first.
struct HeightImage {
    glm::ivec2 size{0};
    std::vector<uint16_t> levels;

    /// From 0 to 1, between the pixels, at a place that runs from 0 to 1 across them.
    double level_at(const glm::dvec2& at) const;
};

/// A PNG keeps all its 16 bits, and colours count by their brightness. A `.r16` or `.raw` file is a square of
/// little-endian 16-bit numbers. It has at least 2 pixels a side.
Result<HeightImage> read_height_image(const Path& file);

}  // namespace trowel
