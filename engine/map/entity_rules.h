#pragma once

#include "engine/map/entity_class.h"
#include "engine/map/keys.h"
#include "engine/map/map.h"

namespace trowel {

/// What an edit has to know of the project, to keep entities' keys right.
struct EntityRules {
    std::function<const EntityClass&(Name classname)> class_named;
    std::function<bool(Name material)> marks_origin;
};

/// One with no keys if it is unknown.
const EntityClass& class_named(const Map& map, Name classname);
// For these two, `root` stands for worldspawn.
const EntityClass& class_of(const Map& map, NodeRef entity);
const Properties& keys_of(const Map& map, NodeRef entity);

/// The entity's own value, else the default.
std::string_view key_value(const Properties& keys, const EntityClass& definition, std::string_view key);
/// As many as `key_value` has, then zeros.
Vec3 key_value_numbers(const Properties& keys, const EntityClass& definition, std::string_view key);
/// Leaves the key out where that gives the same value.
void store_key(Properties& keys, const EntityClass& definition, const std::string& key, std::string value);

/// 0, 1 or 2.
int hinge_axis(const Properties& keys, const EntityClass& definition, const Gizmo& hinge);

inline std::string_view name_of(const Entity& entity) {
    return property(entity.properties, name_key);
}

/// The entity that `ref` is or is a brush of, or `root`.
NodeRef entity_around(const Map& map, NodeRef ref);

/// Where its node is in the game, after `transform`: a point entity's origin, or the centre of a brush entity's origin
/// brushes, or else of all its brushes.
Vec3 entity_pivot(const Map& map, NodeRef entity, const Transform& transform = {});

}  // namespace trowel
