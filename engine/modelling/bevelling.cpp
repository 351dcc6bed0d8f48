#include <glm/trigonometric.hpp>

#include "engine/core/long_work.h"
#include "engine/geometry/bevel.h"
#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

using Curve = std::vector<Vec3>;

Curve reversed(Curve curve) {
    std::ranges::reverse(curve);
    return curve;
}

/// Works out what takes the place of each corner at the bevelled points, and then builds the faces. In a fan, a face
/// lies between its own side and that of the next.
class Beveller {
public:
    Beveller(const Topology& mesh, double width, int segments)
        : mesh_(mesh),
          out_(mesh),
          width_(width),
          segments_(segments),
          corners_(mesh.side_count()),
          profiles_(mesh.side_count()) {}

    /// Calls `visit` with each fan at the points.
    void for_each_fan(std::span<const uint32_t> points, const std::function<void(std::vector<uint32_t>)>& visit) {
        std::vector<bool> seen(mesh_.side_count());
        for (const uint32_t& point : points) {
            note_progress(&point - points.data(), points.size());
            for (const uint32_t side : mesh_.sides_from(point)) {
                if (seen[side]) continue;
                std::vector<uint32_t> fan = mesh_.fan_of(side);
                for (const uint32_t member : fan) seen[member] = true;
                visit(std::move(fan));
            }
        }
    }

    void cut_edges(std::vector<uint32_t> fan, const std::vector<bool>& bevelled) {
        const auto is_cut = [&](uint32_t side) { return bevelled[side]; };
        const auto count = std::ranges::count_if(fan, is_cut);
        if (count == 0) return;
        const bool closed = mesh_.twin(fan[0]) != Topology::none;
        if (closed) std::ranges::rotate(fan, std::ranges::find_if(fan, is_cut));
        // Where the bevel cannot end in any other way, it tapers to the point.
        for (const uint32_t side : fan)
            if (is_cut(side)) profiles_[side] = Curve(segments_ + 1, place_of(side));
        if (closed && count == 1) return end_within(fan);

        std::vector<Vec3> places;
        std::vector<std::span<const uint32_t>> sectors;
        for (auto start = fan.begin(), end = start; start != fan.end(); start = end) {
            end = std::find_if(start + 1, fan.end(), is_cut);
            const std::span<const uint32_t>& sector = sectors.emplace_back(start, end);
            std::optional<Vec3> place = inset_point(mesh_, sector, width_);
            if (!closed && start == fan.begin()) place = slid_along(*start, mesh_.previous(*start));
            if (!closed && end == fan.end()) place = slid_along(mesh_.previous(*start), *start);
            if (!place || (!closed && (start == fan.begin() || end == fan.end()) && sector.size() > 1)) return;
            places.push_back(*place);
        }
        Curve rim;
        for (size_t k = 0; k < sectors.size(); ++k) {
            for (const uint32_t side : sectors[k]) corners_[side] = {places[k]};
            const uint32_t side = sectors[k][0];
            if (!is_cut(side)) continue;
            const Vec3 &from = places[k], &to = places[(k + places.size() - 1) % places.size()];
            const Vec3 along = direction_of(mesh_.run(side));
            const double depth = sectors.size() > 2 ? glm::dot((from + to) / 2.0 - place_of(side), along) : 0;
            profiles_[side] = closed && count == 2 && k == 1
                                  ? reversed(profiles_[fan[0]])
                                  : arc(from, place_of(side) + along * depth, to, mesh_.fold_at(side));
            rim.insert(rim.end(), profiles_[side].rbegin(), profiles_[side].rend() - 1);
        }
        if (closed && count > 2) add_cap(fan, rim);
    }

    void cut_point(const std::vector<uint32_t>& fan) {
        const bool closed = mesh_.twin(fan[0]) != Topology::none;
        if (closed && fan.size() < 3) return;
        const Vec3& point = place_of(fan[0]);
        Curve rim;
        for (const uint32_t side : fan) {
            const Vec3 in = direction_of(mesh_.run(mesh_.previous(side))), out = direction_of(mesh_.run(side));
            corners_[side] = arc(tidy(point - in * width_), point, tidy(point + out * width_),
                                 glm::degrees(std::acos(glm::clamp(glm::dot(in, out), -1.0, 1.0))));
            rim.insert(rim.end(), corners_[side].rbegin(), corners_[side].rend() - 1);
        }
        if (closed) add_cap(fan, rim);
    }

    Result<Remeshed> finish() {
        bool fits = true, changes = false;
        for (const uint32_t face : mesh_.faces()) {
            note_progress(face, mesh_.shape.faces.size());
            bool is_cut = false;
            for (const uint32_t side : mesh_.sides_of(face)) is_cut |= !corners_[side].empty();
            changes |= is_cut;
            is_cut ? void(fits &= add_cut_face(face)) : out_.keep(face);
        }
        if (!changes) return Error{"There is nothing to bevel there."};
        if (!fits) return Error{"The bevel is too wide for the faces beside it."};
        for (uint32_t side = 0; side < profiles_.size(); ++side) {
            if (profiles_[side].empty()) continue;
            note_progress(side, profiles_.size());
            const int half = side < mesh_.twin(side) ? (segments_ + 1) / 2 : segments_ / 2;
            add_strips(side, half);
        }
        return out_.finish();
    }

private:
    const Vec3& place_of(uint32_t side) const { return mesh_.place(mesh_.from(side)); }

    /// A circle's arc of so many degrees, stretched to leave `from` and reach `to` in line with `corner`.
    Curve arc(const Vec3& from, const Vec3& corner, const Vec3& to, double degrees) const {
        const double turn = glm::radians(glm::clamp(degrees, 0.5, 170.0));
        Curve curve{from};
        for (int k = 1; k < segments_; ++k) {
            const auto weight = [&](int steps) {
                return (1 - std::cos(turn * steps / segments_)) / (1 - std::cos(turn));
            };
            curve.push_back(tidy(corner + (from - corner) * weight(segments_ - k) + (to - corner) * weight(k)));
        }
        curve.push_back(to);
        return curve;
    }

    /// The place on `rail` that is the bevel's width from `cut`. They are sides of one face, next to each other.
    std::optional<Vec3> slid_along(uint32_t rail, uint32_t cut) const {
        const bool leaves = mesh_.next(cut) == rail;
        const Vec3 way = direction_of(leaves ? mesh_.run(rail) : -mesh_.run(rail));
        const double rate = glm::dot(way, inward_from(mesh_, cut));
        if (rate < 0.05) return std::nullopt;
        return tidy(place_of(leaves ? rail : cut) + way * (width_ / rate));
    }

    /// The first side of the fan is the only bevelled one.
    void end_within(const std::vector<uint32_t>& fan) {
        const Vec3& point = place_of(fan[0]);
        const auto from = slid_along(mesh_.previous(fan[0]), fan[0]), to = slid_along(fan.back(), mesh_.twin(fan[0]));
        if (!from || !to || fan.size() < 3) return;
        if (fan.size() > 3 && glm::length(glm::cross(*from - point, *to - point)) < 1e-3 * width_ * width_) return;
        const Curve& profile = profiles_[fan[0]] = arc(*from, point, *to, mesh_.fold_at(fan[0]));
        corners_[fan.front()] = {*from};
        corners_[fan.back()] = {*to};
        if (fan.size() == 3) return void(corners_[fan[1]] = reversed(profile));
        corners_[fan[1]] = {point, *from};
        corners_[fan[fan.size() - 2]] = {*to, point};
        Curve rim = reversed(profile);
        rim.push_back(point);
        add_patch(out_.hem(fan[1]), shared_vertex(fan), rim);
    }

    /// The vertex that all these corners have, or none. Along a hard edge the bevel's faces get vertices of their own.
    uint32_t shared_vertex(std::span<const uint32_t> sides) const {
        const uint32_t vertex = mesh_.shape.indices[sides[0]];
        return std::ranges::all_of(sides, [&](uint32_t side) { return mesh_.shape.indices[side] == vertex; })
                   ? vertex
                   : Topology::none;
    }

    Hem add_patch(const Hem& hem, uint32_t stem, const Curve& outline) {
        std::vector<uint32_t> vertices;
        for (const Vec3& place : outline) vertices.push_back(out_.vertex_from(stem, stem, place));
        return out_.add_beside(hem, vertices, true);
    }

    /// Closes the hole where a point was: flat for one segment, else with rings that follow a ball.
    void add_cap(const std::vector<uint32_t>& fan, const Curve& rim) {
        const uint32_t stem = shared_vertex(fan);
        const Vec3& point = place_of(fan[0]);
        Hem hem = out_.hem(fan[0]);
        hem = hem.moved_to(rim[0], rim[0] + hem.b - hem.a);
        if (segments_ == 1) return void(add_patch(hem, stem, rim));
        Vec3 mean(0);
        for (const Vec3& place : rim) mean += place / static_cast<double>(rim.size());
        // These shares are those of a box's rounded corner.
        const Vec3 top = tidy(glm::mix(point, mean, 0.73)), center = glm::mix(point, mean, 1.73);
        const int levels = (segments_ + 1) / 2;
        const auto at = [&](size_t k, int level) {
            const Vec3& edge = rim[k % rim.size()];
            if (level == 0 || level == levels) return level == 0 ? edge : top;
            const double share = static_cast<double>(level) / levels;
            const double radius = glm::mix(glm::distance(edge, center), glm::distance(top, center), share);
            return tidy(center + direction_of(glm::mix(edge, top, share) - center) * radius);
        };
        for (int level = 0; level < levels; ++level)
            for (size_t k = 0; k < rim.size(); ++k)
                add_patch(hem, stem, {at(k, level), at(k + 1, level), at(k + 1, level + 1), at(k, level + 1)});
    }

    bool add_cut_face(uint32_t face) {
        CornerRing ring;
        bool fits = true;
        for (const uint32_t side : mesh_.sides_of(face)) {
            if (corners_[side].empty()) ring.push_back(out_.corner(side));
            for (const Vec3& place : corners_[side]) ring.push_back(out_.slid(side, place));
            const uint32_t next = mesh_.next(side);
            const Vec3& end = corners_[next].empty() ? place_of(next) : corners_[next].front();
            fits &= glm::dot(end - out_.place(ring.back()), direction_of(mesh_.run(side))) > -weld_tolerance / 2;
        }
        return out_.add_shrunk(face, std::move(ring)) && fits;
    }

    /// So many of the edge's strips, from the face of `side` on.
    void add_strips(uint32_t side, int count) {
        const uint32_t twin = mesh_.twin(side);
        const Curve &starts = profiles_[side], ends = reversed(profiles_[twin]);
        const uint32_t start = shared_vertex(std::array{side, mesh_.next(twin)}),
                       end = shared_vertex(std::array{twin, mesh_.next(side)});
        Hem hem = out_.hem(side).moved_to(starts[0], ends[0]);
        const FaceCorner a = out_.slid(side, starts[0]), b = out_.slid(mesh_.next(side), ends[0]);
        std::tie(hem.uv_a, hem.uv_b, hem.color_a, hem.color_b) = std::tie(a.uv, b.uv, a.color, b.color);
        for (int k = 0; k < count; ++k) {
            const std::array quad{out_.vertex_from(end, end, ends[k]), out_.vertex_from(start, start, starts[k]),
                                  out_.vertex_from(start, start, starts[k + 1]),
                                  out_.vertex_from(end, end, ends[k + 1])};
            hem = out_.add_beside(hem, quad, true).moved_to(starts[k + 1], ends[k + 1]);
        }
    }

    const Topology& mesh_;
    Remesher out_;
    const double width_;
    const int segments_;
    std::vector<Curve> corners_;   ///< For each side, what stands in for its corner in its face, if anything.
    std::vector<Curve> profiles_;  ///< For each bevelled side, the way at its start from its face to its twin's.
};

Status check_bevel(double width, int segments, size_t faces) {
    if (!(width >= 0.01)) return Error{"A bevel has to be 0.01 wide or more."};
    if (segments < 1 || segments > most_bevel_segments) return Error{"A bevel has 1 to 16 segments."};
    return check_face_count(faces * segments * ((segments + 3) / 2));
}

}  // namespace

Result<Remeshed> bevel_mesh_edges(const Topology& mesh, const Components& chosen, double width, int segments) {
    if (const Status sensible = check_bevel(width, segments, chosen.edges.size()); !sensible) return sensible.error();
    const std::vector<bool> marks = face_marks(mesh, chosen);
    std::vector<bool> bevelled(mesh.side_count());
    for (const MeshEdge edge : chosen.edges) {
        for (const uint32_t side : mesh.sides_between(edge.a, edge.b)) {
            if (mesh.twin(side) == Topology::none) continue;
            const uint32_t a = mesh.face_of(side), b = mesh.face_of(mesh.twin(side));
            // Whoever chooses a flat region means its outline.
            bevelled[side] = bevelled[mesh.twin(side)] =
                !(marks[a] && marks[b] && glm::dot(mesh.normal(a), mesh.normal(b)) > 1 - 1e-8);
        }
    }
    if (std::ranges::find(bevelled, true) == bevelled.end()) return Error{"Select edges that lie between two faces."};
    Beveller beveller(mesh, width, segments);
    beveller.for_each_fan(chosen.points,
                          [&](std::vector<uint32_t> fan) { beveller.cut_edges(std::move(fan), bevelled); });
    return beveller.finish();
}

Result<Remeshed> bevel_mesh_points(const Topology& mesh, const Components& chosen, double width, int segments) {
    if (const Status sensible = check_bevel(width, segments, chosen.points.size()); !sensible) return sensible.error();
    Beveller beveller(mesh, width, segments);
    beveller.for_each_fan(chosen.points, [&](const std::vector<uint32_t>& fan) { beveller.cut_point(fan); });
    return beveller.finish();
}

}  // namespace trowel
