#include "engine/scripting/interpreter.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_scripting(const Table& table, const Map& map) {
    Document document(map);
    Interpreter lua;
    const auto run = [&](const char* source) {
        checked(lua.run({"bench", source}, document.scratch_copy(), [](std::string_view) {})).commit_to(document);
    };
    const auto time = [&](const char* work, const char* source) {
        table.add(work, milliseconds([&] { run(source); }, [&] { document.undo(); }));
    };
    run("ids = map.find('brush') cmd('select', {ids = {ids[1]}})");
    time("Script: one line that moves the selected brush", "cmd('move', {by = {16, 0, 0}})");
    time("Script: select and move 1,000 brushes, one by one",
         "for k = 0, 999 do cmd('select', {ids = {ids[k % #ids + 1]}}) cmd('move', {by = {16, 0, 0}}) end");
    time("Script: add 1,000 boxes",
         "for k = 1, 1000 do cmd('brush.box', {min = {k * 32, -64, 0}, max = {k * 32 + 16, -32, 16}}) end");
}

}  // namespace trowel::bench
