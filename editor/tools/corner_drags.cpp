#include "editor/tools/corner_drags.h"

#include <algorithm>

#include "editor/tools/reshape_drag.h"
#include "editor/tools/snapping.h"
#include "engine/commands/transform.h"
#include "engine/geometry/corner_moves.h"

namespace trowel {
namespace {

/// A box with more handles in it than this, counted once for each face that they are on, selects only on release.
constexpr size_t most_boxed_live = 12000;

class MoveCornersDrag : public PullDrag {
public:
    using PullDrag::PullDrag;

    void finish() override {
        PullDrag::finish();
        if (by_ != Vec3(0)) note_for_repeat(document_, {Motion::move, Transform::move(by_)});
    }

private:
    Result<Step> step_for(const Vec3& by) override {
        Result<Step> step = corners_.step(Transform::move(by), document_.options);
        if (step || !corners_.would_suit_meshes(Transform::move(by))) return step;
        return Error{step.error().message + " Shift+M converts it to a mesh, which may take any shape."};
    }

    Places carried() const override { return Places(held_.corners); }

    CornerMover corners_{map_, held_};
};

class AddCornerDrag : public PullDrag {
public:
    AddCornerDrag(Workspace& workspace, const Pointer& press, const Vec3& from, const std::optional<Rail>& rail)
        : PullDrag(workspace, press, workspace.document->selection(), from, from, rail) {
        shift_chose_ = true;
    }

private:
    Result<Step> step_for(const Vec3& by) override {
        return add_corner_step(map_, selection_, grabbed_, moved_corner(grabbed_, Transform::move(by)),
                               document_.options);
    }
};

class CornerBoxDrag : public Drag {
public:
    CornerBoxDrag(Workspace& workspace, const Pointer& press, Component kind, bool x_ray)
        : Drag(workspace), press_(press), last_(press), kind_(kind), x_ray_(x_ray), from_(press.at) {
        if (press.keys.ctrl) kept_ = ChosenHandles(map_, selection_, kind).picks();
    }

    void update(const Pointer& pointer) override {
        if (pointer.view != last_.view) sights_.clear();
        last_ = pointer;
        from_ = pressed_pixel(press_, pointer.view);
        size_t count = 0;
        handles().for_each_in(volume(), [&](const CornerHandle&) { return ++count <= most_boxed_live; });
        is_shown_ = count <= most_boxed_live;
        if (is_shown_) choose();
    }

    void finish() override {
        if (!is_shown_) choose();
        Drag::finish();
    }

    void draw(Overlay& overlay) const override { overlay.marquee = {press_.view.kind, from_, last_.at}; }
    std::vector<Hint> hints() const override {
        return {{"Release", "select the handles in the box"}, {"Esc", "cancel"}};
    }

private:
    /// In 2D the first corner stays on the map while the view pans and zooms.
    static Vec2 pressed_pixel(const Pointer& press, const View& view) {
        return view.is_3d() ? press.at : view.project(press.ray().at(2 * View::near_distance)).value_or(press.at);
    }

    std::vector<Plane> volume() const { return last_.view.volume(from_, last_.at); }
    CornerHandles handles() {
        return {map_, selection_, kind_, last_.view, &runs_, x_ray_ ? nullptr : &document_.picker()};
    }

    void choose() {
        Picks picks = kept_;
        const CornerHandles shown = handles();
        shown.for_each_in(volume(), [&](const CornerHandle& handle) {
            const auto [sight, is_new] = sights_.try_emplace({handle.ref, handle.at.x, handle.at.y, handle.at.z});
            if (is_new) sight->second = {shown.in_sight(handle, handle.at)};
            if (sight->second.clear && std::exchange(sight->second.round, round_) != round_) picks.add(handle.corners);
            return true;
        });
        ++round_;
        if (Selection chosen = with_picks(selection_, picks); chosen != document_.selection())
            show({.selection = std::move(chosen)});
    }

    struct Sight {
        bool clear = false;
        uint32_t round = 0;  ///< In which it was last taken, since a handle is met once for each of its faces.
    };

    Pointer press_, last_;
    Component kind_;
    bool x_ray_, is_shown_ = true;
    Vec2 from_;
    Picks kept_;
    FaceRuns runs_;
    std::map<std::tuple<NodeRef, double, double, double>, Sight> sights_;  ///< So that each costs one ray a drag.
    uint32_t round_ = 1;
};

}  // namespace

std::unique_ptr<Drag> start_moving_corners(Workspace& workspace, const Pointer& press, Selection held,
                                           const Vec3& grabbed, const Vec3& corner) {
    return std::make_unique<MoveCornersDrag>(workspace, press, std::move(held), grabbed, corner);
}

std::optional<Sprout> sprout_under(const Workspace& workspace, const Pointer& pointer, const CornerHandles& edges) {
    const Map& map = workspace.document->map();
    if (const auto ends = edges.edge_under(pointer))
        return Sprout{point_on_edge(pointer, (*ends)[0], (*ends)[1], workspace.snap_step(pointer))};
    const std::optional<Hit> hit = workspace.selection_hit(pointer);
    if (!hit || !hit->face) return std::nullopt;
    if (map.kind(hit->node) == NodeKind::mesh)
        return Sprout{grid_point_on_face(workspace, pointer, *hit).value_or(hit->point), hit->normal};
    const Polygons& shape = *map.node(hit->node).polygons();
    const Face& face = shape.faces[*hit->face];
    const std::optional<Plane> plane = shape.plane(face);
    if (!plane) return std::nullopt;
    const Vec3 on_grid = snapped_on(*plane, hit->point, workspace.snap_step(pointer), pointer.view.camera.workplane);
    return Sprout{on_surface(shape, on_grid) ? on_grid : tidy(shape.center(face)), plane->normal};
}

std::unique_ptr<Drag> start_adding_corner(Workspace& workspace, const Pointer& press, const Sprout& sprout) {
    // Straight out of a face, since over the ground it would never leave a floor.
    const bool straight = sprout.normal && press.view.is_3d();
    return std::make_unique<AddCornerDrag>(workspace, press, sprout.at,
                                           straight ? std::optional(Rail{*sprout.normal}) : std::nullopt);
}

std::unique_ptr<Drag> start_box_selecting_corners(Workspace& workspace, const Pointer& press, Component kind,
                                                  bool x_ray) {
    return std::make_unique<CornerBoxDrag>(workspace, press, kind, x_ray);
}

}  // namespace trowel
