#include "engine/commands/importing.h"

#include <fmt/format.h>

#include "engine/commands/objects.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/export/godot/model_materials.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/wad/wad.h"
#include "engine/map/edit_builder.h"
#include "engine/project/model_file.h"
#include "engine/project/model_import.h"
#include "engine/project/named_files.h"

namespace trowel {

Step import_step(const Document& document, Map source, const Path& file) {
    auto header = std::make_shared<MapHeader>(document.map().header());
    for (const Path& wad : find_project(file, source.header().properties).wads)
        name_file(header->properties, wad, document.file());
    header->textures.insert(source.header().textures.begin(), source.header().textures.end());
    source.apply(relocation(source, file, document.file()));

    EditBuilder builder(document.map());
    std::vector<NodeRef> tops, copies;
    for (NodeRef layer = source.first_child(root); layer != root; layer = source.next_sibling(layer)) {
        Node node = source.node(layer);
        if (layer == source.first_child(root)) std::get<Layer>(node.content).name = as_utf8(file.stem().string());
        const NodeRef added = builder.add(std::move(node), root);
        std::vector<NodeRef> children;
        for (NodeRef ref = source.first_child(layer); ref != root; ref = source.next_sibling(ref))
            children.push_back(ref);
        const std::vector<NodeRef> made =
            builder.copy(source, children, Vec3(0), Alignment::locked, [&](NodeRef) { return added; });
        for (size_t at = 0; at < children.size() && !source.hidden(layer) && !source.locked(layer); ++at) {
            if (source.hidden(children[at]) || source.locked(children[at])) continue;
            tops.push_back(children[at]);
            copies.push_back(made[at]);
        }
    }
    Step step{"Import", builder.finish(), Selection().of_objects(as_objects(source, tops, copies))};
    step.edit.header = std::move(header);
    return step;
}

bool imports_as_meshes(const Path& file) {
    const std::string extension = extension_of(file);
    return extension == ".obj" || extension == ".glb" || extension == ".gltf";
}

Result<OpenedMap> import_model(const Path& file, const Project& project, Name plain) {
    const Result<Model> model = read_model(file, project);
    if (!model) return model.error();
    const double scale = project.settings.units_per_meter;
    if (model->parts.empty()) return Error{file.string() + ": there are no faces in it"};
    if (const Status fits = check_within_world({model->bounds.min * scale, model->bounds.max * scale}); !fits)
        return Error{fmt::format("{}: it is too large for a map, when its units are read as metres", file.string())};
    OpenedMap opened{new_map(), Encoding::binary,
                     extension_of(file) == ".obj" ? "OBJ"
                     : imports_as_meshes(file)    ? "glTF"
                                                  : "Model"};
    for (const std::string& text : model->left_out) opened.notes.push_back({Note::Kind::skipped, text});
    const std::vector<Name> materials = godot::import_materials(*model, file, project, plain, opened.notes);
    EditBuilder builder(opened.map);
    for (Node& node : meshes_of_model(*model, materials, scale))
        builder.add(std::move(node), opened.map.first_child(root));
    Edit edit = builder.finish();
    if (edit.empty()) return Error{file.string() + ": none of its faces has any area"};
    opened.map.apply(std::move(edit));
    return opened;
}

Result<Step> place_model_step(const Document& document, const Map& model, const Path& file, const Vec3& by) {
    Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    std::vector<NodeRef> meshes;
    Box bounds;
    model.for_each_below(model.first_child(root), [&](NodeRef ref) {
        meshes.push_back(ref);
        bounds.add(model.node(ref).bounds);
    });
    if (const Status fits = check_within_world(bounds.moved(by)); !fits) return fits.error();
    EditBuilder builder(document.map());
    const bool groups = meshes.size() > 1 && depth_of(document.map(), *parent) + 2 <= max_node_depth;
    if (groups) parent = builder.add({.content = Group{as_utf8(file.stem().string())}}, *parent);
    std::vector<NodeRef> made = builder.copy(model, meshes, by, Alignment::locked, [&](NodeRef) { return *parent; });
    return Step{"Import", builder.finish(),
                document.selection().of_objects(groups ? std::vector{*parent} : std::move(made))};
}

Result<Step> attach_step(const Document& document, const Path& file) {
    std::string content;
    if (extension_of(file) == ".fgd") {
        const Result<Fgd> fgd = load_one_fgd(file);
        if (!fgd) return fgd.error();
        content = counted(fgd->classes.size(), "entity class", "entity classes");
    } else {
        const Result<Wad> wad = load_wad(file);
        if (!wad) return wad.error();
        content = counted(wad->textures.size(), "texture");
    }
    auto header = std::make_shared<MapHeader>(document.map().header());
    name_file(header->properties, file, document.file());
    return Step{.label = "Import",
                .edit = {.header = std::move(header)},
                .remark = fmt::format("The map now uses the {} of {}.", content, file.filename().string())};
}

}  // namespace trowel
