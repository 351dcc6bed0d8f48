#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "editor/cli/jobs.h"
#include "engine/core/text.h"

namespace trowel::cli {
namespace {

/// Of the file's own nodes: instances are not expanded.
struct Summary {
    std::array<size_t, std::variant_size_v<Node::Content>> nodes{};  ///< By NodeKind.
    size_t faces = 0, displacements = 0;
    Box bounds;
    std::set<Name> materials;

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
    Summary summary;
    const std::function<void(Name)> add_material = [&](Name name) { summary.materials.insert(name); };
    map.for_each_below(root, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        ++summary.nodes[node.content.index()];
        summary.bounds.add(node.bounds);
        for_each_material(node, add_material);
        if (const Polygons* shape = node.polygons()) summary.faces += shape->faces.size();
        if (const auto* brush = node.as<Brush>())
            summary.displacements += std::ranges::count_if(brush->shape.faces, &Face::displacement);
    });
    return summary;
}

std::string_view encoding_name(Encoding encoding) {
    return encoding == Encoding::binary ? "binary" : "text";
}

void print_json(const LoadedMap& loaded, const Summary& summary) {
    using Json = nlohmann::ordered_json;
    Json json = {{"format", loaded.map.header().format}, {"encoding", encoding_name(loaded.encoding)}};
    for (const auto& [name, count] : summary.counts()) json[name] = count;
    const auto point = [](const Vec3& at) { return Json{at.x, at.y, at.z}; };
    json["bounds"] = nullptr;
    if (!summary.bounds.empty())
        json["bounds"] = {{"min", point(summary.bounds.min)}, {"max", point(summary.bounds.max)}};
    json["materials"] = Json::array();
    for (const Name material : summary.materials) json["materials"].push_back(material.str());
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_text(const LoadedMap& loaded, const Summary& summary) {
    const auto row = [](std::string name, const auto& value) {
        std::ranges::replace(name, '_', ' ');
        fmt::print("{:<15}{}\n", name + ":", value);
    };
    row("format", fmt::format("{}, {}", loaded.map.header().format, encoding_name(loaded.encoding)));
    for (const auto& [name, count] : summary.counts())
        if (count > 0) row(name, count);
    const auto point = [](const Vec3& at) {
        return fmt::format("({}, {}, {})", short_number(at.x), short_number(at.y), short_number(at.z));
    };
    if (!summary.bounds.empty()) row("bounds", point(summary.bounds.min) + " to " + point(summary.bounds.max));
    row("materials", summary.materials.size());
    for (const Name material : summary.materials) fmt::print("  {}\n", material.str());
}

}  // namespace

Status info(const Path& file, bool as_json) {
    const Result<LoadedMap> loaded = open_map(file);
    if (!loaded) return loaded.error();
    (as_json ? print_json : print_text)(*loaded, summarise(loaded->map));
    return {};
}

}  // namespace trowel::cli
