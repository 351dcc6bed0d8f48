#include "editor/ui/picture.h"

namespace trowel {

Picture picture_of(Editor& editor, const View& view) {
    const Settings& settings = editor.settings;
    return {view,
            editor.workspace.shift,
            settings.show_grid ? editor.document().options.grid : 0,
            settings.show_edges,
            settings.textured_2d,
            settings.shaded,
            editor.view_mode,
            settings.lit,
            editor.input.tool().context() == Context::components || editor.input.tool_id() == "tool.knife"};
}

}  // namespace trowel
