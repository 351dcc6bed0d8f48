#include <algorithm>

#include "engine/geometry/brush.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

namespace {

std::vector<NodePtr> brushes_of(const Map& map) {
    std::vector<NodePtr> brushes;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) == NodeKind::brush) brushes.push_back(map.shared(ref));
    });
    return brushes;
}

Face face_towards(const Node& brush, const Vec3& normal) {
    const Polygons& shape = *brush.polygons();
    const auto found =
        std::ranges::find_if(shape.faces, [&](const Face& face) { return near(shape.plane(face)->normal, normal); });
    REQUIRE(found != shape.faces.end());
    return *found;
}

constexpr Box crate{{-32, 0, -32}, {32, 64, 32}};

Path crate_map(const Driver& editor) {
    Document document;
    add_box(document, crate);
    return editor.folder.write("crate.gtm", saved_text(document.map()));
}

}  // namespace

TEST_CASE("a room is drawn, resized, textured, undone, redone and saved with the mouse and keys", "[gui]") {
    Driver editor;
    editor.start();
    const auto at = [&](const Vec3& point) { return editor.pixel_of(point); };

    editor.drag(at({-128, 0, -128}), at({128, 0, 128}));
    editor.key("Escape");
    // A wall along the back of the floor, pulled up by its top.
    editor.drag(at({-124, 16, -124}), at({124, 16, -112}));
    editor.drag(at({0, 32, -120}), at({0, 112, -120}), "shift");
    // A copy of it at the front, and a third wall between them, drawn from above.
    editor.drag(at({0, 64, -112}), at({0, 64, 128}), "ctrl");
    editor.key("Escape");
    editor.key("space");
    editor.drag(editor.pixel_of({-128, 0, -112}, ViewKind::top), editor.pixel_of({-112, 0, 112}, ViewKind::top));
    for (int view = 0; view < 3; ++view) editor.key("space");

    editor.key("Escape");
    editor.click(at({64, 64, 128}), "shift");
    editor.click_on("Search");
    editor.enter("red BRICK");
    editor.click(editor.widget("cell"));
    editor.click(editor.widget("scale_u"));
    editor.enter("1/2");
    editor.drag(editor.widget("offset_u"), editor.widget("offset_u") + Vec2(24, 0));

    const Path file = editor.folder / "room.gtm";
    editor.key("ctrl+s");
    editor.enter(editor.folder / "room");
    REQUIRE(eventually([&] { return editor.title() == "room.gtm - Trowel"; }));
    const LoadedMap saved = must(load_map(file));
    CHECK(saved.encoding == Encoding::binary);
    const std::vector<NodePtr> brushes = brushes_of(saved.map);
    REQUIRE(brushes.size() == 4);
    CHECK(brushes[0]->bounds == Box{{-128, 0, -128}, {128, 16, 128}});
    CHECK(brushes[1]->bounds == Box{{-128, 16, -128}, {128, 112, -112}});
    CHECK(brushes[2]->bounds == Box{{-128, 16, 112}, {128, 112, 128}});
    CHECK(brushes[3]->bounds == Box{{-128, 16, -112}, {-112, 112, 112}});
    for (const NodePtr& brush : brushes) CHECK(find_flaw(*brush->polygons()) == BrushFlaw::none);

    const Face front = face_towards(*brushes[2], {0, 0, 1});
    CHECK(front.material.str() == "brick/red");
    CHECK(face_towards(*brushes[2], {0, 0, -1}).material.str() == "proto/grey");
    // Halved about the top left corner, then shifted by 8 texels.
    CHECK(front.uv.scale == Vec2(0.5, 1));
    CHECK(front.uv.texel({-128, 112, 128}) == Vec2(-120, -112));
    CHECK(front.uv.texel({128, 16, 128}) == Vec2(392, -16));
    // The copy took its texture along.
    CHECK(face_towards(*brushes[2], {0, 1, 0}).uv.texel({0, 112, 112}) == Vec2(0, -128));

    for (int step = 0; step < 3; ++step) editor.key("ctrl+z");
    CHECK(editor.title() == "*room.gtm - Trowel");
    const std::vector<NodePtr> undone = brushes_of(editor.save(file));
    CHECK(face_towards(*undone.at(2), {0, 0, 1}).material.str() == "proto/grey");
    CHECK(face_towards(*undone.at(2), {0, 0, 1}).uv == Projection::reset({0, 0, 1}));
    CHECK(saved_text(must(load_map(editor.folder / "room.gtm.bak")).map) == saved_text(saved.map));

    for (int step = 0; step < 3; ++step) editor.key("ctrl+y");
    CHECK(saved_text(editor.save(file)) == saved_text(saved.map));
    editor.key("ctrl+q");
    CHECK(editor.finish() == 0);
}

TEST_CASE("nudging, the clipboard, the palette and dropping a material reach the saved map", "[gui]") {
    Driver editor;
    const Path file = crate_map(editor);
    editor.start(file);
    editor.click_on("Search");
    editor.enter("brick/red");
    editor.drag(editor.widget("cell"), editor.pixel_of({0, 64, 0}));
    editor.click(editor.pixel_of({0, 32, 32}));
    editor.key("Right");
    editor.key("Prior");
    editor.key("ctrl+c");
    editor.point_at(editor.pixel_of({-96, 16, 96}));  // Over the void, the floor is that of the last selection.
    editor.key("ctrl+v");
    editor.key("F3");
    editor.enter("move by");
    editor.enter("2m");

    const std::vector<NodePtr> brushes = brushes_of(editor.save(file));
    REQUIRE(brushes.size() == 2);
    CHECK(brushes[0]->bounds == crate.moved({16, 16, 0}));
    CHECK(brushes[1]->bounds == crate.moved({-96 + 64, 16, 96}));
    CHECK(face_towards(*brushes[1], {0, 1, 0}).material.str() == "brick/red");
    CHECK(must(load_map(file)).encoding == Encoding::text);
}

TEST_CASE("quitting with unsaved work asks, and a save that fails keeps the editor open", "[gui]") {
    Driver editor;
    std::filesystem::create_directory(editor.folder / "maps");
    const Path file = editor.folder / "maps/crate.gtm";
    std::filesystem::rename(crate_map(editor), file);
    editor.start(file);
    editor.key("ctrl+a");
    editor.key("Delete");
    editor.key("ctrl+q");
    editor.key("Escape");
    REQUIRE(editor.running());

    std::filesystem::rename(editor.folder / "maps", editor.folder / "away");
    editor.key("ctrl+q");
    editor.key("Return");
    REQUIRE(editor.running());
    CHECK(editor.title() == "*crate.gtm - Trowel");
    editor.key("Escape");

    std::filesystem::rename(editor.folder / "away", editor.folder / "maps");
    CHECK(brushes_of(must(load_map(file)).map).size() == 1);
    editor.key("ctrl+q");
    editor.key("Return");
    CHECK(editor.finish() == 0);
    CHECK(brushes_of(must(load_map(file)).map).empty());
}

TEST_CASE("looking and flying move the camera, which is remembered with the panes", "[gui]") {
    Driver editor;
    editor.camera = {.position = {0, 32, 300}, .yaw = 0, .pitch = 0};
    editor.start(crate_map(editor));
    editor.point_at({565, 367});
    editor.act({"mousedown", "3"});
    for (int step = 0; step < 4; ++step) editor.act({"mousemove_relative", "25", "0"});
    editor.act({"keydown", "q", "sleep", "0.4", "keyup", "q"});
    editor.act({"mouseup", "3"});
    CHECK(editor.xdotool({"getmouselocation"}).starts_with("x:590 y:367"));
    editor.drag({252, 300}, {202, 300});
    editor.key("ctrl+q");
    REQUIRE(editor.finish() == 0);

    const Settings stored = editor.stored_settings();
    const Camera& camera = stored.recent.at(0).camera;
    CHECK(std::abs(camera.yaw - -0.4) < 0.01);
    CHECK(camera.pitch == 0);
    CHECK(camera.position.y > 33);
    CHECK(Vec2(camera.position.x, camera.position.z) == Vec2(0, 300));
    CHECK(stored.outliner_width == 200);
}

TEST_CASE("losing focus cancels a drag", "[gui]") {
    Driver editor;
    const Path file = crate_map(editor);
    const std::string before = must(read_file(file));
    editor.start(file);
    editor.click(editor.pixel_of({0, 64, 0}));
    editor.point_at(editor.pixel_of({16, 64, 16}));
    editor.act({"mousedown", "1"});
    editor.point_at(editor.pixel_of({96, 64, 16}));
    editor.take_focus_away();
    editor.act({"mouseup", "1"});
    CHECK(editor.title() == "crate.gtm - Trowel");
    editor.act({"search", "--name", "Trowel", "windowfocus"});
    editor.key("ctrl+s");
    REQUIRE(eventually([&] { return std::filesystem::exists(editor.folder / "crate.gtm.bak"); }));
    CHECK(must(read_file(file)) == before);
}

TEST_CASE("a shortcut keeps its modifiers when they are let go within the same frame", "[gui]") {
    Driver editor;
    const Path file = crate_map(editor);
    editor.start(file);
    editor.act({"keydown", "ctrl"});
    editor.while_frozen({"keydown", "a", "keyup", "ctrl", "keyup", "a"});
    editor.while_frozen({"key", "ctrl+d", "Prior", "ctrl+Prior", "Prior"});

    const std::vector<NodePtr> brushes = brushes_of(editor.save(file));
    REQUIRE(brushes.size() == 3);
    CHECK(brushes[1]->bounds == crate.moved({0, 16, 0}));
    CHECK(brushes[2]->bounds == crate.moved({0, 48, 0}));
}
