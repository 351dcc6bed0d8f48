#include "engine/commands/connections.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/selecting.h"
#include "engine/core/text.h"
#include "engine/map/node_parts.h"
#include "engine/map/wiring.h"

namespace trowel {
namespace {

/// The first of `wanted` that is there, however its words are joined, or nothing.
std::string first_of(std::span<const EntitySignal> signals, std::initializer_list<std::string_view> wanted) {
    for (const std::string_view word : wanted) {
        for (const EntitySignal& signal : signals) {
            std::string name = fold_case(signal.name);
            std::erase(name, '_');
            if (name == word) return signal.name;
        }
    }
    return {};
}

/// Without those that every entity has, which come last.
std::span<const EntitySignal> own_inputs(const EntityClass& definition) {
    return {definition.inputs.begin(), std::ranges::find(definition.inputs, "kill", &EntitySignal::name)};
}

/// The key that should hold the link, or nothing for an output.
std::string linking_key(const EntityClass& source, const EntityClass& target) {
    const auto aims = [&](const char* key) { return source.key(key) && holds_name(source, key); };
    if (aims("call_target")) return "call_target";
    const bool is_point = target.form != EntityClass::Form::brush, is_passive = own_inputs(target).empty();
    if (source.outputs.empty() || (is_point && is_passive))
        for (const char* key : {"target", "destination"})
            if (aims(key)) return key;
    if (source.key("fixture") && !is_point && is_passive && target.outputs.empty()) return "fixture";
    if (!source.outputs.empty() || source.built_in) return {};
    const auto first = std::ranges::find(source.keys, EntityKey::Type::target, &EntityKey::type);
    if (first != source.keys.end()) return first->name;
    return holds_name(source, "target") ? "target" : "";
}

/// A key, or else an output without its target.
struct Link {
    std::string key;
    Output output;
};

Result<Link> plan_link(const Map& map, NodeRef source, NodeRef target) {
    if (map.kind(target) == NodeKind::instance)
        return Error{"That is a prefab. Choose the name of an entity in it, in the table of outputs."};
    if (map.kind(target) != NodeKind::entity) return Error{"Only an entity can be a target. Make one of it first."};
    if (source == target) return Error{"Choose another entity as the target."};
    const EntityClass &from = class_of(map, source), &to = class_of(map, target);
    Link link{linking_key(from, to)};
    if (!link.key.empty()) return link;
    if (from.outputs.empty())
        return Error{map.node(source).as<Entity>()->classname.str() + " has no outputs. Link the other way round."};
    link.output.output = usual_signal(from);
    link.output.input = usual_input(link.output.output, *map.node(target).as<Entity>(), to);
    if (link.output.input == "add") link.output.parameter = "1";
    return link;
}

/// Such as "door1" for a func_door.
std::string first_name_for(Name classname) {
    std::string stem = Path(classname.str()).stem().string();
    for (const std::string_view family : {"func_", "info_", "env_", "logic_", "path_", "game_", "math_"})
        if (stem.starts_with(family)) stem.erase(0, family.size());
    return (names_entities(stem) ? stem : "entity") + "1";
}

/// A start for the copies of the names that start with `prefix`, which the old `prefix*` does not select.
std::string new_prefix(const Wiring& wiring, std::string_view prefix) {
    const size_t end = prefix.find_first_not_of("0123456789", 4);
    if (prefix.starts_with("copy") && end > 4 && end != prefix.npos && prefix[end] == '_')
        prefix.remove_prefix(end + 1);
    for (int number = 2;; ++number)
        if (std::string next = fmt::format("copy{}_{}", number, prefix); wiring.holders(next + '*', 1).empty())
            return next;
}

auto on_entities(Result<Step> (*make)(const Document&, std::span<const NodeRef>, const Args&)) {
    return [make](Document& document, const Args& args) {
        const Result<std::vector<NodeRef>> entities = needed_entities(document);
        return entities ? commit(document, make(document, *entities, args)) : entities.error();
    };
}

Result<Step> add_output(const Document& document, std::span<const NodeRef> entities, const Args& args) {
    const auto text = [&](const char* name) { return std::string(trim(args.get<std::string>(name))); };
    const double delay = args.get<double>("delay"), times = args.get<double>("times");
    if (delay < 0) return Error{"A delay cannot be negative."};
    if (times != std::floor(times) || times < -1 || times > INT32_MAX)
        return Error{"\"times\" has to be a whole number, or -1 for no limit."};
    const Output output{text("signal"), text("target"),
                        text("input"),  args.get<std::string>("parameter"),
                        delay,          static_cast<int32_t>(times)};
    if (output.output.empty() || output.target.empty() || output.input.empty())
        return Error{"An output needs a signal, a target and an input."};
    return change_entities_step(document, entities, "Add Output",
                                [&](Entity& entity) { entity.outputs.push_back(output); });
}

Result<Step> remove_outputs(const Document& document, std::span<const NodeRef> entities, const Args& args) {
    const auto fits = [&](const char* name, const std::string& text) {
        return !args.contains(name) || args.get<std::string>(name) == text;
    };
    return change_entities_step(document, entities, "Remove Outputs", [&](Entity& entity) {
        std::erase_if(entity.outputs, [&](const Output& output) {
            return fits("signal", output.output) && fits("target", output.target) && fits("input", output.input);
        });
    });
}

Result<Step> link_to_id(const Document& document, std::span<const NodeRef> entities, const Args& args) {
    const Result<NodeRef> node = node_with_id(document, args.get<double>("to"));
    if (!node) return node.error();
    const NodeRef entity = entity_around(document.map(), *node);
    return link_step(document, entities, entity == root ? *node : entity);
}

Status select_linked(Document& document, bool targets) {
    const Result<std::vector<NodeRef>> entities = needed_entities(document);
    if (!entities) return entities.error();
    const Map& map = document.map();
    const Wiring& wiring = document.wiring(map);
    const NodeRef open = document.selection().open_group;
    std::vector<NodeRef> objects;
    std::set<std::string_view> seen;
    const auto take = [&](const std::vector<NodeRef>& refs) {
        for (const NodeRef ref : refs)
            for (const NodeRef object :
                 is_editable(map, ref, open) ? objects_for(document, ref, open) : std::vector<NodeRef>())
                objects.push_back(object_of(map, object, open));
    };
    for (const NodeRef ref : *entities) {
        const Entity& entity = *map.node(ref).as<Entity>();
        if (!targets && seen.insert(name_of(entity)).second) take(wiring.referrers(name_of(entity)));
        for (const Reference& reference : references_of(entity, class_of(map, ref)))
            if (targets && seen.insert(reference.target).second) take(wiring.holders(reference.target));
    }
    if (objects.empty())
        return Error{targets ? "It is aimed at nothing that can be selected."
                             : "Nothing that can be selected is aimed at it."};
    document.select(document.selection().of_objects(std::move(objects)));
    return {};
}

}  // namespace

std::string usual_signal(const EntityClass& definition) {
    const std::string signal =
        first_of(definition.outputs, {"triggered", "pressed", "timer", "mapspawn", "hitmax", "ontrue", "reached",
                                      "arrived", "opened", "reachedend", "broken", "bodyentered", "ontrigger",
                                      "onpressed", "ontimer", "onhitmax", "onstarttouch", "onfullyopen"});
    return signal.empty() && !definition.outputs.empty() ? definition.outputs[0].name : signal;
}

std::string usual_input(std::string_view signal, const Entity& target, const EntityClass& definition) {
    const std::span<const EntitySignal> inputs = own_inputs(definition);
    std::string input = first_of(inputs, {"trigger", "add", "test"});
    // What can happen again and again is a switch, and so is whatever reaches something that is on already.
    if (input.empty() &&
        (signal == "pressed" || signal == "timer" || key_value(target.properties, definition, "start_on") == "1"))
        input = first_of(inputs, {"toggle"});
    if (input.empty()) input = first_of(inputs, {"open", "turnon", "play", "spawn", "start", "press"});
    if (!input.empty()) return input;
    return inputs.empty() ? "toggle" : inputs[0].name;
}

Result<std::string> describe_link(const Map& map, NodeRef source, NodeRef target) {
    const Result<Link> link = plan_link(map, source, target);
    if (!link) return link.error();
    return link->key.empty() ? link->output.output + " → " + link->output.input : link->key;
}

Result<Step> link_step(const Document& document, std::span<const NodeRef> sources, NodeRef target) {
    const Map& map = document.map();
    std::vector<NodeRef> changing;
    std::vector<Link> links;
    Error refusal{"Select the source first."};
    for (const NodeRef source : sources) {
        Result<Link> link = plan_link(map, source, target);
        link ? (changing.push_back(source), links.push_back(std::move(*link))) : void(refusal = link.error());
    }
    if (links.empty()) return refusal;
    const Entity& aim = *map.node(target).as<Entity>();
    std::string name(name_of(aim));
    if (name.empty() && is_locked(map, target)) return Error{"That is locked, and has no name to link to."};
    if (name.empty()) name = document.wiring(map).unused_name(first_name_for(aim.classname));
    changing.push_back(target);
    size_t next = 0;
    Result<Step> step = change_entities_step(document, changing, "Link", [&](Entity& entity) {
        if (next == links.size()) return void(entity.properties[std::string(name_key)] = name);
        auto& [key, output] = links[next++];
        output.target = name;
        if (!key.empty()) return void(entity.properties[key] = name);
        if (std::ranges::count(entity.outputs, output) == 0) entity.outputs.push_back(output);
    });
    if (!step) return step;
    const auto& [key, output] = links[0];
    step->remark = step->edit.empty() ? "They are linked already."
                   : key.empty()      ? fmt::format("Linked: {} → {}.{}", output.output, name, output.input)
                                      : fmt::format("Linked: {} = {}", key, name);
    return step;
}

void rewire_copies(const Document& document, const Map& map, Edit& edit) {
    std::vector<Change*> copies;
    std::map<std::string, size_t> counts;
    std::set<std::string> targets, fixups, given;
    for (Change& change : edit.changes) {
        if (!change.node || map.contains(change.ref)) continue;
        if (const auto* entity = change.node->as<Entity>()) {
            if (!name_of(*entity).empty()) ++counts[std::string(name_of(*entity))];
            for (const Reference& reference : references_of(*entity, class_named(map, entity->classname)))
                targets.emplace(reference.target);
            copies.push_back(&change);
        } else if (const auto* instance = change.node->as<Instance>(); instance && !instance->fixup.empty()) {
            fixups.insert(instance->fixup);
            copies.push_back(&change);
        }
    }
    if (counts.empty() && fixups.empty()) return;
    const Wiring& wiring = document.wiring(map);
    Renames renames;
    for (const std::string& fixup : fixups) {
        const auto is_held = [&](const std::string& name) { return !wiring.holders(name + "-*", 1).empty(); };
        const std::string next = first_unused(fixup, [&](const std::string& name) {
            return is_held(name) || given.contains(name) || (name != fixup && fixups.contains(name));
        });
        renames.prefixes[fixup + '-'] = *given.insert(next).first + '-';
    }
    for (const std::string& target : targets) {
        if (target.size() < 2 || !target.ends_with('*') || renames(target) != target) continue;
        const std::string prefix = target.substr(0, target.size() - 1);
        size_t copied = 0;
        for (auto at = counts.lower_bound(prefix); at != counts.end() && at->first.starts_with(prefix); ++at)
            copied += at->second;
        if (const size_t held = wiring.holders(target, copied + 1).size(); held > 0 && held <= copied)
            renames.prefixes[prefix] = new_prefix(wiring, prefix);
    }
    for (const auto& [name, count] : counts) given.insert(name);
    for (const auto& [name, count] : counts) {
        const size_t held = wiring.holders(name, count + 1).size();
        if (renames(name) == name && (held == 1 || (held > 1 && held <= count && targets.contains(name))))
            renames.names[name] = *given.insert(wiring.unused_name(name, given)).first;
    }
    for (Change* change : copies) {
        Node node = *change->node;
        if (auto* entity = std::get_if<Entity>(&node.content)) {
            renames.apply(*entity, class_named(map, entity->classname));
        } else {
            std::string& fixup = std::get<Instance>(node.content).fixup;
            fixup = renames(fixup.append("-"));
            fixup.pop_back();
        }
        change->node = seal(std::move(node));
    }
}

void for_each_target(const Scene& scene, const Wiring& wiring, std::string_view target, size_t most,
                     const std::function<void(NodeRef, const Map&, NodeRef)>& visit) {
    const Map& map = scene.map();
    for (const NodeRef ref : Selection().of_objects(wiring.holders(target, most)).objects) {
        const Expansion* expansion = scene.expansion(ref);
        if (!expansion) {
            visit(ref, map, ref);
            continue;
        }
        const Map& content = expansion->content;
        content.for_each_below(root, [&](NodeRef inner) {
            if (content.kind(inner) == NodeKind::entity &&
                matches_target(target, property(keys_of(content, inner), name_key)))
                visit(ref, content, inner);
        });
    }
}

void add_connection_commands(CommandTable& table) {
    const auto text = [](const char* name, bool optional = false) { return Param{name, std::string(), optional}; };
    table.add({.id = "entity.link",
               .label = "Link to Node",
               .help = "Links the selected entities to the one with this id, as the link tool does.",
               .params = {{"to", 0.0}},
               .needs = Needs::objects,
               .run = on_entities(link_to_id)});
    table.add(
        {.id = "entity.add_output",
         .label = "Add Output",
         .help = "Gives the selected entities an output. The delay is in seconds, and -1 times is no limit.",
         .params = {text("signal"), text("target"), text("input"), text("parameter"), {"delay", 0.0}, {"times", -1.0}},
         .needs = Needs::objects,
         .run = on_entities(add_output)});
    table.add({.id = "entity.remove_outputs",
               .label = "Remove Outputs",
               .help = "Removes the outputs of the selected entities: all, or those with this signal, target or input.",
               .menu = "Entity",
               .starts_section = true,
               .params = {text("signal", true), text("target", true), text("input", true)},
               .needs = Needs::objects,
               .run = on_entities(remove_outputs)});
    for (const bool targets : {true, false})
        table.add({.id = targets ? "entity.select_targets" : "entity.select_sources",
                   .label = targets ? "Select Targets" : "Select Sources",
                   .help = targets ? "Selects the entities that the selected ones are aimed at."
                                   : "Selects the entities that are aimed at the selected ones.",
                   .menu = "Entity",
                   .needs = Needs::objects,
                   .run = [targets](Document& document, const Args&) { return select_linked(document, targets); }});
}

}  // namespace trowel
