#include "engine/surfaces/prefabs.h"

#include <fmt/format.h>

#include <algorithm>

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

}  // namespace

struct Prefabs::Walk {
    Expansion result;
    Edit edit;
    std::vector<Path> chain;  ///< The files that led here, the map first.
    size_t visited = 0;

    void report(std::string problem) {
        if (std::ranges::find(result.problems, problem) == result.problems.end())
            result.problems.push_back(std::move(problem));
    }
};

Prefabs::Prefabs(Project project, const Path& map_file)
    : project_(std::move(project)), map_file_(identity_of(map_file)) {}

Expansion Prefabs::expand(const Instance& instance) {
    Walk walk{.chain = {map_file_}};
    place(instance, {}, "", root, walk);
    if (walk.visited > max_nodes) {
        walk.report(fmt::format("{} brings in more than {} nodes", instance.path, max_nodes));
    } else {
        walk.result.content.apply(std::move(walk.edit));
    }
    return std::move(walk.result);
}

bool Prefabs::has_read(const Path& file) const {
    return files_.contains(identity_of(file));
}

bool Prefabs::outdated() const {
    return std::ranges::any_of(files_,
                               [](const auto& file) { return modified_time(file.first) != file.second.modified; });
}

void Prefabs::place(const Instance& instance, const Transform& outer, const std::string& outer_prefix, NodeRef parent,
                    Walk& walk) {
    const Path file = identity_of(project_.resolve(instance.path, walk.chain.back().parent_path()));
    if (std::ranges::find(walk.chain, file) != walk.chain.end()) {
        walk.result.has_cycle = true;
        return walk.report(fmt::format("{} contains itself, through {}", file.string(), walk.chain.back().string()));
    }
    if (walk.chain.size() > max_depth)
        return walk.report(fmt::format("{} is more than {} instances deep", file.string(), max_depth));
    if (!files_.contains(file)) {
        const auto modified = modified_time(file);
        Result<OpenedMap> loaded = load_any_map(file);
        if (loaded) loaded->map.rules = entity_rules(project_);
        files_.emplace(file, File{modified, loaded ? Result<Map>(std::move(loaded->map)) : loaded.error()});
    }
    const Result<Map>& prefab = files_.at(file).map;
    if (!prefab) return walk.report(prefab.error().message);

    const Transform transform = outer * Transform{rotation_from_angles(instance.angles), instance.origin};
    const std::string prefix = instance.fixup.empty() ? outer_prefix : outer_prefix + instance.fixup + "-";
    std::vector<NodeRef> copies(prefab->next_ref(), parent);
    walk.chain.push_back(file);
    for_each_exported(*prefab, [&](NodeRef ref) {
        if (++walk.visited > max_nodes) return;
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
