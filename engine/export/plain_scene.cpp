#include "engine/export/plain_scene.h"

#include <fmt/format.h>

#include "engine/formats/import/source_text.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

class ModelPlacer {
public:
    ModelPlacer(const Level& level, PlainScene& scene, std::vector<Problem>& problems)
        : level_(level), scene_(scene), problems_(problems) {}

    void add_entity(const LevelEntity& placed) {
        const Entity& entity = *placed.node->as<Entity>();
        const std::string& own_scene = level_.project.entity_class(entity.classname).scene;
        const bool is_prop = entity.classname.str() == "prop_model" || entity.classname.str() == "prop_physics";
        // The models of other classes only stand for them in the editor.
        if (!placed.pieces.empty() || (!is_prop && own_scene.empty())) return;
        const std::optional<ShownModel> shown = shown_model(entity, level_.project);
        if (!shown) return;
        const ModelPtr loaded = own_scene.empty() ? shown->loaded : level_.project.models->get(own_scene);
        const Transform to_meters{Mat3(1 / level_.project.settings.units_per_meter)};
        if (const std::optional<size_t> model = model_for(loaded, {}, placed.source))
            scene_.placed.push_back({display_name(*placed.node), {{*model, to_meters * shown->transform}}});
    }

    void add_scatter_set(const Piece& piece) {
        const Scatter& scatter = *piece.node->as<Scatter>();
        std::vector<std::optional<size_t>> models;
        models.reserve(scatter.items.size());
        for (const ScatterItem& item : scatter.items)
            models.push_back(model_for(level_.project.models->get(item.source),
                                       material_override(scatter, item, level_.project), piece.source));
        PlainScene::Placed set{display_name(*piece.node)};
        for (size_t k = 0; k < scatter.placements.size(); ++k) {
            const Placement& placement = scatter.placements[k];
            if (const std::optional<size_t> item = item_of(scatter, placement);
                item && models[*item] && placement.scale > 0)
                set.copies.push_back(
                    {*models[*item], {placement_transform(placement, 1).linear, level_.in_meters(placement.position)}});
        }
        if (!set.copies.empty()) scene_.placed.push_back(std::move(set));
    }

private:
    /// `material` replaces the model's own, if it is one of the level's.
    std::optional<size_t> model_for(const ModelPtr& loaded, Name material, NodeRef source) {
        const auto [known, is_new] = models_.try_emplace({loaded, material.str()});
        if (!is_new) return known->second;
        const auto warn = [&](std::string_view what) { problems_.push_back(problem_at(level_.map, source, what)); };
        const std::string file = loaded->file.string(), stem = as_utf8(loaded->file.stem().string());
        if (!loaded->problem.empty()) warn(loaded->problem);
        for (const std::string& part : loaded->model.left_out) warn(fmt::format("{}: {}", file, part));
        if (loaded->problem.empty() && !loaded->draws() && extension_of(loaded->file) != ".tscn")
            warn(file + " is left out, since Trowel finds no mesh in it");
        if (!loaded->draws()) return std::nullopt;

        const bool is_replaced = !material.empty() && level_.materials.contains(material);
        if (!material.empty() && !is_replaced)
            warn(material.str() + " is outside the material folder, so the models keep their own materials");
        PlainObject object{stem};
        for (const ModelMaterial& own : loaded->model.materials)
            object.batches.push_back({.look = {is_replaced ? material : add_material(own, stem)}});
        for (const ModelPart& part : loaded->model.parts) add_part(object.batches[part.material], part);
        scene_.models.push_back(std::move(object));
        return known->second = scene_.models.size() - 1;
    }

    /// Under a name that no other has.
    Name add_material(const ModelMaterial& from, const std::string& model) {
        const std::string wanted = from.name.empty() ? model : fmt::format("{}_{}", model, as_utf8(from.name));
        Name name(wanted);
        for (int number = 2; scene_.materials.contains(name); ++number)
            name = Name(fmt::format("{}_{}", wanted, number));
        Material material{.albedo_image = image_path(from.image, from.image_bytes),
                          .roughness = from.roughness,
                          .metallic = from.metallic,
                          .albedo = from.albedo,
                          .emission = from.emission,
                          .emission_multiplies = true,
                          .transparency = from.blended   ? Transparency::blended
                                          : from.cut_out ? Transparency::cut
                                                         : Transparency::opaque,
                          .alpha_threshold = from.alpha_threshold,
                          .unshaded = from.unshaded,
                          .cull = from.two_sided ? Cull::none : Cull::back,
                          .nearest = from.nearest};
        for (const ModelMap& map : from.maps) {
            const Path image = image_path(map.image, map.image_bytes);
            if (map.role == ModelMap::Role::normal) {
                material.normal_image = image;
            } else if (map.role == ModelMap::Role::emission) {
                material.emission_image = image;
            } else {
                material.roughness_image = material.metallic_image = image;
                material.roughness_channel = 1;
            }
        }
        scene_.materials[name] = std::move(material);
        return name;
    }

    Path image_path(const Path& file, const std::string& bytes) {
        const bool is_png = bytes.starts_with("\x89PNG");
        if (!is_png && !bytes.starts_with("\xFF\xD8")) return file;
        const Path name = fmt::format("{:016x}.{}", std::hash<std::string>()(bytes), is_png ? "png" : "jpg");
        return scene_.inner_images.try_emplace(name, bytes).first->first;
    }

    const Level& level_;
    PlainScene& scene_;
    std::vector<Problem>& problems_;
    std::map<std::pair<ModelPtr, std::string>, std::optional<size_t>> models_;
};

}  // namespace

PlainScene plain_scene(const Level& level, std::vector<Problem>& problems) {
    PlainScene scene{plain_objects(level), level.materials};
    ModelPlacer placer(level, scene, problems);
    for (const LevelEntity& entity : std::span(level.entities).subspan(1)) placer.add_entity(entity);
    for (const Piece& set : level.scatter_sets) placer.add_scatter_set(set);
    return scene;
}

void add_part(GameBatch& batch, const ModelPart& part) {
    const auto base = static_cast<uint32_t>(batch.vertices.size());
    for (const uint32_t index : part.indices) batch.indices.push_back(base + index);
    for (const ModelVertex& vertex : part.vertices) {
        batch.vertices.push_back({vertex.position, vertex.normal, {}, vertex.uv, vertex.color});
        batch.tinted |= glm::vec3(vertex.color) != glm::vec3(1);
    }
}

}  // namespace trowel
