#include "engine/project/material.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "engine/core/text.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/formats/vcm/pack.h"
#include "engine/project/image.h"
#include "engine/project/material_template.h"
#include "engine/project/text_resource.h"
#include "engine/project/wad_textures.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view color_suffixes[] = {"", "_basecolor", "_diffuse", "_albedo", "_color", "_col", "_d"};
constexpr std::string_view companion_suffixes[] = {
    "_normalmap", "_normal", "_nrm",       "_nmap",  "_norm",     "_nm",        "_n",        "_specular",
    "_spec",      "_s",      "_roughness", "_rough", "_metallic", "_metal",     "_emissive", "_emission",
    "_glow",      "_e",      "_height",    "_disp",  "_h",        "_occlusion", "_ao",       "_orm"};

/// Texture folders also hold gradients, noise and other resources, which the first line tells apart.
bool is_material_file(const Path& file) {
    std::string first_line(512, ' ');
    std::ifstream(file).read(first_line.data(), std::ssize(first_line));
    first_line.resize(std::min(first_line.find_first_of("\r\n"), first_line.size()));
    return first_line.find("gd_resource") == std::string::npos || first_line.find("Material") != std::string::npos;
}

Color color_of(const TextResource& resource, std::string_view key, const Color& fallback) {
    const std::vector<double> parts = resource.numbers(key);
    return parts.size() < 3 ? fallback : Color(parts[0], parts[1], parts[2], parts.size() > 3 ? parts[3] : 1);
}

std::optional<Vec2> pair_of(const TextResource& resource, std::string_view key) {
    const std::vector<double> parts = resource.numbers(key);
    if (parts.empty()) return std::nullopt;
    return Vec2(parts[0], parts[parts.size() > 1]);
}

std::string_view stated_albedo(const TextResource& resource, const ProjectSettings& settings) {
    return resource.external_path("shader_parameter/" + settings.albedo_uniform);
}

/// Shaders name their uniforms freely, so failing the project's, this goes by the words that people use for it.
std::string_view shader_albedo(const TextResource& resource, const ProjectSettings& settings) {
    if (!stated_albedo(resource, settings).empty()) return stated_albedo(resource, settings);
    for (const std::string_view word : {"albedo", "diffuse", "base", "color", "main"})
        for (const auto& [key, value] : resource.values)
            if (key.starts_with("shader_parameter/") && fold_case(key).find(word) != std::string::npos &&
                !resource.external_path(key).empty())
                return resource.external_path(key);
    return {};
}

/// `pattern` has `%s` for the name.
std::string named_by(std::string pattern, const std::string& name) {
    const size_t at = pattern.find("%s");
    return at == std::string::npos ? "" : pattern.replace(at, 2, name);
}

/// The image that a pattern names, beside where the material's own would be or in a folder of that name.
Path image_by_pattern(const MaterialCatalog& catalog, std::string_view pattern, const std::string& name) {
    const Path image = catalog.find_image(named_by(std::string(pattern), name));
    const std::string in_folder = name + "/" + name.substr(name.rfind('/') + 1);
    return image.empty() ? catalog.find_image(named_by(std::string(pattern), in_folder)) : image;
}

std::string file_name_of(Name material) {
    std::string spelled = material.str();
    std::erase(spelled, '*');
    std::ranges::replace(spelled, '\\', '/');
    return spelled;
}

/// The format's Godot add-on has five prototype images of its own, which maps use without any file in the project.
bool stand_in_for_built_in(std::string_view name, Material& material) {
    for (const std::string color : {"grey", "dark", "orange", "blue", "green"}) {
        if (name != "dev/" + color) continue;
        material.albedo_image =
            data_folder() / "starter/textures/proto" / ((color == "green" ? "grey" : color) + ".png");
        if (color == "green") material.albedo = {0.6f, 1, 0.6f, 1};
        return true;
    }
    return false;
}

/// For a slot that no block fills: a hue of its own, with a corner marked so that its region can be made out.
std::shared_ptr<const Image> slot_image(std::string_view name) {
    constexpr std::array<std::array<int, 3>, 7> hues = {{{196, 132, 124},
                                                         {180, 140, 196},
                                                         {132, 160, 120},
                                                         {168, 196, 132},
                                                         {120, 144, 190},
                                                         {140, 180, 208},
                                                         {170, 172, 180}}};
    const bool is_numbered = name.size() == 2 && name[1] >= '0' && name[1] <= '5';
    Image image{{16, 16}};
    for (int texel = 0; texel < 256; ++texel) {
        const int x = texel % 16, y = texel / 16, light = x < 4 && y < 4 ? 115 : (x / 2 + y / 2) % 2 == 0 ? 100 : 91;
        for (const int part : hues[is_numbered ? name[1] - '0' : 6]) image.pixels.push_back(part * light / 100);
        image.pixels.push_back(name == vcm::no_side ? 0 : 255);
    }
    return std::make_shared<Image>(std::move(image));
}

Material pack_material(const std::string& name, const Path& image) {
    Material material{.albedo_image = image,
                      .texture_size = Vec2(vcm::texels_per_repeat),
                      .transparency = Transparency::cut,
                      .nearest = true};
    if (!image.empty()) {
        if (const Result<glm::ivec2> size = read_image_size(image); !size) material.problem = size.error().message;
    } else if (name.starts_with('$') || name == vcm::no_side || name == vcm::own_slots) {
        material.albedo_pixels = slot_image(name);
    } else {
        material.problem = "the content pack has no image of that name";
    }
    return material;
}

}  // namespace

void apply_resource(const TextResource& resource, const Project& project, Material& material) {
    const auto file_of = [&](std::string_view path) {
        return path.empty() ? Path() : project.resolve(path, material.file.parent_path());
    };
    material.is_shader = resource.type == "ShaderMaterial";
    if (material.is_shader) {
        material.albedo_image = file_of(shader_albedo(resource, project.settings));
        return;
    }
    material.albedo_image = file_of(resource.external_path("albedo_texture"));
    material.albedo = color_of(resource, "albedo_color", Color(1));
    material.vertex_colors = resource.flag("vertex_color_use_as_albedo");
    material.uv_scale = pair_of(resource, "uv1_scale").value_or(Vec2(1));
    material.uv_offset = pair_of(resource, "uv1_offset").value_or(Vec2(0));
    if (resource.flag("normal_enabled")) material.normal_image = file_of(resource.external_path("normal_texture"));
    material.normal_strength = static_cast<float>(resource.number("normal_scale", 1));
    material.roughness = static_cast<float>(resource.number("roughness", 1));
    material.metallic = static_cast<float>(resource.number("metallic", 0));
    material.metallic_image = file_of(resource.external_path("metallic_texture"));
    const bool packed = resource.type == "ORMMaterial3D";
    material.roughness_image = file_of(resource.external_path(packed ? "orm_texture" : "roughness_texture"));
    material.roughness_channel =
        packed ? 1 : static_cast<int>(std::clamp(resource.number("roughness_texture_channel", 0), 0.0, 4.0));
    if (resource.flag("emission_enabled")) {
        material.emission = color_of(resource, "emission", Color(0));
        material.emission_energy = static_cast<float>(resource.number("emission_energy_multiplier", 1));
        material.emission_multiplies = resource.number("emission_operator", 0) == 1;
        material.emission_image = file_of(resource.external_path("emission_texture"));
    }
    // The numbers are those of BaseMaterial3D's enumerations.
    const double transparency = resource.number("transparency", 0), cull = resource.number("cull_mode", 0);
    if (transparency != 0)
        material.transparency = transparency == 2 || transparency == 3 ? Transparency::cut : Transparency::blended;
    material.dithered = transparency == 3;
    material.blend_mode = static_cast<BlendMode>(std::clamp(resource.number("blend_mode", 0), 0.0, 3.0));
    material.unshaded = resource.number("shading_mode", 1) == 0;
    material.alpha_threshold = static_cast<float>(resource.number("alpha_scissor_threshold", 0.5));
    material.cull = cull == 2 ? Cull::none : cull == 1 ? Cull::front : Cull::back;
    material.nearest = std::fmod(resource.number("texture_filter", 3), 2) == 0;
}

MaterialCatalog::MaterialCatalog(Project project) : project_(std::move(project)) {
    if (project_.vcm_file) {
        const vcm::Pack pack(*project_.vcm_file);
        std::set<std::string> listed = {std::string(vcm::own_slots)};
        for (const Path& folder : pack.texture_folders()) {
            for (const auto& [key, entry] : scan(folder, {"png"})) {
                images_.try_emplace(key, entry);
                listed.insert(pack.texture_name(entry.name));
            }
        }
        for (const auto& [slot, texture] : pack.slots()) images_[slot] = {slot, pack.image(texture)};
        for (const std::string& name : listed) names_.emplace_back(name);
        for (int slot = 0; slot < 6; ++slot) names_.emplace_back(fmt::format("${}", slot));
        wads_ = std::make_shared<WadTextures>(std::vector<Path>(), project_);
        return;
    }
    const ProjectSettings& settings = project_.settings;
    images_ = scan(project_.texture_folder(), settings.image_extensions);
    materials_ = scan(project_.material_folder(), {settings.material_extension});
    std::erase_if(materials_, [](const auto& entry) { return !is_material_file(entry.second.path); });

    if (!settings.material_template.empty()) {
        Result<TextResource> resource = read_material_template(project_);
        if (resource) template_ = std::make_shared<TextResource>(std::move(*resource));
        if (!resource) project_.warnings.push_back("the material template is not used: " + resource.error().message);
    }

    std::vector<Path> wad_files = project_.wads;
    for (const auto& [key, entry] : scan(project_.texture_folder(), {"wad"})) wad_files.push_back(entry.path);
    std::sort(wad_files.begin() + std::ssize(project_.wads), wad_files.end());
    for (const Path& file : wad_files)
        for (const Path& watched : {file, file.parent_path() / "palette.lmp"})
            folders_.emplace_back(watched, modified_time(watched));
    wads_ = std::make_shared<WadTextures>(wad_files, project_);
    for (const Note& note : wads_->notes()) project_.warnings.push_back(note.text);

    std::map<std::string, std::string> listed;
    for (const auto& [key, entry] : images_)
        if (!is_companion(key)) listed[key] = entry.name;
    for (const auto& [key, entry] : materials_) listed[key] = entry.name;
    for (const Name name : wads_->names()) listed.try_emplace(fold_case(file_name_of(name)), name.str());
    for (const auto& [key, name] : listed) names_.emplace_back(name);
    for (const std::string& tool :
         {settings.clip_material, settings.origin_material, settings.skip_material, settings.sky_material})
        if (!tool.empty() && !listed.contains(fold_case(tool))) names_.emplace_back(tool);
}

MaterialCatalog::Files MaterialCatalog::scan(const Path& folder, const std::vector<std::string>& extensions) {
    std::vector<std::string> wanted;
    wanted.reserve(extensions.size());
    for (const std::string& extension : extensions)
        wanted.push_back((extension.starts_with('.') ? "" : ".") + fold_case(extension));
    Files files;
    std::set<Path> above;  // Linked folders are followed, and may form a loop.
    const auto walk = [&](const auto& self, const Path& here, const std::string& prefix) -> void {
        std::error_code error;
        const auto [visit, is_first_visit] = above.insert(fs::weakly_canonical(here, error));
        if (!is_first_visit) return;
        folders_.emplace_back(here, modified_time(here));
        for (fs::directory_iterator at(here, error); at != fs::directory_iterator(); at.increment(error)) {
            const Path& path = at->path();
            // A name that is not UTF-8 would make any map that used it unreadable.
            if (path.filename().string().starts_with('.') || !is_utf8(path.filename().string())) continue;
            if (at->is_directory(error)) {
                self(self, path, prefix + path.filename().string() + "/");
                continue;
            }
            const Entry entry{prefix + path.stem().string(), path,
                              static_cast<size_t>(std::ranges::find(wanted, extension_of(path)) - wanted.begin())};
            if (entry.rank == wanted.size()) continue;
            const auto [kept, is_new] = files.try_emplace(fold_case(entry.name), entry);
            if (entry.rank < kept->second.rank) kept->second = entry;
        }
        above.erase(visit);
    };
    walk(walk, folder, "");
    return files;
}

bool MaterialCatalog::is_companion(const std::string& image) const {
    for (const std::string_view suffix : companion_suffixes) {
        if (!image.ends_with(suffix)) continue;
        const std::string stem = image.substr(0, image.size() - suffix.size());
        for (const std::string_view color : color_suffixes)
            if (images_.contains(stem + std::string(color))) return true;
    }
    for (const Properties* patterns : {&project_.settings.map_patterns, &project_.settings.uniform_patterns}) {
        for (const auto& [kind, pattern] : *patterns) {
            if (kind == "albedo" || pattern.size() < 3 || !pattern.starts_with("%s")) continue;
            const std::string suffix = fold_case(pattern.substr(2));
            if (image.ends_with(suffix) && images_.contains(image.substr(0, image.size() - suffix.size()))) return true;
        }
    }
    return false;
}

void MaterialCatalog::generate(const std::string& name, Material& material) const {
    const ProjectSettings& settings = project_.settings;
    const bool is_shader = template_ && template_->type == "ShaderMaterial";
    std::map<std::string, Path>& maps = material.found_maps;
    for (const auto& [kind, pattern] : is_shader ? settings.uniform_patterns : settings.map_patterns)
        if (const Path image = image_by_pattern(*this, pattern, name);
            !image.empty() && (is_shader || std::ranges::count(map_kinds, kind) > 0))
            maps[kind] = image;
    // With a template an albedo map replaces the image that has the bare name, as it does in FuncGodot.
    const std::string albedo = is_shader ? settings.albedo_uniform : "albedo";
    if (!material.albedo_image.empty() && !(template_ && maps.contains(albedo))) maps[albedo] = material.albedo_image;

    TextResource resource = template_ ? *template_ : TextResource();
    if (!template_)
        resource.values = {{"vertex_color_use_as_albedo", "true"}, {"metallic", maps.contains("metallic") ? "1" : "0"}};
    Properties paths;
    for (const auto& [kind, image] : maps) paths[kind] = image.string();
    set_maps(resource, paths);
    apply_resource(resource, project_, material);
    material.albedo_image = maps.contains(albedo) ? maps.at(albedo) : Path();
    material.from_template = template_ != nullptr;
}

Path MaterialCatalog::find_image(std::string_view name) const {
    const auto found = images_.find(fold_case(name));
    return found == images_.end() ? Path() : found->second.path;
}

Material MaterialCatalog::describe(Name name) const {
    if (project_.vcm_file) return pack_material(name.str(), find_image(vcm::image_path(name.str())));
    Material material{.tool = tool_material(project_.settings, name),
                      .texture_size = Vec2(project_.settings.fallback_texture_size)};
    const std::string spelled = file_name_of(name);
    Path named_image = image_by_pattern(*this, "%s", spelled);
    if (named_image.empty())
        named_image = image_by_pattern(*this, property(project_.settings.map_patterns, "albedo"), spelled);

    std::optional<Vec2> stated_size;
    bool is_sized_by_name = !named_image.empty();
    if (const auto found = materials_.find(fold_case(spelled)); found != materials_.end()) {
        material.file = found->second.path;
        if (const Result<TextResource> resource = read_text_resource(material.file)) {
            apply_resource(*resource, project_, material);
            stated_size = pair_of(*resource, "metadata/texture_size");
            if (material.is_shader && material.albedo_image.empty()) material.albedo_image = named_image;
            // FuncGodot guesses no uniform, and the UVs have to be the same as its.
            is_sized_by_name &=
                material.is_shader && project_.func_godot && stated_albedo(*resource, project_.settings).empty();
        } else {
            material.problem = resource.error().message;
        }
    } else if (!named_image.empty()) {
        material.albedo_image = named_image;
        generate(spelled, material);
    } else if (wads_->contains(name)) {
        material.albedo_pixels = wads_->image(name);
        material.texture_size = material.albedo_pixels->size;
        if (template_) generate(spelled, material);
    } else if (stand_in_for_built_in(fold_case(spelled), material)) {
        return material;
    } else if (material.tool == ToolMaterial::none) {
        material.problem = "there is no image or material of that name in " + project_.texture_folder().string();
    }

    if (material.file.empty() && !material.is_shader && material.problem.empty() &&
        is_cut_out(spelled.substr(spelled.rfind('/') + 1)))
        material.transparency = Transparency::cut;
    if (const Path& sizer = material.albedo_image.empty() || is_sized_by_name ? named_image : material.albedo_image;
        !sizer.empty()) {
        if (const Result<glm::ivec2> size = read_image_size(sizer)) {
            material.texture_size = *size;
        } else if (sizer == material.albedo_image) {
            material.problem = size.error().message;
        }
    }
    if (stated_size && stated_size->x > 0 && stated_size->y > 0) material.texture_size = *stated_size;
    return material;
}

bool MaterialCatalog::outdated() const {
    return std::ranges::any_of(folders_,
                               [](const auto& folder) { return modified_time(folder.first) != folder.second; });
}

}  // namespace trowel
