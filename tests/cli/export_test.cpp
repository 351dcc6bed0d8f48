#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <tiny_gltf.h>

#include <cstring>

#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "tests/engine/export/workshop.h"

namespace trowel::test {
namespace {

using Catch::Matchers::ContainsSubstring;

struct Corner {
    Vec3 position;
    Vec2 uv;
};

Path converted(const Path& in, const Path& out, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"convert", in, out});
    const Finished run = run_program("trowel-cli", options);
    INFO(run.err);
    REQUIRE(run.status == 0);
    CHECK(run.out.empty());
    return out;
}

tinygltf::Model read_glb(const Path& file) {
    tinygltf::Model model;
    std::string errors, warnings;
    const bool loaded = tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &errors, &warnings, file);
    INFO(errors << warnings);
    REQUIRE(loaded);
    return model;
}

template <class T>
std::vector<T> values_of(const tinygltf::Model& model, int accessor) {
    std::vector<T> values(model.accessors.at(accessor).count);
    const size_t offset = model.bufferViews.at(model.accessors[accessor].bufferView).byteOffset;
    std::memcpy(values.data(), &model.buffers[0].data[offset], values.size() * sizeof(T));
    return values;
}

/// Three to a triangle.
std::vector<Corner> glb_corners(const Path& file) {
    const tinygltf::Model model = read_glb(file);
    std::vector<Corner> corners;
    for (const tinygltf::Mesh& mesh : model.meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            const auto positions = values_of<glm::vec3>(model, primitive.attributes.at("POSITION"));
            const auto uvs = values_of<glm::vec2>(model, primitive.attributes.at("TEXCOORD_0"));
            for (const uint32_t index : values_of<uint32_t>(model, primitive.indices))
                corners.push_back({positions.at(index), uvs.at(index)});
        }
    }
    return corners;
}

std::vector<Corner> obj_corners(const Path& file) {
    const std::string text = must(read_file(file));
    std::vector<Vec3> positions;
    std::vector<Vec2> uvs;
    std::vector<Corner> corners;
    for (const std::string_view line : split(text, "\n")) {
        const std::vector<std::string_view> words = split(line, " /");
        const auto number = [&](size_t at) { return parse_number(words.at(at)).value(); };
        if (words[0] == "v") positions.emplace_back(number(1), number(2), number(3));
        if (words[0] == "vt") uvs.emplace_back(number(1), 1 - number(2));
        if (words[0] == "f")
            for (const size_t at : {1, 4, 7})
                corners.push_back({positions.at(number(at) - 1), uvs.at(number(at + 1) - 1)});
    }
    return corners;
}

std::vector<Corner> exported_corners(const Path& map, const Path& out, std::vector<std::string> options = {}) {
    return (out.extension() == ".glb" ? glb_corners : obj_corners)(converted(map, out, std::move(options)));
}

}  // namespace

TEST_CASE("the view, the reopened file and the exports have the same corners and UVs", "[cli][export]") {
    Workshop shop;
    shop.folder.write("trowel.json", R"({"units_per_meter": 13})");
    Vec2 size(128, 32);
    if (GENERATE(false, true)) {
        size = {48, 80};
        shop.change_header([&](MapHeader& header) { header.textures[Name("wall")].size = size; });
    }
    Polygons shape = box_brush({{8, 16, 24}, {72, 48, 120}}, Name("wall"));
    const Vec2 scales[] = {{0.5, 2}, {-0.5, 2}, {0.5, -2}, {-0.5, -2}, {1, 1}, {3, 0.25}};
    for (size_t at = 0; at < 6; ++at) {
        shape.faces[at].uv = shape.faces[at].uv.turned_to(20, Vec3(0));
        shape.faces[at].uv.offset = {7, -11};
        shape.faces[at].uv.scale = scales[at];
    }
    const NodeRef brush = add(shop.document, Brush{shape});
    const Map reopened = must(load_map(shop.save())).map;
    Surfaces shown, shown_again;
    mesh_node(shop.document.map().node(brush), shop.document.map().header(), shown);
    mesh_node(reopened.node(reopened.first_child(reopened.first_child(root))), reopened.header(), shown_again);

    for (const char* name : {"out.glb", "out.obj"}) {
        const std::vector<Corner> corners = exported_corners(shop.map_file(), shop.folder / name);
        REQUIRE(corners.size() == 36);
        for (size_t at = 0; at < corners.size(); ++at) {
            CAPTURE(name, at);
            const SurfaceVertex& vertex = shown.vertices[shown.indices[at]];
            CHECK(shown_again.vertices[shown_again.indices[at]].uv == vertex.uv);
            CHECK(near(corners[at].position, vertex.position / 13.0, 1e-5));
            CHECK(near(corners[at].uv, vertex.uv / size, 1e-5));
        }
    }
}

TEST_CASE("--keep-hidden-faces keeps covered faces", "[cli][export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    shop.box({32, 0, 0}, {64, 32, 32});
    const Path out = shop.folder / GENERATE("out.glb", "out.obj");
    CHECK(exported_corners(shop.save(), out).size() == 10 * 6);
    CHECK(exported_corners(shop.save(), out, {"--keep-hidden-faces"}).size() == 12 * 6);
}

TEST_CASE("a .glb has one primitive for each material, named as in the map, with its image inside", "[cli][export]") {
    Workshop shop;
    // An uncompressed TGA of two pixels, which glTF does not allow.
    shop.folder.write("textures/old.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x18\0\1\2\3\4\5\6", 24));
    double x = 0;
    for (const char* material : {"WALL", "old", "WALL", "glass", "absent"}) {
        shop.box({x, 0, 0}, {x + 32, 32, 32}, material);
        x += 64;
    }
    const Scratch elsewhere;
    const tinygltf::Model model = read_glb(converted(shop.save(), elsewhere / "out.glb"));
    REQUIRE(model.meshes.size() == 1);
    CHECK(model.meshes[0].primitives.size() == 4);
    REQUIRE(model.materials.size() == 4);
    const auto image_of = [&](size_t material) {
        return model.images.at(
            model.textures.at(model.materials[material].pbrMetallicRoughness.baseColorTexture.index).source);
    };
    CHECK(model.materials[0].name == "WALL");
    CHECK(image_of(0).width == 128);
    CHECK(image_of(0).uri.empty());
    CHECK(image_of(1).mimeType == "image/png");
    CHECK(image_of(1).image == std::vector<unsigned char>{3, 2, 1, 255, 6, 5, 4, 255});
    CHECK(model.materials[2].alphaMode == "BLEND");
    CHECK(model.materials[3].name == "absent");
}

TEST_CASE("an .obj names its images from where it is, and names cannot add statements", "[cli][export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    shop.box({64, 0, 0}, {96, 32, 32}, "odd\nv 9 9 9\\", shop.entity("func_door", {{"targetname", "a\rf 1 2 3"}}));
    const std::string text = must(read_file(converted(shop.save(), shop.folder / "maps/out.obj")));
    CHECK(text.starts_with("mtllib out.mtl\n"));
    CHECK_THAT(text, ContainsSubstring("\nusemtl odd_v 9 9 9/\n") && !ContainsSubstring("\r"));
    CHECK_THAT(must(read_file(shop.folder / "maps/out.mtl")), ContainsSubstring("newmtl wall\n") &&
                                                                  ContainsSubstring("map_Kd ../textures/wall.png\n") &&
                                                                  ContainsSubstring("newmtl odd_v 9 9 9/\n"));
}

TEST_CASE("an empty map exports", "[cli][export]") {
    const Workshop shop;
    CHECK(exported_corners(shop.save(), shop.folder / "out.obj").empty());
    CHECK(must(read_file(converted(shop.save(), shop.folder / "out.glb"))).starts_with("glTF"));
}

TEST_CASE("the sample maps export the same triangles in both formats", "[cli][export]") {
    const Scratch scratch;
    const Path map = samples("gtm") / GENERATE("basic.gtm", "meshes.gtm", "prefab.gtm", "terrain.gtm");
    const std::vector<Corner> glb = exported_corners(map, scratch / "out.glb");
    CHECK(!glb.empty());
    CHECK(std::ranges::equal(glb, exported_corners(map, scratch / "out.obj"), [](const Corner& a, const Corner& b) {
        return near(a.position, b.position, 1e-4) && near(a.uv, b.uv, 1e-4);
    }));
}

TEST_CASE("nothing is exported while the project's settings cannot be read", "[cli][export]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    shop.folder.write("trowel.json", R"({"units_per_meter": "many"})");
    const Finished run = run_program("trowel-cli", {"convert", shop.save(), shop.folder / "out.glb"});
    CHECK(run.status == 1);
    CHECK_THAT(run.err, ContainsSubstring("trowel.json") && ContainsSubstring("units_per_meter"));
    CHECK(!std::filesystem::exists(shop.folder / "out.glb"));
}

}  // namespace trowel::test
