#include "editor/render/batches.h"

#include <algorithm>

#include "engine/geometry/smoothing.h"
#include "engine/surfaces/seams.h"
#include "engine/surfaces/stand_ins.h"

namespace trowel {
namespace {

/// Past this many tiles, wires round every cell of a terrain would show as a solid colour.
constexpr uint32_t most_wired_tiles = 256;

/// Another face that has both vertices.
std::optional<uint32_t> face_across(const Smoothing& smoothing, uint32_t face, uint32_t from, uint32_t to) {
    std::span<const uint32_t> few = smoothing.faces_at(from), many = smoothing.faces_at(to);
    if (few.size() > many.size()) std::swap(few, many);
    for (const uint32_t other : few)
        if (other != face && has_area(smoothing.normal(other)) && std::ranges::binary_search(many, other)) return other;
    return std::nullopt;
}

bool precedes(const Vec3& a, const Vec3& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

}  // namespace

void BatchPacker::add(const Scene& scene, NodeRef ref, Parts parts) {
    scene.for_each_piece(ref, [&](const NodePtr& piece) {
        Parts own = parts;
        std::optional<Smoothing> smoothing;
        if (own.smooth && !own.smoothing && piece->as<Mesh>()) own.smoothing = &smoothing.emplace(*piece->polygons());
        meshed_.clear();
        mesh_for_editor(*piece, scene.map().header(), scene.project(), meshed_, own);
        if (own.smooth) join_seams(*piece, nodes_of(scene), meshed_);
        for (const Surface& surface : meshed_.surfaces) add_surface(piece, surface, ref, own);
        if (parts.count == Parts().count) return bounds_.add(editor_bounds(*piece, scene.project()));
        for (const SurfaceVertex& vertex : meshed_.vertices) bounds_.add(vertex.position);
    });
}

void BatchPacker::add(const Scene& scene, NodeRef ref, const TerrainPatch& patch) {
    const NodePtr& node = scene.map().shared(ref);
    meshed_.clear();
    mesh_terrain_patch(*node->as<Terrain>(), patch, 0, meshed_);
    join_seams(*node, nodes_of(scene), meshed_);
    add_surface(node, meshed_.surfaces[0], ref, {});
}

std::vector<uint32_t>& BatchPacker::triangles_for(const Look& look) {
    if (latest_look_ >= looks_.size() || looks_[latest_look_] != look) {
        latest_look_ = std::ranges::find(looks_, look) - looks_.begin();
        if (latest_look_ == looks_.size()) looks_.push_back(look);
        if (latest_look_ == triangles_.size()) triangles_.emplace_back();
    }
    return triangles_[latest_look_];
}

void BatchPacker::add_mesh_edges(const Mesh& mesh, const Smoothing* smoothing, uint32_t face, uint32_t base) {
    const std::span<const uint32_t> ring = mesh.shape.indices_of(mesh.shape.faces[face]);
    for (uint32_t to = 0, from = static_cast<uint32_t>(ring.size()) - 1; to < ring.size(); from = to++) {
        const auto twin = smoothing ? face_across(*smoothing, face, ring[from], ring[to]) : std::nullopt;
        if (twin && *twin < face) continue;
        // Lines all over a floor that was cut up for painting would hide the paint.
        const bool is_wire =
            mesh.smooth_angle > 0 || (twin && glm::dot(smoothing->normal(*twin), smoothing->normal(face)) > 0.9999);
        std::vector<uint32_t>& lines = is_wire ? wires_ : outlines_;
        lines.insert(lines.end(), {base + from, base + to});
    }
}

void BatchPacker::add_surface(const NodePtr& piece, const Surface& surface, NodeRef ref, const Parts& parts) {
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
        add_mesh_edges(*mesh, parts.smoothing, surface.part, base);
    } else if (surface.is_polygon) {
        // A closed shape has each edge twice, once in each direction.
        for (uint32_t to = 0, from = surface.vertex_count - 1; to < surface.vertex_count; from = to++)
            if (!parts.smooth || precedes(vertices[from].position, vertices[to].position))
                add_line(outlines_, from, to);
    } else {
        const uint32_t columns = surface.columns, rows = surface.vertex_count / columns;
        const uint32_t every = is_terrain && part_count(*piece) > most_wired_tiles ? 8 : 1;
        for (uint32_t j = 0; j < rows; j += every)
            for (uint32_t at = j * columns + 1; at < (j + 1) * columns; ++at) add_line(wires_, at - 1, at);
        for (uint32_t i = 0; i < columns; i += every)
            for (uint32_t at = i + columns; at < surface.vertex_count; at += columns)
                add_line(wires_, at - columns, at);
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
