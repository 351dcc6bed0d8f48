#include "editor/ui/wireframe_panel.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/wireframes.h"

namespace trowel {
namespace {

/// As in an app that adds one to the yaw on each update.
constexpr double steps_a_second = 50;

void row_title(const char* text) {
    ImGui::AlignTextToFramePadding();
    label(text, theme::muted);
    ImGui::SameLine(px(72));
    ImGui::SetNextItemWidth(-1);
}

}  // namespace

bool draw_device_screen(const Wireframe& wireframe, const DevicePose& pose) {
    const float room = ImGui::GetContentRegionAvail().x, dot = std::max(std::floor(room / device_screen_size.x), 1.0f);
    const ImVec2 size = ImVec2(device_screen_size.x, device_screen_size.y) * dot;
    ImGui::SetCursorPosX(std::floor(ImGui::GetCursorPosX() + (room - size.x) / 2));
    const ImVec2 corner = ImFloor(ImGui::GetCursorScreenPos());
    ImGui::InvisibleButton("device screen", size);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner - ImVec2(1, 1), corner + size + ImVec2(1, 1), theme::hovered);
    draw.AddRectFilled(corner, corner + size, IM_COL32_BLACK);
    const DeviceScreen screen = device_screen(wireframe, pose);
    for (int y = 0; y < device_screen_size.y; ++y)
        for (int x = 0; x < device_screen_size.x; ++x)
            if (const ImVec2 at = corner + ImVec2(x, y) * dot; screen[y][x])
                draw.AddRectFilled(at, at + ImVec2(dot, dot), IM_COL32_WHITE);
    return ImGui::IsItemActive();
}

void draw_wireframe_counts(const Wireframe& wireframe) {
    const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    const auto bar = [&](const char* noun, size_t count, size_t most) {
        const std::string text = fmt::format("{} of {} {}", fmt::group_digits(count), most, noun);
        ImGui::PushStyleColor(ImGuiCol_PlotHistogram,
                              count > most ? IM_COL32(255, 108, 100, 110) : IM_COL32(255, 164, 66, 80));
        ImGui::ProgressBar(static_cast<float>(count) / most, {width, 0}, "");
        ImGui::PopStyleColor();
        const ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
        ImGui::GetWindowDrawList()->AddText(ImFloor(area.GetCenter() - ImGui::CalcTextSize(text.c_str()) / 2),
                                            theme::text, text.c_str());
        list_widget(area.Min, area.Max, text);
    };
    bar("points", wireframe.points.size(), Wireframe::max_points);
    ImGui::SameLine();
    bar("lines", wireframe.lines.size(), Wireframe::max_lines);
}

void WireframePanel::draw() {
    const Wireframe wireframe = *wireframe_of(editor_.document().map());
    ImGui::BeginChild("wireframe");
    ImGui::AlignTextToFramePadding();
    heading("On the device");
    draw_preview(wireframe);
    ImGui::Separator();
    draw_wireframe_counts(wireframe);
    draw_point();
    ImGui::Separator();
    draw_description(wireframe);
    const Notes warnings = wireframe_warnings(wireframe);
    if (!warnings.empty()) {
        ImGui::Separator();
        wrapped(warnings[0].text + (warnings.size() > 1 ? fmt::format(", and {} more.", warnings.size() - 1) : "."),
                theme::warning);
        if (ImGui::Button("Clean Up")) editor_.invoke("wire.clean");
    }
    ImGui::EndChild();
}

void WireframePanel::draw_preview(const Wireframe& wireframe) {
    if (opened_.changed(editor_, 0)) pose_.scale = fitting_scale(wireframe, pose_);
    const bool held = draw_device_screen(wireframe, pose_);
    if (ImGui::IsItemActivated()) pose_at_press_ = pose_;
    tooltip("What the Cyber Fidget shows, pixel for pixel. Drag to turn it.");
    if (held) {
        const ImVec2 by = ImGui::GetMouseDragDelta(0, 0) / px(2);
        pose_.yaw = (pose_at_press_.yaw + static_cast<int>(by.x)) & 255;
        pose_.pitch = (pose_at_press_.pitch - static_cast<int>(by.y)) & 255;
    } else if (spins_ && !wireframe.lines.empty()) {
        steps_due_ += std::min<double>(ImGui::GetIO().DeltaTime, 0.2) * steps_a_second;
        pose_.yaw = (pose_.yaw + static_cast<int>(steps_due_)) & 255;
        steps_due_ -= std::floor(steps_due_);
        editor_.redraw_in(2 / steps_a_second);
    }
    ImGui::Checkbox("Spin", &spins_);
    ImGui::SameLine();
    if (ImGui::Button("Fit")) pose_.scale = fitting_scale(wireframe, pose_);
    tooltip("The largest scale, up to life size, at which it stays on the screen as it spins");
    ImGui::SameLine();
    if (ImGui::Button("Reset")) pose_ = {};
    tooltip("The pose that the device starts with");
    const auto slider = [&](const char* name, int& value, int most, const char* help) {
        row_title(name);
        ImGui::SliderInt(fmt::format("##{}", name).c_str(), &value, 0, most, "%d",
                         ImGuiSliderFlags_AlwaysClamp | (most > 255 ? ImGuiSliderFlags_Logarithmic : 0));
        tooltip(help, "Ctrl+click to type");
    };
    // The handle would hide the number.
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, IM_COL32(255, 164, 66, 110));
    slider("Yaw", pose_.yaw, 255, "256 steps make a turn");
    spins_ &= !ImGui::IsItemActive();
    slider("Pitch", pose_.pitch, 255, "256 steps make a turn");
    slider("Roll", pose_.roll, 255, "256 steps make a turn");
    slider("Scale", pose_.scale, 65535, "For setScaleQ8: 256 is life size");
    slider("Depth", pose_.depth, 255, "From the eye to the origin. 0 turns perspective off");
    ImGui::PopStyleColor();
}

void WireframePanel::draw_point() {
    const WireframeEdit edit(editor_.document().map(), editor_.document().selection());
    if (edit.chosen.size() != 1) return;
    row_title("Point");
    const float width = (ImGui::GetContentRegionAvail().x - px(8)) / 3;
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine(0, px(4));
        const NumberChange change = number_field(std::array{"point x", "point y", "point z"}[axis],
                                                 edit.chosen[0][axis], width, 1, 1, theme::axis_color(axis));
        tooltip("As in the file, where Z points into the screen");
        if (change.kind == NumberChange::typed || change.kind == NumberChange::scrubbed)
            editor_.invoke(
                "wire.move",
                {{"by",
                  unit_axis(axis) * (change.value - (change.kind == NumberChange::typed ? edit.chosen[0][axis] : 0))}});
    }
}

void WireframePanel::draw_description(const Wireframe& wireframe) {
    constexpr std::array<std::array<const char*, 2>, 3> fields = {
        {{"name", "Name"}, {"author", "Author"}, {"license", "Licence"}}};
    for (size_t k = 0; k < fields.size(); ++k) {
        const auto [key, title] = fields[k];
        row_title(title);
        ImGui::InputText(fmt::format("##{}", title).c_str(), &typed_[k]);
        if (ImGui::IsItemDeactivatedAfterEdit()) editor_.invoke("wire.describe", {{key, typed_[k]}});
        if (!ImGui::IsItemActive()) typed_[k] = wireframe.meta_text(key);
    }
    row_title("In C++");
    label(elided(fmt::format("cf::gfx::{0}::{0}", device_identifier(wireframe.meta_text("name"))),
                 ImGui::GetContentRegionAvail().x));
}

}  // namespace trowel
