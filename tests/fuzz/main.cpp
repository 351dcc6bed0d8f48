// libFuzzer's entry points. TROWEL_FUZZ_TARGET names the reader, and TROWEL_FUZZ_FOLDER a folder for its files.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

namespace {

using trowel::fuzz::Target;

const Target& chosen_target() {
    const auto all = trowel::fuzz::targets();
    const char* name = std::getenv("TROWEL_FUZZ_TARGET");
    const auto found = std::ranges::find(all, name ? name : "", &Target::name);
    if (found != all.end() && std::getenv("TROWEL_FUZZ_FOLDER")) return *found;
    for (const Target& target : all) fmt::print("{}\n", target.name);
    std::exit(2);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const Target& target = chosen_target();
    static const trowel::Path folder = std::getenv("TROWEL_FUZZ_FOLDER");
    target.read({reinterpret_cast<const char*>(data), size}, folder);
    return 0;
}
