#pragma once

#include "engine/commands/command.h"

namespace trowel {

/// A number of a scatter item, as commands and the inspector offer it.
struct ItemNumber {
    const char *name, *title, *help;
    double& (*of)(ScatterItem&);
    double low, high, step;
};
std::span<const ItemNumber> item_numbers();

/// Replaces a scatter set by a changed copy. The arguments are those of `scatter.set` and of `scatter.set_model`.
Result<Step> scatter_settings_step(const Map& map, NodeRef set, const Args& args);
Result<Step> scatter_item_step(const Map& map, NodeRef set, const Args& args);

/// Makes `surface` a target of the set, or if it is one, no longer.
Step toggle_target_step(const Document& document, NodeRef set, NodeRef surface);

}  // namespace trowel
