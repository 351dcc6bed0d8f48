#include "editor/ui/map_files.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "editor/ui/widgets.h"
#include "engine/core/text.h"
#include "engine/map/model_value.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

/// About where the format's Godot add-on runs out of its budget of values.
constexpr size_t most_nodes_for_addon = 77000;

/// Levels for Quake and Source are sealed, and show nothing from outside.
void move_to_player_start(Camera& camera, Document& document) {
    const Entity* start = nullptr;
    for_each_exported(document.map(), [&](NodeRef ref) {
        const Entity* entity =
            document.map().kind(ref) == NodeKind::entity ? document.map().node(ref).as<Entity>() : nullptr;
        if (!entity || !entity->classname.str().starts_with("info_player_")) return;
        if (!start || entity->classname.str() == "info_player_start") start = entity;
    });
    if (!start) return;
    // Above the boxes of the starts. Source's origin is at the feet, and Quake's in the middle.
    const Vec3 eye = start->origin + Vec3(0, extension_of(document.file()) == ".vmf" ? 84 : 60, 0);
    for (const double turn : {0, 180, 90, -90}) {
        constexpr double least_room = 160;
        const double yaw = effective_angles(*start).y + turn;
        const Ray sight{eye, rotation_from_angles({0, yaw, 0}) * Vec3(0, 0, -1)};
        const auto ahead = document.picker().nearest(sight, document.editable());
        if (!ahead || ahead->distance < least_room) continue;
        camera.position = sight.at(32);  // Past the start's own box, whose top would fill half the view.
        camera.yaw = glm::radians(yaw);
        camera.pitch = -0.1;
        return;
    }
}

Camera first_camera(Document& document) {
    Box level;
    for_each_exported(document.map(), [&](NodeRef ref) { level.add(document.scene().own_bounds(ref)); });
    Camera camera = framing({}, level, {700, 600});
    if (is_imported(document.file())) move_to_player_start(camera, document);
    const auto& bookmarks = document.map().header().bookmarks;
    if (bookmarks.empty()) return camera;
    const Bookmark& first = bookmarks.begin()->second;
    return {first.position, first.yaw, first.pitch, 1, camera.center, camera.zoom};
}

}  // namespace

void MapFiles::add_commands() {
    const auto add = [&](Command command, std::function<void()> action) {
        command.menu = "File";
        command.run = simply(std::move(action));
        editor_.commands.add(std::move(command));
    };
    add({.id = "file.new", .label = "New", .help = "Starts an empty map.", .keys = {"Ctrl+N"}}, [this] {
        leave_document([this] {
            editor_.replace_document(std::make_unique<Document>());
            editor_.workspace.camera = {};
        });
    });
    editor_.choose_file = [this](FileRequest request, std::function<void(const Path&)> take) {
        if (request.folder.empty()) request.folder = start_folder();
        chooser_.emplace(std::move(request));
        on_chosen_ = std::move(take);
    };
    editor_.start_document = [this](Map map) {
        leave_document([this, made = std::move(map)] {
            editor_.replace_document(std::make_unique<Document>(made));
            editor_.workspace.camera = first_camera(editor_.document());
        });
    };
    add({.id = "file.new_project",
         .label = "New Project…",
         .help = "Makes a Godot project with starter materials and a first map."},
        [this] { new_project_.emplace(); });
    editor_.commands.add({.id = "file.open",
                          .label = "Open…",
                          .help = "Opens a map, a VCM model or a wireframe, or imports a .map or .vmf.",
                          .menu = "File",
                          .keys = {"Ctrl+O"},
                          .params = {{.name = "path", .fallback = std::string(), .optional = true}},
                          .run = [this](Document&, const Args& args) {
                              if (args.contains("path")) {
                                  open(args.get<std::string>("path"));
                              } else {
                                  chooser_.emplace(FileChooser::Purpose::opening, start_folder());
                              }
                              return Status();
                          }});
    add({.id = "file.save",
         .label = "Save",
         .help = "Saves the map. A new or imported one is asked for a name.",
         .starts_section = true,
         .keys = {"Ctrl+S"}},
        [this] { save(); });
    add({.id = "file.save_as",
         .label = "Save As…",
         .help = "Saves the map under another name, as binary or as text.",
         .keys = {"Ctrl+Shift+S"}},
        [this] { choose_save_path(); });
    exchange_.add_to_editor();
    exchange_.on_failure = std::bind_front(&MapFiles::fail, this);
    add({.id = "file.quit",
         .label = "Quit",
         .help = "Closes Trowel, after asking about unsaved changes.",
         .keys = {"Ctrl+Q"}},
        [this] { quit(); });
}

Path MapFiles::start_folder() const {
    if (!editor_.document().file().empty()) return editor_.document().file().parent_path();
    return editor_.settings.recent.empty() ? Path(".") : editor_.settings.recent.front().path.parent_path();
}

void MapFiles::fail(std::string title, std::string message) {
    error_title_ = std::move(title);
    error_ = std::move(message);
    on_leaving_ = nullptr;
    may_leave_ = false;
}

void MapFiles::remember_camera() {
    if (!editor_.document().file().empty())
        editor_.settings.touch(editor_.document().file()).camera = editor_.workspace.camera;
}

void MapFiles::leave_document(std::function<void()> action) {
    if (saving_.started()) finish_saving();
    if (!error_.empty()) return;
    chooser_.reset();
    on_chosen_ = nullptr;
    on_leaving_ = std::move(action);
    asking_ = editor_.document().modified();
    may_leave_ = !asking_;
    editor_.redraw_in(0);
}

void MapFiles::quit() {
    error_.clear();
    leave_document([this] { quitting_ = true; });
}

void MapFiles::open(const Path& path) {
    if (opening_.started()) return;
    std::error_code ignored;
    leave_document([this, file = fs::absolute(path, ignored).lexically_normal()] {
        opening_name_ = file.filename().string();
        const auto load = [file]() -> Result<Opened> {
            Result<OpenedMap> loaded = load_any_map(file);
            if (!loaded) return loaded.error();
            if (is_imported(file))
                for (Note& note : find_missing(loaded->map, file)) loaded->notes.push_back(std::move(note));
            return Opened{std::make_unique<Document>(std::move(loaded->map), file, loaded->encoding),
                          std::move(loaded->dialect), std::move(loaded->notes)};
        };
        opening_.start(load, editor_.wake);
    });
}

void MapFiles::finish_opening() {
    Result<Opened> opened = opening_.take();
    if (!opened) return fail("The file cannot be opened", opened.error().message);
    editor_.replace_document(std::move(opened->document));
    Document& document = editor_.document();
    const RecentFile* known = editor_.settings.find_recent(document.file());
    editor_.workspace.camera = known ? known->camera : first_camera(document);
    remember_camera();
    warned_of_size_ = false;
    exchange_.report_opened(document.file(), opened->dialect, std::move(opened->notes));
}

void MapFiles::save() {
    if (saving_.started()) finish_saving();
    const Document& document = editor_.document();
    document.file().empty() || is_imported(document.file()) ? choose_save_path()
                                                            : save_to(document.file(), document.encoding());
}

void MapFiles::choose_save_path() {
    const Document& document = editor_.document();
    if (const auto& model = document.map().header().model) {
        const std::vector<std::string> extensions = model->extensions();
        chooser_.emplace(
            FileRequest{"Save Model As", "Save", extensions, true,
                        document.file().empty() ? "untitled" + extensions.front() : document.file().filename().string(),
                        start_folder()});
        return;
    }
    const size_t chunks = document.map().header().attachments->chunks.size();
    Path name = document.file().empty() ? "untitled.gtm" : document.file().filename();
    if (is_imported(name)) name.replace_extension(".gtm");
    chooser_.emplace(start_folder(), name.string(), document.encoding(),
                     chunks == 0 ? ""
                                 : fmt::format("Text has no room for this map's {} from other programs.",
                                               counted(chunks, "data chunk")));
}

void MapFiles::save_to(const Path& path, Encoding encoding) {
    if (saving_.started()) finish_saving();
    const Document& document = editor_.document();
    being_saved_ = {path, encoding, document.state()};
    saving_.start(
        [map = document.map(), from = document.file(), path, encoding]() mutable {
            if (const auto& model = map.header().model) {
                const Result<std::string> bytes = model->bytes(path);
                return bytes ? write_file(path, *bytes, Backup::keep) : bytes.error();
            }
            map.apply(relocation(map, from, path));
            return save_map(map, path, encoding, Backup::keep);
        },
        editor_.wake);
    editor_.workspace.say("Saving…");
}

void MapFiles::finish_saving() {
    editor_.workspace.message = {};
    if (const Status saved = saving_.take(); !saved)
        return fail("Your work was not saved",
                    saved.error().message + "\n\nAny earlier file is untouched, and your work is still open.");
    Document& document = editor_.document();
    const auto& [path, encoding, state] = being_saved_;
    const bool untouched = document.state() == state;
    if (path != document.file() && document.kind() == map_document) {
        editor_.input.reset();
        document.commit({"Save As", relocation(document.map(), document.file(), path)});
    }
    document.mark_saved(path, encoding, untouched ? document.state() : state);
    remember_camera();
    const bool too_large = document.map().node_count() > most_nodes_for_addon && !std::exchange(warned_of_size_, true);
    editor_.workspace.say(fmt::format("Saved {}.{}", path.filename().string(),
                                      too_large ? " The format's own Godot add-on stops at about 77,000 brushes." : ""),
                          too_large);
    if (on_saved) on_saved();
    if (on_leaving_) (document.modified() ? asking_ : may_leave_) = true;
}

void MapFiles::update() {
    exchange_.update();
    if (saving_.finished()) finish_saving();
    if (opening_.finished()) finish_opening();
    if (!std::exchange(may_leave_, false)) return;
    remember_camera();
    std::exchange(on_leaving_, nullptr)();
}

void MapFiles::draw_recent_items() {
    for (const RecentFile& recent : editor_.settings.recent) {
        ImGui::PushID(&recent);
        const std::string folder = elided(recent.path.parent_path().string(), px(320), true);
        const bool chosen = ImGui::MenuItem(recent.path.filename().c_str(), folder.c_str());
        ImGui::PopID();
        if (chosen) return open(Path(recent.path));
    }
}

void MapFiles::draw_question() {
    if (!begin_dialog("Save your changes?", 440)) return;
    const Path& file = editor_.document().file();
    wrapped(fmt::format("{} has changes that have not been saved.",
                        file.empty() ? "This document" : file.filename().string()));
    ImGui::Spacing();
    const bool saves = primary_button("Save") || enter_pressed();
    ImGui::SameLine();
    may_leave_ = ImGui::Button("Discard", {px(96), 0});
    ImGui::SameLine();
    const bool cancels = ImGui::Button("Cancel", {px(96), 0}) || escape_pressed();
    if (saves || may_leave_ || cancels) asking_ = false;
    ImGui::EndPopup();
    if (cancels) on_leaving_ = nullptr;
    if (saves) save();
}

void MapFiles::draw_progress() {
    // Modal, so that nothing is typed into a document that is about to go.
    if (!begin_dialog("##opening", 360)) return;
    wrapped(fmt::format("Opening {}…", opening_name_));
    ImGui::EndPopup();
}

void MapFiles::draw_dialogs() {
    if (!error_.empty()) {
        if (!begin_dialog(error_title_.c_str(), 560)) return;
        wrapped(error_);
        ImGui::Spacing();
        if (primary_button("OK") || enter_pressed() || escape_pressed()) error_.clear();
        ImGui::EndPopup();
    } else if (asking_) {
        draw_question();
    } else if (opening_.started()) {
        draw_progress();
    } else if (exchange_.has_dialog()) {
        exchange_.draw_dialog();
    } else if (new_project_) {
        if (!new_project_->draw()) return;
        if (const Path map = std::exchange(new_project_, std::nullopt)->map(); !map.empty()) open(map);
    } else if (chooser_) {
        const FileChooser::Outcome outcome = chooser_->draw();
        if (outcome == FileChooser::Outcome::undecided) return;
        const FileChooser chooser = *std::exchange(chooser_, std::nullopt);
        const auto take = std::exchange(on_chosen_, nullptr);
        if (outcome == FileChooser::Outcome::cancelled) {
            on_leaving_ = nullptr;
        } else if (take) {
            take(chooser.path());
        } else {
            chooser.saving() ? save_to(chooser.path(), chooser.encoding()) : open(chooser.path());
        }
    }
}

}  // namespace trowel
