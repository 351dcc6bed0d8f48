#include "editor/ui/tree_rows.h"

#include <algorithm>

namespace trowel {

void TreeRows::forget(NodeRef ref) {
    if (ref < run_of_.size()) runs_.erase(run_of_[ref]);
}

void TreeRows::follow(const Map& map, const Test& is_expanded, const Test& is_wanted) {
    constexpr int longest_run = 256;
    if (!runs_.empty())
        for (const NodeRef ref : map.differences_with_places(seen_)) forget(ref);
    seen_ = map;
    run_of_.resize(map.next_ref());
    listed_.clear();
    size_ = 0;
    const auto is_open = [&](NodeRef ref) { return map.has_children(ref) && is_expanded(ref); };
    const auto run_from = [&](NodeRef first) -> Run& {
        const auto [entry, is_new] = runs_.try_emplace(first);
        Run& run = entry->second;
        NodeRef ref = first;
        for (int length = 0; is_new && length < longest_run; ++length) {
            run_of_[run.last = ref] = first;
            if (is_open(ref) || is_wanted(ref)) run.wanted.push_back(ref);
            ref = map.next_sibling(ref);
            if (ref == root || is_open(first) || is_open(ref) || runs_.contains(ref)) break;
        }
        return run;
    };
    const auto list = [&](const auto& self, NodeRef parent, int depth) -> void {
        for (NodeRef ref = map.first_child(parent); ref != root;) {
            Run& run = run_from(ref);
            run.depth = depth;
            run.start = std::exchange(size_, size_ + run.wanted.size());
            if (!run.wanted.empty()) listed_.push_back(&run);
            if (is_open(ref)) {
                self(self, ref, depth + 1);
                if (listed_.back() == &run && !is_wanted(ref)) {
                    listed_.pop_back();
                    --size_;
                }
            }
            ref = map.next_sibling(run.last);
        }
    };
    list(list, root, 0);
}

TreeRows::Row TreeRows::operator[](size_t index) const {
    const Run& run = **(std::ranges::upper_bound(listed_, index, {}, &Run::start) - 1);
    return {run.wanted[index - run.start], run.depth};
}

size_t TreeRows::place_of(NodeRef ref) const {
    const auto entry = ref < run_of_.size() ? runs_.find(run_of_[ref]) : runs_.end();
    if (entry == runs_.end()) return size_;
    const Run& run = entry->second;
    const size_t place = run.start + (std::ranges::find(run.wanted, ref) - run.wanted.begin());
    return place < size_ && (*this)[place].ref == ref ? place : size_;
}

}  // namespace trowel
