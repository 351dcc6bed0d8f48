#include "engine/export/godot/entity_nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/text.h"
#include "engine/export/collision.h"
#include "engine/export/godot/func_godot_values.h"
#include "engine/export/godot/key_values.h"
#include "engine/geometry/transforms.h"
#include "engine/map/keys.h"
#include "engine/map/lighting.h"
#include "engine/project/classes.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/model_library.h"
#include "engine/project/scene_classes.h"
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
        add_parents();
        size_t body = 0;
        for (size_t index = 1; index < level_.entities.size(); ++index) {
            placed_ = &level_.entities[index];
            entity_ = placed_->node->as<Entity>();
            class_ = &level_.project.entity_class(entity_->classname);
            node_ = {.name = build_.names[index],
                     .parent = placed_->parent,
                     .groups = level_.project.settings.entity_groups};
            node_.groups.insert(node_.groups.end(), class_->node_groups.begin(), class_->node_groups.end());
            // FuncGodot's games often find their targets by group, and must not find others.
            if (!entity_->classname.empty() && !entity_->classname.str().starts_with("res://") && !class_->func_godot)
                node_.groups.push_back(entity_->classname.str());
            if (stated_name(level_, *entity_) == "%" + node_.name) set("unique_name_in_owner", "true");
            placed_->pieces.empty() ? place_point() : place_brushes(body++);
            if (class_->func_godot) set_typed_properties();
            set("metadata/classname", string_text(entity_->classname.str()));
            set("metadata/properties", properties_text(entity_->properties));
            if (!entity_->outputs.empty()) set("metadata/outputs", outputs_text(entity_->outputs));
            is_wired_ |= !entity_->outputs.empty();
            scene_.add_node(node_);
            for (TextNode& child : std::exchange(children_, {})) {
                child.parent = placed_->path_to(node_.name);
                scene_.add_node(child);
            }
        }
        if (is_wired_ || scripts_.size() > scripts_.count("func_godot.gd"))
            scene_.add_node(
                {.name = "Wiring",
                 .type = "Node",
                 .properties = {{"script", script("wiring.gd")},
                                {"units_per_meter", number_text(level_.project.settings.units_per_meter)}}});
        for (const auto& [message, sources] : warnings_) {
            const std::string others = fmt::format(" (and {} more)", sources.size() - 1);
            const std::string text = message + (sources.size() > 1 ? others : "");
            build_.problems.push_back(sources[0] == root ? Problem{false, root, "worldspawn: " + text}
                                                         : problem_at(level_.map, sources[0], text));
        }
    }

private:
    /// Of Trowel's own classes, and not one that has taken its name.
    bool is(std::string_view classname) const { return entity_->classname.str() == classname && !class_->func_godot; }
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

    /// The nodes that have to come before the entities.
    void add_parents() {
        std::vector<std::string> paths;
        for (size_t index = 1; index < level_.entities.size(); ++index)
            if (const LevelEntity& entity = level_.entities[index];
                level_.project.entity_class(entity.node->as<Entity>()->classname).func_godot)
                paths.push_back(fmt::format("NodePath({})", string_text("../" + entity.path_to(build_.names[index]))));
        if (!paths.empty())
            scene_.add_node({.name = "FuncGodot",
                             .type = "Node",
                             .properties = {{"script", script("func_godot.gd")},
                                            {"entities", fmt::format("[{}]", fmt::join(paths, ", "))}},
                             .node_paths = {"entities"}});
        for (const std::string& path : level_.groups) {
            const size_t slash = path.rfind('/');
            scene_.add_node({.name = path.substr(slash + 1),
                             .type = "Node3D",
                             .parent = slash == std::string::npos ? "." : path.substr(0, slash),
                             .properties = {{"metadata/holds_entities", "true"}}});
        }
    }

    struct Scripted {
        std::string script;  ///< The value to set, if any.
        Mat3 basis{1};       ///< Of its scene's root.
    };

    /// What all entities of the FuncGodot class that is being written share.
    const Scripted& scripted() {
        const auto [known, is_new] = scripted_.try_emplace(class_);
        if (!is_new) return known->second;
        const SceneRoot top = level_.project.scenes->root_of(class_->scene);
        const std::string& own = class_->script.empty() ? top.script : class_->script;
        const Result<std::string> copy = editor_side_script(level_.project, own);
        std::string path = class_->script;
        if (!copy) warn(copy.error().message);
        if (copy && !copy->empty()) {
            const std::string name = file_stem(Path(own).stem().string(), own) + ".gd";
            if (script_copies_.insert(name).second) build_.files.write(name, *copy);
            path = folder_ + "/" + name;
        }
        return known->second = {path.empty() ? "" : script(path), top.basis};
    }

    void set_typed_properties() {
        std::vector<std::string> flaws, applied;
        Entity entity = *entity_;
        // TrenchBroom writes these, and scripts use them to find what belongs together.
        if (const NodeRef above = placed_->source == root ? root : level_.map.parent(placed_->source);
            above != root && above != level_.map.first_child(root))
            entity.properties.emplace(level_.map.kind(above) == NodeKind::layer ? "_tb_layer" : "_tb_group",
                                      std::to_string(level_.map.node(above).id));
        const TextFields values = typed_properties(entity, *class_, flaws);
        for (const std::string& flaw : flaws) warn(flaw);
        set("metadata/func_godot_properties", dictionary_text(values));
        if (!class_->func_godot->auto_applies) return;
        for (const auto& [key, value] : values)
            if (key != "scale" || !class_->func_godot->scales) applied.push_back(string_text(key));
        set("metadata/func_godot_applies", fmt::format("[{}]", fmt::join(applied, ", ")));
    }

    /// A scene's root keeps its own scale, and its rotation unless the class applies one.
    void place_as_func_godot() {
        const Vec3 scale = func_godot_scale(*entity_, *class_), &origin = entity_->origin;
        if (class_->node_class.ends_with("2D")) {
            // FuncGodot lays the map's plan on the screen.
            set("position", vector_text({origin.z, -origin.x}));
            if (scale != Vec3(1)) set("scale", vector_text({scale.z, scale.z}));
            return;
        }
        Mat3 basis = scripted().basis;
        if (class_->func_godot->rotates)
            basis = rotation_from_angles(effective_angles(*entity_)) *
                    scaling({glm::length(basis[0]), glm::length(basis[1]), glm::length(basis[2])});
        // Godot stores only this, and would take a position or a rotation for an override in an inherited scene.
        set("transform", transform_text(basis * scaling(scale), level_.in_meters(origin)));
    }

    void set_keys() {
        if (class_->func_godot) {
            if (!scripted().script.empty()) set("script", scripted().script);
            return;
        }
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
        Result<std::string> value = values_.value(key, text, *placed_);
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
        if (class_->form == EntityClass::Form::brush && !(class_->func_godot && placed_->source == root))
            return fmt::format("a {} needs brushes", name);
        if (!class_->scene.empty() || (name.starts_with("res://") && class_->node_class.empty())) {
            const auto path = values_.loadable(class_->scene.empty() ? name : class_->scene, "PackedScene");
            if (!path) return path.error().message;
            if (class_->form == EntityClass::Form::unstated) return name + " cannot be read as a scene";
            node_.scene = *path;
        } else if (class_->node_class.empty() && class_->script.empty()) {
            return fmt::format("nothing builds the class \"{}\"", name);
        } else {
            node_.type = class_->node_class.empty() || (class_->node_class == "Node" && !class_->func_godot)
                             ? "Node3D"
                             : class_->node_class;
        }
        return "";
    }

    void place_point() {
        Mat3 basis = rotation_from_angles(effective_angles(*entity_));
        const std::optional<Light> light = read_light(*entity_);
        const bool is_unbuilt = class_->node_class.empty() && class_->script.empty() && class_->scene.empty();
        const bool is_own_light =
            (is("light") || is("light_spot")) && class_->node_class.ends_with("Light3D") && class_->scene.empty();
        if (light && (is_own_light || (is_unbuilt && light->is_translated))) {
            set_light(*light);
        } else if (const std::string why = choose_node(); !why.empty()) {
            node_.type = "Marker3D";
            warn(why + ", so it is a marker that keeps its properties");
        } else if (set_keys(); class_->func_godot) {
            return place_as_func_godot();
        } else if (!node_.scene.empty()) {
            basis *= scaling(model_scale(*entity_));
        } else if (is("infodecal")) {
            set_decal();
        } else if (is("prop_model") || is("prop_physics")) {
            add_prop();
        }
        // These have a transform of another kind.
        if (!class_->node_class.ends_with("2D") && class_->node_class != "CanvasLayer")
            set("transform", transform_text(basis, level_.in_meters(entity_->origin)));
    }

    void set_light(const Light& light) {
        node_.type = !light.is_translated ? class_->node_class : light.is_spot ? "SpotLight3D" : "OmniLight3D";
        set_keys();
        set("light_bake_mode", std::to_string(static_cast<int>(light.mode)));
        if (!light.is_translated) return;
        const std::string kind = light.is_spot ? "spot_" : "omni_";
        TextFields fields = {{"light_color", color_text(light.color)},
                             {"light_energy", float_text(light.energy)},
                             {kind + "range", float_text(light.range)},
                             {kind + "attenuation", float_text(light.attenuation)}};
        if (light.is_spot)
            fields.insert(fields.end(), {{"spot_angle", float_text(light.angle)},
                                         {"spot_angle_attenuation", float_text(light.angle_attenuation)}});
        std::erase_if(node_.properties, [&](const auto& field) {
            return field.first.starts_with("omni_") ||
                   std::ranges::count(fields, field.first, &TextFields::value_type::first) > 0;
        });
        node_.properties.insert(node_.properties.end(), fields.begin(), fields.end());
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
            for (const std::string& part : loaded.model.left_out) warn("model: " + part);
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
        if (const uint32_t world = layer_bits(level_.project.settings.world_layers); world != 1) {
            if (property(entity_->properties, "collision_layer").empty()) set("collision_layer", std::to_string(world));
            if (is("prop_physics") && property(entity_->properties, "collision_mask").empty())
                set("collision_mask", std::to_string(world | 1));
        }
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
    std::set<std::string> script_copies_;
    std::map<const EntityClass*, Scripted> scripted_;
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

void add_entities(TextFile& scene, const EntityBuild& build) {
    EntityWriter(scene, build).write();
}

}  // namespace trowel::godot
