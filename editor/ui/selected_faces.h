#pragma once

#include "editor/ui/editor.h"
#include "engine/commands/face_summary.h"

namespace trowel {

/// A panel's summary of the selected faces. That of a huge selection fills in over several frames.
class SelectedFaces {
public:
    /// Call in each frame that shows it, before reading it.
    void follow(Editor& editor) {
        const Document& document = editor.document();
        // A drag in a view changes neither which faces there are nor, for long, their values.
        if (summary_ && editor.input.drag() && (summary_->count > 1000 || !document.selection().middles.empty()))
            return;
        const bool edited = map_watch_.changed(editor, document.map_revision());
        const bool joined = joining_watch_.changed(editor, document.options.textures_as_one);
        if (selection_watch_.changed(editor, document.selection_revision()) || edited || joined)
            summary_.emplace(document);
        summary_->gather(FaceSummary::faces_a_frame);
        if (!summary_->complete()) editor.redraw_in(0);
    }
    const FaceSummary* operator->() const { return &*summary_; }

private:
    Watch map_watch_, selection_watch_, joining_watch_;
    std::optional<FaceSummary> summary_;
};

}  // namespace trowel
