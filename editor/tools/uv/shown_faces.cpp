#include "editor/tools/uv/shown_faces.h"

#include <algorithm>

#include "engine/commands/mapping.h"
#include "engine/texturing/unfold.h"

namespace trowel {
namespace {

bool same_shape(const TexturedFace& a, const TexturedFace& b) {
    if (a.face.count != b.face.count) return false;
    for (uint32_t k = 0; k < a.face.count; ++k)
        if (a.shape.corner(a.face, k) != b.shape.corner(b.face, k)) return false;
    return true;
}

/// A brush with a displacement draws nothing else.
bool is_drawn(const TexturedFace& on, NodeKind kind) {
    return has_area(on.shape.area_normal(on.face)) && (kind == NodeKind::mesh || on.face.displacement() ||
                                                       std::ranges::none_of(on.shape.faces, &Face::displacement));
}

}  // namespace

ShownFaces::ShownFaces(const Document& document, std::shared_ptr<const TileSizes> tiles, const Vec3& ahead,
                       const ShownFaces* earlier)
    : map(document.map()), tiles_(std::move(tiles)) {
    std::vector<FaceRef> first = first_affected_faces(map, document.selection(), most + 1);
    has_more = first.size() > most;
    if (has_more) {
        first.pop_back();
        selection_ = document.selection();
    }
    for (const FaceRef& ref : first) {
        const TexturedFace on = tiles_->textured(map, ref);
        const bool follows = follows_own_projection(map, ref.node, on.face.material);
        has_world_projected |= !follows;
        places_.emplace_back();
        if (!follows || !is_drawn(on, map.kind(ref.node))) continue;
        places_.back() = faces.size();
        refs.push_back(ref);
        faces.push_back(on);
    }
    const bool keeps_layout = earlier && earlier->refs == refs && std::ranges::equal(faces, earlier->faces, same_shape);
    flat = keeps_layout ? earlier->flat : unfold(faces, ahead);
}

Edit ShownFaces::changed(const Change& change, bool all) const {
    if (!all || !has_more) return replace_faces(map, refs, [&](size_t k) { return change(faces[k], k); });
    const std::vector<FaceRef> every = affected_faces(map, selection_);
    const std::vector<TexturedFace> textured = tiles_->textured(map, every);
    return replace_faces(map, every,
                         [&](size_t k) { return change(textured[k], k < places_.size() ? places_[k] : std::nullopt); });
}

void ShownFacesDrag::preview(std::string label, ShownFaces::Change change) {
    label_ = std::move(label);
    change_ = std::move(change);
    show({label_, shown_->changed(change_, false)});
}

void ShownFacesDrag::finish() {
    if (change_) document_.commit({label_, shown_->changed(change_, true)});
}

}  // namespace trowel
