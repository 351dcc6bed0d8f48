#include "tests/bench/mesh_operations.h"

#include "engine/commands/command.h"
#include "engine/export/any_format.h"

namespace trowel::bench {

void time_mesh_operations(const Table& table, const Path& folder) {
    using namespace std::string_literals;
    const CommandTable commands = headless_commands();
    Document document;
    const auto run = [&](const char* id, const Args& args = {}) { checked(commands.run(id, document, args)); };
    run("mesh.torus", {{"min", Vec3(-4096, -1024, -4096)},
                       {"max", Vec3(4096, 1024, 4096)},
                       {"sides", 500.0},
                       {"rings", 200.0},
                       {"thickness", 2048.0}});
    const Selection whole = document.selection();
    const auto time = [&](const std::string& work, const char* id, const Args& args = {}) {
        table.add("100,000-face mesh: " + work, milliseconds([&] { run(id, args); }, [&] { document.undo(); }, 1));
    };
    const auto pick = [&](const std::string& kind, const Vec3& min, const Vec3& max, bool adds = false) {
        run("mesh.select", {{"min", min}, {"max", max}, {"of", kind}, {"add", adds}});
    };

    time("subdivide and round it all", "mesh.subdivide_smooth");
    time("bevel every edge", "mesh.bevel", {{"width", 2.0}});
    time("inset every face", "mesh.inset", {{"width", 2.0}, {"each_face", true}});
    time("triangulate", "mesh.triangulate");
    time("thicken", "mesh.thicken");
    time("mirror", "mesh.mirror", {{"point", Vec3(100)}});
    time("flip", "mesh.flip");
    time("harden every edge", "mesh.harden");
    time("weld by distance", "mesh.weld", {{"distance", 27.0}});
    time("clip and cap", "clip", {{"point", Vec3(100)}, {"keep", "back"s}});
    time("knife", "mesh.knife", {{"from", Vec3(4096, 0, 0)}, {"to", Vec3(0, 1024, 3072)}});
    pick("faces", {0, 512, -5000}, Vec3(5000));
    time("extrude a sixth of its faces", "mesh.extrude");
    time("delete them", "mesh.delete");
    pick("faces", {2000, -200, -200}, {2200, 200, 200});
    time("dissolve a patch", "mesh.dissolve");
    pick("faces", {-2200, -200, -200}, {-2000, 200, 200}, true);
    time("bridge two patches", "mesh.bridge");
    run("mesh.delete");
    time("fill their holes", "mesh.fill");
    document.undo();
    pick("edges", {4090, 0, 0}, {4096, 0, 60});
    time("loop cut", "mesh.loop_cut");
    run("mesh.select_loop");
    time("bevel a loop", "mesh.bevel", {{"segments", 3.0}});

    document.select(whole);
    checked(save_any_map(document.map(), {}, folder / "torus.glb"));
    time("import from glTF", "mesh.import", {{"path", (folder / "torus.glb").string()}});
}

}  // namespace trowel::bench
