#pragma once

// A displacement, a mesh and a terrain as the sculpt brush sees them all: points that can be moved.

#include "engine/document/document.h"

namespace trowel {

/// It refers to the node that it was made from, whose points are its `start`.
class Sheet {
public:
    using Edge = std::array<uint32_t, 2>;

    virtual ~Sheet() = default;

    virtual Vec3 start(uint32_t point) const = 0;
    /// At the start.
    virtual Vec3 normal(uint32_t point) const = 0;
    virtual Vec3 position(uint32_t point) const = 0;
    virtual void move(uint32_t point, const Vec3& to) = 0;
    /// Whether an edge at this point has lost its length since the start, or a face its area.
    virtual bool has_collapsed(uint32_t /*point*/) const { return false; }
    /// Appends the points that an edge joins to this one.
    virtual void around(uint32_t point, std::vector<uint32_t>& out) const = 0;
    virtual bool on_border(uint32_t point) const = 0;
    /// Calls `visit(point, distance)` for those that started in reach.
    virtual void for_each_near(const Vec3& center, double radius,
                               const std::function<void(uint32_t, double)>& visit) const;
    /// `last`, which is its node or what this gave before, with the points as they are now.
    virtual NodePtr written(const NodePtr& last) = 0;
    /// Removes or restores the cell that starts at this point, if it can have holes. Says whether that changed it.
    virtual bool set_hole(uint32_t /*point*/, bool /*open*/) { return false; }

    /// Visits the edges of its border that started in or near `box`.
    void for_each_border_edge(const Box& box, const std::function<void(const Edge&)>& visit);

    NodeRef ref = root;            ///< For a part of a prefab, the instance.
    std::optional<uint32_t> face;  ///< Of a displacement.
    std::optional<Vec3> axis;      ///< The one direction that its points can move in. A mesh has none.

protected:
    virtual uint32_t point_count() const = 0;
    virtual std::vector<Edge> find_border() const = 0;

private:
    std::optional<std::vector<Edge>> border_;
    BoxTree border_index_;
};

/// One for each displacement of a brush, one for a mesh or terrain, and those of all that an instance brings in.
std::vector<std::unique_ptr<Sheet>> sheets_of(const Scene& scene, NodeRef ref);

}  // namespace trowel
