#include "engine/commands/round_brush.h"

#include <glm/trigonometric.hpp>

#include <algorithm>

namespace trowel {
namespace {

/// A face has to lean towards the brush by more than this cosine, so that painting a floor leaves its walls alone.
constexpr double least_facing = 0.05;

/// Gathers the points of faces, and joins those that lie at one place.
class SpotFinder {
public:
    SpotFinder(const Map& map, const Mask& mask) : map_(map), mask_(mask) {}

    /// `weight_at` gives 0 for a point that is out of reach.
    void add(FaceRef ref, bool chosen, bool facing, const std::function<double(const Vec3&)>& weight_at) {
        const Node& node = map_.node(ref.node);
        meshed_.clear();
        mesh_node(node, map_.header(), meshed_, {ref.face, 1, false});
        if (meshed_.surfaces.empty()) return;
        // The sides of a brush meet at hard edges. Other surfaces go on round their bends.
        const bool bends = node.kind() == NodeKind::mesh || !meshed_.surfaces[0].is_polygon;
        for (uint32_t index = 0; index < meshed_.vertices.size(); ++index) {
            const SurfaceVertex& vertex = meshed_.vertices[index];
            const double weight = weight_at(vertex.position);
            const bool open = facing && mask_.accepts(vertex.position, vertex.normal);
            if (weight > 0 && (open || bends))
                found_.push_back({place_of(vertex.position), vertex.position, weight, {ref, index, chosen && open}});
        }
    }

    std::vector<Spot> finish() {
        std::ranges::stable_sort(found_, {}, &Found::place);
        std::vector<Spot> spots;
        for (const Found& next : found_) {
            if (&next == found_.data() || next.place != (&next)[-1].place)
                spots.push_back({next.position, next.weight});
            spots.back().points.push_back(next.point);
        }
        std::erase_if(spots,
                      [](const Spot& spot) { return std::ranges::none_of(spot.points, &SurfacePoint::aimed_at); });
        return spots;
    }

private:
    using Place = std::array<double, 3>;
    struct Found {
        Place place;
        Vec3 position;
        double weight;
        SurfacePoint point;
    };

    /// Coarse enough for heights in single precision, with its steps off every grid.
    static Place place_of(const Vec3& position) {
        const Vec3 cell = glm::floor(position * 32.0 + 0.3713);
        return {cell.x, cell.y, cell.z};
    }

    const Map& map_;
    const Mask& mask_;
    Surfaces meshed_;
    std::vector<Found> found_;
};

}  // namespace

bool Mask::accepts(const Vec3& position, const Vec3& normal) const {
    if (kind == none) return true;
    if (kind == above || kind == below) return kind == above ? position.y >= limit : position.y <= limit;
    const double slope = glm::degrees(std::acos(std::clamp(normal.y, -1.0, 1.0)));
    return kind == steeper ? slope >= limit : slope <= limit;
}

double RoundBrush::weight(double distance) const {
    if (distance > radius) return 0;
    const double inward = 1 - distance / radius;
    return falloff == Falloff::constant ? 1 : falloff == Falloff::linear ? inward : glm::smoothstep(0.0, 1.0, inward);
}

const Displacement* grid_of(const Node& node, const Face& face) {
    return node.kind() == NodeKind::brush ? face.displacement() : nullptr;
}

std::vector<Spot> spots_under(const Document& document, const RoundBrush& brush, const Vec3& center,
                              const Vec3& normal) {
    const Map& map = document.map();
    const Selection& selection = document.selection();
    const NodeFilter editable = document.editable();
    const Box reach = Box{center, center}.grown(brush.radius);
    const std::function weight_at = [&](const Vec3& point) { return brush.weight(glm::distance(point, center)); };
    SpotFinder finder(map, brush.mask);
    const auto add_node = [&](NodeRef ref) {
        const Node& node = map.node(ref);
        const Polygons* shape = node.polygons();
        if (!shape || !editable(ref)) return;
        const bool whole = selection.empty() || selection.covers(map, ref);
        // A decal is painted only when it is asked for, and not along with its wall.
        if (const auto* mesh = node.as<Mesh>(); mesh && mesh->decal && selection.empty()) return;
        const auto in_reach = [&](uint32_t vertex) {
            return reach.touches({shape->vertices[vertex], shape->vertices[vertex]});
        };
        for (uint32_t index = 0; index < shape->faces.size(); ++index) {
            const Face& face = shape->faces[index];
            if (!grid_of(node, face) && std::ranges::none_of(shape->indices_of(face), in_reach)) continue;
            const Vec3 area = shape->area_normal(face);
            finder.add({ref, index}, whole || selection.has(FaceRef{ref, index}),
                       glm::dot(area, normal) > least_facing * glm::length(area), weight_at);
        }
    };
    document.scene().index().search([&](const Box& box) { return box.touches(reach); }, add_node);
    return finder.finish();
}

std::vector<Spot> spots_of(const Map& map, std::span<const FaceRef> faces, const Mask& mask) {
    SpotFinder finder(map, mask);
    const std::function everywhere = [](const Vec3&) { return 1.0; };
    for (const FaceRef& face : faces) finder.add(face, true, true, everywhere);
    return finder.finish();
}

std::vector<uint32_t> points_around(const Face& face, bool is_grid, uint32_t index) {
    if (!is_grid) return {(index + 1) % face.count, (index + face.count - 1) % face.count};
    const uint32_t side = face.displacement()->side();
    std::vector<uint32_t> around;
    if (index % side > 0) around.push_back(index - 1);
    if (index % side + 1 < side) around.push_back(index + 1);
    if (index >= side) around.push_back(index - side);
    if (index + side < side * side) around.push_back(index + side);
    return around;
}

}  // namespace trowel
