#include "engine/texturing/wrap.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

TEST_CASE("textures are aligned with the real mouse and keys", "[gui]") {
    Driver editor;
    Document document;
    MapHeader header;
    header.textures[Name("brick/red")].size = Vec2(64);
    document.commit({"Size", {.header = std::make_shared<MapHeader>(header)}});
    const NodeId wall = document.map().node(add_box(document, {{-80, 16, -64}, {48, 112, 0}}, "brick/red")).id;
    const NodeId post = document.map().node(add_box(document, {{48, 16, -64}, {96, 112, 0}})).id;
    const Path file = editor.folder.write("walls.gtm", saved_text(document.map()));
    editor.camera = {.position = {170, 190, 250}, .yaw = 0.55, .pitch = -0.4};
    editor.start(file);

    constexpr uint32_t right = 0, top = 2, front = 4;
    std::optional<Document> saved;
    const auto save = [&] { saved.emplace(editor.save(file)); };
    const auto on = [&](NodeId id, uint32_t face) {
        const Polygons& shape = *saved->map().node(saved->find(id)).polygons();
        return TexturedFace{shape, shape.faces[face], Vec2(64)};
    };
    const auto at = [&](const Vec3& point) { return editor.pixel_of(point); };

    // The tool slides a corner of a tile onto the wall's, and then pulls a border out to its far side.
    editor.point_at(at({0, 64, 0}));
    editor.key("shift+t");
    editor.drag(at({-30, 40, 0}), at({-45, 25, 0}));
    editor.drag(at({-16, 80, 0}), at({47, 80, 0}));
    save();
    CHECK(on(wall, front).face.uv.texel({-80, 112, 0}) == Vec2(-64, -128));
    CHECK(on(wall, front).face.uv.scale == Vec2(2, 1));
    editor.key("Escape");

    // Keys go the way they look, although U now runs up.
    for (const char* key : {"shift+Prior", "Right", "ctrl+Up"}) editor.key(key);
    save();
    CHECK(on(wall, front).face.uv.u_axis == Vec3(0, 1, 0));
    CHECK(on(wall, front).face.uv.texel({-64, 114, 0}) == Vec2(-64, -128));

    editor.click_on("Align to Face");
    editor.click_on("repeats_u");
    editor.enter("3");
    editor.click_on("Justify Bottom");
    editor.drag(at({0, 64, 0}), at({96, 64, -40}), "shift+alt");
    editor.key("ctrl+c");
    editor.click(at({-20, 112, -32}), "shift");
    editor.key("ctrl+v");
    editor.click_on("Props");
    editor.click_on("New key");
    editor.enter("sound");
    editor.click_on("value of sound");
    editor.enter("wet stone");
    save();
    CHECK(near(on(wall, front).face.uv.texel({48, 16, 0}), Vec2(192, 64)));
    CHECK(seamless(on(wall, front), on(post, front)));
    CHECK(seamless(on(post, front), on(post, right)));
    CHECK(on(post, right).face.material.str() == "brick/red");
    CHECK(seamless(on(wall, front), on(wall, top)));
    REQUIRE(on(wall, top).face.extras);
    CHECK(on(wall, top).face.extras->props == Properties{{"sound", "wet stone"}});
}
