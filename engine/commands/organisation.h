#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// `moves`, and then the removal of the groups and entities that they leave empty.
Edit without_emptied(const Map& map, Edit moves);

/// Changes the `hidden` or `locked` flag of these nodes. Each linked copy has flags of its own.
Step flag_step(const Map& map, std::span<const NodeRef> refs, bool Node::* flag, bool value);

/// Puts the selected objects in a new group.
Result<Step> group_step(const Map& map, const Selection& selection);

/// The name of a layer, group or scatter set, or else the node's label, which may be empty.
std::string own_name(const Node& node);
/// Fails where a name is needed and `name` is blank.
Result<Node> renamed(Node node, std::string_view name);
Result<Step> rename_step(const Map& map, std::span<const NodeRef> refs, std::string_view name);

/// Why `tops` cannot go into `parent`, if so.
Status check_reparent(const Map& map, std::span<const NodeRef> tops, NodeRef parent);
/// Puts `tops` into `parent`, before its child `before` or else last. A group or entity that is left empty goes.
Result<Step> reparent_step(const Map& map, const Selection& selection, std::span<const NodeRef> tops, NodeRef parent,
                           NodeRef before = root);

/// A map holds only UTF-8.
Status check_text(std::string_view text);

// The parts of add_organisation_commands.
void add_linking_commands(CommandTable& table);
void add_layer_commands(CommandTable& table);
void add_prefab_commands(CommandTable& table);
void add_cordon_commands(CommandTable& table);
void add_replace_command(CommandTable& table);
void add_repair_command(CommandTable& table);

}  // namespace trowel
