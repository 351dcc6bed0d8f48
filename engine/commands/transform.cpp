#include "engine/commands/transform.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <atomic>

#include "engine/commands/command.h"
#include "engine/commands/corners.h"
#include "engine/commands/entities.h"
#include "engine/commands/hotspots.h"
#include "engine/commands/objects.h"
#include "engine/commands/subtrees.h"
#include "engine/core/parallel.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr std::array<const char*, 5> motion_labels = {"Move", "Rotate", "Scale", "Shear", "Flip"};

Status check_brushes(const Map& before, const Edit& edit) {
    std::atomic<bool> spoilt = false;
    parallel_for(edit.changes.size(), 256, [&](size_t k) {
        const Change& change = edit.changes[k];
        const auto* brush = change.node->as<Brush>();
        if (brush && find_flaw(brush->shape) != BrushFlaw::none &&
            find_flaw(*before.node(change.ref).polygons()) == BrushFlaw::none)
            spoilt = true;
    });
    return spoilt ? Error{"That would flatten or bend a brush."} : Status();
}

/// The map format has no place for a prefab's scale or a terrain's turn.
std::string what_only_moved(const Edit& edit, const Mat3& linear) {
    const bool turns = is_rigid(linear) && glm::determinant(linear) > 0;
    for (const Change& change : edit.changes) {
        if (change.node->kind() == NodeKind::terrain) return "Terrain can only be moved, so it kept its shape.";
        if (change.node->kind() == NodeKind::instance && !turns)
            return "Prefabs can only be moved and turned, so they kept their shape. Explode them to change it.";
    }
    return {};
}

Status apply_about_pivot(Document& document, const Args& args, Motion motion, const Mat3& linear) {
    if (document.selection_bounds().empty()) return {};
    const Vec3 pivot = args.contains("pivot") ? args.get<Vec3>("pivot") : turning_bounds(document).center();
    return transform_selection(document, {motion, about(pivot, linear)});
}

/// For a command whose "axis" argument is a direction.
auto with_axis(Status (*run)(Document&, const Args&, const Vec3&)) {
    return [run](Document& document, const Args& args) -> Status {
        const Vec3& axis = args.get<Vec3>("axis");
        if (!has_area(axis)) return Error{"The axis needs a direction, such as 0, 1, 0."};
        return run(document, args, axis / glm::length(axis));
    };
}

Status transform_by_numbers(Document& document, const Args& args) {
    return document.as_one_step("Transform", [&] {
        const Args pivot = {{"pivot", turning_bounds(document).center()}};
        Status done = apply_about_pivot(document, pivot, Motion::scale, scaling(args.get<Vec3>("scale")));
        if (done)
            done = apply_about_pivot(document, pivot, Motion::rotate, rotation_from_angles(args.get<Vec3>("rotate")));
        return done ? transform_selection(document, {Motion::move, Transform::move(args.get<Vec3>("move"))}) : done;
    });
}

/// How far `box` is above what would stop it: not the selection, nor a trigger.
double fall_of(Document& document, const Box& box) {
    const Map& map = document.map();
    const NodeFilter stops = [&](NodeRef ref) {
        return is_visible(map, ref) && !document.selection().covers(map, ref) && !is_in_volume_entity(map, ref);
    };
    double fall = infinity;
    for (const double across : {0.01, 0.5, 0.99}) {
        for (const double along : {0.01, 0.5, 0.99}) {
            // From half way up, so that what is partly sunk rises.
            const Vec3 from = box.min + box.size() * Vec3(across, 0.5, along);
            if (const auto hit = box.empty() ? std::nullopt : document.picker().nearest({from, {0, -1, 0}}, stops))
                fall = std::min(fall, box.min.y - hit->point.y);
        }
    }
    return fall;
}

Status drop_to_floor(Document& document, const Args&) {
    const Error no_floor{"There is nothing below the selection."};
    const Map& map = document.map();
    const std::vector<NodeRef>& objects = document.selection().objects;
    if (!std::ranges::all_of(objects, [&](NodeRef ref) { return map.kind(ref) == NodeKind::entity; })) {
        const double fall = fall_of(document, document.selection_bounds());
        return fall == infinity ? no_floor
                                : transform_selection(document, {Motion::move, Transform::move(tidy({0, -fall, 0}))});
    }
    EditBuilder builder(map);
    bool found_floor = false;
    for (const NodeRef& ref : objects) {
        const double fall = fall_of(document, document.scene().bounds({&ref, 1}));
        found_floor |= fall != infinity;
        if (fall != infinity && std::abs(fall) > plane_tolerance)
            builder.transform({&ref, 1}, Transform::move(tidy({0, -fall, 0})), Alignment::locked);
    }
    return found_floor ? commit(document, Step{"Move", builder.finish()}) : no_floor;
}

}  // namespace

Result<Step> transform_step(const Document& document, const Map& map, const Selection& selection, const Box& bounds,
                            const Transformation& change, CornerMover* corners) {
    const EditOptions& options = document.options;
    const Transform& transform = change.transform;
    if (change.is_identity()) return Step();
    if (Status fits = check_within_world(transformed(bounds, transform)); !fits) return fits.error();
    if (!selection.corners.empty()) {
        Result<Step> step =
            corners ? corners->step(transform, options) : transform_corners_step(map, selection, transform, options);
        return step ? with_auto_hotspots(document, map, std::move(*step)) : step;
    }
    if (const double growth = std::abs(glm::determinant(transform.linear)); !(growth > 1e-9 && growth < 1e15))
        return Error{"That would leave the selection flat, or stretch it too far."};
    if (change.copies) return duplicate_step(document, map, selection, transform.translation, options.alignment);

    Alignment alignment = options.alignment;
    if (change.motion == Motion::scale) alignment = options.uv_lock ? Alignment::locked : Alignment::world;
    EditBuilder builder(map);
    // A brush entity's directions turn only when all of it does.
    builder.transform(transform.only_moves() ? selection.objects : with_entities(map, selection, Brushes::all),
                      transform, alignment);
    Step step{motion_labels[static_cast<size_t>(change.motion)], builder.finish()};
    if (transform.only_moves()) return step;
    step.remark = what_only_moved(step.edit, transform.linear);
    if (is_rigid(transform.linear)) return step;
    if (Status sound = check_brushes(map, step.edit); !sound) return sound.error();
    return with_auto_hotspots(document, map, std::move(step));
}

Status transform_selection(Document& document, const Transformation& change, bool merges) {
    if (document.selection().objects.empty()) return Error{"Select objects first."};
    Result<Step> step =
        transform_step(document, document.map(), document.selection(), document.selection_bounds(), change);
    if (step) step->merges = merges;
    return commit(document, std::move(step));
}

void note_for_repeat(Document& document, const Transformation& change) {
    document.note_for_repeat([change](Document& target) { return transform_selection(target, change); });
}

Box turning_bounds(const Document& document) {
    const Map& map = document.map();
    const Selection& selection = document.selection();
    if (!selection.corners.empty() || selection.objects.empty()) return document.selection_bounds();
    Box bounds;
    for (const NodeRef top : selection.objects) {
        map.for_each_within(top, [&](NodeRef ref) {
            const bool is_point = map.kind(ref) == NodeKind::entity && !map.has_children(ref);
            is_point ? bounds.add(map.node(ref).as<Entity>()->origin) : bounds.add(document.scene().own_bounds(ref));
        });
    }
    return bounds;
}

Status turn_selection(Document& document, Motion motion, const Mat3& linear) {
    if (document.selection_bounds().empty()) return {};
    const double grid = document.options.snap ? document.options.grid : 0.125;
    const Box bounds = turning_bounds(document);
    return transform_selection(
        document, {motion, bounds.min == bounds.max ? about(bounds.min, linear) : turn_on_grid(bounds, linear, grid)});
}

void add_transform_commands(CommandTable& table) {
    const auto add = [&](Command command) {
        command.menu = "Object/Transform";
        command.repeatable = true;
        command.needs = Needs::objects;
        table.add(std::move(command));
    };
    const Param pivot{"pivot", Vec3(0), true}, upward{"axis", unit_axis(up_axis)};
    add({.id = "transform",
         .label = "Transform",
         .help = "Scales, then rotates by pitch, yaw and roll, both about the selection's centre, and then moves.",
         .keys = {"Ctrl+Alt+M"},
         .context = Context::objects,
         .params = {{"move", Vec3(0)}, {"rotate", Vec3(0)}, {"scale", Vec3(1)}},
         .run = transform_by_numbers});
    add({.id = "move",
         .label = "Move By",
         .help = "Moves the selected objects or vertices.",
         .params = {{"by", Vec3(0)}},
         .run = [](Document& document, const Args& args) {
             return transform_selection(document, {Motion::move, Transform::move(args.get<Vec3>("by"))});
         }});
    add({.id = "rotate",
         .label = "Rotate By",
         .help = "Turns counter-clockwise about the axis, through the pivot or else the selection's centre.",
         .params = {upward, {"degrees", 90.0}, pivot},
         .run = with_axis([](Document& document, const Args& args, const Vec3& axis) {
             return apply_about_pivot(document, args, Motion::rotate,
                                      rotation_about(axis, args.get<double>("degrees")));
         })});
    add({.id = "scale",
         .label = "Scale By",
         .help = "Stretches by a factor on each axis, from the pivot or else the selection's centre.",
         .params = {{"by", Vec3(1)}, pivot},
         .run = [](Document& document, const Args& args) {
             return apply_about_pivot(document, args, Motion::scale, scaling(args.get<Vec3>("by")));
         }});
    add({.id = "shear",
         .label = "Shear By",
         .help = "Slides each point sideways by `by` for every unit that it lies along the axis from the pivot.",
         .params = {upward, {"by", Vec3(0)}, pivot},
         .run = with_axis([](Document& document, const Args& args, const Vec3& axis) {
             return apply_about_pivot(document, args, Motion::shear, shearing(axis, args.get<Vec3>("by")));
         })});
    add({.id = "flip",
         .label = "Flip Along",
         .help = "Mirrors the selection along the axis, in place and on the grid.",
         .params = {{"axis", unit_axis(0)}},
         .run = with_axis([](Document& document, const Args&, const Vec3& axis) {
             return turn_selection(document, Motion::flip, mirroring(axis));
         })});
    add({.id = "turn",
         .label = "Quarter Turn About",
         .help = "Turns the selection a quarter counter-clockwise about the axis, in place and on the grid.",
         .params = {upward},
         .run = with_axis([](Document& document, const Args&, const Vec3& axis) {
             return turn_selection(document, Motion::rotate, rotation_about(axis, 90));
         })});
    add({.id = "drop",
         .label = "Drop to Floor",
         .help = "Lowers the selection until it rests on what is below it. Point entities drop one by one.",
         .starts_section = true,
         .keys = {"End"},
         .context = Context::objects,
         .run = drop_to_floor});
}

}  // namespace trowel
