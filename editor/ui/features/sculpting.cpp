#include <fmt/format.h>

#include "editor/tools/paint_tool.h"
#include "editor/tools/sculpt_tool.h"
#include "editor/ui/bars.h"
#include "editor/ui/features.h"
#include "editor/ui/ground_panel.h"
#include "editor/ui/terrain_dialog.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr const char *sculpt_glyph = "\ue3f7", *paint_glyph = "\ue3ae";
constexpr int most_choices = 7;

/// These go to whichever tool with a round brush is in use.
void add_round_brush_keys(Editor& editor) {
    const auto add = [&](std::string id, std::string name, const char* help, const std::string& key,
                         std::function<void(RoundBrushTool&)> act) {
        editor.commands.add({.id = std::move(id),
                             .label = std::move(name),
                             .help = help,
                             .menu = "Edit/Round Brush",
                             .starts_section = key == "1",
                             .keys = {key},
                             .context = Context::painting,
                             .repeats = true,
                             .run = [&editor, on_tool = std::move(act)](Document&, const Args&) {
                                 auto* tool = dynamic_cast<RoundBrushTool*>(&editor.input.tool());
                                 return tool ? (on_tool(*tool), Status()) : Error{"This tool has no round brush."};
                             }});
    };
    add("paint.larger", "Larger Radius", "Makes the round brush larger.", "]",
        [](RoundBrushTool& tool) { step_radius(tool.brush(), 1); });
    add("paint.smaller", "Smaller Radius", "Makes the round brush smaller.", "[",
        [](RoundBrushTool& tool) { step_radius(tool.brush(), -1); });
    add("paint.stronger", "More Strength", "Makes the round brush act faster.", "Shift+]",
        [](RoundBrushTool& tool) { step_strength(tool.brush(), 1); });
    add("paint.weaker", "Less Strength", "Makes the round brush act more slowly.", "Shift+[",
        [](RoundBrushTool& tool) { step_strength(tool.brush(), -1); });
    for (int number = 1; number <= most_choices; ++number)
        add(fmt::format("paint.choice_{}", number), fmt::format("Mode or Layer {}", number),
            "Chooses what a stroke does, or what it paints.", std::to_string(number),
            [number](RoundBrushTool& tool) { tool.choose(number - 1); });
}

void add_painting(Editor& editor, PaintSettings& settings) {
    settings.shows_color = [&editor](Name name) { return editor.materials->get(name).material.vertex_colors; };
    editor.add_tool({.id = "tool.paint",
                     .label = "Paint Tool",
                     .help = "Paints a second material, a colour or a terrain layer with a round brush.",
                     .keys = {"P"}},
                    paint_glyph,
                    [&settings](Workspace& workspace) { return std::make_unique<PaintTool>(workspace, settings); });
    editor.commands.add({.id = "paint.fill_as_set",
                         .label = "Fill Selection with Paint",
                         .help = "Fills the selection with the paint tool's layer, within its mask.",
                         .menu = "Material/Blend and Paint",
                         .needs = Needs::selection,
                         .run = [&editor, &settings](Document& document, const Args&) {
                             return editor.commands.run("paint.fill", document, fill_arguments(settings, document));
                         }});
    RoundBrush& brush = settings.brush;
    editor.context_menu_extras.emplace_back([&editor, &brush](const std::optional<Hit>& hit) {
        if (editor.input.tool_id() != "tool.paint" || !hit || !hit->face) return;
        // The largest power of two that leaves the brush a few vertices.
        const double size = std::exp2(std::floor(std::log2(std::max(brush.radius / 2, 1.0))));
        if (ImGui::MenuItem(fmt::format("Subdivide This Face by {}", short_number(size)).c_str())) {
            Document& document = editor.document();
            Result<Step> step = subdivide_step(document.map(), {.faces = {{hit->node, *hit->face}}}, size);
            // Selected faces of that node may now have other numbers.
            if (step)
                step->selection =
                    document.selection().faces.empty() ? document.selection() : document.selection().none();
            editor.workspace.report(commit(document, std::move(step)));
        }
        ImGui::Separator();
    });
}

void add_ground(Editor& editor, int& painted_layer) {
    auto& panel = editor.own<GroundPanel>(editor, painted_layer);
    editor.panels.push_back({.dock = Dock::inspector,
                             .title = "Ground",
                             .draw = [&panel] { panel.draw(); },
                             .shown = [&panel] { return panel.shown(); },
                             .update = [&panel] { panel.update(); }});
    editor.annotators.emplace_back([&panel](Overlay& overlay, const View& view) { panel.add_seams(overlay, view); });

    auto& dialog = editor.own<TerrainDialog>(editor);
    editor.panels.push_back({Dock::dialog, "New Terrain", [&dialog] { dialog.draw(); }});
    editor.commands.add({.id = "terrain.new",
                         .label = "New Terrain…",
                         .help = "Adds a terrain: flat, from noise or from a height image.",
                         .menu = "Ground",
                         .starts_section = true,
                         .run = simply([&dialog] { dialog.open(); })});

    editor.context_menu_extras.emplace_back([&editor](const std::optional<Hit>& hit) {
        const Document& document = editor.document();
        const Map& map = document.map();
        if (!hit || !hit->face || !map.contains(hit->node) || map.kind(hit->node) != NodeKind::brush) return;
        const std::vector<Face>& faces = map.node(hit->node).polygons()->faces;
        if (*hit->face >= faces.size() || document.selection().empty() || !is_aimed_at(document, hit->node, hit->face))
            return;
        const Face& face = faces[*hit->face];
        command_item(editor, face.displacement() ? "displacement.sew"
                             : face.count == 4   ? "displacement.create"
                                                 : "displacement.split");
        ImGui::Separator();
    });
}

}  // namespace

void add_sculpting(Editor& editor, Viewports&) {
    auto& settings = editor.own<SculptSettings>();
    editor.add_tool({.id = "tool.sculpt",
                     .label = "Sculpt Tool",
                     .help = "Shapes displacements, meshes and terrain with a round brush.",
                     .keys = {"N"}},
                    sculpt_glyph,
                    [&settings](Workspace& workspace) { return std::make_unique<SculptTool>(workspace, settings); });
    auto& paint = editor.own<PaintSettings>();
    add_painting(editor, paint);
    add_round_brush_keys(editor);
    add_ground(editor, paint.terrain_layer);
}

}  // namespace trowel
