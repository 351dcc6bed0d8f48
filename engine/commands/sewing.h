#pragma once

// Closing the seams between displacements.

#include "engine/document/document.h"
#include "engine/surfaces/open_seams.h"

namespace trowel {

/// Where the points of displacements have to go, by face and point.
using Stitches = std::map<FaceRef, std::map<uint32_t, Vec3>>;

/// What closes `seams` of `map`, a version of the document's with the same bases. A finer border is laid onto a
/// coarser one, and equal ones meet half way. Closed seams that this would open go along.
Stitches stitches_for(const Document& document, const Map& map, std::vector<Seam> seams);

/// The brushes that some of them would pull off their base's normal, sorted.
std::vector<NodeRef> pulled_sideways(const Map& map, const Stitches& stitches);

/// The brushes with their points moved as far as heights can move them.
Edit stitched(const Map& map, const Stitches& stitches);

}  // namespace trowel
