#include "editor/tools/corner_tool.h"

#include <algorithm>

#include "editor/tools/corner_drags.h"
#include "editor/tools/corner_handles.h"
#include "editor/tools/snapping.h"
#include "engine/commands/transform.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// Where there are too many handles to draw in full, those within this many pixels of the pointer still are.
constexpr double spotlight_radius = 40;
constexpr size_t most_chosen_dots = 2000;

/// The handles that a press would take.
struct Grip {
    Vec3 at;
    std::vector<std::vector<Vec3>> stack;
    std::vector<Vec3> corners;
    bool on_handle = false;  ///< Rather than elsewhere on its edge or face.
    bool chosen = false;
};

class CornerTool : public Tool {
public:
    CornerTool(Workspace& workspace, Component kind) : Tool(workspace), kind_(kind) { adopt_selected_faces(); }

    Context context() const override { return Context::components; }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        if (selection().objects.empty()) return start_box_selecting(workspace_, press);
        if (const std::optional<Grip> grip = grip_under(press); grip && (grip->on_handle || grip->chosen)) {
            std::vector<Vec3> corners = grip->corners;
            if (grip->chosen || press.keys.ctrl) std::ranges::copy(chosen().points(), std::back_inserter(corners));
            const Vec3 corner =
                std::ranges::min(grip->corners, {}, [&](const Vec3& c) { return glm::distance(c, grip->at); });
            return start_moving_corners(workspace_, press, corners, grip->at, corner);
        }
        if (const std::optional<Sprout> sprout = sprout_for(press))
            return start_adding_corner(workspace_, press, *sprout);
        return start_box_selecting_corners(workspace_, press, kind_);
    }

    bool click(const Pointer& clicked) override {
        Pointer pointer = clicked;
        if (shift_toggles() && !pointer.keys.alt) std::swap(pointer.keys.shift, pointer.keys.ctrl);
        const std::optional<Grip> grip = grip_under(pointer);
        if (!grip) return click_beside(pointer);
        if (const std::optional<Vec3> by = jump_to(*grip, pointer)) {
            workspace_.report(transform_selection(document(), {Motion::move, Transform::move(*by)}));
        } else if (!pointer.keys.ctrl) {
            choose(grip->corners);
        } else if (grip->chosen) {
            choose(chosen_without(*grip, pointer.view));
        } else {
            std::vector<Vec3> corners = chosen().points();
            std::ranges::copy(grip->corners, std::back_inserter(corners));
            choose(corners);
        }
        return true;
    }

    void draw(Overlay& overlay, const View& view, double) const override {
        const CornerHandles shown = handles(view);
        crowded_[static_cast<size_t>(view.kind)] = !shown.draw(overlay, view.volume(), chosen());
        const std::vector<Vec3>& corners = chosen().points();
        for (size_t k = 0; k < corners.size(); k += 1 + corners.size() / most_chosen_dots)
            overlay.dots.push_back({corners[k], Ink::chosen, kind_ == Component::vertex ? 4 : 2.5f});
        if (kind_ != Component::vertex) shown.draw_chosen(overlay, chosen());
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        if (crowded_[static_cast<size_t>(pointer.view.kind)])
            handles(pointer.view).draw(overlay, volume_around(pointer, spotlight_radius), chosen());
        if (const std::optional<Grip> grip = grip_under(pointer)) return hover_over(*grip, pointer, overlay);
        if (const std::optional<Sprout> sprout = sprout_for(pointer)) {
            overlay.dots.push_back({sprout->at, Ink::ghost, 5});
            return {{"Drag", "pull out a new vertex"}};
        }
        if (const std::optional<NodeRef> object = other_object_under(pointer)) {
            overlay.box(document().scene().bounds(std::array{*object}), Ink::hover);
            return {{"Click", "edit this object"}, {toggle_key() + "+click", "edit it too"}, {"Drag", "box select"}};
        }
        if (selection().objects.empty())
            return {{"Click, drag", "select the brushes to edit"}, {"Esc", "leave the tool"}};
        std::vector<Hint> hints{{"Drag", "box select"}, {"Ctrl+drag", "add to the selection"}};
        if (kind_ == Component::vertex) hints.push_back({"Shift+drag", "add a vertex"});
        hints.push_back({"Esc", selection().corners.empty() ? "leave the tool" : "deselect"});
        return hints;
    }

    std::vector<Hint> gestures() const override {
        std::vector<Hint> all{
            {"Click a handle", "Select it, with all that coincide with it. " + toggle_key() + " toggles it."},
            {"Drag a handle", "Move it, with the others if it is selected. Alt lifts it, and Shift keeps to one axis."},
            {"Drag off the handles", "Select them with a box. Ctrl adds."},
            {"Click another object", "Edit that one. " + toggle_key() + " edits it too."},
            {"In a drag: Ctrl", "Snap the place to the grid, rather than the distance."},
            {"In a drag: V", "Snap to other corners and edges."},
            {"In a drag: X, Y, Z, a number", "Lock to that axis; move by an exact distance."}};
        if (kind_ != Component::vertex) return all;
        all.push_back({"Shift+drag an edge or face", "Pull out a new vertex."});
        all.push_back({"Shift+Alt+click a vertex", "Move the selected one onto it."});
        return all;
    }

    std::vector<Option> options() override {
        return {{"Bevel", Option::Button{"bevel"}},
                {"Snap to Grid", Option::Button{"corners.snap_to_grid"}},
                {"Delete", Option::Button{"corners.delete"}},
                {"UV lock", &document().options.uv_lock, "Textures stretch with the corners that move."}};
    }

private:
    const Selection& selection() const { return document().selection(); }
    bool shift_toggles() const { return workspace_.habits == Habits::blender; }
    std::string toggle_key() const { return shift_toggles() ? "Shift" : "Ctrl"; }
    CornerHandles handles(const View& view) const { return {document().map(), selection(), kind_, view}; }
    void choose(std::span<const Vec3> corners) { document().select(with_corners(selection(), corners)); }

    /// The selected corners, without any that another command has done away with.
    const Places& chosen() const {
        const std::pair now(document().map_revision(), document().selection_revision());
        if (std::exchange(chosen_at_, now) != now) chosen_ = Places(existing_corners(document().map(), selection()));
        return chosen_;
    }

    /// Faces that were selected for texturing become their objects, with those faces' corners selected.
    void adopt_selected_faces() {
        const Map& map = document().map();
        std::vector<NodeRef> objects;
        std::vector<Vec3> corners;
        for (const FaceRef& ref : selection().faces) {
            const Polygons& shape = *map.node(ref.node).polygons();
            objects.push_back(object_of(map, ref.node, selection().open_group));
            std::ranges::copy(shape.corners(shape.faces[ref.face]), std::back_inserter(corners));
        }
        if (!objects.empty()) document().select(with_corners(selection().of_objects(std::move(objects)), corners));
    }

    /// The middle of the edge or face that the pointer is on.
    std::optional<Vec3> body_under(const Pointer& pointer) const {
        if (kind_ == Component::edge)
            if (const auto ends = handles(pointer.view).edge_under(pointer)) return ((*ends)[0] + (*ends)[1]) / 2.0;
        if (kind_ != Component::face || other_object_under(pointer)) return std::nullopt;
        const std::optional<Hit> hit = workspace_.selection_hit(pointer);
        if (!hit || !hit->face) return std::nullopt;
        const Polygons& shape = *document().map().node(hit->node).polygons();
        return shape.center(shape.faces[*hit->face]);
    }

    std::optional<Grip> grip_under(const Pointer& pointer) const {
        const CornerHandles shown = handles(pointer.view);
        const std::optional<Vec3> handle = shown.nearest(pointer), place = handle ? handle : body_under(pointer);
        if (!place) return std::nullopt;
        Grip grip{.at = *place, .stack = shown.stack_at(*place), .on_handle = handle.has_value()};
        for (const std::vector<Vec3>& corners : grip.stack) {
            std::ranges::copy(corners, std::back_inserter(grip.corners));
            // In 2D it is enough that one of the stack is selected, or those behind could never be moved alone.
            grip.chosen |= CornerHandle{*place, corners}.is_in(chosen());
        }
        if (grip.chosen) std::erase_if(grip.corners, [&](const Vec3& corner) { return !chosen().contains(corner); });
        return grip.corners.empty() ? std::nullopt : std::optional(std::move(grip));
    }

    std::optional<Sprout> sprout_for(const Pointer& pointer) const {
        return kind_ == Component::vertex && pointer.keys.shift ? sprout_under(workspace_, pointer) : std::nullopt;
    }

    std::optional<NodeRef> other_object_under(const Pointer& pointer) const {
        const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
        if (!hit || selection().covers(document().map(), hit->node)) return std::nullopt;
        return object_of(document().map(), hit->node, selection().open_group);
    }

    /// With Shift and Alt: the shortest move that puts a selected vertex on one of `grip`.
    std::optional<Vec3> jump_to(const Grip& grip, const Pointer& pointer) const {
        if (kind_ != Component::vertex || !pointer.keys.shift || !pointer.keys.alt || grip.chosen) return std::nullopt;
        std::optional<Vec3> shortest;
        for (const Vec3& from : chosen().points())
            for (const Vec3& to : grip.corners)
                if (!shortest || glm::distance(from, to) < glm::length(*shortest)) shortest = to - from;
        return shortest;
    }

    /// Keeps the corners that other selected edges or faces need, unless those would keep `grip` selected.
    std::vector<Vec3> chosen_without(const Grip& grip, const View& view) const {
        const Places going(grip.corners);
        std::vector<Vec3> rest = chosen().points();
        std::erase_if(rest, [&](const Vec3& corner) { return going.contains(corner); });
        std::vector<Vec3> needed = rest;
        handles(view).for_each_within(chosen().bounds(), [&](const CornerHandle& other) {
            if (other.is_in(chosen()) && !other.is_in(going))
                std::ranges::copy(other.corners, std::back_inserter(needed));
            return true;
        });
        return CornerHandle{grip.at, grip.corners}.is_in(Places(needed)) ? rest : needed;
    }

    /// False leaves the click to the default tool, which selects objects.
    bool click_beside(const Pointer& pointer) {
        if (pointer.keys.shift) return !selection().objects.empty();
        if (selection().corners.empty()) return false;
        const std::optional<NodeRef> object = other_object_under(pointer);
        if (!object && !pointer.keys.ctrl) choose({});
        if (!object || !pointer.keys.ctrl) return !object;
        std::vector<NodeRef> objects = selection().objects;
        objects.push_back(*object);
        document().select(with_corners(selection().of_objects(std::move(objects)), selection().corners));
        return true;
    }

    std::vector<Hint> hover_over(const Grip& grip, const Pointer& pointer, Overlay& overlay) const {
        const bool moves = grip.on_handle || grip.chosen;
        for (const std::vector<Vec3>& corners : grip.stack)
            outline_component(overlay, corners, moves ? Ink::hot : Ink::hover);
        overlay.dots.push_back({grip.at, Ink::hot, 5.5f});
        if (grip.chosen) overlay.dots.push_back({grip.at, Ink::chosen, 3});
        if (kind_ == Component::vertex) {
            const auto text = [&](int axis) { return short_number(grip.at[axis], 4); };
            overlay.labels.push_back({grip.at, text(0) + "   " + text(1) + "   " + text(2), Ink::handle});
        }
        if (const std::optional<Vec3> by = jump_to(grip, pointer)) {
            overlay.lines.push_back({grip.at - *by, grip.at, Ink::ghost});
            return {{"Click", "move the selected vertex here"}};
        }
        std::vector<Hint> hints{
            {"Click", "select"}, {toggle_key() + "+click", "toggle"}, {"Drag", moves ? "move" : "box select"}};
        if (moves && pointer.view.is_3d()) hints.push_back({"Alt+drag", "lift"});
        if (kind_ == Component::vertex && !grip.chosen && !selection().corners.empty())
            hints.push_back({"Shift+Alt+click", "move the selected one here"});
        return hints;
    }

    Component kind_;
    mutable Places chosen_;
    mutable std::optional<std::pair<uint64_t, uint64_t>> chosen_at_;  ///< The revisions that `chosen_` is for.
    mutable std::array<bool, 4> crowded_{};                           ///< By kind of view, as last drawn.
};

}  // namespace

std::unique_ptr<Tool> make_corner_tool(Workspace& workspace, Component kind) {
    return std::make_unique<CornerTool>(workspace, kind);
}

}  // namespace trowel
