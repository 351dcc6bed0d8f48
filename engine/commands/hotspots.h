#pragma once

#include "engine/document/document.h"
#include "engine/project/hotspot_file.h"

namespace trowel {

/// The hotspots of `file` as faces with that material meet them.
HotspotSheet sheet_of(const HotspotFile& file, Name name, const Material& material, const MapHeader& header);

/// Gives the selected faces `material`, with this hotspot laid as `lay_trim` does. Without `crosswise`, faces that have
/// the trim already get it the other way.
Result<Step> trim_step(const Document& document, Name material, size_t hotspot, std::optional<bool> crosswise = {});

/// `step`, with the faces that it reshapes fitted again where they are marked for that. Its edit is one to `before`.
Step with_auto_hotspots(const Document& document, const Map& before, Step step);

}  // namespace trowel
