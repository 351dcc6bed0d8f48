#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/engine/document/random_edit.h"

namespace trowel::test {
namespace {

using namespace std::chrono_literals;

const Box cube{Vec3(0), Vec3(16)};

Step nudge(const Document& document, NodeRef ref) {
    EditBuilder builder(document.map());
    builder.transform(std::array{ref}, Transform::move({1, 0, 0}), Alignment::locked);
    return {.label = "Nudge", .edit = builder.finish(), .merges = true};
}

}  // namespace

TEST_CASE("any edits followed by undo save to the same bytes as before, and followed by redo as after") {
    const int seed = GENERATE(range(0, 20));
    CAPTURE(seed);
    Rng rng(seed);
    Document document;
    std::vector<Map> snapshots;
    std::vector<std::string> saves;
    const auto saved = [](const Map& map) { return must(write_map(map, Encoding::binary)); };
    for (int step = 0; step <= 40; ++step) {
        if (step > 0) document.commit({"Edit", random_edit(document.map(), rng)});
        snapshots.push_back(document.map());
        saves.push_back(saved(document.map()));
    }
    for (size_t step = 40; step-- > 0;) {
        document.undo();
        REQUIRE((saved(document.map()) == saves[step]));
    }
    CHECK_FALSE(document.modified());
    for (size_t step = 1; step <= 40; ++step) {
        document.redo();
        REQUIRE((saved(document.map()) == saves[step]));
        REQUIRE((saved(snapshots[step - 1]) == saves[step - 1]));
    }
}

TEST_CASE("removing the last brush of a group or entity removes that too, but never a layer") {
    Document document;
    const NodeRef entity = add(document, Entity{Name("func_door")}, add(document, Group{"g"}));
    const std::array brushes = {add_box(document, cube, "m", entity), add_box(document, cube, "m", entity)};
    const auto nodes_left = [&](std::span<const NodeRef> removed) {
        Map map = document.map();
        EditBuilder builder(map);
        builder.remove(removed);
        map.apply(builder.finish());
        return map.node_count();
    };
    CHECK(nodes_left(std::span(brushes).first(1)) == 4);
    CHECK(nodes_left(brushes) == 1);
}

TEST_CASE("nudges in quick succession are one step, until a pause, another node or a save") {
    Document document;
    const NodeRef ref = add_box(document, cube), other = add_box(document, cube);
    const std::chrono::steady_clock::time_point start;
    for (const auto time : {0ms, 400ms, 800ms, 1400ms}) document.commit(nudge(document, ref), start + time);
    document.mark_saved({}, Encoding::binary, document.state());
    document.commit(nudge(document, ref), start + 1401ms);
    document.commit(nudge(document, other), start + 1402ms);
    for (const double x : {5, 4, 3, 0}) {
        document.undo();
        CHECK(document.map().node(ref).bounds.min.x == x);
        CHECK(document.modified() == (x != 4));
    }
    document.redo();
    CHECK(document.map().node(ref).bounds.min.x == 3);
}

TEST_CASE("selecting is an undo step that neither modifies the file nor discards redo") {
    Document document;
    const NodeRef a = add_box(document, cube), b = add_box(document, cube);
    document.mark_saved({}, Encoding::binary, document.state());
    document.commit(nudge(document, a));
    document.undo();
    document.select({.objects = {a}});
    document.select({.objects = {b}});
    CHECK_FALSE(document.modified());
    CHECK(document.redo_label() == "Nudge");
    document.undo();
    CHECK(document.selection().objects == std::vector{a});
    document.redo();
    document.redo();
    CHECK(document.map().node(a).bounds.min.x == 1);
    CHECK(document.modified());
    document.undo();
    CHECK(document.selection().objects == std::vector{b});
    document.commit(nudge(document, b));
    CHECK(document.redo_label().empty());
}

TEST_CASE("a preview replaces the one before it, and leaves no trace in the map or the history") {
    Document document;
    const NodeRef ref = add_box(document, cube);
    const std::string before = saved_text(document.map());
    Step step = nudge(document, ref);
    step.selection = Selection{.objects = {ref}};
    document.preview(step);
    document.preview(step);
    CHECK(document.map().node(ref).bounds.min.x == 1);
    CHECK(document.selection().has(ref));
    document.cancel_preview();
    CHECK(saved_text(document.map()) == before);
    CHECK(document.selection().empty());
    CHECK(document.undo_label() == "Add");

    document.preview(step);
    document.commit(step);
    document.undo();
    CHECK(saved_text(document.map()) == before);
}

TEST_CASE("what is locked drops out of the selection, and undo selects it again") {
    Document document;
    const NodeRef group = add(document, Group{"g"}), inside = add_box(document, cube, "m", group);
    const Selection selection{.faces = {{inside, 2}}, .open_group = group};
    document.select(selection);
    CHECK(document.selection_bounds() == Box{{0, 16, 0}, Vec3(16)});
    document.commit({"Lock", flagged(document.map(), 1, &Node::locked)});
    CHECK(document.selection() == Selection());
    CHECK(contains(refusal(document.place_for_new()), "hidden or locked"));
    document.undo();
    CHECK(document.selection() == selection);
    CHECK(must(document.place_for_new()) == group);
}

TEST_CASE("past its budget the history forgets its oldest steps, counting sculpted surfaces, but keeps the latest") {
    Document document;
    Polygons ground = box_brush(cube, {});
    const std::vector<float> grid(289);
    for (Face& face : ground.faces)
        face.extras = std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{4, grid, grid}});
    const NodeRef ref = add(document, Brush{ground});
    const auto [budget, least, most] = GENERATE(table<size_t, int, int>({{1, 1, 1}, {100000, 4, 7}}));
    document.set_undo_budget(budget);
    for (int stroke = 0; stroke < 20; ++stroke) {
        Node node = document.map().node(ref);
        for (Face& face : node.polygons()->faces) face.extras = std::make_shared<FaceExtras>(*face.extras);
        document.commit({"Sculpt", {{{.ref = ref, .node = seal(node)}}}});
    }
    int steps = 0;
    for (; !document.undo_label().empty(); ++steps) document.undo();
    CHECK(steps >= least);
    CHECK(steps <= most);
}

TEST_CASE("saving into a Godot project switches to its materials") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    Document document;
    const Path before = std::filesystem::current_path();
    std::filesystem::current_path(scratch / ".");
    document.mark_saved("level.gtm", Encoding::text, document.state());
    std::filesystem::current_path(before);
    CHECK(document.project().settings_file() == scratch / "trowel.json");
}

}  // namespace trowel::test
