#pragma once

// The .map files of TrenchBroom, the Radiants and the other editors of the Quake family.

#include "engine/formats/import/draft.h"

namespace trowel {

/// A material's texels a repeat.
struct TextureSize {
    Vec2 size{64};
    bool is_known = false;  ///< Otherwise `size` is what stands in for the missing image.
};

/// Called on any thread, one call at a time, and only for brushDef faces, which measure textures in repeats.
using TextureSizes = std::function<TextureSize(Name material, const Properties& worldspawn)>;

/// Reads any dialect, and also the bare brushes that editors put on the clipboard. What is damaged is skipped and
/// noted. It fails only if the text is no .map at all.
Result<Imported> read_quake_map(std::string_view text, const TextureSizes& sizes = {});

struct MapText {
    std::string text;
    Notes notes;  ///< What the format could not hold.
};

/// As Valve 220, with TrenchBroom's layers and groups. Instances have to be expanded beforehand.
MapText write_quake_map(const Map& map);

}  // namespace trowel
