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
    NodeRef ref = root;
    uint32_t face = 0, corner = 0;  ///< That face, and which of its corners a vertex is or an edge starts at.

    bool is_in(const Places& places) const;
};

/// Boxes around runs of a large mesh's faces, so that looking for handles passes over most of them.
class FaceRuns {
public:
    static constexpr uint32_t length = 64;

    std::span<const Box> of(const Map& map, NodeRef ref);

private:
    struct Entry {
        NodePtr node;
        std::vector<Box> boxes;
    };
    std::map<NodeRef, Entry> entries_;
};

/// The handles of one kind that one view shows.
class CornerHandles {
public:
    /// With `picker`, a 3D view neither shows nor picks those of a mesh that the selected objects cover.
    CornerHandles(const Map& map, const Selection& selection, Component kind, const View& view,
                  FaceRuns* runs = nullptr, Picker* picker = nullptr)
        : map_(map), selection_(selection), kind_(kind), view_(view), runs_(runs), picker_(picker) {}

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
    /// Visits each handle that acts as one with the one at `place`: those at the same place, and in a 2D view the
    /// vertices or edges right behind it.
    void for_each_stacked(const Vec3& place, const Visit& visit) const;
    /// Whether `point`, which is on `handle`, is not covered.
    bool in_sight(const CornerHandle& handle, const Vec3& point) const;

    /// Draws the handles in `volume`: as specks if they would hide the shapes, and not at all if even that is slow.
    /// Returns whether they are drawn in full.
    bool draw(Overlay& overlay, const std::vector<Plane>& volume, const Places& passed_over) const;

    bool skips_large_meshes = false;  ///< For while they change on every frame.

private:
    void for_each(const std::function<bool(const Box&)>& wanted, const Visit& visit) const;
    bool skips(NodeRef ref) const;

    const Map& map_;
    const Selection& selection_;
    Component kind_;
    View view_;
    FaceRuns* runs_;
    Picker* picker_;
};

/// The selected handles of one kind, without any that another command has done away with.
class ChosenHandles {
public:
    ChosenHandles(const Map& map, const Selection& selection, Component kind);

    /// Where the handles are.
    const Places& places() const { return places_; }
    /// The handles, but for those at `left_out`.
    Picks picks(const Places& left_out = Places()) const;
    bool any_on_mesh() const { return any_on_mesh_; }
    /// Those that `shown` finds covered are drawn faintly.
    void draw(Overlay& overlay, const CornerHandles& shown, Ink ink = Ink::chosen) const;

private:
    struct Part {
        NodeRef ref;
        uint32_t face;
        uint32_t size;  ///< How many of the corners of `picks_` it has.
    };

    void for_each(const std::function<void(const CornerHandle&)>& visit) const;

    Component kind_;
    Picks picks_;
    std::vector<Part> parts_;
    Places places_;
    std::vector<Vec3> loose_;  ///< Selected corners of no whole edge or face.
    bool any_on_mesh_ = false;
};

/// Marks a vertex, edge or face: its extent, but not its handle.
void outline_component(Overlay& overlay, std::span<const Vec3> corners, Ink ink);

/// Where the pointer would put a point between two ends: in the middle or on the grid, whichever is nearer.
Vec3 point_on_edge(const Pointer& pointer, const Vec3& from, const Vec3& to, double step);

/// The grid point nearest to `hit`, in its plane, if that is still on the surface.
std::optional<Vec3> grid_point_on_face(const Workspace& workspace, const Pointer& pointer, const Hit& hit);

/// What the view shows within `pixels` of the pointer, across and down.
std::vector<Plane> volume_around(const Pointer& pointer, double pixels);

}  // namespace trowel
