#include <glm/gtc/color_space.hpp>

#include "editor/render/gpu_geometry.h"
#include "editor/render/windowless.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/geometry/brush.h"
#include "tests/engine/export/workshop.h"
#include "tests/engine/surfaces/ground_shapes.h"
#include "tests/gui/easel.h"

namespace trowel::test {

TEST_CASE("the lit view shows a bake's texels, its fallback and its probes", "[gui]") {
    const WindowlessContext context;
    Workshop shop;
    shop.write_image("textures/white.png", {4, 4}, {255, 255, 255});
    const auto panel = [&](double x, NodeRef parent = root) {
        return shop.box({x, -20, -110}, {x + 40, 20, -100}, "white", parent);
    };
    const NodeRef charted = panel(-60), uncharted = panel(-20);
    panel(20, shop.entity("func_door"));
    Document document(shop.document.map(), shop.map_file());
    const Map& map = document.map();

    LightMap bake{.size = {2, 1},
                  .light = {to_texel({0.5, 0, 0}), to_texel({0, 0.25, 0})},
                  .shadow = {255, 255},
                  .ao = {255, 255},
                  .fallback = {0.1, 0.1, 0.4}};
    for (uint32_t face = 0; face < 6; ++face)
        bake.charts.push_back({map.node(charted).id, face, {1 / 40.0, 0, 0, 1.5}, {0, 0, 0, 0.5}});
    for (const NodeRef ref : {charted, uncharted})
        bake.nodes.push_back({map.node(ref).id, gtm::fingerprint(map.node(ref))});
    // Light from +Z: 0.3 all round, and as much again on what faces that way.
    const ProbeLight probe = {glm::vec3(0.3 / 0.886), {}, glm::vec3(0.3 / 1.023)};
    bake.probes = {.points = {{-900, -900, -900}, {3000, -900, -900}, {-900, 3000, -900}, {-900, -900, 3000}},
                   .lights = {probe, probe, probe, probe},
                   .tetrahedra = {{0, 1, 2, 3}},
                   .planes = {{0, 1, 0, 0}},
                   .children = {{-1, -1}}};
    document.commit({"Bake", gtm::store_bake(map, bake, {})});

    Easel easel(document);
    // A unit is a pixel at the panels' fronts.
    Picture picture{.view = {.camera = {.position = Vec3(0), .yaw = 0, .pitch = 0}, .size = {120, 120}},
                    .grid_step = 0,
                    .edges = false,
                    .lit = true};
    easel.load_for(picture);
    const auto light_at = [&](int x) {
        return glm::convertSRGBToLinear(color_at(easel.image_of(picture), {60 + x, 60}) / 255.0);
    };
    const auto shows = [&](int x, const Vec3& light) {
        UNSCOPED_INFO("x " << x << ": " << Catch::Detail::stringify(light_at(x)));
        return near(light_at(x), light, 0.02);
    };
    CHECK(shows(-56, {0.5, 0, 0}));
    CHECK(shows(-24, {0, 0.25, 0}));
    CHECK(shows(-40, {0.24, 0.13, 0}));
    CHECK(shows(0, {0.1, 0.1, 0.4}));
    CHECK(shows(40, Vec3(0.6)));
    CHECK(easel.chunks.stale().nodes.empty());

    SECTION("lights that are not in the texels are added") {
        for (const std::string mode : {"baked", "bounce", "realtime"}) {
            CAPTURE(mode);
            add(document,
                Entity{.classname = Name("light"), .origin = {0, 0, 20}, .properties = {{"bake_mode", mode}}});
            CHECK((light_at(-56).b > 0.05) == (mode != "baked"));
            CHECK((light_at(0).r > 0.15) == (mode != "baked"));
            CHECK(light_at(40).b > 0.65);
            document.undo();
        }
    }
    SECTION("a pass of a bake in progress meshes nothing") {
        const LightMap* charts = easel.chunks.geometry().store().charts.get();
        bake.light[0] = to_texel({0, 0, 0.75});
        bake.probes.lights.assign(4, {glm::vec3(0.1 / 0.886)});
        easel.chunks.bake_in_progress = std::make_shared<LightMap>(bake);
        CHECK(shows(-56, {0, 0, 0.75}));
        CHECK(shows(40, Vec3(0.1)));
        CHECK(easel.chunks.geometry().store().charts.get() == charts);
        easel.chunks.bake_in_progress = nullptr;
        CHECK(shows(-56, {0.5, 0, 0}));
    }
    SECTION("what has changed since takes the fallback, and is striped") {
        const auto lift = [](Node& node) { node = transformed(node, Transform::move({0, 1, 0}), Alignment::locked); };
        document.commit({"Move", changed(map, charted, lift)});
        const NodeRef added = add_box(document, {Vec3(500), Vec3(600)}, "white");
        add_box(document, {Vec3(500), Vec3(600)}, "clip");
        document.commit({"Delete", {{{uncharted, nullptr}}}});
        int plain = 0;
        for (int x = -52; x < -40; ++x) plain += near(light_at(x), {0.1, 0.1, 0.4}, 0.02);
        CHECK(plain == 9);
        CHECK(easel.chunks.stale().nodes == std::vector{charted, added});
        CHECK(easel.chunks.stale().removed == 1);
        for (int step = 0; step < 4; ++step) document.undo();
        CHECK(shows(-56, {0.5, 0, 0}));
        CHECK(easel.chunks.stale().nodes.empty());
        CHECK(easel.chunks.stale().removed == 0);
    }
    SECTION("the texel view has a square for each") {
        easel.chunks.texel_layout = std::make_shared<LightMap>(LightMap{.size = {4, 1}, .charts = bake.charts});
        picture.mode = ViewMode::light_texels;
        CHECK(near(light_at(-55), light_at(-35), 0.01));
        CHECK(near(light_at(-45), light_at(-25), 0.01));
        CHECK(std::abs(light_at(-55).r - light_at(-45).r) > 0.3);
        CHECK(light_at(0).b > 2 * light_at(0).r);
    }
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a lit wall of many brushes, seen at a slant, shows none of the faces between them", "[gui]") {
    const WindowlessContext context;
    Workshop shop;
    shop.write_image("textures/white.png", {4, 4}, {255, 255, 255});
    shop.write_image("textures/red.png", {4, 4}, {255, 0, 0});
    for (double z = 0; z > -800; z -= 37) {
        Polygons shape = box_brush({{-64, -200, z - 37}, {-24, 200, z}}, Name("white"));
        for (Face& face : shape.faces)
            if (shape.center(face).z == z) face.material = Name("red");
        add(shop.document, Brush{std::move(shape)});
    }
    Document document(shop.document.map(), shop.map_file());
    Easel easel(document);
    const Picture picture{.view = {.camera = {.position = Vec3(0), .yaw = 0, .pitch = 0}, .size = {400, 40}},
                          .grid_step = 0,
                          .edges = false,
                          .lit = true};
    easel.load_for(picture);
    const Image image = easel.image_of(picture);
    int red = 0;
    for (int x = 0; x < 200; ++x) red += color_at(image, {x, 20}).r > 2 * color_at(image, {x, 20}).g;
    CHECK(red == 0);
}

}  // namespace trowel::test
