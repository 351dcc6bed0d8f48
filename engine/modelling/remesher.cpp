#include "engine/modelling/remesher.h"

#include <bit>
#include <utility>

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/geometry/triangulate.h"
#include "engine/modelling/planar.h"
#include "engine/texturing/wrap.h"

namespace trowel {
namespace {

/// Of each closed part, by the triangles that it is drawn with.
std::vector<double> shell_volumes(const Topology& mesh) {
    std::vector<double> volumes, shares(mesh.shape.faces.size());
    for (const std::vector<uint32_t>& shell : face_sets(mesh, mesh.face_list(), {})) {
        const Vec3 base = mesh.shape.corner(mesh.shape.faces[shell[0]], 0);
        parallel_for(shell.size(), 4096, [&](size_t place) {
            const uint32_t index = shell[place];
            if (!has_area(mesh.normal(index))) return;
            const Face& face = mesh.shape.faces[index];
            thread_local std::vector<uint32_t> corners;
            corners.clear();
            triangulate(mesh.shape, face, mesh.normal(index), 0, corners);
            const auto at = [&](size_t k) { return mesh.shape.corner(face, corners[k]) - base; };
            for (size_t k = 0; k < corners.size(); k += 3)
                shares[index] += glm::dot(at(k), glm::cross(at(k + 1), at(k + 2))) / 6;
        });
        double& volume = volumes.emplace_back();
        for (const uint32_t index : shell) volume += shares[index];
    }
    return volumes;
}

}  // namespace

Status check_solid(const Topology& old, const Polygons& shape, Stays stays) {
    constexpr double least_volume = 1e-6;
    if (stays == Stays::anything || !old.is_closed()) return {};
    const Topology now(shape);
    if (!now.is_closed()) return Error{"That would tear the mesh open."};
    const auto total = [](const std::vector<double>& volumes) {
        double sum = 0;
        for (const double volume : volumes) sum += volume;
        return sum;
    };
    const std::vector<double> after = shell_volumes(now);
    if (std::ranges::min(after) > least_volume) return {};
    // A room seen from within, or a hollow, has such parts by right.
    const std::vector<double> before = shell_volumes(old);
    const bool had_hollows = stays == Stays::hollow || std::ranges::min(before) <= least_volume;
    if (had_hollows && (total(after) > least_volume || total(before) <= least_volume)) return {};
    return Error{"That would flatten the mesh, or turn it inside out."};
}

Status check_face_count(size_t count) {
    if (count <= most_mesh_faces) return {};
    return Error{"That would make more than " + counted(most_mesh_faces, "face") + "."};
}

CornerLook CornerLook::of(const Face& face) {
    return {face, face.extras && face.extras->uvs.size() == face.count,
            face.extras && face.extras->colors.size() == face.count};
}

Vec2 Hem::uv_at(const Vec3& place) const {
    const double share = glm::dot(place - a, b - a) / std::max(glm::dot(b - a, b - a), 1e-30);
    return glm::mix(uv_a, uv_b, share) + uv_inward * glm::dot(place - a, direction_of(glm::cross(normal, b - a)));
}

Color Hem::color_at(const Vec3& place) const {
    return color_a + (color_b - color_a) * static_cast<float>(nearest_share(a, b, place));
}

Hem Hem::moved_to(const Vec3& new_a, const Vec3& new_b) const {
    const Vec3 inward = direction_of(glm::cross(normal, new_b - new_a));
    return {look,
            normal,
            new_a,
            new_b,
            uv_at(new_a),
            uv_at(new_b),
            uv_at(new_a + inward) - uv_at(new_a),
            color_at(new_a),
            color_at(new_b)};
}

size_t Remesher::StemHash::operator()(const Stem& stem) const {
    const double sum = stem.place.x + 0.618 * stem.place.y + 0.414 * stem.place.z + 0.0;
    return (uint64_t{stem.a} << 32 | stem.b) * 0x9e3779b97f4a7c15 ^ std::bit_cast<uint64_t>(sum);
}

Remesher::Remesher(const Topology& mesh) : old(mesh) {
    const auto make_room = [](auto& items, size_t count) { items.reserve(count + count / 16 + 16); };
    make_room(shape_.vertices, mesh.shape.vertices.size());
    make_room(shape_.indices, mesh.shape.indices.size());
    make_room(shape_.faces, mesh.shape.faces.size());
    shape_.vertices = mesh.shape.vertices;
}

uint32_t Remesher::add_vertex(const Vec3& place) {
    shape_.vertices.push_back(place);
    return static_cast<uint32_t>(shape_.vertices.size() - 1);
}

uint32_t Remesher::vertex_from(uint32_t a, uint32_t b, const Vec3& place) {
    if (a == b && a != Topology::none && place == old.place(old.point_of(a))) return a;
    if (a > b) std::swap(a, b);
    if (a < old.shape.vertices.size()) {
        constexpr int longest_list = 24;
        first_offshoots_.resize(old.shape.vertices.size(), Topology::none);
        int length = 0;
        for (uint32_t at = first_offshoots_[a]; at != Topology::none; at = offshoots_[at].next, ++length)
            if (offshoots_[at].b == b && shape_.vertices[offshoots_[at].vertex] == place) return offshoots_[at].vertex;
        if (length < longest_list) {
            const uint32_t next = std::exchange(first_offshoots_[a], static_cast<uint32_t>(offshoots_.size()));
            return offshoots_.emplace_back(Offshoot{b, add_vertex(place), next}).vertex;
        }
    }
    const auto [entry, is_new] = stems_.try_emplace({a, b, place});
    if (is_new) entry->second = add_vertex(place);
    return entry->second;
}

FaceCorner Remesher::corner(uint32_t side) const {
    const Face& face = old.shape.faces[old.face_of(side)];
    FaceCorner made{old.shape.indices[side]};
    if (!face.extras) return made;
    if (face.extras->uvs.size() == face.count) made.uv = face.extras->uvs[side - face.first];
    if (face.extras->colors.size() == face.count) made.color = face.extras->colors[side - face.first];
    return made;
}

CornerRing Remesher::ring(uint32_t face) const {
    CornerRing corners;
    corners.reserve(old.shape.faces[face].count);
    for (const uint32_t side : old.sides_of(face)) corners.push_back(corner(side));
    return corners;
}

FaceCorner Remesher::moved(uint32_t side, const Vec3& place) {
    FaceCorner made = corner(side);
    made.vertex = vertex_from(made.vertex, made.vertex, place);
    return made;
}

FaceCorner Remesher::along(uint32_t side, double share, const Vec3& place) {
    const FaceCorner a = corner(side), b = corner(old.next(side));
    const auto part = static_cast<float>(share);
    return {vertex_from(a.vertex, b.vertex, place), a.uv + (b.uv - a.uv) * part, a.color + (b.color - a.color) * part};
}

FaceCorner Remesher::within(uint32_t index, uint32_t vertex) {
    const Face& face = old.shape.faces[index];
    FaceCorner made{vertex};
    if (!face.extras || (face.extras->uvs.empty() && face.extras->colors.empty())) return made;
    if (std::exchange(triangulated_, index) != index) triangles_ = sound_triangles(old.shape, face);
    double best = -infinity;
    // The next place asked for is usually near the last.
    for (size_t tried = 0, start = last_triangle_; tried < triangles_.size() && best < 0; tried += 3) {
        const size_t first = (start + tried) % triangles_.size();
        const auto arm = [&](size_t k) { return old.shape.corner(face, triangles_[first + k % 3]) - place(vertex); };
        Vec3 weights;
        for (int k = 0; k < 3; ++k) weights[k] = glm::dot(glm::cross(arm(k + 1), arm(k + 2)), old.normal(index));
        const double sum = weights.x + weights.y + weights.z;
        weights /= sum;
        const double least = std::min({weights.x, weights.y, weights.z});
        if (!(sum > 1e-9 && least > best)) continue;
        best = least;
        last_triangle_ = first;
        const FaceCorner base = corner(face.first + triangles_[first]);
        made = {vertex, base.uv, base.color};
        for (const int k : {1, 2}) {
            const FaceCorner other = corner(face.first + triangles_[first + k]);
            made.uv += (other.uv - base.uv) * static_cast<float>(weights[k]);
            made.color += (other.color - base.color) * static_cast<float>(weights[k]);
        }
    }
    if (best < 0) made.color = glm::clamp(made.color, 0.0f, 1.0f);
    return made;
}

FaceCorner Remesher::slid(uint32_t side, const Vec3& place) {
    const FaceCorner made = moved(side, place);
    return made.vertex == old.shape.indices[side] ? made : within(old.face_of(side), made.vertex);
}

Hem Remesher::hem(uint32_t side) const {
    const Face& face = old.shape.faces[old.face_of(side)];
    const FaceCorner a = corner(side), b = corner(old.next(side));
    Hem made{
        CornerLook::of(face), old.normal(old.face_of(side)), place(a), place(b), a.uv, b.uv, Vec2(0), a.color, b.color};
    if (!made.look.mapped) return made;
    const Vec3 inward = inward_from(old, side);
    double farthest = 1e-9;
    Vec2 change(0);
    for (uint32_t k = 0; k < face.count; k += face.count / 16 + 1) {
        const double depth = glm::dot(old.shape.corner(face, k) - made.a, inward);
        if (std::abs(depth) <= farthest) continue;
        farthest = std::abs(depth);
        change = (Vec2(face.extras->uvs[k]) - made.uv_at(old.shape.corner(face, k))) / depth;
    }
    made.uv_inward = change;
    return made;
}

void Remesher::keep(uint32_t face, bool selects) {
    shape_.add_face(old.shape.faces[face], old.shape.indices_of(old.shape.faces[face]));
    if (selects) select_last();
}

void Remesher::add(CornerLook look, CornerRing ring, bool selects) {
    checkpoint();
    const auto same = [&](const FaceCorner& a, const FaceCorner& b) { return welded(place(a), place(b)); };
    ring.erase(std::unique(ring.begin(), ring.end(), same), ring.end());
    if (ring.size() > 1 && same(ring.front(), ring.back())) ring.pop_back();
    if (ring.size() < 3) return;
    Face& face = look.face;
    if (look.mapped || look.painted || (face.extras && !(face.extras->uvs.empty() && face.extras->colors.empty()))) {
        auto extras = face.extras ? std::make_shared<FaceExtras>(*face.extras) : std::make_shared<FaceExtras>();
        extras->uvs.resize(look.mapped ? ring.size() : 0);
        extras->colors.resize(look.painted ? ring.size() : 0);
        for (size_t k = 0; k < extras->uvs.size(); ++k) extras->uvs[k] = ring[k].uv;
        for (size_t k = 0; k < extras->colors.size(); ++k) extras->colors[k] = ring[k].color;
        face.extras = std::move(extras);
    }
    indices_.clear();
    for (const FaceCorner& corner : ring) indices_.push_back(corner.vertex);
    shape_.add_face(std::move(face), indices_);
    Face& added = shape_.faces.back();
    const Vec3 area = shape_.area_normal(added);
    lacks_area_ |= !has_area(area / 10.0);
    added.uv = added.uv.usable_on(direction_of(area));
    if (selects) select_last();
}

bool Remesher::add_shrunk(uint32_t face, CornerRing ring, bool selects) {
    const size_t before = shape_.faces.size();
    add_piece(face, std::move(ring), selects);
    if (shape_.faces.size() == before) return true;
    return glm::dot(shape_.area_normal(shape_.faces.back()), old.normal(face)) > 0 &&
           (draws_true(shape_, shape_.faces.back()) || !draws_true(old.shape, old.shape.faces[face]));
}

Hem Remesher::add_beside(Hem hem, std::span<const uint32_t> vertices, bool selects) {
    // A triangle stands in for the neighbour, which may have thousands of corners.
    Polygons& pair = hem_shape_;
    pair.vertices = {hem.a, hem.b, hem.a + glm::cross(hem.normal, hem.b - hem.a)};
    for (const uint32_t vertex : vertices) pair.vertices.push_back(place(vertex));
    while (pair.indices.size() < pair.vertices.size())
        pair.indices.push_back(static_cast<uint32_t>(pair.indices.size()));
    const Face source{.count = 3, .uv = hem.look.face.uv},
        target{.first = 3, .count = static_cast<uint32_t>(vertices.size())};
    if (const Vec3 area = pair.area_normal(target); has_area(area)) {
        hem.look.face.uv = wrapped({pair, source}, {pair, target});
        hem.normal = glm::normalize(area);
    }
    CornerRing ring;
    ring.reserve(vertices.size());
    for (const uint32_t vertex : vertices)
        ring.push_back({vertex, hem.uv_at(place(vertex)), hem.color_at(place(vertex))});
    add(hem.look, std::move(ring), selects);
    return hem;
}

void Remesher::select_last() {
    selected_vertices_.resize(shape_.vertices.size());
    for (const uint32_t vertex : shape_.indices_of(shape_.faces.back())) {
        if (!selected_vertices_[vertex]) select_point(place(vertex));
        selected_vertices_[vertex] = true;
    }
    selected_.middles.push_back(shape_.center(shape_.faces.back()));
}

void Remesher::select_edge(const Vec3& a, const Vec3& b) {
    selected_.corners.insert(selected_.corners.end(), {a, b});
    selected_.middles.push_back((a + b) / 2.0);
}

Result<Remeshed> Remesher::finish(Stays stays) {
    if (shape_.faces.empty()) return Error{"Nothing would be left of the mesh."};
    if (lacks_area_) return Error{"That would leave a face with no area."};
    Remeshed result{take_shape(), std::move(selected_)};
    if (const Status solid = check_solid(old, result.shape, stays); !solid) return solid.error();
    return result;
}

std::vector<bool> face_marks(const Topology& mesh, const Components& chosen) {
    std::vector<bool> marks(mesh.shape.faces.size());
    for (const uint32_t face : chosen.faces) marks[face] = true;
    return marks;
}

Vec3 area_normal_of(std::span<const Vec3> places) {
    Vec3 sum(0);
    for (size_t k = 2; k < places.size(); ++k) sum += glm::cross(places[k - 1] - places[0], places[k] - places[0]);
    return sum;
}

Vec3 inset_point(const Topology& mesh, std::span<const uint32_t> sector, double width) {
    const Vec3& start = mesh.place(mesh.from(sector[0]));
    const Vec3 first = inward_from(mesh, sector.front()), last = inward_from(mesh, mesh.previous(sector.back()));
    // Sliding along the one fold in the sector keeps its faces flat.
    size_t folds = 0;
    Vec3 fold(0);
    for (size_t k = 1; k < sector.size(); ++k) {
        if (glm::dot(mesh.normal(mesh.face_of(sector[k - 1])), mesh.normal(mesh.face_of(sector[k]))) > 1 - 1e-8)
            continue;
        ++folds;
        fold = direction_of(mesh.run(sector[k]));
    }
    if (const double a = glm::dot(fold, first), b = glm::dot(fold, last); folds == 1 && std::min(a, b) > 0.1)
        return tidy(start + fold * (width * (1 / a + 1 / b) / 2));
    return tidy(start + (first + last) * (width / std::max(1 + glm::dot(first, last), 1e-3)));
}

}  // namespace trowel
