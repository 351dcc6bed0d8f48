#include "editor/render/chunk.h"

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"

namespace trowel {
namespace {

size_t arena_room(const PackedBatches& packed) {
    return packed.vertices.size() + (packed.indices.size() * 4 + sizeof(GpuVertex) - 1) / sizeof(GpuVertex);
}

}  // namespace

uint32_t ChunkStore::number_of(const Look& look) {
    const auto [entry, is_new] = numbers_.try_emplace(look, looks_.size());
    if (is_new) looks_.push_back(look);
    return entry->second;
}

void ChunkStore::upload(Chunk& chunk, PackedBatches& packed) {
    std::vector<uint32_t> numbers;
    numbers.reserve(packed.looks.size());
    for (const Look& look : packed.looks) numbers.push_back(number_of(look));
    chunk.layout = std::move(packed.layout);
    for (Run& run : chunk.layout.runs) run.look = numbers[run.look];
    chunk.pooled_materials = packed.pooled_materials;
    chunk.pool_generation = pool ? pool->generation : 0;
    chunk.pool_size = pool ? pool->by_name.size() : 0;
    chunk.slid = Vec3(0);
    chunk.outdated = chunk.has_asked_for_materials = false;
    chunk.flags_outdated = true;

    if (packed.vertices.empty()) return;
    chunk.block = arena_.take(arena_room(packed));
    const size_t first_index = chunk.block.first() + packed.vertices.size();
    chunk.index_start = first_index * sizeof(GpuVertex) / 4;
    arena_.write(chunk.block.first(), std::as_bytes(std::span(packed.vertices)));
    arena_.write(first_index, std::as_bytes(std::span(packed.indices)));
}

void ChunkStore::rebuild(std::span<Chunk* const> chunks, const std::function<void(size_t, BatchPacker&)>& pack) {
    // A few at a time, so that the packed copies of a whole map are never in memory at once.
    static std::array<PackedBatches, 16> packed;
    // Waking other cores costs more than a stroke's few small chunks do.
    const bool is_little = chunks.size() <= 12 &&
                           std::ranges::all_of(chunks, [](const Chunk* chunk) { return chunk->members.size() <= 4; });
    for (Chunk* chunk : chunks) chunk->block = {};
    for (size_t start = 0; start < chunks.size(); start += packed.size()) {
        if (start > 0) checkpoint();
        const size_t count = std::min(packed.size(), chunks.size() - start);
        parallel_for(count, is_little ? count : 1, [&](size_t k) {
            thread_local BatchPacker packer;
            packer.pool = pool.get();
            packer.charts = charts.get();
            pack(start + k, packer);
            packer.finish(packed[k]);
        });
        for (size_t k = 0; k < count; ++k) upload(*chunks[start + k], packed[k]);
    }
}

}  // namespace trowel
