#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

#include "editor/cli/jobs.h"
#include "engine/core/text.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/formats/vcm/pack.h"
#include "engine/formats/wad/wad.h"
#include "engine/geometry/brush.h"
#include "engine/project/wireframe_document.h"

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

Json point_json(const Vec3& at) {
    return {at.x, at.y, at.z};
}

Json bounds_json(const Box& box) {
    return box.empty() ? Json() : Json{{"min", point_json(box.min)}, {"max", point_json(box.max)}};
}

std::string point_text(const Vec3& at) {
    return fmt::format("({}, {}, {})", short_number(at.x), short_number(at.y), short_number(at.z));
}

void print_bounds(const Box& box) {
    if (!box.empty()) row("bounds", point_text(box.min) + " to " + point_text(box.max));
}

void print_json(const OpenedMap& loaded, const Summary& summary) {
    Json json = {{"format", loaded.map.header().format}, {"encoding", encoding_name(loaded.encoding)}};
    if (!loaded.dialect.empty()) json = {{"format", loaded.dialect}, {"encoding", "text"}};
    for (const auto& [name, count] : summary.counts()) json[name] = count;
    json["volume"] = summary.volume;
    json["bounds"] = bounds_json(summary.bounds);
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
    print_bounds(summary.bounds);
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

void print_rows(const Json& json) {
    for (const auto& [name, value] : json.items())
        row(name, value.is_string() ? value.get<std::string>() : value.dump());
}

void wireframe_info(const Wireframe& wireframe, bool as_json) {
    (as_json ? print : print_rows)({{"format", "cfmesh"},
                                    {"name", wireframe.meta_text("name")},
                                    {"points", wireframe.points.size()},
                                    {"lines", wireframe.lines.size()}});
}

void vcm_info(const vcm::Value& model, const Path& file, bool as_json, bool squash) {
    const vcm::Contents contents = model.contents();
    const vcm::Pack pack(file);
    const bool has_parts = contents.bones.size() > 1 && !squash && !pack.squashes();
    const Model built = vcm::to_model(contents, file);
    size_t triangles = 0;
    for (const ModelPart& part : built.parts) triangles += part.indices.size() / 3;
    std::set<std::string> textures;
    for (const ModelMaterial& material : built.materials) textures.insert(material.name);
    Json json = {{"format", "VCM"},
                 {"spelling", model.layout.spelling == vcm::Spelling::xml ? "XML" : "@"},
                 {"box_sides", vcm::version_of(contents.convention)},
                 {"boxes", contents.boxes},
                 {"rects", contents.rects},
                 {"tris", contents.tris},
                 {"triangles", triangles}};
    if (!as_json) {
        print_rows(json);
        print_bounds(built.bounds);
        row("textures", textures.size());
        for (const std::string& texture : textures) fmt::print("  {}\n", texture);
        row("parts", has_parts ? contents.bones.size() : 1);
        if (!has_parts) fmt::print("  {}\n", pack.model_name());
    }
    json.update({{"looks_old", contents.looks_old},
                 {"bounds", bounds_json(built.bounds)},
                 {"materials", textures},
                 {"bones", Json::array()},
                 {"parts", has_parts ? Json::array() : Json::array({pack.model_name()})}});
    for (const vcm::Bone& bone : std::span(contents.bones).first(has_parts ? contents.bones.size() : 0)) {
        const std::string part = pack.model_name() + "." + bone.name;
        json["parts"].push_back(part);
        json["bones"].push_back({{"name", bone.name}, {"parent", bone.parent}, {"pivot", point_json(bone.pivot)}});
        if (!as_json)
            fmt::print("  {}{}\n", part,
                       bone.parent < 0
                           ? ""
                           : fmt::format(", in {}, at {}", contents.bones[bone.parent].name, point_text(bone.pivot)));
    }
    if (as_json) print(json);
}

}  // namespace

Status info(const Path& file, bool as_json, VcmSides sides, bool squash) {
    if (extension_of(file) == ".wad") return wad_info(file, as_json);
    if (extension_of(file) == ".fgd") return fgd_info(file, as_json);
    const Result<OpenedMap> loaded = open_map(file, Missing::listed, sides, Rescue::intact_chunks);
    if (!loaded) return loaded.error();
    if (const Wireframe* wireframe = wireframe_of(loaded->map)) return wireframe_info(*wireframe, as_json), Status();
    if (const vcm::Value* model = vcm::value_of(loaded->map)) return vcm_info(*model, file, as_json, squash), Status();
    (as_json ? print_json : print_text)(*loaded, summarise(loaded->map));
    return {};
}

}  // namespace trowel::cli
