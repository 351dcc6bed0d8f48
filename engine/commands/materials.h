#pragma once

#include <mutex>

#include "engine/document/document.h"
#include "engine/texturing/texels.h"

namespace trowel {

/// Texels a repeat of each material, as the views and the build have it. It reads a material's files when first asked
/// for it, on any thread, so keep it for one command or drag.
class TileSizes {
public:
    explicit TileSizes(const Document& document);

    Vec2 operator()(Name material) const;
    /// The result refers to `map`.
    TexturedFace textured(const Map& map, FaceRef ref) const;
    std::vector<TexturedFace> textured(const Map& map, std::span<const FaceRef> refs) const;

private:
    const Document& document_;
    const uint64_t serial_;
    mutable std::shared_ptr<const MaterialCatalog> own_catalog_;
    mutable std::mutex mutex_;
    mutable std::unordered_map<Name, Vec2> sizes_;
};

/// The faces that the selection affects, if there are any.
Result<std::vector<FaceRef>> faces_to_texture(const Document& document);

/// Calls `change(shape, face)` on copies of these faces, on all cores. The faces of one node must be listed together.
Edit change_faces(const Map& map, std::span<const FaceRef> faces,
                  const std::function<void(const Polygons&, Face&)>& change);

/// Replaces `faces[k]` by `next(k)`, likewise. Faces that come out the same are left out of the edit.
Edit replace_faces(const Map& map, std::span<const FaceRef> faces, const std::function<Face(size_t)>& next);

/// Where typed and dragged scaling and turning keep the texture in place: the point that the user chose if it is on one
/// of `faces`, else the top left corner of the first. `faces` is not empty.
std::pair<FaceRef, Vec3> texture_pivot(const Document& document, std::span<const FaceRef> faces);

/// Keeps each face's alignment.
Step material_step(const Map& map, std::span<const FaceRef> faces, Name material);

}  // namespace trowel
