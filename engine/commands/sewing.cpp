#include "engine/commands/sewing.h"

#include <set>

#include "engine/commands/materials.h"
#include "engine/geometry/displacement.h"

namespace trowel {
namespace {

/// Joins the points that have to lie together into groups, and finds the place of each.
class Sewing {
public:
    Sewing(const Map& map, std::span<const Seam> seams) {
        const auto point = [&](FaceRef face, uint32_t index, double spacing) {
            const auto [entry, is_new] = numbers_.try_emplace({face, index}, points_.size());
            if (is_new) points_.push_back({displaced_point(map, face, index), entry->second});
            points_[entry->second].spacing = std::max(points_[entry->second].spacing, spacing);
            return entry->second;
        };
        std::vector<std::pair<size_t, Support>> riders;
        for (const Seam& seam : seams) {
            for (const Seam::Joint& joint : seam.joints) {
                const size_t fine = point(seam.b, joint.point, seam.spacing[1]);
                const size_t first = point(seam.a, joint.between[0], seam.spacing[0]);
                if (joint.along > 0) {
                    riders.push_back({fine, {first, point(seam.a, joint.between[1], seam.spacing[0]), joint.along}});
                } else {
                    points_[group_of(fine)].parent = group_of(first);
                }
            }
        }
        groups_.resize(points_.size());
        for (const auto& [rider, support] : riders) groups_[group_of(rider)].support = support;
        for (size_t k = 0; k < points_.size(); ++k) {
            Group& group = groups_[group_of(k)];
            const Point& own = points_[k];
            if (own.spacing > group.spacing + seam_tolerance) group = {own.spacing, Vec3(0), 0, group.support};
            if (own.spacing >= group.spacing - seam_tolerance) group.place += (own.place - group.place) / ++group.count;
        }
    }

    Stitches stitches() {
        Stitches moves;
        for (const auto& [key, number] : numbers_)
            if (const Vec3 to = place_of(number); glm::distance(to, points_[number].place) > flatness_tolerance)
                moves[key.first][key.second] = to;
        return moves;
    }

private:
    struct Point {
        Vec3 place;
        size_t parent;
        double spacing = 0;
    };
    struct Support {
        size_t from, to;
        double along;
    };
    struct Group {
        double spacing = 0;
        Vec3 place{0};  ///< The mean of its coarsest members.
        double count = 0;
        std::optional<Support> support;
    };

    size_t group_of(size_t point) const {
        while (points_[point].parent != point) point = points_[point].parent;
        return point;
    }
    Vec3 place_of(size_t point) {
        Group& group = groups_[group_of(point)];
        // Taken out first, so that borders which lie on each other in a ring end the search.
        if (const std::optional<Support> support = std::exchange(group.support, std::nullopt))
            group.place = glm::mix(place_of(support->from), place_of(support->to), support->along);
        return group.place;
    }

    std::map<std::pair<FaceRef, uint32_t>, size_t> numbers_;
    std::vector<Point> points_;
    std::vector<Group> groups_;  ///< By the point that stands for each.
};

}  // namespace

Stitches stitches_for(const Document& document, const Map& map, std::vector<Seam> seams) {
    const NodeFilter editable = document.editable();
    std::set<NodeRef> looked_round;
    for (;;) {
        Stitches stitches = Sewing(map, seams).stitches();
        const size_t known = seams.size();
        for (const auto& [face, moves] : stitches) {
            if (!looked_round.insert(face.node).second) continue;
            for (Seam& seam : seams_of(map, document.scene().index(), face.node))
                if (editable(seam.a.node) && editable(seam.b.node) && !is_open(map, seam))
                    seams.push_back(std::move(seam));
        }
        if (seams.size() == known) return stitches;
    }
}

std::vector<NodeRef> pulled_sideways(const Map& map, const Stitches& stitches) {
    std::vector<NodeRef> refs;
    for (const auto& [face, moves] : stitches) {
        const Polygons& shape = *map.node(face.node).polygons();
        const Vec3 normal = glm::normalize(shape.area_normal(shape.faces[face.face]));
        for (const auto& [point, to] : moves)
            if ((refs.empty() || refs.back() != face.node) &&
                glm::length(glm::cross(to - displaced_point(map, face, point), normal)) > seam_tolerance / 2)
                refs.push_back(face.node);
    }
    return refs;
}

Edit stitched(const Map& map, const Stitches& stitches) {
    std::vector<FaceRef> faces;
    faces.reserve(stitches.size());
    for (const auto& [face, moves] : stitches) faces.push_back(face);
    return replace_faces(map, faces, [&](size_t k) {
        const Polygons& shape = *map.node(faces[k].node).polygons();
        const Face& face = shape.faces[faces[k].face];
        const Vec3 normal = glm::normalize(shape.area_normal(face));
        Displacement grid = *face.displacement();
        for (const auto& [point, to] : stitches.at(faces[k]))
            grid.heights[point] = static_cast<float>(glm::dot(to - base_point(shape, face, point), normal));
        return with_displacement(face, std::move(grid));
    });
}

}  // namespace trowel
