#include <ctime>

#include "editor/app/application.h"
#include "editor/render/gpu_geometry.h"
#include "editor/tools/sculpt_tool.h"
#include "tests/bench/workloads.h"
#include "tests/engine/surfaces/ground_shapes.h"

namespace trowel::bench {
namespace {

double hills(const Vec3& at) {
    return 300 * std::sin(at.x / 1700) * std::cos(at.z / 1300) + 20 * std::sin(at.x / 190 + at.z / 230);
}

Map map_of(const std::function<void(const std::function<void(Node::Content)>&)>& fill) {
    Map map = new_map();
    EditBuilder builder(map);
    fill([&](Node::Content content) { builder.add({.content = std::move(content)}, map.first_child(root)); });
    map.apply(builder.finish());
    return map;
}

void time_ground(const Table& table, Editor& editor, const std::string& name, const Path& file) {
    const View view{.camera = {.position = {0, 900, 0}, .yaw = 0, .pitch = -0.6}, .size = {1000, 600}};
    const std::vector<Plane> volume = view.volume();
    // Terrain is meshed when a view asks for it.
    const auto upload = [&] {
        editor.sync();
        editor.chunks->geometry().visible({view, volume});
        glFinish();
    };
    const auto open = [&] {
        editor.replace_document(std::make_unique<Document>(checked(load_map(file)).map, file));
        upload();
    };
    table.add(name + ": open and upload", milliseconds(open, {}, 1));
    Document& document = editor.document();

    ViewRenderer renderer;
    RenderTarget target;
    Picture picture{.view = {.camera = {.position = {0, 600, 0}, .pitch = -0.2}, .size = {500, 338}}};
    const auto draw = [&] {
        picture.view.camera.position.x += 16;
        target.begin(picture.view.size, 0);
        renderer.draw(picture, *editor.chunks, *editor.materials, document.map().header());
        target.end();
        glFinish();
    };
    table.add(name + ": frame, 500 x 338, software", milliseconds(draw, {}, 9));
    picture.lit = true;
    table.add(name + ": the same, lit", milliseconds(draw, {}, 9));

    double now = 0;
    SculptSettings settings{.brush = {.radius = 256}, .clock = [&] { return now; }};
    editor.workspace.camera = view.camera;
    editor.input.choose_tool(std::make_unique<SculptTool>(editor.workspace, settings));
    Pointer pointer{.view = view, .at = {250, 400}};
    editor.input.point(pointer);
    editor.input.press(Button::left);
    std::vector<double> times;
    for (int step = 0; step < 101; ++step) {
        now += 1.0 / 60;
        pointer.at.x += 5;
        const std::clock_t start = std::clock();
        editor.input.point(pointer);
        upload();
        times.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    editor.input.release(Button::left);
    editor.input.choose_tool(nullptr);
    if (document.undo_label() != "Sculpt") throw std::runtime_error("the stroke changed nothing");
    std::ranges::sort(times);
    table.add(name + ": a sculpt step, processor time", times[times.size() / 2]);
    table.add(name + ": undo data of 101 steps", static_cast<double>(document.undo_bytes()) / (1 << 20),
              {.is_time = false});
}

}  // namespace

void time_sculpting(const Table& table, const Path& folder, uint64_t) {
    Application application({});
    const Path file = folder / "ground.gtm";
    const auto time = [&](const std::string& name, const Map& map) {
        checked(save_map(map, file, Encoding::binary, Backup::none));
        time_ground(table, application.interface.editor, name, file);
    };
    const Name grass("ground/grass");
    time("1,024 displacements", map_of([&](const auto& add) {
             for (int k = 0; k < 1024; ++k)
                 add(test::displaced(Vec2(glm::ivec2(k % 32, k / 32) - 16) * 512.0, 512, 4, hills, grass));
         }));
    time("2049 x 2049 terrain",
         map_of([&](const auto& add) { add(test::terrain_over(Vec2(-32768), {2049, 2049}, 32, hills, grass)); }));
}

}  // namespace trowel::bench
