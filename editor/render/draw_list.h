#pragma once

#include "editor/render/chunk.h"
#include "editor/render/view_renderer.h"

namespace trowel {

/// Runs of the arena's indices, from any chunks, to be drawn in one call.
class DrawList {
public:
    void add(const Chunk& chunk, IndexRange range) {
        if (range.count == 0) return;
        const size_t first = chunk.index_start + range.first;
        total_ += range.count;
        // Vertices lie between the indices of any two chunks, so only runs of one chunk touch.
        if (std::exchange(end_, first + range.count) == first) {
            counts_.back() += static_cast<GLsizei>(range.count);
        } else {
            counts_.push_back(static_cast<GLsizei>(range.count));
            starts_.push_back(buffer_offset(4 * first));
            bases_.push_back(static_cast<GLint>(chunk.block.first()));
        }
    }

    bool empty() const { return total_ == 0; }

    /// Leaves it empty.
    void draw(GLenum mode, const Arena& arena, DrawCounts& counts) {
        if (empty()) return;
        glBindVertexArray(arena.vertex_array().id());
        glMultiDrawElementsBaseVertex(mode, counts_.data(), GL_UNSIGNED_INT, starts_.data(),
                                      static_cast<GLsizei>(counts_.size()), bases_.data());
        count_call(counts, mode, total_);
        counts_.clear();
        starts_.clear();
        bases_.clear();
        total_ = end_ = 0;
    }

    static void count_call(DrawCounts& counts, GLenum mode, size_t corners) {
        ++counts.calls;
        mode == GL_LINES ? counts.lines += corners / 2 : counts.triangles += corners / 3;
    }

private:
    std::vector<GLsizei> counts_;
    std::vector<const void*> starts_;
    std::vector<GLint> bases_;
    size_t total_ = 0, end_ = 0;
};

}  // namespace trowel
