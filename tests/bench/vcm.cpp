#include <fmt/format.h>

#include "engine/commands/command.h"
#include "engine/commands/transform.h"
#include "engine/commands/vcm_edits.h"
#include "engine/core/text.h"
#include "engine/export/any_format.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// Ten boxes a bone, each with a part for every side, as exporters write them.
std::string model_of(int boxes) {
    std::string text;
    for (int box = 0; box < boxes; ++box) {
        if (box % 10 == 0)
            text += fmt::format("@bone name \"bone_{}\" move ({},0,{}) {{\n", box / 10, box / 10 % 50, box / 500);
        text += fmt::format("\t@box from (0,{},0) to (0.75,{},0.5) {{\n", box % 10, box % 10 + 0.875);
        for (const vcm::SideFacts& side : vcm::sides_in({}))
            text += fmt::format("\t\t@part tags ({}) region (0,{},0.25,1) texture \"entities/sheet\"\n", side.name,
                                side.slot / 8.0);
        text += box % 10 == 9 ? "\t}\n}\n" : "\t}\n";
    }
    return text;
}

}  // namespace

void time_vcm(const Table& table, const Path& folder, uint64_t) {
    for (const int boxes : {50, 20000}) {
        const auto add = [&](const char* work, double time) {
            table.add(fmt::format("{}, {}", work, counted(boxes, "box", "boxes")), time);
        };
        const Path file = folder / "model.vcm";
        checked(write_file(file, model_of(boxes)));
        std::optional<Document> document;
        add("Open a model", milliseconds([&] { document.emplace(checked(load_any_map(file)).map, file); }, {}, 3));
        const Map map = document->map();
        const NodeRef bone = map.first_child(map.first_child(root)), box = map.next_sibling(map.first_child(bone));
        for (const auto& [work, ref] :
             {std::pair("A frame of dragging a box", box), {"A frame of dragging a bone", bone}}) {
            document->cancel_preview();
            document->select({.objects = {ref}});
            const Step step =
                checked(transform_step(*document, map, document->selection(), document->selection_bounds(),
                                       {Motion::move, Transform::move({1, 0, 0})}));
            add(work, milliseconds([&] { document->preview(step); }));
        }
        const std::string text = vcm::value_of(map)->text();
        add("Take in a keystroke of its text", milliseconds([&] { document->preview(text_step(map, text + "#")); }));
        add("Put its text together for saving", milliseconds([&] { checked(map.header().model->bytes(file)); }));
        add("Export it as .glb", milliseconds([&] { checked(save_any_map(map, file, folder / "model.glb")); }, {}, 3));
    }
}

}  // namespace trowel::bench
