#include "engine/commands/surfaces.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/decals.h"
#include "engine/commands/materials.h"
#include "engine/commands/painting.h"
#include "engine/core/text.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

auto values_of(const TextureSettings& settings) {
    return std::tuple(settings.bake, settings.casts, settings.texel_scale, settings.size, settings.world_projection);
}

/// Tells the spellings of one material's name. A large map has few distinct names.
class SameName {
public:
    explicit SameName(Name name) : folded_(fold_case(name.str())) {}

    bool operator()(Name name) {
        const auto [entry, is_new] = known_.try_emplace(name);
        if (is_new) entry->second = fold_case(name.str()) == folded_;
        return entry->second;
    }

private:
    std::string folded_;
    std::unordered_map<Name, bool> known_;
};

Name material_in(const Document& document, const Args& args) {
    return args.contains("material") ? Name(trim(args.get<std::string>("material"))) : document.options.material;
}

Status set_texture_settings(Document& document, const Args& args) {
    const Name material = material_in(document, args);
    if (material.empty()) return Error{"Name a material first."};
    if (args.size() == args.count("material")) return Error{"Give a setting to change, or use the Material tab."};
    for (const char* name : {"width", "height", "texel_scale"})
        if (args.contains(name) && !(args.get<double>(name) > 0))
            return Error{fmt::format("The {} must be more than 0.", name)};
    const Vec2 own_size = MaterialCatalog(document.project()).describe(material).texture_size;
    return commit(document, texture_settings_step(document.map(), material, own_size, [&](TextureSettings& settings) {
                      const auto take = [&]<class T>(const char* name, T& value) {
                          if (args.contains(name)) value = args.get<T>(name);
                      };
                      settings.size = settings.size.value_or(own_size);
                      take("width", settings.size->x);
                      take("height", settings.size->y);
                      take("bake", settings.bake);
                      take("casts", settings.casts);
                      take("texel_scale", settings.texel_scale);
                      if (args.contains("projection"))
                          settings.world_projection = args.get<std::string>("projection") == "world";
                  }));
}

Status reset_texture_settings(Document& document, const Args& args) {
    return commit(document, texture_settings_step(document.map(), material_in(document, args), Vec2(0),
                                                  [](TextureSettings& old) { old = {.unknown = old.unknown}; }));
}

Status replace_material(Document& document, const Args& args) {
    const bool everywhere = args.get<std::string>("within") == "map";
    if (!everywhere && document.selection().empty()) return Error{"Select objects or faces first."};
    return commit(document, replace_material_step(document.map(), everywhere ? nullptr : &document.selection(),
                                                  Name(trim(args.get<std::string>("from"))),
                                                  Name(trim(args.get<std::string>("to")))));
}

}  // namespace

Step texture_settings_step(const Map& map, Name material, const Vec2& own_size,
                           const std::function<void(TextureSettings&)>& change) {
    const TextureSettings* stored = map.header().settings_of(material);
    const TextureSettings old = stored ? *stored : TextureSettings();
    TextureSettings settings = old;
    change(settings);
    settings.texel_scale = std::clamp(settings.texel_scale, 0.125, 16.0);
    if (settings.size == own_size && old.size != own_size) settings.size.reset();
    if (settings.size) settings.size = glm::clamp(*settings.size, 1.0, 65536.0);
    if (values_of(settings) == values_of(old)) return {};
    auto header = std::make_shared<MapHeader>(map.header());
    header->textures[material] = settings;
    if (values_of(settings) == values_of({}) && settings.unknown.empty()) header->textures.erase(material);
    return {"Material Settings", {.header = std::move(header)}};
}

Result<Step> replace_material_step(const Map& map, const Selection* selection, Name from, Name to) {
    if (from.empty() || to.empty()) return Error{"Name the material to replace, and the one to put in its place."};
    SameName is_old(from);
    std::vector<FaceRef> faces;
    std::vector<std::pair<bool, bool>> replaced;  // For each of those: its first material, its second.
    const auto look_at_face = [&](FaceRef ref, const Face& face) {
        const std::pair found(is_old(face.material), is_blend(face) && is_old(blend_of(face).material));
        if (!found.first && !found.second) return;
        faces.push_back(ref);
        replaced.push_back(found);
    };
    std::vector<Change> terrains;
    size_t locked = 0;
    const auto look_at_node = [&](NodeRef ref) {
        if (map.locked(ref)) {
            map.for_each_within(ref, [&](NodeRef inner) {
                bool uses = false;
                for_each_material(map.node(inner), [&](Name name) { uses |= is_old(name); });
                locked += uses;
            });
        }
        if (map.locked(ref) || (selection && map.hidden(ref))) return false;
        const Node& node = map.node(ref);
        if (const Polygons* shape = node.polygons())
            for (uint32_t k = 0; k < shape->faces.size(); ++k) look_at_face({ref, k}, shape->faces[k]);
        const auto* terrain = node.as<Terrain>();
        if (!terrain || std::ranges::none_of(terrain->layers, std::ref(is_old), &TerrainLayer::material)) return true;
        Node changed = node;
        for (TerrainLayer& layer : std::get<Terrain>(changed.content).layers)
            if (is_old(layer.material)) layer.material = to;
        terrains.push_back({.ref = ref, .node = seal(std::move(changed))});
        return true;
    };
    if (selection) {
        for (const NodeRef object : selection->objects) map.for_each_within(object, look_at_node);
        for (const FaceRef& ref : selection->faces) look_at_face(ref, map.node(ref.node).polygons()->faces[ref.face]);
    } else {
        map.for_each_below(root, look_at_node);
    }
    if (faces.empty() && terrains.empty())
        return Error{fmt::format("Nothing {} has {}.",
                                 locked > 0  ? "unlocked"
                                 : selection ? "selected"
                                             : "in the map",
                                 from.str())};

    Step step{"Replace Material", replace_faces(map, faces, [&](size_t k) {
                  Face face = map.node(faces[k].node).polygons()->faces[faces[k].face];
                  if (replaced[k].first) face.material = to;
                  return replaced[k].second ? blended(face, [&](Blend& blend) { blend.material = to; }) : face;
              })};
    step.remark = fmt::format("Replaced {} on {}{}.", from.str(), counted(faces.size(), "face"),
                              terrains.empty() ? "" : " and " + counted(terrains.size(), "terrain"));
    if (locked > 0) step.remark += fmt::format(" Left {} alone.", counted(locked, "locked object"));
    std::ranges::move(terrains, std::back_inserter(step.edit.changes));
    return step;
}

void add_surface_commands(CommandTable& table) {
    table.add({.id = "material.replace",
               .label = "Replace Material",
               .help = "Puts one material wherever another is used, keeping the alignment.",
               .menu = "Material",
               .starts_section = true,
               .params = {{"from", std::string()},
                          {"to", std::string()},
                          {"within", std::string("map"), false, {"map", "selection"}}},
               .run = replace_material});
    table.add({.id = "material.settings",
               .label = "Change Material Settings",
               .help = "Changes what the map says about a material: its size in units, projection and baking.",
               .params = {{"material", std::string(), true},
                          {"width", 64.0, true},
                          {"height", 64.0, true},
                          {"projection", std::string("face"), true, {"face", "world"}},
                          {"bake", true, true},
                          {"casts", true, true},
                          {"texel_scale", 1.0, true}},
               .run = set_texture_settings});
    table.add({.id = "material.reset_settings",
               .label = "Reset Material Settings",
               .help = "Forgets what the map says about a material.",
               .params = {{"material", std::string(), true}},
               .run = reset_texture_settings});
    add_painting_commands(table);
    add_decal_commands(table);
}

}  // namespace trowel
