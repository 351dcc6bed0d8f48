#pragma once

#include <vector>

#include "engine/core/files.h"
#include "engine/core/properties.h"

namespace trowel {

/// The main resource of a Godot text resource (.tres). Values keep their spelling, such as `Color(1, 0, 0, 1)`.
struct TextResource {
    std::string type;
    Properties values;
    Properties external_paths;  ///< By id.

    /// The numbers in a value: one for `2.5`, two for `Vector2i(64, 32)`.
    std::vector<double> numbers(std::string_view key) const;
    double number(std::string_view key, double fallback) const;
    bool flag(std::string_view key) const { return property(values, key) == "true"; }
    /// The path of the file that an `ExtResource(...)` value names, or nothing.
    std::string_view external_path(std::string_view key) const;
};

Result<TextResource> read_text_resource(const Path& file);

}  // namespace trowel
