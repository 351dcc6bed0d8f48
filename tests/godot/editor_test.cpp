// The real editor and real Godot together.

#include <glm/trigonometric.hpp>

#include "engine/commands/command.h"
#include "engine/commands/painting.h"
#include "engine/core/text.h"
#include "engine/export/godot/launch.h"
#include "engine/geometry/brush.h"
#include "engine/texturing/texels.h"
#include "tests/godot/godot.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

/// Smooth, and different under any shift, turn or flip, so that wrong UVs show and filtering does not.
void write_pattern(const Path& file, const Vec3& phase, bool fades = false) {
    Image image{{64, 64}};
    for (int k = 0; k < 64 * 64; ++k) {
        const Vec2 at = Vec2(glm::ivec2(k % 64, k / 64)) * (6.2832 / 64);
        const Vec3 color = 130.0 + 90.0 * glm::sin(Vec3(at.x, at.y, at.x + at.y) + phase);
        for (const double channel : {color.r, color.g, color.b, fades ? 128 + 127 * std::sin(at.x) : 255})
            image.pixels.push_back(static_cast<uint8_t>(channel));
    }
    must(write_png(image, file));
}

/// Builds the saved map, and compares Godot's unlit picture of it with the editor's.
void check_pictures_match(Driver& editor, const Workshop& shop) {
    // It is the renderer that runs without a GPU.
    shop.folder.write("project.godot",
                      "config_version=5\n[rendering]\nrenderer/rendering_method=\"gl_compatibility\"\n");
    REQUIRE_FALSE(has_error(godot::build_scene(must(load_map(shop.map_file())).map, shop.map_file()).problems));
    must(godot::import_assets(godot_program(), find_project(shop.map_file())));

    editor.settings.show_grid = editor.settings.show_edges = editor.settings.shaded = false;
    REQUIRE(editor.screenshot(shop.map_file(), shop.folder / "editor.png").status == 0);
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
                 {editor.display()});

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
    CHECK(covered > 150000);
    CHECK(total_error / covered < 4);
    CHECK(different / covered < 0.01);
}

const Polygons& shape_of(const Map& map, FaceRef ref) {
    return *map.node(ref.node).polygons();
}

Face face_of(const Map& map, FaceRef ref) {
    return shape_of(map, ref).faces[ref.face];
}

/// From left to right, of an arch about the Z axis whose opening has a radius of 104.
std::vector<FaceRef> underside_of_arch(const Map& map) {
    std::vector<FaceRef> faces = affected_faces(map, {.objects = {map.first_child(root)}});
    const auto center = [&](FaceRef ref) { return shape_of(map, ref).center(face_of(map, ref)); };
    std::erase_if(faces, [&](FaceRef ref) {
        return center(ref).z != -160 || std::abs(glm::length(Vec2(center(ref))) - 104) > 2;
    });
    std::ranges::sort(faces, {}, [&](FaceRef ref) { return center(ref).x; });
    return faces;
}

}  // namespace

TEST_CASE("Godot's unlit picture matches the editor's: faces, blends, decals, paint, glass and terrain",
          "[godot][gui]") {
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
    write_pattern(shop.folder / "textures/veil.png", {1, 1, 4}, true);
    for (const auto& [left, look] : {std::pair(-200.0, "transparency = 1"),
                                     {-100, "transparency = 2"},
                                     {44, "blend_mode = 1\nalbedo_color = Color(0.3, 0.3, 0.3, 1)"},
                                     {114, "blend_mode = 2\nalbedo_color = Color(0.3, 0.1, 0.3, 1)"},
                                     {184, "blend_mode = 3"}}) {
        const std::string name = "pane" + short_number(left);
        shop.folder.write("textures/" + name + ".tres",
                          "[gd_resource type=\"StandardMaterial3D\" format=3]\n"
                          "[ext_resource type=\"Texture2D\" path=\"res://textures/veil.png\" id=\"1\"]\n"
                          "[resource]\nalbedo_texture = ExtResource(\"1\")\n" +
                              std::string(look) + "\n");
        shop.box({left, 40, -159}, {left + 68, 96, -158}, name);
    }
    const Vec3 tinted(256, 200, -160);
    must(headless_commands().run("paint.dab", shop.document,
                                 {{"at", tinted}, {"normal", Vec3(0, 0, 1)}, {"color", Vec3(0.2, 0.6, 0.3)}}));
    add(shop.document, mound({{-300, -16, -160}, {0, 0, 160}}, 30, "wall",
                             {{"blend_material", "floor"}, {"blend_uv_scale", "1.5"}, {"blend_detile", "0.7"}}));
    add(shop.document, hills({0, -120, -256}, {{Name("wall"), 128}, {Name("floor"), 200, 0.8}, {Name("wall"), 300}}));
    Driver editor;
    editor.camera = {.position = {30, 260, 230}, .yaw = 0.05, .pitch = -0.7};
    shop.save();
    check_pictures_match(editor, shop);
}

TEST_CASE("a trim wrapped round an arch, a hotspotted room and a painted blend look the same in Godot",
          "[godot][gui]") {
    GodotWorkshop shop;
    write_pattern(shop.folder / "textures/wall.png", {0, 1, 2});
    write_pattern(shop.folder / "textures/floor.png", {3, 0, 5});
    write_pattern(shop.folder / "textures/trim.png", {1, 4, 0});
    write_pattern(shop.folder / "textures/panels.png", {5, 2, 1});
    write_pattern(shop.folder / "textures/moss.png", {2, 2, 4});
    shop.folder.write("textures/panels.rect",
                      R"(Rectangles { rectangle { min "0 0" max "32 32" } rectangle { min "0 32" max "64 64" } })");
    const CommandTable commands = headless_commands();
    shop.box({-208, -16, -416}, {208, 0, 0}, "floor");
    const std::vector<NodeRef> walls = {shop.box({-192, 0, -416}, {192, 192, -400}),
                                        shop.box({-208, 0, -400}, {-192, 192, 0}),
                                        shop.box({192, 0, -400}, {208, 192, 0})};
    shop.document.select({.objects = walls});
    must(commands.run("group", shop.document));
    shop.document.options.material = Name("wall");
    must(commands.run(
        "brush.arch", shop.document,
        {{"min", Vec3(-128, 0, -192)}, {"max", Vec3(128, 128, -128)}, {"sides", 12.0}, {"thickness", 24.0}}));
    const Map before = must(load_map(shop.save())).map;
    const std::vector<FaceRef> underside = underside_of_arch(before);
    REQUIRE(underside.size() == 12);

    Driver editor;
    editor.camera = {.position = {0, 40, 70}, .yaw = 0, .pitch = 0};
    editor.start(shop.map_file());
    const auto pixel_of = [&](FaceRef ref) {
        return editor.pixel_of(shape_of(before, ref).center(face_of(before, ref)));
    };
    const auto choose = [&](const std::string& material) {
        editor.click_on("Search");
        editor.key("ctrl+a");
        editor.enter(material);
        editor.click_on("cell");
    };
    editor.click(pixel_of(underside[0]), "shift");
    choose("trim");
    editor.point_at(pixel_of(underside[0]));
    editor.act({"keydown", "shift+alt", "mousedown", "1"});
    for (const FaceRef& face : std::span(underside).subspan(1)) editor.point_at(pixel_of(face));
    editor.act({"mouseup", "1"});
    editor.act({"keyup", "shift+alt"});

    editor.click(editor.pixel_of({0, 60, -400}));
    choose("panels");
    editor.key("alt+t");
    editor.key("Escape");

    choose("moss");
    const Vec2 near_floor = editor.pixel_of({-64, 0, -96}), far_floor = editor.pixel_of({32, 0, -96});
    editor.point_at(near_floor);
    editor.key("p");
    editor.click_on("Strength");
    editor.enter("50");
    editor.point_at(near_floor);
    editor.act({"click", "3"});
    editor.click_on("Subdivide This Face by 32");
    editor.point_at(near_floor);
    // In one go, since the editor never rests while a stroke is held.
    editor.act({"mousedown", "1", "sleep", "0.2", "mousemove", short_number(far_floor.x, 0),
                short_number(far_floor.y, 0), "sleep", "0.2", "mouseup", "1"});
    const Map map = editor.save(shop.map_file());
    editor.xdotool({"key", "ctrl+q"});
    REQUIRE(editor.finish() == 0);

    for (size_t k = 0; k + 1 < underside.size(); ++k) {
        const Face face = face_of(map, underside[k]), next = face_of(map, underside[k + 1]);
        CHECK(next.material == Name("trim"));
        int shared = 0;
        for (const Vec3& corner : shape_of(map, underside[k]).corners(face)) {
            if (std::abs(shape_of(map, underside[k + 1]).plane(next)->distance(corner)) > 1e-3) continue;
            ++shared;
            const Vec2 repeats_apart = (face.uv.texel(corner) - next.uv.texel(corner)) / 64.0;
            CHECK(near(repeats_apart, glm::round(repeats_apart), 1e-5));
        }
        CHECK(shared == 2);
    }
    int long_walls = 0, moss = 0, bare = 0;
    for (const FaceRef& ref : affected_faces(map, {.objects = {map.first_child(root)}})) {
        const Face face = face_of(map, ref);
        if (face.material == Name("panels") && glm::length(shape_of(map, ref).area_normal(face)) > 100000) {
            // Each shows the oblong hotspot once.
            CHECK(near(TexturedFace{shape_of(map, ref), face}.bounds().size(), Vec2(64, 32), 1e-6));
            ++long_walls;
        }
        for (uint32_t k = 0; face.material == Name("floor") && k < face.count; ++k) {
            const float weight = paint_at(map.node(ref.node), face, k).a;
            if (weight > 0) CHECK(blend_of(face).material == Name("moss"));
            moss += weight == 1;
            bare += weight == 0;
        }
    }
    CHECK(long_walls == 6);
    CHECK(moss >= 8);
    CHECK(bare > moss);
    check_pictures_match(editor, shop);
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
