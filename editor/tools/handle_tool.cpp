#include "editor/tools/handle_tool.h"

#include <algorithm>

#include "editor/tools/snapping.h"

namespace trowel {
namespace {

constexpr double line_reach = 7, ring_radius = 88;

}  // namespace

Vec3 toward_viewer(const View& view, const Vec3& point) {
    return view.is_3d() && view.eye() != point ? glm::normalize(view.eye() - point) : -view.forward();
}

std::vector<Handle> ring_handles(const View& view, double pixel, const Vec3& pivot, const Mat3& axes) {
    std::vector<Handle> rings;
    const double radius = ring_radius * pixel * view.units_per_pixel(pivot);
    const Vec3 toward = toward_viewer(view, pivot);
    for (int axis = 0; axis < 3; ++axis) {
        if (!view.is_3d() && std::abs(glm::dot(axes[axis], toward)) < 0.01) continue;
        Overlay circle;
        circle.arc(pivot, axes[axis], axes[(axis + 1) % 3] * radius, 360, Ink::handle);
        Handle& ring = rings.emplace_back(Handle{axis, axis_ink(axis)});
        // Without their far sides, the three rings read as a ball.
        for (const Overlay::Line& part : circle.lines)
            if (glm::dot(part.from - pivot, toward) > -0.3 * radius) ring.lines.push_back({part.from, part.to});
    }
    return rings;
}

std::optional<HandleTool::Grip> HandleTool::grip_under(const Pointer& pointer) const {
    std::optional<Grip> best;
    std::pair least(3, infinity);
    const auto offer = [&](int rank, double distance, const Grip& grip) {
        if (std::pair(rank, distance) >= least) return;
        least = {rank, distance};
        best = grip;
    };
    for (const Handle& handle : handles(pointer.view, pointer.pixel)) {
        if (const double pixels = handle.dot ? pixels_from(pointer, *handle.dot) : infinity; pixels <= pick_radius)
            offer(0, pixels, {handle.id, *handle.dot, false});
        for (const auto& [from, to] : handle.lines)
            if (const double pixels = pixels_from(pointer, from, to); pixels <= line_reach)
                offer(1, pixels, {handle.id, nearest_on(from, to, pointer.ray()), false});
        if (const std::optional<Vec3> point = hit_patch(pointer.ray(), handle.patch))
            offer(2, glm::distance(*point, pointer.ray().origin), {handle.id, *point, true});
    }
    return best;
}

std::unique_ptr<Drag> HandleTool::start_drag(const Pointer& press) {
    const std::optional<Grip> grip = grip_under(press);
    dragging_ = true;
    if (!grip) return nullptr;
    hot_ = grip->id;
    return drag_handle(grip->id, grip->point, press);
}

bool HandleTool::click(const Pointer& pointer) {
    // A slip on a handle should not select what lies behind it.
    const std::optional<Grip> grip = grip_under(pointer);
    return grip && !grip->is_on_patch;
}

void HandleTool::draw(Overlay& overlay, const View& view, double pixel) const {
    for (const Handle& handle : handles(view, pixel)) {
        const bool is_hot = hot_ == handle.id;
        if (dragging_ && !is_hot) continue;
        const Ink ink = is_hot ? Ink::hot : handle.ink;
        for (const auto& [from, to] : handle.lines) overlay.lines.push_back({from, to, ink});
        if (!handle.patch.empty() && (handle.fill != Handle::Fill::hidden || (is_hot && !dragging_)))
            overlay.patches.push_back({handle.patch, ink, handle.fill == Handle::Fill::solid});
        if (handle.dot) overlay.dots.push_back({*handle.dot, ink, is_hot ? 5.0f : 4.0f});
    }
}

std::vector<Hint> HandleTool::hover(const Pointer& pointer, Overlay&) const {
    const std::optional<Grip> grip = grip_under(pointer);
    if (!grip) return {};
    hot_ = grip->id;
    return hints_for(grip->id);
}

}  // namespace trowel
