#pragma once

#include "engine/commands/entities.h"

namespace trowel {

/// Gives each of `sources` a link to `target`, which gets a name if it has none. It is a key where the source goes to
/// or acts on a place, as a train or teleport does, and else an output with a likely signal and input.
Result<Step> link_step(const Document& document, std::span<const NodeRef> sources, NodeRef target);
/// What that would make, such as "triggered → open", or why it cannot.
Result<std::string> describe_link(const Map& map, NodeRef source, NodeRef target);
/// The signal that an output of this class most likely wants, and the input of that entity that it most likely calls.
std::string usual_signal(const EntityClass& definition);
std::string usual_input(std::string_view signal, const Entity& target, const EntityClass& definition);

/// Gives new names to the entities and instances that `edit` adds to `map` as copies, and aims the links among them at
/// those. A name that several entities share stays, unless all of them are copied with something that refers to it.
void rewire_copies(const Document& document, const Map& map, Edit& edit);

/// Visits the entities that a target selects, up to about `most`. For one in a prefab, `ref` is the instance.
void for_each_target(const Scene& scene, const Wiring& wiring, std::string_view target, size_t most,
                     const std::function<void(NodeRef ref, const Map& owner, NodeRef entity)>& visit);

void add_connection_commands(CommandTable& table);

}  // namespace trowel
