#include <algorithm>

#include "engine/geometry/brush.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

TEST_CASE("a crate is reshaped with the vertex, edge and face tools, and bevelled", "[gui]") {
    Driver editor;
    Document document;
    add_box(document, {{-64, 0, -64}, {64, 64, 64}});
    const Path file = editor.folder.write("crate.gtm", saved_text(document.map()));
    editor.start(file);
    const auto at = [&](const Vec3& point) { return editor.pixel_of(point); };
    const auto saved = [&] {
        const Map map = editor.save(file);
        const Polygons shape = *map.node(map.first_child(map.first_child(root))).polygons();
        REQUIRE(find_flaw(shape) == BrushFlaw::none);
        return shape;
    };
    const auto has = [](const Polygons& shape, const Vec3& point) { return std::ranges::count(shape.vertices, point); };

    editor.key("f");
    editor.click(at({-32, 64, -32}));
    editor.drag(at({0, 64, 0}), at({0, 96, 0}), "alt");
    editor.key("e");
    editor.key("Escape");
    editor.drag(at({0, 96, 64}), at({0, 96, 32}));
    editor.key("v");
    editor.key("Escape");
    editor.drag(at({64, 0, 64}), at({96, 0, 64}));
    const Polygons reshaped = saved();
    CHECK(has(reshaped, {-64, 96, -64}));
    CHECK(has(reshaped, {64, 96, 32}));
    CHECK(has(reshaped, {96, 0, 64}));

    editor.key("Delete");
    CHECK(saved().vertices.size() == 7);
    editor.key("ctrl+z");

    editor.key("e");
    editor.key("Tab");
    CHECK_FALSE(editor.shows("Bevel"));
    editor.key("Tab");
    editor.click(at({0, 96, 32}));
    editor.key("alt+b");
    editor.act({"click", "4"});
    editor.act({"click", "1"});
    const Polygons bevelled = saved();
    CHECK(bevelled.faces.size() == reshaped.faces.size() + 2);
    CHECK(has(bevelled, {-64, 96, 16}));

    // A new map leaves the tool, and with it every handle.
    editor.key("ctrl+n");
    CHECK_FALSE(editor.shows("Bevel"));
    editor.key("v");
    editor.drag(at({-64, 0, 64}), at({-96, 0, 96}));
    CHECK_FALSE(contains(editor.title(), "*"));
    CHECK(editor.running());
}

}  // namespace
}  // namespace trowel::test
