#pragma once

#include <imgui.h>

#include <unordered_set>

#include "editor/ui/problems.h"
#include "editor/ui/tree_rows.h"
#include "engine/map/node_marks.h"

namespace trowel {

/// The tree of layers, groups and objects. It mirrors the selection both ways.
class Outliner {
public:
    Outliner(Editor& editor, const Problems& problems);

    void draw();
    /// Of the selected objects, else the open group, else the layer that was clicked or is current.
    void start_renaming();

private:
    using Row = TreeRows::Row;

    static float indent_of(const Row& row);
    bool is_expanded(NodeRef ref) const;
    void toggle(NodeRef ref);
    void forget_rows();
    void list_rows();
    void reveal(NodeRef ref);
    void follow_document();
    void draw_header();
    void draw_row(size_t index);
    /// Returns how far from the row's left the name starts.
    float paint_row(const Row& row, ImVec2 min, ImVec2 size, bool hovered);
    std::string tooltip_of(NodeRef ref) const;
    void click_row(size_t index, float x, float width);
    void draw_name_field(float width);

    // In outliner_actions.cpp.
    void offer_drag(NodeRef ref);
    void take_drop(const Row& row, ImVec2 min, ImVec2 size);
    void draw_menu();
    void draw_layer_menu(NodeRef layer);

    Editor& editor_;
    const Problems& problems_;
    std::string filter_, matched_filter_;
    std::optional<NodeMarks> matches_;
    std::unordered_set<NodeRef> toggled_;  ///< Layers start expanded and everything else collapsed.
    std::vector<NodeRef> toggled_lately_;  ///< Since the rows were listed.
    const Document* toggled_in_ = nullptr;
    TreeRows rows_;
    bool rows_outdated_ = true;
    Watch document_watch_, tree_watch_, map_watch_, selection_watch_;
    NodeRef scroll_to_ = root, range_start_ = root;
    NodeRef clicked_layer_ = root;  ///< Until the selection changes.

    std::vector<NodeRef> renaming_;  ///< The first has the field.
    std::string new_name_;
    int frames_renaming_ = 0;
    std::vector<NodeRef> dragged_;
    NodeRef menu_node_ = root;
    bool opens_menu_ = false;
    glm::vec3 layer_color_{0};
};

}  // namespace trowel
