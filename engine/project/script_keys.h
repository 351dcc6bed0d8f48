#pragma once

// A GDScript's exported variables as an entity's keys.

#include <functional>

#include "engine/formats/gdscript/gdscript.h"
#include "engine/map/entity_class.h"

namespace trowel {

/// What the names in a script stand for. Each gives null for a name that it does not know.
struct ScriptScope {
    std::function<const gdscript::Expression*(const std::string&)> constant;
    std::function<const std::vector<gdscript::Variable>*(const std::string&)> enumeration;
    /// The engine's class that a type is or extends.
    std::function<std::string(const std::string&)> engine_class;
};

/// Nothing for a type that text cannot hold.
std::optional<EntityKey> key_of(const gdscript::Export& field, const ScriptScope& scope);

/// A value in Godot's spelling as the text of `key`. Empty if it takes running the script to know it.
std::string text_for(const EntityKey& key, const gdscript::Expression& value, const ScriptScope& scope = {});

/// Such as "Start open" for `start_open` or `START_OPEN`.
std::string label_of(std::string_view name);

}  // namespace trowel
