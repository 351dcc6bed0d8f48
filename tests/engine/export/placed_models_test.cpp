#include <catch2/generators/catch_generators.hpp>

#include "engine/commands/scatterer.h"
#include "engine/document/check.h"
#include "engine/export/any_format.h"
#include "engine/project/model_library.h"
#include "tests/engine/export/workshop.h"

using namespace trowel;
using namespace trowel::test;

namespace {

Scatter scatter_of(const std::string& source, const std::vector<Placement>& placements) {
    return {.items = {{.source = source}}, .placements = TiledArray<Placement, 256>(placements)};
}

/// A map with one instance, turned by a quarter at x = 320, of a wall, a mirrored prop and two scattered models. The
/// model is a square metre that faces up, with a red image inside its file.
struct Yard : Workshop {
    Yard() {
        write_image("red.png", {2, 2}, {255, 0, 0});
        folder.write("tile.mtl", "newmtl a\nmap_Kd red.png\n");
        folder.write("tile.obj", "mtllib tile.mtl\nusemtl a\nv 0 0 0 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n");
        Document source;
        add(source, Entity{Name("prop_model"), Vec3(0), Vec3(0), {{"model", "res://tile.obj"}}});
        must(save_any_map(source.map(), map_file(), folder / "tile.glb"));

        Document prefab;
        add_box(prefab, {{-64, -8, -64}, {-32, 64, 64}}, "wall");
        add(prefab,
            Entity{Name("prop_model"), {0, 96, 0}, Vec3(0), {{"model", "res://tile.glb"}, {"scale", "-1 1 1"}}});
        add(prefab, scatter_of("res://tile.glb", {{0, {64, 128, 0}}, {0, {128, 160, 0}, Vec3(0), 2}, {7, Vec3(0)}}));
        folder.write("yard.gtm", saved_text(prefab.map()));
        instance = add(document, Instance{"res://yard.gtm", {320, 0, 0}, {0, 90, 0}});
    }

    NodeRef instance = root;
};

}  // namespace

TEST_CASE("a .glb and an .obj hold props and scattered models, also those of instances") {
    Yard yard;
    yard.entity("prop_model", {{"model", "res://gone.glb"}});
    yard.entity("light", {{"model", "res://tile.glb"}});
    const Path out = yard.folder / GENERATE("out.glb", "out.obj");
    const Notes notes = must(save_any_map(yard.document.map(), yard.map_file(), out));
    REQUIRE(notes.size() == 1);
    CHECK(contains(notes[0].text, "gone.glb"));

    const ModelPtr loaded = load_model(out, "", yard.document.project());
    std::map<int, Box> by_height;
    for (const ModelPart& part : loaded->model.parts) {
        const ModelMaterial& material = loaded->model.materials[part.material];
        if (material.name == "wall") continue;
        CHECK(must(read_model_image(material.image, material.image_bytes)).pixels[0] == 255);
        const auto is_green = [](const ModelVertex& vertex) { return near(Vec3(vertex.color), {0, 1, 0}, 1e-3); };
        CHECK(std::ranges::count_if(part.vertices, is_green) * 4 == std::ssize(part.vertices));
        const auto corner = [&](size_t k) { return part.vertices[part.indices[k]].position; };
        for (size_t k = 0; k < part.indices.size(); k += 3)
            CHECK(glm::cross(corner(k + 1) - corner(k), corner(k + 2) - corner(k)).y > 0);
        for (const ModelVertex& vertex : part.vertices)
            by_height[static_cast<int>(std::round(vertex.position.y))].add(Vec3(vertex.position));
    }
    REQUIRE(by_height.size() == 3);
    for (const Box& box : {Box{{10, 3, 0}, {11, 3, 1}}, Box{{10, 4, -3}, {11, 4, -2}}, Box{{10, 5, -6}, {12, 5, -4}}}) {
        const Box& found = by_height[static_cast<int>(box.min.y)];
        CHECK((near(found.min, box.min, 1e-5) && near(found.max, box.max, 1e-5)));
    }
}

TEST_CASE("an export refuses more placed models than its format can bear") {
    Yard yard;
    yard.folder.write("ball.tscn", "[gd_scene format=3]\n[node name=\"Ball\" type=\"CSGSphere3D\"]\n");
    add(yard.document, scatter_of("res://ball.tscn", std::vector<Placement>(250001)));
    for (const char* name : {"out.glb", "out.obj"}) {
        CHECK(contains(refusal(save_any_map(yard.document.map(), yard.map_file(), yard.folder / name)), "at most"));
        CHECK_FALSE(std::filesystem::exists(yard.folder / name));
    }
}

TEST_CASE("an instance is picked by its models, and nothing is scattered inside its walls") {
    Yard yard;
    Document document(yard.document.map(), yard.map_file());
    for (const Vec3& on_model : {Vec3(336, 96, 16), Vec3(336, 128, -80), Vec3(370, 160, -180)}) {
        const std::optional<Hit> hit =
            document.picker().nearest({on_model + Vec3(0, 500, 0), {0, -1, 0}}, [](NodeRef) { return true; });
        REQUIRE(hit);
        CHECK((hit->node == yard.instance && near(hit->point, on_model, 1e-3)));
    }

    const NodeRef floor = add_box(document, {{256, -16, 0}, {384, 0, 96}});
    const NodeRef set = add(document, Scatter{.targets = {document.map().node(floor).id},
                                              .items = {{.source = "res://tile.glb", .spacing = 8}}});
    Scatterer scatterer(document, set, 1);
    must(scatterer.fill(1, {}));
    document.commit(scatterer.step("Fill"));
    const std::vector<Placement> placed = document.map().node(set).as<Scatter>()->placements.flattened();
    CHECK(placed.size() > 30);
    CHECK(std::ranges::none_of(
        placed, [](const Placement& one) { return one.position.y == 0 && std::abs(one.position.z - 48) < 15; }));
}

TEST_CASE("a model that a prefab lacks is a problem of its instance") {
    const Yard yard;
    std::filesystem::remove(yard.folder / "tile.glb");
    const std::vector<Problem> problems =
        check_map(yard.document.map(), yard.map_file(), MaterialCatalog(find_project(yard.map_file(), {})));
    REQUIRE(problems.size() == 1);
    CHECK(contains(problems[0].message, "tile.glb: there is no such file"));
    CHECK((problems[0].node == yard.instance && problems[0].fault == Fault::other));
}
