#pragma once

#include "engine/commands/components.h"
#include "engine/document/document.h"
#include "engine/geometry/places.h"
#include "engine/map/mesh_variants.h"

namespace trowel {

// Edits to `Selection::corners`, in every selected brush and mesh that has a vertex there. If one shape refuses, the
// whole step fails, so that shared corners never come apart.

/// Transforms the same selection time and again, as a drag does. After the first few, a step on a large mesh costs
/// only what moves.
class CornerMover {
public:
    /// `map` has to outlive it.
    CornerMover(const Map& map, Selection selection);

    /// The corners stay selected in their new places, but for those that have melted into an edge or face.
    Result<Step> step(const Transform& transform, const EditOptions& options);
    /// Whether a step that fails would work if the brushes were meshes.
    bool would_suit_meshes(const Transform& transform) const;

private:
    const Map& map_;
    Selection selection_;
    std::vector<ChosenParts> shapes_;
    std::map<NodeRef, MeshVariants> meshes_;
};

/// One step of a CornerMover.
Result<Step> transform_corners_step(const Map& map, const Selection& selection, const Transform& transform,
                                    const EditOptions& options);

/// Pulls a new corner out of the selected shapes that have `from` on their surface, and selects it.
Result<Step> add_corner_step(const Map& map, const Selection& selection, const Vec3& from, const Vec3& to,
                             const EditOptions& options);

/// A brush closes over the gap. A mesh loses its selected faces, else those on its selected edges or vertices.
Result<Step> delete_corners_step(const Map& map, const Selection& selection);

/// With no corners selected, it snaps them all. A brush that cannot be snapped is left as it is, and named.
Result<Step> snap_corners_step(const Map& map, const Selection& selection, double step, const EditOptions& options);

struct Bevel {
    double width = 8;
    int segments = 1;
    bool vertices = false;  ///< Cuts off the corners rather than the edges between them.
};

/// With no corners selected, it bevels the whole of each shape.
Result<Step> bevel_step(const Map& map, const Selection& selection, const Bevel& bevel);

/// Commits `step` if there is one, with the faces that are marked for it fitted to hotspots again.
Status commit_reshaped(Document& document, Result<Step> step);

}  // namespace trowel
