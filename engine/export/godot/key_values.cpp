#include "engine/export/godot/key_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/map/keys.h"
#include "engine/project/scene_classes.h"
#include "engine/project/text_resource.h"

namespace trowel::godot {
namespace {

/// By a part of the type's name, besides Godot's own .tres and .res.
constexpr std::pair<std::string_view, std::string_view> extensions_by_type[] = {
    {"Audio", ".wav .ogg .mp3"},
    {"PackedScene", ".tscn .scn .glb .gltf .fbx .blend .dae"},
    {"Texture", ".png .jpg .jpeg .bmp .tga .webp .svg .exr .hdr .dds .ktx"},
    {"Mesh", ".obj .mesh"},
    {"Material", ".material"},
    {"Font", ".ttf .otf .woff .woff2"},
    {"Shader", ".gdshader"}};

std::string whole_text(double number) {
    return std::to_string(std::llround(std::clamp(number, -9e18, 9e18)));
}

/// `text` holds a bool, number, string, vector or colour.
Result<std::string> plain_value(std::string_view type, std::string_view text, std::string_view fallback) {
    if (type == "String" || type == "StringName") return string_text(text);
    const Properties as_key = {{"", std::string(text)}, {"fallback", std::string(fallback)}};
    if (type == "bool") return std::string(key_flag(as_key, "", false) ? "true" : "false");
    std::vector<double> n = key_numbers(as_key, "");
    const size_t count = type == "Color" || type.starts_with("Vector3") ? 3 : type.starts_with("Vector2") ? 2 : 1;
    if (n.size() < count)
        return Error{fmt::format("{} is not {}", excerpt(text), count == 1 ? "a number" : counted(count, "number"))};
    if (type == "int") return whole_text(n[0]);
    if (count == 1) return float_text(type == "radians" ? n[0] * std::numbers::pi / 180 : n[0]);
    if (type == "Color") {
        const auto alpha = [&](const char* key) {
            const std::vector<double> parts = key_numbers(as_key, key);
            return parts.size() < 4 ? -1 : parts[3] / (std::ranges::max(parts) > 1 ? 255 : 1);
        };
        Color color = key_color(as_key, "", {});
        color.a = static_cast<float>(alpha("") >= 0 ? alpha("") : std::abs(alpha("fallback")));
        return color_text(color);
    }
    std::vector<std::string> parts;
    for (const double part : std::span(n).first(count))
        parts.push_back(type.ends_with('i') ? whole_text(part) : number_text(part));
    return fmt::format("{}({})", type, fmt::join(parts, ", "));
}

/// Values between commas.
Result<std::string> array_value(std::string_view type, std::string_view text) {
    const std::string kind = fold_case(type);
    std::vector<std::string> items;
    for (const std::string_view item : split(text, ",")) {
        std::string_view item_type = parse_number(trim(item)) ? "float" : "String";
        for (const std::string_view stated : {"int", "float", "bool", "String"})
            if (kind.find(fold_case(stated)) != kind.npos) item_type = stated;
        Result<std::string> value = plain_value(item_type, trim(item), "");
        if (!value) return value;
        items.push_back(std::move(*value));
    }
    if (type.starts_with("Packed")) return fmt::format("{}({})", type, fmt::join(items, ", "));
    return fmt::format(fmt::runtime(type == "Array" ? "[{1}]" : "{0}([{1}])"), type, fmt::join(items, ", "));
}

}  // namespace

std::string float_text(double number) {
    const std::string text = fmt::to_string(number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

KeyValues::KeyValues(const Level& level, const std::vector<std::string>& names, std::string scene_path, TextFile& scene)
    : level_(level), scene_path_(std::move(scene_path)), scene_(scene) {
    for (size_t at = 1; at < names.size(); ++at)
        if (const auto name = property(level.entities[at].node->as<Entity>()->properties, "targetname"); !name.empty())
            nodes_.emplace(name, level.entities[at].path_to(names[at]));
}

Result<std::string> KeyValues::value(const EntityKey& key, std::string_view text, const LevelEntity& entity) {
    const std::string& type = key.node_type;
    if (type == "Node" || type == "NodePath" || type == "Array[Node]")
        return node_paths(text, type == "Array[Node]", entity);
    if (type.starts_with("Array") || (type.starts_with("Packed") && type.ends_with("Array")))
        return array_value(type, text);
    for (const std::string_view plain : {"bool", "int", "float", "radians", "String", "StringName", "Color", "Vector2",
                                         "Vector2i", "Vector3", "Vector3i"})
        if (type == plain) return plain_value(type, text, key.fallback);
    return resource(text, type);
}

Result<std::string> KeyValues::node_paths(std::string_view target, bool many, const LevelEntity& from) const {
    std::string to_root = "../";
    for (const std::string_view above : split(from.parent, "/")) to_root += above == "." ? "" : "../";
    std::vector<std::string> paths;
    if (target == "!self") paths.emplace_back(R"(NodePath("."))");
    if (target.starts_with('/')) paths.push_back(fmt::format("NodePath({})", string_text(target)));
    for (auto at = nodes_.lower_bound(target.substr(0, target.size() - target.ends_with('*')));
         at != nodes_.end() && matches_target(target, at->first) && (many || paths.empty()); ++at)
        paths.push_back(fmt::format("NodePath({})", string_text(to_root + at->second)));
    if (paths.empty()) return Error{fmt::format("no entity is named {}", excerpt(target))};
    return many ? fmt::format("[{}]", fmt::join(paths, ", ")) : paths[0];
}

bool KeyValues::leads_to_level(const std::string& path) {
    if (path == scene_path_) return true;
    const auto [known, is_new] = leads_to_level_.try_emplace(path, false);
    if (!is_new || !(has_ending(path, ".tscn") || has_ending(path, ".tres"))) return known->second;
    const Path file = level_.project.resolve(path, {});
    if (const Result<TextResource> scene = read_text_resource(file))
        for (const auto& [id, inner] : scene->external_paths)
            known->second |=
                leads_to_level(level_.project.resource_path(level_.project.resolve(inner, file.parent_path())));
    return known->second;
}

Result<std::string> KeyValues::loadable(std::string_view path, std::string_view type) {
    const auto judge = [&]() -> Result<std::string> {
        const Path file = level_.project.resolve(trim(path), level_.project.root);
        const std::string inside = level_.project.resource_path(file), extension = extension_of(file);
        if (std::error_code error; inside.empty() || !std::filesystem::is_regular_file(file, error))
            return Error{fmt::format("the project has no {}", path)};
        bool fits = extension == ".tres" || extension == ".res";
        for (const auto& [part, extensions] : extensions_by_type)
            if (type == "Resource" || type.find(part) != type.npos)
                fits |= std::ranges::count(split(extensions, " "), extension) > 0;
        if (!fits) return Error{fmt::format("Godot does not load {} as a {}", path, type)};
        if (leads_to_level(inside))
            return Error{fmt::format("{} holds this level, which cannot hold it in turn", path)};
        return inside;
    };
    const std::string key = fmt::format("{} {}", type, path);
    const auto known = loadable_.find(key);
    return known != loadable_.end() ? known->second : loadable_.emplace(key, judge()).first->second;
}

Result<std::string> KeyValues::resource(std::string_view path, std::string_view type) {
    const Result<std::string> inside = loadable(path, type);
    if (!inside) return inside.error();
    return scene_.external(type == "PackedScene" && !extension_of(*inside).ends_with("res") ? type : "Resource",
                           *inside);
}

}  // namespace trowel::godot
