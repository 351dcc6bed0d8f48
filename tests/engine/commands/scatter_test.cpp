#include <catch2/generators/catch_generators.hpp>
#include <glm/trigonometric.hpp>

#include <set>

#include "engine/commands/scatterer.h"
#include "engine/commands/scattering.h"
#include "engine/project/model_library.h"
#include "tests/support/support.h"

using namespace trowel;
using namespace trowel::test;

namespace {

/// A floor of 1,024 units a side at height 0, and a set of the starter rock that targets it.
struct Meadow {
    Meadow() {
        document.select(document.selection().of_objects({floor}));
        run("scatter.create", {{"source", std::string("res://models/rock.glb")}});
        set = selected_scatter_set(document);
    }

    void run(std::string_view id, Args args = {}) { must(table.run(id, document, std::move(args))); }
    const Scatter& scatter() const { return *document.map().node(set).as<Scatter>(); }
    std::vector<Placement> placed() const { return scatter().placements.flattened(); }

    CommandTable table = headless_commands();
    Document document;
    NodeRef floor = add_box(document, {{-512, -64, -512}, {512, 0, 512}}), set = root;
};

double lean_of(const Placement& placement, const Vec3& from = {0, 1, 0}) {
    return glm::degrees(std::acos(std::min(glm::dot(rotation_from_angles(placement.angles)[1], from), 1.0)));
}

}  // namespace

TEST_CASE("scattering keeps each model's spacing, weight, scale, tilt and sink") {
    Meadow meadow;
    const double seed = GENERATE(1, 2);
    meadow.run("scatter.set_model", {{"spacing", 12.0}, {"weight", 3.0}, {"tilt", 10.0}, {"sink", 2.0}});
    meadow.run("scatter.add_model", {{"source", std::string("res://models/tree.glb")},
                                     {"spacing", 30.0},
                                     {"scale_min", 2.0},
                                     {"scale_max", 3.0},
                                     {"random_yaw", false}});
    meadow.run("scatter.add_model", {{"source", std::string("res://models/pine.glb")}, {"enabled", false}});
    add_box(meadow.document, {{0, 0, -512}, {200, 900, 512}});
    const std::string before = saved_text(meadow.document.map());
    meadow.run("scatter.fill", {{"density", 0.2}, {"seed", seed}});
    meadow.run("scatter.paint", {{"at", Vec3(0)}, {"radius", 200.0}, {"amount", 0.3}, {"seed", seed}});

    const std::vector<Placement> placed = meadow.placed();
    REQUIRE(placed.size() > 250);
    double trees = 0, steepest = 0;
    bool spaced = true, by_the_rules = true;
    for (const Placement& one : placed) {
        trees += one.item;
        steepest = std::max(steepest, lean_of(one));
        by_the_rules &= one.item == 1 ? one.scale >= 2 && one.scale <= 3 && one.angles == Vec3(0) && one.position.y == 0
                                      : one.item == 0 && one.scale >= 0.8 && one.scale <= 1.2 &&
                                            std::abs(one.position.y + 2) < 0.05;
        by_the_rules &= one.position.x < 0.5 || one.position.x > 199.5;  // None inside the wall.
        for (const Placement& other : std::span(placed.data(), &one))
            spaced &= glm::distance(one.position, other.position) >= (one.item + other.item > 0 ? 30 : 12);
    }
    CHECK(spaced);
    CHECK(by_the_rules);
    CHECK(std::abs(trees / static_cast<double>(placed.size()) - 0.25) < 0.08);
    CHECK((steepest > 9 && steepest < 10.2));

    meadow.run("scatter.remove_model", {{"model", 1.0}});
    CHECK(static_cast<double>(meadow.placed().size()) == trees);
    CHECK(std::ranges::all_of(meadow.placed(), [](const Placement& one) { return one.item == 0 && one.scale >= 2; }));
    for (int steps = 0; steps < 3; ++steps) meadow.document.undo();
    CHECK(saved_text(meadow.document.map()) == before);
}

TEST_CASE("a set is painted only on its targets, or with none anywhere") {
    Meadow meadow;
    const NodeRef ledge = add_box(meadow.document, {{512, -64, -512}, {900, 0, 512}});
    add_box(meadow.document, {{-999, 0, -999}, {999, 40, 999}}, "special/trigger");
    const auto reach_after_painting = [&] {
        meadow.run("scatter.paint", {{"at", Vec3(512, 0, 0)}, {"radius", 380.0}});
        const Box bounds = meadow.document.map().node(meadow.set).bounds;
        meadow.run("scatter.erase");
        CHECK((bounds.min.y == 0 && bounds.max.y == 0));
        return std::pair(bounds.min.x < 512, bounds.max.x > 512);
    };
    CHECK(reach_after_painting() == std::pair(true, false));
    meadow.document.commit(toggle_target_step(meadow.document, meadow.set, meadow.floor));
    CHECK(reach_after_painting() == std::pair(true, true));
    CHECK(contains(refusal(meadow.table.run("scatter.fill", meadow.document)), "no targets"));
    meadow.document.commit(toggle_target_step(meadow.document, meadow.set, ledge));
    CHECK(reach_after_painting() == std::pair(false, true));
}

TEST_CASE("erasing takes what is in reach and leaves the rest of a large set's memory shared") {
    Meadow meadow;
    meadow.run("scatter.set_model", {{"spacing", 6.0}});
    meadow.run("scatter.fill");
    const Scatter before = meadow.scatter();
    const auto in_reach = [](const Placement& one) { return glm::length(one.position - Vec3(100, 0, 50)) < 20; };
    const auto reached = static_cast<size_t>(std::ranges::count_if(meadow.placed(), in_reach));
    REQUIRE((reached > 3 && before.placements.size() > 5000));
    meadow.run("scatter.erase", {{"at", Vec3(100, 0, 50)}, {"radius", 20.0}});
    CHECK(meadow.placed().size() == before.placements.size() - reached);
    CHECK(std::ranges::none_of(meadow.placed(), in_reach));
    size_t copied = 0;
    for (size_t tile = 0; tile < meadow.scatter().placements.tile_count(); ++tile)
        copied += !meadow.scatter().placements.shares_tile(before.placements, tile);
    CHECK(copied <= reached);

    meadow.run("scatter.set_model", {{"spacing", 0.0}});
    meadow.document.commit({.edit = {{{meadow.floor, seal(transformed(meadow.document.map().node(meadow.floor),
                                                                      {Mat3(10)}, Alignment::world))}}}});
    CHECK(contains(refusal(meadow.table.run("scatter.fill", meadow.document)), "1,000,000"));
}

TEST_CASE("models drop onto ground that has moved, and lie along it as their item says") {
    Meadow meadow;
    const double align = GENERATE(0.0, 1.0);
    meadow.run("scatter.set_model", {{"align", align}, {"sink", 3.0}, {"spacing", 40.0}});
    meadow.run("scatter.paint", {{"at", Vec3(0)}, {"radius", 300.0}});
    const std::vector<Placement> before = meadow.placed();
    CHECK(contains(refusal(meadow.table.run("scatter.drop", meadow.document)), "No model needs to move"));

    const Mat3 slope = rotation_about({0, 0, 1}, 20);
    const Node tilted = transformed(meadow.document.map().node(meadow.floor), {slope}, Alignment::world);
    meadow.document.commit({.edit = {{{meadow.floor, seal(tilted)}}}});
    meadow.run("scatter.create");
    meadow.run("select.all");
    meadow.run("scatter.drop");
    const std::vector<Placement> after = meadow.placed();
    REQUIRE((after.size() == before.size() && after.size() > 5));
    for (size_t k = 0; k < after.size(); ++k) {
        const Vec3 foot = after[k].position + rotation_from_angles(after[k].angles)[1] * 3.0;
        CHECK(std::abs(glm::dot(foot, slope[1])) < 0.03);
        CHECK(near(Vec2(foot.x, foot.z), Vec2(before[k].position.x, before[k].position.z), 0.03));
        CHECK(lean_of(after[k], align == 1 ? slope[1] : Vec3(0, 1, 0)) < 0.15);
        CHECK(after[k].scale == before[k].scale);
    }
    CHECK_FALSE(meadow.table.run("scatter.drop", meadow.document));
    meadow.run("scatter.set_model", {{"scale_min", 5.0}});
    meadow.run("scatter.restyle");
    CHECK(meadow.placed()[0].scale == 5);
}

TEST_CASE("a scatter set's settings are checked, and a kind brings its defaults") {
    Meadow meadow;
    meadow.run("scatter.set", {{"kind", std::string("foliage")}});
    CHECK((meadow.scatter().collision == Scatter::Collision::none && !meadow.scatter().cast_shadows));
    CHECK(meadow.scatter().visibility_range == 2400);
    meadow.run("scatter.create", {{"source", std::string("res://models/grass.glb")}});
    CHECK(meadow.document.map().node(selected_scatter_set(meadow.document)).as<Scatter>()->collision ==
          Scatter::Collision::none);
    const auto why = [&](std::string_view id, Args args) {
        return refusal(meadow.table.run(id, meadow.document, std::move(args)));
    };
    CHECK(contains(why("scatter.set_model", {{"model", 2.0}}), "no model 2"));
    CHECK(contains(why("scatter.set_model", {{"align", 2.0}}), "from 0 to 1"));
    CHECK(contains(why("scatter.add_model", {{"source", std::string("res://none.glb")}}), "none.glb"));
}

TEST_CASE("a stroke indoors keeps to the floor and its steps") {
    Meadow meadow;
    add_box(meadow.document, {{-512, 96, -512}, {512, 112, 512}});
    add_box(meadow.document, {{32, 0, -512}, {96, 16, 512}});
    add_box(meadow.document, {{-96, 0, -512}, {-32, 96, 512}});
    meadow.run("scatter.set_targets", {{"nodes", std::vector<NodeId>()}});
    meadow.run("scatter.set_model", {{"spacing", 12.0}});
    meadow.run("scatter.paint", {{"at", Vec3(0)}, {"radius", 256.0}, {"amount", 1.0}});
    std::set<double> heights;
    for (const Placement& placement : meadow.placed()) heights.insert(placement.position.y);
    CHECK(heights == std::set<double>{0, 16});
}
