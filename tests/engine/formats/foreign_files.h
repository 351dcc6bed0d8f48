#pragma once

// Small .map, .vmf and .wad files of our own. Coordinates here have Z up, as in those files.

#include <fmt/format.h>

#include <algorithm>

#include "engine/formats/import/quake_space.h"
#include "engine/geometry/brush.h"
#include "engine/project/any_map.h"
#include "tests/support/support.h"

namespace trowel::test {

/// The corners of each side, clockwise from outside, in the order +X, -X, +Y, -Y, +Z, -Z.
inline std::vector<std::vector<Vec3>> box_sides(const Vec3& min, const Vec3& max) {
    const Polygons box = box_brush({min, max}, {});
    std::vector<std::vector<Vec3>> sides;
    for (const Face& face : box.faces) std::ranges::reverse(sides.emplace_back(box.corners(face)));
    return sides;
}

inline std::string face_line(std::span<const Vec3> points, std::string_view rest = "wall 0 0 0 1 1") {
    return fmt::format("( {} ) ( {} ) ( {} ) {}\n", vector_key(points[0]), vector_key(points[1]), vector_key(points[2]),
                       rest);
}

/// Eight lines, and those of `more_faces`.
inline std::string map_box(const Vec3& min, const Vec3& max, std::string_view rest = "wall 0 0 0 1 1",
                           std::string_view more_faces = {}) {
    std::string text = "{\n";
    for (const std::vector<Vec3>& side : box_sides(min, max)) text += face_line(side, rest);
    return text + std::string(more_faces) + "}\n";
}

inline std::string map_entity(std::string_view classname, std::string_view content) {
    return fmt::format("{{\n\"classname\" \"{}\"\n{}}}\n", classname, content);
}

template <class Content>
std::vector<NodeRef> all_of_kind(const Map& map) {
    std::vector<NodeRef> found;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.node(ref).as<Content>()) found.push_back(ref);
    });
    return found;
}

template <class Content>
const Content& nth(const Map& map, size_t index = 0) {
    return *map.node(all_of_kind<Content>(map).at(index)).template as<Content>();
}

/// A line each.
inline std::string text_of(const Notes& notes) {
    std::string text;
    for (const Note& note : notes) text += note.text + "\n";
    return text;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// ASCII `text` as Windows and old Macs save it.
inline std::vector<std::string> other_spellings(const std::string& text) {
    std::string wide = "\xFF\xFE";
    for (const char letter : replaced(text, "\n", "\r\n")) wide += {letter, '\0'};
    return {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), wide};
}

/// Colour `i` is (i, 255 - i, `blue`).
inline std::string palette_with(char blue) {
    std::string palette;
    for (int index = 0; index < 256; ++index)
        palette += {static_cast<char>(index), static_cast<char>(255 - index), blue};
    return palette;
}

/// Textures of 32 x 8 pixels, whose indices count up from 0. With a `palette` it is a WAD3.
inline std::string wad_of(const std::vector<std::string>& names, std::string_view palette = {}) {
    const auto numbers = [](std::initializer_list<size_t> values) {
        std::string bytes;
        for (const size_t value : values)
            for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
        return bytes;
    };
    std::string lumps, directory;
    for (std::string name : names) {
        name.resize(16);
        std::string lump = name + numbers({32, 8, 40, 296, 360, 376});
        for (int index = 0; index < 340; ++index) lump += static_cast<char>(index);
        if (!palette.empty()) lump += std::string("\0\1", 2) + std::string(palette);
        directory += numbers({12 + lumps.size(), lump.size(), lump.size(), palette.empty() ? 0x44u : 0x43u}) + name;
        lumps += lump;
    }
    return (palette.empty() ? "WAD2" : "WAD3") + numbers({names.size(), 12 + lumps.size()}) + lumps + directory;
}

}  // namespace trowel::test
