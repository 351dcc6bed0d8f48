#include "engine/formats/vcm/forms.h"

#include <fmt/format.h>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <set>

#include "engine/formats/import/source_text.h"
#include "engine/formats/vcm/rewriting.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/triangulate.h"

namespace trowel::vcm {
namespace {

/// The projection that gives the first three corners their UVs.
Projection projection_for(const Polygon& polygon) {
    const auto texel = [&](int k) { return Vec2(polygon.uvs[k].x, 1 - polygon.uvs[k].y) * texels_per_repeat; };
    const Vec3 first = polygon.corners[0] * units_per_block;
    const Vec3 one = polygon.corners[1] * units_per_block - first, other = polygon.corners[2] * units_per_block - first;
    if (!has_area(glm::cross(one, other))) return {};
    const Mat3 dual = glm::transpose(glm::inverse(Mat3(one, other, glm::cross(one, other))));
    const Vec2 along = texel(1) - texel(0), across = texel(2) - texel(0);
    Projection projection{dual * Vec3(along.x, across.x, 0), dual * Vec3(along.y, across.y, 0)};
    projection.offset = texel(0) - projection.texel(first);
    return projection;
}

Name material_of(const Polygon& polygon) {
    return polygon.deleted ? Name(no_side) : Name(as_utf8(polygon.texture));
}

}  // namespace

Transform to_map(const Frame& frame) {
    return Transform{Mat3(units_per_block)} * frame.to_model();
}

Node::Content content_for(std::span<const Polygon> polygons) {
    const bool is_box = polygons.size() == 6;
    Polygons shape;
    shape.vertices.resize(is_box ? 8 : polygons[0].count);
    for (size_t side = 0; side < polygons.size(); ++side) {
        const Polygon& polygon = polygons[side];
        std::array<uint32_t, 4> ring{};
        for (int k = 0; k < polygon.count; ++k) {
            ring[k] = is_box ? sides_in({})[side].corners[k] : side == 0 ? k : (polygon.count - k) % polygon.count;
            shape.vertices[ring[k]] = tidy(polygon.corners[k] * units_per_block);
        }
        shape.add_face({.material = material_of(polygon), .uv = projection_for(polygon)},
                       std::span(ring).first(polygon.count));
    }
    if (is_box && volume(shape) > 1e-6) return Brush{std::move(shape)};
    return Mesh{std::move(shape)};
}

std::vector<Vec3> corners_of(const Polygons& shape, size_t sides) {
    if (shape.faces.size() != sides) return {};
    if (sides != 6) return shape.vertices;
    if (shape.vertices.size() != 8 || shape.indices.size() != 24) return {};
    std::array<int, 8> places{};
    for (int axis = 0; axis < 3; ++axis)
        for (const uint32_t index : shape.indices_of(shape.faces[2 * axis + 1])) places[index] |= 1 << axis;
    if (std::set(places.begin(), places.end()).size() != 8) return {};
    std::vector<Vec3> corners(8);
    for (size_t index = 0; index < 8; ++index) corners[places[index]] = shape.vertices[index];
    return corners;
}

Status take_materials(ElementText& text, Convention convention, const Polygons& shape, std::span<const Polygon> sides) {
    const bool is_box = sides.size() == 6;
    std::vector<int> changed;
    for (int side = 0; side < std::ssize(sides); ++side)
        if (shape.faces[side].material != material_of(sides[side])) changed.push_back(side);
    if (changed.empty()) return {};
    const Name first = shape.faces[changed[0]].material;
    if (!is_box && first.str() == no_side) return Error{"Only a box can do without a side. Delete the whole of it."};
    const auto is_first = [&](const Face& face) { return face.material == first; };
    if (!is_box || (first.str() != no_side && std::ranges::all_of(shape.faces, is_first))) {
        // A texture for the whole box does not bring back its deleted sides.
        set_all_textures(text, first.str() == own_slots ? std::nullopt : std::optional(first.str()));
        if (changed.size() > 1 || !is_box) return {};
    }
    for (const int side : changed) {
        const std::string& material = shape.faces[side].material.str();
        set_deleted(text, convention, side, material == no_side);
        if (material == no_side) continue;
        set_texture(text, convention, side,
                    material == own_slots ? fmt::format("${}", sides_in(convention)[side].slot) : material);
    }
    return {};
}

std::vector<Polygon> polygons_of(const Polygons& shape, const Transform& to_bone) {
    std::vector<Polygon> polygons;
    for (const Face& face : shape.faces) {
        Vec2 least(infinity);
        for (const Vec3& corner : shape.corners(face)) least = glm::min(least, face.uv.texel(corner));
        const std::optional<Plane> plane = shape.plane(face);
        if (!plane) continue;
        const bool is_whole = face.count == 4 && welded(shape.corner(face, 0) + shape.corner(face, 2),
                                                        shape.corner(face, 1) + shape.corner(face, 3));
        std::vector<uint32_t> rings;
        is_whole ? void(rings = {0, 1, 2, 3}) : triangulate(shape, face, plane->normal, 0, rings);
        for (size_t first = 0; first < rings.size(); first += is_whole ? 4 : 3) {
            const std::string& material = face.material.str();
            Polygon polygon{.count = is_whole ? 4 : 3,
                            .texture = material == own_slots ? "" : material,
                            .deleted = material == no_side};
            for (int k = 0; k < polygon.count; ++k) {
                const Vec3& corner = shape.corner(face, rings[first + k]);
                const Vec2 uv = (face.uv.texel(corner) - least) / texels_per_repeat;
                polygon.corners[k] = to_bone(corner);
                polygon.uvs[k] = {uv.x, 1 - uv.y};
            }
            polygons.push_back(std::move(polygon));
        }
    }
    return polygons;
}

}  // namespace trowel::vcm
