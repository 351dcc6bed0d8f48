#include "engine/commands/materials.h"

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

std::atomic<uint64_t> tile_sizes_made = 0;

Status apply_material(Document& document, Name material) {
    if (trim(material.str()).empty()) return Error{"Name a material first."};
    const Result<std::vector<FaceRef>> faces = faces_to_texture(document);
    return faces ? commit(document, material_step(document.map(), *faces, material)) : faces.error();
}

/// Calls `change(k, shape, face)` on a copy of each `faces[k]`.
Edit edit_faces(const Map& map, std::span<const FaceRef> faces, const auto& change) {
    std::vector<size_t> starts;
    for (size_t k = 0; k < faces.size(); ++k)
        if (k == 0 || faces[k].node != faces[k - 1].node) starts.push_back(k);
    Edit edit{.changes = std::vector<Change>(starts.size())};
    starts.push_back(faces.size());
    parallel_for(edit.changes.size(), 256, [&](size_t run) {
        const NodeRef ref = faces[starts[run]].node;
        Node node = map.node(ref);
        Polygons& shape = *node.polygons();
        bool changed = false;
        for (size_t k = starts[run]; k < starts[run + 1]; ++k) {
            Face& face = shape.faces[faces[k].face];
            const Face old = face;
            change(k, shape, face);
            changed |= face.material != old.material || face.uv != old.uv || face.extras != old.extras;
        }
        if (changed) edit.changes[run] = {.ref = ref, .node = seal(std::move(node))};
    });
    std::erase_if(edit.changes, [](const Change& unchanged) { return !unchanged.node; });
    return edit;
}

}  // namespace

TileSizes::TileSizes(const Document& document) : document_(document), serial_(++tile_sizes_made) {}

Vec2 TileSizes::operator()(Name material) const {
    // Faces come in runs of one material, and all cores would queue at the lock for each.
    thread_local std::pair<uint64_t, Name> last_asked;
    thread_local Vec2 last_size;
    if (last_asked == std::pair(serial_, material)) return last_size;
    const std::lock_guard lock(mutex_);
    if (!sizes_.contains(material)) {
        // The document looks at every folder for changes each time that it is asked for its catalog.
        constexpr size_t many = 64;
        if (sizes_.size() == many) own_catalog_ = std::make_shared<MaterialCatalog>(document_.project());
        const Vec2 own = (own_catalog_ ? *own_catalog_ : document_.catalog()).describe(material).texture_size;
        sizes_[material] = texture_size(document_.map().header(), material, own);
    }
    last_asked = {serial_, material};
    return last_size = sizes_[material];
}

TexturedFace TileSizes::textured(const Map& map, FaceRef ref) const {
    const Polygons& shape = *map.node(ref.node).polygons();
    return {shape, shape.faces[ref.face], (*this)(shape.faces[ref.face].material)};
}

std::vector<TexturedFace> TileSizes::textured(const Map& map, std::span<const FaceRef> refs) const {
    std::vector<TexturedFace> faces;
    faces.reserve(refs.size());
    for (const FaceRef& ref : refs) faces.push_back(textured(map, ref));
    return faces;
}

Result<std::vector<FaceRef>> faces_to_texture(const Document& document) {
    std::vector<FaceRef> faces = affected_faces(document.map(), document.selection());
    if (faces.empty()) return Error{"Nothing in the selection has faces."};
    return faces;
}

Edit change_faces(const Map& map, std::span<const FaceRef> faces,
                  const std::function<void(const Polygons&, Face&)>& change) {
    return edit_faces(map, faces, [&](size_t, const Polygons& shape, Face& face) { change(shape, face); });
}

Edit replace_faces(const Map& map, std::span<const FaceRef> faces, const std::function<Face(size_t)>& next) {
    return edit_faces(map, faces, [&](size_t index, const Polygons&, Face& face) { face = next(index); });
}

std::pair<FaceRef, Vec3> texture_pivot(const Document& document, std::span<const FaceRef> faces) {
    if (const auto& chosen = document.options.texture_pivot; chosen && std::ranges::count(faces, chosen->first) > 0) {
        // The face may have been moved since.
        const Node& node = document.map().node(chosen->first.node);
        const std::optional<Plane> plane = node.polygons()->plane(node.polygons()->faces[chosen->first.face]);
        if (plane) return {chosen->first, chosen->second - plane->normal * plane->distance(chosen->second)};
    }
    // A corner, so that on-grid work stays on the grid.
    const Polygons& shape = *document.map().node(faces[0].node).polygons();
    const Face& face = shape.faces[faces[0].face];
    const Projection upright = Projection::reset(shape.area_normal(face));
    return {faces[0], std::ranges::min(shape.corners(face), {},
                                       [&](const Vec3& corner) { return glm::dot(upright.texel(corner), Vec2(1)); })};
}

Step material_step(const Map& map, std::span<const FaceRef> faces, Name material) {
    return {"Apply Material", change_faces(map, faces, [&](const Polygons&, Face& face) { face.material = material; })};
}

void add_material_commands(CommandTable& table) {
    table.add(
        {.id = "material.apply",
         .label = "Apply Current Material",
         .help = "Gives the selection the material that is chosen in the browser, keeping the alignment.",
         .menu = "Material",
         .keys = {"Shift+C"},
         .needs = Needs::selection,
         .run = [](Document& document, const Args&) { return apply_material(document, document.options.material); }});
    table.add({.id = "material.set",
               .label = "Apply Material by Name",
               .help = "Gives the selection a material, keeping the alignment.",
               .menu = "Material",
               .params = {{"material", std::string()}},
               .needs = Needs::selection,
               .run = [](Document& document, const Args& args) {
                   return apply_material(document, Name(args.get<std::string>("material")));
               }});
    table.add({.id = "material.no_draw",
               .label = "Apply No-Draw",
               .help = "Gives the selection the project's skip material, which the game does not draw.",
               .menu = "Material",
               .keys = {"Shift+0"},
               .needs = Needs::selection,
               .run = [](Document& document, const Args&) {
                   return apply_material(document, Name(document.project().settings.skip_material));
               }});
}

}  // namespace trowel
