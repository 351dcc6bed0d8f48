#include "editor/tools/scatter_tool.h"
#include "editor/ui/features.h"
#include "editor/ui/icons.h"
#include "editor/ui/model_picker.h"
#include "editor/ui/scatter_panel.h"

namespace trowel {

void add_scattering(Editor& editor, Viewports&) {
    add_model_catalog(editor);
    auto& settings = editor.own<ScatterSettings>();
    editor.add_tool({.id = "tool.scatter",
                     .label = "Scatter Tool",
                     .help = "Paints and erases trees, rocks, grass and other models with a round brush.",
                     .keys = {"Alt+P"}},
                    icon::scatter,
                    [&settings](Workspace& workspace) { return std::make_unique<ScatterTool>(workspace, settings); });
    auto& panel = editor.own<ScatterPanel>(editor);
    editor.panels.push_back({.dock = Dock::inspector,
                             .title = "Scatter",
                             .draw = [&panel] { panel.draw(); },
                             .shown = [&panel] { return panel.shown(); },
                             .update = [&panel] { panel.update(); }});
}

}  // namespace trowel
