#pragma once

// The round brush of the sculpt and paint tools: its shape, and the vertices that it reaches. What it writes there is
// elsewhere.

#include "engine/commands/command.h"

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

/// A face has to lean towards the brush by more than this cosine, so that a stroke on a floor leaves its walls alone.
constexpr double least_facing = 0.05;

/// How many times as fast as it paints the brush blurs, for differences that are mostly small.
constexpr double blur_pace = 4;

/// The parameters of a command that has a mask, and of one that touches the brush to a point, each followed by `more`.
std::vector<Param> mask_params(std::vector<Param> more);
std::vector<Param> dab_params(std::vector<Param> more);
Mask mask_in(const Args& args);
/// Also checks that "normal" has a length.
Result<RoundBrush> brush_in(const Args& args);
/// The names that commands have for the kinds of mask, in their order.
std::vector<std::string> mask_names();
/// Where in `names` the argument's text is.
int choice_in(const Args& args, std::string_view name, const std::vector<std::string>& names);

/// The brushes, meshes and terrains that can be edited and may be in reach, selected or not.
std::vector<NodeRef> nodes_under(const Document& document, const Vec3& center, double radius);

/// Whether a stroke is meant for this node, or for this face: the selection, or with none anything.
bool is_aimed_at(const Document& document, NodeRef ref, std::optional<uint32_t> face = {});

/// Calls `visit(i, j, distance)` for the points in reach. On terrain the brush is measured from above.
void for_each_point_under(const Terrain& terrain, const Vec3& center, double radius,
                          const std::function<void(int, int, double)>& visit);

/// A corner of a face, or a point of its displacement's grid.
struct SurfacePoint {
    FaceRef face;
    uint32_t index = 0;
    bool aimed_at = true;  ///< False if it only shares its place with one that is, and has to stay joined to that.
};

/// All the points at one place. At least one is aimed at.
struct BrushSpot {
    Vec3 position;
    double weight = 1;
    std::vector<SurfacePoint> points;
};

/// What the brush reaches from `center`, on a surface with this normal: the selection, or with none whatever can be
/// edited. Faces that look away from it, such as a thin wall's other side, are passed over.
std::vector<BrushSpot> spots_under(const Document& document, const RoundBrush& brush, const Vec3& center,
                                   const Vec3& normal);

/// All the points of these faces that `mask` accepts.
std::vector<BrushSpot> spots_of(const Map& map, std::span<const FaceRef> faces, const Mask& mask);

/// The points of the same face that an edge joins to point `index`.
std::vector<uint32_t> points_around(const Face& face, bool is_grid, uint32_t index);

/// The grid that the face is drawn as, if any. A mesh's faces have none.
const Displacement* grid_of(const Node& node, const Face& face);

}  // namespace trowel
