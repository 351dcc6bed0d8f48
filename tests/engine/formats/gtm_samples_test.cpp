#include <catch2/generators/catch_generators.hpp>

#include "engine/formats/gtm/derived.h"
#include "engine/geometry/brush.h"
#include "tests/engine/formats/gtm_files.h"

namespace trowel::test {

TEST_CASE("sample maps go from text to binary to text unchanged") {
    const std::string name = GENERATE("basic.gtm", "meshes.gtm", "prefab.gtm", "terrain.gtm");
    CAPTURE(name);
    const std::string text = must(read_file(samples("gtm") / name));
    const Map map = parsed(text);
    CHECK(saved_text(map) == text);
    CHECK(saved_text(parsed(saved_binary(map))) == text);
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) == NodeKind::brush) CHECK(find_flaw(*map.node(ref).polygons()) == BrushFlaw::none);
    });
}

TEST_CASE("sample maps encode to the sizes and content ids that the format's own editor gives") {
    const auto [name, head_size, node_size, nodes, content] =
        GENERATE(table<std::string, size_t, size_t, int64_t, int64_t>({
            {"prefab.gtm", 140, 3148, 3, 2176849506044243},
            {"basic.gtm", 140, 28992, 19, 2528055948523905},
            {"terrain.gtm", 140, 7336, 4, 1141231508123634},
            {"meshes.gtm", 296, 13276, 4, 2363767780105416},
        }));
    CAPTURE(name);
    const std::vector<Chunk> chunks = chunks_of(saved_binary(must(load_map(samples("gtm") / name)).map));
    REQUIRE(chunks.size() == 3);
    CHECK(chunks[0].payload.size() == head_size);
    CHECK(chunks[1].payload.size() == node_size);
    CHECK(integer_of(chunks[2].payload, "nodes") == nodes);
    CHECK(integer_of(chunks[2].payload, "content") == content);
}

TEST_CASE("the sample prefab's brush has the fingerprint that the format's own editor gives") {
    const Map map = must(load_map(samples("gtm") / "prefab.gtm")).map;
    CHECK(gtm::fingerprint(map.node(ref_with_id(map, 2))) == 0x76E279C9DF04F145);
}

}  // namespace trowel::test
