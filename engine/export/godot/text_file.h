#pragma once

// Godot's text format for scenes and resources.

#include <map>
#include <string>
#include <vector>

#include "engine/geometry/space.h"

namespace trowel::godot {

/// Keys, and values in Godot's spelling.
using TextFields = std::vector<std::pair<std::string, std::string>>;

/// With a replacement character for each zero byte and each byte that is not UTF-8.
std::string readable_by_godot(std::string_view text);

std::string string_text(std::string_view text);
std::string number_text(double value);
std::string color_text(const Color& color);
std::string vector_text(std::initializer_list<double> parts);
inline std::string vector_text(const Vec3& v) {
    return vector_text({v.x, v.y, v.z});
}
std::string transform_text(const Mat3& basis, const Vec3& origin);
/// The keys are any text.
std::string dictionary_text(const TextFields& fields);

/// `text` without the characters that a node's name may not have.
std::string node_name(std::string_view text);

/// A file name without an extension that resembles `name`, suits every system, and differs for each `identity`.
std::string file_stem(std::string_view name, std::string_view identity);

struct TextNode {
    std::string name;
    std::string type;          ///< Empty for an instance.
    std::string scene;         ///< The res:// path of what it is an instance of.
    std::string parent = ".";  ///< Empty for the root.
    std::vector<std::string> groups;
    TextFields properties;
    std::vector<std::string> node_paths;  ///< The properties whose paths stand for the nodes themselves.
};

/// One .tscn or .tres file. Ids come from paths and names, so that they are the same in every build.
class TextFile {
public:
    /// These two return the value that refers to the resource.
    std::string external(std::string_view type, const std::string& path);
    std::string internal(std::string_view type, std::string_view id, const TextFields& properties);
    bool refers_to(const std::string& path) const { return externals_.contains(path); }
    void add_node(const TextNode& node);
    void set_on_root(std::string key, std::string value) { late_.emplace_back(std::move(key), std::move(value)); }

    /// `uid` may be empty.
    std::string as_scene(std::string_view uid) const;
    std::string as_resource(std::string_view type, const TextFields& properties) const;

private:
    std::string sections() const;

    std::map<std::string, std::string> externals_;  ///< Lines, by path.
    std::string internals_, root_, nodes_;
    TextFields late_;  ///< More of the root's properties.
};

}  // namespace trowel::godot
