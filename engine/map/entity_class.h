#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/core/properties.h"
#include "engine/geometry/space.h"

namespace trowel {

struct FuncGodotClass;

/// One value of a list, or one bit of a set of flags.
struct KeyChoice {
    std::string value, label, help;
    bool on = false;  ///< For a bit: whether it is set by default.
};

/// A property that a class offers. Every value is text, whatever its type.
struct EntityKey {
    enum class Type : uint8_t {
        text,
        integer,
        number,
        boolean,
        choices,
        flags,
        color255,
        color1,
        angles,
        vector,
        name,    ///< What other entities call this one.
        target,  ///< The name of another entity.
        model,
        sound,
        material,
        vector2,
        resource,  ///< The path of any other file in the project.
        node_path,
    };

    std::string name;
    Type type = Type::text;
    std::string label, help;
    std::string fallback;  ///< What holds while the key is absent. For flags, the sum of the bits that are on.
    std::vector<KeyChoice> choices;
    bool read_only = false;
    bool multiline = false;
    double min = -infinity, max = infinity, step = 0;
    std::string node_property;  ///< What it sets on the built node, if anything.
    std::string node_type;  ///< Godot's name for the type of that, or `radians` for a float that is typed in degrees.
    bool node_has_fallback = false;  ///< The node starts with the fallback by itself.
};

/// An input or an output.
struct EntitySignal {
    std::string name, parameter_type, help;
};

/// A handle in the views, for one or two of an entity's keys.
struct Gizmo {
    enum class Type : uint8_t { hinge, travel, radius, cone, box, point };

    Type type = Type::radius;
    std::string key;        ///< For a cone, its range.
    std::string angle_key;  ///< Of a hinge or cone.
    std::string axis_key;   ///< Of a hinge.
    double scale = 1;       ///< Map units for each of the key's.
    bool half = false;      ///< A box's key holds half its size.
    bool world = false;     ///< A point's key is not relative to the entity.
};

/// A kind of entity, with all that it inherits filled in.
struct EntityClass {
    enum class Form : uint8_t { unstated, point, brush };

    Color color{0.8f, 0.5f, 1, 1};
    Box box{Vec3(-8), Vec3(8)};          ///< Around the origin.
    std::string node_class;              ///< The Godot node that it builds.
    std::vector<std::string> name_keys;  ///< Its properties that hold the name of an entity.
    Form form = Form::unstated;
    std::string description;
    std::string model;  ///< The path of a model or sprite to show for it, as its definition spells it.
    /// What it builds: `res://` paths, or for one of Trowel's own scripts the name of its file.
    std::string scene, script;
    std::string group;                     ///< Where the browser lists it.
    std::vector<std::string> node_groups;  ///< The Godot groups that its node joins.
    bool built_in = false;                 ///< Trowel defines it, and the project has not replaced it.
    std::vector<Gizmo> gizmos;
    std::vector<EntityKey> keys;
    std::vector<EntitySignal> inputs, outputs;
    std::string label;  ///< For people: the class's name, or a scene's without its folder.
    std::shared_ptr<const FuncGodotClass> func_godot;  ///< How it is built, if one of FuncGodot's resources defines it.

    /// Null if it has none of that name.
    const EntityKey* key(std::string_view name) const {
        for (const EntityKey& key : keys)
            if (key.name == name) return &key;
        return nullptr;
    }
};

/// `properties`, and the fallback of each key that they lack.
inline Properties with_defaults(const EntityClass& definition, Properties properties) {
    for (const EntityKey& key : definition.keys)
        if (!key.fallback.empty()) properties.emplace(key.name, key.fallback);
    return properties;
}

}  // namespace trowel
