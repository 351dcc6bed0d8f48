#pragma once

#include "editor/ui/background.h"
#include "editor/ui/viewports.h"
#include "engine/versions/diff.h"

namespace trowel {

/// What differs from the last commit, as a list and in colour in the views. It follows edits and new commits in the
/// background, and costs nothing while it is not shown.
class ChangeList {
public:
    ChangeList(Editor& editor, Viewports& viewports) : editor_(editor), viewports_(viewports) {}

    void update();
    bool idle() const { return !comparing_.started(); }
    void draw();
    void annotate(Overlay& overlay, const View& view);

    bool shown = false;

private:
    /// The background thread's, while that runs.
    struct Commit {
        Path file;
        uint64_t generation = 0;
        std::string version;
        std::optional<Comparison> comparison;
    };
    /// Where a difference shows.
    struct Mark {
        Box bounds;
        NodePtr node;
        NodeRef ref;  ///< In the document, or `root` for a ghost of what was.
        Ink ink;
    };
    struct Found {
        std::string error;
        bool is_committed = false;
        Map before, after;
        std::vector<std::string> of_header;
        std::vector<Difference> differences;
        std::vector<Mark> marks;
        std::map<Ink, size_t> counts;
    };

    /// Nothing if neither the map nor the commit is new.
    static std::optional<Found> compare(Commit& commit, const Map& map, bool is_edited, bool asks_git);
    void show(std::optional<Found> found);
    void draw_row(size_t row);
    void select_all();

    Editor& editor_;
    Viewports& viewports_;
    Commit commit_;
    Background<std::optional<Found>> comparing_;
    std::optional<Found> found_;
    Watch map_watch_;
    std::chrono::steady_clock::time_point asked_git_;
    std::optional<Difference> chosen_;
    std::map<size_t, std::vector<std::string>> details_;  ///< Of the rows that have been on screen.
    std::map<ViewKind, std::pair<View, std::vector<const Mark*>>> in_view_;
};

}  // namespace trowel
