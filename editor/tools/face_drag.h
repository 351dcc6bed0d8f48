#pragma once

#include "editor/tools/drag.h"

namespace trowel {

struct FaceGrip {
    FaceRef face;
    Vec3 point;
};

/// The face of a selected brush that Shift+drag would take: the one under the pointer, or just outside the silhouette
/// the one behind it. In 2D, the side whose edge is nearest.
std::optional<FaceGrip> find_face_grip(const Workspace& workspace, const Pointer& pointer);

/// The gripped face, and then the faces of other selected brushes that move with it.
std::vector<FaceRef> coincident_faces(const Document& document, FaceRef gripped, bool opposed_too);

/// Resizes, or with Ctrl extrudes or splits, with Ctrl+Alt adds a prism, and with Alt carries the face.
std::unique_ptr<Drag> start_dragging_face(Workspace& workspace, const Pointer& press, const FaceGrip& grip);

}  // namespace trowel
