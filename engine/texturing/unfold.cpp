#include "engine/texturing/unfold.h"

#include <algorithm>
#include <deque>

#include "engine/texturing/fit.h"
#include "engine/texturing/wrap.h"

namespace trowel {
namespace {

/// Of a face with more edges, only some are tried as a side of its rectangle.
constexpr uint32_t most_tried_edges = 64;

Projection upright_on(const Vec3& normal, const Vec3& ahead) {
    if (std::abs(normal.y) < 1 - 1e-9) return flat_on(normal);
    const int axis = std::abs(ahead.x) > std::abs(ahead.z) ? 0 : 2;
    // Looking up at a ceiling, what is far ahead is low in the view.
    const Vec3 down = unit_axis(axis) * (ahead[axis] > 0 ? -1.0 : 1.0) * std::round(normal.y);
    return {.u_axis = glm::cross(normal, down), .v_axis = down};
}

class Unfolder {
public:
    Unfolder(std::span<const TexturedFace> faces, const Vec3& ahead)
        : faces_(faces), adjacency_(faces), flat_(faces.size()), placed_(faces.size()) {
        planes_.reserve(faces.size());
        for (const TexturedFace& on : faces) planes_.push_back(Plane::through(on.shape.center(on.face), on.normal()));
        // Starting from walls is what keeps them upright.
        for (const bool walls_only : {true, false})
            for (size_t k = 0; k < faces.size(); ++k)
                if (!placed_[k] && (!walls_only || major_axis(planes_[k].normal) != up_axis))
                    grow_island(k, upright_on(planes_[k].normal, ahead));
    }

    /// Puts the islands in rows.
    std::vector<Projection> packed() {
        double area = 0, widest = 0;
        for (const Island& island : islands_) {
            area += island.box.size().x * island.box.size().y;
            widest = std::max(widest, island.box.size().x);
        }
        const double width = std::max(widest, 1.3 * std::sqrt(area)), gap = 0.1 * std::sqrt(area / islands_.size());
        Vec2 at(0);
        double bottom = 0;
        for (const Island& island : islands_) {
            if (at.x > 0 && at.x + island.box.size().x > width) at = {0, bottom + gap};
            for (const Piece& piece : island.pieces) flat_[piece.face].offset += at - island.box.min;
            bottom = std::max(bottom, at.y + island.box.size().y);
            at.x += island.box.size().x + gap;
        }
        return std::move(flat_);
    }

private:
    struct Piece {
        size_t face;
        std::vector<Vec2> outline;
        TexelBox box;
        Vec2 center;
    };
    struct Island {
        std::vector<Piece> pieces;
        TexelBox box;
    };
    struct Hinge {
        size_t from, to;
    };

    Piece piece_of(size_t face, const Projection& flat) const {
        const TexturedFace& on = faces_[face];
        Piece piece{face, outline_under(flat, on), {}, flat.texel(on.shape.center(on.face))};
        for (const Vec2& corner : piece.outline) piece.box.add(corner);
        return piece;
    }

    static bool overlap(const Piece& a, const Piece& b) {
        const Vec2 common = glm::min(a.box.max, b.box.max) - glm::max(a.box.min, b.box.min);
        if (common.x < 1e-3 || common.y < 1e-3) return false;
        const auto pokes = [](const Piece& from, const Piece& into) {
            return encloses(into.outline, from.center) || std::ranges::any_of(from.outline, [&](const Vec2& corner) {
                       return encloses(into.outline, glm::mix(corner, from.center, 0.05));
                   });
        };
        return pokes(a, b) || pokes(b, a);
    }

    /// Places the face, and those in its plane that there is room for.
    void place_plane(size_t face, const Projection& flat) {
        Island& island = islands_.back();
        const auto try_to_place = [&](size_t index) {
            Piece piece = piece_of(index, flat);
            if (std::ranges::any_of(island.pieces, [&](const Piece& other) { return overlap(piece, other); }))
                return false;
            placed_[index] = true;
            flat_[index] = flat;
            island.box.add(piece.box);
            island.pieces.push_back(std::move(piece));
            std::vector joins(adjacency_.of(index).begin(), adjacency_.of(index).end());
            std::ranges::sort(joins, {}, &Adjacency::Join::face);
            for (const Adjacency::Join& join : joins) {
                const auto [from, to] = adjacency_.side_of(adjacency_.edges()[join.edge]);
                const Vec2 run = glm::abs(flat.texel(to) - flat.texel(from));
                (run.y > run.x ? sideways_ : others_).push_back({index, join.face});
            }
            return true;
        };
        if (!try_to_place(face)) return;
        for (size_t k = 0; k < faces_.size(); ++k)
            if (!placed_[k] && planes_[k].coincides(planes_[face])) try_to_place(k);
    }

    void grow_island(size_t first, const Projection& flat) {
        islands_.emplace_back();
        place_plane(first, flat);
        while (!sideways_.empty() || !others_.empty()) {
            std::deque<Hinge>& queue = sideways_.empty() ? others_ : sideways_;
            const auto [from, to] = queue.front();
            queue.pop_front();
            if (placed_[to] || glm::dot(planes_[from].normal, planes_[to].normal) < -0.999) continue;
            const Face laid = faces_[from].projected(flat_[from]);
            place_plane(to, wrapped({faces_[from].shape, laid}, faces_[to]));
        }
    }

    std::span<const TexturedFace> faces_;
    const Adjacency adjacency_;
    std::vector<Plane> planes_;
    std::vector<Projection> flat_;
    std::vector<bool> placed_;
    std::vector<Island> islands_;
    std::deque<Hinge> sideways_, others_;
};

}  // namespace

FaceRectangle FaceRectangle::around(const TexturedFace& on) {
    const Vec3 normal = on.normal();
    const auto along = [&](const Vec3& right, const Vec3& down) {
        FaceRectangle rectangle{right, down, {}};
        for (const uint32_t index : on.shape.indices_of(on.face))
            rectangle.box.add(rectangle.flat(on.shape.vertices[index]));
        return rectangle;
    };
    const auto area = [](const FaceRectangle& rectangle) { return rectangle.box.size().x * rectangle.box.size().y; };
    const Projection upright = flat_on(normal);
    const FaceRectangle level = along(upright.u_axis, upright.v_axis);
    FaceRectangle best = level;
    for (uint32_t k = 0; k < on.face.count; k += 1 + on.face.count / most_tried_edges) {
        Vec2 way = level.flat(on.shape.corner(on.face, (k + 1) % on.face.count) - on.shape.corner(on.face, k));
        if (std::abs(way.y) > std::abs(way.x)) way = {way.y, -way.x};
        if (std::abs(way.y) <= 1e-9 * std::abs(way.x)) continue;
        way = glm::normalize(way.x < 0 ? -way : way);
        const FaceRectangle tried =
            along(level.right * way.x + level.down * way.y, level.down * way.x - level.right * way.y);
        if (area(tried) < area(best) * (1 - 1e-6)) best = tried;
    }
    return best;
}

FaceRectangle FaceRectangle::turned(int quarters) const {
    switch (quarters & 3) {
        case 1: return {down, -right, {{box.min.y, -box.max.x}, {box.max.y, -box.min.x}}};
        case 2: return {-right, -down, {-box.max, -box.min}};
        case 3: return {-down, right, {{-box.max.y, box.min.x}, {-box.min.y, box.max.x}}};
        default: return *this;
    }
}

bool encloses(std::span<const Vec2> outline, const Vec2& point) {
    bool inside = false;
    for (size_t k = 0; k < outline.size(); ++k) {
        const Vec2 a = outline[k] - point, b = outline[(k + 1) % outline.size()] - point;
        if ((a.y > 0) != (b.y > 0) && a.x + (b.x - a.x) * a.y / (a.y - b.y) > 0) inside = !inside;
    }
    return inside;
}

std::vector<Vec2> outline_under(const Projection& projection, const TexturedFace& on) {
    std::vector<Vec2> outline(on.face.count);
    for (uint32_t k = 0; k < on.face.count; ++k) outline[k] = projection.texel(on.shape.corner(on.face, k));
    return outline;
}

std::vector<Projection> unfold(std::span<const TexturedFace> faces, const Vec3& ahead) {
    return faces.empty() ? std::vector<Projection>() : Unfolder(faces, ahead).packed();
}

}  // namespace trowel
