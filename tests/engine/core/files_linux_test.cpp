#include <unistd.h>

#include <atomic>
#include <thread>

#include "engine/core/process.h"
#include "tests/engine/core/bad_disks.h"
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

}  // namespace

TEST_CASE("a save to a disk that is really full changes nothing, whether the map or only its backup has no room") {
    const Scratch scratch;
    fs::create_directory(scratch / "disk");
    const Path input = scratch.write("new.json", saved_text(new_map()));
    // A file system of three pages, which only this command sees.
    const auto on_small_disk = [&](const std::string& script) {
        return Process({"unshare", "--map-root-user", "--mount", "sh", "-c",
                        R"(mount -t tmpfs -o nr_blocks=3 none "$0" && cd "$0" && )" + script, scratch / "disk",
                        installed_program("trowel-cli"), input},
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

TEST_CASE("a file that is replaced while it is read comes back as the old one or the new one, whole") {
    const Scratch scratch;
    const std::string versions[] = {"short", "a good deal longer"};
    const Path file = scratch.write("level.gtm", versions[0]);
    std::atomic<bool> done = false;
    const std::jthread writer([&] {
        for (int k = 0; k < 3000; ++k) (void)write_file(file, versions[k % 2], Backup::none, Sync::skip);
        done = true;
    });
    int torn = 0;
    while (!done) torn += std::ranges::count(versions, must(read_file(file))) == 0;
    CHECK(torn == 0);
}

}  // namespace trowel::test
