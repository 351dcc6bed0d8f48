#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

Box spanning(const Vec3& corner, const Vec3& opposite) {
    return {glm::min(corner, opposite), glm::max(corner, opposite)};
}

Box drawn(const User& user) {
    REQUIRE(user.objects().size() == 1);
    return user.bounds(user.objects()[0]);
}

}  // namespace

TEST_CASE("a drag with nothing selected draws a snapped box with the current material, as one step") {
    User user(each_view());
    user.document.options.material = Name("brick");
    const double way = GENERATE(1, -1);
    const Vec3 across = user.across() * way, along = user.along() * way;
    double depth = user.view().is_3d() ? 16 : 64;
    Vec3 base = across * 96.0 + along * 48.0;
    Modifiers held;
    SECTION("plain") {}
    SECTION("a square base") {
        held = shift;
        base = (across + along) * 96.0;
    }
    SECTION("a cube") {
        held = shift | alt;
        base = (across + along) * 96.0;
        depth = 96;
    }
    user.drag(across * 3.0 - along * 5.0, across * 101.0 + along * 43.0, held);
    CHECK(drawn(user) == spanning(Vec3(0), base + user.third() * depth));
    CHECK(user.shape(user.objects()[0]).faces[0].material == Name("brick"));
    user.document.undo();
    CHECK(user.document.undo_label().empty());
    CHECK(user.document.map().node_count() == 1);
}

TEST_CASE("Alt changes only the height of a box being drawn, with no jump either way") {
    User user;
    user.press(Vec3(0));
    user.move_to({96, 0, 48});
    user.hold(alt);
    CHECK(drawn(user) == Box{Vec3(0), {96, 16, 48}});
    user.move_to({96, 64, 48});
    CHECK(drawn(user) == Box{Vec3(0), {96, 80, 48}});
    user.hold({});
    CHECK(drawn(user) == Box{Vec3(0), {96, 80, 48}});
    user.move_to({128, 64, 48});
    user.release();
    CHECK(drawn(user) == Box{Vec3(0), {128, 80, 48}});
}

TEST_CASE("a box drawn in 3D stands on the floor, also one that is off the grid") {
    User user;
    const double height = GENERATE(32, 36, 42);
    user.add_selected({Vec3(0), {64, height, 64}});
    user.move_to(Vec2(0));
    user.input.back();
    SECTION("on a surface") {
        user.move_to({18, height, 15});
        CHECK(user.feedback().dots.at(0).at == Vec3(16, height, 16));
        user.drag({18, height, 15}, {127, height, 50});
        CHECK(drawn(user) == Box{{16, height, 16}, {128, height + 16, 48}});
    }
    SECTION("over the void, at the last selection's floor") {
        user.add_selected(cube.moved({0, height, 0}));
        user.move_to(Vec2(0));
        user.input.back();
        user.drag({-128, height, 0}, {-64, height, 32});
        CHECK(drawn(user) == Box{{-128, height, 0}, {-64, height + 16, 32}});
    }
}

TEST_CASE("a box drawn on a ceiling hangs from it") {
    User user;
    user.workspace.camera = {.position = {0, 0, 300}, .yaw = 0, .pitch = 0.4};
    add_box(user.document, {{-200, 128, -200}, {200, 144, 200}});
    user.drag({0, 128, 0}, {64, 128, 32});
    CHECK(drawn(user) == Box{{0, 112, 0}, {64, 128, 32}});
}

TEST_CASE("a box drawn in 2D has the depth of the last selection") {
    User user(each_2d_view());
    const Box last{Vec3(-120), Vec3(-96)};
    user.add_selected(last);
    user.move_to(Vec2(0));
    user.input.back();
    user.drag(Vec3(0), (user.across() + user.along()) * 32.0);
    CHECK(drawn(user) == spanning(user.third() * -120.0, (user.across() + user.along()) * 32.0 - user.third() * 96.0));
}

TEST_CASE("drawing with every layer locked says why it cannot") {
    User user;
    user.document.commit(
        flag_step(user.document.map(), Refs{user.document.map().first_child(root)}, &Node::locked, true));
    user.drag(Vec3(0), {64, 0, 64});
    CHECK(user.document.map().node_count() == 1);
    CHECK(contains(user.workspace.message.text, "locked"));
}

TEST_CASE("moving snaps the distance, so off-grid work keeps its offset") {
    User user(each_view());
    const Box start = cube.moved({3, 0.25, -5});
    const NodeRef box = user.add_selected(start);
    const Vec3 top = user.top_of(start), to = top + user.across() * 70.0 + user.along() * 29.0;
    Vec3 expected = user.across() * 64.0 + user.along() * 32.0;
    user.press(top);
    user.move_to(to);
    SECTION("plain") {}
    SECTION("Shift keeps the longer axis") {
        user.hold(shift);
        expected = user.across() * 64.0;
    }
    SECTION("Space suspends snapping") {
        user.holds_space = true;
        expected = to - top;
    }
    SECTION("the grid changes on the way") {
        user.document.options.grid = 4;
        user.move_to(to + user.across());
        expected = user.across() * 72.0 + user.along() * 28.0;
    }
    SECTION("an axis is locked") {
        user.input.lock_axis(major_axis(user.along()));
        expected = user.along() * 32.0;
    }
    SECTION("an axis is locked and unlocked") {
        user.input.lock_axis(0);
        user.input.lock_axis(0);
    }
    user.hold(user.keys);
    user.release();
    CHECK(user.bounds(box) == start.moved(expected));
    user.document.undo();
    CHECK(user.bounds(box) == start);
    CHECK(user.document.undo_label() == "Selection");
}

TEST_CASE("Alt lifts the selection, and pressing or releasing it causes no jump") {
    User user;
    const NodeRef box = user.add_selected(cube);
    const Vec3 top = user.top_of(cube);
    user.press(top);
    user.move_to(top + Vec3(64, 0, 0));
    user.hold(alt);
    CHECK(user.bounds(box) == cube.moved({64, 0, 0}));
    user.move_to(top + Vec3(64, 48, 0));
    user.hold({});
    CHECK(user.bounds(box) == cube.moved({64, 48, 0}));
    user.move_to(top + Vec3(64, 48, 32));
    user.hold(ctrl);
    user.release();
    CHECK(user.bounds(box) == cube.moved({64, 48, 32}));
    CHECK(user.document.undo_label() == "Move");
}

TEST_CASE("a move holds when the pointer passes the horizon") {
    User user;
    const NodeRef box = user.add_selected(cube);
    user.press(user.top_of(cube));
    user.move_to(user.top_of(cube) + Vec3(0, 0, -64));
    user.move_to(Vec2(400, -2000));
    CHECK(user.bounds(box) == cube.moved({0, 0, -64}));
}

TEST_CASE("Ctrl+drag makes a copy only once it has moved") {
    User user(each_view());
    const NodeRef box = user.add_selected(cube);
    const Vec3 top = user.top_of(cube), by = user.across() * 96.0;
    user.press(top, ctrl);
    user.move_to(top + by);
    user.hold({});
    CHECK(drawn(user) == cube.moved(by));
    CHECK(user.bounds(box) == cube);
    user.move_to(top);
    user.release();
    CHECK(user.document.map().node_count() == 2);
    CHECK(user.objects() == Refs{box});
    CHECK(user.document.undo_label() == "Selection");
}

TEST_CASE("the texture travels with a move only while alignment is locked") {
    User user(ViewKind::top);
    const NodeRef box = user.add_selected(cube);
    const bool locked = GENERATE(true, false);
    if (!locked) user.run("uv.alignment_lock");
    const Vec3 top = user.top_of(cube), by(48, 0, 16);
    const Vec2 texel = user.shape(box).faces[2].uv.texel(top);
    user.drag(top, top + by);
    CHECK(near(user.shape(box).faces[2].uv.texel(locked ? top + by : top), texel));
}

TEST_CASE("a very large selection is shown shifted, and moved on release") {
    User user(ViewKind::top);
    user.add_selected(cube);
    for (int k = 0; k < 11; ++k) {
        user.run("duplicate");
        user.run("select.all");
    }
    user.press(user.top_of(cube));
    user.move_by({32, 0});
    CHECK(user.workspace.shift.by == Vec3(32, 0, 0));
    CHECK(user.document.selection_bounds() == cube);
    user.release();
    CHECK(user.workspace.shift == Shift());
    CHECK(user.document.selection_bounds() == cube.moved({32, 0, 0}));
}

TEST_CASE("a drag ends when something else edits the map, and a second press does not restart it") {
    User user(ViewKind::top);
    const NodeRef box = user.add_selected(cube);
    user.press(user.top_of(cube));
    user.move_by({32, 0});
    SECTION("an edit") {
        user.run("delete");
        user.move_by({32, 0});
        user.release();
        CHECK_FALSE(user.document.map().contains(box));
        CHECK(user.document.undo_label() == "Delete");
    }
    SECTION("a press whose release was lost") {
        user.input.press(Button::left);
        user.move_by({32, 0});
        user.release();
        CHECK(user.bounds(box) == cube.moved({64, 0, 0}));
    }
}

TEST_CASE("the selection's size is written on its bounds, and a move shows its offset") {
    User user(ViewKind::top);
    const Box box{Vec3(0), {96, 16, 48}};
    user.add_selected(box);
    user.workspace.metres = true;
    user.press(user.top_of(box));
    user.move_by({32, 0});
    Overlay overlay = user.feedback();
    add_dimensions(overlay, user.workspace, user.view());
    std::vector<std::string> texts;
    texts.reserve(overlay.labels.size());
    for (const Overlay::Label& label : overlay.labels) texts.push_back(label.text);
    CHECK(texts == std::vector<std::string>{"X 1 m", "3 m", "1.5 m"});
}

TEST_CASE("arrows follow the screen") {
    const auto directions = [](const View& view) {
        return std::array{nudge_direction(view, {1, 0, 0}), nudge_direction(view, {0, 1, 0}),
                          nudge_direction(view, {0, 0, 1})};
    };
    const Vec3 x = unit_axis(0), y = unit_axis(1), z = unit_axis(2);
    CHECK(directions({.camera = {.yaw = 0.6}}) == std::array{x, -z, y});
    CHECK(directions({.camera = {.yaw = 1.0, .pitch = -1.5}}) == std::array{-z, -x, y});
    CHECK(directions({ViewKind::top}) == std::array{x, -z, y});
    CHECK(directions({ViewKind::front}) == std::array{x, y, z});
    CHECK(directions({ViewKind::side}) == std::array{-z, y, x});
}

TEST_CASE("paste rests on the surface under the pointer, snapped along it") {
    User user;
    add_box(user.document, {Vec3(0), {100, 100, 100}});
    const Box pasted{Vec3(512), Vec3(544)};
    const auto placed_at = [&](const Vec3& point) {
        user.move_to(point);
        return pasted.moved(placement_under(user.workspace, user.input.pointer(), pasted)).min;
    };
    CHECK(placed_at({50, 100, 30}) == Vec3(32, 100, 16));
    CHECK(placed_at({100, 50, 30}) == Vec3(100, 32, 16));
    CHECK(placed_at({-130, 0, 30}) == Vec3(-144, 0, 16));
    user.kind = ViewKind::top;
    CHECK(placed_at({50, 100, 30}) == Vec3(32, 512, 16));
}

}  // namespace trowel::test
