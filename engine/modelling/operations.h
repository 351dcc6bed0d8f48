#pragma once

// What can be done to a mesh. Each operation gives a new shape or the reason why it cannot. A closed mesh stays closed
// and facing outward, and no face is left without area. Faces keep their material, UVs and colours, hard edges stay
// hard, and a new face continues the texture of its neighbour.

#include "engine/core/result.h"
#include "engine/modelling/topology.h"

namespace trowel {

/// A mesh after an operation, and what to select on it.
struct Remeshed {
    Polygons shape;
    ComponentPlaces selected;
};

constexpr int most_loop_cuts = 64;
/// No operation that multiplies faces makes more.
constexpr size_t most_mesh_faces = 2'000'000;

/// Where an extrusion of these faces, or else open edges, would go: a unit vector. For faces it is their mean normal,
/// and for edges it leads away from their faces.
Vec3 extrusion_direction(const Topology& mesh, const Components& chosen);
/// Moves the faces and builds walls round each region of them. With no faces, draws the open edges out into quads.
Result<Remeshed> extrude(const Topology& mesh, const Components& chosen, const Vec3& by);
/// The same, with each face going `distance` along its own normal, and each edge away from its own face.
Result<Remeshed> extrude_along_normals(const Topology& mesh, const Components& chosen, double distance);
/// Moves faces and stretches those beside them, whose textures stay where they are. With `keeps_slopes`, a point goes
/// along the edge that leads to it, as far as `by` goes in its own direction, so that those faces do not tilt.
Result<Remeshed> push_faces(const Topology& mesh, const Components& chosen, const Vec3& by, bool keeps_slopes);
/// Puts a frame of this width round the inside of each region of faces, or of each face.
Result<Remeshed> inset(const Topology& mesh, const Components& chosen, double width, bool each_face = false);
/// Makes a solid of a sheet, or a hollow shell of a solid. The new surface lies behind the old, or if negative before
/// it.
Result<Remeshed> thicken(const Topology& mesh, double thickness);

/// Cuts back the edges by `width` along both their faces. More than one segment rounds them.
Result<Remeshed> bevel_mesh_edges(const Topology& mesh, const Components& chosen, double width, int segments);
/// Cuts off the points, at `width` along their edges.
Result<Remeshed> bevel_mesh_points(const Topology& mesh, const Components& chosen, double width, int segments);

/// Cuts the ring through `edge` into even strips. A single cut lies at `share` of the way from `edge.a` to `edge.b`.
Result<Remeshed> loop_cut(const Topology& mesh, MeshEdge edge, int cuts, double share = 0.5);
/// Cuts along a line through points on the surface, which may be inside faces. Between two that are on no one face, it
/// goes straight as seen from `eye`, or without one square to the surface.
Result<Remeshed> knife(const Topology& mesh, std::span<const Vec3> path, const std::optional<Vec3>& eye = {});
/// What `knife` says of a point that is over a unit from the surface.
inline const Error off_the_mesh{"Every point of a cut has to lie on the mesh."};
/// Splits the edge at `place`, or the face there into parts round it.
Result<Remeshed> add_point(const Topology& mesh, const Vec3& place);
/// Cuts new edges between the points: within faces, or for just two points across all the faces between them.
Result<Remeshed> connect(const Topology& mesh, const Components& chosen);
/// Each face becomes a quad at each corner. `smooth` rounds the surface by Catmull and Clark's rules, with hard and
/// open edges as creases. UVs and colours are spread evenly over the pieces.
Result<Remeshed> subdivide(const Topology& mesh, const Components& chosen, bool smooth);
Result<Remeshed> triangulate_faces(const Topology& mesh, const Components& chosen);
/// What is behind `plane`. A cut through a closed part is capped, with `hard` by faces that shade apart from the rest.
Result<Remeshed> clip_mesh(const Topology& mesh, const Plane& plane, bool hard = false);

/// Joins two regions of faces, which it removes, or two chains or loops of open edges.
Result<Remeshed> bridge(const Topology& mesh, const Components& chosen);
/// How many such chains and loops are chosen.
size_t open_chain_count(const Topology& mesh, const Components& chosen);
/// Closes each hole that has a chosen edge on its border. Where two edges or more of a border are chosen, but not all,
/// the face spans only those.
Result<Remeshed> fill(const Topology& mesh, const Components& chosen);
/// Removes the faces, else the faces on the edges, else those on the points.
Result<Remeshed> delete_components(const Topology& mesh, const Components& chosen);
/// Makes one face of each region of faces, else of the faces along the edges, else of those round the points.
Result<Remeshed> dissolve(const Topology& mesh, const Components& chosen);
/// Makes one of the points that are within `distance` of each other, at their middle.
Result<Remeshed> weld(const Topology& mesh, const Components& chosen, double distance = infinity);
Result<Remeshed> flip(const Topology& mesh, const Components& chosen);
/// Keeps what is behind `plane` and joins its mirror image to it.
Result<Remeshed> mirror(const Topology& mesh, const Plane& plane);
/// Splits or joins the vertices along the edges. With faces, hardening takes only the outline of each region.
Result<Remeshed> set_hard(const Topology& mesh, const Components& chosen, bool hard);

/// The shape with hard edges where its faces meet at over `from` degrees, up to `to`. So it shades at a smoothing angle
/// of `to` as it did at `from`.
Polygons hardened_between(const Polygons& shape, double from, double to);

/// These faces alone, with only the vertices that they use.
Polygons faces_of(const Polygons& shape, std::span<const uint32_t> faces);
Polygons without_loose_vertices(Polygons shape);
/// With one vertex at each place, so that no edge is hard.
Polygons with_shared_vertices(Polygons shape);
/// One shape of them all. Where two touch with faces that match corner for corner, both faces go.
Polygons joined(std::span<const Polygons* const> shapes);

}  // namespace trowel
