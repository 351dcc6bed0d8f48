#pragma once

#include "editor/ui/background.h"
#include "editor/ui/editor.h"
#include "engine/document/check.h"

namespace trowel {

/// Checks the map in the background once it has been left alone for a moment, and lists what was found.
class Problems {
public:
    explicit Problems(Editor& editor) : editor_(editor) {}

    void update();
    bool idle() const { return !due_ && !checking_.started(); }
    /// Whether the list is that of the map as it is now, so that its fixes can be trusted.
    bool up_to_date() const { return checked_state_ == editor_.document().state(); }
    const std::vector<Problem>& all() const { return found_; }
    size_t count(Fault fault) const { return counts_.at(fault); }
    /// The first problem of a node, or null.
    const Problem* of(NodeRef ref) const;

    /// Lists a problem from a build or a running game until `clear_reported`. Returns false if it is not news.
    bool report(const Problem& problem);
    void clear_reported();

    /// The status bar's badge. A click on it opens the list.
    std::string badge_text() const;
    void draw_badge();

    bool listed = false;

private:
    void merge();

    Editor& editor_;
    Watch map_watch_;
    std::shared_ptr<const MaterialCatalog> catalog_;
    std::optional<std::chrono::steady_clock::time_point> due_;
    Checker checker_;  ///< The background thread's, while that runs.
    Background<std::vector<Problem>> checking_;
    uint64_t checking_state_ = 0;
    std::optional<uint64_t> checked_state_;
    uint64_t generation_ = 0;  ///< Of the document that is being checked.
    std::vector<Problem> checked_, reported_;
    std::vector<Problem> found_;  ///< Both, without repeats.
    std::unordered_map<NodeRef, size_t> by_node_;
    std::map<Fault, size_t> counts_;
};

/// Selects a node from a list, opening the group that it is in. `adding` toggles it instead.
/// Says why, and returns false, if it cannot be selected.
bool select_from_list(Editor& editor, NodeRef ref, bool adding = false);

}  // namespace trowel
