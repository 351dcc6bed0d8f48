#include <fmt/format.h>

#include <set>

#include "engine/core/process.h"
#include "engine/map/edit_builder.h"
#include "engine/project/any_map.h"
#include "tests/engine/commands/random_sequence.h"

namespace trowel::test {
namespace {

/// Returns the commands that were not always refused.
std::set<std::string> run_random_commands(const Path& file, int count, uint64_t seed) {
    Map map = must(load_any_map(file)).map;
    std::vector<NodeRef> flawed;
    map.for_each_below(root, [&](NodeRef ref) {
        if (is_flawed(map.node(ref))) flawed.push_back(ref);
    });
    EditBuilder builder(map);
    builder.remove(flawed);
    map.apply(builder.finish());

    const Document start(map, file);
    const std::string saved = saved_text(map);
    const CommandTable table = headless_commands();
    std::set<std::string> accepted;
    for (; count > 0; ++seed) {
        CAPTURE(file, seed);
        Sequence sequence(table, start, seed);
        const std::string fault = sequence.run(saved);
        const Path script =
            installed_program("trowel").replace_filename(fmt::format("{}_{}.lua", file.stem().string(), seed));
        if (!fault.empty()) must(write_file(script, sequence.script));
        INFO("trowel-cli run does it again with " << script);
        CHECK(fault == "");  // NOLINT(readability-container-size-empty): this way the fault is shown.
        count -= sequence.done + !fault.empty();
        accepted.merge(sequence.accepted);
    }
    return accepted;
}

Path demo() {
    return data_folder() / "demo/maps/courtyard.gtm";
}

std::vector<Path> sample_levels() {
    return {samples("gtm") / "basic.gtm", samples("gtm") / "meshes.gtm", samples("map") / "librequake_e0m1.map",
            samples("map") / "quake2_lobby.map", samples("map") / "qodot_group_hierarchy.map"};
}

}  // namespace

TEST_CASE("random commands keep the demo's brushes valid, and undo and redo to the same bytes", "[commands]") {
    run_random_commands(demo(), 1000, 1);
}

TEST_CASE("random commands keep the samples' brushes valid, and undo and redo to the same bytes", "[commands]") {
    for (const Path& level : sample_levels()) run_random_commands(level, 150, 1);
}

TEST_CASE("100,000 random commands", "[.soak]") {
    std::set<std::string> accepted = run_random_commands(demo(), 50000, 1000);
    for (const Path& level : sample_levels()) accepted.merge(run_random_commands(level, 10000, 1000));
    const CommandTable table = headless_commands();
    for (const Command& command : table.all())
        if ((command.documents & map_document) && !accepted.contains(command.id))
            WARN(command.id << " was always refused");
}

}  // namespace trowel::test
