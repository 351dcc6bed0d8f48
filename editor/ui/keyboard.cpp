#include "editor/ui/keyboard.h"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include "editor/ui/keymap.h"

namespace trowel {
namespace {

/// The keys that a layout moves. GLFW's code for each is the character that it types on a US keyboard.
constexpr std::string_view typing_keys = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789`-=[]\\,;'./";

bool types(std::string_view name) {
    return name.size() == 1 && typing_keys.find(name[0]) != std::string_view::npos;
}

bool place_is_down(char place) {
    return glfwGetKey(glfwGetCurrentContext(), place) == GLFW_PRESS;
}

std::string key_name(ImGuiKey key) {
    constexpr std::pair<ImGuiKey, const char*> shorter[] = {
        {ImGuiKey_LeftArrow, "Left"},
        {ImGuiKey_RightArrow, "Right"},
        {ImGuiKey_UpArrow, "Up"},
        {ImGuiKey_DownArrow, "Down"},
        {ImGuiKey_PageUp, "PgUp"},
        {ImGuiKey_PageDown, "PgDn"},
        {ImGuiKey_Escape, "Esc"},
        {ImGuiKey_LeftBracket, "["},
        {ImGuiKey_RightBracket, "]"},
        {ImGuiKey_Minus, "-"},
        {ImGuiKey_Equal, "="},
        {ImGuiKey_Comma, ","},
        {ImGuiKey_Period, "."},
        {ImGuiKey_Slash, "/"},
        {ImGuiKey_Backslash, "\\"},
        {ImGuiKey_Semicolon, ";"},
        {ImGuiKey_Apostrophe, "'"},
        {ImGuiKey_GraveAccent, "`"},
        {ImGuiKey_KeypadAdd, "Num+"},
        {ImGuiKey_KeypadSubtract, "Num-"},
        {ImGuiKey_KeypadDecimal, "NumDot"},
    };
    for (const auto& [known, name] : shorter)
        if (known == key) return name;
    const std::string name = ImGui::GetKeyName(key);
    return name.starts_with("Keypad") ? "Num" + name.substr(6) : name;
}

/// Every key but the modifiers.
const std::map<std::string, ImGuiKey, std::less<>>& named_keys() {
    static const auto keys = [] {
        std::map<std::string, ImGuiKey, std::less<>> all;
        for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key)
            if (key < ImGuiKey_LeftCtrl || key > ImGuiKey_RightSuper)
                all.emplace(key_name(static_cast<ImGuiKey>(key)), static_cast<ImGuiKey>(key));
        return all;
    }();
    return keys;
}

bool is_down(std::string_view name) {
    const ImGuiIO& io = ImGui::GetIO();
    if (const auto found = named_keys().find(name); found != named_keys().end()) return ImGui::IsKeyDown(found->second);
    return (name == "Shift" && io.KeyShift) || (name == "Ctrl" && io.KeyCtrl) || (name == "Alt" && io.KeyAlt) ||
           (name == "Super" && io.KeySuper);
}

}  // namespace

std::string key_at(std::string_view place) {
    // The same rule as that of Dear ImGui's back end, which reports the keys.
    const char* typed = types(place) ? glfwGetKeyName(place[0], 0) : nullptr;
    std::string key = typed ? typed : "";
    if (key.size() == 1 && key[0] >= 'a' && key[0] <= 'z') key[0] += 'A' - 'a';
    return types(key) ? key : std::string(place);
}

std::string place_of(std::string_view key) {
    if (!types(key)) return std::string(key);
    std::string found;
    for (const char place : typing_keys)
        if (key_at({&place, 1}) == key && (found.empty() || place_is_down(place))) found = place;
    return found;
}

std::vector<Stroke> pressed_strokes(bool with_repeats) {
    std::vector<Stroke> strokes;
    for (const auto& [name, key] : named_keys()) {
        if (!ImGui::IsKeyPressed(key, with_repeats)) continue;
        Stroke& stroke = strokes.emplace_back(Stroke{.key = name, .place = place_of(name)});
        for (const std::string modifier : {"Ctrl", "Alt", "Shift", "Super"})
            if (is_down(modifier)) stroke.modifiers += modifier + "+";
    }
    return strokes;
}

Modifiers mouse_modifiers(const Editor& editor) {
    return {is_held(editor, "mouse.shift"), is_held(editor, "mouse.ctrl"), is_held(editor, "mouse.alt")};
}

FlyKeys fly_keys_down(const Editor& editor) {
    FlyKeys down;
    for (size_t k = 0; k < down.size(); ++k) {
        const std::string_view place = editor.key_of(held_keys()[k]);
        down[k] = types(place) ? place_is_down(place[0]) : is_down(place);
    }
    return down;
}

bool is_held(const Editor& editor, std::string_view id) {
    return is_down(held_key(editor, id));
}

bool was_pressed(const Editor& editor, std::string_view id) {
    const auto found = named_keys().find(held_key(editor, id));
    return found != named_keys().end() && ImGui::IsKeyPressed(found->second, false);
}

}  // namespace trowel
