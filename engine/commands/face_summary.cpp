#include "engine/commands/face_summary.h"

#include "engine/commands/mapping.h"

namespace trowel {

FaceSummary::FaceSummary(const Document& document) : document_(document), tiles_(document) {
    const Map& map = document.map();
    if (!document.selection().middles.empty()) {
        picked_ = affected_faces(map, document.selection());
        end_ = picked_.size();
        return;
    }
    for (const NodeRef object : document.selection().objects)
        map.for_each_within(object, [&](NodeRef ref) {
            if (map.hidden(ref) || map.locked(ref)) return false;
            if (map.kind(ref) == NodeKind::brush || map.kind(ref) == NodeKind::mesh) nodes_.push_back(ref);
            return true;
        });
    end_ = nodes_.size() + document.selection().faces.size();
}

void FaceSummary::gather(size_t faces) {
    for (const size_t enough = count + faces; next_ < end_ && count < enough;) {
        if (nodes_.empty()) {
            add((picked_.empty() ? document_.selection().faces : picked_)[next_++]);
        } else if (next_face_ < document_.map().node(nodes_[next_]).polygons()->faces.size()) {
            add({nodes_[next_], next_face_++});
        } else {
            ++next_;
            next_face_ = 0;
        }
    }
    if (count == 0 || !document_.options.textures_as_one) return;
    values[static_cast<size_t>(UvField::repeats_u)] = joint_.size().x;
    values[static_cast<size_t>(UvField::repeats_v)] = joint_.size().y;
}

void FaceSummary::note(UvField field, double value) {
    std::optional<double>& known = values[static_cast<size_t>(field)];
    if (count == 0) known = value;
    // Finer than a field shows, and coarser than rounding.
    if (known && std::abs(*known - value) > 1e-5) known.reset();
}

void FaceSummary::note_blend(const Face& face) {
    if (count == 0) blends.base = face.material;
    if (!is_blend(face)) return;
    const Blend own = blend_of(face);
    if (blends.count++ == 0) {
        blends.base = face.material;
        blends.first = own;
    }
    blends.mixed_materials |= own.material != blends.first.material;
    for (size_t k = 0; k < blend_numbers.size(); ++k)
        blends.mixed_numbers[k] |= own.*blend_numbers[k].second != blends.first.*blend_numbers[k].second;
}

void FaceSummary::add(FaceRef ref) {
    const Map& map = document_.map();
    const Polygons& shape = *map.node(ref.node).polygons();
    const Face& face = shape.faces[ref.face];
    if (count == 0) first = ref;
    material = count == 0 || material == face.material ? std::optional(face.material) : std::nullopt;

    // Looking the tile up and reading the corners cost the most, and a large selection soon has no use for them.
    const bool measures =
        count == 0 || document_.options.textures_as_one || values[uv_field_count - 2] || values.back();
    const bool own_uvs = TexturedFace{shape, face}.has_own_uvs();
    const TexturedFace on{shape, face, measures || own_uvs ? tiles_(face.material) : Vec2(1)};
    if (measures) {
        const TexelBox bounds = on.bounds();
        joint_.add(TexelBox{bounds.min / on.tile, bounds.max / on.tile});
        note(UvField::repeats_u, bounds.size().x / on.tile.x);
        note(UvField::repeats_v, bounds.size().y / on.tile.y);
    }
    const Projection projection = on.projection();
    for (size_t field = 0; field < static_cast<size_t>(UvField::repeats_u); ++field)
        if (count == 0 || values[field])
            note(static_cast<UvField>(field), field_of(projection, static_cast<UvField>(field)));
    has_own_uvs |= own_uvs;
    has_world_projection |= !follows_own_projection(map, ref.node, face.material);
    note_blend(face);
    ++count;

    if (!face.extras) return;
    for (const auto& [key, value] : face.extras->props) {
        if (props.size() == most_props && !props.contains(key)) continue;
        Prop& prop = props[key];
        if (prop.faces++ == 0) prop.value = value;
        if (prop.value != value) prop.value.reset();
    }
}

}  // namespace trowel
