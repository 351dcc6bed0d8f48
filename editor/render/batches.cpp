#include "editor/render/batches.h"

#include <algorithm>
#include <bit>

#include "engine/geometry/smoothing.h"
#include "engine/surfaces/seams.h"
#include "engine/surfaces/stand_ins.h"

namespace trowel {
namespace {

/// Past this many tiles, wires round every cell of a terrain would show as a solid colour.
constexpr uint32_t most_wired_tiles = 256;
/// So few nodes are quicker to draw than to look for one by one.
constexpr size_t smallest_split = 4;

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

void enclose(Branch& branch, const auto& other) {
    branch.min = glm::min(branch.min, other.min);
    branch.max = glm::max(branch.max, other.max);
}

float half_area(const Branch& branch) {
    const glm::vec3 size = branch.max - branch.min;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Sorts the boxes along one axis, and returns how many go in the first of two small boxes around them.
size_t split_boxes(auto boxes) {
    Branch centers;
    for (const auto& box : boxes) enclose(centers, Branch{box.min + box.max, box.min + box.max});
    const int axis = major_axis(centers.max - centers.min);
    std::ranges::sort(boxes, {}, [&](const auto& box) { return std::pair(box.min[axis] + box.max[axis], box.ref); });
    thread_local std::vector<float> costs;
    costs.assign(boxes.size() + 1, 0);
    Branch low, high;
    for (size_t count = 1; count < boxes.size(); ++count) {
        enclose(low, boxes[count - 1]);
        enclose(high, boxes[boxes.size() - count]);
        costs[count] += half_area(low) * static_cast<float>(count);
        costs[boxes.size() - count] += half_area(high) * static_cast<float>(count);
    }
    const ptrdiff_t fewest = std::ssize(boxes) / 8 + 1;
    return std::min_element(costs.begin() + fewest, costs.end() - fewest) - costs.begin();
}

}  // namespace

std::vector<GroundLayer> ground_layers(const Terrain& terrain) {
    std::vector<GroundLayer> layers;
    for (size_t k = 0; k < std::clamp<size_t>(terrain.layers.size(), 1, 4); ++k) {
        const TerrainLayer layer = terrain.layers.empty() ? TerrainLayer() : terrain.layers[k];
        const glm::vec3 numbers(1 / std::max(layer.tile, 0.001),
                                glm::clamp(Vec2(layer.detile, layer.detile_sharpen), 0.0, 1.0));
        layers.push_back({layer.material, numbers.x, numbers.y, numbers.z});
    }
    return layers;
}

void BatchPacker::add(const Scene& scene, NodeRef ref, Parts parts) {
    const bool is_charted = charts && scene.map().kind(ref) != NodeKind::instance;
    scene.for_each_piece(ref, [&](const NodePtr& piece) {
        Parts own = parts;
        std::optional<Smoothing> smoothing;
        if (own.smooth && !own.smoothing && piece->as<Mesh>()) own.smoothing = &smoothing.emplace(*piece->polygons());
        meshed_.clear();
        mesh_for_editor(*piece, scene.map().header(), scene.project(), meshed_, own);
        if (own.smooth) join_seams(*piece, nodes_of(scene), meshed_);
        for (const Surface& surface : meshed_.surfaces)
            add_surface(*piece, surface, ref, own, is_charted ? charts->chart(piece->id, surface.part) : nullptr);
    });
}

void BatchPacker::add(const Scene& scene, NodeRef ref, const TerrainPatch& patch) {
    const Node& node = scene.map().node(ref);
    meshed_.clear();
    mesh_terrain_patch(*node.as<Terrain>(), patch, 0, meshed_);
    join_seams(node, nodes_of(scene), meshed_);
    add_surface(node, meshed_.surfaces[0], ref, {}, charts ? charts->chart(node.id, 0) : nullptr);
}

void BatchPacker::add_clustered(const Scene& scene, std::span<NodeRef> members, Parts parts) {
    std::vector<Member> sorted;
    sorted.reserve(members.size());
    for (const NodeRef ref : members) {
        // Bounded, so that no area overflows.
        const Box box = scene.index().box_of(ref);
        sorted.push_back({ref, glm::clamp(box.min, -1e12, 1e12), glm::clamp(box.max, -1e12, 1e12)});
    }
    add_branch(scene, sorted, std::numeric_limits<ClusterSet>::digits, parts);
    std::ranges::transform(sorted, members.begin(), &Member::ref);
}

void BatchPacker::add_branch(const Scene& scene, std::span<Member> members, size_t most_clusters, Parts parts) {
    if (members.size() <= smallest_split || most_clusters == 1) {
        for (const Member& member : members) add(scene, member.ref, parts);
        return end_cluster(members.size());
    }
    std::vector<Branch>& tree = packed_.layout.tree;
    const size_t own = tree.size(), cut = split_boxes(members);
    tree.emplace_back();
    const size_t share = (most_clusters * cut + members.size() / 2) / members.size();
    add_branch(scene, members.first(cut), std::clamp<size_t>(share, 1, most_clusters - 1), parts);
    const Branch first = tree[own + 1];
    add_branch(scene, members.subspan(cut), most_clusters - std::popcount(first.clusters), parts);
    Branch& branch = tree[own] = tree[first.end];
    enclose(branch, first);
    branch.clusters |= first.clusters;
}

void BatchPacker::end_cluster(size_t member_count) {
    BatchLayout& layout = packed_.layout;
    const auto extend = [](IndexRange& all, size_t end) {
        const uint32_t first = std::exchange(all.count, static_cast<uint32_t>(end));
        return IndexRange{first, all.count - first};
    };
    Cluster cluster{.members = extend(layout.whole.members, layout.whole.members.count + member_count),
                    .outlines = extend(layout.whole.outlines, outlines_.size()),
                    .wires = extend(layout.whole.wires, wires_.size())};
    for (const uint32_t look : open_batches_) {
        Batch& batch = batches_[look];
        IndexRange all{0, static_cast<uint32_t>(std::exchange(batch.clustered, batch.indices.size()))};
        layout.runs.push_back({look, extend(all, batch.indices.size())});
        cluster.triangle_count += layout.runs.back().triangles.count / 3;
    }
    open_batches_.clear();
    cluster.runs = extend(layout.whole.runs, layout.runs.size());
    layout.whole.triangle_count += cluster.triangle_count;
    bounds_.clusters = ClusterSet{1} << layout.clusters.size();
    bounds_.end = static_cast<uint32_t>(layout.tree.size() + 1);
    layout.tree.push_back(std::exchange(bounds_, {}));
    layout.clusters.push_back(cluster);
}

void BatchPacker::choose_look(const Node& piece, const Surface& surface) {
    Look look{surface.material, surface.blend, surface.mapping, surface.decal};
    if (surface.mapping == Mapping::terrain) look.layers = ground_layers(*piece.as<Terrain>());
    if (latest_look_ == look) return;
    latest_look_ = look;
    pool_layer_ = 0;
    if (const PoolPlace* place = pool && look.may_be_pooled() ? pool->find(look.material) : nullptr) {
        packed_.pooled_materials.push_back(std::exchange(look.material, {}));
        look.pool_page = place->page;
        pool_layer_ = static_cast<uint8_t>(place->layer);
    }
    const auto [entry, is_new] = numbers_.try_emplace(look, packed_.looks.size());
    batch_ = entry->second;
    if (is_new) packed_.looks.push_back(std::move(look));
    if (batch_ == batches_.size()) batches_.emplace_back();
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

void BatchPacker::add_surface(const Node& piece, const Surface& surface, NodeRef ref, const Parts& parts,
                              const Chart* chart) {
    choose_look(piece, surface);
    const auto base = static_cast<uint32_t>(packed_.vertices.size());
    const std::span<const SurfaceVertex> vertices = meshed_.vertices_of(surface);
    for (const SurfaceVertex& vertex : vertices) {
        const glm::vec3 position = vertex.position;
        enclose(bounds_, Branch{position, position});
        glm::vec<2, uint16_t> in_atlas(GpuVertex::uncharted);
        if (chart) in_atlas = glm::clamp(chart->at(vertex.position) * 65535.0 + 0.5, 0.0, 65534.0);
        packed_.vertices.push_back({position, vertex.normal * 127.0f, pool_layer_, vertex.uv,
                                    glm::clamp(vertex.color, 0.0f, 1.0f) * 255.0f + 0.5f, ref, in_atlas});
    }

    Batch& batch = batches_[batch_];
    if (surface.index_count > 0 && batch.clustered == batch.indices.size()) open_batches_.push_back(batch_);
    for (const uint32_t index : meshed_.indices_of(surface))
        batch.indices.push_back(index - surface.first_vertex + base);

    const auto add_line = [&](std::vector<uint32_t>& lines, uint32_t from, uint32_t to) {
        lines.push_back(base + from);
        lines.push_back(base + to);
    };
    if (const auto* mesh = piece.as<Mesh>()) {
        add_mesh_edges(*mesh, parts.smoothing, surface.part, base);
    } else if (surface.is_polygon) {
        // A closed shape has each edge twice, once in each direction.
        for (uint32_t to = 0, from = surface.vertex_count - 1; to < surface.vertex_count; from = to++)
            if (!parts.smooth || precedes(vertices[from].position, vertices[to].position))
                add_line(outlines_, from, to);
    } else {
        const uint32_t columns = surface.columns, rows = surface.vertex_count / columns;
        const uint32_t every = surface.mapping == Mapping::terrain && part_count(piece) > most_wired_tiles ? 8 : 1;
        for (uint32_t j = 0; j < rows; j += every)
            for (uint32_t at = j * columns + 1; at < (j + 1) * columns; ++at) add_line(wires_, at - 1, at);
        for (uint32_t i = 0; i < columns; i += every)
            for (uint32_t at = i + columns; at < surface.vertex_count; at += columns)
                add_line(wires_, at - columns, at);
    }
}

void BatchPacker::finish(PackedBatches& packed) {
    BatchLayout& layout = packed_.layout;
    if (layout.clusters.empty()) end_cluster(1);
    const auto take = [&](std::vector<uint32_t>& indices) {
        const IndexRange range{static_cast<uint32_t>(packed_.indices.size()), static_cast<uint32_t>(indices.size())};
        packed_.indices.insert(packed_.indices.end(), indices.begin(), indices.end());
        indices.clear();
        return range;
    };
    const uint32_t cluster_runs = layout.whole.runs.count;
    layout.whole.runs = {cluster_runs, static_cast<uint32_t>(packed_.looks.size())};
    for (uint32_t look = 0; look < packed_.looks.size(); ++look) {
        layout.runs.push_back({look, take(batches_[look].indices)});
        batches_[look].clustered = 0;
    }
    layout.whole.outlines = take(outlines_);
    layout.whole.wires = take(wires_);
    for (Run& run : std::span(layout.runs).first(cluster_runs))
        run.triangles.first += layout.runs[cluster_runs + run.look].triangles.first;
    for (Cluster& cluster : layout.clusters) {
        cluster.outlines.first += layout.whole.outlines.first;
        cluster.wires.first += layout.whole.wires.first;
    }
    std::vector<Name>& pooled = packed_.pooled_materials;
    std::ranges::sort(pooled, {}, std::hash<Name>());
    pooled.erase(std::unique(pooled.begin(), pooled.end()), pooled.end());

    std::swap(packed, packed_);
    packed_.vertices.clear();
    packed_.indices.clear();
    packed_.looks.clear();
    packed_.pooled_materials.clear();
    packed_.layout = {};
    numbers_.clear();
    latest_look_.reset();
}

}  // namespace trowel
