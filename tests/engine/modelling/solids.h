#pragma once

#include <map>

#include "engine/geometry/triangulate.h"
#include "tests/support/support.h"

namespace trowel::test {

/// Of a shape, by the triangles that it is drawn with.
struct Measures {
    double volume = 0, area = 0, least_area = infinity;
    size_t open_edges = 0;
};

/// It makes no use of `Topology`, which is under test.
inline Measures measures_of(const Polygons& shape) {
    Measures measures;
    std::map<std::array<double, 6>, int> edges;
    std::vector<uint32_t> corners;
    for (const Face& face : shape.faces) {
        const Vec3 area = shape.area_normal(face);
        measures.least_area = std::min(measures.least_area, has_area(area) ? glm::length(area) / 2 : 0);
        corners.clear();
        if (has_area(area)) triangulate(shape, face, glm::normalize(area), 0, corners);
        for (size_t k = 0; k < corners.size(); k += 3) {
            const Vec3 &a = shape.corner(face, corners[k]), &b = shape.corner(face, corners[k + 1]),
                       &c = shape.corner(face, corners[k + 2]);
            measures.volume += glm::dot(a, glm::cross(b, c)) / 6;
            measures.area += glm::length(glm::cross(b - a, c - a)) / 2;
        }
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec3 a = snapped(shape.corner(face, k) + 0.000317, 0.001),
                       b = snapped(shape.corner(face, (k + 1) % face.count) + 0.000317, 0.001);
            ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    for (const auto& [ends, excess] : edges) measures.open_edges += std::max(excess, 0);
    return measures;
}

/// Fails the test unless the shape is closed, faces outward and has no face without area.
inline Measures solid(const Polygons& shape) {
    const Measures measures = measures_of(shape);
    REQUIRE(measures.open_edges == 0);
    REQUIRE(measures.least_area > 0);
    REQUIRE(measures.volume > 0);
    return measures;
}

inline bool about(double value, double expected, double tolerance = 1e-6) {
    UNSCOPED_INFO(value << " against " << expected);
    return std::abs(value - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

}  // namespace trowel::test
