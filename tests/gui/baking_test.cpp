#include "engine/formats/gtm/light_map.h"
#include "tests/engine/export/workshop.h"
#include "tests/gui/driver.h"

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

}  // namespace trowel::test
