#include "editor/ui/material_browser.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/tools/decal_tool.h"
#include "editor/ui/material_cells.h"
#include "editor/ui/viewports.h"
#include "editor/ui/widgets.h"
#include "engine/commands/materials.h"
#include "engine/core/text.h"
#include "engine/project/image_import.h"

namespace trowel {
namespace {

constexpr const char* recent_glyph = "\ue889";
constexpr float least_side = 32, most_side = 160;
constexpr size_t most_recent = 30, most_outlined_faces = 400;

constexpr const char* pack_advice = "A model's textures are the PNG files under \"textures\" in its content pack.";

bool shows_model(const Editor& editor) {
    return editor.document().kind() != map_document;
}

void drop_as_decal(Editor& editor, Name name, const Pointer& pointer, Overlay& overlay, bool released) {
    const std::optional<DecalSite> site = decal_site(editor.workspace, pointer, shown_tile_size(editor, name));
    if (!site) return;
    overlay.outline(site->frame.corners(), Ink::handle);
    if (!released) return;
    const Status added = commit(editor.document(), add_decal_step(editor.document(), name, site->frame, site->wall));
    editor.workspace.report(added);
    if (added && editor.input.tool_id() != "tool.decal") editor.invoke("tool.decal");
}

void drop_on_view(Editor& editor, Name name, const Pointer& pointer, Overlay& overlay, bool released) {
    if (released) editor.document().options.material = name;
    if ((pointer.keys.ctrl && !shows_model(editor)) || editor.input.tool_id() == "tool.decal")
        return drop_as_decal(editor, name, pointer, overlay, released);
    const std::optional<Hit> hit = editor.workspace.pickable_hit(pointer);
    if (!hit || !hit->face) return;
    const Map& map = editor.document().map();
    const std::vector<FaceRef> faces = pointer.keys.shift ? affected_faces(map, {.objects = {hit->node}})
                                                          : std::vector<FaceRef>{{hit->node, *hit->face}};
    const Polygons& shape = *map.node(hit->node).polygons();
    for (const FaceRef& ref : std::span(faces).first(std::min(faces.size(), most_outlined_faces)))
        overlay.outline(shape.corners(shape.faces[ref.face]), Ink::handle);
    if (released) editor.document().commit(material_step(map, faces, name));
}

}  // namespace

void paint_material(Editor& editor, Name name, ImVec2 min, ImVec2 max, ImVec2 uv_min, ImVec2 uv_max) {
    const GpuMaterial& thumbnail = editor.materials->get(name, ImageDetail::thumbnail);
    const Color& tint = thumbnail.material.albedo;
    ImGui::GetWindowDrawList()->AddRectFilled(min, max, theme::muted, px(5));  // Or a dark decal would not show.
    ImGui::GetWindowDrawList()->AddImageRounded(texture_id(thumbnail.albedo.id()), min, max, uv_min, uv_max,
                                                ImGui::GetColorU32({tint.r, tint.g, tint.b, 1}), px(5));
}

Vec2 shown_tile_size(Editor& editor, Name name) {
    return texture_size(editor.document().map().header(), name,
                        editor.materials->get(name, ImageDetail::thumbnail).material.texture_size);
}

void MaterialBrowser::update() {
    if (std::exchange(kind_, editor_.document().kind()) != kind_) {
        recent_.clear();
        query_.clear();
    }
    const Name current = editor_.document().options.material;
    if (current.empty() || (!recent_.empty() && recent_.front() == current)) return;
    std::erase(recent_, current);
    recent_.insert(recent_.begin(), current);
    recent_.resize(std::min(recent_.size(), most_recent));
}

bool MaterialBrowser::take_file(const Path& file) {
    const Project& project = editor_.document().project();
    if (!is_image_name(project, file)) return false;
    if (project.vcm_file) return editor_.workspace.say(pack_advice, true), true;
    const Result<Name> name = import_image(project, file, folder_);
    if (!name) return editor_.workspace.report(name.error()), true;
    editor_.document().options.material = *name;
    editor_.workspace.say(fmt::format("{} is in the project as {}.", file.filename().string(), name->str()));
    query_.clear();
    filter_ = Filter::all;
    catalog_.reset();
    return true;
}

void MaterialBrowser::list_folders() {
    // Compared part by part, so that "a/b" comes right after "a", and before "a-b".
    std::map<Path, size_t> counts;
    for (const Name name : catalog_ ? catalog_->names() : std::vector<Name>())
        for (size_t end = name.str().find('/'); end != std::string::npos; end = name.str().find('/', end + 1))
            ++counts[name.str().substr(0, end)];
    folders_.clear();
    for (const auto& [folder, count] : counts) folders_.emplace_back(folder.generic_string(), count);
    if (catalog_ && !counts.contains(folder_)) folder_.clear();
}

void MaterialBrowser::list_materials() {
    listed_ = filter_ == Filter::in_use   ? in_use_
              : filter_ == Filter::recent ? recent_
              : catalog_                  ? catalog_->names()
                                          : std::vector<Name>();
    const std::string prefix = fold_case(folder_) + "/";
    if (!folder_.empty()) std::erase_if(listed_, [&](Name name) { return !fold_case(name.str()).starts_with(prefix); });
    if (!query_.empty()) std::erase_if(listed_, [&](Name name) { return !matches_search(name.str(), query_); });
}

bool MaterialBrowser::draw_folder_button(float width) {
    const Project& project = editor_.document().project();
    const std::string everything = project.vcm_file     ? "Pack textures"
                                   : project.is_starter ? "Starter materials"
                                                        : "All materials";
    const ImVec2 min = ImGui::GetCursorScreenPos();
    if (ImGui::Button("##folder", {width, 0})) ImGui::OpenPopup("folders");
    tooltip("Folder", {},
            project.vcm_file ? pack_advice
            : project.is_starter
                ? "Save the map inside a Godot project to use that project's materials."
                : (project.texture_folder() / folder_).string() + "\nDrop images on the window to add them here.");
    const std::string text =
        fmt::format("{}  {} {}", icon::folder, elided(folder_.empty() ? everything : folder_, width - px(58), true),
                    icon::expanded);
    ImGui::GetWindowDrawList()->AddText(min + ImGui::GetStyle().FramePadding,
                                        folder_.empty() ? theme::text : theme::accent, text.c_str());
    ImGui::SetNextWindowSizeConstraints({px(260), 0}, {px(260), px(380)});
    if (!ImGui::BeginPopup("folders")) return false;
    bool chosen = false;
    const auto row = [&](const std::string& folder, const std::string& name, size_t count) {
        ImGui::PushID(folder.c_str());
        if (list_row(name, std::to_string(count), folder == folder_)) {
            folder_ = folder;
            chosen = true;
        }
        ImGui::PopID();
    };
    row("", everything, catalog_ ? catalog_->names().size() : 0);
    for (const auto& [folder, count] : folders_) {
        const float indent = px(14) * static_cast<float>(1 + std::ranges::count(folder, '/'));
        ImGui::Indent(indent);
        row(folder, folder.substr(folder.rfind('/') + 1), count);
        ImGui::Unindent(indent);
    }
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

void MaterialBrowser::draw_size_slider() {
    float& side = editor_.settings.thumbnail_size;
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ImGui::SliderFloat("##size", &side, least_side, most_side, "", ImGuiSliderFlags_NoInput);
    side = std::clamp(side, least_side, most_side);
    tooltip("Size of the thumbnails", "Ctrl+wheel");
}

bool MaterialBrowser::draw_filter_button(Filter filter, const char* glyph, const char* help) {
    ImGui::SameLine(0, px(4));
    const bool pressed = icon_button(glyph, filter_ == filter);
    tooltip(help);
    if (pressed) filter_ = filter_ == filter ? Filter::all : filter;
    return pressed;
}

void MaterialBrowser::draw() {
    const Document& document = editor_.document();
    const auto catalog = editor_.materials->loader().catalog();
    bool outdated = std::exchange(catalog_, catalog) != catalog;
    if (outdated) list_folders();
    bool narrowed = draw_folder_button(ImGui::GetContentRegionAvail().x - px(96));
    ImGui::SameLine(0, px(6));
    draw_size_slider();
    narrowed |= search_box("Search", query_, 2 * (ImGui::GetFrameHeight() + px(6)));
    narrowed |= draw_filter_button(Filter::in_use, icon::in_use, "Only the materials that this map uses");
    narrowed |= draw_filter_button(Filter::recent, recent_glyph, "Only the materials used lately");
    if (filter_ == Filter::in_use && map_watch_.changed(editor_, editor_.chunks->revision())) {
        const std::vector<Name> used = editor_.chunks->materials();
        outdated |= std::exchange(in_use_, used) != used;
    }
    // A material picked elsewhere is brought into sight. One clicked among the recent ones stays under the pointer.
    const bool picked = std::exchange(shown_current_, document.options.material) != document.options.material;
    if (picked && filter_ == Filter::recent) update();
    const bool arrives = outdated && std::ranges::count(listed_, shown_current_) == 0;
    if (outdated || narrowed || (picked && filter_ == Filter::recent)) list_materials();

    ImGui::BeginChild("cells", {}, ImGuiChildFlags_None, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    if (catalog_ && listed_.empty()) wrapped("No material matches.", theme::muted);
    const ImGuiIO& io = ImGui::GetIO();
    float& side = editor_.settings.thumbnail_size;
    if (ImGui::IsWindowHovered() && io.KeyCtrl)
        side = std::clamp(side * std::pow(1.2f, io.MouseWheel), least_side, most_side);
    if (narrowed) ImGui::SetScrollY(0);
    draw_material_cells(editor_, listed_, side, document.options.material, picked || narrowed || arrives,
                        [this](Name name, bool clicked) { handle_cell(name, clicked); });
    ImGui::EndChild();
}

void MaterialBrowser::handle_cell(Name name, bool clicked) {
    Document& document = editor_.document();
    // These tools use the current material themselves, and the selection only says where.
    const bool applies = editor_.input.tool_id() != "tool.paint" && editor_.input.tool_id() != "tool.decal";
    if (clicked) {
        shown_current_ = document.options.material = name;
        if (applies && !document.selection().empty()) editor_.invoke("material.apply");
    }
    if (ImGui::IsItemHovered()) {
        const std::string& problem = editor_.materials->get(name, ImageDetail::thumbnail).material.problem;
        const Vec2 size = shown_tile_size(editor_, name);
        tooltip(name.str(),
                shows_model(editor_) ? "" : fmt::format("{} × {} units", short_number(size.x), short_number(size.y)),
                !problem.empty() ? problem
                : applies        ? "Click to apply, or drag onto a face. Right-click for more."
                                 : "Click to use it in this tool. Right-click for more.");
    }
    ImGui::OpenPopupOnItemClick("menu");
    if (ImGui::BeginDragDropSource()) {
        offer_to_views(editor_, [this, name](const Pointer& pointer, Overlay& overlay, bool released) {
            drop_on_view(editor_, name, pointer, overlay, released);
        });
        label(name.str());
        label("Shift: the whole object", theme::muted);
        if (!shows_model(editor_)) label("Ctrl: as a decal", theme::muted);
        ImGui::EndDragDropSource();
    }
    if (!ImGui::BeginPopup("menu")) return;
    draw_cell_menu(name);
    ImGui::EndPopup();
}

void MaterialBrowser::draw_cell_menu(Name name) {
    Document& document = editor_.document();
    const bool has_selection = !document.selection().empty();
    const Name current = document.options.material;
    const auto item = [&](const char* text, bool enabled, const char* id, Args args) {
        if (ImGui::MenuItem(text, nullptr, false, enabled)) editor_.invoke(id, std::move(args));
    };
    label(elided(name.str(), px(260), true), theme::muted);
    if (ImGui::MenuItem("Make Current")) document.options.material = name;
    item("Apply to Selection", has_selection, "material.set", {{"material", name.str()}});
    item("Select Its Faces", true, "select.material", {{"material", name.str()}});
    if (shows_model(editor_)) return;
    item("Blend into Selection", has_selection, "blend.set", {{"material", name.str()}});
    if (ImGui::MenuItem("Settings")) {
        document.options.material = name;
        editor_.raised_panel = "Material";
    }
    ImGui::Separator();
    label("Put it in place of " + elided(current.str(), px(160), true), theme::muted);
    for (const auto& [text, within] : {std::pair("Everywhere", "map"), std::pair("In the Selection", "selection")})
        item(text, name != current && (has_selection || within == std::string_view("map")), "material.replace",
             {{"from", current.str()}, {"to", name.str()}, {"within", std::string(within)}});
}

}  // namespace trowel
