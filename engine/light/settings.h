#pragma once

#include "engine/map/header.h"

namespace trowel {

/// From the quickest to the best.
inline constexpr std::array<std::string_view, 4> bake_qualities = {"preview", "medium", "high", "final"};
/// Map units.
constexpr double least_texel_size = 2, most_texel_size = 128;

/// With a default for whatever is absent or unknown, and the numbers within their ranges. Softness is from 0 to 1.
BakeSettings filled_in(const std::optional<BakeSettings>& settings);

}  // namespace trowel
