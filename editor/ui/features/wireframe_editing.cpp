#include <fmt/format.h>

#include "editor/tools/wireframe_tool.h"
#include "editor/ui/background.h"
#include "editor/ui/bars.h"
#include "editor/ui/editor_commands.h"
#include "editor/ui/features.h"
#include "editor/ui/widgets.h"
#include "editor/ui/wireframe_panel.h"
#include "engine/commands/wireframes.h"
#include "engine/core/text.h"
#include "engine/export/wireframe.h"

namespace trowel {
namespace {

constexpr const char *select_glyph = "\ue569", *draw_glyph = "\uebbb";

/// Shows what some geometry would make, and saves or opens it.
class WireframeMaker {
public:
    explicit WireframeMaker(Editor& editor) : editor_(editor) {}

    Status start(Result<WireframeSource> source, std::string name) {
        if (!source) return source.error();
        source_ = std::make_shared<WireframeSource>(std::move(*source));
        name_ = std::move(name);
        options_.simplify = false;
        made_.reset();
        outdated_ = true;
        return {};
    }

    bool idle() const { return !job_.started(); }

    void draw() {
        if (job_.finished()) {
            made_ = job_.take();
            editor_.redraw_in(0);  // The dialog takes its new height a frame later.
        }
        if (!source_ || !begin_dialog("Make a Wireframe", 420)) return;
        if (!job_.started() && std::exchange(outdated_, false))
            job_.start(
                [source = source_, name = name_, options = options_] {
                    return wireframe_from(feature_edges(source->faces, options.angle, source->lines), name, options);
                },
                editor_.wake);
        const std::optional<Wireframe> made = made_ && *made_ ? std::optional(**made_) : std::nullopt;
        DevicePose pose{.yaw = 24, .pitch = 238};
        if (made) pose.scale = fitting_scale(*made, pose);
        draw_device_screen(made.value_or(Wireframe()), pose);
        draw_wireframe_counts(made.value_or(Wireframe()));
        draw_number("Size", options_.size, 2, 254,
                    "Of its longest side. 254 fills the grid; about 30 fills the screen at life size.");
        ImGui::SameLine(0, px(16));
        draw_number("Least angle", options_.angle, 0.1, 120,
                    "Faces that meet at fewer degrees than this leave no line.");
        const std::string excess = made ? excess_of(*made) : "";
        if (!excess.empty() || options_.simplify) {
            ImGui::SameLine(0, px(16));
            outdated_ |= ImGui::Checkbox("Simplify", &options_.simplify);
        }
        if (!excess.empty()) wrapped(fmt::format("It has {}. Simplify makes it fit.", excess), theme::warning);
        if (made_ && !*made_) wrapped(made_->error().message, theme::warning);
        ImGui::BeginDisabled(!made || !excess.empty() || outdated_ || job_.started());
        const bool opens = primary_button("Open");
        ImGui::SameLine();
        const bool saves = ImGui::Button("Save As…", {px(96), 0});
        ImGui::EndDisabled();
        ImGui::SameLine();
        if (ImGui::Button("Cancel", {px(96), 0}) || escape_pressed() || opens || saves) source_.reset();
        ImGui::EndPopup();
        if (opens) editor_.start_document(wireframe_map(*made));
        if (saves) choose_export(editor_, *made, pose, {std::string(wireframe_extension), ".h", ".obj", ".png"});
    }

    /// The first of `extensions` is the one offered.
    static void choose_export(Editor& editor, const Wireframe& wireframe, const DevicePose& pose,
                              std::vector<std::string> extensions) {
        const std::string name = device_identifier(wireframe.meta_text("name")) + extensions.front();
        editor.choose_file({"Export Wireframe", "Export", std::move(extensions), true, name},
                           [&editor, wireframe, pose](const Path& file) {
                               const Result<Notes> notes = save_wireframe(wireframe, file, pose);
                               if (!notes) return editor.workspace.report(notes.error());
                               editor.workspace.say(fmt::format("Exported {}{}.", file.filename().string(),
                                                                notes->empty() ? "" : ": " + notes->front().text),
                                                    !notes->empty());
                           });
    }

private:
    void draw_number(const char* name, double& value, double low, double high, const char* help) {
        ImGui::AlignTextToFramePadding();
        label(name, theme::muted);
        ImGui::SameLine();
        const NumberChange change = number_field(name, value, px(52), 1, 1);
        tooltip(help);
        if (change.kind != NumberChange::typed && change.kind != NumberChange::scrubbed) return;
        value = std::clamp(change.value + (change.kind == NumberChange::typed ? 0 : value), low, high);
        outdated_ = true;
    }

    Editor& editor_;
    std::shared_ptr<const WireframeSource> source_;  ///< Null while the dialog is closed.
    std::string name_;
    WireframeOptions options_;
    bool outdated_ = false;
    Background<Result<Wireframe>> job_;
    std::optional<Result<Wireframe>> made_;
};

/// One that was made from geometry is in no file, so closing it has to ask first.
void mark_made_wireframe(Document& document) {
    const Wireframe* wireframe = wireframe_of(document.map());
    if (wireframe && !wireframe->points.empty() && document.file().empty() && !document.modified())
        document.mark_unsaved();
}

void add_making(Editor& editor) {
    auto& maker = editor.own<WireframeMaker>(editor);
    editor.panels.push_back({.dock = Dock::dialog,
                             .draw = [&maker] { maker.draw(); },
                             .update = [&editor] { mark_made_wireframe(editor.document()); },
                             .idle = [&maker] { return maker.idle(); }});
    constexpr uint8_t everywhere = map_document | vcm_document | wireframe_document;
    editor.commands.add({.id = "file.new_wireframe",
                         .label = "New Wireframe",
                         .help = "Starts an empty .cfmesh.json model for the Cyber Fidget.",
                         .menu = "File/New Model",
                         .documents = everywhere,
                         .run = simply([&editor] { editor.start_document(wireframe_map({})); })});
    editor.commands.add({.id = "wire.from_selection",
                         .label = "Wireframe from Selection…",
                         .help = "Makes a Cyber Fidget wireframe of the selected objects' edges.",
                         .menu = "File/New Model",
                         .needs = Needs::objects,
                         .documents = map_document | vcm_document,
                         .run = [&maker](Document& document, const Args&) {
                             return maker.start(wireframe_source(document.scene(), document.selection().objects),
                                                document.file().stem().string());
                         }});
    editor.commands.add(
        {.id = "wire.from_obj",
         .label = "Wireframe from OBJ…",
         .help = "Makes a Cyber Fidget wireframe of an OBJ file's edges and lines.",
         .menu = "File/New Model",
         .documents = everywhere,
         .run = simply([&editor, &maker] {
             editor.choose_file({"Wireframe from OBJ", "Open", {".obj"}}, [&editor, &maker](const Path& file) {
                 editor.workspace.report(maker.start(obj_wireframe_source(file), file.stem().string()));
             });
         })});
}

void add_nudges(Editor& editor, Viewports& viewports) {
    for (const NudgeKey& way : nudge_keys)
        editor.commands.add({.id = "wire.nudge_" + fold_case(way.name),
                             .label = fmt::format("Nudge {}", way.name),
                             .menu = "Model/Nudge",
                             .keys = {way.key},
                             .repeats = true,
                             .needs = Needs::objects,
                             .documents = wireframe_document,
                             .run = [&viewports, &way](Document& document, const Args&) {
                                 const auto by = grid_point(nudge_direction(viewports.target().view, way.direction) *
                                                            std::max(document.options.grid, 1.0));
                                 WireframeEdit edit(document.map(), document.selection());
                                 edit.move([&](const WireframeEdit::Point& point) { return point + by; },
                                           edit.chosen.empty() || edit.chosen[0].x >= 0 ? 1 : -1);
                                 Result<Step> step = edit.finish("Nudge");
                                 if (step) step->merges = true;
                                 return commit(document, std::move(step));
                             }});
}

}  // namespace

void add_wireframe_editing(Editor& editor, Viewports& viewports) {
    editor.add_tool({.id = "tool.wire_select",
                     .label = "Select and Move",
                     .help = "Select and move points and lines.",
                     .keys = {"V"},
                     .documents = wireframe_document},
                    select_glyph, [](Workspace& workspace) { return make_wireframe_tool(workspace, false); });
    editor.add_tool({.id = "tool.wire_draw",
                     .label = "Draw Lines",
                     .help = "Click points to draw lines through them.",
                     .keys = {"L"},
                     .documents = wireframe_document},
                    draw_glyph, [](Workspace& workspace) { return make_wireframe_tool(workspace, true); });
    editor.home_tools[wireframe_document] = "tool.wire_select";
    editor.menu_extras.emplace("model context", [&editor] {
        for (const char* id : {"wire.connect", "wire.split", "wire.merge", "wire.delete"}) command_item(editor, id);
    });
    add_nudges(editor, viewports);
    add_making(editor);

    auto& panel = editor.own<WireframePanel>(editor);
    editor.panels.push_back({.dock = Dock::inspector,
                             .title = "Wireframe",
                             .draw = [&panel] { panel.draw(); },
                             .documents = wireframe_document});
    for (const auto& [extension, form] :
         {std::pair(".h", "C++ Header"), {".obj", "OBJ Lines"}, {".png", "Screen as PNG"}})
        editor.commands.add({.id = fmt::format("wire.export_{}", extension + 1),
                             .label = fmt::format("Export {}…", form),
                             .menu = "File/Export",
                             .documents = wireframe_document,
                             .run = simply([&editor, &panel, ending = extension] {
                                 WireframeMaker::choose_export(editor, *wireframe_of(editor.document().map()),
                                                               panel.pose(), {ending});
                             })});
}

}  // namespace trowel
