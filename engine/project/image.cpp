#include "engine/project/image.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <memory>

#include "engine/core/limits.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

Error unreadable(const Path& file) {
    return {
        fmt::format("{}: cannot be read as a PNG, JPEG, TGA or BMP image: {}", file.string(), stbi_failure_reason())};
}

Result<Image> with_pixels(Image image, const stbi_uc* pixels, const Path& file) {
    return within_memory(file, [&]() -> Result<Image> {
        image.pixels.assign(pixels, pixels + size_t{4} * image.size.x * image.size.y);
        return std::move(image);
    });
}

}  // namespace

Result<glm::ivec2> read_image_size(const Path& file) {
    // Also keeps the library from waiting on a pipe or a device.
    std::error_code error;
    const uintmax_t bytes = std::filesystem::file_size(file, error);
    if (error) return Error{file.string() + ": there is no such image"};
    if (bytes > limits::image_mebibytes << 20)
        return Error{fmt::format("{}: it is past the limit of {}", file.string(), mebibytes(limits::image_mebibytes))};
    glm::ivec2 size;
    if (!stbi_info(file.string().c_str(), &size.x, &size.y, nullptr)) return unreadable(file);
    size = glm::abs(glm::max(size, -std::numeric_limits<int>::max()));  // A top-down BMP has a negative height.
    if (size.x > max_image_side || size.y > max_image_side)
        return Error{
            fmt::format("{}: {} x {} pixels is past the limit of {}", file.string(), size.x, size.y, max_image_side)};
    return size;
}

Result<Image> read_image(const Path& file) {
    if (const auto size = read_image_size(file); !size) return size.error();
    Image image;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load(file.string().c_str(), &image.size.x, &image.size.y, nullptr, 4), stbi_image_free);
    if (!pixels) return unreadable(file);
    return with_pixels(std::move(image), pixels.get(), file);
}

Result<Image> decode_image(std::string_view bytes) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(bytes.size());
    Image image;
    const bool fits = stbi_info_from_memory(data, size, &image.size.x, &image.size.y, nullptr) &&
                      std::max<int64_t>(image.size.x, std::abs(int64_t{image.size.y})) <= max_image_side;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        fits ? stbi_load_from_memory(data, size, &image.size.x, &image.size.y, nullptr, 4) : nullptr, stbi_image_free);
    if (!pixels) return Error{fmt::format("it is not a PNG or JPEG image of up to {} pixels a side", max_image_side)};
    return with_pixels(std::move(image), pixels.get(), "the image");
}

Result<std::string> encode_png(const Image& image) {
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
    };
    if (!stbi_write_png_to_func(append, &png, image.size.x, image.size.y, 4, image.pixels.data(), 0))
        return Error{"the image cannot be encoded"};
    return png;
}

Status write_png(const Image& image, const Path& file) {
    const Result<std::string> png = encode_png(image);
    return png ? write_file(file, *png) : Error{file.string() + ": " + png.error().message};
}

Image shrunk(Image image, int side) {
    while (image.size.x > side || image.size.y > side) {
        Image half{.size = glm::max(image.size / 2, 1)};
        half.pixels.resize(size_t{4} * half.size.x * half.size.y);
        const size_t right = image.size.x > 1 ? 4 : 0, down = image.size.y > 1 ? 4 * image.size.x : 0;
        uint8_t* to = half.pixels.data();
        for (int y = 0; y < half.size.y; ++y) {
            for (int x = 0; x < half.size.x; ++x) {
                const uint8_t* from = &image.pixels[2 * (y * down + x * right)];
                for (int channel = 0; channel < 4; ++channel, ++from)
                    *to++ = static_cast<uint8_t>((from[0] + from[right] + from[down] + from[down + right] + 2) / 4);
            }
        }
        image = std::move(half);
    }
    return image;
}

}  // namespace trowel
