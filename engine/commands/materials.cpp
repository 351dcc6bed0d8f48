#include "engine/commands/materials.h"

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

Status apply_material(Document& document, Name material) {
    if (trim(material.str()).empty()) return Error{"Name a material first."};
    const std::vector<FaceRef> faces = affected_faces(document.map(), document.selection());
    if (faces.empty()) return Error{"Nothing in the selection has faces."};
    return commit(document, material_step(document.map(), faces, material));
}

}  // namespace

Edit change_faces(const Map& map, std::span<const FaceRef> faces,
                  const std::function<void(const Polygons&, Face&)>& change) {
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
            change(shape, face);
            changed |= face.material != old.material || face.uv != old.uv || face.extras != old.extras;
        }
        if (changed) edit.changes[run] = {.ref = ref, .node = seal(std::move(node))};
    });
    std::erase_if(edit.changes, [](const Change& unchanged) { return !unchanged.node; });
    return edit;
}

Step material_step(const Map& map, std::span<const FaceRef> faces, Name material) {
    return {"Apply Material", change_faces(map, faces, [&](const Polygons&, Face& face) { face.material = material; })};
}

void add_material_commands(CommandTable& table) {
    table.add(
        {.id = "material.apply",
         .label = "Apply Current Material",
         .menu = "Material",
         .keys = {"Shift+C"},
         .needs = Needs::selection,
         .run = [](Document& document, const Args&) { return apply_material(document, document.options.material); }});
    table.add({.id = "material.set",
               .label = "Apply Material by Name",
               .menu = "Material",
               .params = {{"material", std::string()}},
               .needs = Needs::selection,
               .run = [](Document& document, const Args& args) {
                   return apply_material(document, Name(args.get<std::string>("material")));
               }});
    table.add({.id = "uv.reset",
               .label = "Reset Alignment to World",
               .menu = "Material",
               .starts_section = true,
               .keys = {"Alt+Shift+R"},
               .needs = Needs::selection,
               .run = [](Document& document, const Args&) {
                   const auto reset = [](const Polygons& shape, Face& face) {
                       face.uv = Projection::reset(shape.area_normal(face));
                   };
                   const std::vector<FaceRef> faces = affected_faces(document.map(), document.selection());
                   return commit(document, Step{"Reset Alignment", change_faces(document.map(), faces, reset)});
               }});
    table.add({.id = "uv.alignment_lock",
               .label = "Alignment Lock",
               .menu = "Material",
               .keys = {"Shift+L"},
               .checked = [](const Document& document) { return document.options.alignment == Alignment::locked; },
               .run =
                   [](Document& document, const Args&) {
                       Alignment& alignment = document.options.alignment;
                       alignment = alignment == Alignment::locked ? Alignment::world : Alignment::locked;
                       return Status();
                   }});
}

}  // namespace trowel
