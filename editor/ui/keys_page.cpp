#include "editor/ui/keys_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/keyboard.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr const char* revert_glyph = "\ue042";

std::string_view context_name(Context context) {
    constexpr std::array names = {
        "", "Objects selected", "Faces selected", "Clip, hull, sweep", "Vertex, edge, face", "Painting", "In a drag"};
    return names.at(static_cast<size_t>(context));
}

std::string_view group_of(const Command& command) {
    if (command.id.starts_with("script.")) return "Scripts";
    return command.menu.empty() ? "Other" : std::string_view(command.menu).substr(0, command.menu.find('/'));
}

std::string shown(const Command& command, const std::string& chord) {
    return is_fly_key(command) ? key_at(chord) : chord;
}

std::string owners(std::span<const Claim> claims) {
    std::string names;
    for (const Claim& claim : claims) names += (names.empty() ? "" : ", ") + claim.owner->label;
    return names;
}

}  // namespace

void KeysPage::open() {
    rebinding_.reset();
    refresh();
}

void KeysPage::refresh() {
    preset_ = current_preset(editor_);
    conflicts_ = conflicts(editor_);
    only_conflicts_ &= !conflicts_.empty();
}

void KeysPage::draw() {
    draw_presets();
    if (search_box("Search commands and keys", query_, px(140))) last_rebound_ = nullptr;
    if (rebinding_) last_rebound_ = rebinding_->command;
    ImGui::SameLine();
    if (conflicts_.empty()) {
        label("No conflicts", theme::muted);
        name_last_widget("No conflicts");
    } else {
        ImGui::PushStyleColor(ImGuiCol_Text, theme::error);
        ImGui::Checkbox((counted(conflicts_.size() / 2, "conflict") + "###conflicts").c_str(), &only_conflicts_);
        ImGui::PopStyleColor();
        tooltip("Show only the keys that are bound twice in one context");
    }

    std::vector<std::string_view> groups;
    std::multimap<std::string_view, const Command*> rows;
    for (const Command* command : bindables(editor_)) {
        const std::string words =
            fmt::format("{} {} {} {}", command->menu, command->label, context_name(command->context),
                        fmt::join(editor_.keys_of(*command), " "));
        const bool listed = matches_search(words, query_) &&
                            (!only_conflicts_ || std::ranges::count(conflicts_, command, &Claim::owner) > 0);
        if (!listed && command != last_rebound_) continue;
        if (!rows.contains(group_of(*command))) groups.push_back(group_of(*command));
        rows.emplace(group_of(*command), command);
    }
    ImGui::BeginChild("commands");
    if (rows.empty()) label("No command matches.", theme::muted);
    for (const std::string_view group : groups) {
        heading(group);
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(4), px(3)});
        for (auto [row, end] = rows.equal_range(group); row != end; ++row) draw_row(*row->second);
        ImGui::PopStyleVar();
        ImGui::Spacing();
    }
    ImGui::EndChild();
}

void KeysPage::draw_presets() {
    constexpr std::array names = {"TrenchBroom", "Hammer", "Blender"};
    constexpr std::array habits = {
        "Click a key to change it, or + to add one.",
        "Four panes, resize handles in 2D, and Shift+drag duplicates. Flying needs the right button or fly lock.",
        "The middle button orbits, and Shift+click adds to the selection. Flying needs the right button or fly lock."};
    ImGui::AlignTextToFramePadding();
    label("Keys and mouse as in");
    for (size_t preset = 0; preset < names.size(); ++preset) {
        ImGui::SameLine(0, px(14));
        if (!ImGui::RadioButton(names[preset], editor_.settings.habits == static_cast<Habits>(preset))) continue;
        apply_preset(editor_, static_cast<Habits>(preset));
        open();
    }
    ImGui::SameLine(ImGui::GetContentRegionMax().x - px(132));
    ImGui::BeginDisabled(editor_.settings.keys == preset_.keys);
    if (ImGui::Button("Reset All", {px(132), 0})) {
        editor_.settings.keys = preset_.keys;
        open();
    }
    ImGui::EndDisabled();
    wrapped(habits.at(static_cast<size_t>(editor_.settings.habits)), theme::muted);
    std::string displaced;
    for (const Claim& claim : preset_.displaced)
        displaced +=
            fmt::format("{} {} from {}", displaced.empty() ? "This takes" : ",", claim.chord, claim.owner->label);
    if (displaced.empty()) return;
    wrapped(displaced + ".", theme::warning);
    name_last_widget(displaced);
}

void KeysPage::draw_row(const Command& command) {
    ImGui::PushID(command.id.c_str());
    ImGui::SetCursorPosX(px(10));
    ImGui::AlignTextToFramePadding();
    label(elided(command.label, px(236)));
    tooltip(command.label, command.id, command.help);
    ImGui::SameLine(px(256));
    label(context_name(command.context), theme::muted);
    ImGui::SameLine(px(396));
    if (rebinding_ && rebinding_->command == &command) {
        draw_rebinding();
    } else {
        draw_keys(command);
    }
    ImGui::PopID();
}

void KeysPage::draw_keys(const Command& command) {
    const std::vector<std::string> keys = editor_.keys_of(command);
    if (is_mouse_modifier(command)) {
        ImGui::SetNextItemWidth(px(96));
        if (!ImGui::BeginCombo("##key", std::string(editor_.key_of(command)).c_str()))
            return tooltip("Key for " + command.label, {}, "Some desktops take Alt+drag for moving windows.");
        for (const char* key : {"Shift", "Ctrl", "Alt", "Super"})
            if (ImGui::Selectable(key, key == editor_.key_of(command))) bind_key(editor_, command, key);
        return ImGui::EndCombo();
    }
    for (const std::string& chord : keys) {
        const bool contested = std::ranges::any_of(
            conflicts_, [&](const Claim& claim) { return claim.owner == &command && claim.chord == chord; });
        ImGui::PushStyleColor(ImGuiCol_Text, contested ? theme::error : theme::text);
        if (ImGui::Button(shown(command, chord).c_str())) rebinding_ = {&command, chord};
        ImGui::PopStyleColor();
        if (contested) tooltip("Also bound to " + owners(rivals(editor_, command, chord)));
        ImGui::SameLine();
    }
    if (command.run || keys.empty()) {
        if (icon_button(icon::plus, false, theme::muted)) rebinding_ = {&command};
        tooltip("Add a key");
        ImGui::SameLine();
    }
    if (const std::vector<std::string> given = preset_.keys_of(command); keys != given) {
        if (icon_button(revert_glyph, false, theme::accent)) {
            for (const std::string& chord : keys) unbind_key(editor_, command, chord);
            for (size_t k = given.size(); k-- > 0;) bind_key(editor_, command, given[k]);
            refresh();
        }
        tooltip("Put back", given.empty() ? "no key" : fmt::format("{}", fmt::join(given, "  ")));
        ImGui::SameLine();
    }
    ImGui::NewLine();
}

void KeysPage::draw_rebinding() {
    Rebinding& wish = *rebinding_;
    const Command& command = *wish.command;
    bool done = false;
    if (wish.chord.empty()) {
        label("Press a key…", theme::accent);
        ImGui::SameLine(0, px(10));
        if (!wish.replaced.empty()) done = ImGui::Button("Remove");
        const std::vector<Stroke> strokes = pressed_strokes();
        if (!strokes.empty() && strokes[0].chord() != "Esc" && !ImGui::GetIO().WantTextInput) {
            wish.chord = command.run ? strokes[0].chord() : is_fly_key(command) ? strokes[0].place : strokes[0].key;
            done = rivals(editor_, command, wish.chord).empty();
            reveal_ = !done;
        }
    } else {
        label(shown(command, wish.chord), theme::error);
        ImGui::SetCursorPosX(px(26));
        ImGui::AlignTextToFramePadding();
        label(elided("That is the key for " + owners(rivals(editor_, command, wish.chord)) + ".", px(360)),
              theme::warning);
        ImGui::SameLine(px(396));
        done = primary_button("Take It") || enter_pressed();
        if (std::exchange(reveal_, false)) ImGui::ScrollToItem();
    }
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel") || (escape_pressed() && ImGui::GetIO().KeyMods == 0);
    if (done) finish_rebinding();
    if (done || cancelled) rebinding_.reset();
}

void KeysPage::finish_rebinding() {
    unbind_key(editor_, *rebinding_->command, rebinding_->replaced);
    if (!rebinding_->chord.empty()) bind_key(editor_, *rebinding_->command, rebinding_->chord);
    refresh();
}

}  // namespace trowel
