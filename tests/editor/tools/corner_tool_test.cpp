#include "editor/tools/corner_tool.h"

#include <algorithm>

#include "editor/tools/mesh_drags.h"
#include "engine/geometry/brush.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// Someone with `cube` selected, in one of the three tools.
struct Modeller : User {
    explicit Modeller(Component component, ViewKind view_kind = ViewKind::perspective) : User(view_kind) {
        take(component);
    }

    void take(Component component) { input.choose_tool(make_corner_tool(workspace, component), "tool"); }
    void bevel(bool of_vertices = false) {
        input.begin_modal(must(start_bevelling(workspace, input.pointer(), of_vertices)));
    }
    void type(std::string_view keys_typed) {
        for (const char key : keys_typed) input.type(key);
    }
    const std::vector<Vec3>& corners() const { return document.selection().corners; }
    bool has(NodeRef ref, const Vec3& point) const { return std::ranges::count(shape(ref).vertices, point) == 1; }
    Overlay drawn() {
        Overlay overlay;
        input.tool().draw(overlay, view(), 1);
        return overlay;
    }

    const NodeRef brush = add_selected(cube);
};

size_t dots_in(const Overlay& overlay, Ink ink) {
    return std::ranges::count(overlay.dots, ink, &Overlay::Dot::ink);
}

const Vec3 near_top(64);

TEST_CASE("a click selects a vertex, also behind the brush, Ctrl toggles, and Esc backs out") {
    Modeller user(Component::vertex);
    CHECK(dots_in(user.drawn(), Ink::handle) == 8);
    user.move_to(user.pixel_of(near_top) + Vec2(11, 0));
    CHECK(dots_in(user.feedback(), Ink::hot) == 0);
    user.move_by({-2, 0});
    CHECK(dots_in(user.feedback(), Ink::hot) == 1);

    user.click(Vec3(0));
    user.click(near_top, ctrl);
    CHECK(user.corners() == std::vector{Vec3(0), near_top});
    CHECK(dots_in(user.drawn(), Ink::chosen) == 2);
    user.click(Vec3(0), ctrl);
    CHECK(user.corners() == std::vector{near_top});

    user.input.back();
    CHECK(user.corners().empty());
    CHECK(user.input.tool_id() == "tool");
    user.input.back();
    CHECK(user.input.tool_id().empty());
    CHECK(user.objects() == Refs{user.brush});
}

TEST_CASE("dragging a vertex moves it, and in 2D those behind it too") {
    Modeller user(Component::vertex, each_view());
    const std::string before = user.saved();
    const Vec3 by = user.across() * 32.0;
    user.press(near_top);
    user.move_to(near_top + by);
    CHECK(user.has(user.brush, near_top + by));
    const std::string label(user.document.undo_label());
    user.input.back();
    CHECK(user.saved() == before);
    CHECK(user.corners().empty());
    CHECK(user.document.undo_label() == label);

    user.drag(near_top, near_top + by);
    CHECK(find_flaw(user.shape(user.brush)) == BrushFlaw::none);
    CHECK(user.corners().size() == (user.view().is_3d() ? 1 : 2));
    CHECK(user.has(user.brush, near_top + by - user.third() * 64.0) != user.view().is_3d());
    user.run("repeat");
    CHECK(user.has(user.brush, near_top + by * 2.0));
    user.run("undo");
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("corners that brushes share stay together through a drag, and undo selects them again") {
    Modeller user(Component::vertex);
    const NodeRef next = add_box(user.document, {{64.00005, 0, 0}, {128, 64, 64}});
    const NodeRef passed = add_box(user.document, {{0, 80, 64}, {64, 96, 128}});
    user.select({user.brush, next, passed});
    const NodePtr untouched = user.document.map().shared(passed);
    user.press(near_top, alt);
    for (const double height : {80, 96, 112}) user.move_to(Vec3(64, height, 64));
    user.release();
    CHECK(user.has(user.brush, {64, 112, 64}));
    CHECK(user.has(next, {64.00005, 112, 64}));
    CHECK(user.document.map().shared(passed) == untouched);
    user.run("undo");
    REQUIRE(user.corners().size() == 1);
    CHECK(welded(user.corners()[0], near_top));
}

TEST_CASE("Ctrl in a drag puts a vertex on the grid, and V on another vertex of the selection") {
    Modeller user(Component::vertex);
    const NodeRef off = user.add_selected({Vec3(0), {67, 64, 64}});
    user.press({67, 64, 64});
    user.move_to(Vec3(98, 64, 64));
    CHECK(user.has(off, {99, 64, 64}));
    user.hold(ctrl);
    CHECK(user.has(off, {96, 64, 64}));
    user.input.point({.view = user.view(), .at = user.pixel_of({0, 64, 64}) + 4.0, .to_geometry = true});
    user.input.release(Button::left);
    CHECK(user.shape(off).vertices.size() == 7);
    CHECK(user.corners() == std::vector{Vec3(0, 64, 64)});
}

TEST_CASE("a drag that is refused holds at the last grid step that works, however fast it is") {
    Modeller user(Component::face);
    user.press({32, 64, 32}, alt);
    user.move_to(Vec3(32, -96, 32));
    CHECK(contains(user.input.drag()->refusal(), "inside out"));
    CHECK(user.bounds(user.brush) == Box{Vec3(0), {64, 16, 64}});
    CHECK(std::ranges::count(user.feedback().lines, Ink::refused, &Overlay::Line::ink) >= 12);
    user.move_to(Vec3(32, 96, 32));
    CHECK(user.input.drag()->refusal().empty());

    user.input.lock_axis(1);
    user.type("-6");
    CHECK(user.bounds(user.brush).max.y == 58);
    user.type("4");
    user.input.finish_drag();
    CHECK(user.bounds(user.brush) == cube);
}

TEST_CASE("a drag off the handles selects with a box, and Ctrl adds") {
    Modeller user(Component::vertex, ViewKind::front);
    user.drag({-20, 90, 0}, {90, 40, 0});
    CHECK(user.document.selection_bounds() == Box{{0, 64, 0}, Vec3(64)});
    user.drag({-20, -20, 0}, {20, 20, 0}, ctrl);
    CHECK(user.corners().size() == 6);
    user.click({200, 0, 0});
    CHECK(user.corners().empty());
    CHECK(user.objects() == Refs{user.brush});
}

TEST_CASE("Shift pulls a new vertex out of an edge or a face, and with Alt sends one to another") {
    Modeller user(Component::vertex);
    SECTION("a face") {
        user.move_to(Vec3(30, 64, 33));
        user.hold(shift);
        CHECK(user.feedback().dots.at(0).at == Vec3(32, 64, 32));
        user.drag({32, 64, 32}, {32, 112, 32}, shift);
        CHECK(user.corners() == std::vector{Vec3(32, 112, 32)});
        CHECK(user.shape(user.brush).faces.size() == 9);
        user.drag({32, 112, 32}, {32, 64, 32}, alt);
        CHECK(user.shape(user.brush).faces.size() == 6);
        CHECK(user.corners().empty());
    }
    SECTION("an edge") {
        user.drag({32, 64, 64}, {48, 64, 96}, shift);
        CHECK(user.corners() == std::vector{Vec3(48, 64, 96)});
        CHECK(user.shape(user.brush).vertices.size() == 9);
    }
    SECTION("fusing") {
        user.click(near_top);
        user.click({64, 0, 64}, shift | alt);
        CHECK(user.shape(user.brush).vertices.size() == 7);
        CHECK(user.corners() == std::vector{Vec3(64, 0, 64)});
    }
}

TEST_CASE("edges are picked anywhere along them, toggled one by one, and dragged into a wedge") {
    Modeller user(Component::edge);
    CHECK(dots_in(user.drawn(), Ink::handle) == 12);
    user.click({14, 64, 64});
    user.click({64, 32, 64}, ctrl);
    CHECK(user.corners().size() == 3);
    user.click({64, 32, 64}, ctrl);
    CHECK(user.corners() == std::vector{Vec3(0, 64, 64), near_top});
    user.drag({32, 64, 64}, {32, 64, 0});
    CHECK(user.shape(user.brush).faces.size() == 5);
    CHECK(volume(user.shape(user.brush)) == 64 * 64 * 32);
}

TEST_CASE("a face selected for texturing is the face tool's first selection") {
    Modeller user(Component::vertex, each_2d_view());
    user.document.select(user.document.selection().of_faces({{user.brush, 2}}));
    user.take(Component::face);
    CHECK(user.objects() == Refs{user.brush});
    CHECK(user.document.selection_bounds() == Box{{0, 64, 0}, Vec3(64)});
    user.drag({32, 64, 32}, Vec3(32, 64, 32) + user.across() * 16.0);
    CHECK(user.document.selection_bounds() == Box{{0, 64, 0}, Vec3(64)}.moved(user.across() * 16.0));
    CHECK(volume(user.shape(user.brush)) == 64 * 64 * 64);
}

TEST_CASE("a material goes on the faces that are picked in the face tool, and on all while none is") {
    Modeller user(Component::face);
    const auto faces_with = [&](const char* material) {
        user.document.options.material = Name(material);
        user.run("material.apply");
        return std::ranges::count(user.shape(user.brush).faces, Name(material), &Face::material);
    };
    CHECK(faces_with("brick/red") == 6);
    user.click({32, 64, 32});
    CHECK(faces_with("wood/dark") == 1);
    CHECK(user.shape(user.brush).faces[2].material == Name("wood/dark"));
}

TEST_CASE("handles follow the selection, whatever changes it") {
    Modeller user(Component::vertex);
    const NodeRef other = add_box(user.document, cube.moved({-128, 0, 0}));
    const auto handles_on = [&](NodeRef ref) {
        const std::vector<Overlay::Dot> dots = user.drawn().dots;
        return dots.size() == 8 && std::ranges::all_of(dots, [&](const auto& dot) { return user.has(ref, dot.at); });
    };
    user.click(near_top);
    user.click({-96, 64, 32});
    CHECK(handles_on(other));
    user.run("undo");
    CHECK(handles_on(user.brush));
    user.document.select(user.document.selection().of_faces({{other, 2}}));
    CHECK(user.drawn().dots.empty());
    user.run("undo");

    // An edit that knows nothing of corners leaves a selected place with no vertex.
    Node shifted = transformed(user.document.map().node(user.brush), Transform::move({0, 0, 200}), Alignment::locked);
    user.document.commit({"Other", {{{.ref = user.brush, .node = seal(shifted)}}}});
    CHECK(handles_on(user.brush));
    const std::string before = user.saved();
    user.drag(near_top, {96, 64, 64});
    CHECK(user.saved() == before);
}

TEST_CASE("among thousands of brushes, handles show around the pointer and still work") {
    Modeller user(Component::vertex, ViewKind::top);
    user.workspace.camera.zoom = 0.5;
    Refs all;
    for (int k = 0; k < 2000; ++k) {
        const int row = k / 50;
        all.push_back(add_box(user.document, Box{Vec3(0), Vec3(32)}.moved({k % 50 * 32 - 800, -32, row * 32 - 640})));
    }
    user.select(all);
    CHECK(user.drawn().dots.empty());
    user.move_to(Vec3(0));
    CHECK(dots_in(user.feedback(), Ink::handle) == 5 * 5 * 2);
    user.drag(Vec3(0), {16, 0, 0});
    CHECK(std::ranges::count_if(all, [&](NodeRef ref) { return user.has(ref, {16, 0, 0}); }) == 4);
}

TEST_CASE("in a bevel the pointer sets the width, the wheel the segments, and a click confirms") {
    Modeller user(Component::edge, ViewKind::front);
    const std::string before = user.saved();
    user.click({64, 64, 32});
    user.bevel();
    user.move_to(Vec3(64, 33, 0));
    CHECK(volume(user.shape(user.brush)) == 64 * (64 * 64 - 32 * 16));
    user.move_to(Vec3(300, 64, 0));
    CHECK(contains(user.input.drag()->refusal(), "wider"));
    CHECK(user.shape(user.brush).faces.size() == 5);
    user.input.back();
    CHECK(user.saved() == before);
    CHECK(user.corners().size() == 2);

    user.bevel();
    user.wheel(3);
    user.type("10");
    user.click(Vec3(0));
    CHECK(user.shape(user.brush).faces.size() == 10);
    CHECK(user.has(user.brush, {54, 64, 64}));
    user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("a brush thinner than the grid still gets a bevel, and vertices are cut off") {
    Modeller user(Component::vertex);
    const NodeRef plank = user.add_selected({Vec3(0), {64, 8, 64}});
    user.move_to(Vec3(64, 8, 64));
    user.bevel(true);
    user.input.finish_drag();
    CHECK(user.shape(plank).faces.size() == 14);
    CHECK(user.has(plank, {60, 8, 64}));
    user.select({});
    CHECK_FALSE(start_bevelling(user.workspace, user.input.pointer(), false));
}

}  // namespace
}  // namespace trowel::test
