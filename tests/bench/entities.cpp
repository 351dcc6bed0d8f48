#include <fmt/format.h>

#include "editor/app/application.h"
#include "engine/document/check.h"
#include "engine/map/edit_builder.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// A square of named entities over the middle of a city, each with an output to the next.
Map wired_city(int side, uint64_t seed) {
    Map map = make_city(10000, seed);
    EditBuilder builder(map);
    for (int k = 0; k < side * side; ++k) {
        const Vec2 at = (Vec2(glm::ivec2(k % side, k / side)) - side / 2.0) * 64.0;
        builder.add(
            {.content = Entity{.classname = Name(k % 2 ? "logic_relay" : "logic_counter"),
                               .origin = {at.x, 40, at.y},
                               .properties = {{"targetname", fmt::format("thing{}", k)}},
                               .outputs = {{"triggered", fmt::format("thing{}", (k + 1) % (side * side)), "toggle"}}}},
            map.first_child(root));
    }
    map.apply(builder.finish());
    return map;
}

}  // namespace

void time_entities(const Table& table, const Path&, uint64_t seed) {
    Application application({});
    Editor& editor = application.interface.editor;
    const auto frame = [&] {
        application.window.begin_frame(1);
        application.interface.build_frame();
        ImGui::EndFrame();
    };
    const auto run = [&](const char* id, const Args& args = {}) {
        checked(editor.commands.run(id, editor.document(), args));
    };
    // The larger map reaches far past what the camera sees, so it should cost no more.
    for (const int side : {100, 316}) {
        const auto add = [&](const char* work, double figure) {
            table.add(fmt::format("{} linked entities: {}", side * side, work), figure);
        };
        editor.replace_document(std::make_unique<Document>(wired_city(side, seed)));
        Document& document = editor.document();
        Camera& camera = editor.workspace.camera = {.position = {8, 56, 464}, .yaw = -1.45, .pitch = 0};
        application.settle();
        add("a frame from the street, 500 x 338, software", street_frame_time(editor));
        const auto walk = [&] { camera.position.x += 4; };
        add("a frame's panels, icons, names and arrows, walking", milliseconds(frame, walk, 31));
        document.select({.objects = {document.map().next_ref() - side * side / 2}});
        add("the same with one in the inspector", milliseconds(frame, walk, 31));
        add("duplicate one", milliseconds([&] { run("duplicate"); }, [&] { run("undo"); }, 21));
        const Args name = {{"key", std::string("targetname")}, {"value", std::string("other")}};
        add("rename one", milliseconds([&] { run("entity.set_key", name); }, [&] { run("undo"); }, 21));
        add("check, in the background",
            milliseconds([&] { check_map(document.map(), {}, document.catalog()); }, {}, 3));
    }
}

}  // namespace trowel::bench
