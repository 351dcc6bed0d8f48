#pragma once

#include <functional>

namespace trowel {

/// Calls `work(begin, end)` on ranges that together cover 0 to `count`, on all cores. Up to `grain` items are done on
/// the calling thread alone. Any more, and it may throw as `checkpoint` does in long_work.h.
void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work);

template <class Work>
void parallel_for(size_t count, size_t grain, const Work& work) {
    parallel_ranges(count, grain, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) work(index);
    });
}

}  // namespace trowel
