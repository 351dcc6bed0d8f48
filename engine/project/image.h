#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <vector>

#include "engine/core/files.h"

namespace trowel {

/// Images are refused beyond this many pixels a side, which is also Godot's limit for a texture.
constexpr int max_image_side = 16384;

/// RGBA, 8 bits each, top row first.
struct Image {
    glm::ivec2 size{0};
    std::vector<uint8_t> pixels;

    bool empty() const { return pixels.empty(); }
};

/// Reads only the header.
Result<glm::ivec2> read_image_size(const Path& file);
Result<Image> read_image(const Path& file);
/// The same for the content of such a file.
Result<Image> decode_image(std::string_view bytes);
Result<std::string> encode_png(const Image& image);
Status write_png(const Image& image, const Path& file);

/// Halved until neither side is above `side`.
Image shrunk(Image image, int side);

}  // namespace trowel
