#pragma once

#include <deque>

#include "engine/document/document.h"

namespace trowel {

using Value = std::variant<double, Vec3, std::string, std::vector<NodeId>, bool>;

/// Named values for a command. By the time that it runs, it has one of the right type for each parameter that
/// is not optional.
struct Args : std::map<std::string, Value, std::less<>> {
    using std::map<std::string, Value, std::less<>>::map;

    template <class T>
    const T& get(std::string_view name) const {
        return std::get<T>(find(name)->second);
    }
};

struct Param {
    std::string name;
    Value fallback;         ///< Also gives the type.
    bool optional = false;  ///< Left out, it stays out of the arguments, and the command works out its own value.
    std::vector<std::string> choices;  ///< For text: all that it may be, if there is such a list.
};

enum class Needs { nothing, selection, objects, faces, undo, redo };

/// When a command's keys apply. A key goes to the drag, else to the tool, else to the selection, else to `global`.
enum class Context {
    global,
    objects,     ///< Objects are selected.
    faces,       ///< Faces are selected.
    points,      ///< The clip, hull or sweep tool.
    components,  ///< The vertex, edge or face tool.
    painting,
    drag,
};

/// Declared once, beside its feature. Menus, shortcuts and the palette all read this record.
struct Command {
    std::string id;  ///< Keymaps store this, so it never changes.
    std::string label;
    std::string help;               ///< A sentence for tooltips and the reference.
    std::string menu;               ///< Such as "View/Grid". Commands appear in the order that they were added.
    bool starts_section = false;    ///< A line goes above it in its menu.
    std::vector<std::string> keys;  ///< Such as "Ctrl+Shift+Z".
    Context context = Context::global;
    bool repeats = false;     ///< While its key is held.
    bool repeatable = false;  ///< The Repeat command does it again.
    /// It calls no OpenGL, ImGui or GLFW and does not replace the document, so it runs as long work: see long_work.h.
    bool windowless = false;
    std::vector<Param> params;
    Needs needs = Needs::nothing;
    uint8_t documents = map_document;              ///< The kinds that it is offered in.
    std::function<bool(const Document&)> checked;  ///< For a switch: whether it is on.
    std::function<Status(Document&, const Args&)> run;
};

/// Whether it has a parameter that is not optional, so that a menu or key asks for the values.
bool asks_first(const Command& command);

inline bool is_offered(const Command& command, const Document& document) {
    return command.documents & document.kind();
}

/// Why `command` cannot run now, if so.
Status precondition(const Command& command, const Document& document);

class CommandTable {
public:
    void add(Command command);
    /// Calls `add_some`, and marks all that it adds as `windowless`.
    void add_windowless(const std::function<void(CommandTable&)>& add_some);
    const std::deque<Command>& all() const { return commands_; }
    const Command* find(std::string_view id) const;
    /// Offers these commands in another kind of document too. An id that ends in a dot stands for all that start so.
    void share(DocumentKind kind, std::initializer_list<std::string_view> ids);
    /// Checks the precondition and the arguments first. A command that fails has changed nothing.
    Status run(std::string_view id, Document& document, Args args = {}) const;

private:
    std::deque<Command> commands_;                       ///< Adding one moves no other.
    std::map<std::string, size_t, std::less<>> places_;  ///< By id.
};

/// Commits `step` if there is one.
Status commit(Document& document, Result<Step> step);

/// For a command that only turns the map and the selection into a step.
auto stepping(auto make_step) {
    return [=](Document& document, const Args&) {
        return commit(document, make_step(document.map(), document.selection()));
    };
}

// The commands that need no window, by feature.
void add_history_commands(CommandTable& table);
void add_object_commands(CommandTable& table);
void add_transform_commands(CommandTable& table);
void add_shape_commands(CommandTable& table);
void add_csg_commands(CommandTable& table);
void add_corner_commands(CommandTable& table);
void add_organisation_commands(CommandTable& table);
void add_selection_commands(CommandTable& table);
void add_material_commands(CommandTable& table);
void add_alignment_commands(CommandTable& table);
void add_hotspot_commands(CommandTable& table);
void add_surface_commands(CommandTable& table);
void add_grid_commands(CommandTable& table);
void add_displacement_commands(CommandTable& table);
void add_terrain_commands(CommandTable& table);
void add_mesh_commands(CommandTable& table);
void add_scatter_commands(CommandTable& table);
void add_entity_commands(CommandTable& table);
void add_vcm_commands(CommandTable& table);
void add_wireframe_commands(CommandTable& table);

/// Adds all of those but the history's, which the editor's menu parts from the rest with the clipboard's.
void add_editing_commands(CommandTable& table);
/// A table of them all.
CommandTable headless_commands();

}  // namespace trowel
