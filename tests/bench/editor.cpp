#include "editor/app/application.h"
#include "engine/commands/objects.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {

double street_frame_time(Editor& editor) {
    Camera& camera = editor.workspace.camera;
    ViewRenderer renderer;
    RenderTarget target;
    const auto draw_view = [&] {
        target.begin({500, 338}, 0);
        renderer.draw({.view = {.camera = camera, .size = {500, 338}}}, *editor.chunks, *editor.materials,
                      editor.document().map().header());
        target.end();
        glFinish();
    };
    return milliseconds(draw_view, [&] { camera.position.x += 4; }, 15);
}

void time_editor(const Table& table, const Path& file) {
    Application application({});
    Editor& editor = application.interface.editor;
    application.settle();
    const auto upload = [&] {
        editor.sync();
        glFinish();
    };
    const auto open = [&] {
        editor.replace_document(std::make_unique<Document>(checked(load_map(file)).map, file));
        upload();
    };
    table.add("Editor: open and upload", milliseconds(open, {}, 1));

    // At eye level in the middle of the city, looking down a street.
    Camera& camera = editor.workspace.camera = {.position = {8, 56, 464}, .yaw = -1.45, .pitch = 0};
    application.settle();
    Document& document = editor.document();
    const auto walk = [&] { camera.position.x += 4; };
    table.add("Frame from the street, 500 x 338, software", street_frame_time(editor),
              {{{10000, 26}, {100000, 102}}, 4});

    const auto build_panels = [&] {
        application.window.begin_frame(1);
        application.interface.build_frame();
        ImGui::EndFrame();
    };
    table.add("Editor: a frame's panels and overlays", milliseconds(build_panels, walk, 31));

    const auto run = [&](const char* id, const Args& args = {}) {
        checked(editor.commands.run(id, document, args));
        build_panels();
        upload();
    };
    const auto move = [&] { run("move", {{"by", Vec3(16, 0, 0)}}); };
    table.add("Editor: select all", milliseconds([&] { run("select.all"); }, [&] { run("select.none"); }));
    run("select.all");
    table.add("Editor: move all", milliseconds(move, [&] { run("undo"); }, 3), {{{10000, 290}, {100000, 3570}}, 20});
    const auto turn = [&] { run("rotate", {{"degrees", 15.0}}); };
    if (Table::detailed) table.add("Editor: rotate all", milliseconds(turn, [&] { run("undo"); }, 3));
    document.select({.objects = {document.selection().objects[document.selection().objects.size() / 2]}});
    table.add("Editor: move one brush", milliseconds(move, {}, 21));
}

}  // namespace trowel::bench
