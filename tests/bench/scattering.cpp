#include <fmt/format.h>

#include "editor/app/application.h"
#include "editor/tools/scatter_tool.h"
#include "engine/commands/scatterer.h"
#include "engine/export/godot/build.h"
#include "engine/export/godot/new_project.h"
#include "engine/map/edit_builder.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

constexpr size_t model_count = 100000;

/// Rolling ground, 32,768 units a side.
Terrain meadow() {
    Terrain terrain{.origin = {-16384, 0, -16384}, .resolution = {257, 257}, .cell_size = 128};
    terrain.heights.grow(size_t{257} * 257);
    for (int j = 0; j < 257; ++j)
        for (int i = 0; i < 257; ++i)
            terrain.heights.edit(terrain.index(i, j)) = static_cast<float>(90 * std::sin(i / 7.0) * std::sin(j / 9.0));
    return terrain;
}

/// Trees, rocks and grass in one set without a range, so that all that is in view is drawn.
void scatter_over_hills(const Table& table, Editor& editor, uint64_t seed) {
    Document& document = editor.document();
    const auto run = [&](const char* id, Args args) { checked(editor.commands.run(id, document, std::move(args))); };
    run("scatter.create", {});
    for (const char* name : {"tree", "rock", "grass"})
        run("scatter.add_model", {{"source", fmt::format("res://models/{}.glb", name)}, {"spacing", 24.0}});
    const auto fill = [&] { run("scatter.fill", {{"density", 0.108}, {"seed", static_cast<double>(seed)}}); };
    table.add("Fill a terrain with 100,000 models", milliseconds(fill, {}, 1));
    if (document.map().node(selected_scatter_set(document)).as<Scatter>()->placements.size() < model_count)
        throw std::runtime_error("the scatter set is smaller than the benchmark says");
    table.add("Editor: upload them", milliseconds([&] { editor.sync(), glFinish(); }, {}, 1));
}

/// Every call that a frame makes, but each for one triangle that is not drawn: software OpenGL would do a GPU's work
/// too.
double frame_without_drawing(Application& application) {
    Editor& editor = application.interface.editor;
    ViewRenderer renderer;
    RenderTarget target;
    static size_t drawn = 0;
    static const auto real = glad_glDrawElementsInstanced;
    glad_glDrawElementsInstanced = [](GLenum mode, GLsizei count, GLenum type, const void* indices, GLsizei instances) {
        drawn += instances;
        real(mode, std::min(count, 3), type, indices, 1);
    };
    // With nothing drawn, the depth that culling reads is that of an empty picture.
    const auto real_read =
        std::exchange(glad_glReadPixels, [](GLint, GLint, GLsizei width, GLsizei height, GLenum, GLenum, void* depths) {
            std::fill_n(static_cast<float*>(depths), width * height, 1.0f);
        });
    glEnable(GL_RASTERIZER_DISCARD);
    const auto frame = [&] {
        editor.workspace.camera.position.x += 4;
        editor.sync();
        target.begin({1280, 720}, 0);
        renderer.draw({.view = {.camera = editor.workspace.camera, .size = {1280, 720}}}, *editor.chunks,
                      *editor.materials, editor.document().map().header());
    };
    const double time = milliseconds(frame, glFinish, 41);
    glDisable(GL_RASTERIZER_DISCARD);
    target.end();
    glad_glDrawElementsInstanced = real;
    glad_glReadPixels = real_read;
    if (drawn < 41 * model_count / 2) throw std::runtime_error("the scatter set is not in view");
    return time;
}

void time_stroke(const Table& table, Editor& editor, bool erases) {
    ScatterSettings settings{.clock = [now = 0.0]() mutable { return now += 1 / 60.0; }};
    editor.input.choose_tool(std::make_unique<ScatterTool>(editor.workspace, settings));
    editor.workspace.camera = {.position = {0, 1200, 0}, .pitch = -1.2};
    Pointer pointer{.view = {.camera = editor.workspace.camera}, .at = {100, 300}, .keys = {.ctrl = erases}};
    editor.input.point(pointer);
    const auto step = [&] {
        pointer.at.x += 8;
        editor.input.point(pointer);
        editor.sync();
        glFinish();
    };
    const double press = milliseconds([&] { editor.input.press(Button::left), step(); }, {}, 1);
    if (!erases) table.add("Editor: start a stroke in that set", press);
    table.add(fmt::format("Editor: a frame's {} in it, uploaded", erases ? "erasing" : "scattering"),
              milliseconds(step, {}, 61));
    editor.input.release(Button::left);
    editor.input.choose_tool(nullptr);
}

}  // namespace

void time_scattering(const Table& table, const Path& folder, uint64_t seed) {
    const Path file = checked(godot::create_project(folder / "scattering"));
    Application application({});
    Editor& editor = application.interface.editor;
    editor.replace_document(std::make_unique<Document>(new_map(), file));
    Document& document = editor.document();
    EditBuilder builder(document.map());
    const NodeRef ground = builder.add({.content = meadow()}, document.map().first_child(root));
    document.commit({"Add", builder.finish(), document.selection().of_objects({ground})});
    application.settle();
    scatter_over_hills(table, editor, seed);

    // From a corner, with nearly all of them in view, and without the ground.
    const NodeRef set = selected_scatter_set(document);
    document.commit({"Remove", {{{ground, nullptr}}}});
    editor.workspace.camera = {.position = {16000, 1500, 16000}, .yaw = 0.785, .pitch = -0.2};
    table.add("Editor: a frame's calls for them, from a corner", frame_without_drawing(application));
    document.undo();

    for (const bool erases : {false, true}) time_stroke(table, editor, erases);
    const Ray ray{{0, 200, 0}, glm::normalize(Vec3(1, -0.1, 1))};
    const auto pick = [&] { (void)document.picker().nearest(ray, [&](NodeRef ref) { return ref == set; }); };
    table.add("Pick among them, the first time", milliseconds(pick, {}, 1));
    table.add("Pick among them", milliseconds(pick));
    table.add("Build them for Godot, with collision",
              milliseconds([&] { godot::build_scene(document.map(), file, {}); }, {}, 1));
}

}  // namespace trowel::bench
