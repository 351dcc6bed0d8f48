#include "engine/commands/command.h"
#include "tests/engine/modelling/solids.h"
#include "tests/godot/godot.h"

namespace trowel::test {

TEST_CASE("a modelled mesh and an imported one are drawn and stood on in Godot", "[godot]") {
    GodotWorkshop shop;
    Document& document = shop.document;
    document.mark_saved(shop.map_file(), Encoding::binary, 0);
    document.options.material = Name("plain");
    const CommandTable commands = headless_commands();
    const auto run = [&](const char* id, const Args& args) { must(commands.run(id, document, args)); };
    run("mesh.box", {{"max", Vec3(128, 32, 128)}});
    run("mesh.select", {{"min", Vec3(0, 32, 0)}, {"max", Vec3(128)}});
    run("mesh.inset", {{"width", 32.0}});
    run("mesh.extrude", {{"distance", 64.0}});
    run("mesh.bevel", {{"width", 16.0}});
    const double area = solid(*document.map().node(document.selection().objects[0]).polygons()).area;
    shop.folder.write("maps/lid.mtl", "newmtl paint\nKd 1 0 0\n");
    shop.folder.write("maps/lid.obj", "mtllib lid.mtl\nusemtl paint\nv 8 2 0\nv 8 2 1\nv 9 2 1\nv 9 2 0\nf 1 2 3 4\n");
    run("mesh.import", {{"path", std::string("lid.obj")}});

    const Json answer = shop.probe({{"rays", {{2, 9, 2}, {1.25, 9, 2}, {0.5, 9, 2}, {8.5, 9, 0.5}}}});
    for (size_t k = 0; const double height : {3.0, 2.75, 1.0, 2.0}) CHECK(about(answer["rays"][k++], height, 1e-4));
    std::map<std::string, double> areas;
    for (const Json& node : answer["nodes"])
        for (const Json& surface : node.value("surfaces", Json::array()))
            areas[surface["material"]] += surface["area"].get<double>();
    CHECK(about(areas["res://textures/plain.tres"], area / 1024, 1e-4));
    CHECK(about(areas["res://textures/lid/paint.tres"], 1, 1e-4));
}

}  // namespace trowel::test
