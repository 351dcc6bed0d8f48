#include "editor/tools/clip_tool.h"
#include "editor/tools/hull_tool.h"
#include "editor/tools/sweep_tool.h"
#include "editor/ui/features.h"
#include "editor/ui/shortcuts.h"
#include "editor/ui/viewports.h"

namespace trowel {
namespace {

constexpr const char *clip_glyph = "\ue14e", *hull_glyph = "\ueb50", *sweep_glyph = "\ue3fc";

template <class Kind>
std::unique_ptr<Tool> make_tool(Workspace& workspace) {
    return std::make_unique<Kind>(workspace);
}

ClipTool* clip_tool(Editor& editor) {
    return dynamic_cast<ClipTool*>(&editor.input.tool());
}

/// Whether the user is at work in a panel, which must not take a preview for the map.
bool is_using_panels(const Editor& editor, const Viewports& viewports) {
    const bool in_views = editor.input.engaged() || !viewports.hints().empty();
    const bool clicking = ImGui::IsAnyMouseDown() || ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    return (clicking && !in_views) || !views_have_keyboard();
}

}  // namespace

void add_cutting(Editor& editor, Viewports& viewports) {
    editor.add_tool({.id = "tool.clip",
                     .label = "Clip Tool",
                     .help = "Cut the selected brushes by a plane through two or three points.",
                     .starts_section = true,
                     .keys = {"C"}},
                    clip_glyph, make_tool<ClipTool>);
    editor.add_tool({.id = "tool.hull",
                     .label = "Hull Tool",
                     .help = "Make a brush around points that you place on other things.",
                     .keys = {"B"}},
                    hull_glyph, make_tool<HullTool>);
    editor.add_tool({.id = "tool.sweep",
                     .label = "Sweep Tool",
                     .help = "Fill with brushes the path from the selected faces to a ghost that you move and turn.",
                     .keys = {"Y"}},
                    sweep_glyph, make_tool<SweepTool>);
    editor.commands.add({.id = "tool.clip_side",
                         .label = "Next Clip Side",
                         .help = "In the clip tool, keeps the front, both sides or the back.",
                         .menu = "Edit/Tool",
                         .keys = {"Ctrl+Enter", "Ctrl+NumEnter"},
                         .context = Context::points,
                         .run = [&editor](Document&, const Args&) -> Status {
                             if (!clip_tool(editor)) return Error{"Choose the clip tool first."};
                             clip_tool(editor)->cycle_side();
                             return {};
                         }});
    editor.panels.push_back({.dock = Dock::dialog,
                             .draw = [] {},
                             .update =
                                 [&editor, &viewports] {
                                     if (ClipTool* tool = clip_tool(editor))
                                         tool->hold_preview(is_using_panels(editor, viewports));
                                 }});
}

}  // namespace trowel
