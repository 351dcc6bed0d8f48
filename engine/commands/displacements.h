#pragma once

#include "engine/commands/sewing.h"

namespace trowel {

/// The displacements among the selected faces, or on the selected objects.
/// `may_have` is for a caller that knows which brushes have any, and so spares a look at the rest.
std::vector<FaceRef> selected_displacements(const Document& document, const NodeFilter& may_have = {});

/// Closes the seams among `faces`, or if they are all on one brush, between them and its neighbours. Where that needs
/// sideways movement it fails, unless `as_mesh` lets it make one mesh of the brushes that need it.
Result<Step> sew_step(const Document& document, std::span<const FaceRef> faces, bool as_mesh = false);

/// One mesh of these displaced brushes, with their points where `stitches` puts them.
Mesh sewn_mesh(const Map& map, std::span<const NodeRef> brushes, const Stitches& stitches);
/// Their bases rounded into one smooth surface, with 2^`power` quads along each edge and their heights and paint on it.
Result<Mesh> rounded_mesh(const Document& document, std::span<const NodeRef> brushes, int power);

}  // namespace trowel
