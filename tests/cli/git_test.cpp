#include <catch2/generators/catch_generators.hpp>

#include "engine/document/repository.h"
#include "engine/versions/conflicts.h"
#include "tests/cli/git_repository.h"

namespace trowel::test {
namespace {

/// Adds a box of this material, and gives worldspawn's `sun` a value unless that is empty.
void work_on(const Path& file, Encoding encoding, const std::string& material, const std::string& sun = {}) {
    Document document(std::filesystem::exists(file) ? must(load_map(file)).map : new_map());
    add_box(document, {Vec3(0), Vec3(64)}, material);
    auto header = std::make_shared<MapHeader>(document.map().header());
    if (!sun.empty()) header->properties["sun"] = sun;
    document.commit({"Sun", {.header = header}});
    must(save_map(document.map(), file, encoding, Backup::none));
}

}  // namespace

TEST_CASE("git merges and compares two branches of a map, in a repository that one command set up", "[versions]") {
    const auto [name, encoding] =
        GENERATE(std::pair("мой level.gtm", Encoding::binary), std::pair("a.GTM", Encoding::text),
                 std::pair("it's [new].json", Encoding::text));
    const Scratch scratch;
    const Path top = scratch / "my game", file = top / "game" / name;
    scratch.write("my game/game/project.godot", "");
    scratch.write("my game/.gitattributes", "* text eol=crlf");
    work_on(file, encoding, "first");
    git(top, {"init", "--initial-branch=main"});
    git(top, {"config", "core.autocrlf", "true"});
    CHECK(run_program("trowel-cli", {"setup-git", file.parent_path()}).status == 0);
    CHECK(run_program("trowel-cli", {"setup-git", top}).out == "The repository was set up already.\n");
    CHECK(find_project(file).settings.text_maps);
    CHECK_FALSE(lacks_git_drivers(file));
    CHECK(must(committed_version(file)).empty());
    commit_all(top);

    const auto merge_branches = [&, own = encoding](const std::string& branch, const char* my_sun,
                                                    const char* their_sun) {
        git(top, {"switch", "--create", branch});
        work_on(file, own, "theirs/" + branch, their_sun);
        commit_all(top);
        git(top, {"switch", "main"});
        work_on(file, own, "mine/" + branch, my_sun);
        commit_all(top);
        return try_git(top, {"merge", "--no-edit", branch});
    };
    CHECK(merge_branches("clean", "", "1").status == 0);
    const LoadedMap merged = must(load_map(file));
    CHECK(merged.encoding == encoding);
    CHECK(merged.map.node_count() == 4);
    CHECK(property(merged.map.header().properties, "sun") == "1");
    CHECK(saved_text(must(committed_map(file, must(committed_version(file))))) == saved_text(merged.map));
    CHECK(contains(git(top, {"diff", "HEAD^"}), "+brush 4 in layer 1\n"));
    scratch.write(std::string("my game/game/") + name + ".bak", "");
    CHECK(git(top, {"status", "--porcelain"}).empty());

    git(top, {"clone", ".", scratch / "clone"});
    CHECK(lacks_git_drivers(scratch / "clone/game" / name));
    CHECK(must(read_file(scratch / "clone/game" / name)) == must(read_file(file)));
    must(set_up_git(scratch / "clone", scratch / "moved away/trowel-cli"));
    CHECK(lacks_git_drivers(scratch / "clone/game" / name));

    const ProgramOutput clash = merge_branches("clash", "2", "3");
    CHECK(clash.status == 1);
    CHECK(contains(clash.err, std::string("game/") + name + ": conflict over worldspawn's sun"));
    const Map conflicted = must(load_map(file)).map;
    CHECK(conflicted.node_count() == 6);
    CHECK(conflict_problems(conflicted).size() == 1);
    CHECK(contains(git(top, {"status", "--porcelain"}), "UU"));
}

TEST_CASE("git shows a map whose name begins with a hyphen, and a history with an unreadable version", "[versions]") {
    const Scratch scratch;
    const Path file = scratch.write("game/-old.gtm", "<<<<<<< ours\n"), top = file.parent_path();
    git(top, {"init"});
    CHECK(run_program("trowel-cli", {"setup-git", top}).status == 0);
    commit_all(top);
    std::filesystem::remove(file);
    work_on(file, Encoding::text, "wood");
    const std::string changes = git(top, {"diff"});
    CHECK(contains(changes, "\n-unreadable map with the hash "));
    CHECK(contains(changes, "\n+brush 2 in layer 1\n"));
}

TEST_CASE("diff and merge take the files that git hands them, and a bad one changes nothing", "[versions]") {
    const Scratch scratch;
    const Path empty = scratch.write("empty", ""), mine = scratch / "mine", theirs = scratch / "theirs";
    work_on(mine, Encoding::text, "wood");
    work_on(theirs, Encoding::binary, "wood");
    const auto cli = [](const std::vector<std::string>& words) { return run_program("trowel-cli", words); };
    CHECK(cli({"diff", mine}).out == cli({"diff", theirs}).out);
    CHECK(cli({"diff", mine, theirs}).out.empty());
    CHECK(cli({"diff", "/dev/null"}).status == 0);
    CHECK(contains(cli({"diff", "/dev/null", mine}).out, "added brush 2\n"));
    CHECK(contains(cli({"diff", mine, empty}).out, "removed brush 2\n"));
    CHECK(cli({"diff", scratch / "absent"}).status == 1);
    CHECK(cli({"merge", empty, mine}).status == 2);

    work_on(theirs, Encoding::binary, "brick");
    const std::string before = must(read_file(mine)), whole = must(read_file(theirs));
    const Finished refused = cli({"merge", empty, mine, scratch.write("cut", whole.substr(0, whole.size() - 40))});
    CHECK(refused.status == 1);
    CHECK(contains(refused.err, "not merged: theirs"));
    CHECK(must(read_file(mine)) == before);

    CHECK(cli({"merge", empty, mine, theirs}).status == 0);
    CHECK(must(read_file(mine)) == saved_text(must(load_map(theirs)).map));
    isolate_git();
    CHECK(cli({"setup-git", scratch / "absent"}).status == 1);
}

}  // namespace trowel::test
