#include "engine/export/godot/scatter.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/collision.h"
#include "engine/export/godot/binary_resource.h"
#include "engine/formats/vcm/vcm.h"

namespace trowel::godot {
namespace {

constexpr const char* all_sets = "Scatter";
constexpr int transform_3d = 1, lit_by_probes = 2;

/// How the placements of one item are built.
struct Recipe {
    std::string name;
    ModelPtr batched;   ///< Null unless they go into a MultiMesh.
    std::string scene;  ///< What each is an instance of, otherwise. With neither they are left out.
    std::string material;
    size_t instances = 0;
};

bool is_there(const Path& file) {
    std::error_code error;
    return std::filesystem::exists(file, error);
}

class SetBuilder {
public:
    SetBuilder(const Level& level, const Piece& piece, ModelResources& models, std::vector<Problem>& problems)
        : level_(level),
          source_(piece.source),
          scatter_(*piece.node->as<Scatter>()),
          models_(models),
          problems_(problems) {}

    void build(const std::string& path, Materials& materials, std::vector<TextNode>& nodes) {
        for (const ScatterItem& item : scatter_.items) recipes_.push_back(recipe_for(item, materials));
        std::map<ScatterCell, std::map<size_t, std::vector<Transform>>> cells;
        size_t orphans = 0;
        for (size_t k = 0; k < scatter_.placements.size(); ++k) {
            const Placement& placement = scatter_.placements[k];
            const std::optional<size_t> item = item_of(scatter_, placement);
            orphans += !item;
            if (!item || !(placement.scale > 0)) continue;
            Recipe& recipe = recipes_[*item];
            const Transform at{placement_transform(placement, 1).linear, level_.in_meters(placement.position)};
            if (recipe.batched) cells[cell_of(placement, scatter_.chunk_size)][*item].push_back(at);
            if (recipe.scene.empty()) continue;
            nodes.push_back({.name = fmt::format("{}_{}", recipe.name, ++recipe.instances),
                             .scene = recipe.scene,
                             .parent = path,
                             .properties = {{"transform", transform_text(at.linear, at.translation)}}});
        }
        if (orphans > 0) warn(fmt::format("{} of no item", counted(orphans, "placement is", "placements are")));
        for (const auto& [cell, by_item] : cells) {
            const std::string name = fmt::format("cell_{}_{}_{}", cell[0], cell[1], cell[2]);
            const std::string file = fmt::format("{}_{}.scn", file_stem("scatter_" + scatter_.name.str(), path), name);
            nodes.push_back({.name = name, .scene = models_.write(file, cell_scene(by_item)), .parent = path});
        }
    }

private:
    void warn(std::string_view what) { problems_.push_back(problem_at(level_.map, source_, what)); }

    Recipe recipe_for(const ScatterItem& item, Materials& materials) {
        const ModelPtr loaded = level_.project.models->get(item.source);
        const Model& model = loaded->model;
        Recipe recipe{.name = node_name(fmt::format("{}_{}", loaded->file.stem().string(), recipes_.size() + 1))};
        if (!loaded->problem.empty()) return warn(loaded->problem), recipe;
        // Godot does not load a scene that lacks a file, nor the level around it.
        const bool loads = std::ranges::all_of(loaded->sources, [](const auto& source) {
            return extension_of(source.first) == ".import" || extension_of(source.first) == ".mtl" ||
                   is_there(source.first);
        });
        const bool keeps_scripts =
            model.scripted && scatter_.kind == Scatter::Kind::props && !scatter_.static_props_multimesh;
        const bool is_whole = loaded->draws() && model.left_out.empty();
        const bool is_scene = extension_of(loaded->file) != ".obj" && !vcm::is_model_file(loaded->file);
        const bool is_placed = loads && is_scene && (keeps_scripts || !is_whole);
        if (!is_scene && !loaded->draws()) warn(item.source + " has nothing to draw");
        if (!is_scene)
            for (const std::string& part : model.left_out) warn(fmt::format("{}: {}", item.source, part));
        if (!loads) warn(item.source + " refers to a file that is missing");
        if (is_placed) recipe.scene = level_.project.resource_path(loaded->file);
        if (is_placed && !keeps_scripts)
            warn(fmt::format("{} is placed one by one, without the set's collision, range or material ({})",
                             item.source, model.left_out.empty() ? "Trowel finds no mesh in it" : model.left_out[0]));
        if (is_placed || !loaded->draws()) return recipe;

        recipe.batched = loaded;
        if (const Name name = material_override(scatter_, item, level_.project);
            level_.materials.contains(name) && !name.empty()) {
            recipe.material = materials.path_of({.material = name});
        } else if (!name.empty() && is_there(level_.project.resolve(name.str(), {}))) {
            recipe.material = name.str();
        } else if (!name.empty()) {
            warn("there is no material " + name.str());
        }
        return recipe;
    }

    std::string cell_scene(const std::map<size_t, std::vector<Transform>>& by_item) {
        BinaryResource file;
        PackedScene scene;
        const bool collides = scatter_.collision != Scatter::Collision::none;
        scene.add_node(
            collides ? "StaticBody3D" : "Node3D", "Cell",
            collides ? Fields{{"collision_layer", integer_value(layer_bits(level_.project.settings.world_layers))}}
                     : Fields());
        for (const auto& [item, transforms] : by_item) {
            const Recipe& recipe = recipes_[item];
            std::vector<float> rows;
            for (const Transform& at : transforms)
                for (int row = 0; row < 3; ++row)
                    for (int column = 0; column < 4; ++column)
                        rows.push_back(static_cast<float>(column < 3 ? at.linear[column][row] : at.translation[row]));
            const Value many = file.add("MultiMesh", {{"transform_format", integer_value(transform_3d)},
                                                      {"instance_count", integer_value(std::ssize(transforms))},
                                                      {"mesh", file.external("Mesh", models_.mesh(*recipe.batched))},
                                                      {"buffer", packed_value(rows)}});
            const double range = std::max(scatter_.visibility_range, 0.0) / level_.project.settings.units_per_meter;
            Fields fields = {{"multimesh", many},
                             {"cast_shadow", integer_value(scatter_.cast_shadows)},
                             {"gi_mode", integer_value(lit_by_probes)},
                             {"visibility_range_end", number_value(range)}};
            if (!recipe.material.empty())
                fields.emplace_back("material_override", file.external("Material", recipe.material));
            scene.add_node("MultiMeshInstance3D", recipe.name, std::move(fields));
            if (!collides) continue;
            const Value shape = file.external(
                "Shape3D", models_.shape(*recipe.batched, scatter_.collision == Scatter::Collision::convex));
            for (const Transform& at : transforms)
                scene.add_node("CollisionShape3D", fmt::format("Shape{}", scene.node_count()),
                               {{"transform", transform_value(at)}, {"shape", shape}});
        }
        scene.add_to(file);
        return file.finish();
    }

    const Level& level_;
    const NodeRef source_;
    const Scatter& scatter_;
    ModelResources& models_;
    std::vector<Problem>& problems_;
    std::vector<Recipe> recipes_;
};

}  // namespace

std::vector<TextNode> build_scatter_sets(const Level& level, Materials& materials, ModelResources& models,
                                         std::vector<Problem>& problems) {
    if (level.scatter_sets.empty()) return {};
    std::vector<TextNode> nodes = {{.name = all_sets, .type = "Node3D", .parent = "World"}};
    const std::string parent = fmt::format("World/{}", all_sets);
    std::set<std::string> taken;
    for (const Piece& piece : level.scatter_sets) {
        const std::string own = node_name(display_name(*piece.node));
        std::string name = own;
        for (size_t number = taken.size() + 1; !taken.insert(name).second; ++number)
            name = fmt::format("{}_{}", own, number);
        nodes.push_back({.name = name, .type = "Node3D", .parent = parent});
        SetBuilder(level, piece, models, problems).build(fmt::format("{}/{}", parent, name), materials, nodes);
    }
    return nodes;
}

}  // namespace trowel::godot
