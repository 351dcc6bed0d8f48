// What a new user meets: the demo, and a card with the first gestures.

#include <fmt/format.h>

#include "editor/ui/features.h"
#include "editor/ui/gesture_help.h"
#include "editor/ui/widgets.h"
#include "engine/core/os.h"

namespace trowel {
namespace {

/// In a copy of the user's own, where it can be saved and built.
Status open_demo(Editor& editor) {
    const Path copy = os::data_home() / "trowel" / "demo";
    if (Status copied = copy_missing_files(data_folder() / "demo", copy); !copied) return copied;
    editor.settings.lit = true;
    return editor.commands.run("file.open", editor.document(), {{"path", (copy / "maps" / "villa.gtm").string()}});
}

void draw_first_steps(Editor& editor) {
    const auto key = [&](const char* id) { return std::string(editor.key_of(*editor.commands.find(id))); };
    const Hint steps[] = {{"Right drag", "Look around"},
                          {fly_keys_text(editor), "Fly, while looking"},
                          {"Drag", fmt::format("Draw a box. {} deselects first", key("back"))},
                          {key("view.lit"), "Show or hide the light"},
                          {key("godot.play"), "Walk through it in Godot"},
                          {key("help.gestures") + ", " + key("palette"), "All gestures, all commands"}};
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({window.x / 2, window.y - px(48)}, ImGuiCond_Always, {0.5f, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, theme::plate);
    ImGui::Begin("First steps", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    for (const Hint& step : steps) {
        label(step.gesture, theme::accent);
        ImGui::SameLine(px(116));
        label(step.effect);
    }
    if (primary_button("Got It")) editor.settings.show_first_steps = false;
    ImGui::End();
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
}

}  // namespace

void add_welcoming(Editor& editor) {
    editor.commands.add({.id = "file.demo",
                         .label = "Open the Demo",
                         .help = "Opens your own copy of the demo level.",
                         .menu = "Help",
                         .starts_section = true,
                         .documents = map_document | vcm_document | wireframe_document,
                         .run = [&editor](Document&, const Args&) { return open_demo(editor); }});
    editor.add_switch(
        {.id = "help.first_steps", .label = "First Steps", .help = "Shows how to look, fly and draw.", .menu = "Help"},
        editor.settings.show_first_steps);
    editor.panels.push_back({Dock::dialog, "First steps", [&editor] { draw_first_steps(editor); },
                             [&editor] { return editor.settings.show_first_steps; }});
}

}  // namespace trowel
