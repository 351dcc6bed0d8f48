#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "editor/cli/jobs.h"
#include "engine/core/text.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/wad/wad.h"
#include "engine/geometry/brush.h"

namespace trowel::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Of the file's own nodes: instances are not expanded.
struct Summary {
    std::array<size_t, std::variant_size_v<Node::Content>> nodes{};  ///< By NodeKind.
    size_t faces = 0, displacements = 0;
    double volume = 0;  ///< Of the brushes.
    Box bounds;
    std::vector<Name> materials;

    std::vector<std::pair<std::string, size_t>> counts() const {
        constexpr std::array kinds = {"layers", "groups",   "entities",     "instances",    "brushes",
                                      "meshes", "terrains", "scatter_sets", "unknown_nodes"};
        static_assert(kinds.size() == std::variant_size_v<Node::Content>);
        std::vector<std::pair<std::string, size_t>> list(kinds.size());
        for (size_t kind = 0; kind < kinds.size(); ++kind) list[kind] = {kinds[kind], nodes[kind]};
        list.insert(list.end(), {{"faces", faces}, {"displacements", displacements}});
        return list;
    }
};

Summary summarise(const Map& map) {
    Summary summary{.materials = materials_of(map)};
    map.for_each_below(root, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        ++summary.nodes[node.content.index()];
        summary.bounds.add(node.bounds);
        if (const Polygons* shape = node.polygons()) summary.faces += shape->faces.size();
        if (const auto* brush = node.as<Brush>()) {
            summary.displacements += std::ranges::count_if(brush->shape.faces, &Face::displacement);
            summary.volume += volume(brush->shape);
        }
    });
    return summary;
}

std::string_view encoding_name(Encoding encoding) {
    return encoding == Encoding::binary ? "binary" : "text";
}

void print(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void row(std::string name, const auto& value) {
    std::ranges::replace(name, '_', ' ');
    fmt::print("{:<15}{}\n", name + ":", value);
}

void print_json(const OpenedMap& loaded, const Summary& summary) {
    Json json = {{"format", loaded.map.header().format}, {"encoding", encoding_name(loaded.encoding)}};
    if (!loaded.dialect.empty()) json = {{"format", loaded.dialect}, {"encoding", "text"}};
    for (const auto& [name, count] : summary.counts()) json[name] = count;
    json["volume"] = summary.volume;
    const auto point = [](const Vec3& at) { return Json{at.x, at.y, at.z}; };
    json["bounds"] = nullptr;
    if (!summary.bounds.empty())
        json["bounds"] = {{"min", point(summary.bounds.min)}, {"max", point(summary.bounds.max)}};
    json["materials"] = Json::array();
    for (const Name material : summary.materials) json["materials"].push_back(material.str());
    print(json);
}

void print_text(const OpenedMap& loaded, const Summary& summary) {
    row("format", loaded.dialect.empty()
                      ? fmt::format("{}, {}", loaded.map.header().format, encoding_name(loaded.encoding))
                      : loaded.dialect);
    for (const auto& [name, count] : summary.counts())
        if (count > 0) row(name, count);
    const auto point = [](const Vec3& at) {
        return fmt::format("({}, {}, {})", short_number(at.x), short_number(at.y), short_number(at.z));
    };
    if (!summary.bounds.empty()) row("bounds", point(summary.bounds.min) + " to " + point(summary.bounds.max));
    row("materials", summary.materials.size());
    for (const Name material : summary.materials) fmt::print("  {}\n", material.str());
}

Status wad_info(const Path& file, bool as_json) {
    const Result<Wad> wad = load_wad(file);
    if (!wad) return wad.error();
    for (const Note& note : wad->notes) warn(file, note.text);
    Json json = {{"format", wad->kind}, {"textures", Json::array()}};
    if (!as_json) row("format", wad->kind), row("textures", wad->textures.size());
    for (const WadTexture& texture : wad->textures) {
        json["textures"].push_back({{"name", texture.name}, {"width", texture.width}, {"height", texture.height}});
        if (!as_json) fmt::print("  {:<17}{} x {}\n", texture.name, texture.width, texture.height);
    }
    if (as_json) print(json);
    return {};
}

Status fgd_info(const Path& file, bool as_json) {
    const Result<Fgd> fgd = load_one_fgd(file);
    if (!fgd) return fgd.error();
    for (const Note& note : fgd->notes) fmt::print(stderr, "warning: {}\n", note.text);
    const auto names = [](const auto& members) {
        Json list = Json::array();
        for (const auto& member : members) list.push_back(member.name);
        return list;
    };
    Json json = {{"format", "FGD"}, {"classes", Json::array()}};
    if (!as_json) row("format", "FGD"), row("classes", fgd->classes.size());
    for (const auto& [name, definition] : fgd->classes) {
        const char* form = definition.form == EntityClass::Form::brush ? "brush" : "point";
        json["classes"].push_back({{"name", name},
                                   {"form", form},
                                   {"description", definition.description},
                                   {"keys", names(definition.keys)},
                                   {"inputs", names(definition.inputs)},
                                   {"outputs", names(definition.outputs)}});
        if (!as_json) fmt::print("  {:<31} {}, {}\n", name, form, counted(definition.keys.size(), "key"));
    }
    if (as_json) print(json);
    return {};
}

}  // namespace

Status info(const Path& file, bool as_json) {
    if (extension_of(file) == ".wad") return wad_info(file, as_json);
    if (extension_of(file) == ".fgd") return fgd_info(file, as_json);
    const Result<OpenedMap> loaded = open_map(file, Missing::listed);
    if (!loaded) return loaded.error();
    (as_json ? print_json : print_text)(*loaded, summarise(loaded->map));
    return {};
}

}  // namespace trowel::cli
