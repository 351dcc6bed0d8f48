#include "editor/app/application.h"
#include "engine/commands/components.h"
#include "engine/map/edit_builder.h"
#include "tests/bench/mesh_operations.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// Rolling ground of 400 x 250 quads, 8 units a side, around the origin.
Mesh smooth_sheet(uint64_t seed) {
    constexpr uint32_t columns = 400, rows = 250;
    Mesh mesh{.smooth_angle = 60};
    const double phase = static_cast<double>(seed % 360);
    for (uint32_t j = 0; j <= rows; ++j)
        for (uint32_t i = 0; i <= columns; ++i)
            mesh.shape.vertices.emplace_back(8.0 * i - 4 * columns,
                                             std::round(24 * std::sin(i / 9.0 + phase) * std::sin(j / 7.0)),
                                             8.0 * j - 4 * rows);
    for (uint32_t j = 0; j < rows; ++j) {
        for (uint32_t i = 0; i < columns; ++i) {
            const uint32_t first = j * (columns + 1) + i;
            mesh.shape.add_face({.material = Name("proto/grey")},
                                std::array{first, first + columns + 1, first + columns + 2, first + 1});
        }
    }
    return mesh;
}

void time_vertex_drag(const Table& table, uint64_t seed) {
    Application application({});
    Editor& editor = application.interface.editor;
    Document& document = editor.document();
    const Mesh sheet = smooth_sheet(seed);
    const Vec3 vertex = sheet.shape.vertices[sheet.shape.vertices.size() / 2];
    EditBuilder builder(document.map());
    const NodeRef mesh = builder.add({.content = sheet}, document.current_layer());
    document.commit({"Add", builder.finish(), Selection().of_objects({mesh})});
    editor.workspace.camera = {.position = vertex + Vec3(0, 120, 120), .yaw = 0, .pitch = -0.785};
    document.options.grid = 1;
    checked(editor.commands.run("tool.vertex", document));
    application.settle();

    // All that a frame does for the tool, but for drawing the picture, which takes no longer than without a drag.
    Pointer pointer{.view = {.camera = editor.workspace.camera}};
    pointer.at = *pointer.view.project(vertex);
    const auto frame = [&] {
        editor.input.point(pointer);
        for (const Panel& panel : editor.panels)
            if (panel.update) panel.update();
        Overlay overlay;
        editor.input.feedback(overlay);
        editor.input.tool().draw(overlay, pointer.view, 1);
        editor.sync();
        glFinish();
    };
    table.add("Hover over the vertices of a 100,000-face mesh", milliseconds(frame, {}, 21));

    pointer.keys.alt = true;
    frame();
    editor.input.press(Button::left);
    const auto lift = [&] {
        pointer.at.y -= 6;
        frame();
    };
    table.add("First frame of dragging a vertex of it", milliseconds(lift, {}, 1));
    table.add("A frame of dragging a vertex of a 100,000-face smooth mesh", milliseconds(lift, {}, 31));
    table.add("Release that vertex", milliseconds([&] { editor.input.release(Button::left), frame(); }, {}, 1));
    if (document.undo_label() != "Move Vertices") throw std::runtime_error("The drag missed the mesh's vertex.");
}

}  // namespace

void time_modelling(const Table& table, const Path& folder, uint64_t seed) {
    time_vertex_drag(table, seed);
    time_mesh_operations(table, folder);
}

}  // namespace trowel::bench
