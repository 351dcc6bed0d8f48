#pragma once

#include <imgui.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace trowel {

/// Keeps the file that TROWEL_WIDGET_LOG names, if any, as a list of the widgets on screen, so that tests can find them
/// with a real mouse. A line is the left, top, right and bottom of a widget, and then a name that it goes by.
class WidgetLog {
public:
    /// Needs an ImGui context.
    WidgetLog();
    /// The last line has no area, and counts the edits that are finished: "edits 12".
    void end_frame(uint64_t edits);

private:
    const char* file_;
    std::string written_;
};

/// Lists something that is drawn without a widget.
void list_widget(ImVec2 min, ImVec2 max, std::string_view name);
/// Lists the last widget under this name too, besides its label.
void name_last_widget(std::string_view name);

}  // namespace trowel
