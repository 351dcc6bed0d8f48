#include "engine/formats/vmf/displacement.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/import/half_spaces.h"
#include "engine/formats/import/quake_space.h"

namespace trowel::vmf {
namespace {

/// Directions are stored to six digits, which on a slope is this far sideways after a thousand units.
constexpr double sideways_tolerance = 1e-3;

/// Row by row. Rows advance from the start corner to the next one clockwise, as a face's own displacement has them.
struct Grid {
    int power = 0;
    uint32_t side = 0;
    Vec3 start{0};
    std::vector<Vec3> shifts;
    std::vector<float> alphas;  ///< 0 to 1, or empty if all are 0.
};

/// Absent rows are zeros.
std::vector<double> read_rows(std::string_view block, size_t side, size_t width, Findings& findings) {
    std::vector<double> values(side * side * width);
    for (Entries row(block, findings); row.next();) {
        const double number =
            is_word(row->key.substr(0, 3), "row") ? parse_number(row->key.substr(3)).value_or(-1) : -1;
        if (number < 0 || number >= side) continue;
        const std::span place = std::span(values).subspan(static_cast<size_t>(number) * side * width, side * width);
        const auto is_sane = [](double value) { return std::abs(value) <= import_reach; };
        if (read_numbers(row->value, place) && std::ranges::all_of(place, is_sane)) continue;
        std::ranges::fill(place, 0);
        findings.add(Note::Kind::unreadable, row->key,
                     fmt::format("a displacement's row should be {} numbers, and is taken as zeros", place.size()));
    }
    return values;
}

std::optional<Grid> read_grid(const Entry& dispinfo, const Vec3& normal, Findings& findings) {
    std::string_view normals, distances, offsets, alphas;
    std::array<double, 3> start{};
    double power = 0, elevation = 0;
    bool has_start = false;
    for (Entries entry(dispinfo.value, findings); entry.next();) {
        if (entry->is_key("power")) power = parse_number(entry->value).value_or(0);
        if (entry->is_key("elevation")) elevation = parse_number(entry->value).value_or(0);
        if (entry->is_key("startposition")) has_start = read_numbers(entry->value, start);
        if (entry->is_block_of("normals")) normals = entry->value;
        if (entry->is_block_of("distances")) distances = entry->value;
        if (entry->is_block_of("offsets")) offsets = entry->value;
        if (entry->is_block_of("alphas")) alphas = entry->value;
        if (entry->is_block_of("multiblend"))
            findings.count(Note::Kind::skipped, "displacement's four-way blend is left out",
                           "displacements' four-way blends are left out");
    }
    if (!has_start || power < 1 || power > 4 || power != std::floor(power) || std::abs(elevation) > import_reach)
        return std::nullopt;
    Grid grid{static_cast<int>(power), (1u << static_cast<int>(power)) + 1, from_z_up(start.data())};
    const std::vector<double> direction = read_rows(normals, grid.side, 3, findings),
                              distance = read_rows(distances, grid.side, 1, findings),
                              offset = read_rows(offsets, grid.side, 3, findings),
                              alpha = read_rows(alphas, grid.side, 1, findings);
    for (size_t at = 0; at < distance.size(); ++at) {
        grid.shifts.push_back(from_z_up(&direction[3 * at]) * distance[at] + from_z_up(&offset[3 * at]) +
                              normal * elevation);
        grid.alphas.push_back(static_cast<float>(std::clamp(alpha[at] / 255, 0.0, 1.0)));
    }
    if (std::ranges::max(grid.alphas) == 0) grid.alphas.clear();
    return grid;
}

/// The projection that gives the corners of a triangle these texels. Nothing if it has no area.
std::optional<Projection> projection_onto(const std::array<Vec3, 3>& corners, const std::array<Vec2, 3>& texels) {
    const Vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], normal = glm::cross(first, second);
    if (!has_area(normal)) return std::nullopt;
    const auto gradient = [&](int axis) {
        return (glm::cross(second, normal) * (texels[1] - texels[0])[axis] +
                glm::cross(normal, first) * (texels[2] - texels[0])[axis]) /
               glm::dot(normal, normal);
    };
    const Vec3 u = gradient(0), v = gradient(1);
    return projection_from_gradients(u, v, texels[0] - Vec2(glm::dot(u, corners[0]), glm::dot(v, corners[0])));
}

/// Each triangle gets a projection rather than UVs, which would need the size of a texture that may be missing.
Mesh mesh_of(const Polygons& brush, const Face& face, const Grid& grid) {
    Mesh mesh{.smooth_angle = 180};
    std::vector<Vec2> texels;
    const uint32_t side = grid.side;
    for (uint32_t at = 0; at < side * side; ++at) {
        const Vec2 share = Vec2(at % side, at / side) / (side - 1.0);
        const Vec3 flat = glm::mix(glm::mix(brush.corner(face, 0), brush.corner(face, 1), share.x),
                                   glm::mix(brush.corner(face, 3), brush.corner(face, 2), share.x), share.y);
        mesh.shape.vertices.push_back(tidy(flat + grid.shifts[at]));
        texels.push_back(face.uv.texel(flat));
    }
    const auto add = [&](const std::array<uint32_t, 3>& ring) {
        const std::vector<Vec3>& points = mesh.shape.vertices;
        const std::optional<Projection> uv = projection_onto({points[ring[0]], points[ring[1]], points[ring[2]]},
                                                             {texels[ring[0]], texels[ring[1]], texels[ring[2]]});
        if (!uv) return;
        Face triangle{.material = face.material, .uv = *uv};
        if (!grid.alphas.empty()) {
            auto extras = std::make_shared<FaceExtras>();
            for (const uint32_t at : ring) extras->colors.emplace_back(1, 1, 1, grid.alphas[at]);
            triangle.extras = std::move(extras);
        }
        mesh.shape.add_face(std::move(triangle), ring);
    };
    for (uint32_t a = 0; a + side < side * side; ++a) {
        if (a % side == side - 1) continue;
        // The side is odd, so the index is even where row plus column is.
        const uint32_t b = a + 1, c = b + side, d = a + side;
        add({a, b, a % 2 == 0 ? c : d});
        add({a % 2 == 0 ? a : b, c, d});
    }
    return mesh;
}

}  // namespace

std::optional<Mesh> displace(Polygons& brush, Face& face, const Entry& dispinfo, Findings& findings) {
    const Vec3 normal = brush.plane(face).value_or(Plane()).normal;
    std::optional<Grid> grid = read_grid(dispinfo, normal, findings);
    if (!grid || face.count != 4) {
        findings.add(Note::Kind::skipped, dispinfo.key,
                     grid ? "skipped a displacement on a face without four corners"
                          : "skipped a displacement without a start position and a power of 1 to 4");
        return std::nullopt;
    }
    const std::span ring = std::span(brush.indices).subspan(face.first, 4);
    std::ranges::rotate(ring, std::ranges::min_element(ring, {}, [&](uint32_t corner) {
                            return glm::distance(brush.vertices[corner], grid->start);
                        }));
    findings.count(Note::Kind::missing, "displacement has blend weights, but a .vmf does not name the second material",
                   "displacements have blend weights, but a .vmf does not name the second material",
                   !grid->alphas.empty());
    if (std::ranges::any_of(grid->shifts, [&](const Vec3& shift) {
            return glm::length(glm::cross(shift, normal)) > sideways_tolerance;
        })) {
        findings.count(Note::Kind::converted, "displacement that moves sideways became a mesh",
                       "displacements that move sideways became meshes");
        return mesh_of(brush, face, *grid);
    }
    auto extras = std::make_shared<FaceExtras>(face.extras ? *face.extras : FaceExtras());
    extras->displacement = {.power = grid->power, .alphas = std::move(grid->alphas)};
    for (const Vec3& shift : grid->shifts)
        extras->displacement->heights.push_back(static_cast<float>(glm::dot(shift, normal)));
    face.extras = std::move(extras);
    return std::nullopt;
}

}  // namespace trowel::vmf
