#pragma once

// The map format's rules for reading the text of worldspawn's and entities' keys. A key that is absent or cannot be
// read gives the fallback.

#include "engine/core/properties.h"
#include "engine/geometry/space.h"

namespace trowel {

/// As many as there are before the first word that is not a number.
std::vector<double> key_numbers(const Properties& properties, std::string_view key);
double key_number(const Properties& properties, std::string_view key, double fallback);
bool key_flag(const Properties& properties, std::string_view key, bool fallback);
/// sRGB. The text is on a scale of 255, unless it has a point and no number above 1.
Color key_color(const Properties& properties, std::string_view key, const glm::vec3& fallback);

}  // namespace trowel
