#include "editor/ui/outliner.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/widgets.h"
#include "engine/commands/node_search.h"
#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "engine/commands/selecting.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr std::array<const char*, 9> kind_icons = {icon::layer,    icon::group,   icon::entity,
                                                   icon::instance, icon::brush,   icon::mesh,
                                                   icon::terrain,  icon::scatter, icon::unknown};

float row_height() {
    return ImGui::GetTextLineHeight() + px(6);
}

/// A plain brush or mesh has no name, so its first material tells it from the others.
std::string aside_of(const Node& node) {
    const Polygons* shape = node.polygons();
    return shape && !shape->faces.empty() ? shape->faces[0].material.str() : "";
}

}  // namespace

bool Outliner::is_expanded(NodeRef ref) const {
    return !filter_.empty() || toggled_.contains(ref) != (editor_.document().map().kind(ref) == NodeKind::layer);
}

void Outliner::list_rows() {
    const Map& map = editor_.document().map();
    NodeSearch search(filter_);
    rows_.clear();
    const auto list = [&](const auto& self, NodeRef parent, int depth) -> void {
        for (NodeRef ref = map.first_child(parent); ref != root; ref = map.next_sibling(ref)) {
            rows_.push_back({ref, depth});
            if (map.has_children(ref) && is_expanded(ref)) self(self, ref, depth + 1);
            if (!filter_.empty() && rows_.back().ref == ref && !search.matches(map.node(ref))) rows_.pop_back();
        }
    };
    list(list, root, 0);
    rows_outdated_ = false;
}

void Outliner::reveal_selection() {
    const Document& document = editor_.document();
    const Selection& selection = document.selection();
    if (selection.empty()) return;
    scroll_to_ = selection.objects.empty() ? selection.faces.front().node : selection.objects.front();
    for (NodeRef ref = document.map().parent(scroll_to_); ref != root; ref = document.map().parent(ref)) {
        if (is_expanded(ref)) continue;
        if (!toggled_.erase(ref)) toggled_.insert(ref);
        rows_outdated_ = true;
    }
}

void Outliner::draw() {
    const Document& document = editor_.document();
    heading("Outliner");
    rows_outdated_ |= search_box("Filter", filter_);
    tooltip("By name, class, material or key=value");
    if (document_watch_.changed(editor_, 0)) {
        toggled_.clear();
        rows_outdated_ = true;
    }
    if (!document.previewing()) {
        rows_outdated_ |= map_watch_.changed(editor_, document.state());
        if (selection_watch_.changed(editor_, document.selection_revision())) reveal_selection();
    }
    if (rows_outdated_) list_rows();

    ImGui::BeginChild("rows");
    if (const NodeRef wanted = std::exchange(scroll_to_, root); wanted != root) {
        const auto row = std::ranges::find(rows_, wanted, &Row::ref);
        const float y = static_cast<float>(row - rows_.begin()) * row_height(), from_top = y - ImGui::GetScrollY();
        if (row != rows_.end() && (from_top < 0 || from_top > ImGui::GetWindowHeight() - row_height()))
            ImGui::SetScrollY(y - ImGui::GetWindowHeight() / 2);
    }
    if (rows_.empty()) wrapped("Nothing matches.", theme::muted);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(rows_.size()), row_height()); clipper.Step();)
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(row);
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void Outliner::draw_row(size_t index) {
    Document& document = editor_.document();
    const Map& map = document.map();
    const auto [ref, depth] = rows_[index];
    const ImVec2 min = ImGui::GetCursorScreenPos(),
                 size(std::max(ImGui::GetContentRegionAvail().x, 1.0f), row_height());
    ImGui::PushID(static_cast<int>(ref));
    ImGui::InvisibleButton("row", size);
    ImGui::PopID();
    if (!map.contains(ref)) return;

    const NodePtr node = map.shared(ref);
    // A brush entity is selected through its brushes.
    const bool through_brushes = map.kind(ref) == NodeKind::entity && map.has_children(ref);
    const bool hovered = ImGui::IsItemHovered();
    const bool selected = document.selection().covers(map, through_brushes ? map.first_child(ref) : ref);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (selected || hovered) draw.AddRectFilled(min, min + size, selected ? theme::accent_wash : theme::raised, px(4));

    // Columns, from the left: the arrow, the icon, the name; from the right: the eye, the lock, a warning.
    const float column = px(20), arrow = px(14) * static_cast<float>(depth), eye = size.x - column, lock = eye - column;
    const auto put = [&](float x, ImU32 color, const std::string& text) {
        draw.AddText(min + ImVec2(x, px(3)), color, text.c_str());
    };
    const ImU32 ink = !is_editable(map, ref, root)    ? theme::muted
                      : document.selection().has(ref) ? theme::accent
                                                      : theme::text;
    if (map.has_children(ref)) put(arrow, theme::muted, is_expanded(ref) ? icon::expanded : icon::collapsed);
    const auto* layer = node->as<Layer>();
    put(arrow + column - px(2),
        layer ? IM_COL32(layer->color >> 24, layer->color >> 16 & 255, layer->color >> 8 & 255, 255) : theme::muted,
        kind_icons[node->content.index()]);
    float end = size.x;
    if (hovered || node->hidden) put(end = eye, theme::muted, node->hidden ? icon::hidden : icon::shown);
    if (hovered || node->locked) put(end = lock, theme::muted, node->locked ? icon::lock : icon::unlocked);
    const Problem* problem = problems_.of(ref);
    if (problem) put(end -= column, problem->is_error ? theme::error : theme::warning, icon::warning);
    const float start = arrow + 2 * column;
    const std::string name = elided(display_name(*node), end - start);
    put(start, ink, name);
    const float aside = start + ImGui::CalcTextSize(name.c_str()).x + px(8);
    put(aside, theme::muted,
        elided(layer && layer->omit_from_export ? "omitted" : aside_of(*node), end - aside - px(2), true));

    const float x = ImGui::GetMousePos().x - min.x;
    if (hovered && x >= lock) {
        tooltip(x >= eye ? (node->hidden ? "Show" : "Hide") : (node->locked ? "Unlock" : "Lock"));
    } else if (hovered) {
        tooltip(problem ? problem->message : fmt::format("{}, node {}", display_name(*node), node->id));
    }
    if (!ImGui::IsItemClicked()) return;
    if (x >= lock) {
        bool Node::* flag = x >= eye ? &Node::hidden : &Node::locked;
        document.commit(flag_step(map, std::array{ref}, flag, !(*node.*flag)));
    } else if (map.has_children(ref) && x < arrow + column) {
        if (!toggled_.erase(ref)) toggled_.insert(ref);
        rows_outdated_ = true;
    } else {
        click_row(index);
    }
}

void Outliner::click_row(size_t index) {
    Document& document = editor_.document();
    const auto start = static_cast<size_t>(std::ranges::find(rows_, range_start_, &Row::ref) - rows_.begin());
    if (ImGui::IsMouseDoubleClicked(0)) {
        editor_.invoke("view.focus");
    } else if (ImGui::GetIO().KeyShift && start < rows_.size()) {
        std::vector<NodeRef> objects;
        for (size_t row = std::min(start, index); row <= std::max(start, index); ++row)
            if (document.map().kind(rows_[row].ref) != NodeKind::layer)
                std::ranges::copy(objects_for(document, rows_[row].ref, document.selection().open_group),
                                  std::back_inserter(objects));
        document.select(document.selection().of_objects(std::move(objects)));
    } else {
        range_start_ = rows_[index].ref;
        select_from_list(editor_, range_start_, ImGui::GetIO().KeyCtrl);
    }
    selection_watch_.changed(editor_, document.selection_revision());  // The row is in view already.
}

}  // namespace trowel
