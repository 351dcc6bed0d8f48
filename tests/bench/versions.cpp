#include "engine/map/edit_builder.h"
#include "engine/versions/diff.h"
#include "engine/versions/merge.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// Moves every 100th brush from `first` on, deletes the next one, and adds a copy.
Map branch_of(Map map, size_t first) {
    EditBuilder builder(map);
    std::vector<NodeRef> moved, removed;
    size_t count = 0;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::brush) return;
        const size_t place = count++ % 100;
        if (place == first) moved.push_back(ref);
        if (place == first + 1) removed.push_back(ref);
    });
    builder.copy(map, moved, Vec3(0, 512, 0), Alignment::locked, [&](NodeRef ref) { return map.parent(ref); });
    builder.transform(moved, Transform::move({16, 0, 0}), Alignment::locked);
    builder.remove(removed);
    map.apply(builder.finish());
    return map;
}

}  // namespace

void time_versions(const Table& table, const Path& folder, uint64_t seed) {
    const std::array<Path, 3> files = {folder / "base.gtm", folder / "ours.gtm", folder / "theirs.gtm"};
    {
        const Map city = make_city(100000, seed);
        for (size_t k = 0; k < 3; ++k)
            checked(save_map(k == 0 ? city : branch_of(city, 10 * k), files[k], Encoding::binary, Backup::none));
    }
    std::array<Map, 3> maps;
    const auto read_all = [&] {
        for (size_t k = 0; k < 3; ++k) maps[k] = checked(load_map(files[k])).map;
    };
    table.add("Read three versions of 100,000 brushes", milliseconds(read_all, [&] { maps = {}; }, 3));
    read_all();
    table.add("Diff two, with 3,000 changes", milliseconds([&] { describe_differences(maps[0], maps[1]); }));
    Map merged;
    table.add("Merge them, with 3,000 changes a side",
              milliseconds([&] { merged = checked(merge_maps(maps[0], maps[1], maps[2])).map; }));
    table.add("Write the result", milliseconds([&] { checked(write_map(merged, Encoding::binary)); }, {}, 3));
    table.add("Print one as text for git", milliseconds([&] { outline_of(maps[0]); }, {}, 3));
    Comparison comparison(maps[0]);
    comparison.with(maps[1]);
    table.add("Compare again with the last commit", milliseconds([&] { comparison.with(maps[1]); }));
}

}  // namespace trowel::bench
