#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/models/model_tree.h"
#include "engine/geometry/triangulate.h"

namespace trowel {
namespace {

Path beside(const Path& file, std::string name) {
    std::ranges::replace(name, '\\', '/');
    return in_any_case((file.parent_path() / as_utf8(trim(name))).lexically_normal());
}

/// The library takes the spaces in the names of materials and their files to part several, so these are read here.
struct MaterialUses {
    std::vector<std::string> files;
    std::map<std::string, uint32_t, std::less<>> numbers = {{"", 0}};  ///< By name.
    std::vector<uint32_t> by_face;
};

/// One that no file defines keeps its name, and is white.
std::vector<ModelMaterial> read_materials(const Path& model, const MaterialUses& uses, std::vector<Path>& sources) {
    std::vector<ModelMaterial> materials(uses.numbers.size());
    for (const auto& [name, number] : uses.numbers) materials[number].name = name;
    for (const std::string& name : uses.files) {
        const Path file = beside(model, name);
        const Result<std::string> text = read_model_source(file, sources);
        if (!text) continue;
        std::stringstream stream;
        for (const std::string_view whole : split(*text, "\r\n")) {
            const std::string_view line = trim(whole), key = line.substr(0, line.find_first_of(" \t"));
            if (key == "newmtl") {
                const auto used = uses.numbers.find(as_utf8(trim(line.substr(key.size()))));
                stream << fmt::format("newmtl {}\n", used == uses.numbers.end() ? 0 : used->second);
            } else {
                stream << line << '\n';
            }
        }
        std::map<std::string, int> by_name;
        std::vector<tinyobj::material_t> defined;
        std::string warning, error;
        tinyobj::LoadMtl(&by_name, &defined, &stream, &warning, &error);
        for (const tinyobj::material_t& from : defined) {
            const auto number = static_cast<size_t>(parse_number(from.name).value_or(0));
            if (number == 0) continue;
            ModelMaterial& material = materials.at(number);
            material.albedo = Color(glm::make_vec3(from.diffuse), from.dissolve);
            material.blended = from.dissolve < 0.99f;
            material.cut_out = !material.blended && !from.alpha_texname.empty();
            if (from.diffuse_texname.empty()) continue;
            material.image = beside(file, from.diffuse_texname);
            // The library makes up a grey for an image that comes without a colour. Godot leaves it white.
            if (glm::vec3(material.albedo) == glm::vec3(0.6f)) material.albedo = Color(1, 1, 1, from.dissolve);
        }
    }
    return materials;
}

/// The text for the library, which would read a word that is no number as 0.
Result<std::string> checked(std::string_view text, MaterialUses& uses) {
    uint32_t material = 0;
    size_t triangles = 0;
    std::string result;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view whole = {text.begin(), std::ranges::find_if(text, is_line_end)};
        text.remove_prefix(std::min(whole.size() + 1 + text.substr(whole.size()).starts_with("\r\n"), text.size()));
        const std::string_view line = trim(whole);
        const std::string_view key = line.substr(0, line.find_first_of(" \t"));
        std::string_view name = trim(line.substr(key.size()));
        if (key == "usemtl") material = uses.numbers.try_emplace(as_utf8(name), uses.numbers.size()).first->second;
        if (uses.numbers.size() > limits::model_objects)
            return Error{"it has more than " + counted(limits::model_objects, "material")};
        while (key == "mtllib" && !name.empty()) {
            size_t end = 0;
            while (end < name.size() && !is_word(name.substr(end, 5), ".mtl ")) ++end;
            end = std::min(end + 4, name.size());
            if (std::ranges::count(uses.files, name.substr(0, end)) == 0) uses.files.emplace_back(name.substr(0, end));
            if (uses.files.size() > limits::obj_material_files)
                return Error{"it names more than " + counted(limits::obj_material_files, ".mtl file")};
            name = trim(name.substr(end));
        }
        const std::string_view data = key == "f" || key.starts_with('v') ? line.substr(0, line.find('#')) : line;
        if (key == "v" || key == "vn" || key == "vt") {
            const std::vector<std::string_view> words = split(data.substr(key.size()), " \t");
            if (words.size() < (key == "vt" ? 1 : 3) ||
                !std::ranges::all_of(words, [](std::string_view word) { return parse_number(word).has_value(); }))
                return Error{fmt::format("line {}: \"{}\" should be followed by numbers such as 1.5", number, key)};
        }
        if (key == "f") {
            const size_t corners = split(data, " \t").size() - 1;
            if (corners < 3) return Error{fmt::format("line {}: a face needs three corners", number)};
            if (const Status fits = check_model_size(0, triangles += corners - 2); !fits) return fits.error();
            uses.by_face.push_back(material);
        }
        result.append(key == "usemtl" || key == "mtllib" ? "" : trim(data)) += '\n';
    }
    return result;
}

Result<ModelObject> convert(const tinyobj::shape_t& shape, const tinyobj::attrib_t& data,
                            std::span<const uint32_t> materials) {
    ModelObject object{.name = as_utf8(shape.name)};
    std::map<uint32_t, size_t> part_of;
    std::map<std::tuple<uint32_t, int, int, int, size_t>, uint32_t> shared;
    std::vector<uint32_t> triangles, corners;
    Polygons outline;
    const tinyobj::index_t* index = shape.mesh.indices.data();
    for (size_t face = 0; face < shape.mesh.num_face_vertices.size(); ++face) {
        const uint32_t material = materials[face];
        const auto [slot, is_new_part] = part_of.try_emplace(material, object.parts.size());
        if (is_new_part) object.parts.push_back({.material = material});
        ModelPart& part = object.parts[slot->second];
        const std::span<const tinyobj::index_t> own(index, shape.mesh.num_face_vertices[face]);
        index += own.size();
        outline.vertices.clear();
        outline.indices.clear();
        for (const tinyobj::index_t& corner : own) {
            if (corner.vertex_index < 0 || corner.vertex_index >= std::ssize(data.vertices) / 3 ||
                corner.normal_index >= std::ssize(data.normals) / 3 ||
                corner.texcoord_index >= std::ssize(data.texcoords) / 2)
                return Error{fmt::format("face {} of \"{}\" uses a vertex that is not there", face + 1, shape.name)};
            outline.indices.push_back(static_cast<uint32_t>(outline.vertices.size()));
            // In millimetres, since what counts as having no area is meant for map units.
            outline.vertices.push_back(Vec3(glm::make_vec3(&data.vertices[3 * corner.vertex_index])) * 1000.0);
        }
        const Face whole{.count = static_cast<uint32_t>(own.size())};
        const Vec3 area = own.size() < 3 ? Vec3(0) : outline.area_normal(whole);
        if (!has_area(area)) continue;

        corners.clear();
        const size_t group = shape.mesh.smoothing_group_ids[face];
        for (const tinyobj::index_t& corner : own) {
            // Without normals, only the faces of one smoothing group share vertices.
            const bool has_normal = corner.normal_index >= 0;
            const auto [entry, is_new] =
                shared.try_emplace({material, corner.vertex_index, corner.texcoord_index, corner.normal_index,
                                    has_normal  ? 0
                                    : group > 0 ? group
                                                : ~face},
                                   part.vertices.size());
            corners.push_back(entry->second);
            if (is_new) {
                ModelVertex& vertex = part.vertices.emplace_back();
                vertex.position = glm::make_vec3(&data.vertices[3 * corner.vertex_index]);
                vertex.normal = has_normal ? glm::make_vec3(&data.normals[3 * corner.normal_index]) : glm::vec3(0);
                vertex.color =
                    Color(glm::convertSRGBToLinear(glm::make_vec3(&data.colors[3 * corner.vertex_index])), 1);
                if (const int uv = corner.texcoord_index; uv >= 0)
                    vertex.uv = {data.texcoords[2 * uv], 1 - data.texcoords[2 * uv + 1]};
            }
            if (!has_normal) part.vertices[entry->second].normal += area;
        }
        triangles.clear();
        triangulate(outline, whole, glm::normalize(area), 0, triangles);
        for (const uint32_t corner : triangles) part.indices.push_back(corners[corner]);
        part.polygons.push_back(static_cast<uint8_t>(triangles.size() / 3));
    }
    return object;
}

struct ObjFile {
    tinyobj::attrib_t data;
    std::vector<tinyobj::shape_t> shapes;
    MaterialUses uses;
};

Error failure(const Path& file, std::string_view cause) {
    return {fmt::format("{}: {}", file.string(), cause)};
}

Result<ObjFile> parse(const Path& file, std::vector<Path>& sources) {
    Result<std::string> text = read_model_source(file, sources);
    if (!text) return text.error();
    ObjFile obj;
    if (text = checked(*text, obj.uses); !text) return failure(file, text.error().message);
    std::istringstream stream(*std::move(text));
    std::vector<tinyobj::material_t> materials;
    std::string warning, error;
    if (!tinyobj::LoadObj(&obj.data, &obj.shapes, &materials, &warning, &error, &stream, nullptr, false))
        return failure(file, trim(error));

    size_t faces = 0;
    for (const tinyobj::shape_t& shape : obj.shapes) {
        faces += shape.mesh.num_face_vertices.size();
        size_t corners = 0;
        for (const size_t count : shape.mesh.num_face_vertices) corners += count;
        if (corners != shape.mesh.indices.size()) return failure(file, "a face has more than 255 corners");
    }
    if (faces != obj.uses.by_face.size()) return failure(file, "a face cannot be read");
    if (const Status fits = check_model_size(obj.shapes.size(), 0); !fits) return failure(file, fits.error().message);
    return obj;
}

}  // namespace

Status read_obj_polygons(const Path& file, Polygons& faces, std::vector<std::array<uint32_t, 2>>& lines) {
    std::vector<Path> sources;
    const Result<ObjFile> obj = parse(file, sources);
    if (!obj) return obj.error();
    for (size_t at = 0; at < obj->data.vertices.size(); at += 3)
        faces.vertices.emplace_back(glm::make_vec3(&obj->data.vertices[at]));
    const auto take = [&](std::span<const tinyobj::index_t> rest, const auto& counts, const auto& add) {
        for (const size_t count : counts) {
            std::vector<uint32_t> corners;
            for (const tinyobj::index_t& corner : rest.first(count)) corners.push_back(corner.vertex_index);
            if (std::ranges::any_of(corners, [&](uint32_t corner) { return corner >= faces.vertices.size(); }))
                return false;
            add(corners);
            rest = rest.subspan(count);
        }
        return true;
    };
    const auto add_lines = [&](std::span<const uint32_t> corners) {
        for (size_t k = 1; k < corners.size(); ++k) lines.push_back({corners[k - 1], corners[k]});
    };
    for (const tinyobj::shape_t& shape : obj->shapes)
        if (!take(shape.mesh.indices, shape.mesh.num_face_vertices,
                  [&](const auto& corners) { faces.add_face({}, corners); }) ||
            !take(shape.lines.indices, shape.lines.num_line_vertices, add_lines))
            return failure(file, fmt::format("a face or line of \"{}\" uses a vertex that is not there", shape.name));
    return {};
}

Result<ModelTree> read_obj(const Path& file, std::vector<Path>& sources) {
    Result<ObjFile> obj = parse(file, sources);
    if (!obj) return obj.error();
    if (std::ranges::all_of(obj->shapes, [](const tinyobj::shape_t& shape) { return shape.mesh.indices.empty(); }))
        return failure(file, "there are no faces in it");
    ModelTree tree{.materials = read_materials(file, obj->uses, sources)};
    std::span<const uint32_t> materials = obj->uses.by_face;
    for (const tinyobj::shape_t& shape : obj->shapes) {
        Result<ModelObject> object = convert(shape, obj->data, materials);
        materials = materials.subspan(shape.mesh.num_face_vertices.size());
        if (!object) return failure(file, object.error().message);
        tree.objects.push_back(*std::move(object));
    }
    return tree;
}

}  // namespace trowel
