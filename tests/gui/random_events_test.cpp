#include <catch2/generators/catch_generators_range.hpp>
#include <imgui_internal.h>

#include "engine/project/any_map.h"
#include "tests/gui/in_process.h"

// After glad, which the editor's headers bring.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

namespace trowel::test {
namespace {

/// Sends random mouse and key events to the whole interface, a frame after each.
class Monkey {
public:
    Monkey(Application& application, uint64_t seed) : application_(application), rng_(seed) {
        // Otherwise the back end keeps reporting where the screen's own pointer is.
        ImGui_ImplGlfw_CursorEnterCallback(glfwGetCurrentContext(), true);
        // It has to stay in this document, and in this project's folder.
        editor_.choose_file = [](const FileRequest&, const std::function<void(const Path&)>&) {};
        editor_.start_document = [](const Map&) {};
        for (const Command& command : editor_.commands.all())
            for (const char* kind : {"file.", "godot.", "prefab.open", "settings", "git.", "light.bake"})
                if (command.id.starts_with(kind)) const_cast<Command&>(command).run = simply([] {});
    }

    void act() {
        switch (rng_.between(0, 13)) {
            case 0:
            case 1:
            case 2:
            case 3: return click();
            case 4:
            case 5:
            case 6: return drag();
            case 7: return wheel();
            case 8: return toggle(any_of({ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt}));
            case 9: return type();
            default: return strike();
        }
    }

    /// Lets go of everything, and leaves whatever is open.
    void rest() {
        while (!held_.empty()) toggle(held_.back());
        for (int level = 0; level < 4; ++level) tap(ImGuiKey_Escape);
        application_.settle();
    }

    size_t events = 0;

private:
    bool one_in(int count) { return rng_.between(1, count) == 1; }
    template <class T>
    T any_of(std::initializer_list<T> items) {
        return items.begin()[rng_.between(0, static_cast<int>(items.size()) - 1)];
    }
    ImVec2 within(const ImRect& area) {
        return ImVec2(static_cast<float>(rng_.uniform(area.Min.x, area.Max.x)),
                      static_cast<float>(rng_.uniform(area.Min.y, area.Max.y)));
    }

    /// Drawing in software is most of a frame's time, so only some frames are drawn.
    void frame() {
        if (++events % 200 == 0) return application_.draw_frame();
        application_.window.begin_frame(1);
        application_.interface.build_frame();
        application_.window.capture_pointer(editor_.input.navigator.captures_pointer());
        ImGui::Render();
    }

    void move_to(const ImVec2& place) {
        pointer_ = place;
        io_.AddMousePosEvent(place.x, place.y);
        frame();
    }
    /// Open menus and the bars at the top get more than their share of the window.
    void aim() {
        const ImVector<ImGuiPopupData>& popups = GImGui->OpenPopupStack;
        if (!popups.empty() && popups.back().Window && !one_in(5)) return move_to(within(popups.back().Window->Rect()));
        move_to(within({{0, 0}, {io_.DisplaySize.x, one_in(4) ? 90 : io_.DisplaySize.y}}));
    }
    void button(int which, bool down) {
        io_.AddMouseButtonEvent(which, down);
        frame();
    }
    void toggle(ImGuiKey key) {
        const bool down = std::erase(held_, key) == 0;
        if (down) held_.push_back(key);
        io_.AddKeyEvent(key, down);
        frame();
    }
    void tap(ImGuiKey key) {
        toggle(key);
        toggle(key);
    }

    void click() {
        aim();
        const int which = one_in(8) ? 1 : 0;
        for (int clicks = one_in(6) ? 2 : 1; clicks > 0; --clicks) {
            button(which, true);
            button(which, false);
        }
    }
    void drag() {
        if (!one_in(3)) aim();
        const int which = any_of({0, 0, 0, 0, 0, 0, 1, 2});
        button(which, true);
        for (int steps = rng_.between(1, 4); steps > 0; --steps) {
            move_to(pointer_ + within({-70, -70, 70, 70}));
            if (one_in(8)) act();
        }
        button(which, false);
    }
    void wheel() {
        io_.AddMouseWheelEvent(0, static_cast<float>(rng_.between(-3, 3)));
        frame();
    }
    void strike() {
        const bool chord = held_.empty() && one_in(2);
        if (chord) toggle(any_of({ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt}));
        tap(static_cast<ImGuiKey>(one_in(3) ? rng_.between(ImGuiKey_Tab, ImGuiKey_KeypadEqual)
                                            : rng_.between(ImGuiKey_0, ImGuiKey_Z)));
        if (!held_.empty() && (chord || one_in(2))) toggle(held_.front());
    }
    void type() {
        io_.AddInputCharactersUTF8(any_of({"0", "-3", "12.5", "1e30", "1/0", "64", "door", "дверь %s##", "\"", " "}));
        frame();
        tap(ImGuiKey_Enter);
    }

    Application& application_;
    Editor& editor_ = application_.interface.editor;
    ImGuiIO& io_ = ImGui::GetIO();
    Rng rng_;
    ImVec2 pointer_;
    std::vector<ImGuiKey> held_;
};

/// Undoes everything after each 500 events, and returns how many steps that took.
size_t survive_events(const Map& level, uint64_t seed, size_t events) {
    CAPTURE(seed);
    InProcess session;
    Application& application = *session.application;
    Editor& editor = application.interface.editor;
    glfwSetWindowSize(glfwGetCurrentContext(), 1100, 640);
    editor.settings.show_outliner = true;
    editor.replace_document(std::make_unique<Document>(level, session.map_file()));
    application.settle();
    Document& document = editor.document();
    const std::string before = saved_text(document.map());
    const Camera start = editor.workspace.camera;

    Monkey monkey(application, seed);
    size_t edits = 0;
    while (monkey.events < events) {
        for (const size_t end = monkey.events + 500; monkey.events < end;) monkey.act();
        monkey.rest();
        CAPTURE(monkey.events);
        REQUIRE(&editor.document() == &document);
        const std::string edited = saved_text(document.map());
        REQUIRE((saved_text(must(read_map(edited, "edited.gtm")).map) == edited));
        while (!document.undo_label().empty()) {
            const uint64_t state = document.state();
            document.undo();
            edits += document.state() != state;
        }
        REQUIRE((saved_text(document.map()) == before));
        editor.workspace.camera = start;
    }
    return edits;
}

}  // namespace

TEST_CASE("random mouse and key events cause no crash, and undo back to the same bytes", "[gui]") {
    const Map demo = must(load_map(Path(TROWEL_SOURCE_DIR) / "assets/demo/maps/courtyard.gtm")).map;
    CHECK(survive_events(demo, 1, 2000) > 0);
}

TEST_CASE("100,000 random events on a real level do the same", "[.soak][events]") {
    const Map level = must(load_any_map(samples("map") / "librequake_e0m1.map")).map;
    const int seed = GENERATE(range(0, 20));
    const size_t edits = survive_events(level, seed, 5000);
    WARN("Seed " << seed << " made " << edits << " edits.");
    CHECK(edits > 0);
}

}  // namespace trowel::test
