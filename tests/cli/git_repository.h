#pragma once

#include "engine/core/process.h"
#include "tests/support/support.h"

namespace trowel::test {

/// Keeps git, here and in the programs that a test starts, from the user's own configuration and repositories.
inline void isolate_git() {
    for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) unsetenv(name);
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
}

inline ProgramOutput try_git(const Path& folder, const std::vector<std::string>& arguments) {
    isolate_git();
    std::vector<std::string> command = {
        "git", "-C", folder, "-c", "user.name=Tester", "-c", "user.email=t@example.org"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return must(output_of(command));
}

inline std::string git(const Path& folder, const std::vector<std::string>& arguments) {
    const ProgramOutput output = try_git(folder, arguments);
    INFO(output.out << output.err);
    REQUIRE(output.status == 0);
    return output.out;
}

inline void commit_all(const Path& folder) {
    git(folder, {"add", "--all"});
    git(folder, {"commit", "--message", "Work"});
}

}  // namespace trowel::test
