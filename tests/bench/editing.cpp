#include <fmt/format.h>

#include <fstream>
#include <random>
#include <sstream>

#include "editor/render/batches.h"
#include "engine/commands/command.h"
#include "engine/core/parallel.h"
#include "engine/core/process.h"
#include "engine/export/any_format.h"
#include "engine/project/any_map.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// In a process of its own, so that neither figure profits from memory that an earlier run left behind.
std::pair<double, double> cost_of_opening(const Path& file) {
    std::array<std::pair<double, double>, 3> runs;
    const Path note = file.parent_path() / "cost";
    for (auto& run : runs) {
        if (Process({installed_program("trowel-bench"), "--open", file}, {}, note).wait() != 0)
            throw std::runtime_error("opening " + file.string() + " failed");
        std::istringstream(checked(read_file(note))) >> run.first >> run.second;
    }
    std::ranges::sort(runs);
    return runs[1];
}

void time_picks(const Table& table, Document& document) {
    const std::vector<NodeRef> objects = selectable_objects(document.map(), root);
    const double sky = document.scene().index().bounds().max.y + 100;
    std::mt19937 random(1);
    std::vector<Ray> rays(10000);
    for (Ray& ray : rays) {
        const Vec3 target = document.scene().bounds(std::array{objects[random() % objects.size()]}).center();
        ray = {{target.x, sky, target.z}, {0, -1, 0}};
    }
    const NodeFilter editable = document.editable();
    size_t hits = 0;
    const double time = milliseconds([&] {
        hits = std::ranges::count_if(
            rays, [&](const Ray& ray) { return document.picker().nearest(ray, editable).has_value(); });
    });
    table.add(fmt::format("10,000 picks from above ({} hit)", hits == rays.size() ? "all" : std::to_string(hits)), time,
              {{{10000, 190}, {100000, 370}}, 5});
}

void pack_everything(const Scene& scene) {
    constexpr NodeRef nodes_per_chunk = 350;
    parallel_for(scene.map().next_ref() / nodes_per_chunk + 1, 1, [&](NodeRef chunk) {
        thread_local BatchPacker packer;
        thread_local PackedBatches packed;
        for (NodeRef ref = chunk * nodes_per_chunk; ref < (chunk + 1) * nodes_per_chunk; ++ref)
            if (scene.map().contains(ref)) packer.add(scene, ref);
        packer.finish(packed);
    });
}

}  // namespace

void print_cost_of_opening(const Path& file) {
    std::optional<Document> document;
    const double time = milliseconds([&] { document.emplace(checked(load_any_map(file)).map, file); }, {}, 1);
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    double kibibytes = 0;
    status >> kibibytes;
    fmt::print("{} {}\n", time, kibibytes / 1024);
}

void time_editing(const Table& table, const Map& map, const Path& folder) {
    const auto save = [&](const char* name, Encoding encoding) {
        return milliseconds([&] { checked(save_map(map, folder / name, encoding, Backup::keep)); }, {}, 3);
    };
    const double binary_save = save("binary.gtm", Encoding::binary), text_save = save("text.gtm", Encoding::text);
    const auto [binary_open, memory] = cost_of_opening(folder / "binary.gtm");
    table.add("Open, binary", binary_open, {{{10000, 370}, {100000, 5170}}, 10});
    table.add("Open, text", cost_of_opening(folder / "text.gtm").first, {{{10000, 370}, {100000, 5170}}, 3});
    const double map_save = milliseconds([&] { checked(save_any_map(map, {}, folder / "level.map")); }, {}, 1);
    table.add("Open, .map", cost_of_opening(folder / "level.map").first, {{{10000, 370}, {100000, 5170}}, 5});
    table.add("Export, .map", map_save, {{{10000, 86}, {100000, 1000}}, 2});
    table.add("Peak memory once open, binary", memory, {{{10000, 112}, {100000, 1081}}, 4, false});
    table.add("Save, binary", binary_save, {{{10000, 86}, {100000, 1000}}, 2});
    table.add("Save, text", text_save);

    Document document(checked(load_map(folder / "binary.gtm")).map);
    CommandTable commands;
    add_selection_commands(commands);
    add_transform_commands(commands);
    const auto select_all = [&] { checked(commands.run("select.all", document)); };
    const auto move = [&] { checked(commands.run("move", document, {{"by", Vec3(16, 0, 16)}})); };
    const auto undo = [&] { document.undo(); };
    table.add("Select all", milliseconds(select_all, undo), {{{10000, 4.8}, {100000, 77}}, 40});
    select_all();
    table.add("Move all, alignment lock on", milliseconds(move, {}, 3), {{{10000, 290}, {100000, 3570}}, 20});
    table.add("Undo that", milliseconds(undo, {}, 3), {{{10000, 42}, {100000, 560}}, 10});
    table.add("Rotate all",
              milliseconds([&] { checked(commands.run("rotate", document, {{"degrees", 15.0}})); }, undo, 3));
    document.select({.objects = {document.selection().objects[document.selection().objects.size() / 2]}});
    table.add("Move one brush", milliseconds(move, {}, 101), {{{10000, 0.16}, {100000, 0.92}}, 10});
    time_picks(table, document);
    time_cutting(table, document);
    table.add("Make render vertices", milliseconds([&] { pack_everything(document.scene()); }),
              {{{10000, 25}, {100000, 275}}, 2});
}

}  // namespace trowel::bench
