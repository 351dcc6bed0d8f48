#include <fmt/format.h>

#include "engine/formats/cfmesh/cfmesh.h"
#include "tests/gui/driver.h"

namespace trowel::test {

TEST_CASE("a wireframe is drawn, mirrored, moved, split and saved with the mouse", "[gui][cfmesh]") {
    using Points = std::vector<glm::ivec3>;
    Driver editor;
    const Path file = editor.folder.write("kite.cfmesh.json", R"({"schemaVersion": 1, "vertices": [], "edges": [],
        "meta": {"name": "kite", "kind": "mesh", "colour": "red"}})");
    editor.settings.pane_count = 1;
    editor.settings.panes[0] = ViewKind::front;
    editor.camera.zoom = 10;
    editor.start(file);
    const auto at = [&](double x, double y) { return editor.pixel_of({x, y, 0}, ViewKind::front); };
    const auto saved = [&] { return editor.key("ctrl+s"), must(load_cfmesh(file)); };

    editor.click_on("Spin");
    editor.click_on("X symmetry");
    editor.click_on("Draw Lines");
    for (const Vec2& corner : {Vec2(0, 12), Vec2(8, 4), Vec2(0, -12)}) editor.click(at(corner.x, corner.y));
    editor.key("Escape");
    editor.drag(at(8, 4), at(-8, 4));
    CHECK(editor.shows("4 of 96 points"));
    CHECK(editor.shows("5 of 160 lines"));

    editor.click_on("Select and Move");
    editor.drag(at(-8, 4), at(-10, 6));
    CHECK(saved().points == Points{{0, 12, 0}, {10, 6, 0}, {-10, 6, 0}, {0, -12, 0}});
    editor.click(at(4, 6));
    editor.click_on("Split");
    editor.click_on("point z");
    editor.enter("-3");
    editor.click(at(0, -12));
    editor.key("Delete");
    CHECK(saved().points == Points{{0, 12, 0}, {10, 6, 0}, {-10, 6, 0}, {0, 6, -3}});
    editor.key("ctrl+z");
    const Wireframe kite = saved();
    CHECK(kite.lines.size() == 6);
    CHECK(kite.is_mirrored());
    CHECK(kite.meta_text("colour") == "red");

    std::string comb;
    for (int tooth = 0; tooth < 60; ++tooth)
        comb += fmt::format("v {0} 0 0\nv {0} {1} 0\nl -1 -2\n", tooth, 10 + tooth);
    editor.folder.write("comb.obj", comb);
    editor.command("Wireframe from OBJ");
    editor.enter("comb.obj");
    CHECK(editor.shows("120 of 96 points"));
    editor.click_on("Simplify");
    editor.click_on("Open", -1);
    CHECK(editor.title() == "*Untitled - Trowel");
    editor.command("Export C++ Header");
    editor.key("Return");
    CHECK(contains(must(read_file(editor.folder / "comb.h")), "namespace cf::gfx::comb"));
}

}  // namespace trowel::test
