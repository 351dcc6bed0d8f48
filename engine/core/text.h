#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trowel {

bool is_utf8(std::string_view text);

/// UTF-8 text with case and Unicode spelling differences removed, for comparing names.
std::string fold_case(std::string_view text);

/// Whether every space-separated word of `query` is somewhere in `text`, in any case.
bool matches_search(std::string_view text, std::string_view query);

std::string_view trim(std::string_view text);

/// The pieces between any of `separators`, without empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The whole of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// For people: at most `decimals` decimals, without trailing zeros.
std::string short_number(double value, int decimals = 3);

/// Such as "1 brush" or "12,000 brushes". An empty `plural` is `singular` plus "s".
std::string counted(size_t count, std::string_view singular, std::string_view plural = {});

}  // namespace trowel
