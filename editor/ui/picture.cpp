#include "editor/ui/picture.h"

namespace trowel {

Picture picture_of(Editor& editor, const View& view) {
    const Settings& settings = editor.settings;
    // The panes share one camera, and none should be drawn again for the part that it does not use.
    const Camera& all = view.camera;
    const Camera used = view.is_3d() ? Camera{all.position, all.yaw, all.pitch, all.lens, Vec3(0), 1, all.workplane}
                                     : Camera{.center = all.center, .zoom = all.zoom, .workplane = all.workplane};
    return {{view.kind, used, view.size},
            editor.workspace.shift,
            settings.show_grid ? editor.document().options.grid : 0,
            settings.show_edges,
            settings.textured_2d,
            settings.shaded,
            editor.view_mode,
            settings.lit && editor.document().kind() == map_document,
            editor.input.tool().context() == Context::components || editor.input.tool_id() == "tool.knife"};
}

}  // namespace trowel
