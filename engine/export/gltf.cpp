#include "engine/export/gltf.h"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tiny_gltf.h>

#include <cstring>
#include <sstream>

#include "engine/core/text.h"
#include "engine/project/image.h"

namespace trowel {
namespace {

/// The container's lengths have 32 bits, and its JSON needs room too.
constexpr size_t max_buffer_size = 4'000'000'000;
/// Each is a node, which takes some kilobytes to write and far more to import.
constexpr size_t max_copies = 250000;

template <glm::length_t Size, class T>
std::vector<double> numbers(const glm::vec<Size, T>& vector) {
    return {&vector[0], &vector[0] + Size};
}

template <class T>
int append(std::vector<T>& list, T item) {
    list.push_back(std::move(item));
    return static_cast<int>(list.size()) - 1;
}

/// The file's bytes if glTF allows its format, else the same picture as a PNG.
Result<std::string> png_or_jpeg(const Path& file) {
    Result<std::string> bytes = read_file(file);
    if (!bytes || bytes->starts_with("\x89PNG") || bytes->starts_with("\xFF\xD8")) return bytes;
    const Result<Image> image = read_image(file);
    return image ? encode_png(*image) : image.error();
}

class GltfBuilder {
public:
    explicit GltfBuilder(const PlainScene& scene) : scene_(scene) {
        model_.asset.generator = "Trowel";
        model_.buffers.emplace_back();
    }

    Result<std::string> build(const std::string& name) {
        const std::vector<PlainObject>& objects = scene_.objects;
        size_t size = 0;
        for (const PlainObject& object : objects)
            for (const GameBatch& batch : object.batches)
                size += batch.vertices.size() * sizeof(GameVertex) + batch.indices.size() * sizeof(uint32_t);
        data().reserve(size);
        size_t copies = 0;
        for (const PlainScene::Placed& placed : scene_.placed) copies += placed.copies.size();
        if (copies > max_copies)
            return Error{"a .glb holds " + counted(max_copies, "placed model") +
                         " at most. Put some scatter sets in a layer that is omitted from export"};

        tinygltf::Node top;
        top.name = name;
        for (size_t index = 0; index < objects.size(); ++index) {
            const PlainScene::Joint joint =
                scene_.joints.empty() ? PlainScene::Joint{objects[index].name} : scene_.joints[index];
            tinygltf::Node node;
            node.name = joint.name;
            if (joint.parent >= 0) node.translation = numbers(joint.pivot - scene_.joints[joint.parent].pivot);
            node.mesh = add_mesh(objects[index], joint.pivot);
            const int added = append(model_.nodes, std::move(node));
            (joint.parent < 0 ? top : model_.nodes[joint.parent]).children.push_back(added);
        }
        add_placed(top);
        model_.defaultScene = 0;
        model_.scenes.emplace_back().nodes = {append(model_.nodes, std::move(top))};
        if (!status_) return status_.error();
        if (data().size() > max_buffer_size) return Error{"the map is past the 4 GB that a .glb file can hold"};
        if (data().empty()) model_.buffers.clear();

        std::ostringstream stream;
        if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, stream, false, true))
            return Error{"the scene cannot be encoded as glTF"};
        return std::move(stream).str();
    }

private:
    std::vector<unsigned char>& data() { return model_.buffers[0].data; }

    int add_mesh(const PlainObject& object, const glm::vec3& origin) {
        tinygltf::Mesh mesh;
        mesh.name = object.name;
        for (const GameBatch& batch : object.batches) mesh.primitives.push_back(primitive(batch, origin));
        return mesh.primitives.empty() ? -1 : append(model_.meshes, std::move(mesh));
    }

    void add_placed(tinygltf::Node& top) {
        std::vector<int> meshes(scene_.models.size(), -1);
        for (const PlainScene::Placed& placed : scene_.placed) {
            tinygltf::Node group;
            for (const auto& [model, transform] : placed.copies) {
                if (meshes[model] < 0) meshes[model] = add_mesh(scene_.models[model], glm::vec3(0));
                glm::dmat4 matrix(transform.linear);
                matrix[3] = glm::dvec4(transform.translation, 1);
                tinygltf::Node node;
                node.name = scene_.models[model].name + "_" + std::to_string(group.children.size() + 1);
                node.mesh = meshes[model];
                node.matrix.assign(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
                group.children.push_back(append(model_.nodes, std::move(node)));
            }
            top.children.push_back(placed.copies.size() == 1 ? group.children[0]
                                                             : append(model_.nodes, std::move(group)));
            model_.nodes.back().name = placed.name;
        }
    }

    template <class T>
    int add_view(std::span<const T> values, int target) {
        tinygltf::BufferView view;
        view.buffer = 0;
        view.byteOffset = data().size();
        view.byteLength = values.size_bytes();
        view.target = target;
        data().resize(view.byteOffset + (view.byteLength + 3) / 4 * 4);
        std::memcpy(&data()[view.byteOffset], values.data(), view.byteLength);
        return append(model_.bufferViews, std::move(view));
    }

    int add_accessor(int view, size_t count, int type, int component) {
        tinygltf::Accessor accessor;
        accessor.sparse = {};  // Some versions leave it uninitialised.
        accessor.bufferView = view;
        accessor.count = count;
        accessor.type = type;
        accessor.componentType = component;
        return append(model_.accessors, std::move(accessor));
    }

    /// `get` gives a vertex's value, as a vector of floats.
    template <class Get>
    int add_attribute(const GameBatch& batch, const Get& get) {
        using Value = std::decay_t<std::invoke_result_t<Get, const GameVertex&>>;
        std::vector<Value> values(batch.vertices.size());
        std::ranges::transform(batch.vertices, values.begin(), get);
        static_assert(TINYGLTF_TYPE_VEC2 == 2 && TINYGLTF_TYPE_VEC4 == 4);
        return add_accessor(add_view<Value>(values, TINYGLTF_TARGET_ARRAY_BUFFER), values.size(), Value::length(),
                            TINYGLTF_COMPONENT_TYPE_FLOAT);
    }

    tinygltf::Primitive primitive(const GameBatch& batch, const glm::vec3& origin) {
        tinygltf::Primitive result;
        result.mode = TINYGLTF_MODE_TRIANGLES;
        result.indices = add_accessor(add_view<uint32_t>(batch.indices, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER),
                                      batch.indices.size(), TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
        const auto position = [&](const GameVertex& vertex) { return vertex.position - origin; };
        result.attributes["POSITION"] = add_attribute(batch, position);
        Box bounds;
        for (const GameVertex& vertex : batch.vertices) bounds.add(position(vertex));
        model_.accessors.back().minValues = numbers(bounds.min);
        model_.accessors.back().maxValues = numbers(bounds.max);
        result.attributes["NORMAL"] = add_attribute(batch, &GameVertex::normal);
        result.attributes["TEXCOORD_0"] = add_attribute(batch, &GameVertex::uv);
        if (!scene_.materials.at(batch.look.material).normal_image.empty() && batch.vertices[0].tangent.w != 0)
            result.attributes["TANGENT"] = add_attribute(batch, &GameVertex::tangent);
        // Without alpha, which is a blend weight here and would be opacity there.
        if (batch.tinted && scene_.materials.at(batch.look.material).vertex_colors)
            result.attributes["COLOR_0"] = add_attribute(
                batch, [](const GameVertex& vertex) { return glm::clamp(glm::vec3(vertex.color), 0.0f, 1.0f); });

        const auto [known, is_new] = materials_.try_emplace({batch.look.material, batch.look.decal});
        if (is_new) known->second = append(model_.materials, material(batch.look));
        result.material = known->second;
        return result;
    }

    int add_image(std::string name, const Result<std::string>& bytes) {
        if (!bytes) return status_ = bytes.error(), -1;
        tinygltf::Image image;
        image.name = std::move(name);
        image.mimeType = bytes->starts_with("\x89PNG") ? "image/png" : "image/jpeg";
        image.bufferView = add_view<char>(*bytes, 0);
        return append(model_.images, std::move(image));
    }

    void use_extension(const std::string& name, tinygltf::ExtensionMap& where, tinygltf::Value::Object content) {
        where[name] = tinygltf::Value(std::move(content));
        if (std::ranges::count(model_.extensionsUsed, name) == 0) model_.extensionsUsed.push_back(name);
    }

    /// An image that cannot be read is left out, as it is in the editor.
    template <class TextureInfo>
    void set_texture(TextureInfo& info, const Path& file, const Material& material) {
        const auto inner = scene_.inner_images.find(file);
        const bool is_inner = inner != scene_.inner_images.end();
        if (file.empty() || !(is_inner || read_image_size(file))) return;
        const auto [image, is_new] = images_.try_emplace(file);
        if (is_new) image->second = add_image(file.stem().string(), is_inner ? inner->second : png_or_jpeg(file));
        set_texture(info, image->second, material);
    }

    template <class TextureInfo>
    void set_texture(TextureInfo& info, int image, const Material& material) {
        tinygltf::Texture texture;
        texture.source = image;
        if (material.nearest) {
            model_.samplers.resize(1);
            model_.samplers[0].magFilter = TINYGLTF_TEXTURE_FILTER_NEAREST;
            texture.sampler = 0;
        }
        info.index = append(model_.textures, std::move(texture));
        if (material.uv_scale == Vec2(1) && material.uv_offset == Vec2(0)) return;
        const auto pair = [](const Vec2& v) {
            return tinygltf::Value(tinygltf::Value::Array{tinygltf::Value(v.x), tinygltf::Value(v.y)});
        };
        use_extension("KHR_texture_transform", info.extensions,
                      {{"scale", pair(material.uv_scale)}, {"offset", pair(material.uv_offset)}});
    }

    tinygltf::Material material(const GameLook& look) {
        const Material& source = scene_.materials.at(look.material);
        tinygltf::Material result;
        result.name = scene_.name_of(look.material).str();
        if (source.unshaded) use_extension("KHR_materials_unlit", result.extensions, {});
        result.doubleSided = look.decal || source.cull != Cull::back;
        if (source.transparency == Transparency::cut) {
            result.alphaMode = "MASK";
            result.alphaCutoff = std::max(source.alpha_threshold, 0.0f);
        } else if (look.decal || source.transparency == Transparency::blended) {
            result.alphaMode = "BLEND";
        }
        tinygltf::PbrMetallicRoughness& surface = result.pbrMetallicRoughness;
        // glTF has one image for both, with roughness in green and metal in blue.
        if (source.metallic_image == source.roughness_image && source.roughness_channel == 1)
            set_texture(surface.metallicRoughnessTexture, source.roughness_image, source);
        const bool lost_metal = !source.metallic_image.empty() && surface.metallicRoughnessTexture.index < 0;
        surface.metallicFactor = lost_metal ? 0 : std::clamp(source.metallic, 0.0f, 1.0f);
        surface.roughnessFactor = std::clamp(source.roughness, 0.0f, 1.0f);
        set_texture(result.normalTexture, source.normal_image, source);
        result.normalTexture.scale = source.normal_strength;
        surface.baseColorFactor = numbers(glm::clamp(glm::convertSRGBToLinear(source.albedo), 0.0f, 1.0f));
        set_texture(surface.baseColorTexture, source.albedo_image, source);
        if (source.albedo_pixels)
            set_texture(surface.baseColorTexture, add_image(result.name, encode_png(*source.albedo_pixels)), source);

        set_texture(result.emissiveTexture, source.emission_image, source);
        const bool image_alone = result.emissiveTexture.index >= 0 && !source.emission_multiplies;
        const glm::vec3 emission = image_alone ? glm::vec3(1) : glm::convertSRGBToLinear(source.emission);
        result.emissiveFactor = numbers(glm::clamp(emission * std::min(source.emission_energy, 1.0f), 0.0f, 1.0f));
        if (source.emission_energy > 1 && emission != glm::vec3(0))
            use_extension("KHR_materials_emissive_strength", result.extensions,
                          {{"emissiveStrength", tinygltf::Value(double{source.emission_energy})}});
        return result;
    }

    const PlainScene& scene_;
    tinygltf::Model model_;
    std::map<std::pair<Name, bool>, int> materials_;
    std::map<Path, int> images_;
    Status status_;
};

}  // namespace

Status export_glb(const PlainScene& scene, const Path& file) {
    const Result<std::string> bytes = GltfBuilder(scene).build(file.stem().string());
    if (!bytes) return Error{file.string() + ": cannot be written: " + bytes.error().message};
    return write_file(file, *bytes);
}

}  // namespace trowel
