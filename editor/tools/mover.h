#pragma once

#include "editor/tools/drag.h"

namespace trowel {

/// Holds a move to a line along `direction`, or to the plane square to it.
struct Rail {
    Vec3 direction;
    bool is_plane = false;

    bool operator==(const Rail&) const = default;
};

/// Turns pointer movement into an offset: along a locked axis, else on a rail, else vertically, else over the ground or
/// a 2D view's plane. When the constraint changes it carries on from where it is, with no jump.
class Slider {
public:
    Slider(const Pointer& press, const Vec3& grabbed, const std::optional<Rail>& rail = {})
        : grabbed_(grabbed), last_(press), fixed_rail_(rail) {}

    /// Unsnapped. A pointer past the horizon changes nothing.
    Vec3 follow(const Pointer& pointer, bool vertical);
    /// What the last `follow` kept to.
    const Rail& rail() const { return rail_; }

private:
    std::optional<Vec3> point_under(const Pointer& pointer) const;

    Vec3 grabbed_;
    Pointer last_;
    std::optional<Rail> fixed_rail_;
    Rail rail_{};
    Vec3 base_{0}, offset_{0};
    std::optional<Vec3> anchor_;
};

/// The move that a drag asks for, by the rules that all moves share: modifiers, axis locks, the grid, snapping to
/// geometry and typed distances.
class Mover {
public:
    /// `grabbed` is the point held. It is also the one that snaps to geometry, unless `corner` is given.
    Mover(const Workspace& workspace, const Pointer& press, const Vec3& grabbed, const std::optional<Rail>& rail = {},
          const std::optional<Vec3>& corner = {});

    /// Snaps the distance, or with `snaps_position` the place where the corner ends up.
    Vec3 follow(const Pointer& pointer, bool snaps_position = false);
    /// The offset `by`, as a line for each axis and a label.
    void draw(Overlay& overlay, const Vec3& by) const;
    static std::vector<Hint> hints();

private:
    const Workspace& workspace_;
    Vec3 grabbed_, corner_;
    bool free_;
    Slider slider_;
    Mat3 axes_;
    std::optional<Vec3> snapped_to_;
};

/// The turn that a drag asks for: about the locked axis if there is one, in steps, or as typed.
class Turner {
public:
    /// `grabbed` is the point of the ring that is held.
    Turner(const Workspace& workspace, Pointer press, const Vec3& pivot, const Vec3& axis, const Vec3& grabbed,
           double angle_step);

    /// Degrees about `axis()`.
    double follow(const Pointer& pointer);
    const Vec3& axis() const { return axis_; }
    void draw(Overlay& overlay, double degrees) const;
    static std::vector<Hint> hints();

private:
    const Workspace& workspace_;
    Pointer press_;
    Vec3 pivot_, own_axis_, axis_, arm_;
    double angle_step_, dragged_ = 0;
};

}  // namespace trowel
