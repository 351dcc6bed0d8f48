#pragma once

#include "engine/map/map.h"

namespace trowel {

/// Angles cannot hold a mirror, so what is mirrored keeps its mirrored forward and up, and swaps its left and right.
Vec3 turned_angles(const Vec3& angles, const Transform& transform);

/// Sets the way that a point entity faces, and drops the keys that would overrule that.
void set_angles(Entity& entity, const Vec3& angles);
void turn_entity(Entity& entity, const Transform& transform);

/// Turns the keys that hold a direction, such as a door's travel and hinge. `entity` is a copy of the map's `ref`, all
/// of which goes through `transform`. A key whose value stays the same is left as it is, or left out.
void turn_directions(const Map& map, NodeRef ref, Entity& entity, const Transform& transform);

/// What `ref` becomes when it goes through `transform` with all that is below it.
Node transformed_whole(const Map& map, NodeRef ref, const Transform& transform, Alignment alignment);

}  // namespace trowel
