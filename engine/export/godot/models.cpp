#include "engine/export/godot/models.h"

#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>

#include "engine/export/godot/array_mesh.h"
#include "engine/export/godot/shapes.h"

namespace trowel::godot {
namespace {

void add_tangents(GameBatch& batch) {
    std::vector<std::array<glm::vec3, 2>> sums(batch.vertices.size(), {glm::vec3(0), glm::vec3(0)});
    for (size_t k = 0; k < batch.indices.size(); k += 3) {
        const GameVertex &a = batch.vertices[batch.indices[k]], &b = batch.vertices[batch.indices[k + 1]],
                         &c = batch.vertices[batch.indices[k + 2]];
        const glm::vec3 ab = b.position - a.position, ac = c.position - a.position;
        const glm::vec2 to_b = b.uv - a.uv, to_c = c.uv - a.uv;
        const float sign = glm::sign(to_b.x * to_c.y - to_b.y * to_c.x);
        for (size_t at = k; at < k + 3; ++at) {
            sums[batch.indices[at]][0] += (ab * to_c.y - ac * to_b.y) * sign;
            sums[batch.indices[at]][1] += (ac * to_b.x - ab * to_c.x) * sign;
        }
    }
    for (size_t k = 0; k < sums.size(); ++k) {
        const auto& [along_u, along_v] = sums[k];
        const glm::vec3& normal = batch.vertices[k].normal;
        glm::vec3 tangent = along_u - normal * glm::dot(normal, along_u);
        if (!(glm::dot(tangent, tangent) > 1e-30f))
            tangent = glm::cross(normal, glm::vec3(unit_axis((major_axis(normal) + 1) % 3)));
        batch.vertices[k].tangent = {glm::normalize(tangent),
                                     glm::dot(glm::cross(normal, tangent), along_v) > 0 ? -1 : 1};
    }
}

/// The vertices that reach farthest in about a hundred directions, since a hull of thousands is slow to collide with.
std::vector<glm::vec3> outermost_points(const Model& model) {
    constexpr int side = 5;
    const glm::vec3 size = glm::max(model.bounds.size(), 1e-6);
    std::vector<glm::vec3> points;
    for (int cell = 0; cell < side * side * side; ++cell) {
        const glm::ivec3 way = glm::ivec3(cell % side, cell / side % side, cell / (side * side)) - side / 2;
        if (glm::all(glm::lessThan(glm::abs(way), glm::ivec3(side / 2)))) continue;
        const glm::vec3 direction = glm::vec3(way) / size;
        glm::vec3 best = model.parts[0].vertices[model.parts[0].indices[0]].position;
        for (const ModelPart& part : model.parts)
            for (const uint32_t index : part.indices)
                if (glm::dot(part.vertices[index].position - best, direction) > 0) best = part.vertices[index].position;
        if (std::ranges::count(points, best) == 0) points.push_back(best);
    }
    return points;
}

CollisionShape triangles_of(const Model& model) {
    CollisionShape shape;
    for (const ModelPart& part : model.parts) {
        const int32_t name = shape.surfaces.index_of(Name(model.materials[part.material].name));
        for (size_t at = 0; at < part.indices.size(); at += 3) {
            for (const size_t corner : {0, 2, 1})
                shape.triangles.push_back(part.vertices[part.indices[at + corner]].position);
            shape.surfaces.faces.push_back(name);
        }
    }
    return shape;
}

/// It has the material that covers most of the model.
CollisionShape hull_of(const Model& model) {
    const CollisionShape mesh = triangles_of(model);
    std::vector<double> areas(mesh.surfaces.names.size());
    for (size_t face = 0; face < mesh.surfaces.faces.size(); ++face) {
        const glm::vec3* corners = &mesh.triangles[face * 3];
        areas[mesh.surfaces.faces[face]] += glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    }
    return {.points = outermost_points(model),
            .surfaces = {.names = {mesh.surfaces.names[std::ranges::max_element(areas) - areas.begin()]}}};
}

}  // namespace

std::string standard_material(const ModelMaterial& from, const TextureMaker& texture, bool srgb_colors) {
    constexpr std::string_view suffixes[] = {"_normal", "_roughness", "_emission"};
    // The numbers are those of BaseMaterial3D's enumerations.
    TextFile file;
    TextFields fields = {{"resource_name", string_text(from.name)},
                         {"transparency", from.blended   ? "4"
                                          : from.cut_out ? "2"
                                                         : "0"},
                         {"alpha_scissor_threshold", number_text(from.alpha_threshold)},
                         {"cull_mode", from.two_sided ? "2" : "0"},
                         {"shading_mode", from.unshaded ? "0" : "1"},
                         {"texture_filter", from.nearest ? "2" : "5"},
                         {"vertex_color_use_as_albedo", "true"},
                         {"vertex_color_is_srgb", srgb_colors ? "true" : "false"},
                         {"albedo_color", color_text(from.albedo)},
                         {"roughness", number_text(from.roughness)},
                         {"metallic", number_text(from.metallic)},
                         {"emission_enabled", from.emission == glm::vec3(0) ? "false" : "true"},
                         {"emission", color_text(Color(from.emission, 1))}};
    if (const std::string albedo = texture(file, from.image, from.image_bytes, ""); !albedo.empty())
        fields.emplace_back("albedo_texture", albedo);
    for (const ModelMap& map : from.maps) {
        const std::string image = texture(file, map.image, map.image_bytes, suffixes[static_cast<size_t>(map.role)]);
        if (image.empty()) continue;
        if (map.role == ModelMap::Role::normal) {
            fields.insert(fields.end(), {{"normal_enabled", "true"}, {"normal_texture", image}});
        } else if (map.role == ModelMap::Role::emission) {
            fields.insert(fields.end(), {{"emission_operator", "1"}, {"emission_texture", image}});
        } else {
            fields.insert(fields.end(), {{"roughness_texture", image},
                                         {"roughness_texture_channel", "1"},
                                         {"metallic_texture", image},
                                         {"metallic_texture_channel", "2"}});
        }
    }
    return file.as_resource("StandardMaterial3D", fields);
}

std::string ModelResources::write(const std::string& name, std::string_view content) {
    if (written_.insert(name).second) files_.write(name, content);
    return folder_ + "/" + name;
}

std::string ModelResources::once(const LoadedModel& loaded, std::string_view kind,
                                 const std::function<std::string()>& content) {
    const std::string name =
        file_stem(fmt::format("{}_{}", kind, loaded.file.stem().string()),
                  fmt::format("{} {} {}", kind, project_.resource_path(loaded.file), loaded.node)) +
        ".res";
    return write(name, written_.contains(name) ? "" : content());
}

std::string ModelResources::texture(TextFile& file, const Path& image, std::string_view bytes) {
    std::string path = image.empty() ? "" : project_.resource_path(image);
    // One that is missing would stop the whole scene from loading.
    if (std::error_code error; path.empty() || !std::filesystem::exists(image, error)) {
        Result<Image> pixels = read_model_image(image, bytes);
        if (!pixels) return {};
        const std::string content = texture_resource(shrunk(*std::move(pixels), largest_model_image));
        path = write(file_stem("texture", content) + ".res", content);
    }
    return file.external("Texture2D", path);
}

std::string ModelResources::material(const ModelMaterial& from) {
    if (std::error_code error; !from.resource.empty() && std::filesystem::exists(from.resource, error))
        if (std::string own = project_.resource_path(from.resource); !own.empty()) return own;
    const auto add_texture = [this](TextFile& file, const Path& image, std::string_view bytes, std::string_view) {
        return texture(file, image, bytes);
    };
    const std::string text =
        from.resource_text.empty() ? standard_material(from, add_texture, true) : from.resource_text;
    return write(file_stem("model_" + from.name, text) + ".tres", text);
}

std::string ModelResources::mesh(const LoadedModel& loaded) {
    return once(loaded, "mesh", [&] {
        const Model& model = loaded.model;
        std::vector<GameBatch> batches(std::min(model.materials.size(), max_surfaces));
        for (const ModelPart& part : model.parts) {
            const size_t index = std::min<size_t>(part.material, max_surfaces - 1);
            GameBatch& batch = batches[index];
            const ModelMaterial& look = model.materials[index];
            batch.look.material = Name(look.name);
            // Eight bits are too few for linear light, and Compatibility takes vertex colours as sRGB anyway.
            const bool is_ours = look.resource.empty() && look.resource_text.empty();
            const auto base = static_cast<uint32_t>(batch.vertices.size());
            for (const uint32_t corner : part.indices) batch.indices.push_back(base + corner);
            for (const ModelVertex& vertex : part.vertices) {
                const Color color = is_ours ? glm::convertLinearToSRGB(vertex.color) : vertex.color;
                batch.vertices.push_back({vertex.position, vertex.normal, {}, vertex.uv, color});
                batch.tinted |= vertex.color != Color(1);
            }
        }
        BinaryResource file;
        std::vector<Value> surfaces;
        for (size_t index = 0; index < batches.size(); ++index) {
            if (batches[index].indices.empty()) continue;
            add_tangents(batches[index]);
            surfaces.push_back(mesh_surface(batches[index], batches[index].tinted, {},
                                            file.external("Material", material(model.materials[index]))));
        }
        file.add("ArrayMesh", {{"_surfaces", array_value(surfaces)}});
        return file.finish();
    });
}

std::string ModelResources::shape(const LoadedModel& loaded, bool convex) {
    return once(loaded, convex ? "hull" : "trimesh", [&] {
        BinaryResource file;
        add_shape(file, convex ? hull_of(loaded.model) : triangles_of(loaded.model));
        return file.finish();
    });
}

}  // namespace trowel::godot
