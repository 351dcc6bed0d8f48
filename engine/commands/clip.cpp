#include "engine/commands/clip.h"

#include "engine/commands/recutting.h"
#include "engine/core/parallel.h"
#include "engine/geometry/split.h"
#include "engine/modelling/operations.h"

namespace trowel {
namespace {

void clip(Recut& recut, const Node& node, const Plane& plane, Keep keep) {
    const auto stays = [&](Where where) {
        return where != Where::both && keep != (where == Where::front ? Keep::back : Keep::front);
    };
    if (stays(side_of(*node.polygons(), plane))) return;
    if (node.as<Mesh>()) {
        recut.pieces.emplace();
        if (side_of(*node.polygons(), plane) != Where::both) return;
        const Topology mesh(*node.polygons());
        for (const Where where : {Where::front, Where::back}) {
            if (!stays(where)) continue;
            Result<Remeshed> half =
                clip_mesh(mesh, where == Where::back ? plane : plane.flipped(), node.as<Mesh>()->smooth_angle > 0);
            if (!half) return void(recut = {recut.ref, std::nullopt, Obstacle::too_twisted});
            recut.pieces->push_back(std::move(half->shape));
        }
        return;
    }
    recut.obstacle = obstacle_to_cutting(node);
    if (recut.obstacle != Obstacle::none) return;
    const auto half = [&](Where where) { return stays(where) ? Half::sound : Half::dropped; };
    Result<Halves> halves = split_brush(*node.polygons(), {plane, half(Where::front), half(Where::back)});
    if (!halves) {
        recut.obstacle = Obstacle::too_uneven;
    } else if (!stays(halves->where)) {
        recut.pieces.emplace();
        for (Polygons* piece : {&halves->front, &halves->back})
            if (!piece->faces.empty()) recut.pieces->push_back(std::move(*piece));
    }
}

Status run_clip(Document& document, const Args& args) {
    const Result<Plane> plane = plane_through(args.get<Vec3>("point"), args.get<Vec3>("normal"));
    if (!plane) return plane.error();
    const std::string& side = args.get<std::string>("keep");
    const Keep keep = side == "front" ? Keep::front : side == "both" ? Keep::both : Keep::back;
    return commit(document, clip_step(document.map(), document.selection(), *plane, keep));
}

}  // namespace

Result<Plane> plane_through(const Vec3& point, const Vec3& normal) {
    const double length = glm::length(normal);
    if (!(length > 1e-9 && length < infinity)) return Error{"The plane needs a normal that has some length."};
    return Plane::through(point, normal / length);
}

Step clip_step(const Map& map, const Selection& selection, const Plane& plane, Keep keep) {
    std::vector<Recut> recuts = selected_shapes(map, selection);
    parallel_for(recuts.size(), 32, [&](size_t k) { clip(recuts[k], map.node(recuts[k].ref), plane, keep); });
    Step step = recut_step("Clip", map, selection, std::move(recuts));
    if (step.edit.empty() && step.remark.empty())
        step.remark = "The plane cuts none of the selected brushes and meshes.";
    return step;
}

void add_clip_command(CommandTable& table) {
    table.add(
        {.id = "clip",
         .label = "Clip by Plane",
         .help =
             "Cuts the selected brushes and meshes by the plane through a point, and keeps the front, which the normal "
             "points to, the back or both.",
         .menu = "Brush/From Numbers",
         .repeatable = true,
         .params = {{"point", Vec3(0)},
                    {"normal", Vec3(0, 1, 0)},
                    {.name = "keep", .fallback = std::string("front"), .choices = {"front", "both", "back"}}},
         .needs = Needs::objects,
         .run = run_clip});
}

}  // namespace trowel
