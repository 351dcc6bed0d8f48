#include <algorithm>

#include "editor/tools/face_drag.h"
#include "editor/tools/mesh_drags.h"
#include "editor/tools/transform_drags.h"
#include "editor/tools/transform_tools.h"
#include "editor/ui/features.h"
#include "engine/commands/corners.h"
#include "engine/commands/transform.h"

namespace trowel {
namespace {

void add_tools(Editor& editor) {
    editor.add_tool({.id = "tool.move",
                     .label = "Move Tool",
                     .help = "Drag an arrow or a square to move the selection.",
                     .starts_section = true,
                     .keys = {"M"}},
                    "\ue89f", make_move_tool);
    editor.add_tool({.id = "tool.rotate",
                     .label = "Rotate Tool",
                     .help = "Drag a ring to turn the selection about the pivot.",
                     .keys = {"R"}},
                    "\ue41a", make_rotate_tool);
    editor.add_tool({.id = "tool.scale",
                     .label = "Scale Tool",
                     .help = "Drag a side, edge or corner of the selection's bounds.",
                     .keys = {"T"}},
                    "\uf1ce", make_scale_tool);
    editor.add_tool(
        {.id = "tool.shear", .label = "Shear Tool", .help = "Slide a side of the selection's bounds.", .keys = {"G"}},
        "\ue23f", make_shear_tool);
    editor.add_tool({.id = "tool.measure",
                     .label = "Measure Tool",
                     .help = "Drag between two points, or click along a path.",
                     .keys = {"Shift+U"}},
                    "\ue41c", make_measure_tool);
}

/// Quarter turns and flips that go the way they look on screen.
void add_turns(Editor& editor, Viewports& viewports) {
    struct Turn {
        const char *id, *label, *key;
        Vec3 axis;  ///< As `nudge_direction` takes it.
        Motion motion = Motion::rotate;
    };
    const Vec3 right(1, 0, 0), second(0, 1, 0), third(0, 0, 1);
    for (const Turn& turn : {Turn{"turn.yaw_left", "Yaw Left", "Alt+Left", third},
                             Turn{"turn.yaw_right", "Yaw Right", "Alt+Right", -third},
                             Turn{"turn.roll_left", "Roll Left", "Alt+Up", -second},
                             Turn{"turn.roll_right", "Roll Right", "Alt+Down", second},
                             Turn{"turn.pitch_up", "Pitch Up", "Alt+PgUp", right},
                             Turn{"turn.pitch_down", "Pitch Down", "Alt+PgDn", -right},
                             Turn{"flip.sideways", "Flip Sideways", "Ctrl+F", right, Motion::flip},
                             Turn{"flip.vertically", "Flip Vertically", "Ctrl+Alt+F", third, Motion::flip}}) {
        const auto run = [&editor, &viewports, turn](Document& document, const Args&) {
            const View view = viewports.target().view;
            const bool flips_upright = turn.motion == Motion::flip && turn.axis.z != 0;
            const Vec3 axis = flips_upright && !view.is_3d() ? view.up() : nudge_direction(view, turn.axis);
            return editor.commands.run(turn.motion == Motion::flip ? "flip" : "turn", document, {{"axis", axis}});
        };
        editor.commands.add({.id = turn.id,
                             .label = turn.label,
                             .menu = "Object/Turn and Flip",
                             .starts_section = turn.id == std::string_view("flip.sideways"),
                             .keys = {turn.key},
                             .context = Context::objects,
                             .needs = Needs::objects,
                             .run = run});
    }
}

/// The point under the pointer that is as far off as the middle of the selection.
Vec3 level_with_selection(const Document& document, const Pointer& pointer) {
    const Vec3 center = document.selection_bounds().center();
    return pointer.ray().hit(Plane::through(center, pointer.view.forward())).value_or(center);
}

std::optional<FaceGrip> face_to_extrude(const Workspace& workspace, const Pointer& pointer) {
    const Document& document = *workspace.document;
    for (const FaceRef& ref : document.selection().faces) {
        const auto* brush = document.map().node(ref.node).as<Brush>();
        if (brush && brush->shape.plane(brush->shape.faces[ref.face]))
            return FaceGrip{ref, brush->shape.center(brush->shape.faces[ref.face])};
    }
    const Places chosen(document.selection().corners);
    if (chosen.points().empty()) return find_face_grip(workspace, pointer);
    std::optional<FaceGrip> grip;
    for_each_selected_shape(document.map(), document.selection(), [&](NodeRef ref) {
        const auto* brush = document.map().node(ref).as<Brush>();
        for (uint32_t index = 0; !grip && brush && index < brush->shape.faces.size(); ++index) {
            const Face& face = brush->shape.faces[index];
            const auto is_chosen = [&](const Vec3& corner) { return chosen.contains(corner); };
            if (std::ranges::all_of(brush->shape.corners(face), is_chosen) && brush->shape.plane(face))
                grip = FaceGrip{{ref, index}, brush->shape.center(face)};
        }
    });
    return grip;
}

using Start = std::function<std::unique_ptr<Drag>(Workspace&, Pointer)>;
constexpr const char* nothing_to_extrude =
    "Select a face or a mesh's open edges, or point at a face of a selected brush.";

/// For a command from a menu or the palette: starts its drag from where the pointer comes back into the view, so that
/// nothing jumps.
class AwaitedDrag : public Drag {
public:
    AwaitedDrag(Workspace& workspace, Start start) : Drag(workspace), start_(std::move(start)) {}

    void update(const Pointer& pointer) override {
        // The first update has only a stand-in for the pointer.
        if (!std::exchange(has_pointer_, true)) return;
        const bool in_view = glm::clamp(pointer.at, Vec2(0), pointer.view.size) == pointer.at;
        if (!drag_ && (in_view || !pointer.typed.empty())) drag_ = start_(workspace_, pointer);
        if (drag_) drag_->update(pointer);
        refusal_ = drag_ ? drag_->refusal() : in_view ? nothing_to_extrude : "";
    }
    void finish() override { drag_ ? drag_->finish() : void(); }
    void draw(Overlay& overlay) const override { drag_ ? drag_->draw(overlay) : void(); }
    std::vector<Hint> hints() const override { return drag_ ? drag_->hints() : std::vector<Hint>{{"Esc", "cancel"}}; }

private:
    Start start_;
    bool has_pointer_ = false;
    std::unique_ptr<Drag> drag_;
};

/// Transforms that follow the pointer with no button held, until a click.
void add_modal_transforms(Editor& editor, Viewports& viewports) {
    const auto add = [&](const char* id, const char* label, Needs needs, Start start) {
        editor.commands.add(
            {.id = id,
             .label = label,
             .help = "Follows the pointer until you click or press Enter.",
             .menu = "Object/With the Pointer",
             .needs = needs,
             .run = [&editor, &viewports, begin = std::move(start)](Document& document, const Args&) -> Status {
                 if (document.selection_bounds().empty()) return {};
                 std::unique_ptr<Drag> drag = viewports.hovered()
                                                  ? begin(editor.workspace, viewports.target())
                                                  : std::make_unique<AwaitedDrag>(editor.workspace, begin);
                 if (!drag) return Error{nothing_to_extrude};
                 editor.input.begin_modal(std::move(drag));
                 return {};
             }});
    };
    const auto moving = [](bool copies) {
        return [copies](Workspace& workspace, const Pointer& pointer) {
            return start_moving(workspace, pointer, level_with_selection(*workspace.document, pointer), copies);
        };
    };
    add("modal.move", "Grab", Needs::objects, moving(false));
    add("modal.duplicate", "Duplicate and Grab", Needs::objects, moving(true));
    add("modal.rotate", "Rotate", Needs::objects, [](Workspace& workspace, const Pointer& pointer) {
        const Vec3 axis = nudge_direction(pointer.view, {0, 0, 1});
        return start_rotating(workspace, pointer, turning_bounds(*workspace.document).center(), axis,
                              level_with_selection(*workspace.document, pointer), usual_angle_step);
    });
    add("modal.scale", "Scale", Needs::objects, start_scaling_freely);
    add("modal.extrude", "Extrude Face", Needs::selection, [](Workspace& workspace, Pointer pointer) {
        if (std::unique_ptr<Drag> drag = start_extruding(workspace, pointer)) return drag;
        const std::optional<FaceGrip> grip = face_to_extrude(workspace, pointer);
        pointer.keys = {.ctrl = true};
        return grip ? start_dragging_face(workspace, pointer, *grip) : nullptr;
    });
}

void add_workplane_commands(Editor& editor, Viewports& viewports) {
    Workplane& workplane = editor.workspace.camera.workplane;
    const auto set = [&editor, &viewports, &workplane](Document& document, const Args&) {
        std::optional<Hit> hit = editor.workspace.visible_hit(viewports.target());
        if (const auto& faces = document.selection().faces; !viewports.hovered() && !faces.empty())
            hit = Hit{.node = faces[0].node, .face = faces[0].face, .point = document.selection_bounds().min};
        const Polygons* shape = hit && hit->face ? document.map().node(hit->node).polygons() : nullptr;
        workplane =
            shape ? workplane_on(*shape, shape->faces[*hit->face], hit->point).value_or(Workplane()) : Workplane();
        return Status();
    };
    editor.commands.add({.id = "workplane.set",
                         .label = "Set Workplane",
                         .help = "Lays the grid on the face under the pointer, or on the selected face.",
                         .menu = "Grid",
                         .starts_section = true,
                         .keys = {"Shift+P"},
                         .run = set});
    editor.commands.add(
        {.id = "workplane.reset", .label = "Reset Workplane", .menu = "Grid", .run = simply([&workplane] {
                                                                                  workplane = {};
                                                                              })});
}

}  // namespace

void add_transforming(Editor& editor, Viewports& viewports) {
    add_tools(editor);
    add_turns(editor, viewports);
    add_modal_transforms(editor, viewports);
    add_workplane_commands(editor, viewports);
}

}  // namespace trowel
