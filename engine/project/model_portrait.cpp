#include "engine/project/model_portrait.h"

#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include "engine/project/model_library.h"

namespace trowel {
namespace {

constexpr int samples = 2;  ///< Each way, in a pixel.

float cross_2d(const glm::vec2& a, const glm::vec2& b) {
    return a.x * b.y - a.y * b.x;
}

Color texel(const Image& image, const glm::vec2& uv) {
    if (image.empty()) return Color(1);
    const glm::ivec2 at = glm::clamp(glm::ivec2(glm::fract(uv) * glm::vec2(image.size)), glm::ivec2(0), image.size - 1);
    const uint8_t* bytes = &image.pixels[size_t{4} * (at.y * image.size.x + at.x)];
    return glm::convertSRGBToLinear(Color(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0f);
}

}  // namespace

Image model_portrait(const Model& model, int side) {
    const glm::mat3 to_view = glm::transpose(rotation_from_angles({-22, 32, 0}));
    const glm::vec3 sun = glm::normalize(glm::vec3(-0.2f, 0.8f, 0.6f));
    const int span = side * samples;
    Box seen;
    for (const ModelPart& part : model.parts)
        for (const uint32_t index : part.indices) seen.add(Vec3(to_view * part.vertices[index].position));
    const auto zoom = static_cast<float>(0.88 * span / std::max({seen.size().x, seen.size().y, 1e-6}));
    std::vector<Image> images;
    for (const ModelMaterial& material : model.materials) {
        Result<Image> image = read_model_image(material.image, material.image_bytes);
        images.push_back(image ? shrunk(*std::move(image), span) : Image());
    }

    std::vector<Color> colors(static_cast<size_t>(span) * span, Color(0));
    std::vector<float> nearness(colors.size(), std::numeric_limits<float>::lowest());
    for (const ModelPart& part : model.parts) {
        const ModelMaterial& material = model.materials[part.material];
        const Color tint = glm::convertSRGBToLinear(material.albedo);
        for (size_t k = 0; k < part.indices.size(); k += 3) {
            const ModelVertex &a = part.vertices[part.indices[k]], &b = part.vertices[part.indices[k + 1]],
                              &c = part.vertices[part.indices[k + 2]];
            const auto project = [&](const ModelVertex& vertex) {
                return (to_view * vertex.position - glm::vec3(seen.center())) * glm::vec3(zoom, -zoom, 1) +
                       span / 2.0f * glm::vec3(1, 1, 0);
            };
            const glm::vec3 p = project(a), q = project(b), r = project(c);
            const float area = cross_2d(q - p, r - p);
            if (area == 0) continue;
            const glm::ivec2 low = glm::max(glm::ivec2(glm::min(p, glm::min(q, r))), 0),
                             high = glm::min(glm::ivec2(glm::max(p, glm::max(q, r))), span - 1);
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    const glm::vec2 offset = glm::vec2(x, y) + 0.5f - glm::vec2(p);
                    const float u = cross_2d(offset, r - p) / area, v = cross_2d(q - p, offset) / area, w = 1 - u - v;
                    const float near = w * p.z + u * q.z + v * r.z;
                    if (u < 0 || v < 0 || w < 0 || near <= nearness[y * span + x]) continue;
                    const Color color = tint * (w * a.color + u * b.color + v * c.color) *
                                        texel(images[part.material], w * a.uv + u * b.uv + v * c.uv);
                    if ((material.cut_out || material.blended) &&
                        color.a < (material.cut_out ? material.alpha_threshold : 0.1f))
                        continue;
                    const glm::vec3 normal =
                        (w * a.normal + u * b.normal + v * c.normal) * (area > 0 && material.two_sided ? -1.0f : 1.0f);
                    const float light = material.unshaded ? 1 : 0.5f + 0.8f * std::max(glm::dot(normal, sun), 0.0f);
                    colors[y * span + x] = Color(glm::clamp(glm::vec3(color) * light, 0.0f, 1.0f), 1);
                    nearness[y * span + x] = near;
                }
            }
        }
    }

    Image portrait{{side, side}};
    for (int pixel = 0; pixel < side * side; ++pixel) {
        Color sum(0);
        for (int k = 0; k < samples * samples; ++k)
            sum += colors[(pixel / side * samples + k / samples) * span + pixel % side * samples + k % samples];
        const Color shown(glm::convertLinearToSRGB(glm::vec3(sum) / std::max(sum.a, 1.0f)),
                          sum.a / (samples * samples));
        for (int channel = 0; channel < 4; ++channel)
            portrait.pixels.push_back(static_cast<uint8_t>(shown[channel] * 255));
    }
    return portrait;
}

}  // namespace trowel
