#include "editor/render/placeholder.h"

#include <stb/stb_truetype.h>
#include <utf8proc.h>

#include <algorithm>
#include <span>

#include "engine/core/hash.h"

namespace trowel {
namespace {

constexpr int side = 128;

std::vector<int> letters_of(std::string_view text) {
    std::vector<int> letters;
    while (!text.empty()) {
        const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                           &letters.emplace_back());
        text.remove_prefix(std::max<ptrdiff_t>(size, 1));
    }
    return letters;
}

/// Centred, and smaller than `height` if it would not fit.
void write_line(Image& image, std::string_view text, int baseline, float height, float opacity) {
    static const Result<std::string> file = read_file(data_folder() / "fonts" / "bold.otf");
    stbtt_fontinfo font;
    if (!file || !stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(file->data()), 0)) return;
    const auto advance = [&](int letter) {
        int units = 0;
        stbtt_GetCodepointHMetrics(&font, letter, &units, nullptr);
        return static_cast<float>(units);
    };
    const std::vector<int> letters = letters_of(text);
    float width = 1;
    for (const int letter : letters) width += advance(letter);
    const float scale = std::min(stbtt_ScaleForPixelHeight(&font, height), (side - 12) / width);
    float pen = (side - width * scale) / 2;
    for (const int letter : letters) {
        glm::ivec2 size(0), corner(0);
        unsigned char* cover = stbtt_GetCodepointBitmapSubpixel(&font, scale, scale, glm::fract(pen), 0, letter,
                                                                &size.x, &size.y, &corner.x, &corner.y);
        for (int k = 0; k < size.x * size.y; ++k) {
            const glm::ivec2 at =
                glm::clamp(corner + glm::ivec2(static_cast<int>(pen) + k % size.x, baseline + k / size.x), 0, side - 1);
            for (uint8_t& channel : std::span(&image.pixels[4 * (at.y * side + at.x)], 3))
                channel =
                    static_cast<uint8_t>(glm::mix<float>(channel, 255, static_cast<float>(cover[k]) / 255 * opacity));
        }
        stbtt_FreeBitmap(cover, nullptr);
        pen += advance(letter) * scale;
    }
}

glm::vec3 background_of(Name name, ToolMaterial tool) {
    switch (tool) {
        case ToolMaterial::solid:
            return name.str().ends_with("trigger") ? glm::vec3(214, 132, 40) : glm::vec3(170, 70, 150);
        case ToolMaterial::sky: return {80, 145, 215};
        case ToolMaterial::absent: return {150, 150, 60};
        case ToolMaterial::origin: return {200, 85, 60};
        case ToolMaterial::none: break;
    }
    // A hue of its own for each name keeps a map readable when all its materials are missing.
    Fnv1a hash;
    hash.add(name.str());
    const float hue = static_cast<float>(hash.value() >> 40 & 255) * 0.0245f;
    return 118.0f + 26.0f * glm::vec3(std::cos(hue), std::cos(hue + 2.094f), std::cos(hue + 4.189f));
}

}  // namespace

Image placeholder_image(Name name, ToolMaterial tool) {
    Image image{{side, side}};
    const glm::vec3 background = background_of(name, tool);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const float shade = std::min(x, y) < 2 ? 0.7f : (x < side / 2) == (y < side / 2) ? 1.0f : 0.9f;
            const glm::vec<3, uint8_t> color(background * shade);
            image.pixels.insert(image.pixels.end(), {color.r, color.g, color.b, 255});
        }
    }
    const std::string_view text = name.empty() ? std::string_view("no material") : name.str();
    const size_t leaf = text.rfind('/') + 1;
    write_line(image, text.substr(0, leaf), 44, 18, 0.7f);
    write_line(image, text.substr(leaf), 72, 28, 0.95f);
    if (tool == ToolMaterial::none) write_line(image, "missing", 98, 16, 0.55f);
    return image;
}

}  // namespace trowel
