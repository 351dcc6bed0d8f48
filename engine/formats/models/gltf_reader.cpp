#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tiny_gltf.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/json_check.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/models/model_tree.h"

namespace trowel {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
    throw std::runtime_error(cause);
}

template <class T>
const T& item(const std::vector<T>& list, int index, std::string_view what) {
    if (index < 0 || static_cast<size_t>(index) >= list.size()) refuse(fmt::format("there is no {} {}", what, index));
    return list[index];
}

std::string without_escapes(std::string_view uri) {
    std::string text;
    for (size_t at = 0; at < uri.size(); ++at) {
        uint8_t code = 0;
        const char* digits = uri.data() + at + 1;
        const bool escaped =
            uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += escaped ? static_cast<char>(code) : uri[at];
        at += escaped ? 2 : 0;
    }
    return text;
}

template <class T>
double component(const unsigned char* bytes, bool normalized) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return normalized ? std::max(value / double{std::numeric_limits<T>::max()}, -1.0) : value;
}

Transform affine(const double* columns) {
    const glm::dmat4 matrix = glm::make_mat4(columns);
    return {Mat3(matrix), Vec3(matrix[3])};
}

Transform transform_of(const tinygltf::Node& node) {
    if (node.matrix.size() == 16) return affine(node.matrix.data());
    Transform transform;
    if (const std::vector<double>& q = node.rotation; q.size() == 4)
        transform.linear = glm::mat3_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])));
    for (int axis = 0; axis < 3 && node.scale.size() == 3; ++axis) transform.linear[axis] *= node.scale[axis];
    if (node.translation.size() == 3) transform.translation = glm::make_vec3(node.translation.data());
    return transform;
}

/// Godot's importer turns objects whose names end like this into collision and the like.
bool is_drawn(std::string_view name) {
    const std::string lower = fold_case(name.substr(0, name.find_last_not_of("0123456789._ ") + 1));
    for (const std::string hint : {"colonly", "convcolonly", "navmesh", "occonly", "noimp"})
        if (lower.ends_with("-" + hint) || lower.ends_with("_" + hint)) return false;
    return true;
}

class Reader {
public:
    Reader(const tinygltf::Model& file, Path folder) : file_(file), folder_(std::move(folder)) {}

    ModelTree read() {
        for (const std::string& extension : file_.extensionsRequired)
            if (extension == "KHR_draco_mesh_compression" || extension.ends_with("_meshopt_compression"))
                refuse(fmt::format("it is compressed with {}; export it without compression", extension));
        for (const tinygltf::Material& material : file_.materials) tree_.materials.push_back(convert(material));
        tree_.materials.emplace_back();

        std::vector<std::pair<int, size_t>> queue;  // A node, and its parent among the objects.
        if (!file_.scenes.empty())
            for (const int node : item(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes)
                queue.emplace_back(node, 0);
        std::vector<Transform> in_root(1);
        std::vector<size_t> object_of(file_.nodes.size());
        for (size_t next = 0; next < queue.size(); ++next) {
            const auto [index, parent] = queue[next];
            const tinygltf::Node& node = item(file_.nodes, index, "node");
            if (std::exchange(object_of[index], next + 1) != 0)
                refuse(fmt::format("node {} has two parents, or contains itself", index));
            tree_.objects.push_back({node.name, parent, transform_of(node)});
            in_root.push_back(in_root[parent] * tree_.objects.back().transform);
            for (const int child : node.children) queue.emplace_back(child, next + 1);
        }
        grow(0);
        for (size_t next = 0; next < queue.size(); ++next) {
            const tinygltf::Node& node = file_.nodes[queue[next].first];
            if (node.mesh < 0 || !is_drawn(node.name)) continue;
            std::vector<Transform> joints;
            if (node.skin >= 0) {
                // Joints place a skin by themselves, so its own node's transform is taken back out.
                const tinygltf::Skin& skin = item(file_.skins, node.skin, "skin");
                const Mat3 back = glm::inverse(in_root[next + 1].linear);
                const std::vector<double> binds = numbers(skin.inverseBindMatrices, 16, skin.joints.size());
                count_numbers(16 * skin.joints.size());
                for (const int joint : skin.joints) {
                    joints.push_back(Transform{back, back * -in_root[next + 1].translation} *
                                     in_root[item(object_of, joint, "node")] *
                                     (binds.empty() ? Transform() : affine(&binds[16 * joints.size()])));
                }
            }
            const std::vector<tinygltf::Primitive>& primitives = item(file_.meshes, node.mesh, "mesh").primitives;
            count_numbers(sizeof(ModelPart) * primitives.size());
            for (const tinygltf::Primitive& primitive : primitives)
                if (primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION"))
                    tree_.objects[next + 1].parts.push_back(convert(primitive, joints));
        }
        return std::move(tree_);
    }

private:
    void grow(size_t triangles) {
        if (const Status fits = check_model_size(tree_.objects.size(), triangles_ += triangles); !fits)
            refuse(fits.error().message);
    }

    /// Many nodes can use one mesh or skin, and each is worked out anew.
    void count_numbers(size_t count) {
        if (numbers_ += count; numbers_ > limits::gltf_numbers)
            refuse("its meshes and skins take more than " + counted(limits::gltf_numbers, "number"));
    }

    std::span<const unsigned char> view(int index) const {
        const tinygltf::BufferView& view = item(file_.bufferViews, index, "buffer view");
        const std::span<const unsigned char> all = item(file_.buffers, view.buffer, "buffer").data;
        if (view.byteOffset > all.size() || view.byteLength > all.size() - view.byteOffset)
            refuse(fmt::format("buffer view {} reaches past the end of its buffer", index));
        return all.subspan(view.byteOffset, view.byteLength);
    }

    std::vector<double> unpack(int view_index, size_t offset, size_t count, size_t width, int type,
                               bool normalized) const {
        constexpr std::array readers = {component<int8_t>,   component<uint8_t>, component<int16_t>,
                                        component<uint16_t>, component<int32_t>, component<uint32_t>,
                                        component<float>};
        const auto kind = static_cast<size_t>(type - TINYGLTF_COMPONENT_TYPE_BYTE);
        if (kind >= readers.size()) refuse(fmt::format("{} is not a component type", type));
        const std::span<const unsigned char> bytes = view(view_index);
        const size_t size = tinygltf::GetComponentSizeInBytes(type);
        const size_t stride = std::max(file_.bufferViews[view_index].byteStride, size * width);
        if (count > bytes.size() || offset > bytes.size() ||
            (count > 0 && offset + (count - 1) * stride + size * width > bytes.size()))
            refuse(fmt::format("an accessor reaches past the end of buffer view {}", view_index));
        std::vector<double> values(count * width);
        for (size_t k = 0; k < values.size(); ++k)
            values[k] = readers[kind](&bytes[offset + k / width * stride + k % width * size],
                                      normalized && type != TINYGLTF_COMPONENT_TYPE_FLOAT);
        return values;
    }

    /// The elements of an accessor, `width` numbers each, of which there must be `least`. None for no accessor.
    std::vector<double> numbers(int index, size_t width, size_t least) {
        if (index == -1) return {};
        const tinygltf::Accessor& accessor = item(file_.accessors, index, "accessor");
        if (accessor.count > 3 * limits::model_triangles)
            refuse(check_model_size(0, limits::model_triangles + 1).error().message);
        if (tinygltf::GetNumComponentsInType(accessor.type) != static_cast<int>(width) || accessor.count < least)
            refuse(fmt::format("accessor {} has the wrong type or too few elements", index));
        count_numbers(width * (accessor.count + (accessor.sparse.isSparse ? std::max(accessor.sparse.count, 0) : 0)));
        std::vector<double> values = accessor.bufferView < 0
                                         ? std::vector<double>(accessor.count * width)
                                         : unpack(accessor.bufferView, accessor.byteOffset, accessor.count, width,
                                                  accessor.componentType, accessor.normalized);
        if (const auto& sparse = accessor.sparse; sparse.isSparse) {
            const std::vector<double> places = unpack(sparse.indices.bufferView, sparse.indices.byteOffset,
                                                      sparse.count, 1, sparse.indices.componentType, false);
            const std::vector<double> patch = unpack(sparse.values.bufferView, sparse.values.byteOffset, sparse.count,
                                                     width, accessor.componentType, accessor.normalized);
            for (size_t k = 0; k < places.size(); ++k)
                std::copy_n(&patch[k * width], width, &values[below(places[k], accessor.count) * width]);
        }
        return values;
    }

    static uint32_t below(double index, size_t count) {
        if (!(index >= 0 && index < static_cast<double>(count)))
            refuse(fmt::format("index {} is past the end of a list of {}", index, count));
        return static_cast<uint32_t>(index);
    }

    ModelPart convert(const tinygltf::Primitive& primitive, const std::vector<Transform>& joints) {
        const auto accessor = [&](const std::string& name) {
            const auto found = primitive.attributes.find(name);
            return found == primitive.attributes.end() ? -1 : found->second;
        };
        static const tinygltf::TextureInfo untextured;
        const tinygltf::TextureInfo& texture =
            primitive.material < 0
                ? untextured
                : item(file_.materials, primitive.material, "material").pbrMetallicRoughness.baseColorTexture;
        const int painted = accessor("COLOR_0");
        const size_t channels =
            painted >= 0 && item(file_.accessors, painted, "accessor").type == TINYGLTF_TYPE_VEC3 ? 3 : 4;
        const std::vector<double> positions = numbers(accessor("POSITION"), 3, 0);
        const size_t count = positions.size() / 3;
        grow(count / 3);  // Vertices that no triangle uses take memory all the same.
        const std::vector<double> normals = numbers(accessor("NORMAL"), 3, count),
                                  uvs = numbers(accessor(fmt::format("TEXCOORD_{}", texture.texCoord)), 2, count),
                                  colors = numbers(painted, channels, count),
                                  bones = numbers(joints.empty() ? -1 : accessor("JOINTS_0"), 4, count),
                                  weights = numbers(bones.empty() ? -1 : accessor("WEIGHTS_0"), 4, count);
        const auto shift = [&](const char* key, int axis, double fallback) {
            const auto found = texture.extensions.find("KHR_texture_transform");
            if (found == texture.extensions.end() || !found->second.Has(key)) return fallback;
            const tinygltf::Value& pair = found->second.Get(key);
            return pair.ArrayLen() == 2 ? pair.Get(axis).GetNumberAsDouble() : fallback;
        };
        const Vec2 uv_scale(shift("scale", 0, 1), shift("scale", 1, 1)),
            uv_offset(shift("offset", 0, 0), shift("offset", 1, 0));

        ModelPart part{.material =
                           static_cast<uint32_t>(primitive.material < 0 ? file_.materials.size() : primitive.material)};
        part.vertices.resize(count);
        for (size_t k = 0; k < count; ++k) {
            ModelVertex& vertex = part.vertices[k];
            Transform posed{Mat3(weights.empty() ? 1 : 0)};
            for (size_t at = 4 * k; at < 4 * k + 4 && !weights.empty(); ++at) {
                const Transform& joint = joints[below(weights[at] > 0 ? bones[at] : 0, joints.size())];
                posed = {posed.linear + joint.linear * weights[at],
                         posed.translation + joint.translation * weights[at]};
            }
            vertex.position = posed(glm::make_vec3(&positions[3 * k]));
            if (!normals.empty()) vertex.normal = posed.linear * glm::make_vec3(&normals[3 * k]);
            if (!uvs.empty()) vertex.uv = glm::make_vec2(&uvs[2 * k]) * uv_scale + uv_offset;
            if (!colors.empty()) std::copy_n(&colors[channels * k], channels, &vertex.color.r);
        }

        std::vector<double> order = numbers(primitive.indices, 1, 0);
        if (primitive.indices < 0) {
            order.resize(count);
            std::iota(order.begin(), order.end(), 0);
        }
        const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
        grow(std::max(is_list ? order.size() / 3 : order.size(), count / 3) - count / 3);
        for (size_t k = 2; k < order.size(); k += is_list ? 3 : 1) {
            const size_t odd = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ? k % 2 : 0;
            for (const size_t corner : {primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : k - 2, k - 1 + odd, k - odd})
                part.indices.push_back(below(order[corner], count));
        }
        if (normals.empty()) shade_flat(part);
        return part;
    }

    ModelMap map_of(int texture) {
        const int source = texture < 0 ? -1 : item(file_.textures, texture, "texture").source;
        if (source < 0) return {};
        const tinygltf::Image& image = item(file_.images, source, "image");
        if (!image.uri.empty())
            return {.image = in_any_case((folder_ / without_escapes(image.uri)).lexically_normal())};
        const std::span<const unsigned char> bytes = image.bufferView < 0 ? image.image : view(image.bufferView);
        if (image_bytes_ += bytes.size(); image_bytes_ > limits::model_mebibytes << 20)
            refuse("its materials' images are past the limit of " + mebibytes(limits::model_mebibytes));
        return {.image_bytes = {bytes.begin(), bytes.end()}};
    }

    ModelMaterial convert(const tinygltf::Material& from) {
        const tinygltf::PbrMetallicRoughness& pbr = from.pbrMetallicRoughness;
        ModelMap colors = map_of(pbr.baseColorTexture.index);
        ModelMaterial material{.name = from.name,
                               .image = colors.image,
                               .image_bytes = std::move(colors.image_bytes),
                               .cut_out = from.alphaMode == "MASK",
                               .blended = from.alphaMode == "BLEND",
                               .two_sided = from.doubleSided,
                               .unshaded = from.extensions.contains("KHR_materials_unlit"),
                               .alpha_threshold = static_cast<float>(from.alphaCutoff),
                               .roughness = static_cast<float>(pbr.roughnessFactor),
                               .metallic = static_cast<float>(pbr.metallicFactor)};
        if (pbr.baseColorFactor.size() == 4)
            material.albedo = glm::convertLinearToSRGB(glm::make_vec4(pbr.baseColorFactor.data()));
        if (from.emissiveFactor.size() == 3)
            material.emission = glm::convertLinearToSRGB(glm::make_vec3(from.emissiveFactor.data()));
        if (const int index = pbr.baseColorTexture.index; index >= 0 && file_.textures[index].sampler >= 0)
            material.nearest = item(file_.samplers, file_.textures[index].sampler, "sampler").magFilter ==
                               TINYGLTF_TEXTURE_FILTER_NEAREST;
        for (const auto& [role, texture] : {std::pair(ModelMap::Role::normal, from.normalTexture.index),
                                            {ModelMap::Role::roughness_and_metal, pbr.metallicRoughnessTexture.index},
                                            {ModelMap::Role::emission, from.emissiveTexture.index}}) {
            ModelMap map = map_of(texture);
            map.role = role;
            if (!map.image.empty() || !map.image_bytes.empty()) material.maps.push_back(std::move(map));
        }
        return material;
    }

    const tinygltf::Model& file_;
    Path folder_;
    ModelTree tree_;
    size_t triangles_ = 0, numbers_ = 0, image_bytes_ = 0;
};

/// Images are decoded only when they are drawn. The bytes of a buffer view are taken later, once it has been checked.
bool keep_encoded(tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* bytes,
                  int size, void*) {
    if (image->bufferView < 0 && image->uri.empty()) image->image.assign(bytes, bytes + size);
    return true;
}

/// The library would read whatever a file names, however large, and every image as well.
struct BufferFiles {
    std::vector<Path>& sources;
    size_t bytes = 0;

    static bool exists(const std::string& name, void*) {
        constexpr std::string_view images[] = {".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".dds"};
        std::error_code error;
        return std::ranges::count(images, extension_of(name)) == 0 &&
               std::filesystem::is_regular_file(in_any_case(name), error);
    }
    static bool size(size_t* to, std::string*, const std::string& name, void*) {
        std::error_code error;
        *to = std::filesystem::file_size(in_any_case(name), error);
        return !error;
    }
    static bool read(std::vector<unsigned char>* to, std::string*, const std::string& name, void* self) {
        auto& files = *static_cast<BufferFiles*>(self);
        const Result<std::string> content =
            read_file_up_to(files.sources.emplace_back(in_any_case(name)), limits::model_mebibytes);
        if (!content) refuse(content.error().message);
        if (files.bytes += content->size(); files.bytes > limits::model_mebibytes << 20)
            refuse("its buffers are past the limit of " + mebibytes(limits::model_mebibytes));
        to->assign(content->begin(), content->end());
        return true;
    }

    template <class Callbacks = tinygltf::FsCallbacks>
    Callbacks callbacks() {
        Callbacks all{};
        all.FileExists = exists;
        all.ExpandFilePath = [](const std::string& name, void*) { return name; };
        all.ReadWholeFile = read;
        all.WriteWholeFile = tinygltf::WriteWholeFile;
        if constexpr (requires { all.GetFileSizeInBytes; }) all.GetFileSizeInBytes = size;  // From version 2.8.
        all.user_data = this;
        return all;
    }
};

/// All of a .gltf, or the first chunk of a .glb.
std::string_view json_part(std::string_view content) {
    if (!content.starts_with("glTF")) return content;
    if (content.size() < 20) refuse("it cannot be read as glTF 2.0: it is cut short");
    uint32_t size = 0;
    std::memcpy(&size, &content[12], sizeof size);
    return content.substr(20, size);
}

}  // namespace

Result<ModelTree> read_gltf(const Path& file, std::vector<Path>& sources) {
    const Result<std::string> content = read_model_source(file, sources);
    if (!content) return content.error();
    try {
        if (const Status fits =
                check_json(json_part(*content), {.depth = limits::json_depth, .values = limits::gltf_values});
            !fits)
            refuse("it cannot be read as glTF 2.0: " + fits.error().message);
        tinygltf::TinyGLTF parser;
        BufferFiles files{sources};
        parser.SetFsCallbacks(files.callbacks());
        parser.SetImageLoader(keep_encoded, nullptr);
        tinygltf::Model parsed;
        std::string error, warning;
        const auto size = static_cast<unsigned>(content->size());
        const std::string folder = file.parent_path().string();
        const bool is_read =
            content->starts_with("glTF")
                ? parser.LoadBinaryFromMemory(&parsed, &error, &warning,
                                              reinterpret_cast<const unsigned char*>(content->data()), size, folder)
                : parser.LoadASCIIFromString(&parsed, &error, &warning, content->data(), size, folder);
        if (!is_read)
            refuse("it cannot be read as glTF 2.0: " + error.substr(0, std::min<size_t>(error.find('\n'), 200)));
        return Reader(parsed, file.parent_path()).read();
    } catch (const std::bad_alloc&) {
        return out_of_memory(file.string());
    } catch (const std::exception& error) {
        return Error{fmt::format("{}: {}", file.string(), error.what())};
    }
}

}  // namespace trowel
