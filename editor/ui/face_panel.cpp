#include "editor/ui/face_panel.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/material_browser.h"
#include "editor/ui/widget_log.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr float face_titles = 62;

constexpr const char* left_glyph = "\ue00d";
constexpr const char* right_glyph = "\ue010";
constexpr const char* top_glyph = "\ue00c";
constexpr const char* bottom_glyph = "\ue015";
constexpr const char* centre_glyph = "\ue3dc";
constexpr const char* fit_glyph = "\ue56b";
constexpr const char* fit_u_glyph = "\ue8be";
constexpr const char* fit_v_glyph = "\ue5d7";

/// Starts a row, and returns the width that is left.
float row(const char* title) {
    const float start = ImGui::GetCursorPosX() + px(face_titles);
    ImGui::AlignTextToFramePadding();
    label(title, theme::muted);
    ImGui::SameLine(start);
    return ImGui::GetContentRegionAvail().x;
}

bool wide_button(const char* text, float width, bool lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? theme::accent_wash : theme::raised);
    ImGui::PushStyleColor(ImGuiCol_Text, lit ? theme::accent : theme::text);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const bool pressed = ImGui::Button(text, {width, 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return pressed;
}

void word_button(Editor& editor, std::string_view id, const char* text, float width) {
    const Command& command = *editor.commands.find(id);
    if (wide_button(text, width, command.checked && command.checked(editor.document()))) editor.invoke(command.id);
    tooltip(command.label, editor.key_of(command), command.help);
}

void glyph_buttons(Editor& editor, std::initializer_list<std::pair<const char*, const char*>> buttons) {
    for (const auto& button : buttons) {
        if (&button != buttons.begin()) ImGui::SameLine(0, 0);
        command_button(editor, button.first, button.second);
    }
}

}  // namespace

void FacePanel::draw_field(UvField field, float width, double step, ImU32 mark) {
    Document& document = editor_.document();
    const auto index = static_cast<size_t>(field);
    const double unselected = field >= UvField::repeats_u ? 1 : field_of({}, field);
    const NumberChange change =
        number_field(uv_field_names[index], summary_->count > 0 ? summary_->values[index] : unselected, width, step,
                     document.project().settings.units_per_meter, mark);
    tooltip(field >= UvField::repeats_u ? "How many tiles the face spans. Type or drag to fit that many."
                                        : "Drag to change, or click to type. Shift drags finely, Ctrl coarsely.");
    if (change.kind == NumberChange::none) return;
    if (change.kind == NumberChange::scrubbing && std::exchange(scrubbed_, change.value) == change.value) return;
    document.cancel_preview();
    if (change.kind != NumberChange::scrubbing) scrubbed_.reset();
    if (change.kind != NumberChange::cancelled && !try_long_work("Aligning", [&] { set_field(field, change); }))
        editor_.workspace.report(cancelled_error);
}

void FacePanel::set_field(UvField field, const NumberChange& change) {
    Document& document = editor_.document();
    Result<std::vector<FaceRef>> faces = faces_to_texture(document);
    if (!faces) return;

    const Aligner aligner(document, std::move(*faces));
    const auto set_to = [&](double value) {
        return aligner.set(field, [&](double old) { return change.kind == NumberChange::typed ? value : old + value; });
    };
    Result<Step> made = set_to(change.value);
    if (!made) editor_.workspace.say(made.error().message, true);
    // A scrub holds at the last value that it could take.
    if (made) last_usable_ = change.value;
    if (!made && change.kind != NumberChange::typed) made = set_to(last_usable_);
    if (change.kind != NumberChange::scrubbing) last_usable_ = 0;
    if (made)
        change.kind == NumberChange::scrubbing ? document.preview(std::move(*made)) : document.commit(std::move(*made));
}

void FacePanel::draw_fields(UvField first, int count, float width, double step) {
    for (int k = 0; k < count; ++k) {
        if (k > 0) ImGui::SameLine(0, px(field_gap));
        draw_field(static_cast<UvField>(static_cast<int>(first) + k), share_of(width, count), step,
                   theme::axis_color(k));
    }
}

void FacePanel::draw_preview(float side) {
    const Document& document = editor_.document();
    const ImVec2 min = ImGui::GetCursorScreenPos(), size(side, side);
    ImGui::Dummy(size);
    Surfaces meshed;
    const FaceRef first = summary_->first;
    if (summary_->count > 0 && document.map().contains(first.node))  // A drag may have taken a previewed brush back.
        mesh_node(document.map().node(first.node), document.map().header(), meshed, {first.face, 1, false});
    if (meshed.surfaces.empty()) return paint_material(editor_, document.options.material, min, min + size);

    // The first face as it lies on its texture.
    const Surface& surface = meshed.surfaces[0];
    const Vec2 own_size = editor_.materials->get(surface.material, ImageDetail::thumbnail).material.texture_size;
    const Vec2 unit = surface.mapping == Mapping::texels
                          ? texture_size(document.map().header(), surface.material, own_size)
                          : Vec2(1);
    std::vector<Vec2> outline;
    outline.reserve(meshed.vertices.size());
    for (const SurfaceVertex& vertex : meshed.vertices) outline.push_back(vertex.uv / unit);
    if (!surface.is_polygon)
        outline = {outline[0], outline[surface.columns - 1], outline.back(), outline[outline.size() - surface.columns]};
    Box box;
    for (const Vec2& uv : outline) box.add(Vec3(uv, 0));
    const double span = 1.25 * std::max({box.size().x, box.size().y, 0.01});
    const Vec2 start = Vec2(box.center()) - span / 2;
    const glm::vec2 uv_min = glm::fract(start), uv_max = Vec2(uv_min) + span;
    paint_material(editor_, surface.material, min, min + size, {uv_min.x, uv_min.y}, {uv_max.x, uv_max.y});
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (const auto& [color, weight] : {std::pair(theme::plate, 4.0f), std::pair(theme::accent, 2.0f)}) {
        for (const Vec2& uv : outline) {
            const glm::vec2 at = (uv - start) / span;
            draw.PathLineTo(min + size * ImVec2(at.x, at.y));
        }
        draw.PathStroke(color, ImDrawFlags_Closed, px(weight));
    }
}

void FacePanel::draw_header() {
    const float side = px(76), bottom = ImGui::GetCursorPosY() + side;
    draw_preview(side);
    ImGui::SameLine(0, px(10));
    ImGui::BeginGroup();
    const std::string name = summary_->count == 0 ? editor_.document().options.material.str()
                             : summary_->material ? summary_->material->str()
                                                  : "Mixed materials";
    label(elided(name, ImGui::GetContentRegionAvail().x, true));
    if (summary_->count == 0) {
        wrapped("For new brushes. Shift+click a face to align it.", theme::muted);
    } else {
        label(counted(summary_->count, "face") + (summary_->complete() ? "" : "…") +
                  (summary_->has_own_uvs ? ", own UVs" : ""),
              theme::muted);
        ImGui::SetCursorPosY(bottom - ImGui::GetFrameHeight());
        glyph_buttons(editor_, {{"uv.turn_left_90", icon::turn_left},
                                {"uv.turn_right_90", icon::turn_right},
                                {"uv.mirror_u", icon::mirror_u},
                                {"uv.mirror_v", icon::mirror_v},
                                {"uv.reset", icon::reset}});
    }
    ImGui::EndGroup();
}

void FacePanel::draw() {
    summary_.follow(editor_);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(field_gap), px(field_gap)});
    draw_header();
    ImGui::BeginDisabled(summary_->count == 0);
    draw_fields(UvField::offset_u, 2, row("Offset"), 1);
    draw_fields(UvField::scale_u, 2, row("Scale"), 0.01);
    const float half = share_of(row("Rotation"), 2);
    draw_field(UvField::rotation, half, 1, 0);
    ImGui::SameLine();
    shows_axes_ ^= wide_button("Axes", half, shows_axes_);
    tooltip("Show the directions in which U and V grow.");
    if (shows_axes_) {
        draw_fields(UvField::u_x, 3, row("U axis"), 0.01);
        draw_fields(UvField::v_x, 3, row("V axis"), 0.01);
    }

    const float glyph_width = ImGui::GetFrameHeight() + px(2);
    draw_fields(UvField::repeats_u, 2, row("Fit") - 3 * glyph_width - px(field_gap), 0.05);
    ImGui::SameLine();
    glyph_buttons(editor_, {{"uv.fit", fit_glyph}, {"uv.fit_u", fit_u_glyph}, {"uv.fit_v", fit_v_glyph}});
    row("Justify");
    glyph_buttons(editor_, {{"uv.justify_left", left_glyph},
                            {"uv.justify_right", right_glyph},
                            {"uv.justify_top", top_glyph},
                            {"uv.justify_bottom", bottom_glyph},
                            {"uv.justify_centre", centre_glyph}});
    ImGui::SameLine();
    word_button(editor_, "uv.as_one", "As one", ImGui::GetContentRegionAvail().x);
    const float quarter = share_of(row("Align"), 4);
    for (const auto& [id, word] : {std::pair("uv.align_world", "World"), std::pair("uv.align_face", "Face##align"),
                                   std::pair("uv.align_edge", "Edge")}) {
        word_button(editor_, id, word, quarter);
        ImGui::SameLine();
    }
    word_button(editor_, "uv.wrap", "Wrap", quarter);
    ImGui::EndDisabled();
    ImGui::PopStyleVar();
    if (summary_->has_world_projection)
        wrapped("A material that the map projects from the world does not follow these values.", theme::warning);
}

void FacePanel::draw_prop(const std::string& key, const FaceSummary::Prop& prop, float width) {
    const float start = ImGui::GetCursorPosX();
    const bool on_all = prop.faces == summary_->count;
    ImGui::AlignTextToFramePadding();
    label(elided(key, width), on_all ? theme::text : theme::muted);
    tooltip(key, {}, on_all ? "" : fmt::format("On {} of {}.", prop.faces, counted(summary_->count, "face")));
    ImGui::SameLine(start + width + px(field_gap));
    std::string value = on_all ? prop.value.value_or("") : "";
    ImGui::SetNextItemWidth(width);
    if (ImGui::InputTextWithHint("##value", on_all && prop.value ? "" : "mixed", &value,
                                 ImGuiInputTextFlags_AutoSelectAll))
        typed_value_ = value;
    name_last_widget("value of " + key);
    if (ImGui::IsItemDeactivatedAfterEdit() && !escape_pressed())
        editor_.invoke("face.set_property", {{"key", key}, {"value", typed_value_}});
    ImGui::SameLine();
    if (icon_button(icon::remove)) editor_.invoke("face.remove_property", {{"key", key}});
    tooltip("Remove " + key);
}

void FacePanel::draw_props() {
    summary_.follow(editor_);
    if (summary_->count == 0) return wrapped("Select faces to give them keys and values of your own.", theme::muted);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(field_gap), px(field_gap)});
    const auto column = [] {
        return share_of(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(2 + field_gap), 2);
    };
    if (summary_->props.empty()) {
        wrapped("Your own keys, saved with the face.", theme::muted);
    } else {
        const auto rows = static_cast<float>(std::min<size_t>(summary_->props.size(), 7));
        ImGui::BeginChild("props", {0, rows * ImGui::GetFrameHeightWithSpacing() - px(field_gap)});
        for (const auto& [key, prop] : summary_->props) {
            ImGui::PushID(key.c_str());
            draw_prop(key, prop, column());
            ImGui::PopID();
        }
        ImGui::EndChild();
    }
    const float width = column();
    bool adds = false;
    for (const auto& [hint, text] : {std::pair("New key", &new_key_), std::pair("Value", &new_value_)}) {
        ImGui::SetNextItemWidth(width);
        adds |= ImGui::InputTextWithHint(("##" + std::string(hint)).c_str(), hint, text,
                                         ImGuiInputTextFlags_EnterReturnsTrue);
        name_last_widget(hint);
        ImGui::SameLine();
    }
    adds |= icon_button(icon::plus);
    tooltip("Add the property");
    if (adds) {
        editor_.invoke("face.set_property", {{"key", std::string(trim(new_key_))}, {"value", new_value_}});
        if (!trim(new_key_).empty()) new_key_ = new_value_ = "";
    }
    ImGui::PopStyleVar();
}

}  // namespace trowel
