// Ways to divide the image into bricks, boards and stones that carry on across its edges.
#pragma once

#include <vector>

#include "assets/material_generator/noise.h"

namespace trowel::starter {

/// The rectangle that a point falls in.
struct Block {
    Seed id;
    glm::vec2 offset;  ///< Of the point, from the centre.
    glm::vec2 half_size;

    /// How far the point lies inside the outline once its corners are rounded; negative outside.
    float inset(float corner_radius) const;
};

/// Equal rows of blocks laid end to end.
struct Courses {
    int rows;
    int columns;
    float stagger = 0.5f;  ///< How far each row shifts from the last, in blocks. Keep rows * stagger whole.
    float jitter = 0;      ///< How far a joint may stray, in blocks; under 0.5.
    Seed seed = 0;

    Block block_at(glm::vec2 point) const;
};

/// Rectangles of mixed sizes packed on a square grid.
class Flagstones {
public:
    Flagstones(int cells, Seed seed);

    Block block_at(glm::vec2 point) const;

private:
    struct Flag {
        glm::ivec2 corner{0};
        glm::ivec2 size{0};
    };

    int index(glm::ivec2 cell) const;
    void try_to_lay(const Flag& flag);

    int cells_;
    Seed seed_;
    std::vector<Flag> flag_of_cell_;
};

/// The rounded Voronoi cell that a point falls in.
struct Cobble {
    Seed id;
    glm::vec2 offset;  ///< Of the point, from the cell's site.
    float inset;       ///< Negative in the gaps that rounding leaves.
};

/// `cells.y` must be even, as every other row is staggered.
Cobble cobble_at(glm::vec2 point, glm::ivec2 cells, float rounding, Seed seed);

}  // namespace trowel::starter
