// The real editor and real Godot together.

#include <glm/trigonometric.hpp>

#include "engine/export/godot/launch.h"
#include "engine/geometry/brush.h"
#include "tests/godot/godot.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

/// Smooth, and different under any shift, turn or flip, so that wrong UVs show and filtering does not.
void write_pattern(const Path& file, const Vec3& phase) {
    Image image{{64, 64}};
    for (int k = 0; k < 64 * 64; ++k) {
        const Vec2 at = Vec2(glm::ivec2(k % 64, k / 64)) * (6.2832 / 64);
        const Vec3 color = 130.0 + 90.0 * glm::sin(Vec3(at.x, at.y, at.x + at.y) + phase);
        for (const double channel : {color.r, color.g, color.b, 255.0})
            image.pixels.push_back(static_cast<uint8_t>(channel));
    }
    must(write_png(image, file));
}

Vec3 color_at(const Image& image, const glm::ivec2& at) {
    const uint8_t* pixel = &image.pixels.at(4 * (static_cast<size_t>(at.y) * image.size.x + at.x));
    return {pixel[0], pixel[1], pixel[2]};
}

}  // namespace

TEST_CASE("Godot's unlit picture matches the editor's: faces, blends, decals and terrain", "[godot][gui]") {
    GodotWorkshop shop;
    write_pattern(shop.folder / "textures/wall.png", {0, 1, 2});
    write_pattern(shop.folder / "textures/floor.png", {3, 0, 5});
    shop.change_header([](MapHeader& header) { header.textures[Name("floor")].size = Vec2(96, 160); });
    Polygons turned = box_brush({{-256, 0, -200}, {0, 200, -160}}, Name("wall"));
    turned.faces[4].uv = {{0.8, 0.6, 0}, {0.6, -0.8, 0}, {11, -23}, {-1.5, 2}};
    add(shop.document, Brush{turned});
    add_box(shop.document, {{40, 0, -200}, {256, 200, -160}}, "floor", shop.entity("func_door"));
    Mesh decal{.shape = {.vertices = {{-200, 100, -160}, {-100, 100, -160}, {-100, 180, -160}, {-200, 180, -160}}},
               .decal = true};
    decal.shape.add_face({.material = Name("floor"), .uv = Projection::reset({0, 0, 1})},
                         std::array<uint32_t, 4>{0, 1, 2, 3});
    add(shop.document, decal);
    add(shop.document, mound({{-300, -16, -160}, {0, 0, 160}}, 30, "wall",
                             {{"blend_material", "floor"}, {"blend_uv_scale", "1.5"}, {"blend_detile", "0.7"}}));
    add(shop.document, hills({0, -120, -256}, {{Name("wall"), 128}, {Name("floor"), 200, 0.8}, {Name("wall"), 300}}));
    shop.build();
    must(godot::import_assets(godot_program(), find_project(shop.map_file())));

    Driver editor;
    editor.camera = {.position = {30, 260, 230}, .yaw = 0.05, .pitch = -0.7};
    editor.settings.show_grid = editor.settings.show_edges = editor.settings.shaded = false;
    REQUIRE(editor.screenshot(shop.save(), shop.folder / "editor.png").status == 0);
    const Area pane = editor.area_of("view");
    const View view{.camera = editor.camera, .size = pane.size};
    run_in_godot(shop.folder / "", "photograph.gd",
                 {{"scene", "res://maps/level.tscn"},
                  {"file", shop.folder / "godot.png"},
                  {"width", view.size.x},
                  {"height", view.size.y},
                  {"eye", json_of(editor.camera.position / 32.0)},
                  {"angles", {editor.camera.pitch, editor.camera.yaw, 0}},
                  {"fov", glm::degrees(2 * std::atan(view.size.y / 2 / view.focal_length()))}},
                 editor.display());

    const Image ours = must(read_image(shop.folder / "editor.png")),
                theirs = must(read_image(shop.folder / "godot.png"));
    constexpr int margin = 50;  // Clear of the pane's own labels.
    double covered = 0, different = 0, total_error = 0;
    for (int y = margin; y < theirs.size.y - margin; ++y) {
        for (int x = margin; x < theirs.size.x - margin; ++x) {
            const Vec3 color = color_at(theirs, {x, y});
            if (color.g < 8) continue;
            const Vec3 gap = glm::abs(color - color_at(ours, glm::ivec2(x, y) + glm::ivec2(pane.corner)));
            ++covered;
            total_error += gap[major_axis(gap)];
            different += gap[major_axis(gap)] > 16;
        }
    }
    CHECK(covered > 200000);
    CHECK(total_error / covered < 4);
    CHECK(different / covered < 0.01);
}

TEST_CASE("a newcomer makes a project, plays it, and sees an edit arrive on saving", "[godot][gui]") {
    Driver editor;
    editor.settings.build_on_save = true;
    editor.settings.godot = godot_program();
    editor.start();
    editor.key("F3");
    editor.enter("new project");
    const Path project = editor.folder / "My Game";
    editor.enter(project);
    REQUIRE(eventually([&] { return editor.title().starts_with("start.gtm"); }));
    editor.key("F9");
    REQUIRE(eventually([&] { return std::filesystem::exists(project / "maps/start.built/manifest.txt"); }));

    add_spy(project);
    // Small, for the software renderer, and leaving the keyboard to the editor.
    must(write_file(
        project / "override.cfg",
        "[display]\nwindow/size/viewport_width=160\nwindow/size/viewport_height=120\nwindow/size/no_focus=true\n"));
    editor.xdotool({"key", "shift+F9"});
    const auto holds = [&](double width) {
        const Json seen = spied(project);
        return !seen.is_null() && std::abs(seen["width"].get<double>() - width) < 1e-3 &&
               near(vector_of(seen["player"]), Vec3(220, 0, 340) / 32.0, 0.02);
    };
    REQUIRE(eventually([&] { return std::filesystem::exists(project / ".godot/trowel_imported"); }));
    REQUIRE(eventually([&] { return holds(32); }));

    editor.xdotool({"key", "ctrl+a"});
    editor.xdotool({"key", "ctrl+Right"});
    editor.xdotool({"key", "ctrl+s"});
    CHECK(eventually([&] { return holds(32.5); }));
    editor.xdotool({"key", "ctrl+q"});
    CHECK(editor.finish() == 0);
}

}  // namespace trowel::test
