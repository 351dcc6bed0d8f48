#include "engine/surfaces/open_seams.h"

#include "engine/core/parallel.h"
#include "engine/geometry/displacement.h"

namespace trowel {
namespace {

struct Border {
    FaceRef face;
    uint32_t edge, steps;
    Vec3 from, to;
    double spacing;
};

std::vector<Border> borders_of(const Map& map, NodeRef ref) {
    std::vector<Border> borders;
    if (!map.contains(ref) || map.kind(ref) != NodeKind::brush) return borders;
    const Polygons& shape = *map.node(ref).polygons();
    for (uint32_t index = 0; index < shape.faces.size(); ++index) {
        const Face& face = shape.faces[index];
        if (!face.displacement() || !has_area(shape.area_normal(face))) continue;
        const uint32_t steps = face.displacement()->side() - 1;
        for (uint32_t edge = 0; edge < 4; ++edge) {
            const Vec3 &from = shape.corner(face, edge), &to = shape.corner(face, (edge + 1) % 4);
            if (const double spacing = glm::distance(from, to) / steps; spacing > 2 * seam_tolerance)
                borders.push_back({{ref, index}, edge, steps, from, to, spacing});
        }
    }
    return borders;
}

std::optional<Seam> seam_between(const Border& coarse, const Border& fine) {
    // Faces that go on from each other run opposite ways along their edge.
    if (glm::dot(coarse.to - coarse.from, fine.to - fine.from) >= 0) return std::nullopt;
    // Places along the coarser border are counted in the finer one's steps.
    const double ratio = std::round(coarse.spacing / fine.spacing), length = ratio * coarse.steps;
    const Vec3 step = (coarse.to - coarse.from) / length;
    const double first = std::round(glm::dot(fine.from - coarse.from, step) / glm::dot(step, step));
    const double last = first - fine.steps;
    if (first <= 0 || last >= length || glm::distance(coarse.from + step * first, fine.from) > seam_tolerance ||
        glm::distance(coarse.from + step * last, fine.to) > seam_tolerance)
        return std::nullopt;
    Seam seam{coarse.face, fine.face, {coarse.spacing, fine.spacing}};
    for (uint32_t k = 0; k <= fine.steps; ++k) {
        const double place = (first - k) / ratio;
        if (place < 0 || place > coarse.steps) continue;
        const auto before = static_cast<uint32_t>(place);
        seam.joints.push_back({border_point(fine.steps + 1, fine.edge, k),
                               {border_point(coarse.steps + 1, coarse.edge, before),
                                border_point(coarse.steps + 1, coarse.edge, std::min(before + 1, coarse.steps))},
                               place - before});
    }
    return seam;
}

/// Appends the open seams of these nodes, which are sorted, once each.
void add_open_seams(const Map& map, const BoxTree& index, std::span<const NodeRef> refs, std::vector<Seam>& open) {
    std::vector<std::vector<Seam>> found(refs.size());
    parallel_for(refs.size(), 64, [&](size_t k) {
        found[k] = seams_of(map, index, refs[k]);
        std::erase_if(found[k], [&](const Seam& seam) {
            const NodeRef lower = std::min(seam.a.node, seam.b.node);
            return (lower != refs[k] && std::ranges::binary_search(refs, lower)) || !is_open(map, seam);
        });
    });
    for (std::vector<Seam>& seams : found) std::ranges::move(seams, std::back_inserter(open));
}

}  // namespace

bool is_displaced(const Node& node) {
    return node.as<Brush>() && std::ranges::any_of(node.polygons()->faces, &Face::displacement);
}

Vec3 displaced_point(const Map& map, FaceRef face, uint32_t index) {
    const Polygons& shape = *map.node(face.node).polygons();
    const Face& own = shape.faces[face.face];
    return base_point(shape, own, index) +
           glm::normalize(shape.area_normal(own)) * double{own.displacement()->heights[index]};
}

std::vector<Seam> seams_of(const Map& map, const BoxTree& index, NodeRef ref) {
    std::vector<Seam> seams;
    const std::vector<Border> borders = borders_of(map, ref);
    if (borders.empty()) return seams;
    const Box reach = map.node(ref).polygons()->bounds().grown(seam_tolerance);
    const auto join = [&](NodeRef neighbour) {
        for (const Border& other : borders_of(map, neighbour)) {
            for (const Border& own : borders) {
                if (neighbour == ref && own.face >= other.face) continue;
                const bool alike = std::abs(own.spacing - other.spacing) < seam_tolerance;
                const bool coarser = alike ? own.face < other.face : own.spacing > other.spacing;
                if (auto seam = coarser ? seam_between(own, other) : seam_between(other, own))
                    seams.push_back(std::move(*seam));
            }
        }
    };
    index.search([&](const Box& box) { return box.touches(reach); }, join);
    return seams;
}

std::vector<std::array<Vec3, 2>> lips_of(const Map& map, const Seam& seam) {
    std::vector<std::array<Vec3, 2>> lips;
    lips.reserve(seam.joints.size());
    for (const Seam::Joint& joint : seam.joints) {
        Vec3 coarse = displaced_point(map, seam.a, joint.between[0]);
        if (joint.along > 0) coarse = glm::mix(coarse, displaced_point(map, seam.a, joint.between[1]), joint.along);
        lips.push_back({coarse, displaced_point(map, seam.b, joint.point)});
    }
    return lips;
}

bool is_open(const Map& map, const Seam& seam) {
    return std::ranges::any_of(lips_of(map, seam),
                               [](const auto& lip) { return glm::distance(lip[0], lip[1]) > seam_tolerance; });
}

std::vector<Seam> open_seams(const Map& map) {
    std::vector<NodeRef> refs;
    BoxTree index;
    for (NodeRef ref = 1; ref < map.next_ref(); ++ref) {
        if (!map.contains(ref) || !is_displaced(map.node(ref))) continue;
        refs.push_back(ref);
        index.set(ref, map.node(ref).bounds);
    }
    index.settle();
    std::vector<Seam> open;
    add_open_seams(map, index, refs, open);
    return open;
}

const std::vector<Seam>& SeamWatch::open_in(const Scene& scene) {
    const std::vector<NodeRef> changed = scene.map().differences(seen_);
    if (changed.empty()) return open_;
    seen_ = scene.map();
    std::erase_if(open_, [&](const Seam& seam) {
        return std::ranges::binary_search(changed, seam.a.node) || std::ranges::binary_search(changed, seam.b.node);
    });
    add_open_seams(seen_, scene.index(), changed, open_);
    return open_;
}

}  // namespace trowel
