#include "engine/export/godot/array_mesh.h"

#include <algorithm>
#include <cstring>

namespace trowel::godot {
namespace {

// Bits of Mesh.ArrayFormat.
constexpr int64_t has_position_normal_tangent = 0x7, has_color = 0x8, has_uv = 0x10, has_uv2 = 0x20,
                  has_indices = 0x1000, current_layout = int64_t{1} << 35;
constexpr int primitive_triangles = 3;

/// A unit vector folded onto a square from 0 to 1.
glm::vec2 octahedral(glm::vec3 unit) {
    unit /= std::abs(unit.x) + std::abs(unit.y) + std::abs(unit.z);
    glm::vec2 folded(unit);
    if (unit.z < 0)
        folded = {(1 - std::abs(unit.y)) * (unit.x < 0 ? -1 : 1), (1 - std::abs(unit.x)) * (unit.y < 0 ? -1 : 1)};
    return folded * 0.5f + 0.5f;
}

glm::u16vec2 in_16_bits(const glm::vec2& fraction) {
    return glm::clamp(fraction, 0.0f, 1.0f) * 65535.0f;
}

glm::u16vec2 packed_tangent(const glm::vec4& tangent) {
    glm::vec2 folded = octahedral(tangent);
    folded.y = std::max(folded.y, 1.0f / 32767) / 2 + 0.5f;
    if (tangent.w < 0) folded.y = 1 - folded.y;
    // Godot gives this one pair another meaning; its twin is the same direction.
    const glm::u16vec2 packed = in_16_bits(folded);
    return packed == glm::u16vec2(0, 65535) ? glm::u16vec2(65535) : packed;
}

template <class T>
void write_at(char*& at, const T& value) {
    std::memcpy(at, &value, sizeof value);
    at += sizeof value;
}

Value vertex_data(const GameBatch& batch) {
    std::string data(batch.vertices.size() * (sizeof(glm::vec3) + 2 * sizeof(glm::u16vec2)), 0);
    char* at = data.data();
    for (const GameVertex& vertex : batch.vertices) write_at(at, vertex.position);
    for (const GameVertex& vertex : batch.vertices) {
        write_at(at, in_16_bits(octahedral(vertex.normal)));
        write_at(at, packed_tangent(vertex.tangent));
    }
    return packed_value(data);
}

Value attribute_data(const GameBatch& batch, bool with_color, bool with_alpha, std::span<const glm::vec2> uv2) {
    std::string data(batch.vertices.size() * (with_color * sizeof(glm::u8vec4) + sizeof(glm::vec2)) + uv2.size_bytes(),
                     0);
    char* at = data.data();
    for (size_t index = 0; index < batch.vertices.size(); ++index) {
        const GameVertex& vertex = batch.vertices[index];
        if (with_color) {
            const Color color(glm::vec3(vertex.color), with_alpha ? vertex.color.a : 1);
            write_at(at, glm::u8vec4(glm::clamp(color, 0.0f, 1.0f) * 255.0f + 0.5f));
        }
        write_at(at, vertex.uv);
        if (!uv2.empty()) write_at(at, uv2[index]);
    }
    return packed_value(data);
}

/// Godot's front faces are clockwise.
template <class Index>
Value index_data(const GameBatch& batch) {
    std::vector<Index> indices(batch.indices.begin(), batch.indices.end());
    for (size_t at = 0; at < indices.size(); at += 3) std::swap(indices[at + 1], indices[at + 2]);
    return packed_value(bytes_of(indices));
}

}  // namespace

Value mesh_surface(const GameBatch& batch, bool is_shader, std::span<const glm::vec2> uv2, Value material) {
    // Alpha is a blend weight, which a standard material would take for opacity.
    const bool with_alpha = is_shader || batch.look.terrain || !batch.look.blend.material.empty();
    const bool with_color = with_alpha || batch.tinted;
    Box bounds;
    for (const GameVertex& vertex : batch.vertices) bounds.add(vertex.position);
    const int64_t format = has_position_normal_tangent | has_uv | has_indices | current_layout |
                           (with_color ? has_color : 0) | (uv2.empty() ? 0 : has_uv2);
    return dictionary_value({
        {"format", integer_value(format)},
        {"primitive", integer_value(primitive_triangles)},
        {"vertex_count", integer_value(std::ssize(batch.vertices))},
        {"vertex_data", vertex_data(batch)},
        {"attribute_data", attribute_data(batch, with_color, with_alpha, uv2)},
        {"index_count", integer_value(std::ssize(batch.indices))},
        {"index_data", batch.vertices.size() <= 65536 ? index_data<uint16_t>(batch) : index_data<uint32_t>(batch)},
        {"aabb", box_value(bounds)},
        {"material", std::move(material)},
        {"name", string_value(batch.look.material.str())},
    });
}

Value add_array_mesh(BinaryResource& file, std::span<const GameBatch> batches, LightmapUvs second, const Level& level,
                     Materials& materials) {
    second.uvs.resize(batches.size());
    std::vector<Value> surfaces(batches.size());
    for (size_t at = 0; at < batches.size(); ++at)
        surfaces[at] = mesh_surface(batches[at], level.materials.at(batches[at].look.material).is_shader,
                                    second.uvs[at], file.external("Material", materials.path_of(batches[at].look)));
    return file.add("ArrayMesh",
                    {{"_surfaces", array_value(surfaces)}, {"lightmap_size_hint", size_value(second.size)}});
}

}  // namespace trowel::godot
