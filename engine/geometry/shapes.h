#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

enum class ShapeKind { box, wedge, cylinder, tube, cone, sphere, arch, stairs };

constexpr std::array<const char*, 8> shape_names = {"Box",  "Wedge",  "Cylinder", "Tube",
                                                    "Cone", "Sphere", "Arch",     "Stairs"};
constexpr int most_shape_sides = 128, most_shape_rings = 32, most_stair_steps = 512;

/// Each kind reads only the settings that it has a use for.
struct Shape {
    ShapeKind kind = ShapeKind::box;
    int axis = up_axis;  ///< Of a round shape; for an arch, the way through it.
    int sides = 12;      ///< Around a round shape, or along an arch.
    /// A rounded square of 12, 24, 48 or 96 sides, whose corners fall on a grid, in place of a regular polygon.
    bool grid_true = false;
    int rings = 6;          ///< Of a sphere, from pole to pole.
    double thickness = 16;  ///< Of a tube or an arch.
    bool square = false;    ///< An arch is filled out to the top and sides of its bounds.
    Vec3 rise{1, 0, 0};     ///< The level world axis along which a wedge or stairs go up.
    double step = 8;        ///< Stairs get the even step height that is nearest to this.
};

/// Valid brushes that do not overlap and that reach every side of `bounds`.
Result<std::vector<Polygons>> make_shape(const Shape& shape, const Box& bounds, Name material);

}  // namespace trowel
