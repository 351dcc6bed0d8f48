#include <fmt/format.h>

#include "editor/tools/texture_tool.h"
#include "editor/tools/texture_transfer.h"
#include "editor/ui/face_panel.h"
#include "editor/ui/features.h"
#include "engine/commands/face_looks.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr const char* tool_glyph = "\ue437";

struct Arrow {
    const char *key, *word, *side;
    glm::ivec2 way;
};
constexpr Arrow arrows[] = {{"Left", "left", "Left", {-1, 0}},
                            {"Right", "right", "Right", {1, 0}},
                            {"Up", "up", "Top", {0, 1}},
                            {"Down", "down", "Bottom", {0, -1}}};

/// The commands that go the way they look in the view that the pointer was last over.
class SightCommands {
public:
    SightCommands(Editor& editor, Viewports& viewports) : editor_(editor), viewports_(viewports) {}

    void add_justifies() const {
        const auto justify = [&](const std::string& side, std::string key, glm::ivec2 way, std::string help) {
            add({.id = "uv.justify_" + fold_case(side),
                 .label = "Justify " + side,
                 .help = std::move(help),
                 .menu = "Material/Justify",
                 .keys = {std::move(key)}},
                [way](const Aligner& aligner, const Sight& sight) { return aligner.justify(sight, way); });
        };
        for (const Arrow& arrow : arrows)
            justify(
                arrow.side, fmt::format("Alt+{}", arrow.key), arrow.way,
                fmt::format("Moves a tile's border to the {} of each face, as seen on screen.", fold_case(arrow.side)));
        justify("Centre", "Home", {0, 0}, "Centres a tile on each face.");
    }

    void add_shifts(const char* id, const char* how_far, const char* modifier, int grid_steps) const {
        for (const Arrow& arrow : arrows)
            add({.id = fmt::format("uv.shift_{}{}", arrow.word, id),
                 .label = fmt::format("Shift Texture {} {}", arrow.key, how_far),
                 .help = fmt::format("Moves the texture {} {}, as seen on screen.", arrow.word, fold_case(how_far)),
                 .menu = "Material/Nudge",
                 .starts_section = &arrow == arrows && grid_steps != 1,
                 .keys = {fmt::format("{}{}", modifier, arrow.key)},
                 .repeats = true},
                [&editor = editor_, grid_steps, way = arrow.way](const Aligner& aligner, const Sight& sight) {
                    const double units = grid_steps * editor.document().options.grid;
                    return aligner.nudge(sight, way, grid_steps > 0 ? std::optional(units) : std::nullopt);
                });
    }

    void add_turns(int degrees, const char* modifier) const {
        for (const bool left : {true, false})
            add({.id = fmt::format("uv.turn_{}_{}", left ? "left" : "right", degrees),
                 .label = fmt::format("Turn Texture {}° {}", degrees, left ? "Left" : "Right"),
                 .help = fmt::format("Turns the texture {}clockwise about the pivot.", left ? "counter-" : ""),
                 .menu = "Material/Nudge",
                 .starts_section = left && degrees == 15,
                 .keys = {fmt::format("{}{}", modifier, left ? "PgUp" : "PgDn")},
                 .repeats = true},
                [by = left ? degrees : -degrees](const Aligner& aligner, const Sight&) {
                    Step step = aligner.turn(by);
                    step.merges = true;
                    return step;
                });
    }

private:
    void add(Command command, const std::function<Step(const Aligner&, const Sight&)>& make) const {
        command.context = Context::faces;
        command.needs = Needs::selection;
        command.run = [&viewports = viewports_, make](Document& document, const Args&) {
            const View view = viewports.target().view;
            return align_selection(
                document, [&](const Aligner& aligner) { return make(aligner, {view.eye(), view.right(), view.up()}); });
        };
        editor_.commands.add(std::move(command));
    }

    Editor& editor_;
    Viewports& viewports_;
};

/// A face that has been copied. Its node is immutable, so later edits, and other maps, leave it as it was.
struct CopiedFace {
    NodePtr node;
    uint32_t face = 0;
    Vec2 tile{1};
    std::string clipboard_text;  ///< Tells whether something else has been copied since.
};

void add_face_clipboard(Editor& editor) {
    auto& copied = editor.own<CopiedFace>();
    editor.commands.add({.id = "uv.copy",
                         .label = "Copy Material and Alignment",
                         .help = "Copies the look of the first selected face, or of the one with the pivot.",
                         .menu = "Material/Copy and Paste",
                         .keys = {"Ctrl+C"},
                         .context = Context::faces,
                         .needs = Needs::faces,
                         .run = simply([&editor, &copied] {
                             const Document& document = editor.document();
                             const FaceRef ref = texture_pivot(document, document.selection().faces).first;
                             const TexturedFace on = TileSizes(document).textured(document.map(), ref);
                             copied = {document.map().shared(ref.node), ref.face, on.tile, on.face.material.str()};
                             ImGui::SetClipboardText(copied.clipboard_text.c_str());
                             editor.workspace.say(fmt::format("Copied {} and its alignment.", copied.clipboard_text));
                         })});
    const auto add_paste = [&](Command command, Transfer how, const char* for_objects) {
        command.menu = "Material/Copy and Paste";
        command.context = Context::faces;
        command.needs = Needs::selection;
        command.run = [&editor, &copied, how, for_objects](Document& document, const Args&) -> Status {
            const char* text = ImGui::GetClipboardText();
            // A face that happens to be selected does not take the keys from objects that were copied.
            if (!copied.node || copied.clipboard_text != (text ? text : "")) {
                if (document.selection().faces.empty() || !text) return Error{"Select a face and copy it first."};
                return editor.invoke(for_objects), Status();
            }
            return long_work("Paste", [&]() -> Status {
                const Result<std::vector<FaceRef>> faces = faces_to_texture(document);
                if (!faces) return faces.error();
                const Polygons& shape = *copied.node->polygons();
                return commit(document,
                              transfer_step(document, {shape, shape.faces[copied.face], copied.tile}, *faces, how));
            });
        };
        editor.commands.add(std::move(command));
    };
    add_paste({.id = "uv.paste",
               .label = "Paste Material and Alignment",
               .help = "Gives the selection the look of the face that was copied.",
               .keys = {"Ctrl+V"}},
              Transfer::copy, "paste");
    add_paste({.id = "uv.paste_wrapped",
               .label = "Paste Wrapped",
               .help = "Wraps the texture of the face that was copied on over the selection, without seams.",
               .keys = {"Ctrl+Alt+V"}},
              Transfer::wrap, "paste_in_place");
}

/// A pivot that outlived its face's selection would act unseen the next time.
void forget_unselected_pivot(Editor& editor) {
    Document& document = editor.document();
    auto& pivot = document.options.texture_pivot;
    if (!pivot || editor.input.drag() || document.selection().has(pivot->first)) return;
    const NodeRef node = pivot->first.node;
    if (!document.map().contains(node) || !document.selection().covers(document.map(), node)) pivot.reset();
}

}  // namespace

void add_texturing(Editor& editor, Viewports& viewports) {
    auto& faces = editor.own<FacePanel>(editor);
    editor.panels.push_back({.dock = Dock::inspector,
                             .title = "Face",
                             .draw = [&faces] { faces.draw(); },
                             .update = [&editor] { forget_unselected_pivot(editor); }});
    editor.panels.push_back({Dock::inspector, "Props", [&faces] { faces.draw_props(); }});

    editor.add_tool({.id = "tool.texture",
                     .label = "Texture Tool",
                     .help = "Drag to slide, Ctrl+drag to turn, drag a tile border to scale.",
                     .starts_section = true,
                     .keys = {"Shift+T"}},
                    tool_glyph, [](Workspace& workspace) { return std::make_unique<TextureTool>(workspace); });
    editor.input.companion = std::make_unique<TextureTransfer>(editor.workspace, editor.input);

    const SightCommands commands(editor, viewports);
    commands.add_justifies();
    commands.add_shifts("", "a Grid Step", "", 1);
    commands.add_shifts("_far", "Two Steps", "Shift+", 2);
    commands.add_shifts("_fine", "a Texel", "Ctrl+", 0);
    commands.add_turns(15, "");
    commands.add_turns(90, "Shift+");
    commands.add_turns(1, "Ctrl+");
    add_face_clipboard(editor);
}

}  // namespace trowel
