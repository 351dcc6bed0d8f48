#pragma once

#include "editor/render/gl.h"

namespace trowel {

/// One buffer for the vertices and indices of a whole scene. Places and sizes are counted in GpuVertex.
class Arena {
public:
    /// Is given back when it goes, which has to be before the arena does.
    class Block {
    public:
        Block() = default;
        Block(Block&& other) noexcept { *this = std::move(other); }
        Block& operator=(Block&& other) noexcept;
        ~Block() {
            if (arena_) arena_->release(first_, size_);
        }

        size_t first() const { return first_; }

    private:
        friend Arena;

        Arena* arena_ = nullptr;
        size_t first_ = 0, size_ = 0;
    };

    Arena() = default;
    Arena(const Arena&) = delete;

    /// Grows if it has to.
    Block take(size_t size);
    void reserve(size_t capacity) {
        if (capacity > capacity_) grow(capacity - capacity_);
    }
    void write(size_t place, std::span<const std::byte> bytes);

    const Buffer& buffer() const { return buffer_; }
    const VertexArray& vertex_array() const { return vertex_array_; }
    size_t bytes() const;

private:
    void grow(size_t by);
    void release(size_t first, size_t size);

    Buffer buffer_;
    VertexArray vertex_array_;
    size_t capacity_ = 0;
    std::map<size_t, size_t> free_;  ///< Sizes by place. No two touch.
};

}  // namespace trowel
