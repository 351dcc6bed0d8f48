#pragma once

#include "editor/ui/keymap.h"

namespace trowel {

/// The page of the settings that lists every command with its keys, and rebinds them.
class KeysPage {
public:
    explicit KeysPage(Editor& editor) : editor_(editor) {}

    void open();
    void draw();
    /// Whether it is waiting for a key or an answer, so that Esc is its own.
    bool asking() const { return rebinding_.has_value(); }

private:
    struct Rebinding {
        const Command* command;
        std::string replaced;  ///< Empty for a further key.
        std::string chord;     ///< Empty until it is pressed.
    };

    void draw_presets();
    void draw_row(const Command& command);
    void draw_keys(const Command& command);
    void draw_rebinding();
    void finish_rebinding();
    void refresh();

    Editor& editor_;
    std::string query_;
    bool only_conflicts_ = false;
    std::optional<Rebinding> rebinding_;
    const Command* last_rebound_ = nullptr;  ///< Stays listed, though its new key may not match the search.
    bool reveal_ = false;
    Preset preset_;
    std::vector<Claim> conflicts_;
};

}  // namespace trowel
