#pragma once

#include "editor/app/window.h"
#include "editor/ui/busy_screen.h"
#include "editor/ui/interface.h"
#include "editor/ui/widget_log.h"

namespace trowel {

/// The window and the editor in it.
class Application {
public:
    explicit Application(const Settings& settings)
        : window(settings.window_size, settings.scale), interface(settings, Window::wake) {}

    /// Draws frames while anything changes and sleeps otherwise, until the user quits.
    void run();
    /// Draws frames until everything has loaded. The last one is left unpresented, to be read.
    void settle();
    void draw_frame();

    Window window;
    WidgetLog widget_log;
    Interface interface;

private:
    std::optional<BusyScreen> busy_screen_;  ///< Only while a user is there.
};

}  // namespace trowel
