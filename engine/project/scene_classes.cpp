#include "engine/project/scene_classes.h"

#include <algorithm>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/project/classes.h"
#include "engine/project/material.h"
#include "engine/project/script_keys.h"
#include "engine/project/text_resource.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

/// Of scripts that extend scripts, and of scenes that inherit scenes.
constexpr size_t max_inheritance = 32;

/// Knowing these saves looking through every script for a class of that name.
constexpr std::string_view usual_engine_classes[] = {"Node",
                                                     "Node3D",
                                                     "Area3D",
                                                     "StaticBody3D",
                                                     "RigidBody3D",
                                                     "CharacterBody3D",
                                                     "AnimatableBody3D",
                                                     "Marker3D",
                                                     "MeshInstance3D",
                                                     "Light3D",
                                                     "OmniLight3D",
                                                     "SpotLight3D",
                                                     "PackedScene",
                                                     "AudioStream",
                                                     "Resource",
                                                     "Texture2D",
                                                     "int",
                                                     "float",
                                                     "bool",
                                                     "String",
                                                     "Vector2",
                                                     "Vector3",
                                                     "Color",
                                                     "NodePath",
                                                     "AudioStreamPlayer3D"};

std::vector<std::string> read_folder(const Path& folder) {
    std::vector<std::string> names, levels;
    std::error_code error, ignored;
    for (fs::directory_iterator at(folder, error); at != fs::directory_iterator(); at.increment(error)) {
        std::string name = at->path().filename().string();
        if (name == ".gdignore") return {};
        if (name[0] == '.' || !is_utf8(name)) continue;
        if (name.ends_with(".built")) {
            levels.push_back(Path(name).replace_extension(".tscn").string());
        } else if (at->is_directory(ignored)) {
            names.push_back(name + "/");
        } else if (has_ending(name, ".tscn") || has_ending(name, ".gd") || name.ends_with("_game.json") ||
                   has_ending(name, ".fgd")) {
            names.push_back(std::move(name));
        }
    }
    for (const std::string& level : levels) std::erase(names, level);
    std::ranges::sort(names);
    return names;
}

void add_signal(const gdscript::Function& function, std::vector<EntitySignal>& signals) {
    EntitySignal& signal = member(signals, function.name);
    if (signal.help.empty()) signal.help = function.help;
    signal.parameter_type.clear();
    for (const gdscript::Variable& parameter : function.parameters) {
        const std::string type = fold_case(parameter.type);
        signal.parameter_type += (signal.parameter_type.empty() ? "" : ", ") + (type.empty() ? "variant" : type);
    }
}

}  // namespace

const std::vector<std::string>& SceneClasses::names_in(const Path& folder) {
    const auto [found, is_new] = folders_.try_emplace(folder.string());
    if (is_new) found->second = {modified_time(folder), read_folder(folder)};
    return found->second.names;
}

std::vector<Path> SceneClasses::fgd_files(const Path& folder) {
    const std::lock_guard lock(mutex_);
    std::vector<Path> files;
    for (const std::string& name : names_in(folder))
        if (has_ending(name, ".fgd")) files.push_back(folder / name);
    return files;
}

void SceneClasses::watch(const Path& file) {
    const std::lock_guard lock(mutex_);
    if (!files_.contains(file.string())) files_[file.string()] = modified_time(file);
}

bool SceneClasses::outdated() {
    const std::lock_guard lock(mutex_);
    for (auto& [folder, listing] : folders_) {
        // Every save of a map touches its folder.
        const Time modified = modified_time(folder);
        if (modified != listing.modified && read_folder(folder) != listing.names) return true;
        listing.modified = modified;
    }
    return std::ranges::any_of(files_, [](const auto& file) { return modified_time(file.first) != file.second; });
}

std::vector<std::string> SceneClasses::paths_ending(std::string_view extension) {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> paths, folders = {""};
    std::set<Path> links;
    for (size_t at = 0; at < folders.size(); ++at) {
        const std::string prefix = folders[at];
        const Path folder = prefix.empty() ? place_.root : place_.root / prefix.substr(0, prefix.size() - 1);
        if (std::error_code error; fs::is_symlink(folder, error) && at > 0) {
            const Path target = fs::canonical(folder, error);
            const bool leads_up = *fs::relative(folder.parent_path(), target, error).begin() != "..";
            if (leads_up || !links.insert(target).second) continue;
        }
        for (const std::string& name : names_in(folder)) {
            if (name.ends_with('/')) folders.push_back(prefix + name);
            if (has_ending(name, extension)) paths.push_back(std::string("res://").append(prefix).append(name));
        }
    }
    return paths;
}

Properties SceneClasses::global_classes() {
    const std::vector<std::string> paths = paths_ending(".gd");
    Properties classes;
    for (const std::string& path : paths) {
        const Result<std::string> text = read_text_file(place_.resolve(path, {}), limits::script_mebibytes);
        const size_t at = text ? text->find("class_name") : std::string::npos;
        if (at == std::string::npos) continue;
        // It comes before any method.
        const std::string_view head = std::string_view(*text).substr(0, text->find("\nfunc ", at));
        if (const std::string name = gdscript::parse(head).class_name; !name.empty()) classes.emplace(name, path);
    }
    return classes;
}

std::string SceneClasses::script_named(const std::string& name) {
    if (name.empty() || std::ranges::count(usual_engine_classes, name) > 0) return "";
    const std::lock_guard lock(mutex_);
    if (!global_classes_) global_classes_ = global_classes();
    return std::string(property(*global_classes_, name));
}

std::string SceneClasses::beside(const std::string& path, std::string_view relative) const {
    return relative.empty() ? ""
                            : place_.resource_path(place_.resolve(relative, place_.resolve(path, {}).parent_path()));
}

const gdscript::Script* SceneClasses::parsed(const std::string& path) {
    const auto [found, is_new] = scripts_.try_emplace(path);
    if (is_new && has_ending(path, ".gd")) {
        const Path file = place_.resolve(path, {});
        watch(file);
        if (const auto text = read_text_file(file, limits::script_mebibytes)) found->second = gdscript::parse(*text);
    }
    return found->second ? &*found->second : nullptr;
}

SceneClasses::Lineage SceneClasses::lineage(std::string path) {
    const std::lock_guard lock(mutex_);
    Lineage scripts;
    for (const gdscript::Script* script = nullptr; scripts.size() < max_inheritance && (script = parsed(path));) {
        scripts.emplace_back(path, script);
        path = script->extends.kind == '"' ? beside(path, script->extends.text) : script_named(script->extends.text);
    }
    return scripts;
}

SceneClasses::Lineage SceneClasses::owner_of(std::string& name, Lineage from) {
    for (size_t dot = 0; (dot = name.find('.')) != name.npos; name.erase(0, dot + 1)) {
        const std::string first = name.substr(0, dot);
        std::string path;
        for (const auto& [own_path, script] : from) {
            if (script->enums.contains(first)) return {};
            const auto constant = script->constants.find(first);
            if (constant != script->constants.end() && constant->second.size() == 4)
                path = beside(own_path, constant->second[2].text);  // preload("path")
        }
        from = lineage(path.empty() ? script_named(first) : path);
    }
    return from;
}

void SceneClasses::add_script(const std::string& path, EntityClass& to) {
    const Lineage scripts = lineage(path);
    const auto look_up = [&](auto table) {
        return [&, table](std::string name) -> decltype(&(scripts[0].second->*table).begin()->second) {
            for (const auto& [own_path, script] : owner_of(name, scripts))
                if ((script->*table).contains(name)) return &(script->*table).at(name);
            return nullptr;
        };
    };
    const ScriptScope scope{look_up(&gdscript::Script::constants), look_up(&gdscript::Script::enums),
                            [&](const std::string& type) {
                                std::string name = type + ".";
                                const Lineage bases = owner_of(name, scripts);
                                return bases.empty() ? type : bases.back().second->extends.text;
                            }};
    if (to.node_class.empty() && !scripts.empty()) to.node_class = scripts.back().second->extends.text;
    for (size_t left = scripts.size(); left > 0; --left) {
        const gdscript::Script& script = *scripts[left - 1].second;
        if (!script.help.empty()) to.description = script.help;
        for (const gdscript::Export& field : script.exports)
            if (std::optional<EntityKey> key = key_of(field, scope)) member(to.keys, key->name) = *key;
    }
    // What is particular to a script comes before what it inherits.
    for (const auto& [own_path, script] : scripts) {
        for (const gdscript::Function& signal : script->signals) add_signal(signal, to.outputs);
        for (const gdscript::Function& method : script->methods) add_signal(method, to.inputs);
    }
}

std::optional<EntityClass> SceneClasses::script(const std::string& path) {
    const std::lock_guard lock(mutex_);
    watch(place_.resolve(path, {}));
    if (std::error_code error; !fs::is_regular_file(place_.resolve(path, {}), error)) return std::nullopt;
    EntityClass result;
    add_script(path, result);
    return result;
}

bool SceneClasses::add_scene(const std::string& path, EntityClass& to, size_t depth) {
    const Path file = place_.resolve(path, {});
    watch(file);
    const Result<TextResource> scene = read_text_resource(file);
    if (!scene || scene->nodes.empty() || depth > max_inheritance) return false;
    const TextSection& top = scene->nodes[0];
    if (const std::string base = beside(path, scene->path_of(property(top.heading, "instance")));
        has_ending(base, ".tscn") && !add_scene(base, to, depth + 1))
        return false;
    if (top.heading.contains("type")) to.node_class = property(top.heading, "type");
    for (gdscript::Expression& group : gdscript::list_items(gdscript::tokenize(property(top.heading, "groups"))))
        to.node_groups.push_back(std::move(group[0].text));

    if (const std::string_view value = property(top.values, "script"); !value.empty()) {
        std::string script = beside(path, scene->path_of(value));
        if (const TextSection* inner = scene->sub_resource(value))
            scripts_[script = path] = gdscript::parse(inner->text("script/source"));
        // What the base scene has set stays set, where the new script has it too.
        const std::vector<EntityKey> inherited = std::exchange(to.keys, {});
        to.inputs.clear(), to.outputs.clear();
        add_script(script, to);
        for (const EntityKey& key : inherited)
            if (to.key(key.name)) member(to.keys, key.name).fallback = key.fallback;
    }
    for (EntityKey& key : to.keys) {
        const std::string_view value = property(top.values, key.node_property);
        if (value.empty()) continue;
        const bool is_resource = value.starts_with("ExtResource") || value.starts_with("SubResource");
        key.fallback = is_resource ? beside(path, scene->path_of(value)) : text_for(key, gdscript::tokenize(value));
    }
    if (const std::string about = top.text("editor_description"); !about.empty()) to.description = about;
    return true;
}

const EntityClass* SceneClasses::scene(Name path) {
    const std::lock_guard lock(mutex_);
    const auto [found, is_new] = scenes_.try_emplace(path);
    // Any other spelling could lead out of the project.
    if (EntityClass definition;
        is_new && beside(path.str(), path.str()) == path.str() && add_scene(path.str(), definition, 0)) {
        const ClassListing listing = scene_listing(path.str());
        definition.label = listing.label;
        definition.group = listing.group;
        definition.form = listing.form;
        definition.model = definition.scene = path.str();
        complete_scene_class(definition, place_.settings);
        found->second = std::move(definition);
    }
    return found->second ? &*found->second : nullptr;
}

bool has_ending(std::string_view path, std::string_view extension) {
    return path.size() > extension.size() && is_word(path.substr(path.size() - extension.size()), extension);
}

SceneRoot SceneClasses::root_of(std::string path) const {
    std::optional<std::string> script;
    std::vector<double> transform;
    for (size_t depth = 0; depth < max_inheritance && has_ending(path, ".tscn"); ++depth) {
        const Result<TextResource> scene = read_text_resource(place_.resolve(path, {}));
        if (!scene || scene->nodes.empty()) break;
        const TextSection& top = scene->nodes[0];
        if (!script && top.values.contains("script"))
            script = beside(path, scene->path_of(property(top.values, "script")));
        if (transform.empty()) transform = top.numbers("transform");
        path = beside(path, scene->path_of(property(top.heading, "instance")));
    }
    SceneRoot top{script.value_or("")};
    for (int axis = 0; axis < 3 && transform.size() == 12; ++axis)
        top.basis[axis] = {transform[axis], transform[axis + 3], transform[axis + 6]};
    return top;
}

ClassListing scene_listing(const std::string& path) {
    const size_t start = std::string_view("res://").size(), name = path.rfind('/') + 1;
    return {Name(path), path.substr(name, path.rfind('.') - name),
            name > start ? path.substr(start, name - start - 1) : "Scenes"};
}

}  // namespace trowel
