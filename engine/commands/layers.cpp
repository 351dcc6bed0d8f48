#include "engine/commands/layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "engine/commands/organisation.h"
#include "engine/commands/selecting.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr std::array<uint32_t, 8> layer_colors = {0x7e67e6ff, 0x4fb6e8ff, 0x66c879ff, 0xe8c14fff,
                                                  0xe8795aff, 0xe06cb4ff, 0x4fd1c0ff, 0xa9b0bfff};

NodeRef layer_named(const Map& map, std::string_view name) {
    NodeRef layer = map.first_child(root);
    while (layer != root && map.node(layer).as<Layer>()->name != name) layer = map.next_sibling(layer);
    return layer;
}

/// The layer that the arguments name, or else the current one.
Result<NodeRef> layer_meant(const Document& document, const Args& args) {
    const Map& map = document.map();
    if (args.contains("id")) {
        Result<NodeRef> ref = node_with_id(document, args.get<double>("id"));
        if (ref && map.kind(*ref) != NodeKind::layer) return Error{"That node is not a layer."};
        return ref;
    }
    if (!args.contains("layer"))
        return document.current_layer() != root ? document.current_layer() : map.first_child(root);
    const NodeRef layer = layer_named(map, args.get<std::string>("layer"));
    if (layer == root) return Error{fmt::format("There is no layer \"{}\".", args.get<std::string>("layer"))};
    return layer;
}

Step layer_step(const Map& map, NodeRef layer, const char* label, const std::function<void(Layer&)>& change) {
    Node node = map.node(layer);
    change(std::get<Layer>(node.content));
    return {label, {{{.ref = layer, .node = seal(std::move(node))}}}};
}

bool switched(const Args& args, bool now) {
    return args.contains("on") ? args.get<bool>("on") : !now;
}

Status new_layer(Document& document, const Args& args) {
    const Map& map = document.map();
    const size_t count = children_of(map, root).size();
    std::string name;
    for (size_t number = count + 1; name.empty() || layer_named(map, name) != root; ++number)
        name = fmt::format("Layer {}", number);
    Result<Node> node = renamed({.content = Layer{.color = layer_colors[count % layer_colors.size()]}},
                                args.contains("name") ? args.get<std::string>("name") : name);
    if (!node) return node.error();
    EditBuilder builder(map);
    const NodeRef layer = builder.add(std::move(*node), root);
    document.commit({"New Layer", builder.finish()});
    document.choose_layer(layer);
    return {};
}

Status choose_layer(Document& document, NodeRef layer, const Args&) {
    if (!is_editable(document.map(), layer, root)) return Error{"A hidden or locked layer cannot take new objects."};
    document.choose_layer(layer);
    return {};
}

Status take_selection(Document& document, NodeRef layer, const Args&) {
    const Map& map = document.map();
    std::vector<NodeRef> tops = with_entities(map, document.selection(), Brushes::any);
    std::erase_if(tops, [&](NodeRef top) { return map.parent(top) == layer; });
    return commit(document, reparent_step(map, document.selection(), tops, layer));
}

Status select_content(Document& document, NodeRef layer, const Args&) {
    document.select(Selection().of_objects(objects_for(document, layer, root)));
    return {};
}

Status rename_layer(Document& document, NodeRef layer, const Args& args) {
    return commit(document, rename_step(document.map(), std::array{layer}, args.get<std::string>("name")));
}

Status color_layer(Document& document, NodeRef layer, const Args& args) {
    const std::string_view text = trim(args.get<std::string>("color"));
    uint32_t rgb = 0;
    if (text.size() != 7 || text[0] != '#' ||
        std::from_chars(&text[1], text.data() + 7, rgb, 16).ptr != text.data() + 7)
        return Error{"Give a colour such as #4fb6e8."};
    return commit(document, layer_color_step(document.map(), layer, rgb << 8 | 0xff));
}

auto flagging(bool Node::* flag) {
    return [=](Document& document, NodeRef layer, const Args& args) {
        const Map& map = document.map();
        return commit(document, flag_step(map, std::array{layer}, flag, switched(args, map.node(layer).*flag)));
    };
}

Status omit_layer(Document& document, NodeRef layer, const Args& args) {
    const bool now = document.map().node(layer).as<Layer>()->omit_from_export, omit = switched(args, now);
    if (omit == now) return {};
    return commit(document, layer_step(document.map(), layer, omit ? "Omit Layer" : "Include Layer",
                                       [&](Layer& content) { content.omit_from_export = omit; }));
}

Status isolate_layer(Document& document, NodeRef layer, const Args&) {
    std::vector<NodeRef> others = children_of(document.map(), root);
    std::erase(others, layer);
    Step step = flag_step(document.map(), others, &Node::hidden, true);
    step.label = "Isolate Layer";
    std::ranges::move(flag_step(document.map(), std::array{layer}, &Node::hidden, false).edit.changes,
                      std::back_inserter(step.edit.changes));
    return commit(document, std::move(step));
}

auto shifting(int by) {
    return [=](Document& document, NodeRef layer, const Args&) -> Status {
        std::vector<NodeRef> layers = children_of(document.map(), root);
        const ptrdiff_t place = std::ranges::find(layers, layer) - layers.begin() + by;
        if (place < 0 || place >= std::ssize(layers))
            return Error{by < 0 ? "That layer is the first." : "That layer is the last."};
        std::erase(layers, layer);
        layers.push_back(root);
        return commit(document, layer_order_step(document.map(), layer, layers[place]));
    };
}

Status delete_layer(Document& document, NodeRef layer, const Args&) {
    const Map& map = document.map();
    std::vector<NodeRef> others = children_of(map, root);
    std::erase(others, layer);
    if (others.empty()) return Error{"A map needs one layer."};
    if (map.locked(layer)) return Error{"That layer is locked."};
    // Preferably one that is built, or left out, as this one is.
    const auto omitted = [&](NodeRef ref) { return map.node(ref).as<Layer>()->omit_from_export; };
    const NodeRef heir = std::ranges::min(others, {}, [&](NodeRef ref) {
        return std::pair(omitted(ref) != omitted(layer), !is_editable(map, ref, root));
    });
    const std::vector<NodeRef> content = children_of(map, layer);
    EditBuilder builder(map);
    for (const NodeRef ref : content) builder.reparent(ref, heir);
    builder.remove_emptied(layer);
    Step step{"Delete Layer", builder.finish()};
    if (!content.empty())
        step.remark =
            fmt::format("Moved {} to \"{}\"{}.", counted(content.size(), "object"), display_name(map.node(heir)),
                        omitted(heir) == omitted(layer) ? ""
                        : omitted(heir)                 ? ", which is not built"
                                                        : ", which is built");
    return commit(document, std::move(step));
}

}  // namespace

Step layer_color_step(const Map& map, NodeRef layer, uint32_t rgba) {
    if (map.node(layer).as<Layer>()->color == rgba) return {};
    return layer_step(map, layer, "Layer Colour", [&](Layer& content) { content.color = rgba; });
}

Step layer_order_step(const Map& map, NodeRef layer, NodeRef before) {
    EditBuilder builder(map);
    if (before != layer && before != map.next_sibling(layer)) builder.reparent(layer, root, before);
    return {"Reorder Layers", builder.finish()};
}

void add_layer_commands(CommandTable& table) {
    constexpr const char* menu = "Object/Layers";
    table.add({.id = "layer.new",
               .label = "New Layer",
               .help = "Adds a layer and makes it the current one, which takes new objects.",
               .menu = menu,
               .params = {{"name", std::string(), true}},
               .run = new_layer});
    const auto add = [&](Command command, const std::function<Status(Document&, NodeRef, const Args&)>& act) {
        command.params.push_back({"layer", std::string(), true});
        command.params.push_back({"id", 0.0, true});
        command.run = [act](Document& document, const Args& args) {
            const Result<NodeRef> layer = layer_meant(document, args);
            return layer ? act(document, *layer, args) : layer.error();
        };
        table.add(std::move(command));
    };
    const Param on{"on", true, true};
    add({.id = "layer.take_selection",
         .label = "Move Selection to Layer",
         .help = "Moves the selected objects to a layer: the one with that name or id, else the current one.",
         .menu = menu,
         .needs = Needs::objects},
        take_selection);
    add({.id = "layer.select", .label = "Select All in Layer", .help = "Selects what a layer holds.", .menu = menu},
        select_content);
    add({.id = "layer.isolate",
         .label = "Isolate Layer",
         .help = "Shows one layer and hides the others.",
         .menu = menu},
        isolate_layer);
    add({.id = "layer.choose", .label = "Make Layer Current", .help = "Makes a layer the one that takes new objects."},
        choose_layer);
    add({.id = "layer.hide", .label = "Hide or Show Layer", .help = "Hides or shows a layer.", .params = {on}},
        flagging(&Node::hidden));
    add({.id = "layer.lock", .label = "Lock or Unlock Layer", .help = "Locks or unlocks a layer.", .params = {on}},
        flagging(&Node::locked));
    add({.id = "layer.omit",
         .label = "Omit Layer from Build",
         .help = "Keeps all of a layer out of the Godot scene and the exports, or lets it in again.",
         .menu = menu,
         .starts_section = true,
         .params = {on},
         .checked =
             [](const Document& document) {
                 return document.map().node(*layer_meant(document, {})).as<Layer>()->omit_from_export;
             }},
        omit_layer);
    add({.id = "layer.rename",
         .label = "Rename Layer",
         .help = "Gives a layer another name.",
         .menu = menu,
         .params = {{"name", std::string()}}},
        rename_layer);
    add({.id = "layer.color",
         .label = "Set Layer Colour",
         .help = "Gives a layer a colour, written as #rrggbb.",
         .params = {{"color", std::string("#4fb6e8")}}},
        color_layer);
    add({.id = "layer.up",
         .label = "Move Layer Up",
         .help = "Puts a layer one place earlier in the list.",
         .menu = menu},
        shifting(-1));
    add({.id = "layer.down",
         .label = "Move Layer Down",
         .help = "Puts a layer one place later in the list.",
         .menu = menu},
        shifting(1));
    add({.id = "layer.delete",
         .label = "Delete Layer",
         .help = "Deletes a layer, and moves what it holds to another.",
         .menu = menu},
        delete_layer);
}

}  // namespace trowel
