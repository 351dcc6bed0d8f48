#pragma once

#include <functional>
#include <vector>

#include "engine/core/files.h"
#include "engine/core/properties.h"

namespace trowel {

/// One value, taken apart.
struct TextValue {
    /// Godot's name for it, such as `int` or `Vector3`, or `ExtResource` or `SubResource`. Empty for `null`. The types
    /// of an array's or a dictionary's content are left out.
    std::string type;
    std::string text;              ///< Of a number, bool or string, or of a constructor's only argument.
    std::vector<TextValue> items;  ///< Arguments, an array's items, or a dictionary's keys and values by turns.
};

/// `text` is a value of a section. What makes no sense gives a `float` that is no number.
TextValue parse_value(std::string_view text);

/// A heading in brackets and the values below it. Values keep their spelling, such as `Color(1, 0, 0, 1)`.
struct TextSection {
    std::string kind;    ///< The heading's first word.
    Properties heading;  ///< Its `key=value` pairs, with strings unquoted.
    Properties values;

    /// The numbers in a value: one for `2.5`, two for `Vector2i(64, 32)`.
    std::vector<double> numbers(std::string_view key) const;
    double number(std::string_view key, double fallback) const;
    bool flag(std::string_view key) const { return property(values, key) == "true"; }
    /// A string, without its quotes and escapes.
    std::string text(std::string_view key) const;
    TextValue value(std::string_view key) const { return parse_value(property(values, key)); }
};

/// The main resource of a Godot text resource (.tres) or scene (.tscn), whose type is then "PackedScene".
struct TextResource : TextSection {
    std::string type;
    Properties external_paths, external_types;                      ///< By id.
    std::map<std::string, TextSection, std::less<>> sub_resources;  ///< By id.
    std::vector<TextSection> nodes;                                 ///< The root first.

    /// The path of the file that an `ExtResource(...)` value names, or nothing.
    std::string_view path_of(std::string_view value) const;
    std::string_view external_path(std::string_view key) const { return path_of(property(values, key)); }
    /// What a `SubResource(...)` value names, or null.
    const TextSection* sub_resource(std::string_view value) const;
    /// Itself or one of `sub_resources` as the text of a .tres, with all that it uses. `locate` rewrites the paths of
    /// files.
    std::string extracted(const TextSection& section, const std::function<std::string(std::string_view)>& locate) const;
};

/// Any file in this syntax, such as a .import.
Result<std::vector<TextSection>> read_text_sections(const Path& file);
Result<TextResource> read_text_resource(const Path& file);

}  // namespace trowel
