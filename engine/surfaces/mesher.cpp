#include "engine/surfaces/mesher.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/smoothing.h"
#include "engine/geometry/triangulate.h"
#include "engine/surfaces/terrain_patch.h"

namespace trowel {
namespace {

void add_displacement(const Polygons& shape, const Face& face, const Projection& projection, const Vec3& normal,
                      Surfaces& out) {
    const Displacement& grid = *face.displacement();
    const uint32_t side = grid.side(), base = out.surfaces.back().first_vertex;
    out.surfaces.back().columns = side;
    for (uint32_t k = 0; k < side * side; ++k) {
        const Vec3 flat = base_point(shape, face, k);
        out.vertices.push_back({flat + normal * double{grid.heights[k]}, projection.texel(flat), normal,
                                Color(1, 1, 1, grid.alphas.empty() ? 0 : grid.alphas[k])});
    }
    std::vector<Vec3> sums(side * side, Vec3(0));
    const auto add = [&](uint32_t a, uint32_t b, uint32_t c) {
        const auto point = [&](uint32_t k) { return out.vertices[base + k].position; };
        const Vec3 area = glm::cross(point(b) - point(a), point(c) - point(a));
        for (const uint32_t k : {a, b, c}) sums[k] += area;
        out.add_triangle(base + a, base + b, base + c);
    };
    for (uint32_t j = 0; j + 1 < side; ++j) {
        for (uint32_t i = 0; i + 1 < side; ++i) {
            const uint32_t a = j * side + i, b = a + 1, c = b + side, d = a + side;
            const bool even = (i + j) % 2 == 0;
            add(a, b, even ? c : d);
            add(even ? a : b, c, d);
        }
    }
    for (uint32_t k = 0; k < side * side; ++k)
        if (has_area(sums[k])) out.vertices[base + k].normal = glm::normalize(sums[k]);
}

/// A brush needs four corners, and four faces that have area.
bool is_buildable(const Polygons& brush) {
    int faces = 0;
    for (const Face& face : brush.faces)
        if (has_area(brush.area_normal(face)) && ++faces == 4) break;
    return faces == 4 && brush.vertices.size() >= 4;
}

/// `mesh` is null for a brush.
void mesh_polygons(const Polygons& shape, const Mesh* mesh, const MapHeader& header, Surfaces& out, Parts parts) {
    if (!mesh && !is_buildable(shape)) return;
    const bool displaced = !mesh && !parts.bases && std::ranges::any_of(shape.faces, &Face::displacement);
    const Smoothing* smoothing = nullptr;
    std::optional<Smoothing> own_smoothing;
    if (mesh && parts.smooth && mesh->smooth_angle > 0) {
        smoothing = parts.smoothing ? parts.smoothing : &own_smoothing.emplace(shape);
        if (smoothing->budget().exceeded()) smoothing = nullptr;
    }
    const double least_cosine = smoothing ? smoothing_cosine(mesh->smooth_angle) : 1;
    const size_t end = std::min(shape.faces.size(), size_t{parts.first} + parts.count);
    for (uint32_t index = parts.first; index < end; ++index) {
        const Face& face = shape.faces[index];
        const Vec3 area = shape.area_normal(face);
        if (!has_area(area) || (displaced && !face.displacement())) continue;
        const Vec3 normal = area / glm::length(area);
        const TextureSettings* settings = mesh || header.textures.empty() ? nullptr : header.settings_of(face.material);
        const Projection& projection = settings && settings->world_projection ? Projection::reset(normal) : face.uv;

        Surface& surface = out.begin_surface(index);
        surface.material = face.material;
        surface.decal = mesh && mesh->decal;
        surface.is_polygon = !displaced;
        if (has_area(projection.u_axis))
            surface.tangent =
                glm::vec4(glm::normalize(projection.u_axis),
                          glm::dot(glm::cross(normal, projection.u_axis), projection.v_axis) > 0 ? -1 : 1);
        const FaceExtras* extras = face.extras.get();
        if (extras) surface.blend = blend_of(face);
        if (displaced) {
            add_displacement(shape, face, projection, normal, out);
            out.end_surface();
            continue;
        }

        const bool painted = extras && extras->colors.size() == face.count;
        const bool mapped = mesh && extras && extras->uvs.size() == face.count;
        if (mapped) surface.mapping = Mapping::repeats;
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec3& corner = shape.corner(face, k);
            out.vertices.push_back(
                {corner, mapped ? Vec2(extras->uvs[k]) : projection.texel(corner),
                 smoothing ? smoothing->normal_at(index, shape.indices[face.first + k], least_cosine) : normal,
                 painted ? extras->colors[k] : unpainted});
        }
        const uint32_t base = surface.first_vertex;
        if (mesh) {
            triangulate(shape, face, normal, base, out.indices);
        } else {
            for (uint32_t k = 1; k + 1 < face.count; ++k) out.add_triangle(base, base + k, base + k + 1);
        }
        out.end_surface();
    }
}

}  // namespace

Blend Blend::clamped() const {
    if (material.empty()) return {};
    return {material, std::clamp(uv_scale, 0.001f, 1e6f), std::clamp(detile, 0.0f, 1.0f),
            std::clamp(detile_sharpen, 0.0f, 1.0f)};
}

bool is_blend(const Face& face) {
    return face.extras && !property(face.extras->props, "blend_material").empty();
}

Blend blend_of(const Face& face) {
    if (!is_blend(face)) return {};
    const Properties& props = face.extras->props;
    Blend blend{Name(property(props, "blend_material"))};
    for (const auto& [key, member] : blend_numbers)
        if (const std::optional<double> value = parse_number(property(props, key)))
            blend.*member = static_cast<float>(std::clamp(*value, 0.0, 1e6));
    return blend.clamped();
}

void Surfaces::clear() {
    vertices.clear();
    indices.clear();
    surfaces.clear();
}

Surface& Surfaces::begin_surface(uint32_t part) {
    return surfaces.emplace_back(Surface{.part = part,
                                         .first_vertex = static_cast<uint32_t>(vertices.size()),
                                         .first_index = static_cast<uint32_t>(indices.size())});
}

void Surfaces::end_surface() {
    Surface& surface = surfaces.back();
    surface.vertex_count = static_cast<uint32_t>(vertices.size()) - surface.first_vertex;
    surface.index_count = static_cast<uint32_t>(indices.size()) - surface.first_index;
}

uint32_t part_count(const Node& node) {
    if (const Polygons* shape = node.polygons()) return static_cast<uint32_t>(shape->faces.size());
    if (const auto* terrain = node.as<Terrain>()) return tile_counts(*terrain).x * tile_counts(*terrain).y;
    if (const auto* scatter = node.as<Scatter>()) return static_cast<uint32_t>(scatter->placements.size());
    return 1;
}

void mesh_node(const Node& node, const MapHeader& header, Surfaces& out, Parts parts) {
    if (const Polygons* shape = node.polygons()) return mesh_polygons(*shape, node.as<Mesh>(), header, out, parts);
    if (const auto* terrain = node.as<Terrain>())
        for (uint32_t tile = parts.first; tile < part_count(node) && tile - parts.first < parts.count; ++tile)
            mesh_terrain_patch(*terrain, tile_patch(*terrain, tile), tile, out);
}

Vec2 texture_size(const MapHeader& header, Name material, const Vec2& material_size) {
    const TextureSettings* settings = header.settings_of(material);
    return settings && settings->size ? *settings->size : material_size;
}

}  // namespace trowel
