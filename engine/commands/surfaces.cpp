#include "engine/commands/surfaces.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/decals.h"
#include "engine/commands/painting.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/map/node_parts.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

auto values_of(const TextureSettings& settings) {
    return std::tuple(settings.bake, settings.casts, settings.texel_scale, settings.size, settings.world_projection);
}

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
    // A large map has few distinct names, so each is compared once.
    std::unordered_map<Name, bool> is_old;
    const std::string folded = fold_case(from.str());
    bool uses = false;
    const std::function note = [&](Name name) {
        const auto [entry, is_new] = is_old.try_emplace(name);
        if (is_new) entry->second = fold_case(name.str()) == folded;
        uses |= entry->second;
    };
    std::vector<NodeRef> users;
    size_t locked = 0;
    const auto look_at = [&](NodeRef ref) {
        uses = false;
        for_each_material(map.node(ref), note);
        if (!uses || (selection && !is_visible(map, ref))) return;
        is_locked(map, ref) ? void(++locked) : users.push_back(ref);
    };
    if (selection) {
        for (const NodeRef object : selection->objects) map.for_each_within(object, look_at);
        for (const FaceRef& ref : selection->faces) {
            const Face& face = map.node(ref.node).polygons()->faces[ref.face];
            uses = false;
            note(face.material);
            note(blend_of(face).material);
            if (uses && (users.empty() || users.back() != ref.node)) look_at(ref.node);
        }
    } else {
        map.for_each_below(root, look_at);
    }
    if (users.empty())
        return Error{fmt::format("Nothing {} has {}.",
                                 locked > 0  ? "unlocked"
                                 : selection ? "selected"
                                             : "in the map",
                                 from.str())};

    Step step{"Replace Material", {.changes = std::vector<Change>(users.size())}};
    const std::function rename = [&](Name name) { return is_old.at(name) ? to : name; };
    parallel_for(users.size(), 256, [&](size_t k) {
        Node node = map.node(users[k]);
        rename_materials(node, rename);
        for (uint32_t face = 0; selection && !selection->faces.empty() && face < node.polygons()->faces.size(); ++face)
            if (!selection->has(FaceRef{users[k], face}))
                node.polygons()->faces[face] = map.node(users[k]).polygons()->faces[face];
        step.edit.changes[k] = {.ref = users[k], .node = seal(std::move(node))};
    });
    step.remark = fmt::format("Replaced {} on {}.", from.str(), counted(users.size(), "object"));
    if (locked > 0) step.remark += fmt::format(" Left {} alone.", counted(locked, "locked object"));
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
