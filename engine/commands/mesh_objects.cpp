// Meshes as whole objects: made, converted from and to brushes, joined and separated.

#include <fmt/format.h>

#include "engine/commands/components.h"
#include "engine/commands/importing.h"
#include "engine/commands/meshes.h"
#include "engine/commands/objects.h"
#include "engine/commands/scatter_targets.h"
#include "engine/commands/shapes.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/denoise.h"
#include "engine/geometry/transforms.h"
#include "engine/map/edit_builder.h"
#include "engine/modelling/planar.h"
#include "engine/project/material.h"
#include "engine/project/model_file.h"
#include "engine/surfaces/mesher.h"
#include "engine/surfaces/open_seams.h"
#include "engine/texturing/texels.h"

namespace trowel {
namespace {

constexpr size_t most_brush_faces = 4096;

/// The projection that gives a point the texel of the place on `plane` straight below it.
Projection square_to(Projection projection, const Plane& plane) {
    for (const int axis : {0, 1}) {
        Vec3& direction = axis == 0 ? projection.u_axis : projection.v_axis;
        const double rise = glm::dot(direction, plane.normal);
        if (std::abs(rise) < 1e-12) continue;
        const Vec3 level = direction - plane.normal * rise;
        const double length = std::max(glm::length(level), 1e-9), scale = projection.usable_scale()[axis];
        projection.offset[axis] += rise * plane.offset / scale;
        projection.scale[axis] = scale / length;
        direction = denoised(level / length);
    }
    return projection;
}

/// `look` with these colours, and nothing that only a brush or only a mesh heeds.
Face plain_face(Face look, std::vector<Color> colors) {
    if (!look.extras && colors.empty()) return look;
    const FaceExtras none, &old = look.extras ? *look.extras : none;
    look.extras = std::make_shared<FaceExtras>(FaceExtras{
        .props = old.props, .colors = std::move(colors), .unknown = old.unknown, .unknown_in_uv = old.unknown_in_uv});
    return look;
}

bool look_alike(const Face& a, const Face& b) {
    const auto is_plain = [](const Face& face) { return !face.extras || face.extras->colors.empty(); };
    return a.material == b.material && a.uv == b.uv && is_plain(a) && is_plain(b) &&
           (a.extras ? a.extras->props : Properties()) == (b.extras ? b.extras->props : Properties());
}

Node with_content(const Node& old, Node::Content content) {
    return {.id = old.id, .content = std::move(content), .extras = old.extras};
}

/// One mesh that shades as these did.
Mesh joined_meshes(std::vector<Mesh> meshes) {
    Mesh all{
        {}, std::ranges::max(meshes, {}, &Mesh::smooth_angle).smooth_angle, std::ranges::all_of(meshes, &Mesh::decal)};
    std::vector<const Polygons*> shapes;
    for (Mesh& mesh : meshes) {
        if (mesh.smooth_angle < all.smooth_angle)
            mesh.shape = hardened_between(mesh.shape, mesh.smooth_angle, all.smooth_angle);
        shapes.push_back(&mesh.shape);
    }
    all.shape = joined(shapes);
    return all;
}

/// Sewn displacements shade into each other, which meshes only do across shared vertices.
Mesh joined_ground(std::vector<Mesh> displacements) {
    Mesh all = joined_meshes(std::move(displacements));
    all.shape = with_shared_vertices(std::move(all.shape));
    return all;
}

std::vector<NodeRef> selected_of_kind(const Map& map, const Selection& selection, std::optional<NodeKind> kind) {
    std::vector<NodeRef> refs;
    for_each_selected_shape(map, selection, [&](NodeRef ref) {
        if (!kind || map.kind(ref) == kind) refs.push_back(ref);
    });
    return refs;
}

Result<Step> join_step(const Map& map, const Selection& selection) {
    std::vector<NodeRef> refs = selected_of_kind(map, selection, {});
    if (refs.size() < 2) return Error{"Select two meshes or brushes, or more."};
    std::ranges::stable_partition(refs, [&](NodeRef ref) { return map.kind(ref) == NodeKind::mesh; });
    const auto entity_of = [&](NodeRef ref) {
        return map.kind(map.parent(ref)) == NodeKind::entity ? map.parent(ref) : root;
    };
    if (std::ranges::any_of(refs, [&](NodeRef ref) { return entity_of(ref) != entity_of(refs[0]); }))
        return Error{"These are not all of one entity, or all of the world. Use Move Brushes to World first."};
    std::vector<Mesh> meshes, ground;
    for (const NodeRef ref : refs) {
        const Node& node = map.node(ref);
        Mesh mesh = node.as<Mesh>() ? *node.as<Mesh>() : mesh_of_brush(*node.polygons(), map.header());
        if (mesh.shape.faces.empty()) return Error{"One of these has nothing to draw. The problem list names it."};
        (is_displaced(node) ? ground : meshes).push_back(std::move(mesh));
    }
    if (!ground.empty()) meshes.push_back(joined_ground(std::move(ground)));
    if (std::ranges::any_of(meshes, &Mesh::decal) != std::ranges::all_of(meshes, &Mesh::decal))
        return Error{"Decals can only be joined with other decals."};
    EditBuilder builder(map);
    builder.replace(refs[0], with_content(map.node(refs[0]), joined_meshes(std::move(meshes))));
    builder.remove(std::span(refs).subspan(1));
    Step step{"Join", builder.finish(), with_corners(selection, {})};
    pass_on_targets(map, refs, step.edit);
    return step;
}

Result<Step> separate_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    std::vector<NodeRef> selected;
    std::vector<Succession> successions;
    for_each_chosen(map, selection, [&](NodeRef ref, const Topology& mesh, const Components& chosen) {
        if (chosen.faces.empty()) return;
        const bool whole = chosen.faces.size() == mesh.shape.faces.size();
        std::vector<std::vector<uint32_t>> parts =
            whole ? face_sets(mesh, chosen.faces, {}) : std::vector{std::vector<uint32_t>(), chosen.faces};
        for (const uint32_t face : mesh.faces())
            if (!whole && !chosen.has_face(face)) parts[0].push_back(face);
        const Node& old = map.node(ref);
        const NodeRef object = object_of(map, ref, selection.open_group);
        for (size_t k = 0; parts.size() > 1 && k < parts.size(); ++k) {
            Node node = with_content(
                old, Mesh{faces_of(mesh.shape, parts[k]), old.as<Mesh>()->smooth_angle, old.as<Mesh>()->decal});
            NodeRef made = ref;
            k == 0 ? builder.replace(ref, std::move(node)) : void(made = builder.add(std::move(node), map.parent(ref)));
            if (k > 0) successions.push_back({ref, made});
            if (k > 0 || whole) selected.push_back(object == ref ? made : object);
        }
    });
    if (selected.empty()) return Error{"Select some faces of a mesh, or a mesh that has loose parts."};
    Step step{"Separate", builder.finish(), selection.of_objects(std::move(selected))};
    pass_on_targets(map, successions, step.edit);
    return step;
}

Status run_to_brushes(Document& document, const Args&) {
    const Map& map = document.map();
    EditBuilder builder(map);
    Error refusal{"Select a mesh first."};
    size_t refused = 0, unmapped = 0, smooth = 0;
    for (const NodeRef ref : selected_of_kind(map, document.selection(), NodeKind::mesh)) {
        const Node& node = map.node(ref);
        Polygons shape = *node.polygons();
        size_t distorted = 0;
        std::unordered_map<Name, Vec2> tiles;
        for (Face& face : shape.faces) {
            if (!TexturedFace{shape, face}.has_own_uvs()) continue;
            if (!tiles.contains(face.material))
                tiles[face.material] =
                    texture_size(map.header(), face.material, document.catalog().describe(face.material).texture_size);
            const TexturedFace old{shape, face, tiles[face.material]};
            Face projected = old.projected(old.projection());
            distorted += glm::distance(projected.uv.texel(shape.corner(face, 0)), old.texel(0)) > 0.5;
            face = std::move(projected);
        }
        Result<Polygons> brush =
            node.as<Mesh>()->decal ? Error{"A decal cannot become a brush."} : brush_of_mesh(shape);
        if (!brush) {
            refusal = brush.error();
            ++refused;
            continue;
        }
        unmapped += distorted;
        smooth += node.as<Mesh>()->smooth_angle > 0;
        builder.replace(ref, with_content(node, Brush{std::move(*brush)}));
    }
    Step step{"Convert to Brush", builder.finish()};
    if (step.edit.empty()) return refusal;
    if (refused > 0)
        step.remark = fmt::format("Passed over {}. {} ", counted(refused, "mesh", "meshes"), refusal.message);
    if (unmapped > 0)
        step.remark += fmt::format("The UVs of {} became the nearest projection. ", counted(unmapped, "face"));
    if (smooth > 0) step.remark += "Brushes are shaded flat.";
    step.remark = std::string(trim(step.remark));
    return commit(document, std::move(step));
}

Status run_import(Document& document, const Args& args) {
    const Path file = document.project().resolve(args.get<std::string>("path"), document.file().parent_path());
    if (!is_model_file(file)) return Error{"The path has to name a model, such as an .obj, .glb, .gltf or .vcm file."};
    const Result<OpenedMap> model = import_model(file, document.project(), document.options.material);
    if (!model) return model.error();
    Result<Step> step = place_model_step(document, model->map, file, args.get<Vec3>("at"));
    for (const Note& note : step ? model->notes : Notes())
        step->remark += (step->remark.empty() ? "" : "; ") + note.text;
    return commit(document, std::move(step));
}

void add_primitive_command(CommandTable& table, PrimitiveKind kind, const char* help, std::vector<Param> params) {
    const std::string name = primitive_names[static_cast<size_t>(kind)];
    params.insert(params.begin(),
                  {{"min", Vec3(0)}, {"max", kind == PrimitiveKind::torus ? Vec3(64, 16, 64) : Vec3(64)}});
    table.add({.id = "mesh." + fold_case(name),
               .label = fmt::format("Add {} Mesh", name),
               .help = help,
               .menu = "Mesh/Add",
               .params = std::move(params),
               .run = [kind](Document& document, Args args) -> Status {
                   const Result<NodeRef> parent = document.place_for_new();
                   if (!parent) return parent.error();
                   if (kind == PrimitiveKind::plane) args.insert({{"sides", args["rows"]}, {"rings", args["columns"]}});
                   return commit(document, primitive_step(document.map(), document.selection(), *parent,
                                                          {kind, shape_from(ShapeKind::box, args)}, bounds_from(args),
                                                          document.options.material));
               }});
}

}  // namespace

Mesh mesh_of_brush(const Polygons& brush, const MapHeader& header) {
    Surfaces drawn;
    mesh_node({.content = Brush{brush}}, header, drawn);
    Mesh mesh{{.vertices = brush.vertices}};
    for (const Surface& surface : drawn.surfaces) {
        const Face& face = brush.faces[surface.part];
        const Plane plane = *brush.plane(face);
        Face look = face;
        if (const TextureSettings* settings = header.settings_of(face.material); settings && settings->world_projection)
            look.uv = Projection::reset(plane.normal);
        const std::span<const SurfaceVertex> corners = drawn.vertices_of(surface);
        std::vector<uint32_t> vertices(brush.indices_of(face).begin(), brush.indices_of(face).end());
        if (!surface.is_polygon) {
            look.uv = square_to(look.uv, plane);
            mesh.smooth_angle = 180;
            vertices.clear();
            for (const SurfaceVertex& corner : corners) {
                vertices.push_back(static_cast<uint32_t>(mesh.shape.vertices.size()));
                mesh.shape.vertices.push_back(corner.position);
            }
        }
        const bool painted =
            std::ranges::any_of(corners, [](const SurfaceVertex& corner) { return corner.color != unpainted; });
        const auto add = [&](std::span<const uint32_t> numbers) {
            std::vector<uint32_t> ring;
            std::vector<Color> colors;
            for (const uint32_t number : numbers) {
                ring.push_back(vertices[number - surface.first_vertex]);
                if (painted) colors.push_back(drawn.vertices[number].color);
            }
            mesh.shape.add_face(plain_face(look, std::move(colors)), ring);
        };
        // A mesh's face is drawn with other triangles than a brush's, which shows where it is bent or shaded by paint.
        const bool even =
            std::ranges::all_of(corners, [&](const SurfaceVertex& corner) { return corner.color == corners[0].color; });
        if (surface.is_polygon && even && is_flat(brush, face)) {
            std::vector<uint32_t> all;
            for (const uint32_t k : NumberRun{surface.first_vertex, surface.first_vertex + face.count})
                all.push_back(k);
            add(all);
        } else {
            for (size_t k = 0; k < surface.index_count; k += 3) add(drawn.indices_of(surface).subspan(k, 3));
        }
    }
    mesh.shape = without_loose_vertices(std::move(mesh.shape));
    return mesh;
}

Result<Polygons> brush_of_mesh(const Polygons& shape) {
    const Topology mesh(shape);
    if (shape.faces.empty() || !mesh.is_closed()) return Error{"The mesh is open, and a brush has to be closed."};
    if (shape.faces.size() > most_brush_faces)
        return Error{fmt::format("The mesh has over {}, too many for a brush.", counted(most_brush_faces, "face"))};
    Components uneven;
    for (const uint32_t face : mesh.faces())
        if (!is_flat(shape, shape.faces[face]) || !is_convex(shape, shape.faces[face], mesh.normal(face)))
            uneven.faces.push_back(face);
    const Result<Remeshed> split = triangulate_faces(mesh, uneven);
    const Polygons brush = with_shared_vertices(without_displacements(split ? split->shape : shape));
    if (const BrushFlaw flaw = find_flaw(brush); flaw != BrushFlaw::none)
        return Error{fmt::format("The mesh {}, so it cannot be a brush.", describe(flaw))};
    // Faces in one plane become one, unless that would lose a look.
    const Topology sides(brush);
    bool merges = false;
    for (const uint32_t side : NumberRun{0, sides.side_count()}) {
        if (sides.twin(side) == Topology::none || sides.fold_at(side) > 1e-3) continue;
        if (!look_alike(brush.faces[sides.face_of(side)], brush.faces[sides.face_of(sides.twin(side))])) return brush;
        merges = true;
    }
    return merges ? convex_hull(brush.vertices, std::array{&brush}) : brush;
}

Result<Step> to_meshes_step(const Map& map, const Selection& selection) {
    const std::vector<NodeRef> refs = selected_of_kind(map, selection, NodeKind::brush);
    std::vector<Mesh> meshes(refs.size());
    parallel_for(refs.size(), 64,
                 [&](size_t k) { meshes[k] = mesh_of_brush(*map.node(refs[k]).polygons(), map.header()); });
    EditBuilder builder(map);
    std::map<NodeRef, std::pair<std::vector<NodeRef>, std::vector<Mesh>>> grounds;
    for (size_t k = 0; k < refs.size(); ++k) {
        if (meshes[k].shape.faces.empty()) continue;
        if (is_displaced(map.node(refs[k]))) {
            grounds[map.parent(refs[k])].first.push_back(refs[k]);
            grounds[map.parent(refs[k])].second.push_back(std::move(meshes[k]));
        } else {
            builder.replace(refs[k], with_content(map.node(refs[k]), std::move(meshes[k])));
        }
    }
    std::vector<NodeRef> gone;
    std::vector<Succession> successions;
    for (auto& [parent, ground] : grounds) {
        auto& [members, parts] = ground;
        builder.replace(members[0], with_content(map.node(members[0]), joined_ground(std::move(parts))));
        for (const NodeRef member : members) successions.push_back({member, members[0]});
        gone.insert(gone.end(), members.begin() + 1, members.end());
    }
    builder.remove(gone);
    Step step{"Convert to Mesh", builder.finish()};
    if (step.edit.empty()) return Error{"Select brushes first."};
    pass_on_targets(map, successions, step.edit);
    if (!gone.empty()) step.remark = "The displacements became one mesh, so that their seams stay smooth.";
    return step;
}

Result<Step> primitive_step(const Map& map, const Selection& selection, NodeRef parent, const Primitive& primitive,
                            const Box& bounds, Name material, const Transform& frame) {
    if (Status fits = check_within_world(transformed(bounds, frame)); !fits) return fits.error();
    Result<Polygons> shape = make_primitive(primitive, bounds, material);
    if (!shape) return shape.error();
    transform_polygons(*shape, frame, Alignment::locked);
    EditBuilder builder(map);
    const NodeRef added = builder.add({.content = Mesh{std::move(*shape), smooth_angle_of(primitive)}}, parent);
    return Step{fmt::format("Draw {} Mesh", primitive_names[static_cast<size_t>(primitive.kind)]), builder.finish(),
                selection.of_objects({added})};
}

void add_mesh_object_commands(CommandTable& table) {
    const auto axis = [](const char* name) { return Param{"axis", std::string(name), false, {"x", "y", "z"}}; };
    const Param sides{"sides", 16.0}, rings{"rings", 8.0}, thickness{"thickness", 16.0};
    add_primitive_command(table, PrimitiveKind::box,
                          "Adds a box between two corners as a mesh, with the current material.", {});
    add_primitive_command(table, PrimitiveKind::plane,
                          "Adds a grid of quads on the low side of these bounds, facing along the axis.",
                          {axis("y"), {"columns", 4.0}, {"rows", 4.0}});
    add_primitive_command(table, PrimitiveKind::wedge, "Adds a ramp as a mesh.",
                          {{"rise", std::string("+x"), false, {"+x", "-x", "+z", "-z"}}});
    add_primitive_command(table, PrimitiveKind::cylinder, "Adds a smooth-shaded cylinder that fills these bounds.",
                          {axis("y"), sides});
    add_primitive_command(table, PrimitiveKind::tube, "Adds a hollow cylinder as one mesh.",
                          {axis("y"), sides, thickness});
    add_primitive_command(table, PrimitiveKind::cone, "Adds a cone as a mesh that points along the axis.",
                          {axis("y"), sides});
    add_primitive_command(table, PrimitiveKind::sphere, "Adds a smooth-shaded sphere with its poles on the axis.",
                          {axis("y"), sides, rings});
    add_primitive_command(table, PrimitiveKind::torus,
                          "Adds a ring round the axis, with `rings` faces round a tube that is `thickness` wide.",
                          {axis("y"), sides, rings, thickness});
    add_primitive_command(table, PrimitiveKind::arch, "Adds an arch that is open along the axis, as one mesh.",
                          {axis("z"), sides, thickness});
    table.add({.id = "mesh.import",
               .label = "Add Model as Meshes",
               .help =
                   "Adds an OBJ, glTF or VCM file as editable meshes, with its origin at a point. The path starts with "
                   "res:// or from the map's folder.",
               .menu = "Mesh/Add",
               .starts_section = true,
               .params = {{"path", std::string()}, {"at", Vec3(0)}},
               .run = run_import});
    table.add(
        {.id = "mesh.from_brushes",
         .label = "Convert to Mesh",
         .help = "Makes a mesh of each selected brush, with the same look. Displacements become one mesh together.",
         .menu = "Mesh",
         .keys = {"Shift+M"},
         .repeatable = true,
         .needs = Needs::objects,
         .run = stepping(to_meshes_step)});
    table.add({.id = "mesh.to_brushes",
               .label = "Convert to Brush",
               .help = "Makes a brush of each selected mesh that is closed and convex.",
               .menu = "Mesh",
               .repeatable = true,
               .needs = Needs::objects,
               .run = run_to_brushes});
    table.add(
        {.id = "mesh.join",
         .label = "Join Meshes",
         .help = "Makes one mesh of the selected meshes and brushes. Faces that lie exactly against each other go.",
         .menu = "Mesh",
         .repeatable = true,
         .needs = Needs::objects,
         .run = stepping(join_step)});
    table.add({.id = "mesh.separate",
               .label = "Separate",
               .help = "Makes a new mesh of the selected faces, or with none selected one of each loose part.",
               .menu = "Mesh",
               .repeatable = true,
               .needs = Needs::selection,
               .run = stepping(separate_step)});
}

}  // namespace trowel
