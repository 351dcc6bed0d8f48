#include "engine/export/obj.h"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include <map>

#include "engine/core/parallel.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

/// The format has no instances, and this many make about a gigabyte of text.
constexpr size_t max_copied_triangles = 4000000;

/// The format has no quoting: a line break would start a statement, and a backslash would join the next one on.
std::string one_line(std::string text) {
    for (char& letter : text) {
        if (static_cast<unsigned char>(letter) < ' ') letter = '_';
        if (letter == '\\') letter = '/';
    }
    return text.empty() ? "unnamed" : text;
}

/// A batch in its place.
struct ObjBatch {
    const GameBatch* batch;
    const Transform* transform;  ///< Null for one that is in the world already.
    size_t first_vertex;         ///< Its number in the file.
};

std::string batch_text(const ObjBatch& placed, const PlainScene& scene) {
    const GameBatch& batch = *placed.batch;
    const Name material = scene.name_of(batch.look.material);
    const bool has_colors = batch.tinted && scene.materials.at(batch.look.material).vertex_colors;
    const Transform transform = placed.transform ? *placed.transform : Transform();
    const Mat3 for_normals = glm::transpose(glm::inverse(transform.linear));
    const size_t first = placed.first_vertex, mirrored = glm::determinant(transform.linear) < 0;
    fmt::memory_buffer text;
    const fmt::appender out(text);
    for (const GameVertex& vertex : batch.vertices) {
        glm::vec3 at = vertex.position, normal = vertex.normal;
        if (placed.transform) {
            at = transform(at);
            normal = glm::normalize(for_normals * Vec3(normal));
        }
        // Adding turns -0 into 0.
        fmt::format_to(out, FMT_COMPILE("v {} {} {}"), at.x + 0.0f, at.y + 0.0f, at.z + 0.0f);
        if (has_colors) {
            const glm::vec3 color = glm::convertLinearToSRGB(glm::vec3(vertex.color));
            fmt::format_to(out, " {:.3f} {:.3f} {:.3f}", color.r, color.g, color.b);
        }
        // OBJ counts v from the bottom of the image.
        fmt::format_to(out, FMT_COMPILE("\nvt {} {}\nvn {} {} {}\n"), vertex.uv.x + 0.0f, 1 - vertex.uv.y,
                       normal.x + 0.0f, normal.y + 0.0f, normal.z + 0.0f);
    }
    fmt::format_to(out, "usemtl {}\n", one_line(material.str()));
    for (size_t at = 0; at < batch.indices.size(); at += 3) {
        const size_t a = first + batch.indices[at], b = first + batch.indices[at + 1 + mirrored],
                     c = first + batch.indices[at + 2 - mirrored];
        fmt::format_to(out, FMT_COMPILE("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n"), a, b, c);
    }
    return fmt::to_string(text);
}

std::string material_text(Name name, const Material& material, const Path& folder) {
    std::string text = fmt::format("newmtl {}\nKd {} {} {}\nKs 0 0 0\n", one_line(name.str()), material.albedo.r,
                                   material.albedo.g, material.albedo.b);
    if (material.transparency == Transparency::blended) text += fmt::format("d {}\n", material.albedo.a);
    std::string placement;
    if (material.uv_scale != Vec2(1) || material.uv_offset != Vec2(0))
        placement = fmt::format("-s {} {} 1 -o {} {} 0 ", material.uv_scale.x, material.uv_scale.y,
                                material.uv_offset.x, 1 - material.uv_scale.y - material.uv_offset.y);
    for (const auto& [key, image] : {std::pair("map_Kd", material.albedo_image), {"map_Ke", material.emission_image}})
        if (std::error_code error; !image.empty())
            text += fmt::format("{} {}{}\n", key, placement,
                                one_line(std::filesystem::proximate(image, folder, error).generic_string()));
    return text + "\n";
}

}  // namespace

Status export_obj(const PlainScene& scene, const Path& file) {
    size_t copied = 0;
    for (const PlainScene::Placed& placed : scene.placed)
        for (const PlainScene::Copy& copy : placed.copies)
            for (const GameBatch& batch : scene.models[copy.model].batches) copied += batch.indices.size() / 3;
    if (copied > max_copied_triangles)
        return Error{
            fmt::format("{}: an .obj holds {} of placed models at most. Write a .glb, which has each model once",
                        file.string(), counted(max_copied_triangles, "triangle"))};

    const Path library = Path(file).replace_extension(".mtl");
    std::string text = fmt::format("mtllib {}\n", one_line(library.filename().string()));
    std::map<Name, Name> used;
    size_t next_vertex = 1;
    std::vector<ObjBatch> pending;
    const auto take = [&](const PlainObject& object, const Transform* transform) {
        for (const GameBatch& batch : object.batches) {
            pending.push_back({&batch, transform, std::exchange(next_vertex, next_vertex + batch.vertices.size())});
            used.emplace(scene.name_of(batch.look.material), batch.look.material);
        }
    };
    const auto finish_object = [&](const std::string& name) {
        std::vector<std::string> parts(pending.size());
        parallel_for(parts.size(), 1, [&](size_t at) { parts[at] = batch_text(pending[at], scene); });
        if (!parts.empty()) text += fmt::format("o {}\n", one_line(name));
        for (std::string& part : parts) text += std::exchange(part, {});
        pending.clear();
    };
    for (const PlainObject& object : scene.objects) {
        take(object, nullptr);
        finish_object(object.name);
    }
    for (const PlainScene::Placed& placed : scene.placed) {
        for (const PlainScene::Copy& copy : placed.copies) take(scene.models[copy.model], &copy.transform);
        finish_object(placed.name);
    }

    std::string materials;
    const Path folder = file.has_parent_path() ? file.parent_path() : ".";
    for (const auto& [name, key] : used) {
        Material material = scene.materials.at(key);
        for (Path* image : {&material.albedo_image, &material.emission_image}) {
            const auto inner = scene.inner_images.find(*image);
            if (inner == scene.inner_images.end()) continue;
            *image = folder / fmt::format("{}_{}", file.stem().string(), inner->first.string());
            if (Status written = write_file(*image, inner->second); !written) return written;
        }
        materials += material_text(name, material, folder);
    }
    if (Status written = write_file(file, text); !written) return written;
    return write_file(library, materials);
}

}  // namespace trowel
