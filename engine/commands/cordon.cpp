#include "engine/commands/cordon.h"

#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

Status set_cordon(Document& document, const Args& args) {
    Box box = document.selection_bounds();
    if (args.contains("min") != args.contains("max")) return Error{R"(Give both "min" and "max", or neither.)"};
    if (args.contains("min")) {
        box = {};
        for (const char* corner : {"min", "max"}) box.add(args.get<Vec3>(corner));
    }
    if (box.empty()) return Error{"Select what the cordon should go around, or draw it with the Cordon tool."};
    if (Status fits = check_within_world(box); !fits) return fits;
    return commit(document, cordon_step(document.map(), box));
}

Status switch_cordon(Document& document, const Args& args) {
    const MapHeader& header = document.map().header();
    const bool on = args.contains("on") ? args.get<bool>("on") : !header.active_cordon();
    return on && !header.cordon ? set_cordon(document, {})
                                : commit(document, cordon_step(document.map(), header.cordon, on));
}

Result<Step> crop_step(const Map& map, const Selection&) {
    if (!map.header().active_cordon()) return Error{"Turn the cordon on first."};
    std::vector<NodeRef> outside;
    map.for_each_below(root, [&](NodeRef ref) {
        if (!map.locked(ref) && map.cordoned_off(ref)) outside.push_back(ref);
        return !map.locked(ref) && !map.cordoned_off(ref);
    });
    EditBuilder builder(map);
    builder.remove(outside);
    // A linked copy that is inside has to keep what another loses.
    return Step{.label = "Delete Outside Cordon",
                .edit = builder.finish(),
                .remark = "Deleted " + counted(outside.size(), "object") + ".",
                .follows_links = false};
}

}  // namespace

Step cordon_step(const Map& map, const std::optional<Box>& cordon, bool enabled) {
    enabled &= cordon.has_value();
    if (map.header().cordon == cordon && map.header().cordon_enabled == enabled) return {};
    auto header = std::make_shared<MapHeader>(map.header());
    header->cordon = cordon;
    header->cordon_enabled = enabled;
    return {"Cordon", {.header = std::move(header)}};
}

void add_cordon_commands(CommandTable& table) {
    constexpr const char* menu = "Object/Cordon";
    table.add({.id = "cordon.enable",
               .label = "Cordon On",
               .help = "Hides everything that lies wholly outside the cordon, or shows it again.",
               .menu = menu,
               .params = {{"on", true, true}},
               .checked = [](const Document& document) { return document.map().header().active_cordon().has_value(); },
               .run = switch_cordon});
    table.add({.id = "cordon.set",
               .label = "Cordon Around Selection",
               .help = "Puts the cordon around the selection, or between two corners, and turns it on.",
               .menu = menu,
               .params = {{"min", Vec3(0), true}, {"max", Vec3(0), true}},
               .run = set_cordon});
    table.add({.id = "cordon.clear",
               .label = "Remove Cordon",
               .help = "Forgets the cordon.",
               .menu = menu,
               .run = stepping([](const Map& map, const Selection&) { return cordon_step(map, std::nullopt); })});
    table.add(
        {.id = "cordon.crop",
         .label = "Delete Outside Cordon",
         .help = "Deletes what the cordon hides, unless it is locked, so that the rest can be built or exported alone.",
         .menu = menu,
         .starts_section = true,
         .run = stepping(crop_step)});
}

}  // namespace trowel
