#include "engine/geometry/smoothing.h"

#include <glm/trigonometric.hpp>

#include <numeric>

namespace trowel {

Smoothing::Smoothing(const Polygons& shape)
    : starts_(shape.vertices.size() + 1),
      counts_(shape.vertices.size()),
      areas_(shape.faces.size(), Vec3(0)),
      normals_(areas_) {
    // One array holds every vertex's faces: room for all corners first, then filled.
    for (const Face& face : shape.faces)
        for (const uint32_t vertex : shape.indices_of(face)) ++starts_[vertex + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    faces_.resize(starts_.back());
    for (uint32_t face = 0; face < shape.faces.size(); ++face) {
        measure(shape, face);
        for (const uint32_t vertex : shape.indices_of(shape.faces[face]))
            if (counts_[vertex] == 0 || faces_at(vertex).back() != face)
                faces_[starts_[vertex] + counts_[vertex]++] = face;
    }
    count_comparisons(shape);
}

void Smoothing::update(const Polygons& shape, std::span<const uint32_t> faces) {
    bool recount = false;
    for (const uint32_t face : faces) recount |= measure(shape, face);
    if (recount) count_comparisons(shape);
}

bool Smoothing::measure(const Polygons& shape, uint32_t face) {
    const Vec3 area = shape.area_normal(shape.faces[face]);
    const bool was_built = has_area(areas_[face]), is_built = has_area(area);
    areas_[face] = is_built ? area : Vec3(0);
    normals_[face] = is_built ? glm::normalize(area) : Vec3(0);
    return was_built != is_built;
}

void Smoothing::count_comparisons(const Polygons& shape) {
    std::vector<uint32_t> built_at(counts_.size());
    for (uint32_t vertex = 0; vertex < counts_.size(); ++vertex)
        for (const uint32_t face : faces_at(vertex)) built_at[vertex] += has_area(areas_[face]);
    budget_ = {.allowed = 262144};
    for (uint32_t face = 0; face < shape.faces.size(); ++face) {
        if (!has_area(areas_[face])) continue;
        budget_.allowed += uint64_t{64} * shape.faces[face].count;
        for (const uint32_t vertex : shape.indices_of(shape.faces[face])) budget_.needed += built_at[vertex];
    }
}

Vec3 Smoothing::normal_at(uint32_t face, uint32_t vertex, double least_cosine) const {
    Vec3 sum(0);
    for (const uint32_t other : faces_at(vertex))
        if (glm::dot(normals_[other], normals_[face]) >= least_cosine) sum += areas_[other];
    return has_area(sum) ? glm::normalize(sum) : normals_[face];
}

SmoothingBudget smoothing_budget(const Polygons& shape) {
    return Smoothing(shape).budget();
}

double smoothing_cosine(double degrees) {
    return std::cos(glm::radians(degrees)) - 1e-6;
}

}  // namespace trowel
