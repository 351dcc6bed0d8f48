#include <catch2/generators/catch_generators_range.hpp>

#include <algorithm>

#include "editor/tools/corner_tool.h"
#include "editor/tools/knife_tool.h"
#include "editor/tools/mesh_drags.h"
#include "engine/geometry/brush.h"
#include "engine/modelling/topology.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// Quads of 32 units on the ground, from the origin along +X and +Z.
Polygons sheet(uint32_t columns, uint32_t rows) {
    Polygons shape;
    for (uint32_t j = 0; j <= rows; ++j)
        for (uint32_t i = 0; i <= columns; ++i) shape.vertices.emplace_back(32 * i, 0, 32 * j);
    for (uint32_t j = 0; j < rows; ++j)
        for (uint32_t i = 0, k = j * (columns + 1); i < columns; ++i, ++k)
            shape.add_face({.material = Name("sheet")}, std::array{k, k + columns + 1, k + columns + 2, k + 1});
    return shape;
}

/// Someone close to a selected mesh, in one of the three tools.
struct Modeller : User {
    explicit Modeller(Component component, Polygons start = box_brush(cube, Name("crate")),
                      ViewKind view_kind = ViewKind::perspective)
        : User(view_kind), mesh(add(document, Mesh{std::move(start)})) {
        workspace.camera.position = {170, 200, 250};
        workspace.camera.zoom = 2;
        select({mesh});
        take(component);
    }

    void take(Component component) { input.choose_tool(make_corner_tool(workspace, component, &x_ray), "tool"); }
    void type(std::string_view keys_typed) {
        for (const char key : keys_typed) input.type(key);
    }
    const Polygons& shape() const { return User::shape(mesh); }
    bool has(const Vec3& point) const { return std::ranges::count(shape().vertices, point) > 0; }
    bool closed() const { return Topology(shape()).is_closed(); }
    ChosenParts chosen() const { return chosen_components(document.map(), document.selection()).shapes.at(0); }
    size_t handles_drawn() {
        Overlay overlay;
        input.tool().draw(overlay, view(), 1);
        return std::ranges::count(overlay.dots, Ink::handle, &Overlay::Dot::ink);
    }
    void box_everything() {
        move_to(Vec2(1));
        input.press(Button::left);
        move_to(view().size - 1.0);
        release();
    }

    const NodeRef mesh;
    bool x_ray = false;
};

TEST_CASE("a double click takes an edge's loop, with Alt its ring and no more, and the ring survives a move") {
    Modeller user(Component::edge, sheet(3, 3));
    user.double_click({48, 0, 32});
    CHECK(user.chosen().edges.size() == 3);
    CHECK(user.document.selection_bounds() == Box{{0, 0, 32}, {96, 0, 32}});
    user.double_click({48, 0, 64}, ctrl);
    CHECK(user.chosen().edges.size() == 6);

    user.double_click({48, 0, 32}, alt);
    CHECK(user.chosen().edges.size() == 4);
    CHECK(user.chosen().faces.empty());
    user.drag({48, 0, 32}, {48, 32, 32}, alt);
    user.run("rotate", {{"degrees", 30.0}});
    user.run("corners.snap_to_grid", {{"step", 4.0}});
    CHECK(user.chosen().edges.size() == 4);
    CHECK(user.chosen().vertices.size() == 8);
}

TEST_CASE("faces are chosen one by one, as a strip, or with all that is connected") {
    Modeller user(Component::face, sheet(3, 3));
    user.click({16, 0, 48});
    user.click({80, 0, 48}, ctrl);
    CHECK(user.chosen().faces == std::vector<uint32_t>{3, 5});
    user.double_click({58, 0, 48}, alt);
    CHECK(user.chosen().faces == std::vector<uint32_t>{3, 4, 5});
    user.double_click({48, 0, 48});
    user.click({48, 0, 48}, ctrl);
    CHECK(user.chosen().faces.size() == 8);
    user.run("corners.delete");
    CHECK(user.shape().faces.size() == 1);
}

TEST_CASE("what a mesh covers is neither shown, picked nor boxed, unless X-ray is on") {
    const auto [kind, in_sight, all] = GENERATE(table<Component, size_t, size_t>(
        {{Component::vertex, 7, 8}, {Component::edge, 9, 12}, {Component::face, 3, 6}}));
    Modeller user(kind);
    const Component component = kind;
    const auto count = [&] {
        const Selection& selection = user.document.selection();
        return (component == Component::vertex ? selection.corners : selection.middles).size();
    };
    CHECK(user.handles_drawn() == in_sight);
    user.box_everything();
    CHECK(count() == in_sight);
    user.input.back();
    user.move_to(Vec3(0));
    if (kind == Component::vertex) CHECK(user.feedback().dots.empty());
    user.x_ray = true;
    CHECK(user.handles_drawn() == all);
    user.box_everything();
    CHECK(count() == all);

    user.input.back();
    user.x_ray = false;
    user.kind = ViewKind::front;
    user.box_everything();
    CHECK(count() == all);
}

TEST_CASE("Shift+drag extrudes a face along its normal, as one step that can be cancelled and repeated") {
    Modeller user(Component::face);
    const std::string before = user.saved();
    user.press({64, 32, 32}, shift);
    user.move_to(Vec3(97, 32, 32));
    CHECK(user.shape().faces.size() == 10);
    user.input.back();
    CHECK(user.saved() == before);

    user.drag({64, 32, 32}, {97, 32, 32}, shift);
    CHECK(user.closed());
    CHECK(user.document.selection_bounds() == Box{{96, 0, 0}, {96, 64, 64}});
    CHECK(std::ranges::count(user.shape().faces, Name("crate"), &Face::material) == 10);
    user.run("repeat");
    CHECK(volume(user.shape()) == 128 * 64 * 64);
    user.run("undo");
    user.run("undo");
    CHECK(user.saved() == before);
    CHECK(user.chosen().faces.size() == 1);
}

TEST_CASE("a band of faces round a mesh extrudes outward on every side") {
    Modeller user(Component::face);
    user.double_click({64, 32, 54}, alt);
    REQUIRE(user.chosen().faces.size() == 4);
    user.drag({64, 32, 32}, {81, 32, 32}, shift);
    CHECK(user.shape().bounds() == Box{{-16, 0, -16}, {80, 64, 80}});
    CHECK(user.closed());
}

TEST_CASE("any run of modelling gestures keeps a mesh closed, and undoes to the same bytes") {
    Rng rng(GENERATE(range(0u, 6u)));
    Modeller user(Component::face, box_brush(cube, {}), static_cast<ViewKind>(rng.between(0, 1)));
    const std::string before = user.saved();
    const auto somewhere = [&] { return Vec3(rng.uniform(0, 64), 64, rng.uniform(0, 64)); };
    for (int round = 0; round < 16; ++round) {
        user.take(static_cast<Component>(rng.between(0, 2)));
        rng.between(0, 2) > 0 ? user.click(somewhere()) : user.double_click(somewhere(), alt);
        const int gesture = rng.between(0, 4);
        CAPTURE(round, gesture);
        if (gesture == 0) {
            user.drag(somewhere(), somewhere() + Vec3(0, 32, 0), shift);
        } else if (gesture == 1) {
            user.input.choose_tool(make_knife_tool(user.workspace), "knife");
            user.drag(somewhere(), somewhere());
            user.workspace.report(user.input.tool().apply());
        } else if (auto drag = gesture == 2   ? start_insetting(user.workspace, user.input.pointer())
                               : gesture == 3 ? start_bevelling(user.workspace, user.input.pointer(), false)
                                              : start_loop_cutting(user.workspace)) {
            user.input.begin_modal(std::move(*drag));
            user.click(somewhere());
        }
        REQUIRE(user.closed());
        REQUIRE_FALSE(user.document.previewing());
        if (user.shape().faces.size() > 100) break;
    }
    CHECK(user.shape().faces.size() > 6);
    while (user.saved() != before && !user.document.undo_label().empty()) user.run("undo");
    CHECK(user.saved() == before);
}

TEST_CASE("Shift+drag draws open edges out into quads, and in V pulls a vertex out of a mesh") {
    Modeller user(Component::edge, sheet(2, 1));
    user.click({16, 0, 32});
    user.click({48, 0, 32}, ctrl);
    user.drag({48, 0, 32}, {48, 0, 80}, shift);
    CHECK(user.shape().faces.size() == 4);
    CHECK(user.document.selection_bounds() == Box{{0, 0, 80}, {64, 0, 80}});

    user.take(Component::vertex);
    user.drag({16, 0, 16}, {16, 32, 16}, shift);
    CHECK(user.shape().faces.size() == 7);
    CHECK(user.document.selection().corners == std::vector{Vec3(16, 32, 16)});
}

TEST_CASE("an inset follows the pointer, holds where it is too wide, and takes the wheel and a number") {
    Modeller user(Component::face, box_brush(cube, {}), ViewKind::top);
    user.click({56, 64, 10});
    user.move_to(Vec3(63, 64, 32));
    user.input.begin_modal(must(start_insetting(user.workspace, user.input.pointer())));
    user.move_to(Vec3(47, 64, 32));
    CHECK(user.has({48, 64, 48}));
    user.move_to(Vec3(-100, 64, 32));
    CHECK_FALSE(user.input.drag()->refusal().empty());
    CHECK(user.has({48, 64, 48}));
    user.wheel(1);
    user.type("10");
    user.click(Vec3(0));
    CHECK(user.shape().faces.size() == 14);
    CHECK((user.has({59, 64, 59}) && user.has({54, 64, 54}) && user.closed()));
    user.run("undo");
    CHECK(user.shape().faces.size() == 6);
}

TEST_CASE("a bevel takes a ring's edges alone, on a mesh and on a brush") {
    Modeller user(Component::edge);
    if (GENERATE(false, true)) user.run("mesh.to_brushes");
    user.double_click({64, 32, 64}, alt);
    user.input.begin_modal(must(start_bevelling(user.workspace, user.input.pointer(), false)));
    user.type("8");
    user.input.finish_drag();
    CHECK(user.shape().faces.size() == 10);
    CHECK(volume(user.shape()) == 64 * (64 * 64 - 4 * 32));
}

TEST_CASE("a loop cut slides along the edge under the pointer, and the wheel adds cuts") {
    Modeller user(Component::edge);
    const auto start = [&] { user.input.begin_modal(must(start_loop_cutting(user.workspace))); };
    start();
    user.move_to(Vec3(18, 64, 60));
    CHECK(std::ranges::count(user.feedback().lines, Ink::handle, &Overlay::Line::ink) == 2);
    user.click({18, 64, 60});
    CHECK(user.document.selection_bounds() == Box{{16, 0, 0}, {16, 64, 64}});
    user.run("undo");

    start();
    user.move_to(Vec3(50, 64, 60));
    user.type("5");
    user.input.finish_drag();
    CHECK(user.has({59, 0, 0}));
    user.run("undo");

    start();
    user.wheel(2);
    user.click({62, 30, 64});
    CHECK(user.shape().faces.size() == 18);
    CHECK((user.has({0, 48, 0}) && user.closed()));
}

TEST_CASE("the knife cuts along clicked points, over an edge, and forgets them after an edit") {
    Modeller user(Component::edge);
    user.input.choose_tool(make_knife_tool(user.workspace), "knife");
    user.click({15, 64, 0});
    user.click({49, 64, 31});
    user.input.back();
    CHECK_FALSE(user.input.tool().apply());
    user.click({17, 64, 64});
    user.click({47, 0, 64});
    must(user.input.tool().apply());
    CHECK(user.shape().faces.size() == 8);
    CHECK((user.has({16, 64, 0}) && user.has({16, 64, 64}) && user.has({48, 0, 64}) && user.closed()));

    user.drag({64, 64, 0}, {64, 0, 64});
    user.run("undo");
    user.move_by({1, 0});
    CHECK_FALSE(user.input.tool().apply());
    CHECK(user.shape().faces.size() == 6);
}

TEST_CASE("a move that a brush refuses offers a mesh, which then takes it") {
    Modeller user(Component::vertex);
    user.run("mesh.to_brushes");
    user.drag(Vec3(64), {16, 64, 16});
    CHECK(contains(user.workspace.message.text, "mesh"));
    user.run("undo");
    user.run("mesh.from_brushes");
    user.drag(Vec3(64), {16, 64, 16});
    CHECK(user.has({16, 64, 16}));
}

TEST_CASE("a primitive is drawn as a brush is, and its settings stay editable") {
    User user;
    const auto option = [&](std::string_view label) {
        const std::vector<Option> options = user.input.tool().options();
        const auto found = std::ranges::find(options, label, &Option::label);
        REQUIRE(found != options.end());
        return found->control;
    };
    const auto drawn = [&]() -> const Node& { return user.document.map().node(user.objects().at(0)); };
    user.drag(Vec3(0), {128, 0, 128});
    *std::get<bool*>(option("Mesh")) = true;
    const auto shapes = std::get<Option::Choice>(option("Shape"));
    for (*shapes.chosen = 0; *shapes.chosen < std::ssize(shapes.names); ++*shapes.chosen) {
        const std::string& name = shapes.names[*shapes.chosen];
        CAPTURE(name);
        user.input.tool().option_changed();
        REQUIRE((drawn().kind() == NodeKind::mesh) == (name != "Stairs"));
        if (name == "Stairs") continue;
        CHECK(Topology(*drawn().polygons()).is_closed() == (name != "Plane"));
        CHECK(drawn().bounds == Box{{0, name == "Plane" ? 16 : 0, 0}, {128, 16, 128}});
    }
    user.run("undo");
    CHECK(user.document.map().node_count() == 1);
}

TEST_CASE("on a large mesh, handles are found after a vertex has been dragged far from its neighbours") {
    Modeller user(Component::vertex, sheet(60, 60), ViewKind::top);
    user.workspace.camera.zoom = 1;
    user.drag(Vec3(0), {-160, 0, -160});
    user.click({-300, 0, 0});
    REQUIRE(user.document.selection().corners.empty());
    user.drag({-160, 0, -160}, {-96, 0, -160});
    CHECK(user.has({-96, 0, -160}));
    user.workspace.camera.zoom = 0.1;
    CHECK(user.handles_drawn() == 0);
    user.box_everything();
    CHECK(user.document.selection().corners.size() == 61 * 61);
}

}  // namespace
}  // namespace trowel::test
