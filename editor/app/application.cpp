#include "editor/app/application.h"

#include <fmt/format.h>
#include <imgui_internal.h>

namespace trowel {
namespace {

/// Dear ImGui shows the effect of a click a frame or two after it.
constexpr int frames_after_event = 3;

}  // namespace

void Application::draw_frame() {
    Editor& editor = interface.editor;
    if (busy_screen_) busy_screen_->begin_frame();
    if (window.take_close_request()) interface.files.quit();
    interface.drop(window.take_dropped_files());
    window.begin_frame(editor.settings.scale);
    interface.build_frame();
    widget_log.end_frame(editor.document().state());
    window.capture_pointer(editor.input.navigator.captures_pointer());
    interface.render_views();
    window.draw_interface();
    if (busy_screen_) busy_screen_->keep_frame();

    const Document& document = editor.document();
    window.set_title(fmt::format("{}{} - Trowel", document.modified() ? "*" : "",
                                 document.file().empty() ? "Untitled" : document.file().filename().string()));
}

void Application::run() {
    Editor& editor = interface.editor;
    busy_screen_.emplace([this] { window.wait(0); }, [this] { window.present(); });
    for (int frames_owed = frames_after_event; !interface.files.quitting();) {
        draw_frame();
        window.present();
        const ImGuiContext& gui = *GImGui;
        if (gui.HoverItemDelayId != 0 && gui.HoverItemDelayTimer < 1) editor.redraw_in(0.15);  // A tooltip is coming.
        if (gui.IO.WantTextInput) editor.redraw_in(0.4);                                       // The caret blinks.
        const bool busy = --frames_owed > 0 || busy_screen_->has_polled() || !gui.InputEventsQueue.empty();
        const bool woken = window.wait(busy ? 0 : editor.next_frame_in);
        if (woken || !gui.InputEventsQueue.empty()) frames_owed = frames_after_event;
    }
    busy_screen_.reset();
    editor.settings.window_size = window.nominal_size();
    editor.settings.fly_speed = editor.input.navigator.fly_speed;
}

void Application::settle() {
    for (int calm_frames = 0; calm_frames < frames_after_event;) {
        window.wait(calm_frames == 0 ? 0.02 : 0);
        draw_frame();
        calm_frames = interface.settled() ? calm_frames + 1 : 0;
    }
}

}  // namespace trowel
