#include "editor/ui/problems.h"

#include <fmt/format.h>

#include "editor/ui/widgets.h"
#include "engine/commands/selecting.h"
#include "engine/core/text.h"
#include "engine/map/model_value.h"
#include "engine/versions/conflicts.h"

namespace trowel {
namespace {

/// A game can report something new on every frame.
constexpr size_t most_reported = 200;

bool has_message(std::span<const Problem> problems, const std::string& message) {
    return std::ranges::count(problems, message, &Problem::message) > 0;
}

}  // namespace

void Problems::update() {
    const Document& document = editor_.document();
    const auto now = std::chrono::steady_clock::now();
    const bool is_new = std::exchange(generation_, editor_.generation) != editor_.generation;
    if (checking_.finished() || (is_new && checking_.started())) {
        checked_ = checking_.take();
        checked_state_ = checking_state_;
        merge();
    }
    if (is_new) {
        checked_.clear();
        checked_state_.reset();
        clear_reported();
        if (!conflicts_in(document.map().header().properties).empty()) {
            listed = true;
            editor_.raised_panel = "Problems";
        }
    }
    const auto catalog = editor_.materials->loader().catalog();
    if (map_watch_.changed(editor_, document.state()))
        due_ = now + std::chrono::milliseconds(is_new || listed ? 0 : 600);
    if (std::exchange(catalog_, catalog) != catalog) due_ = now;
    if (!due_ || !catalog_ || checking_.started() || document.previewing()) return;
    if (now < *due_) return editor_.redraw_in(std::chrono::duration<double>(*due_ - now).count());
    due_.reset();
    checking_state_ = document.state();
    checking_.start(
        [this, map = document.map(), file = document.file(), catalog] {
            return map.header().model ? map.header().model->problems() : checker_.check(map, file, *catalog);
        },
        editor_.wake);
}

void Problems::merge() {
    found_ = reported_;
    for (const Problem& problem : checked_)
        if (!has_message(reported_, problem.message)) found_.push_back(problem);
    by_node_.clear();
    counts_ = {{Fault::conflict, 0}};
    for (size_t k = 0; k < found_.size(); ++k) {
        by_node_.try_emplace(found_[k].node, k);
        ++counts_[found_[k].fault];
    }
}

bool Problems::report(const Problem& problem) {
    // A warning that the check has found too should go as soon as it is put right, not at the next build.
    if (!problem.is_error && has_message(checked_, problem.message)) return false;
    if (has_message(reported_, problem.message)) return false;
    if (reported_.size() == most_reported) reported_.erase(reported_.begin());
    reported_.push_back(problem);
    merge();
    return true;
}

void Problems::clear_reported() {
    reported_.clear();
    merge();
}

const Problem* Problems::of(NodeRef ref) const {
    const auto found = by_node_.find(ref);
    return found == by_node_.end() ? nullptr : &found_[found->second];
}

std::string Problems::badge_text() const {
    return found_.empty() ? fmt::format("{} No problems", icon::fine)
                          : fmt::format("{} {}", icon::warning, counted(found_.size(), "problem"));
}

void Problems::draw_badge() {
    label(badge_text(), found_.empty() ? theme::muted : theme::warning);
    tooltip("Bad brushes, broken links, missing files, and what the last build or Godot reported. Click to list them.");
    if (ImGui::IsItemClicked()) editor_.invoke("view.problems");
}

bool select_from_list(Editor& editor, NodeRef ref, bool adding) {
    Document& document = editor.document();
    const Selection& old = document.selection();
    const Selection within{.open_group = group_around(document.map(), ref)};
    std::vector<NodeRef> objects = objects_for(document, ref, within.open_group);
    if (!is_editable(document.map(), ref, root)) {
        editor.workspace.say(document.map().cordoned_off(ref) ? "That is outside the cordon, so it cannot be selected."
                                                              : "That is hidden or locked, so it cannot be selected.",
                             true);
        return false;
    }
    if (adding && old.open_group == within.open_group) {
        std::vector<NodeRef> toggled;
        std::ranges::set_symmetric_difference(old.objects, within.of_objects(objects).objects,
                                              std::back_inserter(toggled));
        objects = std::move(toggled);
    }
    document.select(within.of_objects(std::move(objects)));
    return true;
}

}  // namespace trowel
