#include "editor/ui/features.h"

namespace trowel {

void add_lighting(Editor& editor, Viewports&) {
    editor.add_switch({.id = "view.lit",
                       .label = "Lit View",
                       .help = "Lights the 3D view with the map's sun, sky, fog and lights, as Godot will.",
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
