#pragma once

// What the mesh operations build their results with.

#include <unordered_map>

#include "engine/modelling/operations.h"

namespace trowel {

struct FaceCorner {
    uint32_t vertex = 0;
    glm::vec2 uv{0};
    Color color{1, 1, 1, 0};
};
using CornerRing = std::vector<FaceCorner>;

/// What a face is made of, and whether its corners' UVs and colours count.
struct CornerLook {
    Face face;
    bool mapped = false, painted = false;

    static CornerLook of(const Face& face);
};

/// A face's look along one of its edges, from which a new face carries it on.
struct Hem {
    CornerLook look;
    Vec3 normal, a, b;
    Vec2 uv_a, uv_b;
    Vec2 uv_inward;  ///< The change in a unit's distance to the left of the edge.
    Color color_a, color_b;

    Vec2 uv_at(const Vec3& place) const;
    Color color_at(const Vec3& place) const;
    /// The same look along another line of the face.
    Hem moved_to(const Vec3& new_a, const Vec3& new_b) const;
};

/// What `Remesher::finish` demands of a mesh that was closed.
enum class Stays { solid, hollow, anything };

/// Starts with the old mesh's vertices and no faces. Faces need only meet by place: it is their vertices that say
/// whether an edge is hard.
class Remesher {
public:
    explicit Remesher(const Topology& mesh);

    const Topology& old;

    const Vec3& place(uint32_t vertex) const { return shape_.vertices[vertex]; }
    const Vec3& place(const FaceCorner& corner) const { return place(corner.vertex); }
    uint32_t add_vertex(const Vec3& place);
    /// The vertex at `place` that stems from the old vertices `a` and `b`. Faces that shared those share this.
    uint32_t vertex_from(uint32_t a, uint32_t b, const Vec3& place);

    FaceCorner corner(uint32_t side) const;
    CornerRing ring(uint32_t face) const;
    /// The corner of `side` with its UV and colour, in another place.
    FaceCorner moved(uint32_t side, const Vec3& place);
    /// At `place`, with the UV and colour that are `share` of the way along `side`.
    FaceCorner along(uint32_t side, double share, const Vec3& place);
    /// With the UV and colour that the old face has at the vertex's place.
    FaceCorner within(uint32_t face, uint32_t vertex);
    /// The corner of `side`, slid over its face's picture to `place`.
    FaceCorner slid(uint32_t side, const Vec3& place);
    Hem hem(uint32_t side) const;
    /// From the face on the other side of the edge, if there is one.
    Hem hem_beyond(uint32_t side) const { return hem(old.twin(side) == Topology::none ? side : old.twin(side)); }

    void keep(uint32_t face, bool selects = false);
    /// Corners in a row that coincide become one, and a face with under three is left out.
    void add(CornerLook look, CornerRing ring, bool selects = false);
    void add_piece(uint32_t face, CornerRing ring, bool selects = false) {
        add(CornerLook::of(old.shape.faces[face]), std::move(ring), selects);
    }
    /// The same, but returns false if the piece lies the other way round or crosses itself.
    bool add_shrunk(uint32_t face, CornerRing ring, bool selects = false);
    /// Returns the new face's look along the same line.
    Hem add_beside(Hem hem, std::span<const uint32_t> vertices, bool selects = false);
    void select_edge(const Vec3& a, const Vec3& b);
    void select_point(const Vec3& place) { selected_.corners.push_back(place); }

    /// Fails if a new face has no area, or if a closed mesh has been opened or turned inside out.
    Result<Remeshed> finish(Stays stays = Stays::solid);
    /// Without those checks.
    Polygons take_shape() { return without_loose_vertices(std::move(shape_)); }

private:
    struct Stem {
        uint32_t a, b;
        Vec3 place;
        bool operator==(const Stem&) const = default;
    };
    struct StemHash {
        size_t operator()(const Stem& stem) const;
    };

    /// One of the vertices that stem from the same `a`.
    struct Offshoot {
        uint32_t b, vertex, next;
    };

    void select_last();

    Polygons shape_;
    ComponentPlaces selected_;
    std::vector<bool> selected_vertices_;
    // Faces come in the order of their vertices, so short lists by vertex stay in the cache where a hash table would
    // not.
    std::vector<uint32_t> first_offshoots_;
    std::vector<Offshoot> offshoots_;
    std::unordered_map<Stem, uint32_t, StemHash> stems_;  ///< Those that the lists have no room for.
    bool lacks_area_ = false;
    std::vector<uint32_t> indices_;
    Polygons hem_shape_;
    uint32_t triangulated_ = Topology::none;  ///< The face that `triangles_` belong to.
    std::vector<uint32_t> triangles_;
    size_t last_triangle_ = 0;
};

/// Fails if `old` was closed and `shape` is open, flat or inside out.
Status check_solid(const Topology& old, const Polygons& shape, Stays stays);
Status check_face_count(size_t count);

/// Whether each face is among the chosen.
std::vector<bool> face_marks(const Topology& mesh, const Components& chosen);

/// Newell's normal of a ring of places.
Vec3 area_normal_of(std::span<const Vec3> places);

/// Of length 1, or 0 if `v` has none.
inline Vec3 direction_of(const Vec3& v) {
    return v / std::max(glm::length(v), 1e-30);
}

/// The unit vector from `side` into its face.
inline Vec3 inward_from(const Topology& mesh, uint32_t side) {
    return direction_of(glm::cross(mesh.normal(mesh.face_of(side)), mesh.run(side)));
}

/// Where a point goes when the two edges that bound `sector`, a run of the sides of its fan, move `width` into it.
Vec3 inset_point(const Topology& mesh, std::span<const uint32_t> sector, double width);

}  // namespace trowel
