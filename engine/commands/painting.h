#pragma once

// Blend materials, and the weights and colours that are painted on faces and terrain.

#include "engine/commands/round_brush.h"
#include "engine/map/mesh_variants.h"

namespace trowel {

/// These let `change` alter a face's blend. One with no material is none. Numbers at their defaults are not stored.
Face blended(Face face, const std::function<void(Blend&)>& change);
Step blend_step(const Map& map, std::span<const FaceRef> faces, const std::function<void(Blend&)>& change);

enum class Channel { blend, color };

struct Paint {
    Channel channel = Channel::blend;
    Color value{1};  ///< In linear light, with the blend weight as alpha. Only the channel's part is used.
    /// The blend that a plain face with this material becomes when weight is painted on it. May be empty.
    std::function<Blend(Name)> blend_for;
};

/// What is painted at a point of a face.
Color paint_at(const Node& node, const Face& face, uint32_t index);

/// Paints on a copy of a map. The points of a spot end up with one value. Weights go only on blends, and colours
/// not on displacements, which the format gives none.
class Painter {
public:
    /// `before` outlives it.
    explicit Painter(const Scene& before) : index_(before.index()), map_(before.map()) {}

    /// Moves each spot towards the paint by `amount` times its weight, where 1 is from none to full.
    void apply(std::span<const BrushSpot> spots, const Paint& paint, double amount);
    /// The same, towards the mean of its neighbours.
    void blur(std::span<const BrushSpot> spots, Channel channel, double amount);
    /// The nodes that have changed since the last call.
    Edit take_edit();

private:
    const Face& face(FaceRef ref) const;
    FaceExtras& extras_to_change(FaceRef ref);
    Color value_at(FaceRef ref, uint32_t index) const { return paint_at(map_.node(ref.node), face(ref), index); }
    void set(const SurfacePoint& point, Channel channel, const Color& value);
    void make_blend(FaceRef ref, const Blend& blend);
    std::vector<SurfacePoint> takers(const BrushSpot& spot, Channel channel) const;
    void move(std::span<const SurfacePoint> points, Channel channel, const Color& target, double distance);
    void follow_coarser_borders();

    const BoxTree& index_;
    Map map_;                      ///< Up to the last `take_edit`.
    std::map<FaceRef, Face> wet_;  ///< Changed since then. Nothing else shares their extras.
    std::map<NodeRef, MeshSuccession> versions_;
};

/// Cuts the selected faces along a grid of this size, so that they have vertices to hold paint. Brushes become meshes.
Result<Step> subdivide_step(const Map& map, const Selection& selection, double size);

void add_painting_commands(CommandTable& table);

}  // namespace trowel
