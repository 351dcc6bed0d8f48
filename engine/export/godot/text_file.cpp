#include "engine/export/godot/text_file.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "engine/core/files.h"
#include "engine/core/hash.h"

namespace trowel::godot {
namespace {

std::string lines_of(const TextFields& properties) {
    std::string text;
    for (const auto& [key, value] : properties) text += fmt::format("{} = {}\n", key, value);
    return text;
}

std::string strings_text(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text.append(text.empty() ? "" : ", ").append(string_text(item));
    return text;
}

std::string constructor_text(std::string_view type, std::initializer_list<double> parts) {
    std::string text;
    for (const double part : parts) text.append(text.empty() ? "" : ", ").append(number_text(part));
    return fmt::format("{}({})", type, text);
}

}  // namespace

std::string readable_by_godot(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
        result += code > 0 ? text.substr(0, length) : "\uFFFD";
        text.remove_prefix(code > 0 ? length : 1);
    }
    return result;
}

std::string string_text(std::string_view text) {
    std::string result = "\"";
    for (const char letter : readable_by_godot(text)) {
        if (letter == '"' || letter == '\\') result += '\\';
        if (static_cast<unsigned char>(letter) < ' ') {
            result += fmt::format("\\u{:04x}", int{letter});
        } else {
            result += letter;
        }
    }
    return result + '"';
}

std::string number_text(double value) {
    constexpr double largest = std::numeric_limits<float>::max();
    return fmt::to_string(static_cast<float>(std::clamp(value, -largest, largest)) + 0.0f);
}

std::string color_text(const Color& color) {
    return constructor_text("Color", {color.r, color.g, color.b, color.a});
}

std::string vector_text(std::initializer_list<double> parts) {
    return constructor_text(fmt::format("Vector{}", parts.size()), parts);
}

std::string transform_text(const Mat3& basis, const Vec3& origin) {
    return constructor_text("Transform3D", {basis[0].x, basis[1].x, basis[2].x, basis[0].y, basis[1].y, basis[2].y,
                                            basis[0].z, basis[1].z, basis[2].z, origin.x, origin.y, origin.z});
}

std::string dictionary_text(const TextFields& fields) {
    std::string text;
    for (const auto& [key, value] : fields)
        text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", string_text(key), value);
    return "{" + text + "}";
}

std::string node_name(std::string_view text) {
    std::string name = readable_by_godot(text);
    const auto is_forbidden = [](unsigned char letter) {
        return letter < ' ' || std::string_view(".:@/\"%").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_forbidden, '_');
    return name.empty() ? "_" : name;
}

std::string file_stem(std::string_view name, std::string_view identity) {
    std::string stem(name.substr(0, 48));
    for (char& letter : stem) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
        if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9')) letter = '_';
    }
    Fnv1a hash;
    hash.add(identity);
    return fmt::format("{}_{:010x}", stem, (hash.value() ^ hash.value() >> 24) & 0xFF'FFFF'FFFF);
}

std::string TextFile::external(std::string_view type, const std::string& path) {
    const std::string id = file_stem(Path(path).stem().string().substr(0, 16), path);
    externals_[path] = fmt::format("[ext_resource type=\"{}\" path={} id=\"{}\"]\n", type, string_text(path), id);
    return fmt::format("ExtResource(\"{}\")", id);
}

std::string TextFile::internal(std::string_view type, std::string_view id, const TextFields& properties) {
    internals_ += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}", type, id, lines_of(properties));
    return fmt::format("SubResource(\"{}\")", id);
}

void TextFile::add_node(const TextNode& node) {
    std::string& text = root_.empty() ? root_ : nodes_;
    text += "\n[node name=" + string_text(node.name);
    if (!node.type.empty()) text += " type=" + string_text(node.type);
    if (!node.parent.empty()) text += " parent=" + string_text(node.parent);
    if (!node.node_paths.empty()) text += " node_paths=PackedStringArray(" + strings_text(node.node_paths) + ")";
    if (!node.groups.empty()) text += " groups=[" + strings_text(node.groups) + "]";
    if (!node.scene.empty()) text += " instance=" + external("PackedScene", node.scene);
    text += "]\n" + lines_of(node.properties);
}

std::string TextFile::sections() const {
    std::string text = externals_.empty() ? "" : "\n";
    for (const auto& [path, line] : externals_) text += line;
    return text + internals_ + root_ + lines_of(late_) + nodes_;
}

std::string TextFile::as_scene(std::string_view uid) const {
    return fmt::format("[gd_scene format=3{}]\n{}", uid.empty() ? "" : " uid=" + string_text(uid), sections());
}

std::string TextFile::as_resource(std::string_view type, const TextFields& properties) const {
    return fmt::format("[gd_resource type=\"{}\" format=3]\n{}\n[resource]\n{}", type, sections(),
                       lines_of(properties));
}

}  // namespace trowel::godot
