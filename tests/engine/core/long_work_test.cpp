#include "engine/core/long_work.h"

#include <catch2/generators/catch_generators.hpp>

#include <atomic>
#include <thread>

#include "engine/commands/command.h"
#include "engine/core/parallel.h"
#include "engine/export/any_format.h"
#include "engine/map/mesh_variants.h"
#include "engine/map/node_marks.h"
#include "tests/engine/surfaces/ground_shapes.h"
#include "tests/support/support.h"

using namespace trowel;
using namespace trowel::test;

namespace {

/// A user who presses Cancel at the first sight of it.
struct Impatient {
    /// For the work to call: returns once Cancel has been pressed.
    void await() const {
        while (reports < 2) std::this_thread::yield();
    }

    std::atomic<int> reports = 0;
    std::string title;
    WorkReport last;
    Attendant attendant{[this](const WorkReport& work) {
        title = work.title;
        last = work;
        return ++reports > 0;
    }};
};

}  // namespace

TEST_CASE("long work is a plain call unless the interface's thread asks for it") {
    const auto thread_of_work = [] {
        return must(long_work("Work", [] { return Result(std::this_thread::get_id()); }));
    };
    CHECK(thread_of_work() == std::this_thread::get_id());
    const Attendant attendant([](const WorkReport&) { return false; });
    CHECK(thread_of_work() != std::this_thread::get_id());
    CHECK(long_work("Work", [] { return Status(Error{"refused"}); }).error().message == "refused");
    CHECK_THROWS_AS(unstoppable_work("Work", [] { throw std::length_error("long"); }), std::length_error);
}

TEST_CASE("long work shows its progress, and Cancel unwinds it from a parallel loop") {
    Impatient user;
    bool ended = false;
    const Status done = long_work("Counting", [&] {
        note_progress(1, 4);
        (void)try_long_work("A part of it", [&] {
            user.await();
            parallel_for(1000, 1, [](size_t) {});
        });
        ended = true;
        return Status();
    });
    CHECK(was_cancelled(done.error()));
    CHECK_FALSE(ended);
    CHECK(user.title == "Counting");
    CHECK(user.last.fraction == 0.25);
}

TEST_CASE("work that has changed something is not cancelled half way") {
    Impatient user;
    bool ended = false;
    const bool is_past_return = GENERATE(false, true);
    const auto work = [&] {
        if (is_past_return) point_of_no_return();
        user.await();
        checkpoint();
        ended = true;
    };
    is_past_return ? void(try_long_work("Work", work)) : unstoppable_work("Work", work);
    CHECK(ended);
    CHECK_FALSE(user.last.cancellable);
}

TEST_CASE("a cancelled command or export changes nothing") {
    const CommandTable commands = headless_commands();
    const Scratch folder;
    Document document;
    must(commands.run("mesh.torus", document, {{"min", Vec3(0)}, {"max", Vec3(256, 64, 256)}}));
    must(commands.run("move", document, {{"by", Vec3(16, 0, 0)}}));
    const Map before = document.map();
    const Selection selected = document.selection();
    const uint64_t state = document.state();

    Impatient user;
    size_t cancelled = 0;
    REQUIRE(try_long_work("All", [&] {
        user.await();
        const auto attempt = [&](const std::function<void()>& work) {
            try {
                work();
            } catch (...) {
                ++cancelled;
            }
        };
        for (const Command& command : commands.all()) attempt([&] { (void)commands.run(command.id, document); });
        for (const char* name : {"a.map", "a.glb", "a.obj", "a.gtm"})
            attempt([&] { (void)save_any_map(document.map(), {}, folder / name); });
    }));
    CHECK(cancelled > 100);
    CHECK(document.map().differences(before).empty());
    CHECK(document.selection() == selected);
    CHECK(document.state() == state);
    CHECK(document.undo_label() == "Move");
    CHECK(std::filesystem::is_empty(folder / ""));
}

TEST_CASE("each version of a stroke is what a copy would be, whichever earlier ones are held") {
    Rng rng(GENERATE(1u, 2u, 3u, 4u, 5u));
    NodePtr last = seal({.content = rolling_mesh(Vec2(0), 4)});
    Polygons expected = *last->polygons();
    MeshSuccession versions;
    std::vector<std::pair<NodePtr, Polygons>> held;
    for (int frame = 0; frame < 40; ++frame) {
        const auto vertex = static_cast<uint32_t>(rng.uniform(0, 25)), face = static_cast<uint32_t>(rng.uniform(0, 16));
        const auto change = [&](Polygons& shape) {
            shape.vertices[vertex].y = 100 + frame;
            shape.faces[face].material = Name(std::to_string(frame));
        };
        change(expected);
        const NodePtr next = versions.next(last, {{vertex}, {face}}, change);
        CHECK(known_difference(last, next)->vertices == std::vector{vertex});
        CHECK(next->bounds == expected.bounds());
        held.emplace_back(last = next, expected);
        for (const auto& [node, shape] : held) {
            REQUIRE(node->polygons()->vertices == shape.vertices);
            REQUIRE(std::ranges::equal(node->polygons()->faces, shape.faces, {}, &Face::material, &Face::material));
        }
        std::erase_if(held, [&](const auto&) { return rng.uniform(0, 1) < 0.6; });
    }
}

TEST_CASE("marks on nodes follow edits, and test only what has changed") {
    const CommandTable commands = headless_commands();
    Document document;
    int tests = 0;
    NodeMarks far([&](const Node& node) { return ++tests, node.bounds.max.x > 100; }, false);
    for (int k = 0; k < 5; ++k) must(commands.run("brush.box", document, {{"min", Vec3(0)}, {"max", Vec3(64)}}));
    const NodeRef ref = document.selection().objects[0];
    far.follow(document.map());
    CHECK_FALSE(far.has(ref));
    must(commands.run("move", document, {{"by", Vec3(64, 0, 0)}}));
    tests = 0;
    far.follow(document.map());
    CHECK(far.has(ref));
    CHECK(tests == 1);
    must(commands.run("delete", document));
    far.follow(document.map());
    CHECK_FALSE(far.has(ref));
}
