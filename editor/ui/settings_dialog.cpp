#include "editor/ui/settings_dialog.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/ui/physics_rows.h"
#include "editor/ui/setting_rows.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"
#include "engine/project/func_godot.h"
#include "engine/project/material_template.h"
#include "engine/project/script_keys.h"

namespace trowel {
namespace {

/// Items between commas. The text is kept as it is typed until the field is left.
void list_of_texts_row(const char* title, const char* help, std::vector<std::string>& items, const char* hint = "") {
    const std::string before = fmt::to_string(fmt::join(items, ", "));
    std::string text = before;
    text_row(title, help, text, hint);
    if (text == before) return;
    items.clear();
    for (const std::string_view item : split(text, ","))
        if (!trim(item).empty()) items.emplace_back(trim(item));
}

void func_godot_rows(ProjectSettings& settings, const Project& project) {
    text_row("Map settings", "The FuncGodotMapSettings that these settings follow, wherever you have not changed them",
             settings.func_godot_settings, project.func_godot ? project.func_godot->file.c_str() : "None was found");
    text_row("Entity definitions", "A FuncGodotFGDFile, whose classes replace those of the same name",
             settings.entity_definitions, "None");
}

void folder_rows(ProjectSettings& settings) {
    text_row("Texture folder", "Where images are looked for", settings.texture_folder);
    text_row("Material folder", "Where material files are looked for", settings.material_folder,
             "The same as the texture folder");
    text_row("Material extension", "Of Godot's text materials", settings.material_extension);
    list_of_texts_row("Image extensions", "The first that exists is used", settings.image_extensions);
    list_of_texts_row("WAD files", "For every map, after those that it names", settings.wad_files, "None");
    number_row("Missing texture size", "Texels a repeat, for a material that has no image",
               settings.fallback_texture_size);
    text_row("Clip material", "Collides, but is not drawn", settings.clip_material);
    text_row("Skip material", "Neither collides nor is drawn", settings.skip_material);
    text_row("Origin material", "Marks the pivot of a brush entity", settings.origin_material);
    text_row("Sky material", "Collides, and shows the sky", settings.sky_material, "None");
    switch_row("Usual tool materials",
               "Names such as nodraw, trigger and sky, and all in special/, are not drawn either",
               settings.usual_tool_materials);
}

void template_rows(ProjectSettings& settings) {
    text_row("Material template", "An image that has no material file gets a copy of this one",
             settings.material_template, "Trowel's own");
    text_row("Albedo uniform", "The uniform of a shader material that holds its main image", settings.albedo_uniform,
             "Guessed from the names");
    for (const std::string kind : map_kinds) {
        std::string pattern(property(settings.map_patterns, kind));
        const std::string title = (kind == "ao" ? "Occlusion" : kind == "orm" ? "ORM" : label_of(kind)) + " map";
        text_row(title.c_str(), "The name of that map, with %s for the image's own", pattern, "None");
        if (pattern != property(settings.map_patterns, kind)) settings.map_patterns[kind] = pattern;
    }
    std::vector<std::string> pairs;
    for (const auto& [uniform, pattern] : settings.uniform_patterns)
        pairs.push_back(fmt::format("{}={}", uniform, pattern));
    list_of_texts_row("Shader maps", "For a template that is a shader material, such as bumps=%s_n, glow=%s_e", pairs,
                      "None");
    settings.uniform_patterns.clear();
    for (const std::string_view pair : pairs) {
        const size_t equals = std::min(pair.find('='), pair.size());
        settings.uniform_patterns[std::string(trim(pair.substr(0, equals)))] =
            trim(pair.substr(std::min(equals + 1, pair.size())));
    }
}

void node_rows(ProjectSettings& settings) {
    text_row("Name key", "The key that names an entity's node", settings.node_name_key, "None");
    switch_row("FuncGodot's names", "entity_door and entity_7_light, in place of door and light_8",
               settings.func_godot_names);
    switch_row("Group hierarchy", "Layers and groups become nodes, with their entities below them",
               settings.group_hierarchy);
    list_of_texts_row("Entity groups", "The Godot groups that every entity joins", settings.entity_groups, "None");
}

void build_rows(ProjectSettings& settings) {
    number_row("Cell size", "The built world is cut into cubes of this many units, which Godot culls",
               settings.cell_size);
    switch_row("Hulls everywhere", "World brushes collide as a hull each, not as a triangle mesh a cell",
               settings.convex_collision);
    switch_row("Occluders", "Large faces hide what is behind them, if the project turns occlusion culling on",
               settings.occluders);
    switch_row("UV2", "For baking light in Godot", settings.lightmap_uv2);
    number_row("UV2 texel size", "In map units", settings.lightmap_texel_size);
    text_row("Player scene", "What Play puts at the camera", settings.player_scene, "Trowel's own walker");
    text_row("Launch scene", "What Play starts", settings.launch_scene, "The level alone");
}

}  // namespace

void SettingsDialog::open(Page page) {
    open_ = true;
    turn_to_ = page;
    keys_.open();
    draft_ = editor_.document().project().settings;
    notice_ = {editor_.document().project().problem, true};
}

void SettingsDialog::draw() {
    if (!open_ || !begin_dialog("Settings", 780)) return;
    const bool escape_is_free = !keys_.asking() && GImGui->OpenPopupStack.Size < 2 && !ImGui::GetIO().WantTextInput;
    if (escape_pressed()) ImGui::ClosePopupsExceptModals();
    Page shown = Page::editor;
    if (ImGui::BeginTabBar("pages")) {
        const auto page = [&](const char* title, Page which, const std::function<void()>& draw_page) {
            if (!ImGui::BeginTabItem(title, nullptr, turn_to_ == which ? ImGuiTabItemFlags_SetSelected : 0)) return;
            ImGui::BeginChild("page", {0, std::min(px(560), ImGui::GetIO().DisplaySize.y * 0.82f - px(136))});
            shown = which;
            draw_page();
            ImGui::EndChild();
            ImGui::EndTabItem();
        };
        page("Editor", Page::editor, [this] { draw_editor_page(); });
        page("Keys", Page::keys, [this] { keys_.draw(); });
        page("Project", Page::project, [this] { draw_project_page(); });
        ImGui::EndTabBar();
    }
    turn_to_.reset();
    if (shown != Page::keys && keys_.asking()) keys_.open();
    if (shown == Page::project && !editor_.document().project().is_starter) {
        if (primary_button("Save")) save_project();
        ImGui::SameLine();
    }
    if (ImGui::Button("Close", {px(96), 0}) || (escape_is_free && escape_pressed())) open_ = false;
    ImGui::SameLine();
    wrapped(notice_.text, notice_.is_error ? theme::error : theme::muted);
    ImGui::EndPopup();
}

void SettingsDialog::draw_editor_page() {
    Settings& settings = editor_.settings;
    setting_row("Interface size", "On top of the screen's own scaling");
    if (ImGui::BeginCombo("##scale", fmt::format("{:.0f}%", settings.scale * 100).c_str())) {
        for (const float scale : {0.75f, 0.9f, 1.0f, 1.1f, 1.25f, 1.5f, 2.0f})
            if (ImGui::Selectable(fmt::format("{:.0f}%", scale * 100).c_str(), scale == settings.scale))
                settings.scale = scale;
        ImGui::EndCombo();
    }
    setting_row("Picture quality",
                "High has anti-aliasing and anisotropic filtering. Automatic is High on a GPU, and spares a software "
                "renderer.");
    if (int quality = static_cast<int>(settings.quality);
        ImGui::Combo("##quality", &quality, "Automatic\0High\0Fast\0"))
        settings.quality = static_cast<Quality>(quality);
    setting_row("Backups", "How often a document that is being edited is backed up");
    const auto interval = [](double minutes) { return "Every " + counted(static_cast<size_t>(minutes), "minute"); };
    if (ImGui::BeginCombo("##backups", interval(std::ceil(settings.backup_minutes)).c_str())) {
        for (const double minutes : {1, 2, 5, 10, 30})
            if (ImGui::Selectable(interval(minutes).c_str(), minutes == settings.backup_minutes))
                settings.backup_minutes = minutes;
        ImGui::EndCombo();
    }
    text_row("Godot", "The Godot 4 program that Play starts", settings.godot, "From the variable GODOT, or else PATH");
    ImGui::Spacing();
    wrapped("Kept in " + settings_file().string(), theme::muted);
}

void SettingsDialog::draw_project_page() {
    const Document& document = editor_.document();
    if (document.project().is_starter)
        return wrapped(
            "This map is not inside a Godot project, so it uses the starter materials. Save it in a folder that has a "
            "project.godot, or below one, to use that project's materials and settings.",
            theme::muted);
    number_row("Units per metre", "How many map units make one metre in Godot", draft_.units_per_meter);
    switch_row("Save new maps as text", "Text suits version control. Binary maps are smaller", draft_.text_maps);
    heading("FuncGodot");
    func_godot_rows(draft_, document.project());
    heading("Materials");
    folder_rows(draft_);
    heading("Generated materials");
    template_rows(draft_);
    heading("Entity nodes");
    node_rows(draft_);
    heading("Building");
    build_rows(draft_);
    physics_rows(draft_);
    wrapped("Kept in " + document.project().settings_file().string(), theme::muted);
}

void SettingsDialog::save_project() {
    Project project = editor_.document().project();
    project.settings = draft_;
    const Status saved = save_settings(project);
    notice_ = {saved ? "Saved. Commit trowel.json to share these settings." : saved.error().message, !saved};
    if (!saved) return;
    editor_.invoke("material.reload");
    // Other map settings give other values, which the next save must not take for changes.
    project = find_project(project.settings_file());
    if (project.problem.empty()) draft_ = project.settings;
    if (!project.problem.empty()) notice_ = {project.problem, true};
}

}  // namespace trowel
