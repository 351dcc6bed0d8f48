#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/painting.h"
#include "engine/core/text.h"
#include "engine/geometry/triangulate.h"
#include "engine/map/edit_builder.h"
#include "engine/surfaces/open_seams.h"

namespace trowel {
namespace {

constexpr double most_squares = 100000;

struct Corner {
    Vec3 position;
    Color color;
    glm::vec2 uv;
    std::optional<uint32_t> vertex;  ///< If the shape had it before.
};
using Outline = std::vector<Corner>;

/// The two axes that a face lies most nearly along.
std::array<int, 2> axes_along(const Vec3& normal) {
    return {(major_axis(normal) + 1) % 3, (major_axis(normal) + 2) % 3};
}

/// The parts of a convex outline below and above `height` on `axis`.
std::array<Outline, 2> split_at(const Outline& outline, int axis, double height) {
    std::array<Outline, 2> parts;
    for (size_t k = 0; k < outline.size(); ++k) {
        const Corner &from = outline[k], &to = outline[(k + 1) % outline.size()];
        const double from_side = from.position[axis] - height, to_side = to.position[axis] - height;
        if (from_side <= flatness_tolerance) parts[0].push_back(from);
        if (from_side >= -flatness_tolerance) parts[1].push_back(from);
        if (std::min(from_side, to_side) >= -flatness_tolerance || std::max(from_side, to_side) <= flatness_tolerance)
            continue;
        const double along = from_side / (from_side - to_side);
        for (Outline& part : parts)
            part.push_back({tidy(glm::mix(from.position, to.position, along)),
                            from.color + (to.color - from.color) * static_cast<float>(along),
                            glm::mix(from.uv, to.uv, along)});
    }
    return parts;
}

std::vector<Outline> sliced(std::vector<Outline> outlines, int axis, double size) {
    std::vector<Outline> slices;
    for (Outline& rest : outlines) {
        Box box;
        for (const Corner& corner : rest) box.add(corner.position);
        for (auto line = static_cast<int64_t>(std::floor((box.min[axis] + flatness_tolerance) / size)) + 1;
             static_cast<double>(line) * size < box.max[axis] - flatness_tolerance; ++line) {
            auto [below, above] = split_at(rest, axis, static_cast<double>(line) * size);
            slices.push_back(std::move(below));
            rest = std::move(above);
        }
        slices.push_back(std::move(rest));
    }
    std::erase_if(slices, [](const Outline& slice) { return slice.size() < 3; });
    return slices;
}

/// The face itself if it is flat and convex, else its triangles.
std::vector<Outline> convex_parts(const Node& node, const Face& face, const Plane& plane) {
    const Polygons& shape = *node.polygons();
    const bool mapped = node.as<Mesh>() && face.extras && face.extras->uvs.size() == face.count;
    Outline whole;
    bool convex = true;
    for (uint32_t k = 0; k < face.count; ++k) {
        const Vec3 &a = shape.corner(face, k), &b = shape.corner(face, (k + 1) % face.count),
                   &c = shape.corner(face, (k + 2) % face.count);
        convex &= std::abs(plane.distance(a)) <= flatness_tolerance &&
                  glm::dot(glm::cross(b - a, c - b), plane.normal) >= -flatness_tolerance;
        whole.push_back(
            {a, paint_at(node, face, k), mapped ? face.extras->uvs[k] : glm::vec2(0), shape.indices_of(face)[k]});
    }
    if (convex) return {whole};
    std::vector<uint32_t> corners;
    triangulate(shape, face, plane.normal, 0, corners);
    std::vector<Outline> triangles;
    for (size_t k = 0; k < corners.size(); k += 3)
        triangles.push_back({whole[corners[k]], whole[corners[k + 1]], whole[corners[k + 2]]});
    return triangles;
}

/// Builds the mesh that a brush or mesh becomes.
class Subdivider {
public:
    Subdivider(const Node& node, const MapHeader& header) : node_(node), header_(header) {
        if (const auto* mesh = node.as<Mesh>()) mesh_ = *mesh;
        mesh_.shape = {.vertices = node.polygons()->vertices};
    }

    /// A size of 0 keeps it whole.
    void add(Face face, double size) {
        const Polygons& shape = *node_.polygons();
        const std::optional<Plane> plane = shape.plane(face);
        if (plane && node_.as<Brush>()) face = as_mesh_face(std::move(face), plane->normal);
        if (!plane || size == 0) return mesh_.shape.add_face(face, shape.indices_of(face));
        std::vector<Outline> pieces = convex_parts(node_, face, *plane);
        for (const int axis : axes_along(plane->normal)) pieces = sliced(std::move(pieces), axis, size);
        for (const Outline& piece : pieces) add_piece(face, piece);
    }

    uint32_t face_count() const { return static_cast<uint32_t>(mesh_.shape.faces.size()); }
    Mesh finish() { return std::move(mesh_); }

private:
    /// A brush disregards `uvs` and follows the map's world projection, and a mesh does the opposite.
    Face as_mesh_face(Face face, const Vec3& normal) const {
        if (const TextureSettings* settings = header_.settings_of(face.material);
            settings && settings->world_projection)
            face.uv = Projection::reset(normal);
        if (!face.extras || face.extras->uvs.empty()) return face;
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        extras->uvs.clear();
        face.extras = std::move(extras);
        return face;
    }

    void add_piece(Face face, const Outline& piece) {
        std::vector<uint32_t> ring;
        for (const Corner& corner : piece) ring.push_back(corner.vertex ? *corner.vertex : vertex_at(corner.position));
        if (face.extras && !(face.extras->colors.empty() && face.extras->uvs.empty())) {
            auto extras = std::make_shared<FaceExtras>(*face.extras);
            extras->colors.resize(extras->colors.size() == face.count ? piece.size() : 0);
            extras->uvs.resize(extras->uvs.size() == face.count ? piece.size() : 0);
            for (size_t k = 0; k < extras->colors.size(); ++k) extras->colors[k] = piece[k].color;
            for (size_t k = 0; k < extras->uvs.size(); ++k) extras->uvs[k] = piece[k].uv;
            face.extras = std::move(extras);
        }
        mesh_.shape.add_face(std::move(face), ring);
    }

    uint32_t vertex_at(const Vec3& position) {
        const Vec3 place = snapped(position, weld_tolerance);
        const auto [entry, is_new] =
            new_vertices_.try_emplace({place.x, place.y, place.z}, mesh_.shape.vertices.size());
        if (is_new) mesh_.shape.vertices.push_back(position);
        return entry->second;
    }

    const Node& node_;
    const MapHeader& header_;
    Mesh mesh_;
    std::map<std::array<double, 3>, uint32_t> new_vertices_;
};

double squares_in(const Polygons& shape, const Face& face, double size) {
    Box box;
    for (const Vec3& corner : shape.corners(face)) box.add(corner);
    const auto [across, along] = axes_along(shape.area_normal(face));
    return std::ceil(box.size()[across] / size) * std::ceil(box.size()[along] / size);
}

}  // namespace

Result<Step> subdivide_step(const Map& map, const Selection& selection, double size) {
    if (!(size >= 1)) return Error{"The size must be at least 1."};
    std::map<NodeRef, std::vector<bool>> chosen;
    double squares = 0;
    for (const FaceRef& ref : affected_faces(map, selection)) {
        const Node& node = map.node(ref.node);
        const Polygons& shape = *node.polygons();
        if (is_displaced(node)) continue;
        chosen.try_emplace(ref.node, shape.faces.size()).first->second[ref.face] = true;
        squares += squares_in(shape, shape.faces[ref.face], size);
        if (squares > most_squares)
            return Error{fmt::format("That would make more than {}. Choose a larger size or fewer faces.",
                                     counted(most_squares, "face"))};
    }
    if (chosen.empty()) return Error{"Select brushes or meshes. A displacement has a grid to paint on already."};

    EditBuilder builder(map);
    std::vector<FaceRef> pieces;
    size_t brushes = 0;
    for (const auto& [ref, is_chosen] : chosen) {
        Node node = map.node(ref);
        Subdivider subdivider(map.node(ref), map.header());
        for (size_t k = 0; k < is_chosen.size(); ++k) {
            const uint32_t start = subdivider.face_count();
            subdivider.add(node.polygons()->faces[k], is_chosen[k] ? size : 0);
            for (uint32_t face = start; is_chosen[k] && face < subdivider.face_count(); ++face)
                pieces.push_back({ref, face});
        }
        if (subdivider.face_count() == is_chosen.size()) continue;
        brushes += node.kind() == NodeKind::brush;
        node.content = subdivider.finish();
        builder.replace(ref, std::move(node));
    }
    Step step{"Subdivide", builder.finish()};
    if (step.edit.empty()) return Error{"These faces are no larger than that already."};
    if (!selection.faces.empty()) step.selection = selection.of_faces(std::move(pieces));
    if (brushes > 0) step.remark = fmt::format("Turned {} into meshes.", counted(brushes, "brush", "brushes"));
    if (brushes == 1) step.remark = "The brush is a mesh now.";
    return step;
}

}  // namespace trowel
