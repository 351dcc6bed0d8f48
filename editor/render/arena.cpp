#include "editor/render/arena.h"

#include <algorithm>

#include "editor/render/batches.h"

namespace trowel {

Arena::Block& Arena::Block::operator=(Block&& other) noexcept {
    std::swap(arena_, other.arena_);
    std::swap(first_, other.first_);
    std::swap(size_, other.size_);
    return *this;
}

Arena::Block Arena::take(size_t size) {
    const auto fits = [&](const auto& gap) { return gap.second >= size; };
    if (std::ranges::none_of(free_, fits)) grow(std::max(size, capacity_ / 2));
    const auto gap = free_.extract(std::ranges::find_if(free_, fits));
    if (gap.mapped() > size) free_[gap.key() + size] = gap.mapped() - size;
    Block block;
    block.arena_ = this;
    block.first_ = gap.key();
    block.size_ = size;
    return block;
}

void Arena::release(size_t first, size_t size) {
    if (const auto next = free_.extract(first + size)) size += next.mapped();
    const auto before = std::make_reverse_iterator(free_.lower_bound(first));
    if (before != free_.rend() && before->first + before->second == first) {
        before->second += size;
    } else {
        free_[first] = size;
    }
}

void Arena::write(size_t place, std::span<const std::byte> bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_.id());
    glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(place * sizeof(GpuVertex)), std::ssize(bytes),
                    bytes.data());
}

size_t Arena::bytes() const {
    return capacity_ * sizeof(GpuVertex);
}

void Arena::grow(size_t by) {
    if (by == 0) return;
    const Buffer old = std::move(buffer_);
    const auto old_bytes = static_cast<GLsizeiptr>(bytes());
    release(std::exchange(capacity_, capacity_ + by), by);
    glBindVertexArray(vertex_array_.id());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(bytes()), nullptr, GL_STATIC_DRAW);
    if (old.exists()) {
        glBindBuffer(GL_COPY_READ_BUFFER, old.id());
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, old_bytes);
    }
    const auto attach = [](GLuint attribute, GLint count, GLenum type, size_t offset) {
        glVertexAttribPointer(attribute, count, type, type != GL_FLOAT, sizeof(GpuVertex), buffer_offset(offset));
    };
    attach(0, 3, GL_FLOAT, offsetof(GpuVertex, position));
    attach(1, 4, GL_BYTE, offsetof(GpuVertex, normal));
    attach(2, 2, GL_FLOAT, offsetof(GpuVertex, uv));
    attach(3, 4, GL_UNSIGNED_BYTE, offsetof(GpuVertex, color));
    glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, node)));
    attach(5, 2, GL_UNSIGNED_SHORT, offsetof(GpuVertex, in_atlas));
    // The normal's bytes again, for the sake of the fourth: some drivers are slow with one that is not aligned.
    glVertexAttribIPointer(6, 4, GL_UNSIGNED_BYTE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, normal)));
    for (GLuint attribute = 0; attribute < 7; ++attribute) glEnableVertexAttribArray(attribute);
    glBindVertexArray(0);
}

}  // namespace trowel
