#include "editor/ui/search_popup.h"

#include <algorithm>

#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Only one is open at a time.
struct Search {
    std::string query;
    std::vector<Suggestion> all, found;
    int chosen = 0;

    void filter(bool any_text) {
        const std::string typed(trim(query)), folded = fold_case(typed);
        std::array<std::vector<Suggestion>, 4> ranks;
        for (const Suggestion& item : all) {
            if (!matches_search(item.label + " " + item.value + " " + item.aside, query)) continue;
            const std::string name = fold_case(item.label);
            ranks[name == folded                ? 0
                  : name.starts_with(folded)    ? 1
                  : matches_search(name, query) ? 2
                                                : 3]
                .push_back(item);
        }
        found.clear();
        for (std::vector<Suggestion>& rank : ranks) std::ranges::move(rank, std::back_inserter(found));
        if (any_text && !typed.empty() && std::ranges::count(found, typed, &Suggestion::value) == 0)
            found.push_back({typed, "as typed", "", typed});
        chosen = 0;
    }
} search;

}  // namespace

std::optional<std::string> search_popup(const char* id, const char* hint, const Suggestions& list, bool any_text) {
    ImGui::SetNextWindowSize({px(320), std::min(px(320), ImGui::GetIO().DisplaySize.y)});
    if (!ImGui::BeginPopup(id)) return std::nullopt;
    const bool opened = ImGui::IsWindowAppearing();
    if (opened) {
        search = {.all = list()};
        for (Suggestion& item : search.all)
            if (item.label.empty()) item.label = item.value;
    }
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0)) ImGui::SetKeyboardFocusHere();
    const bool typed = search_box(hint, search.query) || opened;
    if (typed) search.filter(any_text);
    const int count = static_cast<int>(search.found.size());
    const int step = ImGui::IsKeyPressed(ImGuiKey_DownArrow) - ImGui::IsKeyPressed(ImGuiKey_UpArrow);
    search.chosen = std::clamp(search.chosen + step, 0, std::max(count - 1, 0));
    std::optional<std::string> picked;
    if (enter_pressed() && count > 0) picked = search.found[search.chosen].value;

    ImGui::BeginChild("found");
    if (count == 0) label("Nothing matches.", theme::muted);
    ImGuiListClipper clipper;
    clipper.Begin(count);
    if (count > 0) clipper.IncludeItemByIndex(search.chosen);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const Suggestion& item = search.found[row];
            ImGui::PushID(row);
            if (list_row(item.label, elided(item.aside, px(130)), row == search.chosen)) picked = item.value;
            if (!item.help.empty()) tooltip(item.help);
            if (row == search.chosen && (typed || step != 0)) ImGui::SetScrollHereY();
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    if (picked) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return picked;
}

std::optional<std::string> completing_field(const char* id, const std::string& text, float width, unsigned color,
                                            const Suggestions& list) {
    ImGui::PushID(id);
    const ImVec2 min = ImGui::GetCursorScreenPos(), size(std::max(width, 1.0f), ImGui::GetFrameHeight());
    if (ImGui::InvisibleButton("field", size)) ImGui::OpenPopup("choices");
    name_last_widget(id);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, min + size, ImGui::GetColorU32(ImGui::IsItemHovered() ? theme::raised : theme::field),
                       ImGui::GetStyle().FrameRounding);
    draw.AddText(min + ImVec2(px(6), ImGui::GetStyle().FramePadding.y), ImGui::GetColorU32(color),
                 elided(text, width - px(8)).c_str());
    std::optional<std::string> picked = search_popup("choices", "Search, or type it", list, true);
    ImGui::PopID();
    return picked;
}

}  // namespace trowel
