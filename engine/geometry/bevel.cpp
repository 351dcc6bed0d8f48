#include "engine/geometry/bevel.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <map>

#include "engine/geometry/brush.h"
#include "engine/geometry/corner_moves.h"

namespace trowel {
namespace {

constexpr const char* too_wide = "The bevel would be wider than a face beside it.";

/// The face to the left of each directed edge.
using EdgeFaces = std::map<std::pair<uint32_t, uint32_t>, const Face*>;

Result<EdgeFaces> edge_faces(const Polygons& brush) {
    if (const BrushFlaw flaw = find_flaw(brush); flaw != BrushFlaw::none)
        return Error{fmt::format("This brush {}, so it cannot be bevelled.", describe(flaw))};
    EdgeFaces faces;
    for (const Face& face : brush.faces) {
        uint32_t from = brush.indices_of(face).back();
        for (const uint32_t to : brush.indices_of(face)) faces[{std::exchange(from, to), to}] = &face;
    }
    return faces;
}

std::vector<bool> marked(const Polygons& brush, std::span<const uint32_t> corners) {
    std::vector<bool> marks(brush.vertices.size());
    for (const uint32_t index : corners) marks[index] = true;
    return marks;
}

/// Adds the first `count` of the chords of an arc that leaves `face` at `width` from its edge and turns by `degrees`.
Status add_chords(std::vector<Side>& sides, const Polygons& brush, const Face& face, const Ray& edge, double width,
                  double degrees, int segments, int count) {
    const Vec3 normal = brush.plane(face)->normal, inward = glm::cross(normal, edge.direction);
    const auto reaches = [&](uint32_t index) {
        return glm::dot(brush.vertices[index] - edge.origin, inward) >= width - weld_tolerance;
    };
    if (std::ranges::none_of(brush.indices_of(face), reaches)) return Error{too_wide};

    const double radius = width / std::tan(glm::radians(degrees / 2)), step = degrees / segments;
    const Vec3 start = edge.origin + inward * width;
    Face look = face;
    if (look.extras)
        look.extras =
            std::make_shared<FaceExtras>(FaceExtras{.props = face.extras->props, .colors = face.extras->colors});
    for (int chord = 0; chord < count; ++chord) {
        const Vec3 hinge = start + (rotation_about(edge.direction, step * chord) * normal - normal) * radius;
        const Mat3 fold = rotation_about(edge.direction, chord == 0 ? step / 2 : step);
        look.uv = look.uv.carried({fold, hinge - fold * hinge});
        sides.push_back({Plane::through(hinge, rotation_about(edge.direction, step * (chord + 0.5)) * normal), look});
    }
    return {};
}

}  // namespace

Result<Polygons> bevel_edges(const Polygons& brush, std::span<const uint32_t> corners, double width, int segments) {
    const Result<EdgeFaces> faces = edge_faces(brush);
    if (!faces) return faces.error();
    const std::vector<bool> chosen = marked(brush, corners);
    std::vector<std::array<uint32_t, 2>> edges;
    for (const auto& [ends, face] : *faces)
        if (chosen[ends.first] && chosen[ends.second]) edges.push_back({ends.first, ends.second});
    return bevel_edges(brush, edges, width, segments);
}

Result<Polygons> bevel_edges(const Polygons& brush, std::span<const std::array<uint32_t, 2>> edges, double width,
                             int segments) {
    constexpr double least_degrees = 0.1;
    constexpr size_t most_faces = 1024;
    const Result<EdgeFaces> faces = edge_faces(brush);
    if (!faces) return faces.error();
    std::vector<Side> sides;
    sides.reserve(brush.faces.size());
    for (const Face& face : brush.faces) sides.push_back({*brush.plane(face), face});
    for (const auto& [ends, face] : *faces) {
        const auto [from, to] = ends;
        if (!std::ranges::binary_search(edges, std::array{std::min(from, to), std::max(from, to)})) continue;
        const Face* other = faces->at({to, from});
        const Vec3 normal = brush.plane(*face)->normal, beyond = brush.plane(*other)->normal;
        const double degrees =
            glm::degrees(std::atan2(glm::length(glm::cross(normal, beyond)), glm::dot(normal, beyond)));
        if (degrees < least_degrees) continue;
        // Each face makes its half, and the earlier one the chord in the middle.
        const Ray edge{brush.vertices[from], glm::normalize(brush.vertices[to] - brush.vertices[from])};
        const Status added =
            add_chords(sides, brush, *face, edge, width, degrees, segments, (segments + (face < other)) / 2);
        if (!added) return added.error();
    }
    if (sides.size() > std::max(most_faces, 2 * brush.faces.size()))
        return Error{
            fmt::format("The brush would have over {} faces. Bevel fewer edges, or with fewer segments.", most_faces)};
    Result<Polygons> bevelled = brush_from_sides(sides, brush);
    // Bevels from both sides of a face may meet, but past that they would eat into the brush.
    for (size_t k = 0; bevelled && k < brush.faces.size(); ++k) {
        const auto on_face = [&](const Vec3& vertex) { return sides[k].plane.distance(vertex) > -flatness_tolerance; };
        if (std::ranges::none_of(bevelled->vertices, on_face)) return Error{too_wide};
    }
    return bevelled;
}

Result<Polygons> bevel_corners(const Polygons& brush, std::span<const uint32_t> corners, double width) {
    const Result<EdgeFaces> faces = edge_faces(brush);
    if (!faces) return faces.error();
    const std::vector<bool> chosen = marked(brush, corners);
    std::vector<Vec3> points;
    for (size_t index = 0; index < chosen.size(); ++index)
        if (!chosen[index]) points.push_back(brush.vertices[index]);
    for (const auto& [ends, face] : *faces) {
        const auto [from, to] = ends;
        if (!chosen[from]) continue;
        const Vec3 edge = brush.vertices[to] - brush.vertices[from];
        if (width * (chosen[to] ? 2 : 1) > glm::length(edge) + weld_tolerance) return Error{too_wide};
        points.push_back(moved_corner(brush.vertices[from], Transform::move(glm::normalize(edge) * width)));
    }
    return rewrapped(brush, points);
}

}  // namespace trowel
