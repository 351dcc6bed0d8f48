#include "tests/fuzz/targets.h"

#include <array>
#include <bit>
#include <fstream>
#include <stdexcept>

#include "engine/document/journal_format.h"
#include "engine/export/godot/func_godot_values.h"
#include "engine/formats/cfmesh/device.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/gtm/changes.h"
#include "engine/formats/gtm/gtm.h"
#include "engine/formats/quake_map/quake_map.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/formats/vmf/vmf.h"
#include "engine/formats/wad/wad.h"
#include "engine/project/func_godot.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/hotspot_file.h"
#include "engine/project/material_template.h"
#include "engine/project/model_file.h"
#include "engine/project/scene_classes.h"
#include "engine/project/text_resource.h"
#include "engine/surfaces/mesher.h"

namespace trowel::fuzz {
namespace {

Path stored(const Path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

template <class T>
T kept(Result<T>&& result) {
    if (!result) throw std::logic_error("What was read does not survive a save: " + result.error().message);
    return std::move(*result);
}

void draw(const Map& map) {
    Surfaces surfaces;
    map.for_each_below(root, [&](NodeRef ref) { mesh_node(map.node(ref), map.header(), surfaces); });
}

template <class Loaded>
bool use_map(const Result<Loaded>& loaded, Encoding encoding) {
    if (!loaded) return false;
    draw(loaded->map);
    if (kept(read_map(kept(write_map(loaded->map, encoding)), "saved")).map.node_count() != loaded->map.node_count())
        throw std::logic_error("A save changed the number of nodes.");
    return true;
}

/// Sizes and checksums would turn away nearly every mutation, so an input may be bare chunks instead: for each a sync
/// marker, a tag and the payload. This makes a file of those.
std::string with_chunk_headers(std::string_view bytes) {
    constexpr std::string_view sync = "\x89GTC";
    std::string file("\x89GTM\r\n\x1a\n\1\0\0\0", 12);
    while (bytes.starts_with(sync) && bytes.size() >= 8) {
        const std::string_view chunk = bytes.substr(0, bytes.find(sync, 8));
        const auto size = static_cast<uint32_t>(chunk.size() - 8);
        const auto tag = std::bit_cast<uint32_t>(std::array{chunk[4], chunk[5], chunk[6], chunk[7]});
        const auto header = std::bit_cast<std::array<char, 16>>(std::array{0U, size, size, tag ^ 0x47544D43U});
        file.append(chunk.substr(0, 8)).append(header.data(), header.size()).append(chunk.substr(8));
        bytes.remove_prefix(chunk.size());
    }
    return file;
}

bool gtm_binary(std::string_view bytes, const Path&) {
    std::string file = bytes.starts_with("\x89GTC") ? with_chunk_headers(bytes) : std::string(bytes);
    return use_map(read_map(std::move(file), "input", Damage::recover), Encoding::text);
}

bool gtm_text(std::string_view bytes, const Path&) {
    return use_map(read_map(std::string(bytes), "input", Damage::recover), Encoding::binary) ||
           read_clipboard(std::string(bytes));
}

/// Checksums guard a journal too, so any other input is taken for the steps inside one.
bool journal(std::string_view bytes, const Path&) {
    if (is_journal(bytes)) return last_mark(bytes) && read_journal(bytes);
    gtm::Replay replay;
    if (!replay.add(bytes)) return false;
    const Result<gtm::Replayed> replayed = replay.finish();
    return replayed && (!replayed->model_extension.empty() || use_map(replayed, Encoding::binary));
}

bool quake_map(std::string_view bytes, const Path&) {
    const Result<Imported> level = read_quake_map(bytes);
    if (level) write_quake_map(level->map);
    return use_map(level, Encoding::binary);
}

bool vmf(std::string_view bytes, const Path& folder) {
    stored(folder / "part.vmf", bytes.substr(0, bytes.find("\nentity")));  // The world, for instances to name.
    return use_map(read_vmf(bytes, stored(folder / "level.vmf", bytes)), Encoding::binary);
}

bool fgd(std::string_view bytes, const Path& folder) {
    return static_cast<bool>(load_one_fgd(stored(folder / "game.fgd", bytes)));
}

bool wad(std::string_view bytes, const Path&) {
    const Result<Wad> archive = read_wad(bytes);
    if (!archive) return false;
    for (const WadTexture& texture : archive->textures) pixels_of(texture, archive->palette);
    return true;
}

bool vcm_model(std::string_view bytes, const Path& folder) {
    const Result<std::string> text =
        vcm::load_text(stored(folder / (bytes.starts_with('<') ? "model.xml" : "model.vcm"), bytes));
    if (!text) return false;
    const Map map = vcm::show(*text, vcm::spelling_of(bytes.starts_with('<') ? "model.xml" : "model.vcm"));
    draw(map);
    const vcm::Value& value = *vcm::value_of(map);
    if (value.text() != *text) throw std::logic_error("A save would change the model's text.");
    value.problems();
    return static_cast<bool>(value.check_readable());
}

bool cfmesh(std::string_view bytes, const Path&) {
    const Result<Wireframe> wireframe = read_cfmesh(bytes);
    if (!wireframe) return false;
    Notes notes = wireframe_warnings(*wireframe);
    device_header(kept(read_cfmesh(write_cfmesh(*wireframe))), notes);
    device_screen(*wireframe, {});
    return true;
}

bool gdscript_class(std::string_view bytes, const Path& folder) {
    stored(folder / "thing.gd", bytes);
    const Project project{.root = folder, .scenes = std::make_shared<SceneClasses>(folder)};
    return godot::editor_side_script(project, "res://thing.gd") && project.scenes->script("res://thing.gd");
}

bool func_godot(std::string_view bytes, const Path& folder) {
    stored(folder / "thing.tres", bytes);
    Project project{.root = folder, .scenes = std::make_shared<SceneClasses>(folder)};
    add_func_godot(project, {"res://thing.tres"});
    std::vector<std::string> flaws;
    for (const auto& [name, definition] : project.entity_classes) {
        Entity entity{name};
        godot::typed_properties(entity, definition, flaws);
        for (const EntityKey& key : definition.keys) entity.properties[key.name] = key.fallback;
        godot::typed_properties(entity, definition, flaws);
        func_godot_model(entity, project);
    }
    return project.problem.empty() && read_material_template(project);
}

bool godot_text(std::string_view bytes, const Path& folder) {
    if (bytes.find("func_godot") != std::string_view::npos) return func_godot(bytes, folder);
    const Project project{.root = folder};
    const Path file = stored(folder / "thing.tscn", bytes);
    const Result<TextResource> resource = read_text_resource(file);
    if (!resource) return false;
    if (resource->nodes.empty()) {
        Material material{.file = file};
        apply_resource(*resource, project, material);
        return true;
    }
    return SceneClasses(folder).scene(Name("res://thing.tscn")) && read_model(file, project);
}

bool hotspots(std::string_view bytes, const Path&) {
    const Result<HotspotFile> file = HotspotFile::parse("input.rect", std::string(bytes), Vec2(512));
    if (!file) return false;
    return file->hotspots().empty() || (file->with(0, file->hotspots().back()) && file->with(0, std::nullopt));
}

bool models(std::string_view bytes, const Path& folder) {
    const char* name = bytes.starts_with("glTF") ? "model.glb" : bytes.starts_with('{') ? "model.gltf" : "model.obj";
    return static_cast<bool>(read_model(stored(folder / name, bytes), {.root = folder}));
}

bool settings(std::string_view bytes, const Path& folder) {
    const bool is_game_config = bytes.find("entities") != std::string_view::npos;
    stored(folder / "project.godot", "");
    const Path file = stored(folder / (is_game_config ? "trenchdot_game.json" : "trowel.json"), bytes);
    const Project project = find_project(folder / "level.gtm");
    std::filesystem::remove(file);
    return project.problem.empty();
}

constexpr auto all_targets = std::to_array<Target>({{"gtm_binary", gtm_binary},
                                                    {"gtm_text", gtm_text},
                                                    {"journal", journal},
                                                    {"quake_map", quake_map},
                                                    {"vmf", vmf},
                                                    {"fgd", fgd},
                                                    {"wad", wad},
                                                    {"vcm", vcm_model},
                                                    {"cfmesh", cfmesh},
                                                    {"gdscript", gdscript_class},
                                                    {"godot_text", godot_text},
                                                    {"hotspots", hotspots},
                                                    {"models", models},
                                                    {"settings", settings}});

}  // namespace

std::span<const Target> targets() {
    return all_targets;
}

}  // namespace trowel::fuzz
