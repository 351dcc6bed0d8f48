#include "editor/tools/face_drag.h"

#include <algorithm>

#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/hotspots.h"
#include "engine/commands/objects.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/face_moves.h"
#include "engine/geometry/places.h"
#include "engine/map/edit_builder.h"
#include "engine/modelling/operations.h"

namespace trowel {
namespace {

constexpr double silhouette_reach = 36;
/// A mesh with more faces is only gripped by those in sight.
constexpr size_t most_outlined_faces = 5000;

const Polygons& shape_of(const Map& map, NodeRef ref) {
    return *map.node(ref).polygons();
}

/// The selected brushes and meshes whose bounds `wanted` accepts.
template <class Wanted>
std::vector<NodeRef> selected_shapes_in(const Document& document, const Wanted& wanted) {
    std::vector<NodeRef> shapes;
    if (document.selection().objects.empty()) return shapes;
    document.scene().index().search(wanted, [&](NodeRef ref) {
        if (document.map().node(ref).polygons() && document.selection().covers(document.map(), ref) &&
            is_editable(document.map(), ref, root))
            shapes.push_back(ref);
    });
    std::ranges::sort(shapes);
    return shapes;
}

bool faces_viewer(const Polygons& shape, const Face& face, const View& view) {
    const std::optional<Plane> plane = shape.plane(face);
    return plane && (view.is_3d() ? plane->distance(view.eye()) : -glm::dot(plane->normal, view.forward())) > 1e-6;
}

/// Tests the brush's own faces, which under a displacement are not the ones that are drawn.
std::optional<FaceGrip> face_under(const Polygons& shape, NodeRef ref, const Pointer& pointer) {
    const std::vector<Plane> planes = planes_of(shape);
    for (uint32_t index = 0; index < shape.faces.size(); ++index) {
        if (!faces_viewer(shape, shape.faces[index], pointer.view)) continue;
        const std::optional<Vec3> point = pointer.ray().hit(*shape.plane(shape.faces[index]));
        if (point &&
            std::ranges::all_of(planes, [&](const Plane& p) { return p.distance(*point) < flatness_tolerance; }))
            return FaceGrip{{ref, index}, *point};
    }
    return std::nullopt;
}

/// Takes the hidden face along any silhouette edge that is fewer than `nearest` pixels from the pointer.
void try_silhouette(const Polygons& shape, NodeRef ref, const Pointer& pointer, double& nearest,
                    std::optional<FaceGrip>& grip) {
    if (shape.faces.size() > most_outlined_faces) return;
    const std::vector<uint32_t> points = first_at_place_of_each(shape.vertices);
    std::vector<std::pair<uint32_t, uint32_t>> front_edges;
    for (const Face& face : shape.faces) {
        if (!faces_viewer(shape, face, pointer.view)) continue;
        const std::span<const uint32_t> ring = shape.indices_of(face);
        for (size_t k = 0; k < ring.size(); ++k)
            front_edges.emplace_back(points[ring[k]], points[ring[(k + 1) % ring.size()]]);
    }
    std::ranges::sort(front_edges);
    for (uint32_t index = 0; index < shape.faces.size(); ++index) {
        if (faces_viewer(shape, shape.faces[index], pointer.view) || !shape.plane(shape.faces[index])) continue;
        const std::span<const uint32_t> ring = shape.indices_of(shape.faces[index]);
        for (size_t k = 0; k < ring.size(); ++k) {
            const std::pair edge(points[ring[(k + 1) % ring.size()]], points[ring[k]]);
            if (!std::ranges::binary_search(front_edges, edge)) continue;
            const Vec3 &from = shape.vertices[edge.first], &to = shape.vertices[edge.second];
            const Vec3 point = nearest_on(from, to, pointer.ray());
            const std::optional<Vec2> seen = pointer.view.project(point);
            if (!seen || glm::distance(*seen, pointer.at) >= nearest) continue;
            nearest = glm::distance(*seen, pointer.at);
            grip = {{ref, index}, point};
        }
    }
}

enum class FaceMove { resize, extrude, prism, carry };

/// Moves or extrudes all of the flat surface that `face` is in.
Result<Polygons> with_mesh_face_moved(const Polygons& shape, uint32_t face, const Vec3& by, FaceMove move) {
    const Topology mesh(shape);
    const auto is_level = [&](uint32_t side) {
        return glm::dot(mesh.normal(mesh.face_of(mesh.twin(side))), mesh.normal(face)) > 1 - 1e-9;
    };
    const Components flat = completed(mesh, {.faces = face_sets(mesh, std::array{face}, is_level)[0]});
    Result<Remeshed> moved = move == FaceMove::extrude || move == FaceMove::prism
                                 ? extrude(mesh, flat, by)
                                 : push_faces(mesh, flat, by, move == FaceMove::resize);
    return moved ? Result(std::move(moved->shape)) : moved.error();
}

class FaceDrag : public Drag {
public:
    FaceDrag(Workspace& workspace, const Pointer& press, const FaceGrip& grip, FaceMove move)
        : Drag(workspace),
          move_(move),
          press_(press),
          faces_(coincident_faces(document_, grip.face, move == FaceMove::resize)),
          rail_{grip.point, plane_of(grip.face).normal},
          slider_(press, grip.point) {}

    void update(const Pointer& pointer) override {
        const double step = workspace_.snap_step(pointer);
        const bool free = move_ == FaceMove::carry && !pointer.view.is_3d();
        std::optional<double> exact;
        if (pointer.to_geometry)
            if (const std::optional<Vec3> point = geometry_point_near(workspace_, pointer, others(document_)))
                exact = glm::dot(*point - rail_.origin, rail_.direction);
        if (!pointer.typed.empty()) exact = pointer.typed[0];
        const Vec3 dragged = free ? slider_.follow(pointer, false) : rail_.direction * pulled(pointer);
        const Vec3 wish = exact ? rail_.direction * *exact : dragged;
        const Mat3& axes = pointer.view.camera.workplane.axes;
        const auto stop_at = [&](double share) {
            if (exact && share == 1) return tidy(wish);
            return free ? axes * snapped(wish * axes * share, step)
                        : rail_.direction * nearest_stop(glm::dot(wish, rail_.direction) * share, step);
        };
        const std::pair wanted(stop_at(1), step);
        if (std::exchange(wanted_, wanted) == wanted) return;
        by_ = wanted.first;
        Result<Step> result = step_for(by_);
        refusal_ = result ? "" : result.error().message;
        if (!result) {
            // Halving back from the pointer finds the last stop that works, however far one frame jumped.
            result = Step();
            by_ = Vec3(0);
            for (double works = 0, fails = 1; (fails - works) * glm::length(wish) > step / 64;) {
                const double share = (works + fails) / 2;
                Result<Step> attempt = step_for(stop_at(share));
                (attempt ? works : fails) = share;
                if (!attempt) continue;
                result = std::move(attempt);
                by_ = stop_at(share);
            }
        }
        touched_ = {faces_[0].node};
        for (const Change& change : result->edit.changes)
            if (change.ref != faces_[0].node) touched_.push_back(change.ref);
        show(with_auto_hotspots(document_, map_, std::move(*result)));
    }

    void draw(Overlay& overlay) const override {
        const Ink ink = refusal_.empty() ? Ink::handle : Ink::refused;
        const Plane moved = Plane::through(rail_.origin + by_, rail_.direction);
        for (const NodeRef ref : touched_) {
            if (!document_.map().contains(ref)) continue;
            const Polygons& shape = shape_of(document_.map(), ref);
            for (const Face& face : shape.faces)
                if (const auto plane = shape.plane(face); plane && plane->coincides(moved))
                    overlay.outline(shape.corners(face), ink);
        }
        overlay.lines.push_back({rail_.origin, rail_.origin + by_, ink});
        overlay.dots.push_back({rail_.origin, ink});
        const double outward = glm::dot(by_, rail_.direction);
        overlay.labels.push_back(
            {rail_.origin + by_, (outward < 0 ? "-" : "+") + workspace_.length_text(glm::length(by_)), ink});
    }

    std::vector<Hint> hints() const override {
        return {{"[ ]", "grid"}, {"V", "snap to corners"}, {"Space", "no snap"}, {"0-9", "exact"}, {"Esc", "cancel"}};
    }

private:
    Plane plane_of(FaceRef ref) const {
        return *shape_of(map_, ref.node).plane(shape_of(map_, ref.node).faces[ref.face]);
    }

    double pulled(const Pointer& pointer) {
        // Seen head on, the normal is a dot on the screen, so dragging down pulls the face closer.
        if (std::abs(glm::dot(press_.ray().direction, rail_.direction)) > 0.98)
            return (pointer.at.y - press_.at.y) * press_.view.units_per_pixel(rail_.origin);
        const std::optional<double> start = rail_.closest_to(press_.ray()), now = rail_.closest_to(pointer.ray());
        if (start && now && pointer.view.project(rail_.at(*now))) pulled_ = *now - *start;
        return pulled_;
    }

    /// A multiple of the grid, or a distance at which a corner of the face meets a grid plane.
    double nearest_stop(double distance, double step) const {
        const Polygons& shape = shape_of(map_, faces_[0].node);
        const std::span<const uint32_t> ring = shape.indices_of(shape.faces[faces_[0].face]);
        const auto on_face = [&](uint32_t index) { return std::ranges::find(ring, index) != ring.end(); };
        const bool slides = move_ == FaceMove::resize || move_ == FaceMove::extrude;
        const Workplane& grid = press_.view.camera.workplane;
        double best = snapped(distance, step);
        for (const Face& face : shape.faces) {
            uint32_t from = shape.indices_of(face).back();
            for (const uint32_t to : shape.indices_of(face)) {
                const Vec3 corner = grid.local(shape.vertices[to]), edge = shape.vertices[to] - shape.vertices[from];
                const bool leaves_face = on_face(to) && !on_face(from);
                from = to;
                if (!leaves_face || glm::dot(edge, rail_.direction) < weld_tolerance) continue;
                const Vec3 velocity = (slides ? edge / glm::dot(edge, rail_.direction) : rail_.direction) * grid.axes;
                for (int axis = 0; axis < 3; ++axis) {
                    if (std::abs(velocity[axis]) < 1e-6) continue;
                    const double stop =
                        (snapped(corner[axis] + velocity[axis] * distance, step) - corner[axis]) / velocity[axis];
                    if (std::abs(stop - distance) < std::abs(best - distance) - weld_tolerance) best = stop;
                }
            }
        }
        return std::abs(best) < weld_tolerance ? 0 : best;
    }

    Result<Step> step_for(const Vec3& by) const {
        if (by == Vec3(0)) return Step();
        EditBuilder builder(map_);
        std::vector<std::pair<NodeRef, NodeRef>> added;  // Each new brush, after the one that it grew from.
        Box reach;
        const bool adds = move_ == FaceMove::extrude || move_ == FaceMove::prism;
        for (const FaceRef& ref : faces_) {
            const Polygons& shape = shape_of(map_, ref.node);
            const double distance = glm::dot(by, plane_of(ref).normal);
            const bool is_mesh = map_.kind(ref.node) == NodeKind::mesh;
            if (!is_mesh && adds) {
                Result<Polygons> piece =
                    (move_ == FaceMove::prism ? prism_on_face : slice_at_face)(shape, ref.face, distance);
                if (!piece) return piece.error();
                reach.add(piece->bounds());
                added.emplace_back(ref.node, builder.add({.content = Brush{std::move(*piece)}}, map_.parent(ref.node)));
                if (distance > 0) continue;
            }
            Result<Polygons> changed =
                is_mesh ? with_mesh_face_moved(shape, ref.face, tidy(by), move_)
                : move_ == FaceMove::carry
                    ? carry_face(shape, ref.face, tidy(by), document_.options.alignment, document_.options.uv_lock)
                    : push_face(shape, ref.face, distance);
            if (!changed) return changed.error();
            reach.add(changed->bounds());
            Node node = map_.node(ref.node);
            *node.polygons() = std::move(*changed);
            builder.replace(ref.node, std::move(node));
        }
        if (Status fits = check_within_world(reach); !fits) return fits.error();
        if (added.empty())
            return Step{adds ? "Extrude" : move_ == FaceMove::carry ? "Move Face" : "Resize", builder.finish()};

        // New brushes become the selection, but one in a closed group is selected through the group.
        const bool splits = glm::dot(by, rail_.direction) < 0;
        std::vector<NodeRef> objects = splits ? selection_.objects : std::vector<NodeRef>();
        for (const auto& [old, made] : added) {
            const NodeRef object = object_of(map_, old, selection_.open_group);
            objects.push_back(object == old ? made : object);
        }
        return Step{splits ? "Split" : "Extrude", builder.finish(), selection_.of_objects(std::move(objects))};
    }

    FaceMove move_;
    Pointer press_;
    std::vector<FaceRef> faces_;
    Ray rail_;
    Slider slider_;
    std::vector<NodeRef> touched_;
    double pulled_ = 0;
    std::pair<Vec3, double> wanted_{};  ///< The stop nearest the pointer, and the grid step that gave it.
    Vec3 by_{0};
};

}  // namespace

std::optional<FaceGrip> find_face_grip(const Workspace& workspace, const Pointer& pointer) {
    const Map& map = workspace.document->map();
    const double reach = silhouette_reach * pointer.pixel;
    const std::vector<Plane> around = pointer.view.volume(pointer.at - reach, pointer.at + reach);
    const std::vector<NodeRef> shapes =
        selected_shapes_in(*workspace.document, [&](const Box& box) { return may_see(around, box); });

    std::optional<FaceGrip> grip;
    const auto depth = [&](const FaceGrip& of) { return glm::distance(of.point, pointer.ray().origin); };
    const auto is_mesh = [&](NodeRef ref) {
        return map.kind(ref) == NodeKind::mesh && std::ranges::binary_search(shapes, ref);
    };
    if (const std::optional<Hit> hit = workspace.document->picker().nearest(pointer.ray(), is_mesh); hit && hit->face)
        grip = {{hit->node, *hit->face}, hit->point};
    for (const NodeRef ref : shapes)
        if (const auto under = is_mesh(ref) ? std::nullopt : face_under(shape_of(map, ref), ref, pointer);
            under && (!grip || depth(*under) < depth(*grip)))
            grip = under;
    if (grip && pointer.view.is_3d()) return grip;
    double nearest = std::exchange(grip, std::nullopt) ? infinity : reach;
    for (const NodeRef ref : shapes) try_silhouette(shape_of(map, ref), ref, pointer, nearest, grip);
    return grip;
}

std::vector<FaceRef> coincident_faces(const Document& document, FaceRef gripped, bool opposed_too) {
    const Map& map = document.map();
    const Plane plane = *shape_of(map, gripped.node).plane(shape_of(map, gripped.node).faces[gripped.face]);
    const Selection& selection = document.selection();
    const Box around =
        selection.corners.empty() ? document.selection_bounds() : document.scene().bounds(selection.objects);
    const auto crosses = [&](const Box& box) {
        const Box reach = box.grown(flatness_tolerance);
        return reach.touches(around) && !reach.in_front_of(plane) && !reach.in_front_of(plane.flipped());
    };
    std::vector<FaceRef> faces = {gripped};
    for (const NodeRef ref : selected_shapes_in(document, crosses)) {
        const Polygons& shape = shape_of(map, ref);
        const auto found = std::ranges::find_if(shape.faces, [&](const Face& face) {
            const std::optional<Plane> own = shape.plane(face);
            return own && (own->coincides(plane) || (opposed_too && own->coincides(plane.flipped())));
        });
        if (ref != gripped.node && found != shape.faces.end())
            faces.push_back({ref, static_cast<uint32_t>(found - shape.faces.begin())});
    }
    return faces;
}

std::unique_ptr<Drag> start_dragging_face(Workspace& workspace, const Pointer& press, const FaceGrip& grip) {
    const Modifiers& keys = press.keys;
    const FaceMove move =
        keys.ctrl ? (keys.alt ? FaceMove::prism : FaceMove::extrude) : (keys.alt ? FaceMove::carry : FaceMove::resize);
    return std::make_unique<FaceDrag>(workspace, press, grip, move);
}

}  // namespace trowel
