#include "engine/commands/corners.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/hotspots.h"
#include "engine/commands/meshes.h"
#include "engine/commands/objects.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/geometry/bevel.h"
#include "engine/geometry/corner_moves.h"
#include "engine/geometry/transforms.h"

namespace trowel {
namespace {

constexpr const char* none_selected = "Select vertices, edges or faces first.";

/// A shape, its selected vertices, and then what an edit has made of it.
struct Target {
    NodeRef ref;
    const Node* node;
    std::vector<uint32_t> corners;
    Result<NodePtr> result = NodePtr();

    const Polygons& shape() const { return *node->polygons(); }
    bool is_mesh() const { return node->kind() == NodeKind::mesh; }
};

std::vector<Target> targets_of(const Map& map, std::span<const ChosenParts> shapes) {
    std::vector<Target> targets;
    for (const ChosenParts& parts : shapes) targets.push_back({parts.ref, &map.node(parts.ref), parts.vertices});
    return targets;
}

/// The shapes with selected corners. With no corners selected at all, every selected shape with all of its own.
std::vector<Target> targets_of(const Map& map, const Selection& selection) {
    return targets_of(map, chosen_vertices(map, selection));
}

/// Fills in each target's result, on all cores.
void reshape(std::span<Target> targets, const std::function<Result<Polygons>(const Target&)>& change) {
    parallel_for(targets.size(), 32, [&](size_t k) {
        Target& target = targets[k];
        Result<Polygons> shape = change(target);
        const Status made = shape ? check_within_world(shape->bounds()) : shape.error();
        if (!made) return void(target.result = made.error());
        Node node = *target.node;
        *node.polygons() = std::move(*shape);
        target.result = seal(std::move(node));
    });
}

/// Replaces every target by its result, or fails as the first of them did.
Result<Step> step_of(std::string label, std::span<const Target> targets, Selection selection) {
    Step step{std::move(label), {}, std::move(selection)};
    for (const Target& target : targets) {
        if (!target.result) return target.result.error();
        const Polygons& shape = *(*target.result)->polygons();
        if (shape.vertices != target.shape().vertices || shape.indices != target.shape().indices ||
            !std::ranges::equal(shape.faces, target.shape().faces, {}, &Face::displacement, &Face::displacement))
            step.edit.changes.push_back({.ref = target.ref, .node = *target.result});
    }
    return step;
}

/// Those of `places` at which a target that was reshaped has a vertex.
std::vector<Vec3> surviving(std::span<const Vec3> places, std::span<const Target> targets) {
    const Places wanted(places);
    std::vector<Vec3> found;
    for (const Target& target : targets)
        for (const Vec3& vertex : (target.result ? **target.result : *target.node).polygons()->vertices)
            if (wanted.contains(vertex)) found.push_back(vertex);
    return found;
}

/// Where the corners of displacements' bases have gone that could not follow `transform` out of their plane.
std::vector<Vec3> corners_held_level(std::span<const Target> targets, const Transform& transform) {
    std::vector<Vec3> held;
    for (const Target& target : targets) {
        const Polygons& shape = target.shape();
        for (const Face& face : shape.faces) {
            const std::optional<Plane> plane =
                face.displacement() && !target.is_mesh() ? shape.plane(face) : std::nullopt;
            for (uint32_t k = 0; plane && k < face.count; ++k) {
                if (!std::ranges::binary_search(target.corners, shape.indices[face.first + k])) continue;
                const Vec3 wanted = moved_corner(shape.corner(face, k), transform);
                if (surviving({&wanted, 1}, {&target, 1}).empty())
                    std::ranges::copy(
                        surviving(std::array{wanted - plane->normal * plane->distance(wanted)}, {&target, 1}),
                        std::back_inserter(held));
            }
        }
    }
    return held;
}

TextureLocks locks_of(const EditOptions& options) {
    return {options.alignment, options.uv_lock};
}

/// Leaves only the brushes in `chosen`. Returns how many meshes there are to work on: one that only touches a chosen
/// edge or face with a corner is none.
size_t take_out_meshes(const Map& map, const Selection& selection, Chosen& chosen) {
    size_t count = 0;
    std::erase_if(chosen.shapes, [&](const ChosenParts& parts) {
        if (map.kind(parts.ref) != NodeKind::mesh) return false;
        count += chosen.kind == Component::vertex || selection.middles.empty() || !parts.edges.empty();
        return true;
    });
    return count;
}

/// The step that `brushes` make, joined with the one that `of_meshes` does if there are any `meshes`.
Result<Step> joint_step(std::string label, std::span<const Target> brushes, const Selection& selection, size_t meshes,
                        const std::function<Result<Step>()>& of_meshes) {
    Result<Step> step = step_of(std::move(label), brushes, with_corners(selection, {}));
    if (!step || meshes == 0) return step;
    Result<Step> rest = of_meshes();
    if (rest) std::ranges::move(step->edit.changes, std::back_inserter(rest->edit.changes));
    return rest;
}

Status select_within(Document& document, const Box& box, bool adds) {
    std::vector<Vec3> corners = adds ? document.selection().corners : std::vector<Vec3>();
    for_each_selected_shape(document.map(), document.selection(), [&](NodeRef ref) {
        for (const Vec3& vertex : document.map().node(ref).polygons()->vertices)
            if (box.touches({vertex, vertex})) corners.push_back(vertex);
    });
    if (corners.empty()) return Error{"The selected brushes and meshes have no vertices there."};
    document.select(with_corners(document.selection(), corners));
    return {};
}

void add_selecting_commands(CommandTable& table) {
    table.add({.id = "corners.select_all",
               .label = "All Vertices",
               .help = "Selects every vertex of the selected brushes and meshes.",
               .menu = "Select/Vertices",
               .keys = {"Ctrl+A"},
               .context = Context::components,
               .needs = Needs::objects,
               .run = [](Document& document, const Args&) {
                   return select_within(document, {Vec3(-infinity), Vec3(infinity)}, false);
               }});
    table.add({.id = "corners.select_none",
               .label = "No Vertices",
               .help = "Lets go of the selected vertices, so that commands act on whole objects again.",
               .menu = "Select/Vertices",
               .run = [](Document& document, const Args&) {
                   return document.select(with_corners(document.selection(), {})), Status();
               }});
    table.add({.id = "corners.select",
               .label = "Vertices in a Box",
               .help = "Selects the selected objects' vertices between two points, which move, rotate and scale then "
                       "act on.",
               .menu = "Select/Vertices",
               .params = {{"min", Vec3(0)}, {"max", Vec3(0)}, {"add", false}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   Box box;
                   for (const char* end : {"min", "max"}) box.add(args.get<Vec3>(end));
                   return select_within(document, box.grown(weld_tolerance), args.get<bool>("add"));
               }});
}

Status snap_to(Document& document, double step) {
    return commit_reshaped(document, snap_corners_step(document.map(), document.selection(), step, document.options));
}

Status run_bevel(Document& document, const Args& args) {
    const double segments = args.get<double>("segments");
    if (!(segments >= 1 && segments <= most_bevel_segments) || segments != std::floor(segments))
        return Error{fmt::format("A bevel has 1 to {} segments.", most_bevel_segments)};
    const bool vertices = args.contains("of")
                              ? args.get<std::string>("of") == "vertices"
                              : chosen_components(document.map(), document.selection()).kind == Component::vertex;
    return commit_reshaped(document, bevel_step(document.map(), document.selection(),
                                                {args.get<double>("width"), static_cast<int>(segments), vertices}));
}

}  // namespace

Status commit_reshaped(Document& document, Result<Step> step) {
    return step ? commit(document, with_auto_hotspots(document, document.map(), std::move(*step))) : step.error();
}

CornerMover::CornerMover(const Map& map, Selection selection) : map_(map), selection_(std::move(selection)) {
    if (!selection_.corners.empty()) shapes_ = chosen_vertices(map, selection_);
    for (const ChosenParts& parts : shapes_)
        if (map.kind(parts.ref) == NodeKind::mesh)
            meshes_.try_emplace(parts.ref, map.shared(parts.ref), parts.vertices);
}

Result<Step> CornerMover::step(const Transform& transform, const EditOptions& options) {
    if (shapes_.empty()) return Error{none_selected};
    const auto moved = [&](std::vector<Vec3> places) {
        for (Vec3& place : places) place = moved_corner(place, transform);
        return places;
    };
    // A mirror may turn faces over, which is more than a variant can differ by.
    const bool mirrors = glm::determinant(transform.linear) < 0;
    std::vector<Target> targets = targets_of(map_, shapes_);
    std::erase_if(targets, [&](const Target& target) { return target.is_mesh() && !mirrors; });
    reshape(targets, [&](const Target& target) -> Result<Polygons> {
        if (target.is_mesh()) return move_mesh_corners(target.shape(), target.corners, transform, locks_of(options));
        return move_corners(target.shape(), target.corners, transform, locks_of(options));
    });
    Result<Step> step = step_of(transform.only_moves() ? "Move Vertices" : "Transform Vertices", targets, {});
    if (!step) return step;
    Picks after{targets.empty() ? std::vector<Vec3>() : surviving(moved(selection_.corners), targets),
                moved(selection_.middles)};
    for (const Vec3& corner : corners_held_level(targets, transform)) {
        after.corners.push_back(corner);
        step->remark = "A displacement's base stays flat, so its heights took the rest of the move.";
    }
    for (auto mesh = meshes_.begin(); !mirrors && mesh != meshes_.end(); ++mesh) {
        const Polygons& before = *map_.node(mesh->first).polygons();
        const MeshPatch& patch = mesh->second.patch();
        NodePtr node = mesh->second.make([&](Polygons& copy) {
            move_mesh_patch(before, copy, patch.vertices, patch.faces, transform, locks_of(options));
        });
        if (const Status fits = check_within_world(node->bounds); !fits) return fits.error();
        bool changed = false;
        for (const uint32_t index : patch.vertices)
            changed |= after.corners.emplace_back(node->polygons()->vertices[index]) != before.vertices[index];
        if (changed) step->edit.changes.push_back({.ref = mesh->first, .node = std::move(node)});
    }
    step->selection = with_picks(selection_, after);
    return step;
}

bool CornerMover::would_suit_meshes(const Transform& transform) const {
    return !shapes_.empty() && check_within_world(transformed(Places(selection_.corners).bounds(), transform));
}

Result<Step> transform_corners_step(const Map& map, const Selection& selection, const Transform& transform,
                                    const EditOptions& options) {
    return CornerMover(map, selection).step(transform, options);
}

Result<Step> add_corner_step(const Map& map, const Selection& selection, const Vec3& from, const Vec3& to,
                             const EditOptions& options) {
    std::vector<Target> targets;
    for_each_selected_shape(map, selection, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        if (node.bounds.grown(flatness_tolerance).touches({from, from}) &&
            (node.as<Mesh>() || on_surface(*node.polygons(), from)))
            targets.push_back({ref, &node});
    });
    if (targets.empty()) return Error{"A new corner has to start on a selected brush or mesh."};
    reshape(targets, [&](const Target& target) -> Result<Polygons> {
        if (!target.is_mesh()) return add_corner(target.shape(), from, to, locks_of(options));
        const Result<Remeshed> added = add_point(Topology(target.shape()), from);
        if (!added) return added.error();
        const Places place(added->selected.corners);
        std::vector<uint32_t> corners;
        for (uint32_t index = 0; index < added->shape.vertices.size(); ++index)
            if (place.contains(added->shape.vertices[index])) corners.push_back(index);
        return move_mesh_corners(added->shape, corners, Transform::move(to - from), locks_of(options));
    });
    // Pulled out of one brush, it often goes into a neighbour, which is no reason to refuse.
    if (std::ranges::any_of(targets, [](const Target& target) { return static_cast<bool>(target.result); }))
        std::erase_if(targets, [](const Target& target) { return !target.result; });
    return step_of("Add Vertex", targets, with_corners(selection, surviving(std::array{to}, targets)));
}

Result<Step> delete_corners_step(const Map& map, const Selection& selection) {
    Chosen chosen = selection.corners.empty() ? Chosen() : chosen_components(map, selection);
    if (chosen.shapes.empty()) return Error{none_selected};
    const size_t meshes = take_out_meshes(map, selection, chosen);
    std::vector<Target> targets = targets_of(map, chosen.shapes);
    reshape(targets, [&](const Target& target) { return remove_corners(target.shape(), target.corners); });
    return joint_step("Delete Vertices", targets, selection, meshes,
                      [&] { return remesh_step("Delete Faces", map, selection, delete_components); });
}

Result<Step> snap_corners_step(const Map& map, const Selection& selection, double step, const EditOptions& options) {
    if (!(step >= 0.001 && step <= world_limit)) return Error{"The step to snap to must be 0.001 or more."};
    std::vector<Target> targets = targets_of(map, selection);
    if (targets.empty()) return Error{"Select brushes or meshes first."};
    std::vector<Vec3> places = selection.corners;
    for (const Vec3& corner : selection.corners) places.push_back(snapped(tidy(corner), step));
    const auto on_grid = [&](const Target& target) {
        return std::ranges::all_of(target.corners, [&](uint32_t index) {
            return snapped(target.shape().vertices[index], step) == target.shape().vertices[index];
        });
    };
    reshape(targets, [&](const Target& target) -> Result<Polygons> {
        if (on_grid(target)) return target.shape();
        if (target.is_mesh()) return snap_mesh_corners(target.shape(), step, target.corners, locks_of(options));
        return snap_corners(target.shape(), step, target.corners, locks_of(options));
    });
    Picks picks;
    if (!selection.middles.empty()) {
        const Chosen chosen = chosen_components(map, selection);
        for (const ChosenParts& parts : chosen.shapes) {
            const Polygons& shape = *map.node(parts.ref).polygons();
            picks.add(snap_mesh_corners(shape, step, parts.vertices), parts, chosen.kind);
        }
    }
    picks.corners = surviving(places, targets);
    Selection after = with_picks(selection, picks);

    const auto failed =
        std::ranges::stable_partition(targets, [](const Target& t) { return static_cast<bool>(t.result); });
    Step snapping = *step_of("Snap Vertices", std::span(targets.begin(), failed.begin()), std::move(after));
    const size_t changed = snapping.edit.changes.size();
    snapping.remark =
        changed > 0 ? fmt::format("Snapped {}.", counted(changed, "object")) : "The vertices are on that grid already.";
    if (failed.empty()) return snapping;
    const std::string trouble = fmt::format("Brush {}{} could not be snapped. {}", failed.front().node->id,
                                            failed.size() > 1 ? " and " + counted(failed.size() - 1, "other") : "",
                                            failed.front().result.error().message);
    if (changed == 0) return Error{trouble};
    snapping.remark += " " + trouble;
    return snapping;
}

Result<Step> bevel_step(const Map& map, const Selection& selection, const Bevel& bevel) {
    if (!(bevel.width >= 0.01)) return Error{"A bevel has to be 0.01 wide or more."};
    Chosen chosen = chosen_components(map, selection);
    std::vector<ChosenParts>& shapes = chosen.shapes;
    std::erase_if(shapes, [&](const ChosenParts& parts) { return !bevel.vertices && parts.edges.empty(); });
    if (shapes.empty()) return Error{"Select edges of a brush or mesh first."};
    const size_t meshes = take_out_meshes(map, selection, chosen);
    std::vector<Target> targets = targets_of(map, shapes);
    reshape(targets, [&](const Target& target) {
        return bevel.vertices
                   ? bevel_corners(target.shape(), target.corners, bevel.width)
                   : bevel_edges(target.shape(), shapes[&target - targets.data()].edges, bevel.width, bevel.segments);
    });
    return joint_step("Bevel", targets, selection, meshes,
                      [&] { return mesh_bevel_step(map, selection, bevel.width, bevel.segments, bevel.vertices); });
}

void add_corner_commands(CommandTable& table) {
    add_selecting_commands(table);
    table.add({.id = "corners.snap_to_integers",
               .label = "Snap Vertices to Integers",
               .help = "Rounds the selected vertices, or all those of the selected objects, to whole units.",
               .menu = "Brush/Vertices",
               .keys = {"Ctrl+Shift+V"},
               .repeatable = true,
               .needs = Needs::objects,
               .run = [](Document& document, const Args&) { return snap_to(document, 1); }});
    table.add({.id = "corners.snap_to_grid",
               .label = "Snap Vertices to Grid",
               .help = "Puts the selected vertices, or all those of the selected objects, on the grid or on multiples "
                       "of a step.",
               .menu = "Brush/Vertices",
               .keys = {"Ctrl+Alt+Shift+V"},
               .repeatable = true,
               .params = {{.name = "step", .fallback = 16.0, .optional = true}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   return snap_to(document, args.contains("step") ? args.get<double>("step") : document.options.grid);
               }});
    table.add({.id = "corners.add",
               .label = "Add Vertex",
               .help = "Pulls a new vertex out of the selected brushes and meshes, from a point on their surface.",
               .menu = "Brush/Vertices",
               .starts_section = true,
               .params = {{"from", Vec3(0)}, {"to", Vec3(0)}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   return commit_reshaped(document,
                                          add_corner_step(document.map(), document.selection(), args.get<Vec3>("from"),
                                                          args.get<Vec3>("to"), document.options));
               }});
    table.add({.id = "corners.delete",
               .label = "Delete Vertices",
               .help = "Removes the selected vertices, edges or faces, if a solid remains.",
               .menu = "Brush/Vertices",
               .keys = {"Delete"},
               .context = Context::components,
               .needs = Needs::objects,
               .run = [](Document& document, const Args&) {
                   return commit_reshaped(document, delete_corners_step(document.map(), document.selection()));
               }});
    table.add(
        {.id = "corners.bevel",
         .label = "Bevel By",
         .help = "Bevels the selected edges, else the selected vertices, else every edge of the selected objects.",
         .menu = "Brush/Vertices",
         .repeatable = true,
         .params =
             {{"width", 8.0},
              {"segments", 1.0},
              {.name = "of", .fallback = std::string("edges"), .optional = true, .choices = {"edges", "vertices"}}},
         .needs = Needs::objects,
         .run = run_bevel});
}

}  // namespace trowel
