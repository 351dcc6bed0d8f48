// Extrude, inset and thicken: the operations that build a band of quads along an outline.

#include <glm/matrix.hpp>

#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

constexpr double least_distance = 0.01;

/// For each point, the move that takes it one unit along each of its directions, as nearly as it can.
class Mitres {
public:
    explicit Mitres(const Topology& mesh) : sums_(mesh.shape.vertices.size()) {}

    void add(uint32_t point, const Vec3& direction) {
        sums_[point].spread += glm::outerProduct(direction, direction);
        sums_[point].total += direction;
        ++sums_[point].count;
    }

    std::vector<Vec3> moves(double distance) const {
        constexpr double longest = 4;
        std::vector<Vec3> all(sums_.size(), Vec3(0));
        for (size_t point = 0; point < all.size(); ++point) {
            const auto& [spread, total, count] = sums_[point];
            if (count == 0) continue;
            // Damped least squares, repeated: exact at a sharp corner, and steady where the directions all but agree.
            const Mat3 solver = glm::inverse(spread + Mat3(0.01 * count));
            Vec3 move = direction_of(total);
            for (int round = 0; round < 8; ++round) move += solver * (total - spread * move);
            all[point] = move * (distance * std::min(1.0, longest / std::max(glm::length(move), 1e-9)));
        }
        return all;
    }

private:
    struct Sums {
        Mat3 spread{0};
        Vec3 total{0};
        int count = 0;
    };
    std::vector<Sums> sums_;
};

std::vector<uint32_t> open_sides(const Topology& mesh, const Components& chosen) {
    std::vector<uint32_t> sides;
    for (const MeshEdge edge : chosen.edges)
        if (const uint32_t side = mesh.side_on(edge); mesh.twin(side) == Topology::none) sides.push_back(side);
    return sides;
}

bool leaves(const Topology& mesh, const std::vector<bool>& marks, uint32_t side) {
    return mesh.twin(side) == Topology::none || !marks[mesh.face_of(mesh.twin(side))];
}

/// Moves the corners of faces, each by the move of its point.
struct Lifter {
    Remesher& out;
    std::vector<Vec3> moves;

    FaceCorner lifted(uint32_t side) const {
        const uint32_t point = out.old.from(side);
        return out.moved(side, tidy(out.old.place(point) + moves[point]));
    }
    /// With its texture carried along.
    void add_lifted(uint32_t face, bool reversed, bool selects) const {
        CornerRing ring;
        Vec3 sum(0);
        for (const uint32_t side : out.old.sides_of(face)) {
            ring.push_back(lifted(side));
            sum += moves[out.old.from(side)];
        }
        CornerLook look = CornerLook::of(out.old.shape.faces[face]);
        look.face.uv = look.face.uv.carried(Transform::move(sum / static_cast<double>(ring.size())));
        if (reversed) std::ranges::reverse(ring);
        out.add(std::move(look), std::move(ring), selects);
    }
    /// The quad between a side and its lifted copy, which runs along the side the same way, or else against it.
    std::array<uint32_t, 4> wall(uint32_t side, bool with_side) const {
        const uint32_t a = with_side ? side : out.old.next(side), b = with_side ? out.old.next(side) : side;
        return {out.corner(a).vertex, out.corner(b).vertex, lifted(b).vertex, lifted(a).vertex};
    }
};

Result<Remeshed> extrude_by(const Topology& mesh, const Components& chosen, std::vector<Vec3> moves) {
    Remesher out(mesh);
    const Lifter lifter{out, std::move(moves)};
    const std::vector<bool> marks = face_marks(mesh, chosen);
    for (const uint32_t face : mesh.faces()) marks[face] ? lifter.add_lifted(face, false, true) : out.keep(face);
    bool has_walls = false;
    for (const uint32_t face : chosen.faces) {
        for (const uint32_t side : mesh.sides_of(face)) {
            if (!leaves(mesh, marks, side)) continue;
            out.add_beside(out.hem_beyond(side), lifter.wall(side, true));
            has_walls = true;
        }
    }
    if (!chosen.faces.empty())
        return has_walls ? out.finish() : Error{"Select some of the mesh's faces to extrude, and not all of them."};
    for (const uint32_t side : open_sides(mesh, chosen)) {
        const std::array<uint32_t, 4> wall = lifter.wall(side, false);
        out.add_beside(out.hem(side), wall);
        out.select_edge(out.place(wall[2]), out.place(wall[3]));
        has_walls = true;
    }
    return has_walls ? out.finish() : Error{"Select faces to extrude, or edges on an open border."};
}

Mitres mitres_of(const Topology& mesh, std::span<const uint32_t> faces) {
    Mitres mitres(mesh);
    for (const uint32_t face : faces)
        for (const uint32_t side : mesh.sides_of(face)) mitres.add(mesh.from(side), mesh.normal(face));
    return mitres;
}

const Error too_short{"An extrusion has to be 0.01 long or more."};

}  // namespace

Vec3 extrusion_direction(const Topology& mesh, const Components& chosen) {
    Vec3 sum(0), first = unit_axis(up_axis);
    for (const uint32_t face : chosen.faces) sum += mesh.shape.area_normal(mesh.shape.faces[face]);
    if (!chosen.faces.empty()) {
        first = mesh.normal(chosen.faces[0]);
    } else {
        Vec3 area(0);
        const std::vector<uint32_t> sides = open_sides(mesh, chosen);
        for (const uint32_t side : sides) {
            sum -= inward_from(mesh, side) * glm::length(mesh.run(side));
            area += mesh.normal(mesh.face_of(side));
        }
        if (has_area(area)) first = glm::normalize(area);
    }
    return glm::length(sum) > 1e-4 ? glm::normalize(sum) : first;
}

Result<Remeshed> extrude(const Topology& mesh, const Components& chosen, const Vec3& by) {
    if (!(glm::length(by) >= least_distance)) return too_short;
    return extrude_by(mesh, chosen, std::vector(mesh.shape.vertices.size(), by));
}

Result<Remeshed> extrude_along_normals(const Topology& mesh, const Components& chosen, double distance) {
    if (!(std::abs(distance) >= least_distance)) return too_short;
    Mitres mitres = mitres_of(mesh, chosen.faces);
    if (chosen.faces.empty())
        for (const uint32_t side : open_sides(mesh, chosen))
            for (const uint32_t point : {mesh.from(side), mesh.to(side)}) mitres.add(point, -inward_from(mesh, side));
    return extrude_by(mesh, chosen, mitres.moves(distance));
}

Result<Remeshed> push_faces(const Topology& mesh, const Components& chosen, const Vec3& by, bool keeps_slopes) {
    std::vector<Vec3> moves(mesh.shape.vertices.size(), Vec3(0));
    const Vec3 way = direction_of(by);
    for (const uint32_t point : chosen.points) {
        moves[point] = by;
        double steepest = keeps_slopes ? 0.05 : infinity;
        for (const uint32_t side : mesh.sides_from(point)) {
            const double rate = glm::dot(direction_of(mesh.run(side)), way);
            if (std::abs(rate) <= steepest || chosen.has_point(mesh.to(side))) continue;
            steepest = std::abs(rate);
            moves[point] = direction_of(mesh.run(side)) * (glm::length(by) / rate);
        }
    }
    const std::vector<bool> marks = face_marks(mesh, chosen);
    Remesher out(mesh);
    for (const uint32_t face : mesh.faces()) {
        CornerRing ring;
        bool is_moved = false;
        for (const uint32_t side : mesh.sides_of(face)) {
            const Vec3 &move = moves[mesh.from(side)], &place = mesh.place(mesh.from(side));
            const Vec3 run = mesh.run(side) + moves[mesh.to(side)] - move;
            if (run != mesh.run(side) && glm::dot(run, direction_of(mesh.run(side))) < least_distance && keeps_slopes)
                return Error{"The face would run into the next edge."};
            is_moved |= move != Vec3(0);
            ring.push_back(move == Vec3(0) ? out.corner(side) : out.slid(side, tidy(place + move)));
        }
        is_moved ? out.add_piece(face, std::move(ring), marks[face]) : out.keep(face);
    }
    return out.finish();
}

Result<Remeshed> inset(const Topology& mesh, const Components& chosen, double width, bool each_face) {
    if (!(width >= least_distance)) return Error{"An inset has to be 0.01 wide or more."};
    if (chosen.faces.empty()) return Error{"Select faces to inset."};
    const std::vector<bool> marks = face_marks(mesh, chosen);
    const auto on_outline = [&](uint32_t side) { return each_face || leaves(mesh, marks, side); };
    Remesher out(mesh);
    std::unordered_map<uint32_t, FaceCorner> inner;
    std::vector<uint32_t> sector;
    for (const uint32_t face : chosen.faces) {
        for (const uint32_t side : mesh.sides_of(face)) {
            if (!on_outline(side)) continue;
            for (sector = {side}; !on_outline(mesh.previous(sector.back()));)
                sector.push_back(mesh.twin(mesh.previous(sector.back())));
            const Vec3 place = inset_point(mesh, sector, width);
            for (const uint32_t corner : sector) inner[corner] = out.slid(corner, place);
        }
    }
    if (inner.empty()) return Error{"These faces have no outline. Inset each face, or select fewer."};

    bool fits = true;
    for (const uint32_t face : mesh.faces()) {
        if (!marks[face]) {
            out.keep(face);
            continue;
        }
        CornerRing ring;
        for (const uint32_t side : mesh.sides_of(face))
            ring.push_back(inner.contains(side) ? inner[side] : out.corner(side));
        for (size_t k = 0; k < ring.size(); ++k) {
            const uint32_t side = mesh.shape.faces[face].first + static_cast<uint32_t>(k);
            const FaceCorner &a = ring[k], &b = ring[(k + 1) % ring.size()];
            fits &= glm::dot(out.place(b) - out.place(a), direction_of(mesh.run(side))) > flatness_tolerance;
            if (on_outline(side)) fits &= out.add_shrunk(face, {out.corner(side), out.corner(mesh.next(side)), b, a});
        }
        fits &= out.add_shrunk(face, std::move(ring), true);
    }
    return fits ? out.finish() : Error{"The inset is too wide for these faces."};
}

Result<Remeshed> thicken(const Topology& mesh, double thickness) {
    if (!(std::abs(thickness) >= least_distance)) return Error{"The thickness has to be 0.01 or more."};
    const bool behind = thickness > 0, closed = mesh.is_closed();
    Remesher out(mesh);
    const Lifter lifter{out, mitres_of(mesh, mesh.face_list()).moves(-thickness)};
    for (const uint32_t face : mesh.faces()) {
        CornerRing ring = out.ring(face);
        std::ranges::reverse(ring);
        behind ? out.keep(face) : out.add_piece(face, std::move(ring));
        lifter.add_lifted(face, behind, false);
        for (const uint32_t side : mesh.sides_of(face)) {
            const Vec3 run = mesh.run(side) + lifter.moves[mesh.to(side)] - lifter.moves[mesh.from(side)];
            if (closed && glm::dot(run, mesh.run(side)) <= 0)
                return Error{"The mesh is too small for walls that thick."};
            if (mesh.twin(side) != Topology::none) continue;
            Hem hem = out.hem(side);
            if (!behind)
                hem = {hem.look, -hem.normal,   hem.b,       hem.a,      hem.uv_b,
                       hem.uv_a, hem.uv_inward, hem.color_b, hem.color_a};
            out.add_beside(std::move(hem), lifter.wall(side, !behind));
        }
    }
    return out.finish(Stays::hollow);
}

}  // namespace trowel
