#include <algorithm>

#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

const NodeFilter anything = [](NodeRef) { return true; };

Vec3 random_point(Rng& rng, double low, double high) {
    return {rng.uniform(low, high), rng.uniform(low, high), rng.uniform(low, high)};
}

Box random_box(Rng& rng) {
    const Vec3 corner = glm::round(random_point(rng, -500, 500));
    return {corner, corner + glm::round(random_point(rng, 1, 150))};
}

/// Every third runs along an axis, as in a 2D view.
Ray random_ray(Rng& rng) {
    return {random_point(rng, -600, 600), rng.between(0, 2) == 0
                                              ? unit_axis(rng.between(0, 2)) * (rng.between(0, 1) ? 1.0 : -1.0)
                                              : glm::normalize(random_point(rng, -1, 1))};
}

/// Where the ray enters the box from outside.
double entry_distance(const Ray& ray, const Box& box) {
    const Vec3 a = (box.min - ray.origin) / ray.direction, b = (box.max - ray.origin) / ray.direction;
    const Vec3 in = glm::min(a, b), out = glm::max(a, b);
    const double entry = std::max({in.x, in.y, in.z});
    return entry >= 0 && entry <= std::min({out.x, out.y, out.z}) ? entry : infinity;
}

std::vector<Plane> planes_around(const Box& box) {
    return planes_of(box_brush(box, {}));
}

}  // namespace

TEST_CASE("a box tree finds what a full search does, through any run of changes") {
    Rng rng(3);
    BoxTree tree;
    std::vector<Box> boxes(700);
    for (int round = 0; round < 300; ++round) {
        CAPTURE(round);
        for (int left = round % 20 == 5 ? 900 : rng.between(1, 6); left > 0; --left) {
            const int key = rng.between(0, 699);
            boxes[key] = rng.between(0, 3) == 0 || round % 100 == 65 ? Box() : random_box(rng);
            tree.set(key, boxes[key]);
        }
        tree.settle();
        const Box region = random_box(rng).grown(100.5);
        std::vector<uint32_t> expected, found;
        for (uint32_t key = 0; key < boxes.size(); ++key)
            if (boxes[key].touches(region)) expected.push_back(key);
        tree.search([&](const Box& box) { return box.touches(region); }, [&](uint32_t key) { found.push_back(key); });
        std::ranges::sort(found);
        REQUIRE(found == expected);
    }
}

TEST_CASE("rays find what a full search does, as brushes are added, moved and taken back") {
    Rng rng(4);
    Document document;
    for (int k = 0; k < 300; ++k) add_box(document, random_box(rng));
    for (int round = 0; round < 400; ++round) {
        CAPTURE(round);
        EditBuilder builder(document.map());
        builder.transform(std::array{static_cast<NodeRef>(rng.between(2, 100))},
                          Transform::move(random_point(rng, -90, 90)), Alignment::locked);
        rng.between(0, 1) ? document.commit({"Move", builder.finish()}) : document.undo();

        const Ray ray = random_ray(rng);
        std::vector<double> expected;
        document.map().for_each_below(1, [&](NodeRef ref) {
            const double distance = entry_distance(ray, document.map().node(ref).bounds);
            if (distance < infinity) expected.push_back(distance);
        });
        std::ranges::sort(expected);
        const std::vector<Hit> hits = document.picker().all(ray, anything);
        REQUIRE(hits.size() == expected.size());
        for (size_t k = 0; k < hits.size(); ++k) CHECK(near(hits[k].point, ray.at(expected[k])));
        const std::optional<Hit> nearest = document.picker().nearest(ray, anything);
        CHECK((nearest ? near(nearest->point, ray.at(expected.at(0))) : expected.empty()));
    }
}

TEST_CASE("a hit names its face, and a decal wins over its wall") {
    Document document;
    const NodeRef wall = add_box(document, {Vec3(0), Vec3(64)});
    const Ray ray{{32, 32, 100}, {0, 0, -1}};  // Through the face's diagonal.
    const Hit hit = document.picker().nearest(ray, anything).value();
    CHECK(hit.face == 4);
    CHECK(hit.distance == 36);
    CHECK(hit.normal == Vec3(0, 0, 1));
    Polygons sheet{.vertices = {{0, 0, 64}, {99, 0, 64}, {0, 99, 64}}};
    sheet.add_face({}, std::array{0u, 1u, 2u});
    const NodeRef decal = add(document, Mesh{.shape = sheet, .decal = true});
    CHECK(document.picker().nearest(ray, anything)->node == decal);
    CHECK(document.picker().nearest(ray, [&](NodeRef ref) { return ref != decal; })->node == wall);
}

TEST_CASE("rays land on the surface of a large terrain and of a displacement, not on their boxes") {
    Document document;
    Terrain slope{.resolution = {129, 129}, .cell_size = 1};
    slope.heights.grow(size_t{129} * 129);
    for (size_t k = 0; k < slope.heights.size(); ++k) slope.heights.edit(k) = static_cast<float>(k % 129);
    add(document, slope);
    Polygons mound = box_brush({{200, -8, 0}, {264, 0, 64}}, {});
    mound.faces[2].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, {0, 0, 0, 0, 32, 0, 0, 0, 0}}});
    add(document, Brush{mound});
    const auto below = [&](double x, double z) {
        return document.picker().nearest({{x, 500, z}, {0, -1, 0}}, anything).value().point;
    };
    CHECK(near(below(100.5, 77.25), {100.5, 100.5, 77.25}));
    CHECK(near(below(16, 32), {16, 16, 32}));
    CHECK(near(below(216, 32), {216, 16, 32}));
    CHECK(near(document.picker().nearest({{300, 16, 32}, {-1, 0, 0}}, anything)->point, {248, 16, 32}));
}

TEST_CASE("a volume touches and encloses the brushes that their boxes say it does") {
    Rng rng(5);
    Document document;
    for (int k = 0; k < 200; ++k) add_box(document, random_box(rng));
    for (int round = 0; round < 50; ++round) {
        const Box region = random_box(rng).grown(round % 2 ? 200.5 : 0.5);
        const std::vector<Plane> planes = planes_around(region);
        std::vector<NodeRef> expected, found = document.picker().touching(planes, region.center(), anything);
        document.map().for_each_below(1, [&](NodeRef ref) {
            Box both = document.map().node(ref).bounds;
            if (!both.touches(region)) return;
            expected.push_back(ref);
            both.add(region);
            CHECK(document.picker().encloses(planes, ref) == (both == region));
        });
        std::ranges::sort(found);
        CHECK(found == expected);
    }
}

TEST_CASE("an entity is a box to pick only while it has no brushes") {
    Document document;
    const NodeRef entity = add(document, Entity{Name("func_door")});
    const auto picked = [&] { return document.picker().all({{0, 99, 0}, {0, -1, 0}}, anything).size(); };
    CHECK(picked() == 1);
    add_box(document, {Vec3(100), Vec3(200)}, "m", entity);
    CHECK(picked() == 0);
    document.undo();
    CHECK(picked() == 1);
}

TEST_CASE("a coplanar surface spreads across touching faces only") {
    Document document;
    const auto slab = [&](double x, double height) { return add_box(document, {{x, -8, 0}, {x + 16, height, 16}}); };
    const NodeRef a = slab(0, 0), b = slab(16, 0), c = slab(32, 0);
    slab(48, 1);
    slab(64, 0);
    CHECK(coplanar_surface(document.scene(), {a, 2}, anything) == std::vector<FaceRef>{{a, 2}, {b, 2}, {c, 2}});
}

}  // namespace trowel::test
