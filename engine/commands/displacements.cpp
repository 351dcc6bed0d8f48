#include "engine/commands/displacements.h"

#include <fmt/format.h>

#include "engine/commands/components.h"
#include "engine/commands/materials.h"
#include "engine/commands/painting.h"
#include "engine/commands/scatter_targets.h"
#include "engine/commands/sculpting.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/displacement.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr int usual_power = 3;
constexpr double piece_thickness = 16;
constexpr const char* none_selected = "Select displacements first.";

const Face& face_of(const Map& map, FaceRef ref) {
    return map.node(ref.node).polygons()->faces[ref.face];
}

std::vector<NodeRef> nodes_of(std::span<const FaceRef> faces) {
    std::vector<NodeRef> refs;
    for (const FaceRef& face : faces) refs.push_back(face.node);
    std::ranges::sort(refs);
    refs.erase(std::unique(refs.begin(), refs.end()), refs.end());
    return refs;
}

Result<int> power_in(const Args& args) {
    const double power = args.contains("power") ? args.get<double>("power") : usual_power;
    if (power != std::floor(power) || power < 1 || power > most_power) return Error{"The power must be 1, 2, 3 or 4."};
    return static_cast<int>(power);
}

/// The selected faces of brushes, or of each selected brush the one that looks most nearly up.
std::vector<FaceRef> faces_to_displace(const Document& document) {
    const Map& map = document.map();
    const auto upness = [&](FaceRef ref) {
        const std::optional<Plane> plane = map.node(ref.node).polygons()->plane(face_of(map, ref));
        return plane ? plane->normal.y : -2;
    };
    std::vector<FaceRef> faces;
    for (const FaceRef& ref : affected_faces(map, document.selection())) {
        if (map.kind(ref.node) != NodeKind::brush || face_of(map, ref).displacement() || upness(ref) < -1.5) continue;
        if (document.selection().faces.empty() && !faces.empty() && faces.back().node == ref.node) {
            if (upness(ref) > upness(faces.back())) faces.back() = ref;
        } else if (!document.selection().faces.empty() || !is_displaced(map.node(ref.node))) {
            faces.push_back(ref);
        }
    }
    return faces;
}

/// Flat, with the blend weights that the face's corners have.
Face displaced(const Face& face, int power) {
    Displacement grid{.power = power};
    grid.heights.resize(size_t{grid.side()} * grid.side());
    if (is_blend(face) && face.extras->colors.size() == face.count) {
        const std::vector<Color>& colors = face.extras->colors;
        for (uint32_t k = 0; k < grid.heights.size(); ++k)
            grid.alphas.push_back(
                between_corners<float>({colors[0].a, colors[1].a, colors[2].a, colors[3].a}, grid.side(), k));
    }
    return with_displacement(face, std::move(grid));
}

/// A slab behind each corner's share of the face, displaced on its front, which is its first face.
std::vector<Polygons> quad_slabs(const Node& node, const Face& face, int power) {
    const Polygons& shape = *node.polygons();
    const Vec3 back = shape.plane(face)->normal * -piece_thickness;
    Color mean(0);
    for (uint32_t k = 0; k < face.count; ++k) mean += paint_at(node, face, k) / static_cast<float>(face.count);
    std::vector<Polygons> slabs(face.count);
    for (uint32_t k = 0; k < face.count; ++k) {
        const uint32_t next = (k + 1) % face.count, previous = (k + face.count - 1) % face.count;
        const auto middle = [&](uint32_t other) { return (shape.corner(face, k) + shape.corner(face, other)) / 2.0; };
        const auto color = [&](uint32_t other) {
            return (paint_at(node, face, k) + paint_at(node, face, other)) / 2.0f;
        };
        Polygons& slab = slabs[k];
        slab.vertices = {middle(k), middle(next), shape.center(face), middle(previous)};
        for (uint32_t corner = 0; corner < 4; ++corner) slab.vertices.push_back(slab.vertices[corner] + back);
        Face front = face;
        if (face.extras) {
            auto extras = std::make_shared<FaceExtras>(*face.extras);
            if (!extras->colors.empty()) extras->colors = {color(k), color(next), mean, color(previous)};
            front.extras = std::move(extras);
        }
        slab.add_face(front, std::array{0u, 1u, 2u, 3u});
        slab.faces[0] = displaced(slab.faces[0], power);
        slab.add_face({.material = face.material}, std::array{7u, 6u, 5u, 4u});
        for (uint32_t side = 0; side < 4; ++side)
            slab.add_face({.material = face.material}, std::array{side, side + 4, (side + 1) % 4 + 4, (side + 1) % 4});
        for (Face& plain : std::span(slab.faces).subspan(1)) plain.uv = Projection::reset(slab.area_normal(plain));
    }
    return slabs;
}

std::string not_quads(const Map& map, std::span<const FaceRef> faces) {
    const FaceRef& first = faces[0];
    return fmt::format(
        "Face {} of brush {} has {} corners{}, and a displacement needs four. Right-click for Split into "
        "Quads and Displace.",
        first.face + 1, map.node(first.node).id, face_of(map, first).count,
        faces.size() > 1 ? fmt::format(" ({} more like it)", faces.size() - 1) : "");
}

Status displace(Document& document, const Args& args, bool splits) {
    const Result<int> power = power_in(args);
    if (!power) return power.error();
    const Map& map = document.map();
    std::vector<FaceRef> quads, others;
    for (const FaceRef& ref : faces_to_displace(document))
        (face_of(map, ref).count == 4 ? quads : others).push_back(ref);
    if (quads.empty() && others.empty())
        return Error{"Select brushes, or faces of brushes, that are not displaced yet."};
    if (quads.empty() && !splits) return Error{not_quads(map, others)};
    Step step{"Displace",
              change_faces(map, quads, [&](const Polygons&, Face& face) { face = displaced(face, *power); })};
    if (others.empty() || !splits) {
        if (!others.empty()) step.remark = not_quads(map, others);
        return commit(document, std::move(step));
    }

    EditBuilder builder(map);
    std::vector<FaceRef> faces = quads;
    std::vector<NodeRef> objects = document.selection().objects;
    std::vector<Succession> successions;
    for (const FaceRef& ref : others) {
        for (Polygons& slab : quad_slabs(map.node(ref.node), face_of(map, ref), *power)) {
            if (find_flaw(slab) != BrushFlaw::none)
                return Error{fmt::format("Face {} of brush {} is too thin to be split into quads.", ref.face + 1,
                                         map.node(ref.node).id)};
            faces.push_back({builder.add({.content = Brush{std::move(slab)}}, map.parent(ref.node)), 0});
            successions.push_back({ref.node, faces.back().node});
            if (document.selection().has(ref.node)) objects.push_back(faces.back().node);
        }
    }
    // A brush's other faces would have gone had this one been displaced, so it stays only for its own displacements.
    const std::vector<NodeRef> kept = nodes_of(quads);
    for (const NodeRef ref : nodes_of(others))
        if (!is_displaced(map.node(ref)) && !std::ranges::binary_search(kept, ref)) builder.remove_emptied(ref);
    std::ranges::move(builder.finish().changes, std::back_inserter(step.edit.changes));
    pass_on_targets(map, successions, step.edit);
    step.remark = fmt::format("Split {} into {}.", counted(others.size(), "face"),
                              counted(faces.size() - quads.size(), "displaced brush", "displaced brushes"));
    step.selection = objects.empty() ? document.selection().of_faces(std::move(faces))
                                     : document.selection().of_objects(std::move(objects));
    return commit(document, std::move(step));
}

Status remove_displacements(Document& document, const Args&) {
    const std::vector<FaceRef> faces = selected_displacements(document);
    if (faces.empty()) return Error{none_selected};
    const auto flatten = [](const Polygons&, Face& face) { face = with_displacement(face, std::nullopt); };
    return commit(document, Step{"Remove Displacement", change_faces(document.map(), faces, flatten)});
}

Status set_power(Document& document, const Args& args) {
    const Result<int> power = power_in(args);
    if (!power) return power.error();
    const std::vector<FaceRef> faces = selected_displacements(document);
    if (faces.empty()) return Error{none_selected};
    const Map& map = document.map();
    Step step{"Displacement Power", change_faces(map, faces, [&](const Polygons&, Face& face) {
                  if (face.displacement()->power != *power)
                      face = with_displacement(face, resampled(*face.displacement(), *power));
              })};
    // A border that has lost points takes its finer neighbours along.
    Map after = map;
    after.apply(step.edit);
    std::vector<Seam> opened;
    for (const Change& change : step.edit.changes) {
        const std::vector<Seam> old = seams_of(map, document.scene().index(), change.ref);
        for (Seam& seam : seams_of(after, document.scene().index(), change.ref)) {
            const auto was_closed = [&](const Seam& other) {
                return std::minmax(other.a, other.b) == std::minmax(seam.a, seam.b) && !is_open(map, other);
            };
            if (is_open(after, seam) && document.editable()(seam.b.node) && std::ranges::any_of(old, was_closed))
                opened.push_back(std::move(seam));
        }
    }
    std::ranges::move(stitched(after, stitches_for(document, after, std::move(opened))).changes,
                      std::back_inserter(step.edit.changes));
    return commit(document, std::move(step));
}

/// Adds to `step` that the first of `brushes` becomes the mesh, and that the rest go.
void replace_by_mesh(Step& step, const Document& document, std::span<const NodeRef> brushes, Mesh mesh) {
    const Map& map = document.map();
    EditBuilder builder(map);
    Node node = map.node(brushes[0]);
    node.content = std::move(mesh);
    builder.replace(brushes[0], std::move(node));
    builder.remove(brushes.subspan(1));
    std::ranges::move(builder.finish().changes, std::back_inserter(step.edit.changes));
    pass_on_targets(map, brushes, step.edit);
    step.selection = document.selection().of_objects({object_of(map, brushes[0], document.selection().open_group)});
    step.remark = fmt::format("Made one mesh of {}.", counted(brushes.size(), "displaced brush", "displaced brushes"));
}

Status subdivide_displacements(Document& document, const Args& args) {
    const Result<int> power = power_in(args);
    if (!power) return power.error();
    const std::vector<NodeRef> brushes = nodes_of(selected_displacements(document));
    if (brushes.empty()) return Error{none_selected};
    Result<Mesh> mesh = rounded_mesh(document, brushes, *power);
    if (!mesh) return mesh.error();
    Step step{"Subdivide"};
    replace_by_mesh(step, document, brushes, std::move(*mesh));
    return commit(document, std::move(step));
}

}  // namespace

std::vector<FaceRef> selected_displacements(const Document& document, const NodeFilter& may_have) {
    const Map& map = document.map();
    Selection likely{.faces = document.selection().faces};
    for_each_selected_shape(map, document.selection(), [&](NodeRef ref) {
        if (may_have ? may_have(ref) : is_displaced(map.node(ref))) likely.objects.push_back(ref);
    });
    std::vector<FaceRef> faces = affected_faces(map, likely);
    std::erase_if(faces, [&](FaceRef ref) {
        const Node& node = map.node(ref.node);
        return !grid_of(node, face_of(map, ref)) || !node.polygons()->plane(face_of(map, ref));
    });
    return faces;
}

Result<Step> sew_step(const Document& document, std::span<const FaceRef> faces, bool as_mesh) {
    if (faces.empty()) return Error{none_selected};
    const Map& map = document.map();
    const std::set<FaceRef> chosen(faces.begin(), faces.end());
    const std::vector<NodeRef> refs = nodes_of(faces);
    std::vector<Seam> seams;
    size_t open = 0;
    for (const NodeRef ref : refs) {
        for (Seam& seam : seams_of(map, document.scene().index(), ref)) {
            const size_t sides = chosen.count(seam.a) + chosen.count(seam.b);
            if (refs.size() == 1 ? sides == 0 : sides < 2 || seam.a.node != ref) continue;
            if (!document.editable()(seam.a.node) || !document.editable()(seam.b.node)) continue;
            open += is_open(map, seam);
            seams.push_back(std::move(seam));
        }
    }
    if (seams.empty()) return Error{"No base edges of these displacements lie together, whole or by half."};
    if (open == 0) return Step{.remark = "These are sewn already."};
    const Stitches stitches = stitches_for(document, map, std::move(seams));
    const std::vector<NodeRef> sideways = pulled_sideways(map, stitches);
    if (!sideways.empty() && !as_mesh)
        return Error{
            "These face different ways, so their points have to move sideways, which makes a mesh. Use Ground > "
            "Sew as Mesh."};
    Step step{
        .label = "Sew", .edit = stitched(map, stitches), .remark = fmt::format("Sewed {}.", counted(open, "seam"))};
    if (!sideways.empty()) replace_by_mesh(step, document, sideways, sewn_mesh(map, sideways, stitches));
    return step;
}

void add_displacement_commands(CommandTable& table) {
    const Param power{"power", double{usual_power}}, any_power{"power", double{usual_power}, true};
    const auto sewing = [](bool as_mesh) {
        return [=](Document& document, const Args&) {
            return commit(document, sew_step(document, selected_displacements(document), as_mesh));
        };
    };
    table.add({.id = "displacement.create",
               .label = "Displace",
               .help = "Makes displacements of the selected four-sided faces, or of the tops of the selected brushes. "
                       "The brushes' other faces no longer show.",
               .menu = "Ground",
               .keys = {"Shift+N"},
               .params = {any_power},
               .needs = Needs::selection,
               .run = [](Document& document, const Args& args) { return displace(document, args, false); }});
    table.add({.id = "displacement.split",
               .label = "Split into Quads and Displace",
               .help = "The same, and makes a displaced brush at each corner of a face that has not four.",
               .menu = "Ground",
               .params = {any_power},
               .needs = Needs::selection,
               .run = [](Document& document, const Args& args) { return displace(document, args, true); }});
    table.add({.id = "displacement.set_power",
               .label = "Displacement Power",
               .help = "Gives the selected displacements 3, 5, 9 or 17 points a side, for a power of 1 to 4. Shape, "
                       "paint and seams are kept.",
               .menu = "Ground",
               .params = {power},
               .needs = Needs::selection,
               .run = set_power});
    table.add({.id = "displacement.remove",
               .label = "Remove Displacement",
               .help = "Makes the selected displacements plain faces again.",
               .menu = "Ground",
               .needs = Needs::selection,
               .run = remove_displacements});
    table.add({.id = "displacement.sew",
               .label = "Sew",
               .help = "Closes the seams among the selected displacements, or round a single one.",
               .menu = "Ground",
               .starts_section = true,
               .keys = {"Alt+N"},
               .needs = Needs::selection,
               .run = sewing(false)});
    table.add({.id = "displacement.sew_as_mesh",
               .label = "Sew as Mesh",
               .help = "Sews, and makes one mesh of the displacements whose points have to move sideways.",
               .menu = "Ground",
               .needs = Needs::selection,
               .run = sewing(true)});
    table.add({.id = "displacement.subdivide",
               .label = "Subdivide into a Round Mesh",
               .help = "Rounds the selected displacements into one smooth surface, for caves and pipes. They become a "
                       "mesh, with 2 to 16 quads along each old edge for a power of 1 to 4.",
               .menu = "Ground",
               .params = {power},
               .needs = Needs::selection,
               .run = subdivide_displacements});
    add_sculpting_commands(table);
}

}  // namespace trowel
