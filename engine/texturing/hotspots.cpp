#include "engine/texturing/hotspots.h"

#include <glm/exponential.hpp>

#include <algorithm>

#include "engine/geometry/denoise.h"
#include "engine/texturing/fit.h"

namespace trowel {
namespace {

/// Misfits count in steps of an eighth of a doubling, so that near ones tie and the next rule decides.
constexpr double steps_an_octave = 8;
/// Of the image's size.
constexpr double fit_tolerance = 1e-4;

int steps(double octaves) {
    return static_cast<int>(std::abs(octaves) * steps_an_octave + 1e-6);
}

Vec2 octaves_of(const Vec2& size) {
    return glm::log2(glm::clamp(glm::abs(size), 1e-6, 1e12));
}

}  // namespace

uint64_t mixed_seed(uint64_t seed, uint64_t salt) {
    uint64_t bits = (seed ^ (seed >> 31)) * 0xD6E8FEB86659FD93 + (salt + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93;
    return bits ^ (bits >> 32);
}

std::optional<int> Hotspot::strip_axis() const {
    for (const int axis : {0, 1})
        if (std::abs(max[axis] - min[axis] - 1) < fit_tolerance) return axis;
    return std::nullopt;
}

HotspotSheet::HotspotSheet(std::vector<Hotspot> hotspots, const Vec2& repeat, const Vec2& origin)
    : hotspots_(std::move(hotspots)), repeat_(repeat), origin_(origin) {
    measures_.reserve(hotspots_.size());
    for (const Hotspot& hotspot : hotspots_)
        measures_.push_back(
            {octaves_of((hotspot.max - hotspot.min) * repeat), hotspot.tile ? hotspot.strip_axis().value_or(-1) : -1});
}

bool HotspotSheet::offers(bool alternates) const {
    return std::ranges::any_of(hotspots_, [&](const Hotspot& hotspot) { return hotspot.alternate == alternates; });
}

std::optional<size_t> HotspotSheet::under(const TexturedFace& on) const {
    if (on.has_own_uvs()) return std::nullopt;
    const TexelBox texels = on.bounds();
    const Vec2 from = on_image(texels.min), to = on_image(texels.max), low = glm::min(from, to),
               size = glm::abs(to - from);
    std::optional<size_t> strip;
    for (size_t index = 0; index < hotspots_.size(); ++index) {
        const Hotspot& hotspot = hotspots_[index];
        const auto spans = [&](int axis) {
            return std::abs(hotspot.max[axis] - hotspot.min[axis] - size[axis]) < fit_tolerance &&
                   std::abs(std::remainder(hotspot.min[axis] - low[axis], 1)) < fit_tolerance;
        };
        if (spans(0) && spans(1)) return index;
        if (const int along = measures_[index].tiles_along; !strip && along >= 0 && spans(1 - along)) strip = index;
    }
    return strip;
}

HotspotSheet::Fit HotspotSheet::fit_of(size_t index, const Vec2& octaves) const {
    const Measure& measure = measures_[index];
    const auto misfit = [&](const Vec2& face) {
        const Vec2 stretch = face - measure.octaves;
        if (measure.tiles_along < 0) return std::pair(steps(stretch.x - stretch.y), steps((stretch.x + stretch.y) / 2));
        // A strip has every aspect that is at least as long as it is wide.
        const int along = measure.tiles_along, across = 1 - along;
        return std::pair(steps(std::max(face[across] - face[along], 0.0)), steps(stretch[across]));
    };
    const auto upright = misfit(octaves);
    if (!hotspots_[index].rotate) return {upright.first, upright.second, index};
    const auto turned = misfit({octaves.y, octaves.x}), better = std::min(upright, turned);
    return {better.first, better.second, index, turned < upright, turned == upright && measure.tiles_along < 0};
}

std::optional<HotspotSheet::Fit> HotspotSheet::first_fit(const Vec2& octaves, const Choice& choice,
                                                         const std::optional<Fit>& after) const {
    const auto ahead = [&](const Fit& a, const Fit& b) {
        if (a.aspect != b.aspect) return a.aspect < b.aspect;
        if (a.density != b.density) return a.density < b.density;
        return mixed_seed(choice.seed, a.index) < mixed_seed(choice.seed, b.index);
    };
    std::optional<Fit> first;
    for (size_t index = 0; index < hotspots_.size(); ++index) {
        if (hotspots_[index].alternate != choice.alternates) continue;
        const Fit fit = fit_of(index, octaves);
        if ((!first || ahead(fit, *first)) && (!after || ahead(*after, fit))) first = fit;
    }
    return first;
}

Projection HotspotSheet::laid(const FaceRectangle& rectangle, size_t index, bool tiles, bool mirrored) const {
    const Hotspot& hotspot = hotspots_[index];
    Vec2 start = origin_ + hotspot.min * repeat_;
    Vec2 scale = glm::max(rectangle.box.size(), 1e-3) / ((hotspot.max - hotspot.min) * repeat_);
    if (const std::optional<int> along = hotspot.strip_axis(); along && tiles)
        scale[*along] = std::copysign(scale[1 - *along], scale[*along]);
    if (mirrored) {
        start.x = origin_.x + hotspot.max.x * repeat_.x;
        scale.x = -scale.x;
    }
    scale = denoised(scale);
    return {.u_axis = denoised(rectangle.right),
            .v_axis = denoised(rectangle.down),
            .offset = denoised(start - rectangle.box.min / scale),
            .scale = scale,
            .rotation = rotation_on(rectangle.right, glm::cross(rectangle.down, rectangle.right))};
}

Projection HotspotSheet::laid_by_chance(const FaceRectangle& rectangle, const Fit& fit, uint64_t seed) const {
    const Hotspot& hotspot = hotspots_[fit.index];
    const bool tiles = measures_[fit.index].tiles_along >= 0;
    const uint64_t dice = mixed_seed(~seed, fit.index);
    const int quarters = (fit.turned || (fit.either_way && (dice & 1))) + (hotspot.rotate && !tiles ? dice & 2 : 0);
    return laid(rectangle.turned(quarters), fit.index, tiles, hotspot.reflect && (dice & 4));
}

Projection HotspotSheet::best(const TexturedFace& on, const Choice& choice) const {
    const FaceRectangle rectangle = FaceRectangle::around(on);
    return laid_by_chance(rectangle, first_fit(octaves_of(rectangle.box.size()), choice).value(), choice.seed);
}

Projection HotspotSheet::next(const TexturedFace& on, const Choice& choice) const {
    const std::optional<size_t> now = under(on);
    if (!now) return best(on, choice);
    const FaceRectangle rectangle = FaceRectangle::around(on);
    const Vec2 octaves = octaves_of(rectangle.box.size());
    for (std::optional<Fit> fit = fit_of(*now, octaves); (fit = first_fit(octaves, choice, fit));) {
        // One that cannot be told from another afterwards would send the next press back to that one.
        const Face face = on.projected(laid_by_chance(rectangle, *fit, choice.seed));
        if (under({on.shape, face}) == fit->index) return face.uv;
    }
    return best(on, choice);
}

Projection HotspotSheet::refitted(const TexturedFace& before, const TexturedFace& now, uint64_t seed) const {
    const std::optional<size_t> had = under(before);
    const Choice choice{seed, had ? hotspots_[*had].alternate : !offers(false)};
    const FaceRectangle rectangle = FaceRectangle::around(now);
    const Vec2 octaves = octaves_of(rectangle.box.size());
    const Fit first = first_fit(octaves, choice).value();
    if (!had) return laid_by_chance(rectangle, first, seed);

    const auto misfit = [](const Fit& fit) { return std::pair(fit.aspect, fit.density); };
    const Fit old = fit_of(*had, octaves_of(FaceRectangle::around(before).box.size())), kept = fit_of(*had, octaves);
    if (misfit(kept) > std::max(misfit(old), misfit(first)) || (kept.turned != old.turned && !kept.either_way))
        return laid_by_chance(rectangle, misfit(kept) > misfit(first) ? first : kept, seed);
    if (under(now) == had) return now.face.uv;
    // The same way round as it was.
    const Vec2 way = rectangle.flat(now.face.uv.u_axis);
    const int quarters = std::abs(way.x) >= std::abs(way.y) ? (way.x > 0 ? 0 : 2) : way.y > 0 ? 1 : 3;
    return laid(rectangle.turned(quarters), *had, measures_[*had].tiles_along >= 0,
                now.face.uv.scale.x * repeat_.x < 0);
}

}  // namespace trowel
