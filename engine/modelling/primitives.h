#pragma once

#include "engine/geometry/shapes.h"

namespace trowel {

enum class PrimitiveKind { box, plane, wedge, cylinder, tube, cone, sphere, torus, arch };

constexpr std::array<const char*, 9> primitive_names = {"Box",  "Plane",  "Wedge", "Cylinder", "Tube",
                                                        "Cone", "Sphere", "Torus", "Arch"};
constexpr int most_plane_cells = 512;

/// The settings are those of the brush shapes, whose own `kind` is not read. A plane faces along `axis` and has `sides`
/// by `rings` cells. A torus has `rings` round its tube, which is `thickness` wide.
struct Primitive {
    PrimitiveKind kind = PrimitiveKind::box;
    Shape settings;
};

/// One shape that reaches every side of `bounds`, but for a plane, which lies on their low side.
Result<Polygons> make_primitive(const Primitive& primitive, const Box& bounds, Name material);

/// The smoothing angle that it starts with.
float smooth_angle_of(const Primitive& primitive);

}  // namespace trowel
