#pragma once

// The sheets of a map, joined wherever their borders touch, so that moving a point opens no seam.

#include <set>

#include "engine/commands/sheet.h"

namespace trowel {

/// It looks at a sheet, and at a place on a border, only when first asked about it.
class Ground {
public:
    struct Knot;
    struct Point {
        Sheet* sheet;
        uint32_t index;
        Knot* knot = nullptr;  ///< On a border.
    };
    /// How a point can move without opening a seam.
    struct Freedom {
        bool fixed = false;
        std::optional<Vec3> axis;

        void limit(const Freedom& other);
    };
    /// The border points at one place.
    struct Knot {
        struct Support {
            Sheet* sheet;
            Sheet::Edge edge;
            double along;
        };

        Vec3 start, position;
        std::vector<Point> members;
        std::vector<std::pair<Sheet*, Sheet::Edge>> edges;  ///< Those that end here.
        std::vector<Support> supports;  ///< Edges of coarser borders that pass through it, and that it has to follow.
        std::vector<Knot*> carried;     ///< Those that lie on its edges.
        std::optional<Freedom> freedom;
    };

    /// `before` has to stay as it is. `pins_borders` holds the outer border of all that strokes are aimed at.
    Ground(const Document& before, bool pins_borders) : before_(before), pins_borders_(pins_borders) {}

    std::span<const std::unique_ptr<Sheet>> sheets(NodeRef ref);
    /// Whether strokes are meant for the sheet, or for a mesh with selected faces, for this point of it.
    bool is_aimed_at(const Sheet& sheet, std::optional<uint32_t> index = {});
    Point point(Sheet& sheet, uint32_t index);
    /// A point that follows a coarser border counts as fixed.
    Freedom freedom(const Point& point);
    /// Takes along all that is joined to it.
    void move(const Point& point, const Vec3& to);
    void note_change(Sheet& sheet) { changed_.insert(&sheet); }
    /// The nodes that have changed since the last call.
    Edit take_edit();

private:
    Knot& knot_at(Sheet& sheet, uint32_t index);
    std::array<Knot*, 2> ends_of(const Knot::Support& support);
    /// Whether it is locked or hidden, is in a prefab, or is on a seam round any linked copy of its group.
    bool is_tied(const Point& member);
    Freedom settle(Knot& knot);
    bool is_outer(Sheet& sheet, const Sheet::Edge& edge);
    void for_each_border_edge(const Vec3& from, const Vec3& to,
                              const std::function<void(Sheet&, const Sheet::Edge&)>& visit);

    const Document& before_;
    bool pins_borders_;
    std::unordered_map<NodeRef, std::vector<std::unique_ptr<Sheet>>> sheets_;
    std::unordered_map<NodeRef, std::vector<bool>> chosen_vertices_;  ///< Empty if the mesh has no selected face.
    std::deque<Knot> knots_;
    std::map<std::pair<Sheet*, uint32_t>, Knot*> knot_of_;
    std::set<Sheet*> changed_;
    std::unordered_map<NodeRef, NodePtr> written_;
};

}  // namespace trowel
