#include "editor/ui/uv/uv_panel.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/drag_keys.h"
#include "editor/ui/keyboard.h"
#include "editor/ui/overlay_painter.h"
#include "editor/ui/widgets.h"
#include "engine/core/long_work.h"

namespace trowel {
namespace {

using Page = UvEditor::Page;

constexpr const char *fit_glyph = "\ue663", *shuffle_glyph = "\ue043", *auto_glyph = "\ue863",
                     *alternate_glyph = "\uf184";
constexpr const char *planar_glyph = "\ue1bc", *cylinder_glyph = "\ue40d", *unmap_glyph = "\ue8ba";
constexpr const char *reflect_glyph = "\ue3e8", *tile_glyph = "\ue040", *delete_glyph = "\ue872";

/// Past this many faces, the panel waits for the end of a drag in a view.
constexpr size_t most_followed_faces = 200;

void buttons(Editor& editor, std::initializer_list<std::pair<const char*, const char*>> commands) {
    for (const auto& [id, glyph] : commands) {
        command_button(editor, id, glyph);
        ImGui::SameLine(0, px(2));
    }
}

}  // namespace

void UvPanel::update() {
    hovered_ = false;
    const bool reloaded = generation_watch_.changed(editor_, 0);
    if (!uv_) return;
    uv_->follow_history();
    if (!reloaded && editor_.settings.show_uv_editor) return;
    uv_->input.cancel();
    painter_.reset();
}

void UvPanel::take_commands() {
    const auto taken = [&](const auto& invoked) { return uv_->take_command(invoked.first, hovered_); };
    if (uv_ && std::erase_if(editor_.invoked, taken) > 0) editor_.redraw_in(0);
}

void UvPanel::draw() {
    if (!uv_) uv_.emplace(editor_.workspace);
    if (!painter_) painter_.emplace(editor_);
    UvEditor& uv = *uv_;
    hovered_ = !editor_.input.engaged() && ImGui::IsWindowHovered();
    if (materials_watch_.changed(editor_, editor_.materials->revision())) uv.forget_materials();
    if (!editor_.input.drag() || uv.shown().faces.size() <= most_followed_faces) uv.refresh();
    if (editor_.document().kind() == vcm_document) {
        uv.turn_to(Page::regions);
        ImGui::AlignTextToFramePadding();
        heading(elided(uv.mode().backdrop()->material.str(), ImGui::GetContentRegionAvail().x - px(36), true));
        ImGui::SameLine();
        draw_frame_button();
        return draw_canvas();
    }
    draw_tabs();
    uv.turn_to(page);

    ImGui::BeginDisabled(uv.shown().faces.empty() && page != Page::hotspots);
    if (page == Page::align || page == Page::corners) draw_pivot_fields();
    if (page == Page::corners)
        buttons(editor_, {{"uv.map_planar", planar_glyph},
                          {"uv.map_box", icon::brush},
                          {"uv.map_cylinder", cylinder_glyph},
                          {"uv.unmap", unmap_glyph}});
    if (page == Page::trim)
        buttons(editor_, {{"hotspot.fit", fit_glyph},
                          {"hotspot.fit_alternate", alternate_glyph},
                          {"hotspot.shuffle", shuffle_glyph},
                          {"hotspot.auto", auto_glyph}});
    ImGui::EndDisabled();
    if (page == Page::hotspots) draw_hotspot_controls();
    if (page == Page::trim || page == Page::hotspots) {
        ImGui::SameLine(0, px(8));
        ImGui::AlignTextToFramePadding();
        label(elided(uv.open_hotspots().material().str(), ImGui::GetContentRegionAvail().x, true), theme::muted);
    } else {
        ImGui::NewLine();
    }
    draw_canvas();
}

void UvPanel::draw_tabs() {
    constexpr std::array<std::pair<const char*, const char*>, 4> tabs{
        {{"Align", "Drag the texture over the unfolded faces"},
         {"Corners", "Drag faces, and the corners of meshes, over the texture"},
         {"Trim", "Click a strip or hotspot to lay it on the selected faces"},
         {"Hotspots", "Draw the material's hotspots"}}};
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), ImGui::GetStyle().FramePadding.y});
    for (size_t index = 0; index < tabs.size(); ++index) {
        const bool lit = page == static_cast<Page>(index);
        ImGui::PushStyleColor(ImGuiCol_Button, lit ? theme::accent_wash : 0);
        ImGui::PushStyleColor(ImGuiCol_Text, lit ? theme::accent : theme::text);
        if (ImGui::Button(tabs[index].first)) page = static_cast<Page>(index);
        ImGui::PopStyleColor(2);
        tooltip(tabs[index].second);
        ImGui::SameLine(0, px(1));
    }
    ImGui::PopStyleVar();
    draw_frame_button();
}

void UvPanel::draw_frame_button() {
    ImGui::SetCursorPosX(
        std::max(ImGui::GetCursorPosX(), ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight() - px(2)));
    ImGui::PushID("frame");
    if (icon_button(icon::focus)) uv_->take_command("view.focus", true);
    ImGui::PopID();
    tooltip("Show it all", editor_.key_of(*editor_.commands.find("view.focus")),
            "The wheel zooms, and the right or middle button pans.");
}

void UvPanel::draw_relative_field(const char* help, double neutral, double step, float width, ImU32 mark,
                                  const std::function<Step(double)>& step_for) {
    Document& document = editor_.document();
    const bool is_scrubbed = scrubbed_ && ImGui::GetActiveID() == ImGui::GetID(help);
    const NumberChange change = number_field(help, is_scrubbed ? *scrubbed_ : neutral, width, step, 1, mark);
    tooltip(help, {}, "Click to type, or drag.");
    ImGui::SameLine(0, px(4));
    if (change.kind == NumberChange::none) return;
    const double value = change.kind == NumberChange::typed ? change.value : neutral + change.value;
    if (change.kind == NumberChange::scrubbing && std::exchange(scrubbed_, value) == value) return;
    document.cancel_preview();
    if (change.kind != NumberChange::scrubbing) scrubbed_.reset();
    if (change.kind == NumberChange::cancelled || value == neutral) return;
    if (neutral == 1 && !(std::abs(value) >= 1e-3 && std::abs(value) <= 1e3))
        return editor_.workspace.say("A factor lies between 0.001 and 1,000. A negative one mirrors.", true);
    uv_->refresh();
    const auto apply = [&] { scrubbed_ ? document.preview(step_for(value)) : document.commit(step_for(value)); };
    if (!try_long_work("Aligning", apply)) editor_.workspace.report(cancelled_error);
}

void UvPanel::draw_pivot_fields() {
    const UvMode& mode = uv_->mode();
    const float buttons_width = page == Page::corners ? 4 * (ImGui::GetFrameHeight() + px(4)) : 0;
    const float signs_width = ImGui::CalcTextSize("×").x + ImGui::CalcTextSize(icon::turn_left).x + px(8);
    const float width = std::clamp(
        std::floor((ImGui::GetContentRegionAvail().x - buttons_width - signs_width) / 3 - px(4)), px(24), px(60));
    const auto sign = [](const char* text) {
        ImGui::AlignTextToFramePadding();
        label(text, theme::muted);
        ImGui::SameLine(0, px(4));
    };
    sign("×");
    draw_relative_field("Scale U about the pivot by", 1, 0.01, width, theme::axis_color(0),
                        [&](double factor) { return mode.scaled({factor, 1}); });
    draw_relative_field("Scale V about the pivot by", 1, 0.01, width, theme::axis_color(1),
                        [&](double factor) { return mode.scaled({1, factor}); });
    sign(icon::turn_left);
    draw_relative_field("Turn about the pivot by degrees", 0, 1, width, 0,
                        [&](double degrees) { return mode.turned(std::fmod(degrees, 360)); });
}

void UvPanel::draw_hotspot_controls() {
    HotspotMode& mode = uv_->hotspot_mode();
    const std::optional<Hotspot> chosen = mode.chosen();
    const auto flag = [&](bool Hotspot::* member, const char* glyph, const char* name, const char* help) {
        Hotspot next = chosen.value_or(Hotspot());
        next.*member = !(next.*member);
        if (icon_button(glyph, !(next.*member))) mode.change_chosen(next);
        tooltip(name, {}, help);
        ImGui::SameLine(0, px(2));
    };
    ImGui::BeginDisabled(!chosen);
    flag(&Hotspot::rotate, icon::turn_right, "May turn", "Fitting may turn this hotspot by quarters.");
    flag(&Hotspot::reflect, reflect_glyph, "May mirror", "Fitting may mirror this hotspot left to right.");
    flag(&Hotspot::tile, tile_glyph, "Tiles", "If it spans the image, it repeats along a face instead of stretching.");
    flag(&Hotspot::alternate, alternate_glyph, "Alternate", "Only Fit Alternate Hotspots uses this one.");
    if (icon_button(delete_glyph)) mode.change_chosen(std::nullopt);
    tooltip("Delete the hotspot", editor_.key_of(*editor_.commands.find("delete")));
    ImGui::EndDisabled();
    ImGui::SameLine(0, px(6));
    const NumberChange change = number_field("pixels", mode.step, px(40), 1, 1);
    tooltip("Pixels that sides snap to");
    if (change.kind == NumberChange::typed) mode.step = change.value;
    if (change.kind == NumberChange::scrubbed) mode.step *= change.value > 0 ? 2 : 0.5;
    mode.step = std::clamp(std::round(mode.step), 1.0, 1024.0);
}

void UvPanel::take_input(ImVec2 corner, bool over) {
    const ImGuiIO& io = ImGui::GetIO();
    UvEditor& uv = *uv_;
    CanvasInput& input = uv.input;
    if (io.AppFocusLost || ImGui::GetTopMostPopupModal() || (input.engaged() && escape_pressed())) input.cancel();
    const ImVec2 at = io.MousePos - corner;
    input.point(uv.mode(), {.at = ImGui::IsMousePosValid() ? Vec2(at.x, at.y) : input.pointer().at,
                            .keys = mouse_modifiers(editor_),
                            .pixel = px(100) / 100,
                            .unsnapped = is_held(editor_, "drag.unsnapped")});
    constexpr std::array<Button, 3> mouse_buttons = {Button::left, Button::right, Button::middle};
    for (int button = 0; button < 3; ++button) {
        if (over && ImGui::IsMouseClicked(button))
            input.press(mouse_buttons[button], ImGui::GetMouseClickedCount(button) % 2 == 0);
        if (ImGui::IsMouseReleased(button)) input.release(uv.mode(), mouse_buttons[button]);
    }
    if (over && io.MouseWheel != 0) input.wheel(io.MouseWheel);
    if (input.drag()) handle_drag_keys(editor_, input);
}

void UvPanel::draw_canvas() {
    UvEditor& uv = *uv_;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size = ImMax(ImGui::GetContentRegionAvail(), {8, 8});
    ImGui::InvisibleButton("canvas", size, ImGuiButtonFlags_MouseButtonMask_);
    // A press here also ends typing in a field, and must not be lost to it.
    const bool over =
        !editor_.input.engaged() &&
        ImGui::IsItemHovered(ImGui::GetIO().WantTextInput ? ImGuiHoveredFlags_AllowWhenBlockedByActiveItem : 0);
    uv.input.resize({size.x, size.y});
    if (!editor_.input.drag()) {
        take_input(corner, over);
        uv.refresh();
    }

    ImGui::PushClipRect(corner, corner + size, true);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, theme::backdrop);
    painter_->paint(uv.mode(), uv.input.view(), corner);
    Overlay overlay;
    editor_.panel_hints = uv.feedback(overlay, over);
    paint_overlays(std::array<const Overlay*, 1>{&overlay}, uv.input.view(), corner);
    draw_notice(corner, size);
    ImGui::PopClipRect();
}

void UvPanel::draw_notice(ImVec2 corner, ImVec2 size) {
    std::string notice = uv_->mode().notice();
    if (!uv_->input.typed().empty()) notice = uv_->input.typed() + "_";
    for (size_t tab = 0; (tab = notice.find('\t')) != std::string::npos;) notice.replace(tab, 1, ",  ");
    if (notice.empty()) return;
    const ImVec2 padding(px(10), px(5));
    const float widest = size.x - 4 * padding.x;
    const ImVec2 extent = ImGui::CalcTextSize(notice.c_str(), nullptr, false, widest);
    const ImVec2 at = ImFloor(corner + ImVec2((size.x - extent.x) / 2, size.y - extent.y - px(14)));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(at - padding, at + extent + padding, theme::plate, px(5));
    draw.AddText(nullptr, 0, at, theme::text, notice.c_str(), nullptr, widest);
}

}  // namespace trowel
