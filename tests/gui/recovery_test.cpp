#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "engine/document/journal.h"
#include "engine/formats/vcm/nodes.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Small, since these tests start it many times and look at no picture.
struct SmallEditor : Driver {
    SmallEditor() {
        settings.window_size = {640, 480};
        settings.show_outliner = settings.show_inspector = settings.show_grid = false;
    }

    Path put_box(int steps_up, Encoding encoding = Encoding::binary) const {
        Document document;
        add_box(document, Box{Vec3(0), Vec3(32)}.moved({0, 16.0 * steps_up, 0}));
        return folder.write("box.gtm", must(write_map(document.map(), encoding)));
    }

    void raise_box() { act({"key", "ctrl+a", "Prior"}); }

    /// How many edits of this document it has finished, or 0 while it is writing that down.
    size_t finished_edits() const {
        const std::string log = must(read_file(folder / "widgets"));
        const size_t last = log.rfind(" edits ");
        return last == std::string::npos ? 0 : std::strtoul(&log[last + 7], nullptr, 10);
    }
};

int steps_up(const Map& map) {
    return static_cast<int>(map.node(map.first_child(map.first_child(root))).bounds.min.y / 16);
}

int steps_up(const Path& file) {
    return steps_up(must(load_map(file)).map);
}

/// Kills the editor again and again while it nudges a box upward and saves. Each start recovers what the last left.
void check_kills(uint64_t seed, int kills, int most_keys) {
    using Clock = std::chrono::steady_clock;
    Rng rng(seed);
    SmallEditor editor;
    editor.settings.backup_minutes = 0.002;
    const Path file = editor.put_box(0);
    int height = 0, edits = 0, saves = 0, lost = 0, recoveries = 0, last_saved = 0;
    bool has_work = false;
    std::chrono::duration<double> oldest_lost{};
    for (int round = 0; round < kills; ++round) {
        CAPTURE(round);
        editor.start(file);
        if (has_work) editor.key("Return");
        editor.raise_box();
        ++height;
        REQUIRE(editor.finished_edits() == 1);
        // For each nudge, the last moment at which it is known not to have been finished.
        std::vector<Clock::time_point> pending_at;
        size_t finished = 0;
        const auto watch_for = [&](double milliseconds) {
            const auto end = Clock::now() + milliseconds * 1ms;
            for (Clock::time_point now;; std::this_thread::sleep_for(4ms)) {
                now = Clock::now();
                const size_t logged = editor.finished_edits();
                if (logged > 0) std::fill(pending_at.begin() + (finished = logged - 1), pending_at.end(), now);
                if (now >= end) return;
            }
        };
        for (int keys = rng.between(1, most_keys); keys > 0; --keys) {
            const bool is_save = rng.uniform(0, 1) < 0.25;
            if (!is_save) pending_at.push_back(Clock::now());
            editor.xdotool({"key", "--delay", "0", is_save ? "ctrl+s" : "Prior"});
            watch_for(rng.uniform(0, keys == 1 ? 60 : 200));
        }
        editor.kill();
        const Clock::time_point killed = Clock::now();
        watch_for(0);
        REQUIRE_FALSE(editor.shows("Overwrite"));

        const Journal journal(editor.state());
        const std::vector<AbandonedJournal> found = journal.find_abandoned();
        REQUIRE(found.size() <= 1);
        has_work = !found.empty();
        const int saved = steps_up(file), reached = has_work ? steps_up(must(load_journal(found[0].file)).map) : saved;
        REQUIRE(reached >= std::max(height, saved));
        REQUIRE(reached <= height + std::ssize(pending_at));
        if (const size_t kept = reached - height; kept < finished) {
            oldest_lost = std::max<std::chrono::duration<double>>(oldest_lost, killed - pending_at[kept]);
            lost += static_cast<int>(finished - kept);
        }
        if (fs::exists(editor.folder / "box.gtm.bak")) REQUIRE(steps_up(editor.folder / "box.gtm.bak") <= saved);
        for (const BackupFile& backup : journal.backups.list()) REQUIRE(steps_up(backup.path) <= reached);
        edits += 1 + static_cast<int>(finished);
        saves += saved != std::exchange(last_saved, saved);
        recoveries += has_work;
        height = reached;
    }
    const auto is_temporary = [](const fs::path& path) { return path.extension() == ".tmp"; };
    const auto cut_writes = std::ranges::count_if(fs::recursive_directory_iterator(editor.folder / ""), is_temporary);
    if (kills > 10)
        fmt::print(
            "{} kills, {} of them inside a write and {} after a save; {} recoveries. Of {} finished edits {} were "
            "lost, the oldest at most {:.3f} s old.\n",
            kills, cut_writes, saves, recoveries, edits, lost, oldest_lost.count());
    CHECK(oldest_lost.count() < 1);
    CHECK(recoveries > 0);
}

}  // namespace

TEST_CASE("a few kills while editing and saving lose no finished edit and damage no file", "[gui]") {
    check_kills(3, 3, 4);
}

TEST_CASE("200 kills while editing and saving lose no edit older than a second and damage no file", "[.soak][kills]") {
    check_kills(1, 200, 20);
}

TEST_CASE("an untitled map outlives two kills, and the backups have it once it is discarded", "[gui]") {
    SmallEditor editor;
    editor.start();
    editor.drag(editor.pixel_of({0, 0, 0}), editor.pixel_of({64, 0, 64}));
    editor.kill();
    editor.start();
    editor.click_on("Recover");
    CHECK(editor.title() == "*Untitled - Trowel");
    editor.raise_box();
    editor.kill();
    editor.start();
    editor.click_on("Discard");
    CHECK(editor.title() == "Untitled - Trowel");
    editor.command("Backups");
    editor.click_on("Open");
    editor.key("ctrl+s");
    editor.key("ctrl+a");
    editor.enter(editor.folder / "found.gtm");
    CHECK(steps_up(editor.folder / "found.gtm") == 1);
    editor.key("ctrl+q");
    CHECK(editor.finish() == 0);
    CHECK(fs::is_empty(editor.state() / "journals"));
}

TEST_CASE("a file that another program changes is reloaded or overwritten only on request", "[gui]") {
    SmallEditor editor;
    const Path file = editor.put_box(0);
    editor.start(file);
    editor.put_box(10);
    editor.point_at({300, 400});
    editor.click_on("Reload");
    editor.raise_box();
    CHECK(steps_up(editor.save(file)) == 11);
    editor.key("ctrl+s");  // This replaces no other version, so it makes no backup.

    // This change comes while the editor is dead.
    editor.raise_box();
    editor.kill();
    editor.put_box(20, Encoding::text);
    editor.start(file);
    editor.click_on("Recover");
    editor.key("ctrl+s");
    editor.click_on("Cancel");
    CHECK(steps_up(file) == 20);
    editor.key("ctrl+s");
    editor.click_on("Overwrite");
    CHECK(steps_up(file) == 12);
    CHECK(steps_up(editor.folder / "box.gtm.overwritten.bak") == 20);
    std::vector<int> earlier;
    for (const BackupFile& backup : Journal(editor.state()).backups.list())
        earlier.push_back(steps_up(must(read_backup(backup)).map));
    CHECK(earlier == std::vector{0, 10});  // By when it was reloaded, and when it was saved.
}

TEST_CASE("a save that is refused or repeated leaves each document with its own file and state", "[gui]") {
    SmallEditor editor;
    const Path file = editor.put_box(0);
    editor.start(file);
    // With a menu open, the save is the first to see the change.
    editor.click_on("File");
    editor.put_box(10);
    editor.click_on("Save");
    editor.click_on("Cancel");
    CHECK(editor.title() == "*box.gtm - Trowel");

    editor.put_box(0);
    editor.raise_box();
    editor.key("ctrl+n");
    // Saves into a folder take turns, so this holds the first one up until the second has been asked for.
    const int folder = open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
    REQUIRE(flock(folder, LOCK_EX) == 0);
    editor.key("Return");
    editor.xdotool({"key", "ctrl+s"});
    std::this_thread::sleep_for(300ms);
    close(folder);
    REQUIRE(eventually([&] { return editor.title() == "Untitled - Trowel"; }));
    editor.point_at({300, 400});
    CHECK(editor.title() == "Untitled - Trowel");
    CHECK(steps_up(file) == 1);
}

TEST_CASE("a journal that is recovered only in part is kept whole among the backups", "[gui]") {
    SmallEditor editor;
    const std::string damaged = new_journal(must(load_map(editor.put_box(5))).map, {}) + std::string(64, '\0');
    editor.folder.write("state/trowel/journals/1.journal", damaged);
    editor.start();
    editor.click_on("Recover");
    editor.kill();
    const Journal journal(editor.state());
    CHECK(must(read_file(journal.backups.list().at(0).path)) == damaged);
    const Recovered again = must(load_journal(journal.find_abandoned().at(0).file));
    CHECK((steps_up(again.map) == 5 && again.notes.empty()));
}

TEST_CASE("a recovered model keeps its file, and an imported map is still never saved over", "[gui]") {
    SmallEditor editor;
    const Path model = editor.folder.write("crate.vcm", "# mine\n@box from (0,0,0) to (1,1,1)\n");
    const Path imported = editor.folder.write("old.map", "{\n\"classname\" \"worldspawn\"\n}\n");
    editor.folder.write("project.godot", "");
    editor.folder.write("trowel.json", R"({"text_maps": true})");
    const std::string typed = "# mine\n@box from (0,0,0) to (1,2,1)\n";
    const Map edited = must(load_map(editor.put_box(5))).map;
    Journal(editor.state()).record(vcm::show(typed, vcm::Spelling::at_signs), {model, {}, stamp_of(model)});
    Journal(editor.state()).record(edited, {imported, {}, stamp_of(imported)});
    editor.start(model);
    editor.click_on("Recover");
    editor.key("ctrl+s");
    CHECK(must(read_file(model)) == typed);

    editor.command("Backups");
    editor.click_on("Recover");
    editor.act({"key", "ctrl+s"});
    editor.key("Return");
    const LoadedMap saved = must(load_map(editor.folder / "old.gtm"));
    CHECK((steps_up(saved.map) == 5 && saved.encoding == Encoding::text));
    CHECK(fs::file_size(imported) < 40);
}

TEST_CASE("a damaged map opens, a refused one is offered without its bad node, and saving keeps each", "[gui]") {
    SmallEditor editor;
    const Path file = editor.put_box(3, Encoding::text), backup = editor.folder.write("box.gtm.bak", "whole");
    std::string refused = must(read_file(file));
    refused.replace(refused.find("\"vertices\""), 4, "\"ner");
    editor.put_box(3);
    const std::string cut = must(read_file(file)).substr(0, fs::file_size(file) - 9);
    editor.start(editor.folder.write("box.gtm", cut));
    editor.click_on("OK");
    CHECK(steps_up(editor.save(file)) == 3);
    CHECK(must(read_file(editor.folder / "box.gtm.damaged.bak")) == cut);

    must(write_file(file, refused));
    editor.point_at({300, 400});
    editor.click_on("Reload");
    editor.click_on("Set Aside");
    CHECK(contains(saved_text(editor.save(file)), "trowel_set_aside"));
    CHECK(must(read_file(editor.folder / "box.gtm.damaged-2.bak")) == refused);
    CHECK(must(read_file(backup)) == "whole");
}

}  // namespace trowel::test
