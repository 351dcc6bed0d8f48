#pragma once

#include <algorithm>

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"
#include "engine/map/map.h"

namespace trowel {

/// Remembers which nodes pass a test, so that asking again costs only what has changed in the map, and touches no
/// node's memory.
class NodeMarks {
public:
    /// `on_all_cores` is for a test that several threads may call at once.
    NodeMarks(std::function<bool(const Node&)> test, bool on_all_cores)
        : test_(std::move(test)), grain_(on_all_cores ? 1024 : SIZE_MAX) {}

    void follow(const Map& map) {
        const Unstoppable throughout;
        const std::vector<NodeRef> changed = map.differences(seen_);
        marks_.resize(std::max(map.next_ref(), seen_.next_ref()));
        parallel_for(changed.size(), grain_,
                     [&](size_t k) { marks_[changed[k]] = map.contains(changed[k]) && test_(map.node(changed[k])); });
        seen_ = map;
    }
    bool has(NodeRef ref) const { return marks_[ref]; }
    bool has_any() const { return std::ranges::find(marks_, 1) != marks_.end(); }

private:
    std::function<bool(const Node&)> test_;
    size_t grain_;
    Map seen_;
    std::vector<uint8_t> marks_;
};

}  // namespace trowel
