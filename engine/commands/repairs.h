#pragma once

#include "engine/document/document.h"
#include "engine/versions/conflicts.h"

namespace trowel {

/// The fix for one kind of problem.
struct Remedy {
    Fault fault;
    const char* id;     ///< For scripts.
    const char* kind;   ///< What such problems are called, in the plural.
    const char* label;  ///< Of its button.
    const char* help;
};

/// Null if there is none.
const Remedy* remedy_for(Fault fault);

/// `problems` are of one kind, and were found in the map as it is now. Only the nodes that they name change, and of
/// those none that is locked.
Result<Step> repair_step(const Document& document, std::span<const Problem> problems);

/// The same for merge conflicts, locked or not. Those that cannot be settled this way stay open.
Result<Step> settle_step(const Document& document, std::span<const Problem> problems, Keeping keep);

}  // namespace trowel
