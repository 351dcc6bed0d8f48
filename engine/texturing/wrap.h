#pragma once

#include "engine/texturing/adjacency.h"

namespace trowel {

/// The projection of `source`, folded onto `target` about their shared edge, or else about the line where their planes
/// meet. There is no seam there, and no stretching or mirroring.
Projection wrapped(const TexturedFace& source, const TexturedFace& target);

/// The projection of `source` as it is, or wrapped if it would streak across `target`.
Projection copied(const TexturedFace& source, const TexturedFace& target);

/// Whether the two share an edge and have the same texels along it.
bool seamless(const TexturedFace& a, const TexturedFace& b);

/// The faces, with the texture of `first` carried on over them all. It takes gentle folds and upright edges first, so
/// it goes round a pillar and not over its cap. With `keep_joins`, those that are already joined to it without a seam
/// stay as they are. Materials do not change.
std::vector<Face> wrapped_over(std::span<const TexturedFace> faces, size_t first, bool keep_joins);

}  // namespace trowel
