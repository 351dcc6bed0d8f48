#pragma once

#include <imgui.h>

#include "editor/tools/uv/uv_mode.h"
#include "editor/ui/editor.h"

namespace trowel {

/// Draws the textures of the UV editor's canvas into the current window.
class UvPainter {
public:
    explicit UvPainter(Editor& editor) : editor_(editor) {}

    /// The view's top left corner is at `corner`.
    void paint(const UvMode& mode, const View& view, ImVec2 corner);

private:
    struct Copy {
        Texture texture;
        uint64_t revision = 0;
        bool in_use = false;
    };

    void paint_patch(const UvPatch& patch, bool is_image, float brightness, const View& view, ImVec2 corner);
    GLuint texture_of(Name material);

    Editor& editor_;
    /// The views' textures are decoded to linear light as they are read, which the interface would show too dark.
    std::unordered_map<Name, Copy> copies_;
};

}  // namespace trowel
