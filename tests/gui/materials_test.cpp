// The editor in this process, where its textures can be counted and its pictures read.

#include <fmt/format.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <set>

#include "editor/render/batches.h"
#include "engine/commands/painting.h"
#include "engine/geometry/brush.h"
#include "tests/gui/in_process.h"

namespace trowel::test {
namespace {

/// From the middle, with Y up.
Vec3 color_at(const Image& image, int x, int y) {
    const uint8_t* pixel = &image.pixels.at(4 * static_cast<size_t>((y + 60) * 120 + x + 60));
    return Vec3(pixel[0], pixel[1], pixel[2]) / 255.0;
}

/// Tells which files of a folder have been opened.
class OpenedFiles {
public:
    explicit OpenedFiles(const Path& folder) { REQUIRE(inotify_add_watch(watch_, folder.c_str(), IN_OPEN) >= 0); }
    OpenedFiles(const OpenedFiles&) = delete;
    ~OpenedFiles() { close(watch_); }

    size_t count() {
        alignas(inotify_event) char buffer[4096];
        for (ssize_t size = 0; (size = read(watch_, buffer, sizeof buffer)) > 0;) {
            for (const char* at = buffer; at < buffer + size;) {
                const auto* event = reinterpret_cast<const inotify_event*>(at);
                if (event->len > 0) names_.insert(event->name);
                at += sizeof(inotify_event) + event->len;
            }
        }
        return names_.size();
    }

private:
    int watch_ = inotify_init1(IN_NONBLOCK);
    std::set<std::string> names_;
};

}  // namespace

TEST_CASE("of 5,000 textures, only those in the map or on screen are read, and few are kept", "[gui]") {
    InProcess studio;
    const std::string png = must(read_file(studio.folder / "textures/floor.png"));
    std::filesystem::create_directory(studio.folder / "textures/many");
    for (int k = 0; k < 5000; ++k) {
        must(write_file(studio.folder / fmt::format("textures/many/{:04}.png", k), png, Backup::none, Sync::skip));
    }
    studio.box(Vec3(-64), Vec3(64), "many/4000");
    OpenedFiles opened(studio.folder / "textures/many");
    Editor& editor = studio.open();
    CHECK(editor.materials->get(Name("many/4000")).loaded);
    const size_t first_page = opened.count();
    CHECK(first_page > 30);
    CHECK(first_page < 150);

    // Picking a material scrolls to it. Pages that flash by are mostly left unread.
    for (int k = 100; k <= 2000; k += 100) {
        editor.document().options.material = Name(fmt::format("many/{:04}", k));
        studio.application->draw_frame();
    }
    studio.application->settle();
    CHECK(editor.materials->get(Name("many/1999"), ImageDetail::thumbnail).loaded);
    CHECK(opened.count() < 700);
    CHECK(editor.materials->thumbnail_count() <= GpuMaterials::most_thumbnails);

    // Those that were dropped come back.
    editor.document().options.material = Name("many/0000");
    studio.application->settle();
    CHECK(editor.materials->get(Name("many/0001"), ImageDetail::thumbnail).loaded);

    studio.application->interface.drop(std::array{studio.write_image("wall.png", {16, 8}, {9, 9, 9})});
    CHECK(editor.document().options.material == Name("wall_2"));
    CHECK(eventually([&] {
        studio.application->settle();
        return editor.materials->get(Name("wall_2"), ImageDetail::thumbnail).pixels == glm::ivec2(16, 8);
    }));
}

TEST_CASE("a flat mesh is outlined once, and not across its flat parts") {
    Document document;
    const NodeRef box = add_box(document, {Vec3(0), Vec3(64)});
    document.commit(must(subdivide_step(document.map(), {.objects = {box}}, 32)));
    BatchPacker packer;
    PackedBatches packed;
    packer.add(document.scene(), box);
    packer.finish(packed);
    CHECK(packed.layout.whole.outlines.count == 2 * 12 * 2);
    CHECK(packed.layout.whole.wires.count == 2 * 6 * 4);
}

TEST_CASE("the view modes, glass and the workplane's grid show what they should", "[gui]") {
    InProcess studio;
    Polygons wall = box_brush({{-64, 0, -116}, {64, 64, -100}}, Name("floor"));
    wall.faces[4].uv.scale = Vec2(0.25);
    wall.faces[4].extras = std::make_shared<FaceExtras>(
        FaceExtras{.props = {{"blend_material", "wall"}}, .colors = std::vector(4, Color(1, 0, 0, 0.25))});
    add(studio.document, Brush{wall});
    studio.write_image("textures/grey.png", {64, 64}, {77, 77, 77});
    studio.box({-64, -64, -116}, {64, 0, -100}, "grey");
    studio.box({32, -64, -100}, {64, -16, -99}, "glass");
    Editor& editor = studio.open();
    const auto shown = [&](ViewMode mode, int x, int y) {
        return color_at(studio.draw({.grid_step = 0, .mode = mode}), x, y);
    };

    CHECK(near(shown(ViewMode::normals, 0, 30), {0.5, 0.5, 1}, 0.02));
    CHECK(near(shown(ViewMode::vertex_color, 0, 30), {1, 0, 0}, 0.04));
    CHECK(near(shown(ViewMode::blend_weight, 0, 30), Vec3(0.25), 0.02));
    // A pixel a unit is 32 a metre, and a quarter of the scale two doublings more.
    CHECK(near(shown(ViewMode::texel_density, 0, -30), density_colors[1], 0.03));
    CHECK(near(shown(ViewMode::texel_density, 0, 30), density_colors[3], 0.03));
    CHECK(shown(ViewMode::uv_checker, -12, -4).r > shown(ViewMode::uv_checker, -44, -4).r + 0.1);
    CHECK(shown(ViewMode::uv_checker, -12, -52).g > shown(ViewMode::uv_checker, -12, -4).g + 0.1);
    // Half of white over a grey of 0.3 is 0.754 in linear light, and would be 0.65 in sRGB.
    CHECK(std::abs(shown(ViewMode::materials, 48, -40).g - 0.754) < 0.025);

    Picture gridded{.grid_step = 32};
    const auto has_line_at = [&](int x) {
        const Image image = studio.draw(gridded);
        return color_at(image, x, -12).r > color_at(image, x - 4, -12).r + 0.01;
    };
    CHECK(has_line_at(-32));
    gridded.view.camera.workplane.origin.x = 10;
    CHECK_FALSE(has_line_at(-32));
    CHECK(has_line_at(-22));

    // A setting that meshes nothing again still has to reach the views.
    const uint64_t revision = editor.chunks->revision();
    must(editor.commands.run("material.settings", editor.document(),
                             {{"material", std::string("grey")}, {"width", 16.0}, {"height", 16.0}}));
    editor.sync();
    CHECK(editor.chunks->revision() > revision);
    CHECK(near(shown(ViewMode::texel_density, 0, -30), density_colors[3], 0.03));
    CHECK(editor.chunks->materials() == std::vector{Name("floor"), Name("glass"), Name("grey"), Name("wall")});
}

}  // namespace trowel::test
