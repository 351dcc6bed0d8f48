#include "editor/ui/face_panel.h"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/material_browser.h"
#include "engine/commands/materials.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// The top left corner of a face. Scaling and turning keep the texture in place there, so that on-grid work stays
/// on the grid, and one pivot for all the faces keeps them lined up with each other.
Vec3 pivot_of(const Polygons& shape, const Face& face) {
    const Projection upright = Projection::reset(shape.area_normal(face));
    return std::ranges::min(shape.corners(face), {},
                            [&](const Vec3& corner) { return glm::dot(upright.texel(corner), Vec2(1)); });
}

}  // namespace

double FacePanel::value_of(const Projection& uv, Field field) {
    return std::array{uv.offset.x, uv.offset.y, uv.scale.x, uv.scale.y, uv.rotation}[field];
}

void FacePanel::summarise() {
    const Map& map = editor_.document().map();
    faces_ = affected_faces(map, editor_.document().selection());
    values_ = {};
    material_.reset();
    caveat_.clear();
    for (const FaceRef& ref : faces_) {
        const Node& node = map.node(ref.node);
        const Face& face = node.polygons()->faces[ref.face];
        const bool is_first = &ref == faces_.data();
        for (int field = 0; field < field_count; ++field) {
            const double value = value_of(face.uv, static_cast<Field>(field));
            values_[field] = is_first || values_[field] == value ? std::optional(value) : std::nullopt;
        }
        material_ = is_first || material_ == face.material ? std::optional(face.material) : std::nullopt;
        if (node.kind() == NodeKind::mesh) {
            if (face.extras && !face.extras->uvs.empty())
                caveat_ = "Mesh faces with UVs of their own do not follow these values.";
        } else if (const TextureSettings* settings = map.header().settings_of(face.material);
                   settings && settings->world_projection) {
            caveat_ = "A material that the map projects from the world does not follow these values.";
        }
    }
}

Step FacePanel::step_for(Field field, const std::function<double(double)>& next) const {
    const Map& map = editor_.document().map();
    const Polygons& first = *map.node(faces_[0].node).polygons();
    const Vec3 pivot = pivot_of(first, first.faces[faces_[0].face]);
    return {"Align Texture", change_faces(map, faces_, [&](const Polygons&, Face& face) {
                // Rounded, so that many small steps do not leave noise in the file.
                const double old = value_of(face.uv, field),
                             value = std::round(std::clamp(next(old), -1e6, 1e6) * 1e9) / 1e9 + 0.0;
                if (value == old) return;
                if (field == rotation) {
                    face.uv = face.uv.turned_to(value, pivot);
                } else if (field == offset_u || field == offset_v) {
                    face.uv.offset[field - offset_u] = value;
                } else if (std::abs(value) >= 1e-4) {
                    face.uv = face.uv.scaled_to(
                        field == scale_u ? Vec2(value, face.uv.scale.y) : Vec2(face.uv.scale.x, value), pivot);
                }
            })};
}

void FacePanel::draw_field(Field field, float width, double step) {
    Document& document = editor_.document();
    ImGui::PushID(field);
    const NumberChange change =
        number_field("value", faces_.empty() ? value_of({}, field) : values_[field], width, step,
                     document.project().settings.units_per_meter, field == rotation ? 0 : theme::axis_color(field % 2));
    ImGui::PopID();
    tooltip("Drag to change, or click to type. Shift drags finely, Ctrl coarsely.");
    if (change.kind == NumberChange::none || faces_.empty()) return;
    if (change.kind == NumberChange::scrubbing && std::exchange(scrubbed_, change.value) == change.value) return;
    document.cancel_preview();
    const auto stepped = [&](double old) { return old + change.value; };
    if (change.kind == NumberChange::scrubbing) return document.preview(step_for(field, stepped));
    scrubbed_.reset();
    if (change.kind == NumberChange::scrubbed) document.commit(step_for(field, stepped));
    if (change.kind != NumberChange::typed) return;
    if ((field == scale_u || field == scale_v) && std::abs(change.value) < 1e-4)
        return editor_.workspace.say("A scale cannot be 0.", true);
    document.commit(step_for(field, [&](double) { return change.value; }));
}

void FacePanel::draw_preview(float side) {
    const Document& document = editor_.document();
    const ImVec2 min = ImGui::GetCursorScreenPos(), size(side, side);
    ImGui::Dummy(size);
    Surfaces meshed;
    if (!faces_.empty() && document.map().contains(faces_[0].node))  // A drag may have taken a previewed brush back.
        mesh_node(document.map().node(faces_[0].node), document.map().header(), meshed, {faces_[0].face, 1, false});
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

void FacePanel::draw_buttons() {
    const auto button = [&](const char* glyph, const char* words, Field field,
                            const std::function<double(double)>& next) {
        if (icon_button(glyph)) editor_.document().commit(step_for(field, next));
        tooltip(words);
        ImGui::SameLine(0, px(2));
    };
    button(icon::turn_left, "Turn by -90°", rotation, [](double old) { return old - 90; });
    button(icon::turn_right, "Turn by 90°", rotation, [](double old) { return old + 90; });
    button(icon::mirror_u, "Mirror U", scale_u, std::negate());
    button(icon::mirror_v, "Mirror V", scale_v, std::negate());
    command_button(editor_, "uv.reset", icon::reset);
}

void FacePanel::draw() {
    const Document& document = editor_.document();
    // A drag in a view changes neither which faces there are nor, for long, their values.
    const bool frozen = editor_.input.drag() && faces_.size() > 1000;
    const bool edited = !frozen && map_watch_.changed(editor_, document.map_revision());
    if ((!frozen && selection_watch_.changed(editor_, document.selection_revision())) || edited) summarise();

    heading("Face");
    const float side = px(88);
    draw_preview(side);
    ImGui::SameLine(0, px(10));
    ImGui::BeginGroup();
    const std::string name = faces_.empty() ? document.options.material.str()
                             : material_    ? material_->str()
                                            : "Mixed materials";
    label(elided(name, ImGui::GetContentRegionAvail().x, true));
    wrapped(faces_.empty() ? "For new brushes. Shift+click a face to align it." : counted(faces_.size(), "face"),
            theme::muted);
    if (!faces_.empty()) {
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + side - 2 * ImGui::GetTextLineHeightWithSpacing() -
                             ImGui::GetFrameHeight());
        draw_buttons();
    }
    ImGui::EndGroup();

    ImGui::BeginDisabled(faces_.empty());
    const float start = ImGui::GetCursorPosX() + side + px(10), gap = px(6);
    const float width = std::floor((ImGui::GetContentRegionMax().x - start - gap) / 2);
    const auto row = [&](const char* title, Field first, double step) {
        ImGui::AlignTextToFramePadding();
        label(title, theme::muted);
        ImGui::SameLine(start);
        draw_field(first, width, step);
        if (first == rotation) return;
        ImGui::SameLine(0, gap);
        draw_field(static_cast<Field>(first + 1), width, step);
    };
    row("Offset", offset_u, 1);
    row("Scale", scale_u, 0.01);
    row("Rotation", rotation, 1);
    ImGui::EndDisabled();
    if (!caveat_.empty()) wrapped(caveat_, theme::warning);
}

}  // namespace trowel
