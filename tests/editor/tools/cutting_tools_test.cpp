#include <algorithm>

#include "editor/tools/clip_tool.h"
#include "editor/tools/hull_tool.h"
#include "editor/tools/sweep_tool.h"
#include "engine/geometry/brush.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// Large enough on screen that its grid points are out of reach of its edges.
const Box block{Vec3(0), Vec3(128)};

template <class Kind>
Kind& choose(User& user) {
    auto tool = std::make_unique<Kind>(user.workspace);
    Kind& chosen = *tool;
    user.input.choose_tool(std::move(tool));
    return chosen;
}

Overlay overlay_of(User& user) {
    Overlay overlay;
    user.input.tool().draw(overlay, user.view(), 1);
    return overlay;
}

void enter(User& user) {
    user.document.cancel_preview();
    must(user.input.tool().apply());
    user.move_by({0, 0});
}

}  // namespace

TEST_CASE("two clip points cut square to their face or along the view, with the kept part shown") {
    User user(each_view());
    const NodeRef ref = user.add_selected(block);
    const std::string before = user.saved();
    ClipTool& tool = choose<ClipTool>(user);
    const Vec3 middle = user.top_of(block) + user.across() * 32.0;
    const auto width = [&](NodeRef of) { return glm::dot(user.bounds(of).size(), glm::abs(user.across())); };

    user.move_to(middle - user.along() * 32.0 + user.across() * 3.0);
    CHECK(user.feedback().dots.at(0).at == middle - user.along() * 32.0);
    if (GENERATE(true, false)) {
        user.click(middle - user.along() * 32.0);
        user.move_to(middle + user.along() * 32.0);
        CHECK(user.feedback().lines.size() == 1 + 4);
        user.click(middle + user.along() * 32.0);
    } else {
        user.drag(middle - user.along() * 32.0, middle + user.along() * 32.0);
    }
    CHECK(width(ref) == 32);
    CHECK(std::ranges::count(overlay_of(user).lines, Ink::ghost, &Overlay::Line::ink) == 12);
    tool.cycle_side();
    CHECK(user.saved() == before);
    tool.cycle_side();
    CHECK(width(ref) == 96);

    SECTION("Enter cuts, as one step") {
        enter(user);
        CHECK_FALSE(user.document.previewing());
        CHECK(width(ref) == 96);
        CHECK(overlay_of(user).dots.empty());
        user.document.undo();
    }
    SECTION("a point is dragged onto the part that is a ghost, and Esc takes the drag back") {
        user.press(middle + user.along() * 32.0);
        user.move_to(middle + user.along() * 32.0 + user.across() * 16.0);
        CHECK(overlay_of(user).dots.at(1).at == middle + user.along() * 32.0 + user.across() * 16.0);
        CHECK(width(ref) > 96);
        user.input.back();
        user.release();
        CHECK(width(ref) == 96);
        user.input.back();
        CHECK(overlay_of(user).dots.size() == 1);
    }
    SECTION("the map is left as it is while a panel is in use") {
        tool.hold_preview(true);
        user.move_by({1, 0});
    }
    SECTION("leaving the tool") {
        user.input.choose_tool(nullptr);
    }
    CHECK(user.saved() == before);
}

TEST_CASE("three clip points give any plane, and stick to corners") {
    User user;
    const NodeRef ref = user.add_selected(block);
    ClipTool& tool = choose<ClipTool>(user);
    CHECK(contains(refusal(tool.apply()), "points first"));
    user.click({2, 128, 126});
    user.click({64, 128, 64});
    user.click({126, 128, 2});
    CHECK(contains(user.workspace.message.text, "no plane"));
    user.click({126, 2, 128});
    tool.cycle_side();
    enter(user);
    REQUIRE(user.objects().size() == 2);
    CHECK(std::min(user.shape(ref).vertices.size(), user.shape(user.objects()[1]).vertices.size()) == 4);
}

TEST_CASE("a double click clips by another brush's face, and the selection can change meanwhile") {
    User user;
    add_box(user.document, {{160, 0, 0}, {256, 48, 128}});
    const NodeRef other = add_box(user.document, block.moved({-192, 0, 0})), ref = add_box(user.document, block);
    choose<ClipTool>(user);
    user.click(user.top_of(block));
    CHECK(user.objects() == Refs{ref});
    user.double_click({208, 48, 64});
    user.click(user.top_of(block) - Vec3(192, 0, 0), ctrl);
    enter(user);
    CHECK(user.bounds(ref) == Box{{0, 48, 0}, Vec3(128)});
    CHECK(user.bounds(other).min.y == 48);
}

TEST_CASE("a clip that would discard a whole group previews that, and can be left") {
    User user;
    add_box(user.document, {{160, 0, 0}, {256, 160, 128}});
    const NodeRef group = add(user.document, Group{"all"});
    add_box(user.document, block, "a", group);
    user.select({group});
    choose<ClipTool>(user);
    user.double_click({208, 160, 64});
    CHECK_FALSE(user.document.map().contains(group));
    CHECK(user.objects().empty());
    user.input.back();
    user.input.choose_tool(nullptr);
    CHECK(user.objects() == Refs{group});
}

TEST_CASE("the hull tool makes a brush of a face's corners, lifted, and single points") {
    User user;
    add_box(user.document, block);
    HullTool& tool = choose<HullTool>(user);
    user.double_click({32, 128, 32});
    CHECK(overlay_of(user).dots.size() == 4);
    CHECK(contains(refusal(tool.apply()), "one plane"));

    user.press({64, 128, 64}, shift);
    user.move_to(Vec3(64, 162, 64));
    CHECK(overlay_of(user).dots.size() == 8);
    user.input.back();
    user.release();
    CHECK(overlay_of(user).dots.size() == 4);
    user.drag({64, 128, 64}, {64, 162, 64}, shift);
    user.click({128, 64, 64});
    CHECK(overlay_of(user).dots.size() == 9);
    must(tool.remove_last());
    enter(user);
    CHECK(user.bounds(user.objects().at(0)) == Box{{0, 128, 0}, {128, 160, 128}});
    CHECK(overlay_of(user).dots.empty());
    CHECK(user.document.undo_label() == "Hull");
}

TEST_CASE("a rectangle is dragged out on a surface, and one of its points dragged up a wall") {
    User user;
    add_box(user.document, {{-256, -16, -256}, {256, 0, 256}});
    add_box(user.document, {{-256, 0, -80}, {256, 256, -64}});
    choose<HullTool>(user);
    user.drag({0, 0, 0}, {128, 0, 96});
    user.drag({0, 0, 0}, {0, 64, -64});
    enter(user);
    const Polygons& made = user.shape(user.objects().at(0));
    CHECK(made.vertices.size() == 4);
    CHECK(made.bounds() == Box{{0, 0, -64}, {128, 64, 96}});
}

TEST_CASE("an outline in a 2D view is as deep as the last selection, and its sides can be lifted") {
    User user(each_2d_view());
    user.add_selected(Box{Vec3(0), Vec3(48)}.moved(Vec3(-160)));
    choose<HullTool>(user);
    for (const Vec3& corner : {Vec3(0), user.across() * 128.0, user.along() * 64.0}) user.click(corner);
    const bool lifts = GENERATE(false, true);
    if (lifts) user.drag(user.across() * 64.0, user.across() * 64.0 - user.along() * 32.0, shift);
    enter(user);
    const NodeRef made = user.objects().at(0);
    CHECK(volume(user.shape(made)) == (128 * 64 / 2.0 + (lifts ? 128 * 32 : 0)) * 48);
    CHECK(user.bounds(made).min[major_axis(user.third())] == -160);
}

TEST_CASE("the sweep's ghost is moved and turned, and Enter carries the curve on") {
    User user(GENERATE(ViewKind::perspective, ViewKind::top));
    const NodeRef ref = add_box(user.document, cube);
    SweepTool& tool = choose<SweepTool>(user);
    CHECK(contains(refusal(tool.apply()), "faces"));
    if (user.view().is_3d()) {
        user.click({64, 32, 32});
    } else {
        user.document.select({.faces = {{ref, 0}}});
    }
    user.move_by({1, 0});
    REQUIRE(user.faces() == std::vector<FaceRef>{{ref, 0}});
    const std::string before = user.saved();

    const Vec3 end(192, 32, -96);
    user.drag({128, 32, 32}, {0, 32, 32});
    CHECK(std::ranges::count(overlay_of(user).lines, Ink::refused, &Overlay::Line::ink) == 4);
    CHECK(contains(refusal(tool.apply()), "runs back"));
    user.input.back();
    user.drag({128, 32, 32}, end);
    const std::vector<Overlay::Line> lines = overlay_of(user).lines;
    const auto ring = std::ranges::find(lines, Ink::y, &Overlay::Line::ink);
    REQUIRE(ring != lines.end());
    const Vec3 arm = glm::normalize(Vec3(1, 0, 1)) * glm::distance(ring->from, end);
    user.drag(end + arm, end + rotation_about({0, 1, 0}, 88) * arm);
    user.hold(ctrl);
    user.wheel(2);
    CHECK(user.saved() == before);

    enter(user);
    CHECK(user.document.map().node_count() == 2 + 6);
    CHECK(user.document.selection_bounds() == Box{{160, 0, -96}, {224, 64, -96}});
    enter(user);
    CHECK(user.document.selection_bounds() == Box{{64, 0, -256}, {64, 64, -192}});
    for (int step = 0; step < 2; ++step) user.document.undo();
    user.move_by({1, 0});
    CHECK(user.saved() == before);
}

TEST_CASE("a typed turn bends a straight sweep into an arc that ends on the grid") {
    User user;
    user.document.select({.faces = {{add_box(user.document, block), 0}}});
    SweepTool& tool = choose<SweepTool>(user);
    user.click({192, 100, 20});
    for (const double degrees : {10, -90}) {
        *std::get<Option::Number>(tool.options().at(1).control).value = degrees;
        tool.option_changed();
    }
    enter(user);
    CHECK(user.document.selection_bounds() == Box{{144, 0, 144}, {272, 128, 144}});
}

}  // namespace trowel::test
