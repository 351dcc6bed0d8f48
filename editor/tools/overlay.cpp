#include "editor/tools/overlay.h"

#include <algorithm>
#include <set>

#include "editor/tools/transform_drags.h"

namespace trowel {
namespace {

constexpr double guide_length = 512;
constexpr double label_distance = 1400;
constexpr size_t most_labels = 80;
constexpr size_t most_measured_nodes = 2000;  // On every frame.

Box shown_selection(const Workspace& workspace) {
    const Document& document = *workspace.document;
    return document.selection().objects.empty() ? Box() : document.selection_bounds().moved(workspace.shift.by);
}

}  // namespace

void Overlay::outline(std::span<const Vec3> corners, Ink ink) {
    for (size_t k = 0; k < corners.size(); ++k) lines.push_back({corners[k], corners[(k + 1) % corners.size()], ink});
}

void Overlay::box(const Box& box, Ink ink, const Transform& frame) {
    for (int corner = 0; corner < 8 && !box.empty(); ++corner)
        for (const int bit : {1, 2, 4})
            if (!(corner & bit)) lines.push_back({frame(box.corner(corner)), frame(box.corner(corner | bit)), ink});
}

void Overlay::edges(const Polygons& shape, Ink ink) {
    std::set<std::pair<uint32_t, uint32_t>> drawn;
    for (const Face& face : shape.faces) {
        const std::span<const uint32_t> loop = shape.indices_of(face);
        for (size_t k = 0; k < loop.size(); ++k) {
            const uint32_t from = loop[k], to = loop[(k + 1) % loop.size()];
            if (drawn.insert(std::minmax(from, to)).second)
                lines.push_back({shape.vertices[from], shape.vertices[to], ink});
        }
    }
}

void Overlay::arc(const Vec3& center, const Vec3& axis, const Vec3& arm, double degrees, Ink ink) {
    const int steps = 1 + static_cast<int>(std::abs(degrees) / 5);
    const auto at = [&](int step) { return center + rotation_about(axis, degrees * step / steps) * arm; };
    for (int step = 0; step < steps; ++step) lines.push_back({at(step), at(step + 1), ink});
}

void add_dimensions(Overlay& overlay, const Workspace& workspace, const View& view) {
    const Document& document = *workspace.document;
    if (document.selection().objects.empty()) return;
    const TurnedBox bounds = selection_bounds_along(document, view.camera.workplane.axes, most_measured_nodes);
    const Box& box = bounds.box;
    if (box.empty()) return;
    const Transform placed{bounds.axes, workspace.shift.by};
    if (document.selection().objects.size() > 1) overlay.box(box, Ink::guide, placed);
    for (int axis = 0; axis < 3; ++axis) {
        // Of the four edges along this axis, the one lowest on screen, or for an upright one the rightmost.
        std::optional<Vec3> best;
        double best_score = -infinity;
        for (int corner = 0; corner < 8; ++corner) {
            if (corner >> axis & 1) continue;
            const Vec3 from = placed(box.corner(corner)), to = placed(box.corner(corner | 1 << axis));
            const auto edge = view.project(from, to);
            if (!edge || glm::distance((*edge)[0], (*edge)[1]) < 12) continue;
            const bool upright = axis == major_axis((view.is_3d() ? unit_axis(up_axis) : view.up()) * bounds.axes);
            // In 2D it stands off, clear of the handle that a side may have in its middle.
            const Vec3 aside = view.is_3d() ? Vec3(0) : upright ? view.right() * 28.0 : view.up() * -18.0;
            const Vec3 middle = (from + to) / 2.0 + aside * view.units_per_pixel(from);
            const std::optional<Vec2> at = view.project(middle);
            if (!at || glm::clamp(*at, Vec2(0), view.size) != *at) continue;
            if (const double score = upright ? at->x : at->y; score > best_score) {
                best_score = score;
                best = middle;
            }
        }
        if (best) overlay.labels.push_back({*best, workspace.length_text(box.size()[axis]), axis_ink(axis)});
    }
}

void add_guides(Overlay& overlay, const Workspace& workspace) {
    const Box box = shown_selection(workspace);
    Document& document = *workspace.document;
    const NodeFilter others = [&](NodeRef ref) {
        return is_visible(document.map(), ref) && !document.selection().covers(document.map(), ref);
    };
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        for (int axis = 0; axis < 3; ++axis) {
            const Ray ray{box.corner(corner), unit_axis(axis) * (corner >> axis & 1 ? 1.0 : -1.0)};
            const std::optional<Hit> hit = document.picker().nearest(ray, others);
            const bool meets = hit && hit->distance <= guide_length;
            overlay.lines.push_back({ray.origin, meets ? hit->point : ray.at(guide_length), Ink::guide});
            if (meets && hit->distance > weld_tolerance) overlay.dots.push_back({hit->point, Ink::guide, 2});
        }
    }
}

void add_entity_labels(Overlay& overlay, const Workspace& workspace, const View& view) {
    if (!view.is_3d() && view.camera.zoom < 0.25) return;
    Document& document = *workspace.document;
    const Map& map = document.map();
    const std::vector<Plane> volume = view.volume();
    const Box reach = Box{view.eye(), view.eye()}.grown(view.is_3d() ? label_distance : infinity);
    std::vector<std::pair<double, NodeRef>> found;
    document.scene().index().search(
        [&](const Box& box) { return box.touches(reach) && may_see(volume, box); },
        [&](NodeRef ref) {
            const NodeKind kind = map.kind(ref);
            const bool is_marker =
                kind == NodeKind::entity || kind == NodeKind::scatter ||
                (kind == NodeKind::instance && document.scene().expansion(ref)->content.node_count() == 0);
            if (is_marker && is_visible(map, ref))
                found.emplace_back(glm::distance(document.scene().own_bounds(ref).center(), view.origin()), ref);
        });
    std::ranges::sort(found);
    found.resize(std::min(found.size(), most_labels));
    for (const auto& entry : found) {
        const NodeRef ref = entry.second;
        const Box box = document.scene().own_bounds(ref).moved(
            document.selection().covers(map, ref) && !workspace.shift.copies ? workspace.shift.by : Vec3(0));
        if (view.is_3d()) {
            const auto wall =
                document.picker().nearest({view.eye(), glm::normalize(box.center() - view.eye())},
                                          [&](NodeRef other) { return other != ref && is_visible(map, other); });
            if (wall && wall->distance < entry.first - glm::length(box.size()) / 2) continue;
        }
        const Vec3 upward = view.is_3d() ? unit_axis(up_axis) : view.up();
        overlay.labels.push_back({box.center() + upward * box.size() / 2.0, display_name(map.node(ref)), Ink::name});
        const auto* entity = map.node(ref).as<Entity>();
        if (!entity || effective_angles(*entity) == Vec3(0)) continue;
        const Vec3 facing = -rotation_from_angles(effective_angles(*entity))[2];
        overlay.lines.push_back({box.center(), box.center() + facing * (box.size().x / 2 + 16), Ink::hover});
    }
}

void add_camera_wedge(Overlay& overlay, const View& view, double pixel) {
    const Camera& camera = view.camera;
    const bool from_above = view.kind == ViewKind::top;
    Vec3 ahead = camera.forward() - view.forward() * glm::dot(camera.forward(), view.forward());
    if (from_above) ahead = glm::normalize(ahead);
    const Vec3 aside = glm::cross(ahead, view.forward()) * (from_above ? 0.7 : 0.5);
    const double reach = 30 * pixel / camera.zoom;
    overlay.outline(std::array{camera.position, camera.position + (ahead + aside) * reach,
                               camera.position + (ahead - aside) * reach},
                    Ink::hover);
    overlay.dots.push_back({camera.position, Ink::hover});
}

}  // namespace trowel
