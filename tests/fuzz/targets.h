#pragma once

// One function for each reader, which takes any bytes as a file of that format and uses what comes out. libFuzzer
// drives them in `./dev fuzz`, and a test replays `seeds/NAME` and `found/NAME`.

#include <span>

#include "engine/core/files.h"

namespace trowel::fuzz {

struct Target {
    std::string_view name;
    /// Whether the bytes were accepted. Throws if what was read cannot be saved and read again. `folder` is its own.
    bool (*read)(std::string_view bytes, const Path& folder);
};

std::span<const Target> targets();

}  // namespace trowel::fuzz
