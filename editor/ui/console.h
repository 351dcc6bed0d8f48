#pragma once

#include "editor/ui/script_runner.h"

struct ImGuiInputTextCallbackData;

namespace trowel {

/// A panel in which Lua is typed, and which shows what scripts print.
class Console {
public:
    Console(Editor& editor, ScriptRunner& runner);

    void toggle();
    void draw();

private:
    void draw_log(float height);
    void draw_input(float height);
    void draw_buttons();
    void edit(ImGuiInputTextCallbackData& field);
    void submit(std::string_view text);
    void complete(ImGuiInputTextCallbackData& field);

    Editor& editor_;
    ScriptRunner& runner_;
    std::vector<std::string> command_ids_;  ///< Sorted.
    std::string input_;
    std::vector<std::string> history_;
    size_t recalled_ = 0;  ///< The place in the history, whose end is the line being typed.
    std::string draft_;
    bool wants_focus_ = false, entered_ = false;
};

}  // namespace trowel
