#pragma once

#include <glm/mat4x4.hpp>

#include <vector>

#include "engine/geometry/space.h"

namespace trowel {

enum class ViewKind { perspective, top, front, side };

/// Where the grid lies. Drawing, moving, nudging and the 2D views follow it.
struct Workplane {
    Vec3 origin{0};
    Mat3 axes{1};  ///< Right-handed unit columns, the second of which is the plane's normal.

    Vec3 local(const Vec3& point) const { return (point - origin) * axes; }
    Transform to_world() const { return {axes, origin}; }
    bool operator==(const Workplane&) const = default;
};

/// Where all the panes look. The 2D views share one centre and zoom, and so the axes that they have in common.
struct Camera {
    Vec3 position{260, 220, 380};
    double yaw = 0.6;  ///< Radians. 0 looks along -Z, and positive turns left.
    double pitch = -0.42;
    double lens = 1;  ///< Magnification.
    Vec3 center{0};
    double zoom = 1;  ///< Pixels a unit.
    Workplane workplane;

    Vec3 forward() const;
    Vec3 right() const;
    bool operator==(const Camera&) const = default;
};

/// What one pane shows. Pixels count from its top left corner.
struct View {
    static constexpr double near_distance = 2;

    ViewKind kind = ViewKind::perspective;
    Camera camera;
    Vec2 size{800, 600};

    bool is_3d() const { return kind == ViewKind::perspective; }
    Vec3 forward() const;
    Vec3 right() const;
    Vec3 up() const { return glm::cross(right(), forward()); }
    /// In 2D, a point far back from the centre.
    Vec3 eye() const;
    /// In 3D, how many pixels a unit covers at a distance of one unit.
    double focal_length() const;
    double units_per_pixel(const Vec3& at) const;

    Ray ray(const Vec2& pixel) const;
    /// Nothing for a point behind the camera.
    std::optional<Vec2> project(const Vec3& point) const;
    /// The part of a line that is in the pane, or close to it.
    std::optional<std::array<Vec2, 2>> project(Vec3 from, Vec3 to) const;
    /// The volume seen through the rectangle with these corners lies behind all the planes.
    std::vector<Plane> volume(const Vec2& corner, const Vec2& opposite) const;
    std::vector<Plane> volume() const { return volume(Vec2(0), size); }
    /// To OpenGL's clip space, from positions relative to `origin`.
    glm::dmat4 clip_matrix() const;
    Vec3 origin() const { return is_3d() ? camera.position : camera.center; }

    bool operator==(const View&) const = default;
};

/// Whether some of `box` may be behind all `planes`.
bool may_see(const std::vector<Plane>& planes, const Box& box);

/// `camera`, moved and zoomed but not turned, so that `box` fills a pane of this size.
Camera framing(Camera camera, const Box& box, const Vec2& pane_size);

}  // namespace trowel
