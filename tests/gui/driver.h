#pragma once

#include "editor/ui/settings.h"
#include "engine/project/image.h"
#include "tests/gui/screen.h"
#include "tests/support/support.h"

namespace trowel::test {

/// Runs the real editor on a virtual screen, and works it with real mouse and key events.
class Driver {
public:
    // Where things are in the window that `settings` asks for, with one pane.
    static constexpr Vec2 view_corner{254, 66}, view_size{622, 602};
    static constexpr Vec2 first_material{930, 400}, material_search{1000, 341};
    static constexpr Vec2 offset_u_field{1030, 205}, scale_u_field{1030, 237};

    Driver();

    /// Starts the editor on `file` seen from `camera`, or on a new map.
    void start(const Path& file = {});
    /// Runs `trowel FILE --screenshot` to its end.
    Finished screenshot(const Path& file, const Path& picture);
    /// Waits for the editor to exit, and gives its status.
    int finish();
    bool running() { return editor_->running(); }

    /// Runs xdotool, then waits until the editor has nothing left to do.
    void act(const std::vector<std::string>& words);
    /// Only runs it, and returns what it prints.
    std::string xdotool(const std::vector<std::string>& words);
    /// Acts with the editor stopped meanwhile, so that it gets all the events at once, as after a slow frame.
    void while_frozen(const std::vector<std::string>& words);
    void key(const std::string& chord) { act({"key", chord}); }
    /// Types `text` and presses Enter.
    void enter(const std::string& text);
    void point_at(const Vec2& pixel);
    /// `held` is a modifier key, or nothing.
    void click(const Vec2& pixel, const std::string& held = {});
    void drag(const Vec2& from, const Vec2& to, const std::string& held = {});
    void take_focus_away();

    /// Where a point of the world is in the window, in a pane of this kind.
    Vec2 pixel_of(const Vec3& point, ViewKind kind = ViewKind::perspective) const;
    std::string title() { return xdotool({"getwindowname", window_}); }
    /// Presses Ctrl+S and reads the file back.
    Map save(const Path& file);
    const std::string& display() const { return screen_.display(); }
    Settings stored_settings() const { return must(read_settings(settings_file_)); }

    const Scratch folder;
    Settings settings;
    Camera camera;

private:
    std::vector<std::string> prepare(const Path& file);
    void wait_until_at_rest();

    const Screen screen_{folder / "display"};
    const Path settings_file_ = folder / "config/trowel/settings.json";
    std::optional<Process> editor_;
    std::string window_;
};

}  // namespace trowel::test
