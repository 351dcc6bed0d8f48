#include "engine/core/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <thread>

#include "engine/core/long_work.h"

namespace trowel {

void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) {
    if (count <= grain) return work(0, count);
    // Ranges are kept short, since progress is shown and Cancel is heard only between them.
    constexpr size_t most_ranges = 128;
    const tbb::blocked_range<size_t> all(0, count, std::max(grain, count / most_ranges));
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<size_t> done = 0;
    thread_local int depth = 0;
    const bool is_outermost = depth == 0;
    const auto run = [&](const tbb::blocked_range<size_t>& range) {
        if (std::this_thread::get_id() == caller) is_outermost ? note_progress(done, count) : checkpoint();
        struct Nested {
            Nested() { ++depth; }
            ~Nested() { --depth; }
        } const nested;
        work(range.begin(), range.end());
        done += range.size();
    };
    // Isolated, so that a waiting interface thread never picks up a background job's long task.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(all, run, tbb::simple_partitioner()); });
    if (is_outermost) note_progress(count, count);
}

}  // namespace trowel
