#include <catch2/generators/catch_generators_range.hpp>

#include <algorithm>

#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

std::vector<Path> inputs(std::string_view kind, const fuzz::Target& target) {
    std::error_code none_yet;
    const std::filesystem::directory_iterator listing(Path(TROWEL_SOURCE_DIR) / "tests/fuzz" / kind / target.name,
                                                      none_yet);
    std::vector<Path> files(begin(listing), end(listing));
    std::ranges::sort(files);
    return files;
}

std::string mutated(std::string bytes, Rng& rng) {
    const auto place = [&] { return static_cast<size_t>(rng.between(0, static_cast<int>(bytes.size()) - 1)); };
    const size_t at = place(), length = rng.between(1, 24);
    switch (rng.between(0, 4)) {
        case 0: return bytes.erase(at, length);
        case 1: return bytes.insert(at, bytes.substr(place(), length));
        case 2: return bytes.insert(at, rng.between(0, 1) ? "e99" : "99999999999");
        case 3: return bytes.substr(0, at);
        default: return bytes.replace(at, 1, 1, static_cast<char>(rng.between(0, 255)));
    }
}

}  // namespace

TEST_CASE("each reader accepts its seeds, and survives their mutations and all that fuzzing has found", "[fuzz]") {
    const fuzz::Target target = GENERATE(from_range(fuzz::targets().begin(), fuzz::targets().end()));
    const Scratch folder;
    const std::vector<Path> seeds = inputs("seeds", target);
    CAPTURE(target.name);
    REQUIRE_FALSE(seeds.empty());
    Rng rng(1);
    for (const Path& seed : seeds) {
        const std::string bytes = must(read_file(seed));
        CAPTURE(seed);
        CHECK(target.read(bytes, folder / ""));
        for (int mutation = 0; mutation < 100; ++mutation) {
            CAPTURE(mutation);
            CHECK_NOTHROW(target.read(mutated(bytes, rng), folder / ""));
        }
    }
    for (const Path& finding : inputs("found", target)) {
        CAPTURE(finding);
        CHECK_NOTHROW(target.read(must(read_file(finding)), folder / ""));
    }
}

}  // namespace trowel::test
