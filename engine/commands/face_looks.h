#pragma once

#include "engine/commands/materials.h"

namespace trowel {

/// What one face takes from another, besides its material.
enum class Transfer {
    copy,      ///< The projection as it is, unless it would streak.
    wrap,      ///< The projection folded over, with no seam.
    material,  ///< Nothing.
};

const char* label_of(Transfer how);

/// `target` with the material of `source`, its blend settings, and its alignment as `how` says.
Face transferred(const TexturedFace& source, const TexturedFace& target, Transfer how);

/// The same for several faces. A wrap goes on from face to face, starting with `targets[first]` unless they touch the
/// source. The faces of one node must be listed together.
Step transfer_step(const Document& document, const TexturedFace& source, std::span<const FaceRef> targets, Transfer how,
                   size_t first = 0);

/// Sets one of the free-form `props` of these faces, or with no value removes it.
Result<Step> face_property_step(const Map& map, std::span<const FaceRef> faces, std::string_view key,
                                const std::optional<std::string>& value);

}  // namespace trowel
