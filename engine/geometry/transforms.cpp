#include "engine/geometry/transforms.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace trowel {

Transform about(const Vec3& pivot, const Mat3& linear) {
    return {linear, pivot - linear * pivot};
}

Mat3 scaling(const Vec3& factors, const Mat3& axes) {
    return Mat3(axes[0] * factors.x, axes[1] * factors.y, axes[2] * factors.z) * glm::transpose(axes);
}

Mat3 shearing(const Vec3& normal, const Vec3& by) {
    return Mat3(1) + glm::outerProduct(by - normal * glm::dot(by, normal), normal);
}

Mat3 mirroring(const Vec3& normal) {
    return Mat3(1) - glm::outerProduct(normal * 2.0, normal);
}

bool is_rigid(const Mat3& linear) {
    const Mat3 error = glm::transpose(linear) * linear - Mat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-12;
}

Box transformed(const Box& box, const Transform& transform) {
    Box result;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) result.add(transform(box.corner(corner)));
    return result;
}

Transform turn_on_grid(const Box& bounds, const Mat3& linear, double grid) {
    for (int column = 0; column < 3; ++column)
        if (std::abs(linear[column][major_axis(linear[column])]) != 1) return about(bounds.center(), linear);
    // Something thinner than a cell would jump to the cell's far side, so it goes by a finer grid.
    double span = 0;
    for (int axis = 0; axis < 3; ++axis)
        if (linear[axis][axis] != 1) span = std::max(span, bounds.size()[axis]);
    while (grid > 0.125 && grid > span + weld_tolerance) grid /= 2;
    // The cells around it go onto whole cells. Where they cannot share a centre, truncating leans one way on this turn
    // and the other way on the next, which a rounded pivot would not.
    const Box cells{glm::floor(bounds.min / grid + 1e-9), glm::ceil(bounds.max / grid - 1e-9)};
    const Box turned = transformed(cells, {linear});
    return {linear, (cells.min + glm::trunc((cells.size() - turned.size()) / 2.0) - turned.min) * grid};
}

}  // namespace trowel
