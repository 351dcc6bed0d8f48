#include "tests/engine/surfaces/ground_shapes.h"
#include "tests/godot/lit_photograph.h"
#include "tests/gui/in_process.h"

namespace trowel::test {
namespace {

/// The most that a channel differs at each pixel, sorted. The rows of `theirs` run the other way.
std::vector<int> differences(const Image& ours, const Image& theirs) {
    std::vector<int> gaps;
    for (int y = 0; y < ours.size.y; ++y) {
        for (int x = 0; x < ours.size.x; ++x) {
            const Vec3 gap = glm::abs(color_at(ours, {x, y}) - color_at(theirs, {x, ours.size.y - 1 - y}));
            gaps.push_back(static_cast<int>(gap[major_axis(gap)]));
        }
    }
    std::ranges::sort(gaps);
    return gaps;
}

}  // namespace

TEST_CASE("the lit view shows the sun, shadows, sky, fog and lights as Godot does, and follows edits", "[godot][gui]") {
    InProcess studio;
    studio.folder.write("project.godot",
                        "config_version=5\n[rendering]\nrenderer/rendering_method=\"gl_compatibility\"\n");
    studio.folder.write(
        "textures/plain.tres",
        "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nalbedo_color = Color(0.7, 0.6, 0.5, 1)\n");
    studio.box({-400, -16, -400}, {400, 0, 400}, "plain");
    const NodeRef pillar = studio.box({-200, 0, -32}, {-150, 160, 32}, "plain");
    studio.box({0, 0, -200}, {300, 200, -180}, "plain");
    add(studio.document, terrain_over({-1000, -1424}, {65, 33}, 32, rolling, Name("plain")));
    const NodeRef lamp = studio.entity(
        "light", {{"light_color", "255 80 40"}, {"light_energy", "3"}, {"omni_range", "6"}}, {80, 50, -120});
    add(studio.document,
        Entity{Name("light_spot"),
               {200, 140, 60},
               {-70, 20, 0},
               {{"light_color", "60 120 255"}, {"light_energy", "12"}, {"spot_angle_attenuation", "0.5"}}});
    studio.entity("light", {{"light_energy", "20"}, {"start_on", "0"}}, {-100, 40, 100});
    Editor& editor = studio.open();
    Document& document = editor.document();
    const Picture picture{.view = {.camera = {.position = {0, 180, 330}, .yaw = 0, .pitch = -0.3}, .size = {400, 300}},
                          .grid_step = 0,
                          .edges = false,
                          .lit = true};
    // These are Godot's colours for the lamp on the wall, and for the floor that no light reaches.
    const Image night = studio.render(picture);
    CHECK(near(color_at(night, {250, 179}), {181, 45, 15}, 6));
    CHECK(color_at(night, {200, 19}) == Vec3(0));

    const auto move = [](Node& node) { node = transformed(node, Transform::move({60, 0, 40}), Alignment::locked); };
    auto header = std::make_shared<MapHeader>(document.map().header());
    header->properties = {{"sun_angles", "-30 -120"}, {"sun_energy", "0.6"}, {"ambient_color", "120 60 160"},
                          {"ambient_energy", "0.5"},  {"sky_energy", "0.8"}, {"fog_density", "0.01"}};
    document.commit({"Keys", {.header = header}});
    editor.sync();
    studio.render(picture);
    for (const NodeRef ref : {pillar, lamp}) document.commit({"Move", changed(document.map(), ref, move)});
    editor.sync();
    const Image ours = studio.render(picture);
    REQUIRE_FALSE(has_error(godot::build_scene(document.map(), studio.map_file()).problems));
    const std::vector<int> gaps =
        differences(ours, lit_photograph(studio, picture.view, {.display = studio.screen.display()}));
    CHECK(gaps[gaps.size() / 2] <= 3);
    CHECK(gaps[gaps.size() * 95 / 100] <= 12);
}

TEST_CASE("each of hundreds of lights shows in the lit view, unless it is hidden", "[gui]") {
    InProcess studio;
    studio.write_image("textures/white.png", {4, 4}, glm::ivec3(255));
    studio.box({-1400, -16, -1400}, {1400, 0, 1400}, "white");
    std::vector<NodeRef> lights;
    lights.reserve(625);
    for (int k = 0; k < 625; ++k)
        lights.push_back(studio.entity("light",
                                       {{"light_color", "0 0 255"}, {"light_energy", "9"}, {"omni_range", "1.5"}},
                                       {(k % 25 - 12) * 100, 20, (k / 25 - 12) * 100}));
    const NodeRef hidden = lights[312];
    studio.document.commit({"Hide", changed(studio.document.map(), hidden, [](Node& node) { node.hidden = true; })});
    studio.open();
    const View view{.camera = {.position = {0, 1500, 700}, .yaw = 0.2, .pitch = -1.1}, .size = {600, 400}};
    const Image picture = studio.render({.view = view, .grid_step = 0, .edges = false, .lit = true});
    int seen = 0;
    for (const NodeRef light : lights) {
        // Beside the light's box, and halfway to the next one.
        const Vec3 foot = studio.document.map().node(light).as<Entity>()->origin * Vec3(1, 0, 1);
        const Vec2 near_it = view.project(foot + Vec3(0, 0, 20)).value(),
                   away = view.project(foot + Vec3(50, 0, 50)).value();
        if (glm::clamp(near_it, Vec2(30), view.size - 30.0) != near_it) continue;
        const auto blue = [&](const Vec2& pixel) { return color_at(picture, {pixel.x, view.size.y - pixel.y}).b; };
        CAPTURE(foot);
        REQUIRE((blue(near_it) > 150) == (light != hidden));
        REQUIRE(blue(away) < 100);
        ++seen;
    }
    CHECK(seen > 300);
}

}  // namespace trowel::test
