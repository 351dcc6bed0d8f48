#include "engine/geometry/polygons.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace trowel {
namespace {

void reverse_rows(std::vector<float>& grid, size_t side) {
    const size_t rows = grid.size() / side;
    for (size_t row = 0; row < rows / 2; ++row)
        std::swap_ranges(&grid[row * side], &grid[row * side] + side, &grid[(rows - 1 - row) * side]);
}

void reverse_face(Polygons& polygons, Face& face) {
    std::reverse(&polygons.indices[face.first], &polygons.indices[face.first] + face.count);
    if (!face.extras) return;
    auto extras = std::make_shared<FaceExtras>(*face.extras);
    std::ranges::reverse(extras->colors);
    std::ranges::reverse(extras->uvs);
    if (auto& grid = extras->displacement) {
        reverse_rows(grid->heights, grid->side());
        reverse_rows(grid->alphas, grid->side());
    }
    face.extras = std::move(extras);
}

}  // namespace

std::vector<Vec3> Polygons::corners(const Face& face) const {
    std::vector<Vec3> points(face.count);
    for (uint32_t k = 0; k < face.count; ++k) points[k] = corner(face, k);
    return points;
}

Vec3 Polygons::area_normal(const Face& face) const {
    // Measured from the first corner, which keeps precision far from the origin.
    const Vec3& base = corner(face, 0);
    Vec3 sum(0), previous = corner(face, 1) - base;
    for (uint32_t k = 2; k < face.count; ++k) {
        const Vec3 next = corner(face, k) - base;
        sum += glm::cross(previous, next);
        previous = next;
    }
    return sum;
}

Vec3 Polygons::center(const Face& face) const {
    Vec3 sum(0);
    for (const uint32_t index : indices_of(face)) sum += vertices[index];
    return sum / static_cast<double>(face.count);
}

std::optional<Plane> Polygons::plane(const Face& face) const {
    const Vec3 normal = area_normal(face);
    if (!has_area(normal)) return std::nullopt;
    return Plane::through(center(face), normal / glm::length(normal));
}

Box Polygons::bounds() const {
    Box box;
    for (const Vec3& vertex : vertices) box.add(vertex);
    return box;
}

void Polygons::add_face(Face look, std::span<const uint32_t> corner_indices) {
    look.first = static_cast<uint32_t>(indices.size());
    look.count = static_cast<uint32_t>(corner_indices.size());
    indices.insert(indices.end(), corner_indices.begin(), corner_indices.end());
    faces.push_back(std::move(look));
}

void transform_polygons(Polygons& polygons, const Transform& transform, Alignment alignment) {
    const bool only_moves = transform.only_moves();
    const bool mirrors = !only_moves && glm::determinant(transform.linear) < 0;
    for (Vec3& vertex : polygons.vertices)
        vertex = only_moves ? vertex + transform.translation : tidy(transform(vertex));
    for (Face& face : polygons.faces) {
        if (mirrors) reverse_face(polygons, face);
        if (alignment == Alignment::locked) {
            face.uv = face.uv.carried(transform);
        } else if (!only_moves) {
            if (const auto plane = polygons.plane(face)) face.uv = face.uv.usable_on(plane->normal);
        }
    }
}

std::vector<Vec3> clip_outline(std::span<const Vec3> outline, const Plane& plane) {
    std::vector<Vec3> kept;
    kept.reserve(outline.size() + 1);
    for (size_t k = 0; k < outline.size(); ++k) {
        const Vec3 &from = outline[k], &to = outline[(k + 1) % outline.size()];
        const double from_side = plane.distance(from), to_side = plane.distance(to);
        if (from_side <= plane_tolerance) kept.push_back(from);
        if (std::min(from_side, to_side) < -plane_tolerance && std::max(from_side, to_side) > plane_tolerance)
            kept.push_back(from + (to - from) * (from_side / (from_side - to_side)));
    }
    return kept;
}

}  // namespace trowel
