#include "engine/export/godot/materials.h"

#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>

#include "engine/export/godot/binary_resource.h"
#include "engine/project/image.h"
#include "engine/project/material_template.h"

namespace trowel::godot {
namespace {

constexpr size_t max_terrain_layers = 4;

// BaseMaterial3D.TextureFilter and Transparency.
constexpr int nearest_with_mipmaps = 2, anisotropic = 5;
constexpr int alpha_scissor = 2;

/// A material as one of those that a shader mixes.
struct MixedLayer {
    Name material;
    Vec2 scale{1};  ///< Repeats for one of the mesh's UVs, or on terrain for a metre.
    double detile = 0, detile_sharpen = 0.5;
    Vec2 offset{0};
};

bool has_albedo(const Material& material) {
    return material.albedo_pixels || !material.albedo_image.empty();
}

bool needs_our_shader(const Level& level, const GameLook& look) {
    return look.terrain || !look.blend.material.empty() || (look.decal && !level.materials.at(look.material).is_shader);
}

/// A material file that Godot cannot load would take every mesh that uses it along.
bool has_loadable_file(const Material& material) {
    // A problem with an image that exists is only one of Trowel's, which reads fewer formats than Godot.
    const bool is_unreadable = !material.problem.empty() && material.albedo_image.empty();
    return !material.file.empty() && !is_unreadable && missing_image(material).empty();
}

std::vector<MixedLayer> layers_of(const Level& level, const GameLook& look) {
    if (look.terrain) {
        std::vector<TerrainLayer> used = look.terrain->layers;
        used.resize(std::clamp<size_t>(used.size(), 1, max_terrain_layers));
        std::vector<MixedLayer> layers;
        layers.reserve(used.size());
        for (const TerrainLayer& layer : used)
            layers.push_back({layer.material, Vec2(level.project.settings.units_per_meter / layer.tile), layer.detile,
                              layer.detile_sharpen});
        return layers;
    }
    const Blend& blend = look.blend;
    if (const Material& own = level.materials.at(look.material); blend.material.empty())
        return {{.material = look.material, .scale = own.uv_scale, .offset = own.uv_offset}};
    const Vec2 ratio = level.texture_size_of(look.material) / level.texture_size_of(blend.material);
    return {{look.material}, {blend.material, ratio * double{blend.uv_scale}, blend.detile, blend.detile_sharpen}};
}

std::string_view shader_kind(const GameLook& look) {
    return look.terrain ? "terrain" : look.decal ? "decal" : "blend";
}

std::string generated_name(const Level& level, const GameLook& look) {
    if (!needs_our_shader(level, look)) return file_stem(look.material.str(), look.material.str()) + ".tres";
    std::string identity;
    for (const MixedLayer& layer : layers_of(level, look))
        identity += fmt::format("{} {} {} {} {}\n", string_text(layer.material.str()), layer.scale.x, layer.scale.y,
                                layer.detile, layer.detile_sharpen);
    return file_stem(fmt::format("{}_{}", shader_kind(look), look.material.str()), identity) + ".tres";
}

Image placeholder_image() {
    return {{2, 2}, {200, 90, 200, 255, 70, 70, 80, 255, 70, 70, 80, 255, 200, 90, 200, 255}};
}

/// Writes one generated material, and adds the files that it needs beside it.
class MaterialWriter {
public:
    MaterialWriter(const Level& level, const std::string& folder, std::map<std::string, std::string>& files)
        : level_(level), folder_(folder), files_(files) {}

    Result<std::string> write(const GameLook& look) {
        fields_ = {{"resource_name", string_text(look.material.str())}};
        const Material& first = level_.materials.at(look.material);
        if (!needs_our_shader(level_, look))
            return first.from_template && missing_image(first).empty() ? from_template(look.material, first)
                                                                       : standard(first);
        if (const Status added = add_shader(shader_kind(look), first.nearest); !added) return added.error();
        const std::vector<MixedLayer> layers = layers_of(level_, look);
        set_parameter("layer_count", std::to_string(layers.size()));
        for (size_t at = 0; at < layers.size(); ++at) add_layer(layers[at], at, look.terrain);
        if (look.decal && first.transparency == Transparency::cut)
            set_parameter("alpha_threshold", number_text(first.alpha_threshold));
        if (layers.size() == 1 && !look.terrain && !first.vertex_colors) set_parameter("painted", "false");
        return file_.as_resource("ShaderMaterial", fields_);
    }

private:
    /// Nothing if the project has no such image. One that is missing would stop the whole scene from loading.
    std::string loadable_path(const Path& image) const {
        std::error_code error;
        return std::filesystem::exists(image, error) ? level_.project.resource_path(image) : "";
    }

    bool set_texture(const std::string& key, const Path& image) {
        const std::string path = loadable_path(image);
        if (!path.empty()) fields_.emplace_back(key, file_.external("Texture2D", path));
        return !path.empty();
    }

    /// The placeholder, a WAD's texture and an image from outside the project become textures of the build's own.
    std::string albedo_path(const Material& material) {
        if (std::string own = loadable_path(material.albedo_image); !own.empty()) return own;
        if (!has_albedo(material) && material.problem.empty()) return "";
        const Result<Image> image =
            material.albedo_pixels ? *material.albedo_pixels : read_image(material.albedo_image);
        const std::string stem = material.albedo_pixels ? "wad" : material.albedo_image.stem().string();
        const std::string name =
            (image ? file_stem(stem, fmt::format("{} {}", image->size.x, bytes_of(image->pixels))) : "missing") +
            ".res";
        files_[name] = texture_resource(image ? *image : placeholder_image());
        return folder_ + "/" + name;
    }

    void set_albedo(const std::string& key, const Material& material) {
        if (const std::string path = albedo_path(material); !path.empty())
            fields_.emplace_back(key, file_.external("Texture2D", path));
    }

    void set_parameter(const std::string& name, std::string value) {
        fields_.emplace_back("shader_parameter/" + name, std::move(value));
    }

    Result<std::string> from_template(Name name, const Material& material) {
        Result<TextResource> copy = read_material_template(level_.project);
        if (!copy) return copy.error();
        Properties images;
        for (const auto& [kind, image] : material.found_maps)
            if (const std::string path = loadable_path(image); !path.empty()) images[kind] = path;
        images[material.is_shader ? level_.project.settings.albedo_uniform : "albedo"] = albedo_path(material);
        images.erase("");
        set_maps(*copy, images);
        copy->values["resource_name"] = string_text(name.str());
        if (material.transparency == Transparency::cut)
            copy->values.emplace("transparency", std::to_string(alpha_scissor));
        return copy->extracted(*copy, [](std::string_view path) { return std::string(path); });
    }

    std::string standard(const Material& material) {
        fields_.emplace_back("vertex_color_use_as_albedo", "true");
        fields_.emplace_back(
            "texture_filter",
            std::to_string(!has_albedo(material) || material.nearest ? nearest_with_mipmaps : anisotropic));
        if (material.transparency == Transparency::cut)
            fields_.emplace_back("transparency", std::to_string(alpha_scissor));
        fields_.emplace_back("albedo_color", color_text(material.albedo));
        set_albedo("albedo_texture", material);
        set_texture("roughness_texture", material.roughness_image);
        if (set_texture("metallic_texture", material.metallic_image)) fields_.emplace_back("metallic", "1.0");
        if (set_texture("normal_texture", material.normal_image)) fields_.emplace_back("normal_enabled", "true");
        if (set_texture("emission_texture", material.emission_image)) fields_.emplace_back("emission_enabled", "true");
        for (const auto& [kind, map] : {std::pair<std::string, std::string>("ao", "ao"), {"height", "heightmap"}})
            if (material.found_maps.contains(kind) && set_texture(map + "_texture", material.found_maps.at(kind)))
                fields_.emplace_back(map + "_enabled", "true");
        return file_.as_resource("StandardMaterial3D", fields_);
    }

    /// One file with no includes, so that the project needs nothing else.
    Status add_shader(std::string_view kind, bool nearest) {
        const std::string name = fmt::format("{}{}.gdshader", kind, nearest ? "_nearest" : "");
        fields_.emplace_back("shader", file_.external("Shader", folder_ + "/" + name));
        if (files_.contains(name)) return {};
        std::string source = fmt::format("shader_type spatial;\n{}{}", nearest ? "#define NEAREST\n" : "",
                                         kind == "decal" ? "#define DECAL\n" : "");
        for (const char* part : {"godot/renderer.gdshaderinc", "shaders/blend.glsl", "godot/layer.gdshaderinc",
                                 kind == "terrain" ? "godot/terrain.gdshaderinc" : "godot/face.gdshaderinc"}) {
            const Result<std::string> text = read_file(data_folder() / part);
            if (!text) return text.error();
            source += "\n" + *text;
        }
        files_[name] = std::move(source);
        return {};
    }

    void add_layer(const MixedLayer& layer, size_t index, bool on_terrain) {
        const Material& material = level_.materials.at(layer.material);
        const auto name = [&](std::string_view what) { return fmt::format("{}_{}", what, index); };
        const auto texture_key = [&](std::string_view what) { return "shader_parameter/" + name(what); };
        set_albedo(texture_key("albedo"), material);
        const bool has_normals = set_texture(texture_key("normals"), material.normal_image);
        set_texture(texture_key("roughness"), material.roughness_image);
        set_parameter(name("tint"), color_text(material.albedo));
        set_parameter(name("placement"), vector_text({layer.scale.x, layer.scale.y, layer.offset.x, layer.offset.y}));
        set_parameter(name("detile"), vector_text({layer.detile, layer.detile_sharpen}));
        Color channel(1 / 3.0f, 1 / 3.0f, 1 / 3.0f, 0);
        if (material.roughness_channel < 4)
            channel = glm::equal(glm::ivec4(0, 1, 2, 3), glm::ivec4(material.roughness_channel));
        channel *= material.roughness;
        set_parameter(name("roughness_mix"), vector_text({channel.r, channel.g, channel.b, channel.a}));
        set_parameter(name("relief"), number_text(has_normals ? material.normal_strength : 0));
        set_parameter(name("metallic"), number_text(material.metallic_image.empty() ? material.metallic : 0));
        if (on_terrain) return;

        const bool has_image = set_texture(texture_key("emission"), material.emission_image);
        const glm::vec3 color = glm::convertSRGBToLinear(material.emission) * material.emission_energy;
        const glm::vec3 added = material.emission_multiplies ? glm::vec3(0) : color;
        const glm::vec3 factor = material.emission_multiplies ? color : glm::vec3(material.emission_energy);
        set_parameter(name("glow"), vector_text({added.r, added.g, added.b}));
        if (has_image) set_parameter(name("emission_factor"), vector_text({factor.r, factor.g, factor.b}));
    }

    const Level& level_;
    const std::string& folder_;
    std::map<std::string, std::string>& files_;
    TextFile file_;
    TextFields fields_;
};

}  // namespace

std::string texture_resource(Image image) {
    const glm::ivec2 size = image.size;
    std::string levels(bytes_of(image.pixels));
    for (int side = std::max(size.x, size.y) / 2; side > 0; side /= 2) {
        image = shrunk(std::move(image), side);
        levels += bytes_of(image.pixels);
    }
    BinaryResource file;
    file.add("ImageTexture", {{"image", add_image(file, size, "RGBA8", levels, true)}});
    return file.finish();
}

std::string Materials::path_of(const GameLook& look) {
    const Material& material = level_.materials.at(look.material);
    if (!needs_our_shader(level_, look) && has_loadable_file(material))
        if (std::string own = level_.project.resource_path(material.file); !own.empty()) return own;
    const std::string name = generated_name(level_, look);
    const std::lock_guard lock(mutex_);
    generated_.try_emplace(name, look);
    return folder_ + "/" + name;
}

Result<std::map<std::string, std::string>> Materials::files() const {
    std::map<std::string, std::string> files;
    for (const auto& [name, look] : generated_) {
        Result<std::string> text = MaterialWriter(level_, folder_, files).write(look);
        if (!text) return text.error();
        files[name] = std::move(*text);
    }
    return files;
}

}  // namespace trowel::godot
