#include "editor/ui/prompt.h"

#include <algorithm>

#include "editor/ui/widgets.h"

namespace trowel {

std::optional<Prompt::Choice> Prompt::draw() const {
    constexpr size_t short_text = 120;
    if (!begin_dialog(title.c_str(), text.size() < short_text ? 440 : 560)) return std::nullopt;
    wrapped(text);
    ImGui::Spacing();
    std::optional<Choice> made;
    if (primary_button(choices.front().label.c_str()) || enter_pressed()) made = choices.front();
    for (size_t k = 1; k < choices.size(); ++k) {
        const char* name = choices[k].label.c_str();
        ImGui::SameLine();
        if (ImGui::Button(name, {std::max(px(96), ImGui::CalcTextSize(name).x + px(24)), 0})) made = choices[k];
    }
    if (escape_pressed()) made = *std::ranges::max_element(choices, {}, &Choice::backs_out);
    ImGui::EndPopup();
    return made;
}

}  // namespace trowel
