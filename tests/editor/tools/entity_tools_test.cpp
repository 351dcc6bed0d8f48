#include "editor/tools/entity_tools.h"

#include "editor/tools/entity_marks.h"
#include "engine/commands/entities.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

NodeRef create(User& user, const std::string& classname, const Vec3& at, const Vec3& angles = Vec3(0)) {
    user.run("entity.create", {{"classname", classname}, {"at", at}, {"angles", angles}});
    return selected_entities(user.document.map(), user.document.selection()).at(0);
}

const Entity& entity(const User& user, NodeRef ref) {
    return *user.document.map().node(ref).as<Entity>();
}

std::string key(const User& user, NodeRef ref, std::string_view name) {
    return std::string(property(entity(user, ref).properties, name));
}

Vec3 knob(User& user, size_t index) {
    Overlay overlay;
    user.move_to(Vec2(0));
    user.input.tool().draw(overlay, user.view(), 1);
    return overlay.dots.at(index).at;
}

}  // namespace

TEST_CASE("a placed entity rests on the surface, and slides from it onto another") {
    User user;
    add_box(user.document, cube);
    add_box(user.document, {{-256, -16, -256}, {256, 0, 256}});
    Name classname("info_player_start");
    user.input.choose_tool(make_place_tool(user.workspace, classname));
    user.click({30, 64, 35});
    const NodeRef start = user.objects().at(0);
    CHECK(entity(user, start).origin == Vec3(32, 64, 32));
    classname = Name("light_spot");
    user.click({64, 30, 35});
    CHECK(entity(user, user.objects().at(0)).origin == Vec3(72, 32, 32));
    CHECK(near(-rotation_from_angles(entity(user, user.objects().at(0)).angles)[2], {1, 0, 0}));
    for (const auto& [prop, height] : {std::pair("prop_model", 0), std::pair("prop_physics", 16)}) {
        classname = Name(prop);
        user.click({160, 0, 0});
        CHECK(entity(user, user.objects().at(0)).origin == Vec3(160, height, 0));
    }
    user.input.choose_tool(nullptr);
    user.select({start});
    user.drag({32, 90, 32}, {127, 0, 130}, ctrl | shift);
    CHECK(entity(user, start).origin == Vec3(128, 0, 128));
}

TEST_CASE("the link tool chains a path, and links by a drag in one step") {
    User user(GENERATE(ViewKind::perspective, ViewKind::top));
    const Vec3 places[] = {{0, 0, 0}, {96, 0, 0}, {96, 0, 96}};
    const NodeRef a = create(user, "path_corner", places[0]), b = create(user, "path_corner", places[1]),
                  c = create(user, "path_corner", places[2]);
    user.select({});
    user.input.choose_tool(make_link_tool(user.workspace));
    user.click(places[0]);
    user.click(places[1], shift);
    user.click(places[2] + user.view().right() * 13.0, shift);  // A near miss.
    const std::string before = user.saved();
    user.drag(places[2], places[0]);
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
        CHECK_FALSE(key(user, from, "target").empty());
        CHECK(key(user, from, "target") == key(user, to, name_key));
    }
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("handles set a light's range and cone, a box's size, and a door's travel and hinge") {
    User user(ViewKind::top);
    user.workspace.camera.zoom = 0.5;
    const auto pull = [&](size_t index, const Vec3& by) { user.drag(knob(user, index), knob(user, index) + by); };
    const NodeRef lamp = create(user, "light", Vec3(0));
    pull(0, {-64, 0, 0});
    CHECK(key(user, lamp, "omni_range") == "8");
    pull(0, {64, 0, 0});
    CHECK(entity(user, lamp).properties.empty());

    const NodeRef spot = create(user, "light_spot", {0, 0, 200});
    pull(0, {0, 0, 160});
    CHECK(key(user, spot, "spot_range") == "10");
    const Vec3 rim = knob(user, 1);
    user.drag(rim, {std::copysign(200, rim.x), 0, 0});
    CHECK(key(user, spot, "spot_angle") == "45");

    const NodeRef decal = create(user, "infodecal", Vec3(0));
    pull(0, {32, 0, 0});
    CHECK(key(user, decal, "size") == "128 32 64");

    const NodeRef gate = create(user, "func_door_rotating", {0, 0, -200});
    pull(0, {-32, 0, 0});
    CHECK(key(user, gate, "hinge") == "-32 0 0");
    user.drag(knob(user, 1), {-32, 32, -100});
    CHECK(key(user, gate, "open_angle") == "270");
}

TEST_CASE("a door's travel is dragged in one linked copy, and goes the mirrored way in the other") {
    User user;
    const NodeRef door = create(user, "func_door", Vec3(0));
    user.run("link.mirror", {{"at", -128.0}});
    const NodeRef twin = user.document.map().first_child(user.objects().at(0));
    const Map& map = user.document.map();
    user.document.select({.objects = {map.first_child(door)}, .open_group = map.parent(door)});
    user.drag(knob(user, 0), {0, 128, 0});
    CHECK(key(user, door, "travel") == "0 96 0");
    user.press(knob(user, 0));
    user.move_by({8, 0});
    user.input.lock_axis(0);
    for (const char digit : {'4', '8'}) user.input.type(digit);
    user.release();
    CHECK(key(user, door, "travel") == "48 0 0");
    CHECK(key(user, twin, "travel") == "-48 0 0");
}

TEST_CASE("links are arrows that are red when broken, and only what is in sight gets an icon") {
    User user;
    const NodeRef lamp = create(user, "light", {128, 0, 0});
    create(user, "light", {0, 0, -9000});
    create(user, "logic_relay", Vec3(0));
    user.run("entity.link", {{"to", static_cast<double>(user.document.map().node(lamp).id)}});
    const auto inks = [&] {
        Overlay overlay;
        add_link_arrows(overlay, user.workspace, user.view(), true);
        std::vector<Ink> all;
        all.reserve(overlay.lines.size());
        for (const Overlay::Line& line : overlay.lines) all.push_back(line.ink);
        return all;
    };
    const auto icons = [&] {
        Overlay overlay;
        add_entity_labels(overlay, user.workspace, user.view());
        return overlay.icons.size();
    };
    CHECK(inks() == std::vector{Ink::handle});
    CHECK(icons() == 2);
    user.select({lamp});
    CHECK(inks() == std::vector{Ink::z});
    user.run("delete");
    CHECK(inks() == std::vector{Ink::refused});
    add_box(user.document, {{-500, 100, -500}, {500, 116, 500}});
    CHECK(inks().empty());
    CHECK(icons() == 0);
}

}  // namespace trowel::test
