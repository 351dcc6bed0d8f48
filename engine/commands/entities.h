#pragma once

#include "engine/commands/command.h"
#include "engine/map/entity_rules.h"

namespace trowel {

/// The selected point entities, and the brush entities that have a brush selected.
std::vector<NodeRef> selected_entities(const Map& map, const Selection& selection);
/// The same, for a command that has nothing to do without any.
Result<std::vector<NodeRef>> needed_entities(const Document& document);

/// Whether its brushes only mark out a space, and are not drawn in the game.
bool is_volume_class(Name classname, const EntityClass& definition);
/// Whether the node is a brush of such an entity.
bool is_in_volume_entity(const Map& map, NodeRef ref);

/// Of what `create_entity_step` makes at the origin.
Box new_entity_bounds(const Document& document, Name classname, const Vec3& angles = Vec3(0));
/// Adds an entity and selects it. One of a brush class gets a box.
Result<Step> create_entity_step(const Document& document, Name classname, const Vec3& origin,
                                const Vec3& angles = Vec3(0));
/// Makes one entity of the selected brushes and meshes. If an entity has all its brushes among them, that is the one,
/// and it keeps its keys and outputs.
Result<Step> tie_step(const Document& document, Name classname);

/// Applies `change` to each of these entities. What refers to a name follows it, once no entity has the old one.
Result<Step> change_entities_step(const Document& document, std::span<const NodeRef> entities, std::string label,
                                  const std::function<void(Entity&)>& change, bool only_this_copy = false);
/// The same for their keys alone. With no entities, it changes worldspawn's.
Result<Step> change_keys_step(const Document& document, std::span<const NodeRef> entities,
                              const std::function<void(Properties&, const EntityClass&)>& change,
                              bool only_this_copy = false);
/// Why an entity cannot have a key of this name, if so.
Status check_key(std::string_view key);

}  // namespace trowel
