#pragma once

#include "engine/document/document.h"

namespace trowel {

// What the commands that cut brushes into other brushes share.

/// Why an object is left as it is.
enum class Obstacle : uint8_t { none, displacement, flaw, mesh, too_uneven, too_thin, too_twisted };

/// `node` is a brush or a mesh.
Obstacle obstacle_to_cutting(const Node& node);

/// What becomes of one brush or mesh.
struct Recut {
    NodeRef ref = root;
    std::optional<std::vector<Polygons>> pieces;  ///< Nothing leaves it as it is, and none remove it.
    Obstacle obstacle = Obstacle::none;
};

/// One for each brush and mesh in the selected objects that is neither hidden nor locked.
std::vector<Recut> selected_shapes(const Map& map, const Selection& selection);

/// Sentences that count the obstacles, or nothing.
std::string describe_obstacles(std::span<const Recut> recuts);

/// A brush's first piece keeps its id, and the others go beside it. The pieces are added to `selection`.
Step recut_step(std::string label, const Map& map, const Selection& selection, std::vector<Recut> recuts);

/// Adds `brush` to `parent` and selects it. It takes no displacement from the faces that it looks like.
Step new_brush_step(std::string label, const Map& map, const Selection& selection, NodeRef parent, Polygons brush);

/// Puts `sentence` before the step's remark.
Step remarking(std::string_view sentence, Step step);

}  // namespace trowel
