#include "engine/commands/meshes.h"

#include <mutex>

#include "engine/commands/clip.h"
#include "engine/commands/components.h"
#include "engine/commands/objects.h"
#include "engine/commands/shapes.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/geometry/places.h"

namespace trowel {
namespace {

using MeshVisitor = std::function<void(NodeRef, const Topology&, const Components&)>;

const Error no_mesh{"Select a mesh first. Shift+M makes a mesh of a brush."};

bool is_whole(const Selection& selection) {
    return selection.corners.empty() && selection.faces.empty();
}

Selection whole_objects(const Selection& selection) {
    if (selection.faces.empty()) return with_corners(selection, {});
    std::vector<NodeRef> nodes;
    nodes.reserve(selection.faces.size());
    for (const FaceRef& face : selection.faces) nodes.push_back(face.node);
    return selection.of_objects(std::move(nodes));
}

/// Faces can be selected inside a closed group, but their meshes only as that group.
Selection as_selectable(const Map& map, const Selection& selection, const Picks& picks) {
    std::vector<NodeRef> objects = selection.objects;
    for (NodeRef& ref : objects) ref = object_of(map, ref, selection.open_group);
    return with_picks(selection.of_objects(std::move(objects)), picks);
}

void append(Picks& picks, const ComponentPlaces& places) {
    picks.corners.insert(picks.corners.end(), places.corners.begin(), places.corners.end());
    picks.middles.insert(picks.middles.end(), places.middles.begin(), places.middles.end());
}

/// `operation` may also change the mesh's own settings, or pass over it by giving a shape with no faces. With
/// `keeps_whole`, meshes that were selected as a whole stay so.
Result<Step> node_step(std::string label, const Map& map, const Selection& selection,
                       const std::function<Result<Remeshed>(const Topology&, const Components&, Mesh&)>& operation,
                       bool keeps_whole = true) {
    keeps_whole &= is_whole(selection);
    Step step{std::move(label)};
    std::optional<Error> refusal;
    Picks picks;
    std::vector<FaceRef> faces;
    for_each_chosen(map, selection, [&](NodeRef ref, const Topology& topology, const Components& chosen) {
        if (refusal) return;
        const Node& old = map.node(ref);
        Mesh mesh{{}, old.as<Mesh>()->smooth_angle, old.as<Mesh>()->decal};
        Result<Remeshed> result = operation(topology, chosen, mesh);
        if (result && result->shape.faces.empty()) return;
        if (const Status made = result ? check_within_world(result->shape.bounds()) : result.error(); !made)
            return void(refusal = made.error());
        mesh.shape = std::move(result->shape);
        if (!keeps_whole) append(picks, result->selected);
        if (!selection.faces.empty()) {
            const Places middles(result->selected.middles);
            for (uint32_t face = 0; face < mesh.shape.faces.size(); ++face)
                if (middles.contains(mesh.shape.center(mesh.shape.faces[face]))) faces.push_back({ref, face});
        }
        step.edit.changes.push_back(
            {.ref = ref, .node = seal({.id = old.id, .content = std::move(mesh), .extras = old.extras})});
    });
    if (refusal) return *refusal;
    if (step.edit.empty()) return no_mesh;
    step.selection =
        selection.faces.empty() ? as_selectable(map, selection, picks) : selection.of_faces(std::move(faces));
    return step;
}

Result<Step> plain_step(std::string label, const Map& map, const Selection& selection, const MeshOperation& operation) {
    return node_step(std::move(label), map, selection,
                     [&](const Topology& mesh, const Components& chosen, Mesh&) { return operation(mesh, chosen); });
}

std::optional<MeshEdge> edge_at(const Topology& mesh, const Vec3& from, const Vec3& to, bool& backward) {
    for (uint32_t point = 0; point < mesh.shape.vertices.size(); ++point) {
        if (!welded(mesh.place(point), from)) continue;
        for (const uint32_t side : mesh.sides_from(point)) {
            for (const uint32_t other : {mesh.to(side), mesh.from(mesh.previous(side))}) {
                if (!welded(mesh.place(other), to)) continue;
                backward = other < point;
                return MeshEdge::between(point, other);
            }
        }
    }
    return std::nullopt;
}

int count_from(const Args& args, const char* name) {
    return static_cast<int>(std::clamp(std::round(args.get<double>(name)), -1e6, 1e6));
}

/// Raises the smoothing angle if these edges need it, and hardens the others that it would then take in.
Result<Remeshed> soften(const Topology& mesh, const Components& chosen, Mesh& settings) {
    double sharpest = 0;
    for (const MeshEdge edge : chosen.edges) sharpest = std::max(sharpest, mesh.fold_at(mesh.side_on(edge)));
    if (sharpest <= settings.smooth_angle + 1e-3) return set_hard(mesh, chosen, false);
    const Polygons hardened = hardened_between(mesh.shape, settings.smooth_angle, std::ceil(sharpest));
    settings.smooth_angle = static_cast<float>(std::ceil(sharpest));
    // It has the same sides, with other vertices.
    const Topology split(hardened);
    Components same{.faces = chosen.faces};
    for (const MeshEdge edge : chosen.edges) same.edges.push_back(split.edge_of(mesh.side_on(edge)));
    return set_hard(split, completed(split, std::move(same)), false);
}

Result<Remeshed> join_up(const Topology& mesh, const Components& chosen) {
    if (chosen.faces.size() == mesh.shape.faces.size() && chosen.faces.size() != 2)
        return Error{"Select the vertices, edges or faces to connect."};
    const size_t chains = chosen.faces.empty() ? open_chain_count(mesh, chosen) : 2;
    return chains == 2 ? bridge(mesh, chosen) : chains > 0 ? fill(mesh, chosen) : connect(mesh, chosen);
}

Result<Step> run_knife(const Map& map, const Selection& selection, const Args& args) {
    std::vector<Vec3> path{args.get<Vec3>("from")};
    const std::vector<std::string_view> words = split(args.get<std::string>("through"), " ,");
    for (size_t k = 0; k < words.size(); ++k) {
        const std::optional<double> number = parse_number(words[k]);
        if (!number || words.size() % 3 != 0)
            return Error{"`through` takes three numbers for each point, such as \"0 64 16, 8 64 32\"."};
        (k % 3 == 0 ? path.emplace_back() : path.back())[static_cast<int>(k % 3)] = *number;
    }
    path.push_back(args.get<Vec3>("to"));
    return knife_step(map, selection, path);
}

Result<Step> run_mirror(const Map& map, const Selection& selection, const Args& args) {
    Box corners;
    for (const Vec3& corner : selection.corners) corners.add(corner);
    const Vec3 point = args.contains("point") ? args.get<Vec3>("point") : corners.empty() ? Vec3(0) : corners.center();
    Result<Plane> plane = plane_through(point, args.get<Vec3>("normal"));
    if (!plane) return plane.error();
    const Selection whole = whole_objects(selection);
    if (corners.empty() && !args.contains("point")) {
        plane->offset = -infinity;
        for_each_selected_shape(map, whole, [&](NodeRef ref) {
            for (const Vec3& vertex : map.node(ref).polygons()->vertices)
                plane->offset = std::max(plane->offset, glm::dot(plane->normal, vertex));
        });
    }
    return remesh_step("Mirror", map, whole,
                       [&](const Topology& mesh, const Components&) { return mirror(mesh, *plane); });
}

/// Selects what `choose` gives for each mesh.
Status reselect(Document& document, const Selection& from, Picks picks,
                const std::function<Components(const Topology&, const Components&)>& choose) {
    const size_t before = picks.corners.size();
    for_each_chosen(document.map(), from, [&](NodeRef, const Topology& mesh, const Components& chosen) {
        append(picks, places_of(mesh, completed(mesh, choose(mesh, chosen))));
    });
    if (picks.corners.size() == before) return Error{"The selected meshes have nothing of that kind there."};
    document.select(as_selectable(document.map(), whole_objects(from), picks));
    return {};
}

Status run_select(Document& document, const Args& args) {
    const Box box = bounds_from(args).grown(weld_tolerance);
    const std::string& kind = args.get<std::string>("of");
    const Selection& selection = document.selection();
    const Picks kept = args.get<bool>("add") ? Picks{selection.corners, selection.middles} : Picks();
    return reselect(document, whole_objects(selection), kept, [&](const Topology& mesh, const Components& all) {
        const auto outside = [&](uint32_t point) { return !box.touches({mesh.place(point), mesh.place(point)}); };
        Components found = kind == "vertices" ? Components{all.points}
                           : kind == "edges"  ? Components{.edges = all.edges}
                                              : Components{.faces = all.faces};
        std::erase_if(found.points, outside);
        std::erase_if(found.edges, [&](MeshEdge edge) { return outside(edge.a) || outside(edge.b); });
        std::erase_if(found.faces, [&](uint32_t face) {
            return std::ranges::any_of(mesh.shape.indices_of(mesh.shape.faces[face]), outside) ||
                   (args.contains("facing") && glm::dot(mesh.normal(face), args.get<Vec3>("facing")) <=
                                                   0.7 * glm::length(args.get<Vec3>("facing")));
        });
        return found;
    });
}

void add_mesh_selecting_commands(CommandTable& table) {
    table.add({.id = "mesh.select",
               .label = "Mesh Parts in a Box",
               .help = "Selects the selected meshes' faces, edges or vertices that lie between two points. `facing` "
                       "takes only the faces that look that way.",
               .menu = "Select/Vertices",
               .starts_section = true,
               .params = {{"min", Vec3(0)},
                          {"max", Vec3(0)},
                          {"of", std::string("faces"), false, {"faces", "edges", "vertices"}},
                          {"facing", Vec3(0, 1, 0), true},
                          {"add", false}},
               .needs = Needs::selection,
               .run = run_select});
    const auto add = [&](const char* id, const char* label, const char* help,
                         std::function<Components(const Topology&, const Components&)> choose) {
        table.add({.id = id,
                   .label = label,
                   .help = help,
                   .menu = "Select/Vertices",
                   .needs = Needs::selection,
                   .run = [choose = std::move(choose)](Document& document, const Args&) {
                       return reselect(document, Selection(document.selection()), {}, choose);
                   }});
    };
    const auto spreading = [](auto follow) {
        return [follow](const Topology& mesh, const Components& chosen) {
            Components found;
            std::vector<bool> taken(mesh.side_count());
            for (const MeshEdge start : chosen.edges) {
                if (taken[mesh.side_on(start)]) continue;
                for (const MeshEdge edge : follow(mesh, start))
                    taken[mesh.side_on(found.edges.emplace_back(edge))] = true;
            }
            return found;
        };
    };
    add("mesh.select_loop", "Edge Loops", "Selects the edges that run on from the selected edges of a mesh.",
        spreading(&edge_loop));
    add("mesh.select_ring", "Edge Rings",
        "Selects the edges that lie opposite the selected edges of a mesh, from quad to quad.", spreading(&edge_ring));
    add("mesh.select_connected", "Connected Faces",
        "Selects all the faces of a mesh that hang together with what is selected.",
        [](const Topology& mesh, const Components& chosen) {
            std::vector<uint32_t> faces = chosen.faces;
            for (const uint32_t point : faces.empty() ? chosen.points : std::vector<uint32_t>())
                for (const uint32_t side : mesh.sides_from(point)) faces.push_back(mesh.face_of(side));
            return Components{.faces = connected_faces(mesh, faces)};
        });
}

/// Adds commands that act on the selection.
struct Registrar {
    CommandTable& table;

    void add(Command command, std::function<Result<Step>(const Map&, const Selection&, const Args&)> make) const {
        if (command.menu.empty()) command.menu = "Mesh";
        command.repeatable = true;
        command.needs = Needs::selection;
        command.run = [make = std::move(make)](Document& document, const Args& args) {
            return commit(document, make(document.map(), document.selection(), args));
        };
        table.add(std::move(command));
    }
    void add_plain(Command command, const MeshOperation& operation) const {
        const std::string label = command.label;
        add(std::move(command), [=](const Map& map, const Selection& selection, const Args&) {
            return plain_step(label, map, selection, operation);
        });
    }
};

void add_measured_commands(const Registrar& commands) {
    const char* const menu = "Mesh/From Numbers";
    commands.add({.id = "mesh.extrude",
                  .label = "Extrude By",
                  .help = "Extrudes the selected faces along their normals, or open edges away from their faces. `by` "
                          "gives one direction and length instead.",
                  .menu = menu,
                  .params = {{"distance", 16.0}, {"by", Vec3(0, 16, 0), true}}},
                 [](const Map& map, const Selection& selection, const Args& args) {
                     if (args.contains("by")) return extrude_step(map, selection, args.get<Vec3>("by"));
                     return remesh_step("Extrude", map, selection, [&](const Topology& mesh, const Components& chosen) {
                         return extrude_along_normals(mesh, chosen, args.get<double>("distance"));
                     });
                 });
    commands.add({.id = "mesh.inset",
                  .label = "Inset By",
                  .help = "Puts a frame round the inside of each region of selected faces, or of each face.",
                  .menu = menu,
                  .params = {{"width", 8.0}, {"each_face", false}}},
                 [](const Map& map, const Selection& selection, const Args& args) {
                     return inset_step(map, selection, args.get<double>("width"), args.get<bool>("each_face"));
                 });
    commands.add(
        {.id = "mesh.bevel",
         .label = "Bevel Mesh By",
         .help = "Bevels the selected edges, else the selected vertices, else every edge of the selected meshes.",
         .menu = menu,
         .params = {{"width", 8.0}, {"segments", 1.0}, {"of", std::string("edges"), true, {"edges", "vertices"}}}},
        [](const Map& map, const Selection& selection, const Args& args) {
            const bool vertices = args.contains("of") ? args.get<std::string>("of") == "vertices"
                                                      : !selection.corners.empty() &&
                                                            chosen_components(map, selection).kind == Component::vertex;
            return mesh_bevel_step(map, selection, args.get<double>("width"), count_from(args, "segments"), vertices);
        });
    commands.add({.id = "mesh.loop_cut",
                  .label = "Cut Loops",
                  .help = "Cuts across the ring of quads through the selected edge. A single cut lies at `share` of "
                          "the way from the edge's lower end.",
                  .menu = menu,
                  .params = {{"cuts", 1.0}, {"share", 0.5}}},
                 [](const Map& map, const Selection& selection, const Args& args) {
                     return remesh_step("Loop Cut", map, selection,
                                        [&](const Topology& mesh, const Components& chosen) -> Result<Remeshed> {
                                            if (chosen.edges.empty() || !chosen.faces.empty())
                                                return Error{"Select an edge to cut across."};
                                            const MeshEdge edge = chosen.edges[0];
                                            const Vec3 along = mesh.place(edge.b) - mesh.place(edge.a);
                                            const double share = args.get<double>("share");
                                            return loop_cut(mesh, edge, count_from(args, "cuts"),
                                                            along[major_axis(along)] > 0 ? share : 1 - share);
                                        });
                 });
    commands.add({.id = "mesh.knife",
                  .label = "Knife Along",
                  .help = "Cuts edges over the selected mesh between two points on it. `through` lists points on the "
                          "way, as in \"0 64 16, 8 64 32\".",
                  .menu = menu,
                  .params = {{"from", Vec3(0)}, {"to", Vec3(0)}, {"through", std::string()}}},
                 run_knife);
}

void add_closing_commands(const Registrar& commands) {
    commands.add_plain(
        {.id = "mesh.connect",
         .label = "Connect",
         .help =
             "Cuts an edge between the selected vertices, bridges two faces or rows of open edges, or fills a border.",
         .starts_section = true,
         .keys = {"J"},
         .context = Context::components},
        join_up);
    commands.add_plain({.id = "mesh.bridge",
                        .label = "Bridge",
                        .help = "Joins two faces, borders or rows of open edges of one mesh with a band of faces."},
                       bridge);
    commands.add_plain({.id = "mesh.fill",
                        .label = "Fill",
                        .help = "Closes each hole that has a selected edge, or with none selected every hole."},
                       fill);
    commands.add_plain(
        {.id = "mesh.dissolve",
         .label = "Dissolve",
         .help = "Removes the selected vertices or edges, or makes one of the selected faces, and leaves no hole.",
         .keys = {"Backspace"},
         .context = Context::components},
        dissolve);
    commands.add_plain({.id = "mesh.delete",
                        .label = "Delete Faces",
                        .help = "Removes the selected faces of a mesh, or those on its selected edges or vertices."},
                       delete_components);
    commands.add(
        {.id = "mesh.weld",
         .label = "Weld",
         .help = "Makes one of the selected vertices, or of those within `distance` of each other. On whole meshes "
                 "that is 0.1 unless it is given.",
         .params = {{"distance", 0.1, true}}},
        [](const Map& map, const Selection& selection, const Args& args) {
            const bool whole = is_whole(selection);
            const double distance = args.contains("distance") ? args.get<double>("distance") : whole ? 0.1 : infinity;
            return plain_step("Weld", map, selection, [&](const Topology& mesh, const Components& chosen) {
                return weld(mesh, chosen, distance);
            });
        });
}

void add_whole_surface_commands(const Registrar& commands) {
    commands.add_plain({.id = "mesh.flip",
                        .label = "Flip Faces",
                        .help = "Turns the selected faces, or all those of the selected meshes, to face the other way.",
                        .starts_section = true},
                       flip);
    commands.add({.id = "mesh.thicken",
                  .label = "Thicken",
                  .help = "Makes a solid of a sheet, or a hollow shell of a solid. A negative thickness grows outward.",
                  .params = {{"thickness", 8.0}}},
                 [](const Map& map, const Selection& selection, const Args& args) {
                     return remesh_step("Thicken", map, whole_objects(selection),
                                        [&](const Topology& mesh, const Components&) {
                                            return thicken(mesh, args.get<double>("thickness"));
                                        });
                 });
    commands.add(
        {.id = "mesh.mirror",
         .label = "Mirror",
         .help = "Joins to each selected mesh its mirror image, in place of all that lies on the side that the normal "
                 "points to. The mirror is at `point`, else at the selected vertices, else at the far side.",
         .params = {{"normal", Vec3(1, 0, 0)}, {"point", Vec3(0), true}}},
        run_mirror);
    commands.add(
        {.id = "mesh.subdivide",
         .label = "Subdivide",
         .help = "Divides the selected faces, or whole meshes, into a quad for each corner. `smooth` rounds them too.",
         .menu = "Mesh/Divide",
         .params = {{"smooth", false, true}}},
        [](const Map& map, const Selection& selection, const Args& args) {
            return subdivide_mesh_step(map, selection, args.contains("smooth") && args.get<bool>("smooth"));
        });
    commands.add({.id = "mesh.subdivide_smooth",
                  .label = "Subdivide and Round",
                  .help = "Subdivides and rounds the surface. Hard and open edges stay as creases.",
                  .menu = "Mesh/Divide"},
                 [](const Map& map, const Selection& selection, const Args&) {
                     return subdivide_mesh_step(map, selection, true);
                 });
    commands.add_plain({.id = "mesh.triangulate",
                        .label = "Triangulate",
                        .help = "Divides faces into the triangles that they are drawn with.",
                        .menu = "Mesh/Divide"},
                       triangulate_faces);
    commands.add(
        {.id = "mesh.smooth_angle",
         .label = "Smoothing Angle",
         .help = "Shades the selected meshes smoothly where their faces meet at this many degrees or less. 0 is flat.",
         .menu = "Mesh/Shading",
         .params = {{"degrees", 45.0}}},
        [](const Map& map, const Selection& selection, const Args& args) {
            return smooth_angle_step(map, selection, args.get<double>("degrees"));
        });
    commands.add({.id = "mesh.harden",
                  .label = "Hard Edges",
                  .help = "Keeps the shading from crossing the selected edges, or the outline of the selected faces.",
                  .menu = "Mesh/Shading"},
                 [](const Map& map, const Selection& selection, const Args&) {
                     Result<Step> step = plain_step(
                         "Hard Edges", map, selection,
                         [](const Topology& mesh, const Components& chosen) { return set_hard(mesh, chosen, true); });
                     if (step)
                         step->remark = "The file stores these hard edges as split vertices, which still move as one.";
                     return step;
                 });
    commands.add({.id = "mesh.soften",
                  .label = "Soft Edges",
                  .help = "Shades smoothly across the selected edges, and raises the smoothing angle if they need it.",
                  .menu = "Mesh/Shading"},
                 [](const Map& map, const Selection& selection, const Args&) {
                     return node_step("Soft Edges", map, selection, soften);
                 });
}

}  // namespace

std::shared_ptr<const Topology> topology_of(const NodePtr& node) {
    constexpr size_t fewest_faces = 2000, most_kept = 3;
    const auto make = [&] { return std::make_shared<const Topology>(*node->polygons()); };
    if (node->polygons()->faces.size() < fewest_faces) return make();
    static std::mutex mutex;
    static std::vector<std::pair<std::weak_ptr<const Node>, std::shared_ptr<const Topology>>> kept;
    std::unique_lock lock(mutex);
    std::erase_if(kept, [](const auto& entry) { return entry.first.expired(); });
    for (const auto& [owner, topology] : kept)
        if (owner.lock() == node) return topology;
    lock.unlock();
    std::shared_ptr<const Topology> made = make();
    lock.lock();
    if (kept.size() == most_kept) kept.erase(kept.begin());
    return kept.emplace_back(node, std::move(made)).second;
}

void for_each_chosen(const Map& map, const Selection& selection, const MeshVisitor& visit) {
    const auto take = [&](NodeRef ref, const std::function<Components(const Topology&)>& choose) {
        if (map.kind(ref) != NodeKind::mesh || map.node(ref).polygons()->faces.empty()) return;
        checkpoint();
        const std::shared_ptr<const Topology> mesh = topology_of(map.shared(ref));
        if (const Components chosen = choose(*mesh); !chosen.points.empty()) visit(ref, *mesh, chosen);
    };
    for (auto next = selection.faces.begin(); next != selection.faces.end();) {
        const NodeRef ref = next->node;
        Components chosen;
        for (; next != selection.faces.end() && next->node == ref; ++next) chosen.faces.push_back(next->face);
        take(ref, [&](const Topology& mesh) { return completed(mesh, std::move(chosen)); });
    }
    if (selection.corners.empty())
        return for_each_selected_shape(map, selection, [&](NodeRef ref) { take(ref, all_components); });
    const Chosen all = chosen_components(map, selection);
    for (const ChosenParts& parts : all.shapes) {
        take(parts.ref, [&](const Topology& mesh) {
            Components chosen;
            if (all.kind == Component::face) chosen.faces = parts.faces;
            if (all.kind == Component::edge)
                for (const auto& [a, b] : parts.edges)
                    chosen.edges.push_back(MeshEdge::between(mesh.point_of(a), mesh.point_of(b)));
            if (all.kind == Component::vertex || selection.middles.empty())
                for (const uint32_t vertex : parts.vertices) chosen.points.push_back(mesh.point_of(vertex));
            return completed(mesh, std::move(chosen));
        });
    }
}

Result<Step> remesh_step(std::string label, const Map& map, const Selection& selection,
                         const MeshOperation& operation) {
    return node_step(
        std::move(label), map, selection,
        [&](const Topology& mesh, const Components& chosen, Mesh&) { return operation(mesh, chosen); }, false);
}

Result<Step> extrude_step(const Map& map, const Selection& selection, const Vec3& by) {
    return remesh_step("Extrude", map, selection,
                       [&](const Topology& mesh, const Components& chosen) { return extrude(mesh, chosen, by); });
}

Result<Step> inset_step(const Map& map, const Selection& selection, double width, bool each_face) {
    return remesh_step("Inset", map, selection, [&](const Topology& mesh, const Components& chosen) {
        return inset(mesh, chosen, width, each_face);
    });
}

Result<Step> mesh_bevel_step(const Map& map, const Selection& selection, double width, int segments, bool vertices) {
    return plain_step("Bevel", map, selection, [&](const Topology& mesh, const Components& chosen) {
        return (vertices ? bevel_mesh_points : bevel_mesh_edges)(mesh, chosen, width, segments);
    });
}

Result<Step> loop_cut_step(const Map& map, const Selection& selection, const Vec3& from, const Vec3& to, int cuts,
                           double share) {
    return remesh_step("Loop Cut", map, whole_objects(selection), [&](const Topology& mesh, const Components&) {
        bool backward = false;
        const std::optional<MeshEdge> edge = edge_at(mesh, from, to, backward);
        return edge ? loop_cut(mesh, *edge, cuts, backward ? 1 - share : share) : Remeshed();
    });
}

Result<Step> knife_step(const Map& map, const Selection& selection, std::span<const Vec3> path,
                        const std::optional<Vec3>& eye) {
    bool missed = false;
    Result<Step> step =
        remesh_step("Knife", map, whole_objects(selection), [&](const Topology& mesh, const Components&) {
            Result<Remeshed> cut = knife(mesh, path, eye);
            if (cut || cut.error().message != off_the_mesh.message) return cut;
            missed = true;
            return Result(Remeshed());
        });
    if (!step && missed && step.error().message == no_mesh.message) return off_the_mesh;
    return step;
}

Result<Step> subdivide_mesh_step(const Map& map, const Selection& selection, bool smooth) {
    return node_step("Subdivide", map, selection, [&](const Topology& mesh, const Components& chosen, Mesh& settings) {
        // Whoever rounds a flat-shaded mesh wants it to look round.
        if (smooth && settings.smooth_angle == 0 && chosen.faces.size() == mesh.shape.faces.size())
            settings.smooth_angle = 75;
        return subdivide(mesh, chosen, smooth);
    });
}

Result<Step> smooth_angle_step(const Map& map, const Selection& selection, double degrees) {
    if (!(degrees >= 0 && degrees <= 180)) return Error{"The smoothing angle runs from 0 to 180 degrees."};
    Step step{"Smoothing Angle"};
    bool found = false;
    for_each_selected_shape(map, whole_objects(selection), [&](NodeRef ref) {
        const auto* mesh = map.node(ref).as<Mesh>();
        found |= mesh != nullptr;
        if (!mesh || mesh->smooth_angle == static_cast<float>(degrees)) return;
        Node node = map.node(ref);
        std::get<Mesh>(node.content).smooth_angle = static_cast<float>(degrees);
        step.edit.changes.push_back({.ref = ref, .node = seal(std::move(node))});
    });
    if (!found) return no_mesh;
    return step;
}

void add_mesh_commands(CommandTable& table) {
    add_mesh_selecting_commands(table);
    add_mesh_object_commands(table);
    add_measured_commands({table});
    add_closing_commands({table});
    add_whole_surface_commands({table});
}

}  // namespace trowel
