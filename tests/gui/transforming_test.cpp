#include "engine/geometry/brush.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

TEST_CASE("the move, rotate, scale and shear handles, typed values and repeat work with a real mouse", "[gui]") {
    Driver editor;
    Document document;
    add_box(document, {{-64, 0, -32}, {64, 32, 32}});
    const Path file = editor.folder.write("slab.gtm", saved_text(document.map()));
    editor.settings.panes[0] = ViewKind::top;
    editor.start(file);
    const auto at = [&](double x, double z) { return editor.pixel_of({x, 0, z}, ViewKind::top); };
    const auto saved = [&] { return editor.save(file).node(2); };

    editor.click(at(0, 0));
    editor.click_on("Move Tool");
    editor.drag(at(70, 0), at(104, 40));
    CHECK(saved().bounds == Box{{-32, 0, -32}, {96, 32, 32}});
    editor.key("r");
    editor.drag(at(32 + 88, 0), at(32 + 5, -88));
    CHECK(saved().bounds == Box{{0, 0, -64}, {64, 32, 64}});
    editor.key("t");
    editor.drag(at(64, 0), at(128, 0));
    editor.key("g");
    editor.drag(at(64, -64), at(96, -64));
    const Node sheared = saved();
    CHECK(sheared.bounds == Box{{0, 0, -64}, {160, 32, 64}});
    CHECK(volume(*sheared.polygons()) == 128 * 32 * 128);

    editor.click_on("Measure Tool");
    editor.drag(at(0, 64), at(160, -64));
    CHECK(editor.shows("204.9  (6.4 m)"));
    editor.key("shift+Escape");
    editor.key("ctrl+shift+r");
    editor.point_at(at(64, 0));
    editor.act({"mousedown", "1", "mousemove_relative", "20", "0"});
    editor.act({"key", "y", "1", "0", "Return"});
    editor.act({"mouseup", "1"});
    editor.key("ctrl+r");
    editor.key("alt+Left");
    CHECK(saved().bounds == Box{{16, 20, -80}, {144, 52, 80}});
}

TEST_CASE("stairs are drawn and then adjusted from the strip, and a box is drawn on a workplane", "[gui]") {
    Driver editor;
    Document document;
    const Path file = editor.folder.write("empty.gtm", saved_text(document.map()));
    editor.start(file);
    editor.click_on("Shape");
    editor.click_on("Stairs");
    editor.drag(editor.pixel_of({-64, 0, -32}), editor.pixel_of({64, 0, 32}));
    editor.click_on("Height");
    editor.enter("2m");
    CHECK(editor.save(file).node_count() == 2 + 8);
    editor.click_on("Shape");
    editor.click_on("Wedge");
    CHECK(editor.save(file).node(2).bounds == Box{{-64, 0, -32}, {64, 64, 32}});

    // A box stood on the wedge's side.
    editor.key("Escape");
    editor.click_on("Shape");
    editor.click_on("Box");
    editor.point_at(editor.pixel_of({30, 4, 32}));
    editor.key("shift+p");
    editor.drag(editor.pixel_of({16, 16, 32}), editor.pixel_of({48, 48, 32}));
    CHECK(editor.save(file).node(3).bounds == Box{{16, 16, 32}, {48, 48, 48}});
}

TEST_CASE("a grab from the palette starts at the pointer, and Extrude Face takes the face tool's face", "[gui]") {
    Driver editor;
    Document document;
    add_box(document, {Vec3(0), Vec3(64)});
    const Path file = editor.folder.write("cube.gtm", saved_text(document.map()));
    editor.start(file);
    editor.click(editor.pixel_of({32, 64, 32}));
    editor.point_at(editor.pixel_of({-100, 0, 150}));
    editor.command("Grab");
    editor.act({"mousemove_relative", "1", "0", "click", "1"});
    CHECK(editor.save(file).node(2).bounds == Box{Vec3(0), Vec3(64)});

    editor.key("f");
    editor.click(editor.pixel_of({32, 64, 32}));
    editor.point_at(editor.pixel_of({-100, 0, 150}));
    editor.command("Extrude Face");
    editor.act({"key", "2", "4", "Return"});
    const Map extruded = editor.save(file);
    REQUIRE(extruded.node_count() == 3);
    CHECK(extruded.node(3).bounds == Box{{0, 64, 0}, {64, 88, 64}});
}
