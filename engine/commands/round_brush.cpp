#include "engine/commands/round_brush.h"

#include <glm/trigonometric.hpp>

#include <algorithm>

#include "engine/commands/objects.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

std::vector<std::string> falloff_names() {
    return {"smooth", "linear", "constant"};
}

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

    std::vector<BrushSpot> finish() {
        std::ranges::stable_sort(found_, {}, &Found::place);
        std::vector<BrushSpot> spots;
        for (const Found& next : found_) {
            if (&next == found_.data() || next.place != (&next)[-1].place)
                spots.push_back({next.position, next.weight});
            spots.back().points.push_back(next.point);
        }
        std::erase_if(spots,
                      [](const BrushSpot& spot) { return std::ranges::none_of(spot.points, &SurfacePoint::aimed_at); });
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

std::vector<std::string> mask_names() {
    return {"none", "flatter", "steeper", "above", "below"};
}

int choice_in(const Args& args, std::string_view name, const std::vector<std::string>& names) {
    return static_cast<int>(std::ranges::find(names, args.get<std::string>(name)) - names.begin());
}

std::vector<Param> mask_params(std::vector<Param> more) {
    more.insert(more.end(), {{"mask", std::string("none"), false, mask_names()}, {"limit", 0.0}});
    return more;
}

std::vector<Param> dab_params(std::vector<Param> more) {
    more.insert(more.begin(), {{"at", Vec3(0)},
                               {"normal", Vec3(0, 1, 0)},
                               {"radius", 64.0},
                               {"amount", 1.0},
                               {"falloff", std::string("smooth"), false, falloff_names()}});
    return mask_params(std::move(more));
}

Mask mask_in(const Args& args) {
    return {static_cast<Mask::Kind>(choice_in(args, "mask", mask_names())), args.get<double>("limit")};
}

Result<RoundBrush> brush_in(const Args& args) {
    if (const double radius = args.get<double>("radius"); !(radius > 0 && radius <= 4 * world_limit))
        return Error{"The radius must be more than 0, and at most " + short_number(4 * world_limit) + "."};
    if (!has_area(args.get<Vec3>("normal"))) return Error{"The normal must have a length."};
    return RoundBrush{.radius = args.get<double>("radius"),
                      .falloff = static_cast<Falloff>(choice_in(args, "falloff", falloff_names())),
                      .mask = mask_in(args)};
}

std::vector<NodeRef> nodes_under(const Document& document, const Vec3& center, double radius) {
    const NodeFilter editable = document.editable();
    const Box ball = Box{center, center}.grown(radius);
    const Box column{{ball.min.x, -infinity, ball.min.z}, {ball.max.x, infinity, ball.max.z}};
    const auto in_reach = [&](const Node& node) {
        const auto* terrain = node.as<Terrain>();
        if (!terrain) return node.polygons() && node.bounds.touches(ball);
        // A stroke on a bridge leaves the valley alone.
        return !document.selection().empty() || std::abs(terrain->height_at({center.x, center.z}) - center.y) <= radius;
    };
    std::vector<NodeRef> found;
    document.scene().index().search([&](const Box& box) { return box.touches(column); },
                                    [&](NodeRef ref) {
                                        if (in_reach(document.map().node(ref)) && editable(ref)) found.push_back(ref);
                                    });
    return found;
}

bool is_aimed_at(const Document& document, NodeRef ref, std::optional<uint32_t> face) {
    const Selection& selection = document.selection();
    // A decal is changed only when it is asked for, and not along with its wall.
    const auto* mesh = document.map().node(ref).as<Mesh>();
    if (selection.empty()) return !mesh || !mesh->decal;
    return face && !selection.faces.empty() ? selection.has(FaceRef{ref, *face})
                                            : selection.covers(document.map(), ref);
}

void for_each_point_under(const Terrain& terrain, const Vec3& center, double radius,
                          const std::function<void(int, int, double)>& visit) {
    const Vec2 middle = terrain.cells_to({center.x, center.z}), last(terrain.resolution - 1);
    const glm::ivec2 low(glm::clamp(glm::ceil(middle - radius / terrain.cell_size), Vec2(0), last));
    const glm::ivec2 high(glm::clamp(glm::floor(middle + radius / terrain.cell_size), Vec2(0), last));
    for (int j = low.y; j <= high.y; ++j)
        for (int i = low.x; i <= high.x; ++i)
            if (const double distance = glm::distance(Vec2(i, j), middle) * terrain.cell_size; distance <= radius)
                visit(i, j, distance);
}

std::vector<BrushSpot> spots_under(const Document& document, const RoundBrush& brush, const Vec3& center,
                                   const Vec3& normal) {
    const Box reach = Box{center, center}.grown(brush.radius);
    const std::function weight_at = [&](const Vec3& point) { return brush.weight(glm::distance(point, center)); };
    SpotFinder finder(document.map(), brush.mask);
    for (const NodeRef ref : nodes_under(document, center, brush.radius)) {
        const Node& node = document.map().node(ref);
        const Polygons* shape = node.polygons();
        if (!shape || (document.selection().empty() && !is_aimed_at(document, ref))) continue;
        const auto in_reach = [&](uint32_t vertex) {
            return reach.touches({shape->vertices[vertex], shape->vertices[vertex]});
        };
        for (uint32_t index = 0; index < shape->faces.size(); ++index) {
            const Face& face = shape->faces[index];
            if (!grid_of(node, face) && std::ranges::none_of(shape->indices_of(face), in_reach)) continue;
            const Vec3 area = shape->area_normal(face);
            finder.add({ref, index}, is_aimed_at(document, ref, index),
                       glm::dot(area, normal) > least_facing * glm::length(area), weight_at);
        }
    }
    return finder.finish();
}

std::vector<BrushSpot> spots_of(const Map& map, std::span<const FaceRef> faces, const Mask& mask) {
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
