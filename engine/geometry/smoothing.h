#pragma once

#include "engine/geometry/polygons.h"

namespace trowel {

/// Comparisons between faces. The format shades a mesh flat if it needs more than it is allowed.
struct SmoothingBudget {
    uint64_t needed = 0, allowed = 0;

    bool exceeded() const { return needed > allowed; }
};

/// Which faces meet at each vertex of a mesh, and where they face: all that its smooth normals are made from.
class Smoothing {
public:
    explicit Smoothing(const Polygons& shape);

    /// Follows a move of these faces' corners. The indices must be as they were.
    void update(const Polygons& shape, std::span<const uint32_t> faces);

    /// Each once, in rising order.
    std::span<const uint32_t> faces_at(uint32_t vertex) const {
        return {faces_.data() + starts_[vertex], counts_[vertex]};
    }
    /// Zero for a face without area.
    const Vec3& normal(uint32_t face) const { return normals_[face]; }
    /// Of the face's corner at `vertex`, shared with the faces there whose normals are within that cosine of its own.
    Vec3 normal_at(uint32_t face, uint32_t vertex, double least_cosine) const;
    const SmoothingBudget& budget() const { return budget_; }

private:
    /// Returns whether the face has gained or lost its area.
    bool measure(const Polygons& shape, uint32_t face);
    void count_comparisons(const Polygons& shape);

    std::vector<uint32_t> starts_, counts_, faces_;
    std::vector<Vec3> areas_, normals_;
    SmoothingBudget budget_;
};

/// It costs what the mesh has corners.
SmoothingBudget smoothing_budget(const Polygons& shape);

/// For `Smoothing::normal_at`. Faces at exactly this angle are smoothed too.
double smoothing_cosine(double degrees);

}  // namespace trowel
