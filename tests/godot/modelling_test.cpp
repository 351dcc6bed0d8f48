// An arch is modelled in the real editor, and loaded in real Godot.

#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/modelling/topology.h"
#include "tests/godot/godot.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

TEST_CASE("an arch is modelled as a mesh with the mouse, saved, and stood on in Godot", "[gui][godot]") {
    GodotWorkshop shop;
    shop.plain_box({-400, -16, -400}, {400, 0, 400});
    Driver editor;
    editor.camera = {.position = {0, 250, 420}, .yaw = 0, .pitch = -0.4};
    editor.start(shop.save());
    const auto at = [&](const Vec3& point) { return editor.pixel_of(point); };

    // A slab, cut in three.
    editor.drag(at({-144, 0, -32}), at({144, 0, 32}));
    editor.key("shift+m");
    CHECK(editor.shows("Smooth angle"));
    editor.point_at(at({20, 16, 28}));
    editor.key("shift+k");
    editor.act({"click", "4"});
    editor.act({"click", "1"});

    // Its ends rise as pillars, whose tops are bridged.
    editor.key("f");
    editor.click(at({-96, 16, 0}));
    editor.click(at({96, 16, 0}), "ctrl");
    editor.drag(at({96, 16, 0}), at({96, 112, 0}), "shift");
    editor.drag(at({96, 112, 0}), at({96, 160, 0}), "shift");
    editor.click(at({-48, 136, 0}));
    editor.click(at({48, 136, 0}), "ctrl");
    editor.key("j");

    // The corners of the opening are behind the lintel from here.
    editor.key("e");
    editor.key("alt+z");
    editor.click(at({-48, 112, 0}));
    editor.click(at({48, 112, 0}), "ctrl");
    editor.key("alt+b");
    editor.act({"click", "--repeat", "3", "4"});
    editor.enter("40");
    editor.click_on("Smooth");

    const Map map = editor.save(shop.map_file());
    const Mesh* arch = map.node(map.next_sibling(map.first_child(map.first_child(root)))).as<Mesh>();
    REQUIRE(arch);
    CHECK(arch->smooth_angle == 45);
    CHECK(Topology(arch->shape).is_closed());
    CHECK(arch->shape.bounds() == Box{{-144, 0, -32}, {144, 160, 32}});
    for (const Vec3& springing : {Vec3(-48, 72, 32), Vec3(48, 72, -32), Vec3(8, 112, 32)})
        CHECK(std::ranges::count(arch->shape.vertices, springing) == 1);
    const double rounded_off = volume(arch->shape) / 64 - (288 * 160 - 96 * 96);
    CHECK((rounded_off > 600 && rounded_off < 40 * 40));

    REQUIRE_FALSE(has_error(godot::build_scene(map, shop.map_file()).problems));
    const Json hits =
        run_in_godot(shop.folder / "", "probe.gd",
                     {{"scene", "res://maps/level.tscn"}, {"rays", {{0, 9, 0}, {0, 3, 0}, {0, 9, 2}}}})["rays"];
    const std::array heights{5.0, 0.5, 0.0};
    for (size_t k = 0; k < heights.size(); ++k) CHECK(std::abs(hits.at(k).get<double>() - heights[k]) < 0.01);
}

}  // namespace
}  // namespace trowel::test
