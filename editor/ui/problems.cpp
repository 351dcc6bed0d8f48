#include "editor/ui/problems.h"

#include <fmt/format.h>

#include "editor/ui/widgets.h"
#include "engine/commands/selecting.h"
#include "engine/core/text.h"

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
        merge();
    }
    if (is_new) {
        checked_.clear();
        clear_reported();
    }
    const auto catalog = editor_.materials->loader().catalog();
    if (map_watch_.changed(editor_, document.state())) due_ = now + std::chrono::milliseconds(is_new ? 0 : 600);
    if (std::exchange(catalog_, catalog) != catalog) due_ = now;
    if (!due_ || !catalog_ || checking_.started() || document.previewing()) return;
    if (now < *due_) return editor_.redraw_in(std::chrono::duration<double>(*due_ - now).count());
    due_.reset();
    checking_.start([map = document.map(), file = document.file(), catalog] { return check_map(map, file, *catalog); },
                    editor_.wake);
}

void Problems::merge() {
    found_ = reported_;
    for (const Problem& problem : checked_)
        if (!has_message(reported_, problem.message)) found_.push_back(problem);
    by_node_.clear();
    for (size_t k = 0; k < found_.size(); ++k) by_node_.try_emplace(found_[k].node, k);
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
    if (found_.empty()) return;
    tooltip(
        "Poor brushes, missing materials and prefabs, and what the last build or Godot reported. Click to list them.");
    if (ImGui::IsItemClicked()) ImGui::OpenPopup("problems");
    ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - px(10)}, ImGuiCond_Always, {1, 1});
    ImGui::SetNextWindowSizeConstraints({px(720), 0}, {px(720), px(360)});
    if (!ImGui::BeginPopup("problems")) return;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(found_.size())); clipper.Step();) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const Problem& problem = found_[row];
            ImGui::PushID(row);
            if (list_row(problem.message, "", false, problem.is_error ? theme::error : theme::text) &&
                editor_.document().map().contains(problem.node)) {
                select_from_list(editor_, problem.node);
                editor_.invoke("view.focus");
            }
            tooltip(problem.message);
            ImGui::PopID();
        }
    }
    ImGui::EndPopup();
}

void select_from_list(Editor& editor, NodeRef ref, bool adding) {
    Document& document = editor.document();
    const Selection& old = document.selection();
    const Selection within{.open_group = group_around(document.map(), ref)};
    std::vector<NodeRef> objects = objects_for(document, ref, within.open_group);
    if (objects.empty() && document.map().kind(ref) != NodeKind::layer)
        return editor.workspace.say("That is hidden or locked, so it cannot be selected.", true);
    if (adding && old.open_group == within.open_group) {
        std::vector<NodeRef> toggled;
        std::ranges::set_symmetric_difference(old.objects, within.of_objects(objects).objects,
                                              std::back_inserter(toggled));
        objects = std::move(toggled);
    }
    document.select(within.of_objects(std::move(objects)));
}

}  // namespace trowel
