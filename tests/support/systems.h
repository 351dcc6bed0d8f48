#pragma once

#include <catch2/catch_test_macros.hpp>

#include <filesystem>

namespace trowel::test {

constexpr bool on_windows = std::filesystem::path::preferred_separator != '/';

/// For a test that needs what the suite has only on Linux.
inline void skip_on_windows(const char* need) {
    if (on_windows) SKIP("Skipped: it needs " << need);
}

}  // namespace trowel::test
