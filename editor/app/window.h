#pragma once

#include <imgui.h>

#include "editor/tools/navigator.h"
#include "engine/project/image.h"

struct GLFWwindow;

namespace trowel {

/// The one window, with its OpenGL and ImGui contexts.
class Window {
public:
    /// `size` is in nominal pixels, and `scale` as for `begin_frame`. Throws std::runtime_error if there is no display
    /// or no OpenGL 4.1.
    Window(glm::ivec2 size, float scale);
    Window(const Window&) = delete;
    ~Window();

    /// Makes `wait` return. Safe on any thread.
    static void wake();
    /// Handles events, sleeping up to `seconds` for the first. Returns whether it was woken before then.
    bool wait(double seconds);

    /// `scale` is the user's own, on top of the screen's.
    void begin_frame(float scale);
    void draw_interface();
    void present();
    Image read_picture() const;

    glm::ivec2 nominal_size() const;
    void set_title(const std::string& title);
    /// Hides the pointer and holds it in place; letting go puts it back where it was.
    void capture_pointer(bool captured);
    bool take_close_request();
    std::vector<Path> take_dropped_files() { return std::exchange(dropped_, {}); }

private:
    /// How many of the window's own units make a nominal pixel, and how many real pixels make one of its units.
    glm::vec2 scale_and_density() const;
    /// Returns whether that changed the fonts and the style.
    bool restyle(float scale);

    ImFontAtlas fonts_;
    GLFWwindow* window_ = nullptr;
    glm::vec2 styled_for_{0};
    std::string title_;
    std::vector<Path> dropped_;
};

}  // namespace trowel
