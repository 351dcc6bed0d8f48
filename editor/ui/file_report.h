#pragma once

#include "editor/ui/editor.h"
#include "engine/formats/import/note.h"

namespace trowel {

/// The panel under the views that lists what the last import, export or extraction skipped, converted or missed.
class FileReport {
public:
    explicit FileReport(Editor& editor) : editor_(editor) {}

    /// Adds the panel, and the command that shows it again.
    void add_to_editor();
    /// `headline` goes to the status bar too. The panel comes up only if there are notes.
    void show(std::string headline, Notes notes);
    void hide() { shown_ = false; }

private:
    void draw();

    Editor& editor_;
    std::string headline_ = "Nothing has been imported or exported yet.";
    Notes notes_;
    bool shown_ = false;
};

}  // namespace trowel
