#include "engine/map/links.h"

#include <catch2/generators/catch_generators_range.hpp>

#include <set>

#include "engine/commands/clipboard.h"
#include "engine/commands/organisation.h"
#include "engine/commands/subtrees.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// A group of a cube and a lamp, with linked copies 256 and 512 units along X.
struct Rooms : User {
    Rooms() {
        add_box(document, cube, "m", a);
        add(document, Entity{.classname = Name("light"), .origin = {32, 96, 32}, .properties = {{"energy", "1"}}}, a);
        select({a});
        b = linked_copy({256, 0, 0});
        c = linked_copy({256, 0, 0});
    }

    NodeRef linked_copy(const Vec3& by) {
        run("link.duplicate");
        run("move", {{"by", by}});
        return objects().at(0);
    }
    const Map& map() const { return document.map(); }
    NodeRef child(NodeRef group, size_t index) const { return children_of(map(), group).at(index); }
    void pick(NodeRef ref) { document.select({.objects = {ref}, .open_group = group_around(map(), ref)}); }
    NodeRef lamp_in(NodeRef group) const {
        NodeRef lamp = root;
        map().for_each_below(group, [&](NodeRef ref) { lamp = map().kind(ref) == NodeKind::entity ? ref : lamp; });
        return lamp;
    }
    std::string key(NodeRef group, std::string_view name) const {
        return std::string(property(map().node(lamp_in(group)).as<Entity>()->properties, name));
    }
    void set_key(NodeRef group, const std::string& name, const std::string& value, bool only_this_copy = false) {
        pick(lamp_in(group));
        run("entity.set_key", {{"key", name}, {"value", value}, {"only_this_copy", only_this_copy}});
    }

    NodeRef a = add(document, Group{"Room"}), b = root, c = root;
};

void require_consistent(const Map& map) {
    for (const auto& [link, copies] : map.links()) {
        for (const NodeRef copy : copies) {
            REQUIRE(map.node(copy).as<Group>()->link_id == link);
            REQUIRE(are_alike(map, copies[0], copy));
        }
    }
    std::set<NodeId> ids;
    map.for_each_below(root, [&](NodeRef ref) { ids.insert(map.node(ref).id); });
    REQUIRE(ids.size() == map.node_count());
}

}  // namespace

TEST_CASE("an edit inside a linked group is made in its copies, in the same step, and their nodes keep their ids") {
    Rooms rooms;
    const NodeRef theirs = rooms.child(rooms.c, 0);
    const NodeId id = rooms.map().node(theirs).id;
    const std::string before = rooms.saved();
    rooms.pick(rooms.child(rooms.b, 0));
    rooms.run("move", {{"by", Vec3(0, 16, 0)}});
    CHECK(rooms.bounds(rooms.child(rooms.a, 0)) == cube.moved({0, 16, 0}));
    CHECK(rooms.bounds(theirs) == cube.moved({512, 16, 0}));
    CHECK(rooms.map().node(theirs).id == id);
    rooms.document.undo();
    CHECK(rooms.saved() == before);
}

TEST_CASE("transforming a closed linked group changes only that copy, and later edits follow its transform") {
    Rooms rooms;
    rooms.document.options.alignment = Alignment::world;
    const NodePtr untouched = rooms.map().shared(rooms.child(rooms.a, 0));
    rooms.run("rotate", {{"axis", Vec3(0, 1, 0)}, {"degrees", 90.0}, {"pivot", Vec3(512, 0, 0)}});
    CHECK(rooms.map().shared(rooms.child(rooms.a, 0)) == untouched);
    const Polygons& turned = rooms.shape(rooms.child(rooms.c, 0));
    CHECK(near(turned.faces[2].uv.texel(turned.vertices[7]), untouched->polygons()->faces[2].uv.texel(cube.max)));
    rooms.pick(rooms.child(rooms.a, 0));
    rooms.run("move", {{"by", Vec3(16, 0, 0)}});
    CHECK(rooms.bounds(rooms.child(rooms.c, 0)) == Box{{512, 0, -80}, {576, 64, -16}});
}

TEST_CASE("a mirrored copy stays symmetrical during a drag, and a cancelled drag uses up no ids") {
    User user;
    const NodeRef brush = user.add_selected(cube.moved({32, 0, 0}));
    user.run("link.mirror", {{"across", std::string("origin")}});
    const Map& map = user.document.map();
    const NodeRef image = user.objects().at(0);
    CHECK(user.bounds(map.first_child(image)) == cube.moved({-96, 0, 0}));
    user.document.select({.objects = {brush}, .open_group = map.parent(brush)});
    const std::string before = user.saved();
    const NodeId next = map.next_id();

    user.press({64, 64, 32}, ctrl);
    for (const double x : {96, 128, 160}) user.move_to(Vec3(x, 64, 32));
    const NodeRef copy = children_of(map, image).at(1);
    CHECK(user.bounds(copy) == cube.moved({-192, 0, 0}));
    CHECK(find_flaw(user.shape(copy)) == BrushFlaw::none);
    CHECK(map.next_id() == next + 2);
    user.input.back();
    CHECK(user.saved() == before);
}

TEST_CASE("a step made of several, as a script's or Repeat's is, reaches each copy once") {
    Rooms rooms;
    rooms.pick(rooms.child(rooms.a, 0));
    must(rooms.document.as_one_step("Script", [&] {
        rooms.run("duplicate");
        rooms.run("move", {{"by", Vec3(0, 0, 64)}});
        return Status();
    }));
    rooms.run("repeat");
    CHECK(children_of(rooms.map(), rooms.c).size() == 4);
    CHECK(rooms.bounds(rooms.child(rooms.c, 3)) == cube.moved({512, 0, 128}));
    require_consistent(rooms.map());
}

TEST_CASE("a duplicate of a group is whole, and shares only what was linked") {
    Rooms rooms;
    const NodeRef own = add_box(rooms.document, cube.moved({0, -64, 0}));
    rooms.select({rooms.a, rooms.b, own});
    rooms.run("group");
    rooms.run("duplicate");
    const NodeRef copy = rooms.objects().at(0);
    CHECK(rooms.map().linked_copies(copy).empty());
    CHECK(rooms.map().linked_copies(rooms.a).size() == 5);
    rooms.pick(rooms.child(copy, 2));
    rooms.run("move", {{"by", Vec3(8, 0, 0)}});
    CHECK(rooms.bounds(own) == cube.moved({0, -64, 0}));
    rooms.pick(rooms.child(rooms.child(copy, 1), 0));
    rooms.run("delete");
    CHECK(children_of(rooms.map(), rooms.c).size() == 1);
}

TEST_CASE("ungrouping, unlinking or deleting two of three linked copies leaves the third untouched") {
    Rooms rooms;
    const std::string third = write_clipboard(rooms.map(), std::array{rooms.c});
    rooms.select({rooms.a, rooms.b});
    rooms.run(GENERATE("ungroup", "link.unlink", "delete"));
    CHECK(write_clipboard(rooms.map(), std::array{rooms.c}) == third);
    // It is now the last of its kind, so a plain duplicate of it is independent.
    rooms.select({rooms.c});
    rooms.run("duplicate");
    CHECK(rooms.map().linked_copies(rooms.c).empty());
}

TEST_CASE("an overridden key stays with its entity through changes of structure, and through a save") {
    Rooms rooms;
    rooms.set_key(rooms.b, "energy", "5", true);
    rooms.pick(rooms.lamp_in(rooms.a));
    rooms.run("group");
    rooms.document.commit(must(reparent_step(rooms.map(), {}, rooms.objects(), rooms.a, rooms.child(rooms.a, 0))));
    CHECK(rooms.map().kind(rooms.child(rooms.b, 0)) == NodeKind::group);
    rooms.set_key(rooms.a, "energy", "2");
    rooms.set_key(rooms.b, "range", "9");
    CHECK(std::array{rooms.key(rooms.a, "energy"), rooms.key(rooms.b, "energy"), rooms.key(rooms.c, "energy")} ==
          std::array<std::string, 3>{"2", "5", "2"});
    CHECK(rooms.key(rooms.c, "range") == "9");
    CHECK(overridden_keys(rooms.map(), rooms.lamp_in(rooms.b)) == std::vector<std::string>{"energy"});

    User reopened(ViewKind::perspective, must(read_map(rooms.saved(), "rooms")).map);
    const NodeRef lamp = reopened.document.find(rooms.map().node(rooms.lamp_in(rooms.c)).id);
    reopened.document.select({.objects = {lamp}, .open_group = reopened.document.map().parent(lamp)});
    reopened.run("entity.set_key", {{"key", std::string("energy")}, {"value", std::string("3")}});
    rooms.set_key(rooms.c, "energy", "3");
    CHECK(reopened.saved() == rooms.saved());

    rooms.pick(rooms.lamp_in(rooms.b));
    rooms.run("link.share_keys");
    CHECK(rooms.key(rooms.a, "energy") == "5");
}

TEST_CASE("each copy has its own hidden and locked flags") {
    Rooms rooms;
    rooms.pick(rooms.child(rooms.a, 0));
    rooms.run("hide");
    rooms.pick(rooms.child(rooms.b, 0));
    rooms.run("move", {{"by", Vec3(0, 8, 0)}});
    CHECK(rooms.map().hidden(rooms.child(rooms.a, 0)));
    CHECK(rooms.bounds(rooms.child(rooms.a, 0)).min.y == 8);
    CHECK_FALSE(rooms.map().hidden(rooms.child(rooms.c, 0)));
}

TEST_CASE("texturing across linked copies changes them all, and leaves them all editable") {
    Rooms rooms;
    rooms.document.select(Selection().of_faces(
        {{rooms.child(rooms.a, 0), 2}, {rooms.child(rooms.b, 0), 2}, {rooms.child(rooms.c, 0), 4}}));
    rooms.run("material.set", {{"material", std::string("brick")}});
    require_consistent(rooms.map());
    for (const size_t face : {2, 4}) CHECK(rooms.shape(rooms.child(rooms.b, 0)).faces[face].material == Name("brick"));
    CHECK(rooms.document.take_remark().empty());
    rooms.pick(rooms.child(rooms.a, 0));
    rooms.run("group.close");
    rooms.run("select.all");
    CHECK(rooms.objects() == Refs{rooms.a, rooms.b, rooms.c});
}

TEST_CASE("a cut across several copies is made once") {
    Rooms rooms;
    rooms.add_selected({{16, 16, -8}, {320, 48, 72}});
    rooms.run("csg.subtract");
    require_consistent(rooms.map());
    double left = 0;
    for (const NodeRef piece : children_of(rooms.map(), rooms.c))
        if (rooms.map().kind(piece) == NodeKind::brush) left += volume(rooms.shape(piece));
    CAPTURE(left);
    CHECK(std::min(std::abs(left - 64 * (64 * 64 - 48 * 32)), std::abs(left - 64 * 64 * 32)) < 1e-6);
    CHECK(contains(rooms.document.take_remark(), "follow the first"));
}

TEST_CASE("a pasted group stays linked only if it is like its copies and not inside one") {
    Rooms rooms;
    const std::string text = copy_selection(rooms.document);
    const auto paste = [&] {
        rooms.document.commit(must(paste_step(rooms.document, text, [](const Box&) { return Vec3(0, 256, 0); })));
    };
    paste();
    CHECK(rooms.map().linked_copies(rooms.a).size() == 4);
    rooms.document.select({.open_group = rooms.a});
    paste();
    CHECK(rooms.map().linked_copies(rooms.a).size() == 4);
    CHECK(children_of(rooms.map(), rooms.b).size() == 3);
    rooms.run("group.close");
    paste();
    CHECK(rooms.map().linked_copies(rooms.objects().at(0)).empty());
    require_consistent(rooms.map());
}

TEST_CASE("a group that was copied before its linked copies were retextured is pasted unlinked") {
    Rooms rooms;
    const std::string text = copy_selection(rooms.document);
    rooms.run("material.set", {{"material", std::string("brick")}});
    rooms.document.commit(must(paste_step(rooms.document, text, [](const Box&) { return Vec3(0); })));
    CHECK(rooms.map().linked_copies(rooms.a).size() == 3);
}

TEST_CASE("a copy that another program has made different is left alone, and can be unlinked") {
    Rooms rooms;
    EditBuilder builder(rooms.map());
    builder.transform(std::array{rooms.child(rooms.b, 0)}, Transform::move({0, 0, 8}), Alignment::locked);
    rooms.document.commit({.label = "Elsewhere", .edit = builder.finish(), .follows_links = false});
    rooms.pick(rooms.child(rooms.a, 0));
    rooms.run("move", {{"by", Vec3(0, 16, 0)}});
    CHECK(rooms.bounds(rooms.child(rooms.b, 0)) == cube.moved({256, 0, 8}));
    CHECK(rooms.bounds(rooms.child(rooms.c, 0)) == cube.moved({512, 16, 0}));
    CHECK(contains(rooms.document.take_remark(), "differs"));
    rooms.run("problems.fix", {{"kind", std::string("unlike_copies")}});
    CHECK(std::ranges::equal(rooms.map().linked_copies(rooms.a), Refs{rooms.a, rooms.c}));
}

namespace {

void check_random_edits(int seed) {
    CAPTURE(seed);
    Rng rng(seed);
    Rooms rooms;
    Document& document = rooms.document;
    const Map& map = rooms.map();
    add_box(document, cube.moved({0, 64, 0}), "m", add(document, Entity{Name("func_door")}, rooms.a));
    const std::string start = rooms.saved();
    const uint64_t start_state = document.state();
    std::string clipboard = copy_selection(document), history;
    const auto any = [&](const auto& items) { return items[rng.between(0, static_cast<int>(items.size()) - 1)]; };
    for (int step = 0; step < 40 && map.node_count() > 1 && map.node_count() < 400; ++step) {
        Refs nodes;
        map.for_each_below(map.first_child(root), [&](NodeRef ref) { nodes.push_back(ref); });
        const Selection within{.open_group = group_around(map, any(nodes))};
        const Refs objects = selectable_objects(map, within.open_group);
        if (objects.empty()) continue;
        document.select(within.of_objects({any(objects), any(objects)}));
        const Vec3 by = Vec3(rng.between(-4, 4), rng.between(-4, 4), rng.between(-4, 4)) * 16.0;
        const auto [id, args] = any(std::vector<std::pair<std::string, Args>>{
            {"move", {{"by", by}}},
            {"rotate", {{"axis", unit_axis(rng.between(0, 2))}, {"degrees", 15.0 * rng.between(1, 12)}}},
            {"reparent", {{"into", static_cast<double>(map.node(any(nodes)).id)}}},
            {"reparent", {{"into", static_cast<double>(map.node(map.parent(any(nodes))).id)}}},
            {"material.set", {{"material", std::to_string(step)}}},
            {"link.mirror", {}},
            {"link.duplicate", {}},
            {"link.unlink", {}},
            {"duplicate", {}},
            {"delete", {}},
            {"group", {}},
            {"ungroup", {}},
            {"group.leave", {}},
            {"entity.to_world", {}},
            {"csg.subtract", {}},
            {"repeat", {}},
            {"copy", {}},
            {"paste", {}}});
        history += " " + id;
        CAPTURE(history);
        if (id == "copy") clipboard = copy_selection(document);
        (void)(id == "paste" ? commit(document, paste_step(document, clipboard, [&](const Box&) { return by; }))
                             : rooms.commands.run(id, document, args));
        REQUIRE_FALSE(contains(document.take_remark(), "differs"));
        require_consistent(map);
    }
    while (document.state() != start_state) document.undo();
    CHECK((rooms.saved() == start));
}

}  // namespace

TEST_CASE("whatever is done, linked copies stay alike, and undo gives back the same bytes") {
    check_random_edits(GENERATE(range(0, 40)));
}

TEST_CASE("3,000 sequences of edits to linked groups", "[.soak]") {
    check_random_edits(GENERATE(range(0, 3000)));
}

}  // namespace trowel::test
