#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/geometry/brush.h"
#include "engine/scripting/reference.h"
#include "engine/scripting/script_job.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// A floor, id 2, with a crate on it, id 3.
struct Bench {
    explicit Bench(ScriptLimits limits = {}) : lua(limits) {
        add_box(document, {{-256, -16, -256}, {256, 0, 256}}, "ground/grass");
        crate = add_box(document, {{0, 0, 0}, {64, 32, 16}}, "wood/planks");
        document.select({});
        before = saved_text(document.map());
    }

    Status run(const Script& script) {
        printed.clear();
        Result<ScriptOutcome> outcome = lua.run(script, document.scratch_copy(),
                                                [&](std::string_view line) { printed += std::string(line) + "\n"; });
        if (!outcome) return outcome.error();
        std::move(*outcome).commit_to(document);
        return {};
    }
    Status run(const std::string& source) { return run(Script{"test.lua", source}); }
    /// What the console shows for this line.
    std::string shown(const std::string& line) {
        must(run(Script{.name = "console", .source = line, .echoes = true}));
        return printed.substr(0, printed.rfind('\n'));
    }
    Status run_example(const char* name) { return run(must(read_script(data_folder() / "scripts" / name))); }
    Box crate_bounds() const { return document.map().node(crate).bounds; }

    Document document;
    Interpreter lua;
    NodeRef crate;
    std::string before, printed;
};

}  // namespace

TEST_CASE("a script's commands are one undo step", "[scripting]") {
    // With no room for history, its steps are joined as it goes.
    Bench bench({.history_bytes = GENERATE(size_t{0}, size_t{1} << 30)});
    must(bench.run(R"(
        cmd("select", {ids={3}})
        for _ = 1, 50 do cmd("move", {by={2,0,0}}) end
        cmd("duplicate") cmd("move", {by={x=0, y=64, z=0}})
        cmd("duplicate") cmd("group") cmd("delete")
        cmd("select.all") cmd("move", {by=vec(0, 0, 8)})
        cmd("grid.4"))"));
    CHECK(bench.crate_bounds() == Box{{100, 0, 8}, {164, 32, 24}});
    CHECK(bench.document.selection().objects.size() == 3);
    CHECK(bench.document.options.grid == 4);
    const std::string after = saved_text(bench.document.map());
    CHECK(bench.document.undo_label() == "Script");
    bench.document.undo();
    CHECK(saved_text(bench.document.map()) == bench.before);
    CHECK(bench.document.selection().empty());
    bench.document.redo();
    CHECK(saved_text(bench.document.map()) == after);
}

TEST_CASE("a script turns about a pivot or the centre, and subtracts", "[scripting]") {
    Bench bench;
    must(bench.run(R"(cmd("select", {ids={3}}) cmd("rotate", {axis={0,1,0}, degrees=90}))"));
    CHECK(bench.crate_bounds() == Box{{24, 0, -24}, {40, 32, 40}});
    must(bench.run(R"(cmd("rotate", {axis={1,0,0}, degrees=180, pivot={0,0,0}}))"));
    CHECK(bench.crate_bounds() == Box{{24, -32, -40}, {40, 0, 24}});
    must(bench.run(R"(cmd("csg.subtract")
        local left = 0
        for _, id in ipairs(map.find("brush")) do left = left + map.node(id).volume end
        print(math.floor(left + 0.5)))"));
    CHECK(bench.printed == std::to_string(512 * 512 * 16 - 16 * 16 * 64) + "\n");
}

TEST_CASE("a script that only reads leaves no step", "[scripting]") {
    Bench bench;
    const uint64_t state = bench.document.state();
    const size_t history = bench.document.undo_bytes();
    must(bench.run("print(#map.nodes())"));
    CHECK(bench.printed == "3\n");
    CHECK(bench.document.state() == state);
    CHECK(bench.document.undo_bytes() == history);
}

TEST_CASE("an error names its line and takes everything back", "[scripting]") {
    const auto [line, words] = GENERATE(table<std::string, std::string>({
        {"error('oh')", "oh"},
        {"error('oh', 0)", "oh"},
        {"error({})", "table"},
        {"local a = nil + 1", "arithmetic"},
        {"if then", "unexpected symbol"},
        {"local function deep() return 1 + deep() end deep()", "stack overflow"},
        {"local v = vec(1, 2, 3) + nil", "nil"},
        {"cmd('polish')", "no command \"polish\""},
        {"cmd('select', {ids={99}})", "no node 99"},
        {"cmd('select', {ids={2.5}})", "whole numbers"},
        {"cmd('select', {ids={a=2}})", "plain list"},
        {"cmd('select.none') cmd('delete')", "Select"},
        {"cmd('move', {1, 2, 3})", "by name"},
        {"cmd('move', 1, 2, 3)", "in a table"},
        {"cmd('move', {to={1,2,3}})", R"(no parameter "to". It is called as cmd("move", {by = {0, 0, 0})"},
        {"cmd('move', {by={1,2}})", "three numbers"},
        {"cmd('move', {by={1,2,'3'}})", "three numbers"},
        {"cmd('move', {by={0/0,0,0}})", "NaN"},
        {"cmd('move', {by={0,-math.huge,0}})", "at most"},
        {"cmd('grid.set', {step=math.huge})", "at most"},
        {"cmd('material.set', {material='\\xff'})", "UTF-8"},
        {"map.raycast({0,0,0}, {0,0,0})", "no length"},
        {"map.faces(99)", "no node 99"},
    }));
    CAPTURE(line);
    Bench bench;
    CHECK_THAT(refusal(bench.run("cmd('select.all')\r\ncmd('move', {by={8,0,0}}) cmd('grid.1')\n" + line)),
               StartsWith("test.lua:3: ") && ContainsSubstring(words));
    CHECK(saved_text(bench.document.map()) == bench.before);
    CHECK(bench.document.selection().empty());
    CHECK(bench.document.options.grid == 16);
}

TEST_CASE("scripts read the map and the selection", "[scripting]") {
    Bench bench;
    add(bench.document, Entity{.classname = Name("light"), .origin = {0, 96, 0}, .properties = {{"energy", "2"}}});
    CHECK(bench.shown("map.children(), map.children(1), map.nodes()") == "{1}\t{2, 3, 4}\t{1, 2, 3, 4}");
    CHECK(bench.shown("map.find('planks'), map.find('energy=2')") == "{3}\t{4}");
    CHECK(bench.shown("n = map.node(3) return n.type, n.parent, n.volume, map.node(9)") == "brush\t1\t32768.0\tnil");
    CHECK(bench.shown("n = map.node(4) return n.classname, n.origin.y, n.properties") ==
          "light\t96.0\t{energy = \"2\"}");
    CHECK(bench.shown("f = map.faces(3)[3] return f.material, f.normal, f.center, f.area, #f.corners") ==
          "wood/planks\t{0, 1, 0}\t{32, 32, 8}\t1024.0\t4");
    CHECK(bench.shown("#map.vertices(3), #map.faces(4), map.properties().classname") == "8\t0\tworldspawn");
    CHECK(bench.shown("map.bounds({2, 3})") == "{-256, -16, -256}\t{256, 32, 256}");
    CHECK(bench.shown("h = map.raycast({32, 64, 8}, {0, -9, 0}) return h.id, h.face, h.point") == "3\t3\t{32, 32, 8}");
    CHECK(bench.shown("map.raycast({32, 64, 8}, {0, -1, 0}, {3}).id, map.raycast({32, 64, 8}, {0, 1, 0})") == "2\tnil");
    CHECK(bench.shown("selection.objects(), selection.bounds()") == "{}\tnil");
    CHECK(bench.shown("cmd('select', {ids=3}) return selection.objects(), selection.bounds()") ==
          "{3}\t{0, 0, 0}\t{64, 32, 16}");
    CHECK(bench.shown("cmd('corners.select_all') return #selection.vertices()") == "8");
    CHECK(bench.shown("cmd('select.faces', {ids={h.id}, faces={h.face}}) return selection.faces()[1].normal") ==
          "{0, 1, 0}");
    CHECK(bench.shown("options().grid, options().units_per_meter") == "16.0\t32.0");
    CHECK(bench.shown("-(vec(1, 2, 3) * 2 + {1, 1, 1}) / 2, vec(1, 0, 0):cross({0, 1, 0}), vec(0, 3, 4):length()") ==
          "{-1.5, -2.5, -3.5}\t{0, 0, 1}\t5.0");
    CHECK_THAT(bench.shown("help('select.all')"), StartsWith("cmd(\"select.all\")"));
}

TEST_CASE("scripts reach no files, processes or bytecode", "[scripting]") {
    Bench bench;
    CHECK(bench.shown("{io, os, package, require, debug, dofile, loadfile, string.dump, ('').dump}") == "{}");
    CHECK_THAT(bench.shown(R"(load("\27Lua", "x", "b"))"), ContainsSubstring("binary chunk"));
    CHECK_THAT(refusal(bench.run("\x1bLua")), StartsWith("test.lua") && ContainsSubstring("binary chunk"));
    CHECK(bench.shown("load('return 1 + 1')(), load('return a', 'x', 't', {a = 3})(), load('return io')()") ==
          "2\t3\tnil");
    CHECK_THAT(refusal(bench.run("setmetatable({}, {__gc = print})")), ContainsSubstring("__gc"));
    CHECK(bench.shown("getmetatable(vec(0, 0, 0))") == "vec");
}

TEST_CASE("a script that grows without end meets a limit", "[scripting]") {
    Bench bench({.lua_bytes = 8 << 20, .new_nodes = 100});
    CHECK_THAT(
        refusal(bench.run(GENERATE("local t = {} while true do t[#t + 1] = {} end", "local s = ('x'):rep(1e9)"))),
        ContainsSubstring("at most 8 MiB"));
    CHECK_THAT(refusal(bench.run("while true do cmd('select.all') cmd('duplicate') end")),
               ContainsSubstring("at most 100 nodes"));
    CHECK(saved_text(bench.document.map()) == bench.before);
    CHECK(bench.shown("#('x'):rep(1e6)") == "1000000");
}

TEST_CASE("a script can be stopped whatever it is doing", "[scripting]") {
    const std::string source =
        GENERATE("spin()", "while true do pcall(spin) end", "pcall(spin)", "xpcall(spin, spin)",
                 "while true do xpcall(error, spin) end", "while true do coroutine.resume(coroutine.create(spin)) end",
                 "local a <close> = setmetatable({}, {__close = spin}) spin()", "table.sort({1, 2}, spin)",
                 "cmd('select.all') while true do pcall(cmd, 'move', {by={1,0,0}}) print() end");
    CAPTURE(source);
    Bench bench;
    std::stop_source stop;
    const Script script{"test.lua", "local function spin() print() while true do end end " + source};
    CHECK(refusal(bench.lua.run(
              script, bench.document.scratch_copy(), [&](std::string_view) { stop.request_stop(); },
              stop.get_token())) == "test.lua was stopped.");
    CHECK(bench.shown("1 + 1") == "2");
}

TEST_CASE("a job runs beside the document, and keeps the last of its output", "[scripting]") {
    Bench bench;
    const auto lua = std::make_shared<Interpreter>();
    ScriptJob endless(lua, {"a.lua", "cmd('select.all') cmd('delete') while true do end"}, bench.document, [] {});
    CHECK_FALSE(endless.finishes_within(std::chrono::milliseconds(20)));
    CHECK(saved_text(bench.document.map()) == bench.before);
    REQUIRE(endless.stop());

    ScriptJob counting(lua, {"b.lua", "for k = 1, 3000 do print(k) end"}, bench.document, [] {});
    must(counting.take_outcome());
    const std::deque<std::string> lines = counting.take_output();
    CHECK(lines.size() == ScriptJob::most_lines);
    CHECK(lines.back() == "3000");
}

TEST_CASE("the examples do what they say", "[scripting]") {
    Bench bench;
    SECTION("spiral stair") {
        must(bench.run_example("spiral_stair.lua"));
        CHECK(bench.document.undo_label() == "Spiral Stair");
        CHECK(bench.shown("#map.children(selection.objects()[1])") == "16");
        // The fifth tread is a quarter turn on, and four treads up.
        CHECK(bench.shown("map.bounds(map.children(selection.objects()[1])[5])") == "{-24, 32, -128}\t{24, 40, 0}");
    }
    SECTION("jumble props") {
        must(bench.run("math.randomseed(1) cmd('select', {ids={3}}) cmd('move', {by={0,100,0}})"));
        must(bench.run_example("jumble_props.lua"));
        CHECK(bench.crate_bounds().min.y == 0);
        CHECK(bench.crate_bounds().size().z > 16);
        CHECK(std::abs(volume(*bench.document.map().node(bench.crate).polygons()) - 32768) < 1e-3);
    }
    SECTION("material report") {
        must(bench.run_example("material_report.lua"));
        CHECK(bench.printed == "ground/grass: 544.0 m² on 6 faces\nwood/planks: 7.0 m² on 6 faces\n");
    }
}

TEST_CASE("trowel-cli run reads, prints and writes", "[scripting][cli]") {
    const Bench bench;
    const Scratch scratch;
    const Path in = scratch.write("in.gtm", bench.before), out = scratch / "out.json";
    const auto run = [&](std::string_view source, std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"run", scratch.write("job.lua", source).string()});
        return run_program("trowel-cli", arguments);
    };
    Finished done =
        run("cmd('select.all')\ncmd('delete')\nprint('gone')\nboom()", {"--map", in.string(), "--out", out.string()});
    CHECK(done.status == 1);
    CHECK_THAT(done.err, StartsWith("error: job.lua:4: "));
    CHECK_FALSE(std::filesystem::exists(out));

    done = run("\xEF\xBB\xBF#!/usr/bin/env trowel\r\ncmd('select', {ids={3}}) cmd('delete') print(#map.nodes())\r\n",
               {"--map", in.string(), "--out", out.string()});
    CHECK(done.status == 0);
    CHECK(done.out == "2\n");
    CHECK(must(load_map(out)).map.node_count() == 2);

    CHECK(run("cmd('select.all') cmd('delete')", {"--map", in.string()}).status == 0);
    CHECK(must(read_file(in)) == bench.before);
    CHECK(run("cmd('brush.box')", {"--out", (scratch / "new.gtm").string()}).status == 0);
    CHECK(must(load_map(scratch / "new.gtm")).map.node_count() == 2);
    CHECK(run("cmd('brush.box')", {"--out", (scratch / "new.map").string()}).status == 0);
    CHECK(run("", {"--out", "a.fbx"}).status == 2);
    CHECK(run_program("trowel-cli", {"run", (scratch / "absent.lua").string()}).status == 1);
}

TEST_CASE("the command reference is that of the table", "[scripting]") {
    INFO("Write it again with: build/bin/trowel-cli commands > docs/commands.md");
    const bool current =
        must(read_file(Path(TROWEL_SOURCE_DIR) / "docs/commands.md")) == command_reference(headless_commands());
    CHECK(current);
}

}  // namespace trowel::test
