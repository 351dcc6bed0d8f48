#include "engine/commands/terrains.h"

#include <fmt/format.h>
#include <glm/gtc/noise.hpp>

#include "engine/commands/objects.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr int most_octaves = 6;
constexpr double least_cell_size = 0.25;
/// The format allows no more, so such a map could not be opened again.
constexpr double most_cell_size = 100000;

/// Layers of noise, each half as wide and less than half as high, down to what the cells can show.
float hills_at(const TerrainPlan& plan, const Vec2& place) {
    // The noise repeats after 289 steps.
    glm::vec2 at(place / plan.hill_size + glm::mod(Vec2(37.17, 91.73) * std::fmod(plan.seed, 1e6), 289.0));
    float sum = 0, share = 1;
    for (int octave = 0; octave < most_octaves && (octave == 0 || plan.hill_size >= plan.cell_size * (4 << octave));
         ++octave) {
        sum += share * glm::simplex(at);
        at = at * 2.0f + 0.37f;
        share *= 0.4f;
    }
    return sum;
}

Box planned_bounds(const TerrainPlan& plan) {
    const Vec3 half = Vec3(plan.cells.x, 0, plan.cells.y) * plan.cell_size / 2.0;
    return {plan.center - half, plan.center + half + Vec3(0, plan.source == TerrainPlan::flat ? 0 : plan.height, 0)};
}

std::vector<std::string> source_names() {
    return {"flat", "noise", "image"};
}

Status create_terrain(Document& document, const Args& args) {
    TerrainPlan plan{.source = choice_in(args, "from", source_names()),
                     .center = args.get<Vec3>("at"),
                     .cell_size = args.get<double>("cell_size"),
                     .height = args.get<double>("height"),
                     .hill_size = args.get<double>("hill_size"),
                     .seed = args.get<double>("seed"),
                     .material = document.options.material};
    if (args.contains("material")) plan.material = Name(trim(args.get<std::string>("material")));
    if (args.contains("image")) {
        Result<HeightImage> image = read_height_image(document.file().parent_path() / args.get<std::string>("image"));
        if (!image) return image.error();
        plan.source = TerrainPlan::image;
        plan.cells = image->size - 1;
        plan.heights = std::make_shared<HeightImage>(std::move(*image));
    }
    if (args.contains("cells_x")) plan.cells.x = args.get<double>("cells_x");
    if (args.contains("cells_z")) plan.cells.y = args.get<double>("cells_z");
    return commit(document, terrain_step(document, plan));
}

/// `change` says whether it has changed the terrain.
Step terrains_step(std::string label, const Document& document, const std::function<bool(Terrain&)>& change) {
    EditBuilder builder(document.map());
    for (const NodeRef ref : selected_terrains(document))
        if (Node node = document.map().node(ref); change(std::get<Terrain>(node.content)))
            builder.replace(ref, std::move(node));
    return {std::move(label), builder.finish()};
}

/// Says whether it has changed.
bool change_layer(TerrainLayer& layer, const std::function<void(TerrainLayer&)>& change) {
    const TerrainLayer old = layer;
    change(layer);
    layer.tile = std::clamp(layer.tile, 1.0, world_limit);
    layer.detile = std::clamp(layer.detile, 0.0, 1.0);
    layer.detile_sharpen = std::clamp(layer.detile_sharpen, 0.0, 1.0);
    return std::tie(layer.material, layer.tile, layer.detile, layer.detile_sharpen) !=
           std::tie(old.material, old.tile, old.detile, old.detile_sharpen);
}

Status set_layer(Document& document, const Args& args) {
    const Result<int> layer = terrain_layer_in(args);
    if (!layer) return layer.error();
    if (selected_terrains(document).empty()) return Error{"Select a terrain first."};
    const Name material = args.contains("material") ? Name(trim(args.get<std::string>("material"))) : Name();
    if (args.contains("material") && material.empty()) return Error{"Name a material first."};
    const auto take_all = [&](TerrainLayer& own) {
        if (!material.empty()) own.material = material;
        if (args.contains("tile")) own.tile = args.get<double>("tile");
        if (args.contains("detile")) own.detile = args.get<double>("detile");
        if (args.contains("sharpen")) own.detile_sharpen = args.get<double>("sharpen");
    };
    return commit(document, terrains_step("Terrain Layer", document, [&](Terrain& terrain) {
                      const bool is_new = *layer >= std::ssize(terrain.layers);
                      add_layers_up_to(terrain, *layer, document.options.material);
                      return change_layer(terrain.layers[*layer], take_all) || is_new;
                  }));
}

/// The later layers move up with their paint, and the others share its weight.
void drop_layer(Terrain& terrain, int layer) {
    terrain.layers.erase(terrain.layers.begin() + layer);
    for (size_t start = 0; start < terrain.splat.size(); start += terrain_layer_count) {
        const uint8_t* old = &terrain.splat[start];
        if (std::all_of(old + layer, old + terrain_layer_count, std::logical_not())) continue;
        uint8_t* weights = &terrain.splat.edit(start);
        *std::shift_left(weights + layer, weights + terrain_layer_count, 1) = 0;
        const int sum = weights[0] + weights[1] + weights[2];
        for (int k = 0; k < terrain_layer_count; ++k)
            weights[k] = static_cast<uint8_t>(sum > 0 ? weights[k] * 255 / sum : k == 0 ? 255 : 0);
    }
}

Status remove_layer(Document& document, const Args& args) {
    const Result<int> layer = terrain_layer_in(args);
    if (!layer) return layer.error();
    Step step = terrains_step("Remove Terrain Layer", document, [&](Terrain& terrain) {
        return std::ssize(terrain.layers) > std::max(*layer, 1) && (drop_layer(terrain, *layer), true);
    });
    if (step.edit.empty()) return Error{"Select a terrain that has this layer, and another besides."};
    return commit(document, std::move(step));
}

}  // namespace

Status check_plan(const TerrainPlan& plan) {
    if (plan.source == TerrainPlan::image && !plan.heights) return Error{"Choose a height image first."};
    if (plan.cells != glm::clamp(glm::round(plan.cells), Vec2(1), Vec2(most_terrain_cells)))
        return Error{fmt::format("A terrain has a whole number of cells from 1 to {} a side, not {} x {}.",
                                 most_terrain_cells, short_number(plan.cells.x), short_number(plan.cells.y))};
    if (plan.cell_size < least_cell_size || plan.cell_size > most_cell_size)
        return Error{fmt::format("The cell size must be from {} to {}.", least_cell_size, most_cell_size)};
    if (plan.source != TerrainPlan::flat && plan.height < 0) return Error{"The height cannot be less than 0."};
    if (plan.source == TerrainPlan::noise && plan.hill_size < 1) return Error{"The hill size must be at least 1."};
    if (plan.material.empty()) return Error{"Name a material first."};
    return check_within_world(planned_bounds(plan));
}

Heights planned_heights(const TerrainPlan& plan, const glm::ivec2& cells) {
    const size_t columns = cells.x + 1;
    std::vector<float> heights(columns * (cells.y + 1));
    if (plan.source == TerrainPlan::flat) return Heights(heights);
    parallel_for(heights.size(), 4096, [&](size_t k) {
        const Vec2 at = Vec2(k % columns, k / columns) / Vec2(cells);
        heights[k] = plan.source == TerrainPlan::noise ? hills_at(plan, at * plan.cells * plan.cell_size)
                                                       : static_cast<float>(plan.heights->level_at(at) * plan.height);
    });
    if (plan.source == TerrainPlan::noise) {
        const auto [lowest, highest] = std::ranges::minmax(heights);
        for (float& height : heights)
            height = static_cast<float>(highest > lowest ? (height - lowest) / (highest - lowest) * plan.height : 0);
    }
    return Heights(heights);
}

Result<Step> terrain_step(const Document& document, const TerrainPlan& plan) {
    if (const Status sound = check_plan(plan); !sound) return sound.error();
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    EditBuilder builder(document.map());
    const NodeRef ref = builder.add({.content = Terrain{.origin = planned_bounds(plan).min,
                                                        .resolution = glm::ivec2(plan.cells) + 1,
                                                        .cell_size = plan.cell_size,
                                                        .heights = planned_heights(plan, plan.cells),
                                                        .layers = {{plan.material}}}},
                                    *parent);
    return Step{"New Terrain", builder.finish(), document.selection().of_objects({ref})};
}

Step terrain_layer_step(const Document& document, int layer, const std::function<void(TerrainLayer&)>& change) {
    return terrains_step("Terrain Layer", document, [&](Terrain& terrain) {
        return layer < std::ssize(terrain.layers) && change_layer(terrain.layers[layer], change);
    });
}

void add_terrain_commands(CommandTable& table) {
    const TerrainPlan usual;
    table.add({.id = "terrain.create",
               .label = "Create Terrain from Numbers",
               .help = "Adds a terrain about a point: flat, from noise, or from a height image whose path is from the "
                       "map's folder. It has 128 cells a side, or a point for each pixel.",
               .params = {{"at", Vec3(0)},
                          {"from", std::string("flat"), false, source_names()},
                          {"cells_x", usual.cells.x, true},
                          {"cells_z", usual.cells.y, true},
                          {"cell_size", usual.cell_size},
                          {"height", usual.height},
                          {"hill_size", usual.hill_size},
                          {"seed", usual.seed},
                          {"image", std::string(), true},
                          {"material", std::string(), true}},
               .run = create_terrain});
    table.add({.id = "terrain.set_layer",
               .label = "Set Terrain Layer",
               .help = "Changes or adds layer 1 to 4 of the selected terrains. `tile` is the map units in a repeat.",
               .params = {{"layer", 1.0},
                          {"material", std::string(), true},
                          {"tile", 256.0, true},
                          {"detile", 0.0, true},
                          {"sharpen", 0.5, true}},
               .needs = Needs::objects,
               .run = set_layer});
    table.add({.id = "terrain.remove_layer",
               .label = "Remove Terrain Layer",
               .help = "Takes a layer and its paint off the selected terrains. The later ones move up.",
               .params = {{"layer", 2.0}},
               .needs = Needs::objects,
               .run = remove_layer});
}

}  // namespace trowel
