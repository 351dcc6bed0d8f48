#pragma once

// The map format's rules for reading the text of worldspawn's and entities' keys. A key that is absent or cannot be
// read gives the fallback.

#include "engine/core/properties.h"
#include "engine/geometry/space.h"

namespace trowel {

struct EntityClass;

inline constexpr std::string_view name_key = "targetname";

/// As many as there are before the first word that is not a number.
std::vector<double> key_numbers(const Properties& properties, std::string_view key);
double key_number(const Properties& properties, std::string_view key, double fallback);
bool key_flag(const Properties& properties, std::string_view key, bool fallback);
/// sRGB. The text is on a scale of 255, unless it has a point and no number above 1.
Color key_color(const Properties& properties, std::string_view key, const glm::vec3& fallback);
Vec3 key_vector(const Properties& properties, std::string_view key, const Vec3& fallback);
/// The text for these numbers.
std::string key_text(std::initializer_list<double> numbers);
inline std::string key_text(const Vec3& v) {
    return key_text({v.x, v.y, v.z});
}

/// Whether that key holds the entity's name, or a target.
bool holds_name(const EntityClass& definition, std::string_view key);
/// Whether a target is a name or a `prefix*`, rather than empty, `!self` or the like, a `@group` or a `/path`.
bool names_entities(std::string_view target);
bool matches_target(std::string_view target, std::string_view name);

}  // namespace trowel
