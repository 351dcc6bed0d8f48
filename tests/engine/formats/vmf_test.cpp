#include "engine/formats/vmf/vmf.h"

#include <catch2/generators/catch_generators.hpp>

#include "engine/map/links.h"
#include "engine/surfaces/mesher.h"
#include "tests/engine/formats/foreign_files.h"

namespace trowel::test {
namespace {

/// In and out, a backquote stands for a double quote.
std::string block(std::string_view name, const std::string& content) {
    return fmt::format("{}\n{{\n{}\n}}\n", name, replaced(content, "`", "\""));
}

/// `more(side)` is added to each side, and `rest` to the solid.
std::string solid(const Vec3& min, const Vec3& max, std::string rest = {},
                  const std::function<std::string(size_t)>& more = {}) {
    const auto sides = box_sides(min, max);
    for (size_t side = 0; side < 6; ++side)
        rest += block("side", fmt::format("`id` `{}`\n`plane` `({}) ({}) ({})`\n`material` `DEV\\Wall`\n"
                                          "`uaxis` `[1 0 1 8] 0.25`\n`vaxis` `[0 -1 -1 0] 0.5`\n{}",
                                          side, vector_key(sides[side][0]), vector_key(sides[side][1]),
                                          vector_key(sides[side][2]), more ? more(side) : ""));
    return block("solid", rest);
}

Imported read_text(const std::string& text) {
    return must(read_vmf(text, "level.vmf"));
}

/// The vertices of each displacement and mesh outside instances, as the views and the game get them.
std::vector<Surfaces> displaced_surfaces(const Map& map) {
    std::vector<Surfaces> all;
    map.for_each_below(root, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        if (node.as<Mesh>()) mesh_node(node, map.header(), all.emplace_back());
        for (uint32_t face = 0; node.as<Brush>() && face < node.polygons()->faces.size(); ++face)
            if (node.polygons()->faces[face].displacement())
                mesh_node(node, map.header(), all.emplace_back(), {face, 1});
        return !node.as<Group>() || display_name(node).starts_with("Group ");
    });
    return all;
}

}  // namespace

TEST_CASE("a .vmf's solids, entities, connections, groups, visgroups and hidden objects arrive") {
    const std::string text =
        block("visgroups", block("visgroup", "`name` `Rooms` `visgroupid` `1` `color` `255 0 0`\n" +
                                                 block("visgroup", "`name` `Attic` `visgroupid` `2`"))) +
        block("WORLD",
              "`ClassName` `worldspawn` `skyname` `day`\n" +
                  solid({64, 32, 96}, {80, 64, 160}, block("editor", "`groupid` `9`")) +
                  block("hidden", solid(Vec3(0), Vec3(8), block("editor", "`visgroupid` `1` `visgroupid` `2`"))) +
                  block("group", "`id` `9`\n" + block("editor", "`visgroupid` `2`"))) +
        block("hidden", block("entity", "`classname` `prop` `solid` `6` `origin` `1 2 3` `sides` `4`")) +
        block("entity", "`classname` `func_button` // a } comment\n" + solid(Vec3(0), Vec3(4)) +
                            block("connections",
                                  "`OnPress` `door,Say,a, b,1.5,-1`\n`OnPress` `d,1\x1BOpen\x1B\x1B"
                                  "0\x1B"
                                  "2`")) +
        block("entity", "`classname` `light_spot` `angles` `0 90 0` `pitch` `-90`") +
        block("cordon", "`mins` `(0 0 0)` `maxs` `(1 2 3)` `active` `1`");
    const Imported level = read_text(text);
    const Map& map = level.map;
    const std::vector<NodeRef> brushes = all_of_kind<Brush>(map), layers = all_of_kind<Layer>(map);
    REQUIRE(brushes.size() == 3);
    CHECK(map.header().properties == Properties{{"classname", "worldspawn"}, {"skyname", "day"}});
    CHECK(map.header().active_cordon() == Box{Vec3(0), {2, 3, 1}});
    CHECK(nth<Layer>(map, 1).color == 0xff0000ff);
    CHECK(nth<Layer>(map, 2).name == "Rooms/Attic");
    CHECK((map.hidden(brushes[1]) && map.parent(brushes[1]) == layers[1]));
    CHECK(map.parent(map.parent(brushes[2])) == layers[2]);
    CHECK(contains(text_of(level.notes), "1 object is in a further visgroup"));

    const Polygons& shape = nth<Brush>(map, 2).shape;
    CHECK(shape.bounds() == Box{{32, 96, 64}, {64, 160, 80}});
    CHECK(shape.faces[0].material.str() == "DEV/Wall");
    CHECK(shape.faces[0].uv.texel(from_z_up({1, 2, 3})) == Vec2(24, -10));
    CHECK(shape.faces[4].extras->props.at("trowel_side_id") == "4");

    CHECK(map.hidden(all_of_kind<Entity>(map)[0]));
    CHECK(nth<Entity>(map, 0).origin == Vec3(2, 3, 1));
    CHECK(nth<Entity>(map, 0).properties.at("solid") == "6");
    const std::vector<Output>& outputs = nth<Entity>(map, 1).outputs;
    REQUIRE(outputs.size() == 2);
    CHECK(std::tie(outputs[0].parameter, outputs[0].delay, outputs[0].times) == std::tuple("a, b", 1.5, -1));
    CHECK(std::tie(outputs[1].target, outputs[1].input, outputs[1].times) == std::tuple("d,1", "Open", 2));
    CHECK(near(rotation_from_angles(effective_angles(nth<Entity>(map, 2))) * Vec3(0, 0, -1), {0, -1, 0}));

    const Scratch scratch;
    for (const std::string& spelling : other_spellings(text))
        CHECK(saved_text(must(load_any_map(scratch.write("level.vmf", spelling))).map) == saved_text(map));

    Rng rng(5);
    for (int round = 0; round < 200; ++round) {
        std::string damaged = text.substr(0, round % 4 == 0 ? rng.between(1, std::ssize(text)) : text.size());
        for (int count = 0; count < 3; ++count)
            damaged[rng.between(0, std::ssize(damaged) - 1)] = "{}\"/\n9\xE9"[rng.between(0, 6)];
        CAPTURE(damaged);
        if (const Result<Imported> broken = read_vmf(damaged, "level.vmf"))
            must(read_map(saved_text(broken->map), "damaged"));
    }
}

TEST_CASE("listed corners come before the planes, unless they make no sound brush") {
    const bool is_sound = GENERATE(true, false);
    const auto corners = [&](size_t side) {
        const auto sides = box_sides(Vec3(0), Vec3(side == 0 && !is_sound ? 64.5 : 64.25));
        std::string list;
        for (const Vec3& corner : sides[side]) list += fmt::format("`v` `{}`\n", vector_key(corner));
        return block("vertices_plus", list);
    };
    const Map map = read_text(block("world", solid(Vec3(0), Vec3(64), "", corners))).map;
    CHECK(nth<Brush>(map).shape.bounds().max == Vec3(is_sound ? 64.25 : 64));
    CHECK(find_flaw(nth<Brush>(map).shape) == BrushFlaw::none);
}

TEST_CASE("a bad solid is skipped with its line, and what is no .vmf is refused") {
    const Imported level = read_text(block("world", solid(Vec3(8), Vec3(0)) + solid(Vec3(0), Vec3(8))));
    CHECK(all_of_kind<Brush>(level.map).size() == 1);
    CHECK(text_of(level.notes) == "line 3: skipped a solid that has no volume\n");
    CHECK(!read_vmf(map_entity("worldspawn", ""), "level.vmf"));
}

TEST_CASE("a displacement has Hammer's shape, texels and blend from each start corner on each side") {
    const bool sideways = GENERATE(false, true);
    for (size_t side = 0; side < 6; ++side) {
        for (size_t start = 0; start < 4; ++start) {
            CAPTURE(sideways, side, start);
            const std::vector<Vec3> ring = box_sides(Vec3(0), {64, 96, 128})[side];
            const Vec3 normal = unit_axis(side / 2) * (side % 2 ? -1.0 : 1.0);
            const Vec3 offset = sideways ? Vec3(1, 2, 3) : normal;
            const auto rows = [](const char* name, const std::function<std::string(int, int)>& cell) {
                std::string text;
                for (int r = 4; r >= 0; --r)
                    text += fmt::format("`row{}` `{} {} {} {} {}`\n", r, cell(r, 0), cell(r, 1), cell(r, 2), cell(r, 3),
                                        cell(r, 4));
                return block(name, text);
            };
            const std::string dispinfo = block(
                "dispinfo",
                fmt::format("`power` `2` `elevation` `2` `startposition` `[{}]`\n", vector_key(ring[start] + 0.1)) +
                    rows("normals", [&](int, int) { return vector_key(normal); }) +
                    rows("distances", [](int r, int k) { return std::to_string(r * r + 7 * k); }) +
                    rows("offsets", [&](int, int) { return vector_key(offset); }) +
                    rows("alphas", [](int r, int k) { return std::to_string(50 * r + k); }));
            const Map map = read_text(block("world", solid(Vec3(0), {64, 96, 128}, "",
                                                           [&](size_t at) { return at == side ? dispinfo : ""; })))
                                .map;
            CHECK(all_of_kind<Mesh>(map).size() == sideways);
            CHECK(all_of_kind<Brush>(map).size() == !sideways);

            const Surfaces made = displaced_surfaces(map).at(0);
            REQUIRE(made.indices.size() == 96);
            bool all_right = true;
            for (size_t first = 0; first < made.indices.size(); first += 3) {
                int even_corners = 0;
                std::vector<Vec3> bases;
                for (const uint32_t index : std::span(made.indices).subspan(first, 3)) {
                    const SurfaceVertex& vertex = made.vertices[index];
                    const auto alpha = static_cast<int>(std::lround(vertex.color.a * 255));
                    const int r = alpha / 50, k = alpha % 50;
                    const auto c = [&](size_t n) { return ring[(start + n) % 4]; };
                    const Vec3 base = glm::mix(glm::mix(c(0), c(1), r / 4.0), glm::mix(c(3), c(2), r / 4.0), k / 4.0);
                    all_right &= near(to_z_up(vertex.position), base + normal * (r * r + 7.0 * k + 2) + offset, 1e-5);
                    all_right &= near(vertex.uv, {(base.x + base.z) * 4 + 8, (base.y + base.z) * -2}, 1e-5);
                    even_corners += (r + k) % 2 == 0;
                    bases.push_back(base);
                }
                all_right &=
                    even_corners == 2 && glm::dot(glm::cross(bases[1] - bases[0], bases[2] - bases[0]), normal) > 0;
            }
            CHECK(all_right);
        }
    }
}

TEST_CASE("instances become linked groups, moved, renamed and wired, and a missing one leaves a marker") {
    const Scratch scratch;
    scratch.write(
        "Parts/Lamp.vmf",
        block("world", solid(Vec3(0), {32, 16, 8})) +
            block("entity", "`classname` `func_instance_parms` `parm1` `$tint string red`") +
            block("entity",
                  "`classname` `lamp` `targetname` `bulb` `origin` `32 0 0` `angles` `0 0 0` `tint` `$tint`\n" +
                      block("connections", "`OnOff` `bulb,Kill,,0,-1`\n`OnOff` `@all,Kill,,0,-1`")));
    const auto instance = [](const std::string& keys) {
        return block("entity", "`classname` `func_instance` " + keys);
    };
    const Path file = scratch.write(
        "maps/level.vmf",
        instance(
            "`file` `parts\\lamp` `targetname` `a` `origin` `100 0 0` `angles` `0 90 0` `replace01` `$tint blue`\n" +
            block("connections", "`instance:bulb;OnOn` `relay,Trigger,,0,-1`")) +
            instance("`file` `parts/lamp.vmf` `targetname` `b` `fixup_style` `1`") + instance("`file` `gone`") +
            instance("`file` `level`") +
            block("entity", "`classname` `relay`\n" + block("connections", "`OnGo` `b,instance:bulb;TurnOn,,0,-1`")));
    const OpenedMap level = must(load_any_map(file));
    const Map& map = level.map;
    const std::vector<NodeRef> groups = all_of_kind<Group>(map);
    REQUIRE(groups.size() == 2);
    CHECK((nth<Group>(map).link_id && nth<Group>(map).link_id == nth<Group>(map, 1).link_id));
    CHECK(are_alike(map, groups[0], groups[1]));
    CHECK(nth<Brush>(map).shape.bounds() == Box{from_z_up({84, 0, 0}), from_z_up({100, 32, 8})});
    CHECK(near(nth<Brush>(map).shape.faces[0].uv.texel(from_z_up({100, 32, 0})), {136, 0}));

    const Entity& lamp = nth<Entity>(map);
    CHECK(lamp.origin == from_z_up({100, 32, 0}));
    CHECK(lamp.properties == Properties{{"angles", "0 90 0"}, {"targetname", "a-bulb"}, {"tint", "blue"}});
    REQUIRE(lamp.outputs.size() == 3);
    CHECK(std::tie(lamp.outputs[0].target, lamp.outputs[1].target) == std::tuple("a-bulb", "@all"));
    CHECK(std::tie(lamp.outputs[2].output, lamp.outputs[2].target) == std::tuple("OnOn", "relay"));
    CHECK(nth<Entity>(map, 1).properties.at("tint") == "red");
    CHECK(nth<Entity>(map, 2).properties.at("file") == "gone");
    CHECK(std::tie(nth<Entity>(map, 4).outputs[0].target, nth<Entity>(map, 4).outputs[0].input) ==
          std::tuple("bulb-b", "TurnOn"));
    CHECK(contains(level.notes.at(0).text, "the instance \"gone\" was not found"));
    CHECK((!level.notes[0].is_error() && level.notes.at(1).is_error()));
    CHECK(contains(level.notes[1].text, "contains itself"));
}

TEST_CASE("the sample .vmf files open whole, with their displacements' seams closed") {
    // The last number is of the pairs of border vertices whose flat positions coincide.
    const auto [name, displacements, seam_vertices] = GENERATE(table<std::string, size_t, size_t>(
        {{"displacement.vmf", 9, 108}, {"Hammerous_course_v01.vmf", 16, 142}, {"test2.vmf", 3, 11}}));
    CAPTURE(name);
    const OpenedMap level = must(load_any_map(samples("vmf") / name));
    CHECK(!contains(text_of(level.notes), "line "));
    std::vector<std::vector<Vec3>> all;
    for (const Surfaces& surfaces : displaced_surfaces(level.map)) {
        std::vector<Vec3>& points = all.emplace_back();
        for (const SurfaceVertex& vertex : surfaces.vertices)
            if (std::ranges::count(points, vertex.position) == 0) points.push_back(vertex.position);
    }
    CHECK(all.size() == displacements);
    size_t shared = 0;
    for (size_t a = 0; a < all.size(); ++a)
        for (size_t b = 0; b < a; ++b)
            for (const Vec3& point : all[a])
                shared += std::ranges::any_of(all[b], [&](const Vec3& other) { return near(point, other, 0.02); });
    CHECK(shared == seam_vertices);
}

}  // namespace trowel::test
