#pragma once

#include "engine/geometry/space.h"

namespace trowel {

/// Keeps noise such as 15.999999999999998 out of saved maps.
template <class Vector>
Vector denoised(const Vector& v) {
    const Vector rounded = glm::round(v * 1e6) / 1e6 + 0.0;
    return glm::mix(v, rounded, glm::lessThan(glm::abs(v - rounded), Vector(1e-9)));
}

}  // namespace trowel
