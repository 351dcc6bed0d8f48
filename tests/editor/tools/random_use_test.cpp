#include <catch2/generators/catch_generators_range.hpp>

#include <algorithm>

#include "engine/commands/clipboard.h"
#include "engine/commands/objects.h"
#include "engine/commands/selecting.h"
#include "engine/geometry/brush.h"
#include "tests/editor/tools/user.h"

namespace trowel::test {
namespace {

/// A few of each kind of object from the demo map, a brush entity and some slanted brushes.
Map mixed_map() {
    User user(ViewKind::top, must(load_map(Path(TROWEL_SOURCE_DIR) / "assets/demo/maps/courtyard.gtm")).map);
    const Map& map = user.document.map();
    std::map<NodeKind, int> room = {{NodeKind::brush, 8}, {NodeKind::mesh, 1}, {NodeKind::entity, 2}};
    Refs surplus;
    map.for_each_below(root, [&](NodeRef ref) {
        if (room.contains(map.kind(ref)) && !map.has_children(ref) && room[map.kind(ref)]-- <= 0)
            surplus.push_back(ref);
    });
    user.document.commit(delete_step(map, {.objects = surplus}));
    const NodeRef door = add(user.document, Entity{.classname = Name("func_door")});
    for (int k = 0; k < 4; ++k) {
        Polygons shape = box_brush(cube, Name("door"));
        transform_polygons(shape, {rotation_from_angles(Vec3(k / 2 * 20, k * 15, 0)), {k * 64, 0, 0}},
                           Alignment::locked);
        add(user.document, Brush{std::move(shape)}, k % 2 ? root : door);
    }
    return map;
}

class RandomUser : public User {
public:
    RandomUser(const Map& map, uint64_t seed) : User(ViewKind::perspective, map), rng_(seed) {}

    void act() {
        switch (rng_.between(0, 9)) {
            case 0:
            case 1: return run_any_command();
            case 2: return paste();
            case 3: return input.back();
            default: return gesture();
        }
    }

    /// Pulls a face of the selection with any of the modifiers, so that shapes grow ever stranger.
    void drag_face() {
        aim();
        hold(any_keys() | shift);
        input.press(Button::left);
        move_by(Vec2(any_vector(150)));
        feedback();
        release();
    }

private:
    bool one_in(int count) { return rng_.between(1, count) == 1; }
    Vec3 any_vector(double reach) {
        return {rng_.uniform(-reach, reach), rng_.uniform(-reach, reach), rng_.uniform(-reach, reach)};
    }
    Modifiers any_keys() { return {one_in(2), one_in(3), one_in(3)}; }
    template <class Items>
    auto& any_of(const Items& items) {
        return items[rng_.between(0, static_cast<int>(items.size()) - 1)];
    }

    void run_any_command() {
        const Command& command = any_of(commands.all());
        if (command.id == "select.all" && document.map().node_count() > 60) return;
        Args args;
        for (const Param& param : command.params) {
            if (std::holds_alternative<Vec3>(param.fallback)) args[param.name] = any_vector(100);
            if (std::holds_alternative<double>(param.fallback)) args[param.name] = rng_.uniform(0, 40);
            if (std::holds_alternative<std::string>(param.fallback))
                args[param.name] = one_in(2) ? "door" : "func_door";
        }
        const uint64_t state = document.state();
        if (!commands.run(command.id, document, args)) REQUIRE(document.state() == state);
    }

    void paste() {
        if (objects().empty() || objects().size() > 8) return;
        const auto place = [&](const Box& box) { return placement_under(workspace, input.pointer(), box); };
        const Status pasted = commit(document, paste_step(document, copy_selection(document), place));
        if (!pasted) REQUIRE(contains(pasted.error().message, "units from the origin"));
    }

    /// Aims at an object, since most of a view is void.
    void aim() {
        kind = static_cast<ViewKind>(std::max(rng_.between(-2, 3), 0));
        const Refs candidates = selectable_objects(document.map(), document.selection().open_group);
        if (document.selection().empty() && !candidates.empty() && !one_in(4)) select({any_of(candidates)});
        workspace.camera.yaw = rng_.uniform(-3, 3);
        workspace.camera.pitch = rng_.uniform(-1.5, 1.5);
        workspace.camera = framing(workspace.camera, document.selection_bounds(), view().size);
        keys = any_keys();
        move_to(view().size / 2.0 + Vec2(any_vector(one_in(4) ? 300 : 80)));
        feedback();
    }

    void gesture() {
        aim();
        input.press(Button::left, one_in(4));
        for (int events = rng_.between(0, 5); events > 0; --events) {
            switch (rng_.between(0, 19)) {
                case 0: input.lock_axis(rng_.between(0, 2)); break;
                case 1: input.press(static_cast<Button>(rng_.between(0, 2))); break;
                case 2: wheel(rng_.uniform(-3, 3)); break;
                case 3: hold(any_keys()); break;
                case 4: holds_space ^= true; break;
                case 5: run_any_command(); break;
                default: move_by(Vec2(any_vector(one_in(5) ? 900 : 120)));
            }
            feedback();
        }
        if (one_in(8)) input.back();
        for (const Button button : {Button::left, Button::right, Button::middle}) release(button);
    }

    Rng rng_;
};

void require_sound(const Document& document, const Refs& changed) {
    const Map& map = document.map();
    const Selection& selection = document.selection();
    REQUIRE_FALSE(document.previewing());
    REQUIRE(pruned(map, selection) == selection);
    REQUIRE((selection.objects.empty() || selection.faces.empty()));
    REQUIRE(std::ranges::is_sorted(selection.objects));
    for (const NodeRef ref : selection.objects) REQUIRE(object_of(map, ref, selection.open_group) == ref);
    for (const NodeRef ref : changed) {
        if (!map.contains(ref) || map.kind(ref) != NodeKind::brush) continue;
        const BrushFlaw flaw = find_flaw(*map.node(ref).polygons());
        INFO(document.undo_label() << ": the brush " << describe(flaw));
        REQUIRE(flaw == BrushFlaw::none);
    }
}

void use_at_random(int seed, int actions) {
    CAPTURE(seed);
    static const Map start = mixed_map();
    RandomUser user(start, seed);
    Document& document = user.document;
    std::map<uint64_t, size_t> saves;  // A hash of the bytes in each state.
    const auto saves_as_before = [&] {
        const size_t hash = std::hash<std::string>()(user.saved());
        return saves.try_emplace(document.state(), hash).first->second == hash;
    };
    for (int action = 0; action < actions; ++action) {
        CAPTURE(action);
        REQUIRE(saves_as_before());
        user.act();
        require_sound(document, document.take_changed_nodes());
    }
    REQUIRE(saves.size() > 1);
    const std::string last = user.saved();
    CHECK((saved_text(must(read_map(last, "random.gtm")).map) == last));
    while (!document.undo_label().empty()) {
        document.undo();
        REQUIRE(saves_as_before());
        require_sound(document, {});
    }
    CHECK((user.saved() == saved_text(start)));
}

}  // namespace

TEST_CASE("random commands and gestures keep the map sound, and undone save to the same bytes") {
    use_at_random(GENERATE(range(0, 8)), 80);
}

TEST_CASE("face drags piled on one another never leave an invalid brush") {
    const int seed = GENERATE(range(0, 60));
    CAPTURE(seed);
    RandomUser user(new_map(), seed);
    user.document.options.grid = std::array{16.0, 1.0, 0.125}[seed % 3];
    user.add_selected(cube);
    for (int drags = 0; drags < 20; ++drags) {
        user.drag_face();
        require_sound(user.document, user.document.take_changed_nodes());
    }
    CHECK(user.document.selection_bounds() != cube);
}

TEST_CASE("a long run of random commands and gestures keeps the map sound", "[.long]") {
    use_at_random(GENERATE(range(100, 300)), 200);
}

}  // namespace trowel::test
