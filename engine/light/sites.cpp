#include "engine/light/sites.h"

#include <algorithm>

#include "engine/light/face_finder.h"

namespace trowel::baking {
namespace {

constexpr int site_tile = 16;
constexpr size_t most_sites_a_texel = 4;
/// In texels. Just short of the next texel, which a wall that follows the grid starts at.
constexpr float filter_edge = 0.995f;

/// What the placing of sites asks about the space between two points. Light passes round the holes of cut-outs.
struct Surveyor {
    const Stage& stage;
    const Atlas& atlas;
    const Rays& rays;
    float lift;

    bool sees(const vec3& from, const vec3& to) const { return !rays.blocked(from, to - from, 1, Cutouts::ignored); }

    std::optional<RayHit> hit(const vec3& from, const vec3& way) const {
        return rays.first(from, way, 1, Cutouts::ignored);
    }

    /// How much of `way` is clear, with room to spare.
    float clear_part(const vec3& from, const vec3& way) const {
        const float spare = lift / glm::length(way);
        const std::optional<RayHit> found = rays.first(from, way, 1 + spare, Cutouts::ignored);
        return found ? std::max(found->distance - 2 * spare, 0.0f) : 1;
    }

    /// Whether `from` looks at the back of something, and so is inside a mesh or under the ground.
    bool is_behind(const vec3& from, const vec3& to) const {
        const std::optional<RayHit> found = hit(from, to - from);
        return found && glm::dot(found->normal, to - from) > 0 &&
               !stage.faces[stage.triangles[found->triangle].face].two_sided;
    }

    /// Whether what is between them is only a post, a kerb or a bump.
    bool connected(const vec3& a, const vec3& b, const vec3& normal, float texel) const {
        const vec3 aside = glm::cross(normal, b - a) * (2 * texel / glm::distance(a, b));
        return std::ranges::any_of(std::array{normal * texel, aside, -aside, normal * (3 * texel)},
                                   [&](const vec3& detour) {
                                       const vec3 via = (a + b) / 2.0f + detour;
                                       return sees(a, via) && sees(b, via);
                                   });
    }

    struct Neighbour {
        uint32_t chart;
        vec3 point, normal;
    };
    /// The lit surface that goes on from a point after a step along `way`, if it faces the same way more or less.
    std::optional<Neighbour> beyond(const vec3& from, const vec3& normal, const vec3& way, float drop) const {
        vec3 start = from, direction = way;
        std::optional<RayHit> found = hit(start, direction);
        if (!found) found = hit(start = from + way, direction = normal * -drop);
        if (!found || glm::dot(glm::normalize(found->normal), normal) < 0.5f) return std::nullopt;
        const StageTriangle& triangle = stage.triangles[found->triangle];
        if (stage.faces[triangle.face].chart == no_index) return std::nullopt;
        const vec3 shares(1 - found->shares.x - found->shares.y, found->shares);
        vec3 smooth(0);
        for (int k = 0; k < 3; ++k) smooth += stage.vertices[triangle.corners[k]].normal * shares[k];
        return Neighbour{stage.faces[triangle.face].chart, start + direction * found->distance, glm::normalize(smooth)};
    }
};

/// Places the sites of one tile of one chart.
class TilePlacer {
public:
    TilePlacer(const Surveyor& survey, uint32_t chart, const FaceFinder& finder)
        : survey_(survey),
          chart_(chart),
          face_(survey.stage.lit[chart]),
          grid_(survey.atlas.grids[chart]),
          finder_(finder) {}

    void place(const glm::ivec2& low, const glm::ivec2& high, std::vector<Site>& out) {
        find_solids(low, high);
        for (int y = low.y; y < high.y; ++y)
            for (int x = low.x; x < high.x; ++x) place_texel({x, y}, out);
    }

private:
    void find_solids(const glm::ivec2& low, const glm::ivec2& high) {
        const Stage& stage = survey_.stage;
        const vec3 normal = face_.normal;
        Box reach;
        for (int k = 0; k < 4; ++k) {
            const vec3 corner = grid_.point_at(glm::mix(vec2(low) - 1.5f, vec2(high) + 0.5f, vec2(k % 2, k / 2)));
            reach.add(corner + normal * survey_.lift);
            if (face_.flat) continue;
            const auto depth = static_cast<float>(glm::length(face_.node->bounds.size())) + texel_;
            reach.add(corner + normal * depth);
            reach.add(corner - normal * depth);
        }
        tile_solids_.clear();
        stage.solid_tree.search([&](const Box& box) { return box.touches(reach); },
                                [&](uint32_t solid) { tile_solids_.push_back(&stage.solids[solid]); });
    }

    /// Rays start above a curved surface, or its own facets would shade it.
    std::optional<FacePoint> find(const vec2& place) const {
        std::optional<FacePoint> point = finder_.find(place);
        if (point && !face_.flat) {
            const vec3 way = point->normal * std::min(point->raise + 0.1f * texel_, 0.5f * texel_);
            point->position += way * survey_.clear_part(point->position, way);
        }
        return point;
    }

    bool is_buried(const vec3& point) const {
        return std::ranges::any_of(solids_, [&](const StageSolid* solid) { return is_inside(*solid, point); });
    }

    /// Keeps one point of each separate space. Returns whether this one is in plain view of one that is kept.
    bool consider(const FacePoint& point) {
        if (is_buried(point.position)) return false;
        const auto sees = [&](const FacePoint& kept) { return survey_.sees(kept.position, point.position); };
        if (std::ranges::any_of(kept_, sees)) return true;
        is_parted_ |= !kept_.empty();
        for (FacePoint& kept : kept_) {
            const bool kept_is_behind = survey_.is_behind(kept.position, point.position);
            if (kept_is_behind != survey_.is_behind(point.position, kept.position)) {
                if (kept_is_behind) kept = point;
                return false;
            }
            if (survey_.connected(kept.position, point.position, kept.normal, texel_)) return false;
        }
        if (kept_.size() < most_sites_a_texel) kept_.push_back(point);
        return kept_.size() == 1;
    }

    /// Looks between the solids along a line, for a slit or the tip of a room that its ends miss.
    void consider_gaps(const vec3& a, const vec3& b) {
        stretches_.clear();
        for (const StageSolid* solid : solids_)
            if (const vec2 stretch = stretch_inside(*solid, a, b); stretch.x < stretch.y) stretches_.push_back(stretch);
        std::ranges::sort(stretches_, {}, [](const vec2& stretch) { return stretch.x; });
        const auto consider_between = [&](float from, float to) {
            if (const auto point = find(grid_.place_of(glm::mix(a, b, (from + to) / 2)))) consider(*point);
        };
        float covered = -1;
        for (const vec2& stretch : stretches_) {
            if (covered >= 0 && stretch.x > covered) consider_between(covered, stretch.x);
            covered = std::max(covered, stretch.y);
        }
        if (!is_parted_) return;
        // Meshes are no solids, so a gap between them is where the line has left one and not yet met the next.
        constexpr int most_crossings = 6;
        float at = 0;
        bool has_left = false;
        for (int crossing = 0; crossing < most_crossings && at < 1; ++crossing) {
            const std::optional<RayHit> found = survey_.hit(glm::mix(a, b, at), (b - a) * (1 - at));
            if (!found) return;
            const float next = glm::mix(at, 1.0f, found->distance);
            const bool leaves = glm::dot(found->normal, b - a) > 0;
            if (has_left && !leaves) consider_between(at, next);
            has_left = leaves;
            at = next + 0.5f * survey_.lift / glm::distance(a, b);
        }
    }

    /// As near to `goal` as it gets without passing through anything.
    vec3 slid(const vec3& from, const vec3& goal) const {
        const float distance = glm::distance(from, goal);
        if (distance < 2 * survey_.lift) return from;
        float part = survey_.clear_part(from, goal - from);
        for (const StageSolid* solid : solids_)
            if (const vec2 stretch = stretch_inside(*solid, from, goal); stretch.x < stretch.y)
                part = std::clamp(stretch.x - survey_.lift / distance, 0.0f, part);
        return glm::mix(from, goal, part);
    }

    void place_texel(const glm::ivec2& texel, std::vector<Site>& out) {
        // The square in which a bilinear filter shows this texel: its middle, the middles of its sides, its corners.
        static constexpr std::array<vec2, 9> square = {
            {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
        static constexpr std::array<std::pair<int, int>, 6> lines = {{{1, 2}, {3, 4}, {5, 6}, {7, 8}, {5, 7}, {6, 8}}};
        // Not quite the middle, which often lies in a sheet of terrain or mesh and would see both its sides.
        const vec2 middle = vec2(texel) + vec2(0.53f, 0.41f) * glm::min(survey_.lift / step_, 0.05f);
        std::array<std::optional<FacePoint>, 9> points = {find(middle)};
        if (!points[0]) return;
        const vec3 goal = face_.flat ? grid_.point_at(middle) + vec3(face_.normal) * survey_.lift : points[0]->position;
        vec3 low = goal, high = goal;
        for (size_t k = 0; k < square.size(); ++k) {
            if (k > 0) points[k] = find(vec2(texel) + square[k] * filter_edge);
            if (!points[k]) continue;
            low = glm::min(low, points[k]->position);
            high = glm::max(high, points[k]->position);
        }
        solids_.clear();
        for (const StageSolid* solid : tile_solids_)
            if (solid->bounds.touches({low, high})) solids_.push_back(solid);

        kept_.clear();
        is_parted_ = false;
        bool in_the_open = true;
        for (const std::optional<FacePoint>& point : points)
            in_the_open &= point && consider(*point) && !point->clamped;
        if (is_parted_ || (!in_the_open && solids_.size() > 1))
            for (const auto& [from, to] : lines)
                if (points[from] && points[to]) consider_gaps(points[from]->position, points[to]->position);

        const glm::ivec2 phase = (grid_.phase + texel) & 7;
        for (const FacePoint& kept : kept_) {
            Site site{.position = slid(kept.position, goal),
                      .normal = kept.normal,
                      .chart = chart_,
                      .texel = survey_.atlas.index(grid_, texel),
                      .pattern = static_cast<uint8_t>(phase.y * 8 + phase.x),
                      .in_the_open = in_the_open};
            const vec2 weights = glm::max(1.0f - glm::abs(grid_.place_of(site.position) - vec2(texel)), 0.0f);
            if (weights.x * weights.y == 0 && &kept != kept_.data()) continue;
            site.weight = static_cast<uint8_t>(1 + 254 * weights.x * weights.y);
            if (!in_the_open || !face_.flat) limit_reach(site);
            out.push_back(site);
        }
    }

    void limit_reach(Site& site) const {
        const std::array<vec3, 2> steps = site_steps(site, grid_, face_);
        for (int way = 0; way < 4; ++way) {
            const vec3 stray = steps[way / 2] * (way % 2 == 0 ? -sample_spread : sample_spread);
            site.reach[way] = static_cast<uint8_t>(255 * survey_.clear_part(site.position, stray));
        }
    }

    const Surveyor& survey_;
    const uint32_t chart_;
    const LitFace& face_;
    const ChartGrid& grid_;
    const FaceFinder& finder_;
    const vec2 step_{glm::length(grid_.steps[0]), glm::length(grid_.steps[1])};
    const float texel_ = std::max(step_.x, step_.y);
    std::vector<const StageSolid*> tile_solids_, solids_;
    std::vector<FacePoint> kept_;
    bool is_parted_ = false;  ///< Something stands between two points of the texel.
    std::vector<vec2> stretches_;
};

/// How far below a site the surface that goes on from it may lie.
float drop_of(const Surveyor& survey, uint32_t chart) {
    const ChartGrid& grid = survey.atlas.grids[chart];
    return 4 * survey.lift + (survey.stage.lit[chart].flat ? 0 : glm::length(grid.steps[0] + grid.steps[1]));
}

void link_site(const Surveyor& survey, const Sites& sites, Site& site) {
    const Atlas& atlas = survey.atlas;
    const ChartGrid& grid = atlas.grids[site.chart];
    const int width = atlas.layout.size.x;
    for (int way = 0; way < 4; ++way) {
        const int sign = way % 2 == 0 ? -1 : 1;
        std::span<const Site> next = sites.of(site.texel + sign * (way < 2 ? 1 : width));
        const bool is_clear = site.in_the_open && !next.empty() && next[0].in_the_open;
        if (next.empty()) {
            const vec3 step = site_steps(site, grid, survey.stage.lit[site.chart])[way / 2] * static_cast<float>(sign);
            if (const auto other = survey.beyond(site.position, site.normal, step, drop_of(survey, site.chart));
                other && other->chart != site.chart)
                next = sites.of(atlas.nearest(atlas.grids[other->chart], other->point));
        }
        const auto found = std::ranges::find_if(
            next, [&](const Site& other) { return is_clear || survey.sees(site.position, other.position); });
        if (found != next.end()) site.links[way] = static_cast<uint32_t>(&*found - sites.all.data());
    }
}

/// Fills in one chart's half of a seam point. False if a texel there also serves the other side of a wall.
bool add_taps(const Surveyor& survey, const Sites& sites, uint32_t chart, const vec3& point, const vec3& eye, int half,
              SeamPoint& seam) {
    const ChartGrid& grid = survey.atlas.grids[chart];
    const vec2 place = glm::clamp(grid.place_of(point), vec2(0), vec2(grid.count - 1));
    const glm::ivec2 low = glm::min(glm::ivec2(place), grid.count - 2);
    for (int k = 0; k < 4; ++k) {
        const glm::ivec2 texel = low + glm::ivec2(k % 2, k / 2);
        const vec2 weights = 1.0f - glm::abs(place - vec2(texel));
        const float weight = weights.x * weights.y < 0.02f ? 0 : weights.x * weights.y;
        const uint32_t index = survey.atlas.index(grid, texel);
        const std::span<const Site> own = sites.of(index);
        if (weight > 0 && (own.size() != 1 || !survey.sees(eye, own[0].position))) return false;
        seam.texels[4 * half + k] = index;
        seam.weights[4 * half + k] = weight;
    }
    const std::span<float> weights = std::span(seam.weights).subspan(4 * half, 4);
    const float total = (weights[0] + weights[1] + weights[2] + weights[3]) * (half == 0 ? 1.0f : -1.0f);
    for (float& weight : weights) weight /= total;
    return true;
}

/// The points along a face's outline where a later face goes on with the same shading.
std::vector<SeamPoint> seams_of(const Surveyor& survey, const Sites& sites, uint32_t chart, const FaceFinder& finder) {
    const LitFace& face = survey.stage.lit[chart];
    const ChartGrid& grid = survey.atlas.grids[chart];
    const float drop = drop_of(survey, chart);
    std::vector<SeamPoint> seams;
    for (size_t k = 0; k < face.outline.size(); ++k) {
        const vec3 from = face.outline[k] - survey.stage.middle;
        const vec3 to = face.outline[(k + 1) % face.outline.size()] - survey.stage.middle;
        const vec2 start = grid.place_of(from), end = grid.place_of(to);
        const vec3 outward = glm::cross(to - from, vec3(face.normal));
        if (!(glm::length(outward) > survey.lift)) continue;
        const int count = 2 + static_cast<int>(2 * glm::distance(start, end));
        for (int step = 0; step < count; ++step) {
            const auto point =
                finder.find(glm::mix(start, end, (static_cast<float>(step) + 0.5f) / static_cast<float>(count)));
            if (!point) continue;
            const auto other =
                survey.beyond(point->position, point->normal, glm::normalize(outward) * (3 * survey.lift), drop);
            if (!other || other->chart <= chart || glm::dot(other->normal, point->normal) < 0.995f ||
                survey.stage.is_buried(point->position))
                continue;
            const vec3 way = point->normal * (drop / 4);
            const vec3 eye = point->position + way * survey.clear_part(point->position, way);
            if (SeamPoint seam{}; add_taps(survey, sites, chart, point->position, eye, 0, seam) &&
                                  add_taps(survey, sites, other->chart, point->position, eye, 1, seam))
                seams.push_back(seam);
        }
    }
    return seams;
}

template <class T>
std::vector<T> joined(std::vector<std::vector<T>>& parts) {
    size_t count = 0;
    for (const std::vector<T>& part : parts) count += part.size();
    std::vector<T> whole;
    whole.reserve(count);
    for (std::vector<T>& part : parts) {
        whole.insert(whole.end(), part.begin(), part.end());
        part = std::vector<T>();
    }
    return whole;
}

}  // namespace

std::span<const Site> Sites::of(uint32_t texel) const {
    if (first[texel] == no_index) return {};
    size_t end = first[texel] + 1;
    while (end < all.size() && all[end].texel == texel) ++end;
    return std::span(all).subspan(first[texel], end - first[texel]);
}

std::array<vec3, 2> site_steps(const Site& site, const ChartGrid& grid, const LitFace& face) {
    if (face.flat) return grid.steps;
    const vec3 up = vec3(face.normal) / std::max(glm::dot(vec3(face.normal), site.normal), 0.3f);
    return {grid.steps[0] - up * glm::dot(site.normal, grid.steps[0]),
            grid.steps[1] - up * glm::dot(site.normal, grid.steps[1])};
}

Sites place_sites(const Stage& stage, const Atlas& atlas, const Rays& rays, Pace& pace, double share) {
    // Enough for the rounding of the farthest coordinate.
    const Vec3 extent = glm::max(glm::abs(stage.bounds.min), glm::abs(stage.bounds.max));
    Sites sites{.lift = static_cast<float>(std::max(0.1, extent[major_axis(extent)] * 2e-6))};
    const Surveyor survey{stage, atlas, rays, sites.lift};
    const size_t charts = atlas.grids.size();
    std::vector<std::optional<FaceFinder>> finders(charts);
    pace.each(charts, 64, 0, [&](size_t k) { finders[k].emplace(stage, stage.lit[k], atlas.grids[k], sites.lift); });

    std::vector<std::pair<uint32_t, glm::ivec2>> tiles;
    for (uint32_t chart = 0; chart < charts; ++chart)
        for (int y = 0; y < atlas.grids[chart].count.y; y += site_tile)
            for (int x = 0; x < atlas.grids[chart].count.x; x += site_tile) tiles.emplace_back(chart, glm::ivec2(x, y));
    std::vector<std::vector<Site>> placed(tiles.size());
    pace.each(tiles.size(), 4, 0.7 * share, [&](size_t k) {
        const auto [chart, low] = tiles[k];
        TilePlacer(survey, chart, *finders[chart])
            .place(low, glm::min(low + site_tile, atlas.grids[chart].count), placed[k]);
    });
    sites.all = joined(placed);
    sites.first.assign(atlas.texel_count(), no_index);
    for (auto k = static_cast<uint32_t>(sites.all.size()); k-- > 0;) sites.first[sites.all[k].texel] = k;

    pace.each(sites.all.size(), 1024, 0.2 * share, [&](size_t k) { link_site(survey, sites, sites.all[k]); });
    std::vector<std::vector<SeamPoint>> seams(charts);
    pace.each(charts, 16, 0.1 * share,
              [&](size_t k) { seams[k] = seams_of(survey, sites, static_cast<uint32_t>(k), *finders[k]); });
    sites.seams = joined(seams);
    return sites;
}

}  // namespace trowel::baking
