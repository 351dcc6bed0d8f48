#pragma once

#include "engine/texturing/hotspots.h"

namespace trowel {

/// Fits a strip across each face, tiling along it and on over the faces that join its ends. It runs the way that gives
/// the longest band, or with `crosswise` the other way. A closed band gets whole repeats, unless that would stretch it
/// by more than a quarter. A hotspot that is no strip is fitted to each face whole.
std::vector<Projection> lay_trim(std::span<const TexturedFace> faces, const HotspotSheet& sheet, size_t hotspot,
                                 bool crosswise);

}  // namespace trowel
