#pragma once

// The nodes that a solid class of FuncGodot's makes of an entity's brushes.

#include "engine/export/collision.h"
#include "engine/export/godot/binary_resource.h"
#include "engine/project/func_godot_class.h"

namespace trowel::godot {

/// Where the entity's node is, in map units. `usual` is the centre of its origin brushes, or else of all its brushes.
Vec3 ruled_origin(const Level& level, const LevelEntity& entity, const BodyRules& rules, const Vec3& usual);

struct RuledBody {
    std::string prefix;  ///< Of its children's names.
    Fields fields;
    std::vector<GameBatch> batches;
    std::vector<std::pair<std::string, CollisionShape>> shapes;  ///< With their nodes' names.
};

/// `name` is that of the entity's node.
RuledBody ruled_body(const Level& level, const LevelEntity& entity, std::span<const Portion> portions,
                     const Vec3& origin, std::string_view name);

}  // namespace trowel::godot
