#include <fmt/format.h>

#include "engine/document/check.h"
#include "engine/geometry/brush.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

Path write_prefab(const Scratch& scratch, const Path& name, const std::vector<Node::Content>& contents) {
    Document document;
    for (const Node::Content& content : contents) add(document, content);
    return scratch.write(name, saved_text(document.map()));
}

Expansion expanded(const Scratch& scratch, const Instance& instance) {
    return Prefabs(find_project(scratch / "level.gtm"), scratch / "level.gtm").expand(instance);
}

Brush cube() {
    return {box_brush({{0, 0, 0}, {8, 16, 32}}, Name("proto/grey"))};
}

}  // namespace

TEST_CASE("an instance turns and moves its prefab's exported layers, textures included") {
    const Scratch scratch;
    Document prefab;
    add(prefab, cube());
    add(prefab, Entity{.classname = Name("light"), .origin = {8, 0, 0}, .angles = {10, 20, 0}});
    const NodeRef notes = prefab.map().next_ref();
    const Node omitted{.id = 50, .content = Layer{.name = "Notes", .omit_from_export = true}};
    prefab.commit({"Layer", {{{.ref = notes, .node = seal(omitted), .parent = root}}}});
    add(prefab, cube(), notes);
    scratch.write("hut.gtm", saved_text(prefab.map()));

    const Map content = expanded(scratch, {"hut.gtm", {100, 0, 3}, {0, 90, 0}}).content;
    REQUIRE(content.node_count() == 2);
    CHECK(content.node(1).bounds == Box{{100, 0, -5}, {132, 16, 3}});
    const Polygons before = cube().shape, &after = *content.node(1).polygons();
    for (size_t face = 0; face < 6; ++face)
        CHECK(after.faces[face].uv.texel(after.vertices[7]) == before.faces[face].uv.texel(before.vertices[7]));
    CHECK(content.node(2).as<Entity>()->origin == Vec3(100, 0, -5));
    CHECK(content.node(2).as<Entity>()->angles == Vec3(10, 110, 0));
}

TEST_CASE("nested instances multiply their places and join their prefixes, outermost first") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    scratch.write("godottrench_game.json", R"({"entities":[{"classname":"lever","type":"point","properties":[
        {"name":"drives","type":"target_destination"},{"name":"target","type":"target_destination"},
        {"name":"note","type":"string"}]}]})");
    const Properties keys = {{"targetname", "door"}, {"target", "lamp"}, {"destination", "!player"},
                             {"call_target", ""},    {"drives", "lift"}, {"note", "door"}};
    write_prefab(scratch, "parts/inner.gtm",
                 {Entity{Name("lever"), {1, 0, 0}, {}, keys, {{"on", "lamp*", "go"}, {"on", "@all", "go"}}}});
    write_prefab(scratch, "parts/outer.gtm", {Instance{"inner.gtm", {10, 0, 0}, {0, 0, 90}, "b"}});

    const Map content = expanded(scratch, {"res://parts/outer.gtm", {0, 0, 100}, {0, 90, 0}, "a"}).content;
    REQUIRE(content.node_count() == 1);
    const Entity& lever = *content.node(1).as<Entity>();
    CHECK(lever.origin == Vec3(0, 1, 90));
    CHECK(lever.properties == Properties{{"targetname", "a-b-door"},
                                         {"target", "a-b-lamp"},
                                         {"destination", "!player"},
                                         {"call_target", ""},
                                         {"drives", "a-b-lift"},
                                         {"note", "door"}});
    CHECK(lever.outputs[0].target == "a-b-lamp*");
    CHECK(lever.outputs[1].target == "@all");
}

TEST_CASE("an instance moves terrain with its centre and never turns it") {
    const Scratch scratch;
    Terrain terrain{.origin = {0, 5, 0}, .resolution = {3, 2}, .cell_size = 10};
    terrain.heights.grow(6);
    write_prefab(scratch, "land.gtm", {terrain});
    CHECK(expanded(scratch, {"land.gtm", {}, {0, 90, 0}}).content.node(1).bounds == Box{{-5, 5, -15}, {15, 5, -5}});
}

TEST_CASE("instances nest eight levels deep, and the ninth is reported") {
    const Scratch scratch;
    for (int level = 1; level <= 9; ++level)
        write_prefab(scratch, fmt::format("{}.gtm", level), {cube(), Instance{fmt::format("{}.gtm", level + 1)}});
    const Expansion expansion = expanded(scratch, {"1.gtm"});
    CHECK(expansion.content.node_count() == 8);
    REQUIRE(expansion.problems.size() == 1);
    CHECK(contains(expansion.problems[0], "9.gtm is more than 8 instances deep"));
}

TEST_CASE("an instance that multiplies without bound is left out") {
    const Scratch scratch;
    for (int level = 1; level <= 8; ++level)
        write_prefab(scratch, fmt::format("{}.gtm", level),
                     level < 8 ? std::vector<Node::Content>(30, Instance{fmt::format("{}.gtm", level + 1)})
                               : std::vector<Node::Content>(100, Group{}));
    const Expansion expansion = expanded(scratch, {"1.gtm"});
    CHECK(expansion.content.node_count() == 0);
    CHECK(contains(expansion.problems.at(0), "brings in more than"));
}

TEST_CASE("a check calls a prefab cycle an error, and a missing prefab, a missing material or a poor brush a warning") {
    const Scratch scratch;
    Brush dented = cube();
    dented.shape.vertices[7] = Vec3(4);
    write_prefab(scratch, "loop.gtm", {cube(), Instance{"./level.gtm"}});
    const Path file = write_prefab(scratch, "level.gtm",
                                   {Instance{"loop.gtm"}, Instance{"gone.gtm", {64, 0, 0}}, dented,
                                    Brush{box_brush({Vec3(0), Vec3(8)}, Name("nowhere"))}});
    const Document document(must(load_map(file)).map, file);
    const std::vector<Problem> problems = check_map(document.map(), file, MaterialCatalog(document.project()));
    const char* expected[] = {"level.gtm contains itself", "gone.gtm: cannot be read", "not flat", "\"nowhere\""};
    REQUIRE(problems.size() == 4);
    for (size_t k = 0; k < 4; ++k) {
        CHECK(problems[k].message.starts_with(fmt::format("node {} (", k + 2)));
        CHECK(contains(problems[k].message, expected[k]));
        CHECK(problems[k].is_error == (k == 0));
    }
    CHECK(document.scene().own_bounds(problems[0].node) == Box{{0, 0, 0}, {8, 16, 32}});
    CHECK(document.scene().own_bounds(problems[1].node).center() == Vec3(64, 0, 0));
}

}  // namespace trowel::test
