#pragma once

#include "engine/geometry/space.h"

namespace trowel {

/// Applies `linear` with `pivot` staying where it is.
Transform about(const Vec3& pivot, const Mat3& linear);

/// Stretches by `factors` along the columns of `axes`, which are unit vectors square to each other.
Mat3 scaling(const Vec3& factors, const Mat3& axes = Mat3(1));
/// Slides each point by `by` for every unit that it lies along `normal`. The part of `by` along `normal` is ignored.
Mat3 shearing(const Vec3& normal, const Vec3& by);
Mat3 mirroring(const Vec3& normal);

/// Whether it only turns or mirrors.
bool is_rigid(const Mat3& linear);

Box transformed(const Box& box, const Transform& transform);

/// Applies a quarter turn or a flip to something with these bounds, keeping it in place as far as the grid allows.
/// What was on the grid stays on it, and four turns or two flips bring it back exactly.
Transform turn_on_grid(const Box& bounds, const Mat3& linear, double grid);

}  // namespace trowel
