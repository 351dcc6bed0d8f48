#pragma once

// What the editor shows and picks for nodes that have no surfaces of their own: point entities, lost instances and
// scatter sets.

#include "engine/surfaces/mesher.h"

namespace trowel {

/// What `mesh_node` gives, or boxes that stand in for such a node where it has no model to show. A scatter set's parts
/// are its placements.
void mesh_for_editor(const Node& node, const MapHeader& header, const Project& project, Surfaces& out,
                     Parts parts = {});

/// The same, and the shapes of the node's models: what a volume is tested against.
void mesh_for_volumes(const Node& node, const MapHeader& header, const Project& project, Surfaces& out,
                      Parts parts = {});

/// Of all that the editor shows for the node.
Box editor_bounds(const Node& node, const Project& project);
Box placement_bounds(const Scatter& scatter, const Project& project, uint32_t index);

struct ModelHit {
    double distance = infinity;
    Vec3 normal{0};
};

/// Where `ray` first meets the model of an entity, or of the placement numbered `part`.
std::optional<ModelHit> hit_model(const Node& node, const Project& project, uint32_t part, const Ray& ray);

}  // namespace trowel
