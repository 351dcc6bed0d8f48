// The part of MapFiles that brings a document in: from its file, a journal or a backup.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/trigonometric.hpp>

#include "editor/ui/map_files.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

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

/// For a dialog, which has room for only a few.
std::string first_few_of(std::span<const std::string> lines) {
    constexpr size_t most = 4, longest = 300;
    std::string text;
    for (const std::string& line : lines.first(std::min(lines.size(), most))) text += line.substr(0, longest) + "\n";
    return text + (lines.size() > most ? fmt::format("…and {} more.\n", lines.size() - most) : "");
}

}  // namespace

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

void MapFiles::load(const Path& file) {
    const std::string name = file.filename().string();
    const RecentFile* known = editor_.settings.find_recent(file);
    Result<Opened> opened = long_work("Opening " + name, [&]() -> Result<Opened> {
        const FileStamp stamp = stamp_of(file);
        Result<OpenedMap> loaded = load_any_map(file, {}, Damage::recover);
        if (!loaded) return loaded.error();
        if (is_imported(file))
            for (Note& note : find_missing(loaded->map, file)) loaded->notes.push_back(std::move(note));
        checkpoint();
        auto document = std::make_unique<Document>(std::move(loaded->map), file, loaded->encoding);
        const Camera camera = known ? known->camera : first_camera(*document);
        checkpoint();
        return Opened{std::move(document),
                      stamp,
                      camera,
                      std::move(loaded->dialect),
                      std::move(loaded->notes),
                      std::move(loaded->losses),
                      std::move(loaded->set_aside)};
    });
    if (!opened && was_cancelled(opened.error())) return editor_.workspace.say(opened.error().message);
    const Prompt::Choice backups{"Backups…", [this, file] { show_backups(file); }};
    guard_.set_damaged(file, !opened || !opened->losses.empty() || !opened->set_aside.empty());
    if (!work_wanted_) work_wanted_ = file;
    if (!opened) return fail("The file cannot be opened", opened.error().message, {{"OK"}, backups});
    if (opened->set_aside.empty()) return opened->losses.empty() ? show(*opened) : show_damaged(*opened);
    const auto offered = std::make_shared<Opened>(std::move(*opened));
    fail(
        "The map cannot be opened as it is",
        fmt::format("{} has {} the format's rules:\n\n{}\nThe rest can be opened, with what is wrong kept as text in a "
                    "layer of its own that is not built.",
                    name, counted(offered->set_aside.size(), "object that breaks", "objects that break"),
                    first_few_of(offered->set_aside)),
        {{"Set Aside", [this, offered] { leave_now([this, offered] { show_damaged(*offered); }); }},
         backups,
         {"Cancel", {}, true}});
}

void MapFiles::show(Opened& opened) {
    editor_.replace_document(std::move(opened.document));
    editor_.workspace.camera = opened.camera;
    guard_.note_file(opened.stamp);
    remember_camera();
    warned_of_size_ = false;
    exchange_.report_opened(editor_.document().file(), opened.dialect, std::move(opened.notes));
}

void MapFiles::show_damaged(Opened& opened) {
    show(opened);
    if (opened.losses.empty()) return;
    const Path file = editor_.document().file();
    fail("The map is damaged",
         fmt::format("All that is intact in {} has been opened. The report lists what was lost:\n\n{}\nSaving keeps a "
                     "copy of the damaged file beside it. A backup may have more.",
                     file.filename().string(), first_few_of(opened.losses)),
         {{"OK"}, {"Backups…", [this, file] { show_backups(file); }}});
}

void MapFiles::offer_abandoned_work() {
    const Path wanted = *std::exchange(work_wanted_, std::nullopt);
    const Journal* journal = guard_.journal();
    if (!journal) return;
    std::vector<AbandonedJournal> found;
    unstoppable_work("Looking for unsaved work", [&] { found = journal->find_abandoned(); });
    std::erase_if(found, [&](const AbandonedJournal& work) { return !wanted.empty() && work.mark.file != wanted; });
    std::ranges::stable_partition(
        found, [&](const AbandonedJournal& work) { return work.mark.file == editor_.document().file(); });
    if (!found.empty()) recovery_.emplace(*journal, std::move(found));
}

void MapFiles::show_backups(const Path& file) {
    Journal* journal = guard_.journal();
    if (!journal) return editor_.workspace.say("This window keeps no backups.");
    recovery_.reset();
    unstoppable_work("Looking for backups", [&] {
        journal->flush();
        recovery_.emplace(*journal, journal->find_abandoned(), journal->backups.list(), file);
    });
}

void MapFiles::draw_recovery() {
    const RecoveryDialog::Outcome outcome = recovery_->draw();
    if (outcome == RecoveryDialog::Outcome::undecided) return;
    const RecoveryDialog dialog = *std::exchange(recovery_, std::nullopt);
    if (outcome == RecoveryDialog::Outcome::closed) return;
    if (const BackupFile* chosen = dialog.chosen_backup()) {
        // Read before the present document is saved, which may thin this backup out.
        Result<Recovered> read = long_work("Reading the backup", [&] { return read_backup(*chosen); });
        if (!read)
            return was_cancelled(read.error()) ? void() : fail("The backup cannot be opened", read.error().message);
        return leave_document(
            [this, earlier = std::move(*read)] { recover([&] { return over_its_file(earlier); }, nullptr); });
    }
    leave_document(
        [this, work = *dialog.chosen_journal()] { recover([&] { return load_journal(work.file); }, &work); });
}

void MapFiles::recover(const std::function<Result<Recovered>()>& read, const AbandonedJournal* journal) {
    JournalMark mark;
    Result<Opened> opened = long_work("Recovering", [&]() -> Result<Opened> {
        Result<Recovered> recovered = read();
        if (!recovered) return recovered.error();
        mark = std::move(recovered->mark);
        auto document = std::make_unique<Document>(std::move(recovered->map), mark.file, mark.encoding);
        document->mark_unsaved();
        const RecentFile* known = editor_.settings.find_recent(mark.file);
        const Camera camera = camera_in(mark) ? *camera_in(mark) : known ? known->camera : first_camera(*document);
        return Opened{std::move(document), mark.on_disk, camera, {}, std::move(recovered->notes)};
    });
    if (!opened && was_cancelled(opened.error())) return editor_.workspace.say(opened.error().message);
    if (!opened) return fail("The work cannot be recovered", opened.error().message);
    const bool is_whole = opened->notes.empty();
    if (mark.damaged) guard_.set_damaged(mark.file, true);
    if (journal) {
        AbandonedJournal inherited = *journal;
        if (!is_whole) inherited.problem = opened->notes.front().text;
        guard_.take_over(std::move(inherited));
    }
    show(*opened);
    if (!is_whole) return;
    const bool is_outdated = guard_.take_change().value_or(FileStamp()).exists;
    editor_.workspace.say(is_outdated ? "Recovered. The file has changed since, so saving will ask first."
                          : journal   ? "Recovered. It is not saved yet."
                                      : "Opened the backup. Saving puts it in the file's place.",
                          is_outdated);
}

void MapFiles::reload() {
    editor_.document().mark_unsaved();  // No file holds it any more, so it goes among the backups.
    leave_now([this] { load(Path(editor_.document().file())); });
}

void MapFiles::notice_change() {
    const std::optional<FileStamp> now = guard_.take_change();
    if (!now) return;
    Document& document = editor_.document();
    const std::string name = document.file().filename().string();
    if (!now->exists) {
        document.mark_unsaved();
        return editor_.workspace.say(name + " is no longer on disk. Saving writes it again.", true);
    }
    const Prompt::Choice keep{"Keep Mine", [this] { editor_.document().mark_unsaved(); }, true};
    const Prompt::Choice theirs{"Reload", [this] { reload(); }};
    prompt_ = {
        "The file has changed",
        fmt::format("Another program has changed {}.{}", name,
                    document.modified() ? " Reloading it discards your unsaved changes. If you keep them, saving "
                                          "asks before it overwrites the file."
                                        : ""),
        document.modified() ? std::vector{keep, theirs} : std::vector{theirs, keep}};
}

}  // namespace trowel
