#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trowel {

/// What a number field makes of text such as `128/3`, `(1+2)*16`, `2m` or `1,5`. Nothing if it is no finite number.
std::optional<double> evaluate(std::string_view text, double units_per_meter);

/// Adds a key to the numbers that are typed in a drag: part of one, a tab for the next axis, or a backspace.
void type_into(std::string& typed, char character);
/// What is still being typed counts as far as it makes sense, so that the preview follows every key.
std::vector<double> numbers_in(std::string_view typed, double units_per_meter);

}  // namespace trowel
