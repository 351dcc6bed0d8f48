#include "editor/tools/round_brush_tool.h"

#include <algorithm>

#include "engine/surfaces/open_seams.h"

namespace trowel {
namespace {

constexpr double least_radius = 1, most_radius = 4096, least_strength = 0.1, most_strength = 50;
/// A click counts as this long, and a frame that stalls as no longer than that.
constexpr double click_seconds = 0.06, longest_frame = 0.25;
constexpr int ring_segments = 40, most_dabs_a_frame = 32;
constexpr size_t most_dots = 500;

NodeFilter brushable(const Document& document) {
    return [&document, editable = document.editable()](NodeRef ref) {
        const Node& node = document.map().node(ref);
        const bool is_decal = node.as<Mesh>() && node.as<Mesh>()->decal;
        return (node.polygons() || node.as<Terrain>()) && editable(ref) &&
               (!is_decal || document.selection().covers(document.map(), ref));
    };
}

void add_ring(Overlay& overlay, Document& document, const Hit& at, double radius, Ink ink) {
    std::vector<Vec3> ring;
    if (const auto* terrain = document.map().node(at.node).as<Terrain>()) {
        for (int k = 0; k < 2 * ring_segments; ++k) {
            const Vec3 flat = at.point + rotation_about({0, 1, 0}, 180.0 * k / ring_segments) * Vec3(radius, 0, 0);
            ring.emplace_back(flat.x, terrain->height_at({flat.x, flat.z}), flat.z);
        }
        return overlay.outline(ring, ink);
    }
    // A brush's plain faces are flat, and the steps between brushes would only tear the ring.
    const NodeFilter accept = [&document, allowed = brushable(document)](NodeRef ref) {
        return allowed(ref) && (document.map().kind(ref) != NodeKind::brush || is_displaced(document.map().node(ref)));
    };
    const Vec3 arm = glm::normalize(glm::cross(at.normal, unit_axis((major_axis(at.normal) + 1) % 3))) * radius;
    for (int k = 0; k < ring_segments; ++k) {
        const Vec3 flat = at.point + rotation_about(at.normal, 360.0 * k / ring_segments) * arm;
        const std::optional<Hit> ground = document.picker().nearest({flat + at.normal * radius, -at.normal}, accept);
        const Vec3 draped = ground && ground->distance < 2 * radius ? ground->point : flat;
        // The brush is a ball, and so reaches less far across a slope.
        ring.push_back(at.point + glm::normalize(draped - at.point) * radius);
    }
    overlay.outline(ring, ink);
}

}  // namespace

double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::optional<Hit> brushed_surface(Document& document, const Pointer& pointer) {
    return document.picker().nearest(pointer.ray(), brushable(document));
}

void add_brush_cursor(Overlay& overlay, Document& document, const RoundBrush& brush, const Hit& at,
                      std::span<const BrushSpot> spots) {
    add_ring(overlay, document, at, brush.radius, Ink::handle);
    if (brush.falloff != Falloff::constant) add_ring(overlay, document, at, brush.radius / 2, Ink::hover);
    if (spots.size() <= most_dots)
        for (const BrushSpot& spot : spots)
            overlay.dots.push_back({spot.position, Ink::handle, static_cast<float>(1 + 1.5 * spot.weight)});
}

void add_brush_note(Overlay& overlay, const View& view, const RoundBrush& brush, const Hit& at, std::string text) {
    const Vec3 above = at.point + view.up() * std::min(brush.radius, 40 * view.units_per_pixel(at.point));
    overlay.labels.push_back({above, std::move(text), Ink::name});
}

Document& RoundStroke::at_press() {
    document_.cancel_preview();
    return document_;
}

void RoundStroke::update(const Pointer& pointer) {
    Document& before = at_press();
    const double now = clock_(), seconds = last_time_ ? std::min(now - *last_time_, longest_frame) : click_seconds;
    last_time_ = now;
    const Vec2 from = std::exchange(last_pixel_, pointer.at);
    const std::optional<Hit> end = surface(before, pointer);
    if (end) {
        const double travel = glm::distance(from, pointer.at) * pointer.view.units_per_pixel(end->point);
        const int dabs = static_cast<int>(std::min<double>(1 + 3 * travel / brush_.radius, most_dabs_a_frame));
        Pointer between = pointer;
        for (int k = 1; k <= dabs; ++k) {
            between.at = glm::mix(from, pointer.at, static_cast<double>(k) / dabs);
            if (const std::optional<Hit> hit = k == dabs ? end : surface(before, between))
                dab(*hit, brush_.strength * seconds / dabs);
        }
    }
    show_dabs();
    cursor_ = {};
    if (end) add_cursor(cursor_, *end);
}

Edit replacing(const std::map<NodeRef, NodePtr>& nodes) {
    Edit edit;
    for (const auto& [ref, node] : nodes) edit.changes.push_back({.ref = ref, .node = node});
    return edit;
}

void GrowingStroke::show_dabs() {
    Edit fresh = take_edit();
    for (const Change& change : fresh.changes) changed_[change.ref] = change.node;
    // Something else may have ended the preview, as saving does.
    document_.extend_preview(document_.previewing() ? std::move(fresh) : result().edit);
}

void GrowingStroke::finish() {
    if (changed_.empty() && !obstacle_.empty()) workspace_.say(obstacle_ + ".", true);
    document_.commit(result());
}

void RoundStroke::draw(Overlay& overlay) const {
    overlay.lines.insert(overlay.lines.end(), cursor_.lines.begin(), cursor_.lines.end());
    overlay.dots.insert(overlay.dots.end(), cursor_.dots.begin(), cursor_.dots.end());
}

NodeKind RoundBrushTool::subject() const {
    const Selection& selection = document().selection();
    if (!selection.faces.empty()) return document().map().kind(selection.faces[0].node);
    for (const NodeRef ref : selection.objects)
        if (const NodeKind kind = document().map().kind(ref); kind == NodeKind::mesh || kind == NodeKind::terrain)
            return kind;
    return hovered_;
}

bool RoundBrushTool::wheel(const Pointer&, int steps) {
    step_radius(brush_, steps);
    return true;
}

std::vector<Option> RoundBrushTool::brush_options(bool is_timed, bool fades) {
    falloff_ = static_cast<int>(brush_.falloff);
    mask_ = brush_.mask.kind;
    std::vector<Option> options = {
        {"Radius", Option::Number{&brush_.radius, 1, least_radius, most_radius}, "[ and ], or Ctrl+wheel"}};
    if (is_timed)
        options.push_back({"Strength", Option::Number{&brush_.strength, 0.1, least_strength, most_strength},
                           "Whole changes a second at the centre. Shift+[ and Shift+]"});
    if (fades)
        options.push_back(
            {"", Option::Choice{&falloff_, {"Smooth", "Linear", "Constant"}}, "How the brush fades to its rim"});
    options.push_back({"", Option::Choice{&mask_, {"No mask", "Flatter than", "Steeper than", "Above", "Below"}},
                       "Keeps strokes and fills to some slopes or heights"});
    if (mask_ == Mask::flatter || mask_ == Mask::steeper)
        options.push_back({"", Option::Number{&brush_.mask.limit, 1, 0, 180}, "Degrees from level"});
    if (mask_ == Mask::above || mask_ == Mask::below)
        options.push_back({"", Option::Number{&brush_.mask.limit}, "A height"});
    return options;
}

void RoundBrushTool::option_changed() {
    const auto is_slope = [](int kind) { return kind == Mask::flatter || kind == Mask::steeper; };
    if (is_slope(mask_) != is_slope(brush_.mask.kind)) brush_.mask.limit = is_slope(mask_) ? 30 : 0;
    brush_.falloff = static_cast<Falloff>(falloff_);
    brush_.mask.kind = static_cast<Mask::Kind>(mask_);
}

void step_radius(RoundBrush& brush, int steps) {
    const double next = brush.radius * std::pow(1.15, steps);
    brush.radius = std::clamp(steps > 0 ? std::ceil(next) : std::floor(next), least_radius, most_radius);
}

void step_strength(RoundBrush& brush, int steps) {
    const double tenths = 10 * brush.strength * std::pow(1.25, steps);
    brush.strength =
        std::clamp((steps > 0 ? std::ceil(tenths) : std::floor(tenths)) / 10, least_strength, most_strength);
}

}  // namespace trowel
