#include "editor/tools/corner_handles.h"

#include <algorithm>

#include "editor/tools/snapping.h"
#include "engine/commands/objects.h"

namespace trowel {
namespace {

/// Counting each handle once for every face that it is on, this is about 250 boxes.
constexpr size_t most_drawn = 6000;
constexpr size_t most_drawn_large = 400;
constexpr double edge_reach = 6;

}  // namespace

bool CornerHandle::is_in(const Places& places) const {
    return std::ranges::all_of(corners, [&](const Vec3& corner) { return places.contains(corner); });
}

void CornerHandles::for_each(const std::function<bool(const Box&)>& wanted, const Visit& visit) const {
    const Vec3 eye = view_.eye(), back = -view_.forward();
    std::vector<Vec3> ring;
    bool going = true;
    for_each_selected_shape(map_, selection_, [&](NodeRef ref) {
        if (!going || !wanted(map_.node(ref).bounds)) return;
        const Polygons& shape = *map_.node(ref).polygons();
        for (const Face& face : shape.faces) {
            ring.clear();
            for (uint32_t k = 0; k <= face.count; ++k) ring.push_back(shape.corner(face, k % face.count));
            const bool in_front = glm::dot(shape.area_normal(face), view_.is_3d() ? eye - ring[0] : back) > 0;
            const size_t size = kind_ == Component::vertex ? 1 : kind_ == Component::edge ? 2 : face.count;
            for (size_t k = 0; going && k < (kind_ == Component::face ? 1 : face.count); ++k) {
                const Vec3 at = kind_ == Component::face ? shape.center(face) : (ring[k] + ring[k + size - 1]) / 2.0;
                going = visit({at, {&ring[k], size}, in_front});
            }
        }
    });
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
        if (pixels <= pick_radius && gap < least && !handle.is_in(passed_over)) {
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
        const double pixels = edge.in_front ? pixels_from(pointer, edge.corners[0], edge.corners[1]) : infinity;
        const std::pair gap(std::round(pixels / 2), glm::dot(edge.at, view_.forward()));
        if (pixels > edge_reach || gap >= least || welded(edge.corners[0], edge.corners[1])) return true;
        least = gap;
        best = {edge.corners[0], edge.corners[1]};
        return true;
    });
    return best;
}

std::vector<std::vector<Vec3>> CornerHandles::stack_at(const Vec3& place) const {
    const bool goes_through = !view_.is_3d() && kind_ != Component::face;
    const Vec3 forward = view_.forward();
    Box reach{place, place};
    if (goes_through) {
        for (const double way : {-1.0, 1.0}) reach.add(place + forward * (way * 4 * world_limit));
    }
    std::vector<std::vector<Vec3>> stack;
    for_each_within(reach.grown(weld_tolerance), [&](const CornerHandle& handle) {
        if (welded(handle.at, place + forward * (goes_through ? glm::dot(handle.at - place, forward) : 0)))
            stack.emplace_back(handle.corners.begin(), handle.corners.end());
        return true;
    });
    return stack;
}

bool CornerHandles::draw(Overlay& overlay, const std::vector<Plane>& volume, const Places& chosen) const {
    std::vector<Vec3> places, behind;
    size_t count = 0;
    for_each_in(volume, [&](const CornerHandle& handle) {
        if (!handle.is_in(chosen)) (handle.in_front || !view_.is_3d() ? places : behind).push_back(handle.at);
        return ++count <= most_drawn;
    });
    if (count > most_drawn) return false;
    const size_t in_front = places.size();
    places.insert(places.end(), behind.begin(), behind.end());
    std::vector<uint32_t> firsts = first_at_each_place(places);
    std::ranges::reverse(firsts);
    const bool roomy = firsts.size() <= most_drawn_large;
    for (const uint32_t index : firsts)
        overlay.dots.push_back({places[index], Ink::handle, !roomy ? 1.25f : index < in_front ? 4 : 2.5f});
    return roomy;
}

void CornerHandles::draw_chosen(Overlay& overlay, const Places& chosen) const {
    Overlay marks;
    for_each_within(chosen.bounds(), [&](const CornerHandle& handle) {
        if (!handle.is_in(chosen)) return true;
        outline_component(marks, handle.corners, Ink::chosen);
        marks.dots.push_back({handle.at, Ink::chosen, 4});
        return marks.lines.size() <= most_drawn;
    });
    // Some of them would pass for all, and their corners show where they are.
    if (marks.lines.size() > most_drawn) return;
    std::ranges::move(marks.patches, std::back_inserter(overlay.patches));
    std::ranges::copy(marks.lines, std::back_inserter(overlay.lines));
    std::ranges::copy(marks.dots, std::back_inserter(overlay.dots));
}

void outline_component(Overlay& overlay, std::span<const Vec3> corners, Ink ink) {
    if (corners.size() == 2) overlay.lines.push_back({corners[0], corners[1], ink});
    if (corners.size() < 3) return;
    overlay.outline(corners, ink);
    overlay.patches.push_back({{corners.begin(), corners.end()}, ink});
}

std::vector<Plane> volume_around(const Pointer& pointer, double pixels) {
    return pointer.view.volume(pointer.at - pixels * pointer.pixel, pointer.at + pixels * pointer.pixel);
}

}  // namespace trowel
