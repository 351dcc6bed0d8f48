#pragma once

#include "engine/project/project.h"

namespace trowel {

struct Image;
struct TextResource;
class WadTextures;

enum class Transparency { opaque, blended, cut };
enum class BlendMode { mix, add, subtract, multiply };
enum class Cull { back, front, none };

/// How a material name looks, as far as an editor can tell.
struct Material {
    ToolMaterial tool = ToolMaterial::none;
    std::string problem;  ///< Why it is drawn as a placeholder, if it is.
    Path file;            ///< Its .tres, if it has one.
    Path albedo_image;
    std::shared_ptr<const Image> albedo_pixels;  ///< In place of `albedo_image`, for a texture in a WAD.
    Path emission_image;
    Path normal_image;
    Path roughness_image;
    Path metallic_image;
    float normal_strength = 1;
    float roughness = 1;        ///< Multiplies its image.
    int roughness_channel = 0;  ///< Red, green, blue, alpha, or 4 for grey.
    float metallic = 0;         ///< Multiplies its image.
    Color albedo{1};            ///< sRGB, multiplying the image.
    glm::vec3 emission{0};      ///< sRGB, added to the emission image unless it multiplies it.
    bool emission_multiplies = false;
    float emission_energy = 1;
    Vec2 texture_size{64};  ///< Texels a repeat, unless the map's own texture settings give a size.
    Vec2 uv_scale{1};       ///< The material's own change to the mesh's UVs.
    Vec2 uv_offset{0};
    Transparency transparency = Transparency::opaque;
    float alpha_threshold = 0.5f;
    bool dithered = false;  ///< Its cut is a fine pattern that follows the alpha.
    BlendMode blend_mode = BlendMode::mix;
    bool unshaded = false;
    Cull cull = Cull::back;
    bool nearest = false;
    bool vertex_colors = true;  ///< Whether painted colours tint it.
    bool is_shader = false;
    bool from_template = false;  ///< It has no file, and is a copy of the project's template.
    /// The images that were found by the project's patterns, by kind of map or by uniform.
    std::map<std::string, Path> found_maps;

    bool operator==(const Material&) const = default;
};

/// Takes a Godot material into `material`, whose `file` is what relative paths start from.
void apply_resource(const TextResource& resource, const Project& project, Material& material);

/// The image and material files in a project's folders when it was made. Names match in any letter case.
class MaterialCatalog {
public:
    explicit MaterialCatalog(Project project);

    const Project& project() const { return project_; }
    /// What a browser offers, sorted and spelled as on disk: no normal maps and the like, and the tool materials last.
    const std::vector<Name>& names() const { return names_; }
    /// Reads the material's file and its image's header.
    Material describe(Name name) const;
    /// The image called `name`, without an extension, or nothing.
    Path find_image(std::string_view name) const;
    /// The textures of the map's WAD files and of those in the texture folder. Images and materials come first.
    const WadTextures& wads() const { return *wads_; }
    /// Whether files have been added, removed or renamed since. Looks at folders only, so it is cheap.
    bool outdated() const;

private:
    struct Entry {
        std::string name;
        Path path;
        size_t rank = 0;  ///< Of its extension: the lowest wins.
    };
    using Files = std::unordered_map<std::string, Entry>;

    Files scan(const Path& folder, const std::vector<std::string>& extensions);
    bool is_companion(const std::string& image) const;
    /// For a name that has an image or a texture in a WAD, and no material file.
    void generate(const std::string& name, Material& material) const;

    Project project_;
    std::shared_ptr<const TextResource> template_;
    Files images_, materials_;
    std::shared_ptr<const WadTextures> wads_;
    std::vector<Name> names_;
    std::vector<std::pair<Path, std::filesystem::file_time_type>> folders_;
};

}  // namespace trowel
