#pragma once

#include <unordered_map>

#include "engine/map/map.h"

namespace trowel {

/// The lines of a map's tree, of which some branches are folded. They are kept in runs of siblings, so that following
/// an edit walks only the runs that it touches.
class TreeRows {
public:
    struct Row {
        NodeRef ref;
        int depth;
    };
    using Test = std::function<bool(NodeRef)>;

    /// A node has a row if `is_wanted`, or if one below it has. The tests must answer as they did before, but for the
    /// nodes that have changed or been given to `forget`.
    void follow(const Map& map, const Test& is_expanded, const Test& is_wanted);
    /// The rows must not be read until the next `follow`.
    void forget(NodeRef ref);

    size_t size() const { return size_; }
    Row operator[](size_t index) const;
    /// `size()` if it has no row.
    size_t place_of(NodeRef ref) const;

private:
    /// Siblings whose children are not listed, or else one whose are.
    struct Run {
        std::vector<NodeRef> wanted;
        NodeRef last = root;
        int depth = 0;
        size_t start = 0;  ///< Its first row, if it is listed.
    };

    Map seen_;
    std::unordered_map<NodeRef, Run> runs_;  ///< By first sibling. Those in folded branches are kept too.
    std::vector<NodeRef> run_of_;            ///< By node: the run that it was last put into.
    std::vector<const Run*> listed_;
    size_t size_ = 0;
};

}  // namespace trowel
