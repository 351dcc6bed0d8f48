#include "editor/render/gpu_geometry.h"

#include "engine/commands/sculpting.h"
#include "tests/engine/surfaces/ground_shapes.h"
#include "tests/gui/in_process.h"

namespace trowel::test {
namespace {

template <class T>
std::vector<T> read_back(const Arena& arena, size_t first, size_t count) {
    std::vector<T> values(count);
    glBindBuffer(GL_COPY_READ_BUFFER, arena.buffer().id());
    glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(first * sizeof(T)),
                       static_cast<GLsizeiptr>(count * sizeof(T)), values.data());
    return values;
}

/// Of all that the GPU would draw, in whatever order.
uint64_t fingerprint(const Chunks& chunks, const View& view) {
    std::vector<const Chunk*> drawn = chunks.geometry().visible({view, {}});
    for (const Chunk* chunk : chunks.geometry().selected_faces()) drawn.push_back(chunk);
    uint64_t sum = 0;
    for (const Chunk* chunk : drawn) {
        const Arena& arena = chunks.geometry().store().arena();
        const IndexRange last = chunk->layout.whole.wires;
        const size_t vertex_count = chunk->index_start * 4 / sizeof(GpuVertex) - chunk->block.first();
        std::vector<uint64_t> hashes;
        for (const GpuVertex& vertex : read_back<GpuVertex>(arena, chunk->block.first(), vertex_count))
            hashes.push_back(std::hash<std::string_view>()({reinterpret_cast<const char*>(&vertex), sizeof vertex}));
        for (const uint32_t index : read_back<uint32_t>(arena, chunk->index_start, last.first + last.count))
            sum += hashes[index];
    }
    return sum;
}

uint64_t fresh_fingerprint(Document& document, const View& view) {
    const std::unique_ptr<Document> copy = document.scratch_copy();
    copy->picker().shows_bases = document.picker().shows_bases;
    copy->select(document.selection());
    Chunks chunks;
    chunks.sync(*copy);
    return fingerprint(chunks, view);
}

double creased(const Vec3& at) {
    return at.x / 4 - at.z / 8;
}

void check_random_edits(uint64_t seed, int rounds) {
    const InProcess studio;
    Rng rng(seed);
    Document document;
    Selection selection;
    for (int k = 0; k < 6; ++k) {
        const NodeRef ref =
            add(document, displaced(Vec2(glm::ivec2(k % 3, k / 3)) * 256.0, 256, rng.between(1, 4), creased));
        selection.faces.push_back({ref, 2});
    }
    const NodeRef land = add(document, terrain_over({768, 0}, {70, 33}, 16, creased));
    add(document, terrain_over({768, 512}, {18, 5}, 64, creased));
    const NodeRef mesh = add(document, rolling_mesh({0, 2000}, 33)), set = add(document, Scatter{});
    for (uint32_t face = 0; face < 1089; face += 3) selection.faces.push_back({mesh, face});
    const Map& map = document.map();
    Chunks chunks;
    const auto sculpt = [&](const Vec3& center) {
        const std::unique_ptr<Document> before = document.scratch_copy();
        before->select({});
        const RoundBrush brush{.radius = rng.uniform(20, 200)};
        const Sculpt how{.mode = rng.between(0, 5) == 0 ? SculptMode::holes : SculptMode::raise, .distance = 30};
        Sculptor sculptor(*before, brush, how);
        sculptor.dab(center, {0, 1, 0}, 1);
        return sculptor.take_edit();
    };
    const auto move_vertex = [&](Node& node) { node.polygons()->vertices[rng.between(0, 34 * 34 - 1)].y += 9; };
    const auto plant = [&](Node& node) {
        auto& placements = std::get<Scatter>(node.content).placements;
        placements.grow(std::max<size_t>(placements.size() + 20, 1010));
        placements.edit(rng.between(0, 1000)).position.x = rng.uniform(0, 500);
    };
    const auto shift = [&](Node& node) { node = transformed(node, Transform::move({0, 8, 0}), Alignment::locked); };
    document.select(selection);
    for (int round = 0; round < rounds; ++round) {
        const Vec3 at(rng.uniform(0, 1300), 0, rng.uniform(0, 600));
        const NodeRef tile = rng.between(0, 2) == 0 ? land : selection.faces[rng.between(0, 5)].node;
        switch (round % 10) {
            case 1: document.commit({"Move", changed(map, mesh, move_vertex)}); break;
            case 3: document.preview({.edit = changed(map, tile, shift)}); break;
            case 5: document.commit({"Plant", changed(map, set, plant)}); break;
            case 6: document.preview({.edit = {{{tile}}}, .selection = Selection()}); break;
            case 9: document.undo(); break;
            default: document.cancel_preview(); document.commit({"Sculpt", sculpt({at.x, creased(at), at.z})});
        }
        document.picker().shows_bases = round % 14 >= 12;
        if (round % 16 == 15) document.reload_surroundings();
        const View view{.camera = {.position = {1000 + round % 2 * 4000, 400, 0}}};
        chunks.sync(document);
        CAPTURE(seed, round);
        REQUIRE(fingerprint(chunks, view) == fresh_fingerprint(document, view));
    }
}

}  // namespace

TEST_CASE("after any edits, the GPU holds what meshing afresh would give it", "[gui]") {
    check_random_edits(1, 40);
}

TEST_CASE("the same after many more", "[.soak]") {
    for (uint64_t seed = 2; seed < 8; ++seed) check_random_edits(seed, 100);
}

}  // namespace trowel::test
