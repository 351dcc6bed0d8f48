#include "tests/bench/organising.h"

#include "engine/commands/command.h"
#include "engine/commands/find_replace.h"
#include "engine/document/check.h"

namespace trowel::bench {

void time_organising(const Table& table, const Map& map) {
    Document document(map);
    const CommandTable commands = headless_commands();
    const auto run = [&](const char* id, Args args = {}) { checked(commands.run(id, document, std::move(args))); };
    const auto undo = [&] { document.undo(); };
    const auto move = [&] { run("move", {{"by", Vec3(16, 0, 0)}}); };

    table.add("Find a word in all names, keys and materials",
              milliseconds([&] { find_text(map, {}, {"no such thing"}); }));
    Checker checker;
    const auto check = [&] { checker.check(document.map(), {}, document.catalog()); };
    table.add("Check the map", milliseconds(check, [&] { checker = {}; }));
    check();
    table.add("Check it again", milliseconds(check));
    table.add("Turn the cordon on",
              milliseconds([&] { run("cordon.set", {{"min", Vec3(-512)}, {"max", Vec3(512)}}); }, undo));

    std::vector<NodeRef> half = selectable_objects(map, root);
    half.resize(half.size() / 2 + 1);
    document.select(Selection().of_objects(half));
    table.add("Mirror half the map as a linked group", milliseconds([&] { run("link.mirror"); }, undo));
    run("link.mirror");
    const NodeRef image = document.selection().objects[0];
    document.select({.objects = {selectable_objects(document.map(), image).back()}, .open_group = image});
    table.add("Move one object in it, and so its mirror image", milliseconds(move, undo, 101));
    table.add("Duplicate one object in it", milliseconds([&] { run("duplicate"); }, undo, 21));
}

}  // namespace trowel::bench
