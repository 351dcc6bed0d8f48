#include "editor/tools/drawing.h"

#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/meshes.h"
#include "engine/commands/shapes.h"
#include "engine/geometry/transforms.h"

namespace trowel {
namespace {

/// What can be drawn: as brushes, as a mesh, or as either.
struct Drawable {
    std::optional<ShapeKind> brush;
    std::optional<PrimitiveKind> mesh;

    std::string name() const {
        return brush ? shape_names[static_cast<size_t>(*brush)] : primitive_names[static_cast<size_t>(*mesh)];
    }
};

constexpr std::array<Drawable, 10> drawables = {{{ShapeKind::box, PrimitiveKind::box},
                                                 {ShapeKind::wedge, PrimitiveKind::wedge},
                                                 {ShapeKind::cylinder, PrimitiveKind::cylinder},
                                                 {ShapeKind::tube, PrimitiveKind::tube},
                                                 {ShapeKind::cone, PrimitiveKind::cone},
                                                 {ShapeKind::sphere, PrimitiveKind::sphere},
                                                 {ShapeKind::arch, PrimitiveKind::arch},
                                                 {ShapeKind::stairs, {}},
                                                 {{}, PrimitiveKind::plane},
                                                 {{}, PrimitiveKind::torus}}};

}  // namespace

class Drawing::DrawDrag : public Drag {
public:
    DrawDrag(Drawing& drawing, const Pointer& press, NodeRef parent)
        : Drag(drawing.workspace_),
          drawing_(drawing),
          footing_(footing_under(workspace_, press)),
          depth_(workspace_.last_selection),
          slider_(press, footing_.point) {
        const Workplane& plane = footing_.workplane;
        if (plane != Workplane()) depth_ = {Vec3(0), Vec3(4 * document_.options.grid)};
        outward_ = glm::mix(Vec3(1), Vec3(-1), glm::lessThan(footing_.normal * plane.axes, Vec3(-0.5)));
        sketch_ = {.parent = parent, .workplane = plane, .in_3d = press.view.is_3d()};
        if (!sketch_.in_3d) sketch_.view_axis = major_axis(press.view.forward() * plane.axes);
    }

    void update(const Pointer& pointer) override {
        const bool cube = pointer.keys.shift && pointer.keys.alt;
        const int depth_axis = sketch_.view_axis;
        const Vec3 start = tidy(sketch_.workplane.local(footing_.corner(workspace_.snap_step(pointer))));
        Vec3 size = dragged_size(pointer, start, cube);
        for (int axis = 0; axis < std::ssize(pointer.typed); ++axis)
            if (pointer.typed[axis] != 0) size[axis] = pointer.typed[axis] * std::copysign(1.0, size[axis]);
        Box box{glm::min(start, start + size), glm::max(start, start + size)};
        if (!sketch_.in_3d) {
            const bool has_own = cube || depth_.size()[depth_axis] < 0.01 ||
                                 (depth_axis < std::ssize(pointer.typed) && pointer.typed[depth_axis] != 0);
            box.min[depth_axis] = depth_.min[depth_axis];
            box.max[depth_axis] = box.min[depth_axis] + (has_own ? glm::abs(size) : depth_.size())[depth_axis];
        }
        if (std::exchange(wanted_, box) == box) return;
        Sketch next = sketch_;
        next.bounds = box;
        next.heading = size;
        Result<Step> step = drawing_.step_for(map_, selection_, next);
        refusal_ = step ? "" : step.error().message;
        if (!step && pointer.typed.empty()) return;
        // What was typed on the way to a size is not what the user meant.
        if (!step) return sketch_.bounds = {}, show({});
        sketch_ = next;
        show(std::move(*step));
    }

    void finish() override {
        if (sketch_.bounds.empty()) return workspace_.say(refusal_, true);
        Drag::finish();
        drawing_.drawn_ = sketch_;
        drawing_.drawn_state_ = document_.state();
        drawing_.height_ = sketch_.bounds.size()[up_axis];
    }

    void draw(Overlay& overlay) const override {
        if (snapped_to_) overlay.dots.push_back({*snapped_to_, Ink::hot, 5});
        if (!refusal_.empty() || drawing_.kind_ != 0)
            overlay.box(wanted_, refusal_.empty() ? Ink::guide : Ink::refused, sketch_.workplane.to_world());
    }

    std::vector<Hint> hints() const override {
        return {{"Alt", "height"},        {"Shift", "square"},        {"Shift+Alt", "cube"},
                {"V", "snap to corners"}, {"0-9, Tab", "exact size"}, {"Esc", "cancel"}};
    }

private:
    /// From `start` to the opposite corner, on the workplane.
    Vec3 dragged_size(const Pointer& pointer, const Vec3& start, bool cube) {
        const double step = workspace_.snap_step(pointer);
        const int depth_axis = sketch_.view_axis;
        const Workplane& plane = sketch_.workplane;
        const Vec3 offset = slider_.follow(pointer, pointer.keys.alt && !cube) * plane.axes;
        Vec3 size = snapped(plane.local(footing_.point) + offset, step) - start;
        size[depth_axis] = snapped(offset[depth_axis], step);
        if (sketch_.in_3d && offset[depth_axis] * outward_[depth_axis] > 0)
            size[depth_axis] += step * outward_[depth_axis];
        snapped_to_.reset();
        if (pointer.to_geometry) snapped_to_ = geometry_point_near(workspace_, pointer, others(document_));
        if (snapped_to_) size = tidy(plane.local(*snapped_to_) - start);
        for (int axis = 0; axis < 3; ++axis) {
            // The first step goes the way of the drag, and where there is none, away from the surface pressed on.
            const bool dragged = axis != depth_axis && std::abs(offset[axis]) > step / 4;
            if (size[axis] == 0) size[axis] = std::copysign(step, dragged ? offset[axis] : outward_[axis]);
        }
        if (!pointer.keys.shift) return size;
        const double side = std::max(std::abs(size[(depth_axis + 1) % 3]), std::abs(size[(depth_axis + 2) % 3]));
        for (int axis = 0; axis < 3; ++axis)
            if (cube || axis != depth_axis) size[axis] = std::copysign(side, size[axis]);
        return size;
    }

    Drawing& drawing_;
    Footing footing_;
    Box depth_;
    Slider slider_;
    Vec3 outward_{1};
    Sketch sketch_;
    Box wanted_;
    std::optional<Vec3> snapped_to_;
};

std::unique_ptr<Drag> Drawing::start(const Pointer& press) {
    const Result<NodeRef> parent = workspace_.document->place_for_new();
    if (parent) return std::make_unique<DrawDrag>(*this, press, *parent);
    workspace_.report(parent.error());
    return nullptr;
}

std::string Drawing::shape_name() const {
    return drawables[kind_].name() + (as_mesh_ && drawables[kind_].brush && drawables[kind_].mesh ? " Mesh" : "");
}

Shape Drawing::shape_for(const Sketch& sketch) const {
    Shape shape{.kind = drawables[kind_].brush.value_or(ShapeKind::tube),
                .axis = axis_ - 1,
                .sides = is_grid_true() ? 12 << doublings_ : static_cast<int>(sides_),
                .grid_true = is_grid_true(),
                .rings = static_cast<int>(rings_),
                .thickness = thickness_,
                .square = square_,
                .step = step_};
    // Left to itself, a shape shows its profile to a 2D view, and from above runs along the longer side.
    const Vec3 size = sketch.bounds.size();
    const int along = sketch.view_axis != up_axis ? 2 - sketch.view_axis : size.x >= size.z ? 0 : 2;
    if (axis_ == 0) shape.axis = shape.kind == ShapeKind::arch ? 2 - along : sketch.view_axis;
    shape.rise = rise_ == 0 ? unit_axis(along) * std::copysign(1.0, sketch.heading[along])
                            : unit_axis(rise_ <= 2 ? 0 : 2) * (rise_ % 2 == 1 ? 1.0 : -1.0);
    // A first drag is one grid step tall, and should still give something whose height can then be set.
    const bool is_arch = shape.kind == ShapeKind::arch;
    const double width = size[shape.axis == 0 ? 2 : 0], height = size[shape.axis == up_axis ? 2 : up_axis];
    if (std::min(width - 2 * shape.thickness, height - (is_arch ? 1 : 2) * shape.thickness) < 0.125)
        shape.thickness = std::max(std::min(width, height) / (is_arch ? 3 : 4), 0.125);
    return shape;
}

Result<Step> Drawing::step_for(const Map& map, const Selection& selection, const Sketch& sketch) const {
    const Drawable& drawn = drawables[kind_];
    const Name material = workspace_.document->options.material;
    const Transform frame = sketch.workplane.to_world();
    Shape shape = shape_for(sketch);
    Box bounds = sketch.bounds;
    if (drawn.brush && !(as_mesh_ && drawn.mesh))
        return shape_step(map, selection, sketch.parent, shape, bounds, material, frame);
    if (drawn.mesh == PrimitiveKind::plane) {
        shape.sides = static_cast<int>(rows_);
        shape.rings = static_cast<int>(columns_);
        // On the high side of the box, clear of the floor that it was drawn on.
        bounds = bounds.moved(unit_axis(shape.axis) * bounds.size());
    }
    return primitive_step(map, selection, sketch.parent, {*drawn.mesh, shape}, bounds, material, frame);
}

bool Drawing::is_grid_true() const {
    return grid_true_ && drawables[kind_].brush;
}

bool Drawing::is_editable() const {
    const Document& document = *workspace_.document;
    return drawn_ && document.state() == drawn_state_ && document.undo_label().starts_with("Draw");
}

std::vector<Option> Drawing::options() {
    using Number = Option::Number;
    using Choice = Option::Choice;
    const Drawable& drawn = drawables[kind_];
    const ShapeKind kind = drawn.brush.value_or(ShapeKind::tube);
    const double grid = workspace_.document->options.grid;
    Choice shapes{&kind_};
    for (const Drawable& drawable : drawables) shapes.names.push_back(drawable.name());
    std::vector<Option> options = {{"Shape", shapes, "What a drag draws while nothing is selected"}};
    if (drawn.brush && drawn.mesh) options.push_back({"Mesh", &as_mesh_, "Draws one polygon mesh in place of brushes"});
    if (is_editable()) options.push_back({"Height", Number{&height_, grid, 0.125, 65536}, "Of the shape just drawn"});
    if (kind == ShapeKind::box) return options;
    const Option axis{"Axis", Choice{&axis_, {"Auto", "X", "Y", "Z"}}, "Auto follows the view"};
    if (drawn.mesh == PrimitiveKind::plane) {
        options.push_back({"Columns", Number{&columns_, 1, 1, most_plane_cells, true}});
        options.push_back({"Rows", Number{&rows_, 1, 1, most_plane_cells, true}});
        options.push_back(axis);
        return options;
    }
    if (kind == ShapeKind::wedge || kind == ShapeKind::stairs) {
        options.push_back({"Rises to", Choice{&rise_, {"Auto", "+X", "-X", "+Z", "-Z"}}, "Auto follows the drag"});
        if (kind == ShapeKind::stairs) options.push_back({"Step", Number{&step_, 1, 0.125, 4096}, "A step's height"});
        return options;
    }
    options.push_back(is_grid_true() ? Option{"Sides", Choice{&doublings_, {"12", "24", "48", "96"}}}
                                     : Option{"Sides", Number{&sides_, 1, 3, most_shape_sides, true}});
    if (kind == ShapeKind::sphere || drawn.mesh == PrimitiveKind::torus)
        options.push_back({"Rings", Number{&rings_, 1, 2, most_shape_rings, true}});
    if (kind == ShapeKind::tube || kind == ShapeKind::arch)
        options.push_back({"Wall", Number{&thickness_, 1, 0.125, 4096}, "Its thickness, where there is room for it"});
    options.push_back(axis);
    if (drawn.brush)
        options.push_back({"Grid-true", &grid_true_, "Puts the corners on the grid, at some cost in roundness"});
    if (kind == ShapeKind::arch && !as_mesh_)
        options.push_back({"Square", &square_, "Fills it out to its bounds, as for a doorway"});
    return options;
}

void Drawing::option_changed() {
    if (!is_editable()) return;
    Document& document = *workspace_.document;
    Sketch sketch = *drawn_;
    // What was drawn downward, as from a ceiling, keeps its top.
    if (sketch.in_3d && sketch.heading[up_axis] < 0) {
        sketch.bounds.min[up_axis] = sketch.bounds.max[up_axis] - height_;
    } else {
        sketch.bounds.max[up_axis] = sketch.bounds.min[up_axis] + height_;
    }
    document.undo();
    Result<Step> step = step_for(document.map(), document.selection(), sketch);
    if (!step) return document.redo(), workspace_.report(step.error());
    document.commit(std::move(*step));
    drawn_ = sketch;
    drawn_state_ = document.state();
}

}  // namespace trowel
