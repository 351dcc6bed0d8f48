#pragma once

#include "engine/document/document.h"
#include "engine/geometry/transforms.h"

namespace trowel {

class CornerMover;

enum class Motion { move, rotate, scale, shear, flip };

/// A transform with what the user meant by it, which names the undo step and decides what textures do.
struct Transformation {
    Motion motion = Motion::move;
    Transform transform;
    bool copies = false;  ///< Acts on a copy of the objects, which becomes the selection.

    bool is_identity() const { return transform.only_moves() && transform.translation == Vec3(0); }
};

/// Acts on the selected corners if there are any, else on the selected objects, whose bounds are `bounds`.
/// `map` and `selection` are the document's from before any preview. Fails rather than spoil a brush or leave the
/// world. A drag passes the same `corners` for each of its steps.
Result<Step> transform_step(const Document& document, const Map& map, const Selection& selection, const Box& bounds,
                            const Transformation& change, CornerMover* corners = nullptr);

/// Commits that step. With `merges`, such steps in quick succession are one.
Status transform_selection(Document& document, const Transformation& change, bool merges = false);
/// Lets Repeat do it again.
void note_for_repeat(Document& document, const Transformation& change);

/// The selection's bounds with each point entity as its origin alone. Turns go about the centre of these, since an
/// entity's own box does not turn with it.
Box turning_bounds(const Document& document);

/// A quarter turn or flip of the selection that keeps it on the grid.
Status turn_selection(Document& document, Motion motion, const Mat3& linear);

}  // namespace trowel
