#include "engine/commands/entities.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/connections.h"
#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "engine/map/keys.h"
#include "engine/map/links.h"
#include "engine/map/node_parts.h"
#include "engine/map/wiring.h"
#include "engine/surfaces/stand_ins.h"

namespace trowel {
namespace {

constexpr const char* volume_material = "special/trigger";

Status check_class(Name classname) {
    if (trim(classname.str()).empty()) return Error{"Name a class."};
    if (classname.str() == "worldspawn") return Error{"A map has only one worldspawn. Its keys are on the Level tab."};
    return check_text(classname.str());
}

Status check_texts(const Entity& entity) {
    std::string all;
    for (const auto& [key, value] : entity.properties) all.append(key).append(" ").append(value).append(" ");
    for (const Output& output : entity.outputs)
        all += fmt::format("{} {} {} {} ", output.output, output.target, output.input, output.parameter);
    return check_text(all);
}

bool differs(const Entity& a, const Entity& b) {
    return std::tie(a.classname, a.origin, a.angles, a.properties, a.outputs) !=
           std::tie(b.classname, b.origin, b.angles, b.properties, b.outputs);
}

/// Aims what refers to the old names of the `changed` entities at the new ones. Returns what to tell the user.
std::string follow_renames(const Document& document, std::map<NodeRef, Node>& changed, bool only_this_copy) {
    const Map& map = document.map();
    Renames renames;
    std::set<NodeRef> renamed;
    for (const auto& [ref, node] : changed) {
        const std::string_view from = property(keys_of(map, ref), name_key), to = name_of(*node.as<Entity>());
        if (from == to || from.empty() || !names_entities(to)) continue;
        renames.names.emplace(from, to);
        renamed.insert(ref);
        if (!only_this_copy)
            for (const auto& counterpart : counterparts(map, ref)) renamed.insert(counterpart.first);
    }
    if (renames.empty()) return {};
    const Wiring& wiring = document.wiring(map);
    std::erase_if(renames.names, [&](const auto& rename) {
        return !std::ranges::all_of(wiring.holders(rename.first), [&](NodeRef ref) { return renamed.contains(ref); });
    });
    std::set<NodeRef> followers;
    std::string lost;
    for (const auto& [from, to] : renames.names) {
        for (const NodeRef ref : wiring.referrers(from)) {
            if (map.kind(ref) != NodeKind::entity) {
                lost = fmt::format(R"(A prefab still refers to "{}".)", from);
                continue;
            }
            for (const Reference& reference : references_of(*map.node(ref).as<Entity>(), class_of(map, ref))) {
                if (reference.target == from) {
                    followers.insert(ref);
                } else if (matches_target(reference.target, from) && !matches_target(reference.target, to)) {
                    lost = fmt::format(R"(The target "{}" no longer reaches it.)", reference.target);
                }
            }
        }
    }
    for (const NodeRef ref : followers)
        renames.apply_to_targets(std::get<Entity>(changed.try_emplace(ref, map.node(ref)).first->second.content),
                                 class_of(map, ref));
    if (followers.empty() || !lost.empty()) return lost;
    return fmt::format("Updated the links of {}.", counted(followers.size(), "entity", "entities"));
}

Status set_key(Document& document, const Args& args, std::span<const NodeRef> entities) {
    const std::string key(trim(args.get<std::string>("key")));
    const std::string& value = args.get<std::string>("value");
    if (Status valid = check_key(key); !valid) return valid;
    const auto set = [&](Properties& keys, const EntityClass&) {
        value.empty() ? void(keys.erase(key)) : void(keys[key] = value);
    };
    return commit(document,
                  change_keys_step(document, entities, set, !entities.empty() && args.get<bool>("only_this_copy")));
}

Result<Step> to_world_step(const Map& map, const Selection& selection) {
    EditBuilder builder(map);
    for (const NodeRef ref : selection.objects)
        if (const NodeRef entity = map.parent(ref); map.kind(entity) == NodeKind::entity)
            builder.reparent(ref, map.parent(entity), entity);
    Step step{"Move to World", without_emptied(map, builder.finish())};
    if (step.edit.empty()) return Error{"Select brushes of an entity first."};
    return step;
}

Name class_in(const Args& args) {
    return Name(trim(args.get<std::string>("classname")));
}

Status set_class(Document& document, const Args& args) {
    const Result<std::vector<NodeRef>> entities = needed_entities(document);
    if (!entities) return entities.error();
    const Name classname = class_in(args);
    if (Status valid = check_class(classname); !valid) return valid;
    return commit(document, change_entities_step(document, *entities, "Change Class",
                                                 [&](Entity& entity) { entity.classname = classname; }));
}

/// Or a new door would spin about its middle. An origin brush among `shapes` marks the hinge by itself.
Properties hinge_at_edge(const Document& document, const EntityClass& definition, std::span<const NodeRef> shapes) {
    const auto hinge = std::ranges::find(definition.gizmos, Gizmo::Type::hinge, &Gizmo::type);
    const auto marks_origin = [&](NodeRef ref) {
        return std::ranges::any_of(document.map().node(ref).polygons()->faces, [&](const Face& face) {
            return tool_material(document.project().settings, face.material) == ToolMaterial::origin;
        });
    };
    if (hinge == definition.gizmos.end() || std::ranges::any_of(shapes, marks_origin)) return {};
    const Vec3 half = document.scene().bounds(shapes).size() / (2 * hinge->scale);
    return {{hinge->key, key_text(half.x >= half.z ? Vec3(-half.x, 0, 0) : Vec3(0, 0, -half.z))}};
}

}  // namespace

std::vector<NodeRef> selected_entities(const Map& map, const Selection& selection) {
    std::vector<NodeRef> entities;
    for (const NodeRef ref : selection.objects) {
        const NodeRef entity = map.kind(ref) == NodeKind::entity ? ref : map.parent(ref);
        if (map.kind(entity) == NodeKind::entity) entities.push_back(entity);
    }
    return Selection().of_objects(std::move(entities)).objects;
}

Result<std::vector<NodeRef>> needed_entities(const Document& document) {
    std::vector<NodeRef> entities = selected_entities(document.map(), document.selection());
    if (entities.empty()) return Error{"Select an entity first. For one in a group, open the group."};
    return entities;
}

bool is_volume_class(Name classname, const EntityClass& definition) {
    const std::string& node = definition.node_class;
    return classname.str().starts_with("trigger") || node == "Area3D" || node == "ReflectionProbe" || node == "VoxelGI";
}

bool is_in_volume_entity(const Map& map, NodeRef ref) {
    const NodeRef parent = map.parent(ref);
    return map.kind(parent) == NodeKind::entity &&
           is_volume_class(map.node(parent).as<Entity>()->classname, class_of(map, parent));
}

Box new_entity_bounds(const Document& document, Name classname, const Vec3& angles) {
    if (class_named(document.map(), classname).form == EntityClass::Form::brush) return {{-32, 0, -32}, {32, 64, 32}};
    return editor_bounds({.content = Entity{classname, Vec3(0), angles}}, document.project());
}

Result<Step> create_entity_step(const Document& document, Name classname, const Vec3& origin, const Vec3& angles) {
    const Box bounds = new_entity_bounds(document, classname, angles).moved(origin);
    for (const Status& valid : {check_class(classname), check_within_world(bounds)})
        if (!valid) return valid.error();
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    const EntityClass& definition = class_named(document.map(), classname);
    const bool has_brush = definition.form == EntityClass::Form::brush;
    if (depth_of(document.map(), *parent) + 1 + has_brush > max_node_depth)
        return Error{"The open group is nested too deeply to hold that."};
    EditBuilder builder(document.map());
    NodeRef added =
        builder.add({.content = has_brush ? Entity{classname} : Entity{classname, origin, angles}}, *parent);
    if (has_brush) {
        const Name material =
            is_volume_class(classname, definition) ? Name(volume_material) : document.options.material;
        added = builder.add({.content = Brush{box_brush(bounds, material)}}, added);
    }
    return Step{"Place " + classname.str(), builder.finish(), document.selection().of_objects({added})};
}

Result<Step> tie_step(const Document& document, Name classname) {
    if (Status valid = check_class(classname); !valid) return valid.error();
    const Map& map = document.map();
    const EntityClass& definition = class_named(map, classname);
    if (definition.form == EntityClass::Form::point)
        return Error{classname.str() + " is a point entity, and cannot hold brushes."};
    Selection shapes = document.selection();
    std::erase_if(shapes.objects, [&](NodeRef ref) { return !map.node(ref).polygons(); });
    if (shapes.objects.empty()) return Error{"Select brushes or meshes first. For those in a group, open the group."};

    const std::vector<NodeRef> tops = with_entities(map, shapes, Brushes::all);
    const auto whole = std::ranges::find_if(tops, [&](NodeRef ref) { return is_brush_entity(map, ref); });
    EditBuilder builder(map);
    NodeRef entity = whole == tops.end() ? entity_around(map, tops[0]) : *whole;
    if (whole == tops.end()) {
        const NodeRef parent = map.parent(entity == root ? tops[0] : entity);
        if (Status fits = check_depth(map, tops, depth_of(map, parent) + 2); !fits) return fits.error();
        entity = builder.add({.content = Entity{.classname = classname,
                                                .properties = hinge_at_edge(document, definition, shapes.objects)}},
                             parent);
    } else {
        Node node = map.node(entity);
        std::get<Entity>(node.content).classname = classname;
        builder.replace(entity, std::move(node));
    }
    for (const NodeRef ref : shapes.objects) {
        if (map.parent(ref) != entity) builder.reparent(ref, entity);
        if (!is_volume_class(classname, definition)) continue;
        Node node = map.node(ref);
        rename_materials(node, [&](Name name) {
            return tool_material(document.project().settings, name) == ToolMaterial::none ? Name(volume_material)
                                                                                          : name;
        });
        builder.replace(ref, std::move(node));
    }
    return Step{"Make " + classname.str(), without_emptied(map, builder.finish()), shapes};
}

Result<Step> change_entities_step(const Document& document, std::span<const NodeRef> entities, std::string label,
                                  const std::function<void(Entity&)>& change, bool only_this_copy) {
    const Map& map = document.map();
    std::map<NodeRef, Node> changed;
    for (const NodeRef ref : entities) {
        Node node = map.node(ref);
        auto& entity = std::get<Entity>(node.content);
        change(entity);
        const Entity& old = *map.node(ref).as<Entity>();
        if (!differs(entity, old)) continue;
        if (Status valid = check_texts(entity); !valid) return valid.error();
        if (Status fits = check_within_world({entity.origin, entity.origin}); !fits && entity.origin != old.origin)
            return fits.error();
        if (const std::string_view name = name_of(entity);
            name != name_of(old) && !name.empty() && (!names_entities(name) || name.ends_with('*')))
            return Error{"A name cannot start with !, @ or /, or end with *: in a target those mean something else."};
        changed.emplace(ref, std::move(node));
    }
    Step step{.label = std::move(label), .follows_links = !only_this_copy};
    step.remark = follow_renames(document, changed, only_this_copy);
    if (changed.size() == 1 && step.remark.empty()) {
        const std::string_view name = name_of(*changed.begin()->second.as<Entity>());
        if (name != property(keys_of(map, changed.begin()->first), name_key) &&
            !document.wiring(map).holders(name, 1).empty())
            step.remark = fmt::format(R"(It now shares the name "{}", so links reach all that have it.)", name);
    }
    EditBuilder builder(map);
    for (auto& [ref, node] : changed) builder.replace(ref, std::move(node));
    step.edit = builder.finish();
    return step;
}

Result<Step> change_keys_step(const Document& document, std::span<const NodeRef> entities,
                              const std::function<void(Properties&, const EntityClass&)>& change, bool only_this_copy) {
    const Map& map = document.map();
    if (!entities.empty())
        return change_entities_step(
            document, entities, "Set Key",
            [&](Entity& entity) { change(entity.properties, class_named(map, entity.classname)); }, only_this_copy);
    auto header = std::make_shared<MapHeader>(map.header());
    // To worldspawn it matters whether a key is there, even with its default value.
    change(header->properties, {});
    if (Status valid = check_texts({.properties = header->properties}); !valid) return valid.error();
    return header->properties == map.header().properties ? Step()
                                                         : Step{"Set Level Key", {.header = std::move(header)}};
}

Status check_key(std::string_view key) {
    if (key.empty()) return Error{"Name a key."};
    if (key == "classname" || key == "origin") return Error{fmt::format("An entity's {} is not one of its keys.", key)};
    return {};
}

void add_entity_commands(CommandTable& table) {
    const Param key{"key", std::string()}, value{"value", std::string()};
    table.add({.id = "entity.create",
               .label = "Create Entity",
               .help = "Adds an entity and selects it. One of a brush class gets a box that stands on that point.",
               .params = {{"classname", std::string("light")}, {"at", Vec3(0)}, {"angles", Vec3(0)}},
               .run = [](Document& document, const Args& args) {
                   return commit(document, create_entity_step(document, class_in(args), args.get<Vec3>("at"),
                                                              args.get<Vec3>("angles")));
               }});
    table.add({.id = "entity.tie",
               .label = "Tie Brushes to Class",
               .help = "Makes one brush entity of the selected brushes. Those of a trigger get the trigger material.",
               .params = {{"classname", std::string("func_door")}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   return commit(document, tie_step(document, class_in(args)));
               }});
    table.add({.id = "entity.to_world",
               .label = "Move Brushes to World",
               .help = "Takes the selected brushes out of their entities, and deletes an entity that is left empty.",
               .menu = "Entity",
               .keys = {"Alt+S"},
               .needs = Needs::objects,
               .run = stepping(to_world_step)});
    table.add({.id = "entity.set_class",
               .label = "Set Entity Class",
               .help = "Gives the selected entities another class. They keep their keys and outputs.",
               .params = {{"classname", std::string()}},
               .needs = Needs::objects,
               .run = set_class});
    table.add({.id = "entity.set_key",
               .label = "Set Entity Key",
               .help = "Sets a key of the selected entities, or with no value removes it. Links follow a new "
                       "targetname. Set in only one linked copy, it is an override.",
               .params = {key, value, {"only_this_copy", false}},
               .needs = Needs::objects,
               .run = [](Document& document, const Args& args) {
                   const Result<std::vector<NodeRef>> entities = needed_entities(document);
                   return entities ? set_key(document, args, *entities) : entities.error();
               }});
    table.add({.id = "level.set_key",
               .label = "Set Level Key",
               .help = "Sets a key of worldspawn, such as sun_angles or fog_density, or with no value removes it.",
               .params = {key, value},
               .run = [](Document& document, const Args& args) { return set_key(document, args, {}); }});
    add_connection_commands(table);
}

}  // namespace trowel
