#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Finds any command by a few letters of its name, and asks for the arguments of those that have parameters.
class Palette {
public:
    explicit Palette(Editor& editor) : editor_(editor) {}

    void open();
    void ask_for(const Command& command);
    void draw();

private:
    void draw_search();
    void draw_prompt();
    std::vector<const Command*> matches() const;

    Editor& editor_;
    bool searching_ = false;
    std::string query_;
    int chosen_ = 0;
    const Command* asking_ = nullptr;
    std::vector<std::string> answers_;  ///< One for each field. An optional parameter's may be left blank.
    std::string complaint_;
};

}  // namespace trowel
