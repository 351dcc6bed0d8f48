#pragma once

#include "editor/tools/uv/sheet_modes.h"

namespace trowel {

/// All that the UV editor does, apart from drawing. It lasts as long as the workspace's document.
class UvEditor {
public:
    enum class Page { align, corners, trim, hotspots, regions };

    explicit UvEditor(Workspace& workspace);
    UvEditor(const UvEditor&) = delete;

    /// Follows the document. Call before events, and again before drawing.
    void refresh();
    /// The part of that which must go on while it is not shown.
    void follow_history() { open_.follow_history(*workspace_.document); }
    /// For when materials have been read again.
    void forget_materials();

    Page page() const { return page_; }
    void turn_to(Page page);
    UvMode& mode() const;
    HotspotMode& hotspot_mode() { return *hotspots_; }
    const OpenHotspots& open_hotspots() const { return open_; }
    const ShownFaces& shown() const { return *shown_; }

    /// Does an editing command that means something else here, and says whether it did. Undo and redo take a change
    /// of hotspots when its turn comes, whatever is shown. The others only act if the pointer is `over` the editor.
    bool take_command(std::string_view id, bool over);
    /// Draws the handles, and the drag or what a press would do. Returns the gestures on offer.
    std::vector<Hint> feedback(Overlay& overlay, bool over) const;

private:
    void show_sheet();
    /// Says what undo or redo has done, since it may not be in sight.
    void tell_of(std::string_view verb, const Result<Name>& material);

    Workspace& workspace_;
    Page page_ = Page::align;
    std::shared_ptr<const TileSizes> tiles_;
    Shown shown_;
    std::optional<std::array<uint64_t, 2>> revisions_;  ///< Of the map and the selection.
    std::optional<TexelBox> framed_;
    OpenHotspots open_;
    std::optional<std::pair<Name, Page>> sheet_reason_;  ///< What its material was chosen for.
    Name last_sheet_{"trim/sheet"};
    std::unique_ptr<UvMode> align_, corners_, trim_, regions_;
    std::unique_ptr<HotspotMode> hotspots_;

public:
    CanvasInput input;  ///< Last, since its drag refers to the modes.
};

}  // namespace trowel
