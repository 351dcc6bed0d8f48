#include "engine/geometry/triangulate.h"

#include <algorithm>

namespace trowel {
namespace {

double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Removes the lowest-numbered ear until three corners are left or the work runs out, then fans the rest.
void clip_ears(std::span<const Vec2> points, const std::function<void(uint32_t, uint32_t, uint32_t)>& emit) {
    const auto count = static_cast<uint32_t>(points.size());
    std::vector<uint32_t> previous(count), next(count), reflex;
    for (uint32_t k = 0; k < count; ++k) {
        previous[k] = (k + count - 1) % count;
        next[k] = (k + 1) % count;
    }
    const auto is_convex = [&](uint32_t k) { return turn(points[previous[k]], points[k], points[next[k]]) > 1e-12; };
    for (uint32_t k = 0; k < count; ++k)
        if (!is_convex(k)) reflex.push_back(k);

    int64_t work_left = std::min<int64_t>(int64_t{256} * count, 1 << 22);
    const auto is_ear = [&](uint32_t k) {
        const Vec2 &a = points[previous[k]], &b = points[k], &c = points[next[k]];
        --work_left;
        return is_convex(k) && std::ranges::none_of(reflex, [&](uint32_t other) {
                   const Vec2& q = points[other];
                   --work_left;
                   return q != a && q != b && q != c &&
                          std::min({turn(a, b, q), turn(b, c, q), turn(c, a, q)}) >= -1e-9;
               });
    };
    uint32_t lowest = 0;
    for (uint32_t left = count; left > 3 && work_left > 0; --left) {
        uint32_t ear = lowest, tried = 0;
        for (; tried < left && work_left > 0 && !is_ear(ear); ++tried) ear = next[ear];
        if (tried == left || work_left <= 0) break;
        emit(previous[ear], ear, next[ear]);
        next[previous[ear]] = next[ear];
        previous[next[ear]] = previous[ear];
        if (ear == lowest) lowest = next[ear];
        std::erase_if(reflex, [&](uint32_t k) { return (k == previous[ear] || k == next[ear]) && is_convex(k); });
    }
    for (uint32_t k = next[lowest]; next[k] != lowest; k = next[k]) emit(lowest, k, next[k]);
}

}  // namespace

void triangulate(const Polygons& shape, const Face& face, const Vec3& normal, uint32_t base,
                 std::vector<uint32_t>& out) {
    const auto emit = [&](uint32_t a, uint32_t b, uint32_t c) {
        out.insert(out.end(), {base + a, base + b, base + c});
    };
    if (face.count == 3) return emit(0, 1, 2);

    const Vec3 across = glm::normalize(glm::cross(std::abs(normal.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0), normal));
    const Vec3 along = glm::cross(normal, across);
    thread_local std::vector<Vec2> p;
    p.clear();
    for (const uint32_t index : shape.indices_of(face))
        p.emplace_back(glm::dot(shape.vertices[index], across), glm::dot(shape.vertices[index], along));

    const bool is_convex_quad = face.count == 4 && std::min({turn(p[0], p[1], p[2]), turn(p[1], p[2], p[3]),
                                                             turn(p[2], p[3], p[0]), turn(p[3], p[0], p[1])}) > 0;
    if (!is_convex_quad) return clip_ears(p, emit);
    if (glm::distance(p[0], p[2]) <= glm::distance(p[1], p[3])) {
        emit(0, 1, 2);
        emit(0, 2, 3);
    } else {
        emit(0, 1, 3);
        emit(1, 2, 3);
    }
}

}  // namespace trowel
