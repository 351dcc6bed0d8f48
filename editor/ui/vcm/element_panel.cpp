#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/material_browser.h"
#include "editor/ui/vcm/panels.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/vcm_edits.h"
#include "engine/core/text.h"
#include "engine/formats/vcm/rewriting.h"

namespace trowel {
namespace {

using vcm::ElementText;
using vcm::units_per_block;

constexpr const char *whole_glyph = "\ue663", *automatic_glyph = "\ue863";

class ElementPanel {
public:
    explicit ElementPanel(Editor& editor) : editor_(editor) {}

    void draw() {
        const Document& document = editor_.document();
        const Selection& selection = document.selection();
        ImGui::Dummy({0, px(2)});
        const bool is_one = selection.objects.size() == 1 ||
                            (!selection.faces.empty() && selection.faces.front().node == selection.faces.back().node);
        if (!is_one) return draw_summary();
        ref_ = selection.objects.empty() ? selection.faces[0].node : selection.objects[0];
        const vcm::Value& value = *vcm::value_of(document.map());
        const vcm::Convention convention = value.convention;
        const ElementText text = value.element_of(document.map().node(ref_));
        vcm::ElementReader reader(text.element(), convention);
        const std::string& kind = text.element().name;
        if (kind == "bone") return draw_bone(reader.bone());

        ImGui::AlignTextToFramePadding();
        heading(kind == "box" ? "Box" : kind == "rect" ? "Rect" : "Tri");
        if (kind != "box") {
            ImGui::SameLine(caption_width());
            draw_switch("Two-sided", "cull-face", reader.text("cull-face") == "off", true,
                        "Needs a VoxelCore from after August 2026");
        }
        ImGui::SameLine(ImGui::GetContentRegionMax().x - px(84));
        draw_switch("Shading", "shading", reader.text("shading") != "off", false,
                    "Off, the game draws it at full brightness");
        if (kind == "box") {
            draw_box(reader.box());
        } else {
            for (const auto& [caption, name] :
                 kind == "rect"
                     ? std::array{std::pair("From", "from"), std::pair("Right", "right"), std::pair("Up", "up")}
                     : std::array{std::pair("A", "a"), std::pair("B", "b"), std::pair("C", "c")})
                draw_attribute(caption, name, reader.vector<3>(name), units_per_block, grid());
        }
        draw_sides(kind == "box" ? 6 : 1, convention);
    }

private:
    static float caption_width() { return px(66); }
    double grid() const { return editor_.document().options.grid; }

    void draw_summary() {
        const Document& document = editor_.document();
        const Selection& selection = document.selection();
        if (selection.empty()) {
            heading(fmt::format("For VoxelCore {}", vcm::version_of(vcm::value_of(document.map())->convention)));
            return wrapped(
                "Lengths are in sixteenths of a block. Click a box to edit it, or Shift+click one of its sides.",
                theme::muted);
        }
        heading(selection.faces.empty() ? counted(selection.objects.size(), "object")
                                        : counted(selection.faces.size(), "side"));
        draw_side_buttons();
        ImGui::NewLine();
    }

    void apply(const Result<Step>& step, bool is_preview = false) {
        if (!step) return editor_.workspace.report(step.error());
        is_preview ? editor_.document().preview(*step) : editor_.document().commit(*step);
    }

    Result<Step> changed(std::string label, const std::function<void(ElementText&)>& change) const {
        return element_step(editor_.document().map(), std::array{ref_}, std::move(label), change);
    }

    /// The attribute is "off" while the switch is as `off_when`, and otherwise left out.
    void draw_switch(const char* caption, const char* name, bool on, bool off_when, const char* help) {
        const bool clicked = ImGui::Checkbox(caption, &on);
        tooltip(help);
        if (!clicked) return;
        editor_.document().cancel_preview();
        apply(changed(caption, [&](ElementText& text) {
            on == off_when ? text.set(name, "off", vcm::Form::word) : text.erase(name);
        }));
    }

    void draw_vector(const char* caption, const Vec3& shown, double step,
                     const std::function<Result<Step>(const Vec3&)>& step_for) {
        ImGui::AlignTextToFramePadding();
        label(caption, theme::muted);
        const float width = std::floor((ImGui::GetContentRegionMax().x - caption_width() - px(8)) / 3);
        for (int axis = 0; axis < 3; ++axis) {
            axis == 0 ? ImGui::SameLine(caption_width()) : ImGui::SameLine(0, px(4));
            const std::string id = fmt::format("{} {}", caption, "XYZ"[axis]);
            const NumberChange change =
                number_field(id.c_str(), shown[axis], width, step, units_per_block, theme::axis_color(axis));
            if (ImGui::IsItemActivated()) at_press_ = shown;
            if (change.kind == NumberChange::none) continue;
            Vec3 value = change.kind == NumberChange::typed ? shown : at_press_;
            value[axis] = change.kind == NumberChange::typed ? change.value : value[axis] + change.value;
            if (change.kind == NumberChange::scrubbing && value == shown) continue;
            editor_.document().cancel_preview();
            if (change.kind == NumberChange::cancelled || (change.kind != NumberChange::typed && change.value == 0))
                continue;
            apply(step_for(value), change.kind == NumberChange::scrubbing);
        }
    }

    /// The field shows the attribute times `unit`.
    void draw_attribute(const char* caption, const char* name, const Vec3& value, double unit, double step) {
        draw_vector(caption, value * unit, step, [&](const Vec3& wanted) {
            return changed(caption, [&](ElementText& text) { vcm::set_vector(text, name, wanted / unit); });
        });
    }

    /// Angles show as they are written, where they are written as angles.
    void draw_rotation(const Mat3& rotation) {
        const ElementText text =
            vcm::value_of(editor_.document().map())->element_of(editor_.document().map().node(ref_));
        vcm::ElementReader reader(text.element());
        const bool is_quaternion = std::ranges::count(reader.text("rotate"), ',') == 3;
        draw_attribute("Rotate", "rotate",
                       is_quaternion ? vcm::degrees_from_rotation(rotation) : reader.vector<3>("rotate", Vec3(0)), 1,
                       2.5);
    }

    void draw_bone(const vcm::BoneShape& bone) {
        ImGui::AlignTextToFramePadding();
        heading("Bone");
        ImGui::SameLine(caption_width());
        if (ImGui::GetActiveID() != ImGui::GetID("##bone name") && !is_naming_) name_ = bone.name, named_ = ref_;
        ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
        ImGui::InputTextWithHint("##bone name", "Unnamed: not in the skeleton", &name_,
                                 ImGuiInputTextFlags_AutoSelectAll);
        const bool was_naming = std::exchange(is_naming_, ImGui::IsItemActive());
        name_last_widget("Bone name");
        if (was_naming && !is_naming_ && named_ == ref_) {
            editor_.document().cancel_preview();
            apply(name_step(editor_.document().map(), ref_, name_));
        }
        draw_attribute("Move", "move", bone.move, units_per_block, grid());
        draw_rotation(bone.rotation);
        draw_attribute("Scale", "scale", bone.scale, 1, 0.05);
        draw_vector("Pivot", vcm::pivot_of(editor_.document().map(), ref_), grid(),
                    [&](const Vec3& wanted) { return pivot_step(editor_.document().map(), ref_, wanted); });
        wrapped("Move takes its boxes along. Pivot leaves them.", theme::muted);
    }

    void draw_box(const vcm::BoxShape& box) {
        draw_vector("From", box.from * units_per_block, grid(), [&](const Vec3& wanted) {
            return changed("Move", [&](ElementText& text) {
                const vcm::BoxShape old = vcm::ElementReader(text.element()).box();
                const Vec3 by = wanted / units_per_block - old.from;
                vcm::set_vector(text, "from", old.from + by);
                vcm::set_vector(text, "to", old.to + by);
                if (text.element().find("origin")) vcm::set_vector(text, "origin", old.origin + by);
            });
        });
        draw_vector("Size", (box.to - box.from) * units_per_block, grid(), [&](const Vec3& wanted) {
            return changed(
                "Resize", [&](ElementText& text) { vcm::set_vector(text, "to", box.from + wanted / units_per_block); });
        });
        draw_rotation(box.rotation);
        draw_attribute("Origin", "origin", box.origin, units_per_block, grid());
    }

    /// A picture of each side, which selects it.
    void draw_sides(uint32_t count, vcm::Convention convention) {
        Document& document = editor_.document();
        const float gap = px(4), side = std::floor((ImGui::GetContentRegionAvail().x - 5 * gap) / 6);
        for (uint32_t face = 0; face < count; ++face) {
            const FaceRef ref{ref_, face};
            const Name material = document.map().node(ref_).polygons()->faces[face].material;
            const std::string name(count == 6 ? vcm::sides_in(convention)[face].name : "side");
            if (face > 0) ImGui::SameLine(0, gap);
            const ImVec2 min = ImGui::GetCursorScreenPos(), max = min + ImVec2(side, side);
            const bool clicked = ImGui::InvisibleButton(name.c_str(), {side, side + px(15)}),
                       selected = document.selection().has(ref);
            ImDrawList& draw = *ImGui::GetWindowDrawList();
            draw.AddRectFilled(min, max, theme::field, px(5));
            if (material.str() == vcm::no_side) {
                draw.AddText(min + (ImVec2(side, side) - ImGui::CalcTextSize(icon::hidden)) / 2, theme::muted,
                             icon::hidden);
            } else {
                const glm::vec4 region = region_of(document.map(), ref);
                paint_material(editor_, material, min, max, {region.x, 1 - region.w}, {region.z, 1 - region.y});
            }
            if (selected || ImGui::IsItemHovered())
                draw.AddRect(min, max, selected ? theme::accent : theme::text, px(5), 0, px(2));
            const float wide = ImGui::GetFont()->CalcTextSizeA(px(13), FLT_MAX, 0, name.c_str()).x;
            draw.AddText(nullptr, px(13), ImFloor(ImVec2(min.x + (side - wide) / 2, max.y + px(1))),
                         selected ? theme::accent : theme::muted, name.c_str());
            tooltip(material.str(), {}, "Click to select this side, and then a texture below. Ctrl adds it.");
            if (!clicked) continue;
            std::vector<FaceRef> faces = ImGui::GetIO().KeyCtrl ? document.selection().faces : std::vector<FaceRef>();
            if (std::erase(faces, ref) == 0) faces.push_back(ref);
            const bool leaves = faces.empty() || faces == document.selection().faces;
            document.select(leaves ? Selection{.objects = {ref_}} : Selection().of_faces(std::move(faces)));
        }
        draw_texture_field();
        draw_side_buttons();
        ImGui::NewLine();
    }

    /// For a texture that the pack does not have yet, or a slot of any name.
    void draw_texture_field() {
        const Document& document = editor_.document();
        const std::vector<FaceRef> faces = affected_faces(document.map(), document.selection());
        std::optional<Name> common;
        for (const FaceRef& ref : faces)
            if (const Name material = document.map().node(ref.node).polygons()->faces[ref.face].material;
                material.str() != vcm::no_side)
                common = common.value_or(material) == material ? material : Name();
        ImGui::AlignTextToFramePadding();
        label("Texture", theme::muted);
        ImGui::SameLine(caption_width());
        if (ImGui::GetActiveID() != ImGui::GetID("##texture")) texture_ = common.value_or(Name()).str();
        ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
        if (ImGui::InputTextWithHint("##texture", "mixed", &texture_,
                                     ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue) &&
            !trim(texture_).empty())
            editor_.invoke("material.set", {{"material", std::string(trim(texture_))}});
        tooltip("Texture name", {}, "Such as blocks:planks, entities/cart or $0");
    }

    void draw_side_buttons() {
        for (const auto& [id, glyph] : {std::pair("view.uv_editor", icon::uv_editor),
                                        {"vcm.region_whole", whole_glyph},
                                        {"vcm.region_automatic", automatic_glyph},
                                        {"vcm.mirror_u", icon::mirror_u},
                                        {"vcm.mirror_v", icon::mirror_v},
                                        {"vcm.delete_sides", icon::hidden},
                                        {"vcm.restore_sides", icon::shown}}) {
            command_button(editor_, id, glyph);
            ImGui::SameLine(0, px(4));
        }
    }

    Editor& editor_;
    NodeRef ref_ = root, named_ = root;
    Vec3 at_press_{0};
    std::string name_, texture_;
    bool is_naming_ = false;
};

}  // namespace

void add_element_panel(Editor& editor) {
    auto& panel = editor.own<ElementPanel>(editor);
    editor.panels.push_back(
        {.dock = Dock::inspector, .title = "Element", .draw = [&panel] { panel.draw(); }, .documents = vcm_document});
}

}  // namespace trowel
