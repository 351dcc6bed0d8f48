#pragma once

#include "editor/tools/overlay.h"
#include "engine/commands/corners.h"

namespace trowel {

/// A vertex, edge or face of a selected shape. Handles are worked out from the map whenever they are needed, so none
/// can outlive what it stands for.
struct CornerHandle {
    Vec3 at;  ///< The middle of its corners.
    std::span<const Vec3> corners;
    bool in_front = true;  ///< It was found on a face that looks at the eye.

    bool is_in(const Places& places) const;
};

/// The handles of one kind that one view shows.
class CornerHandles {
public:
    CornerHandles(const Map& map, const Selection& selection, Component kind, const View& view)
        : map_(map), selection_(selection), kind_(kind), view_(view) {}

    /// Each of these visits a handle once for every face that it is on. `visit` returns false to stop.
    using Visit = std::function<bool(const CornerHandle&)>;
    void for_each_in(const std::vector<Plane>& volume, const Visit& visit) const;
    void for_each_within(const Box& box, const Visit& visit) const;
    /// Those of the shapes that come within `pixels` of the pointer, however far off their own middles are.
    void for_each_around(const Pointer& pointer, double pixels, const Visit& visit) const;

    /// Where the handle within reach of the pointer is, leaving out those in `passed_over`.
    std::optional<Vec3> nearest(const Pointer& pointer, const Places& passed_over = Places()) const;
    /// The two ends of the edge under the pointer, of those in front. The kind has to be `edge`.
    std::optional<std::array<Vec3, 2>> edge_under(const Pointer& pointer) const;
    /// The corners of each handle that acts as one with the one at `place`: those at the same place, and in a 2D view
    /// the vertices or edges right behind it.
    std::vector<std::vector<Vec3>> stack_at(const Vec3& place) const;

    /// Draws the handles in `volume`: as specks if they would hide the shapes, and not at all if even that is slow.
    /// Returns whether they are drawn in full.
    bool draw(Overlay& overlay, const std::vector<Plane>& volume, const Places& chosen) const;
    /// Draws only the edges or faces that are `chosen`, as many as is quick.
    void draw_chosen(Overlay& overlay, const Places& chosen) const;

private:
    void for_each(const std::function<bool(const Box&)>& wanted, const Visit& visit) const;

    const Map& map_;
    const Selection& selection_;
    Component kind_;
    View view_;
};

/// Marks a vertex, edge or face: its extent, but not its handle.
void outline_component(Overlay& overlay, std::span<const Vec3> corners, Ink ink);

/// What the view shows within `pixels` of the pointer, across and down.
std::vector<Plane> volume_around(const Pointer& pointer, double pixels);

}  // namespace trowel
