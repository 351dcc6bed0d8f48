#include "editor/ui/physics_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/setting_rows.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Two rows of sixteen switches, as in Godot's inspector.
void layer_row(const std::string& title, const char* help, std::vector<int>& layers) {
    setting_row(title.c_str(), help);
    ImGui::PushID(title.c_str());
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(2), px(2)});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::BeginGroup();
    for (int layer = 1; layer <= 32; ++layer) {
        if (layer % 16 != 1) ImGui::SameLine(0, px(layer % 4 == 1 ? 8 : 2));
        const bool is_on = std::ranges::count(layers, layer) > 0;
        ImGui::PushStyleColor(ImGuiCol_Button, is_on ? theme::accent_wash : theme::field);
        ImGui::PushStyleColor(ImGuiCol_Text, is_on ? theme::accent : theme::muted);
        if (ImGui::Button(fmt::format("{}##{}", layer, title).c_str(), {px(26), px(20)}) &&
            std::erase(layers, layer) == 0)
            layers.insert(std::ranges::lower_bound(layers, layer), layer);
        ImGui::PopStyleColor(2);
    }
    ImGui::EndGroup();
    ImGui::PopStyleVar(2);
    ImGui::PopID();
    ImGui::Spacing();
}

void add_tool_material(ProjectSettings& settings) {
    setting_row("Own layers for", "A brush that has only this tool material gets layers of its own");
    if (!ImGui::BeginCombo("##Own layers for", "A tool material...")) return;
    std::string chosen, typed;
    const std::string folder = settings.clip_material.substr(0, settings.clip_material.rfind('/') + 1);
    for (const std::string& name : {settings.clip_material, folder + "playerclip", folder + "monsterclip",
                                    folder + "weaponclip", folder + "nodraw", settings.sky_material})
        if (!settings.tool_layers.contains(name) && tool_material(settings, Name(name)) != ToolMaterial::none &&
            ImGui::Selectable(name.c_str()))
            chosen = name;
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##Another tool material", "Or type its name, and press Enter", &typed,
                                 ImGuiInputTextFlags_EnterReturnsTrue)) {
        chosen = trim(typed);
        ImGui::CloseCurrentPopup();
    }
    if (!chosen.empty()) settings.tool_layers.emplace(chosen, settings.world_layers);
    ImGui::EndCombo();
}

void agent_row(const char* title, const char* help, double& value, double step, const char* unit) {
    setting_row(title, help);
    const NumberChange change = number_field(title, value, px(110), step, 1);
    if (change.kind == NumberChange::typed) value = change.value;
    if (change.kind == NumberChange::scrubbed) value += change.value;
    ImGui::SameLine();
    label(unit, theme::muted);
}

}  // namespace

void physics_rows(ProjectSettings& settings) {
    heading("Collision layers");
    layer_row("World", "Also of doors, props and scatter that have no layers of their own", settings.world_layers);
    std::optional<std::string> dropped;
    for (auto& [material, layers] : settings.tool_layers) {
        const ImVec2 start = ImGui::GetCursorPos();
        ImGui::SetCursorPosX(start.x + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(4));
        if (icon_button(fmt::format("{}##remove {}", icon::remove, material).c_str())) dropped = material;
        tooltip("Give it the world's layers");
        ImGui::SetCursorPos(start);
        layer_row(material, "Of a brush that has only this tool material", layers);
        if (tool_material(settings, Name(material)) == ToolMaterial::none)
            wrapped(material + " is not a tool material, so it keeps the world's layers.", theme::warning);
    }
    if (dropped) settings.tool_layers.erase(*dropped);
    add_tool_material(settings);

    heading("Navigation");
    switch_row("Navigation region", "Godot bakes it from the level's collision, without doors and triggers",
               settings.navigation);
    if (!settings.navigation) return;
    agent_row("Agent radius", "How far paths keep from walls", settings.agent_radius, 0.05, "metres");
    agent_row("Agent height", "The lowest ceiling that it passes under", settings.agent_height, 0.05, "metres");
    agent_row("Agent step", "The highest step that it climbs", settings.agent_max_climb, 0.05, "metres");
    agent_row("Agent slope", "The steepest slope that it walks up", settings.agent_max_slope, 1, "degrees");
    layer_row("Agents ignore", "They pass through what is only on these collision layers", settings.navigation_ignores);
}

}  // namespace trowel
