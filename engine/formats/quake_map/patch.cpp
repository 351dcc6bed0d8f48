#include "engine/formats/quake_map/patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/formats/import/source_text.h"
#include "engine/formats/quake_map/keys.h"

namespace trowel::quake {
namespace {

using Point = Patch::Point;

constexpr int curved_steps = 8;
/// Even, so that the middle of each block is a vertex, from which `patch_of` finds its control point again.
constexpr int straight_steps = 2;
constexpr float smooth_angle = 60;
constexpr double straightness = 0.01;

Point weighted(const Point& a, const Point& b, const Point& c, const Vec3& weights) {
    return {a.position * weights.x + b.position * weights.y + c.position * weights.z,
            a.uv * weights.x + b.uv * weights.y + c.uv * weights.z};
}

glm::ivec2 steps_for(const Patch& patch) {
    if (patch.steps.x > 0 && patch.steps.y > 0) return glm::min((patch.steps + 1) / 2 * 2, Patch::max_steps);
    const auto point = [&](glm::ivec2 at) { return patch.points[at.x * patch.size.y + at.y]; };
    glm::bvec2 bends(false);
    for (glm::ivec2 at(0); at.x < patch.size.x; ++at.x) {
        for (at.y = 0; at.y < patch.size.y; ++at.y) {
            for (int axis = 0; axis < 2; ++axis) {
                const glm::ivec2 step(axis == 0, axis == 1);
                if (at[axis] % 2 == 0) continue;
                const Point bend = weighted(point(at - step), point(at), point(at + step), {1, -2, 1});
                bends[axis] |= glm::length(bend.position) > straightness || glm::length(bend.uv) > straightness;
            }
            if (at.x == 0 || at.y == 0) continue;
            // A twisted surface is curved, however straight its rows and columns are.
            const Vec3 corner = point(at).position;
            const Vec3 normal = glm::cross(point({at.x - 1, at.y}).position - corner,  //
                                           point({at.x, at.y - 1}).position - corner);
            if (std::abs(glm::dot(normal, point(at - 1).position - corner)) > straightness * glm::length(normal) + 1e-6)
                return glm::ivec2(curved_steps);
        }
    }
    return {bends.x ? curved_steps : straight_steps, bends.y ? curved_steps : straight_steps};
}

glm::ivec2 grid_size(const Patch& patch) {
    return patch.size / 2 * patch.steps + 1;
}

std::vector<Point> grid_of(const Patch& patch) {
    const glm::ivec2 size = grid_size(patch);
    const auto weights = [](double t) { return Vec3((1 - t) * (1 - t), 2 * t * (1 - t), t * t); };
    std::vector<Point> grid;
    for (glm::ivec2 at(0); at.x < size.x; ++at.x) {
        for (at.y = 0; at.y < size.y; ++at.y) {
            const glm::ivec2 block = glm::min(at / patch.steps, patch.size / 2 - 1);
            const Vec2 t = Vec2(at - block * patch.steps) / Vec2(patch.steps);
            const auto along_row = [&](int row) {
                const Point* first = &patch.points[(2 * block.x + row) * patch.size.y + 2 * block.y];
                return weighted(first[0], first[1], first[2], weights(t.y));
            };
            grid.push_back(weighted(along_row(0), along_row(1), along_row(2), weights(t.x)));
        }
    }
    return grid;
}

/// Points that coincide, as at the seam of a pipe or the tip of a cone, share a vertex, so that shading is smooth
/// there.
Polygons shape_of(const Patch& patch, std::vector<uint32_t>& vertex_of) {
    const std::vector<Point> grid = grid_of(patch);
    Polygons shape;
    std::map<std::array<double, 3>, uint32_t> known;
    for (const Point& point : grid) {
        const Vec3 cell = glm::round(point.position * 500.0 + 0.137);  // No round number lies between two cells.
        const auto [entry, is_new] = known.try_emplace({cell.x, cell.y, cell.z}, shape.vertices.size());
        if (is_new) shape.vertices.push_back(tidy(point.position));
        vertex_of.push_back(entry->second);
    }
    const auto columns = static_cast<uint32_t>(grid_size(patch).y);
    for (uint32_t at = 0; at + columns < grid.size(); ++at) {
        if (at % columns == columns - 1) continue;
        auto extras = std::make_shared<FaceExtras>();
        std::vector<uint32_t> ring;
        for (const uint32_t corner : {at, at + columns, at + columns + 1, at + 1}) {
            if (std::ranges::count(ring, vertex_of[corner]) > 0) continue;
            ring.push_back(vertex_of[corner]);
            extras->uvs.emplace_back(grid[corner].uv);
        }
        if (ring.size() < 3) continue;
        shape.add_face({.material = patch.material, .extras = std::move(extras)}, ring);
        shape.faces.back().uv = Projection::reset(shape.area_normal(shape.faces.back()));
    }
    return shape;
}

std::string text_of(const Patch& patch) {
    std::string text = fmt::format("{} {} {} {}", patch.size.x, patch.size.y, patch.steps.x, patch.steps.y);
    for (const auto& [position, uv] : patch.points)
        text += fmt::format(" {} {} {} {} {}", position.x, position.y, position.z, uv.x, uv.y);
    return text;
}

std::optional<Patch> remembered(std::string_view text) {
    std::vector<double> numbers(std::ranges::count(text, ' ') + 1);
    if (numbers.size() < 4 || !read_numbers(text, numbers)) return std::nullopt;
    for (int axis = 0; axis < 2; ++axis) {
        const double steps = numbers[2 + axis];
        if (!Patch::is_valid_side(numbers[axis]) || !Patch::is_valid_side(steps + 1) || steps > Patch::max_steps)
            return std::nullopt;
    }
    Patch patch{.size = {numbers[0], numbers[1]}, .steps = {numbers[2], numbers[3]}};
    if (numbers.size() != 4 + size_t{5} * patch.size.x * patch.size.y) return std::nullopt;
    for (const double* at = &numbers[4]; at < numbers.data() + numbers.size(); at += 5)
        patch.points.push_back({{at[0], at[1], at[2]}, {at[3], at[4]}});
    return patch;
}

/// Moves the control points so that the surface passes through `vertices` at the corners and middles of its blocks.
void fit(Patch& patch, std::span<const Vec3> vertices, std::span<const uint32_t> vertex_of) {
    const int rows = patch.size.x, columns = patch.size.y;
    const auto point = [&](int row, int column) -> Vec3& { return patch.points[row * columns + column].position; };
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column)
            point(row, column) =
                vertices[vertex_of[row * patch.steps.x / 2 * grid_size(patch).y + column * patch.steps.y / 2]];
    for (int row = 0; row < rows; ++row)
        for (int column = 1; column < columns; column += 2)
            point(row, column) = 2.0 * point(row, column) - (point(row, column - 1) + point(row, column + 1)) / 2.0;
    for (int row = 1; row < rows; row += 2)
        for (int column = 0; column < columns; ++column)
            point(row, column) = 2.0 * point(row, column) - (point(row - 1, column) + point(row + 1, column)) / 2.0;
    for (Point& control : patch.points) control.position = tidy(control.position);
}

/// Whether `shape` has the faces, UVs and one material of `made`, with each face's corners in reverse if so said.
bool has_faces_of(const Polygons& shape, const Polygons& made, bool reversed) {
    return std::ranges::equal(shape.faces, made.faces, [&](const Face& face, const Face& original) {
        if (face.count != original.count || face.material != original.material || !face.extras ||
            face.extras->uvs.size() != face.count)
            return false;
        for (uint32_t k = 0; k < face.count; ++k) {
            const uint32_t source = reversed ? face.count - 1 - k : k;
            if (shape.indices_of(face)[k] != made.indices_of(original)[source] ||
                glm::distance(face.extras->uvs[k], original.extras->uvs[source]) > 1e-4f)
                return false;
        }
        return true;
    });
}

}  // namespace

size_t cell_count(const Patch& patch) {
    const glm::ivec2 cells = patch.size / 2 * steps_for(patch);
    return static_cast<size_t>(cells.x) * cells.y;
}

Mesh mesh_of(Patch patch) {
    patch.steps = steps_for(patch);
    std::vector<uint32_t> vertex_of;
    Mesh mesh{.shape = shape_of(patch, vertex_of), .smooth_angle = smooth_angle};
    if (mesh.shape.faces.empty()) return mesh;
    auto extras = std::make_shared<FaceExtras>(*mesh.shape.faces[0].extras);
    extras->props.emplace(patch_key, text_of(patch));
    mesh.shape.faces[0].extras = std::move(extras);
    return mesh;
}

std::optional<Patch> patch_of(const Mesh& mesh) {
    const Polygons& shape = mesh.shape;
    if (shape.faces.empty() || !shape.faces[0].extras) return std::nullopt;
    std::optional<Patch> patch = remembered(property(shape.faces[0].extras->props, patch_key));
    if (!patch) return std::nullopt;
    patch->material = shape.faces[0].material;
    std::vector<uint32_t> vertex_of;
    const Polygons made = shape_of(*patch, vertex_of);
    const bool mirrored = !has_faces_of(shape, made, false);
    if (made.vertices.size() != shape.vertices.size() || (mirrored && !has_faces_of(shape, made, true)))
        return std::nullopt;
    if (made.vertices != shape.vertices) {
        fit(*patch, shape.vertices, vertex_of);
        const auto is_at = [&](const Point& point, uint32_t vertex) {
            return glm::distance(point.position, shape.vertices[vertex]) < 0.05;
        };
        if (!std::ranges::equal(grid_of(*patch), vertex_of, is_at)) return std::nullopt;
    }
    for (auto row = patch->points.begin(); mirrored && row != patch->points.end(); row += patch->size.y)
        std::reverse(row, row + patch->size.y);
    return patch;
}

}  // namespace trowel::quake
