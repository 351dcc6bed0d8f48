#include "engine/geometry/csg.h"

#include <algorithm>
#include <queue>

#include "engine/geometry/convex_hull.h"

namespace trowel {
namespace {

using Pieces = std::vector<Polygons>;

Blade blade_of(const Cutter& cutter, size_t face, Half front, Half back) {
    return {cutter.planes[face], front, back, cutter.shape, &cutter.shape->faces[face]};
}

Result<std::optional<Polygons>> common_part(const Polygons& brush, const Cutter& cutter, Half finish) {
    const std::optional<Polygons> none;
    if (!brush.bounds().touches(cutter.bounds.grown(-plane_tolerance))) return none;
    for (const Plane& plane : cutter.planes)
        if (side_of(brush, plane) == Where::front) return none;
    Polygons part = brush;
    for (size_t face = 0; face < cutter.planes.size(); ++face) {
        Result<Halves> halves = split_brush(part, blade_of(cutter, face, Half::dropped, finish));
        if (!halves) return halves.error();
        if (halves->where == Where::front) return none;
        if (halves->where == Where::both) part = std::move(halves->back);
    }
    return is_sliver(part, brush) ? none : std::optional(std::move(part));
}

double depth_beyond(const Polygons& brush, const Plane& plane) {
    double depth = 0;
    for (const Vec3& vertex : brush.vertices) depth = std::max(depth, plane.distance(vertex));
    return depth;
}

/// Higher ones cut first. Each side of the hole needs a piece of its own, and a plane that is no side of it comes last,
/// when as a rule it has nothing left to cut. Upright and then level planes keep the large pieces square.
int precedence(const Plane& plane, const Polygons& hole) {
    const auto on_plane = [&](const Vec3& vertex) { return std::abs(plane.distance(vertex)) < sliver_thickness; };
    if (std::ranges::count_if(hole.vertices, on_plane) < 3) return 0;
    const int axis = major_axis(plane.normal);
    return std::abs(plane.normal[axis]) < 1 - 1e-12 ? 1 : axis == up_axis ? 2 : 3;
}

/// Adds the parts of `brush` that lie around `hole`, its part in the cutter. Taking the deepest piece first makes
/// compact pieces round a curve, where going from side to side would make a fan of needles.
Status carve(const Polygons& brush, const Cutter& cutter, const Polygons& hole, Pieces& pieces) {
    Polygons rest = brush;
    std::priority_queue<std::tuple<int, double, size_t>> queue;
    for (size_t face = 0; face < cutter.planes.size(); ++face)
        if (const double depth = depth_beyond(rest, cutter.planes[face]); depth >= sliver_thickness)
            queue.emplace(precedence(cutter.planes[face], hole), depth, face);
    while (!queue.empty()) {
        const auto [rank, old_depth, face] = queue.top();
        queue.pop();
        // Depths only shrink, so each needs measuring again only when its turn seems to have come.
        if (const double depth = depth_beyond(rest, cutter.planes[face]); depth < old_depth) {
            if (depth >= sliver_thickness) queue.emplace(rank, depth, face);
            continue;
        }
        Result<Halves> halves = split_brush(rest, blade_of(cutter, face, Half::sound, Half::rough));
        if (!halves) return halves.error();
        if (halves->where != Where::both || is_sliver(halves->front, brush)) continue;
        pieces.push_back(std::move(halves->front));
        rest = std::move(halves->back);
    }
    return {};
}

/// The one plane of `a` that `b` reaches beyond, if there is just one.
const Plane* only_plane_crossed(const Cutter& a, const Cutter& b) {
    const Plane* crossed = nullptr;
    for (const Plane& plane : a.planes)
        if (depth_beyond(*b.shape, plane) > weld_tolerance && std::exchange(crossed, &plane)) return nullptr;
    return crossed;
}

/// Whether the two together are convex, and look the same wherever a face runs on from one to the other.
bool can_join(const Cutter& a, const Cutter& b) {
    if (!a.bounds.grown(weld_tolerance).touches(b.bounds)) return false;
    const Plane *from_a = only_plane_crossed(a, b), *from_b = from_a ? only_plane_crossed(b, a) : nullptr;
    if (!from_b || !from_a->coincides(from_b->flipped())) return false;
    for (size_t k = 0; k < a.planes.size(); ++k) {
        const Face& own = a.shape->faces[k];
        for (const Face& face : b.shape->faces)
            if (lies_in(*b.shape, face, a.planes[k]) &&
                (face.material != own.material || face.uv != own.uv || face.extras != own.extras))
                return false;
    }
    return true;
}

/// Takes back the cuts that later cutters have made needless.
void join_pieces(Pieces& pieces) {
    std::vector<Cutter> known(pieces.begin(), pieces.end());
    for (size_t grown = 0; grown < pieces.size(); ++grown) {
        for (size_t other = 0; other < grown; ++other) {
            if (pieces[other].faces.empty() || !can_join(known[grown], known[other])) continue;
            Result<Polygons> both = merge(std::array<const Polygons*, 2>{&pieces[other], &pieces[grown]});
            if (!both || thickness(*both) < sliver_thickness) continue;
            pieces[grown] = std::move(*both);
            known[grown] = Cutter(pieces[grown]);
            pieces[other] = {};
            other = SIZE_MAX;  // From the start again: it may fit others now.
        }
    }
    std::erase_if(pieces, [](const Polygons& piece) { return piece.faces.empty(); });
}

/// Whether the plane is square or parallel to all the others, as a box's sides and a prism's ends are.
bool is_square_to_all(const Plane& plane, std::span<const Plane> planes) {
    return std::ranges::all_of(planes, [&](const Plane& other) {
        const double cosine = std::abs(glm::dot(plane.normal, other.normal));
        return cosine < 1e-5 || cosine > 1 - 1e-10;
    });
}

/// The part of `rest` that is within the wall behind the face `own`, and nearer to that face than to any of `others`.
Result<std::optional<Polygons>> mitred_wall(const Polygons& rest, const Cutter& inner, size_t own,
                                            std::span<const size_t> others, Half finish) {
    const std::optional<Polygons> none;
    Result<Halves> halves = split_brush(rest, blade_of(inner, own, finish, Half::dropped));
    if (!halves) return halves.error();
    if (halves->where != Where::both) return none;
    Polygons wall = std::move(halves->front);
    for (const size_t other : others) {
        const Plane &mine = inner.planes[own], &theirs = inner.planes[other];
        const double length = glm::distance(theirs.normal, mine.normal);
        if (length < 1e-6) {
            if (other < own) return none;
            continue;
        }
        const Plane mitre{(theirs.normal - mine.normal) / length, (theirs.offset - mine.offset) / length};
        if (depth_beyond(wall, mitre) == 0) continue;
        Blade blade = blade_of(inner, own, Half::dropped, finish);
        blade.plane = mitre;
        halves = split_brush(wall, blade);
        if (!halves) return halves.error();
        if (halves->where == Where::front) return none;
        if (halves->where == Where::both) wall = std::move(halves->back);
    }
    return is_sliver(wall, rest) ? none : std::optional(std::move(wall));
}

/// What `make` gives with rough cuts, which are quick and nearly always do, else with sound ones.
Result<std::optional<Polygons>> soundly(const auto& make) {
    Result<std::optional<Polygons>> made = make(Half::rough);
    return made && (!*made || find_flaw(**made) == BrushFlaw::none) ? std::move(made) : make(Half::sound);
}

}  // namespace

Result<Polygons> merge(std::span<const Polygons* const> brushes) {
    std::vector<Vec3> corners;
    for (const Polygons* brush : brushes) corners.insert(corners.end(), brush->vertices.begin(), brush->vertices.end());
    return convex_hull(corners, brushes);
}

Result<std::optional<Pieces>> subtract(const Polygons& brush, std::span<const Cutter* const> cutters) {
    std::optional<Pieces> pieces;
    bool cut_again = false;
    for (const Cutter* cutter : cutters) {
        Pieces made;
        for (size_t k = pieces ? pieces->size() : 1; k-- > 0;) {
            const Polygons& piece = pieces ? (*pieces)[k] : brush;
            const Result<std::optional<Polygons>> hole = common_part(piece, *cutter, Half::rough);
            if (!hole) return hole.error();
            if (!*hole) continue;
            if (Status carved = carve(piece, *cutter, **hole, made); !carved) return carved.error();
            if (!pieces) {
                pieces.emplace();
            } else {
                cut_again = true;
                std::swap((*pieces)[k], pieces->back());
                pieces->pop_back();
            }
        }
        if (pieces) std::ranges::move(made, std::back_inserter(*pieces));
    }
    if (cut_again) join_pieces(*pieces);
    return pieces;
}

Result<std::optional<Polygons>> intersect(const Polygons& brush, const Cutter& other) {
    return soundly([&](Half finish) { return common_part(brush, other, finish); });
}

Result<Pieces> hollow(const Polygons& brush, double wall) {
    Cutter inner(brush);
    for (Plane& plane : inner.planes) plane.offset -= wall;
    const Result<std::optional<Polygons>> room = common_part(brush, inner, Half::rough);
    if (!room) return room.error();
    if (!*room) return Pieces();

    std::vector<size_t> square, slanted;
    for (size_t face = 0; face < inner.planes.size(); ++face)
        (is_square_to_all(inner.planes[face], inner.planes) ? square : slanted).push_back(face);
    std::ranges::stable_sort(square, {}, [&](size_t face) { return -std::abs(inner.planes[face].normal[up_axis]); });
    Pieces walls;
    Polygons rest = brush;
    for (const size_t face : square) {
        Result<Halves> halves = split_brush(rest, blade_of(inner, face, Half::sound, Half::sound));
        if (!halves) return halves.error();
        if (halves->where != Where::both) continue;
        walls.push_back(std::move(halves->front));
        rest = std::move(halves->back);
    }
    std::vector<size_t> others = slanted;
    for (const size_t face : slanted) {
        // A face's neighbours come first, since they leave little for the rest to cut.
        constexpr ptrdiff_t neighbours = 12;
        std::ranges::partial_sort(
            others, others.begin() + std::min(neighbours, std::ssize(others)), {}, [&](size_t other) {
                return std::pair(-glm::dot(inner.planes[other].normal, inner.planes[face].normal), other);
            });
        Result<std::optional<Polygons>> made =
            soundly([&](Half finish) { return mitred_wall(rest, inner, face, others, finish); });
        if (!made) return made.error();
        if (*made) walls.push_back(std::move(**made));
    }
    return walls;
}

}  // namespace trowel
