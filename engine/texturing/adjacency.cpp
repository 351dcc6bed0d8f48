#include "engine/texturing/adjacency.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/core/parallel.h"
#include "engine/geometry/box_tree.h"

namespace trowel {
namespace {

/// Edges this close count as one. Imported brushes meet less exactly than those made here.
constexpr double edge_tolerance = 0.01;
constexpr uint32_t none = ~0u;

/// A side of a face. It refers to the shape's vertices.
struct Side {
    const Vec3 *start, *end;

    static Side of(const TexturedFace& on, uint32_t corner) {
        return {&on.shape.corner(on.face, corner),
                &on.shape.corner(on.face, corner + 1 < on.face.count ? corner + 1 : 0)};
    }

    /// Most sides miss a box, or only end in it. `box` has been grown by the tolerance.
    bool runs_in(const Box& box) const {
        const Vec3 overlap = glm::min(glm::max(*start, *end), box.max) - glm::max(glm::min(*start, *end), box.min);
        return std::min(std::min(overlap.x, overlap.y), overlap.z) >= 0 &&
               std::max(std::max(overlap.x, overlap.y), overlap.z) >= 2 * edge_tolerance;
    }
};

/// A part of a side, as distances from its start.
struct Stretch {
    double low = 0, high = 0;

    double length() const { return high - low; }
};

/// Measures along one side.
class Ruler {
public:
    explicit Ruler(const Side& side)
        : length_(glm::distance(*side.start, *side.end)),
          line_{*side.start, (*side.end - *side.start) / std::max(length_, 1e-30)} {}

    /// Where `other` runs on it. Of no length if nowhere.
    Stretch under(const Side& other) const {
        if (!holds(*other.start) || !holds(*other.end)) return {};
        const double from = along(*other.start), to = along(*other.end);
        return {std::max(std::min(from, to), 0.0), std::min(std::max(from, to), length_)};
    }
    Stretch longest_under(const TexturedFace& on) const {
        Stretch longest;
        for (uint32_t corner = 0; corner < on.face.count; ++corner)
            if (const Stretch stretch = under(Side::of(on, corner)); stretch.length() > longest.length())
                longest = stretch;
        return longest;
    }
    std::array<Vec3, 2> ends_of(const Stretch& stretch) const {
        return {line_.at(stretch.low), line_.at(stretch.high)};
    }

private:
    double along(const Vec3& point) const { return glm::dot(point - line_.origin, line_.direction); }
    bool holds(const Vec3& point) const {
        const Vec3 off = point - line_.at(along(point));
        return glm::dot(off, off) < edge_tolerance * edge_tolerance;
    }

    double length_;
    Ray line_;
};

/// A side of a face, with the face beyond it if that has the same two vertices.
struct Line {
    Side side;
    std::array<uint32_t, 2> faces, corners;
};

/// A few faces of one shape. Searching by these takes a far smaller tree than by faces, and tries most sides once for
/// both of their faces.
struct Run {
    static constexpr uint32_t most_faces = 20;

    uint32_t first = 0, end = 0;
    Box box;
    std::vector<Line> lines;

    void measure(std::span<const TexturedFace> faces) {
        size_t sides = 0;
        for (uint32_t face = first; face < end; ++face) sides += faces[face].face.count;
        lines.reserve((sides + 1) / 2);
        for (uint32_t face = first; face < end; ++face) {
            const auto earlier = std::ssize(lines);
            for (uint32_t corner = 0; corner < faces[face].face.count; ++corner) {
                const Side side = Side::of(faces[face], corner);
                const auto twin = std::find_if(lines.begin(), lines.begin() + earlier, [&](const Line& line) {
                    return line.side.start == side.end && line.side.end == side.start && line.faces[1] == none;
                });
                if (twin != lines.begin() + earlier) {
                    twin->faces[1] = face;
                    twin->corners[1] = corner;
                } else {
                    lines.push_back({side, {face, none}, {corner, none}});
                    box.add(*side.start);
                }
            }
        }
        box = box.grown(edge_tolerance);
    }
};

/// Gathers the edges that runs have within themselves and with others.
class EdgeFinder {
public:
    void within(const Run& run) {
        auto of_next_face = run.lines.begin();
        for (auto line = run.lines.begin(); line != run.lines.end(); ++line) {
            while (of_next_face != run.lines.end() && of_next_face->faces[0] == line->faces[0]) ++of_next_face;
            const Ruler ruler(line->side);
            if (line->faces[1] != none && glm::distance(*line->side.start, *line->side.end) > edge_tolerance)
                edges.push_back({line->faces[0], line->faces[1], line->corners[0]});
            for (auto other = of_next_face; other != run.lines.end(); ++other) meet(ruler, *line, *other);
        }
    }

    void between(const Run& run, const Run& other_run) {
        near_.clear();
        for (const Line& other : other_run.lines)
            if (other.side.runs_in(run.box)) near_.push_back(&other);
        if (near_.empty()) return;
        for (const Line& line : run.lines) {
            if (!line.side.runs_in(other_run.box)) continue;
            const Ruler ruler(line.side);
            for (const Line* other : near_) meet(ruler, line, *other);
        }
    }

    std::vector<Adjacency::Edge> edges;

private:
    void meet(const Ruler& ruler, const Line& line, const Line& other) {
        if (ruler.under(other.side).length() <= edge_tolerance) return;
        for (const int k : {0, 1})
            for (const uint32_t face : other.faces)
                if (line.faces[k] != none && face != none && face != line.faces[k])
                    edges.push_back({line.faces[k], face, line.corners[k]});
    }

    std::vector<const Line*> near_;
};

std::vector<Adjacency::Edge> find_edges(std::span<const TexturedFace> faces) {
    std::vector<Run> runs;
    for (uint32_t k = 0; k < faces.size(); ++k) {
        if (k == 0 || &faces[k].shape != &faces[k - 1].shape || k - runs.back().first == Run::most_faces)
            runs.push_back({.first = k});
        runs.back().end = k + 1;
    }
    parallel_for(runs.size(), 128, [&](size_t run) { runs[run].measure(faces); });
    BoxTree tree;
    for (uint32_t run = 0; run < runs.size(); ++run) tree.set(run, runs[run].box);
    tree.settle();

    constexpr size_t runs_a_finder = 128;
    std::vector<EdgeFinder> finders(runs.size() / runs_a_finder + 1);
    parallel_for(finders.size(), 1, [&](size_t part) {
        for (size_t k = part * runs_a_finder; k < std::min((part + 1) * runs_a_finder, runs.size()); ++k) {
            finders[part].within(runs[k]);
            tree.search([&](const Box& box) { return runs[k].box.touches(box); },
                        [&](uint32_t other) {
                            if (other > k) finders[part].between(runs[k], runs[other]);
                        });
        }
    });
    size_t count = 0;
    for (const EdgeFinder& finder : finders) count += finder.edges.size();
    std::vector<Adjacency::Edge> edges;
    edges.reserve(count);
    for (const EdgeFinder& finder : finders) edges.insert(edges.end(), finder.edges.begin(), finder.edges.end());
    return edges;
}

}  // namespace

std::optional<std::array<Vec3, 2>> shared_edge(const TexturedFace& a, const TexturedFace& b) {
    Box around;
    for (const uint32_t index : b.shape.indices_of(b.face)) around.add(b.shape.vertices[index]);
    around = around.grown(edge_tolerance);
    std::optional<std::array<Vec3, 2>> longest;
    double most = edge_tolerance;
    for (uint32_t corner = 0; corner < a.face.count; ++corner) {
        const Side side = Side::of(a, corner);
        if (!side.runs_in(around)) continue;
        const Ruler ruler(side);
        const Stretch stretch = ruler.longest_under(b);
        if (stretch.length() <= most) continue;
        most = stretch.length();
        longest = ruler.ends_of(stretch);
    }
    return longest;
}

Adjacency::Adjacency(std::span<const TexturedFace> faces)
    : faces_(faces), edges_(find_edges(faces)), starts_(faces.size() + 1), joins_(2 * edges_.size()) {
    for (const Edge& edge : edges_) {
        ++starts_[edge.a];
        ++starts_[edge.b];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto k = static_cast<uint32_t>(edges_.size()); k-- > 0;) {
        joins_[--starts_[edges_[k].a]] = {edges_[k].b, k};
        joins_[--starts_[edges_[k].b]] = {edges_[k].a, k};
    }
}

std::array<Vec3, 2> Adjacency::ends_of(const Edge& edge) const {
    const Ruler ruler(Side::of(faces_[edge.a], edge.side));
    return ruler.ends_of(ruler.longest_under(faces_[edge.b]));
}

void Adjacency::for_each_set(const std::function<void(std::span<const uint32_t>)>& work) const {
    std::vector<uint32_t> members, set_starts{0};
    members.reserve(faces_.size());
    std::vector<uint8_t> found(faces_.size());
    const auto find = [&](uint32_t face) {
        if (!std::exchange(found[face], true)) members.push_back(face);
    };
    for (uint32_t first = 0; first < faces_.size(); ++first) {
        if (found[first]) continue;
        find(first);
        for (size_t k = set_starts.back(); k < members.size(); ++k)
            for (const Join& join : of(members[k])) find(join.face);
        set_starts.push_back(static_cast<uint32_t>(members.size()));
    }
    parallel_for(set_starts.size() - 1, 16, [&](size_t k) {
        const std::span set = std::span(members).subspan(set_starts[k], set_starts[k + 1] - set_starts[k]);
        std::ranges::sort(set);
        work(set);
    });
}

}  // namespace trowel
