#pragma once

#include <optional>
#include <string_view>

namespace trowel {

/// What a number field makes of text such as `128/3`, `(1+2)*16`, `2m` or `1,5`. Nothing if it is no finite number.
std::optional<double> evaluate(std::string_view text, double units_per_meter);

}  // namespace trowel
