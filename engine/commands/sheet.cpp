#include "engine/commands/sheet.h"

#include <numeric>

#include "engine/commands/round_brush.h"
#include "engine/core/sorted_set.h"
#include "engine/geometry/displacement.h"
#include "engine/map/mesh_variants.h"

namespace trowel {
namespace {

Vec3 unit_or(const Vec3& vector, const Vec3& fallback) {
    return has_area(vector) ? glm::normalize(vector) : fallback;
}

class GridSheet : public Sheet {
public:
    GridSheet(uint32_t columns, uint32_t rows) : columns_(columns), rows_(rows) {}

    void around(uint32_t point, std::vector<uint32_t>& out) const final {
        for (const uint32_t other : beside(point))
            if (other != point) out.push_back(other);
    }
    bool on_border(uint32_t point) const final { return std::ranges::count(beside(point), point) > 0; }

protected:
    /// Before and after it in its row, then in its column. The point itself stands in past the border.
    std::array<uint32_t, 4> beside(uint32_t point) const {
        const uint32_t column = point % columns_, row = point / columns_;
        return {point - (column > 0), point + (column + 1 < columns_), row > 0 ? point - columns_ : point,
                row + 1 < rows_ ? point + columns_ : point};
    }
    uint32_t point_count() const final { return columns_ * rows_; }
    std::vector<Edge> find_border() const final {
        std::vector<Edge> edges;
        for (const uint32_t first : {0u, point_count() - columns_})
            for (uint32_t point = first; point + 1 < first + columns_; ++point) edges.push_back({point, point + 1});
        for (const uint32_t first : {0u, columns_ - 1})
            for (uint32_t point = first; point + columns_ < point_count(); point += columns_)
                edges.push_back({point, point + columns_});
        return edges;
    }

    const uint32_t columns_, rows_;
};

class DisplacementSheet final : public GridSheet {
public:
    DisplacementSheet(const Polygons& shape, uint32_t index, const Vec3& normal)
        : GridSheet(shape.faces[index].displacement()->side(), shape.faces[index].displacement()->side()),
          grid_(*shape.faces[index].displacement()),
          start_heights_(grid_.heights) {
        face = index;
        axis = normal;
        bases_.reserve(point_count());
        for (uint32_t k = 0; k < point_count(); ++k) bases_.push_back(base_point(shape, shape.faces[index], k));
    }

    Vec3 start(uint32_t point) const override { return bases_[point] + *axis * double{start_heights_[point]}; }
    Vec3 normal(uint32_t point) const override {
        const auto [left, right, below, above] = beside(point);
        return unit_or(glm::cross(start(right) - start(left), start(above) - start(below)), *axis);
    }
    Vec3 position(uint32_t point) const override { return bases_[point] + *axis * double{grid_.heights[point]}; }
    void move(uint32_t point, const Vec3& to) override {
        grid_.heights[point] = static_cast<float>(glm::dot(to - bases_[point], *axis));
    }
    NodePtr written(const NodePtr& last) override {
        Node node = *last;
        Face& own = node.polygons()->faces[*face];
        own = with_displacement(own, grid_);
        return seal(std::move(node));
    }

private:
    Displacement grid_;
    std::vector<float> start_heights_;
    std::vector<Vec3> bases_;
};

class TerrainSheet final : public GridSheet {
public:
    explicit TerrainSheet(const Terrain& terrain)
        : GridSheet(terrain.resolution.x, terrain.resolution.y), start_(terrain), now_(terrain) {
        axis = unit_axis(up_axis);
    }

    Vec3 start(uint32_t point) const override { return start_.point(column(point), row(point)); }
    Vec3 normal(uint32_t point) const override { return start_.normal(column(point), row(point)); }
    Vec3 position(uint32_t point) const override { return now_.point(column(point), row(point)); }
    void move(uint32_t point, const Vec3& to) override {
        now_.heights.edit(point) = static_cast<float>(to.y - now_.origin.y);
    }
    void for_each_near(const Vec3& center, double radius,
                       const std::function<void(uint32_t, double)>& visit) const override {
        for_each_point_under(start_, center, radius, [&](int i, int j, double distance) {
            visit(static_cast<uint32_t>(start_.index(i, j)), distance);
        });
    }
    NodePtr written(const NodePtr& last) override {
        Node node = *last;
        now_.heights.range();  // Or each later copy would measure these tiles again.
        node.content = now_;
        return seal(std::move(node));
    }
    bool set_hole(uint32_t point, bool open) override {
        const int i = column(point), j = row(point);
        if (i + 1 == now_.resolution.x || j + 1 == now_.resolution.y || now_.is_hole(i, j) == open) return false;
        now_.holes.grow(size_t{columns_ - 1} * (rows_ - 1));
        now_.holes.edit(point - j) = open;
        return true;
    }

private:
    int column(uint32_t point) const { return static_cast<int>(point % columns_); }
    int row(uint32_t point) const { return static_cast<int>(point / columns_); }

    const Terrain& start_;
    Terrain now_;
};

class MeshSheet final : public Sheet {
public:
    explicit MeshSheet(const Polygons& shape)
        : shape_(shape),
          vertices_(shape.vertices),
          firsts_(shape.vertices.size() + 1),
          corners_(shape.indices.size()),
          faces_(shape.indices.size()) {
        for (const Face& own : shape.faces)
            for (const uint32_t vertex : shape.indices_of(own)) ++firsts_[vertex];
        std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
        for (const Face& own : shape.faces) {
            const std::span<const uint32_t> ring = shape.indices_of(own);
            for (uint32_t k = 0; k < own.count; ++k) {
                const uint32_t corner = --firsts_[ring[k]];
                corners_[corner] = {ring[(k + own.count - 1) % own.count], ring[(k + 1) % own.count]};
                faces_[corner] = &own;
            }
        }
    }

    Vec3 start(uint32_t point) const override { return shape_.vertices[point]; }
    Vec3 normal(uint32_t point) const override {
        Vec3 sum(0);
        for (const auto& [previous, next] : corners_at(point))
            sum += glm::cross(start(next) - start(point), start(previous) - start(point));
        return unit_or(sum, Vec3(0));
    }
    Vec3 position(uint32_t point) const override { return vertices_[point]; }
    void move(uint32_t point, const Vec3& to) override {
        vertices_[point] = to;
        moved_.push_back(point);
    }
    bool has_collapsed(uint32_t point) const override {
        const Vec3& here = vertices_[point];
        for (uint32_t corner = firsts_[point]; corner < firsts_[point + 1]; ++corner) {
            for (const uint32_t other : corners_[corner])
                if (glm::distance(here, vertices_[other]) <
                    std::min(seam_tolerance, glm::distance(start(point), start(other)) / 2))
                    return true;
            // Only a face that runs straight here can have no area, which spares measuring the rest.
            const Vec3 &previous = vertices_[corners_[corner][0]], across = vertices_[corners_[corner][1]] - previous;
            const double least = flatness_tolerance * glm::length(across);
            if (glm::length(glm::cross(here - previous, across)) >= least) continue;
            const std::span<const uint32_t> ring = shape_.indices_of(*faces_[corner]);
            Vec3 area(0);
            for (size_t k = 0; k < ring.size(); ++k)
                area += glm::cross(vertices_[ring[k]] - here, vertices_[ring[(k + 1) % ring.size()]] - here);
            if (glm::length(area) < std::min(least, glm::length(shape_.area_normal(*faces_[corner])) / 2)) return true;
        }
        return false;
    }
    void around(uint32_t point, std::vector<uint32_t>& out) const override {
        for (const auto& [previous, next] : corners_at(point)) {
            out.push_back(next);
            if (!runs(point, previous)) out.push_back(previous);
        }
    }
    bool on_border(uint32_t point) const override {
        return std::ranges::any_of(
            corners_at(point), [&](const Edge& corner) { return !runs(point, corner[0]) || !runs(corner[1], point); });
    }
    NodePtr written(const NodePtr& last) override {
        MeshPatch patch{sorted_set(std::move(moved_))};
        for (const uint32_t point : patch.vertices)
            for (uint32_t corner = firsts_[point]; corner < firsts_[point + 1]; ++corner)
                patch.faces.push_back(static_cast<uint32_t>(faces_[corner] - shape_.faces.data()));
        patch.faces = sorted_set(std::move(patch.faces));
        moved_.clear();
        return versions_.next(last, patch, [&](Polygons& shape) {
            for (const uint32_t point : patch.vertices) shape.vertices[point] = vertices_[point];
        });
    }

private:
    /// The vertices before and after it in each of its faces.
    std::span<const Edge> corners_at(uint32_t point) const {
        return std::span(corners_).subspan(firsts_[point], firsts_[point + 1] - firsts_[point]);
    }
    /// Whether some face has this edge in this direction. It looks from the end with fewer faces, for a cone's sake.
    bool runs(uint32_t from, uint32_t to) const {
        const bool forward = corners_at(from).size() <= corners_at(to).size();
        return std::ranges::any_of(corners_at(forward ? from : to),
                                   [&](const Edge& corner) { return corner[forward] == (forward ? to : from); });
    }
    uint32_t point_count() const override { return static_cast<uint32_t>(vertices_.size()); }
    std::vector<Edge> find_border() const override {
        std::vector<Edge> edges;
        for (uint32_t point = 0; point < point_count(); ++point)
            for (const auto& [previous, next] : corners_at(point))
                if (!runs(next, point)) edges.push_back({point, next});
        return edges;
    }

    const Polygons& shape_;
    std::vector<Vec3> vertices_;
    std::vector<uint32_t> firsts_;
    std::vector<Edge> corners_;
    std::vector<const Face*> faces_;  ///< Of each of those.
    std::vector<uint32_t> moved_;     ///< Since it was last written.
    MeshSuccession versions_;
};

}  // namespace

void Sheet::for_each_near(const Vec3& center, double radius, const std::function<void(uint32_t, double)>& visit) const {
    for (uint32_t point = 0, count = point_count(); point < count; ++point)
        if (const Vec3 way = start(point) - center; glm::dot(way, way) <= radius * radius)
            visit(point, glm::length(way));
}

void Sheet::for_each_border_edge(const Box& box, const std::function<void(const Edge&)>& visit) {
    if (!border_) {
        border_ = find_border();
        for (uint32_t k = 0; k < border_->size(); ++k) {
            Box own;
            for (const uint32_t end : (*border_)[k]) own.add(start(end));
            border_index_.set(k, own);
        }
        border_index_.settle();
    }
    border_index_.search([&](const Box& own) { return own.touches(box); }, [&](uint32_t k) { visit((*border_)[k]); });
}

std::vector<std::unique_ptr<Sheet>> sheets_of(const Scene& scene, NodeRef ref) {
    std::vector<std::unique_ptr<Sheet>> sheets;
    scene.for_each_piece(ref, [&](const NodePtr& node) {
        if (const auto* terrain = node->as<Terrain>()) sheets.push_back(std::make_unique<TerrainSheet>(*terrain));
        if (const auto* mesh = node->as<Mesh>(); mesh && (!mesh->decal || !scene.expansion(ref)))
            sheets.push_back(std::make_unique<MeshSheet>(mesh->shape));
        if (const auto* brush = node->as<Brush>())
            for (uint32_t index = 0; index < brush->shape.faces.size(); ++index)
                if (const Face& face = brush->shape.faces[index]; face.displacement())
                    if (const std::optional<Plane> plane = brush->shape.plane(face))
                        sheets.push_back(std::make_unique<DisplacementSheet>(brush->shape, index, plane->normal));
    });
    for (const auto& sheet : sheets) sheet->ref = ref;
    return sheets;
}

}  // namespace trowel
