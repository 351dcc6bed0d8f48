#pragma once

// Godot's binary resource format, which it loads many times faster than text.

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/geometry/space.h"

namespace trowel::godot {

/// A Variant, already encoded.
struct Value {
    std::string bytes;
};

using Fields = std::vector<std::pair<std::string_view, Value>>;

Value boolean_value(bool value);
Value integer_value(int64_t value);
Value number_value(double value);
Value transform_value(const Transform& transform);
Value string_value(std::string_view text);
Value size_value(const glm::ivec2& size);
Value box_value(const Box& box);
Value rectangle_value(const glm::vec2& corner, const glm::vec2& size);
/// Relative, with slashes between its names.
Value node_path_value(std::string_view path);
Value array_value(std::span<const Value> items);
Value dictionary_value(const Fields& fields);
Value packed_value(std::string_view bytes);
Value packed_value(std::span<const int32_t> numbers);
Value packed_value(std::span<const float> numbers);
Value packed_value(std::span<const glm::vec3> points);
Value packed_value(std::span<const Color> colors);

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Numbers each distinct text in order of first use.
class NameTable {
public:
    int32_t index_of(std::string_view name);
    const std::vector<std::string>& names() const { return names_; }

private:
    std::vector<std::string> names_;
    std::unordered_map<std::string, int32_t> indices_;
};

/// One .res or .scn file.
class BinaryResource {
public:
    /// `path` starts with res://.
    Value external(std::string_view type, std::string_view path);
    /// The one added last is the file's main resource.
    Value add(std::string_view type, const Fields& properties);
    std::string finish() const;

private:
    NameTable properties_, external_paths_;
    std::string externals_, bodies_, main_type_;
    std::vector<size_t> body_starts_;
};

/// `format` is Godot's name for that of the `texels`, such as "RGBA8".
Value add_image(BinaryResource& file, const glm::ivec2& size, std::string_view format, std::string_view texels,
                bool has_mipmaps);

/// A scene of one node and those below it.
class PackedScene {
public:
    /// The first node is the root. Returns the number by which it can be a `parent`.
    int32_t add_node(std::string_view type, std::string_view name, Fields properties = {}, int32_t parent = 0);
    int32_t node_count() const { return node_count_; }
    void add_to(BinaryResource& file) const;

private:
    NameTable names_;
    std::vector<Value> values_;
    std::vector<int32_t> nodes_;
    int32_t node_count_ = 0;
};

}  // namespace trowel::godot
