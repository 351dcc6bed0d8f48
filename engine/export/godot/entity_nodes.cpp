#include "engine/export/godot/entity_nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_set>

#include "engine/core/text.h"
#include "engine/export/godot/environment.h"
#include "engine/export/godot/key_values.h"
#include "engine/geometry/transforms.h"
#include "engine/map/keys.h"
#include "engine/project/classes.h"
#include "engine/project/model_library.h"
#include "engine/project/text_resource.h"

namespace trowel::godot {
namespace {

std::string outputs_text(const std::vector<Output>& outputs) {
    std::vector<std::string> items;
    items.reserve(outputs.size());
    for (const Output& output : outputs)
        items.push_back(dictionary_text({{"output", string_text(output.output)},
                                         {"target", string_text(output.target)},
                                         {"input", string_text(output.input)},
                                         {"parameter", string_text(output.parameter)},
                                         {"delay", number_text(output.delay)},
                                         {"times", std::to_string(output.times)}}));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string class_label(Name classname) {
    return classname.str().starts_with("res://") ? Path(classname.str()).stem().string() : classname.str();
}

/// A file of Trowel's own that a script extends or preloads is named alone, in quotes.
void copy_script(const std::string& name, std::set<std::string>& copied, const EntityBuild& build) {
    if (!copied.insert(name).second) return;
    const Result<std::string> text = read_file(built_in_scripts() / name);
    if (!text) return build.problems.push_back({true, root, text.error().message});
    build.files.write(name, *text);
    for (const std::string_view part : split(*text, "\""))
        if (part.ends_with(".gd")) copy_script(std::string(part), copied, build);
}

class EntityWriter {
public:
    EntityWriter(TextFile& scene, const EntityBuild& build)
        : scene_(scene),
          build_(build),
          level_(build.level),
          folder_(level_.project.resource_path(data_folder_of(build.scene_file))),
          values_(level_, build.names, level_.project.resource_path(build.scene_file), scene) {}

    void write() {
        size_t body = 0;
        for (size_t index = 1; index < level_.entities.size(); ++index) {
            placed_ = &level_.entities[index];
            entity_ = placed_->node->as<Entity>();
            class_ = &level_.project.entity_class(entity_->classname);
            node_ = {.name = build_.names[index], .groups = class_->node_groups};
            if (!entity_->classname.empty() && !entity_->classname.str().starts_with("res://"))
                node_.groups.push_back(entity_->classname.str());
            placed_->pieces.empty() ? place_point() : place_brushes(body++);
            set("metadata/classname", string_text(entity_->classname.str()));
            set("metadata/properties", properties_text(entity_->properties));
            if (!entity_->outputs.empty()) set("metadata/outputs", outputs_text(entity_->outputs));
            is_wired_ |= !entity_->outputs.empty();
            scene_.add_node(node_);
            for (TextNode& child : std::exchange(children_, {})) {
                child.parent = node_.name;
                scene_.add_node(child);
            }
        }
        if (is_wired_ || !scripts_.empty())
            scene_.add_node(
                {.name = "Wiring",
                 .type = "Node",
                 .properties = {{"script", script("wiring.gd")},
                                {"units_per_meter", number_text(level_.project.settings.units_per_meter)}}});
        for (const auto& [message, sources] : warnings_) {
            const std::string others = fmt::format(" (and {} more)", sources.size() - 1);
            build_.problems.push_back(problem_at(level_.map, sources[0], message + (sources.size() > 1 ? others : "")));
        }
    }

private:
    bool is(std::string_view classname) const { return entity_->classname.str() == classname; }
    void set(std::string key, std::string value) { node_.properties.emplace_back(std::move(key), std::move(value)); }
    /// Each is reported once, however many entities it is true of.
    void warn(const std::string& message) { warnings_[message].push_back(placed_->source); }
    Vec3 size_in_meters() const {
        return glm::max(
            level_.in_meters(glm::abs(key_vector(with_defaults(*class_, entity_->properties), "size", Vec3(16)))),
            0.001);
    }

    std::string script(const std::string& path) {
        if (path.starts_with("res://")) return scene_.external("Script", path);
        copy_script(path, scripts_, build_);
        return scene_.external("Script", folder_ + "/" + path);
    }

    void set_keys() {
        if (!class_->script.empty()) set("script", script(class_->script));
        for (const EntityKey& key : class_->keys) {
            if (key.node_property.empty()) continue;
            const auto own = entity_->properties.find(key.name);
            const bool is_text = key.node_type == "String" || key.node_type == "StringName";
            if (own != entity_->properties.end() && (is_text || !trim(own->second).empty()) &&
                set_key(key, own->second))
                continue;
            if (!key.node_has_fallback && (is_text || !key.fallback.empty())) set_key(key, key.fallback);
        }
        for (const char* key : {"collision_layer", "collision_mask"}) {
            const EntityKey* exported = class_->key(key);
            if (property(entity_->properties, key).empty() || (exported && !exported->node_property.empty())) continue;
            uint32_t bits = 0;
            for (const double layer : key_numbers(entity_->properties, key))
                if (layer >= 1 && layer <= 32) bits |= 1u << (static_cast<int>(layer) - 1);
            set(key, std::to_string(bits));
        }
    }

    bool set_key(const EntityKey& key, std::string_view text) {
        Result<std::string> value = values_.value(key, text);
        if (!value) return warn(fmt::format("{}: {}", key.name, value.error().message)), false;
        set(key.node_property, std::move(*value));
        if (key.node_type == "Node" || key.node_type == "Array[Node]") node_.node_paths.push_back(key.node_property);
        return true;
    }

    void place_brushes(size_t body) {
        node_.scene = build_.body_paths[body];
        if (node_.scene.empty()) node_.type = is("env_reflection_probe") ? "ReflectionProbe" : "Node3D";
        Vec3 origin = build_.bodies[body].origin;
        const bool fits = class_->form != EntityClass::Form::point;
        if (fits) set_keys();
        const bool is_built =
            !class_->node_class.empty() || !class_->script.empty() || built_in_classes().contains(entity_->classname);
        if (!(fits && is_built) && placed_->role != Role::world && !is("func_cutter"))
            warn(fmt::format("nothing builds the brush class \"{}\", so it only keeps its shape and properties",
                             entity_->classname.str()));
        if (is("env_reflection_probe")) {
            Box box;
            for (const uint32_t piece : placed_->pieces) box.add(level_.pieces[piece].node->bounds);
            origin = box.center();
            set("size", vector_text(level_.in_meters(box.size())));
            set("update_mode", property(entity_->properties, "update") == "always" ? "1" : "0");
        }
        set("transform", transform_text(Mat3(1), level_.in_meters(origin)));
    }

    /// Why the entity is only a marker, if it is.
    std::string choose_node() {
        const std::string& name = entity_->classname.str();
        if (class_->form == EntityClass::Form::brush) return fmt::format("a {} needs brushes", name);
        if (!class_->scene.empty() || (name.starts_with("res://") && class_->node_class.empty())) {
            const auto path = values_.loadable(class_->scene.empty() ? name : class_->scene, "PackedScene");
            if (!path) return path.error().message;
            if (class_->form == EntityClass::Form::unstated) return name + " cannot be read as a scene";
            node_.scene = *path;
        } else if (class_->node_class.empty() && class_->script.empty()) {
            return fmt::format("nothing builds the class \"{}\"", name);
        } else {
            node_.type = class_->node_class.empty() || class_->node_class == "Node" ? "Node3D" : class_->node_class;
        }
        return "";
    }

    void place_point() {
        Mat3 basis = rotation_from_angles(effective_angles(*entity_));
        if (const std::string why = choose_node(); !why.empty()) {
            node_.type = "Marker3D";
            warn(why + ", so it is a marker that keeps its properties");
        } else if (set_keys(); !node_.scene.empty()) {
            basis *= scaling(model_scale(*entity_));
        } else if (is("light") || is("light_spot")) {
            const Properties& keys = entity_->properties;
            const bool switchable = !key_flag(keys, "start_on", true) || !property(keys, "targetname").empty();
            set("light_bake_mode", std::to_string(light_bake_mode(property(keys, "bake_mode"), switchable)));
        } else if (is("infodecal")) {
            set_decal();
        } else if (is("prop_model") || is("prop_physics")) {
            add_prop();
        }
        // These have a transform of another kind.
        if (!class_->node_class.ends_with("2D") && class_->node_class != "CanvasLayer")
            set("transform", transform_text(basis, level_.in_meters(entity_->origin)));
    }

    void set_decal() {
        set("size", vector_text(size_in_meters()));
        std::string albedo(property(entity_->properties, "texture")), emission;
        std::string normal(property(entity_->properties, "normal_texture"));
        if (const Name name = decal_material(*entity_); !name.empty()) {
            const Material& material = level_.materials.at(name);
            albedo = level_.project.resource_path(material.albedo_image);
            normal = level_.project.resource_path(material.normal_image);
            emission = level_.project.resource_path(material.emission_image);
        }
        if (albedo.empty()) warn("it has no image of the project's to show");
        for (const auto& [key, path] :
             {std::pair("texture_albedo", albedo), {"texture_normal", normal}, {"texture_emission", emission}}) {
            if (path.empty()) continue;
            const Result<std::string> image = values_.resource(path, "Texture2D");
            image ? set(key, *image) : warn(image.error().message);
        }
    }

    bool has_own_bodies(const Path& file) {
        const auto [known, is_new] = has_own_bodies_.try_emplace(file, false);
        if (is_new && extension_of(file) == ".tscn")
            if (const Result<TextResource> scene = read_text_resource(file))
                known->second = std::ranges::any_of(scene->nodes, [](const TextSection& node) {
                    return property(node.heading, "type").ends_with("Body3D") || node.flag("use_collision");
                });
        return known->second;
    }

    /// Returns the res:// path of the shape that it collides as, if it gets one from its model.
    std::string add_model(const ShownModel& shown, const TextFields& sized) {
        const LoadedModel& loaded = *shown.loaded;
        const bool is_loose = is("prop_physics"), is_solid = has_own_bodies(loaded.file);
        // Godot's own reading keeps animations and every map of a material.
        const Result<std::string> whole = values_.loadable(shown.path, "PackedScene");
        if (whole && shown.node.empty() && !(is_loose && is_solid)) {
            children_.push_back({.name = "Model", .scene = *whole, .properties = sized});
        } else if (loaded.draws()) {
            children_.push_back({.name = "Model", .type = "MeshInstance3D", .properties = sized});
            children_.back().properties.emplace_back("mesh", scene_.external("ArrayMesh", build_.models.mesh(loaded)));
            if (is_loose) children_.back().properties.emplace_back("gi_mode", "2");
        } else {
            warn("model: " + (!loaded.problem.empty() || whole ? loaded.problem : whole.error().message));
            return "";
        }
        const std::string_view wanted = property(entity_->properties, "collision");
        if (is_loose ? entity_->properties.contains("size") : wanted == "none" || (is_solid && shown.node.empty()))
            return "";
        std::string shape = loaded.draws() ? build_.models.shape(loaded, is_loose || wanted != "trimesh") : "";
        if (shape.empty() && !is_loose) warn(shown.path + " gives no shape to collide as");
        return shape;
    }

    void add_prop() {
        const std::optional<ShownModel> shown = shown_model(*entity_, level_.project);
        const Vec3 scale = model_scale(*entity_);
        TextFields fields;
        if (scale != Vec3(1)) fields.emplace_back("transform", transform_text(scaling(scale), Vec3(0)));
        if (!shown && !is("prop_physics")) warn("it has no model that Godot can show");
        if (const std::string shape = shown ? add_model(*shown, fields) : ""; !shape.empty()) {
            fields.emplace_back("shape", scene_.external("Shape3D", shape));
        } else if (is("prop_physics")) {
            const TextFields size = {{"size", vector_text(size_in_meters() * 2.0)}};
            const auto box = [&](const char* type) {
                const auto [known, is_new] = boxes_.try_emplace(type + size[0].second);
                return is_new ? known->second = scene_.internal(type, file_stem(type, known->first), size)
                              : known->second;
            };
            if (children_.empty())
                children_.push_back(
                    {.name = "Model", .type = "MeshInstance3D", .properties = {{"mesh", box("BoxMesh")}}});
            fields = {{"shape", box("BoxShape3D")}};
        } else {
            if (node_.type == "StaticBody3D" && class_->script.empty()) node_.type = "Node3D";
            return;
        }
        children_.push_back({.name = "Collision", .type = "CollisionShape3D", .properties = fields});
    }

    TextFile& scene_;
    const EntityBuild& build_;
    const Level& level_;
    const std::string folder_;
    KeyValues values_;
    std::set<std::string> scripts_;  ///< Those of Trowel's that have been copied.
    std::map<std::string, std::string> boxes_;
    std::map<Path, bool> has_own_bodies_;
    std::map<std::string, std::vector<NodeRef>> warnings_;
    bool is_wired_ = false;

    // The entity that is being written.
    const LevelEntity* placed_ = nullptr;
    const Entity* entity_ = nullptr;
    const EntityClass* class_ = nullptr;
    TextNode node_;
    std::vector<TextNode> children_;
};

}  // namespace

std::string properties_text(const Properties& properties) {
    TextFields fields;
    for (const auto& [key, value] : properties) fields.emplace_back(key, string_text(value));
    return dictionary_text(fields);
}

std::vector<std::string> entity_names(const Level& level) {
    // An instance's entities have the ids of their own file, so the instance's id comes first.
    const auto ids = [&](size_t index) {
        const LevelEntity& entity = level.entities[index];
        return std::pair(level.map.node(entity.source).id, entity.node->id);
    };
    std::vector<size_t> by_age(level.entities.size() - 1);
    std::iota(by_age.begin(), by_age.end(), 1);
    std::ranges::stable_sort(by_age, {}, ids);

    std::vector<std::string> names(level.entities.size());
    std::unordered_set<std::string> taken = {"World",    "Wiring",     "Environment", "Sun",
                                             "Surfaces", "Navigation", "LightMap"};
    std::unordered_map<std::string, int> repeats;
    for (const size_t index : by_age) {
        const Entity& entity = *level.entities[index].node->as<Entity>();
        const std::string_view targetname = property(entity.properties, "targetname");
        std::string name = node_name(targetname.empty() ? class_label(entity.classname) : targetname);
        if (targetname.empty() || taken.contains(name)) {
            name += fmt::format("_{}", ids(index).first);
            if (level.map.kind(level.entities[index].source) == NodeKind::instance)
                name += fmt::format("_{}", ids(index).second);
        }
        names[index] = name;
        while (!taken.insert(names[index]).second) names[index] = fmt::format("{}_{}", name, ++repeats[name] + 1);
    }
    return names;
}

void add_entities(TextFile& scene, const EntityBuild& build) {
    EntityWriter(scene, build).write();
}

}  // namespace trowel::godot
