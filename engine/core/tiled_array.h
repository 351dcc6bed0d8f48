#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

namespace trowel {

/// An array kept in shared copy-on-write tiles: a copy costs a pointer a tile, and a write copies one tile at most.
/// Copies may be read on other threads while this one is written.
template <class T, size_t TileSize>
class TiledArray {
public:
    TiledArray() = default;
    explicit TiledArray(std::span<const T> values) {
        grow(values.size());
        for (size_t start = 0; start < size_; start += TileSize)
            std::copy_n(&values[start], std::min(TileSize, size_ - start), &edit(start));
    }

    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    const T& operator[](size_t index) const { return (*tiles_[index / TileSize])[index % TileSize]; }

    T& edit(size_t index) {
        std::shared_ptr<Tile>& tile = tiles_[index / TileSize];
        if (tile.use_count() > 1) tile = std::make_shared<Tile>(*tile);
        // Orders this write after the reads of a thread that has just let go of the tile.
        std::atomic_thread_fence(std::memory_order_acquire);
        return (*tile)[index % TileSize];
    }

    /// Adds default elements until there are at least `size`.
    void grow(size_t size) {
        size_ = std::max(size_, size);
        while (tiles_.size() * TileSize < size_) tiles_.push_back(std::make_shared<Tile>());
    }

    /// Drops all but the first `size` elements. Those that `grow` brings back may have their old values.
    void shrink(size_t size) {
        size_ = std::min(size_, size);
        tiles_.resize((size_ + TileSize - 1) / TileSize);
    }

    std::vector<T> flattened() const {
        std::vector<T> values;
        values.reserve(size_);
        for (const auto& tile : tiles_)
            values.insert(values.end(), tile->begin(), tile->begin() + std::min(TileSize, size_ - values.size()));
        return values;
    }

    static constexpr size_t tile_size = TileSize;
    size_t tile_count() const { return tiles_.size(); }
    /// Whether the two hold that tile in the same memory, so that nothing in it differs.
    bool shares_tile(const TiledArray& other, size_t tile) const {
        return tile < other.tiles_.size() && tiles_[tile] == other.tiles_[tile];
    }

private:
    using Tile = std::array<T, TileSize>;
    std::vector<std::shared_ptr<Tile>> tiles_;
    size_t size_ = 0;
};

}  // namespace trowel
