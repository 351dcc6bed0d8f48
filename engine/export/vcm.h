#pragma once

#include "engine/export/plain_scene.h"
#include "engine/formats/vcm/vcm.h"

namespace trowel {

/// What the game draws of a level, with a block to a metre. Boxes become `@box`.
std::string vcm_text(const Level& level, vcm::Spelling spelling, vcm::Convention convention);

/// A node for each bone, or with `squash`, or if its content pack says so, one in all. `file` is where it is stored.
PlainScene plain_scene(const vcm::Contents& contents, const Path& file, bool squash);

}  // namespace trowel
