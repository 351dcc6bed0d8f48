#include "engine/surfaces/prefabs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/draft.h"
#include "engine/map/turning.h"
#include "engine/project/any_map.h"
#include "engine/project/material.h"
#include "engine/project/rules.h"

namespace trowel {
namespace {

Path identity_of(const Path& file) {
    std::error_code error;
    const Path canonical = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
    return error ? file : canonical;
}

void add_prefix(std::string& name, const std::string& prefix) {
    if (names_entities(name)) name.insert(0, prefix);
}

void rename_targets(Entity& entity, const EntityClass& definition, const std::string& prefix) {
    for (auto& [key, value] : entity.properties)
        if (holds_name(definition, key)) add_prefix(value, prefix);
    for (Output& output : entity.outputs) add_prefix(output.target, prefix);
}

bool is_past_limit(const Expansion::Size& size) {
    return size.nodes > limits::instanced_nodes || size.parts > limits::instanced_faces;
}

}  // namespace

struct Prefabs::File {
    Path path;
    std::filesystem::file_time_type modified;
    Result<Map> map;
    Expansion::Size size;  ///< Without what its own instances bring in.
    std::vector<const Instance*> instances;
};

struct Prefabs::Walk {
    Expansion result;
    Edit edit;
    std::vector<const File*> chain;  ///< The prefabs that led here.
    std::set<const File*> reported;
};

Prefabs::Prefabs(Project project, const Path& map_file)
    : project_(std::move(project)), map_file_(identity_of(map_file)) {}

Expansion Prefabs::expand(const Instance& instance) {
    // Measured before anything is copied, so that a prefab that multiplies without bound costs no memory.
    const File& file = file_at(instance.path, nullptr);
    if (!measured_.contains(&file)) {
        Walk trial;
        measure(file, trial);
        measured_.emplace(&file, std::move(trial.result));
    }
    Expansion result = measured_.at(&file);
    const Expansion::Size total{used_.nodes + result.size.nodes, used_.parts + result.size.parts};
    if (is_past_limit(total)) {
        result.problems.push_back(
            fmt::format("{} {} more than {}", file.path.string(),
                        is_past_limit(result.size) ? "brings in" : "and the map's other instances bring in",
                        total.nodes > limits::instanced_nodes ? counted(limits::instanced_nodes, "node")
                                                              : counted(limits::instanced_faces, "face")));
        result.refused = true;
        result.size = {};
        return result;
    }
    used_ = total;
    Walk walk;
    place(instance, {}, "", root, walk);
    result.content.apply(std::move(walk.edit));
    return result;
}

void Prefabs::release(const Expansion& expansion) {
    used_.nodes -= expansion.size.nodes;
    used_.parts -= expansion.size.parts;
}

bool Prefabs::has_read(const Path& file) const {
    const Path identity = identity_of(file);
    return identity != map_file_ && files_.contains(identity);
}

bool Prefabs::outdated() const {
    return std::ranges::any_of(files_, [&](const auto& file) {
        return file.first != map_file_ && modified_time(file.first) != file.second->modified;
    });
}

const Prefabs::File& Prefabs::file_at(const std::string& path, const File* holder) {
    const File*& named = named_in_[holder][path];
    if (named) return *named;
    const Path where =
        identity_of(in_any_case(project_.resolve(path, (holder ? holder->path : map_file_).parent_path())));
    if (!files_.contains(where)) {
        File file{where, modified_time(where), Map()};
        if (Result<OpenedMap> loaded = where == map_file_ ? OpenedMap() : load_any_map(where)) {
            Map& map = *file.map = std::move(loaded->map);
            map.rules = entity_rules(project_);
            for_each_exported(map, [&](NodeRef ref) {
                ++file.size.nodes;
                file.size.parts += weight_in_faces(map.node(ref));
                if (const auto* nested = map.node(ref).as<Instance>()) file.instances.push_back(nested);
            });
        } else {
            file.map = loaded.error();
        }
        files_.emplace(where, std::make_shared<File>(std::move(file)));
    }
    return *(named = files_.at(where).get());
}

bool Prefabs::enters(const File& file, Walk& walk) const {
    const bool is_cycle = file.path.native() == map_file_.native() || std::ranges::count(walk.chain, &file) > 0;
    const bool too_deep = walk.chain.size() >= limits::instance_depth;
    if (!is_cycle && !too_deep && file.map) return true;
    if (is_cycle) walk.result.has_cycle = walk.result.refused = true;
    if (!walk.reported.insert(&file).second) return false;
    const Path& holder = walk.chain.empty() ? map_file_ : walk.chain.back()->path;
    walk.result.problems.push_back(
        is_cycle   ? fmt::format("{} contains itself, through {}", file.path.string(), holder.string())
        : too_deep ? fmt::format("{} is more than {} instances deep", file.path.string(), limits::instance_depth)
                   : file.map.error().message);
    return false;
}

void Prefabs::measure(const File& file, Walk& walk) {
    if (is_past_limit(walk.result.size) || !enters(file, walk)) return;
    walk.result.size.nodes += file.size.nodes;
    walk.result.size.parts += file.size.parts;
    walk.chain.push_back(&file);
    for (const Instance* nested : file.instances) measure(file_at(nested->path, &file), walk);
    walk.chain.pop_back();
}

void Prefabs::place(const Instance& instance, const Transform& outer, const std::string& outer_prefix, NodeRef parent,
                    Walk& walk) {
    const File& file = file_at(instance.path, walk.chain.empty() ? nullptr : walk.chain.back());
    if (!enters(file, walk)) return;
    const Result<Map>& prefab = file.map;
    const Transform transform = outer * Transform{rotation_from_angles(instance.angles), instance.origin};
    const std::string prefix = instance.fixup.empty() ? outer_prefix : outer_prefix + instance.fixup + "-";
    std::vector<NodeRef> copies(prefab->next_ref(), parent);
    walk.chain.push_back(&file);
    for_each_exported(*prefab, [&](NodeRef ref) {
        const NodeRef into = copies[prefab->parent(ref)];
        if (const auto* nested = prefab->node(ref).as<Instance>()) return place(*nested, transform, prefix, into, walk);
        Node node = transformed(prefab->node(ref), transform, Alignment::locked);
        if (auto* entity = std::get_if<Entity>(&node.content)) {
            turn_directions(*prefab, ref, *entity, transform);
            rename_targets(*entity, project_.entity_class(entity->classname), prefix);
        }
        copies[ref] = static_cast<NodeRef>(walk.edit.changes.size() + 1);
        walk.edit.changes.push_back({.ref = copies[ref], .node = seal(std::move(node)), .parent = into});
    });
    walk.chain.pop_back();
}

}  // namespace trowel
