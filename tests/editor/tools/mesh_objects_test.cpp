// Meshes under the tools that were made for brushes.

#include "editor/tools/clip_tool.h"
#include "tests/editor/tools/user.h"
#include "tests/engine/modelling/solids.h"

namespace trowel::test {

TEST_CASE("a mesh is picked, moved, resized and extruded by the default tool") {
    User user(each_view());
    user.run("mesh.box");
    user.run("mesh.subdivide");
    const NodeRef mesh = user.objects().at(0);
    user.select({});
    const Vec3 aside = (user.across() + user.along()) * 5.0;
    user.click(user.top_of(cube) + aside);
    REQUIRE(user.objects() == Refs{mesh});
    user.drag(user.top_of(cube) + aside, user.top_of(cube) + aside + user.across() * 16.0);
    const Box moved = cube.moved(user.across() * 16.0);
    REQUIRE(user.bounds(mesh) == moved);

    const Vec3 side = moved.center() + user.across() * 32.0 + (user.third() + user.along()) * 5.0;
    user.drag(side, side + user.across() * 32.0, shift);
    CHECK(about(solid(user.shape(mesh)).volume, 96 * 64 * 64));
    CHECK(user.shape(mesh).faces.size() == 24);
    user.document.undo();
    user.drag(side, side - user.across() * 64.0, shift);
    CHECK(about(solid(user.shape(mesh)).volume, 48 * 64 * 64));
    user.document.undo();
    user.drag(side, side + user.across() * 32.0, ctrl | shift);
    CHECK(about(solid(user.shape(mesh)).volume, 96 * 64 * 64));
    CHECK(user.shape(mesh).faces.size() == 32);
}

TEST_CASE("the clip tool shows and makes a capped cut through a tube") {
    User user(each_2d_view());
    user.run("mesh.tube", {{"max", Vec3(128)}});
    const NodeRef mesh = user.objects().at(0);
    const double whole = solid(user.shape(mesh)).volume;
    user.input.choose_tool(std::make_unique<ClipTool>(user.workspace));
    for (const double along : {-96.0, 96.0}) user.click(Vec3(64) + user.across() * along);
    CHECK(user.document.previewing());
    Overlay overlay;
    user.input.tool().draw(overlay, user.view(), 1);
    CHECK_FALSE(overlay.lines.empty());
    user.document.cancel_preview();
    must(user.input.tool().apply());
    CHECK(about(solid(user.shape(mesh)).volume, whole / 2));
}

}  // namespace trowel::test
