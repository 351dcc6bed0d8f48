#include "editor/render/chunk.h"

#include "engine/core/parallel.h"

namespace trowel {

void Chunk::upload(PackedBatches& packed) {
    layout = std::move(packed.layout);
    outdated = false;
    if (packed.vertices.empty() && !vertices.exists()) return;
    glBindVertexArray(vertex_array.id());
    glBindBuffer(GL_ARRAY_BUFFER, vertices.id());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(packed.vertices) * GLsizeiptr{sizeof(GpuVertex)}, packed.vertices.data(),
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(packed.indices) * 4, packed.indices.data(), GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, position)));
    glVertexAttribPointer(1, 3, GL_BYTE, GL_TRUE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, normal)));
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, uv)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(GpuVertex),
                          buffer_offset(offsetof(GpuVertex, color)));
    glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, node)));
    for (GLuint attribute = 0; attribute < 5; ++attribute) glEnableVertexAttribArray(attribute);
    glBindVertexArray(0);
}

void rebuild(std::span<Chunk* const> chunks, const std::function<void(size_t, BatchPacker&)>& pack) {
    // A few at a time, so that the packed copies of a whole map are never in memory at once.
    static std::array<PackedBatches, 16> packed;
    // Waking other cores costs more than a stroke's few small chunks do.
    const bool is_little = chunks.size() <= 12 &&
                           std::ranges::all_of(chunks, [](const Chunk* chunk) { return chunk->members.size() <= 4; });
    for (size_t start = 0; start < chunks.size(); start += packed.size()) {
        const size_t count = std::min(packed.size(), chunks.size() - start);
        parallel_for(count, is_little ? count : 1, [&](size_t k) {
            thread_local BatchPacker packer;
            pack(start + k, packer);
            packer.finish(packed[k]);
        });
        for (size_t k = 0; k < count; ++k) chunks[start + k]->upload(packed[k]);
    }
}

}  // namespace trowel
