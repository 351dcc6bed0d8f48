#pragma once

#include "editor/ui/keys_page.h"

namespace trowel {

/// The user's preferences and keys, and the settings that the project shares.
class SettingsDialog {
public:
    enum class Page { editor, keys, project };

    explicit SettingsDialog(Editor& editor) : editor_(editor) {}

    void open(Page page);
    void draw();

private:
    void draw_editor_page();
    void draw_project_page();
    void save_project();

    Editor& editor_;
    bool open_ = false;
    std::optional<Page> turn_to_;
    KeysPage keys_{editor_};
    ProjectSettings draft_;
    Message notice_;
};

}  // namespace trowel
