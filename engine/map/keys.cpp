#include "engine/map/keys.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/map/entity_class.h"

namespace trowel {

std::vector<double> key_numbers(const Properties& properties, std::string_view key) {
    std::vector<double> numbers;
    for (const std::string_view word : split(property(properties, key), " \t,")) {
        const std::optional<double> number = parse_number(word);
        if (!number) break;
        numbers.push_back(*number);
    }
    return numbers;
}

double key_number(const Properties& properties, std::string_view key, double fallback) {
    return parse_number(trim(property(properties, key))).value_or(fallback);
}

bool key_flag(const Properties& properties, std::string_view key, bool fallback) {
    const std::string text = fold_case(trim(property(properties, key)));
    return text.empty() ? fallback : text == "1" || text == "true" || text == "yes";
}

Color key_color(const Properties& properties, std::string_view key, const glm::vec3& fallback) {
    const std::vector<double> parts = key_numbers(properties, key);
    if (parts.size() < 3) return {fallback, 1};
    const bool is_fraction =
        property(properties, key).find('.') != std::string_view::npos && std::ranges::max(parts) <= 1;
    return {Vec3(parts[0], parts[1], parts[2]) / (is_fraction ? 1.0 : 255.0), 1};
}

Vec3 key_vector(const Properties& properties, std::string_view key, const Vec3& fallback) {
    const std::vector<double> parts = key_numbers(properties, key);
    return parts.size() < 3 ? fallback : Vec3(parts[0], parts[1], parts[2]);
}

std::string key_text(std::initializer_list<double> numbers) {
    std::string text;
    for (const double number : numbers) text += (text.empty() ? "" : " ") + short_number(number, 6);
    return text;
}

bool holds_name(const EntityClass& definition, std::string_view key) {
    if (key == name_key || std::ranges::count(definition.name_keys, key) > 0) return true;
    if (key != "target" && key != "destination" && key != "call_target") return false;
    // A script's own `destination` may be a place or a file.
    const EntityKey* declared = definition.key(key);
    return !declared || declared->type == EntityKey::Type::target || declared->type == EntityKey::Type::text;
}

bool names_entities(std::string_view target) {
    return !target.empty() && target.find_first_of("!@/") != 0;
}

bool matches_target(std::string_view target, std::string_view name) {
    if (name.empty() || !names_entities(target)) return false;
    return target.ends_with('*') ? name.starts_with(target.substr(0, target.size() - 1)) : name == target;
}

}  // namespace trowel
