#include "editor/render/batches.h"

#include <algorithm>

namespace trowel {
namespace {

/// Past this many tiles, a terrain's wires would cost more than its surface and show as a solid colour.
constexpr uint32_t most_wired_tiles = 256;

uint64_t edge_key(uint32_t from, uint32_t to) {
    return uint64_t{from} << 32 | to;
}

bool precedes(const Vec3& a, const Vec3& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

}  // namespace

void BatchPacker::add(const Scene& scene, NodeRef ref, Parts parts, std::span<const uint32_t> faces) {
    scene.for_each_piece(ref, [&](const NodePtr& piece) {
        meshed_.clear();
        mesh_for_editor(*piece, scene.map().header(), scene.project(), meshed_, parts);
        mesh_edges_.clear();
        if (const auto* mesh = piece->as<Mesh>(); mesh && mesh->smooth_angle <= 0 && faces.empty())
            list_mesh_edges(mesh->shape);
        for (const Surface& surface : meshed_.surfaces)
            if (faces.empty() || std::ranges::binary_search(faces, surface.part))
                add_surface(piece, surface, ref, !faces.empty());
        if (parts.count == Parts().count) return bounds_.add(editor_bounds(*piece, scene.project()));
        for (const SurfaceVertex& vertex : meshed_.vertices) bounds_.add(vertex.position);
    });
}

std::vector<uint32_t>& BatchPacker::triangles_for(const Look& look) {
    if (latest_look_ >= looks_.size() || looks_[latest_look_] != look) {
        latest_look_ = std::ranges::find(looks_, look) - looks_.begin();
        if (latest_look_ == looks_.size()) looks_.push_back(look);
        if (latest_look_ == triangles_.size()) triangles_.emplace_back();
    }
    return triangles_[latest_look_];
}

void BatchPacker::list_mesh_edges(const Polygons& shape) {
    for (const Surface& surface : meshed_.surfaces) {
        const std::span<const uint32_t> ring = shape.indices_of(shape.faces[surface.part]);
        for (size_t to = 0, from = ring.size() - 1; to < ring.size(); from = to++)
            mesh_edges_.emplace_back(edge_key(ring[from], ring[to]), meshed_.vertices[surface.first_vertex].normal);
    }
    std::ranges::sort(mesh_edges_, {}, &std::pair<uint64_t, glm::vec3>::first);
}

void BatchPacker::add_mesh_edges(const Mesh& mesh, const Surface& surface, uint32_t base) {
    const std::span<const uint32_t> ring = mesh.shape.indices_of(mesh.shape.faces[surface.part]);
    const glm::vec3& normal = meshed_.vertices[surface.first_vertex].normal;
    for (uint32_t to = 0, from = surface.vertex_count - 1; to < surface.vertex_count; from = to++) {
        const uint64_t back = edge_key(ring[to], ring[from]);
        const auto twin = std::ranges::lower_bound(mesh_edges_, back, {}, &std::pair<uint64_t, glm::vec3>::first);
        const bool shared = twin != mesh_edges_.end() && twin->first == back;
        if (shared && ring[from] > ring[to]) continue;
        // Lines all over a floor that was cut up for painting would hide the paint.
        const bool is_wire = mesh.smooth_angle > 0 || (shared && glm::dot(twin->second, normal) > 0.9999f);
        std::vector<uint32_t>& lines = is_wire ? wires_ : outlines_;
        lines.insert(lines.end(), {base + from, base + to});
    }
}

void BatchPacker::add_surface(const NodePtr& piece, const Surface& surface, NodeRef ref, bool all_edges) {
    const auto base = static_cast<uint32_t>(vertices_.size());
    const std::span<const SurfaceVertex> vertices = meshed_.vertices_of(surface);
    for (const SurfaceVertex& vertex : vertices)
        vertices_.push_back({vertex.position, glm::vec4(vertex.normal * 127.0f, 0), vertex.uv,
                             glm::clamp(vertex.color, 0.0f, 1.0f) * 255.0f + 0.5f, ref});

    const bool is_terrain = surface.mapping == Mapping::terrain;
    std::vector<uint32_t>& triangles =
        triangles_for({surface.material, surface.blend, surface.mapping, surface.decal, is_terrain ? piece : nullptr});
    for (const uint32_t index : meshed_.indices_of(surface)) triangles.push_back(index - surface.first_vertex + base);

    const auto add_line = [&](std::vector<uint32_t>& lines, uint32_t from, uint32_t to) {
        lines.push_back(base + from);
        lines.push_back(base + to);
    };
    if (const auto* mesh = piece->as<Mesh>()) {
        add_mesh_edges(*mesh, surface, base);
    } else if (surface.is_polygon) {
        // A closed shape has each edge twice, once in each direction.
        for (uint32_t to = 0, from = surface.vertex_count - 1; to < surface.vertex_count; from = to++)
            if (all_edges || precedes(vertices[from].position, vertices[to].position)) add_line(outlines_, from, to);
    } else if (!is_terrain || part_count(*piece) <= most_wired_tiles) {
        for (uint32_t at = 0; at < surface.vertex_count; ++at) {
            if ((at + 1) % surface.columns != 0) add_line(wires_, at, at + 1);
            if (at + surface.columns < surface.vertex_count) add_line(wires_, at, at + surface.columns);
        }
    }
}

void BatchPacker::finish(PackedBatches& packed) {
    packed.indices.clear();
    const auto take = [&](std::vector<uint32_t>& indices) {
        const IndexRange range{static_cast<uint32_t>(packed.indices.size()), static_cast<uint32_t>(indices.size())};
        packed.indices.insert(packed.indices.end(), indices.begin(), indices.end());
        indices.clear();
        return range;
    };
    packed.layout = {.bounds = std::exchange(bounds_, {})};
    for (size_t k = 0; k < looks_.size(); ++k)
        packed.layout.batches.push_back({std::move(looks_[k]), take(triangles_[k])});
    packed.layout.outlines = take(outlines_);
    packed.layout.wires = take(wires_);
    looks_.clear();
    packed.vertices.swap(vertices_);
    vertices_.clear();
}

}  // namespace trowel
