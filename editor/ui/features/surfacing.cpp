#include "editor/ui/features.h"
#include "editor/ui/material_browser.h"

namespace trowel {

void add_surfacing(Editor& editor, Viewports&) {
    auto& browser = editor.own<MaterialBrowser>(editor);
    editor.panels.push_back({Dock::browser, "Materials", [&browser] { browser.draw(); }});
}

}  // namespace trowel
