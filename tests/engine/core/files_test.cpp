#include <sys/resource.h>

#include <csignal>

#include "engine/core/text.h"
#include "engine/core/tiled_array.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

/// Makes writes fail past a size, as on a full disk, while it lives.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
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
