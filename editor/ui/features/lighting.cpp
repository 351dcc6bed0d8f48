#include "editor/ui/background.h"
#include "editor/ui/features.h"
#include "editor/ui/statistics.h"
#include "engine/light/bake.h"

namespace trowel {
namespace {

/// While texels are shown, lays out the charts that a bake of the map would have.
class TexelLayout {
public:
    explicit TexelLayout(Editor& editor) : editor_(editor) {}

    void update() {
        const Document& document = editor_.document();
        if (work_.finished()) {
            const LightMapPtr layout = work_.take();
            if (generation_ == editor_.generation) editor_.chunks->texel_layout = layout;
        }
        if (editor_.view_mode != ViewMode::light_texels) {
            editor_.chunks->texel_layout = nullptr;
            watch_ = {};
        } else if (idle() && !document.previewing() && watch_.changed(editor_, document.map_revision())) {
            generation_ = editor_.generation;
            work_.start(
                [map = document.map(), file = document.file()] {
                    return lay_out_charts(map, file, map.header().bake.value_or(BakeSettings())).light_map;
                },
                editor_.wake);
        }
    }
    bool idle() const { return !work_.started(); }

private:
    Editor& editor_;
    Watch watch_;
    uint64_t generation_ = 0;
    Background<LightMapPtr> work_;
};

}  // namespace

void add_lighting(Editor& editor, Viewports& viewports) {
    add_statistics(editor, viewports);
    auto& layout = editor.own<TexelLayout>(editor);
    editor.panels.push_back({.dock = Dock::dialog,
                             .draw = [] {},
                             .update = [&layout] { layout.update(); },
                             .idle = [&layout] { return layout.idle(); }});
    editor.add_switch({.id = "view.lit",
                       .label = "Lit View",
                       .help = "Lights the 3D view with the map's sun, sky, fog, lights and bake, as Godot will.",
                       .menu = "View",
                       .keys = {"Alt+L"}},
                      editor.settings.lit);
    editor.commands.add({.id = "view.displacement_bases",
                         .label = "Displacement Bases",
                         .help = "Shows and picks the plain faces of displaced brushes in place of their surfaces.",
                         .menu = "View",
                         .keys = {"Alt+V"},
                         .checked = [&editor](const Document&) { return editor.document().picker().shows_bases; },
                         .run = simply([&editor] { editor.document().picker().shows_bases ^= true; })});
}

}  // namespace trowel
