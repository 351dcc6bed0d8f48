#pragma once

#include "editor/ui/settings.h"
#include "engine/project/image.h"
#include "tests/gui/screen.h"
#include "tests/support/support.h"

namespace trowel::test {

struct Area {
    Vec2 corner, size;

    Vec2 center() const { return corner + size / 2.0; }
};

/// Runs the real editor on a virtual screen, and works it with real mouse and key events.
class Driver {
public:
    Driver();

    /// Starts the editor on `file` seen from `camera`, or on a new map.
    void start(const Path& file = {});
    /// Starts it with no settings and no file, and waits for it to show the one with this name.
    void start_for_the_first_time(const std::string& name);
    /// Runs `trowel FILE --screenshot` to its end.
    Finished screenshot(const Path& file, const Path& picture);
    /// Waits for the editor to exit, and gives its status.
    int finish();
    /// Ends the editor as a crash would.
    void kill();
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

    /// Where a widget is, by its label, its id, the first line of its tooltip, or a row's text. Of several with that
    /// name, `nth` counts in the order that they are drawn, or if negative from the last.
    Area area_of(std::string_view name, int nth = 0) const;
    Vec2 widget(std::string_view name, int nth = 0) const { return area_of(name, nth).center(); }
    bool shows(std::string_view name) const { return !areas_of(name).empty(); }
    void click_on(std::string_view name, int nth = 0) { click(widget(name, nth)); }
    /// Runs the command with this label from the palette.
    void command(const std::string& label);

    /// Where a point of the world is in the window, in the first pane, which is of this kind.
    Vec2 pixel_of(const Vec3& point, ViewKind kind = ViewKind::perspective) const;
    /// Where the editor keeps its journals and backups.
    Path state() const { return folder / "state/trowel"; }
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
    void find_window(const std::string& name);
    void wait_until_at_rest();
    std::vector<Area> areas_of(std::string_view name) const;

    const Screen screen_{folder / "display"};
    const Path settings_file_ = folder / "config/trowel/settings.json";
    std::optional<Process> editor_;
    std::string window_;
};

}  // namespace trowel::test
