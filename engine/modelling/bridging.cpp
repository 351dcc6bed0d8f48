// Bridge and fill: the operations that span open edges with new faces.

#include <map>

#include "engine/modelling/planar.h"
#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

/// Edges in a row, in the direction in which a new face runs along them.
struct Chain {
    std::vector<uint32_t> vertices;
    std::vector<uint32_t> neighbours;  ///< For each edge, the side that a new face takes its look from.

    bool closed() const { return vertices.size() == neighbours.size(); }
};

/// Each border that has a chosen edge, as its open sides in order.
std::vector<std::vector<uint32_t>> borders_of(const Topology& mesh, const Components& chosen) {
    std::vector<std::vector<uint32_t>> borders;
    std::vector<bool> seen(mesh.side_count());
    for (const MeshEdge edge : chosen.edges) {
        uint32_t side = mesh.side_on(edge);
        if (mesh.twin(side) != Topology::none || seen[side]) continue;
        for (borders.emplace_back(); !seen[side]; side = next_on_outline(mesh, side, [](uint32_t) { return false; })) {
            seen[side] = true;
            borders.back().push_back(side);
        }
        std::ranges::reverse(borders.back());
    }
    return borders;
}

/// The runs of chosen edges on a border.
std::vector<Chain> chains_on(const Topology& mesh, std::vector<uint32_t> border, const Components* chosen) {
    const auto is_chosen = [&](uint32_t side) { return !chosen || chosen->has_edge(mesh.edge_of(side)); };
    std::ranges::rotate(border, std::ranges::find_if_not(border, is_chosen));
    std::vector<Chain> chains;
    for (size_t k = 0; k < border.size(); ++k) {
        if (!is_chosen(border[k])) continue;
        if (k == 0 || !is_chosen(border[k - 1])) chains.push_back({{mesh.shape.indices[mesh.next(border[k])]}});
        chains.back().vertices.push_back(mesh.shape.indices[border[k]]);
        chains.back().neighbours.push_back(border[k]);
    }
    if (is_chosen(border[0])) chains[0].vertices.pop_back();
    return chains;
}

std::vector<Chain> outlines_of(const Topology& mesh, const std::vector<bool>& marks) {
    const auto on_outline = [&](uint32_t side) {
        return mesh.twin(side) == Topology::none || !marks[mesh.face_of(mesh.twin(side))];
    };
    std::vector<Chain> chains;
    std::vector<bool> seen(mesh.side_count());
    for (const uint32_t face : mesh.faces()) {
        for (uint32_t side : mesh.sides_of(face)) {
            if (!marks[face] || seen[side] || !on_outline(side)) continue;
            for (chains.emplace_back(); !seen[side]; side = next_on_outline(mesh, side, on_outline)) {
                seen[side] = true;
                chains.back().vertices.push_back(mesh.shape.indices[side]);
                chains.back().neighbours.push_back(mesh.twin(side) == Topology::none ? side : mesh.twin(side));
            }
        }
    }
    return chains;
}

/// Where to start on the loop `b`, going backward, so that a bridge from the loop `a` twists least.
size_t facing_start(const Remesher& out, const Chain& a, const Chain& b) {
    const size_t n = a.vertices.size(), m = b.vertices.size();
    size_t best = 0;
    double least = infinity;
    for (size_t start = 0; start < m; ++start) {
        double sum = 0;
        for (size_t k = 0; k < n; k += n / 32 + 1) {
            const Vec3 gap =
                out.place(a.vertices[k]) - out.place(b.vertices[(start + m - (k * m + n / 2) / n % m) % m]);
            sum += glm::dot(gap, gap);
        }
        if (sum < least) best = start;
        least = std::min(least, sum);
    }
    return best;
}

std::vector<Vec3> places_on(const Remesher& out, const Chain& chain) {
    std::vector<Vec3> places;
    places.reserve(chain.vertices.size());
    for (const uint32_t vertex : chain.vertices) places.push_back(out.place(vertex));
    return places;
}

/// Fills loops that lie in one plane, which may be holes in each other. Fails if they make no sense together.
bool add_lids(Remesher& out, std::span<const Chain> loops) {
    std::vector<Vec3> places;
    std::vector<PointLink> links;
    Chain all;
    Vec3 area(0);
    for (const Chain& loop : loops) {
        const std::vector<Vec3> own = places_on(out, loop);
        for (size_t k = 0; k < own.size(); ++k)
            links.emplace_back(places.size() + k, places.size() + (k + 1) % own.size());
        area += area_normal_of(own);
        places.insert(places.end(), own.begin(), own.end());
        all.vertices.insert(all.vertices.end(), loop.vertices.begin(), loop.vertices.end());
    }
    if (!has_area(area)) return false;
    const auto regions = regions_of(places, std::move(links), glm::normalize(area));
    for (std::vector<uint32_t> region : regions) {
        for (uint32_t& k : region) k = all.vertices[k];
        out.add_beside(out.hem(loops[0].neighbours[0]), region, true);
    }
    return !regions.empty();
}

}  // namespace

size_t open_chain_count(const Topology& mesh, const Components& chosen) {
    size_t count = 0;
    for (std::vector<uint32_t>& border : borders_of(mesh, chosen))
        count += chains_on(mesh, std::move(border), &chosen).size();
    return count;
}

Result<Remeshed> bridge(const Topology& mesh, const Components& chosen) {
    const std::vector<bool> marks = face_marks(mesh, chosen);
    std::vector<Chain> chains = outlines_of(mesh, marks);
    if (chosen.faces.empty())
        for (std::vector<uint32_t>& border : borders_of(mesh, chosen))
            for (Chain& chain : chains_on(mesh, std::move(border), &chosen)) chains.push_back(std::move(chain));
    const auto inner = [&](uint32_t side) { return marks[mesh.face_of(mesh.twin(side))]; };
    if (chains.size() != 2 || chains[0].closed() != chains[1].closed() ||
        face_sets(mesh, chosen.faces, inner).size() == 1)
        return Error{
            "Select two faces or regions that do not touch, two borders, or two rows of open edges. To bridge "
            "two meshes, join them first."};
    if (chains[0].neighbours.size() < chains[1].neighbours.size()) std::swap(chains[0], chains[1]);
    const Chain &a = chains[0], &b = chains[1];
    Remesher out(mesh);
    for (const uint32_t face : mesh.faces())
        if (!marks[face]) out.keep(face);
    const size_t n = a.neighbours.size(), m = b.neighbours.size(), start = a.closed() ? facing_start(out, a, b) : m;
    const auto across = [&](size_t k) {
        return b.vertices[(start + b.vertices.size() - (k * m + n / 2) / n) % b.vertices.size()];
    };
    for (size_t k = 0; k < n; ++k) {
        const std::array quad{a.vertices[k], a.vertices[(k + 1) % a.vertices.size()], across(k + 1), across(k)};
        out.add_beside(out.hem(a.neighbours[k]), quad, true);
    }
    return out.finish();
}

Result<Remeshed> fill(const Topology& mesh, const Components& chosen) {
    Remesher out(mesh);
    for (const uint32_t face : mesh.faces()) out.keep(face);
    // By the plane that they lie in, since the two borders at the end of a pipe make one ring.
    std::map<std::array<int64_t, 4>, std::vector<Chain>> by_plane;
    for (const std::vector<uint32_t>& border : borders_of(mesh, chosen)) {
        Chain loop;
        for (const Chain& chain : chains_on(mesh, border, &chosen)) {
            loop.vertices.insert(loop.vertices.end(), chain.vertices.begin(), chain.vertices.end());
            loop.neighbours.insert(loop.neighbours.end(), chain.neighbours.begin(), chain.neighbours.end());
        }
        if (!has_area(area_normal_of(places_on(out, loop)))) loop = chains_on(mesh, border, nullptr)[0];
        Vec3 normal = direction_of(area_normal_of(places_on(out, loop)));
        // The outline of a sheet is no hole.
        if (std::ranges::all_of(loop.neighbours, [&](uint32_t side) {
                return glm::dot(mesh.normal(mesh.face_of(side)), normal) < -0.99;
            }))
            continue;
        if (glm::dot(normal, Vec3(0.41, 0.31, 0.23)) < 0) normal = -normal;
        by_plane[{std::llround(normal.x * 997), std::llround(normal.y * 997), std::llround(normal.z * 997),
                  std::llround(glm::dot(normal, out.place(loop.vertices[0])) * 97)}]
            .push_back(std::move(loop));
    }
    if (by_plane.empty()) return Error{"Select an edge on the border of a hole."};
    for (const auto& [plane, loops] : by_plane) {
        const auto faces_up = [&](const Chain& loop) {
            return glm::dot(area_normal_of(places_on(out, loop)), Vec3(plane[0], plane[1], plane[2])) > 0;
        };
        if (std::ranges::any_of(loops, faces_up) && !std::ranges::all_of(loops, faces_up) && add_lids(out, loops))
            continue;
        for (const Chain& loop : loops)
            if (!add_lids(out, {&loop, 1}))
                return Error{"That border is too twisted for one face. Fill it a part at a time."};
    }
    return out.finish();
}

}  // namespace trowel
