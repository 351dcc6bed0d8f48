#include "engine/commands/selecting.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/commands/command.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

/// The sides of the endless prism that `brush` sweeps along `direction`.
std::vector<Plane> outline_planes(const Polygons& brush, const Vec3& direction) {
    std::vector<Plane> planes;
    for (const Face& face : brush.faces) {
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec3 normal = glm::cross(brush.corner(face, (k + 1) % face.count) - brush.corner(face, k), direction);
            if (!has_area(normal)) continue;
            const Plane plane = Plane::through(brush.corner(face, k), glm::normalize(normal));
            if (std::ranges::all_of(brush.vertices, [&](const Vec3& v) { return plane.distance(v) < weld_tolerance; }))
                planes.push_back(plane);
        }
    }
    return planes;
}

Status select(Document& document, std::vector<NodeRef> objects) {
    document.select(document.selection().of_objects(std::move(objects)));
    return {};
}

std::vector<NodeRef> selectable_where(const Document& document, const NodeFilter& wanted) {
    std::vector<NodeRef> objects = selectable_objects(document.map(), document.selection().open_group);
    std::erase_if(objects, std::not_fn(wanted));
    return objects;
}

Status select_where(Document& document, const NodeFilter& wanted) {
    return select(document, selectable_where(document, wanted));
}

Status select_ids(Document& document, const Args& args) {
    std::vector<NodeRef> objects;
    for (const NodeId id : args.get<std::vector<NodeId>>("ids")) {
        const Result<NodeRef> ref = node_with_id(document, id);
        if (!ref) return ref.error();
        std::ranges::copy(objects_for(document, *ref, document.selection().open_group), std::back_inserter(objects));
    }
    return select(document, std::move(objects));
}

Status select_faces(Document& document, const Args& args) {
    const auto &ids = args.get<std::vector<NodeId>>("ids"), &numbers = args.get<std::vector<NodeId>>("faces");
    if (ids.size() != numbers.size()) return Error{R"("ids" and "faces" must have the same length.)"};
    std::vector<FaceRef> faces;
    for (size_t k = 0; k < ids.size(); ++k) {
        const Result<NodeRef> ref = node_with_id(document, ids[k]);
        if (!ref) return ref.error();
        const Polygons* shape = document.map().node(*ref).polygons();
        if (!shape || numbers[k] < 1 || numbers[k] > std::ssize(shape->faces))
            return Error{fmt::format("Node {} has no face {}.", ids[k], numbers[k])};
        if (document.editable()(*ref)) faces.push_back({*ref, static_cast<uint32_t>(numbers[k] - 1)});
    }
    document.select(document.selection().of_faces(std::move(faces)));
    return {};
}

Status select_siblings(Document& document, const Args&) {
    std::unordered_set<NodeRef> parents;
    for (const NodeRef ref : document.selection().objects) parents.insert(document.map().parent(ref));
    return select_where(document, [&](NodeRef ref) { return parents.contains(document.map().parent(ref)); });
}

Status select_material(Document& document, const Args& args) {
    const std::string wanted = fold_case(args.get<std::string>("material"));
    const Selection everything{.objects = selectable_objects(document.map(), document.selection().open_group)};
    std::vector<FaceRef> faces = affected_faces(document.map(), everything);
    std::unordered_map<Name, bool> matches;
    std::erase_if(faces, [&](FaceRef ref) {
        const Name material = document.map().node(ref.node).polygons()->faces[ref.face].material;
        if (!matches.contains(material)) matches[material] = fold_case(material.str()) == wanted;
        return !matches[material];
    });
    if (faces.empty()) return Error{"No face that can be selected has that material."};
    document.select(document.selection().of_faces(std::move(faces)));
    return {};
}

Status select_class(Document& document, const Args& args) {
    const Map& map = document.map();
    const Name wanted(args.get<std::string>("classname"));
    std::vector<NodeRef> objects = selectable_where(document, [&](NodeRef object) {
        bool found = false;
        map.for_each_within(
            map.kind(map.parent(object)) == NodeKind::entity ? map.parent(object) : object, [&](NodeRef ref) {
                found |= map.kind(ref) == NodeKind::entity && map.node(ref).as<Entity>()->classname == wanted;
                return map.kind(ref) == NodeKind::group;
            });
        return found;
    });
    if (objects.empty()) return Error{"No entity that can be selected has that class."};
    return select(document, std::move(objects));
}

}  // namespace

Result<NodeRef> node_with_id(const Document& document, NodeId id) {
    const NodeRef ref = document.find(id);
    if (ref == root) return Error{fmt::format("There is no node {}.", id)};
    return ref;
}

Result<NodeRef> node_with_id(const Document& document, double id) {
    if (id != std::floor(id) || std::abs(id) > 9e15) return Error{fmt::format("There is no node {}.", id)};
    return node_with_id(document, static_cast<NodeId>(id));
}

std::vector<NodeRef> objects_in(Document& document, std::span<const Plane> planes, Reach reach,
                                const std::optional<Vec3>& inside) {
    std::vector<NodeRef> objects = document.picker().touching(planes, inside, document.editable());
    for (NodeRef& ref : objects) ref = object_of(document.map(), ref, document.selection().open_group);
    objects = Selection().of_objects(std::move(objects)).objects;
    if (reach == Reach::enclosed)
        std::erase_if(objects, [&](NodeRef ref) { return !document.picker().encloses(planes, ref); });
    return objects;
}

Result<Step> select_with_brushes(Document& document, Reach reach, const std::optional<Vec3>& through) {
    const Map& map = document.map();
    std::vector<NodeRef> volumes, found;
    for (size_t done = 0; const NodeRef ref : document.selection().objects) {
        note_progress(done++, document.selection().objects.size());
        const auto* brush = map.node(ref).as<Brush>();
        if (!brush || find_flaw(brush->shape) != BrushFlaw::none) continue;
        volumes.push_back(ref);
        const std::vector<Plane> planes = through ? outline_planes(brush->shape, *through) : planes_of(brush->shape);
        std::ranges::copy(objects_in(document, planes, reach, brush->shape.vertices[0]), std::back_inserter(found));
    }
    if (volumes.empty()) return Error{"Select a brush to use as the volume first."};
    std::erase_if(found, [&](NodeRef ref) { return std::ranges::binary_search(volumes, ref); });
    EditBuilder builder(map);
    builder.remove(volumes);
    return Step{"Select by Volume", builder.finish(), document.selection().of_objects(std::move(found))};
}

std::vector<NodeRef> entity_brushes(const Document& document, NodeRef ref) {
    const NodeRef parent = document.map().parent(ref);
    if (document.map().kind(parent) != NodeKind::entity) return {};
    return selectable_objects(document.map(), parent);
}

std::vector<NodeRef> objects_for(const Document& document, NodeRef ref, NodeRef open_group) {
    const Map& map = document.map();
    if (!is_editable(map, ref, open_group)) return {};
    const NodeRef object = object_of(map, ref, open_group);
    const bool only_holds =
        map.kind(object) == NodeKind::layer || (map.kind(object) == NodeKind::entity && map.has_children(object));
    return only_holds ? selectable_objects(map, object)
                      : pruned(map, {.objects = {object}, .open_group = open_group}).objects;
}

void add_selection_commands(CommandTable& table) {
    table.add({.id = "select.all",
               .label = "Select All",
               .help = "Selects every object that is neither hidden nor locked, within the open group.",
               .menu = "Select",
               .keys = {"Ctrl+A"},
               .run = [](Document& document, const Args&) {
                   return select(document, selectable_objects(document.map(), document.selection().open_group));
               }});
    table.add({.id = "select.none",
               .label = "Select None",
               .help = "Clears the selection.",
               .menu = "Select",
               .keys = {"Ctrl+Shift+A"},
               .needs = Needs::selection,
               .run = [](Document& document, const Args&) { return select(document, {}); }});
    table.add({.id = "select.invert",
               .label = "Invert Selection",
               .help = "Selects what is not selected, and deselects what is.",
               .menu = "Select",
               .keys = {"Ctrl+Alt+A"},
               .run = [](Document& document, const Args&) {
                   return select_where(document, [&](NodeRef ref) { return !document.selection().has(ref); });
               }});
    table.add({.id = "select.siblings",
               .label = "Select Siblings",
               .help = "Selects everything in the same layer, group or entity as the selection.",
               .menu = "Select",
               .keys = {"Ctrl+B"},
               .needs = Needs::objects,
               .run = select_siblings});
    table.add({.id = "select.material",
               .label = "Select Faces by Material",
               .help = "Selects every face that has this material.",
               .menu = "Select",
               .starts_section = true,
               .params = {{"material", std::string()}},
               .run = select_material});
    table.add({.id = "select.class",
               .label = "Select by Class",
               .help = "Selects every entity of this class.",
               .menu = "Select",
               .params = {{"classname", std::string()}},
               .run = select_class});
    table.add({.id = "select",
               .label = "Select by Id",
               .help = "Selects the nodes with these ids. One inside a closed group selects that group.",
               .menu = "Select",
               .params = {{"ids", std::vector<NodeId>()}},
               .run = select_ids});
    table.add({.id = "select.faces",
               .label = "Select Faces by Number",
               .help = "Selects one face of each of the brushes or meshes with these ids. Faces count from 1.",
               .params = {{"ids", std::vector<NodeId>()}, {"faces", std::vector<NodeId>()}},
               .run = select_faces});
    const auto by_volume = [](Reach reach) {
        return [=](Document& document, const Args&) { return commit(document, select_with_brushes(document, reach)); };
    };
    table.add({.id = "select.touching",
               .label = "Select Touching",
               .help = "Selects what the selected brushes touch, and deletes those brushes.",
               .menu = "Select",
               .starts_section = true,
               .keys = {"Ctrl+T"},
               .needs = Needs::objects,
               .run = by_volume(Reach::touched)});
    table.add({.id = "select.inside",
               .label = "Select Inside",
               .help = "Selects what lies wholly inside the selected brushes, and deletes those brushes.",
               .menu = "Select",
               .keys = {"Ctrl+E"},
               .needs = Needs::objects,
               .run = by_volume(Reach::enclosed)});
}

}  // namespace trowel
