#include "editor/tools/uv/canvas.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

TEST_CASE("a VCM model is drawn, textured, boned, posed, typed in and saved with the mouse", "[gui]") {
    Driver editor;
    const Path file =
        editor.folder.write("pack/models/stool.vcm", "# A stool.\r\n@box from (0,0,0) to (1,0.25,1) glow 3\r\n");
    must(write_png({{32, 32}, std::vector<uint8_t>(32 * 32 * 4, 200)},
                   editor.folder.write("pack/textures/blocks/oak.png", "")));
    const auto saved = [&] { return editor.key("ctrl+s"), must(read_file(file)); };
    editor.settings.pane_count = 1;
    editor.camera = {.position = {8, 26, 34}, .yaw = 0, .pitch = -0.6};
    editor.start(file);

    editor.drag(editor.pixel_of({4.2, 4, 4.2}), editor.pixel_of({10, 4, 12}));
    editor.drag(editor.pixel_of({7, 5, 8}), editor.pixel_of({7, 12, 8}), "shift");
    editor.drag(editor.pixel_of({6, 12, 8}), editor.pixel_of({8, 12, 8}));
    CHECK(
        saved() ==
        "# A stool.\r\n@box from (0,0,0) to (1,0.25,1) glow 3\r\n@box from (0.375,0.25,0.25) to (0.75,0.75,0.75)\r\n");

    editor.click_on("top");
    editor.click_on("blocks:oak");
    editor.command("UV Editor");
    const auto on_image = [&](const Vec2& point) {
        const Area area = editor.area_of("canvas");
        CanvasInput canvas;
        canvas.resize(area.size);
        canvas.frame({Vec2(0), Vec2(32)});
        return area.corner + canvas.view().project(in_view(point)).value();
    };
    editor.drag(on_image({16, 16}), on_image({6, 24}));
    CHECK(contains(saved(), "{\r\n    @part tags (top) texture \"blocks:oak\" region (0,0,0.375,0.5)\r\n}"));
    editor.command("UV Editor");

    editor.click_on("box", 1);
    editor.key("ctrl+g");
    editor.key("F2");
    editor.enter("post");
    editor.drag(editor.widget("box", 0), editor.widget("post", -1));
    const std::string boned = saved();
    CAPTURE(boned);
    CHECK(contains(boned, "@bone name \"post\" move (0.5625,0.25,0.5) {"));
    CHECK(contains(boned, "\r\n    @box from (-0.5625,-0.25,-0.5) to (0.4375,0,0.5) glow 3\r\n}"));

    editor.command("Pose Tool");
    editor.drag(editor.pixel_of({9, 11, 12}), editor.pixel_of({14, 9, 12}));
    CHECK(saved() == boned);
    editor.click_on("Keep Pose");
    CHECK(contains(saved(), "rotate ("));
    editor.key("ctrl+z");
    editor.key("Escape");

    editor.click_on("Model text");
    editor.key("ctrl+End");
    editor.enter("@tri a (0");
    CHECK(editor.shows("line 8, column 8: this ( is never closed"));
    editor.enter(") b 1 c 2");
    CHECK(editor.shows("tri"));
    CHECK(saved() == boned + "@tri a (0\r\n) b 1 c 2\r\n");
    editor.key("Escape");
    CHECK(saved() == boned + "@tri a (0\r\n) b 1 c 2\r\n");

    editor.click_on("Folder");
    CHECK(editor.shows("Pack textures"));
    editor.click_on("Pack textures");
    editor.key("ctrl+shift+s");
    editor.enter("stool.xml");
    CHECK(editor.title() == "stool.xml - Trowel");
    editor.click_on("Model text");
    editor.key("ctrl+End");
    editor.enter("<!-- Typed as XML. -->");
    editor.key("ctrl+s");
    const std::string respelled = must(read_file(editor.folder / "pack/models/stool.xml"));
    CHECK(contains(respelled, "<bone name=\"post\""));
    CHECK(respelled.ends_with("</model>\r\n<!-- Typed as XML. -->\r\n"));
}
