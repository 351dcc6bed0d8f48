#include "engine/project/height_image.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <stb/stb_image.h>

#include <cmath>
#include <memory>

#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

Result<HeightImage> read_raw(const Path& file) {
    if (std::error_code error;
        std::filesystem::file_size(file, error) > uintmax_t{2} * max_image_side * max_image_side && !error)
        return Error{fmt::format("{}: it is past the limit of {} pixels a side", file.string(), max_image_side)};
    const Result<std::string> bytes = read_file(file);
    if (!bytes) return bytes.error();
    const auto side = static_cast<size_t>(std::sqrt(static_cast<double>(bytes->size()) / 2));
    if (2 * side * side != bytes->size())
        return Error{fmt::format("{}: its {} bytes are not a square of 16-bit heights", file.string(), bytes->size())};
    HeightImage image{glm::ivec2(static_cast<int>(side)), std::vector<uint16_t>(side * side)};
    for (size_t k = 0; k < image.levels.size(); ++k)
        image.levels[k] = static_cast<uint8_t>((*bytes)[2 * k]) | static_cast<uint8_t>((*bytes)[2 * k + 1]) << 8;
    return image;
}

Result<HeightImage> read_picture(const Path& file) {
    if (const Result<glm::ivec2> size = read_image_size(file); !size) return size.error();
    HeightImage image;
    const std::unique_ptr<stbi_us, void (*)(void*)> levels(
        stbi_load_16(file.string().c_str(), &image.size.x, &image.size.y, nullptr, 1), stbi_image_free);
    if (!levels) return Error{fmt::format("{}: the image is damaged: {}", file.string(), stbi_failure_reason())};
    image.levels.assign(levels.get(), levels.get() + static_cast<size_t>(image.size.x) * image.size.y);
    return image;
}

}  // namespace

double HeightImage::level_at(const glm::dvec2& at) const {
    const glm::dvec2 place = at * glm::dvec2(size - 1);
    const glm::ivec2 low = glm::min(glm::ivec2(place), size - 2);
    const auto row = [&](int y) {
        const uint16_t* pixel = &levels[static_cast<size_t>(y) * size.x + low.x];
        return std::lerp(pixel[0], pixel[1], place.x - low.x);
    };
    return std::lerp(row(low.y), row(low.y + 1), place.y - low.y) / 65535;
}

Result<HeightImage> read_height_image(const Path& file) {
    const std::string extension = extension_of(file);
    Result<HeightImage> image = within_memory(
        file, [&] { return extension == ".r16" || extension == ".raw" ? read_raw(file) : read_picture(file); });
    if (image && std::min(image->size.x, image->size.y) < 2)
        return Error{file.string() + ": a height image needs at least 2 pixels a side"};
    return image;
}

}  // namespace trowel
