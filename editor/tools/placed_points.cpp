#include "editor/tools/placed_points.h"

#include "editor/tools/snapping.h"

namespace trowel {

Spot spot_under(const Workspace& workspace, const Pointer& pointer, const Box& around) {
    const Vec3 at = point_under(workspace, pointer);
    if (pointer.view.is_3d()) return {at, footing_under(workspace, pointer).normal};
    const Vec3 towards = -pointer.view.forward();
    const Vec3 nearest = glm::mix(around.min, around.max, glm::greaterThan(towards, Vec3(0)));
    return dragged_to({nearest}, {at, towards, pointer.view.kind});
}

Spot dragged_to(const Spot& spot, Spot target) {
    if (target.view == ViewKind::perspective) return target;
    // In two steps, which are exact along a world axis.
    target.at -= target.normal * glm::dot(target.at, target.normal);
    target.at += target.normal * glm::dot(spot.at, target.normal);
    return target;
}

std::optional<size_t> spot_near(std::span<const Spot> spots, const Pointer& pointer) {
    std::optional<size_t> nearest;
    double least = pick_radius;
    for (size_t k = 0; k < spots.size(); ++k) {
        if (const double pixels = pixels_from(pointer, spots[k].at); pixels <= least) {
            least = pixels;
            nearest = k;
        }
    }
    return nearest;
}

double pixels_from_outline(std::span<const Vec3> corners, const Pointer& pointer) {
    double least = infinity;
    for (size_t k = 0; k < corners.size(); ++k)
        least = std::min(least, pixels_from(pointer, corners[k], corners[(k + 1) % corners.size()]));
    return least;
}

void draw_ghost(Overlay& overlay, const Polygons& brush, const View& view, Ink ink) {
    for (const Face& face : brush.faces) {
        const Vec3 to_eye = view.is_3d() ? view.eye() - brush.corner(face, 0) : -view.forward();
        if (glm::dot(brush.area_normal(face), to_eye) > 0) overlay.patches.push_back({brush.corners(face), ink});
    }
    overlay.edges(brush, ink);
}

ToolDrag::~ToolDrag() {
    if (parts_.cancel) parts_.cancel();
}

void ToolDrag::update(const Pointer& pointer) {
    const Status followed = parts_.follow(pointer);
    refusal_ = followed ? "" : followed.error().message;
}

void ToolDrag::draw(Overlay& overlay) const {
    if (parts_.draw) parts_.draw(overlay);
}

}  // namespace trowel
