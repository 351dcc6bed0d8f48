#include "engine/commands/placed_models.h"

#include "engine/commands/objects.h"
#include "engine/export/godot/model_materials.h"
#include "engine/map/edit_builder.h"
#include "engine/project/model_import.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

Status turn_into_meshes(Document& document, const Args&) {
    const Map& map = document.map();
    const double scale = document.project().settings.units_per_meter;
    EditBuilder builder(map);
    std::vector<NodeRef> made;
    Notes notes;
    for (const NodeRef ref : document.selection().objects) {
        const Entity* entity = map.node(ref).as<Entity>();
        // Other classes do something in the game, which meshes would lose.
        if (!entity || entity->classname.str() != "prop_model" || map.has_children(ref)) continue;
        const std::optional<ShownModel> shown = shown_model(*entity, document.project());
        if (!shown) continue;
        const LoadedModel& loaded = *shown->loaded;
        if (!loaded.draws())
            return Error{loaded.problem.empty() ? shown->path + " has nothing that Trowel can draw." : loaded.problem};
        const std::vector<Name> materials =
            godot::import_materials(loaded.model, loaded.file, document.project(), document.options.material, notes);
        const size_t before = made.size();
        for (Node& node : meshes_of_model(loaded.model, materials, scale)) {
            node = transformed(std::move(node), shown->transform * Transform{Mat3(1 / scale)}, Alignment::locked);
            if (Status fits = check_within_world(node.polygons()->bounds()); !fits) return fits;
            made.push_back(builder.add(std::move(node), map.parent(ref)));
        }
        if (made.size() > before) builder.remove_emptied(ref);
    }
    if (made.empty()) return Error{"Select a prop_model that has a model first."};
    Step step{"Turn into Meshes", builder.finish(), document.selection().of_objects(std::move(made))};
    for (const Note& note : notes) step.remark += (step.remark.empty() ? "" : "; ") + note.text;
    return commit(document, std::move(step));
}

}  // namespace

void add_placed_model_commands(CommandTable& table) {
    table.add({.id = "entity.to_meshes",
               .label = "Turn Model into Meshes",
               .help = "Replaces each selected prop_model by editable meshes, and adds its materials to the project.",
               .menu = "Entity",
               .needs = Needs::objects,
               .run = turn_into_meshes});
}

}  // namespace trowel
