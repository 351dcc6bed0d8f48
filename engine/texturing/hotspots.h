#pragma once

#include "engine/texturing/unfold.h"

namespace trowel {

/// A rectangle of an image that faces are fitted to.
struct Hotspot {
    Vec2 min{0}, max{1};     ///< 0 to 1 spans the image, from its top left corner.
    bool rotate = false;     ///< It may be turned by quarters.
    bool reflect = false;    ///< It may be mirrored left to right.
    bool alternate = false;  ///< It belongs to a second set, which is only used when asked for.
    bool tile = false;       ///< If it is a strip, it repeats along a face instead of stretching.

    /// The axis on which it spans the whole image, which makes it a strip.
    std::optional<int> strip_axis() const;
    bool operator==(const Hotspot&) const = default;
};

/// Fits faces to the hotspots of one material.
class HotspotSheet {
public:
    struct Choice {
        uint64_t seed = 0;  ///< Breaks ties, and picks among the turns and mirrors that are allowed.
        bool alternates = false;
    };

    /// The image starts at the texel `origin` and repeats every `repeat` texels.
    HotspotSheet(std::vector<Hotspot> hotspots, const Vec2& repeat, const Vec2& origin = Vec2(0));

    const std::vector<Hotspot>& hotspots() const { return hotspots_; }
    /// In fractions of the image.
    Vec2 on_image(const Vec2& texel) const { return (texel - origin_) / repeat_; }
    /// Whether it has any of that set.
    bool offers(bool alternates) const;

    /// The hotspot that the face is fitted to now. An exact rectangle goes before a strip that it is part of.
    std::optional<size_t> under(const TexturedFace& on) const;
    /// Fits the hotspot that is closest in aspect, and of those within 9% of each other in that, in texel density.
    /// The sheet must offer the chosen set.
    Projection best(const TexturedFace& on, const Choice& choice) const;
    /// The next best after the one that the face has, and after the worst the best again.
    Projection next(const TexturedFace& on, const Choice& choice) const;
    /// For a face whose shape has changed. It keeps its hotspot unless that now fits worse and another fits better.
    Projection refitted(const TexturedFace& before, const TexturedFace& now, uint64_t seed) const;

    /// Lays one hotspot on a rectangle with the image's U along its `right`. With `tiles`, a strip is fitted across
    /// and keeps its proportions along.
    Projection laid(const FaceRectangle& rectangle, size_t index, bool tiles, bool mirrored = false) const;

private:
    /// How well one hotspot suits a face. Less is better.
    struct Fit {
        int aspect = 0, density = 0;
        size_t index = 0;
        bool turned = false;
        bool either_way = false;
    };
    /// What ranking needs, worked out once.
    struct Measure {
        Vec2 octaves;  ///< Log 2 of its size in texels.
        int tiles_along = -1;
    };

    Fit fit_of(size_t index, const Vec2& octaves) const;
    /// The first of the chosen set that ranks below `after`.
    std::optional<Fit> first_fit(const Vec2& octaves, const Choice& choice, const std::optional<Fit>& after = {}) const;
    Projection laid_by_chance(const FaceRectangle& rectangle, const Fit& fit, uint64_t seed) const;

    std::vector<Hotspot> hotspots_;
    std::vector<Measure> measures_;
    Vec2 repeat_, origin_;
};

/// Mixes two numbers into one that looks random.
uint64_t mixed_seed(uint64_t seed, uint64_t salt);

}  // namespace trowel
