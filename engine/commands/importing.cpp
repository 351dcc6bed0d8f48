#include "engine/commands/importing.h"

#include <fmt/format.h>

#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/wad/wad.h"
#include "engine/map/edit_builder.h"
#include "engine/project/any_map.h"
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
