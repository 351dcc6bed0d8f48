#include <fmt/format.h>

#include "editor/app/application.h"
#include "editor/ui/keymap.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

constexpr Box crate{{-32, 0, -32}, {32, 64, 32}};

Path start_on_a_crate(Driver& editor) {
    Document document;
    add_box(document, crate);
    editor.folder.write("game/project.godot", "");
    Path file = editor.folder.write("game/crate.gtm", saved_text(document.map()));
    editor.start(file);
    return file;
}

Box crate_in(const Map& map) {
    return map.node(map.first_child(map.first_child(root))).bounds;
}

std::string listed(std::span<const Claim> claims) {
    std::string text;
    for (const Claim& claim : claims)
        text += fmt::format("{}: {} and {}\n", claim.chord, claim.owner->id, claim.to->id);
    return text;
}

}  // namespace

TEST_CASE("scripts run from the console and the menu, and can be cancelled", "[gui]") {
    Driver editor;
    const Path file = start_on_a_crate(editor);
    // The editor is never at rest while these run, so nothing here waits for that.
    const auto run_and_cancel = [&](const std::string& source) {
        editor.xdotool({"type", "--delay", "2", source});
        editor.xdotool({"key", "Return"});
        editor.area_of("Cancel");
        editor.xdotool({"key", "Escape"});
        REQUIRE(eventually([&] { return !editor.shows("Cancel"); }));
    };

    editor.key("F4");
    editor.xdotool({"type", "--delay", "2", "up = 16 cmd('select.al"});
    editor.key("Tab");
    editor.enter("')");
    editor.enter("cmd('move', {by={0,up,0}}) cmd('move', {by={0,up,0}})");
    editor.key("Up");
    editor.key("Return");
    editor.key("ctrl+z");
    editor.enter("selection.bounds()");
    editor.area_of("{-32, 32, -32}\t{32, 96, 32}");
    editor.enter("cmd('delete') error('oh')");
    editor.area_of("console:1: oh");

    run_and_cancel("cmd('delete') while true do pcall(next, {}) end");
    editor.point_at(editor.widget("Lua"));
    CHECK(crate_in(editor.save(file)) == crate.moved({0, 32, 0}));

    editor.folder.write("game/trowel_scripts/push_it.lua", "cmd('move', {by={8,0,0}})");
    editor.folder.write("config/trowel/scripts/pull_it.lua", "cmd('move', {by={0,0,8}})");
    for (const char* script : {"Push It", "Pull It"}) {
        editor.click_on("Scripts");
        editor.click_on(script);
    }
    editor.key("shift+F4");
    CHECK(crate_in(editor.save(file)) == crate.moved({8, 32, 16}));

    // A match that would take years, and in which Lua never looks up.
    editor.click_on("Lua");
    run_and_cancel("('a'):rep(999):find(('.-'):rep(9) .. 'b')");
    editor.xdotool({"key", "F4"});
    REQUIRE(eventually([&] { return !editor.shows("Lua"); }));
    editor.xdotool({"key", "ctrl+q"});
    CHECK(editor.finish() == 0);
}

TEST_CASE("keys and mouse modifiers are rebound in the settings", "[gui]") {
    Driver editor;
    const Path file = start_on_a_crate(editor);
    const auto search = [&](const std::string& words) {
        editor.click_on("Search commands and keys");
        editor.key("ctrl+a");
        editor.enter(words);
    };
    editor.key("F1");
    CHECK(editor.shows("Shift+click"));
    editor.click_on("All Keys…");
    CHECK(editor.shows("No conflicts"));

    search("select all ctrl+a");
    editor.click({editor.widget("Ctrl+A", -1).x, editor.widget("Select All").y});
    editor.key("ctrl+d");
    editor.click_on("Take It");
    // For a desktop that takes Alt+drag.
    search("alt with the mouse");
    editor.click_on("Key for Alt with the Mouse");
    editor.click_on("Super");
    editor.key("Escape");

    editor.key("ctrl+d");
    editor.drag(editor.pixel_of({0, 32, 32}), editor.pixel_of({0, 96, 32}), "super");
    const Map map = editor.save(file);
    CHECK(map.node_count() == 2);
    CHECK(crate_in(map) == crate.moved({0, 64, 0}));

    editor.key("v");
    editor.key("F1");
    CHECK(editor.shows("Keys in this tool"));
    editor.key("F1");
    editor.key("ctrl+q");
    REQUIRE(editor.finish() == 0);
    CHECK(editor.stored_settings().keys ==
          Keymap{{"duplicate", {}}, {"select.all", {"Ctrl+D"}}, {"mouse.alt", {"Super"}}});
}

TEST_CASE("a command's prompt offers choices, and leaves out an optional value that is blank", "[gui]") {
    Driver editor;
    const Path file = start_on_a_crate(editor);
    editor.key("ctrl+a");
    editor.command("Scale By");
    editor.enter("2");
    CHECK(crate_in(editor.save(file)) == Box{{-64, 0, -32}, {64, 64, 32}});

    editor.key("Delete");
    editor.command("Add Cylinder");
    editor.click_on("axis");
    editor.click_on("X");
    editor.click_on("grid_true");
    editor.key("Return");
    const Map map = editor.save(file);
    for (const Vec3& corner : map.node(map.first_child(map.first_child(root))).polygons()->vertices) {
        CHECK((corner.x == 0 || corner.x == 64));
        CHECK(corner == glm::round(corner));
    }
}

TEST_CASE("fly keys go by place and shortcuts still work in other keyboard layouts", "[gui]") {
    Driver editor;
    editor.camera = {.position = {0, 32, 300}, .yaw = 0, .pitch = 0};
    const Path file = start_on_a_crate(editor);
    editor.point_at(editor.widget("view"));
    // X's codes for the keys that are these letters on a US keyboard.
    const std::string q = "24", e = "26", a = "38", s = "39", d = "40", control = "37";
    const auto choose_layout = [&](const char* layout, const char* variant) {
        REQUIRE(Process({"setxkbmap", "-display", editor.display(), "-layout", layout, "-variant", variant}).wait() ==
                0);
    };
    const auto with_control = [&](const std::string& key) {
        editor.act({"keydown", control, "key", key, "keyup", control});
    };
    const auto in_edge_tool = [&] {
        editor.key("F1");
        const bool shown = editor.shows("Keys in this tool");
        editor.key("Escape");
        return shown;
    };

    // Here the key that flies right types E, which is also the edge tool's letter.
    choose_layout("us", "dvorak");
    editor.xdotool({"keydown", d, "sleep", "0.3", "keyup", d});
    CHECK_FALSE(in_edge_tool());
    editor.key(e);
    CHECK(in_edge_tool());
    editor.key("Escape");

    choose_layout("ru", "");
    with_control(a);
    with_control(d);
    with_control(s);
    CHECK(eventually([&] { return must(load_map(file)).map.node_count() == 3; }));

    // Greek has a semicolon there.
    choose_layout("gr", "");
    with_control(q);
    REQUIRE(editor.finish() == 0);
    const Vec3 position = editor.stored_settings().recent.at(0).camera.position;
    CHECK(position.x > 1);
    CHECK(Vec2(position.y, position.z) == Vec2(32, 300));
}

TEST_CASE("no key is bound twice in one context, and presets keep what the user has bound", "[gui]") {
    const Scratch scratch;
    const Screen screen(scratch / "display");
    setenv("DISPLAY", screen.display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    Application application({});
    Editor& editor = application.interface.editor;
    const auto command = [&](std::string_view id) -> const Command& {
        const std::vector<const Command*> all = bindables(editor);
        REQUIRE(std::ranges::count(all, id, &Command::id) == 1);
        return **std::ranges::find(all, id, &Command::id);
    };
    for (const Command* each : bindables(editor)) command(each->id);

    for (const Habits habits : {Habits::trenchbroom, Habits::hammer, Habits::blender, Habits::trenchbroom}) {
        apply_preset(editor, habits);
        INFO(listed(conflicts(editor)));
        CHECK(conflicts(editor).empty());
        CHECK(editor.settings.keys.empty() == (habits == Habits::trenchbroom));
    }

    bind_key(editor, command("select.none"), "2");
    bind_key(editor, command("select.box"), "F11");
    unbind_key(editor, command("duplicate"), "Ctrl+D");
    bind_key(editor, command("mouse.alt"), "Ctrl");
    const Keymap own = editor.settings.keys;
    CHECK(with_own_modifiers(editor, "Ctrl+Shift+drag. Alt alters") == "Alt+Shift+drag. Ctrl alters");
    apply_preset(editor, Habits::hammer);
    CHECK(editor.key_of(command("tool.draw")) == "Shift+B");
    CHECK(editor.keys_of(command("select.box")) == std::vector<std::string>{"F11"});
    CHECK(contains(listed(current_preset(editor).displaced), "Shift+B: select.box and tool.draw"));
    apply_preset(editor, Habits::blender);
    CHECK(editor.key_of(command("tool.vertex")) == "1");
    CHECK(editor.key_of(command("select.none")) == "2");
    CHECK(conflicts(editor).empty());
    apply_preset(editor, Habits::trenchbroom);
    CHECK(editor.settings.keys == own);

    // A key may mean one thing for objects and another for faces, but flying goes on in both.
    CHECK(rivals(editor, command("select.all"), "Left").empty());
    CHECK(listed(rivals(editor, command("nudge.right"), "Left")) == "Left: nudge.left and nudge.right\n");
    CHECK(listed(rivals(editor, command("nudge.right"), "Shift+W")) == "W: fly.forward and nudge.right\n");
    editor.settings.keys["select.all"] = {"Ctrl+Z"};
    CHECK(conflicts(editor).size() == 2);
}

}  // namespace trowel::test
