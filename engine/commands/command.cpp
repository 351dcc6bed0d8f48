#include "engine/commands/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/long_work.h"

namespace trowel {
namespace {

bool is_finite(const Value& value) {
    if (const auto* vector = std::get_if<Vec3>(&value)) return std::isfinite(vector->x + vector->y + vector->z);
    return !std::holds_alternative<double>(value) || std::isfinite(std::get<double>(value));
}

}  // namespace

bool asks_first(const Command& command) {
    return !std::ranges::all_of(command.params, &Param::optional);
}

Status precondition(const Command& command, const Document& document) {
    const auto unless = [](bool met, const char* reason) { return met ? Status() : Error{reason}; };
    if (!is_offered(command, document))
        return Error{fmt::format("{} does not apply to this kind of document.", command.label)};
    switch (command.needs) {
        case Needs::nothing: break;
        case Needs::selection: return unless(!document.selection().empty(), "Select objects or faces first.");
        case Needs::objects: return unless(!document.selection().objects.empty(), "Select objects first.");
        case Needs::faces: return unless(!document.selection().faces.empty(), "Select faces first, with Shift+click.");
        case Needs::undo: return unless(!document.undo_label().empty(), "There is nothing to undo.");
        case Needs::redo: return unless(!document.redo_label().empty(), "There is nothing to redo.");
    }
    return {};
}

void CommandTable::add(Command command) {
    places_.emplace(command.id, commands_.size());
    commands_.push_back(std::move(command));
}

void CommandTable::add_windowless(const std::function<void(CommandTable&)>& add_some) {
    size_t place = commands_.size();
    add_some(*this);
    for (; place < commands_.size(); ++place) commands_[place].windowless = true;
}

const Command* CommandTable::find(std::string_view id) const {
    const auto found = places_.find(id);
    return found == places_.end() ? nullptr : &commands_[found->second];
}

void CommandTable::share(DocumentKind kind, std::initializer_list<std::string_view> ids) {
    for (Command& command : commands_)
        for (const std::string_view id : ids)
            if (id.ends_with('.') ? command.id.starts_with(id) : command.id == id) command.documents |= kind;
}

Status CommandTable::run(std::string_view id, Document& document, Args args) const {
    constexpr const char* type_names[] = {"a number", "three numbers", "text", "a list of node ids", "true or false"};
    const Command* command = find(id);
    if (!command) return Error{fmt::format("There is no command \"{}\".", id)};
    for (const auto& [name, value] : args) {
        const auto param = std::ranges::find(command->params, name, &Param::name);
        if (param == command->params.end()) return Error{fmt::format(R"("{}" has no parameter "{}".)", id, name)};
        if (param->fallback.index() != value.index())
            return Error{fmt::format(R"("{}" needs {} as "{}".)", id, type_names[param->fallback.index()], name)};
        if (!is_finite(value)) return Error{fmt::format(R"("{}" needs finite numbers as "{}".)", id, name)};
        if (!param->choices.empty() && std::ranges::count(param->choices, std::get<std::string>(value)) == 0)
            return Error{fmt::format(R"("{}" needs one of {} as "{}".)", id, fmt::join(param->choices, ", "), name)};
    }
    for (const Param& param : command->params)
        if (!param.optional) args.try_emplace(param.name, param.fallback);
    document.cancel_preview();
    if (Status ready = precondition(*command, document); !ready) return ready;
    const auto work = [&] { return command->run(document, args); };
    Status done = command->windowless ? long_work(command->label, work) : work();
    if (done && command->repeatable) {
        document.note_for_repeat([repeated = *command, args](Document& target) {
            Status ready = precondition(repeated, target);
            return ready ? repeated.run(target, args) : ready;
        });
    }
    return done;
}

Status commit(Document& document, Result<Step> step) {
    if (!step) return step.error();
    document.commit(std::move(*step));
    return {};
}

void add_history_commands(CommandTable& table) {
    table.add({.id = "undo",
               .label = "Undo",
               .menu = "Edit",
               .keys = {"Ctrl+Z"},
               .repeats = true,
               .needs = Needs::undo,
               .run = [](Document& document, const Args&) { return document.undo(), Status(); }});
    table.add({.id = "redo",
               .label = "Redo",
               .menu = "Edit",
               .keys = {"Ctrl+Y", "Ctrl+Shift+Z"},
               .repeats = true,
               .needs = Needs::redo,
               .run = [](Document& document, const Args&) { return document.redo(), Status(); }});
    table.add({.id = "repeat",
               .label = "Repeat",
               .help = "Does again all the edits made since you last changed the selection.",
               .menu = "Edit",
               .keys = {"Ctrl+R"},
               .repeats = true,
               .run = [](Document& document, const Args&) { return document.repeat(); }});
    table.add({.id = "repeat.clear",
               .label = "Clear Repeat",
               .help = "Forgets what Repeat would do.",
               .menu = "Edit",
               .keys = {"Ctrl+Shift+R"},
               .run = [](Document& document, const Args&) { return document.clear_repeat(), Status(); }});
}

void add_editing_commands(CommandTable& table) {
    for (const auto add : {add_object_commands, add_transform_commands, add_shape_commands, add_csg_commands,
                           add_corner_commands, add_organisation_commands, add_selection_commands,
                           add_material_commands, add_alignment_commands, add_hotspot_commands, add_surface_commands,
                           add_grid_commands, add_displacement_commands, add_terrain_commands, add_mesh_commands,
                           add_scatter_commands, add_entity_commands, add_vcm_commands, add_wireframe_commands})
        table.add_windowless(add);
    for (const DocumentKind kind : {vcm_document, wireframe_document}) table.share(kind, {"undo", "redo"});
}

CommandTable headless_commands() {
    CommandTable table;
    add_history_commands(table);
    add_editing_commands(table);
    return table;
}

}  // namespace trowel
