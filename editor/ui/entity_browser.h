#pragma once

#include "editor/ui/search_popup.h"
#include "editor/ui/viewports.h"

namespace trowel {

/// The project's classes and scenes: as a panel to drag them from, as a search box at the pointer, and as a menu.
class EntityBrowser {
public:
    static constexpr const char* title = "Entities";

    EntityBrowser(Editor& editor, Viewports& viewports) : editor_(editor), viewports_(viewports) {}

    /// Reads the classes again when their files have changed.
    void update();
    void draw();
    /// With `ties`, it offers brush classes for the selected brushes alone.
    void open_search(const Pointer& pointer, bool ties);
    void draw_search();
    void draw_context_menu();
    /// The classes that are not of the form `unwanted`, those for brushes first if `brushes_first`.
    std::vector<Suggestion> suggestions(std::optional<EntityClass::Form> unwanted, bool brushes_first = false);

    Name current{"light"};  ///< What the place tool places.

private:
    const std::vector<ClassListing>& listings();
    void draw_row(const ClassListing& listing);
    /// Whether the class would be given to the selected brushes, rather than placed.
    bool would_tie(Name classname, const Pointer& pointer, bool dropped) const;
    void use(Name classname, const Pointer& pointer, bool ties);

    Editor& editor_;
    Viewports& viewports_;
    Watch watch_;
    std::vector<ClassListing> listings_;
    std::optional<std::vector<size_t>> listed_;
    std::string query_, group_;
    Pointer pointer_;  ///< Where the search box or the menu was opened.
    bool opens_search_ = false, search_ties_ = false;
    int menu_frame_ = 0;
    std::chrono::steady_clock::time_point checked_at_;
};

}  // namespace trowel
