#include "engine/geometry/split.h"

#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/geometry/convex_hull.h"

namespace trowel {
namespace {

constexpr uint32_t unused = ~0u;

struct Attempt {
    double tolerance;  ///< A corner this close to the plane serves both halves.
    bool mends;        ///< A flawed half is replaced by the hull of its corners.
};

/// The first makes no new corner within welding distance of an old one, and nearly always does. The second makes no
/// face that is too small to have a plane. The third is for small parts of slightly bent faces, which can point well
/// away from the rest.
constexpr Attempt attempts[] = {
    {2 * weld_tolerance, false}, {0.8 * flatness_tolerance, false}, {2 * weld_tolerance, true}};

/// The least and greatest distances of the corners.
Vec2 reach_of(const Polygons& brush, const Plane& plane) {
    Vec2 reach(infinity, -infinity);
    for (const Vec3& vertex : brush.vertices) {
        const double distance = plane.distance(vertex);
        reach = {std::min(reach.x, distance), std::max(reach.y, distance)};
    }
    return reach;
}

bool is_painted(const Face& face) {
    return face.extras && face.extras->colors.size() == face.count;
}

/// `look` with these corner colours, which may be none.
Face painted(Face look, std::vector<Color> colors) {
    if (!look.extras || look.extras->colors == colors) return look;
    auto extras = std::make_shared<FaceExtras>(*look.extras);
    extras->colors = std::move(colors);
    look.extras = std::move(extras);
    return look;
}

const Face& most_parallel_face(const Polygons& brush, const Vec3& normal) {
    return *std::ranges::max_element(brush.faces, {}, [&](const Face& face) {
        const Vec3 area = brush.area_normal(face);
        return has_area(area) ? glm::dot(area, normal) / glm::length(area) : -infinity;
    });
}

/// Builds the halves of one brush. It follows the brush's own edges, so they are closed whatever rounding does.
class Splitter {
public:
    Splitter(const Polygons& brush, const Plane& plane, double tolerance) : brush_(brush), plane_(plane) {
        heights_.reserve(brush.vertices.size());
        for (const Vec3& vertex : brush.vertices) {
            const double height = plane.distance(vertex);
            heights_.push_back(std::abs(height) <= tolerance ? 0 : height);
        }
    }

    /// The half in front if `sign` is 1, or behind if it is -1, with a last face that has no look yet.
    Polygons half(double sign) {
        half_.vertices.reserve(brush_.vertices.size() + 2);
        half_.indices.reserve(brush_.indices.size() + 8);
        half_.faces.reserve(brush_.faces.size() + 1);
        numbers_.assign(heights_.size(), unused);
        crossings_.clear();
        rim_.clear();
        for (const Face& face : brush_.faces) add_part_of(face, sign);
        closed_ = add_cap();
        return std::exchange(half_, {});
    }

    /// Whether the last half's cut edges formed one loop. Otherwise it has no cap.
    bool closed() const { return closed_; }

private:
    struct Crossing {
        uint32_t behind, ahead, number;
    };
    struct Edge {
        uint32_t from, to;
        bool operator==(const Edge&) const = default;
    };
    struct Corner {
        uint32_t number;
        bool on_plane;
    };

    uint32_t add_vertex(const Vec3& point) {
        half_.vertices.push_back(point);
        return static_cast<uint32_t>(half_.vertices.size() - 1);
    }

    uint32_t old_corner(uint32_t index) {
        if (numbers_[index] == unused) numbers_[index] = add_vertex(brush_.vertices[index]);
        return numbers_[index];
    }

    /// Always worked out from behind the plane, so that both halves, and any brush with this edge, get the same bits.
    uint32_t new_corner(uint32_t behind, uint32_t ahead) {
        if (heights_[behind] > 0) std::swap(behind, ahead);
        for (const Crossing& crossing : crossings_)
            if (crossing.behind == behind && crossing.ahead == ahead) return crossing.number;
        const Vec3 &from = brush_.vertices[behind], &to = brush_.vertices[ahead];
        const Vec3 exact = from + (to - from) * (heights_[behind] / (heights_[behind] - heights_[ahead]));
        Vec3 point = glm::mix(exact, tidy(exact), glm::lessThan(glm::abs(tidy(exact) - exact), Vec3(1e-8)));
        if (const int axis = major_axis(plane_.normal); glm::abs(plane_.normal) == unit_axis(axis))
            point[axis] = plane_.offset * plane_.normal[axis] + 0.0;
        crossings_.push_back({behind, ahead, add_vertex(point)});
        return crossings_.back().number;
    }

    void add_part_of(const Face& face, double sign) {
        const std::span<const uint32_t> loop = brush_.indices_of(face);
        if (std::ranges::none_of(loop, [&](uint32_t index) { return heights_[index] * sign > 0; })) return;
        const Color* old_colors = is_painted(face) ? face.extras->colors.data() : nullptr;
        std::vector<Color> colors;
        corners_.clear();
        for (uint32_t k = 0; k < face.count; ++k) {
            const uint32_t next = k + 1 == face.count ? 0 : k + 1;
            const double here = heights_[loop[k]] * sign, there = heights_[loop[next]] * sign;
            if (here >= 0) {
                corners_.push_back({old_corner(loop[k]), here == 0});
                if (old_colors) colors.push_back(old_colors[k]);
            }
            if (here * there >= 0) continue;
            corners_.push_back({new_corner(loop[k], loop[next]), true});
            if (old_colors)
                colors.push_back(glm::mix(old_colors[k], old_colors[next], static_cast<float>(here / (here - there))));
        }
        ring_.clear();
        Corner previous = corners_.back();
        for (const Corner& corner : corners_) {
            ring_.push_back(corner.number);
            // An edge that two faces of this half share is no part of its rim.
            if (corner.on_plane && previous.on_plane && std::erase(rim_, Edge{previous.number, corner.number}) == 0)
                rim_.push_back({corner.number, previous.number});
            previous = corner;
        }
        half_.add_face(painted(face, std::move(colors)), ring_);
    }

    bool add_cap() {
        if (rim_.size() < 3) return false;
        ring_ = {rim_[0].from};
        for (size_t k = 1; k < rim_.size(); ++k) {
            const auto next = std::ranges::find(rim_.begin() + k, rim_.end(), rim_[k - 1].to, &Edge::from);
            if (next == rim_.end() || next->from == ring_[0]) return false;
            std::swap(rim_[k], *next);
            ring_.push_back(rim_[k].from);
        }
        half_.add_face({}, ring_);
        return true;
    }

    const Polygons& brush_;
    const Plane plane_;
    std::vector<double> heights_;  ///< Of the brush's vertices above the plane.
    Polygons half_;
    std::vector<uint32_t> numbers_;  ///< What the brush's vertices are called in the half.
    std::vector<Crossing> crossings_;
    std::vector<Edge> rim_;  ///< The way round that the cap runs.
    std::vector<Corner> corners_;
    std::vector<uint32_t> ring_;
    bool closed_ = false;
};

/// The paint that `face` shows at `point`, or near it if that is off the face.
Color color_at(const Polygons& shape, const Face& face, const Vec3& point) {
    const std::vector<Color>& colors = face.extras->colors;
    const Vec3 normal = shape.area_normal(face), a = shape.corner(face, 0) - point;
    Color color = colors[0];
    double best = -infinity;
    for (uint32_t k = 1; k + 1 < face.count; ++k) {
        const Vec3 b = shape.corner(face, k) - point, c = shape.corner(face, k + 1) - point;
        const Vec3 areas = normal * Mat3(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b));
        const double whole = areas.x + areas.y + areas.z, inside = std::min({areas.x, areas.y, areas.z}) / whole;
        if (whole <= 0 || inside <= best) continue;
        best = inside;
        const glm::vec3 weights = glm::max(areas, 0.0) / glm::dot(glm::max(areas, 0.0), Vec3(1));
        color = colors[0] * weights.x + colors[k] * weights.y + colors[k + 1] * weights.z;
    }
    return color;
}

void dress_cap(Polygons& half, const Vec3& normal, const Polygons& brush, const Blade& blade) {
    const Polygons& shape = blade.tool ? *blade.tool : brush;
    const Face& source = blade.tool ? *blade.tool_face : most_parallel_face(brush, normal);
    Face& cap = half.faces.back();
    std::vector<Color> colors;
    if (is_painted(source))
        for (const uint32_t index : half.indices_of(cap))
            colors.push_back(color_at(shape, source, half.vertices[index]));
    cap = {cap.first, cap.count, source.material, source.uv.usable_on(normal), painted(source, colors).extras};
}

bool is_sound(const Polygons& half) {
    const Face& cap = half.faces.back();
    for (uint32_t k = 0; k < cap.count; ++k)
        if (welded(half.corner(cap, k), half.corner(cap, (k + 1) % cap.count))) return false;
    return find_flaw(half) == BrushFlaw::none;
}

/// Nothing if a half comes out flawed.
std::optional<Halves> try_split(const Polygons& brush, const Blade& blade, const Attempt& attempt) {
    Splitter splitter(brush, blade.plane, attempt.tolerance);
    Halves halves;
    for (const bool in_front : {true, false}) {
        const Half wanted = in_front ? blade.front : blade.back;
        if (wanted == Half::dropped) continue;
        Polygons& half = in_front ? halves.front : halves.back;
        half = splitter.half(in_front ? 1 : -1);
        if (splitter.closed()) dress_cap(half, in_front ? -blade.plane.normal : blade.plane.normal, brush, blade);
        if (splitter.closed() && wanted == Half::rough) continue;
        if (!splitter.closed() || !is_sound(half)) {
            if (!attempt.mends) return std::nullopt;
            Result<Polygons> mended = convex_hull(half.vertices, std::array<const Polygons*, 1>{&half});
            if (!mended && !is_sliver(half, brush)) return std::nullopt;
            if (mended) half = std::move(*mended);
        }
        if (is_sliver(half, brush)) return Halves{in_front ? Where::back : Where::front};
    }
    return halves;
}

}  // namespace

Where side_of(const Polygons& brush, const Plane& plane) {
    const Vec2 reach = reach_of(brush, plane);
    if (std::min(-reach.x, reach.y) >= sliver_thickness) return Where::both;
    return reach.y > -reach.x ? Where::front : Where::back;
}

double thickness(const Polygons& brush) {
    double least = infinity;
    for (const Face& face : brush.faces)
        if (const std::optional<Plane> plane = brush.plane(face)) least = std::min(least, -reach_of(brush, *plane).x);
    return least == infinity ? 0 : least;
}

bool is_sliver(const Polygons& part, const Polygons& whole) {
    const double thin = thickness(part);
    if (thin >= sliver_thickness) return false;
    const double before = thickness(whole);
    return before >= sliver_thickness || thin < before / 2;
}

Result<Halves> split_brush(const Polygons& brush, const Blade& blade) {
    if (const Where where = side_of(brush, blade.plane); where != Where::both) return Halves{where};
    for (const Attempt& attempt : attempts)
        if (std::optional<Halves> halves = try_split(brush, blade, attempt)) return std::move(*halves);
    return Error{"The brush's faces are too uneven to cut there."};
}

}  // namespace trowel
