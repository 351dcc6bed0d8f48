#include "editor/tools/corner_tool.h"
#include "editor/ui/features.h"

namespace trowel {
namespace {

constexpr const char* vertex_glyph = "\ue268";
constexpr const char* edge_glyph = "\ue922";
constexpr const char* face_glyph = "\ue3c8";

}  // namespace

void add_corner_editing(Editor& editor, Viewports&) {
    bool& x_ray = editor.own<bool>(false);
    auto& last_tool = editor.own<std::string>("tool.vertex");
    const auto add = [&](const Command& command, const char* glyph, Component kind) {
        editor.add_tool(command, glyph, [&last_tool, &x_ray, kind, id = command.id](Workspace& workspace) {
            last_tool = id;
            return make_corner_tool(workspace, kind, &x_ray);
        });
    };
    add({.id = "tool.vertex",
         .label = "Vertex Tool",
         .help = "Move, add, fuse and delete the vertices of the selected brushes and meshes.",
         .starts_section = true,
         .keys = {"V"}},
        vertex_glyph, Component::vertex);
    add({.id = "tool.edge",
         .label = "Edge Tool",
         .help = "Move, bevel, extrude and delete the edges of the selected brushes and meshes.",
         .keys = {"E"}},
        edge_glyph, Component::edge);
    add({.id = "tool.face",
         .label = "Face Tool",
         .help = "Move the faces of the selected brushes and meshes, and extrude and inset those of meshes.",
         .keys = {"F"}},
        face_glyph, Component::face);
    editor.commands.add({.id = "tool.components",
                         .label = "Last Vertex, Edge or Face Tool",
                         .help = "Turns the one that you used last on or off.",
                         .menu = "Edit/Tool",
                         .keys = {"Tab"},
                         .run = [&editor, &last_tool](Document& document, const Args&) {
                             return editor.commands.run(std::string(last_tool), document);
                         }});
    editor.add_switch({.id = "view.x_ray",
                       .label = "X-ray",
                       .help = "Lets the vertex, edge and face tools show and select what a mesh covers.",
                       .menu = "View",
                       .keys = {"Alt+Z"}},
                      x_ray);
}

}  // namespace trowel
