#include <fmt/format.h>

#include <algorithm>

#include "editor/tools/cordon_tool.h"
#include "editor/ui/bars.h"
#include "editor/ui/features.h"
#include "editor/ui/node_lists.h"
#include "editor/ui/outliner.h"
#include "editor/ui/prefab_browser.h"
#include "editor/ui/widgets.h"
#include "engine/commands/organisation.h"
#include "engine/commands/prefab_edits.h"
#include "engine/commands/subtrees.h"

namespace trowel {
namespace {

constexpr const char* cordon_glyph = "\ue3be";

void add_bookmarks(Editor& editor) {
    constexpr const char* menu = "View/Bookmarks";
    for (const bool stores : {false, true}) {
        for (int number = 1; number <= 9; ++number) {
            const std::string slot = std::to_string(number);
            const auto store = [&editor, slot](Document& document, const Args&) {
                auto header = std::make_shared<MapHeader>(document.map().header());
                const Camera& camera = editor.workspace.camera;
                header->bookmarks[slot] = {camera.position, camera.yaw, camera.pitch, header->bookmarks[slot].unknown};
                return commit(document, Step{.label = "Set Bookmark",
                                             .edit = {.header = std::move(header)},
                                             .remark = "Set bookmark " + slot + "."});
            };
            const auto recall = [&editor, slot](Document& document, const Args&) -> Status {
                const auto& bookmarks = document.map().header().bookmarks;
                if (!bookmarks.contains(slot)) return Error{"Bookmark " + slot + " has not been set."};
                const Bookmark& bookmark = bookmarks.at(slot);
                Camera camera = editor.workspace.camera;
                camera.position = camera.center = bookmark.position;
                camera.yaw = bookmark.yaw;
                camera.pitch = bookmark.pitch;
                editor.input.navigator.glide_to(camera);
                return {};
            };
            Command command{
                .id = (stores ? "bookmark.set" : "bookmark.go") + slot,
                .label = (stores ? "Set Bookmark " : "Go to Bookmark ") + slot,
                .help = stores ? "Saves the 3D camera in the map." : "Takes all the views to a saved camera.",
                .menu = menu,
                .starts_section = stores && number == 1,
                .keys = {(stores ? "Alt+Shift+" : "Alt+") + slot}};
            stores ? command.run = store : command.run = recall;
            if (!stores)
                command.checked = [slot](const Document& document) {
                    return document.map().header().bookmarks.contains(slot);
                };
            editor.commands.add(std::move(command));
        }
    }
    editor.commands.add({.id = "bookmark.clear",
                         .label = "Remove All Bookmarks",
                         .help = "Removes the saved cameras from the map.",
                         .menu = menu,
                         .starts_section = true,
                         .run = stepping([](const Map& map, const Selection&) -> Result<Step> {
                             if (map.header().bookmarks.empty()) return Error{"The map has no bookmarks."};
                             auto header = std::make_shared<MapHeader>(map.header());
                             header->bookmarks.clear();
                             return Step{"Remove Bookmarks", {.header = std::move(header)}};
                         })});
}

/// Asks for a name, saves the selection under it, and puts an instance in its place.
class MakePrefabDialog {
public:
    MakePrefabDialog(Editor& editor, PrefabBrowser& browser) : editor_(editor), browser_(browser) {}

    Status open() {
        const Document& document = editor_.document();
        if (const Result<Path> folder = prefab_folder(document); !folder) return folder.error();
        const std::vector<NodeRef> tops = with_entities(document.map(), document.selection(), Brushes::any);
        name_ = tops.size() == 1 ? own_name(document.map().node(tops[0])) : "";
        complaint_.clear();
        replacing_.clear();
        shown = true;
        return {};
    }

    void draw() {
        if (!begin_dialog("Make Prefab", 460)) return;
        wrapped(
            fmt::format(
                "The selection is saved as a map of its own in {}, and an instance of that takes its place.",
                editor_.document().project().is_starter ? "the folder \"prefabs\" beside this map" : "res://prefabs"),
            theme::muted);
        ImGui::Spacing();
        if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0) && replacing_.empty()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-1);
        if (ImGui::InputTextWithHint("##name", "Name, such as props/crate", &name_,
                                     ImGuiInputTextFlags_AutoSelectAll)) {
            complaint_.clear();
            replacing_.clear();
        }
        if (!complaint_.empty()) wrapped(complaint_, replacing_.empty() ? theme::error : theme::warning);
        ImGui::Spacing();
        // Replacing a file takes a click, so that Enter pressed twice cannot do it.
        if (replacing_.empty() ? primary_button("Make") || enter_pressed() : primary_button("Replace")) {
            const Status made = make();
            shown = !made;
            if (!made) complaint_ = made.error().message;
        }
        ImGui::SameLine();
        if (ImGui::Button("Cancel", {px(96), 0}) || escape_pressed()) shown = false;
        ImGui::EndPopup();
    }

    bool shown = false;

private:
    Status make() {
        Document& document = editor_.document();
        document.cancel_preview();
        const Result<Path> file = prefab_file(document, name_);
        if (!file) return file.error();
        Result<NewPrefab> prefab = make_prefab(document, *file);
        if (!prefab) return prefab.error();
        std::error_code error;
        if (std::filesystem::exists(*file, error) && std::exchange(replacing_, *file) != *file)
            return Error{
                fmt::format("{} exists. Replacing it changes its instances in every map, and cannot be undone here.",
                            file->filename().string())};
        std::filesystem::create_directories(file->parent_path(), error);
        if (Status saved = save_map(prefab->content, *file, document.encoding(), Backup::keep); !saved) return saved;
        if (document.scene().prefabs().has_read(*file)) document.reload_surroundings();
        prefab->step.remark = fmt::format("Saved {}.", file->filename().string());
        document.commit(std::move(prefab->step));
        browser_.rescan();
        editor_.raised_panel = PrefabBrowser::title;
        return {};
    }

    Editor& editor_;
    PrefabBrowser& browser_;
    std::string name_, complaint_;
    Path replacing_;  ///< The existing file that the user has been asked about.
};

void add_prefabs(Editor& editor, Viewports& viewports) {
    constexpr const char* menu = "Object/Prefabs";
    auto& browser = editor.own<PrefabBrowser>(editor, viewports);
    auto& dialog = editor.own<MakePrefabDialog>(editor, browser);
    editor.panels.push_back({Dock::browser,
                             PrefabBrowser::title,
                             [&browser] { browser.draw(); },
                             {},
                             [&browser] { browser.update(); },
                             [&browser] { return browser.idle(); }});
    editor.panels.push_back(
        {Dock::dialog, "Make Prefab", [&dialog] { dialog.draw(); }, [&dialog] { return dialog.shown; }});
    editor.commands.add({.id = "prefab.make",
                         .label = "Make Prefab…",
                         .help = "Saves the selection as a map of its own, and puts an instance of that in its place.",
                         .menu = menu,
                         .starts_section = true,
                         .needs = Needs::objects,
                         .run = [&dialog](Document&, const Args&) { return dialog.open(); }});
    editor.commands.add({.id = "prefab.browse",
                         .label = "Place Prefab…",
                         .help = "Shows the project's prefabs, to drag one into a view.",
                         .menu = menu,
                         .run = simply([&editor] {
                             editor.settings.show_inspector = true;
                             editor.raised_panel = PrefabBrowser::title;
                         })});
    editor.commands.add({.id = "prefab.open",
                         .label = "Open Prefab",
                         .help = "Opens the map that the selected instance places.",
                         .menu = menu,
                         .needs = Needs::objects,
                         .run = [&editor](Document& document, const Args&) -> Status {
                             const auto* instance = document.map().node(document.selection().objects[0]).as<Instance>();
                             if (!instance) return Error{"Select a prefab instance first."};
                             editor.invoke("file.open", {{"path", file_of(document, *instance).string()}});
                             return {};
                         }});
}

/// Outlines the copies of the linked groups that are selected or open, so that it is plain what an edit will change.
class LinkMarks {
public:
    explicit LinkMarks(Editor& editor) : editor_(editor) {}

    void draw(Overlay& overlay) {
        const Document& document = editor_.document();
        if (document.map().links().empty()) return;
        if (!document.previewing() && watch_.changed(editor_, document.state() << 32 ^ document.selection_revision()))
            measure();
        for (const Box& box : boxes_) overlay.box(box, Ink::ghost);
    }

private:
    void measure() {
        constexpr size_t most = 64;
        const Document& document = editor_.document();
        const Map& map = document.map();
        std::vector<NodeRef> groups;
        for (NodeRef open = document.selection().open_group; open != root; open = group_around(map, open))
            groups.push_back(open);
        for (const NodeRef object : document.selection().objects)
            if (groups.size() < most && map.kind(object) == NodeKind::group) groups.push_back(object);
        boxes_.clear();
        std::vector<NodeRef> seen = groups;
        for (const NodeRef group : groups) {
            for (const NodeRef copy : map.linked_copies(group)) {
                if (boxes_.size() == most || std::ranges::count(seen, copy) > 0 || !is_visible(map, copy)) continue;
                seen.push_back(copy);
                if (const Box box = document.scene().bounds(std::array{copy}); !box.empty()) boxes_.push_back(box);
            }
        }
    }

    Editor& editor_;
    Watch watch_;
    std::vector<Box> boxes_;
};

void add_cordon(Editor& editor) {
    editor.add_tool({.id = "tool.cordon",
                     .label = "Cordon Tool",
                     .help = "Draw a box to work in, and hide all that lies outside it.",
                     .starts_section = true},
                    cordon_glyph, make_cordon_tool);
    editor.annotators.emplace_back([&editor](Overlay& overlay, const View&) {
        const std::optional<Box> cordon = editor.document().map().header().active_cordon();
        if (!cordon || editor.input.tool_id() == "tool.cordon") return;
        overlay.box(*cordon, Ink::guide);
        overlay.labels.push_back({cordon->max, "Cordon", Ink::handle});
    });
}

void draw_layer_choices(Editor& editor) {
    const Document& document = editor.document();
    const Map& map = document.map();
    if (map.next_sibling(map.first_child(root)) == root ||
        !ImGui::BeginMenu("Move to Layer", !document.selection().objects.empty()))
        return;
    for (const NodeRef layer : children_of(map, root)) {
        ImGui::PushID(static_cast<int>(layer));
        if (list_row(display_name(map.node(layer)), map.locked(layer) ? icon::lock : "", false)) {
            editor.invoke("layer.take_selection", {{"id", static_cast<double>(map.node(layer).id)}});
            ImGui::CloseCurrentPopup();
        }
        ImGui::PopID();
    }
    ImGui::Dummy({px(200), 0});
    ImGui::EndMenu();
}

void add_context_items(Editor& editor) {
    editor.context_menu_extras.emplace_back([&editor](const std::optional<Hit>&) {
        const Document& document = editor.document();
        const std::vector<NodeRef>& objects = document.selection().objects;
        if (objects.empty()) return;
        draw_layer_choices(editor);
        if (document.map().kind(objects[0]) == NodeKind::instance)
            for (const char* id : {"prefab.open", "prefab.explode"}) command_item(editor, id);
        if (!document.map().linked_copies(objects[0]).empty()) command_item(editor, "link.unlink");
    });
}

}  // namespace

void add_organising(Editor& editor, Viewports& viewports, Problems& problems) {
    auto& outliner = editor.own<Outliner>(editor, problems);
    editor.panels.push_back({Dock::left, "Outliner", [&outliner] { outliner.draw(); }});
    editor.commands.add({.id = "rename.start",
                         .label = "Rename",
                         .help = "Names the selected objects, or the open group or a layer, in the outliner.",
                         .menu = "Edit",
                         .starts_section = true,
                         .keys = {"F2"},
                         .run = simply([&outliner] { outliner.start_renaming(); })});
    add_find_panel(editor, viewports);
    add_problem_list(editor, viewports, problems);
    add_prefabs(editor, viewports);
    add_cordon(editor);
    add_bookmarks(editor);
    add_context_items(editor);
    auto& marks = editor.own<LinkMarks>(editor);
    editor.annotators.emplace_back([&marks](Overlay& overlay, const View&) { marks.draw(overlay); });
}

}  // namespace trowel
