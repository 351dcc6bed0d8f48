#include "assets/material_generator/glb.h"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace trowel::starter {
namespace {

template <typename... Values>
void put(std::string& bytes, const Values&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

/// A JSON array in the making.
struct List {
    std::ostringstream text;
    int count = 0;

    std::ostream& add() {
        text.precision(9);
        return text << (count++ > 0 ? "," : "");
    }
    std::string named(const std::string& name) const {
        return count > 0 ? ",\"" + name + "\":[" + text.str() + "]" : "";
    }
};

}  // namespace

void write_glb(const std::string& path, const std::vector<Shell>& shells) {
    std::string data;
    List views, accessors, primitives, materials, images, textures;
    for (const Shell& shell : shells) {
        std::vector<std::string> distinct;
        std::string indices;
        glm::vec3 low(1e9f), high(-1e9f);
        const std::size_t start = data.size();
        // Godot's Compatibility renderer darkens imported vertex colours, so the material carries most of the colour.
        glm::vec3 base(0);
        for (const Corner& corner : shell.corners) {
            base = glm::max(base, glm::convertSRGBToLinear(corner.color));
        }
        for (const Corner& corner : shell.corners) {
            std::string bytes;
            put(bytes, corner.position, glm::normalize(corner.normal), corner.uv,
                glm::convertSRGBToLinear(corner.color) / base);
            const auto found = std::ranges::find(distinct, bytes);
            put(indices, static_cast<std::uint32_t>(found - distinct.begin()));
            if (found == distinct.end()) {
                data += distinct.emplace_back(bytes);
            }
            low = glm::min(low, corner.position);
            high = glm::max(high, corner.position);
        }
        const int view = views.count, first = accessors.count;
        views.add() << R"({"buffer":0,"target":34962,"byteStride":44,"byteOffset":)" << start << R"(,"byteLength":)"
                    << data.size() - start << "}";
        views.add() << R"({"buffer":0,"target":34963,"byteOffset":)" << data.size() << R"(,"byteLength":)"
                    << indices.size() << "}";
        data += indices;
        for (const int offset : {0, 12, 24, 32}) {
            accessors.add() << R"({"componentType":5126,"bufferView":)" << view << R"(,"byteOffset":)" << offset
                            << R"(,"count":)" << distinct.size() << R"(,"type":"VEC)" << (offset == 24 ? 2 : 3) << '"';
            if (offset == 0) {
                accessors.text << R"(,"min":[)" << low.x << "," << low.y << "," << low.z << R"(],"max":[)" << high.x
                               << "," << high.y << "," << high.z << "]";
            }
            accessors.text << "}";
        }
        accessors.add() << R"({"componentType":5125,"type":"SCALAR","bufferView":)" << view + 1 << R"(,"count":)"
                        << shell.corners.size() << "}";
        primitives.add() << R"({"attributes":{"POSITION":)" << first << R"(,"NORMAL":)" << first + 1
                         << R"(,"TEXCOORD_0":)" << first + 2 << R"(,"COLOR_0":)" << first + 3 << R"(},"indices":)"
                         << first + 4 << R"(,"material":)" << materials.count << "}";
        materials.add() << R"({"name":")" << shell.name << R"(","pbrMetallicRoughness":{"metallicFactor":0,)"
                        << R"("baseColorFactor":[)" << base.r << "," << base.g << "," << base.b << ",1]";
        if (!shell.image.empty()) {
            materials.text << R"(,"baseColorTexture":{"index":)" << textures.count << "}";
            textures.add() << R"({"source":)" << images.count << "}";
            images.add() << R"({"uri":")" << shell.image << R"("})";
        }
        materials.text << "}}";
    }
    std::string json = R"({"asset":{"version":"2.0","generator":"Trowel"},"scene":0,"scenes":[{"nodes":[0]}],)"
                       R"("nodes":[{"mesh":0,"name":")" +
                       std::filesystem::path(path).stem().string() + R"("}],"meshes":[{"primitives":[)" +
                       primitives.text.str() + R"(]}],"buffers":[{"byteLength":)" + std::to_string(data.size()) + "}]" +
                       views.named("bufferViews") + accessors.named("accessors") + materials.named("materials") +
                       textures.named("textures") + images.named("images") + "}";
    json.resize((json.size() + 3) / 4 * 4, ' ');

    std::string bytes = "glTF";
    put(bytes, std::uint32_t{2}, static_cast<std::uint32_t>(28 + json.size() + data.size()),
        static_cast<std::uint32_t>(json.size()));
    bytes += "JSON" + json;
    put(bytes, static_cast<std::uint32_t>(data.size()), "BIN");
    if (!(std::ofstream(path, std::ios::binary) << bytes << data << std::flush)) {
        throw std::runtime_error("cannot write " + path);
    }
}

}  // namespace trowel::starter
