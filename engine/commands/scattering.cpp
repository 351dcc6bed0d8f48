#include "engine/commands/scattering.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/scatterer.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

constexpr const char* menu = "Ground/Scatter";
constexpr double foliage_range = 2400;
/// Metres. A set that starts with a lower model is walked through, and one with a taller model may be walked under.
constexpr double knee_height = 0.7, head_height = 2.5;

const std::vector<std::string> kind_names = {"props", "foliage"}, collision_names = {"none", "convex", "trimesh"};

template <double ScatterItem::* Member>
double& member(ScatterItem& item) {
    return item.*Member;
}

constexpr ItemNumber numbers[] = {
    {"weight", "Weight", "How often it is chosen, against the set's other models.", member<&ScatterItem::weight>, 0,
     1e6, 0.1},
    {"spacing", "Spacing", "Its least distance to any other model of the set.", member<&ScatterItem::spacing>, 0, 1e6,
     1},
    {"scale_min", "Smallest", "The least that it is scaled by.",
     [](ScatterItem& item) -> double& { return item.scale.x; }, 0.001, 1e3, 0.02},
    {"scale_max", "Largest", "The most that it is scaled by.",
     [](ScatterItem& item) -> double& { return item.scale.y; }, 0.001, 1e3, 0.02},
    {"align", "Align", "0 stands upright, and 1 square to the ground.", member<&ScatterItem::align>, 0, 1, 0.05},
    {"tilt", "Tilt", "Its greatest random lean, in degrees.", member<&ScatterItem::tilt>, 0, 180, 0.5},
    {"sink", "Sink", "How deep it is pushed into the ground.", member<&ScatterItem::sink>, -1e6, 1e6, 0.25},
};

template <class T>
void take(const Args& args, std::string_view name, T& value) {
    if (args.contains(name)) value = args.get<T>(name);
}

Step replaced(const Map& map, NodeRef set, std::string label, Scatter scatter) {
    Node node = map.node(set);
    node.content = std::move(scatter);
    EditBuilder builder(map);
    builder.replace(set, std::move(node));
    return {std::move(label), builder.finish()};
}

void set_kind(Scatter& scatter, Scatter::Kind kind) {
    if (std::exchange(scatter.kind, kind) == kind) return;
    const bool is_foliage = kind == Scatter::Kind::foliage;
    scatter.collision = is_foliage ? Scatter::Collision::none : Scatter::Collision::convex;
    scatter.cast_shadows = !is_foliage;
    scatter.visibility_range = is_foliage ? foliage_range : 0;
}

Status take_settings(const Args& args, Scatter& scatter) {
    if (args.contains("kind")) set_kind(scatter, static_cast<Scatter::Kind>(choice_in(args, "kind", kind_names)));
    if (args.contains("collision"))
        scatter.collision = static_cast<Scatter::Collision>(choice_in(args, "collision", collision_names));
    take(args, "cast_shadows", scatter.cast_shadows);
    take(args, "static_props_multimesh", scatter.static_props_multimesh);
    take(args, "visibility_range", scatter.visibility_range);
    take(args, "chunk_size", scatter.chunk_size);
    if (args.contains("material")) scatter.material = Name(args.get<std::string>("material"));
    if (scatter.material == Name()) scatter.material.reset();
    if (args.contains("visibility_range") && scatter.visibility_range < 0)
        return Error{"The range cannot be negative."};
    if (args.contains("chunk_size") && scatter.chunk_size != 0 && scatter.chunk_size < 64)
        return Error{"A cell is at least 64 units wide, or 0 for one cell."};
    return {};
}

Status take_item(const Args& args, ScatterItem& item) {
    for (const ItemNumber& number : numbers) {
        if (!args.contains(number.name)) continue;
        const double value = number.of(item) = args.get<double>(number.name);
        if (value < number.low || value > number.high)
            return Error{fmt::format("\"{}\" goes from {} to {}.", number.name, short_number(number.low),
                                     short_number(number.high))};
    }
    if (item.scale.x > item.scale.y) item.scale = Vec2(item.scale[args.contains("scale_min") ? 0 : 1]);
    take(args, "source", item.source);
    take(args, "random_yaw", item.random_yaw);
    take(args, "enabled", item.enabled);
    if (args.contains("material")) item.material = args.get<std::string>("material");
    if (item.material == "") item.material.reset();
    if (args.contains("source") && !item.source.starts_with("res://"))
        return Error{"A model's path starts with res://."};
    return {};
}

/// Spaced by its width. What is wider than it is tall, as a stone is, lies along the ground.
Result<ScatterItem> new_item(const Project& project, const Args& args) {
    ScatterItem item{.source = args.get<std::string>("source")};
    const ModelPtr loaded = item.source.starts_with("res://") ? project.models->get(item.source) : nullptr;
    if (loaded && !loaded->problem.empty()) return Error{loaded->problem};
    if (loaded && loaded->draws()) {
        const Vec3 size = loaded->model.bounds.size() * project.settings.units_per_meter;
        const double width = std::max(size.x, size.z);
        // Grass and the crowns of trees may overlap. Crates and boulders should not.
        const double height = loaded->model.bounds.size().y;
        item.spacing =
            std::clamp(std::ceil(width * (height < knee_height || height > head_height ? 0.8 : 1.6)), 1.0, 1e6);
        item.align = size.y < width * 1.1 ? 1 : 0;
    }
    if (const Status taken = take_item(args, item); !taken) return taken.error();
    return item;
}

Result<size_t> item_in(const Args& args, const Scatter& scatter) {
    const double number = args.get<double>("model");
    if (number >= 1 && number <= static_cast<double>(scatter.items.size())) return static_cast<size_t>(number) - 1;
    return Error{fmt::format("There is no model {}: the set has {}.", short_number(number),
                             counted(scatter.items.size(), "model"))};
}

/// The selected objects that have ground in them, or those whose faces are selected.
std::vector<NodeId> selected_ground(const Document& document) {
    std::vector<NodeRef> refs = document.selection().objects;
    for (const FaceRef& face : document.selection().faces)
        if (refs.empty() || refs.back() != face.node) refs.push_back(face.node);
    std::vector<NodeId> ids;
    for (const NodeRef top : refs) {
        bool has_ground = false;
        document.map().for_each_within(top, [&](NodeRef ref) { has_ground = has_ground || is_ground(document, ref); });
        if (has_ground) ids.push_back(document.map().node(top).id);
    }
    return ids;
}

Result<Step> create_set(const Document& document, const Args& args) {
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    Scatter scatter{.name = Name("Scatter"), .targets = selected_ground(document)};
    if (args.contains("source")) {
        const Result<ScatterItem> item = new_item(document.project(), {{"source", args.at("source")}});
        if (!item) return item.error();
        scatter.items = {*item};
        scatter.name = Name(Path(item->source).stem().string());
        const Box bounds = document.project().models->get(item->source)->model.bounds;
        if (!bounds.empty() && bounds.size().y < knee_height) set_kind(scatter, Scatter::Kind::foliage);
        if (!bounds.empty() && bounds.size().y > head_height) scatter.collision = Scatter::Collision::trimesh;
    }
    if (args.contains("name")) scatter.name = Name(args.get<std::string>("name"));
    if (const Status taken = take_settings(args, scatter); !taken) return taken.error();
    EditBuilder builder(document.map());
    const NodeRef set = builder.add({.content = std::move(scatter)}, *parent);
    return Step{"New Scatter Set", builder.finish(), document.selection().of_objects({set})};
}

std::vector<Param> setting_params(std::vector<Param> params) {
    params.insert(params.end(), {{"kind", kind_names[0], true, kind_names},
                                 {"collision", collision_names[1], true, collision_names},
                                 {"cast_shadows", true, true},
                                 {"visibility_range", 0.0, true},
                                 {"chunk_size", Scatter().chunk_size, true},
                                 {"static_props_multimesh", false, true},
                                 {"material", std::string(), true}});
    return params;
}

std::vector<Param> item_params(std::vector<Param> params) {
    ScatterItem usual;
    for (const ItemNumber& number : numbers) params.push_back({number.name, number.of(usual), true});
    params.insert(params.end(),
                  {{"random_yaw", true, true}, {"enabled", true, true}, {"material", std::string(), true}});
    return params;
}

using SetStep = std::function<Result<Step>(Document&, NodeRef set, const Args&)>;

void add_for_set(CommandTable& table, Command command, SetStep make_step) {
    command.needs = Needs::objects;
    command.run = [make = std::move(make_step)](Document& document, const Args& args) -> Status {
        const NodeRef set = selected_scatter_set(document);
        if (set == root) return Error{"Select a scatter set first."};
        return commit(document, make(document, set, args));
    };
    table.add(std::move(command));
}

/// The same for every selected set, in one step. It fails only if it does for all.
void add_for_sets(CommandTable& table, Command command, SetStep make_step) {
    command.needs = Needs::objects;
    command.run = [make = std::move(make_step)](Document& document, const Args& args) {
        Result<Step> all = Error{"Select a scatter set first."};
        for (const NodeRef set : document.selection().objects) {
            if (document.map().kind(set) != NodeKind::scatter) continue;
            Result<Step> step = make(document, set, args);
            if (!all) {
                all = std::move(step);
            } else if (step) {
                std::ranges::move(step->edit.changes, std::back_inserter(all->edit.changes));
                all->remark += (all->remark.empty() || step->remark.empty() ? "" : " ") + step->remark;
            }
        }
        return commit(document, std::move(all));
    };
    table.add(std::move(command));
}

const Scatter& scatter_at(const Document& document, NodeRef set) {
    return *document.map().node(set).as<Scatter>();
}

/// Says how many placements `act` added or removed.
SetStep counting(const char* label, std::function<Status(Scatterer&, const Args&)> act) {
    return [label, change = std::move(act)](Document& document, NodeRef set, const Args& args) -> Result<Step> {
        const size_t before = scatter_at(document, set).placements.size();
        Scatterer scatterer(document, set,
                            args.contains("seed") ? std::bit_cast<uint64_t>(args.get<double>("seed"))
                                                  : before + static_cast<uint64_t>(document.map().node(set).id << 32));
        if (const Status done = change(scatterer, args); !done) return done.error();
        const size_t after = scatterer.size();
        if (after == before) return Error{"That adds and removes no models."};
        Step step = scatterer.step(label);
        step.remark = fmt::format("{} {}.", after > before ? "Added" : "Erased",
                                  counted(std::max(after, before) - std::min(after, before), "model"));
        return step;
    };
}

SetStep dropping(const char* label, bool afresh) {
    return [=](Document& document, NodeRef set, const Args&) -> Result<Step> {
        Scatterer scatterer(document, set, document.state());
        const size_t stranded = scatterer.drop(afresh);
        Step step = scatterer.step(label);
        if (stranded > 0) step.remark = counted(stranded, "model has", "models have") + " no ground above or below.";
        if (step.edit.empty()) return Error{stranded > 0 ? step.remark : "No model needs to move."};
        return step;
    };
}

void add_set_commands(CommandTable& table) {
    table.add(
        {.id = "scatter.create",
         .label = "New Scatter Set",
         .help = "Adds a set for scattering models, with the selected surfaces as its targets.",
         .menu = menu,
         .params = setting_params({{"name", std::string("Scatter"), true}, {"source", std::string(), true}}),
         .run = [](Document& document, const Args& args) { return commit(document, create_set(document, args)); }});
    add_for_set(table,
                {.id = "scatter.set",
                 .label = "Change Scatter Set",
                 .help = "Changes how the selected scatter set is built; a new kind brings its own defaults.",
                 .params = setting_params({})},
                [](Document& document, NodeRef set, const Args& args) {
                    return scatter_settings_step(document.map(), set, args);
                });
    add_for_set(table,
                {.id = "scatter.set_targets",
                 .label = "Target the Selected Surfaces",
                 .help = "Keeps the selected scatter set to the surfaces selected with it, or with none frees it.",
                 .menu = menu,
                 .params = {{"nodes", std::vector<NodeId>(), true}}},
                [](Document& document, NodeRef set, const Args& args) -> Result<Step> {
                    Scatter scatter = scatter_at(document, set);
                    scatter.targets = selected_ground(document);
                    take(args, "nodes", scatter.targets);
                    for (const NodeId id : scatter.targets)
                        if (document.find(id) == root) return Error{fmt::format("There is no node {}.", id)};
                    return replaced(document.map(), set, "Set Scatter Targets", std::move(scatter));
                });
    add_for_set(table,
                {.id = "scatter.add_model",
                 .label = "Add Model to Scatter Set",
                 .help = "Adds a model or scene to the selected scatter set, spaced by its size unless told otherwise.",
                 .params = item_params({{"source", std::string("res://models/rock.glb")}})},
                [](Document& document, NodeRef set, const Args& args) -> Result<Step> {
                    const Result<ScatterItem> item = new_item(document.project(), args);
                    if (!item) return item.error();
                    Scatter scatter = scatter_at(document, set);
                    scatter.items.push_back(*item);
                    return replaced(document.map(), set, "Add Model", std::move(scatter));
                });
    add_for_set(
        table,
        {.id = "scatter.set_model",
         .label = "Change Scattered Model",
         .help = "Changes how one of the selected set's models, counted from 1, is painted from now on.",
         .params = item_params({{"model", 1.0}, {"source", std::string(), true}})},
        [](Document& document, NodeRef set, const Args& args) { return scatter_item_step(document.map(), set, args); });
    add_for_set(table,
                {.id = "scatter.remove_model",
                 .label = "Remove Scattered Model",
                 .help = "Removes one of the selected set's models, counted from 1, wherever it is placed.",
                 .params = {{"model", 1.0}}},
                [](Document& document, NodeRef set, const Args& args) -> Result<Step> {
                    const Result<size_t> item = item_in(args, scatter_at(document, set));
                    if (!item) return item.error();
                    Scatterer scatterer(document, set, 0);
                    scatterer.remove_item(*item);
                    return scatterer.step("Remove Model");
                });
}

void add_placing_commands(CommandTable& table) {
    const Param seed{"seed", 1.0, true};
    std::vector<Param> fill_params = mask_params({{"density", 0.5}, seed});
    for (Param& param : fill_params) {
        if (param.name == "mask") param.fallback = mask_names()[Mask::flatter];
        if (param.name == "limit") param.fallback = 45.0;
    }
    add_for_sets(
        table,
        {.id = "scatter.fill",
         .label = "Fill Targets",
         .help = "Scatters the selected set over its targets; a density of 1 is as close as its spacing allows.",
         .menu = menu,
         .starts_section = true,
         .params = fill_params},
        counting("Fill with Models", [](Scatterer& scatterer, const Args& args) -> Status {
            const double density = args.get<double>("density");
            if (density <= 0 || density > 1) return Error{"The density is above 0, and 1 at most."};
            return scatterer.fill(density, mask_in(args));
        }));
    add_for_sets(table,
                 {.id = "scatter.paint",
                  .label = "Scatter at a Point",
                  .help = "Scatters the selected set within a radius of a point on the ground, as the tool does.",
                  .params = dab_params({seed})},
                 counting("Scatter", [](Scatterer& scatterer, const Args& args) -> Status {
                     const Result<RoundBrush> brush = brush_in(args);
                     if (!brush) return brush.error();
                     if (Status ready = scatterer.can_paint(); !ready) return ready;
                     scatterer.paint(*brush, args.get<Vec3>("at"), glm::normalize(args.get<Vec3>("normal")),
                                     std::clamp(args.get<double>("amount"), 0.0, 4.0), most_placements);
                     return {};
                 }));
    add_for_sets(
        table,
        {.id = "scatter.erase",
         .label = "Erase All Placed Models",
         .help = "Removes what the selected scatter set has placed: all of it, or that within a radius of a point.",
         .menu = menu,
         .params = {{"at", Vec3(0), true}, {"radius", 64.0, true}}},
        counting("Erase Models", [](Scatterer& scatterer, const Args& args) {
            RoundBrush brush{.radius = args.contains("at") ? 64 : 1e100, .falloff = Falloff::constant};
            Vec3 center(0);
            take(args, "at", center);
            take(args, "radius", brush.radius);
            if (brush.radius > 0) scatterer.erase(brush, center, 1, false);
            return Status();
        }));
    add_for_sets(table,
                 {.id = "scatter.drop",
                  .label = "Drop onto the Ground",
                  .help = "Puts the selected set's models back on the ground after it has been sculpted or moved.",
                  .menu = menu},
                 dropping("Drop Models", false));
    add_for_sets(
        table,
        {.id = "scatter.restyle",
         .label = "Apply Settings to Placed Models",
         .help = "Sizes, turns and sinks the selected set's models anew where they stand, by its present settings.",
         .menu = menu},
        dropping("Apply Scatter Settings", true));
}

}  // namespace

std::span<const ItemNumber> item_numbers() {
    return numbers;
}

Result<Step> scatter_settings_step(const Map& map, NodeRef set, const Args& args) {
    if (args.empty()) return Error{"Name a setting to change."};
    Scatter scatter = *map.node(set).as<Scatter>();
    if (const Status taken = take_settings(args, scatter); !taken) return taken.error();
    return replaced(map, set, "Change Scatter Set", std::move(scatter));
}

Result<Step> scatter_item_step(const Map& map, NodeRef set, const Args& args) {
    Scatter scatter = *map.node(set).as<Scatter>();
    const Result<size_t> item = item_in(args, scatter);
    if (!item) return item.error();
    if (const Status taken = take_item(args, scatter.items[*item]); !taken) return taken.error();
    return replaced(map, set, "Change Scattered Model", std::move(scatter));
}

Step toggle_target_step(const Document& document, NodeRef set, NodeRef surface) {
    const Map& map = document.map();
    Scatter scatter = scatter_at(document, set);
    std::erase_if(scatter.targets, [&](NodeId id) { return document.find(id) == root; });
    const bool adds =
        std::erase_if(scatter.targets, [&](NodeId id) { return map.is_within(surface, document.find(id)); }) == 0;
    if (adds) scatter.targets.push_back(map.node(surface).id);
    return replaced(map, set, adds ? "Add Scatter Target" : "Remove Scatter Target", std::move(scatter));
}

void add_scatter_commands(CommandTable& table) {
    add_set_commands(table);
    add_placing_commands(table);
}

}  // namespace trowel
