#include "editor/ui/viewports.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/ui/bars.h"
#include "editor/ui/keyboard.h"
#include "editor/ui/overlay_painter.h"
#include "editor/ui/picture.h"
#include "editor/ui/shortcuts.h"
#include "editor/ui/statistics.h"
#include "editor/ui/widgets.h"

namespace trowel {
namespace {

constexpr std::array<const char*, 4> view_names = {"3D", "Top", "Front", "Side"};
constexpr const char* view_payload = "view";

}  // namespace

void offer_to_views(Editor& editor, ViewDrop drop) {
    editor.view_drop = std::move(drop);
    ImGui::SetDragDropPayload(view_payload, nullptr, 0);
}

View Viewports::view_of(size_t pane) const {
    const ImVec2 size = panes_[pane].size;
    return {editor_.settings.panes[pane], editor_.workspace.camera, size.x > 0 ? Vec2(size.x, size.y) : View().size};
}

Pointer Viewports::pointer_in(size_t pane) const {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 at = io.MousePos - panes_[pane].corner;
    return {.view = view_of(pane),
            .at = ImGui::IsMousePosValid() ? Vec2(at.x, at.y) : editor_.input.pointer().at,
            .keys = mouse_modifiers(editor_),
            .pixel = px(100) / 100,
            .unsnapped = is_held(editor_, "drag.unsnapped"),
            .to_geometry = editor_.input.drag() && is_held(editor_, "drag.to_geometry")};
}

Pointer Viewports::target() const {
    return hovered_ ? pointer_in(active_) : Pointer{view_of(active_), view_of(active_).size / 2.0};
}

void Viewports::frame(const Box& box) {
    Vec2 smallest = view_of(active_).size;
    for (const Pane& pane : panes_)
        if (pane.size.x > 0) smallest = glm::min(smallest, Vec2(pane.size.x, pane.size.y));
    editor_.input.navigator.glide_to(framing(editor_.workspace.camera, box, smallest));
}

void Viewports::lay_out(ImVec2 corner, ImVec2 size) {
    Settings& settings = editor_.settings;
    const int count = maximised ? 1 : settings.pane_count;
    if (active_ >= static_cast<size_t>(settings.pane_count)) active_ = 0;
    for (Pane& pane : panes_) pane.size = {};
    const auto put = [&](size_t index, ImVec2 min, ImVec2 max) {
        panes_[index].corner = corner + min;
        panes_[index].size = ImMax(max - min, {8, 8});
    };
    if (count == 1) return put(active_, {}, size);

    const float gap = px(4);
    const ImVec2 end = ImFloor(size * ImVec2(settings.pane_split_x, settings.pane_split_y)),
                 start = end + ImVec2(gap, gap);
    put(0, {}, {end.x, count == 4 ? end.y : size.y});
    put(1, {start.x, 0}, {size.x, count == 2 ? size.y : end.y});
    if (count == 3) put(2, start, size);
    if (count == 4) {
        put(2, {0, start.y}, {end.x, size.y});
        put(3, start, size);
    }
    splitter("columns", corner + ImVec2(end.x, 0), {gap, size.y}, 0, settings.pane_split_x, 1 / size.x, 0.1f, 0.9f);
    const float left = count == 3 ? start.x : 0;
    if (count > 2)
        splitter("rows", corner + ImVec2(left, end.y), {size.x - left, gap}, 1, settings.pane_split_y, 1 / size.y, 0.1f,
                 0.9f);
}

void Viewports::draw(ImVec2 corner, ImVec2 size) {
    lay_out(corner, size);
    overlay_ = {};
    hovered_ = false;
    for (size_t index = 0; index < panes_.size(); ++index) {
        if (panes_[index].size.x == 0 || !draw_pane(index)) continue;
        if (!editor_.input.engaged()) active_ = index;
        hovered_ = true;
    }
    take_input();
    hints_.clear();
    if (hovered_ || editor_.input.engaged()) hints_ = editor_.input.feedback(overlay_);
    for (size_t index = 0; index < panes_.size(); ++index) {
        if (panes_[index].size.x == 0) continue;
        ImGui::PushClipRect(panes_[index].corner, panes_[index].corner + panes_[index].size, true);
        annotate(index);
        if (measure_from && index == (maximised ? active_ : 0)) draw_statistics(editor_, cost);
        draw_pane_header(index);
        ImGui::PopClipRect();
    }
    draw_context_menu();
}

bool Viewports::draw_pane(size_t index) {
    const Pane& pane = panes_[index];
    ImGui::GetWindowDrawList()->AddImage(texture_id(pane.target.texture()), pane.corner, pane.corner + pane.size,
                                         {0, 1}, {1, 0});
    ImGui::SetCursorScreenPos(pane.corner);
    ImGui::PushID(static_cast<int>(index));
    ImGui::InvisibleButton("view", pane.size, int{ImGuiButtonFlags_MouseButtonMask_} | ImGuiButtonFlags_AllowOverlap);
    // A press here also ends typing in a field, and must not be lost to it.
    const bool over =
        ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenOverlappedByItem |
                             (ImGui::GetIO().WantTextInput ? ImGuiHoveredFlags_AllowWhenBlockedByActiveItem : 0));
    take_drop(index);
    ImGui::PopID();
    const ImVec2 at = ImGui::GetMousePos() - pane.corner;
    const bool on_header =
        at.y < px(36) && (at.x < px(76) || (editor_.settings.pane_count > 1 && at.x > pane.size.x - px(36)));
    return over && !on_header;
}

void Viewports::take_drop(size_t index) {
    if (!ImGui::BeginDragDropTarget()) return;
    if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(view_payload, ImGuiDragDropFlags_AcceptPeekOnly))
        editor_.view_drop(pointer_in(index), overlay_, payload->IsDelivery());
    ImGui::EndDragDropTarget();
}

void Viewports::take_input() {
    const ImGuiIO& io = ImGui::GetIO();
    ViewInput& input = editor_.input;
    if (io.AppFocusLost || ImGui::GetTopMostPopupModal()) input.reset();
    const bool ours = hovered_ || input.engaged();
    const Pointer pointer = ours ? pointer_in(active_) : target();
    const bool may_fly =
        ours && pointer.view.is_3d() && views_have_keyboard() && !io.KeySuper && !io.KeyCtrl &&
        (input.navigator.active() || !(input.drag() || io.KeyAlt || editor_.workspace.habits != Habits::trenchbroom));
    input.navigator.hold(fly_keys_down(editor_), pointer.keys, may_fly);
    // After a rest, the time since the last frame says nothing about how long a key has been down.
    input.navigator.advance(
        std::min<double>(io.DeltaTime, std::exchange(was_animating_, input.navigator.animating()) ? 0.25 : 0.016));
    input.point(pointer);
    if (ImGui::IsMouseClicked(0)) left_pans_ = !input.engaged() && is_held(editor_, "mouse.pan");
    const std::array buttons = {left_pans_ ? Button::middle : Button::left, Button::right, Button::middle};
    for (int button = 0; button < 3 && ours; ++button) {
        if (ImGui::IsMouseClicked(button)) input.press(buttons[button], ImGui::GetMouseClickedCount(button) % 2 == 0);
        if (!ImGui::IsMouseReleased(button) || !input.release(buttons[button])) continue;
        menu_hit_ = editor_.workspace.pickable_hit(input.pointer());
        ImGui::OpenPopup("context");
    }
    if (ours && io.MouseWheel != 0) {
        if (pointer.keys.ctrl && pointer.keys.alt) {
            editor_.workspace.report(
                editor_.commands.find(io.MouseWheel > 0 ? "grid.coarser" : "grid.finer")->run(editor_.document(), {}));
        } else {
            input.wheel(io.MouseWheel);
        }
    }
    if (input.navigator.animating() || (input.drag() && input.drag()->continuous())) editor_.redraw_in(0);
}

void Viewports::annotate(size_t index) {
    Pane& pane = panes_[index];
    const View view = view_of(index);
    const Workspace& workspace = editor_.workspace;
    const std::tuple state(view, workspace.shift, editor_.generation, editor_.document().map_revision());
    if (std::exchange(pane.labelled, state) != state) {
        pane.entity_labels = {};
        add_entity_labels(pane.entity_labels, workspace, view);
    }
    Overlay own;
    for (const auto& annotator : editor_.annotators) annotator(own, view);
    if (editor_.input.tool().shows_sizes()) add_dimensions(own, workspace, view);
    if (editor_.input.tool().context() != Context::components) {
        const std::vector<Vec3>& corners = editor_.document().selection().corners;
        for (const Vec3& corner : std::span(corners).first(std::min<size_t>(corners.size(), 2000)))
            own.dots.push_back({corner, Ink::chosen});
    }
    editor_.input.tool().draw(own, view, px(100) / 100);
    if (!view.is_3d()) add_camera_wedge(own, view, px(100) / 100);
    paint_overlays(std::array<const Overlay*, 3>{&own, &overlay_, &pane.entity_labels}, view, pane.corner);
    paint_compass(view, pane.corner + ImVec2(px(44), pane.size.y - px(44)));

    const Document& document = editor_.document();
    std::string notice;
    if (const NodeRef open = document.selection().open_group; open != root) {
        notice =
            fmt::format("Inside \"{}\". Double-click outside it to leave.", display_name(document.map().node(open)));
    } else if (view.camera.workplane != Workplane()) {
        notice = fmt::format("On a workplane. {} over nothing resets it.",
                             editor_.key_of(*editor_.commands.find("workplane.set")));
    } else if (view.is_3d() && document.map().node_count() == 1) {
        notice = "Drag to draw a box. Hold the right button to look, and fly with W A S D.";
    } else if (view.is_3d() && view.camera.lens != 1) {
        notice = fmt::format("Lens {:.1f}×. {} resets it.", view.camera.lens,
                             editor_.key_of(*editor_.commands.find("view.reset_zoom")));
    }
    if (notice.empty()) return;
    notice = elided(notice, pane.size.x - px(180));
    const ImVec2 size = ImGui::CalcTextSize(notice.c_str()),
                 at = ImFloor(pane.corner + ImVec2((pane.size.x - size.x) / 2, px(11)));
    ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(px(10), px(5)), at + size + ImVec2(px(10), px(5)),
                                              theme::plate, px(5));
    ImGui::GetWindowDrawList()->AddText(at, theme::text, notice.c_str());
}

void Viewports::draw_pane_header(size_t index) {
    const Pane& pane = panes_[index];
    ImGui::PushID(static_cast<int>(index));
    ImGui::SetCursorScreenPos(pane.corner + ImVec2(px(6), px(6)));
    ImGui::PushStyleColor(ImGuiCol_Button, theme::plate);
    const char* name = view_names[static_cast<size_t>(editor_.settings.panes[index])];
    if (ImGui::Button(fmt::format("{} {}###kind", name, icon::expanded).c_str(), {px(70), 0}))
        ImGui::OpenPopup("kinds");
    ImGui::PopStyleColor();
    tooltip("What this pane shows", editor_.key_of(*editor_.commands.find("view.cycle")));
    if (ImGui::BeginPopup("kinds")) {
        active_ = index;
        for (const char* id : {"view.3d", "view.top", "view.front", "view.side"}) command_item(editor_, id);
        ImGui::EndPopup();
    }
    if (editor_.settings.pane_count > 1) {
        ImGui::SetCursorScreenPos(pane.corner + ImVec2(pane.size.x - px(34), px(6)));
        command_button(editor_, "view.maximise", maximised ? icon::restore : icon::maximise);
        if (ImGui::IsItemActive()) active_ = index;
    }
    ImGui::PopID();
}

void Viewports::draw_context_menu() {
    if (!ImGui::BeginPopup("context")) return;
    if (editor_.document().kind() != map_document) {
        for (auto [extra, end] = editor_.menu_extras.equal_range("model context"); extra != end; ++extra)
            extra->second();
        for (const char* id : {"duplicate", "delete", "view.focus"}) command_item(editor_, id);
        return ImGui::EndPopup();
    }
    const Map& map = editor_.document().map();
    if (menu_hit_ && map.contains(menu_hit_->node)) {
        const Node& node = map.node(menu_hit_->node);
        const auto offer = [&](const char* words, Name name, const char* id, const char* parameter) {
            if (ImGui::MenuItem(fmt::format("{} {}", words, elided(name.str(), px(220))).c_str()))
                editor_.invoke(id, {{parameter, name.str()}});
        };
        if (menu_hit_->face) {
            const Name material = node.polygons()->faces[*menu_hit_->face].material;
            offer("Select All Faces with", material, "select.material", "material");
            if (ImGui::MenuItem("Make This Material Current")) editor_.document().options.material = material;
        }
        const Entity* entity =
            node.as<Entity>() ? node.as<Entity>() : map.node(map.parent(menu_hit_->node)).as<Entity>();
        if (entity) offer("Select Every", entity->classname, "select.class", "classname");
        if (entity || menu_hit_->face) ImGui::Separator();
    }
    for (const auto& extra : editor_.context_menu_extras) extra(menu_hit_);
    for (const std::string_view id : {"cut", "copy", "paste", "duplicate", "delete", "", "group", "ungroup", "hide",
                                      "isolate", "show_all", "", "material.apply", "view.focus"})
        id.empty() ? ImGui::Separator() : command_item(editor_, id);
    ImGui::EndPopup();
}

void Viewports::render() {
    const Settings& settings = editor_.settings;
    // Without a GPU, anisotropic filtering alone makes a frame several times slower.
    editor_.materials->set_anisotropic(settings.quality == Quality::high ||
                                       (settings.quality == Quality::automatic && !software_));
    const bool is_fleeting =
        editor_.input.engaged() || editor_.input.navigator.animating() || !editor_.materials->loader().idle();
    const bool rough =
        settings.quality == Quality::fast || (settings.quality == Quality::automatic && software_ && is_fleeting);
    const auto start = std::exchange(measure_from, std::nullopt);
    if (!start) cost = {};
    const bool is_first_measure = start && cost.counts.calls == 0;
    DrawCounts all;
    for (size_t index = 0; index < panes_.size(); ++index) {
        Pane& pane = panes_[index];
        if (pane.size.x == 0) continue;
        const Picture picture = picture_of(editor_, view_of(index));
        const std::tuple state(picture, editor_.generation, editor_.chunks->revision(), editor_.materials->revision());
        if (std::exchange(pane.rendered, state) == state && (rough || !pane.rough) && !is_first_measure) continue;
        pane.rough = rough;
        const ImVec2 pixels = pane.size * ImGui::GetIO().DisplayFramebufferScale;
        pane.target.begin({pixels.x, pixels.y}, rough ? 0 : 4);
        const DrawCounts counts =
            renderer_.draw(picture, *editor_.chunks, *editor_.materials, editor_.document().map().header());
        all = {all.calls + counts.calls, all.triangles + counts.triangles, all.lines + counts.lines};
        pane.target.end();
    }
    if (!start || all.calls == 0) return;
    glFinish();
    cost = {std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - *start).count(), all};
    editor_.redraw_in(0);
}

}  // namespace trowel
