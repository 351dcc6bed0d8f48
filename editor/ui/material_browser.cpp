#include "editor/ui/material_browser.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "editor/ui/viewports.h"
#include "editor/ui/widgets.h"
#include "engine/commands/materials.h"
#include "engine/core/text.h"

namespace trowel {

void paint_material(Editor& editor, Name name, ImVec2 min, ImVec2 max, ImVec2 uv_min, ImVec2 uv_max) {
    const GpuMaterial& thumbnail = editor.materials->get(name, ImageDetail::thumbnail);
    const Color& tint = thumbnail.material.albedo;
    ImGui::GetWindowDrawList()->AddImageRounded(texture_id(thumbnail.albedo.id()), min, max, uv_min, uv_max,
                                                ImGui::GetColorU32({tint.r, tint.g, tint.b, 1}), px(5));
}

void MaterialBrowser::list_materials() {
    listed_.clear();
    if (only_in_use_) {
        const Map& map = editor_.document().map();
        std::unordered_set<Name> used;
        const std::function<void(Name)> note = [&](Name name) { used.insert(name); };
        map.for_each_below(root, [&](NodeRef ref) { for_each_material(map.node(ref), note); });
        listed_.assign(used.begin(), used.end());
        std::sort(listed_.begin(), listed_.end());
    } else if (catalog_) {
        listed_ = catalog_->names();
    }
    std::erase_if(listed_, [&](Name name) { return !matches_search(name.str(), query_); });
}

void MaterialBrowser::draw() {
    const Document& document = editor_.document();
    heading("Materials");
    ImGui::SameLine();
    label(document.project().is_starter
              ? "starter set"
              : elided(document.project().settings.texture_folder, ImGui::GetContentRegionAvail().x, true),
          theme::muted);
    tooltip(document.project().is_starter ? "Save the map inside a Godot project to use that project's materials."
                                          : document.project().texture_folder().string());
    bool outdated = search_box("Search", query_, px(34));
    ImGui::SameLine(0, px(6));
    if (icon_button(icon::in_use, only_in_use_)) {
        only_in_use_ = !only_in_use_;
        outdated = true;
    }
    tooltip("Only the materials that this map uses");
    outdated |= map_watch_.changed(editor_, document.state()) && only_in_use_;
    const auto catalog = editor_.materials->loader().catalog();
    if (std::exchange(catalog_, catalog) != catalog || outdated) list_materials();

    ImGui::BeginChild("cells", {}, ImGuiChildFlags_None, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    if (catalog_ && listed_.empty()) wrapped("No material matches.", theme::muted);
    const float gap = ImGui::GetStyle().ItemSpacing.x, width = ImGui::GetContentRegionAvail().x - px(4) + gap;
    const int columns = std::max(1, static_cast<int>(width / (px(84) + gap)));
    const float side = std::max(std::floor(width / static_cast<float>(columns) - gap), px(16));
    const float row_height = side + ImGui::GetTextLineHeight() + px(3) + ImGui::GetStyle().ItemSpacing.y;
    // A material picked in the view is brought into sight.
    if (const auto current = std::ranges::find(listed_, document.options.material);
        std::exchange(shown_current_, document.options.material) != document.options.material &&
        current != listed_.end()) {
        const ptrdiff_t row = (current - listed_.begin()) / columns;
        const float y = static_cast<float>(row) * row_height;
        ImGui::SetScrollY(std::min(y, std::max(ImGui::GetScrollY(), y + row_height - ImGui::GetWindowHeight())));
    }
    ImGuiListClipper clipper;
    for (clipper.Begin((static_cast<int>(listed_.size()) + columns - 1) / columns, row_height); clipper.Step();) {
        for (int cell = clipper.DisplayStart * columns;
             cell < std::min<int>(clipper.DisplayEnd * columns, std::ssize(listed_)); ++cell) {
            if (cell % columns != 0) ImGui::SameLine();
            ImGui::PushID(cell);
            draw_cell(listed_[cell], side);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

void MaterialBrowser::draw_cell(Name name, float side) {
    Document& document = editor_.document();
    const ImVec2 min = ImGui::GetCursorScreenPos(), max = min + ImVec2(side, side);
    if (ImGui::InvisibleButton("cell", {side, side + ImGui::GetTextLineHeight() + px(3)})) {
        document.options.material = name;
        if (!document.selection().empty()) editor_.invoke("material.apply");
    }
    const Material& material = editor_.materials->get(name, ImageDetail::thumbnail).material;
    const bool hovered = ImGui::IsItemHovered(), current = name == document.options.material;
    if (hovered) {
        const Vec2 size = texture_size(document.map().header(), name, material.texture_size);
        tooltip(!material.problem.empty() ? fmt::format("{}\n{}", name.str(), material.problem)
                                          : fmt::format("{}    {} × {} units\nClick to apply, or drag onto a face.",
                                                        name.str(), short_number(size.x), short_number(size.y)));
    }
    if (ImGui::BeginDragDropSource()) {
        offer_to_views(editor_, [this, name](const Pointer& pointer, Overlay& overlay, bool released) {
            const std::optional<Hit> hit = editor_.workspace.pickable_hit(pointer);
            if (!hit || !hit->face) return;
            const Map& map = editor_.document().map();
            const std::vector<FaceRef> faces = pointer.keys.shift ? affected_faces(map, {.objects = {hit->node}})
                                                                  : std::vector<FaceRef>{{hit->node, *hit->face}};
            const Polygons& shape = *map.node(hit->node).polygons();
            for (const FaceRef& ref : std::span(faces).first(std::min<size_t>(faces.size(), 400)))
                overlay.outline(shape.corners(shape.faces[ref.face]), Ink::handle);
            if (released) editor_.document().commit(material_step(map, faces, name));
        });
        label(name.str());
        label("Shift: the whole object", theme::muted);
        ImGui::EndDragDropSource();
    }
    // An oblong image is cropped rather than squashed.
    const glm::vec2 shown = glm::min(material.texture_size.x, material.texture_size.y) / material.texture_size;
    paint_material(editor_, name, min, max, {0, 0}, {shown.x, shown.y});
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (current || hovered)
        draw.AddRect(min + ImVec2(1, 1), max - ImVec2(1, 1), current ? theme::accent : theme::text, px(4), 0, px(2));
    draw.AddText({min.x, max.y + px(2)}, current ? theme::accent : theme::muted,
                 elided(name.str(), side, true).c_str());
}

}  // namespace trowel
