#include "editor/tools/uv/canvas.h"
#include "engine/commands/hotspots.h"
#include "engine/export/godot/new_project.h"
#include "engine/texturing/wrap.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

namespace {

constexpr uint32_t east = 0, south = 4;

/// Where a point of the UV editor's canvas is in the window, while it frames a picture of this size.
Vec2 on_canvas(const Driver& editor, const Vec2& size, const Vec2& point) {
    const Area area = editor.area_of("canvas");
    CanvasInput canvas;
    canvas.resize(area.size);
    canvas.frame({Vec2(0), size});
    return area.corner + canvas.view().project(in_view(point)).value();
}

TexturedFace face_of(const Map& map, uint32_t face) {
    const Polygons& shape = *map.node(map.first_child(map.first_child(root))).polygons();
    return {shape, shape.faces[face]};
}

}  // namespace

TEST_CASE("a texture is aligned, trimmed and hotspotted in the UV editor with the mouse", "[gui]") {
    Driver editor;
    const Path file = must(godot::create_project(editor.folder / "game"));
    Document document;
    add_box(document, {{-48, 0, -32}, {48, 32, 32}}, "trim/sheet");
    must(write_file(file, saved_text(document.map())));
    editor.settings.show_outliner = false;
    editor.start(file);
    editor.command("UV Editor");
    editor.click(editor.pixel_of({0, 16, 32}), "shift");

    const auto on_face = [&](const Vec2& point) { return on_canvas(editor, {96, 32}, point); };
    editor.drag(on_face({20, 16}), on_face({30, 16}));
    CHECK(face_of(editor.save(file), south).face.uv.offset == Vec2(-10, 0));

    editor.point_at(on_face({20, 16}));
    editor.act({"mousedown", "1"});
    editor.point_at(on_face({40, 8}));
    editor.enter("3\t-5");
    editor.act({"mouseup", "1"});
    CHECK(face_of(editor.save(file), south).face.uv.offset == Vec2(-13, 5));
    editor.key("ctrl+z");

    // Esc drops a drag, and leaves the face selected for the typed angle.
    editor.point_at(on_face({20, 16}));
    editor.act({"mousedown", "1"});
    editor.point_at(on_face({40, 8}));
    editor.key("Escape");
    editor.act({"mouseup", "1"});
    editor.drag(on_face({0, 0}), on_face({95, 31}));
    editor.click_on("Turn about the pivot by degrees");
    editor.enter("90");
    Map map = editor.save(file);
    CHECK(face_of(map, south).face.uv.u_axis == Vec3(0, 1, 0));
    CHECK(face_of(map, south).face.uv.texel({48, 0, 32}) == Vec2(38, 0));

    editor.act({"keydown", "ctrl"});
    editor.click(editor.pixel_of({48, 16, 0}), "shift");
    editor.act({"keyup", "ctrl"});
    editor.click_on("Trim");
    const auto on_image = [&](const Vec2& pixel) { return on_canvas(editor, Vec2(512), pixel); };
    editor.click(on_image({256, 290}));
    map = editor.save(file);
    CHECK(face_of(map, south).bounds().min.y == 64);
    CHECK(face_of(map, east).bounds().max.y == 80);
    CHECK(seamless(face_of(map, south), face_of(map, east)));

    // A hotspot in the shape of the east face, which is the only one of the alternate set.
    editor.click_on("Hotspots");
    editor.drag(on_image({128, 128}), on_image({384, 256}));
    editor.click_on("Alternate");
    const Path rect = editor.folder / "game/textures/trim/sheet.rect";
    const auto stored = [&] { return must(HotspotFile::parse(rect, must(read_file(rect)), Vec2(512))).hotspots(); };
    CHECK(stored().back() == Hotspot{.min = {0.25, 0.25}, .max = {0.75, 0.5}, .alternate = true});
    editor.key("Delete");  // Over the buttons, as over the picture.
    CHECK(stored().size() == 8);
    editor.key("ctrl+4");
    editor.key("ctrl+z");
    CHECK(stored().size() == 9);
    editor.key("alt+shift+t");
    map = editor.save(file);
    CHECK(face_of(map, east).bounds().min == Vec2(32, 32));
    CHECK(face_of(map, east).bounds().max == Vec2(96, 64));

    editor.key("alt+t");
    map = editor.save(file);
    CHECK(face_of(map, south).bounds().size() == Vec2(96, 32));
    CHECK(std::fmod(face_of(map, south).bounds().min.y, 32) == 0);
}
