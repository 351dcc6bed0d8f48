#include "assets/material_generator/layout.h"

#include <array>

#include "assets/material_generator/canvas.h"

namespace trowel::starter {
namespace {

int wrap(int value, int count) {
    return (value % count + count) % count;
}

int floor_to_int(float value) {
    return static_cast<int>(std::floor(value));
}

}  // namespace

float Block::inset(float corner_radius) const {
    const glm::vec2 beyond = glm::abs(offset) - half_size + corner_radius;
    return corner_radius - glm::length(glm::max(beyond, 0.0f)) - glm::min(glm::max(beyond.x, beyond.y), 0.0f);
}

Block Courses::block_at(glm::vec2 point) const {
    const glm::vec2 size = image_span / glm::vec2(columns, rows);
    const float down = point.y / size.y;
    const int row = wrap(floor_to_int(down), rows);
    const Seed row_id = hash(seed, row);
    const float along = point.x / size.x + stagger * static_cast<float>(row);
    const auto joint = [&](int column) {
        return static_cast<float>(column) + random(row_id, wrap(column, columns), -jitter, jitter);
    };

    int column = floor_to_int(along);
    if (along < joint(column)) {
        --column;
    } else if (along >= joint(column + 1)) {
        ++column;
    }
    const float left = joint(column);
    const float right = joint(column + 1);
    return {hash(row_id, columns + wrap(column, columns)),
            glm::vec2(along - (left + right) / 2, glm::fract(down) - 0.5f) * size,
            glm::vec2(right - left, 1) * size / 2.0f};
}

Flagstones::Flagstones(int cells, Seed seed) : cells_(cells), seed_(seed), flag_of_cell_(cells * cells) {
    // Large flags go down first, at random; smaller ones then fill whatever room is left.
    const int count = cells * cells;
    for (int attempt = 0; attempt < count / 2; ++attempt) {
        const int cell = static_cast<int>(hash(seed, attempt) % count);
        try_to_lay({{cell % cells, cell / cells}, attempt % 2 == 0 ? glm::ivec2(3, 2) : glm::ivec2(2, 2)});
    }
    for (const glm::ivec2 size : {glm::ivec2(2, 2), glm::ivec2(1, 2), glm::ivec2(2, 1), glm::ivec2(1, 1)}) {
        for (int cell = 0; cell < count; ++cell) {
            try_to_lay({{cell % cells, cell / cells}, size});
        }
    }
}

int Flagstones::index(glm::ivec2 cell) const {
    return wrap(cell.y, cells_) * cells_ + wrap(cell.x, cells_);
}

void Flagstones::try_to_lay(const Flag& flag) {
    const int area = flag.size.x * flag.size.y;
    const auto covered = [&](int part) -> Flag& {
        return flag_of_cell_[index(flag.corner + glm::ivec2(part % flag.size.x, part / flag.size.x))];
    };
    for (int part = 0; part < area; ++part) {
        if (covered(part).size.x != 0) {
            return;
        }
    }
    for (int part = 0; part < area; ++part) {
        covered(part) = flag;
    }
}

Block Flagstones::block_at(glm::vec2 point) const {
    const float cell_size = image_span / static_cast<float>(cells_);
    const Flag& flag = flag_of_cell_[index(glm::ivec2(glm::floor(point / cell_size)))];
    const glm::vec2 half_size = glm::vec2(flag.size) * cell_size / 2.0f;
    const glm::vec2 offset = point - glm::vec2(flag.corner) * cell_size - half_size;
    return {hash(seed_, index(flag.corner)), {repeat(offset.x, image_span), repeat(offset.y, image_span)}, half_size};
}

Cobble cobble_at(glm::vec2 point, glm::ivec2 cells, float rounding, Seed seed) {
    const glm::vec2 size = image_span / glm::vec2(cells);
    std::array<Cobble, 9> sites{};
    const Cobble* nearest = sites.data();
    for (int site = 0; site < 9; ++site) {
        const int row = floor_to_int(point.y / size.y) + site / 3 - 1;
        const float stagger = 0.5f * static_cast<float>(row & 1);
        const int column = floor_to_int(point.x / size.x - stagger) + site % 3 - 1;
        const Seed id = hash(seed, wrap(row, cells.y) * cells.x + wrap(column, cells.x));
        const glm::vec2 within(stagger + random(id, 101, 0.15f, 0.85f), random(id, 102, 0.2f, 0.8f));
        sites[site] = {id, point - (glm::vec2(column, row) + within) * size, 0};
        if (glm::length(sites[site].offset) < glm::length(nearest->offset)) {
            nearest = &sites[site];
        }
    }

    // A soft minimum of the distances to the cell's walls rounds its corners.
    float closeness = 0;
    for (const Cobble& other : sites) {
        if (&other != nearest) {
            const float to_wall =
                glm::dot(other.offset + nearest->offset, glm::normalize(other.offset - nearest->offset)) / 2;
            closeness += std::exp(-to_wall / rounding);
        }
    }
    return {nearest->id, nearest->offset, -rounding * std::log(closeness)};
}

}  // namespace trowel::starter
