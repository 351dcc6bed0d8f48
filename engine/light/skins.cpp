#include "engine/light/skins.h"

#include <glm/gtc/color_space.hpp>

namespace trowel::baking {
namespace {

size_t pixel_at(const vec2& uv, const glm::ivec2& size) {
    // Written so that a UV that is no number gives the first pixel.
    const auto along = [](float at, int count) {
        const float part = at - std::floor(at);
        return part > 0 ? std::min(static_cast<int>(part * static_cast<float>(count)), count - 1) : 0;
    };
    return static_cast<size_t>(along(uv.y, size.y)) * size.x + along(uv.x, size.x);
}

/// The mean linear colour of each of `side` by `side` cells, without what is cut out.
std::vector<vec3> cell_means(const Image& image, int side, bool by_alpha) {
    static const std::array<float, 256> linear = [] {
        std::array<float, 256> values{};
        for (size_t k = 0; k < values.size(); ++k)
            values[k] = glm::convertSRGBToLinear(vec3(static_cast<float>(k) / 255)).x;
        return values;
    }();
    const int taps = std::clamp(std::max(image.size.x, image.size.y) / side, 1, 16), across = side * taps;
    std::vector<glm::vec4> sums(static_cast<size_t>(side) * side, glm::vec4(0));
    for (int y = 0; y < across; ++y) {
        for (int x = 0; x < across; ++x) {
            const uint8_t* pixel = &image.pixels[4 * pixel_at((vec2(x, y) + 0.5f) / vec2(across), image.size)];
            const float weight = by_alpha ? static_cast<float>(pixel[3]) + 0.01f : 1;
            sums[y / taps * side + x / taps] +=
                glm::vec4(linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], 1) * weight;
        }
    }
    std::vector<vec3> means;
    means.reserve(sums.size());
    for (const glm::vec4& sum : sums) means.push_back(vec3(sum) / sum.w);
    return means;
}

std::shared_ptr<const Stencil> stencil_of(const Image& image, const Material& material) {
    const Image small = shrunk(image, 512);
    const auto stencil = std::make_shared<Stencil>(Stencil{small.size});
    for (size_t at = 3; at < small.pixels.size(); at += 4)
        stencil->blocks.push_back(static_cast<float>(small.pixels[at]) / 255 * material.albedo.a >=
                                  material.alpha_threshold);
    return stencil;
}

}  // namespace

bool Stencil::blocks_at(const vec2& uv) const {
    return blocks[pixel_at(uv, size)];
}

Skin::Skin(const Material& material, const std::map<Path, std::string>& inner_images) {
    const auto read = [&](const Path& file) {
        if (file.empty()) return Image();
        const auto inner = inner_images.find(file);
        Result<Image> image = inner == inner_images.end() ? read_image(file) : decode_image(inner->second);
        return image ? std::move(*image) : Image();
    };
    const Image colors = material.albedo_pixels ? *material.albedo_pixels : read(material.albedo_image);
    const Image glow = read(material.emission_image);
    const bool is_cut = material.transparency == Transparency::cut;
    if (is_cut && !colors.empty()) stencil_ = stencil_of(colors, material);

    // What is missing or has a shader of its own is taken to be a middling grey, rather than a perfect white.
    const bool is_unknown =
        colors.empty() && (!material.problem.empty() || material.is_shader || !material.albedo_image.empty());
    const vec3 tint = is_unknown ? vec3(0.4f) : glm::convertSRGBToLinear(glm::clamp(vec3(material.albedo), 0.0f, 1.0f));
    const vec3 emission = glm::convertSRGBToLinear(glm::max(material.emission, 0.0f));
    const std::vector<vec3> color_cells = colors.empty() ? std::vector<vec3>() : cell_means(colors, side, is_cut);
    const std::vector<vec3> glow_cells = glow.empty() ? std::vector<vec3>() : cell_means(glow, side, false);
    const auto tone = [&](size_t cell) {
        const vec3 image = glow.empty() ? vec3(0) : glow_cells[cell];
        const vec3 light = material.emission_multiplies ? emission * image : emission + image;
        return Tone{colors.empty() ? tint : tint * color_cells[cell],
                    glm::min(light * std::max(material.emission_energy, 0.0f), 1e6f)};
    };
    if (colors.empty() && glow.empty()) {
        mean_ = tone(0);
        return;
    }
    constexpr int cells = side * side;
    for (int cell = 0; cell < cells; ++cell) {
        tones_.push_back(tone(cell));
        mean_.albedo += tones_.back().albedo / float{cells};
        mean_.glow += tones_.back().glow / float{cells};
    }
}

Skin::Tone Skin::over(const std::array<vec2, 3>& uvs) const {
    const vec2 span = glm::max(glm::max(uvs[0], uvs[1]), uvs[2]) - glm::min(glm::min(uvs[0], uvs[1]), uvs[2]);
    if (tones_.empty() || !(std::min(span.x, span.y) < 0.99f)) return mean_;
    const int rows = 1 + static_cast<int>(std::min(std::max(span.x, span.y) * side, 7.0f));
    const auto count = static_cast<float>(rows * (rows + 1)) / 2;
    Tone sum;
    for (int j = 0; j < rows; ++j) {
        for (int i = 0; i + j < rows; ++i) {
            const vec2 at = (vec2(i, j) + 1.0f / 3) / vec2(rows);
            const Tone& tone =
                tones_[pixel_at(uvs[0] + (uvs[1] - uvs[0]) * at.x + (uvs[2] - uvs[0]) * at.y, glm::ivec2(side))];
            sum.albedo += tone.albedo / count;
            sum.glow += tone.glow / count;
        }
    }
    return sum;
}

}  // namespace trowel::baking
