#pragma once

// Reads dictionaries into structs from a list of their keys.

#include <fmt/core.h>

#include <concepts>

#include "engine/formats/gtm/variant.h"
#include "engine/map/node.h"

namespace trowel::gtm {

inline void read(VariantReader& in, bool& value) {
    value = in.boolean();
}
inline void read(VariantReader& in, double& value) {
    value = in.number();
}
inline void read(VariantReader& in, float& value) {
    value = static_cast<float>(in.number());
    if (!std::isfinite(value)) throw FormatError{"is too large"};
}
inline void read(VariantReader& in, std::string& value) {
    value = in.string();
}
inline void read(VariantReader& in, Name& value) {
    value = Name(in.string());
}
inline void read(VariantReader& in, Properties& properties) {
    in.members([&](std::string_view key) { properties[std::string(checked_utf8(key))] = in.string(); });
}

template <std::integral T>
void read(VariantReader& in, T& value) {
    const int64_t wide = in.integer();
    if (!std::in_range<T>(wide)) throw FormatError{fmt::format("{} is out of range", wide)};
    value = static_cast<T>(wide);
}

inline void expect_size(VariantReader& in, uint32_t size) {
    if (in.array_size() != size)
        throw FormatError{fmt::format("should have {} numbers, but has {}", size, in.array_size())};
}

template <glm::length_t Size, class T>
void read(VariantReader& in, glm::vec<Size, T>& value) {
    T parts[Size]{};
    expect_size(in, Size);
    in.elements([&](uint32_t index) { read(in, parts[index]); });
    for (glm::length_t k = 0; k < Size; ++k) value[k] = parts[k];
}

template <class T>
void read(VariantReader& in, std::optional<T>& value) {
    read(in, value.emplace());
}

template <class T>
void read(VariantReader& in, std::vector<T>& values) {
    values.clear();
    // Capped, so that a count that lies cannot reserve much.
    values.reserve(std::min(in.array_size(), 4096u));
    in.elements([&](uint32_t) { read(in, values.emplace_back()); });
}

/// `target` is a variable to read into, or a function that reads the value itself.
template <class Target>
struct Field {
    std::string_view key;
    Target target;
    bool missing;

    bool take(VariantReader& in, std::string_view name) {
        if (name != key) return false;
        if (!missing && in.type() == Type::null) {
            in.skip();
        } else if constexpr (std::is_invocable_v<Target>) {
            target();
        } else {
            read(in, target);
        }
        missing = false;
        return true;
    }
};

template <class Target>
Field<Target> required(std::string_view key, Target&& target) {
    return {key, std::forward<Target>(target), true};
}

/// Absent or null leaves the target as it is.
template <class Target>
Field<Target> optional(std::string_view key, Target&& target) {
    return {key, std::forward<Target>(target), false};
}

inline void keep_unknown(VariantReader& in, std::string_view key, UnknownKeys& unknown) {
    unknown.push_back({std::string(checked_utf8(key)), std::string(in.skip_to_keep())});
}

/// Reads a dictionary. `other` takes the keys that are not among `fields`: an UnknownKeys, or a function of the key.
template <class Other, class... Fields>
void read_fields(VariantReader& in, Other&& other, Fields... fields) {
    in.members([&](std::string_view key) {
        if ((fields.take(in, key) || ...)) return;
        if constexpr (std::is_invocable_v<Other, std::string_view>) {
            other(key);
        } else {
            keep_unknown(in, key, other);
        }
    });
    [[maybe_unused]] const auto check = [](const auto& field) {
        if (field.missing) throw FormatError{fmt::format("the key \"{}\" is missing", field.key)};
    };
    (check(fields), ...);
}

}  // namespace trowel::gtm
