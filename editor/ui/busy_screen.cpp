#include "editor/ui/busy_screen.h"

#include <glad/gl.h>

#include <fmt/format.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "editor/ui/widgets.h"

namespace trowel {
namespace {

/// Work that lasts this long dims the window and offers Cancel. Until then the user has had no time to read anything,
/// so an Esc or a click is typed ahead like any other key.
constexpr double lasting_seconds = 0.4;
/// Without a GPU a picture takes a core from the work for a while.
constexpr double seconds_a_picture = 0.1;

template <class T>
void copy_items(const ImVector<T>& from, ImVector<T>& to) {
    to.resize(from.Size);  // Assigning would free the memory first.
    std::ranges::copy(from, to.begin());
}

bool is_press(const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Text || event.Type == ImGuiInputEventType_MouseWheel ||
           (event.Type == ImGuiInputEventType_MouseButton && event.MouseButton.Down) ||
           (event.Type == ImGuiInputEventType_Key && event.Key.Down && !(event.Key.Key & ImGuiMod_Mask_));
}

}  // namespace

BusyScreen::BusyScreen(std::function<void()> poll, std::function<void()> present)
    : poll_(std::move(poll)), present_(std::move(present)), attendant_(std::bind_front(&BusyScreen::show, this)) {}

void BusyScreen::begin_frame() {
    attendant_.note_frame();
    drawn_at_.reset();
    polled_ = false;
    button_min_ = button_max_ = {};
}

void BusyScreen::keep_frame() {
    // Without the menu or dialog that starts the work, whose buttons would look alive.
    ImVector<ImDrawList*> lists = ImGui::GetDrawData()->CmdLists;
    for (const ImGuiWindow* window : GImGui->Windows)
        if (window->Active && (window->RootWindow->Flags & (ImGuiWindowFlags_Popup | ImGuiWindowFlags_Tooltip)))
            lists.find_erase(window->DrawList);
    last_frame_.resize(lists.Size);
    for (int k = 0; k < lists.Size; ++k) {
        if (!last_frame_[k]) last_frame_[k] = std::make_unique<ImDrawList>(ImGui::GetDrawListSharedData());
        copy_items(lists[k]->CmdBuffer, last_frame_[k]->CmdBuffer);
        copy_items(lists[k]->IdxBuffer, last_frame_[k]->IdxBuffer);
        copy_items(lists[k]->VtxBuffer, last_frame_[k]->VtxBuffer);
    }
}

bool BusyScreen::show(const WorkReport& work) {
    const bool cancels = hears_cancel() && work.cancellable;
    // What was typed ahead was meant for the work's result. Releases stay, so that no key sticks.
    ImVector<ImGuiInputEvent>& queue = GImGui->InputEventsQueue;
    if (cancels) queue.shrink(static_cast<int>(std::remove_if(queue.begin(), queue.end(), is_press) - queue.begin()));
    // Work without a title is a slow frame of a drag or the like. They come in runs, in which the bar would flicker.
    const bool is_due = drawn_at_ ? work.seconds - *drawn_at_ >= seconds_a_picture
                                  : work.seconds >= lasting_seconds || !(work.title.empty() || last_frame_.empty());
    if (is_due) {
        drawn_at_ = work.seconds;
        draw(work);
    }
    return cancels;
}

bool BusyScreen::hears_cancel() {
    ImVector<ImGuiInputEvent>& queue = GImGui->InputEventsQueue;
    const int known = queue.Size;
    poll_();
    polled_ = true;
    pointer_ = ImGui::GetIO().MousePos;
    const bool offers_cancel = button_max_.x > 0;
    bool cancels = false;
    for (int k = 0; k < queue.Size; ++k) {
        const ImGuiInputEvent& event = queue[k];
        if (event.Type == ImGuiInputEventType_MousePos) pointer_ = {event.MousePos.PosX, event.MousePos.PosY};
        if (k < known || !offers_cancel || !is_press(event)) continue;
        const bool is_click = event.Type == ImGuiInputEventType_MouseButton;
        const bool is_escape = event.Type == ImGuiInputEventType_Key && event.Key.Key == ImGuiKey_Escape;
        cancels |= is_escape || (is_click && ImRect(button_min_, button_max_).Contains(pointer_));
        // One that misses the button, or comes too late, must not land on the map.
        if (is_click || is_escape) queue.erase(&queue[k--]);
    }
    return cancels;
}

void BusyScreen::paint(const WorkReport& work, ImDrawList& list) {
    ImFont& font = *ImGui::GetIO().Fonts->Fonts.front();
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = size.y - font.FontSize - px(12);
    const bool lasts = work.seconds >= lasting_seconds;
    if (lasts) list.AddRectFilled({0, 0}, size, IM_COL32(0, 0, 0, 70));
    list.AddRectFilled({0, top}, size, theme::panel);
    float x = px(10);
    const auto width_of = [&](const std::string& text) {
        return std::ceil(font.CalcTextSizeA(font.FontSize, FLT_MAX, 0, text.c_str()).x);
    };
    const auto write = [&](const std::string& text, ImU32 color, float gap) {
        list.AddText(&font, font.FontSize, {x, top + px(6)}, color, text.c_str());
        x += width_of(text) + px(gap);
    };

    const ImVec2 bar(x, std::floor((top + size.y) / 2) - px(3)), bar_size(px(160), px(6));
    const auto fill = [&](double from, double to, ImU32 color) {
        const auto at = [&](double share) {
            return bar.x + bar_size.x * static_cast<float>(std::clamp(share, 0.0, 1.0));
        };
        if (at(to) > at(from)) list.AddRectFilled({at(from), bar.y}, {at(to), bar.y + bar_size.y}, color, px(3));
    };
    fill(0, 1, theme::hovered);
    const double sweep = std::fmod(work.seconds * 0.7 + 0.3, 1.3);
    work.fraction ? fill(0, *work.fraction, theme::accent) : fill(sweep - 0.3, sweep, theme::accent);
    x += bar_size.x + px(12);
    write(fmt::format("{}…", work.cancelling      ? "Cancelling"
                             : work.title.empty() ? "Working"
                                                  : work.title),
          theme::text, 14);

    if (lasts && work.cancellable && !work.cancelling) {
        button_min_ = {x, top + px(3)};
        button_max_ = {x + width_of("Cancel") + width_of("Esc") + px(30), size.y - px(3)};
        const bool hovered = ImRect(button_min_, button_max_).Contains(pointer_);
        list.AddRectFilled(button_min_, button_max_, hovered ? theme::hovered : theme::raised, px(5));
        x += px(10);
        write("Cancel", theme::text, 10);
        write("Esc", theme::muted, 24);
    }
    if (work.seconds >= 1) write(fmt::format("{:.0f} s", std::floor(work.seconds)), theme::muted, 0);
}

void BusyScreen::draw(const WorkReport& work) {
    const ImGuiIO& io = ImGui::GetIO();
    ImDrawList progress(ImGui::GetDrawListSharedData());
    progress._ResetForNewFrame();
    progress.PushTextureID(io.Fonts->TexID);
    progress.PushClipRect({0, 0}, io.DisplaySize);
    paint(work, progress);

    ImDrawData data;
    data.Valid = true;
    data.DisplaySize = io.DisplaySize;
    data.FramebufferScale = io.DisplayFramebufferScale;
    for (const auto& list : last_frame_) data.CmdLists.push_back(list.get());
    data.CmdLists.push_back(&progress);
    data.CmdListsCount = data.CmdLists.Size;

    // The frame may have been held up in the middle of drawing a view. ImGui restores the rest of the state.
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(theme::backdrop);
    glClearBufferfv(GL_COLOR, 0, &backdrop.x);
    ImGui_ImplOpenGL3_RenderDrawData(&data);
    present_();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
}

}  // namespace trowel
