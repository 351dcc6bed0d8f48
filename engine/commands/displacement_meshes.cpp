// The meshes that displacements become when their points have to leave the base's normal.

#include "engine/commands/displacements.h"
#include "engine/commands/materials.h"
#include "engine/commands/meshes.h"
#include "engine/geometry/displacement.h"

namespace trowel {
namespace {

constexpr float smooth_all = 180;

/// The bases as one shape. A corner's colour says where it is: across and along its grid, and in which of `faces`.
Polygons cage_of(const Document& document, std::span<const FaceRef> faces) {
    const Map& map = document.map();
    const TileSizes sizes(document);
    constexpr std::array<Vec2, 5> round_grid = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    Polygons cage;
    BoxTree corners;
    const auto for_each_corner_near = [&](const Vec3& from, const Vec3& to, const auto& visit) {
        const Box reach = Box{glm::min(from, to), glm::max(from, to)}.grown(seam_tolerance);
        corners.search([&](const Box& box) { return box.touches(reach); }, visit);
    };
    for (const FaceRef& ref : faces) {
        const Polygons& shape = *map.node(ref.node).polygons();
        for (const Vec3& corner : shape.corners(shape.faces[ref.face])) {
            bool known = false;
            for_each_corner_near(corner, corner, [&](uint32_t) { known = true; });
            if (known) continue;
            corners.set(static_cast<uint32_t>(cage.vertices.size()), {corner, corner});
            corners.settle();
            cage.vertices.push_back(corner);
        }
    }
    for (const FaceRef& ref : faces) {
        const Polygons& shape = *map.node(ref.node).polygons();
        Face face = shape.faces[ref.face];
        auto extras = std::make_shared<FaceExtras>(FaceExtras{.props = face.extras->props});
        if (const TextureSettings* settings = map.header().settings_of(face.material);
            settings && settings->world_projection)
            face.uv = Projection::reset(shape.area_normal(face));
        std::vector<uint32_t> ring;
        for (uint32_t edge = 0; edge < 4; ++edge) {
            // The corners of smaller neighbours go in too, or the surface would tear there.
            const Vec3 &from = shape.corner(face, edge), &to = shape.corner(face, (edge + 1) % 4);
            std::map<double, uint32_t> stops;
            for_each_corner_near(from, to, [&](uint32_t vertex) {
                if (const auto along = place_along(cage.vertices[vertex], from, to)) stops[*along] = vertex;
            });
            for (const auto& [along, vertex] : stops) {
                if (along == stops.rbegin()->first) break;
                ring.push_back(vertex);
                extras->colors.emplace_back(glm::mix(round_grid[edge], round_grid[edge + 1], along),
                                            &ref - faces.data(), 0);
                extras->uvs.emplace_back(face.uv.texel(cage.vertices[vertex]) / sizes(face.material));
            }
        }
        face.extras = std::move(extras);
        if (ring.size() >= 3) cage.add_face(std::move(face), ring);
    }
    return cage;
}

}  // namespace

Mesh sewn_mesh(const Map& map, std::span<const NodeRef> brushes, const Stitches& stitches) {
    std::deque<Polygons> parts;
    std::vector<const Polygons*> list;
    for (const NodeRef ref : brushes) {
        Polygons& part = parts.emplace_back(mesh_of_brush(*map.node(ref).polygons(), map.header()).shape);
        list.push_back(&part);
        const std::vector<Vec3> old = part.vertices;
        for (auto entry = stitches.lower_bound({ref, 0}); entry != stitches.end() && entry->first.node == ref;
             ++entry) {
            for (const auto& [point, to] : entry->second) {
                const Vec3 from = displaced_point(map, entry->first, point);
                for (size_t k = 0; k < old.size(); ++k)
                    if (welded(old[k], from)) part.vertices[k] = to;
            }
        }
    }
    return {with_shared_vertices(joined(list)), smooth_all};
}

Result<Mesh> rounded_mesh(const Document& document, std::span<const NodeRef> brushes, int power) {
    const Map& map = document.map();
    std::vector<FaceRef> faces;
    for (const NodeRef ref : brushes)
        for (uint32_t index = 0; index < map.node(ref).polygons()->faces.size(); ++index)
            if (map.node(ref).polygons()->faces[index].displacement()) faces.push_back({ref, index});
    Polygons shape = cage_of(document, faces);
    for (int round = 0; round < power; ++round) {
        const Topology topology(shape);
        Result<Remeshed> finer = subdivide(topology, all_components(topology), true);
        if (!finer) return finer.error();
        shape = std::move(finer->shape);
    }

    struct Lift {
        Vec3 normal{0};
        double heights = 0, count = 0;
    };
    std::vector<Lift> lifts(shape.vertices.size());
    for (Face& face : shape.faces) {
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        const FaceRef source = faces[std::lround(extras->colors[0].b)];
        const Displacement& grid = *map.node(source.node).polygons()->faces[source.face].displacement();
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec2 at(extras->colors[k]);
            Lift& lift = lifts[shape.indices_of(face)[k]];
            lift = {lift.normal + shape.area_normal(face), lift.heights + value_at(grid, grid.heights, at),
                    lift.count + 1};
            extras->colors[k] = Color(1, 1, 1, value_at(grid, grid.alphas, at));
        }
        if (grid.alphas.empty()) extras->colors.clear();
        face.extras = std::move(extras);
    }
    for (size_t k = 0; k < lifts.size(); ++k)
        if (has_area(lifts[k].normal))
            shape.vertices[k] += glm::normalize(lifts[k].normal) * (lifts[k].heights / lifts[k].count);
    return Mesh{std::move(shape), smooth_all};
}

}  // namespace trowel
