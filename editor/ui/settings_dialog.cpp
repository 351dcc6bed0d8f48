#include "editor/ui/settings_dialog.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/ui/physics_rows.h"
#include "editor/ui/setting_rows.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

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
    draft_extensions_ = fmt::format("{}", fmt::join(draft_.image_extensions, ", "));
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
    text_row("Texture folder", "Where images are looked for", draft_.texture_folder);
    text_row("Material folder", "Where material files are looked for", draft_.material_folder,
             "The same as the texture folder");
    text_row("Material extension", "Of Godot's text materials", draft_.material_extension);
    text_row("Image extensions", "The first that exists is used", draft_extensions_);
    number_row("Missing texture size", "Texels a repeat, for a material that has no image",
               draft_.fallback_texture_size);
    text_row("Clip material", "Collides, but is not drawn", draft_.clip_material);
    text_row("Skip material", "Neither collides nor is drawn", draft_.skip_material);
    text_row("Origin material", "Marks the pivot of a brush entity", draft_.origin_material);
    text_row("Sky material", "Collides, and shows the sky", draft_.sky_material);
    switch_row("Save new maps as text", "Text suits version control. Binary maps are smaller", draft_.text_maps);
    build_rows(draft_);
    physics_rows(draft_);
    wrapped("Kept in " + document.project().settings_file().string(), theme::muted);
}

void SettingsDialog::save_project() {
    const std::vector<std::string_view> extensions = split(draft_extensions_, ", ");
    Project project = editor_.document().project();
    project.settings = draft_;
    project.settings.image_extensions.assign(extensions.begin(), extensions.end());
    const Status saved = save_settings(project);
    notice_ = {saved ? "Saved. Commit trowel.json to share these settings." : saved.error().message, !saved};
    if (saved) editor_.invoke("material.reload");
}

}  // namespace trowel
