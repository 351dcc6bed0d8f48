#pragma once

#include "engine/formats/model.h"
#include "engine/project/text_resource.h"

namespace trowel {

/// The triangles of one of Godot's PrimitiveMesh classes, or of the CSG node of that shape. Nothing for another `type`.
std::optional<ModelPart> primitive_mesh(std::string_view type, const TextSection& settings);

/// `key` as a Vector2 or Vector3, with `fallback` for what it lacks.
Vec3 vector_of(const TextSection& section, std::string_view key, Vec3 fallback);

}  // namespace trowel
