// The operations that draw new edges across faces: loop cut, knife, connect, clip and mirror.

#include <map>
#include <queue>
#include <set>

#include "engine/geometry/convex_hull.h"
#include "engine/geometry/transforms.h"
#include "engine/modelling/planar.h"
#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

/// A cut that passes this close to a point goes through it.
constexpr double cut_tolerance = 0.005;

/// A place on the surface: in a face, else on an edge, else at the point that is both ends of `edge`.
struct Spot {
    Vec3 place;
    MeshEdge edge{Topology::none, Topology::none};
    uint32_t face = Topology::none;
};
using Chord = std::array<Spot, 2>;

Spot spot_at(const Topology& mesh, uint32_t point) {
    return {mesh.place(point), {point, point}};
}

Spot spot_on(const Topology& mesh, MeshEdge edge, double share) {
    return {tidy(glm::mix(mesh.place(edge.a), mesh.place(edge.b), share)), edge};
}

std::vector<uint32_t> faces_at(const Topology& mesh, const Spot& spot) {
    if (spot.face != Topology::none) return {spot.face};
    const auto [a, b] = spot.edge;
    std::vector<uint32_t> faces;
    for (const auto sides : {a == b ? mesh.sides_from(a) : mesh.sides_between(a, b), mesh.sides_between(b, a)})
        for (const uint32_t side : sides) faces.push_back(mesh.face_of(side));
    return faces;
}

/// Collects cuts, and then gives the pieces of each face.
class Cutter {
public:
    explicit Cutter(const Topology& mesh) : out(mesh), mesh_(mesh), touched_(mesh.shape.faces.size()) {}

    void cut(uint32_t face, const Chord& chord) {
        for (const Spot& spot : chord) split_at(spot);
        touched_[face] = true;
        cuts_[face].push_back({chord[0].place, chord[1].place});
    }
    void split_at(const Spot& spot) {
        if (spot.edge.a == spot.edge.b) return;
        std::vector<Vec3>& places = splits_[spot.edge];
        if (std::ranges::none_of(places, [&](const Vec3& place) { return welded(place, spot.place); }))
            places.push_back(spot.place);
        for (const uint32_t face : faces_at(mesh_, spot)) touched_[face] = true;
    }
    bool touches(uint32_t face) const { return touched_[face]; }

    /// None if the cuts make no sense of it. It selects them.
    std::vector<CornerRing> pieces(uint32_t face) {
        CornerRing corners = outline(face);
        const auto cuts = cuts_.find(face);
        if (cuts == cuts_.end()) return {corners};
        if (!has_area(mesh_.normal(face))) return {};
        const auto rim = static_cast<uint32_t>(corners.size());
        std::vector<Vec3> places;
        for (const FaceCorner& corner : corners) places.push_back(out.place(corner));
        const std::vector<PointLink> inner = links_of(face, cuts->second, places, rim);
        if (inner.empty()) return {corners};
        for (size_t k = rim; k < places.size(); ++k) corners.push_back(out.within(face, out.add_vertex(places[k])));
        std::vector<PointLink> links;
        links.reserve(rim + 2 * inner.size());
        for (uint32_t k = 0; k < rim; ++k) links.emplace_back(k, (k + 1) % rim);
        for (const auto& [a, b] : inner) links.insert(links.end(), {{a, b}, {b, a}});
        std::vector<CornerRing> rings;
        for (const std::vector<uint32_t>& region : regions_of(places, std::move(links), mesh_.normal(face))) {
            rings.emplace_back();
            for (const uint32_t k : region) rings.back().push_back(corners[k]);
        }
        return rings;
    }

    Result<Remeshed> finish() {
        size_t faces = 0;
        for (const uint32_t face : mesh_.faces()) {
            if (!touches(face)) {
                out.keep(face);
                continue;
            }
            std::vector<CornerRing> rings = pieces(face);
            if (rings.empty()) return too_twisted;
            faces += rings.size() - 1;
            for (CornerRing& ring : rings) out.add_piece(face, std::move(ring));
        }
        return faces == 0 && splits_.empty() ? Error{"There are edges there already."} : out.finish();
    }

    static inline const Error too_twisted{"A face is too twisted to cut there. Triangulate it first."};
    Remesher out;

private:
    CornerRing outline(uint32_t face) {
        CornerRing corners;
        for (const uint32_t side : mesh_.sides_of(face)) {
            corners.push_back(out.corner(side));
            const auto found = splits_.find(mesh_.edge_of(side));
            if (found == splits_.end()) continue;
            const auto share = [&](const Vec3& place) {
                return nearest_share(mesh_.place(mesh_.from(side)), mesh_.place(mesh_.to(side)), place);
            };
            std::ranges::sort(found->second, {}, share);
            for (const Vec3& place : found->second) corners.push_back(out.along(side, share(place), place));
        }
        return corners;
    }

    /// The stretches of the cuts that lie inside the face. It adds their ends and crossings to the rim's `places`.
    std::vector<PointLink> links_of(uint32_t face, const std::vector<std::array<Vec3, 2>>& cuts,
                                    std::vector<Vec3>& places, uint32_t rim) {
        const auto index_of = [&](const Vec3& place) {
            const auto index = static_cast<uint32_t>(
                std::ranges::find_if(places, [&](const Vec3& known) { return welded(known, place); }) - places.begin());
            if (index == places.size()) places.push_back(place);
            return index;
        };
        std::vector<PointLink> lines;
        lines.reserve(cuts.size());
        for (const auto& [a, b] : cuts) lines.emplace_back(index_of(a), index_of(b));
        std::vector<Vec2> flat = flattened(places, mesh_.normal(face));
        for (size_t k = 0; k < lines.size(); ++k) {
            const auto [a, b] = lines[k];
            for (const auto& [c, d] : std::span(lines).first(k)) {
                const double from = turn_of(flat[c], flat[d], flat[a]), to = turn_of(flat[c], flat[d], flat[b]);
                if (from * to < -1e-9 &&
                    turn_of(flat[a], flat[b], flat[c]) * turn_of(flat[a], flat[b], flat[d]) < -1e-9)
                    index_of(tidy(glm::mix(places[a], places[b], from / (from - to))));
            }
        }
        flat = flattened(places, mesh_.normal(face));
        std::set<PointLink> links;
        for (const auto& [a, b] : lines) {
            std::vector<std::pair<double, uint32_t>> stops;
            for (uint32_t k = 0; k < flat.size(); ++k)
                if (const double share = nearest_share(flat[a], flat[b], flat[k]);
                    glm::distance(glm::mix(flat[a], flat[b], share), flat[k]) < weld_tolerance)
                    stops.emplace_back(share, k);
            std::ranges::sort(stops);
            for (size_t k = 1; k < stops.size(); ++k) {
                const uint32_t p = stops[k - 1].second, q = stops[k].second;
                const double depth = depth_in(std::span(flat).first(rim), (flat[p] + flat[q]) / 2.0);
                if (depth > weld_tolerance) links.insert(std::minmax(p, q));
                if (depth > -weld_tolerance) out.select_edge(places[p], places[q]);
            }
        }
        return {links.begin(), links.end()};
    }

    const Topology& mesh_;
    std::vector<bool> touched_;
    std::map<MeshEdge, std::vector<Vec3>> splits_;
    std::unordered_map<uint32_t, std::vector<std::array<Vec3, 2>>> cuts_;
};

/// 0 within the tolerance.
double height_over(const Plane& plane, const Vec3& place) {
    const double height = plane.distance(place);
    return std::abs(height) <= cut_tolerance ? 0 : height;
}

/// Where the face's outline meets the plane, in its order. Each says whether the outline goes on in front from there.
std::vector<std::pair<Spot, bool>> meetings(const Topology& mesh, uint32_t face, const Plane& plane) {
    std::vector<std::pair<Spot, bool>> spots;
    for (const uint32_t side : mesh.sides_of(face)) {
        const MeshEdge edge = mesh.edge_of(side);
        const double a = height_over(plane, mesh.place(edge.a)), b = height_over(plane, mesh.place(edge.b));
        const auto [start, end] = edge.a == mesh.from(side) ? std::pair(a, b) : std::pair(b, a);
        if (start == 0) spots.emplace_back(spot_at(mesh, mesh.from(side)), end > 0);
        if (a * b < 0) spots.emplace_back(spot_on(mesh, edge, a / (a - b)), end > 0);
    }
    return spots;
}

/// The stretches of the plane that lie in the face or on its outline, parted at `spots`, which are on both.
std::vector<Chord> section(const Topology& mesh, uint32_t face, const Plane& plane, std::vector<Spot> spots) {
    const Vec3 along = glm::cross(plane.normal, mesh.normal(face));
    if (!has_area(along)) return {};
    const size_t given = spots.size();
    for (const auto& meeting : meetings(mesh, face, plane))
        if (std::ranges::none_of(std::span(spots).first(given), [&](const Spot& spot) {
                return glm::distance(spot.place, meeting.first.place) < cut_tolerance;
            }))
            spots.push_back(meeting.first);
    std::ranges::sort(spots, {}, [&](const Spot& spot) { return glm::dot(spot.place, along); });
    const std::vector<Vec2> outline = flattened(mesh.shape.corners(mesh.shape.faces[face]), mesh.normal(face));
    std::vector<Chord> chords;
    for (size_t k = 1; k < spots.size(); ++k) {
        const Vec3 middle = (spots[k - 1].place + spots[k].place) / 2.0;
        if (depth_in(outline, flattened({&middle, 1}, mesh.normal(face))[0]) > -weld_tolerance)
            chords.push_back({spots[k - 1], spots[k]});
    }
    return chords;
}

/// Cuts the shortest way over the surface within the plane through the two spots and the line of sight.
Status cut_between(Cutter& cutter, const Spot& from, const Spot& to, const std::optional<Vec3>& eye) {
    const Topology& mesh = cutter.out.old;
    const std::vector<uint32_t> from_faces = faces_at(mesh, from), to_faces = faces_at(mesh, to);
    Vec3 sight(0), shared(0);
    for (const std::vector<uint32_t>* faces : {&from_faces, &to_faces})
        for (const uint32_t face : *faces) sight += mesh.normal(face) / static_cast<double>(faces->size());
    for (const uint32_t face : from_faces)
        if (std::ranges::count(to_faces, face) > 0) shared += mesh.normal(face);
    if (eye) sight = *eye - from.place;
    if (has_area(shared)) sight = shared;
    const Vec3 along = glm::normalize(to.place - from.place);
    Vec3 across = glm::cross(along, direction_of(sight));
    if (glm::length(across) < 1e-4) across = glm::cross(along, unit_axis((major_axis(along) + 1) % 3));
    const Plane plane = Plane::through(from.place, glm::normalize(across));

    struct Reached {
        Spot spot;
        uint32_t over;
        size_t before;
    };
    std::vector<Reached> reached{{from, Topology::none, 0}};
    using Way = std::pair<double, size_t>;
    std::priority_queue<Way, std::vector<Way>, std::greater<>> ways;
    std::set<std::array<double, 3>> settled;
    for (ways.emplace(0, 0); !ways.empty();) {
        auto [length, index] = ways.top();
        ways.pop();
        const Spot here = reached[index].spot;
        if (!settled.insert({here.place.x, here.place.y, here.place.z}).second) continue;
        if (here.place == to.place) {
            for (; index != 0; index = reached[index].before)
                cutter.cut(reached[index].over, {reached[reached[index].before].spot, reached[index].spot});
            return {};
        }
        for (const uint32_t face : faces_at(mesh, here)) {
            std::vector<Spot> ends;
            if (std::ranges::count(from_faces, face) > 0) ends.push_back(from);
            if (std::ranges::count(to_faces, face) > 0) ends.push_back(to);
            const double toll = eye && glm::dot(mesh.normal(face), *eye - here.place) < 0 ? 1000 : 1;
            for (const auto& [a, b] : section(mesh, face, plane, std::move(ends))) {
                if (a.place != here.place && b.place != here.place) continue;
                ways.emplace(length + toll * glm::distance(a.place, b.place), reached.size());
                reached.push_back({a.place == here.place ? b : a, face, index});
            }
        }
    }
    return Error{"No straight way leads over the surface between these points."};
}

/// The nearest spot, if the surface is within a unit.
std::optional<Spot> spot_near(const Topology& mesh, const Vec3& place) {
    double nearest = 1;
    std::optional<Spot> best;
    for (const uint32_t index : mesh.faces()) {
        const Face& face = mesh.shape.faces[index];
        Box box;
        for (const uint32_t vertex : mesh.shape.indices_of(face)) box.add(mesh.shape.vertices[vertex]);
        if (!box.grown(nearest + 4 * cut_tolerance).touches({place, place})) continue;
        // Points come before edges, and those before faces, where they are all but as near.
        const auto offer = [&](const Spot& spot, int rank) {
            const double distance = glm::distance(spot.place, place) - 2 * rank * cut_tolerance;
            if (distance < nearest) best = spot;
            nearest = std::min(nearest, distance);
        };
        for (const uint32_t side : mesh.sides_of(index)) {
            const MeshEdge edge = mesh.edge_of(side);
            offer(spot_at(mesh, mesh.from(side)), 2);
            offer(spot_on(mesh, edge, nearest_share(mesh.place(edge.a), mesh.place(edge.b), place)), 1);
        }
        const std::vector<uint32_t> corners = sound_triangles(mesh.shape, face);
        for (size_t k = 0; k < corners.size(); k += 3) {
            std::array<Vec3, 4> places{};
            for (size_t j = 0; j < 3; ++j) places[j] = mesh.shape.corner(face, corners[k + j]);
            const Vec3 normal = direction_of(area_normal_of(std::span(places).first(3)));
            places[3] = place - normal * glm::dot(place - places[0], normal);
            const std::vector<Vec2> flat = flattened(places, mesh.normal(index));
            if (depth_in(std::span(flat).first(3), flat[3]) > -cut_tolerance)
                offer({.place = tidy(places[3]), .face = index}, 0);
        }
        nearest = std::max(nearest, -4 * cut_tolerance);
    }
    return best;
}

/// Adds what lies behind the plane, and returns its edges in the plane. `lids` keeps the faces in it that face forward.
Result<std::vector<std::array<FaceCorner, 2>>> add_back_half(Cutter& cutter, const Plane& plane, bool lids) {
    Remesher& out = cutter.out;
    const Topology& mesh = out.old;
    const auto span_of = [&](const CornerRing& ring) {
        Vec2 span(0);
        for (const FaceCorner& corner : ring) {
            const double height = height_over(plane, out.place(corner));
            span = {std::min(span.x, height), std::max(span.y, height)};
        }
        return span;
    };
    for (const uint32_t face : mesh.faces()) {
        if (const Vec2 span = span_of(out.ring(face)); span.x == 0 || span.y == 0) continue;
        if (!is_convex(mesh.shape, mesh.shape.faces[face], mesh.normal(face))) {
            for (const Chord& chord : section(mesh, face, plane, {})) cutter.cut(face, chord);
            continue;
        }
        // A bent face may cross more than once, in no one line.
        const auto spots = meetings(mesh, face, plane);
        for (size_t k = 0; k < spots.size(); ++k)
            if (spots[k].second) cutter.cut(face, {spots[k].first, spots[(k + 1) % spots.size()].first});
    }
    std::vector<std::array<FaceCorner, 2>> rim;
    for (const uint32_t face : mesh.faces()) {
        const std::vector<CornerRing> rings =
            cutter.touches(face) ? cutter.pieces(face) : std::vector(1, out.ring(face));
        if (rings.empty()) return Cutter::too_twisted;
        for (const CornerRing& ring : rings) {
            const Vec2 span = span_of(ring);
            if (span.x < 0 && span.y > 0) return Cutter::too_twisted;
            if (span.y > 0 || (span.x == 0 && !(lids && glm::dot(mesh.normal(face), plane.normal) > 0))) continue;
            cutter.touches(face) ? out.add_piece(face, ring) : out.keep(face);
            for (size_t k = 0; k < ring.size(); ++k)
                if (const std::array edge{ring[k], ring[(k + 1) % ring.size()]};
                    height_over(plane, out.place(edge[0])) == 0 && height_over(plane, out.place(edge[1])) == 0)
                    rim.push_back(edge);
        }
    }
    return rim;
}

/// The links that are on closed loops, of those that do not cancel out.
std::vector<PointLink> closed_links(const std::map<PointLink, int>& counts, size_t points) {
    std::vector<std::vector<uint32_t>> onward(points);
    std::vector<int> arriving(points);
    for (const auto& [link, count] : counts) {
        const auto [from, to] = count > 0 ? link : PointLink(link.second, link.first);
        onward[from].insert(onward[from].end(), std::abs(count), to);
        arriving[to] += std::abs(count);
    }
    for (uint32_t start = 0; start < points; ++start)
        for (uint32_t at = start; arriving[at] == 0 && !onward[at].empty(); --arriving[at]) {
            const uint32_t next = onward[at].back();
            onward[at].pop_back();
            at = next;
        }
    std::vector<PointLink> links;
    for (uint32_t from = 0; from < points; ++from)
        for (const uint32_t to : onward[from]) links.emplace_back(from, to);
    return links;
}

/// The links as loops that visit no point twice, whatever they cross.
std::vector<std::vector<uint32_t>> plain_loops(const std::vector<PointLink>& links, size_t points) {
    std::vector<std::vector<uint32_t>> onward(points), loops;
    for (const auto& [from, to] : links) onward[from].push_back(to);
    std::vector<uint32_t> path, positions(points, Topology::none);
    for (uint32_t at = 0, start = 0; start < points; at = ++start) {
        for (; !onward[at].empty();) {
            positions[at] = static_cast<uint32_t>(path.size());
            path.push_back(at);
            at = onward[path.back()].back();
            onward[path.back()].pop_back();
            if (positions[at] == Topology::none) continue;
            loops.emplace_back(path.begin() + positions[at], path.end());
            path.resize(positions[at]);
            for (const uint32_t point : loops.back()) positions[point] = Topology::none;
        }
    }
    return loops;
}

void add_caps(Remesher& out, const std::vector<std::array<FaceCorner, 2>>& rim, Vec3 normal, bool hard) {
    const Topology& mesh = out.old;
    CornerRing corners;
    std::vector<Vec3> places;
    std::map<std::array<double, 3>, uint32_t> indices;
    const auto index_of = [&](const FaceCorner& corner) {
        const Vec3 place =
            out.place(corner.vertex < mesh.shape.vertices.size() ? mesh.point_of(corner.vertex) : corner.vertex);
        const auto [entry, is_new] = indices.try_emplace({place.x, place.y, place.z}, places.size());
        if (is_new) {
            places.push_back(place);
            corners.push_back({hard ? out.add_vertex(place) : corner.vertex, corner.uv, corner.color});
        }
        return entry->second;
    };
    std::map<PointLink, int> counts;
    for (const auto& [a, b] : rim) {
        const uint32_t to = index_of(a), from = index_of(b);
        if (from != to) counts[std::minmax(from, to)] += from < to ? 1 : -1;
    }
    const std::vector<PointLink> links = closed_links(counts, places.size());
    Vec3 area(0);
    for (const auto& [a, b] : links) area += glm::cross(places[a] - places[0], places[b] - places[0]);
    // A room that is seen from within gets a cap that faces inward.
    if (glm::dot(area, normal) < 0) normal = -normal;
    uint32_t like = 0;
    for (const uint32_t face : mesh.faces())
        if (glm::dot(mesh.normal(face), normal) > glm::dot(mesh.normal(like), normal)) like = face;
    CornerLook look{mesh.shape.faces[like], false, std::ranges::any_of(corners, [](const FaceCorner& corner) {
                        return corner.color != FaceCorner().color;
                    })};
    look.face.uv = unstretched_on(look.face.uv, normal);
    std::vector<std::vector<uint32_t>> regions = regions_of(places, links, normal);
    // Where a solid passes through itself, so does its cap.
    if (regions.empty() && mesh.is_closed()) regions = plain_loops(links, places.size());
    for (const std::vector<uint32_t>& region : regions) {
        CornerRing ring;
        for (const uint32_t k : region) ring.push_back(corners[k]);
        out.add(look, std::move(ring));
    }
}

/// The shape with triangles for the faces across the plane that are both bent and concave, if there are any.
std::optional<Polygons> untwisted(const Topology& mesh, const Plane& plane) {
    Components twisted;
    for (const uint32_t index : mesh.faces()) {
        const Face& face = mesh.shape.faces[index];
        const auto is_behind = [&](uint32_t vertex) { return plane.distance(mesh.shape.vertices[vertex]) < 0; };
        const auto behind = std::ranges::count_if(mesh.shape.indices_of(face), is_behind);
        if (behind > 0 && behind < face.count && !is_convex(mesh.shape, face, mesh.normal(index)) &&
            !(is_flat(mesh.shape, face) && draws_true(mesh.shape, face)) && has_area(mesh.normal(index)))
            twisted.faces.push_back(index);
    }
    Result<Remeshed> split = triangulate_faces(mesh, twisted);
    return split ? std::optional(std::move(split->shape)) : std::nullopt;
}

}  // namespace

Result<Remeshed> loop_cut(const Topology& mesh, MeshEdge edge, int cuts, double share) {
    if (cuts < 1 || cuts > most_loop_cuts) return Error{"A loop cut makes 1 to 64 loops."};
    const uint32_t start = mesh.side_on(edge);
    if (start == Topology::none) return Error{"The mesh has no edge there."};
    const std::vector<RingStep> ring = ring_through(mesh, start);
    if (ring.size() < 2) return Error{"A loop cut needs an edge of a four-sided face."};
    if (const Status few = check_face_count(ring.size() * cuts); !few) return few.error();
    Cutter cutter(mesh);
    for (int cut = 1; cut <= cuts; ++cut) {
        const double from_a = cuts == 1 ? share : cut / (cuts + 1.0);
        const double ahead = mesh.from(start) == edge.a ? from_a : 1 - from_a;
        const auto spot = [&](uint32_t side, bool against) {
            return spot_on(mesh, mesh.edge_of(side), (mesh.from(side) < mesh.to(side)) != against ? ahead : 1 - ahead);
        };
        for (const auto& [side, against] : ring) {
            if (glm::length(mesh.run(side)) * std::min(ahead, 1 - ahead) < cut_tolerance)
                return Error{"The cut would lie too close to an edge."};
            // Each quad is cut from the side of it that runs the first one's way.
            const uint32_t entry = against ? mesh.twin(side) : side;
            if (entry != Topology::none && mesh.shape.faces[mesh.face_of(entry)].count == 4)
                cutter.cut(mesh.face_of(entry), {spot(entry, false), spot(mesh.next(mesh.next(entry)), true)});
        }
    }
    return cutter.finish();
}

Result<Remeshed> knife(const Topology& mesh, std::span<const Vec3> path, const std::optional<Vec3>& eye) {
    std::vector<Spot> spots;
    for (const Vec3& place : path) {
        const std::optional<Spot> spot = spot_near(mesh, place);
        if (!spot) return off_the_mesh;
        const auto known = std::ranges::find_if(
            spots, [&](const Spot& other) { return glm::distance(other.place, spot->place) < 2 * cut_tolerance; });
        if (known == spots.end() || known->place != spots.back().place)
            spots.push_back(known == spots.end() ? *spot : *known);
    }
    if (spots.size() < 2) return Error{"A cut needs two points or more."};
    Cutter cutter(mesh);
    for (size_t k = 1; k < spots.size(); ++k)
        if (const Status done = cut_between(cutter, spots[k - 1], spots[k], eye); !done) return done.error();
    return cutter.finish();
}

Result<Remeshed> add_point(const Topology& mesh, const Vec3& place) {
    const std::optional<Spot> spot = spot_near(mesh, place);
    if (!spot) return Error{"A new vertex has to start on the mesh."};
    if (spot->face == Topology::none && spot->edge.a == spot->edge.b) return Error{"There is a vertex there already."};
    Cutter cutter(mesh);
    cutter.split_at(*spot);
    if (spot->face != Topology::none)
        for (const uint32_t side : mesh.sides_of(spot->face))
            cutter.cut(spot->face, {*spot, spot_at(mesh, mesh.from(side))});
    Result<Remeshed> result = cutter.finish();
    if (result) result->selected = {{spot->place}};
    return result;
}

Result<Remeshed> connect(const Topology& mesh, const Components& chosen) {
    if (chosen.points.size() < 2) return Error{"Select two vertices or more to connect."};
    Cutter cutter(mesh);
    if (chosen.points.size() == 2) {
        const Status done = cut_between(cutter, spot_at(mesh, chosen.points[0]), spot_at(mesh, chosen.points[1]), {});
        return done ? cutter.finish() : done.error();
    }
    for (const uint32_t face : mesh.faces()) {
        std::vector<uint32_t> sides;
        for (const uint32_t side : mesh.sides_of(face))
            if (chosen.has_point(mesh.from(side))) sides.push_back(side);
        for (size_t k = 0; sides.size() > 1 && k < sides.size(); ++k)
            if (const uint32_t end = sides[(k + 1) % sides.size()]; mesh.next(sides[k]) != end)
                cutter.cut(face, {spot_at(mesh, mesh.from(sides[k])), spot_at(mesh, mesh.from(end))});
    }
    return cutter.finish();
}

Result<Remeshed> clip_mesh(const Topology& mesh, const Plane& plane, bool hard) {
    if (const std::optional<Polygons> split = untwisted(mesh, plane)) return clip_mesh(Topology(*split), plane, hard);
    Cutter cutter(mesh);
    const auto rim = add_back_half(cutter, plane, true);
    if (!rim) return rim.error();
    add_caps(cutter.out, *rim, plane.normal, hard);
    Result<Remeshed> half = cutter.out.finish();
    if (half) half->selected = {};
    return half;
}

Result<Remeshed> mirror(const Topology& mesh, const Plane& plane) {
    if (const std::optional<Polygons> split = untwisted(mesh, plane)) return mirror(Topology(*split), plane);
    Cutter cutter(mesh);
    Remesher& out = cutter.out;
    if (const auto rim = add_back_half(cutter, plane, false); !rim) return rim.error();
    Result<Remeshed> half = out.finish(Stays::anything);
    if (!half) return half;
    Polygons &whole = half->shape, image = whole;
    transform_polygons(image, about(plane.normal * plane.offset, mirroring(plane.normal)), Alignment::locked);
    const auto count = static_cast<uint32_t>(whole.vertices.size());
    for (uint32_t& vertex : image.indices)
        if (height_over(plane, whole.vertices[vertex]) != 0) vertex += count;
    whole.vertices.insert(whole.vertices.end(), image.vertices.begin(), image.vertices.end());
    for (const Face& face : image.faces) whole.add_face(face, image.indices_of(face));
    whole = without_loose_vertices(std::move(whole));
    if (const Status solid = check_solid(mesh, whole, Stays::solid); !solid) return solid.error();
    return Remeshed{std::move(whole)};
}

}  // namespace trowel
