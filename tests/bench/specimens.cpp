#include "tests/bench/specimens.h"

#include "engine/commands/components.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"
#include "tests/engine/surfaces/ground_shapes.h"

namespace trowel::bench {
namespace {

Selection with_part_of(const Map& map, NodeRef ref, uint32_t face, Component kind) {
    const Polygons& shape = *map.node(ref).polygons();
    const std::span<const uint32_t> ring = shape.indices_of(shape.faces[face]);
    Picks picks;
    kind == Component::face ? picks.add_face(shape, face) : picks.add_edge(shape, ring[0], ring[1]);
    return with_picks({.objects = {ref}}, picks);
}

}  // namespace

std::vector<Specimen> add_specimens(Document& document) {
    const Map& map = document.map();
    NodeRef largest = root;
    size_t most_faces = 2000;
    map.for_each_below(root, [&](NodeRef ref) {
        const Mesh* mesh = map.node(ref).as<Mesh>();
        if (!mesh || mesh->shape.faces.size() <= most_faces || object_of(map, ref, root) != ref) return;
        largest = ref;
        most_faces = mesh->shape.faces.size();
    });

    EditBuilder builder(map);
    const NodeRef layer = builder.add({.content = Layer{"Specimens"}}, root);
    const double level = 256 * std::ceil(document.scene().index().bounds().max.y / 256) + 512;
    int column = 0;
    const auto add = [&](Node::Content content, NodeRef parent, bool is_next = true) {
        const Transform move = Transform::move({512 * (column += is_next), level, 0});
        return builder.add(transformed({.content = std::move(content)}, move, Alignment::locked), parent);
    };
    const Name grey("proto/grey");
    const Brush block{box_brush({Vec3(0), Vec3(128)}, grey)}, other{box_brush({Vec3(64), Vec3(192)}, grey)};
    const NodeRef brush = add(block, layer), overlapping = add(other, layer, false);
    const NodeRef displacement = add(test::displaced(Vec2(0), 256, 3), layer);
    const NodeRef neighbour = add(test::displaced(Vec2(0, 256), 256, 3, [](const Vec3&) { return 8; }), layer, false);
    const NodeRef sheet = add(test::rolling_mesh(Vec2(0), 8), layer), solid = add(Mesh{block.shape}, layer);
    const NodeRef terrain = add(test::terrain_over(Vec2(0), {17, 17}, 16), layer);
    const NodeRef scatter = builder.add({.content = Scatter{.items = {{.source = "res://models/rock.glb"}}}}, layer);
    const auto relay = [&](const char* name, const char* target) {
        return add(Entity{.classname = Name("logic_relay"),
                          .properties = {{"targetname", name}},
                          .outputs = {{"triggered", target, "trigger"}}},
                   layer);
    };
    const NodeRef entity = relay("specimen_a", "specimen_b");
    relay("specimen_b", "specimen_a");
    const NodeRef linked = builder.add({.content = Group{"Linked", 0x5bec}}, layer);
    add(block, linked);
    add(block,
        builder.add({.content = Group{"Linked", 0x5bec, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 512, 0, 0, 1}}}, layer));
    const NodeRef group = builder.add({.content = Group{"Specimen"}}, layer), member = add(block, group);
    const NodeRef door = builder.add({.content = Entity{Name("func_door")}}, layer), leaf = add(block, door);
    const NodeRef prop =
        add(Entity{.classname = Name("prop_model"), .properties = {{"model", "res://models/rock.glb"}}}, layer);
    checked(save_map(make_city(10, 1), document.file().parent_path() / "specimen.gtm", Encoding::binary, Backup::none));
    const NodeRef instance = add(Instance{"specimen.gtm"}, layer);
    document.commit({"Add", builder.finish()});
    document.choose_layer(layer);

    const CommandTable commands = headless_commands();
    document.select({.objects = {terrain, scatter}});
    for (const char* id : {"scatter.set_targets", "scatter.fill"}) checked(commands.run(id, document));

    std::vector<Specimen> specimens = {{"a brush", {.objects = {brush}}},
                                       {"two brushes", {.objects = {brush, overlapping}}},
                                       {"a face", {.faces = {{overlapping, 2}}}},
                                       {"a brush's edge", with_part_of(map, overlapping, 2, Component::edge)},
                                       {"a displacement", {.objects = {displacement}}},
                                       {"a mesh", {.objects = {sheet}}},
                                       {"a solid mesh", {.objects = {solid}}},
                                       {"a mesh's face", with_part_of(map, sheet, 27, Component::face)},
                                       {"a mesh's edge", with_part_of(map, sheet, 27, Component::edge)},
                                       {"a mesh's open edge", with_part_of(map, sheet, 0, Component::edge)},
                                       {"a terrain", {.objects = {terrain}}},
                                       {"a scatter set", {.objects = {terrain, scatter}}},
                                       {"an entity", {.objects = {entity}}},
                                       {"a model", {.objects = {prop}}},
                                       {"a door", {.objects = {leaf}}},
                                       {"a group", {.objects = {group}}},
                                       {"a linked group", {.objects = {linked}}},
                                       {"two displacements", {.objects = {displacement, neighbour}}},
                                       {"a group's member", {.objects = {member}, .open_group = group}},
                                       {"an instance", {.objects = {instance}}}};
    if (largest != root)
        specimens.push_back(
            {"a large mesh's face", with_part_of(map, largest, most_faces / 2 + 20, Component::face), {}, true});
    specimens.push_back(
        {"everything", {.objects = Selection().of_objects(selectable_objects(map, root)).objects}, {}, true});
    for (Specimen& specimen : specimens) {
        document.select(specimen.selection);
        specimen.bounds = document.selection_bounds();
    }
    return specimens;
}

Args arguments_for(const Command& command, const Specimen& specimen, const Document& document) {
    using namespace std::string_literals;
    const Box& box = specimen.bounds;
    const Vec3 middle = box.center();
    const Box near = specimen.is_large ? Box{middle - 64.0, middle + 64.0} : box;
    const bool scales = command.id.ends_with("scale");
    const NodeRef first =
        specimen.selection.objects.empty() ? specimen.selection.faces[0].node : specimen.selection.objects[0];
    const Args known = {{"by", scales ? Vec3(1.5) : Vec3(16, 0, 0)},
                        {"move", Vec3(16, 0, 0)},
                        {"at", Vec3(middle.x, box.max.y, middle.z)},
                        {"point", middle},
                        {"min", near.min},
                        {"max", near.max},
                        {"from", Vec3(box.min.x, box.max.y, middle.z)},
                        {"to", Vec3(box.max.x, box.max.y, middle.z)},
                        {"ids", std::vector{document.map().node(first).id}},
                        {"width", 2.0},
                        {"name", "specimen"s},
                        {"prefix", "specimen"s},
                        {"key", "specimen"s},
                        {"value", "1"s},
                        {"find", "specimen_a"s},
                        {"replace", "specimen_c"s},
                        {"signal", "triggered"s},
                        {"target", "specimen_b"s},
                        {"input", "trigger"s},
                        {"classname", "func_button"s},
                        {"material", "proto/dark"s}};
    const auto id_of = [&](NodeRef ref) { return static_cast<double>(document.map().node(ref).id); };
    const std::map<std::string, Args> special = {
        {"select.material", {{"material", "proto/grey"s}}},
        {"select.class", {{"classname", "logic_relay"s}}},
        {"select.faces", {{"ids", known.at("ids")}, {"faces", std::vector<NodeId>{1}}}},
        {"material.replace", {{"from", "proto/grey"s}, {"to", "proto/dark"s}}},
        {"material.settings", {{"width", 32.0}}},
        {"scatter.set", {{"cast_shadows", false}}},
        {"sweep", {{"by", Vec3(0, 64, 0)}}},
        {"uv.take", {{"node", id_of(first)}, {"face", 1.0}}},
        {"reparent", {{"into", id_of(document.map().first_child(root))}}},
        {"entity.link", {{"to", id_of(first) + 1}}},
        {"mesh.import", {{"path", "res://models/rock.glb"s}}}};
    if (special.contains(command.id)) return special.at(command.id);
    Args args;
    for (const Param& param : command.params) {
        const auto found = known.find(param.name);
        const auto* text = std::get_if<std::string>(&param.fallback);
        if (!param.optional && found != known.end() && found->second.index() == param.fallback.index() &&
            (!text || text->empty()))
            args.insert(*found);
    }
    return args;
}

}  // namespace trowel::bench
