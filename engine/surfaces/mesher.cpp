#include "engine/surfaces/mesher.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/triangulate.h"

namespace trowel {
namespace {

constexpr int terrain_tile_cells = 16;
constexpr double placement_marker_size = 6;
const EntityClass lost_instance{.color = {0.95f, 0.3f, 0.3f, 1}, .box = {Vec3(-16), Vec3(16)}};

Surface& begin_surface(Surfaces& out, uint32_t part) {
    return out.surfaces.emplace_back(Surface{.part = part,
                                             .first_vertex = static_cast<uint32_t>(out.vertices.size()),
                                             .first_index = static_cast<uint32_t>(out.indices.size())});
}

void end_surface(Surfaces& out) {
    Surface& surface = out.surfaces.back();
    surface.vertex_count = static_cast<uint32_t>(out.vertices.size()) - surface.first_vertex;
    surface.index_count = static_cast<uint32_t>(out.indices.size()) - surface.first_index;
}

void add_triangle(Surfaces& out, uint32_t a, uint32_t b, uint32_t c) {
    out.indices.push_back(a);
    out.indices.push_back(b);
    out.indices.push_back(c);
}

void add_displacement(const Polygons& shape, const Face& face, const Projection& projection, const Vec3& normal,
                      Surfaces& out) {
    const Displacement& grid = *face.displacement();
    const uint32_t side = grid.side(), base = out.surfaces.back().first_vertex;
    out.surfaces.back().columns = side;
    for (uint32_t k = 0; k < side * side; ++k) {
        const Vec2 at = Vec2(k % side, k / side) / (side - 1.0);
        const Vec3 flat = glm::mix(glm::mix(shape.corner(face, 0), shape.corner(face, 1), at.x),
                                   glm::mix(shape.corner(face, 3), shape.corner(face, 2), at.x), at.y);
        out.vertices.push_back({flat + normal * double{grid.heights[k]}, projection.texel(flat), normal,
                                Color(1, 1, 1, grid.alphas.empty() ? 0 : grid.alphas[k])});
    }
    std::vector<Vec3> sums(side * side, Vec3(0));
    const auto add = [&](uint32_t a, uint32_t b, uint32_t c) {
        const auto point = [&](uint32_t k) { return out.vertices[base + k].position; };
        const Vec3 area = glm::cross(point(b) - point(a), point(c) - point(a));
        for (const uint32_t k : {a, b, c}) sums[k] += area;
        add_triangle(out, base + a, base + b, base + c);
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
    const bool displaced = !mesh && std::ranges::any_of(shape.faces, &Face::displacement);
    const std::vector<Vec3> smooth = smooth_normals(shape, mesh && parts.smooth ? mesh->smooth_angle : 0);
    const size_t end = std::min(shape.faces.size(), size_t{parts.first} + parts.count);
    for (uint32_t index = parts.first; index < end; ++index) {
        const Face& face = shape.faces[index];
        const Vec3 area = shape.area_normal(face);
        if (!has_area(area) || (displaced && !face.displacement())) continue;
        const Vec3 normal = area / glm::length(area);
        const TextureSettings* settings = mesh || header.textures.empty() ? nullptr : header.settings_of(face.material);
        const Projection& projection = settings && settings->world_projection ? Projection::reset(normal) : face.uv;

        Surface& surface = begin_surface(out, index);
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
            end_surface(out);
            continue;
        }

        const bool painted = extras && extras->colors.size() == face.count;
        const bool mapped = mesh && extras && extras->uvs.size() == face.count;
        if (mapped) surface.mapping = Mapping::repeats;
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec3& corner = shape.corner(face, k);
            out.vertices.push_back({corner, mapped ? Vec2(extras->uvs[k]) : projection.texel(corner),
                                    smooth.empty() ? normal : smooth[face.first + k],
                                    painted ? extras->colors[k] : unpainted});
        }
        const uint32_t base = surface.first_vertex;
        if (mesh) {
            triangulate(shape, face, normal, base, out.indices);
        } else {
            for (uint32_t k = 1; k + 1 < face.count; ++k) add_triangle(out, base, base + k, base + k + 1);
        }
        end_surface(out);
    }
}

glm::ivec2 tile_counts(const Terrain& terrain) {
    return (terrain.resolution - 2) / terrain_tile_cells + 1;
}

SurfaceVertex terrain_vertex(const Terrain& terrain, int i, int j) {
    const auto height = [&](int column, int row) -> double {
        const glm::ivec2 at = glm::clamp({column, row}, glm::ivec2(0), terrain.resolution - 1);
        return terrain.heights[terrain.index(at.x, at.y)];
    };
    const Vec3 slope(height(i - 1, j) - height(i + 1, j), 2 * terrain.cell_size, height(i, j - 1) - height(i, j + 1));
    Color weights(1, 0, 0, 0);
    if (!terrain.splat.empty())
        for (int layer = 0; layer < 4; ++layer)
            weights[layer] = terrain.splat[4 * terrain.index(i, j) + layer] / 255.0f;
    const Vec3 point = terrain.point(i, j);
    return {point, {point.x, point.z}, glm::normalize(slope), weights};
}

void mesh_terrain_tile(const Terrain& terrain, uint32_t tile, Surfaces& out) {
    const auto across = static_cast<uint32_t>(tile_counts(terrain).x);
    const glm::ivec2 low = glm::ivec2(tile % across, tile / across) * terrain_tile_cells;
    const glm::ivec2 high = glm::min(low + terrain_tile_cells, terrain.resolution - 1);
    Surface& surface = begin_surface(out, tile);
    surface.mapping = Mapping::terrain;
    surface.is_polygon = false;
    if (!terrain.layers.empty()) surface.material = terrain.layers[0].material;
    for (int j = low.y; j <= high.y; ++j)
        for (int i = low.x; i <= high.x; ++i) out.vertices.push_back(terrain_vertex(terrain, i, j));
    const uint32_t row = surface.columns = high.x - low.x + 1;
    for (int j = low.y; j < high.y; ++j) {
        for (int i = low.x; i < high.x; ++i) {
            if (terrain.is_hole(i, j)) continue;
            const uint32_t a = surface.first_vertex + (j - low.y) * row + (i - low.x), b = a + row, c = b + 1,
                           d = a + 1;
            const bool even = (i + j) % 2 == 0;
            add_triangle(out, a, b, even ? c : d);
            add_triangle(out, even ? a : b, c, d);
        }
    }
    end_surface(out);
}

void add_marker(const Box& box, const Color& color, uint32_t part, Surfaces& out) {
    static const MapHeader plain;
    const size_t first_surface = out.surfaces.size(), first_vertex = out.vertices.size();
    mesh_polygons(box_brush(box, {}), nullptr, plain, out, {});
    for (Surface& surface : std::span(out.surfaces).subspan(first_surface)) {
        surface.mapping = Mapping::marker;
        surface.part = part;
    }
    for (SurfaceVertex& vertex : std::span(out.vertices).subspan(first_vertex)) vertex.color = color;
}

Box placement_marker(const Box& feet) {
    return {feet.min - Vec3(0.5, 0, 0.5) * placement_marker_size, feet.max + Vec3(0.5, 3, 0.5) * placement_marker_size};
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
            mesh_terrain_tile(*terrain, tile, out);
}

void mesh_for_editor(const Node& node, const MapHeader& header, const Project& project, Surfaces& out, Parts parts) {
    if (const auto* entity = node.as<Entity>()) {
        add_marker(editor_bounds(node, project), project.entity_class(entity->classname).color, 0, out);
    } else if (node.kind() == NodeKind::instance) {
        add_marker(editor_bounds(node, project), lost_instance.color, 0, out);
    } else if (const auto* scatter = node.as<Scatter>()) {
        for (uint32_t k = parts.first; k < scatter->placements.size() && k - parts.first < parts.count; ++k) {
            const Vec3& foot = scatter->placements[k].position;
            add_marker(placement_marker({foot, foot}), {0.4f, 0.7f, 0.4f, 1}, k, out);
        }
    } else {
        mesh_node(node, header, out, parts);
    }
}

Box editor_bounds(const Node& node, const Project& project) {
    if (const auto* entity = node.as<Entity>())
        return project.entity_class(entity->classname).box.moved(entity->origin);
    if (const auto* instance = node.as<Instance>()) return lost_instance.box.moved(instance->origin);
    return node.kind() == NodeKind::scatter ? placement_marker(node.bounds) : node.bounds;
}

Vec2 texture_size(const MapHeader& header, Name material, const Vec2& material_size) {
    const TextureSettings* settings = header.settings_of(material);
    return settings && settings->size ? *settings->size : material_size;
}

}  // namespace trowel
