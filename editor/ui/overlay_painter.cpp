#include "editor/ui/overlay_painter.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"

namespace trowel {

ImU32 color_of(Ink ink) {
    switch (ink) {
        case Ink::hover: return IM_COL32(255, 255, 255, 170);
        case Ink::handle: return IM_COL32(255, 226, 92, 255);
        case Ink::chosen: return IM_COL32(255, 96, 48, 255);
        case Ink::hot: return IM_COL32_WHITE;
        case Ink::ghost: return IM_COL32(120, 200, 255, 200);
        case Ink::guide: return IM_COL32(255, 176, 84, 105);
        case Ink::refused: return IM_COL32(255, 66, 58, 255);
        case Ink::x: return theme::axis_color(0);
        case Ink::y: return theme::axis_color(1);
        case Ink::z: return theme::axis_color(2);
        case Ink::added: return IM_COL32(92, 214, 120, 255);
        case Ink::changed: return IM_COL32(96, 170, 255, 255);
        case Ink::removed: return IM_COL32(255, 96, 110, 255);
        case Ink::name: break;
    }
    return theme::text;
}

namespace {

void paint_overlay(const Overlay& overlay, const View& view, ImVec2 corner, std::vector<ImRect>& taken) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto on_screen = [&](const Vec2& at) {
        return corner + ImVec2(static_cast<float>(at.x), static_cast<float>(at.y));
    };
    const std::vector<Plane> volume = view.is_3d() ? view.volume() : std::vector<Plane>();
    for (const Overlay::Patch& patch : overlay.patches) {
        std::vector<Vec3> corners = patch.corners;
        for (const Plane& side : volume)
            if (std::ranges::any_of(corners, [&](const Vec3& at) { return side.distance(at) > 0; }))
                corners = clip_outline(corners, side);
        for (const Vec3& point : corners)
            if (const std::optional<Vec2> at = view.project(point)) draw.PathLineTo(on_screen(*at));
        // A smoothed edge needs one winding, and would show as a seam between patches.
        const ImDrawListFlags flags = std::exchange(draw.Flags, draw.Flags & ~ImDrawListFlags_AntiAliasedFill);
        draw.PathFillConvex((color_of(patch.ink) & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, patch.solid ? 255 : 56));
        draw.Flags = flags;
    }
    // Strong lines get a dark edge first, so that they show on any texture.
    for (const bool is_edge : {true, false}) {
        for (const Overlay::Line& line : overlay.lines) {
            const bool thin =
                line.ink == Ink::guide || line.ink == Ink::hover || line.ink == Ink::ghost || line.ink == Ink::removed;
            if (thin && is_edge) continue;
            if (const auto ends = view.project(line.from, line.to))
                draw.AddLine(on_screen((*ends)[0]) - ImVec2(0.5f, 0.5f), on_screen((*ends)[1]) - ImVec2(0.5f, 0.5f),
                             is_edge ? IM_COL32(0, 0, 0, 130) : color_of(line.ink),
                             px(thin      ? 1
                                : is_edge ? 4
                                          : 2));
        }
    }
    for (const Overlay::Dot& dot : overlay.dots) {
        if (const std::optional<Vec2> at = view.project(dot.at)) {
            draw.AddCircleFilled(on_screen(*at), px(dot.radius + 1), theme::plate);
            draw.AddCircleFilled(on_screen(*at), px(dot.radius), color_of(dot.ink) | IM_COL32_A_MASK);
        }
    }
    for (const Overlay::Icon& mark : overlay.icons) {
        const std::optional<Vec2> at = view.project(mark.at);
        const float radius = std::min(static_cast<float>(0.6 * mark.reach / view.units_per_pixel(mark.at)), px(12));
        if (!at || radius < px(4)) continue;
        const float scale = radius / px(12);
        draw.AddCircleFilled(on_screen(*at), radius, theme::plate);
        draw.AddText(nullptr, ImGui::GetFontSize() * scale,
                     on_screen(*at) - ImGui::CalcTextSize(mark.glyph) * scale / 2,
                     ImColor(mark.color.r, mark.color.g, mark.color.b), mark.glyph);
    }
    std::vector<Overlay::Label> labels = overlay.labels;
    std::ranges::stable_partition(labels, [](const Overlay::Label& text) { return text.ink != Ink::name; });
    for (const Overlay::Label& text : labels) {
        const std::optional<Vec2> at = view.project(text.at);
        if (!at) continue;
        const std::string shown = elided(text.text, px(260));
        const ImVec2 padding(px(5), px(1)), size = ImGui::CalcTextSize(shown.c_str()) + padding * 2;
        const bool is_size = text.ink == Ink::x || text.ink == Ink::y || text.ink == Ink::z;
        const ImVec2 min = ImFloor(on_screen(*at) - size / 2 - ImVec2(0, is_size ? 0 : px(16)));
        const ImRect plate(min, min + size);
        if (text.ink == Ink::name &&
            std::ranges::any_of(taken, [&](const ImRect& other) { return other.Overlaps(plate); }))
            continue;
        taken.push_back(plate);
        list_widget(plate.Min, plate.Max, shown);
        draw.AddRectFilled(plate.Min, plate.Max, theme::plate, px(4));
        draw.AddText(min + padding, color_of(text.ink), shown.c_str());
    }
    if (const auto& box = overlay.marquee; box && box->view == view.kind) {
        const ImVec2 min = on_screen(glm::min(box->from, box->to)), max = on_screen(glm::max(box->from, box->to));
        const ImU32 hue = box->to.x >= box->from.x ? IM_COL32(110, 170, 255, 0) : IM_COL32(120, 220, 140, 0);
        draw.AddRectFilled(min, max, hue | IM_COL32(0, 0, 0, 34));
        draw.AddRect(min, max, hue | IM_COL32_A_MASK, 0, 0, px(1));
    }
}

}  // namespace

void paint_overlays(std::span<const Overlay* const> overlays, const View& view, ImVec2 corner) {
    std::vector<ImRect> taken;
    for (const Overlay* overlay : overlays) paint_overlay(*overlay, view, corner, taken);
}

void paint_compass(const View& view, ImVec2 center) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (int axis = 0; axis < 3; ++axis) {
        const ImVec2 along(static_cast<float>(view.right()[axis]), static_cast<float>(-view.up()[axis]));
        if (ImLengthSqr(along) < 0.02f) continue;
        const char name[] = {"XYZ"[axis], 0};
        draw.AddLine(center, center + along * px(20), theme::axis_color(axis), px(2));
        const ImVec2 beyond = center + along * px(20) + along * ImInvLength(along, 1) * px(9);
        draw.AddText(ImFloor(beyond - ImGui::CalcTextSize(name) / 2), theme::axis_color(axis), name);
    }
}

}  // namespace trowel
