#pragma once

// The second step of every export: the triangles that the game draws, gathered by how they look.

#include "engine/export/level.h"
#include "engine/surfaces/mesher.h"

namespace trowel {

/// Everything that decides which material a triangle needs.
struct GameLook {
    Name material;
    Blend blend;
    bool decal = false;
    const Terrain* terrain = nullptr;  ///< Whose layers are mixed. It belongs to the level.

    bool operator==(const GameLook&) const = default;
};

struct GameVertex {
    glm::vec3 position;  ///< Metres.
    glm::vec3 normal;
    glm::vec4 tangent;  ///< Along u and across the normal; w is the sign that makes the bitangent point up the image.
    glm::vec2 uv;       ///< Repeats, from the image's top left corner.
    Color color;        ///< As the mesher gives it.
};

/// A run of vertices that no other triangles share: a face, or a tile of terrain.
struct Patch {
    uint32_t first = 0, count = 0;
    glm::vec3 normal;  ///< Seen along this, it does not overlap itself.
    uint32_t piece = 0, part = 0;
};

/// Triangles are counter-clockwise from the front.
struct GameBatch {
    GameLook look;
    std::vector<GameVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<Patch> patches;
    bool tinted = false;  ///< Some vertex is not white.
};

/// Some or all of a piece.
struct Portion {
    uint32_t piece = 0;
    Parts parts;
};

std::vector<Portion> whole_pieces(const LevelEntity& entity);

enum class Mixing {
    kept,
    first_material,  ///< For formats that cannot mix: blends and terrain join the batch of their first material.
};

/// One batch for each look, in order of first use, without tool faces and hidden faces. Positions are relative to
/// `origin`, which is in map units.
std::vector<GameBatch> make_batches(const Level& level, std::span<const Portion> portions, const Vec3& origin,
                                    Mixing mixing);

/// The world or a brush entity, for formats that hold plain meshes.
struct PlainObject {
    std::string name;
    std::vector<GameBatch> batches;
};

/// Those that draw anything, in world coordinates.
std::vector<PlainObject> plain_objects(const Level& level);

}  // namespace trowel
