#pragma once

#include "engine/commands/terrain_painter.h"
#include "engine/project/height_image.h"

namespace trowel {

constexpr int most_terrain_cells = 4096;

/// What a new terrain is made from.
struct TerrainPlan {
    enum Source { flat, noise, image };

    int source = flat;
    Vec3 center{0};  ///< At height 0.
    Vec2 cells{128};
    double cell_size = 32;
    double height = 512;      ///< Of the highest hill over the lowest valley, or of white over black.
    double hill_size = 2048;  ///< How wide the largest hills are.
    double seed = 1;
    std::shared_ptr<const HeightImage> heights;  ///< Its top row goes at the lowest Z, as the top view shows it.
    Name material;

    bool operator==(const TerrainPlan&) const = default;
};

/// Why it cannot be made, if so.
Status check_plan(const TerrainPlan& plan);
/// `plan` has been checked. With fewer `cells` than it has, this is a sketch of the same land.
Heights planned_heights(const TerrainPlan& plan, const glm::ivec2& cells);
/// Adds the terrain and selects it.
Result<Step> terrain_step(const Document& document, const TerrainPlan& plan);

/// Lets `change` alter this layer of the selected terrains that have it.
Step terrain_layer_step(const Document& document, int layer, const std::function<void(TerrainLayer&)>& change);

}  // namespace trowel
