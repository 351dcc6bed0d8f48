// The outliner's drag and drop, and its context menu.

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/outliner.h"
#include "editor/ui/widgets.h"
#include "engine/commands/layers.h"
#include "engine/commands/organisation.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr const char* rows_payload = "rows";

bool is_selected(const Document& document, NodeRef ref) {
    const Map& map = document.map();
    return document.selection().has(is_brush_entity(map, ref) ? map.first_child(ref) : ref);
}

/// In the order of the outliner, rather than that in which they were made.
std::vector<NodeRef> in_tree_order(const Map& map, const std::vector<NodeRef>& refs) {
    const Selection wanted = Selection().of_objects(refs);
    std::vector<NodeRef> ordered;
    map.for_each_below(root, [&](NodeRef ref) {
        if (wanted.has(ref)) ordered.push_back(ref);
    });
    return ordered;
}

void scroll_near_edges(Editor& editor) {
    const float from_top = ImGui::GetMousePos().y - ImGui::GetWindowPos().y, margin = px(20);
    const float past = from_top - std::clamp(from_top, margin, std::max(margin, ImGui::GetWindowHeight() - margin));
    const float scroll =
        std::clamp(ImGui::GetScrollY() + std::round(past * std::min(ImGui::GetIO().DeltaTime, 0.05f) * 40), 0.0f,
                   ImGui::GetScrollMaxY());
    if (scroll == ImGui::GetScrollY()) return;
    ImGui::SetScrollY(scroll);
    editor.redraw_in(0);
}

}  // namespace

void Outliner::offer_drag(NodeRef ref) {
    if (!ImGui::GetDragDropPayload()) dragged_.clear();
    if (!ImGui::BeginDragDropSource()) return;
    const Document& document = editor_.document();
    const Map& map = document.map();
    if (dragged_.empty()) {
        const bool alone = !is_selected(document, ref) || (document.selection().objects.size() == 1);
        dragged_ =
            alone ? std::vector{ref} : in_tree_order(map, with_entities(map, document.selection(), Brushes::all));
    }
    ImGui::SetDragDropPayload(rows_payload, nullptr, 0);
    label(dragged_.size() == 1 ? display_name(map.node(ref)) : counted(dragged_.size(), "object"));
    ImGui::EndDragDropSource();
}

void Outliner::take_drop(const Row& row, ImVec2 min, ImVec2 size) {
    if (dragged_.empty() || !ImGui::BeginDragDropTarget()) return;
    const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(rows_payload, ImGuiDragDropFlags_AcceptPeekOnly);
    const bool dropped = payload && payload->IsDelivery();
    ImGui::EndDragDropTarget();
    Document& document = editor_.document();
    const Map& map = document.map();
    if (!payload || !std::ranges::all_of(dragged_, [&](NodeRef ref) { return map.contains(ref); })) return;
    scroll_near_edges(editor_);

    // The middle of a row that can hold things means into it; its edges, and other rows, mean beside it.
    const float y = (ImGui::GetMousePos().y - min.y) / size.y;
    const bool moves_layer = map.kind(dragged_[0]) == NodeKind::layer, on_layer = row.depth == 0;
    const bool holds = map.has_children(row.ref) || map.kind(row.ref) == NodeKind::group;
    const bool into = !moves_layer && (on_layer || (holds && y > 0.25f && (y < 0.75f || is_expanded(row.ref))));
    NodeRef beside = row.ref;
    while (moves_layer && map.parent(beside) != root) beside = map.parent(beside);
    const bool above = y < 0.5f && beside == row.ref;
    const NodeRef parent = into ? row.ref : map.parent(beside), before = into    ? root
                                                                         : above ? beside
                                                                                 : map.next_sibling(beside);
    if (into && dragged_ == std::vector{row.ref}) return;

    const ImU32 color = moves_layer || check_reparent(map, dragged_, parent) ? theme::accent : theme::error;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (into) {
        draw.AddRect(min, min + size, color, px(4), 0, px(1.5f));
    } else {
        const ImVec2 start = min + ImVec2(moves_layer ? 0 : indent_of(row) + px(16), above ? 0 : size.y - px(2));
        draw.AddRectFilled(start, {min.x + size.x, start.y + px(2)}, color);
    }
    if (!dropped) return;
    editor_.workspace.commit("Moving", [&] {
        return moves_layer ? layer_order_step(map, dragged_[0], before)
                           : reparent_step(map, document.selection(), dragged_, parent, before);
    });
    if (into && !is_expanded(parent)) toggle(parent);
}

void Outliner::draw_menu() {
    Document& document = editor_.document();
    const Map& map = document.map();
    const bool on_layer = map.contains(menu_node_) && map.kind(menu_node_) == NodeKind::layer;
    if (std::exchange(opens_menu_, false) &&
        (on_layer || is_selected(document, menu_node_) || select_from_list(editor_, menu_node_))) {
        ImGui::OpenPopup("row menu");
        follow_document();
        clicked_layer_ = on_layer ? menu_node_ : root;
    }
    if (!ImGui::BeginPopup("row menu")) return void(menu_node_ = root);
    command_item(editor_, "rename.start");
    if (on_layer) {
        draw_layer_menu(menu_node_);
    } else if (map.contains(menu_node_)) {
        std::vector<std::string_view> ids = {"view.focus", "", "group"};
        if (map.kind(menu_node_) == NodeKind::group) ids.insert(ids.end(), {"ungroup", "group.open"});
        ids.emplace_back("link.duplicate");
        if (!map.linked_copies(menu_node_).empty()) ids.insert(ids.end(), {"link.select", "link.unlink"});
        if (map.kind(menu_node_) == NodeKind::entity)
            ids.insert(ids.end(), {"entity.select_targets", "entity.select_sources"});
        if (map.kind(menu_node_) == NodeKind::instance) ids.insert(ids.end(), {"prefab.open", "prefab.explode"});
        ids.insert(ids.end(), {"prefab.make", "", "hide", "isolate", "lock", "", "delete"});
        for (const std::string_view id : ids) id.empty() ? ImGui::Separator() : command_item(editor_, id);
    }
    ImGui::EndPopup();
}

void Outliner::draw_layer_menu(NodeRef layer) {
    Document& document = editor_.document();
    const NodePtr node = document.map().shared(layer);
    const auto item = [&](const char* text, const char* id, bool checked = false) {
        const Command& command = *editor_.commands.find(id);
        if (ImGui::MenuItem(text, nullptr, checked, static_cast<bool>(precondition(command, document))))
            editor_.invoke(id, {{"id", static_cast<double>(node->id)}});
    };
    if (ImGui::BeginMenu("Colour")) {
        const uint32_t old = node->as<Layer>()->color;
        if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseReleased(0))
            layer_color_ = glm::vec3(old >> 24, old >> 16 & 255, old >> 8 & 255) / 255.0f;
        ImGui::SetNextItemWidth(px(180));
        ImGui::ColorPicker3(
            "##colour", &layer_color_.x,
            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_DisplayHex);
        const glm::uvec3 bytes(glm::round(layer_color_ * 255.0f));
        if (!ImGui::IsMouseDown(0))
            document.commit(
                layer_color_step(document.map(), layer, bytes.r << 24 | bytes.g << 16 | bytes.b << 8 | (old & 255)));
        ImGui::EndMenu();
    }
    ImGui::Separator();
    item("Put New Objects Here", "layer.choose", document.current_layer() == layer);
    item("Move Selection Here", "layer.take_selection");
    item("Select All in Layer", "layer.select");
    ImGui::Separator();
    item("Hidden", "layer.hide", node->hidden);
    item("Locked", "layer.lock", node->locked);
    item("Omitted from Build", "layer.omit", node->as<Layer>()->omit_from_export);
    item("Isolate Layer", "layer.isolate");
    ImGui::Separator();
    item("Move Up", "layer.up");
    item("Move Down", "layer.down");
    item("Delete Layer", "layer.delete");
}

}  // namespace trowel
