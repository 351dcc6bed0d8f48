#pragma once

// The texture archives of Quake (WAD2) and Half-Life (WAD3).

#include <cstdint>

#include "engine/core/files.h"
#include "engine/formats/import/note.h"

namespace trowel {

/// 256 colours of three bytes.
constexpr size_t palette_bytes = 768;

struct WadTexture {
    std::string name;
    uint32_t width = 0, height = 0;
    std::string indices;  ///< Into the palette, top row first.
    std::string palette;  ///< Empty in WAD2, whose textures share one.
};

struct Wad {
    std::string kind;  ///< "WAD2" or "WAD3".
    std::vector<WadTexture> textures;
    std::string palette;  ///< Few WAD2 files have theirs in them.
    Notes notes;
};

/// A damaged texture is skipped and noted.
Result<Wad> read_wad(std::string_view bytes);
Result<Wad> load_wad(const Path& file);

/// RGBA. `shared_palette` is for a texture without its own. Without either, greys follow the ramps of Quake's palette.
std::vector<uint8_t> pixels_of(const WadTexture& texture, std::string_view shared_palette);

/// In a texture of such a name, the last colour of the palette is a hole.
inline bool is_cut_out(std::string_view name) {
    return name.starts_with('{');
}

}  // namespace trowel
