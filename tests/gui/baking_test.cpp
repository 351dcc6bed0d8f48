#include "editor/ui/bake_runner.h"
#include "engine/formats/gtm/light_map.h"
#include "tests/gui/driver.h"
#include "tests/gui/in_process.h"

namespace trowel::test {

TEST_CASE("a bake is made, cancelled, outdated, undone and removed with the mouse", "[gui]") {
    Workshop shop;
    shop.box({-256, -16, -256}, {256, 0, 256}, "floor");
    const NodeId block = shop.document.map().node(shop.box({-32, 0, -32}, {32, 64, 32})).id;
    shop.entity("light", {}, {100, 100, 0});
    const Path file = shop.save();
    Driver user;
    const auto saved_bake = [&] { return gtm::light_map_of(user.save(file).header()); };
    user.camera = {.position = {0, 100, 300}, .yaw = 0, .pitch = -0.3};
    user.start(file);
    user.click_on("Light");
    user.click_on("Bake quality");
    user.click_on("Preview");
    user.click_on("Bake");
    REQUIRE(eventually([&] { return user.shows("Bake Again"); }));
    const LightMapPtr first = saved_bake();
    REQUIRE(first);
    CHECK(first->baked(block));
    CHECK(user.save(file).header().bake->quality == "preview");
    CHECK_FALSE(user.shows("Select Stale"));

    user.click(user.pixel_of({0, 32, 32}));
    user.key("Right");
    CHECK(user.shows("Select Stale"));
    CHECK(gtm::stale_nodes(user.save(file), first->nodes) == std::vector{block});

    // At this size it would take many seconds.
    user.click_on("Texel size");
    user.enter("2");
    user.click_on("Bake quality");
    user.click_on("Final");
    user.point_at(user.widget("Bake Again") - Vec2(15, 0));
    user.xdotool({"key", "F8"});
    REQUIRE(eventually([&] { return user.shows("Cancel"); }));
    user.act({"click", "1"});
    CHECK(*saved_bake() == *first);

    user.click_on("Remove");
    CHECK_FALSE(saved_bake());
    user.key("ctrl+z");
    CHECK(*saved_bake() == *first);
}

TEST_CASE("a bake that finishes after an undo waits, and so costs no Redo", "[gui]") {
    InProcess session;
    session.box({-64, -16, -64}, {64, 0, 64}, "floor");
    session.entity("light", {}, {0, 100, 0});
    Editor& editor = session.open();
    Document& document = editor.document();
    const NodeRef block = add_box(document, {Vec3(0), Vec3(16)});
    Problems problems(editor);
    BakeRunner runner(editor, problems);
    runner.start();
    runner.update();
    document.undo();
    REQUIRE(eventually([&] { return runner.held(); }));
    runner.update();
    CHECK_FALSE(gtm::light_map_of(document.map().header()));
    document.redo();
    runner.update();
    CHECK(document.map().contains(block));
    CHECK(gtm::light_map_of(document.map().header()));
}

}  // namespace trowel::test
