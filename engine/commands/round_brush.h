#pragma once

// The round brush of the paint tool: its shape, and the vertices that it reaches. What it writes there is elsewhere.

#include "engine/document/document.h"

namespace trowel {

enum class Falloff { smooth, linear, constant };

/// Keeps a brush or a fill to some of the ground.
struct Mask {
    enum Kind { none, flatter, steeper, above, below };

    Kind kind = none;
    double limit = 0;  ///< Degrees from level, or a height.

    bool accepts(const Vec3& position, const Vec3& normal) const;
};

struct RoundBrush {
    double radius = 64;
    double strength = 3;  ///< Whole changes a second, at the centre.
    Falloff falloff = Falloff::smooth;
    Mask mask;

    /// 1 at the centre and 0 past the rim.
    double weight(double distance) const;
};

/// A corner of a face, or a point of its displacement's grid.
struct SurfacePoint {
    FaceRef face;
    uint32_t index = 0;
    bool aimed_at = true;  ///< False if it only shares its place with one that is, and has to stay joined to that.
};

/// All the points at one place. At least one is aimed at.
struct Spot {
    Vec3 position;
    double weight = 1;
    std::vector<SurfacePoint> points;
};

/// What the brush reaches from `center`, on a surface with this normal: the selection, or with none whatever can be
/// edited. Faces that look away from it, such as a thin wall's other side, are passed over.
std::vector<Spot> spots_under(const Document& document, const RoundBrush& brush, const Vec3& center,
                              const Vec3& normal);

/// All the points of these faces that `mask` accepts.
std::vector<Spot> spots_of(const Map& map, std::span<const FaceRef> faces, const Mask& mask);

/// The points of the same face that an edge joins to point `index`.
std::vector<uint32_t> points_around(const Face& face, bool is_grid, uint32_t index);

/// The grid that the face is drawn as, if any. A mesh's faces have none.
const Displacement* grid_of(const Node& node, const Face& face);

}  // namespace trowel
