#include <catch2/generators/catch_generators.hpp>

#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

namespace {

/// Which of red, green and blue are bright: "r", "rg" and so on. Lighting does not change this.
std::string hue_at(const Image& picture, const Vec2& pixel) {
    const uint8_t* color =
        &picture.pixels.at(4 * (static_cast<size_t>(pixel.y) * picture.size.x + static_cast<size_t>(pixel.x)));
    std::string hue;
    for (int channel = 0; channel < 3; ++channel)
        if (color[channel] > 110) hue += "rgb"[channel];
    return hue;
}

/// Red and green above blue and yellow.
constexpr const char* quarter_hues[2][2] = {{"r", "g"}, {"b", "rg"}};

/// A project with the 64-pixel images `quarters`, `red` and `blue`, seen straight down -Z with no lines on the faces.
struct Studio : Driver {
    Studio() {
        folder.write("game/project.godot", "");
        std::filesystem::create_directory(folder / "game/textures");
        paint("quarters", [](int x, int y) { return quarter_hues[y / 32][x / 32]; });
        paint("red", [](int, int) { return "r"; });
        paint("blue", [](int, int) { return "b"; });
        camera = {.position = {0, 0, 260}, .yaw = 0, .pitch = 0};
        settings.show_grid = settings.show_edges = false;
    }

    void paint(const std::string& name, const std::function<std::string(int, int)>& hue) const {
        Image image{{64, 64}};
        for (int k = 0; k < 64 * 64; ++k)
            for (const char channel : {'r', 'g', 'b', 'a'})
                image.pixels.push_back(channel == 'a' || hue(k % 64, k / 64).find(channel) != std::string::npos ? 255
                                                                                                                : 0);
        must(write_png(image, folder / "game/textures" / (name + ".png")));
    }

    Image shoot(const Map& map) {
        const Finished run = screenshot(folder.write("game/level.gtm", saved_text(map)), folder / "picture.png");
        INFO(run.err);
        REQUIRE(run.status == 0);
        return must(read_image(folder / "picture.png"));
    }
};

constexpr Box wall{{-128, -128, -16}, {128, 128, 0}};
constexpr int wall_front = 4;

}  // namespace

TEST_CASE("the view shows each texel where the saved projection puts it", "[gui]") {
    Studio studio;
    studio.settings.quality = GENERATE(Quality::fast, Quality::high);
    Polygons shape = box_brush(wall, Name("quarters"));
    const double sine = 0.5, cosine = std::sqrt(0.75);
    shape.faces[wall_front].uv = {{cosine, sine, 0}, {sine, -cosine, 0}, {11, -23}, {-1.5, 2}, 30};
    Document document;
    add(document, Brush{shape});
    auto header = std::make_shared<MapHeader>(document.map().header());
    const Vec2 size = studio.settings.quality == Quality::fast ? Vec2(64) : Vec2(96, 48);
    if (size != Vec2(64)) header->textures[Name("quarters")].size = size;
    document.commit({"Size", {.header = header}});
    const Image picture = studio.shoot(document.map());

    int checked = 0;
    for (int y = -110; y <= 110; y += 10) {
        for (int x = -110; x <= 110; x += 10) {
            const Vec2 uv =
                glm::fract(Vec2((x * cosine + y * sine) / -1.5 + 11, (x * sine - y * cosine) / 2 - 23) / size);
            if (glm::any(glm::greaterThan(glm::abs(glm::fract(uv * 2.0) - 0.5), Vec2(0.4)))) continue;
            CAPTURE(x, y);
            REQUIRE(hue_at(picture, studio.pixel_of({x, y, 0})) == quarter_hues[uv.y > 0.5][uv.x > 0.5]);
            ++checked;
        }
    }
    CHECK(checked > 250);
}

TEST_CASE("the view draws blends, decals and terrain layers, and leaves out what is hidden", "[gui]") {
    Studio studio;
    Document document;
    Polygons blended = box_brush({{-128, 0, -16}, {128, 128, 0}}, Name("red"));
    FaceExtras extras{.props = {{"blend_material", "blue"}, {"blend_detile", "1"}}};
    for (const Vec3& corner : blended.corners(blended.faces[wall_front]))
        extras.colors.emplace_back(1, 1, 1, corner.x > 0);
    blended.faces[wall_front].extras = std::make_shared<FaceExtras>(extras);
    add(document, Brush{blended});

    Mesh decal{.shape = {.vertices = {{-128, 96, 0}, {-96, 96, 0}, {-96, 128, 0}, {-128, 128, 0}}}, .decal = true};
    decal.shape.add_face({.material = Name("blue")}, std::array<uint32_t, 4>{0, 1, 2, 3});
    add(document, decal);

    Terrain ground{.origin = {-128, -100, -128},
                   .resolution = {2, 2},
                   .cell_size = 256,
                   .layers = {{Name("blue")}, {Name("red")}}};
    ground.heights = decltype(ground.heights)(std::array<float, 4>{});
    ground.splat =
        decltype(ground.splat)(std::array<uint8_t, 16>{255, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0});
    add(document, ground);

    EditBuilder builder(document.map());
    builder.add({.content = Brush{box_brush({{-128, -128, 100}, {128, 128, 116}}, Name("quarters"))}, .hidden = true},
                document.map().first_child(root));
    document.commit({"Hide", builder.finish()});

    const Image picture = studio.shoot(document.map());
    CHECK(hue_at(picture, studio.pixel_of({-120, 40, 0})) == "r");
    CHECK(hue_at(picture, studio.pixel_of({0, 40, 0})) == "rb");
    CHECK(hue_at(picture, studio.pixel_of({120, 40, 0})) == "b");
    CHECK(hue_at(picture, studio.pixel_of({-112, 112, 0})) == "b");
    CHECK(hue_at(picture, studio.pixel_of({-120, -100, -64})) == "b");
    CHECK(hue_at(picture, studio.pixel_of({120, -100, -64})) == "r");
}

TEST_CASE("a screenshot of a map that is refused fails with the reason", "[gui]") {
    Driver editor;
    const Finished run =
        editor.screenshot(editor.folder.write("new.gtm", R"({"format": "godottrench-map", "version": 9})"),
                          editor.folder / "picture.png");
    CHECK(run.status == 1);
    CHECK(contains(run.err, "new.gtm: the map has format version 9"));
    CHECK_FALSE(std::filesystem::exists(editor.folder / "picture.png"));
}

TEST_CASE("the demo and each sample map put something in the view", "[gui]") {
    const std::string name = GENERATE("demo", "basic.gtm", "meshes.gtm", "prefab.gtm", "terrain.gtm");
    const Path file = name == "demo" ? data_folder() / "demo/maps/courtyard.gtm" : samples("gtm") / name;
    Driver editor;
    const Box bounds = Scene(must(load_map(file)).map, file).bounds(std::array<NodeRef, 1>{1});
    editor.camera = framing({}, bounds, {580, 560});
    REQUIRE(editor.screenshot(file, editor.folder / "full.png").status == 0);
    REQUIRE(editor.screenshot(editor.folder.write("empty.gtm", saved_text(new_map())), editor.folder / "empty.png")
                .status == 0);
    const Image full = must(read_image(editor.folder / "full.png")),
                empty = must(read_image(editor.folder / "empty.png"));

    const Area pane = editor.area_of("view");
    const glm::ivec2 low = pane.corner + 50.0, high = pane.corner + pane.size - 50.0;
    int covered = 0;
    for (int y = low.y; y < high.y; ++y)
        for (int x = low.x; x < high.x; ++x)
            covered += full.pixels[4 * (y * full.size.x + x)] != empty.pixels[4 * (y * full.size.x + x)];
    CHECK(covered > 20000);
}
