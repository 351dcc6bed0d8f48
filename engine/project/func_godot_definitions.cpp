#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/gdscript/gdscript.h"
#include "engine/formats/import/quake_space.h"
#include "engine/map/keys.h"
#include "engine/project/classes.h"
#include "engine/project/func_godot.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/linked_resources.h"
#include "engine/project/scene_classes.h"

namespace trowel {
namespace {

double number_in(const TextValue& value) {
    return value.text == "true" ? 1 : std::clamp(parse_number(value.text).value_or(0), -1e15, 1e15);
}

/// The numbers of a constructor, or a list's items, and nulls after them.
const TextValue& item_at(const TextValue& value, size_t at) {
    static const TextValue null;
    return at < value.items.size() ? value.items[at] : null;
}

/// A choice that is text may be written in quotes of its own.
std::string bare(std::string text) {
    return text.size() > 1 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

/// The entries of a dictionary in the order in which they first came. A later value replaces an earlier.
struct Inherited {
    std::vector<std::string> names;
    std::map<std::string, TextValue> values;

    void add(const std::string& name, TextValue value) {
        if (values.insert_or_assign(name, std::move(value)).second) names.push_back(name);
    }
};

/// The type of a property's default is its type. A dictionary lists choices, and an array flags.
void add_typed_key(const std::string& name, const TextValue& value, const TextValue& about, EntityClass& to,
                   FuncGodotClass& own) {
    using Type = EntityKey::Type;
    constexpr std::pair<std::string_view, Type> plain[] = {
        {"int", Type::integer},     {"float", Type::number},     {"bool", Type::boolean},   {"Color", Type::color255},
        {"Vector2", Type::vector2}, {"Vector2i", Type::vector2}, {"Vector3", Type::vector}, {"Vector3i", Type::vector},
        {"Vector4", Type::text},    {"Vector4i", Type::text},    {"StringName", Type::text}};
    EntityKey key{.name = name, .help = about.items.empty() ? about.text : about.items[0].text};
    TypedKey typed{"String", value};
    for (const auto& [word, type] : plain)
        if (value.type == word) key.type = type, typed.type = word;

    if (value.type == "Dictionary") {
        key.type = Type::choices;
        for (size_t at = 0; at < value.items.size(); at += 2)
            key.choices.push_back({bare(value.items[at + 1].text), value.items[at].text});
        const TextValue& stated = item_at(about, 1);
        if (stated.type == "int") typed.type = "int";
        typed.fallback = stated.type == "int" || stated.type == "String" ? stated
                         : value.items.empty()                           ? TextValue{"int", "0"}
                                                                         : value.items[1];
    } else if (value.type == "Array") {
        key.type = Type::flags;
        int64_t sum = 0;
        for (const TextValue& flag : value.items) {
            key.choices.push_back({item_at(flag, 1).text, item_at(flag, 0).text});
            if (number_in(item_at(flag, 2)) != 0) sum |= static_cast<int64_t>(number_in(item_at(flag, 1)));
        }
        typed = {"int", {"int", std::to_string(sum)}};
    } else if (value.type == "NodePath") {
        key.type = Type::target;
        typed = {"NodePath", {"String"}};
    } else if (value.type == "Resource") {
        key.type = Type::resource;
        typed.fallback = {"String", value.text};
    } else if (value.type.empty() || value.type == "Object") {
        typed.fallback = {"String"};
    }
    if (value.type == "Object" || name == name_key) key.type = Type::name;

    key.fallback = value.type == "bool" ? key_text({number_in(value)}) : bare(typed.fallback.text);
    if (value.type == "float") key.fallback = key_text({number_in(value)});
    const bool is_color = value.type == "Color";
    for (size_t at = 0; at < (is_color ? 3 : value.type.starts_with("Vector") ? value.items.size() : 0); ++at) {
        const double part = number_in(item_at(value, at));
        key.fallback +=
            (at == 0 ? "" : " ") + key_text({is_color ? std::round(std::clamp(part, 0.0, 1.0) * 255) : part});
    }
    to.keys.push_back(std::move(key));
    own.keys[name] = std::move(typed);
}

/// From TrenchBroom's expressions: a quoted path or a key's name, a number, and `key == value`. Nothing for any other.
std::optional<DisplayModel> display_model(std::span<const gdscript::Token> asset, std::string_view scale,
                                          std::span<const gdscript::Token> condition) {
    if (asset.size() != 1 || (asset[0].kind != '"' && asset[0].kind != 'a')) return std::nullopt;
    DisplayModel model{.scale = parse_number(trim(scale)).value_or(0)};
    (asset[0].kind == '"' ? model.path : model.path_key) = asset[0].text;
    if (condition.empty()) return model;
    if (condition.size() != 4 || condition[1].kind != '=' || condition[2].kind != '=') return std::nullopt;
    model.when = condition[0].text, model.equals = condition[3].text;
    return model;
}

/// The argument of an FGD's `model` or `studio`. Of a switch, only its last path is taken.
std::optional<DisplayModel> display_model(const TextValue& value) {
    const gdscript::Expression tokens = gdscript::tokenize(value.text);
    std::string path, scale;
    for (size_t at = 0; at + 1 < value.items.size(); at += 2) {
        if (value.items[at].text == "path") path = value.items[at + 1].text;
        if (value.items[at].text == "scale") scale = value.items[at + 1].text;
    }
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].kind == '"' && !extension_of(tokens[at].text).empty()) path = tokens[at].text;
        if (tokens[at].text == "scale" && at + 2 < tokens.size()) scale = tokens[at + 2].text;
    }
    return path.empty() ? display_model(tokens, "", {}) : display_model({{{'"', path}}}, scale, {});
}

BodyRules body_rules_in(const TextSection& own) {
    const auto whole = [&](const char* key, uint32_t fallback, uint32_t most = ~0u) {
        return static_cast<uint32_t>(std::clamp<double>(own.number(key, fallback), 0, most));
    };
    return {.spawn = static_cast<BodyRules::Spawn>(whole("spawn_type", 2, 2)),
            .pivot = static_cast<BodyRules::Pivot>(whole("origin_type", 3, 6)),
            .drawn = property(own.values, "build_visuals") != "false",
            .occludes = own.flag("build_occlusion"),
            .gi_mode = whole("global_illumination_mode", 1, 2),
            .cast_shadow = whole("shadow_casting_setting", 1, 3),
            .render_layers = whole("render_layers", 1),
            .shapes = static_cast<BodyRules::Shapes>(whole("collision_shape_type", 1, 2)),
            .collision_layer = whole("collision_layer", 1),
            .collision_mask = whole("collision_mask", 1),
            .collision_priority = own.number("collision_priority", 1),
            .shape_margin = own.number("collision_shape_margin", 0.04),
            .lists_textures = own.flag("add_textures_metadata"),
            .lists_vertices = own.flag("add_vertex_metadata"),
            .lists_centers = own.flag("add_face_position_metadata"),
            .lists_normals = own.flag("add_face_normal_metadata"),
            .lists_shapes = own.flag("add_collision_shape_to_face_indices_metadata")};
}

class DefinitionReader {
public:
    DefinitionReader(Project& project, const FuncGodotClass& shared)
        : project_(project), shared_(shared), resources_(project) {}

    void read(const std::string& path) {
        const Result<LinkedResource> file = resources_.open(path);
        if (!file) return void(project_.problem = file.error().message);
        if (!resources_.is(*file, "FuncGodotFGDFile", "func_godot_fgd_file.gd"))
            return void(project_.problem = path + ": this is not a FuncGodotFGDFile resource");
        add_file(*file, 0);
        if (spent_ > limits::definition_keys)
            project_.problem = fmt::format("{}: its classes have more than {} in all", path,
                                           counted(limits::definition_keys, "key or base", "keys and bases"));
    }

private:
    void warn(std::string message) {
        if (warned_.insert(message).second) project_.warnings.push_back(std::move(message));
    }

    /// Those of a list that can be read.
    std::vector<LinkedResource> listed(const LinkedResource& from, const char* key, size_t depth) {
        std::vector<LinkedResource> found;
        if (!from.own->values.contains(key) || !spend(from, key)) return found;
        for (const TextValue& item : from.own->value(key).items) {
            if (item.type.empty()) continue;
            if (depth >= limits::definition_depth) {
                warn(fmt::format("{}: its {} go more than {} deep", from.path, key, limits::definition_depth));
            } else if (const Result<LinkedResource> resource = resources_.open(resources_.path_of(from, item))) {
                found.push_back(*resource);
            } else {
                warn(fmt::format("{}, which {} lists in {}", resource.error().message, from.path, key));
            }
        }
        return found;
    }

    /// Whether a value may still be read. Every class that inherits it reads it again.
    bool spend(const LinkedResource& from, const char* key) {
        const std::string_view text = spent_ > limits::definition_keys ? "" : property(from.own->values, key);
        if (!text.empty()) spent_ += 1 + std::ranges::count(text, ',') / 4 + text.size() / 1024;
        return spent_ <= limits::definition_keys;
    }

    void add_file(const LinkedResource& file, size_t depth) {
        if (!open_files_.insert(file.own).second) return;
        for (const LinkedResource& base : listed(file, "base_fgd_files", depth)) add_file(base, depth + 1);
        for (const LinkedResource& entity : listed(file, "entity_definitions", 0)) {
            const bool is_modelled =
                resources_.is(entity, "FuncGodotFGDModelPointClass", "func_godot_fgd_model_point_class.gd");
            if (resources_.is(entity, "FuncGodotFGDSolidClass", "func_godot_fgd_solid_class.gd")) {
                add_class(entity, EntityClass::Form::brush, false);
            } else if (is_modelled ||
                       resources_.is(entity, "FuncGodotFGDPointClass", "func_godot_fgd_point_class.gd")) {
                add_class(entity, EntityClass::Form::point, !is_modelled);
            }
        }
        open_files_.erase(file.own);
    }

    /// In FuncGodot's order, in which a base's own bases come after it and so win over it.
    void inherit(const LinkedResource& from, size_t depth) {
        if (!visited_.insert(from.own).second) return;
        if (depth > 0) take_tables(from);
        for (const LinkedResource& base : listed(from, "base_classes", depth)) inherit(base, depth + 1);
        if (depth == 0) take_tables(from);
    }

    void take_tables(const LinkedResource& from) {
        if (!from.own->values.contains("meta_properties")) meta_.values.erase("size"), meta_.values.erase("color");
        for (const auto& [key, table] : {std::pair("class_properties", &properties_),
                                         {"class_property_descriptions", &descriptions_},
                                         {"meta_properties", &meta_}}) {
            TextValue entries = spend(from, key) ? from.own->value(key) : TextValue();
            for (size_t at = 0; at + 1 < entries.items.size(); at += 2) {
                TextValue& value = entries.items[at + 1];
                if (value.type.ends_with("Resource")) value = {"Resource", resources_.path_of(from, value)};
                spent_ += table == &properties_;
                table->add(entries.items[at].text, std::move(value));
            }
        }
    }

    void add_looks(const LinkedResource& entity, bool has_display_model, EntityClass& to, FuncGodotClass& own) {
        const auto vector = [](const TextValue& value, size_t first) {
            return Vec3(number_in(item_at(value, first)), number_in(item_at(value, first + 1)),
                        number_in(item_at(value, first + 2)));
        };
        const TextValue &color = meta_.values["color"], &size = meta_.values["size"];
        to.color = {color.type == "Color" ? glm::clamp(vector(color, 0), 0.0, 1.0) : Vec3(0.8), 1};
        if (size.type == "AABB") {
            // It holds two corners.
            to.box = {};
            for (const size_t first : {0, 3}) to.box.add(from_z_up(vector(size, first)));
        }
        if (!has_display_model) return;
        for (const LinkedResource& shown : listed(entity, "display_descriptors", 0))
            if (const auto model =
                    display_model(gdscript::tokenize(shown.own->text("display_asset_path")), shown.own->text("scale"),
                                  gdscript::tokenize(shown.own->text("conditional"))))
                own.models.push_back(*model);
        std::ranges::stable_partition(own.models, [](const DisplayModel& model) { return !model.when.empty(); });
        for (const char* key : {"model", "studio"})
            if (const auto model = own.models.empty() ? display_model(meta_.values[key]) : std::nullopt)
                own.models.push_back(*model);
    }

    /// Its scene, type and script, and from those the inputs and outputs.
    void add_node(const LinkedResource& entity, EntityClass& to) {
        SceneClasses& scenes = *project_.scenes;
        const auto take_from = [&](const EntityClass& built) {
            if (to.node_class.empty()) to.node_class = built.node_class;
            to.inputs = built.inputs, to.outputs = built.outputs;
        };
        to.scene = resources_.path_of(entity, entity.own->value("scene_file"));
        to.script = resources_.path_of(entity, entity.own->value("script_class"));
        if (const std::string type = entity.own->text("node_class"); !to.scene.empty()) {
            if (const EntityClass* scene = has_ending(to.scene, ".tscn") ? scenes.scene(Name(to.scene)) : nullptr)
                take_from(*scene);
        } else if (const std::string script = type.starts_with("res://") ? type : scenes.script_named(type);
                   script.empty()) {
            to.node_class = type;
        } else if (to.script.empty()) {
            to.script = script;
        }
        if (const std::optional<EntityClass> script = to.script.empty() ? std::nullopt : scenes.script(to.script)) {
            take_from(*script);
        } else if (!to.script.empty()) {
            warn(fmt::format("{}: the project has no script {}", entity.path, std::exchange(to.script, "")));
        }
        if (to.node_class.empty() ||
            (to.node_class == "Node" && to.scene.empty() && !entity.own->values.contains("node_class")))
            to.node_class = "Node3D";
    }

    void add_class(const LinkedResource& entity, EntityClass::Form form, bool has_display_model) {
        const TextSection& section = *entity.own;
        const Name name(trim(section.text("classname")));
        for (const auto& [key, value] : section.values) spent_ += value.size() / 1024;
        if (name.empty()) return;
        spent_ += 4;
        if (spent_ > limits::definition_keys) return;
        visited_.clear();
        properties_ = descriptions_ = meta_ = {};
        inherit(entity, 0);

        EntityClass to{.form = form, .description = section.text("description")};
        FuncGodotClass own = shared_;
        own.name_key = section.text("name_property");
        own.auto_applies = section.flag("auto_apply_to_matching_node_properties");
        own.rotates = property(section.values, "apply_rotation_on_map_build") != "false";
        own.scales =
            form == EntityClass::Form::point && property(section.values, "apply_scale_on_map_build") != "false";
        own.is_listed = !section.flag("func_godot_internal");
        own.body = body_rules_in(section);
        for (const TextValue& group : section.value("node_groups").items)
            if (!group.text.empty()) to.node_groups.push_back(group.text);
        for (const std::string& key : properties_.names)
            add_typed_key(key, properties_.values[key], descriptions_.values[key], to, own);
        for (EntityKey& key : to.keys) {
            if (key.name != "angle" || form != EntityClass::Form::point) continue;
            own.has_own_angle = to.key("angles") || to.key("mangle") || (!own.rotates && key.fallback != "0");
            if (own.has_own_angle) key.name = "angle_", key.label = "Angle";
        }
        add_looks(entity, has_display_model, to, own);
        add_node(entity, to);
        // The sun and the sky are Trowel's to build, whatever else the world has.
        if (name.str() == "worldspawn")
            for (const EntityKey& key : built_in_classes().at(name).keys)
                if (!own.keys.contains(key.name)) to.keys.push_back(key);
        to.func_godot = std::make_shared<FuncGodotClass>(std::move(own));
        project_.entity_classes[name] = std::move(to);
    }

    Project& project_;
    const FuncGodotClass& shared_;
    LinkedResources resources_;
    std::set<const TextSection*> open_files_;
    std::set<std::string> warned_;
    size_t spent_ = 0;

    // The class that is being read.
    std::set<const TextSection*> visited_;
    Inherited properties_, descriptions_, meta_;
};

}  // namespace

void add_func_godot_classes(Project& project, const std::string& path, const FuncGodotClass& shared) {
    DefinitionReader(project, shared).read(path);
}

}  // namespace trowel
