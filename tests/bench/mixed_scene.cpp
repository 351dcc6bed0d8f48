#include "tests/bench/mixed_scene.h"

#include <fmt/format.h>

#include <random>

#include "engine/export/godot/new_project.h"
#include "engine/project/image.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"
#include "tests/engine/surfaces/ground_shapes.h"

namespace trowel::bench {
namespace {

constexpr size_t mixed_material_count = 2000;

Name mixed_material(size_t number) {
    return Name(fmt::format("set{:02}/m{:04}", number % mixed_material_count / 100, number % mixed_material_count));
}

void write_mixed_textures(const Path& textures) {
    for (size_t number = 0; number < mixed_material_count; ++number) {
        Image image{{32, 32}, std::vector<uint8_t>(size_t{4} * 32 * 32, 255)};
        for (size_t at = 0; at < image.pixels.size(); ++at)
            if (at % 4 != 3)
                image.pixels[at] = 70 + number * (37 + 22 * (at % 4)) % 130 + 30 * ((at / 64 + at / 2048) % 2);
        const Path file = textures / (mixed_material(number).str() + ".png");
        std::filesystem::create_directories(file.parent_path());
        checked(write_file(file, checked(encode_png(image)), Backup::none, Sync::skip));
    }
}

/// Gives each building materials of its own, and makes a group of every fifth.
void vary_buildings(Map& map, std::mt19937_64& random) {
    EditBuilder builder(map);
    const NodeRef layer = map.first_child(root);
    size_t building = 0, palette = 0;
    NodeRef group = root;
    map.for_each_below(layer, [&](NodeRef ref) {
        // A lamp ends each building.
        if (map.kind(ref) == NodeKind::entity) {
            palette = random() % mixed_material_count;
            group = ++building % 5 ? root : builder.add({.content = Group{fmt::format("house {}", building)}}, layer);
            return;
        }
        Node node = map.node(ref);
        for (Face& face : node.polygons()->faces) face.material = mixed_material(palette + face.material.str().back());
        if (group != root) builder.reparent(ref, group);
        builder.replace(ref, std::move(node));
    });
    if (group != root && map.kind(map.next_ref() - 1) == NodeKind::entity) builder.reparent(map.next_ref() - 1, group);
    map.apply(builder.finish());
}

double mixed_hills(const Vec3& at) {
    return 120 * std::sin(at.x / 1700) * std::cos(at.z / 1300) + 12 * std::sin(at.x / 190 + at.z / 230);
}

}  // namespace

Path make_mixed_scene(const Path& folder, size_t brushes, uint64_t seed) {
    const Path file = checked(godot::create_project(folder));
    write_mixed_textures(find_project(file).texture_folder());
    checked(save_map(make_city(20, seed), file.parent_path() / "house.gtm", Encoding::binary, Backup::none));

    std::mt19937_64 random(seed);
    Map map = make_city(brushes, seed);
    vary_buildings(map, random);
    EditBuilder builder(map);
    const NodeRef layer = builder.add({.content = Layer{"Outskirts"}}, root);
    const auto add = [&](Node::Content content) { return builder.add({.content = std::move(content)}, layer); };
    const double share = static_cast<double>(brushes) / 100000, edge = 512 * std::ceil(std::sqrt(share * 1150) + 1);
    const auto side_for = [&](double count) { return std::max(2, static_cast<int>(std::sqrt(count * share))); };
    const auto each_of = [&](double count, double spacing, const std::function<void(int, const Vec2&)>& place) {
        const int side = side_for(count);
        for (int k = 0; k < side * side; ++k) place(k, Vec2(glm::ivec2(k % side, k / side) - side / 2) * spacing);
    };

    // Displacements lie east of the city, terrain west, instances north, the large mesh south, and the rest in it.
    each_of(1024, 512, [&](int k, const Vec2& at) {
        add(test::displaced(at + Vec2(1.5 * edge, 0), 512, 4, mixed_hills, mixed_material(k / 64)));
    });
    each_of(1000, 512, [&](int k, const Vec2& at) {
        add(Instance{"house.gtm", {at.x, 0, at.y - 1.5 * edge}, Vec3(0), fmt::format("house{}", k)});
    });
    each_of(1000, 1024, [&](int, const Vec2& at) { add(test::rolling_mesh(at + Vec2(0, 400), 6)); });
    add(test::rolling_mesh({-2560, edge}, side_for(100000)));
    const int entities = side_for(10000) * side_for(10000);
    each_of(10000, 256, [&](int k, const Vec2& at) {
        add(Entity{
            .classname = Name(k % 2 ? "logic_relay" : "logic_counter"),
            .origin = {at.x + 40, 40, at.y + 200},
            .properties = {{"targetname", fmt::format("thing{}", k)}},
            .outputs = {{k % 2 ? "triggered" : "changed", fmt::format("thing{}", (k + 1) % entities), "toggle"}}});
    });
    const int cells = side_for(1024 * 1024);
    const Vec2 corner(-edge - 32 * cells, -16 * cells);
    add(test::terrain_over(corner, glm::ivec2(cells + 1), 32, mixed_hills, Name("ground/grass")));
    std::vector<Placement> trees;
    each_of(20000, 220, [&](int, const Vec2& at) {
        const Vec3 foot(at.x + corner.x + 16 * cells, 0, at.y);
        trees.push_back({.position = foot + Vec3(0, mixed_hills(foot), 0)});
    });
    add(Scatter{.name = Name("Forest"),
                .items = {{.source = "res://models/tree.glb"}},
                .placements = decltype(Scatter::placements)(trees)});
    map.apply(builder.finish());
    checked(save_map(map, file, Encoding::binary, Backup::none));
    return file;
}

}  // namespace trowel::bench
