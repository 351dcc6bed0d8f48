#pragma once

#include "engine/commands/command.h"
#include "engine/modelling/operations.h"
#include "engine/modelling/primitives.h"

namespace trowel {

// Steps that remodel the selected meshes. What is chosen on a mesh is its faces among `Selection::faces`, else what
// `chosen_components` finds. Brushes are
// passed over. If one mesh refuses, the whole step fails.

using MeshOperation = std::function<Result<Remeshed>(const Topology&, const Components&)>;

/// Does `operation` to each mesh on which something is chosen, and selects what it says.
Result<Step> remesh_step(std::string label, const Map& map, const Selection& selection, const MeshOperation& operation);

/// Of a mesh node. Those of the last few large ones are kept while their nodes live, since each frame of a drag, and
/// the inspector, ask about the same mesh. It must not outlive the node.
std::shared_ptr<const Topology> topology_of(const NodePtr& node);

/// Visits each mesh on which something is chosen.
void for_each_chosen(const Map& map, const Selection& selection,
                     const std::function<void(NodeRef, const Topology&, const Components&)>& visit);

Result<Step> extrude_step(const Map& map, const Selection& selection, const Vec3& by);
Result<Step> inset_step(const Map& map, const Selection& selection, double width, bool each_face = false);
Result<Step> mesh_bevel_step(const Map& map, const Selection& selection, double width, int segments, bool vertices);
/// Of the ring through the edge between these places. A single cut lies at `share` of the way from `from`.
Result<Step> loop_cut_step(const Map& map, const Selection& selection, const Vec3& from, const Vec3& to, int cuts,
                           double share = 0.5);
/// Cuts each selected mesh that has the whole path on its surface. See `knife`.
Result<Step> knife_step(const Map& map, const Selection& selection, std::span<const Vec3> path,
                        const std::optional<Vec3>& eye = {});
Result<Step> subdivide_mesh_step(const Map& map, const Selection& selection, bool smooth);
Result<Step> smooth_angle_step(const Map& map, const Selection& selection, double degrees);

/// What looks like the brush, with its displacements as their triangles.
Mesh mesh_of_brush(const Polygons& brush, const MapHeader& header);
/// Each selected brush becomes a mesh. It keeps its id, and selected corners stay selected.
Result<Step> to_meshes_step(const Map& map, const Selection& selection);
/// The brush that has the shape of `mesh`, or the reason why there is none.
Result<Polygons> brush_of_mesh(const Polygons& mesh);

/// Adds the primitive to `parent` and selects it. `bounds` are in the space of `frame`.
Result<Step> primitive_step(const Map& map, const Selection& selection, NodeRef parent, const Primitive& primitive,
                            const Box& bounds, Name material, const Transform& frame = {});

/// The commands that make meshes, and those that convert, join and separate them.
void add_mesh_object_commands(CommandTable& table);

}  // namespace trowel
