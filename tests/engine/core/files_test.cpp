#include <unistd.h>

#include <atomic>
#include <thread>

#include "engine/core/text.h"
#include "engine/core/tiled_array.h"
#include "tests/engine/core/bad_disks.h"
#include "tests/support/process.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

/// Puts root, who may write anywhere, in the place of an ordinary user who owns `folder`.
class OrdinaryUser {
public:
    explicit OrdinaryUser(const Path& folder) {
        constexpr uid_t nobody = 65534;
        if (user_ != 0) return;
        for (const auto& entry : fs::recursive_directory_iterator(folder))
            if (chown(entry.path().c_str(), nobody, -1) != 0) SKIP("Skipped: files cannot be given to another user");
        REQUIRE((chown(folder.c_str(), nobody, -1) == 0 && seteuid(nobody) == 0));
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    ~OrdinaryUser() {
        if (seteuid(user_) != 0) std::abort();
    }

private:
    uid_t user_ = geteuid();
};

ptrdiff_t entry_count(const Path& folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

}  // namespace

TEST_CASE("saving renames a new file into place, keeping the permissions and one backup") {
    const Scratch scratch;
    const Path file = scratch / "level.gtm";
    must(write_file(file, "first", Backup::keep));
    CHECK(entry_count(file.parent_path()) == 1);
    fs::permissions(file, fs::perms(0640));
    fs::create_hard_link(file, scratch / "reader");
    must(write_file(file, "second", Backup::keep));
    must(write_file(file, "third", Backup::keep));
    CHECK(must(read_file(file)) == "third");
    CHECK(must(read_file(scratch / "level.gtm.bak")) == "second");
    CHECK(must(read_file(scratch / "reader")) == "first");
    CHECK(fs::status(file).permissions() == fs::perms(0640));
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

TEST_CASE("so does a save to a disk that is really full, whether the map or only its backup has no room") {
    const Scratch scratch;
    fs::create_directory(scratch / "disk");
    const Path input = scratch.write("new.json", saved_text(new_map()));
    // A file system of three pages, which only this command sees.
    const auto on_small_disk = [&](const std::string& script) {
        return Process({"unshare", "--map-root-user", "--mount", "sh", "-c",
                        R"(mount -t tmpfs -o nr_blocks=3 none "$0" && cd "$0" && )" + script, scratch / "disk",
                        built_program("trowel-cli"), input},
                       {}, scratch / "out", scratch / "err")
            .wait();
    };
    if (on_small_disk("true") != 0) SKIP("Skipped: this user cannot mount a file system");
    for (const std::string filler : {"echo > x", ": > x"}) {
        on_small_disk("echo old > a.gtm; echo older > a.gtm.bak; " + filler +
                      R"(; "$1" convert "$2" a.gtm; echo $?; cat a.gtm a.gtm.bak; ls -A)");
        CHECK(must(read_file(scratch / "out")) == "1\nold\nolder\na.gtm\na.gtm.bak\nx\n");
        CHECK(contains(must(read_file(scratch / "err")), "No space left on device"));
    }
}

TEST_CASE("a read-only folder or file is not written, and the error says which it is") {
    const Scratch scratch;
    const Path file = scratch.write("maps/level.gtm", "old"), folder = file.parent_path();
    const OrdinaryUser user(scratch / "");
    fs::permissions(folder, fs::perms(0555));
    CHECK(contains(refusal(write_file(file, "new", Backup::keep)), "its folder is read-only"));
    fs::permissions(folder, fs::perms(0755));
    fs::permissions(file, fs::perms(0444));
    CHECK(contains(refusal(write_file(file, "new", Backup::keep)), "it is read-only"));
    CHECK(must(read_file(file)) == "old");
    CHECK(entry_count(folder) == 1);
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

TEST_CASE("saving through a symbolic link writes its target, even one that does not exist yet") {
    const Scratch scratch;
    fs::create_directory(scratch / "real");
    fs::create_symlink("real/level.gtm", scratch / "link.gtm");
    must(write_file(scratch / "link.gtm", "first", Backup::keep));
    must(write_file(scratch / "link.gtm", "second", Backup::keep));
    CHECK(fs::is_symlink(scratch / "link.gtm"));
    CHECK(must(read_file(scratch / "real/level.gtm")) == "second");
    CHECK(must(read_file(scratch / "real/level.gtm.bak")) == "first");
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
