#pragma once

#include "engine/export/level.h"
#include "engine/export/wireframe.h"
#include "engine/formats/quake_map/quake_map.h"
#include "engine/project/any_map.h"

namespace trowel {

struct ExportOptions {
    LevelOptions level;
    WireframeOptions wireframe;
    bool squash = false;                       ///< A VCM model loses its skeleton in a .glb or an .obj.
    std::optional<vcm::Convention> vcm_sides;  ///< What a VCM file is written for. Nothing keeps a model's own.
    Backup backup = Backup::keep;              ///< Of a file in one of Trowel's own encodings that is replaced.
};

/// With its instances as groups. `source` is where the map is stored, or empty.
MapText quake_map_text(Map map, const Path& source);

/// The extensions that `save_any_map` writes.
std::vector<std::string> writable_extensions();

/// Writes `map` in the format that the extension of `out` names, and returns what that could not hold. `source` is the
/// file that the map came from, or empty. An imported source is never written over.
Result<Notes> save_any_map(Map map, const Path& source, const Path& out, const ExportOptions& options = {});

}  // namespace trowel
