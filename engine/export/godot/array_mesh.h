#pragma once

#include "engine/export/godot/binary_resource.h"
#include "engine/export/godot/materials.h"
#include "engine/export/lightmap_uvs.h"

namespace trowel::godot {

/// Godot refuses a mesh with more.
constexpr size_t max_surfaces = 256;

/// One of an ArrayMesh's `_surfaces`. With `is_shader` it keeps its colours' alpha.
Value mesh_surface(const GameBatch& batch, bool is_shader, std::span<const glm::vec2> uv2, Value material);

/// Adds an ArrayMesh with a surface for each batch. `second` is empty, or holds their UV2.
Value add_array_mesh(BinaryResource& file, std::span<const GameBatch> batches, LightmapUvs second, const Level& level,
                     Materials& materials);

}  // namespace trowel::godot
