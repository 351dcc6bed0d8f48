#include "engine/commands/organisation.h"

#include <algorithm>

#include "editor/tools/cordon_tool.h"
#include "engine/commands/find_replace.h"
#include "engine/commands/prefab_edits.h"
#include "engine/commands/repairs.h"
#include "engine/commands/selecting.h"
#include "engine/commands/subtrees.h"
#include "engine/document/check.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

using Text = std::string;

std::vector<Text> names_in(const Map& map, NodeRef parent) {
    std::vector<Text> names;
    for (const NodeRef ref : children_of(map, parent)) names.push_back(display_name(map.node(ref)));
    return names;
}

std::vector<Problem> problems_of(const Document& document) {
    return check_map(document.map(), document.file(), document.catalog());
}

/// Someone working on a map that is saved in a Godot project.
struct InProject : User {
    InProject() {
        folder.write("project.godot", "");
        document.mark_saved(folder.write("maps/level.gtm", saved()), Encoding::text, document.state());
    }

    Path make(std::string_view name) {
        Path file = must(prefab_file(document, name));
        NewPrefab prefab = must(make_prefab(document, file));
        folder.write(file, saved_text(prefab.content));
        document.commit(std::move(prefab.step));
        return file;
    }

    Scratch folder;
};

}  // namespace

TEST_CASE("layers are made, named, coloured, ordered and omitted, and the current one takes new objects") {
    User user;
    const Map& map = user.document.map();
    user.run("layer.new");
    const NodeRef second = must(user.document.place_for_new());
    user.run("layer.new", {{"name", Text(" Props ")}});
    user.run("layer.up");
    CHECK(names_in(map, root) == std::vector<Text>{"Default", "Props", "Layer 2"});
    user.run("layer.choose", {{"layer", Text("Layer 2")}});
    user.run("layer.rename", {{"name", Text("Drafts")}});
    user.run("layer.color", {{"color", Text("#12abEF")}});
    user.run("layer.omit");
    const Layer& drafts = *map.node(second).as<Layer>();
    CHECK(std::tie(drafts.name, drafts.color, drafts.omit_from_export) == std::tuple("Drafts", 0x12abefffu, true));
    user.drag({0, 0, 0}, {64, 0, 64});
    CHECK(map.parent(user.objects().at(0)) == second);

    const auto refused = [&](const char* id, Args args) {
        return refusal(user.commands.run(id, user.document, std::move(args)));
    };
    CHECK(contains(refused("layer.color", {{"color", Text("#12")}}), "#4fb6e8"));
    CHECK(contains(refused("layer.rename", {{"name", Text(" ")}}), "needs a name"));
    CHECK(contains(refused("layer.rename", {{"name", Text("\xff")}}), "UTF-8"));
    CHECK(contains(refused("layer.hide", {{"layer", Text("Nope")}}), "no layer \"Nope\""));
    CHECK(contains(refused("layer.down", {}), "the last"));

    user.run("layer.delete");
    CHECK(map.parent(user.objects().at(0)) == map.first_child(root));
    CHECK(contains(user.document.take_remark(), "which is built"));
    user.run("layer.delete", {{"layer", Text("Props")}});
    CHECK(contains(refused("layer.delete", {}), "one layer"));
}

TEST_CASE("a hidden or locked layer holds against every way of selecting, and always comes back") {
    User user(each_view());
    const char* command = GENERATE("layer.hide", "layer.lock");
    const NodeRef brush = user.add_selected(cube);
    const NodeId id = user.document.map().node(brush).id;
    user.run("layer.new", {{"name", Text("Shut")}});
    user.run("layer.take_selection");
    user.run(command);
    CHECK(user.objects().empty());
    const auto attempts = std::vector<std::function<void()>>{
        [&] { user.click(user.top_of(cube)); },
        [&] { user.click(user.top_of(cube), shift); },
        [&] { user.hold(ctrl), user.wheel(1), user.hold({}); },
        [&] {
            user.drag(user.top_of(cube) - (user.across() + user.along()) * 120.0,
                      user.top_of(cube) + (user.across() + user.along()) * 120.0, ctrl);
        },
        [&] { user.run("select.all"); },
        [&] { user.run("select.invert"); },
        [&] { user.run("select", {{"ids", std::vector{id}}}); },
        [&] { user.run("select.faces", {{"ids", std::vector{id}}, {"faces", std::vector<NodeId>{1}}}); },
        [&] { user.run("layer.select", {{"layer", Text("Shut")}}); },
        [&] { (void)user.commands.run("select.material", user.document, {{"material", Text("proto/grey")}}); },
        [&] { user.add_selected(cube.grown(8)), user.run("select.inside"); }};
    for (const auto& attempt : attempts) {
        attempt();
        CHECK(user.document.selection().empty());
    }
    CHECK(must(user.document.place_for_new()) == user.document.map().first_child(root));
    user.run(command, {{"layer", Text("Shut")}});
    user.click(user.top_of(cube));
    CHECK(user.objects() == Refs{brush});
}

TEST_CASE("an entity's brushes go to the world, and after undo the entity is whole and can be grouped") {
    User user;
    const Map& map = user.document.map();
    const NodeRef door = add(user.document, Entity{Name("func_door")});
    const Refs brushes = {add_box(user.document, cube, "m", door),
                          add_box(user.document, cube.moved({64, 0, 0}), "m", door)};
    const Text before = user.saved();
    user.select(brushes);
    user.run("entity.to_world");
    CHECK(children_of(map, map.first_child(root)) == brushes);
    CHECK(user.objects() == brushes);
    user.run("undo");
    CHECK(user.saved() == before);
    user.run("group");
    CHECK(children_of(map, user.objects().at(0)) == Refs{door});
    CHECK(children_of(map, door) == brushes);
}

TEST_CASE("re-parenting keeps the tree valid, and removes what it leaves empty") {
    User user;
    Document& document = user.document;
    const Map& map = document.map();
    const NodeRef outer = add(document, Group{"outer"}), inner = add(document, Group{"inner"}, outer),
                  brush = add_box(document, cube, "m", inner), door = add(document, Entity{Name("func_door")}),
                  leaf = add_box(document, cube, "m", door), lamp = add(document, Entity{Name("light")});
    CHECK(contains(refusal(check_reparent(map, std::array{outer}, inner)), "inside itself"));
    CHECK(contains(refusal(check_reparent(map, std::array{lamp}, door)), "only brushes"));
    CHECK(contains(refusal(check_reparent(map, std::array{brush}, lamp)), "can hold objects"));
    CHECK(must(reparent_step(map, {}, std::array{lamp}, map.parent(lamp))).edit.empty());

    user.select({lamp});
    document.commit(must(reparent_step(map, document.selection(), std::array{lamp}, inner, brush)));
    CHECK(children_of(map, inner) == Refs{lamp, brush});
    CHECK(user.objects() == Refs{outer});
    document.select({.objects = {lamp}, .open_group = inner});
    user.run("layer.take_selection");
    CHECK(document.selection() == Selection{.objects = {lamp}});
    document.commit(must(reparent_step(map, {}, std::array{brush}, door, leaf)));
    CHECK(names_in(map, map.first_child(root)) == std::vector<Text>{"func_door", "light"});
}

TEST_CASE("the cordon hides what lies wholly outside it, follows edits, and is saved") {
    User user;
    const Map& map = user.document.map();
    const NodeRef inside = add_box(user.document, cube), across = add_box(user.document, cube.moved({96, 0, 0})),
                  outside = add_box(user.document, cube.moved({256, 0, 0}), "m", add(user.document, Group{"far"}));
    user.run("cordon.set", {{"min", Vec3(128)}, {"max", Vec3(0)}});
    user.run("select.all");
    CHECK(user.objects() == Refs{inside, across});
    CHECK_FALSE(map.node(outside).hidden);
    CHECK(objects_for(user.document, map.parent(outside), root).empty());
    const Document reopened(must(read_map(user.saved(), "map")).map);
    CHECK(reopened.map().header().active_cordon() == Box{Vec3(0), Vec3(128)});
    CHECK(selectable_objects(reopened.map(), root).size() == 2);

    user.run("move", {{"by", Vec3(64, 0, 0)}});
    CHECK(user.objects() == Refs{inside});
    CHECK(contains(user.document.take_remark(), "outside the cordon"));
    user.run("undo");
    CHECK(is_visible(map, across));
    user.run("cordon.crop");
    CHECK(map.node_count() == 3);
    user.run("undo");
    user.run("cordon.enable");
    CHECK(selectable_objects(map, root).size() == 3);
    CHECK(map.header().cordon);
}

TEST_CASE("closing a group that the cordon hides wholly selects nothing") {
    User user;
    const NodeRef group = add(user.document, Group{"far"});
    add_box(user.document, cube.moved({256, 0, 0}), "m", group);
    user.document.select({.open_group = group});
    user.run("cordon.set", {{"min", Vec3(0)}, {"max", Vec3(128)}});
    user.input.back();
    CHECK(user.document.selection() == Selection());
}

TEST_CASE("the cordon is drawn and its sides are dragged, a step each") {
    User user(each_view());
    add_box(user.document, cube);
    const NodeRef away = add_box(user.document, cube.moved(user.across() * 1024.0));
    user.input.choose_tool(make_cordon_tool(user.workspace));
    const auto cordon = [&] { return user.document.map().header().active_cordon().value(); };
    const Vec3 flat = glm::abs(user.across()) + glm::abs(user.along());
    user.drag(flat * -64.0 + (user.view().is_3d() ? Vec3(16, 0, 160) : Vec3(0)),
              flat * 96.0 + (user.view().is_3d() ? Vec3(0, 0, -128) : Vec3(0)));
    const Box drawn = cordon();
    CHECK(drawn.touches(cube));
    CHECK_FALSE(is_visible(user.document.map(), away));

    const Vec3 side = drawn.center() + user.across() * drawn.size() / 2.0;
    user.drag(side, side + user.across() * 32.0);
    CHECK(cordon().size() == drawn.size() + glm::abs(user.across()) * 32.0);
    user.document.undo();
    user.drag(side, side - user.across() * 240.0);
    CHECK(glm::dot(cordon().size(), glm::abs(user.across())) == 16);
    user.document.undo();
    user.drag(drawn.center(), drawn.center() + user.along() * 48.0);
    CHECK(cordon() == drawn.moved(user.along() * 48.0));
}

TEST_CASE("a prefab made of the selection looks the same, can be placed again, and explodes into what it was") {
    InProject user;
    const Map& map = user.document.map();
    const NodeRef brush = user.add_selected(cube.moved({128, 16, 0}));
    const Polygons shape = user.shape(brush);
    const Path file = user.make("props\\crate");
    CHECK(file == user.folder / "prefabs/props/crate.gtm");
    const NodeRef instance = user.objects().at(0);
    CHECK(map.node(instance).as<Instance>()->path == "res://prefabs/props/crate.gtm");
    CHECK(user.document.selection_bounds() == shape.bounds());
    CHECK(must(prefab_bounds(user.document, file)) == Box{{-32, 0, -32}, {32, 64, 32}});

    user.document.commit(must(place_prefab_step(user.document, file, {0, 0, 256})));
    CHECK(contains(refusal(make_prefab(user.document, file)), "cannot contain itself"));
    CHECK(contains(refusal(make_prefab(user.document, user.document.file())), "this map"));
    CHECK(contains(refusal(place_prefab_step(user.document, user.document.file(), {})), "contains this map"));
    user.make("nested");
    CHECK(user.document.selection_bounds().center() == Vec3(0, 32, 256));

    user.select({instance});
    user.run("prefab.explode");
    CHECK(names_in(map, map.first_child(root)).at(0) == "crate");
    const Polygons& exploded = user.shape(map.first_child(user.objects().at(0)));
    CHECK(exploded.vertices == shape.vertices);
    CHECK(std::ranges::equal(exploded.faces, shape.faces, {}, &Face::uv, &Face::uv));

    CHECK_FALSE(user.document.scene().prefabs().outdated());
    std::filesystem::remove(file);
    CHECK(user.document.scene().prefabs().outdated());
    user.document.reload_surroundings();
    user.run("select.all");
    CHECK(contains(refusal(user.commands.run("prefab.explode", user.document)), "crate.gtm"));
}

TEST_CASE("a prefab's name stays within the prefab folder") {
    const InProject user;
    for (const char* name : {"", " ", "../level", "/tmp/x", "a/../../b", "a/", "a:b", ".hidden"})
        CHECK_FALSE(static_cast<bool>(prefab_file(user.document, name)));
    CHECK(must(prefab_file(user.document, "v1.2")).filename() == "v1.2.gtm");
    CHECK(contains(refusal(prefab_folder(Document())), "Save the map first"));
}

TEST_CASE("text is found and replaced in names, classes, keys, values, outputs and materials") {
    User user;
    Document& document = user.document;
    const Map& map = document.map();
    const NodeRef group = add(document, Group{"Große DOOR, door"});
    const NodeRef door = add(document,
                             Entity{.classname = Name("func_door"),
                                    .properties = {{"door_speed", "2"}, {"targetname", "door1"}},
                                    .outputs = {{"opened", "door2", "open"}}},
                             group);
    const NodeRef brush = add_box(document, cube, "wood/door", door), locked = add_box(document, cube, "wood/door");
    document.commit(flag_step(map, std::array{locked}, &Node::locked, true));
    CHECK(find_text(map, {}, {"Door"}).size() == 7);
    CHECK(find_text(map, {}, {.text = "DOOR", .match_case = true}).size() == 1);
    CHECK(find_text(map, {}, {.text = "DOOR1", .whole = true}).at(0).text == "targetname = door1");
    CHECK(find_text(map, {.objects = {brush}, .open_group = group}, {.text = "door", .in_selection = true}).size() ==
          5);

    const auto replace = [&](const char* find, const char* with, const char* field = "all") {
        user.run("replace", {{"find", Text(find)}, {"replace", Text(with)}, {"field", Text(field)}});
        return document.take_remark();
    };
    CHECK(replace("door", "trapdoor") == "Changed 3 objects. Passed over 1 locked one.");
    replace("GROSSE", "Big", "names");
    CHECK(own_name(map.node(group)) == "Big trapdoor, trapdoor");
    const Entity entity = *map.node(door).as<Entity>();
    CHECK(entity.classname == Name("func_trapdoor"));
    CHECK(entity.properties == Properties{{"trapdoor_speed", "2"}, {"targetname", "trapdoor1"}});
    CHECK(entity.outputs[0].target == "trapdoor2");
    CHECK(user.shape(brush).faces[5].material == Name("wood/trapdoor"));
    CHECK(user.shape(locked).faces[0].material == Name("wood/door"));

    const Text before = user.saved();
    CHECK(contains(replace("trapdoor_speed", "targetname", "keys"), "is there already"));
    CHECK(contains(replace("func_trapdoor", "", "classes"), "blank"));
    CHECK(user.saved() == before);
}

TEST_CASE("a repair touches only the bad object, and can be undone") {
    User user;
    Document& document = user.document;
    const NodeRef entity = add(document, Entity{Name("func_detail")});
    const Polygons sound = box_brush(cube, Name("proto/grey"));
    const NodeRef curved = add(document, Mesh{sound, 60}, entity);
    Polygons bad = sound;
    const auto [fault, spoil] = GENERATE(
        table<Fault, void (*)(Polygons&)>({{Fault::bad_brush, [](Polygons& shape) { shape.faces.pop_back(); }},
                                           {Fault::bad_brush, [](Polygons& shape) { shape.vertices[7].y = 48; }},
                                           {Fault::bad_brush, [](Polygons& shape) { shape.vertices[7].y += 0.008; }},
                                           {Fault::off_grid, [](Polygons& shape) { shape.vertices[7].x += 0.0005; }},
                                           {Fault::flat_brush, [](Polygons& shape) {
                                                for (Vec3& corner : shape.vertices) corner.y = 0;
                                            }}}));
    spoil(bad);
    const NodeRef brush = add(document, Brush{bad}, entity);
    const NodePtr untouched = document.map().shared(curved);
    const Text before = user.saved();
    const std::vector<Problem> problems = problems_of(document);
    REQUIRE(problems.size() == 1);
    CHECK(problems[0].fault == fault);

    document.commit(must(repair_step(document, problems)));
    CHECK(problems_of(document).empty());
    CHECK(document.map().shared(curved) == untouched);
    CHECK(document.map().contains(brush) == (fault != Fault::flat_brush));
    if (fault != Fault::flat_brush) CHECK(user.bounds(brush) == cube);
    document.undo();
    CHECK(user.saved() == before);
    document.commit(flag_step(document.map(), std::array{entity}, &Node::locked, true));
    CHECK(contains(refusal(repair_step(document, problems)), "locked"));
}

TEST_CASE("duplicates, missing things and empty groups are found and fixed by kind, and sound work is not reported") {
    User user;
    Document& document = user.document;
    const NodeRef first = user.add_selected(cube);
    add_box(document, cube, "special/clip");
    add_box(document, cube, "proto/grey", add(document, Entity{Name("trigger_once")}));
    user.add_selected(cube.moved({128.125, 0, 0}));
    user.run("rotate", {{"axis", Vec3(0, 1, 0)}, {"degrees", 15.0}});
    user.run("link.duplicate");
    Checker checker;
    REQUIRE(checker.check(document.map(), {}, document.catalog()).empty());

    for (int copy = 0; copy < 2; ++copy) {
        add_box(document, cube);
        add(document, Entity{Name("light")});
    }
    const NodeRef bare = add_box(document, cube.moved({0, 0, 128}), "nowhere");
    add(document, Instance{"/nowhere/gone.gtm"});
    add(document, Group{"empty"});
    std::vector<Fault> faults;
    for (const Problem& problem : checker.check(document.map(), {}, document.catalog()))
        faults.push_back(problem.fault);
    CHECK(faults == std::vector{Fault::duplicate, Fault::duplicate, Fault::duplicate, Fault::missing_material,
                                Fault::missing_prefab, Fault::empty_group});
    for (const char* kind : {"duplicates", "missing_materials", "missing_prefabs", "empty_groups"})
        user.run("problems.fix", {{"kind", Text(kind)}});
    CHECK(checker.check(document.map(), {}, document.catalog()).empty());
    CHECK(document.map().contains(first));
    CHECK(user.shape(bare).faces[3].material == document.options.material);
}

}  // namespace trowel::test
