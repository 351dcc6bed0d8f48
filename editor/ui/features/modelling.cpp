#include "editor/tools/knife_tool.h"
#include "editor/tools/mesh_drags.h"
#include "editor/ui/bars.h"
#include "editor/ui/features.h"
#include "editor/ui/mesh_panel.h"
#include "engine/core/long_work.h"

namespace trowel {
namespace {

using Start = std::function<Result<std::unique_ptr<Drag>>(const Pointer&)>;

/// Adds a command that follows the pointer until a click. It then leaves components selected, so from a tool that would
/// not show them it changes to `tool`, if one is given.
void add_modal(Editor& editor, Viewports& viewports, Command command, const char* tool, Start start) {
    command.run = [&editor, &viewports, tool, begin = std::move(start)](Document& document, const Args&) -> Status {
        const auto attempt = [&, pointer = viewports.target()] {
            return long_work({}, [&] { return begin(pointer); });
        };
        if (tool && editor.input.tool_id() != tool) {
            // A start that fails must not change the tool, and a drag does not survive that change.
            if (const auto trial = attempt(); !trial) return trial.error();
            if (Status chosen = editor.commands.run(tool, document); !chosen) return chosen;
        }
        Result<std::unique_ptr<Drag>> drag = attempt();
        if (!drag) return drag.error();
        editor.input.begin_modal(std::move(*drag));
        return {};
    };
    editor.commands.add(std::move(command));
}

void add_modal_commands(Editor& editor, Viewports& viewports) {
    add_modal(editor, viewports,
              {.id = "bevel",
               .label = "Bevel",
               .help = "Bevels the selected edges, vertices or whole objects. The pointer sets the width and the wheel "
                       "the segments.",
               .menu = "Brush",
               .keys = {"Alt+B"},
               .needs = Needs::objects},
              nullptr, [&editor](const Pointer& pointer) {
                  return start_bevelling(editor.workspace, pointer, editor.input.tool_id() == "tool.vertex");
              });
    add_modal(editor, viewports,
              {.id = "inset",
               .label = "Inset",
               .help = "Frames the selected faces of a mesh. The pointer sets the width and the wheel the rings.",
               .menu = "Mesh",
               .starts_section = true,
               .keys = {"I"},
               .needs = Needs::selection},
              "tool.face", [&editor](const Pointer& pointer) { return start_insetting(editor.workspace, pointer); });
    add_modal(editor, viewports,
              {.id = "loop_cut",
               .label = "Loop Cut",
               .help = "Cuts round a mesh, across the edge under the pointer. The wheel sets the number of cuts.",
               .menu = "Mesh",
               .keys = {"Shift+K"},
               .needs = Needs::objects},
              "tool.edge", [&editor](const Pointer&) { return start_loop_cutting(editor.workspace); });
}

void draw_context_items(Editor& editor, MeshPanel& panel) {
    if (!panel.shown()) return;
    const auto items = [&](std::initializer_list<const char*> ids) {
        for (const char* id : ids) command_item(editor, id);
    };
    const auto usual = [&] { items({"mesh.weld", "mesh.flip", "mesh.thicken", "mesh.harden", "mesh.soften"}); };
    const bool in_components = editor.input.tool().context() == Context::components;
    if (in_components) usual();
    if (ImGui::BeginMenu("Mesh")) {
        items({"modal.extrude", "inset", "bevel", "loop_cut", "tool.knife", "mesh.connect", "mesh.dissolve",
               "mesh.subdivide", "mesh.mirror"});
        if (!in_components) usual();
        ImGui::EndMenu();
    }
    if (!in_components && panel.could_be_brushes()) items({"mesh.to_brushes"});
    ImGui::Separator();
}

}  // namespace

void add_modelling(Editor& editor, Viewports& viewports) {
    add_modal_commands(editor, viewports);
    editor.add_tool({.id = "tool.knife",
                     .label = "Knife Tool",
                     .help = "Click points on the selected mesh, and press Enter to cut new edges along them.",
                     .keys = {"K"}},
                    nullptr, [&editor](Workspace& workspace) {
                        return make_knife_tool(workspace, [&editor] { editor.invoke("tool.edge"); });
                    });
    editor.tools.pop_back();  // Its button is in the strip of the vertex, edge and face tools.
    auto& panel = editor.own<MeshPanel>(editor);
    editor.panels.push_back({.dock = Dock::inspector,
                             .title = MeshPanel::title,
                             .draw = [&panel] { panel.draw(); },
                             .shown = [&panel] { return panel.shown(); },
                             .update = [&panel] { panel.update(); }});
    editor.context_menu_extras.emplace_back(
        [&editor, &panel](const std::optional<Hit>&) { draw_context_items(editor, panel); });
}

}  // namespace trowel
