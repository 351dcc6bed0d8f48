#include "editor/tools/uv/uv_editor.h"

#include <fmt/format.h>

namespace trowel {

UvEditor::UvEditor(Workspace& workspace)
    : workspace_(workspace),
      align_(make_align_mode(workspace, shown_)),
      corners_(make_corner_mode(workspace, shown_)),
      trim_(std::make_unique<TrimMode>(workspace, shown_, open_)),
      regions_(make_region_mode(workspace, shown_)),
      hotspots_(std::make_unique<HotspotMode>(workspace, shown_, open_)) {
    refresh();
}

UvMode& UvEditor::mode() const {
    return *std::array<UvMode*, 5>{align_.get(), corners_.get(), trim_.get(), hotspots_.get(),
                                   regions_.get()}[static_cast<size_t>(page_)];
}

void UvEditor::refresh() {
    const Document& document = *workspace_.document;
    follow_history();
    const bool shows_sheet = page_ == Page::trim || page_ == Page::hotspots;
    const std::array revisions{document.map_revision(), document.selection_revision()};
    if (const auto before = std::exchange(revisions_, revisions); before != revisions) {
        if (!tiles_ || !document.previewing()) tiles_ = std::make_shared<TileSizes>(document);
        const Shown earlier = shown_;
        shown_ = std::make_shared<ShownFaces>(document, tiles_, workspace_.camera.forward(), earlier.get());
        if (!earlier || earlier->refs != shown_->refs) {
            align_->restart();
            corners_->restart();
            if (!shows_sheet && page_ != Page::regions) framed_.reset();
        }
    }
    if (input.drag()) return;
    if (shows_sheet) show_sheet();
    mode().refresh();

    // The view follows a new image or shape, and faces that a command has sent far across their texture.
    const TexelBox extent = mode().extent();
    const auto is_framed = [&] {
        const double slack = page_ == Page::corners ? glm::length(glm::min(framed_->size(), extent.size())) : 0;
        return glm::distance(framed_->min, extent.min) <= slack && glm::distance(framed_->max, extent.max) <= slack;
    };
    if (!framed_ || !is_framed()) input.frame(*(framed_ = extent));
}

void UvEditor::show_sheet() {
    const Document& document = *workspace_.document;
    const Name wanted = shown_->faces.empty() ? document.options.material : shown_->faces[0].face.material;
    const std::pair reason(wanted, page_);
    if (std::exchange(sheet_reason_, reason) == reason) return open_.show(document, open_.material());
    open_.show(document, wanted);
    if (!open_.hotspots().empty()) last_sheet_ = wanted;
    if (page_ != Page::trim || !open_.hotspots().empty() || !open_.file()) return;
    // The faces that are about to be trimmed seldom have the sheet yet.
    open_.show(document, last_sheet_);
    if (open_.hotspots().empty()) open_.show(document, wanted);
}

void UvEditor::forget_materials() {
    if (input.drag()) return;
    tiles_.reset();
    revisions_.reset();
    open_.forget();
}

void UvEditor::turn_to(Page page) {
    if (std::exchange(page_, page) == page) return;
    input.cancel();
    framed_.reset();
    refresh();
}

bool UvEditor::take_command(std::string_view id, bool over) {
    const Document& document = *workspace_.document;
    if (id == "undo" && open_.can_undo(document)) return tell_of("Undid", open_.undo(document)), true;
    if (id == "redo" && open_.can_redo(document)) return tell_of("Redid", open_.redo(document)), true;
    if (!over) return false;
    if (id == "view.focus") return input.frame(mode().extent()), true;
    if (id == "select.all") return mode().select_all();
    if (id == "back") return mode().back();
    if (id != "delete") return false;
    // Never the selected objects, which are not what the user is looking at.
    if (page_ == Page::hotspots) hotspots_->change_chosen(std::nullopt);
    return true;
}

void UvEditor::tell_of(std::string_view verb, const Result<Name>& material) {
    if (!material) return workspace_.report(material.error());
    workspace_.say(fmt::format("{} a change to the hotspots of \"{}\".", verb, material->str()));
}

std::vector<Hint> UvEditor::feedback(Overlay& overlay, bool over) const {
    mode().draw(overlay, input.view(), input.pointer().pixel);
    if (const Drag* drag = input.drag()) return drag->draw(overlay), drag->hints();
    return over ? mode().hover(input.pointer(), overlay) : std::vector<Hint>();
}

}  // namespace trowel
