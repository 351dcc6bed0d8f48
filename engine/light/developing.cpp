#include "engine/light/developing.h"

#include <algorithm>

namespace trowel::baking {
namespace {

constexpr size_t quick_run = 8192;
/// By how much of its own light the darker side of a wall may be brightened.
constexpr float tolerated_leak = 0.12f;

/// One step of an a-trous filter along the sites' links, which never cross a wall and do cross seams. A neighbour
/// counts for less the more it differs beyond what the noise explains.
void smooth_along(const Sites& sites, int axis, int stride, std::span<const Estimate> from, std::span<Estimate> to,
                  Pace& pace) {
    pace.each(from.size(), quick_run, 0, [&](size_t index) {
        const Estimate& own = from[index];
        Estimate sum{vec3(0), 0, 0};
        float own_weight = 1;
        for (const int way : {2 * axis, 2 * axis + 1}) {
            size_t next = index;
            for (int hop = 0; hop < stride && sites.all[next].links[way] != no_index; ++hop)
                next = sites.all[next].links[way];
            if (next == index) continue;
            const Estimate& other = from[next];
            const float difference = luminance(other.light - own.light);
            const float surprise = difference * difference / (8 * (own.variance + other.variance) + 1e-12f);
            const float bend = 16 * (1 - glm::dot(sites.all[index].normal, sites.all[next].normal));
            const float weight = 0.25f / (1 + surprise * surprise + bend * bend);
            sum.light += other.light * weight;
            sum.variance += other.variance * weight * weight;
            sum.openness += other.openness * weight;
            own_weight -= weight;
        }
        to[index] = {sum.light + own.light * own_weight, sum.variance + own.variance * own_weight * own_weight,
                     stride == 1 ? sum.openness + own.openness * own_weight : own.openness};
    });
}

/// Moves the texels on both sides of each seam by as little as makes them agree.
void close_seams(std::span<const SeamPoint> seams, std::span<vec3> texels, const Pace& pace) {
    for (int round = 0; round < 8; ++round) {
        pace.check();
        for (const SeamPoint& seam : seams) {
            vec3 gap(0);
            float norm = 0;
            for (size_t k = 0; k < seam.texels.size(); ++k) {
                gap += texels[seam.texels[k]] * seam.weights[k];
                norm += seam.weights[k] * seam.weights[k];
            }
            gap *= 0.5f / norm;
            for (size_t k = 0; k < seam.texels.size(); ++k) texels[seam.texels[k]] -= gap * seam.weights[k];
        }
    }
}

uint8_t to_byte(float share) {
    return static_cast<uint8_t>(std::lround(255 * std::clamp(share, 0.0f, 1.0f)));
}

/// Gives each empty texel next to a lit one the values of the darkest such neighbour, straight ones first.
void fill_borders(LightMap& out, const Sites& sites, Pace& pace) {
    pace.each(out.size.y, 16, 0, [&](size_t row) {
        for (glm::ivec2 at(0, row); at.x < out.size.x; ++at.x) {
            const size_t own = row * out.size.x + at.x;
            if (sites.first[own] != no_index) continue;
            std::pair<int, int> best(3, 0);
            for (int k = 0; k < 9; ++k) {
                const glm::ivec2 step(k % 3 - 1, k / 3 - 1), next = at + step;
                const size_t index = static_cast<size_t>(next.y) * out.size.x + next.x;
                if (next != glm::clamp(next, glm::ivec2(0), out.size - 1) || sites.first[index] == no_index) continue;
                // Half floats that are not negative are in the order of their bits.
                const std::pair<int, int> rank(step.x * step.x + step.y * step.y, out.light[index].y);
                if (rank >= best) continue;
                best = rank;
                out.light[own] = out.light[index];
                out.shadow[own] = out.shadow[index];
                out.ao[own] = out.ao[index];
            }
        }
    });
}

}  // namespace

std::vector<Estimate> denoised(const Sites& sites, std::span<const Gathered> gathered, int samples, Pace& pace) {
    std::vector<Estimate> estimates(gathered.size()), other(gathered.size());
    const auto count = static_cast<float>(samples);
    pace.each(gathered.size(), quick_run, 0, [&](size_t k) {
        const vec3 mean = glm::min(finite_or_dark(gathered[k].light) / count, 1e6f);
        const float square = luminance(mean) * luminance(mean);
        // A few samples may agree by chance, so some noise is always assumed.
        const float spread =
            samples > 1 ? std::max(std::min(1e14f, gathered[k].squares / count) - square, 0.0f) / (count - 1) : square;
        estimates[k] = {mean, spread + 0.002f * square / count, gathered[k].openness / count};
    });
    for (const int stride : {1, 2, 4, 1}) {
        smooth_along(sites, 0, stride, estimates, other, pace);
        smooth_along(sites, 1, stride, other, estimates, pace);
    }
    return estimates;
}

std::vector<vec3> to_texels(const Sites& sites, Pace& pace, const std::function<vec3(size_t site)>& light) {
    std::vector<vec3> texels(sites.first.size(), vec3(0));
    pace.each(sites.all.size(), quick_run, 0, [&](size_t first) {
        const uint32_t texel = sites.all[first].texel;
        if (sites.first[texel] != first) return;
        vec3 sum(0), most(endless);
        float total = 0;
        for (size_t k = first; k < sites.all.size() && sites.all[k].texel == texel; ++k) {
            const float weight = static_cast<float>(sites.all[k].weight) / 255;
            const vec3 value = glm::clamp(finite_or_dark(light(k)), 0.0f, 1e6f);
            sum += value * weight;
            total += weight;
            most = glm::min(most, value * (1 + tolerated_leak / weight));
        }
        texels[texel] = glm::min(sum / total, most);
    });
    return texels;
}

LightMap develop(const Atlas& atlas, const Sites& sites, std::span<const DirectLight> direct,
                 std::span<const Estimate> estimates, Pace& pace) {
    std::vector<vec3> texels = to_texels(sites, pace, [&](size_t k) { return direct[k].shown + estimates[k].light; });
    close_seams(sites.seams, texels, pace);

    LightMap out = atlas.layout;
    out.light.resize(texels.size(), LightTexel(0));
    out.shadow.resize(texels.size());
    out.ao.resize(texels.size());
    pace.each(texels.size(), quick_run, 0, [&](size_t texel) {
        const std::span<const Site> own = sites.of(static_cast<uint32_t>(texel));
        if (own.empty()) return;
        const uint32_t first = sites.first[texel];
        out.light[texel] = to_texel(texels[texel]);
        out.shadow[texel] = to_byte(std::ranges::min(direct.subspan(first, own.size()), {}, &DirectLight::sun).sun);
        out.ao[texel] = to_byte(estimates[first].openness);
    });
    fill_borders(out, sites, pace);

    Vec3 sum(0);
    double lit = 0;
    for (const LightTexel& texel : out.light) {
        if (texel == LightTexel(0)) continue;
        sum += from_texel(texel);
        ++lit;
    }
    out.fallback = sum / std::max(lit, 1.0);
    return out;
}

}  // namespace trowel::baking
