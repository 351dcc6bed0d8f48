#include <fmt/format.h>

#include "editor/tools/sculpt_tool.h"
#include "editor/ui/features.h"

namespace trowel {
namespace {

constexpr const char* sculpt_glyph = "\ue3f7";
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

}  // namespace

void add_sculpting(Editor& editor, Viewports&) {
    auto& settings = editor.own<SculptSettings>();
    editor.add_tool({.id = "tool.sculpt",
                     .label = "Sculpt Tool",
                     .help = "Shapes displacements, meshes and terrain with a round brush.",
                     .keys = {"N"}},
                    sculpt_glyph,
                    [&settings](Workspace& workspace) { return std::make_unique<SculptTool>(workspace, settings); });
    add_round_brush_keys(editor);
}

}  // namespace trowel
