#include "tests/bench/surfacing.h"

#include <fmt/format.h>

#include "editor/app/application.h"
#include "editor/tools/paint_tool.h"
#include "engine/commands/surfaces.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// 32 by 32 displacements of 17 by 17 points, high above the map.
Step add_ground(const Map& map) {
    const auto grid =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{4, std::vector<float>(289)}});
    EditBuilder builder(map);
    for (int row = -16; row < 16; ++row) {
        for (int column = -16; column < 16; ++column) {
            const Vec3 corner(512 * column, 8192, 512 * row);
            Polygons brush = box_brush({corner - Vec3(0, 16, 0), corner + Vec3(512, 0, 512)}, Name("ground/grass"));
            brush.faces[2].extras = grid;
            builder.add({.content = Brush{std::move(brush)}}, map.first_child(root));
        }
    }
    return {"Add", builder.finish()};
}

void time_painting(const Table& table, Editor& editor) {
    editor.document().commit(add_ground(editor.document().map()));
    editor.sync();
    PaintSettings settings{.brush = {.radius = 128, .strength = 0.1}};
    editor.input.choose_tool(std::make_unique<PaintTool>(editor.workspace, settings));
    editor.workspace.camera = {.position = {0, 8192 + 800, 0}, .pitch = -1.2};
    Pointer pointer{.view = {.camera = editor.workspace.camera}, .at = {100, 300}};
    editor.input.point(pointer);
    editor.input.press(Button::left);
    const auto paint = [&] {
        pointer.at.x += 8;
        editor.input.point(pointer);
        editor.sync();
        glFinish();
    };
    table.add("Editor: a frame's paint, among 1,024 displacements", milliseconds(paint, {}, 61));
    editor.input.choose_tool(nullptr);
}

void time_browsing(const Table& table, Application& application, const Path& folder) {
    std::filesystem::create_directories(folder / "textures");
    checked(write_file(folder / "project.godot", ""));
    const std::string png = checked(encode_png({{256, 256}, std::vector<uint8_t>(size_t{4} << 16, 200)}));
    for (int k = 0; k < 5000; ++k)
        checked(write_file(folder / fmt::format("textures/{:04}.png", k), png, Backup::none, Sync::skip));
    Editor& editor = application.interface.editor;
    const auto open = [&] {
        editor.replace_document(std::make_unique<Document>(new_map(), folder / "map.gtm"));
        while (!editor.materials->loader().catalog()) std::this_thread::yield();
    };
    table.add("Editor: list 5,000 textures", milliseconds(open));
    application.settle();
    int shown = 0;
    const auto scroll = [&] {
        editor.document().options.material = Name(fmt::format("{:04}", shown += 24));
        application.window.begin_frame(1);
        application.interface.build_frame();
        ImGui::EndFrame();
    };
    table.add("Editor: a frame's panels, scrolling through them", milliseconds(scroll, {}, 201));
}

}  // namespace

void time_surfacing(const Table& table, const Path& file) {
    Application application({});
    Editor& editor = application.interface.editor;
    editor.replace_document(std::make_unique<Document>(checked(load_map(file)).map, file));
    Document& document = editor.document();
    if (const std::vector<Name> used = editor.chunks->materials(); !used.empty()) {
        const auto replace = [&] {
            document.commit(checked(replace_material_step(document.map(), nullptr, used[0], Name("new"))));
        };
        table.add("Replace one material everywhere", milliseconds(replace, [&] { document.undo(); }));
    }
    time_painting(table, editor);
    time_browsing(table, application, file.parent_path() / "browsed");
}

}  // namespace trowel::bench
