#include "engine/geometry/csg.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/clip.h"
#include "engine/commands/hull.h"
#include "engine/commands/recutting.h"
#include "engine/commands/scatter_targets.h"
#include "engine/commands/sweep.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/geometry/convex_hull.h"

namespace trowel {
namespace {

/// Past this many brushes, a merge judges by their total volume alone whether it has added any.
constexpr size_t most_compared_with_hull = 200;

/// The selected shapes, those that can be worked on first.
struct Operands {
    std::vector<Recut> recuts;
    std::vector<const Polygons*> brushes;  ///< Of the first recuts.

    /// Puts `result` in place of all the brushes.
    Step replaced_by(Polygons result, std::string label, const Map& map, const Selection& selection) {
        std::vector<NodeRef> merged;
        for (Recut& recut : std::span(recuts).first(brushes.size())) {
            recut.pieces.emplace();
            merged.push_back(recut.ref);
        }
        recuts[0].pieces = std::vector{std::move(result)};
        Step step = recut_step(std::move(label), map, selection, std::move(recuts));
        pass_on_targets(map, merged, step.edit);
        return step;
    }
};

Result<Operands> operands_of(const Map& map, const Selection& selection, size_t least) {
    Operands operands{selected_shapes(map, selection)};
    std::vector<Recut>& recuts = operands.recuts;
    parallel_for(recuts.size(), 256,
                 [&](size_t k) { recuts[k].obstacle = obstacle_to_cutting(map.node(recuts[k].ref)); });
    std::ranges::stable_sort(recuts, {}, &Recut::obstacle);
    for (const Recut& recut : recuts)
        if (recut.obstacle == Obstacle::none) operands.brushes.push_back(map.node(recut.ref).polygons());
    if (operands.brushes.size() >= least) return operands;
    const char* advice = least == 1 ? "Select brushes first." : "Select two brushes or more.";
    return Error{std::string(trim(fmt::format("{} {}", advice, describe_obstacles(recuts))))};
}

/// Whether the cutter reaches into what the node shows, judged by its bounds.
bool reaches(const Cutter& cutter, const Node& node) {
    const Box inner = node.bounds.grown(-sliver_thickness);
    return inner.touches(cutter.bounds) &&
           std::ranges::none_of(cutter.planes, [&](const Plane& plane) { return inner.in_front_of(plane); });
}

void subtract_from(Recut& recut, const Node& node, std::span<const Cutter* const> cutters) {
    if (const Obstacle obstacle = obstacle_to_cutting(node); obstacle != Obstacle::none) {
        if (std::ranges::any_of(cutters, [&](const Cutter* cutter) { return reaches(*cutter, node); }))
            recut.obstacle = obstacle;
    } else if (auto pieces = subtract(*node.polygons(), cutters)) {
        recut.pieces = std::move(*pieces);
    } else {
        recut.obstacle = Obstacle::too_uneven;
    }
}

Result<Step> subtract_step(const Scene& scene, const Selection& selection) {
    const Map& map = scene.map();
    Result<Operands> operands = operands_of(map, selection, 1);
    if (!operands) return operands.error();
    std::vector<Cutter> cutters;
    cutters.reserve(operands->brushes.size());
    std::vector<std::pair<NodeRef, const Cutter*>> meetings;
    for (const Polygons* brush : operands->brushes) {
        operands->recuts[cutters.size()].pieces.emplace();
        const Cutter& cutter = cutters.emplace_back(*brush);
        scene.index().search([&](const Box& box) { return box.touches(cutter.bounds); },
                             [&](NodeRef ref) {
                                 if (map.kind(ref) == NodeKind::brush && !selection.covers(map, ref) &&
                                     is_editable(map, ref, selection.open_group))
                                     meetings.emplace_back(ref, &cutter);
                             });
    }
    std::ranges::sort(meetings);

    std::vector<Recut> recuts;
    std::vector<std::vector<const Cutter*>> cutters_of;
    for (const auto& [ref, cutter] : meetings) {
        if (recuts.empty() || recuts.back().ref != ref) {
            recuts.push_back({ref});
            cutters_of.emplace_back();
        }
        cutters_of.back().push_back(cutter);
    }
    parallel_for(recuts.size(), 8, [&](size_t k) { subtract_from(recuts[k], map.node(recuts[k].ref), cutters_of[k]); });

    size_t cut = 0, pieces = 0;
    for (const Recut& recut : recuts) {
        cut += recut.pieces.has_value();
        pieces += recut.pieces ? recut.pieces->size() : 0;
    }
    std::ranges::move(operands->recuts, std::back_inserter(recuts));
    return remarking(
        cut == 0 ? "The selection cut no other brush."
                 : fmt::format("Cut {}, leaving {}.", counted(cut, "brush", "brushes"), counted(pieces, "piece")),
        recut_step("Subtract", map, selection.none(), std::move(recuts)));
}

bool adds_volume(const Polygons& hull, std::span<const Polygons* const> parts) {
    double sum = 0;
    for (const Polygons* part : parts) sum += volume(*part);
    if (parts.size() > most_compared_with_hull) return volume(hull) > sum * (1 + 1e-9);
    std::vector<Cutter> cutters;
    cutters.reserve(parts.size());
    std::vector<const Cutter*> all;
    for (const Polygons* part : parts) all.push_back(&cutters.emplace_back(*part));
    const auto gaps = subtract(hull, all);
    return !gaps || !*gaps || !(*gaps)->empty();
}

Result<Step> merge_faces_step(const Map& map, const Selection& selection) {
    std::vector<Vec3> corners;
    std::vector<const Polygons*> shapes;
    for (const FaceRef& ref : selection.faces) {
        const Polygons* shape = map.node(ref.node).polygons();
        if (shapes.empty() || shapes.back() != shape) shapes.push_back(shape);
        std::ranges::copy(shape->corners(shape->faces[ref.face]), std::back_inserter(corners));
    }
    Result<Polygons> hull = convex_hull(corners, shapes);
    if (!hull || thickness(*hull) < sliver_thickness)
        return Error{"Select faces that are not all in one plane: the brush goes between them."};
    return new_brush_step("Merge", map, selection, map.parent(selection.faces[0].node), std::move(*hull));
}

Result<Step> merge_step(const Map& map, const Selection& selection) {
    if (!selection.faces.empty()) return merge_faces_step(map, selection);
    Result<Operands> operands = operands_of(map, selection, 2);
    if (!operands) return operands.error();
    Result<Polygons> hull = merge(operands->brushes);
    if (!hull) return hull.error();
    const bool grew = adds_volume(*hull, operands->brushes);
    return remarking(grew ? "Merging added volume, to make the brush convex." : "",
                     operands->replaced_by(std::move(*hull), "Merge", map, selection));
}

Result<Step> intersect_step(const Map& map, const Selection& selection) {
    Result<Operands> operands = operands_of(map, selection, 2);
    if (!operands) return operands.error();
    Polygons common = *operands->brushes[0];
    for (const Polygons* brush : std::span(operands->brushes).subspan(1)) {
        Result<std::optional<Polygons>> part = intersect(common, Cutter(*brush));
        if (!part) return part.error();
        if (!*part) return Step{.remark = "The selected brushes have no part in common, so nothing has changed."};
        common = std::move(**part);
    }
    return operands->replaced_by(std::move(common), "Intersect", map, selection);
}

Result<Step> hollow_step(const Map& map, const Selection& selection, double wall) {
    if (!(wall >= 2 * sliver_thickness && wall < infinity))
        return Error{fmt::format("Walls need a thickness of {} or more.", 2 * sliver_thickness)};
    Result<Operands> operands = operands_of(map, selection, 1);
    if (!operands) return operands.error();
    parallel_for(operands->brushes.size(), 8, [&](size_t k) {
        Recut& recut = operands->recuts[k];
        if (Result<std::vector<Polygons>> walls = hollow(*operands->brushes[k], wall); walls && !walls->empty()) {
            recut.pieces = std::move(*walls);
        } else {
            recut.obstacle = walls ? Obstacle::too_thin : Obstacle::too_uneven;
        }
    });
    return recut_step("Hollow", map, selection, std::move(operands->recuts));
}

}  // namespace

void add_csg_commands(CommandTable& table) {
    table.add({.id = "csg.subtract",
               .label = "Subtract",
               .help = "Cuts the selected brushes out of all that they overlap, deletes them and selects the pieces.",
               .menu = "Brush",
               .starts_section = true,
               .keys = {"Ctrl+K"},
               .needs = Needs::objects,
               .run = [](Document& document, const Args&) {
                   return commit(document, subtract_step(document.scene(), document.selection()));
               }});
    table.add({.id = "csg.merge",
               .label = "Merge",
               .help = "Makes one convex brush of the selected brushes, or a new one between the selected faces.",
               .menu = "Brush",
               .keys = {"Ctrl+J"},
               .needs = Needs::selection,
               .run = stepping(merge_step)});
    table.add({.id = "csg.intersect",
               .label = "Intersect",
               .help = "Keeps only the part that all the selected brushes have in common.",
               .menu = "Brush",
               .keys = {"Ctrl+L"},
               .needs = Needs::objects,
               .run = stepping(intersect_step)});
    table.add(
        {.id = "csg.hollow",
         .label = "Hollow",
         .help = "Turns each selected brush into walls, which are one grid step thick unless a thickness is given.",
         .menu = "Brush",
         .keys = {"Ctrl+Shift+K"},
         .params = {{.name = "thickness", .fallback = 16.0, .optional = true}},
         .needs = Needs::objects,
         .run = [](Document& document, const Args& args) {
             const double wall = args.contains("thickness") ? args.get<double>("thickness") : document.options.grid;
             return commit(document, hollow_step(document.map(), document.selection(), wall));
         }});
    add_clip_command(table);
    add_hull_command(table);
    add_sweep_command(table);
}

}  // namespace trowel
