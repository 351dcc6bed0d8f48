#include "editor/tools/corner_tool.h"

#include <algorithm>

#include "editor/tools/corner_drags.h"
#include "editor/tools/mesh_drags.h"
#include "editor/tools/snapping.h"
#include "engine/commands/transform.h"
#include "engine/core/text.h"
#include "engine/modelling/topology.h"

namespace trowel {
namespace {

/// Where there are too many handles to draw in full, those within this many pixels of the pointer still are.
constexpr double spotlight_radius = 40;
/// More would merge into a blot.
constexpr size_t most_in_spotlight = 240;

/// The handles that a press would take.
struct Grip {
    struct Part {
        CornerHandle handle;  ///< Without its corners.
        std::vector<Vec3> corners;
    };

    Vec3 at;
    std::vector<Part> stack;
    bool on_handle = false;  ///< Rather than elsewhere on its edge or face.
    bool on_mesh = false;
    bool chosen = false;

    /// `picks` with these too.
    Picks added_to(Picks picks) const {
        for (const Part& part : stack) picks.add(part.corners);
        return picks;
    }
};

/// What a double click on `handle` selects: an edge's loop, or with `across` its ring; the strip of faces across the
/// edge that is nearest to the pointer; or else all that is connected.
void add_run_of(Picks& picks, const Polygons& shape, const CornerHandle& handle, Component kind,
                const Pointer& pointer) {
    const Topology mesh(shape);
    const bool across = pointer.keys.alt;
    const uint32_t first = shape.faces[handle.face].first;
    if (kind == Component::edge) {
        for (const auto& [a, b] : (across ? edge_ring : edge_loop)(mesh, mesh.edge_of(first + handle.corner)))
            picks.add_edge(shape, a, b);
    } else if (kind == Component::face && across) {
        const auto pixels = [&](uint32_t side) {
            return pixels_from(pointer, mesh.place(mesh.from(side)), mesh.place(mesh.to(side)));
        };
        uint32_t nearest = first;
        for (uint32_t side = mesh.next(first); side != first; side = mesh.next(side))
            if (pixels(side) < pixels(nearest)) nearest = side;
        picks.add_face(shape, handle.face);
        for (const MeshEdge edge : edge_ring(mesh, mesh.edge_of(nearest)))
            for (const uint32_t side : {mesh.side_on(edge), mesh.twin(mesh.side_on(edge))})
                if (side != Topology::none && shape.faces[mesh.face_of(side)].count == 4)
                    picks.add_face(shape, mesh.face_of(side));
    } else {
        for (const uint32_t face : connected_faces(mesh, std::array{handle.face})) picks.add_face(shape, face);
        if (kind == Component::vertex) picks.middles.clear();
    }
}

class CornerTool : public Tool {
public:
    CornerTool(Workspace& workspace, Component kind, bool* x_ray)
        : Tool(workspace), kind_(kind), x_ray_(x_ray ? *x_ray : own_x_ray_) {
        adopt_selected_faces();
    }

    Context context() const override { return Context::components; }
    void refresh() override { settled_revision_ = document().map_revision(); }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        if (selection().objects.empty()) return start_box_selecting(workspace_, press);
        const std::optional<Grip> grip = grip_under(press);
        if (extrudes(press, grip)) {
            const Picks picks = !grip || grip->chosen ? chosen().picks() : grip->added_to({});
            if (auto drag = start_extruding(workspace_, press, with_picks(selection(), picks), press.keys.alt))
                return drag;
        }
        if (grip && (grip->on_handle || grip->chosen)) {
            Selection held = selection();
            if (!grip->chosen) held = with_picks(held, grip->added_to(press.keys.ctrl ? chosen().picks() : Picks()));
            const Vec3 corner = std::ranges::min(grip->added_to({}).corners, {},
                                                 [&](const Vec3& c) { return glm::distance(c, grip->at); });
            return start_moving_corners(workspace_, press, std::move(held), grip->at, corner);
        }
        if (const std::optional<Sprout> sprout = sprout_for(press))
            return start_adding_corner(workspace_, press, *sprout);
        return start_box_selecting_corners(workspace_, press, kind_, x_ray_);
    }

    bool click(const Pointer& clicked) override {
        const Pointer pointer = as_click(clicked);
        const std::optional<Grip> grip = grip_under(pointer);
        if (!grip) return click_beside(pointer);
        if (const std::optional<Vec3> by = jump_to(*grip, pointer)) {
            workspace_.report(transform_selection(document(), {Motion::move, Transform::move(*by)}));
        } else if (pointer.keys.ctrl && grip->chosen) {
            const Picks going = grip->added_to({});
            choose(chosen().picks(Places(kind_ == Component::vertex ? going.corners : going.middles)));
        } else {
            choose(grip->added_to(pointer.keys.ctrl ? chosen().picks() : Picks()));
        }
        return true;
    }

    bool double_click(const Pointer& clicked) override {
        const Pointer pointer = as_click(clicked);
        const std::optional<Grip> grip = grip_under(pointer);
        if (!grip || (pointer.keys.shift && kind_ == Component::vertex)) return false;
        const bool adds = pointer.keys.ctrl || clicked.keys.shift;
        Picks picks = adds ? chosen().picks() : Picks();
        NodeRef last = root;
        for (const Grip::Part& part : grip->stack)
            if (welded(part.handle.at, grip->at) && std::exchange(last, part.handle.ref) != part.handle.ref)
                add_run_of(picks, *document().map().node(last).polygons(), part.handle, kind_, pointer);
        choose(picks);
        return true;
    }

    void draw(Overlay& overlay, const View& view, double) const override {
        Drawn& drawn = drawn_[static_cast<size_t>(view.kind)];
        const bool reshaping = document().previewing() && document().map_revision() != settled_revision_;
        const std::tuple state(view, revisions(), x_ray_, reshaping);
        if (std::exchange(drawn.state, state) != state) {
            CornerHandles shown = handles(view, kind_);
            shown.skips_large_meshes = reshaping;
            drawn.overlay = {};
            drawn.crowded = !shown.draw(drawn.overlay, view.volume(), chosen().places());
            chosen().draw(drawn.overlay, shown);
        }
        std::ranges::copy(drawn.overlay.patches, std::back_inserter(overlay.patches));
        std::ranges::copy(drawn.overlay.lines, std::back_inserter(overlay.lines));
        std::ranges::copy(drawn.overlay.dots, std::back_inserter(overlay.dots));
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        if (drawn_[static_cast<size_t>(pointer.view.kind)].crowded) draw_spotlight(overlay, pointer);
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
            return {{"Click, drag", "select the objects to edit"}, {"Esc", "leave the tool"}};
        std::vector<Hint> hints{{"Drag", "box select"}, {"Ctrl+drag", "add to the selection"}};
        if (kind_ == Component::vertex) hints.push_back({"Shift+drag", "add a vertex"});
        if (kind_ != Component::vertex && chosen().any_on_mesh()) hints.push_back({"Shift+drag", "extrude"});
        hints.push_back({"Esc", selection().corners.empty() ? "leave the tool" : "deselect"});
        return hints;
    }

    std::vector<Hint> gestures() const override {
        std::vector<Hint> all{
            {"Click a handle", "Select it, with all that coincide with it. " + toggle_key() + " toggles it."},
            {"Double-click", kind_ == Component::edge ? "Select the edge's loop, or with Alt its ring."
                             : kind_ == Component::face
                                 ? "Select all that is connected, or with Alt the strip across the nearest edge."
                                 : "Select all that is connected."},
            {"Drag a handle", "Move it, with the others if it is selected. Alt lifts it, and Shift keeps to one axis."},
            {"Drag off the handles", "Select them with a box. Ctrl adds."},
            {"Click another object", "Edit that one. " + toggle_key() + " edits it too."},
            {"In a drag: Ctrl", "Snap the place to the grid, rather than the distance."},
            {"In a drag: V", "Snap to other corners and edges."},
            {"In a drag: X, Y, Z, a number", "Lock to that axis; move by an exact distance."}};
        if (kind_ == Component::edge) all.push_back({"Shift+drag, on a mesh", "Draw open edges out into new faces."});
        if (kind_ == Component::face)
            all.push_back({"Shift+drag, on a mesh", "Extrude the faces. With Alt, each goes along its own normal."});
        if (kind_ != Component::vertex) return all;
        all.push_back({"Shift+drag an edge or face", "Pull out a new vertex."});
        all.push_back({"Shift+Alt+click a vertex", "Move the selected one onto it."});
        return all;
    }

    std::vector<Option> options() override {
        using Button = Option::Button;
        const Option uv_lock{"UV lock", &document().options.uv_lock, "Textures stretch with the corners that move."};
        if (!has_selected_mesh(document()))
            return {{"Bevel", Button{"bevel"}},
                    {"Snap to Grid", Button{"corners.snap_to_grid"}},
                    {"Delete", Button{"corners.delete"}},
                    {"To Mesh", Button{"mesh.from_brushes"}},
                    uv_lock};
        return {kind_ == Component::vertex ? Option{"Weld", Button{"mesh.weld"}}
                                           : Option{"Extrude", Button{"modal.extrude"}},
                kind_ == Component::face ? Option{"Inset", Button{"inset"}} : Option{"Connect", Button{"mesh.connect"}},
                {"Bevel", Button{"bevel"}},
                {"Loop Cut", Button{"loop_cut"}},
                {"Knife", Button{"tool.knife"}},
                {"Dissolve", Button{"mesh.dissolve"}},
                {"X-ray", &x_ray_, "Shows and selects the handles that a mesh covers."},
                uv_lock};
    }

private:
    using Revisions = std::pair<uint64_t, uint64_t>;
    /// What was last drawn in one kind of view.
    struct Drawn {
        std::optional<std::tuple<View, Revisions, bool, bool>> state;
        Overlay overlay;
        bool crowded = false;
    };

    const Selection& selection() const { return document().selection(); }
    Revisions revisions() const { return {document().map_revision(), document().selection_revision()}; }
    bool shift_toggles() const { return workspace_.habits == Habits::blender; }
    std::string toggle_key() const { return shift_toggles() ? "Shift" : "Ctrl"; }
    void choose(const Picks& picks) { document().select(with_picks(selection(), picks)); }

    /// With the key that toggles as Ctrl.
    Pointer as_click(Pointer pointer) const {
        if (shift_toggles() && !pointer.keys.alt) std::swap(pointer.keys.shift, pointer.keys.ctrl);
        if (shift_toggles() && pointer.keys.alt && kind_ != Component::vertex) pointer.keys.ctrl |= pointer.keys.shift;
        return pointer;
    }

    CornerHandles handles(const View& view, Component kind) const {
        return {document().map(), selection(), kind, view, &runs_, x_ray_ ? nullptr : &document().picker()};
    }

    const ChosenHandles& chosen() const {
        if (std::exchange(chosen_at_, revisions()) != revisions())
            chosen_.emplace(document().map(), selection(), kind_);
        return *chosen_;
    }

    void draw_spotlight(Overlay& overlay, const Pointer& pointer) const {
        Overlay near;
        handles(pointer.view, kind_).draw(near, volume_around(pointer, spotlight_radius), chosen().places());
        if (near.dots.size() > most_in_spotlight) return;
        for (Overlay::Dot dot : near.dots) {
            if (near.dots.size() > most_in_spotlight / 4) dot.radius = 1.25f;
            overlay.dots.push_back(dot);
        }
    }

    /// Faces that were selected for texturing become their objects, with those faces selected.
    void adopt_selected_faces() {
        const Map& map = document().map();
        std::vector<NodeRef> objects;
        Picks picks;
        for (const FaceRef& ref : selection().faces) {
            objects.push_back(object_of(map, ref.node, selection().open_group));
            picks.add_face(*map.node(ref.node).polygons(), ref.face);
        }
        if (!objects.empty()) document().select(with_picks(selection().of_objects(std::move(objects)), picks));
    }

    /// The middle of the edge or face that the pointer is on.
    std::optional<Vec3> body_under(const Pointer& pointer) const {
        if (kind_ == Component::edge)
            if (const auto ends = handles(pointer.view, kind_).edge_under(pointer))
                return ((*ends)[0] + (*ends)[1]) / 2.0;
        if (kind_ != Component::face || other_object_under(pointer)) return std::nullopt;
        const std::optional<Hit> hit = workspace_.selection_hit(pointer);
        if (!hit || !hit->face) return std::nullopt;
        const Polygons& shape = *document().map().node(hit->node).polygons();
        return shape.center(shape.faces[*hit->face]);
    }

    std::optional<Grip> grip_under(const Pointer& pointer) const {
        const CornerHandles shown = handles(pointer.view, kind_);
        const std::optional<Vec3> handle = shown.nearest(pointer), place = handle ? handle : body_under(pointer);
        if (!place) return std::nullopt;
        Grip grip{.at = *place, .on_handle = handle.has_value()};
        shown.for_each_stacked(*place, [&](const CornerHandle& part) {
            grip.stack.push_back({part, {part.corners.begin(), part.corners.end()}});
            grip.stack.back().handle.corners = {};
            grip.on_mesh |= document().map().kind(part.ref) == NodeKind::mesh;
            // In 2D it is enough that one of the stack is selected, or those behind could never be moved alone.
            grip.chosen |= chosen().places().contains(part.at);
            return true;
        });
        if (grip.chosen)
            std::erase_if(grip.stack,
                          [&](const Grip::Part& part) { return !chosen().places().contains(part.handle.at); });
        return grip.stack.empty() ? std::nullopt : std::optional(std::move(grip));
    }

    bool extrudes(const Pointer& pointer, const std::optional<Grip>& grip) const {
        return kind_ != Component::vertex && pointer.keys.shift && (grip ? grip->on_mesh : chosen().any_on_mesh());
    }

    std::optional<Sprout> sprout_for(const Pointer& pointer) const {
        if (kind_ != Component::vertex || !pointer.keys.shift) return std::nullopt;
        return sprout_under(workspace_, pointer, handles(pointer.view, Component::edge));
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
        for (const Vec3& from : chosen().places().points())
            for (const Grip::Part& to : grip.stack)
                if (!shortest || glm::distance(from, to.handle.at) < glm::length(*shortest))
                    shortest = to.handle.at - from;
        return shortest;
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
        document().select(
            with_picks(selection().of_objects(std::move(objects)), {selection().corners, selection().middles}));
        return true;
    }

    std::vector<Hint> hover_over(const Grip& grip, const Pointer& pointer, Overlay& overlay) const {
        const bool moves = grip.on_handle || grip.chosen;
        for (const Grip::Part& part : grip.stack)
            outline_component(overlay, part.corners, moves ? Ink::hot : Ink::hover);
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
        if (grip.on_mesh && kind_ != Component::vertex) {
            hints.push_back({"Shift+drag", "extrude"});
            hints.push_back({"Double-click", kind_ == Component::edge ? "loop" : "connected"});
            hints.push_back({"Alt+double-click", kind_ == Component::edge ? "ring" : "strip"});
        }
        if (moves && pointer.view.is_3d()) hints.push_back({"Alt+drag", "lift"});
        if (kind_ == Component::vertex && !grip.chosen && !selection().corners.empty())
            hints.push_back({"Shift+Alt+click", "move the selected one here"});
        return hints;
    }

    Component kind_;
    bool own_x_ray_ = false;
    bool& x_ray_;
    uint64_t settled_revision_ = 0;  ///< Of the map, outside any drag.
    mutable FaceRuns runs_;
    mutable std::optional<ChosenHandles> chosen_;
    mutable std::optional<Revisions> chosen_at_;
    mutable std::array<Drawn, 4> drawn_;  ///< By kind of view.
};

}  // namespace

std::unique_ptr<Tool> make_corner_tool(Workspace& workspace, Component kind, bool* x_ray) {
    return std::make_unique<CornerTool>(workspace, kind, x_ray);
}

}  // namespace trowel
