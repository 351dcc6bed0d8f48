#include "engine/core/process.h"
#include "engine/export/godot/new_project.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

std::string succeed(const std::vector<std::string>& command) {
    const ProgramOutput output = must(output_of(command));
    CAPTURE(command, output.out, output.err);
    REQUIRE(output.status == 0);
    return output.out;
}

}  // namespace

TEST_CASE("an installation works after it is moved, and an outside program builds on its engine") {
    const Scratch scratch;
    const Path build = data_folder().parent_path().parent_path(), moved = scratch / "где угодно";
    succeed({"cmake", "--install", build, "--prefix", scratch / "prefix"});
    std::filesystem::rename(scratch / "prefix", moved);
    succeed({"cmake", "-G", "Ninja", "-S", Path(TROWEL_SOURCE_DIR) / "tests/package", "-B", scratch / "tower",
             "-DCMAKE_PREFIX_PATH=" + moved.string()});
    succeed({"cmake", "--build", scratch / "tower"});

    const Path map = must(godot::create_project(scratch / "game")).replace_filename("tower.gtm");
    CHECK(contains(succeed({scratch / "tower/tower", map}), "Built tower.tscn"));
    CHECK(contains(succeed({moved / "bin/trowel-cli", "info", "--json", map}), "\"brushes\": 8"));
}

TEST_CASE("a program that was copied away from its data names the file that it lacks") {
    const Scratch scratch;
    const Path map = must(godot::create_project(scratch / "game")), program = scratch / "alone/bin/trowel-cli";
    std::filesystem::create_directories(program.parent_path());
    std::filesystem::copy_file(installed_program("trowel-cli"), program);
    const ProgramOutput output = must(output_of({program, "build", map}));
    CHECK(output.status == 1);
    CHECK(contains(output.err, "alone/share/trowel/godot/classes.json"));
}

}  // namespace trowel::test
