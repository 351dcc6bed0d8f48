#pragma once

#include "engine/document/document.h"

namespace trowel {

using Value = std::variant<double, Vec3, std::string, std::vector<NodeId>>;

/// Named values for a command. By the time that it runs, it has one of the right type for each of its parameters.
struct Args : std::map<std::string, Value, std::less<>> {
    using std::map<std::string, Value, std::less<>>::map;

    template <class T>
    const T& get(std::string_view name) const {
        return std::get<T>(find(name)->second);
    }
};

struct Param {
    std::string name;
    Value fallback;  ///< Also gives the type.
};

enum class Needs { nothing, selection, objects, undo, redo };

/// Declared once, beside its feature. Menus, shortcuts and the palette all read this record.
struct Command {
    std::string id;  ///< Keymaps store this, so it never changes.
    std::string label;
    std::string menu;               ///< Such as "View/Grid". Commands appear in the order that they were added.
    bool starts_section = false;    ///< A line goes above it in its menu.
    std::vector<std::string> keys;  ///< Such as "Ctrl+Shift+Z".
    bool repeats = false;           ///< While its key is held.
    std::vector<Param> params;
    Needs needs = Needs::nothing;
    std::function<bool(const Document&)> checked;  ///< For a switch: whether it is on.
    std::function<Status(Document&, const Args&)> run;
};

/// Why `command` cannot run now, if so.
Status precondition(const Command& command, const Document& document);

class CommandTable {
public:
    void add(Command command) { commands_.push_back(std::move(command)); }
    std::span<const Command> all() const { return commands_; }
    const Command* find(std::string_view id) const;
    /// Checks the precondition and the arguments first. A command that fails has changed nothing.
    Status run(std::string_view id, Document& document, Args args = {}) const;

private:
    std::vector<Command> commands_;
};

/// Commits `step` if there is one.
Status commit(Document& document, Result<Step> step);

// The commands that need no window, by feature.
void add_history_commands(CommandTable& table);
void add_object_commands(CommandTable& table);
void add_selection_commands(CommandTable& table);
void add_material_commands(CommandTable& table);
void add_grid_commands(CommandTable& table);

/// A table of all of those.
CommandTable headless_commands();

}  // namespace trowel
