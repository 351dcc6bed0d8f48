#include "engine/commands/sweep.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>

#include "engine/commands/objects.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/split.h"
#include "engine/map/edit_builder.h"
#include "engine/texturing/wrap.h"

namespace trowel {
namespace {

constexpr size_t most_brushes = 10000;
constexpr double most_degrees = 3600;

/// How far the pivot has gone on a screw's path, which turns and advances evenly.
Vec3 along_arc(const Sweep& sweep, double share) {
    const double half_turn = glm::radians(sweep.degrees) / 2;
    if (std::abs(std::sin(half_turn)) < 1e-6) return sweep.by * share;
    const Vec3 rise = sweep.axis * glm::dot(sweep.by, sweep.axis), chord = sweep.by - rise;
    const Vec3 center = (chord + glm::cross(sweep.axis, chord) / std::tan(half_turn)) / 2.0;
    return center - rotation_about(sweep.axis, sweep.degrees * share) * center + rise * share;
}

Vec3 along_curve(const Sweep& sweep, double share) {
    const Vec3 end_heading = rotation_about(sweep.axis, sweep.degrees) * sweep.heading;
    // The handles of the Bezier curve that comes closest to a circle's arc between these headings.
    const double bend = std::acos(std::clamp(glm::dot(sweep.heading, end_heading), -1.0, 1.0));
    const double handle = glm::length(sweep.by) / (3 * std::pow(std::cos(bend / 4), 2)), rest = 1 - share;
    return sweep.heading * (3 * rest * rest * share * handle) +
           (sweep.by - end_heading * handle) * (3 * rest * share * share) + sweep.by * (share * share * share);
}

bool has_corner(const Polygons& shape, const Face& face, const Vec3& point) {
    return std::ranges::any_of(shape.indices_of(face), [&](uint32_t at) { return welded(shape.vertices[at], point); });
}

/// Makes the brushes of one face, segment by segment.
class FaceSweeper {
public:
    FaceSweeper(const Polygons& shape, const Face& face) {
        std::vector<uint32_t> ring;
        for (const Vec3& corner : shape.corners(face)) {
            ring.push_back(static_cast<uint32_t>(profile_.vertices.size()));
            profile_.vertices.push_back(corner);
        }
        profile_.add_face(face, ring);
        end_ = profile_ = without_displacements(std::move(profile_));
        for (uint32_t edge = 0; edge < face.count; ++edge) {
            const auto beside = std::ranges::find_if(shape.faces, [&](const Face& other) {
                return &other != &face && has_edge(shape, other, profile_, edge);
            });
            sides_.push_back({&shape, beside != shape.faces.end() ? &*beside : &face});
        }
    }

    bool is_flat_and_convex() const {
        const std::optional<Plane> plane = profile_.plane(profile_.faces[0]);
        const std::vector<Vec3>& corners = profile_.vertices;
        for (size_t k = 0; plane && k < corners.size(); ++k) {
            const Vec3 inward = glm::cross(plane->normal, corners[(k + 1) % corners.size()] - corners[k]);
            for (const Vec3& corner : corners)
                if (std::abs(plane->distance(corner)) > flatness_tolerance ||
                    glm::dot(corner - corners[k], inward) < -flatness_tolerance * glm::length(inward))
                    return false;
        }
        return plane.has_value();
    }

    /// `brushes` must have room for one more, since the next segment refers to this one.
    Status advance(const Transform& to, std::vector<Polygons>& brushes) {
        const Polygons start = std::exchange(end_, profile_);
        transform_polygons(end_, to, Alignment::locked);
        if (Status fits = check_within_world(end_.bounds()); !fits) return fits;
        const Plane first = *start.plane(start.faces[0]), last = *end_.plane(end_.faces[0]);
        const auto beyond = [](const Polygons& section, const Plane& plane, double sign) {
            return std::ranges::all_of(section.vertices,
                                       [&](const Vec3& at) { return plane.distance(at) * sign > -flatness_tolerance; });
        };
        if (!beyond(end_, first, 1) || !beyond(start, last, -1))
            return Error{"The path runs back through the faces. Move them farther out, or turn them less."};
        std::vector<Vec3> corners = start.vertices;
        corners.insert(corners.end(), end_.vertices.begin(), end_.vertices.end());
        Result<Polygons> hull = convex_hull(corners);
        if (!hull || thickness(*hull) < sliver_thickness)
            return Error{"A segment would be flat. Move the faces farther out, or use fewer segments."};
        dress(brushes.emplace_back(std::move(*hull)), start, first.flipped(), last);
        return {};
    }

private:
    struct Source {
        const Polygons* shape;
        const Face* face;
    };

    static bool has_edge(const Polygons& shape, const Face& face, const Polygons& section, size_t edge) {
        return has_corner(shape, face, section.vertices[edge]) &&
               has_corner(shape, face, section.vertices[(edge + 1) % section.vertices.size()]);
    }

    /// The edge of `section` that `face` runs along, if any.
    static std::optional<size_t> edge_on(const Polygons& brush, const Face& face, const Polygons& section) {
        for (size_t edge = 0; edge < section.vertices.size(); ++edge)
            if (has_edge(brush, face, section, edge)) return edge;
        return std::nullopt;
    }

    void continue_side(Polygons& brush, Face& face, size_t edge) {
        const Source from = std::exchange(sides_[edge], {&brush, &face});
        inherit_look(brush, face, *from.shape, *from.face);
        face.uv = wrapped({*from.shape, *from.face}, {brush, face});
    }

    /// Puts the far end last. A side that is twisted is two triangles, of which the later carries on from the earlier.
    void dress(Polygons& brush, const Polygons& start, const Plane& near, const Plane& far) {
        const auto facing = [&](const Plane& plane) {
            return std::ranges::max_element(brush.faces, {}, [&](const Face& face) {
                return glm::dot(brush.plane(face)->normal, plane.normal) + lies_in(brush, face, plane);
            });
        };
        std::iter_swap(facing(far), brush.faces.end() - 1);
        Polygons ordered{.vertices = brush.vertices};
        for (const Face& face : brush.faces) ordered.add_face(face, brush.indices_of(face));
        brush = std::move(ordered);

        std::vector<Face*> later;
        for (Face& face : brush.faces) {
            if (lies_in(brush, face, near) || lies_in(brush, face, far)) {
                const Polygons& section = lies_in(brush, face, far) ? end_ : start;
                inherit_look(brush, face, section, section.faces[0]);
                face.uv = TexturedFace{section, section.faces[0]}.projection().usable_on(brush.plane(face)->normal);
            } else if (const std::optional<size_t> edge = edge_on(brush, face, start)) {
                continue_side(brush, face, *edge);
            } else {
                later.push_back(&face);
            }
        }
        for (Face* face : later) continue_side(brush, *face, edge_on(brush, *face, end_).value_or(0));
    }

    Polygons profile_;           ///< The face alone, where it starts.
    Polygons end_;               ///< The same, where it has got to.
    std::vector<Source> sides_;  ///< For each edge, the latest face along it.
};

Status run_sweep(Document& document, const Args& args) {
    Sweep sweep = Sweep::from(document.map(), document.selection().faces);
    const double segments = args.get<double>("segments"), length = glm::length(args.get<Vec3>("axis"));
    if (!(segments >= 1 && segments <= Sweep::most_segments) || segments != std::floor(segments))
        return Error{fmt::format("A sweep has a whole number of segments from 1 to {}.", Sweep::most_segments)};
    if (!(length > 1e-9 && length < infinity)) return Error{"The axis needs some length."};
    const std::string& path = args.get<std::string>("path");
    sweep.path = path == "arc" ? SweepPath::arc : path == "straight" ? SweepPath::straight : SweepPath::smooth;
    sweep.segments = static_cast<int>(segments);
    sweep.axis = args.get<Vec3>("axis") / length;
    sweep.degrees = args.get<double>("degrees");
    sweep.by = args.get<Vec3>("by");
    if (args.contains("pivot")) sweep.pivot = args.get<Vec3>("pivot");
    return commit(document, sweep_step(document.map(), document.selection(), sweep));
}

}  // namespace

Sweep Sweep::from(const Map& map, std::span<const FaceRef> faces) {
    Box bounds;
    Vec3 area(0);
    for (const FaceRef& ref : faces) {
        const Polygons& shape = *map.node(ref.node).polygons();
        for (const Vec3& corner : shape.corners(shape.faces[ref.face])) bounds.add(corner);
        area += shape.area_normal(shape.faces[ref.face]);
    }
    return {bounds.center(), has_area(area) ? area / glm::length(area) : unit_axis(up_axis)};
}

Transform Sweep::at(double share) const {
    const bool is_line = share == 1 || path == SweepPath::straight;
    const Vec3 gone = is_line                  ? by * share
                      : path == SweepPath::arc ? along_arc(*this, share)
                                               : along_curve(*this, share);
    const Mat3 turn = degrees == 0 ? Mat3(1) : rotation_about(axis, degrees * share);
    return {turn, tidy(gone + (pivot - turn * pivot))};
}

Result<std::vector<Polygons>> swept_brushes(const Map& map, std::span<const FaceRef> faces, const Sweep& sweep) {
    const size_t count = faces.size() * static_cast<size_t>(sweep.segments);
    if (count > most_brushes)
        return Error{fmt::format("A sweep makes {} at most.", counted(most_brushes, "brush", "brushes"))};
    if (!(std::abs(sweep.degrees) <= most_degrees))
        return Error{fmt::format("A sweep turns by {} degrees at most.", most_degrees)};
    std::vector<Polygons> brushes;
    brushes.reserve(count);
    for (const FaceRef& ref : faces) {
        const Polygons& shape = *map.node(ref.node).polygons();
        FaceSweeper sweeper(shape, shape.faces[ref.face]);
        if (!sweeper.is_flat_and_convex()) return Error{"Only faces that are flat and convex can be swept."};
        for (int segment = 1; segment <= sweep.segments; ++segment)
            if (Status made = sweeper.advance(sweep.at(double(segment) / sweep.segments), brushes); !made)
                return made.error();
    }
    return brushes;
}

Result<Step> sweep_step(const Map& map, const Selection& selection, const Sweep& sweep) {
    Result<std::vector<Polygons>> brushes = swept_brushes(map, selection.faces, sweep);
    if (!brushes) return brushes.error();
    EditBuilder builder(map);
    std::vector<FaceRef> ends;
    auto next = brushes->begin();
    for (const FaceRef& ref : selection.faces) {
        FaceRef& end = ends.emplace_back();
        for (int segment = 0; segment < sweep.segments; ++segment, ++next) {
            end.face = static_cast<uint32_t>(next->faces.size() - 1);
            end.node = builder.add({.content = Brush{std::move(*next)}}, map.parent(ref.node));
        }
    }
    return Step{"Sweep", builder.finish(), selection.of_faces(std::move(ends))};
}

void add_sweep_command(CommandTable& table) {
    table.add({.id = "sweep",
               .label = "Sweep Faces",
               .help =
                   "Fills with brushes the path of the selected faces, as they turn about a pivot, by default their "
                   "middle, that moves; then selects the far ends.",
               .menu = "Brush/From Numbers",
               .repeatable = true,
               .params = {{"by", Vec3(0)},
                          {"axis", Vec3(0, 1, 0)},
                          {"degrees", 0.0},
                          {.name = "pivot", .fallback = Vec3(0), .optional = true},
                          {"segments", 4.0},
                          {.name = "path", .fallback = std::string("arc"), .choices = {"arc", "straight", "smooth"}}},
               .needs = Needs::faces,
               .run = run_sweep});
}

}  // namespace trowel
