#include "engine/commands/command.h"

#include <fmt/format.h>

#include <algorithm>

namespace trowel {

Status precondition(const Command& command, const Document& document) {
    const auto unless = [](bool met, const char* reason) { return met ? Status() : Error{reason}; };
    switch (command.needs) {
        case Needs::nothing: break;
        case Needs::selection: return unless(!document.selection().empty(), "Select objects or faces first.");
        case Needs::objects: return unless(!document.selection().objects.empty(), "Select objects first.");
        case Needs::undo: return unless(!document.undo_label().empty(), "There is nothing to undo.");
        case Needs::redo: return unless(!document.redo_label().empty(), "There is nothing to redo.");
    }
    return {};
}

const Command* CommandTable::find(std::string_view id) const {
    const auto found = std::ranges::find(commands_, id, &Command::id);
    return found == commands_.end() ? nullptr : &*found;
}

Status CommandTable::run(std::string_view id, Document& document, Args args) const {
    constexpr const char* type_names[] = {"a number", "three numbers", "text", "a list of node ids"};
    const Command* command = find(id);
    if (!command) return Error{fmt::format("There is no command \"{}\".", id)};
    for (const auto& [name, value] : args) {
        const auto param = std::ranges::find(command->params, name, &Param::name);
        if (param == command->params.end()) return Error{fmt::format(R"("{}" has no parameter "{}".)", id, name)};
        if (param->fallback.index() != value.index())
            return Error{fmt::format(R"("{}" needs {} as "{}".)", id, type_names[param->fallback.index()], name)};
    }
    for (const Param& param : command->params) args.try_emplace(param.name, param.fallback);
    document.cancel_preview();
    if (Status ready = precondition(*command, document); !ready) return ready;
    return command->run(document, args);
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
}

CommandTable headless_commands() {
    CommandTable table;
    for (const auto add :
         {add_history_commands, add_object_commands, add_selection_commands, add_material_commands, add_grid_commands})
        add(table);
    return table;
}

}  // namespace trowel
