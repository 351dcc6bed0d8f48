#include "engine/commands/subtrees.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

namespace {

constexpr Box crate{{-32, 0, -32}, {32, 64, 32}};

void right_click(Driver& editor, std::string_view name) {
    editor.point_at(editor.widget(name));
    editor.act({"click", "3"});
}

}  // namespace

TEST_CASE("the outliner renames, re-parents and orders, and a mirrored copy and the cordon follow the mouse", "[gui]") {
    Driver editor;
    Document document;
    add_box(document, crate, "proto/grey", add(document, Group{"Crates"}));
    const Path file = editor.folder.write("level.gtm", saved_text(document.map()));
    editor.start(file);

    // Reading the project's files again leaves a collapsed row as it is.
    const Vec2 arrow(18, editor.widget("Default").y);
    editor.click(arrow);
    editor.key("F6");
    CHECK_FALSE(editor.shows("Crates"));
    editor.click(arrow);

    editor.click_on("New Layer");
    editor.enter("Props");
    editor.drag(editor.widget("Crates"), editor.widget("Props"));
    editor.drag(editor.widget("Props"), editor.widget("Default") - Vec2(0, 6));
    right_click(editor, "Default");
    editor.click_on("Omitted from Build");
    editor.click(editor.pixel_of({0, 64, 0}));
    editor.key("F2");
    editor.enter("Wing");

    editor.command("Mirrored Linked Duplicate");
    editor.key("Return");
    editor.point_at(editor.pixel_of({0, 64, 0}));
    editor.act({"click", "--repeat", "2", "--delay", "1", "1"});
    editor.click(editor.pixel_of({-16, 64, 16}));
    editor.drag(editor.pixel_of({0, 64, 0}), editor.pixel_of({-64, 64, 0}));

    editor.click_on("Cordon Tool");
    editor.drag(editor.pixel_of({-160, 0, 64}), editor.pixel_of({32, 0, -160}));
    editor.key("alt+shift+3");

    const Map map = editor.save(file);
    const std::vector<NodeRef> layers = children_of(map, root), wings = children_of(map, layers.at(0));
    CHECK(display_name(map.node(layers.at(0))) == "Props");
    CHECK(map.node(layers.at(1)).as<Layer>()->omit_from_export);
    REQUIRE(wings.size() == 2);
    CHECK(display_name(map.node(wings[1])) == "Wing");
    CHECK(map.node(map.first_child(wings[0])).bounds == crate.moved({-64, 0, 0}));
    CHECK(map.node(map.first_child(wings[1])).bounds == crate.moved({128, 0, 0}));
    CHECK(map.header().active_cordon() == Box{{-160, -64, -160}, {32, 128, 64}});
    CHECK(map.header().bookmarks.at("3").position == editor.camera.position);
}

TEST_CASE("problems are fixed, text is replaced, and a prefab is made, dragged in and opened", "[gui]") {
    Driver editor;
    Document document;
    add_box(document, crate, "proto/blue");
    for (const double z : {-128.004, -255.996}) add_box(document, crate.moved({0, 0, z}));
    const Path file = editor.folder.write("level.gtm", saved_text(document.map()));
    const Path prefab = editor.folder.write("prefabs/crate.gtm", "earlier work");
    editor.start(file);

    editor.click(editor.pixel_of({0, 64, 0}));
    editor.command("Make Prefab");
    editor.enter("crate");
    editor.key("Return");
    CHECK(must(read_file(prefab)) == "earlier work");
    editor.click_on("Replace");
    CHECK(must(read_file(editor.folder / "prefabs/crate.gtm.bak")) == "earlier work");
    editor.drag(editor.widget("prefab"), editor.pixel_of({128, 0, 0}));

    editor.key("ctrl+shift+f");
    editor.act({"type", "GREY"});
    editor.click_on("Replace with");
    editor.enter("orange");
    editor.click_on("Replace All");
    editor.click_on("Close");

    editor.command("Problems");
    editor.click_on("node 3 (brush): it has corners just off the grid");
    editor.click_on("All 2");
    const Map map = editor.save(file);
    CHECK_FALSE(editor.shows("Snap"));
    const std::vector<NodeRef> objects = children_of(map, map.first_child(root));
    REQUIRE(objects.size() == 4);
    CHECK(map.node(objects[0]).as<Instance>()->path == "prefabs/crate.gtm");
    CHECK(map.node(objects[2]).bounds == crate.moved({0, 0, -256}));
    CHECK(map.node(objects[2]).polygons()->faces[0].material == Name("proto/orange"));
    CHECK(map.node(objects[3]).as<Instance>()->origin == Vec3(128, 0, 0));

    right_click(editor, "crate");
    editor.click_on("Open Prefab");
    CHECK(eventually([&] { return editor.title() == "crate.gtm - Trowel"; }));
}
