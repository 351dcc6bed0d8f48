#pragma once

// Entity classes from the built-in set, a game config and FGD files, and how they combine.

#include <nlohmann/json_fwd.hpp>

#include "engine/map/node.h"
#include "engine/project/project.h"

namespace trowel {

/// The key, input or output of that name, added last if there is none.
template <class Member>
Member& member(std::vector<Member>& members, const std::string& name) {
    for (Member& each : members)
        if (each.name == name) return each;
    return members.emplace_back(Member{name});
}

/// Those of `assets/godot/classes.json`, before `complete_class`.
const std::unordered_map<Name, EntityClass>& built_in_classes();

/// The folder of the scripts that they name.
Path built_in_scripts();

/// One of a game config's `entities`. Throws what nlohmann::json does.
void add_configured_class(Project& project, const nlohmann::ordered_json& json);

/// An FGD file's class. It cannot say what is built, so that stays as an earlier class of its name has it.
void add_described_class(Project& project, Name name, EntityClass definition);

/// Adds what follows from the rest: labels, assumed gizmos, and the inputs that every node has.
void complete_class(EntityClass& definition, const ProjectSettings& settings);
/// The same, after adding the keys that every placed scene has.
void complete_scene_class(EntityClass& definition, const ProjectSettings& settings);

/// What an entity's `scale` key, of one number or three, multiplies its model or scene by.
Vec3 model_scale(const Entity& entity);

}  // namespace trowel
