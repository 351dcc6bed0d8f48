#include "editor/tools/scatter_tool.h"

#include "engine/commands/scatterer.h"
#include "tests/editor/tools/user.h"

using namespace trowel;
using namespace trowel::test;

TEST_CASE("a stroke scatters by time, erases with Ctrl, and is one undo step") {
    ScatterSettings settings{.brush = {.radius = 48}, .clock = [now = 0.0]() mutable { return now += 0.1; }};
    User user(GENERATE(ViewKind::perspective, ViewKind::top));
    user.add_selected({{-128, -16, -128}, {128, 0, 128}});
    const NodeRef ledge = add_box(user.document, {{-256, -16, -128}, {-128, 0, 128}});
    user.run("scatter.create", {{"source", std::string("res://models/grass.glb")}});
    user.run("scatter.set_model", {{"spacing", 6.0}});
    const NodeRef set = selected_scatter_set(user.document);
    const auto count = [&] { return user.document.map().node(set).as<Scatter>()->placements.size(); };
    const auto hold = [&](const Vec3& point, Modifiers held, int frames) {
        user.press(point, held);
        for (int frame = 0; frame < frames; ++frame) user.move_by({frame % 2 == 0 ? 1 : -1, 0});
    };
    user.input.choose_tool(std::make_unique<ScatterTool>(user.workspace, settings));
    const std::string empty = user.saved();

    hold({0, 0, 0}, {}, 0);
    const size_t at_first = count();
    for (int frame = 0; frame < 6; ++frame) user.move_by({1, 0});
    user.release();
    CHECK(at_first > 0);
    CHECK(count() > 3 * at_first);
    const Box reach = user.document.map().node(set).bounds;
    CHECK((reach.min.y == 0 && reach.max.y == 0 && reach.min.x > -49 && reach.max.x < 56));

    const size_t painted = count();
    hold({0, 0, 0}, ctrl, 6);
    user.release();
    CHECK(count() < painted / 4);
    user.document.undo();
    CHECK(count() == painted);
    user.document.undo();
    CHECK(user.saved() == empty);

    hold({-200, 0, 0}, {}, 2);
    user.release();
    CHECK(count() == 0);
    CHECK(contains(user.workspace.message.text, "Not a target"));
    user.click({-200, 0, 0}, alt);
    CHECK(user.document.map().node(set).as<Scatter>()->targets.back() == user.document.map().node(ledge).id);
    hold({-200, 0, 0}, {}, 2);
    user.release();
    CHECK(count() > 0);
}

TEST_CASE("models are bounded and picked by their own shapes, and a missing one by a box") {
    Document document;
    const auto prop = [&](std::string model, const Vec3& origin) {
        return add(document,
                   Entity{Name("prop_model"), origin, Vec3(0), {{"model", std::move(model)}, {"scale", "2"}}});
    };
    const auto picked = [&](const Vec3& from) {
        return document.picker().nearest({from, {0, 0, -1}}, [](NodeRef) { return true; }).value_or(Hit());
    };
    const NodeRef crate = prop("res://models/crate.glb", {500, 0, 0}), tree = prop("res://models/tree.glb", Vec3(0)),
                  lost = prop("res://none.glb", {900, 0, 0});
    CHECK(near(document.scene().own_bounds(crate).min, Vec3(468, 0, -32), 1e-3));
    CHECK(near(document.scene().own_bounds(crate).max, Vec3(532, 64, 32), 1e-3));
    CHECK(near(picked({500, 62, 300}).point, Vec3(500, 62, 32), 1e-3));
    CHECK(near(picked({500, 62, 300}).normal, Vec3(0, 0, 1), 1e-6));
    CHECK(picked({0, 40, 300}).node == tree);
    CHECK(picked({60, 40, 300}).node == root);  // Beside the trunk, under the crown.
    CHECK(picked({900, 4, 300}).node == lost);

    // Enough tiles for their boxes to be kept from one version of the set to the next.
    Scatter crates{.items = {{.source = "res://models/crate.glb"}}};
    crates.placements.grow(2000);
    for (size_t k = 0; k < 2000; ++k) crates.placements.edit(k).position = {64.0 * k, 1000, 0};
    const NodeRef set = add(document, crates);
    CHECK(picked({6400, 1010, 300}).node == set);
    CHECK(picked({6432, 1010, 300}).node == root);
    crates.placements.edit(100).scale = 3;
    crates.placements.shrink(1500);
    Node changed = document.map().node(set);
    changed.content = crates;
    document.commit({.edit = {{{set, seal(changed)}}}});
    CHECK(picked({6432, 1010, 300}).node == set);
    CHECK(near(document.scene().own_bounds(set).max, Vec3(64 * 1499 + 16, 1096, 48), 1e-3));
}
