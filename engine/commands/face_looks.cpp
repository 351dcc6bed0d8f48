#include "engine/commands/face_looks.h"

#include "engine/core/text.h"
#include "engine/texturing/wrap.h"

namespace trowel {
namespace {

/// Leaves a face whose props stay the same as it is, so that it counts as unchanged.
void edit_props(Face& face, const auto& edit) {
    FaceExtras extras = face.extras ? *face.extras : FaceExtras();
    edit(extras.props);
    if (face.extras ? extras.props != face.extras->props : !extras.props.empty())
        face.extras = std::make_shared<FaceExtras>(std::move(extras));
}

Face with_material_of(const Face& source, Face face) {
    face.material = source.material;
    if (!source.extras && !face.extras) return face;
    edit_props(face, [&](Properties& props) {
        const auto of_blend = [](const auto& entry) { return entry.first.starts_with("blend_"); };
        std::erase_if(props, of_blend);
        if (!source.extras) return;
        for (const auto& entry : source.extras->props)
            if (of_blend(entry)) props.insert(entry);
    });
    return face;
}

}  // namespace

const char* label_of(Transfer how) {
    return how == Transfer::copy ? "Copy Texture" : how == Transfer::wrap ? "Wrap Texture" : "Apply Material";
}

Face transferred(const TexturedFace& source, const TexturedFace& target, Transfer how) {
    if (how == Transfer::material) return with_material_of(source.face, target.face);
    return with_material_of(source.face,
                            target.projected(how == Transfer::wrap ? wrapped(source, target) : copied(source, target)));
}

Step transfer_step(const Document& document, const TexturedFace& source, std::span<const FaceRef> targets, Transfer how,
                   size_t first) {
    const Map& map = document.map();
    const TileSizes tiles(document);
    if (how != Transfer::wrap) {
        const auto next = [&](size_t k) { return transferred(source, tiles.textured(map, targets[k]), how); };
        return {label_of(how), replace_faces(map, targets, next)};
    }
    // The walk takes faces that it cannot reach in the order given, so the first target comes right after the source.
    const auto place_of = [&](size_t k) { return k == first ? 0 : k == 0 ? first : k; };
    std::vector<TexturedFace> faces{source};
    for (size_t k = 0; k < targets.size(); ++k) faces.push_back(tiles.textured(map, targets[place_of(k)]));
    const std::vector<Face> joined = wrapped_over(faces, 0, false);
    return {label_of(how), replace_faces(map, targets, [&](size_t k) {
                return with_material_of(source.face, joined[1 + place_of(k)]);
            })};
}

Result<Step> face_property_step(const Map& map, std::span<const FaceRef> faces, std::string_view key,
                                const std::optional<std::string>& value) {
    if (value && trim(key).empty()) return Error{"Name the property first."};
    if (!is_utf8(key) || !is_utf8(value.value_or(""))) return Error{"A property must be UTF-8 text."};
    const auto change = [&](Properties& props) {
        value ? void(props[std::string(key)] = *value) : void(props.erase(std::string(key)));
    };
    return Step{value ? "Set Face Property" : "Remove Face Property",
                change_faces(map, faces, [&](const Polygons&, Face& face) { edit_props(face, change); })};
}

}  // namespace trowel
