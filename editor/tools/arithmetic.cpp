#include "editor/tools/arithmetic.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "engine/core/text.h"

namespace trowel {
namespace {

/// A mistake gives NaN, which then spreads to the result.
struct Parser {
    std::string_view rest;
    double units_per_meter;

    bool take(std::string_view token) {
        rest = trim(rest);
        if (!rest.starts_with(token)) return false;
        rest.remove_prefix(token.size());
        return true;
    }

    double factor() {
        if (take("-")) return -factor();
        if (take("+")) return factor();
        double value = NAN;
        if (take("(")) {
            value = sum();
            if (!take(")")) return NAN;
        } else {
            rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), value).ptr - rest.data());
        }
        return value * (take("cm") ? units_per_meter / 100 : take("m") ? units_per_meter : 1);
    }

    double product() {
        for (double value = factor();;) {
            if (take("*")) {
                value *= factor();
            } else if (take("/")) {
                value /= factor();
            } else {
                return value;
            }
        }
    }

    double sum() {
        double value = product();
        while ((rest = trim(rest)).starts_with('+') || rest.starts_with('-')) value += product();
        return value;
    }
};

}  // namespace

std::optional<double> evaluate(std::string_view text, double units_per_meter) {
    constexpr size_t longest = 256;
    if (text.size() > longest) return std::nullopt;
    std::string pointed(text);
    std::ranges::replace(pointed, ',', '.');
    Parser parser{pointed, units_per_meter};
    const double value = parser.sum() + 0.0;  // Adding 0 turns -0 into 0.
    return trim(parser.rest).empty() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void type_into(std::string& typed, char character) {
    if (character == '\t' && std::ranges::count(typed, '\t') == 2) return;
    if (character != '\b') {
        typed += character;
    } else if (!typed.empty()) {
        typed.pop_back();
    }
}

std::vector<double> numbers_in(std::string_view typed, double units_per_meter) {
    std::vector<double> numbers;
    for (size_t start = 0; !typed.empty() && start <= typed.size();) {
        std::string_view field = typed.substr(start, typed.find('\t', start) - start);
        start += field.size() + 1;
        while (!field.empty() && !evaluate(field, units_per_meter)) field.remove_suffix(1);
        numbers.push_back(evaluate(field, units_per_meter).value_or(0));
    }
    return numbers;
}

}  // namespace trowel
