#pragma once

#include "engine/core/files.h"

namespace trowel::bench {

/// Makes a project in `folder`, and returns its map: a city of this many brushes in 2,000 materials, amid terrain with
/// scattered models. For 100,000 brushes it has 1,024 displacements, 1,000 small meshes and one of 100,000 faces, a
/// 1025 x 1025 terrain, 10,000 wired entities, 1,000 groups and 1,000 instances; for fewer, fewer in proportion.
Path make_mixed_scene(const Path& folder, size_t brushes, uint64_t seed);

}  // namespace trowel::bench
