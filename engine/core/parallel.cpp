#include "engine/core/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace trowel {

void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) {
    if (count <= grain) return work(0, count);
    // Isolated, so that a waiting interface thread never picks up a background job's long task.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain),
                          [&](const tbb::blocked_range<size_t>& range) { work(range.begin(), range.end()); });
    });
}

}  // namespace trowel
