#include "assets/material_generator/output.h"

#include <glm/vec4.hpp>
#include <stb/stb_image_write.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace trowel::starter {
namespace {

void finish(std::ofstream& file, const std::string& path) {
    file.close();
    if (!file) {
        throw std::runtime_error("cannot write " + path);
    }
}

/// Writes the first `channels` components of `pixel(x, y)`.
template <typename Pixel>
void write_png(const std::string& path, int channels, Pixel pixel) {
    std::vector<unsigned char> bytes(image_size * image_size * channels);
    for (int index = 0; index < image_size * image_size; ++index) {
        const auto value = glm::clamp(pixel(index % image_size, index / image_size), 0.0f, 1.0f);
        for (int channel = 0; channel < channels; ++channel) {
            bytes[index * channels + channel] = static_cast<unsigned char>(std::lrint(value[channel] * 255));
        }
    }

    // stbi_write_png would not report a full disk, so the bytes go through a stream.
    std::ofstream file(path, std::ios::binary);
    const auto append = [](void* stream, void* data, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &file, image_size, image_size, channels, bytes.data(), 0) == 0) {
        throw std::runtime_error("cannot encode " + path);
    }
    finish(file, path);
}

void write_resource(const std::string& path, const Material& material) {
    std::ofstream file(path, std::ios::binary);
    const auto declare_texture = [&](const char* suffix, const char* id) {
        file << "[ext_resource type=\"Texture2D\" path=\"res://textures/" << material.name << suffix << ".png\" id=\""
             << id << "\"]\n";
    };
    file << "[gd_resource type=\"StandardMaterial3D\" load_steps=" << (material.has_relief ? 4 : 2) << " format=3]\n\n";
    declare_texture("", "1_albedo");
    if (material.has_relief) {
        declare_texture("_normal", "2_normal");
        declare_texture("_roughness", "3_roughness");
    }
    file << "\n[resource]\nvertex_color_use_as_albedo = true\nalbedo_texture = ExtResource(\"1_albedo\")\n";
    if (material.metallic > 0) {
        file << "metallic = " << material.metallic << "\n";
    }
    constexpr const char* finishes[] = {
        "", "transparency = 2\n", "transparency = 1\n",
        "emission_enabled = true\nemission_energy_multiplier = 2.0\nemission_texture = ExtResource(\"1_albedo\")\n"};
    file << finishes[static_cast<int>(material.finish)];
    if (material.has_relief) {
        file << "roughness_texture = ExtResource(\"3_roughness\")\n"
                "normal_enabled = true\n"
                "normal_texture = ExtResource(\"2_normal\")\n";
    }
    constexpr int linear_with_mipmaps_anisotropic = 5;  // In BaseMaterial3D.TextureFilter.
    file << "texture_filter = " << linear_with_mipmaps_anisotropic << "\n"
         << "metadata/texture_size = Vector2(" << material.size_in_units << ", " << material.size_in_units << ")\n";
    finish(file, path);
}

void write_hotspots(const std::string& path, const std::vector<Hotspot>& hotspots) {
    std::ofstream file(path, std::ios::binary);
    file << "Rectangles\n{\n";
    for (const Hotspot& hotspot : hotspots) {
        file << "\trectangle\n\t{\n\t\tmin\t\t\"" << hotspot.min.x << " " << hotspot.min.y << "\"\n\t\tmax\t\t\""
             << hotspot.max.x << " " << hotspot.max.y << "\"\n"
             << (hotspot.rotate ? "\t\trotate\t1\n" : "") << (hotspot.reflect ? "\t\treflect\t1\n" : "")
             << (hotspot.tile ? "\t\ttile\t1\n" : "") << "\t}\n";
    }
    file << "}\n";
    finish(file, path);
}

}  // namespace

void configure_png_encoder() {
    // Encoding is much of the run time: skip the search for each row's best filter, and compress lightly.
    constexpr int paeth_filter = 4;
    stbi_write_force_png_filter = paeth_filter;
    stbi_write_png_compression_level = 5;
}

void write_material(const Material& material, const std::string& folder) {
    const std::filesystem::path location = std::filesystem::path(folder) / material.name;
    std::filesystem::create_directories(location.parent_path());
    const std::string stem = location.string();

    Canvas canvas = material.recipe();
    if (material.has_relief) {
        canvas.bake_light();
        write_png(stem + "_normal.png", 3, [&](int x, int y) { return canvas.normal(x, y) * 0.5f + 0.5f; });
        write_png(stem + "_roughness.png", 1, [&](int x, int y) { return glm::vec3(canvas.at(x, y).roughness); });
    }
    const bool has_alpha = material.finish == Finish::cut_out || material.finish == Finish::see_through;
    write_png(stem + ".png", has_alpha ? 4 : 3,
              [&](int x, int y) { return glm::vec4(canvas.at(x, y).color, canvas.at(x, y).alpha); });
    write_resource(stem + ".tres", material);
    if (material.hotspots) {
        write_hotspots(stem + ".rect", material.hotspots());
    }
}

}  // namespace trowel::starter
