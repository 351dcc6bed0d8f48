#pragma once

#include <unordered_set>

#include "editor/ui/problems.h"

namespace trowel {

/// The tree of layers, groups and objects. It mirrors the selection both ways.
class Outliner {
public:
    Outliner(Editor& editor, const Problems& problems) : editor_(editor), problems_(problems) {}

    void draw();

private:
    struct Row {
        NodeRef ref;
        int depth;
    };

    bool is_expanded(NodeRef ref) const;
    void list_rows();
    void reveal_selection();
    void draw_row(size_t index);
    void click_row(size_t index);

    Editor& editor_;
    const Problems& problems_;
    std::string filter_;
    std::unordered_set<NodeRef> toggled_;  ///< Layers start expanded and everything else collapsed.
    std::vector<Row> rows_;
    bool rows_outdated_ = true;
    Watch document_watch_, map_watch_, selection_watch_;
    NodeRef scroll_to_ = root, range_start_ = root;
};

}  // namespace trowel
