#include "editor/tools/overlay.h"

#include <algorithm>
#include <set>

#include "editor/tools/transform_drags.h"

namespace trowel {
namespace {

constexpr double guide_length = 512;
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

void Overlay::arrow(const View& view, const Vec3& from, const Vec3& to, Ink ink) {
    const Vec3 sight = view.is_3d() ? to - view.eye() : view.forward(), aside = glm::cross(to - from, sight);
    if (glm::length(aside) < 1e-9) return;
    const double size = std::min(11 * view.units_per_pixel(to), glm::distance(from, to) / 2);
    const Vec3 barb = glm::normalize(aside) * size * 0.42, neck = to - glm::normalize(glm::cross(sight, aside)) * size;
    lines.push_back({from, to, ink});
    patches.push_back({{to, neck + barb, neck - barb}, ink, true});
}

void add_dimensions(Overlay& overlay, const Workspace& workspace, const View& view) {
    const Document& document = *workspace.document;
    const std::vector<NodeRef>& objects = document.selection().objects;
    // A point entity's size is its class's, and the numbers would hide its icon.
    if (objects.empty() || (objects.size() == 1 && document.map().kind(objects[0]) == NodeKind::entity)) return;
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
