#pragma once

#include "engine/document/document.h"

namespace trowel {

class CommandTable;

/// The rectangle that a decal fills.
struct DecalFrame {
    Vec3 center{0};
    Vec3 right{1, 0, 0}, up{0, 1, 0};  ///< Of length 1, and square to each other.
    Vec2 size{32};

    /// One that stands upright on a wall. On a floor or ceiling, its right is the world's axis nearest `across`.
    static DecalFrame on(const Vec3& point, const Vec3& normal, const Vec2& size, const Vec3& across = unit_axis(0));
    Vec3 normal() const { return glm::cross(right, up); }
    /// -1 to 1 each way.
    Vec3 point(const Vec2& at) const { return center + (right * at.x * size.x + up * at.y * size.y) / 2.0; }
    /// Counter-clockwise from the bottom left.
    std::array<Vec3, 4> corners() const { return {point({-1, -1}), point({1, -1}), point({1, 1}), point({-1, 1})}; }
    /// Counter-clockwise about its normal.
    DecalFrame turned(double degrees) const;
};

/// Around a decal mesh, along its first edge. Nothing for any other node.
std::optional<DecalFrame> decal_frame(const Node& node);

/// A new decal's size: a metre on its shorter side, in the proportions of `tile`.
Vec2 decal_size(const Project& project, const Vec2& tile);

/// Adds and selects a decal that shows the material once. It joins `wall`'s entity, if that has one, to move with it.
Result<Step> add_decal_step(const Document& document, Name material, const DecalFrame& frame, NodeRef wall = root);

/// Moves, turns and sizes a decal to fill `frame`. Its picture goes along.
Result<Step> fit_decal_step(const Map& map, NodeRef decal, const DecalFrame& frame);

void add_decal_commands(CommandTable& table);

}  // namespace trowel
