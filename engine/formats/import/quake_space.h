#pragma once

// How the coordinates, entities and names of .map and .vmf files, whose Z is up, become Trowel's. The axes are those of
// FuncGodot.

#include "engine/formats/import/source_text.h"
#include "engine/map/node.h"

namespace trowel {

inline Vec3 from_z_up(const Vec3& v) {
    return {v.y, v.z, v.x};
}

inline Vec3 from_z_up(const double* numbers) {
    return {numbers[1], numbers[2], numbers[0]};
}

inline Vec3 to_z_up(const Vec3& v) {
    return {v.z, v.x, v.y};
}

/// A node faces its -Z, and an entity of these formats its +X. This turns the `angles` key's pitch, yaw and roll into
/// the node's.
inline Vec3 node_angles(const Vec3& key) {
    return Vec3(-key.x, key.y + 180, -key.z) + 0.0;
}

inline Vec3 key_angles(const Vec3& node) {
    return Vec3(-node.x, glm::mod(node.y - 180, 360.0), -node.z) + 0.0;
}

/// Three numbers that read back exactly.
std::string vector_key(const Vec3& v);
std::optional<Vec3> vector_of(const Properties& keys, std::string_view key);

/// The last value of a key wins, and one that it replaces is noted.
void set_key(Properties& keys, std::string key, std::string value, Place where, Findings& findings);

/// Takes the class name out of `keys`, and a point entity's origin. The keys for angles stay, and go on deciding how it
/// faces. `where` is its place in the text.
Entity entity_from_keys(Properties keys, bool has_brushes, Place where, Findings& findings);

/// The projection whose texel is (u . point, v . point) + offset.
Projection projection_from_gradients(const Vec3& u, const Vec3& v, const Vec2& offset);

/// In UTF-8 and with forward slashes. Quick when it is the same as the last one.
Name material_name(std::string_view written);

}  // namespace trowel
