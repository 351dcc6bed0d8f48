#include "engine/document/journal_format.h"
#include "engine/map/edit_builder.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_journal(const Table& table, const Path&, uint64_t seed) {
    Map map = make_city(100000, seed);
    std::string journal;
    table.add("100,000 brushes: first record", milliseconds([&] { journal = new_journal(map, {}); }, {}, 3));
    table.add("100,000 brushes: its size", journal.size() / 1000.0, {.is_time = false, .unit = " kB"});
    table.add("100,000 brushes: recovery", milliseconds([&] { checked(read_journal(journal)); }, {}, 3));
    std::vector<Map> snapshots;
    table.add("100,000 brushes: snapshot, on the interface's thread", milliseconds([&] { snapshots.push_back(map); }));
    const auto time_edit = [&](const std::string& name, Edit edit) {
        const Map before = map;
        map.apply(std::move(edit));
        table.add(name, milliseconds([&] { journal = journal_record(before, map, {}); }));
        table.add(name + ", size", journal.size() / 1000.0, {.is_time = false, .unit = " kB"});
    };
    const auto moving = [&](NodeRef ref) {
        EditBuilder builder(map);
        builder.transform(std::array{ref}, Transform::move({16, 0, 0}), Alignment::locked);
        return builder.finish();
    };
    NodeRef brush = map.next_ref() / 2;
    while (map.kind(brush) != NodeKind::brush) ++brush;
    time_edit("One of them moved", moving(brush));

    Terrain ground{.resolution = {2049, 2049}};
    ground.heights.grow(2049 * 2049);
    for (size_t k = 0; k < ground.heights.size(); ++k) ground.heights.edit(k) = std::sin(k * 0.01f) * 99;
    const NodeRef ref = map.next_ref();
    time_edit("A terrain of 2,049 x 2,049 added",
              {{{ref, seal({.id = map.next_id(), .content = ground}), map.first_child(root)}}});
    for (int k = 0; k < 64 * 64; ++k) ground.heights.edit(ground.index(900 + k % 64, 900 + k / 64)) += 3;
    time_edit("A dab of 64 x 64 points on it", {{{ref, seal({.id = map.node(ref).id, .content = ground})}}});
}

}  // namespace trowel::bench
