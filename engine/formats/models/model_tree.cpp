#include "engine/formats/models/model_tree.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

glm::vec3 unit_or_up(const Vec3& direction) {
    const double length = glm::length(direction);
    return length > 0 && std::isfinite(length) ? direction / length : unit_axis(up_axis);
}

/// Godot's importer replaces what a node's name may not hold.
bool is_named(std::string_view name, std::string_view wanted) {
    return std::ranges::equal(name, wanted, [](char own, char other) {
        return own == other || (other == '_' && std::string_view(".:@/\"%").find(own) != std::string_view::npos);
    });
}

}  // namespace

Result<std::string> read_model_source(const Path& file, std::vector<Path>& sources) {
    sources.push_back(file);
    return read_text_file(file, limits::model_mebibytes);
}

Status check_model_size(size_t objects, size_t triangles) {
    if (objects > limits::model_objects) return Error{"it has more than " + counted(limits::model_objects, "object")};
    if (triangles > limits::model_triangles)
        return Error{"it has more than " + counted(limits::model_triangles, "triangle")};
    return {};
}

size_t triangle_count(const std::vector<ModelPart>& parts) {
    size_t count = 0;
    for (const ModelPart& part : parts) count += part.indices.size() / 3;
    return count;
}

void shade_flat(ModelPart& part) {
    std::vector<ModelVertex> vertices;
    vertices.reserve(part.indices.size());
    for (uint32_t& index : part.indices) {
        vertices.push_back(part.vertices[index]);
        index = static_cast<uint32_t>(vertices.size() - 1);
        if (index % 3 != 2) continue;
        ModelVertex* const corners = &vertices[index - 2];
        corners[0].normal = corners[1].normal = corners[2].normal = unit_or_up(
            glm::cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position));
    }
    part.vertices = std::move(vertices);
}

void transform_part(ModelPart& part, const Transform& transform) {
    const Mat3 for_normals = glm::transpose(glm::inverse(transform.linear));
    for (ModelVertex& vertex : part.vertices) {
        vertex.position = transform(vertex.position);
        vertex.normal = unit_or_up(for_normals * Vec3(vertex.normal));
    }
    if (glm::determinant(transform.linear) < 0)
        for (size_t k = 0; k < part.indices.size(); k += 3) std::swap(part.indices[k + 1], part.indices[k + 2]);
}

Result<Model> flatten(ModelTree tree, std::string_view only) {
    std::vector<ModelObject>& objects = tree.objects;
    size_t top = 0;
    while (!only.empty() && !is_named(objects[top].name, only))
        if (++top == objects.size()) return Error{fmt::format("it has no node named \"{}\"", only)};
    objects[0].transform = {};
    for (size_t k = 1; k < objects.size(); ++k) {
        ModelObject& object = objects[k];
        object.transform = objects[object.parent].transform * object.transform;
        if (k == top) object.transform.translation = Vec3(0);
    }

    Model model{.scripted = tree.scripted, .left_out = std::move(tree.left_out)};
    std::vector<std::optional<uint32_t>> kept(tree.materials.size());
    for (size_t k = 0; k < objects.size(); ++k) {
        ModelObject& object = objects[k];
        object.visible = k == top || (k > top && object.visible && objects[object.parent].visible);
        for (ModelPart& part : object.parts) {
            if (!object.visible || part.indices.empty()) continue;
            transform_part(part, object.transform);
            for (const ModelVertex& vertex : part.vertices) {
                if (!glm::all(glm::lessThan(glm::abs(vertex.position), glm::vec3(1e9f))) ||
                    !std::isfinite(vertex.uv.x + vertex.uv.y))
                    return Error{fmt::format("a vertex{} is not a number, or absurdly far out",
                                             object.name.empty() ? "" : " of \"" + object.name + '"')};
            }
            for (const uint32_t index : part.indices) model.bounds.add(Vec3(part.vertices[index].position));
            if (!kept[part.material]) {
                kept[part.material] = static_cast<uint32_t>(model.materials.size());
                model.materials.push_back(std::move(tree.materials[part.material]));
            }
            part.material = *kept[part.material];
            part.node = object.name;
            model.parts.push_back(std::move(part));
        }
    }
    return model;
}

}  // namespace trowel
