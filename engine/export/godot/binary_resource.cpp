#include "engine/export/godot/binary_resource.h"

#include <glm/matrix.hpp>

#include "engine/core/text.h"
#include "engine/export/godot/text_file.h"

namespace trowel::godot {
namespace {

enum class Tag : uint32_t {
    boolean = 2,
    number = 4,
    string = 5,
    rectangle = 11,
    box = 15,
    transform = 17,
    node_path = 22,
    resource = 24,
    dictionary = 26,
    array = 30,
    bytes = 31,
    integers = 32,
    numbers = 33,
    strings = 34,
    points = 35,
    colors = 36,
    integer = 40,
    size = 45,
};

constexpr uint32_t internal_reference = 2, external_reference = 3;
constexpr int64_t no_uid = -1;
constexpr std::string_view magic = "RSRC";

template <class... T>
void put(std::string& out, const T&... values) {
    (out.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

void put_count(std::string& out, size_t count) {
    put(out, static_cast<uint32_t>(count));
}

void put_string(std::string& out, std::string_view text) {
    put_count(out, text.size() + 1);
    out += text;
    out += '\0';
}

template <class... T>
Value tagged(Tag tag, const T&... content) {
    Value value;
    put(value.bytes, tag, content...);
    return value;
}

template <class T>
Value packed(Tag tag, std::span<const T> items) {
    Value value = tagged(tag, static_cast<uint32_t>(items.size()));
    value.bytes.reserve(value.bytes.size() + items.size_bytes() + 3);
    value.bytes.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    value.bytes.resize((value.bytes.size() + 3) / 4 * 4);
    return value;
}

}  // namespace

Value boolean_value(bool value) {
    return tagged(Tag::boolean, uint32_t{value});
}

Value integer_value(int64_t value) {
    return tagged(Tag::integer, value);
}

Value number_value(double value) {
    return tagged(Tag::number, static_cast<float>(value));
}

Value transform_value(const Transform& transform) {
    return tagged(Tag::transform, glm::mat3(glm::transpose(transform.linear)), glm::vec3(transform.translation));
}

Value string_value(std::string_view text) {
    Value value = tagged(Tag::string);
    put_string(value.bytes, readable_by_godot(text));
    return value;
}

Value size_value(const glm::ivec2& size) {
    return tagged(Tag::size, size);
}

Value box_value(const Box& box) {
    return tagged(Tag::box, glm::vec3(box.min), glm::vec3(box.size()));
}

Value rectangle_value(const glm::vec2& corner, const glm::vec2& size) {
    return tagged(Tag::rectangle, corner, size);
}

Value node_path_value(std::string_view path) {
    constexpr uint32_t spelt_out = 1u << 31;
    const std::vector<std::string_view> names = split(path, "/");
    Value value = tagged(Tag::node_path, static_cast<uint16_t>(names.size()), uint16_t{0});
    for (const std::string_view name : names) {
        put_count(value.bytes, (name.size() + 1) | spelt_out);
        value.bytes.append(name).push_back('\0');
    }
    return value;
}

Value array_value(std::span<const Value> items) {
    Value value = tagged(Tag::array, static_cast<uint32_t>(items.size()));
    for (const Value& item : items) value.bytes += item.bytes;
    return value;
}

Value dictionary_value(const Fields& fields) {
    Value value = tagged(Tag::dictionary, static_cast<uint32_t>(fields.size()));
    for (const auto& [key, item] : fields) value.bytes.append(string_value(key).bytes).append(item.bytes);
    return value;
}

Value packed_value(std::string_view bytes) {
    return packed<char>(Tag::bytes, bytes);
}

Value packed_value(std::span<const int32_t> numbers) {
    return packed(Tag::integers, numbers);
}

Value packed_value(std::span<const float> numbers) {
    return packed(Tag::numbers, numbers);
}

Value packed_value(std::span<const glm::vec3> points) {
    return packed(Tag::points, points);
}

Value packed_value(std::span<const Color> colors) {
    return packed(Tag::colors, colors);
}

int32_t NameTable::index_of(std::string_view name) {
    const auto [entry, is_new] = indices_.try_emplace(std::string(name), names_.size());
    if (is_new) names_.emplace_back(name);
    return entry->second;
}

Value BinaryResource::external(std::string_view type, std::string_view path) {
    const size_t known = external_paths_.names().size();
    const int32_t index = external_paths_.index_of(path);
    if (external_paths_.names().size() > known) {
        put_string(externals_, type);
        put_string(externals_, path);
        put(externals_, no_uid);
    }
    return tagged(Tag::resource, external_reference, index);
}

Value BinaryResource::add(std::string_view type, const Fields& properties) {
    main_type_ = type;
    body_starts_.push_back(bodies_.size());
    put_string(bodies_, type);
    put_count(bodies_, properties.size());
    for (const auto& [name, value] : properties) {
        put(bodies_, properties_.index_of(name));
        bodies_ += value.bytes;
    }
    return tagged(Tag::resource, internal_reference, static_cast<uint32_t>(body_starts_.size() - 1));
}

std::string BinaryResource::finish() const {
    constexpr std::array<uint32_t, 5> little_endian_single_precision_godot_4_3_format_5 = {0, 0, 4, 3, 5};
    constexpr uint32_t has_named_ids_and_uids = 3;
    std::string out(magic);
    put(out, little_endian_single_precision_godot_4_3_format_5);
    put_string(out, main_type_);
    put(out, uint64_t{0}, has_named_ids_and_uids, no_uid, std::array<char, 44>{});
    put_count(out, properties_.names().size());
    for (const std::string& name : properties_.names()) put_string(out, name);
    put_count(out, external_paths_.names().size());
    out += externals_;

    put_count(out, body_starts_.size());
    const auto id = [](size_t index) { return "local://" + std::to_string(index); };
    uint64_t first_body = out.size();
    for (size_t index = 0; index < body_starts_.size(); ++index)
        first_body += sizeof(uint32_t) + id(index).size() + 1 + sizeof(uint64_t);
    out.reserve(first_body + bodies_.size() + magic.size());
    for (size_t index = 0; index < body_starts_.size(); ++index) {
        put_string(out, id(index));
        put(out, first_body + body_starts_[index]);
    }
    out.append(bodies_).append(magic);
    return out;
}

Value add_image(BinaryResource& file, const glm::ivec2& size, std::string_view format, std::string_view texels,
                bool has_mipmaps) {
    return file.add("Image", {{"data", dictionary_value({{"width", integer_value(size.x)},
                                                         {"height", integer_value(size.y)},
                                                         {"mipmaps", boolean_value(has_mipmaps)},
                                                         {"format", string_value(format)},
                                                         {"data", packed_value(texels)}})}});
}

int32_t PackedScene::add_node(std::string_view type, std::string_view name, Fields properties, int32_t parent) {
    constexpr int32_t none = -1, no_groups = 0;
    const bool is_root = node_count_ == 0;
    nodes_.insert(nodes_.end(), {is_root ? none : parent, /*owner=*/is_root ? none : 0, names_.index_of(type),
                                 names_.index_of(name), /*instance=*/none, static_cast<int32_t>(properties.size())});
    for (auto& [key, value] : properties) {
        nodes_.insert(nodes_.end(), {names_.index_of(key), static_cast<int32_t>(values_.size())});
        values_.push_back(std::move(value));
    }
    nodes_.push_back(no_groups);
    return node_count_++;
}

void PackedScene::add_to(BinaryResource& file) const {
    Value names = tagged(Tag::strings, static_cast<uint32_t>(names_.names().size()));
    for (const std::string& name : names_.names()) put_string(names.bytes, name);
    file.add("PackedScene", {{"_bundled", dictionary_value({{"names", names},
                                                            {"variants", array_value(values_)},
                                                            {"node_count", integer_value(node_count_)},
                                                            {"nodes", packed_value(nodes_)},
                                                            {"conn_count", integer_value(0)},
                                                            {"conns", packed_value(std::span<const int32_t>())},
                                                            {"version", integer_value(3)}})}});
}

}  // namespace trowel::godot
