#include "engine/surfaces/seams.h"

#include <algorithm>

#include "engine/geometry/displacement.h"
#include "engine/surfaces/scene.h"

namespace trowel {
namespace {

/// Sheets whose bases are folded back further than this cosine are the two sides of something thin.
constexpr double least_base_cosine = -0.75;
/// How often a point may pass the question on to the ends of a coarser edge.
constexpr int most_referrals = 2;

using GridPoint = glm::ivec2;

/// `share` of the way along the edge from one point of a rim to the next.
struct RimPlace {
    GridPoint from, to;
    double share = 0;
};

struct HeightSheet {
    HeightSheet(const Node& node, const Face& face, const Vec3& normal)
        : bounds(node.bounds), grid(face.displacement()), last(static_cast<int>(grid->side()) - 1), up(normal) {
        for (uint32_t k = 0; k < 4; ++k) corners[k] = node.polygons()->corner(face, k);
    }
    explicit HeightSheet(const Node& node)
        : bounds(node.bounds), terrain(node.as<Terrain>()), last(terrain->resolution - 1) {
        for (int k = 0; k < 4; ++k)
            corners[k] = terrain->origin + Vec3(corner(k).x, 0, corner(k).y) * terrain->cell_size;
    }

    GridPoint corner(int k) const { return GridPoint(k == 1 || k == 2, k >= 2) * last; }
    int cells_along(int side) const { return last[side % 2]; }
    GridPoint on_side(int side, int k) const {
        return corner(side) + GridPoint((side == 0) - (side == 2), (side == 1) - (side == 3)) * k;
    }
    float height(GridPoint at) const {
        return terrain ? terrain->heights[terrain->index(at.x, at.y)] : grid->heights[at.y * (last.x + 1) + at.x];
    }
    Vec3 point(GridPoint at) const {
        if (terrain) return terrain->point(at.x, at.y);
        const double s = at.x / double(last.x), t = at.y / double(last.y);
        return glm::mix(glm::mix(corners[0], corners[1], s), glm::mix(corners[3], corners[2], s), t) +
               up * double{height(at)};
    }

    /// The sheet's own normal, weighted so that the sum over sheets is what one larger sheet would have.
    Vec3 lean(GridPoint at) const {
        constexpr GridPoint steps[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}};
        // A displacement's diagonals meet at its even points. Terrain's normals take no notice of diagonals.
        const int skip = !terrain && (at.x + at.y) % 2 == 0 ? 1 : 2;
        const Vec3 center = point(at);
        std::optional<Vec3> previous;
        Vec3 sum(0);
        for (int k = 0; k <= 8; k += skip) {
            const GridPoint next = at + steps[k];
            std::optional<Vec3> spoke;
            if (next.x >= 0 && next.y >= 0 && next.x <= last.x && next.y <= last.y) spoke = point(next) - center;
            if (previous && spoke) sum += glm::cross(*previous, *spoke);
            previous = spoke;
        }
        return terrain ? -sum : sum;
    }

    /// Heights are at right angles to the base, so the base alone says how many cells along a side a point lies.
    double cells_to(int side, const Vec3& position) const {
        const Vec3 edge = corners[(side + 1) % 4] - corners[side];
        return glm::dot(position - corners[side], edge) / std::max(glm::dot(edge, edge), 1e-12) * cells_along(side);
    }

    std::optional<RimPlace> locate(const Vec3& position) const {
        if (!bounds.grown(seam_tolerance).touches({position, position})) return std::nullopt;
        for (int side = 0; side < 4; ++side) {
            const Vec3 across = glm::cross(corners[(side + 1) % 4] - corners[side], up);
            const double off = glm::dot(position - corners[side], across);
            if (off * off > seam_tolerance * seam_tolerance * glm::dot(across, across)) continue;
            const double cells = std::clamp<double>(cells_to(side, position), 0, cells_along(side));
            const GridPoint nearest = on_side(side, static_cast<int>(std::lround(cells)));
            if (glm::distance(point(nearest), position) <= seam_tolerance) return RimPlace{nearest, nearest};
            const int k = std::min(static_cast<int>(cells), cells_along(side) - 1);
            const RimPlace place{on_side(side, k), on_side(side, k + 1), cells - k};
            if (glm::distance(glm::mix(point(place.from), point(place.to), place.share), position) <= seam_tolerance)
                return place;
        }
        return std::nullopt;
    }

    Box bounds;  ///< Of its node.
    const Terrain* terrain = nullptr;
    const Displacement* grid = nullptr;
    GridPoint last;
    Vec3 up{0, 1, 0};
    std::array<Vec3, 4> corners{};  ///< Of the base. Side k runs from corner k to the next.
};

void add_sheets(const Node& node, std::vector<HeightSheet>& sheets) {
    if (node.kind() == NodeKind::terrain) sheets.emplace_back(node);
    if (node.kind() != NodeKind::brush) return;
    for (const Face& face : node.polygons()->faces)
        if (const Vec3 area = face.displacement() ? node.polygons()->area_normal(face) : Vec3(0); has_area(area))
            sheets.emplace_back(node, face, glm::normalize(area));
}

/// The sheets that touch a box.
struct Neighbourhood {
    Neighbourhood(const Box& around, const NodesNear& nodes) : box(around), near(nodes) {
        near(box.grown(seam_tolerance), [&](const Node& node) { add_sheets(node, sheets); });
    }

    /// For a point on the rim of a sheet whose base faces `up`. Nothing if no other rim is there.
    std::optional<Vec3> joined_normal(const Vec3& position, const Vec3& up, int referrals) const {
        if (!box.touches({position, position}))
            return Neighbourhood({position, position}, near).joined_normal(position, up, referrals);
        Vec3 sum(0);
        int count = 0;
        for (const HeightSheet& sheet : sheets) {
            if (glm::dot(sheet.up, up) < least_base_cosine) continue;
            const std::optional<RimPlace> place = sheet.locate(position);
            if (!place) continue;
            ++count;
            if (place->from == place->to) {
                sum += sheet.lean(place->from);
                continue;
            }
            const auto at_end = [&](GridPoint end) {
                if (referrals == 0) return sheet.lean(end);
                const std::optional<Vec3> joined = joined_normal(sheet.point(end), sheet.up, referrals - 1);
                return joined ? *joined : glm::normalize(sheet.lean(end));
            };
            const Vec3 shown = glm::mix(at_end(place->from), at_end(place->to), place->share);
            if (referrals > 0 && has_area(shown)) return glm::normalize(shown);
            sum += shown;
        }
        return count > 1 && has_area(sum) ? std::optional(glm::normalize(sum)) : std::nullopt;
    }

    Box box;
    const NodesNear& near;
    std::vector<HeightSheet> sheets;
};

}  // namespace

NodesNear nodes_of(const Scene& scene) {
    return [&scene](const Box& around, const std::function<void(const Node&)>& visit) {
        scene.index().search([&](const Box& box) { return box.touches(around); },
                             [&](NodeRef ref) {
                                 scene.for_each_piece(ref, [&](const NodePtr& piece) {
                                     if (piece->bounds.touches(around)) visit(*piece);
                                 });
                             });
    };
}

bool has_sheets(const Node& node) {
    return node.kind() == NodeKind::terrain ||
           (node.kind() == NodeKind::brush && std::ranges::any_of(node.polygons()->faces, &Face::displacement));
}

void SheetIndex::add(const NodePtr& node) {
    if (!has_sheets(*node)) return;
    tree_.set(static_cast<uint32_t>(nodes_.size()), node->bounds);
    nodes_.push_back(node);
}

NodesNear SheetIndex::nodes() const {
    return [this](const Box& around, const std::function<void(const Node&)>& visit) {
        tree_.search([&](const Box& box) { return box.touches(around); }, [&](uint32_t k) { visit(*nodes_[k]); });
    };
}

void join_seams(const Node& node, const NodesNear& near, Surfaces& meshed) {
    for (const Surface& surface : meshed.surfaces) {
        if (surface.is_polygon) continue;
        const Face* face = node.polygons() ? &node.polygons()->faces[surface.part] : nullptr;
        const HeightSheet own =
            face ? HeightSheet(node, *face, glm::normalize(node.polygons()->area_normal(*face))) : HeightSheet(node);
        std::vector<SurfaceVertex*> rim;
        Box box;
        for (uint32_t row = 0, rows = surface.vertex_count / surface.columns; row < rows; ++row) {
            const uint32_t step = row == 0 || row + 1 == rows ? 1 : surface.columns - 1;
            for (uint32_t column = 0; column < surface.columns; column += step) {
                SurfaceVertex& vertex = meshed.vertices[surface.first_vertex + row * surface.columns + column];
                if (!face && !own.locate(vertex.position)) continue;
                rim.push_back(&vertex);
                box.add(vertex.position);
            }
        }
        if (rim.empty()) continue;
        const Neighbourhood around(box, near);
        if (around.sheets.size() < 2) continue;
        for (SurfaceVertex* vertex : rim)
            if (const auto normal = around.joined_normal(vertex->position, own.up, most_referrals))
                vertex->normal = *normal;
    }
}

Box changed_rims(const Node& old, const Node& now) {
    std::vector<HeightSheet> before, after;
    add_sheets(old, before);
    add_sheets(now, after);
    Box changed;
    if (!std::ranges::equal(before, after, [](const HeightSheet& a, const HeightSheet& b) {
            return a.corners == b.corners && a.last == b.last;
        })) {
        changed = old.bounds;
        changed.add(now.bounds);
        return changed;
    }
    for (size_t index = 0; index < before.size(); ++index) {
        const HeightSheet &a = before[index], &b = after[index];
        const auto differs = [&](GridPoint at) {
            const size_t tile = a.terrain ? a.terrain->index(at.x, at.y) / a.terrain->heights.tile_size : 0;
            return !(a.terrain && b.terrain && a.terrain->heights.shares_tile(b.terrain->heights, tile)) &&
                   a.height(at) != b.height(at);
        };
        for (int side = 0; side < 4; ++side) {
            const GridPoint inward = a.on_side((side + 1) % 4, 1) - a.corner((side + 1) % 4);
            for (int k = 0, cells = a.cells_along(side); k <= cells; ++k) {
                if (const GridPoint at = a.on_side(side, k); !differs(at) && !differs(at + inward)) continue;
                for (int next = std::max(k - 1, 0); next <= std::min(k + 1, cells); ++next)
                    for (const HeightSheet* sheet : {&a, &b}) changed.add(sheet->point(a.on_side(side, next)));
            }
        }
    }
    return changed;
}

Box seam_reach(Box changed, const NodesNear& near) {
    for (int round = 0; round < most_referrals; ++round) {
        const Box from = changed.grown(seam_tolerance);
        for (const HeightSheet& sheet : Neighbourhood(changed, near).sheets) {
            for (int side = 0; side < 4; ++side) {
                double first = infinity, last = -infinity;
                for (int k = 0; k < 8; ++k) {
                    first = std::min(first, sheet.cells_to(side, from.corner(k)));
                    last = std::max(last, sheet.cells_to(side, from.corner(k)));
                }
                const int cells = sheet.cells_along(side);
                for (int k = static_cast<int>(std::clamp<double>(first, 0, cells)); k < cells && k <= last; ++k) {
                    Box edge;
                    for (const int end : {k, k + 1}) edge.add(sheet.point(sheet.on_side(side, end)));
                    if (edge.touches(from)) changed.add(edge);
                }
            }
        }
    }
    return changed.grown(seam_tolerance);
}

}  // namespace trowel
