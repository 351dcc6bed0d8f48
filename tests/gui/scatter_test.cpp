#include "editor/app/application.h"
#include "tests/gui/driver.h"

using namespace trowel;
using namespace trowel::test;

TEST_CASE("a model is chosen from the picker and scattered with the mouse", "[gui]") {
    Driver driver;
    Document document;
    add_box(document, {{-512, -16, -512}, {512, 0, 512}});
    const Path file = driver.folder.write("level.gtm", saved_text(document.map()));
    driver.start(file);
    driver.key("alt+p");
    driver.click_on("add model");
    driver.click_on("res://models/rock.glb");
    driver.click_on("sink");
    driver.enter("3");
    // The editor does not rest while the button is down.
    driver.point_at(driver.pixel_of(Vec3(0)));
    driver.act({"mousedown", "1", "sleep", "0.2", "mousemove_relative", "40", "0", "sleep", "0.2", "mouseup", "1"});

    const Map map = driver.save(file);
    const Scatter* scatter = nullptr;
    map.for_each_below(root, [&](NodeRef ref) { scatter = scatter ? scatter : map.node(ref).as<Scatter>(); });
    REQUIRE(scatter);
    CHECK(scatter->items.at(0).source == "res://models/rock.glb");
    REQUIRE_FALSE(scatter->placements.empty());
    CHECK(scatter->placements[0].position.y == -3);
}

TEST_CASE("the view shows models as they are after every edit, and after their files change", "[gui]") {
    const Scratch folder;
    const Screen screen(folder / "display");
    setenv("DISPLAY", screen.display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    folder.write("project.godot", "");
    folder.write("tile.obj", "mtllib tile.mtl\nusemtl a\nv -.1 0 -.1\nv -.1 0 .1\nv .1 0 .1\nv .1 0 -.1\nf 1 2 3 4\n");
    folder.write("tile.mtl", "newmtl a\nKd 1 1 1\nmap_Kd tile.png\n");
    must(write_png({{1, 1}, {255, 0, 0, 255}}, folder / "tile.png"));
    Application application(Settings{.window_size = {500, 400}, .quality = Quality::fast});
    Editor& editor = application.interface.editor;
    editor.replace_document(std::make_unique<Document>(new_map(), folder / "level.gtm"));
    Document& document = editor.document();
    ViewRenderer renderer;
    RenderTarget target;
    // From above, with the origin in the middle.
    const auto draw = [&](Chunks& chunks) {
        const Camera camera{.position = {0, 300, 0}, .yaw = 0, .pitch = -1.57};
        target.begin({128, 128}, 0);
        renderer.draw({.view = {.camera = camera, .size = {128, 128}}, .grid_step = 0, .shaded = false}, chunks,
                      *editor.materials, document.map().header());
        Image image = read_pixels({128, 128});
        target.end();
        return image.pixels;
    };
    const auto middle = [&] {
        application.settle();
        const std::vector<uint8_t> pixels = draw(*editor.chunks);
        return Vec3(pixels[4 * (64 * 128 + 64)], pixels[4 * (64 * 128 + 64) + 1], pixels[4 * (64 * 128 + 64) + 2]);
    };

    const NodeRef prop =
        add(document, Entity{Name("prop_model"), Vec3(0), Vec3(0), {{"model", "res://tile.obj"}, {"scale", "-9 9 9"}}});
    CHECK(near(middle(), Vec3(255, 0, 0), 4));
    must(write_png({{1, 1}, {0, 0, 255, 255}}, folder / "tile.png"));
    std::filesystem::last_write_time(folder / "tile.png",
                                     std::filesystem::file_time_type::clock::now() + std::chrono::seconds(5));
    for (int tries = 0; tries < 200 && middle().z < 250; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    CHECK(near(middle(), Vec3(0, 0, 255), 4));
    document.commit({.edit = {{{prop, nullptr}}}});
    CHECK(middle().z < 200);

    for (const Node::Content& content : std::initializer_list<Node::Content>{
             Entity{Name("prop_model"), {96, 0, 0}, Vec3(0), {{"model", "res://tile.obj"}, {"scale", "9"}}},
             Scatter{.items = {{.source = "res://tile.obj"}},
                     .placements = TiledArray<Placement, 256>(std::vector<Placement>{{0, {96, 0, 0}, Vec3(0), 9}})}}) {
        Document prefab;
        add(prefab, content);
        const Path file = folder.write(std::to_string(content.index()) + ".gtm", saved_text(prefab.map()));
        add(document, Instance{file.string(), {0, 0, 96}, {0, 90, 0}});
        CHECK(near(middle(), Vec3(0, 0, 255), 4));
        document.undo();
        CHECK(middle().z < 200);
    }

    const auto run = [&](const char* id, Args args = {}) { (void)editor.commands.run(id, document, std::move(args)); };
    folder.write("plain.obj", "v -.1 0 -.1\nv -.1 0 .1\nv .1 0 .1\nv .1 0 -.1\nf 1 2 3 4\n");
    document.select(document.selection().of_objects({add_box(document, {{-200, -16, -200}, {200, 0, 200}})}));
    run("scatter.create", {{"source", std::string("res://plain.obj")}});
    run("scatter.set_model", {{"sink", -4.0}, {"spacing", 6.0}});
    application.settle();
    const std::vector<uint8_t> bare = draw(*editor.chunks);
    Rng rng(1);
    for (int round = 0; round < 12; ++round) {
        const Vec3 at(rng.uniform(-100, 100), 0, rng.uniform(-100, 100));
        run(round % 3 == 1 ? "scatter.erase" : "scatter.paint", {{"at", at}, {"radius", rng.uniform(60, 150)}});
        editor.sync();
        if (round % 5 == 4) document.undo(), editor.sync();
    }
    const std::vector<uint8_t> followed = draw(*editor.chunks);
    Chunks afresh;
    afresh.sync(document);
    CHECK((followed != bare));
    CHECK((followed == draw(afresh)));
}
