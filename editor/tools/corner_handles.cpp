#include "editor/tools/corner_handles.h"

#include <algorithm>
#include <numeric>

#include "editor/tools/snapping.h"
#include "engine/commands/objects.h"
#include "engine/geometry/triangulate.h"

namespace trowel {
namespace {

/// Counting each handle once for every face that it is on, this is about 250 boxes.
constexpr size_t most_drawn = 6000;
constexpr size_t most_drawn_large = 400;
constexpr size_t most_chosen_dots = 2000;
constexpr size_t most_faces_of_small_mesh = most_drawn / 4;
constexpr uint32_t no_face = ~0u;
constexpr double edge_reach = 6;

}  // namespace

bool CornerHandle::is_in(const Places& places) const {
    return std::ranges::all_of(corners, [&](const Vec3& place) { return places.contains(place); });
}

std::span<const Box> FaceRuns::of(const Map& map, NodeRef ref) {
    Entry& entry = entries_[ref];
    if (entry.node == map.shared(ref)) return entry.boxes;
    const Polygons& shape = *map.node(ref).polygons();
    const auto measure = [&](size_t run) {
        Box& box = entry.boxes[run] = {};
        for (size_t face = run * length; face < std::min((run + 1) * length, shape.faces.size()); ++face)
            for (const uint32_t index : shape.indices_of(shape.faces[face])) box.add(shape.vertices[index]);
    };
    if (const MeshPatch* patch = known_difference(entry.node, map.shared(ref))) {
        size_t last = SIZE_MAX;
        for (const uint32_t face : patch->faces)
            if (std::exchange(last, face / length) != face / length) measure(last);
    } else {
        entry.boxes.resize((shape.faces.size() + length - 1) / length);
        for (size_t run = 0; run < entry.boxes.size(); ++run) measure(run);
    }
    entry.node = map.shared(ref);
    return entry.boxes;
}

void CornerHandles::for_each(const std::function<bool(const Box&)>& wanted, const Visit& visit) const {
    const Vec3 eye = view_.eye(), back = -view_.forward();
    std::vector<Vec3> ring;
    bool going = true;
    for_each_selected_shape(map_, selection_, [&](NodeRef ref) {
        if (!going || !wanted(map_.node(ref).bounds) || skips(ref)) return;
        const Polygons& shape = *map_.node(ref).polygons();
        const bool is_large = shape.faces.size() > most_faces_of_small_mesh;
        const std::span<const Box> runs = is_large && runs_ ? runs_->of(map_, ref) : std::span<const Box>();
        for (uint32_t index = 0; going && index < shape.faces.size(); ++index) {
            if (!runs.empty() && index % FaceRuns::length == 0 && !wanted(runs[index / FaceRuns::length])) {
                index += FaceRuns::length - 1;
                continue;
            }
            const Face& face = shape.faces[index];
            ring.clear();
            for (uint32_t k = 0; k <= face.count; ++k) ring.push_back(shape.corner(face, k % face.count));
            const bool in_front = glm::dot(shape.area_normal(face), view_.is_3d() ? eye - ring[0] : back) > 0;
            const size_t size = kind_ == Component::vertex ? 1 : kind_ == Component::edge ? 2 : face.count;
            for (uint32_t k = 0; going && k < (kind_ == Component::face ? 1 : face.count); ++k) {
                const Vec3 at = kind_ == Component::face ? shape.center(face) : (ring[k] + ring[k + size - 1]) / 2.0;
                going = visit({at, {&ring[k], size}, in_front, ref, index, k});
            }
        }
    });
}

bool CornerHandles::skips(NodeRef ref) const {
    return skips_large_meshes && map_.node(ref).polygons()->faces.size() > most_faces_of_small_mesh;
}

bool CornerHandles::in_sight(const CornerHandle& handle, const Vec3& point) const {
    if (!picker_ || !view_.is_3d() || map_.kind(handle.ref) != NodeKind::mesh || skips(handle.ref)) return true;
    const Vec3 sight = point - view_.eye();
    const std::optional<Hit> hit = picker_->nearest({view_.eye(), glm::normalize(sight)}, [&](NodeRef ref) {
        return selection_.covers(map_, ref) && is_visible(map_, ref);
    });
    // The middle of a bent face may lie under its own triangles.
    return !hit || hit->distance > glm::length(sight) - 0.02 || (hit->node == handle.ref && hit->face == handle.face);
}

void CornerHandles::for_each_in(const std::vector<Plane>& volume, const Visit& visit) const {
    for_each([&](const Box& box) { return may_see(volume, box); },
             [&](const CornerHandle& handle) { return !may_see(volume, {handle.at, handle.at}) || visit(handle); });
}

void CornerHandles::for_each_within(const Box& box, const Visit& visit) const {
    for_each([&](const Box& bounds) { return bounds.touches(box); },
             [&](const CornerHandle& handle) { return !box.touches({handle.at, handle.at}) || visit(handle); });
}

void CornerHandles::for_each_around(const Pointer& pointer, double pixels, const Visit& visit) const {
    const std::vector<Plane> volume = volume_around(pointer, pixels);
    for_each([&](const Box& box) { return may_see(volume, box); },
             [&](const CornerHandle& handle) {
                 Box box;
                 for (const Vec3& corner : handle.corners) box.add(corner);
                 return !may_see(volume, box) || visit(handle);
             });
}

std::optional<Vec3> CornerHandles::nearest(const Pointer& pointer, const Places& passed_over) const {
    std::optional<Vec3> best;
    std::pair least(infinity, infinity);
    for_each_in(volume_around(pointer, pick_radius), [&](const CornerHandle& handle) {
        const double pixels = pixels_from(pointer, handle.at);
        // Of two that look as if they were in one place, the nearer.
        const std::pair gap(std::round(pixels / 2), glm::dot(handle.at, view_.forward()));
        if (pixels <= pick_radius && gap < least && !handle.is_in(passed_over) && in_sight(handle, handle.at)) {
            least = gap;
            best = handle.at;
        }
        return true;
    });
    return best;
}

std::optional<std::array<Vec3, 2>> CornerHandles::edge_under(const Pointer& pointer) const {
    std::optional<std::array<Vec3, 2>> best;
    std::pair least(infinity, infinity);
    for_each_around(pointer, edge_reach, [&](const CornerHandle& edge) {
        const bool counts = edge.in_front || map_.kind(edge.ref) == NodeKind::mesh;
        const double pixels = counts ? pixels_from(pointer, edge.corners[0], edge.corners[1]) : infinity;
        const std::pair gap(std::round(pixels / 2), glm::dot(edge.at, view_.forward()));
        if (pixels > edge_reach || gap >= least || welded(edge.corners[0], edge.corners[1]) ||
            !in_sight(edge, nearest_on(edge.corners[0], edge.corners[1], pointer.ray())))
            return true;
        least = gap;
        best = {edge.corners[0], edge.corners[1]};
        return true;
    });
    return best;
}

void CornerHandles::for_each_stacked(const Vec3& place, const Visit& visit) const {
    const bool goes_through = !view_.is_3d() && kind_ != Component::face;
    const Vec3 forward = view_.forward();
    Box reach{place, place};
    if (goes_through) {
        for (const double way : {-1.0, 1.0}) reach.add(place + forward * (way * 4 * world_limit));
    }
    for_each_within(reach.grown(weld_tolerance), [&](const CornerHandle& handle) {
        return !welded(handle.at, place + forward * (goes_through ? glm::dot(handle.at - place, forward) : 0)) ||
               visit(handle);
    });
}

bool CornerHandles::draw(Overlay& overlay, const std::vector<Plane>& volume, const Places& passed_over) const {
    std::vector<CornerHandle> found;
    size_t count = 0;
    for_each_in(volume, [&](const CornerHandle& handle) {
        if (!passed_over.contains(handle.at)) found.emplace_back(handle).corners = {};
        return ++count <= most_drawn;
    });
    if (count > most_drawn) return false;
    std::ranges::stable_partition(found, &CornerHandle::in_front);
    std::vector<Vec3> places(found.size());
    std::ranges::transform(found, places.begin(), &CornerHandle::at);
    std::vector<uint32_t> firsts = first_at_each_place(places);
    std::erase_if(firsts, [&](uint32_t index) { return !in_sight(found[index], places[index]); });
    std::ranges::reverse(firsts);
    const bool roomy = firsts.size() <= most_drawn_large;
    for (const uint32_t index : firsts) {
        const bool in_front = found[index].in_front || !view_.is_3d();
        overlay.dots.push_back({places[index], Ink::handle, !roomy ? 1.25f : in_front ? 4 : 2.5f});
    }
    return roomy;
}

ChosenHandles::ChosenHandles(const Map& map, const Selection& selection, Component kind) : kind_(kind) {
    if (selection.corners.empty()) return;
    Picks vertices;
    for (const ChosenParts& parts :
         kind == Component::vertex ? chosen_vertices(map, selection) : chosen_components(map, selection).shapes) {
        const Polygons& shape = *map.node(parts.ref).polygons();
        vertices.add(shape, parts, Component::vertex);
        picks_.add(shape, parts, kind);
        if (kind == Component::vertex) parts_.insert(parts_.end(), parts.vertices.size(), {parts.ref, no_face, 1});
        if (kind == Component::edge) parts_.insert(parts_.end(), parts.edges.size(), {parts.ref, no_face, 2});
        if (kind == Component::face)
            for (const uint32_t face : parts.faces) parts_.push_back({parts.ref, face, shape.faces[face].count});
        any_on_mesh_ |= !parts_.empty() && map.kind(parts_.back().ref) == NodeKind::mesh;
    }
    places_ = Places(kind == Component::vertex ? picks_.corners : picks_.middles);
    if (kind == Component::vertex) return;
    const Places used(picks_.corners);
    std::ranges::copy_if(vertices.corners, std::back_inserter(loose_),
                         [&](const Vec3& corner) { return !used.contains(corner); });
}

void ChosenHandles::for_each(const std::function<void(const CornerHandle&)>& visit) const {
    std::span<const Vec3> rest = picks_.corners;
    for (size_t k = 0; k < parts_.size(); ++k) {
        const auto& [ref, face, size] = parts_[k];
        visit({size == 1 ? rest[0] : picks_.middles[k], rest.first(size), true, ref, face});
        rest = rest.subspan(size);
    }
}

Picks ChosenHandles::picks(const Places& left_out) const {
    Picks kept;
    for_each([&](const CornerHandle& handle) {
        if (!left_out.contains(handle.at)) kept.add(handle.corners);
    });
    return kept;
}

void ChosenHandles::draw(Overlay& overlay, const CornerHandles& shown, Ink ink) const {
    const auto sprinkle = [&](const std::vector<Vec3>& points) {
        for (size_t k = 0; k < points.size(); k += 1 + points.size() / most_chosen_dots)
            overlay.dots.push_back({points[k], ink, points.size() > most_drawn_large ? 1.75f : 2.5f});
    };
    sprinkle(loose_);
    // Some of their outlines would pass for all.
    if (picks_.corners.size() > (kind_ == Component::vertex ? most_chosen_dots : 2 * most_drawn))
        return sprinkle(places_.points());
    // On a long loop or a region, dots would hide the lines.
    const bool roomy = places_.points().size() <= most_drawn_large / (kind_ == Component::vertex ? 1 : 4);
    for_each([&](const CornerHandle& handle) {
        const bool clear = shown.in_sight(handle, handle.at);
        if (clear) outline_component(overlay, handle.corners, ink);
        if (!clear && kind_ != Component::vertex) overlay.outline(handle.corners, Ink::guide);
        if (kind_ == Component::vertex || (clear && roomy))
            overlay.dots.push_back({handle.at, ink, clear && roomy ? 4 : 1.75f});
    });
}

void outline_component(Overlay& overlay, std::span<const Vec3> corners, Ink ink) {
    if (corners.size() == 2) overlay.lines.push_back({corners[0], corners[1], ink});
    if (corners.size() < 3) return;
    overlay.outline(corners, ink);
    // A mesh's face may be concave, which a patch may not.
    Polygons shape{.vertices = {corners.begin(), corners.end()}};
    std::vector<uint32_t> indices(corners.size());
    std::iota(indices.begin(), indices.end(), 0);
    shape.add_face({}, indices);
    indices.clear();
    if (const std::optional<Plane> plane = shape.plane(shape.faces[0]))
        triangulate(shape, shape.faces[0], plane->normal, 0, indices);
    for (size_t k = 0; k < indices.size(); k += 3)
        overlay.patches.push_back({{corners[indices[k]], corners[indices[k + 1]], corners[indices[k + 2]]}, ink});
}

Vec3 point_on_edge(const Pointer& pointer, const Vec3& from, const Vec3& to, double step) {
    const Vec3 middle = tidy((from + to) / 2.0), under = nearest_on(from, to, pointer.ray());
    const Vec3 crossing = grid_crossing(pointer, from, to, step).value_or(middle);
    return glm::distance(middle, under) <= glm::distance(crossing, under) ? middle : crossing;
}

std::optional<Vec3> grid_point_on_face(const Workspace& workspace, const Pointer& pointer, const Hit& hit) {
    const Vec3 point = snapped_on(Plane::through(hit.point, hit.normal), hit.point, workspace.snap_step(pointer),
                                  pointer.view.camera.workplane);
    const std::optional<Hit> again = workspace.document->picker().nearest({point + hit.normal * 0.01, -hit.normal},
                                                                          [&](NodeRef ref) { return ref == hit.node; });
    return again && welded(again->point, point) ? std::optional(point) : std::nullopt;
}

std::vector<Plane> volume_around(const Pointer& pointer, double pixels) {
    return pointer.view.volume(pointer.at - pixels * pointer.pixel, pointer.at + pixels * pointer.pixel);
}

}  // namespace trowel
