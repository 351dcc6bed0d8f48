#include "engine/formats/wad/wad.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

constexpr size_t header_bytes = 12, entry_bytes = 32, texture_header_bytes = 40, name_bytes = 16;
constexpr char palette_type = 0x40, half_life_texture = 0x43, quake_texture = 0x44;
constexpr uint8_t hole = 255;

uint32_t number_at(std::string_view bytes, size_t at) {
    uint32_t number = 0;
    for (size_t part = 4; part-- > 0;) number = number << 8 | static_cast<uint8_t>(bytes[at + part]);
    return number;
}

/// Nothing unless all of it is there.
std::string_view part_of(std::string_view bytes, size_t at, size_t size) {
    return at <= bytes.size() && size <= bytes.size() - at ? bytes.substr(at, size) : std::string_view();
}

/// The error completes "The texture ...".
Result<WadTexture> read_texture(std::string name, std::string_view lump, bool has_palette) {
    if (lump.size() < texture_header_bytes) return Error{"is cut short"};
    WadTexture texture{std::move(name), number_at(lump, 16), number_at(lump, 20)};
    if (std::min(texture.width, texture.height) == 0 ||
        std::max(texture.width, texture.height) > limits::wad_texture_side)
        return Error{fmt::format("is {} x {} pixels, and a side can be 1 to {}", texture.width, texture.height,
                                 limits::wad_texture_side)};
    texture.indices = part_of(lump, number_at(lump, 24), size_t{texture.width} * texture.height);
    const size_t after_last_level = size_t{number_at(lump, 36)} + texture.width / 8 * (texture.height / 8);
    if (has_palette) texture.palette = part_of(lump, after_last_level + 2, palette_bytes);
    if (texture.indices.empty() || (has_palette && texture.palette.empty())) return Error{"is cut short"};
    return texture;
}

/// Quake's first eight rows of sixteen colours run from dark to light, and the next six back.
uint8_t grey_for(uint8_t index) {
    return static_cast<uint8_t>(20 + 11 * (index >= 128 && index < 224 ? 15 - index % 16 : index % 16));
}

}  // namespace

Result<Wad> read_wad(std::string_view bytes) {
    if (bytes.size() < header_bytes || (!bytes.starts_with("WAD2") && !bytes.starts_with("WAD3")))
        return Error{"this is not a WAD2 or WAD3 file"};
    const size_t count = number_at(bytes, 4);
    const std::string_view directory = part_of(bytes, number_at(bytes, 8), count * entry_bytes);
    if (count > 0 && directory.empty()) return Error{"it is cut short: its directory is past its end"};
    if (count > limits::wad_entries)
        return Error{"it is past the limit of " + counted(limits::wad_entries, "entry", "entries")};
    Wad wad{std::string(bytes.substr(0, 4))};
    size_t pixels = 0;
    for (size_t index = 0; index < count; ++index) {
        const std::string_view entry = directory.substr(index * entry_bytes, entry_bytes);
        const std::string_view lump = bytes.substr(std::min<size_t>(number_at(entry, 0), bytes.size()));
        const std::string_view padded_name = entry.substr(entry_bytes - name_bytes);
        const std::string name = as_utf8(padded_name.substr(0, padded_name.find('\0')));
        const char type = entry[12];
        if (type == palette_type) wad.palette = part_of(lump, 0, palette_bytes);
        if (type != quake_texture && type != half_life_texture) continue;
        Result<WadTexture> texture =
            entry[13] != 0 ? Error{"is compressed"} : read_texture(name, lump, type == half_life_texture);
        if (!texture) {
            wad.notes.push_back({Note::Kind::unreadable, fmt::format("skipped the texture {}, which {}", excerpt(name),
                                                                     texture.error().message)});
            continue;
        }
        // Entries may share their data, so the file's size is no bound.
        pixels += texture->indices.size() + texture->palette.size();
        if (pixels > limits::wad_mebibytes << 20)
            return Error{fmt::format("its textures are past the limit of {} MiB", limits::wad_mebibytes)};
        wad.textures.push_back(std::move(*texture));
    }
    return wad;
}

Result<Wad> load_wad(const Path& file) {
    const Result<std::string> bytes = read_file_up_to(file, limits::wad_mebibytes);
    if (!bytes) return bytes.error();
    return within_memory(file, [&]() -> Result<Wad> {
        Result<Wad> wad = read_wad(*bytes);
        if (!wad) return Error{fmt::format("{}: {}", file.string(), wad.error().message)};
        return wad;
    });
}

std::vector<uint8_t> pixels_of(const WadTexture& texture, std::string_view shared_palette) {
    const std::string_view palette = texture.palette.empty() ? shared_palette : texture.palette;
    const bool has_holes = is_cut_out(texture.name);
    std::vector<uint8_t> pixels;
    pixels.reserve(4 * texture.indices.size());
    std::array<size_t, 4> sums{};
    for (const uint8_t index : texture.indices) {
        const bool is_solid = !has_holes || index != hole;
        for (size_t channel = 0; channel < 3; ++channel) {
            pixels.push_back(palette.size() < palette_bytes ? grey_for(index) : palette[3 * index + channel]);
            sums[channel] += is_solid ? pixels.back() : 0;
        }
        pixels.push_back(is_solid ? 255 : 0);
        sums[3] += is_solid;
    }
    // Filtering would give the edges a fringe of the holes' own colour, which is a loud blue or pink.
    for (size_t at = 0; has_holes && at < pixels.size(); at += 4)
        for (size_t channel = 0; channel < 3 && pixels[at + 3] == 0; ++channel)
            pixels[at + channel] = static_cast<uint8_t>(sums[channel] / std::max<size_t>(sums[3], 1));
    return pixels;
}

}  // namespace trowel
