#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// Draws those of `names` that are in sight in the current window, as rows of thumbnails about `side` nominal pixels
/// wide. `on_cell` is called right after each one's item, with whether that was clicked. `reveal` scrolls to `marked`.
void draw_material_cells(Editor& editor, std::span<const Name> names, float side, Name marked, bool reveal,
                         const std::function<void(Name, bool clicked)>& on_cell);

/// A button that shows a material, and opens a searchable list to choose another from.
class MaterialPicker {
public:
    explicit MaterialPicker(Editor& editor) : editor_(editor) {}

    /// `text` stands in for an empty `material`. Returns what the user has chosen, if anything.
    std::optional<Name> draw(const char* id, Name material, const std::string& text, float width);
    /// What the pointer is over in the list, or nothing.
    Name hovered() const { return hovered_; }

private:
    Editor& editor_;
    std::string query_;
    std::vector<Name> listed_;
    Name hovered_;
};

}  // namespace trowel
