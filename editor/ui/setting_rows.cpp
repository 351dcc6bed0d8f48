#include "editor/ui/setting_rows.h"

#include <fmt/format.h>

#include "editor/ui/widgets.h"

namespace trowel {

void setting_row(const char* title, const char* help) {
    ImGui::AlignTextToFramePadding();
    label(title);
    tooltip(help);
    ImGui::SameLine(px(190));
    ImGui::SetNextItemWidth(-1);
}

void text_row(const char* title, const char* help, std::string& value, const char* hint) {
    setting_row(title, help);
    ImGui::InputTextWithHint(fmt::format("##{}", title).c_str(), hint, &value);
}

void number_row(const char* title, const char* help, double& value) {
    setting_row(title, help);
    const NumberChange change = number_field(title, value, px(110), 1, 1);
    if (change.kind == NumberChange::typed) value = change.value;
    if (change.kind == NumberChange::scrubbed) value += change.value;
}

void switch_row(const char* title, const char* help, bool& value) {
    setting_row(title, help);
    ImGui::Checkbox(fmt::format("##{}", title).c_str(), &value);
}

}  // namespace trowel
