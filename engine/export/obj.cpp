#include "engine/export/obj.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <map>

#include "engine/core/parallel.h"

namespace trowel {
namespace {

/// The format has no quoting: a line break would start a statement, and a backslash would join the next one on.
std::string one_line(std::string text) {
    for (char& letter : text) {
        if (static_cast<unsigned char>(letter) < ' ') letter = '_';
        if (letter == '\\') letter = '/';
    }
    return text.empty() ? "unnamed" : text;
}

/// `first` is the number that the batch's first vertex gets in the file.
std::string batch_text(const GameBatch& batch, Name material, size_t first) {
    fmt::memory_buffer text;
    const fmt::appender out(text);
    for (const GameVertex& vertex : batch.vertices) {
        const glm::vec3 at = vertex.position + 0.0f, normal = vertex.normal + 0.0f;  // Adding turns -0 into 0.
        // OBJ counts v from the bottom of the image.
        fmt::format_to(out, FMT_COMPILE("v {} {} {}\nvt {} {}\nvn {} {} {}\n"), at.x, at.y, at.z, vertex.uv.x + 0.0f,
                       1 - vertex.uv.y, normal.x, normal.y, normal.z);
    }
    fmt::format_to(out, "usemtl {}\n", one_line(material.str()));
    for (size_t at = 0; at < batch.indices.size(); at += 3) {
        const size_t a = first + batch.indices[at], b = first + batch.indices[at + 1],
                     c = first + batch.indices[at + 2];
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
            text +=
                fmt::format("{} {}{}\n", key, placement, one_line(std::filesystem::proximate(image, folder, error)));
    return text + "\n";
}

}  // namespace

Status export_obj(const PlainScene& scene, const Path& file) {
    const Path library = Path(file).replace_extension(".mtl");
    std::string text = fmt::format("mtllib {}\n", one_line(library.filename()));
    std::map<Name, Name> used;
    size_t next_vertex = 1;
    for (const PlainObject& object : scene.objects) {
        if (object.batches.empty()) continue;
        std::vector<size_t> firsts;
        for (const GameBatch& batch : object.batches) {
            firsts.push_back(std::exchange(next_vertex, next_vertex + batch.vertices.size()));
            used.emplace(scene.name_of(batch.look.material), batch.look.material);
        }
        std::vector<std::string> parts(firsts.size());
        parallel_for(parts.size(), 1, [&](size_t at) {
            parts[at] = batch_text(object.batches[at], scene.name_of(object.batches[at].look.material), firsts[at]);
        });
        text += fmt::format("o {}\n", one_line(object.name));
        for (std::string& part : parts) text += std::exchange(part, {});
    }
    std::string materials;
    const Path folder = file.has_parent_path() ? file.parent_path() : ".";
    for (const auto& [name, key] : used) materials += material_text(name, scene.materials.at(key), folder);
    if (Status written = write_file(file, text); !written) return written;
    return write_file(library, materials);
}

}  // namespace trowel
