#pragma once

// The one mesher. The viewport, picking and every export take their triangles from here.

#include "engine/map/header.h"
#include "engine/project/project.h"

namespace trowel {

class Smoothing;

struct SurfaceVertex {
    Vec3 position;
    Vec2 uv;  ///< In the unit that its surface's mapping says.
    glm::vec3 normal;
    Color color;  ///< Alpha is the blend weight. On terrain, the four layers' weights, not yet normalised.
};

enum class Mapping : uint8_t {
    texels,   ///< Divide by the texture size for the final UV, so that meshing never waits for an image.
    repeats,  ///< Final already.
    terrain,  ///< Projected three ways from the position; `uv` is the projection from above, in map units.
    marker,   ///< An editor's stand-in in a plain colour, which the game does not get.
};

/// The second material of a face, mixed in by vertex alpha.
struct Blend {
    Name material;  ///< Empty: the face is no blend.
    float uv_scale = 1;
    float detile = 0;
    float detile_sharpen = 0.5f;

    /// Within the format's ranges, and with default numbers if it has no material.
    Blend clamped() const;
    bool operator==(const Blend&) const = default;
};

/// The face `props` that hold its numbers.
constexpr std::array<std::pair<const char*, float Blend::*>, 3> blend_numbers = {
    {{"blend_uv_scale", &Blend::uv_scale},
     {"blend_detile", &Blend::detile},
     {"blend_detile_sharpen", &Blend::detile_sharpen}}};

bool is_blend(const Face& face);
Blend blend_of(const Face& face);

/// The colour and blend weight of a corner that has none of its own.
constexpr Color unpainted(1, 1, 1, 0);

/// The triangles of one face, or of one tile of terrain.
struct Surface {
    uint32_t part = 0;  ///< The face's index in its node, or the tile's.
    uint32_t first_vertex = 0, vertex_count = 0;
    uint32_t first_index = 0, index_count = 0;
    Mapping mapping = Mapping::texels;
    bool is_polygon = true;  ///< Its vertices are its outline, in order. Otherwise they are a grid.
    bool decal = false;
    uint32_t columns = 0;  ///< Vertices in each row of a grid.
    Name material;         ///< On terrain, the first layer's.
    Blend blend;
    glm::vec4 tangent{1, 0, 0, 1};
};

/// Triangles are counter-clockwise from the front, and index `vertices` as a whole.
struct Surfaces {
    std::vector<SurfaceVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<Surface> surfaces;

    void clear();
    /// The surface holds what is added until it is ended.
    Surface& begin_surface(uint32_t part);
    void end_surface();
    void add_triangle(uint32_t a, uint32_t b, uint32_t c) {
        indices.push_back(a);
        indices.push_back(b);
        indices.push_back(c);
    }
    std::span<const SurfaceVertex> vertices_of(const Surface& surface) const {
        return std::span(vertices).subspan(surface.first_vertex, surface.vertex_count);
    }
    std::span<const uint32_t> indices_of(const Surface& surface) const {
        return std::span(indices).subspan(surface.first_index, surface.index_count);
    }
};

/// A node is meshed in parts, so that a large one can be searched or drawn in pieces: faces, or tiles of terrain.
struct Parts {
    uint32_t first = 0;
    uint32_t count = ~0u;
    bool smooth = true;  ///< False skips smoothing, which looks at the whole mesh, where only positions matter.
    bool bases = false;  ///< A displaced brush gives its plain faces instead.
    const Smoothing* smoothing = nullptr;  ///< The mesh's, if the caller keeps it, which spares that look.
};

uint32_t part_count(const Node& node);

/// Appends what a brush, mesh or terrain draws, tool faces included. `header` gives the map's texture settings.
void mesh_node(const Node& node, const MapHeader& header, Surfaces& out, Parts parts = {});

/// Texels a repeat: the map's own setting for the material, else `material_size`.
Vec2 texture_size(const MapHeader& header, Name material, const Vec2& material_size);

}  // namespace trowel
