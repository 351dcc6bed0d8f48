#pragma once

#include "engine/core/result.h"
#include "engine/geometry/polygons.h"

namespace trowel {

/// No cut makes a piece thinner than this, and brushes that overlap by less only touch.
constexpr double sliver_thickness = 0.01;

/// Where a brush lies. The front of a plane is the side that its normal points to.
enum class Where { front, both, back };

/// A sliver that reaches across `plane` does not count.
Where side_of(const Polygons& brush, const Plane& plane);

/// The least depth of a convex shape below one of its faces.
double thickness(const Polygons& brush);

/// Whether `part`, cut from `whole`, is too thin to keep. A brush that is itself that thin can still be cut.
bool is_sliver(const Polygons& part, const Polygons& whole);

/// What is wanted of one side of a cut.
enum class Half {
    dropped,
    rough,  ///< Closed, but not checked, which saves most of the time on a shape that is only cut again.
    sound,  ///< A valid brush, and no sliver.
};

struct Blade {
    Plane plane;
    Half front = Half::sound, back = Half::sound;
    /// The new faces look like this face of this shape; without one, like the brush's most nearly parallel face.
    const Polygons* tool = nullptr;
    const Face* tool_face = nullptr;
};

struct Halves {
    Where where = Where::both;  ///< Otherwise the brush counts as wholly on that side, and both halves are empty.
    Polygons front, back;       ///< The new face is the last of a rough one.
};

/// Cuts a convex brush that has no displacement. Old corners keep their exact values, and the halves share the new
/// ones. Faces keep their looks, and painted ones their picture. Only a half that would not be valid otherwise
/// leaves out corners, and only those that all but lie on its surface.
Result<Halves> split_brush(const Polygons& brush, const Blade& blade);

}  // namespace trowel
