#include <fmt/format.h>

#include "editor/tools/pose_tool.h"
#include "editor/ui/bars.h"
#include "editor/ui/features.h"
#include "editor/ui/vcm/panels.h"
#include "engine/commands/objects.h"
#include "engine/commands/vcm_edits.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/export/any_format.h"

namespace trowel {
namespace {

constexpr const char* pose_glyph = "\ue566";
const Box block{Vec3(0), Vec3(vcm::units_per_block)};

struct Guides {
    bool shows_block = true, shows_skeleton = true;
    std::optional<Path> file;  ///< As last seen. Nothing for a document that has just come.
};

void welcome(Editor& editor) {
    Document& document = editor.document();
    document.options.material = Name(vcm::own_slots);  // The last model's texture may be of another pack.
    editor.workspace.last_selection = {Vec3(0), Vec3(4)};
    if (document.scene().index().bounds().empty()) editor.workspace.camera = framing({}, block, {500, 400});
}

/// After Save As: the name decides the spelling, and which block fills the slots.
void follow_new_name(Editor& editor) {
    Document& document = editor.document();
    document.reload_surroundings();
    if (vcm::value_of(document.map())->layout.spelling == vcm::spelling_of(document.file())) return;
    editor.input.reset();
    document.cancel_preview();
    const bool was_saved = !document.modified();
    if (commit(document, spelling_step(document.map(), document.file())) && was_saved)
        document.mark_saved(document.file(), document.encoding(), document.state());
}

void add_exports(Editor& editor) {
    const auto add = [&editor](Command command, const std::vector<std::string>& extensions,
                               const std::function<Result<Notes>(const Document&, const Path&)>& write) {
        command.menu = "File";
        command.params = {{.name = "path", .fallback = std::string(), .optional = true}};
        command.run = [=, &editor, id = command.id](Document& document, const Args& args) -> Status {
            if (!args.contains("path")) {
                const std::string stem = document.file().empty() ? "untitled" : document.file().stem().string();
                editor.choose_file({"Export Model", "Export", extensions, true, stem + extensions[0]},
                                   [&editor, id](const Path& file) { editor.invoke(id, {{"path", file.string()}}); });
                return {};
            }
            const Path file = args.get<std::string>("path");
            const Result<Notes> notes =
                long_work("Exporting " + file.filename().string(), [&] { return write(document, file); });
            if (!notes) return notes.error();
            editor.workspace.say(fmt::format("Exported {}{}.", file.filename().string(),
                                             notes->empty() ? "" : ": " + notes->front().text));
            return {};
        };
        editor.commands.add(std::move(command));
    };
    add({.id = "file.export_vcm",
         .label = "Export Selection as VCM…",
         .help = "Writes the selected objects as a VoxelCore model, with a block to a metre and boxes as @box.",
         .needs = Needs::objects},
        {".vcm", ".xml"}, export_selection_as_vcm);
    add({.id = "vcm.export",
         .label = "Export…",
         .help = "Writes the model as a .glb with its bones as nodes, or as an .obj.",
         .documents = vcm_document},
        {".glb", ".obj"},
        [](const Document& document, const Path& file) { return save_any_map(document.map(), document.file(), file); });
}

void add_clipboard(Editor& editor) {
    const auto add = [&](const char* id, const char* name, const char* key, const char* help, Needs needs, auto run) {
        editor.commands.add({.id = id,
                             .label = name,
                             .help = help,
                             .menu = "Edit",
                             .starts_section = std::string_view(name) == "Cut",
                             .keys = {key},
                             .needs = needs,
                             .documents = vcm_document,
                             .run = run});
    };
    const auto copy = [&editor](Document& document, const Args&) -> Status {
        const Result<std::string> text = copy_elements(document);
        if (!text) return text.error();
        ImGui::SetClipboardText(text->c_str());
        editor.workspace.say(
            fmt::format("Copied {} as VCM text.", counted(document.selection().objects.size(), "object")));
        return {};
    };
    add("vcm.cut", "Cut", "Ctrl+X", "Copies the selection as VCM text, and deletes it.", Needs::objects,
        [copy](Document& document, const Args& args) {
            const Status copied = copy(document, args);
            return copied ? commit(document, delete_step(document.map(), document.selection())) : copied;
        });
    add("vcm.copy", "Copy", "Ctrl+C", "Copies the selection as VCM text.", Needs::objects, copy);
    add("vcm.paste", "Paste", "Ctrl+V", "Adds the elements of VCM text, where that text puts them.", Needs::nothing,
        [](Document& document, const Args&) {
            const char* text = ImGui::GetClipboardText();
            return commit(document, paste_elements(document, text ? text : ""));
        });
}

}  // namespace

void add_vcm_editing(Editor& editor, Viewports&) {
    editor.commands.add({.id = "file.new_vcm",
                         .label = "VoxelCore Model",
                         .help = "Starts an empty VCM model.",
                         .menu = "File/New Model",
                         .documents = map_document | vcm_document | wireframe_document,
                         .run = simply([&editor] { editor.start_document(vcm::show("", vcm::Spelling::at_signs)); })});
    add_exports(editor);
    add_clipboard(editor);
    editor.commands.share(vcm_document, {"tool.move", "tool.rotate", "tool.scale", "tool.measure", "tool.apply",
                                         "tool.remove_last", "nudge.", "duplicate.", "flip.", "turn.", "select.box",
                                         "material.pick", "material.reload", "view.edges", "view.textured_2d",
                                         "view.shaded", "view.metres", "view.outliner", "view.uv_editor"});
    editor.add_tool({.id = "tool.pose",
                     .label = "Pose Tool",
                     .help = "Click a part to choose its bone, and drag to try a pose. The file stays as it is.",
                     .starts_section = true,
                     .keys = {"P"},
                     .documents = vcm_document},
                    pose_glyph, make_pose_tool);

    editor.share_panels(vcm_document, {"Materials", "UV Editor"});
    // A texture dropped on a posed box would take the pose into the file.
    std::ranges::find(editor.panels, "Materials", &Panel::title)->shown = [&editor] {
        return editor.input.tool_id() != "tool.pose";
    };
    add_bone_tree(editor);
    add_element_panel(editor);
    add_text_pane(editor);
    auto& guides = editor.own<Guides>();
    const auto update = [&editor, &guides] {
        if (editor.document().kind() != vcm_document || guides.file == editor.document().file()) return;
        std::exchange(guides.file, editor.document().file()) ? follow_new_name(editor) : welcome(editor);
    };
    editor.panels.push_back({.dock = Dock::dialog, .title = "VCM", .draw = [] {}, .update = update});
    editor.before_replacing.emplace_back([&guides] { guides.file.reset(); });
    editor.add_switch({.id = "vcm.show_block",
                       .label = "Block Outline",
                       .help = "Outlines the block that a block's model fills.",
                       .menu = "View",
                       .documents = vcm_document},
                      guides.shows_block);
    editor.add_switch({.id = "vcm.show_skeleton",
                       .label = "Skeleton",
                       .help = "Marks the bones' pivots in the views.",
                       .menu = "View",
                       .documents = vcm_document},
                      guides.shows_skeleton);
    editor.annotators.emplace_back([&editor, &guides](Overlay& overlay, const View&) {
        if (editor.document().kind() != vcm_document) return;
        Overlay skeleton;
        add_skeleton(skeleton, editor.document());
        // A model with a skeleton is an entity's, and fills no block.
        if (guides.shows_block && skeleton.dots.empty()) overlay.box(block, Ink::guide);
        if (guides.shows_skeleton) add_skeleton(overlay, editor.document());
    });
    editor.menu_extras.emplace("model context", [&editor] {
        for (const char* id : {"vcm.add_bone", "vcm.delete_sides", "vcm.cut", "vcm.copy", "vcm.paste"})
            command_item(editor, id);
    });
}

}  // namespace trowel
