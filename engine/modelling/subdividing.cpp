#include "engine/modelling/planar.h"
#include "engine/modelling/remesher.h"

namespace trowel {
namespace {

/// Where the old points and the new ones on edges and in faces come to lie.
class Subdivision {
public:
    Subdivision(const Topology& mesh, const Components& chosen, bool smooth)
        : marks(face_marks(mesh, chosen)),
          mesh_(mesh),
          smooth_(smooth),
          centers_(marks.size()),
          points_(mesh.shape.vertices) {
        for (const uint32_t face : chosen.faces) centers_[face] = mesh.shape.center(mesh.shape.faces[face]);
        if (smooth)
            for (const uint32_t point : chosen.points) points_[point] = tidy(rounded(point));
    }

    const Vec3& point(uint32_t side) const { return points_[mesh_.from(side)]; }
    const Vec3& center(uint32_t face) const { return centers_[face]; }
    Vec3 middle(uint32_t side) const {
        const Vec3 ends = mesh_.place(mesh_.from(side)) + mesh_.place(mesh_.to(side));
        if (!smooth_ || is_crease(side)) return tidy(ends / 2.0);
        return tidy((ends + (centers_[mesh_.face_of(side)] + centers_[mesh_.face_of(mesh_.twin(side))])) / 4.0);
    }
    bool is_split(uint32_t side) const {
        const auto is_marked = [&](uint32_t other) { return marks[mesh_.face_of(other)]; };
        return is_marked(side) ||
               std::ranges::any_of(mesh_.sides_between(mesh_.to(side), mesh_.from(side)), is_marked) ||
               std::ranges::any_of(mesh_.sides_between(mesh_.from(side), mesh_.to(side)), is_marked);
    }

    const std::vector<bool> marks;

private:
    bool is_crease(uint32_t side) const {
        const uint32_t twin = mesh_.twin(side);
        return twin == Topology::none || mesh_.is_hard(side) || !marks[mesh_.face_of(side)] ||
               !marks[mesh_.face_of(twin)] || mesh_.sides_between(mesh_.from(side), mesh_.to(side)).size() > 1;
    }

    Vec3 rounded(uint32_t point) const {
        const Vec3& place = mesh_.place(point);
        const std::span<const uint32_t> sides = mesh_.sides_from(point);
        Vec3 pull(0), crease_pull(0);
        int creases = 0;
        for (const uint32_t side : sides) {
            // The faces that are not subdivided keep their shape.
            if (!marks[mesh_.face_of(side)]) return place;
            pull += mesh_.run(side) + centers_[mesh_.face_of(side)] - place;
            const uint32_t before = mesh_.previous(side);
            if (is_crease(side)) crease_pull += mesh_.run(side), ++creases;
            if (mesh_.twin(before) == Topology::none) crease_pull -= mesh_.run(before), ++creases;
        }
        if (creases < 2) return place + pull / static_cast<double>(sides.size() * sides.size());
        return creases == 2 && sides.size() > 1 ? place + crease_pull / 8.0 : place;
    }

    const Topology& mesh_;
    const bool smooth_;
    std::vector<Vec3> centers_, points_;
};

/// Whether every side of the face is in plain view of `center`.
bool is_seen_from(const Topology& mesh, uint32_t face, const Vec3& center) {
    for (const uint32_t side : mesh.sides_of(face))
        if (glm::dot(center - mesh.place(mesh.from(side)), inward_from(mesh, side)) < flatness_tolerance) return false;
    return true;
}

/// A quad at each of `sides`, which are some of one face's, in order.
void add_quads(Remesher& out, const Subdivision& places, std::span<const uint32_t> sides, const Vec3& center) {
    const Topology& mesh = out.old;
    const uint32_t face = mesh.face_of(sides[0]);
    CornerRing corners, middles;
    FaceCorner hub{out.add_vertex(tidy(center)), glm::vec2(0), Color(0)};
    for (size_t k = 0; k < sides.size(); ++k) {
        const uint32_t side = sides[k], next = sides[(k + 1) % sides.size()];
        const FaceCorner a = out.corner(side), b = out.corner(next);
        const Vec3 middle = mesh.next(side) == next ? places.middle(side) : tidy((out.place(a) + out.place(b)) / 2.0);
        corners.push_back(out.moved(side, places.point(side)));
        middles.push_back(
            {out.vertex_from(a.vertex, b.vertex, middle), (a.uv + b.uv) / 2.0f, (a.color + b.color) / 2.0f});
        hub.uv += a.uv;
        hub.color += a.color;
    }
    hub.uv /= static_cast<float>(sides.size());
    hub.color /= static_cast<float>(sides.size());
    for (size_t k = 0; k < sides.size(); ++k)
        out.add_piece(face, {corners[k], middles[k], hub, middles[(k + sides.size() - 1) % sides.size()]}, true);
}

}  // namespace

Result<Remeshed> subdivide(const Topology& mesh, const Components& chosen, bool smooth) {
    if (chosen.faces.empty()) return Error{"Select faces to subdivide."};
    size_t count = 0;
    for (const uint32_t face : chosen.faces) count += mesh.shape.faces[face].count;
    if (const Status few = check_face_count(count); !few) return few.error();
    const Subdivision places(mesh, chosen, smooth);
    Remesher out(mesh);
    std::vector<uint32_t> sides;
    for (const uint32_t index : mesh.faces()) {
        const Face& face = mesh.shape.faces[index];
        sides.clear();
        for (const uint32_t side : mesh.sides_of(index)) sides.push_back(side);
        if (!places.marks[index]) {
            CornerRing ring;
            for (const uint32_t side : sides) {
                ring.push_back(out.corner(side));
                if (places.is_split(side)) ring.push_back(out.along(side, 0.5, places.middle(side)));
            }
            ring.size() > face.count ? out.add_piece(index, std::move(ring)) : out.keep(index);
        } else if (smooth || face.count == 3 || is_seen_from(mesh, index, places.center(index))) {
            add_quads(out, places, sides, places.center(index));
        } else {
            sides = sound_triangles(mesh.shape, face);
            for (uint32_t& side : sides) side += face.first;
            for (size_t k = 0; k < sides.size(); k += 3)
                add_quads(out, places, std::span(sides).subspan(k, 3),
                          (places.point(sides[k]) + places.point(sides[k + 1]) + places.point(sides[k + 2])) / 3.0);
        }
    }
    return out.finish();
}

Result<Remeshed> triangulate_faces(const Topology& mesh, const Components& chosen) {
    if (std::ranges::all_of(chosen.faces, [&](uint32_t face) { return mesh.shape.faces[face].count == 3; }))
        return Error{"Select faces that have four corners or more."};
    const std::vector<bool> marks = face_marks(mesh, chosen);
    Remesher out(mesh);
    for (const uint32_t face : mesh.faces()) {
        if (!marks[face] || !has_area(mesh.normal(face))) {
            out.keep(face);
            continue;
        }
        const CornerRing ring = out.ring(face);
        const std::vector<uint32_t> corners = sound_triangles(mesh.shape, mesh.shape.faces[face]);
        for (size_t k = 0; k < corners.size(); k += 3)
            out.add_piece(face, {ring[corners[k]], ring[corners[k + 1]], ring[corners[k + 2]]}, true);
    }
    return out.finish();
}

}  // namespace trowel
