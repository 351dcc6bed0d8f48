#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// Three cubes side by side with gaps, as the user sees them.
struct Row : User {
    explicit Row(ViewKind view_kind) : User(view_kind) {
        for (const int place : {-1, 0, 1}) boxes.push_back(add_box(document, cube.moved(across() * (128.0 * place))));
    }

    Vec3 on(size_t index) const { return top_of(bounds(boxes[index])); }
    Vec3 nowhere() const { return along() * -150.0; }
    FaceRef top_face(size_t index) const { return {boxes[index], 2u * major_axis(third())}; }

    NodeRef group(Refs members) {
        select(std::move(members));
        run("group");
        const NodeRef made = objects().at(0);
        select({});
        return made;
    }

    /// From above and left of the first cube to below the middle of the second, or the other way.
    void drag_box(bool rightward, Modifiers held) {
        const Vec2 left = pixel_of(on(0)) - Vec2(90), right = pixel_of(on(1)) + Vec2(0, 120);
        keys = held;
        move_to(rightward ? left : right);
        input.press(Button::left);
        move_to(rightward ? right : left);
        release();
    }

    Refs boxes;
};

}  // namespace

TEST_CASE("a press becomes a drag after 4 pixels, and a click never moves anything") {
    Row user(each_view());
    user.document.options.snap = false;
    user.select(user.boxes);
    const double travel = GENERATE(3.9, 4.1);
    user.press(user.on(1));
    user.move_by({travel, 0});
    user.release();
    CHECK((user.bounds(user.boxes[1]) == cube) == (travel < 4));
    CHECK(user.objects() == (travel < 4 ? Refs{user.boxes[1]} : user.boxes));
}

TEST_CASE("a click selects one object, Ctrl toggles, and the void deselects") {
    Row user(each_view());
    user.click(user.on(0));
    user.click(user.on(1));
    CHECK(user.objects() == Refs{user.boxes[1]});
    user.click(user.on(2), ctrl);
    user.click(user.nowhere(), ctrl);
    CHECK(user.objects() == Refs{user.boxes[1], user.boxes[2]});
    user.click(user.on(1), ctrl);
    CHECK(user.objects() == Refs{user.boxes[2]});
    user.click(user.nowhere());
    CHECK(user.objects().empty());
}

TEST_CASE("two quick Ctrl+clicks toggle twice and never lose the selection") {
    Row user(each_view());
    user.group({user.boxes[2]});
    user.click(user.on(0));
    for (const Vec3& point : {user.nowhere(), user.on(1), user.on(2)}) user.double_click(point, ctrl);
    CHECK(user.objects() == Refs{user.boxes[0]});
}

TEST_CASE("a click takes the nearest object in 3D and the smallest in 2D") {
    User user(each_view());
    const NodeRef small = add_box(user.document, cube);
    const NodeRef around = add_box(user.document, cube.grown(32));
    user.click(user.top_of(cube));
    CHECK(user.objects() == Refs{user.view().is_3d() ? around : small});
}

TEST_CASE("Ctrl+drag from an unselected object adds all that a fast stroke crosses, as one step") {
    Row user(each_view());
    user.press(user.on(0), ctrl);
    user.move_to(user.on(2));
    user.release();
    CHECK(user.objects() == user.boxes);
    user.document.undo();
    CHECK(user.objects().empty());
    CHECK(user.document.undo_label() == "Add");
}

TEST_CASE("a box takes what it encloses rightward and what it touches leftward") {
    Row user(each_view());
    const bool rightward = GENERATE(true, false);
    Refs expected = rightward ? Refs{user.boxes[0]} : Refs{user.boxes[0], user.boxes[1]};
    Modifiers held;
    SECTION("with Ctrl, adding") {
        user.select({user.boxes[2]});
        expected.push_back(user.boxes[2]);
        held = ctrl;
    }
    SECTION("off the selected objects") {
        user.select({user.boxes[2]});
    }
    SECTION("off the selected faces") {
        user.click(user.on(2), shift);
    }
    SECTION("armed by its key") {
        user.input.default_tool.box_armed = true;
    }
    user.drag_box(rightward, held);
    CHECK(user.objects() == expected);
    CHECK_FALSE(user.input.default_tool.box_armed);
}

TEST_CASE("the first corner of a 2D box stays on the map while the view pans") {
    Row user(each_2d_view());
    const Vec3 diagonal = (user.across() - user.along()) * 48.0;
    user.press(user.on(0) - diagonal, ctrl);
    user.move_by({10, 10});
    user.input.press(Button::middle);
    user.move_by({-300, 0});
    user.release(Button::middle);
    user.move_to(user.on(1) + diagonal);
    user.release();
    CHECK(user.objects() == Refs{user.boxes[0], user.boxes[1]});
}

TEST_CASE("Ctrl and the wheel drill through what is under the pointer") {
    User user(each_view());
    Refs stack;
    for (const double depth : {0, 100, 200})
        stack.push_back(
            add_box(user.document, cube.moved(user.view().ray(user.pixel_of(cube.center())).direction * depth)));
    const Camera camera = user.workspace.camera;
    user.click(cube.center());
    user.hold(ctrl);
    user.wheel(0.5);
    CHECK(user.objects() == Refs{stack[0]});
    user.wheel(0.5);
    CHECK(user.objects() == Refs{stack[1]});
    CHECK(user.workspace.message.text == "2 of 3");
    user.wheel(5);
    CHECK(user.objects() == Refs{stack[2]});
    user.wheel(-2);
    CHECK(user.objects() == Refs{stack[0]});
    CHECK(user.workspace.camera == camera);
}

TEST_CASE("double-clicks open groups one level at a time, lock the rest, and close them from outside") {
    Row user(each_view());
    const NodeRef inner = user.group({user.boxes[0]}), outer = user.group({inner, user.boxes[1]});
    user.click(user.on(0));
    CHECK(user.objects() == Refs{outer});
    user.double_click(user.on(0));
    user.click(user.on(0));
    CHECK(user.document.selection() == Selection{.objects = {inner}, .open_group = outer});
    user.click(user.on(2));
    CHECK(user.document.selection() == Selection{.open_group = outer});
    user.double_click(user.on(0));
    CHECK(user.document.selection().open_group == inner);
    user.double_click(user.on(1));
    CHECK(user.document.selection().open_group == outer);
    user.double_click(user.nowhere());
    CHECK(user.document.selection().open_group == root);
}

TEST_CASE("Esc backs out one level a press: the drag, the selection, the open group") {
    Row user(each_view());
    const NodeRef group = user.group(user.boxes);
    user.double_click(user.on(1));
    user.click(user.on(1));
    user.press(user.on(1));
    user.move_by({50, 0});
    user.input.back();
    user.release();
    CHECK(user.bounds(user.boxes[1]) == cube);
    CHECK(user.objects() == Refs{user.boxes[1]});
    user.input.back();
    CHECK(user.document.selection() == Selection{.open_group = group});
    user.input.back();
    CHECK(user.document.selection() == Selection{.objects = {group}});
}

TEST_CASE("a click takes one brush of an entity and a double-click all of them") {
    User user(each_view());
    const NodeRef door = add(user.document, Entity{.classname = Name("func_door")});
    const Refs leaves = {add_box(user.document, cube, "wood", door),
                         add_box(user.document, cube.moved(user.across() * 128.0), "wood", door)};
    user.click(user.top_of(cube));
    CHECK(user.objects() == Refs{leaves[0]});
    user.double_click(user.top_of(cube));
    CHECK(user.objects() == leaves);
}

TEST_CASE("Shift picks faces in place of objects, also inside closed groups") {
    Row user(each_view());
    using Faces = std::vector<FaceRef>;
    user.select({user.group({user.boxes[0]})});
    user.document.options.material = Name("other");
    user.click(user.on(0), shift);
    CHECK(user.document.selection() == Selection{.faces = {user.top_face(0)}});
    CHECK(user.document.options.material == Name("proto/grey"));
    user.click(user.on(1), ctrl | shift);
    user.click(user.on(0), ctrl | shift);
    CHECK(user.faces() == Faces{user.top_face(1)});
    user.drag(user.on(2), user.on(2) + user.along() * 20.0, ctrl | shift);
    CHECK(user.faces() == Faces{user.top_face(1), user.top_face(2)});
    user.double_click(user.on(0), shift);
    CHECK(user.faces().size() == 6);
    user.double_click(user.on(1), ctrl | shift);
    CHECK(user.faces().size() == 12);
    user.click(user.on(2), ctrl);
    CHECK(user.document.selection() == Selection{.objects = {user.boxes[2]}});
}

TEST_CASE("Shift+Alt+double-click takes the flat surface across touching brushes only") {
    Row user(each_view());
    user.boxes.push_back(add_box(user.document, cube.moved(user.across() * 64.0)));
    user.double_click(user.on(1), shift | alt);
    CHECK(user.faces() == std::vector{user.top_face(1), user.top_face(2), user.top_face(3)});
}

TEST_CASE("hidden and locked things are never picked") {
    Row user(each_view());
    user.document.commit(
        flag_step(user.document.map(), std::array{user.boxes[0]}, GENERATE(&Node::hidden, &Node::locked), true));
    for (const Modifiers held : {Modifiers(), ctrl, shift, shift | alt}) {
        user.double_click(user.on(0), held);
        CHECK(user.document.selection().empty());
    }
    user.hold(ctrl);
    user.wheel(1);
    CHECK(user.document.selection().empty());
    user.drag_box(false, ctrl);
    CHECK(user.objects() == Refs{user.boxes[1]});
    user.drag(user.on(2), user.on(0), ctrl);
    CHECK(user.objects() == Refs{user.boxes[1], user.boxes[2]});
}

TEST_CASE("with Ctrl, an object in front of the selection is painted, as the hint says") {
    User user;
    const NodeRef behind = user.add_selected(cube), in_front = add_box(user.document, cube.grown(16));
    user.press(user.top_of(cube), ctrl);
    Overlay overlay;
    CHECK(user.input.feedback(overlay).at(1).effect == "paint select");
    user.move_by({10, 0});
    user.release();
    CHECK(user.objects() == Refs{behind, in_front});
}

}  // namespace trowel::test
