#include "editor/ui/face_panel.h"
#include "editor/ui/features.h"

namespace trowel {

void add_texturing(Editor& editor, Viewports&) {
    auto& faces = editor.own<FacePanel>(editor);
    editor.panels.push_back({Dock::inspector, "Face", [&faces] { faces.draw(); }});
}

}  // namespace trowel
