#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "engine/commands/clipboard.h"
#include "engine/commands/connections.h"
#include "engine/commands/subtrees.h"
#include "engine/document/check.h"
#include "engine/map/links.h"
#include "engine/map/wiring.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using namespace std::string_literals;
using Texts = std::vector<std::string>;

struct Mapper {
    explicit Mapper(const Path& file = {}) : document(new_map(), file) {}

    void run(std::string_view id, Args args = {}) { must(commands.run(id, document, std::move(args))); }
    const Map& map() const { return document.map(); }
    const Entity& entity(NodeRef ref) const { return *map().node(ref).as<Entity>(); }
    std::string key(NodeRef ref, std::string_view name) const {
        return std::string(property(keys_of(map(), ref), name));
    }
    std::string name(NodeRef ref) const { return key(ref, name_key); }
    std::vector<NodeRef> selected() const { return selected_entities(map(), document.selection()); }

    void select(const std::vector<NodeRef>& refs) {
        Selection selection{.open_group = group_around(map(), refs[0])};
        for (const NodeRef ref : refs)
            for (const NodeRef object : is_brush_entity(map(), ref) ? children_of(map(), ref) : std::vector{ref})
                selection.objects.push_back(object);
        document.select(selection.of_objects(selection.objects));
    }
    NodeRef create(const std::string& classname, const Properties& keys = {}) {
        run("entity.create", {{"classname", classname}, {"at", Vec3(128.0 * count++, 0, 0)}});
        for (const auto& [key, value] : keys) run("entity.set_key", {{"key", key}, {"value", value}});
        return selected().at(0);
    }
    void set(NodeRef ref, std::string_view key, const std::string& value) {
        select({ref});
        run("entity.set_key", {{"key", std::string(key)}, {"value", value}});
    }
    void link(NodeRef source, NodeRef target) {
        select({source});
        run("entity.link", {{"to", static_cast<double>(map().node(target).id)}});
    }
    void aim(NodeRef source, const std::string& target) {
        select({source});
        run("entity.add_output", {{"signal", "triggered"s}, {"target", target}, {"input", "toggle"s}});
    }
    void rotate(const Vec3& axis, double degrees) { run("rotate", {{"axis", axis}, {"degrees", degrees}}); }
    Texts outputs(NodeRef ref) const {
        Texts all;
        for (const Output& output : entity(ref).outputs)
            all.push_back(output.output + " " + output.target + "." + output.input);
        return all;
    }
    std::vector<Fault> faults() const {
        std::vector<Fault> all;
        for (const Problem& problem : check_map(map(), document.file(), document.catalog()))
            if (problem.fault != Fault::missing_material) all.push_back(problem.fault);
        return all;
    }
    void fix(const std::string& kind) { run("problems.fix", {{"kind", kind}}); }

    Document document;
    CommandTable commands = headless_commands();
    int count = 0;
};

}  // namespace

TEST_CASE("a new rotating door is hinged at its edge, unless an origin brush says where") {
    Mapper user;
    const auto hinge_of = [&](const std::vector<NodeRef>& shapes) {
        user.select(shapes);
        user.run("entity.tie", {{"classname", "func_door_rotating"s}});
        return user.key(user.map().parent(shapes[0]), "hinge");
    };
    const Box wide{Vec3(0), {48, 96, 8}}, deep{Vec3(0), {8, 96, 64}};
    CHECK(hinge_of({add_box(user.document, wide)}) == "-24 0 0");
    CHECK(hinge_of({add_box(user.document, deep)}) == "0 0 -32");
    CHECK(
        hinge_of({add_box(user.document, wide), add_box(user.document, {Vec3(0), Vec3(8)}, "special/origin")}).empty());
}

TEST_CASE("brushes are tied to an entity, join it, change class and go back to the world") {
    Mapper user;
    const NodeRef a = add_box(user.document, {Vec3(0), Vec3(16)}), b = add_box(user.document, {Vec3(32), Vec3(48)});
    user.select({a});
    CHECK(contains(refusal(user.commands.run("entity.tie", user.document, {{"classname", "light"s}})), "point entity"));
    user.run("entity.tie", {{"classname", "func_door"s}});
    const NodeRef door = user.map().parent(a);
    user.set(door, "speed", "5");
    user.select({a, b});
    user.run("entity.tie", {{"classname", "trigger_once"s}});
    CHECK(children_of(user.map(), door) == std::vector{a, b});
    CHECK(user.entity(door).classname.str() == "trigger_once");
    CHECK(user.key(door, "speed") == "5");
    CHECK(user.map().node(b).polygons()->faces[0].material.str() == "special/trigger");
    CHECK(check_map(user.map(), {}, user.document.catalog()).empty());
    user.run("entity.to_world");
    CHECK_FALSE(user.map().contains(door));
    user.run("level.set_key", {{"key", "fog_density"s}, {"value", "0.01"s}});
    CHECK(user.key(root, "fog_density") == "0.01");
}

TEST_CASE("a link is a key or an output, as the two classes need") {
    Mapper user;
    const auto link = [&](const char* from, const char* to) {
        const NodeRef source = user.create(from), target = user.create(to);
        user.link(source, target);
        const Entity& made = user.entity(source);
        REQUIRE(made.outputs.size() + made.properties.size() == 1);
        return made.outputs.empty() ? made.properties.begin()->first + "=" + made.properties.begin()->second
                                    : user.outputs(source)[0];
    };
    CHECK(link("trigger_once", "func_door") == "triggered door1.open");
    CHECK(link("func_button", "func_door") == "pressed door2.toggle");
    CHECK(link("func_button", "logic_counter") == "pressed counter1.add");
    CHECK(link("logic_counter", "light") == "hit_max light1.toggle");
    CHECK(link("func_train", "path_corner") == "target=corner1");
    CHECK(link("path_corner", "path_corner") == "target=corner2");
    CHECK(link("path_corner", "logic_relay") == "reached relay1.trigger");
    CHECK(link("trigger_teleport", "info_teleport_destination") == "destination=teleport_destination1");
    CHECK(link("trigger_call", "light") == "call_target=light2");
    CHECK(user.faults().empty());
}

TEST_CASE("links follow a new name once no entity has the old one") {
    Mapper user;
    const NodeRef a = user.create("path_corner", {{"targetname", "stop"}}),
                  b = user.create("path_corner", {{"targetname", "stop"}});
    const NodeRef train = user.create("func_train", {{"target", "stop"}}), relay = user.create("logic_relay");
    user.aim(relay, "stop");
    user.aim(relay, "st*");
    user.set(a, name_key, "first");
    CHECK(user.key(train, "target") == "stop");
    user.set(b, name_key, "last");
    CHECK(user.key(train, "target") == "last");
    CHECK(user.outputs(relay) == Texts{"triggered last.toggle", "triggered st*.toggle"});
    CHECK(contains(user.document.take_remark(), "no longer reaches"));
    user.run("undo");
    CHECK(user.key(train, "target") == "stop");
    CHECK(contains(
        refusal(user.commands.run("entity.set_key", user.document, {{"key", "targetname"s}, {"value", "@a"s}})),
        "cannot start"));
}

TEST_CASE("copies get new names and links of their own, and names that are shared on purpose stay shared") {
    Mapper user;
    const bool pastes = GENERATE(false, true);
    const auto copy = [&](const std::vector<NodeRef>& refs) {
        user.select(refs);
        const auto paste = [&] {
            return paste_step(user.document, copy_selection(user.document), [](const Box&) { return Vec3(0, 256, 0); });
        };
        pastes ? must(commit(user.document, paste())) : user.run("duplicate");
        return user.selected();
    };
    const NodeRef relay = user.create("logic_relay"), door = user.create("func_door", {{"targetname", "door_09"}});
    const NodeRef a = user.create("light", {{"targetname", "lamps"}}),
                  b = user.create("light", {{"targetname", "lamps"}});
    user.aim(relay, "door_09");
    user.aim(relay, "lamps");
    std::vector<NodeRef> copies = copy({relay, door, a});
    CHECK(user.name(copies[1]) == "door_10");
    CHECK(user.name(copies[2]) == "lamps");
    CHECK(user.outputs(copies[0]) == Texts{"triggered door_10.toggle", "triggered lamps.toggle"});
    user.run("undo");
    CHECK(user.name(copy({a, b})[1]) == "lamps");
    user.run("undo");
    copies = copy({relay, a, b});
    CHECK(user.name(copies[1]) == "lamps2");
    CHECK(user.name(copies[2]) == "lamps2");
    CHECK(user.outputs(copies[0]) == Texts{"triggered door_09.toggle", "triggered lamps2.toggle"});

    const NodeRef all = user.create("logic_relay");
    user.aim(all, "door*");
    copies = copy({door, all});
    CHECK(user.name(copies[0]) == "copy2_door_09");
    CHECK(user.outputs(copies[1]) == Texts{"triggered copy2_door*.toggle"});

    user.select({door});
    const std::string cut = copy_selection(user.document);
    user.run("delete");
    must(commit(user.document, paste_step(user.document, cut, [](const Box&) { return Vec3(0); })));
    CHECK(user.name(user.selected()[0]) == "door_09");
}

TEST_CASE("a copied instance gets a prefix of its own, and the names in a prefab are targets") {
    const Scratch folder;
    Mapper inner;
    inner.create("light", {{"targetname", "lamp"}});
    folder.write("room.gtm", saved_text(inner.map()));
    Mapper user(folder / "level.gtm");
    const NodeRef room = add(user.document, Instance{.path = "room.gtm", .fixup = "room"}),
                  relay = user.create("logic_relay");
    user.aim(relay, "room-lamp");
    user.select({room, relay});
    user.run("duplicate");
    user.run("move", {{"by", Vec3(0, 0, 512)}});
    CHECK(user.map().node(user.document.selection().objects[0]).as<Instance>()->fixup == "room2");
    CHECK(user.outputs(user.selected()[0]) == Texts{"triggered room2-lamp.toggle"});
    CHECK(user.faults().empty());
}

TEST_CASE("each linked copy is wired within itself, and has its door's travel turned with it") {
    Mapper user;
    const NodeRef trigger = user.create("trigger_once"), door = user.create("func_door", {{"travel", "64 0 0"}}),
                  lamp = user.create("light");
    user.link(trigger, door);
    user.select({trigger, door, lamp});
    user.run("link.duplicate");
    user.rotate({0, 1, 0}, 15);
    user.rotate({0, 1, 0}, 75);
    const std::vector<NodeRef> copy = children_of(user.map(), user.document.selection().objects[0]);
    CHECK(user.key(copy[1], "travel") == "0 0 -64");
    user.link(trigger, lamp);
    user.set(door, name_key, "gate");
    user.set(door, "travel", "96 0 0");
    CHECK(user.outputs(trigger) == Texts{"triggered gate.open", "triggered light1.toggle"});
    CHECK(user.outputs(copy[0]) == Texts{"triggered door2.open", "triggered light2.toggle"});
    CHECK(user.name(copy[2]) == "light2");
    CHECK(user.key(copy[1], "travel") == "0 0 -96");
    CHECK(overridden_keys(user.map(), door) == Texts{"targetname"});
}

TEST_CASE("an entity with default angles turns about every axis, and gets no key for it") {
    const Scratch folder;
    folder.write("project.godot", "");
    folder.write("game.fgd", R"(@PointClass = camera [ angles(string) : "Angles" : "0 0 0" ])");
    Mapper user(folder / "level.gtm");
    const NodeRef camera = user.create("camera");
    user.rotate({1, 0, 0}, 30);
    user.rotate({0, 1, 0}, 45);
    CHECK(near(effective_angles(user.entity(camera)), {30, 45, 0}));
    CHECK(user.entity(camera).properties.empty());
}

TEST_CASE("a door's directions turn when all of it turns, in a group or not, and only then") {
    Mapper user;
    const NodeRef door = user.create("func_door", {{"travel", "64 0 0"}, {"angle", "0"}});
    const NodeRef second = add_box(user.document, {Vec3(64), Vec3(80)}, "proto/grey", door);
    user.select({second});
    user.rotate({0, 1, 0}, 90);
    user.select({door});
    user.run("scale", {{"by", Vec3(2, 1, 1)}});
    CHECK(user.entity(door).properties == Properties{{"angle", "0"}, {"travel", "64 0 0"}});
    if (GENERATE(false, true)) user.run("group");
    user.rotate({0, 1, 0}, 90);
    CHECK(user.entity(door).properties == Properties{{"angle", "90"}, {"travel", "0 0 -64"}});
    user.rotate({1, 0, 0}, 90);
    CHECK(user.key(door, "travel").empty());  // Upward, which is the default.
}

TEST_CASE("a turned or mirrored door swings to where the turned or mirrored open door would be") {
    Rng rng(5);
    Mapper user;
    const NodeRef door = user.create("func_door_rotating", {{"hinge", "-32 0 8"}});
    const auto opened_corner = [&] {
        const Properties& keys = user.entity(door).properties;
        const EntityClass& definition = class_of(user.map(), door);
        const Vec3 hinge = entity_pivot(user.map(), door) + key_value_numbers(keys, definition, "hinge");
        const Mat3 swing = rotation_about(unit_axis(hinge_axis(keys, definition, definition.gizmos.at(0))),
                                          key_value_numbers(keys, definition, "open_angle").x);
        return hinge + swing * (user.map().node(user.map().first_child(door)).polygons()->vertices[0] - hinge);
    };
    for (int round = 0; round < 24; ++round) {
        const Vec3 axis = unit_axis(rng.between(0, 2)), before = opened_corner();
        const bool mirrors = rng.between(0, 1);
        mirrors ? user.run("scale", {{"by", 1.0 - 2.0 * axis}, {"pivot", Vec3(0)}})
                : user.run("rotate", {{"axis", axis}, {"degrees", 90.0}, {"pivot", Vec3(0)}});
        REQUIRE(near(opened_corner(), mirrors ? before * (1.0 - 2.0 * axis) : rotation_about(axis, 90) * before, 1e-6));
    }
}

TEST_CASE("turning a brush entity gives it no angle, origin or other key") {
    Mapper user;
    const NodeRef ref = user.create(GENERATE("func_door", "func_door_rotating", "func_detail", "trigger_push"));
    if (GENERATE(false, true)) user.run("group");
    user.rotate({0, 1, 0}, 30);
    user.run("turn");
    CHECK(user.entity(ref).properties.empty());
    CHECK(user.entity(ref).angles == Vec3(0));
    CHECK(user.entity(ref).origin == Vec3(0));
}

TEST_CASE("an entity with an oblong box turns about its origin") {
    Mapper user;
    const Vec3 origin(3, 5, 7);
    user.run("entity.create", {{"classname", "info_player_start"s}, {"at", origin}});
    for (int axis = 0; axis < 3; ++axis) {
        user.rotate(unit_axis(axis), 25);
        user.run("turn", {{"axis", unit_axis(axis)}});
        user.run("flip", {{"axis", unit_axis(axis)}});
        user.run("transform", {{"rotate", unit_axis(axis) * 40.0}});
        CHECK(user.entity(user.selected()[0]).origin == origin);
    }
}

TEST_CASE("point entities drop one by one, through triggers") {
    Mapper user;
    add_box(user.document, {{-64, -80, -64}, {64, -64, 64}});
    add_box(user.document, {{64, -80, -64}, {512, -32, 64}});
    const NodeRef a = user.create("info_player_start"), b = user.create("info_player_start");
    user.run("entity.create", {{"classname", "trigger_once"s}, {"at", Vec3(0, -64, 0)}});
    user.select({a, b});
    user.run("drop");
    CHECK(user.entity(a).origin.y == -64);
    CHECK(user.entity(b).origin.y == -32);
}

TEST_CASE("broken links, unknown classes and missing models are found and fixed") {
    const Scratch folder;
    folder.write("project.godot", "");
    folder.write("props/crate.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Mapper user(folder / "level.gtm");
    user.create("light", {{"targetname", "lamp1"}});
    const NodeRef relay = user.create("logic_relay"), slip = user.create("ligth"),
                  prop = user.create("prop_model", {{"model", "res://crate.obj"}});
    for (const char* target : {"lamp1", "lamp*", "!self", "@enemies", "/root/Game", "lmap1", "lamp2", "gone*"})
        user.aim(relay, target);
    const NodeRef odd = add(user.document, Entity{Name("func_mystery")}),
                  brush = add_box(user.document, {Vec3(0), Vec3(8)}, "proto/grey", odd);
    CHECK(user.faults() == std::vector{Fault::missing_model, Fault::misspelt_link, Fault::broken_link,
                                       Fault::broken_link, Fault::misspelt_class, Fault::unknown_class});
    for (const char* kind : {"misspelt_links", "broken_links", "misspelt_classes", "unknown_classes", "missing_models"})
        user.fix(kind);
    CHECK(user.faults().empty());
    CHECK(user.entity(relay).outputs.size() == 6);
    CHECK(user.entity(relay).outputs.back().target == "lamp1");
    CHECK(user.entity(slip).classname.str() == "light");
    CHECK(user.map().kind(user.map().parent(brush)) == NodeKind::layer);
    CHECK(user.key(prop, "model") == "res://props/crate.obj");
}

TEST_CASE("the index of names keeps up with edits, undo and redo") {
    Rng rng(11);
    Mapper user;
    const Texts names = {"a", "a2", "ab", "b"};
    for (int round = 0; round < 200; ++round) {
        const std::string& name = names[rng.between(0, 3)];
        const std::pair<const char*, Args> edits[] = {
            {"entity.create", {}},
            {"entity.set_key", {{"key", "targetname"s}, {"value", name}}},
            {"entity.set_key", {{"key", "target"s}, {"value", name + (round % 2 ? "*" : "")}}},
            {"duplicate", {}},
            {"delete", {}},
            {"undo", {}},
            {"redo", {}}};
        const auto& [id, args] = edits[rng.between(0, 6)];
        if (!user.commands.run(id, user.document, args)) continue;
        std::vector<NodeRef> holders, referrers;
        for (const NodeRef ref : children_of(user.map(), user.map().first_child(root))) {
            if (user.name(ref).starts_with(name)) holders.push_back(ref);
            if (matches_target(user.key(ref, "target"), name)) referrers.push_back(ref);
        }
        const Wiring& wiring = user.document.wiring(user.map());
        REQUIRE(std::ranges::is_permutation(wiring.holders(name + "*"), holders));
        REQUIRE(std::ranges::is_permutation(wiring.referrers(name), referrers));
    }
}

}  // namespace trowel::test
