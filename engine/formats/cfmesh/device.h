#pragma once

// What the Cyber Fidget makes of a wireframe: its picture, pixel for pixel, and the C++ that an app includes.

#include <glm/vec2.hpp>

#include <bitset>

#include "engine/formats/cfmesh/cfmesh.h"

namespace trowel {

/// Angles are 0 to 255, of which 256 make a turn.
struct DevicePose {
    int yaw = 0, pitch = 0, roll = 0;
    int scale = 256;  ///< Up to 65535, where 256 is life size.
    int depth = 48;   ///< From the eye to the origin, up to 255. 0 turns perspective off.
    glm::ivec2 anchor{64, 32};
};

/// From "yaw,pitch,roll,scale,depth". Numbers left off the end keep their defaults.
Result<DevicePose> parse_pose(std::string_view text);

constexpr glm::ivec2 device_screen_size(128, 64);
/// By row from the top, then by X.
using DeviceScreen = std::array<std::bitset<device_screen_size.x>, device_screen_size.y>;

/// Nothing for a point that is too near the eye.
std::optional<glm::ivec2> device_pixel(glm::ivec3 point, const DevicePose& pose);
DeviceScreen device_screen(const Wireframe& wireframe, const DevicePose& pose);
/// The largest scale, up to life size, at which the model stays on the screen all through a turn of its yaw.
int fitting_scale(const Wireframe& wireframe, DevicePose pose);

/// The C++ name for a model of this name.
std::string device_identifier(std::string_view name);
/// Adds a note if the identifier had to differ from the rule's.
std::string device_header(const Wireframe& wireframe, Notes& notes);

}  // namespace trowel
