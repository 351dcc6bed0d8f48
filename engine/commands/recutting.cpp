#include "engine/commands/recutting.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/components.h"
#include "engine/commands/scatter_targets.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel {

Obstacle obstacle_to_cutting(const Node& node) {
    if (node.kind() == NodeKind::mesh) return Obstacle::mesh;
    if (std::ranges::any_of(node.polygons()->faces, &Face::displacement)) return Obstacle::displacement;
    return find_flaw(*node.polygons()) == BrushFlaw::none ? Obstacle::none : Obstacle::flaw;
}

std::vector<Recut> selected_shapes(const Map& map, const Selection& selection) {
    std::vector<Recut> shapes;
    for_each_selected_shape(map, selection, [&](NodeRef ref) { shapes.push_back({ref}); });
    return shapes;
}

std::string describe_obstacles(std::span<const Recut> recuts) {
    constexpr std::pair<Obstacle, const char*> reasons[] = {
        {Obstacle::displacement, "with a displacement, whose sculpt would be lost"},
        {Obstacle::flaw, "with a flaw, which the problem list explains"},
        {Obstacle::too_uneven, "with faces too uneven to cut there"},
        {Obstacle::too_thin, "too small for walls that thick"},
        {Obstacle::too_twisted, "with faces that fold or cross where it would be cut"},
        {Obstacle::mesh, "since this works on brushes"}};
    std::string text;
    for (const auto& [obstacle, reason] : reasons) {
        const auto count = static_cast<size_t>(std::ranges::count(recuts, obstacle, &Recut::obstacle));
        if (count == 0) continue;
        const std::string what = obstacle == Obstacle::mesh          ? counted(count, "mesh", "meshes") + ","
                                 : obstacle == Obstacle::too_twisted ? counted(count, "mesh", "meshes")
                                                                     : counted(count, "brush", "brushes");
        text += fmt::format("{}Passed over {} {}.", text.empty() ? "" : " ", what, reason);
    }
    return text;
}

Step recut_step(std::string label, const Map& map, const Selection& selection, std::vector<Recut> recuts) {
    EditBuilder builder(map);
    std::vector<NodeRef> gone, selected = selection.objects;
    std::vector<Succession> successions;
    for (Recut& recut : recuts) {
        if (!recut.pieces) continue;
        if (recut.pieces->empty()) gone.push_back(recut.ref);
        const Node& old = map.node(recut.ref);
        const NodeRef object = object_of(map, recut.ref, selection.open_group);
        for (Polygons& shape : *recut.pieces) {
            const bool is_first = &shape == recut.pieces->data();
            Node piece{.id = old.id, .content = Brush(), .extras = old.extras};
            if (const auto* mesh = old.as<Mesh>()) piece.content = Mesh{{}, mesh->smooth_angle, mesh->decal};
            *piece.polygons() = std::move(shape);
            if (is_first) {
                builder.replace(recut.ref, std::move(piece));
                selected.push_back(object);
            } else {
                const NodeRef added = builder.add(std::move(piece), map.parent(recut.ref));
                successions.push_back({recut.ref, added});
                if (object == recut.ref) selected.push_back(added);
            }
        }
    }
    builder.remove(gone);
    Edit edit = builder.finish();
    pass_on_targets(map, successions, edit);
    return {.label = std::move(label),
            .edit = std::move(edit),
            .selection = selection.of_objects(std::move(selected)),
            .remark = describe_obstacles(recuts)};
}

Step new_brush_step(std::string label, const Map& map, const Selection& selection, NodeRef parent, Polygons brush) {
    EditBuilder builder(map);
    const NodeRef added = builder.add({.content = Brush{without_displacements(std::move(brush))}}, parent);
    const NodeRef object = object_of(map, parent, selection.open_group);
    const bool in_closed_group = object != selection.open_group && map.kind(object) == NodeKind::group;
    return {std::move(label), builder.finish(), selection.of_objects({in_closed_group ? object : added})};
}

Step remarking(std::string_view sentence, Step step) {
    step.remark = trim(fmt::format("{} {}", sentence, step.remark));
    return step;
}

}  // namespace trowel
