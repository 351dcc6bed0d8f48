#include "engine/formats/cfmesh/device.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/common.hpp>
#include <utf8proc.h>

#include <numbers>

#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr int focal_length = 110, near_limit = 8;

/// With 14 bits of fraction.
int sine(int angle) {
    return static_cast<int>(std::lround(16384 * std::sin((angle & 255) * std::numbers::pi / 128)));
}

// The device's shifts round down and its divisions toward zero, and its picture depends on both.
void turn(int& p, int& q, int angle) {
    const int s = sine(angle), c = sine(angle + 64);
    std::tie(p, q) = std::pair((p * c - q * s) >> 14, (p * s + q * c) >> 14);
}

bool on_screen(glm::ivec2 pixel) {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < device_screen_size.x && pixel.y < device_screen_size.y;
}

void draw_line(DeviceScreen& screen, glm::ivec2 from, glm::ivec2 to) {
    const int major = std::abs(to.y - from.y) > std::abs(to.x - from.x) ? 1 : 0, minor = 1 - major;
    if (from[major] > to[major]) std::swap(from, to);
    const int length = to[major] - from[major], rise = to[minor] - from[minor];
    for (int step = 0; step <= length; ++step) {
        glm::ivec2 pixel = from;
        pixel[major] += step;
        if (length > 0) pixel[minor] += (rise < 0 ? -1 : 1) * ((step * std::abs(rise) + (length - 1) / 2) / length);
        if (on_screen(pixel)) screen[pixel.y].set(pixel.x);
    }
}

/// C++20's keywords, and the other lower-case names that the header uses or that GCC defines as macros.
bool is_reserved(std::string_view identifier) {
    constexpr std::string_view words =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
        " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
        " default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto if"
        " inline int int8_t linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
        " protected public register reinterpret_cast requires return short signed sizeof static static_assert"
        " static_cast struct switch template this thread_local throw true try typedef typeid typename typeof uint8_t"
        " uint16_t union unix unsigned using virtual void volatile wchar_t while xor xor_eq ";
    return words.find(fmt::format(" {} ", identifier)) != std::string_view::npos;
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\' || letter == '?') literal += '\\';
        literal += byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, letter);
    }
    return literal + '"';
}

}  // namespace

Result<DevicePose> parse_pose(std::string_view text) {
    DevicePose pose;
    const std::array<std::tuple<const char*, int*, int>, 5> fields = {{{"yaw", &pose.yaw, 255},
                                                                       {"pitch", &pose.pitch, 255},
                                                                       {"roll", &pose.roll, 255},
                                                                       {"scale", &pose.scale, 65535},
                                                                       {"depth", &pose.depth, 255}}};
    for (const auto& [name, field, most] : fields) {
        const std::string_view word = text.substr(0, text.find(','));
        const std::optional<double> value = parse_number(word);
        if (!value || *value != std::floor(*value) || *value < 0 || *value > most)
            return Error{
                fmt::format("the pose's {} is \"{}\", but should be a whole number from 0 to {}", name, word, most)};
        *field = static_cast<int>(*value);
        if (word.size() == text.size()) return pose;
        text.remove_prefix(word.size() + 1);
    }
    return Error{"a pose has five numbers at most: yaw,pitch,roll,scale,depth"};
}

std::optional<glm::ivec2> device_pixel(glm::ivec3 point, const DevicePose& pose) {
    turn(point.x, point.z, pose.yaw);
    turn(point.y, point.z, pose.pitch);
    turn(point.x, point.y, pose.roll);
    point = (point * pose.scale) >> 8;
    glm::ivec2 offset(point);
    if (pose.depth > 0) {
        if (point.z + pose.depth < near_limit) return std::nullopt;
        offset = offset * focal_length / (point.z + pose.depth);
    }
    return glm::clamp(pose.anchor + glm::ivec2(offset.x, -offset.y), -1024, 1023);
}

DeviceScreen device_screen(const Wireframe& wireframe, const DevicePose& pose) {
    DeviceScreen screen;
    for (const auto& [from, to] : wireframe.lines) {
        const auto start = device_pixel(wireframe.points[from], pose), end = device_pixel(wireframe.points[to], pose);
        if (start && end) draw_line(screen, *start, *end);
    }
    return screen;
}

int fitting_scale(const Wireframe& wireframe, DevicePose pose) {
    pose.scale = DevicePose().scale;
    for (pose.yaw = 0; pose.yaw < 256; pose.yaw += 4)
        for (const glm::ivec3& point : wireframe.points)
            while (pose.scale > 1 && !on_screen(device_pixel(point, pose).value_or(device_screen_size))) --pose.scale;
    return pose.scale;
}

std::string device_identifier(std::string_view name) {
    utf8proc_uint8_t* bare = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &bare,
                                   static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK));
    std::string letters(bare, bare + std::max<utf8proc_ssize_t>(size, 0));
    std::free(bare);
    for (char& letter : letters) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
        if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9')) letter = ' ';
    }
    const std::string identifier = fmt::format("{}", fmt::join(split(letters, " "), "_"));
    return identifier.empty() ? "model" : identifier[0] <= '9' ? "_" + identifier : identifier;
}

std::string device_header(const Wireframe& wireframe, Notes& notes) {
    const std::string name = wireframe.meta_text("name");
    std::string id = device_identifier(name);
    if (is_reserved(id)) {
        notes.push_back(
            {.text = fmt::format("{0} is a keyword or reserved in C++, so the model is {0}_model there", id)});
        id += "_model";
    }
    std::string guard = "CF_GFX_" + id + "_H";
    for (char& letter : guard)
        if (letter >= 'a') letter -= 'a' - 'A';

    std::string points, lines;
    for (const glm::ivec3& point : wireframe.points)
        points += fmt::format("    {{{}, {}, {}}},\n", point.x, point.y, point.z);
    for (const auto& [from, to] : wireframe.lines) lines += fmt::format("    {{{}, {}}},\n", from, to);
    std::string text =
        fmt::format("#ifndef {0}\n#define {0}\n\n#include \"cf_gfx.h\"\n\nnamespace cf::gfx::{1} {{\n\n", guard, id);
    // C++ has no empty arrays.
    if (!points.empty())
        text += fmt::format("inline constexpr MeshVertex {}_verts[] PROGMEM = {{\n{}}};\n", id, points);
    if (!lines.empty()) text += fmt::format("inline constexpr uint8_t {}_edges[][2] PROGMEM = {{\n{}}};\n", id, lines);
    return text + fmt::format("inline constexpr Mesh {} PROGMEM = {{{}, {}, {}, {}, {}}};\n\n}}\n\n#endif\n", id,
                              string_literal(name), points.empty() ? "nullptr" : id + "_verts", wireframe.points.size(),
                              lines.empty() ? "nullptr" : id + "_edges", wireframe.lines.size());
}

}  // namespace trowel
