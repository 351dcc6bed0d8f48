#pragma once

#include <algorithm>
#include <vector>

namespace trowel {

/// In rising order, without repeats.
template <class T>
std::vector<T> sorted_set(std::vector<T> items) {
    if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return items;
}

}  // namespace trowel
