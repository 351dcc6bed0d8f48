#include <catch2/generators/catch_generators.hpp>

#include <set>

#include "engine/commands/clipboard.h"
#include "engine/commands/command.h"
#include "engine/commands/node_search.h"
#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "engine/commands/selecting.h"
#include "engine/geometry/brush.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using Refs = std::vector<NodeRef>;

Box cube_at(double x, double y = 0) {
    return Box{Vec3(0), Vec3(16)}.moved({x, y, 0});
}

/// Two loose boxes, a door of two brushes and a lamp, in a row along X.
struct Level {
    Status attempt(std::string_view id, Args args = {}) { return commands.run(id, document, std::move(args)); }
    void run(std::string_view id, Args args = {}) { must(attempt(id, std::move(args))); }
    void select(Refs refs) { document.select(document.selection().of_objects(std::move(refs))); }
    const Refs& objects() const { return document.selection().objects; }
    Status paste(const std::string& text, const Vec3& by = Vec3(0)) {
        return commit(document, paste_step(document, text, [&](const Box&) { return by; }));
    }
    Refs children(NodeRef parent) const {
        Refs refs;
        for (NodeRef ref = map.first_child(parent); ref != root; ref = map.next_sibling(ref)) refs.push_back(ref);
        return refs;
    }

    CommandTable commands = headless_commands();
    Document document;
    const Map& map = document.map();
    NodeRef layer = map.first_child(root);
    NodeRef first = add_box(document, cube_at(0), "Brick"), second = add_box(document, cube_at(32));
    NodeRef door = add(document, Entity{.classname = Name("func_door"), .properties = {{"speed", "200"}}});
    NodeRef left_leaf = add_box(document, cube_at(64), "wood", door),
            right_leaf = add_box(document, cube_at(96), "wood", door);
    NodeRef lamp = add(document, Entity{.classname = Name("light"), .origin = {200, 0, 0}});
};

}  // namespace

TEST_CASE_METHOD(Level, "no two commands share an id") {
    std::set<std::string> ids;
    for (const Command& command : commands.all()) {
        CAPTURE(command.id);
        CHECK(ids.insert(command.id).second);
    }
}

TEST_CASE_METHOD(Level, "a command that fails says why, changes nothing, and leaves undo working") {
    const std::string before = saved_text(map);
    CHECK(contains(refusal(attempt("delete")), "Select objects"));
    select({first});
    run("move", {{"by", Vec3(8, 0, 0)}});
    const std::string moved = saved_text(map);
    CHECK(contains(refusal(attempt("fly")), "no command"));
    CHECK(contains(refusal(attempt("move", {{"to", Vec3(0)}})), "no parameter"));
    CHECK(contains(refusal(attempt("move", {{"by", 1.0}})), "three numbers"));
    CHECK(contains(refusal(attempt("move", {{"by", Vec3(world_limit, 0, 0)}})), "from the origin"));
    for (const double no_number : {infinity, std::nan("")})
        CHECK(contains(refusal(attempt("move", {{"by", Vec3(no_number, 0, 0)}})), "finite"));
    CHECK(contains(refusal(attempt("brush.box", {{"max", Vec3(8, 0, 8)}})), "some size"));
    CHECK(contains(refusal(attempt("ungroup")), "group first"));
    CHECK(contains(refusal(attempt("material.set")), "Name a material"));
    CHECK(contains(refusal(attempt("select.class", {{"classname", "ogre"}})), "that class"));
    CHECK(contains(refusal(attempt("select", {{"ids", std::vector<NodeId>{2, 99}}})), "no node 99"));
    CHECK(contains(refusal(paste("a shopping list")), "no map objects"));
    CHECK(contains(refusal(paste(copy_selection(document).substr(0, 200))), "cannot be pasted"));
    CHECK(saved_text(map) == moved);
    CHECK(objects() == Refs{first});
    run("undo");
    CHECK(saved_text(map) == before);
}

TEST_CASE_METHOD(Level, "paste in place reproduces every number exactly") {
    Rng rng(GENERATE(1, 2, 3, 4));
    Polygons shape = box_brush(cube_at(0), Name("stone"));
    const Vec3 odd(rng.uniform(-9999, 9999), rng.uniform(-1, 1), rng.uniform(-99, 99));
    transform_polygons(shape, {rotation_from_angles(odd), odd}, Alignment::locked);
    select({add(document, Brush{shape})});
    must(paste(copy_selection(document)));
    const Polygons& pasted = *map.node(objects().at(0)).polygons();
    CHECK(children(layer).size() == 6);
    CHECK(pasted.vertices == shape.vertices);
    CHECK(pasted.indices == shape.indices);
    for (size_t k = 0; k < shape.faces.size(); ++k) CHECK(pasted.faces[k].uv == shape.faces[k].uv);
}

TEST_CASE_METHOD(Level, "a copied brush takes its entity along, without the brushes that were not selected") {
    select({right_leaf, lamp});
    must(paste(copy_selection(document), {0, 32, 0}));
    REQUIRE(objects().size() == 2);
    const NodeRef leaf = objects()[0], new_door = map.parent(leaf);
    CHECK(map.node(leaf).bounds == cube_at(96, 32));
    CHECK(children(new_door) == Refs{leaf});
    CHECK(property(map.node(new_door).as<Entity>()->properties, "speed") == "200");
    CHECK(map.node(objects()[1]).as<Entity>()->origin == Vec3(200, 32, 0));
    CHECK(children(door) == Refs{left_leaf, right_leaf});
}

TEST_CASE_METHOD(Level, "a pasted group is whole, has new ids and goes into the open group") {
    select({first, left_leaf});
    run("group");
    run("group");
    const NodeRef outer = objects().at(0);
    const std::string text = copy_selection(document);
    const size_t count = map.node_count();
    document.select({.open_group = outer});
    must(paste(text));
    CHECK(map.parent(objects().at(0)) == outer);
    CHECK(map.node_count() == count + 6);
    std::set<NodeId> ids;
    map.for_each_below(root, [&](NodeRef ref) { ids.insert(map.node(ref).id); });
    CHECK(ids.size() == map.node_count());
}

TEST_CASE_METHOD(Level, "duplicating all of an entity's brushes copies the entity, and some of them adds to it") {
    select({left_leaf, right_leaf});
    run("duplicate");
    CHECK(map.parent(objects().at(0)) != door);
    CHECK(children(map.parent(objects()[0])) == objects());
    select({left_leaf});
    run("duplicate");
    CHECK(children(door) == Refs{left_leaf, right_leaf, objects().at(0)});
}

TEST_CASE_METHOD(Level, "deleting an entity's last brush deletes the entity") {
    select({left_leaf, right_leaf});
    run("delete");
    CHECK(children(layer) == Refs{first, second, lamp});
    run("undo");
    CHECK(objects() == children(door));
}

TEST_CASE_METHOD(Level, "quick nudges are one undo step, and each nudged copy is its own") {
    select({first});
    const bool copies = GENERATE(false, true);
    for (int k = 0; k < 3; ++k) must(nudge(document, {0, 16, 0}, copies));
    CHECK(document.selection_bounds() == cube_at(0, 48));
    run("undo");
    CHECK(document.selection_bounds() == cube_at(0, copies ? 32 : 0));
}

TEST_CASE_METHOD(Level, "grouping keeps a brush entity whole, and ungrouping selects the members") {
    select({second, left_leaf});
    run("group");
    CHECK(children(objects().at(0)) == Refs{second, door});
    run("ungroup");
    CHECK(objects() == Refs{second, left_leaf, right_leaf});
    CHECK(children(layer) == Refs{first, lamp, second, door});
}

TEST_CASE_METHOD(Level, "groups nest only as deep as a file can be reopened") {
    select({first});
    for (int depth = 1; depth < max_node_depth; ++depth) run("group");
    CHECK(contains(refusal(attempt("group")), "deep at most"));
    const std::string text = copy_selection(document);
    must(paste(text));
    document.select({.open_group = objects().at(0)});
    CHECK(contains(refusal(paste(text)), "deep at most"));
    CHECK(must(read_map(saved_text(map), "deep.gtm")).map.node_count() == map.node_count());
}

TEST_CASE_METHOD(Level, "hiding and isolating take things out of reach until all is shown") {
    select({left_leaf});
    const bool isolates = GENERATE(false, true);
    run(isolates ? "isolate" : "hide");
    run("select.all");
    CHECK(objects() == (isolates ? Refs{left_leaf} : Refs{first, second, right_leaf, lamp}));
    run("show_all");
    run("select.invert");
    CHECK(objects() == (isolates ? Refs{first, second, right_leaf, lamp} : Refs{left_leaf}));
}

TEST_CASE_METHOD(Level, "objects are selected by class, id and parent, and faces by material") {
    run("select.class", {{"classname", "func_door"}});
    CHECK(objects() == Refs{left_leaf, right_leaf});
    run("select", {{"ids", std::vector{map.node(left_leaf).id}}});
    CHECK(objects() == Refs{left_leaf});
    run("select.siblings");
    CHECK(objects() == Refs{left_leaf, right_leaf});
    run("select.material", {{"material", "brick"}});
    CHECK(document.selection().faces == affected_faces(map, {.objects = {first}}));
}

TEST_CASE_METHOD(Level, "touching, inside and tall use up the selected brush as their volume") {
    const NodeRef above = add_box(document, cube_at(32, 500));
    const NodeRef volume = add_box(document, {{8, -8, -8}, {72, 24, 24}});
    select({volume});
    SECTION("touching") {
        run("select.touching");
        CHECK(objects() == Refs{first, second, left_leaf});
    }
    SECTION("touching, but not what is locked") {
        document.commit(flag_step(map, Refs{door}, &Node::locked, true));
        run("select.touching");
        CHECK(objects() == Refs{first, second});
    }
    SECTION("inside") {
        run("select.inside");
        CHECK(objects() == Refs{second});
    }
    SECTION("tall") {
        document.commit(must(select_with_brushes(document, Reach::enclosed, unit_axis(up_axis))));
        CHECK(objects() == Refs{second, above});
    }
    CHECK_FALSE(map.contains(volume));
    run("undo");
    CHECK(objects() == Refs{volume});
}

TEST_CASE_METHOD(Level, "a material goes on the selected faces only, keeps their alignment and is one step") {
    select({first});
    run("move", {{"by", Vec3(3, 5, 7)}});
    const Projection carried = map.node(first).polygons()->faces[2].uv;
    const auto face = [&](size_t index) { return map.node(first).polygons()->faces[index]; };
    document.select({.faces = {{first, 2}}});
    run("material.set", {{"material", "moss"}});
    run("material.set", {{"material", "moss"}});
    CHECK(face(2).material == Name("moss"));
    CHECK(face(2).uv == carried);
    CHECK(face(3).material == Name("Brick"));
    run("undo");
    CHECK(face(2).material == Name("Brick"));
    run("uv.reset");
    CHECK(face(2).uv == Projection());
}

TEST_CASE_METHOD(Level, "the grid steps in powers of two from 1/8 to 256, and never the wrong way") {
    const auto stepped = [&](double from, std::string_view id) {
        run("grid.set", {{"step", from}});
        run(id);
        return document.options.grid;
    };
    CHECK(stepped(16, "grid.finer") == 8);
    CHECK(stepped(24, "grid.finer") == 16);
    CHECK(stepped(24, "grid.coarser") == 32);
    CHECK(stepped(0.125, "grid.finer") == 0.125);
    CHECK(stepped(0.01, "grid.finer") == 0.01);
    CHECK(stepped(256, "grid.coarser") == 256);
    CHECK(stepped(1000, "grid.coarser") == 1000);
    CHECK(stepped(1000, "grid.finer") == 256);
    CHECK(contains(refusal(attempt("grid.set", {{"step", 0.0}})), "must be"));
}

TEST_CASE_METHOD(Level, "a search matches every word against class, material, type and keys") {
    const auto found = [&](std::string_view query) {
        NodeSearch search(query);
        Refs refs;
        map.for_each_below(layer, [&](NodeRef ref) {
            if (search.matches(map.node(ref))) refs.push_back(ref);
        });
        return refs;
    };
    CHECK(found("DOOR") == Refs{door});
    CHECK(found("brush brick") == Refs{first});
    CHECK(found("speed=2") == Refs{door});
    CHECK(found("speed=") == Refs{door});
    CHECK(found("speed=3").empty());
}

}  // namespace trowel::test
