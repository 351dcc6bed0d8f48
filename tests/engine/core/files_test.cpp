#include <atomic>
#include <thread>

#include "engine/core/os.h"
#include "engine/core/process.h"
#include "engine/core/text.h"
#include "engine/core/tiled_array.h"
#include "tests/engine/core/bad_disks.h"
#include "tests/support/support.h"

namespace trowel::test {

namespace fs = std::filesystem;

TEST_CASE("saving renames a new file into place, keeping the permissions and one backup") {
    const Scratch scratch;
    const Path file = scratch / "level.gtm";
    must(write_file(file, "first", Backup::keep));
    CHECK(entry_count(file.parent_path()) == 1);
    fs::permissions(file, fs::perms(0640));
    const fs::perms permissions = fs::status(file).permissions();
    fs::create_hard_link(file, scratch / "reader");
    must(write_file(file, "second", Backup::keep));
    must(write_file(file, "third", Backup::keep));
    CHECK(must(read_file(file)) == "third");
    CHECK(must(read_file(scratch / "level.gtm.bak")) == "second");
    CHECK(must(read_file(scratch / "reader")) == "first");
    CHECK(fs::status(file).permissions() == permissions);
    CHECK(entry_count(file.parent_path()) == 3);
}

TEST_CASE("a save that runs out of room says why, and leaves the file and its backup whole") {
    const Scratch scratch;
    const Path file = scratch.write("level.gtm", "old"), backup = scratch.write("level.gtm.bak", "older");
    const Status status = [&] {
        const FileSizeLimit limit(64);
        return save_map(new_map(), file, Encoding::text, Backup::keep);
    }();
    CHECK(refusal(status) == file.string() + ": cannot be written: File too large");
    CHECK(must(read_file(file)) == "old");
    CHECK(must(read_file(backup)) == "older");
    CHECK(entry_count(file.parent_path()) == 2);
}

TEST_CASE("a file that is marked read-only is not replaced") {
    const Scratch scratch;
    const Path file = scratch.write("level.gtm", "old");
    fs::permissions(file, fs::perms(0444));
    if (os::may_write(file)) SKIP("Skipped: this user may write any file");
    CHECK(contains(refusal(write_file(file, "new")), "it is read-only"));
    CHECK(must(read_file(file)) == "old");
}

TEST_CASE("a copy of a folder adds what is missing, and replaces nothing") {
    const Scratch scratch;
    scratch.write("from/maps/a.gtm", "theirs"), scratch.write("from/b.png", "new"),
        scratch.write("to/maps/a.gtm", "mine");
    must(copy_missing_files(scratch / "from", scratch / "to"));
    CHECK(must(read_file(scratch / "to/maps/a.gtm")) == "mine");
    CHECK(must(read_file(scratch / "to/b.png")) == "new");
    CHECK(contains(refusal(copy_missing_files(scratch / "gone", scratch / "to")), "gone: cannot be read"));
}

TEST_CASE("another program gets its arguments as they are, and its output and status come back") {
    for (const std::string word : {"a b", "дверь", R"(say "hi" & \"%PATH%\\)", "$HOME;'"}) {
        const ProgramOutput output = must(output_of({installed_program("trowel-cli").string(), word}));
        CHECK(output.status == 2);
        CHECK(contains(output.err, word));
    }
    CHECK(contains(refusal(output_of({"no-such-program"})), "no-such-program cannot be started"));
}

TEST_CASE("a file is not replaced if its content has changed since it was read, whatever its time says") {
    const Scratch scratch;
    const std::string large(700000, 'a');
    const Path file = scratch.write("level.gtm", large);
    FileStamp known = stamp_of(file);
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    CHECK(was_touched(file, known));
    must(replace_file(file, large + "b", known));
    CHECK_FALSE((was_touched(file, known) || changed_since(file, known)));

    const auto time = fs::last_write_time(file);
    fs::last_write_time(scratch.write("level.gtm", large + "c"), time);
    CHECK(contains(refusal(replace_file(file, "mine", known)), "another program has changed it"));
    CHECK(must(read_file(file)).back() == 'c');
    CHECK(entry_count(scratch / "") == 2);
    fs::remove(file);
    must(replace_file(file, "mine", known));
    FileStamp absent;
    CHECK_FALSE(replace_file(file, "theirs", absent));
}

TEST_CASE("of several that replace one file at once, exactly one does") {
    const Scratch scratch;
    const Path file = scratch.write("level.gtm", "old");
    std::atomic<int> winners = 0;
    {
        std::vector<std::jthread> savers;
        savers.reserve(6);
        const FileStamp read = stamp_of(file);
        for (int k = 0; k < 6; ++k)
            savers.emplace_back([&, k, known = read]() mutable {
                winners += static_cast<bool>(replace_file(file, std::to_string(k), known));
            });
    }
    CHECK(winners == 1);
    CHECK(must(read_file(scratch / "level.gtm.bak")) == "old");
}

TEST_CASE("a save clears away what a killed one left long ago, and a kept copy replaces no other") {
    const Scratch scratch;
    const Path file = scratch.write("level.gtm", "first"), old = scratch.write(".trowel-1-0.tmp", "");
    const Path fresh = scratch.write(".trowel-2-0.tmp", "");
    fs::last_write_time(old, fs::last_write_time(old) - std::chrono::hours(1));
    CHECK(must(keep_copy(file, "damaged")) == scratch / "level.gtm.damaged.bak");
    CHECK(must(keep_copy(file, "damaged")) == scratch / "level.gtm.damaged.bak");
    FileStamp known = stamp_of(file);
    must(replace_file(file, "second", known));
    CHECK((!fs::exists(old) && fs::exists(fresh)));
    CHECK(must(read_file(must(keep_copy(file, "damaged")))) == "second");
    CHECK(must(read_file(scratch / "level.gtm.damaged.bak")) == "first");
}

TEST_CASE("a save with nowhere to go says why, and changes nothing") {
    const Scratch scratch;
    const Path file = scratch.write("level.gtm", "old");
    scratch.write("level.gtm.bak/in the way", "");
    CHECK(contains(refusal(write_file(file, "new", Backup::keep)), ".bak"));
    CHECK(contains(refusal(write_file(scratch / "level.gtm.bak", "new")), "not an ordinary file"));
    CHECK(contains(refusal(write_file(scratch / "gone/level.gtm", "new")), "No such file"));
    CHECK(must(read_file(file)) == "old");
    CHECK(entry_count(file.parent_path()) == 2);
}

TEST_CASE("a path is UTF-8, and a thread's variables are still there while it ends") {
    CHECK((Path("Tür/дверь") == Path(u8"Tür/дверь")));
    static std::atomic<int> seen;
    std::thread([] {
        thread_local int value = 0;
        struct Reader {
            ~Reader() { seen = value; }
        };
        thread_local const Reader reader;
        value = 7;
    }).join();
    CHECK(seen == 7);
}

TEST_CASE("names match whatever their case and Unicode spelling") {
    CHECK(fold_case("TU\u0308R/Große") == fold_case("tür/GROSSE"));
    CHECK(matches_search("Brick/Red_02", "red BRICK"));
    CHECK_FALSE(matches_search("Brick/Red_02", "red stone"));
}

TEST_CASE("numbers are read whole or not at all, and shown without noise") {
    CHECK(parse_number(" +1.5e2\r") == 150);
    for (const char* text : {"", "1,5", "2m", "nan", "1e999", "+-1"}) CHECK_FALSE(parse_number(text));
    CHECK(short_number(100) == "100");
    CHECK(short_number(1.23456) == "1.235");
    CHECK(short_number(-0.0001) == "0");
    CHECK(counted(12000, "brush", "brushes") == "12,000 brushes");
}

TEST_CASE("writing to a tiled array leaves its copies alone and shares the other tiles") {
    const std::vector<int> values = {1, 2, 3, 4, 5};
    TiledArray<int, 2> array(values);
    const TiledArray<int, 2> copy = array;
    array.edit(2) = 30;
    CHECK(array.flattened() == std::vector{1, 2, 30, 4, 5});
    CHECK(copy.flattened() == values);
    CHECK(&array[0] == &copy[0]);
}

}  // namespace trowel::test
