#include "engine/versions/merge.h"

#include <catch2/generators/catch_generators.hpp>

#include "engine/commands/repairs.h"
#include "engine/commands/subtrees.h"
#include "engine/document/check.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/map/edit_builder.h"
#include "engine/versions/diff.h"
#include "tests/engine/commands/random_sequence.h"

namespace trowel::test {
namespace {

using Ids = std::vector<NodeId>;

const CommandTable& merge_commands() {
    static const CommandTable table = headless_commands();
    return table;
}

Map reopened(const Map& map, Encoding encoding = Encoding::binary) {
    LoadedMap loaded = must(read_map(must(write_map(map, encoding)), "the map"));
    CHECK(loaded.notes.empty());
    return std::move(loaded.map);
}

/// One person's copy of a map, whose nodes are known by id.
struct Copy : Document {
    explicit Copy(const Map& map) : Document(reopened(map)) {}

    void run(const Ids& ids, const char* command, const Args& args = {}) {
        must(merge_commands().run("select", *this, {{"ids", ids}}));
        must(merge_commands().run(command, *this, args));
    }
    template <class T>
    void edit(NodeId id, const std::function<void(T&)>& change) {
        Node edited = node(id);
        change(std::get<T>(edited.content));
        commit({"Edit", {.changes = {{.ref = find(id), .node = seal(edited)}}}});
    }
    void edit_header(const std::function<void(MapHeader&)>& change) {
        auto header = std::make_shared<MapHeader>(map().header());
        change(*header);
        commit({"Edit", {.header = header}});
    }
    void put(NodeId id, NodeId parent, NodeId before = 0) {
        commit({"Move", {.changes = {{find(id), map().shared(find(id)), find(parent), find(before)}}}});
    }
    void set_key(NodeId id, const std::string& key, const std::string& value) {
        edit<Entity>(id, [&](Entity& entity) { entity.properties[key] = value; });
    }
    void paint(NodeId id, size_t face, const char* material) {
        edit<Brush>(id, [&](Brush& brush) { brush.shape.faces[face].material = Name(material); });
    }

    const Node& node(NodeId id) const {
        REQUIRE(find(id) != root);
        return map().node(find(id));
    }
    std::string key(NodeId id, const char* name) const {
        return std::string(property(node(id).as<Entity>()->properties, name));
    }
    /// Such as "1(2 3(4))".
    std::string tree(NodeRef parent = root) const {
        std::string text;
        for (const NodeRef ref : children_of(map(), parent))
            text += (text.empty() ? "" : " ") + std::to_string(map().node(ref).id) +
                    (map().has_children(ref) ? "(" + tree(ref) + ")" : "");
        return text;
    }
    std::vector<Problem> conflicts() const { return conflict_problems(map()); }
    void keep(Keeping side) {
        commit(must(settle_step(*this, conflicts(), side)));
        CHECK(conflicts().empty());
        CHECK_FALSE(contains(saved_text(map()), "conflict"));
    }
};

constexpr const char* village_tree = "1(2 3 4 5(6 7) 8(9 10) 11(12))";

/// Boxes 2 and 3, the light 4, the door 5, and the groups 8 and 11.
Map village() {
    Document document;
    int count = 0;
    const auto box = [&](NodeRef parent) {
        const Vec3 corner(128 * count++, 0, 0);
        add_box(document, {corner, corner + 64.0}, "proto/grey", parent);
    };
    box(root), box(root);
    add(document, Entity{.classname = Name("light"), .properties = {{"energy", "1"}, {"range", "5"}}});
    const NodeRef door = add(document, Entity{.classname = Name("func_door")});
    box(door), box(door);
    const NodeRef house = add(document, Group{"House"});
    box(house), box(house);
    box(add(document, Group{"Shed"}));
    return document.map();
}

struct Branches {
    explicit Branches(const Map& start = village()) : base(reopened(start)), mine(start), theirs(start) {}

    Copy& merge(size_t conflicts) {
        const Merged merged = must(merge_maps(base, reopened(mine.map()), reopened(theirs.map())));
        notes = merged.notes;
        result.emplace(merged.map);
        CHECK(merged.conflicts == conflicts);
        CHECK(result->conflicts().size() == conflicts);
        return *result;
    }
    /// The tree after each way of settling the conflicts.
    std::string choices(size_t conflicts) {
        merge(conflicts).keep(Keeping::mine);
        const std::string kept = result->tree();
        result->undo();
        result->keep(Keeping::theirs);
        return kept + " or " + result->tree();
    }

    Map base;
    Copy mine, theirs;
    std::optional<Copy> result;
    std::vector<std::string> notes;
};

Map with_node(Node::Content content) {
    Document document;
    add(document, std::move(content));
    return document.map();
}

void store_test_bake(Copy& copy, uint64_t scene) {
    LightMap bake{.size = {1, 1}, .scene = scene, .light = {LightTexel(scene)}, .shadow = {255}, .ao = {255}};
    for (NodeId id = 1; id < copy.map().next_id(); ++id) {
        if (copy.find(id) == root || !copy.node(id).polygons()) continue;
        bake.charts.push_back({id, 0, glm::vec4(id)});
        bake.nodes.push_back({id, gtm::fingerprint(copy.node(id))});
    }
    copy.commit({"Bake", gtm::store_bake(copy.map(), bake, {})});
}

/// The content of a map's nodes, apart from ids and whatever holds one.
std::multiset<std::string> leaves_of(const Map& map) {
    std::multiset<std::string> leaves;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.node(ref).polygons()) leaves.insert(versions::encoded({.content = map.node(ref).content}));
    });
    return leaves;
}

void check_merge_laws(const Map& start, const Path& file, uint64_t seed) {
    CAPTURE(seed);
    const Document original(start, file);
    const auto branch = [&](uint64_t own) {
        Sequence sequence(merge_commands(), original, own);
        sequence.play();
        return reopened(sequence.map());
    };
    const Map a = branch(2 * seed), b = branch(2 * seed + 1);
    const auto gives = [&](const Map& mine, const Map& theirs, const Map& expected) {
        const Merged merged = must(merge_maps(start, mine, theirs));
        CHECK(describe_differences(expected, merged.map) == "");  // NOLINT(readability-container-size-empty)
        CHECK((saved_text(merged.map) == saved_text(expected)));
    };
    gives(a, start, a);
    gives(start, a, a);
    gives(a, a, a);
    CHECK(describe_differences(start, a).empty() == (saved_text(start) == saved_text(a)));

    const Merged merged = must(merge_maps(start, a, b)), swapped = must(merge_maps(start, b, a));
    CHECK((merged.conflicts == 0) == (swapped.conflicts == 0));
    const std::multiset<std::string> leaves = leaves_of(merged.map);
    if (merged.conflicts == 0) CHECK((leaves == leaves_of(swapped.map)));

    // What only one side edited is there as that side has it. So is what it added, but for the paint of a piece.
    std::vector<std::vector<Vec3>> shapes;
    merged.map.for_each_below(root, [&](NodeRef ref) {
        if (const Polygons* shape = merged.map.node(ref).polygons()) shapes.push_back(shape->vertices);
    });
    for (const auto& [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        std::set<NodeRef> touched;
        for (const Difference& difference : Comparison(start).with(*other))
            if (difference.edited) touched.insert(difference.before);
        for (const Difference& difference : Comparison(start).with(*own)) {
            if (difference.after == root || !own->node(difference.after).polygons()) continue;
            const Node& node = own->node(difference.after);
            if (difference.before == root) {
                CHECK(std::ranges::count(shapes, node.polygons()->vertices) > 0);
            } else if (!touched.contains(difference.before) &&
                       !versions::same_content(node, start.node(difference.before))) {
                CHECK(leaves.contains(versions::encoded({.content = node.content})));
            }
        }
    }
    Copy opened(merged.map);
    CHECK(opened.conflicts().size() == merged.conflicts);
    if (merged.conflicts == 0) return;
    const std::string conflicted = saved_text(opened.map());
    for (const Keeping side : {Keeping::mine, Keeping::theirs}) {
        opened.keep(side);
        reopened(opened.map());
        opened.undo();
        CHECK((saved_text(opened.map()) == conflicted));
    }
}

}  // namespace

TEST_CASE("a merge joins changes to different keys and faces of one node", "[versions]") {
    Branches map;
    map.mine.set_key(4, "energy", "2");
    map.theirs.set_key(4, "range", "9");
    map.mine.set_key(5, "speed", "50");
    map.theirs.set_key(5, "wait", "3");
    map.mine.run({4}, "entity.add_output", {{"signal", "a"}, {"target", "x"}, {"input", "b"}});
    map.theirs.run({4}, "entity.add_output", {{"signal", "c"}, {"target", "y"}, {"input", "d"}});
    map.mine.paint(2, 0, "brick");
    map.mine.run({2}, "move", {{"by", Vec3(0, 16, 0)}});
    map.theirs.paint(2, 1, "wood");
    map.theirs.run({2}, "hide");
    map.mine.run({3}, "clip", {{"point", Vec3(180, 60, 0)}, {"normal", Vec3(-1, -1, 0)}, {"keep", "front"}});
    map.theirs.paint(3, 3, "floor");

    const Copy& merged = map.merge(0);
    CHECK(merged.tree() == village_tree);
    CHECK(merged.node(4).as<Entity>()->properties == Properties{{"energy", "2"}, {"range", "9"}});
    CHECK(merged.node(5).as<Entity>()->properties == Properties{{"speed", "50"}, {"wait", "3"}});
    CHECK(merged.node(4).as<Entity>()->outputs.size() == 2);
    CHECK(merged.node(2).polygons()->faces[0].material == Name("brick"));
    CHECK(merged.node(2).polygons()->faces[1].material == Name("wood"));
    CHECK(merged.node(2).bounds.min.y == 16);
    CHECK(merged.node(2).hidden);
    const Polygons& clipped = *merged.node(3).polygons();
    CHECK(clipped.faces.size() == 7);
    for (const Face& face : clipped.faces)
        CHECK((face.material == Name("floor")) == (clipped.plane(face)->normal.y == -1));
}

TEST_CASE("a conflict keeps both versions, and either choice keeps the changes that did not clash", "[versions]") {
    Branches map;
    map.mine.set_key(4, "energy", "2");
    map.theirs.set_key(4, "energy", "3");
    map.mine.set_key(4, "mine", "1");
    map.theirs.set_key(4, "range", "9");
    map.mine.run({2}, "move", {{"by", Vec3(0, 16, 0)}});
    map.theirs.run({2}, "move", {{"by", Vec3(0, 0, 16)}});

    Copy& merged = map.merge(2);
    CHECK(merged.tree() == std::string(village_tree) + " 13(14 15)");
    CHECK(merged.node(13).as<Layer>()->omit_from_export);
    CHECK(merged.key(15, "energy") == "3");
    const std::vector<Problem> problems = check_map(merged.map(), {}, merged.catalog());
    CHECK(std::ranges::count(problems, Fault::conflict, &Problem::fault) == 2);
    CHECK(problems[1].message == R"(node 4 (entity): conflict over energy (mine "2", theirs "3"); theirs is node 15)");

    merged.commit(must(settle_step(merged, std::span(problems).first(1), Keeping::theirs)));
    CHECK(versions::same_content(merged.node(2), map.theirs.node(2)));
    merged.keep(Keeping::mine);
    CHECK(merged.node(4).as<Entity>()->properties == Properties{{"energy", "2"}, {"mine", "1"}, {"range", "9"}});
    merged.undo();
    merged.keep(Keeping::theirs);
    CHECK(merged.node(4).as<Entity>()->properties == Properties{{"energy", "3"}, {"mine", "1"}, {"range", "9"}});
    CHECK(merged.tree() == village_tree);
    merged.undo();

    SECTION("a copy that was moved out of its layer stays") {
        merged.put(15, 1);
        merged.keep(Keeping::mine);
        CHECK(merged.key(15, "energy") == "3");
    }
    SECTION("conflicts that were committed survive the next merge, under new ids") {
        Branches next;
        add_box(next.mine, {Vec3(0), Vec3(8)}), add_box(next.mine, {Vec3(0), Vec3(9)}),
            add_box(next.mine, {Vec3(0), Vec3(7)});
        Copy again(must(merge_maps(next.base, next.mine.map(), merged.map())).map);
        again.keep(Keeping::theirs);
        CHECK(again.key(4, "energy") == "3");
        CHECK(again.tree() == "1(2 3 4 5(6 7) 8(9 10) 11(12) 13 14 15)");
    }
}

TEST_CASE("a new material outlives a conflict over where its brush is", "[versions]") {
    Branches map;
    map.mine.run({2}, "move", {{"by", Vec3(0, 16, 0)}});
    map.theirs.run({2}, "move", {{"by", Vec3(0, 0, 16)}});
    map.theirs.paint(2, 1, "wood");
    map.merge(1).keep(Keeping::mine);
    map.mine.paint(2, 1, "wood");
    CHECK(versions::same_content(map.result->node(2), map.mine.node(2)));
}

TEST_CASE("the pieces of a cut brush take the other side's paint, or stand and fall together", "[versions]") {
    Branches map;
    const auto cut = [](Copy& copy, const Vec3& normal) {
        copy.run({2}, "clip", {{"point", Vec3(16)}, {"normal", normal}, {"keep", "both"}});
    };
    const auto with_pieces = [](const char* first, const char* last) {
        return fmt::format("1({}3 4 5(6 7) 8(9 10) 11(12){})", first, last);
    };
    cut(map.theirs, {1, 0, 0});
    SECTION("the other side painted it") {
        map.mine.paint(2, 0, "end"), map.mine.paint(2, 2, "top");
        const Copy& merged = map.merge(0);
        for (const NodeId id : {2, 13}) {
            const Polygons& piece = *merged.node(id).polygons();
            for (const Face& face : piece.faces) {
                CHECK((face.material == Name("top")) == (piece.center(face).y == 64));
                CHECK((face.material == Name("end")) == (piece.center(face).x == 64));
            }
        }
    }
    SECTION("the other side painted a face that no piece has") {
        map.mine.paint(2, 2, "top");
        map.theirs.run({2, 13}, "clip", {{"point", Vec3(48)}, {"normal", Vec3(0, -1, 0)}, {"keep", "front"}});
        map.merge(1).keep(Keeping::mine);
        CHECK(leaves_of(map.result->map()) == leaves_of(map.mine.map()));
    }
    SECTION("the other side made it part of a door") {
        map.mine.put(2, 5);
        CHECK(map.merge(0).tree() == "1(3 4 5(6 7 2 13) 8(9 10) 11(12))");
        CHECK(leaves_of(map.result->map()) == leaves_of(map.theirs.map()));
    }
    SECTION("the other side cut it too") {
        cut(map.mine, {0, 0, 1});
        CHECK(map.merge(1).tree() == with_pieces("2 ", " 13") + " 15(16 14)");
        CHECK(map.choices(1) == with_pieces("2 ", " 13") + " or " + with_pieces("2 ", " 14"));
        CHECK(leaves_of(map.result->map()) == leaves_of(map.theirs.map()));
    }
    SECTION("the other side deleted it") {
        map.mine.run({2}, "delete");
        CHECK(map.choices(1) == with_pieces("", "") + " or " + with_pieces("2 ", " 13"));
    }
}

TEST_CASE("a merge follows moves, order and deletions in the tree", "[versions]") {
    Branches map;
    SECTION("a move, an edit and two changes of order") {
        map.mine.put(2, 8), map.mine.put(11, 1, 3);
        map.theirs.paint(2, 0, "wood"), map.theirs.put(3, 1), map.theirs.put(10, 8, 9);
        CHECK(map.merge(0).tree() == "1(11(12) 4 5(6 7) 8(10 9 2) 3)");
        CHECK(map.result->node(2).polygons()->faces[0].material == Name("wood"));
    }
    SECTION("each deletes one of a door's two brushes") {
        map.mine.run({6}, "delete"), map.theirs.run({7}, "delete");
        CHECK(map.merge(0).tree() == "1(2 3 4 8(9 10) 11(12))");
    }
    SECTION("hiding and ungrouping do not stand against a deletion") {
        map.mine.run({2}, "hide"), map.mine.run({8}, "ungroup");
        map.theirs.commit({"Delete", {.changes = {{map.theirs.find(2)}, {map.theirs.find(9)}}}});
        CHECK(map.merge(0).tree() == "1(3 4 5(6 7) 10 11(12))");
    }
    SECTION("a deleted door comes back whole for an edit of its key") {
        map.mine.run({6, 7}, "delete"), map.theirs.set_key(5, "speed", "9");
        CHECK(map.choices(1) == std::string("1(2 3 4 8(9 10) 11(12)) or ") + village_tree);
    }
    SECTION("a deleted group comes back for what was put into it, which outlives the deletion") {
        map.mine.put(2, 8), map.theirs.put(9, 11), map.theirs.run({8}, "delete");
        CHECK(map.choices(1) == "1(3 4 5(6 7) 8(9 10 2) 11(12)) or 1(3 4 5(6 7) 11(12 9) 2)");
    }
    SECTION("both group the same brushes") {
        map.mine.run({2, 3}, "group"), map.theirs.run({2, 3}, "entity.tie");
        map.choices(2);
        CHECK(map.result->map().node_count() == 13);
        CHECK(map.result->map().kind(map.result->map().parent(map.result->find(2))) == NodeKind::entity);
    }
    SECTION("each puts one group into the other") {
        map.mine.put(8, 11), map.theirs.put(11, 8);
        CHECK(map.merge(1).tree() == "1(2 3 4 5(6 7) 11(12 8(9 10)))");
        CHECK(contains(refusal(settle_step(*map.result, map.result->conflicts(), Keeping::theirs)), "is inside it"));
    }
    SECTION("both rename a layer") {
        map.mine.run({}, "layer.rename", {{"name", "A"}}), map.theirs.run({}, "layer.rename", {{"name", "B"}});
        CHECK(map.choices(1) == fmt::format("{0} or {0}", village_tree));
        CHECK(display_name(map.result->node(1)) == "B");
    }
    SECTION("an id that was freed and used again is another node") {
        map.mine.run({11}, "delete");
        Copy later(map.mine.map());
        add(later, Entity{.classname = Name("light")});
        map.theirs.run({11}, "rename", {{"name", "Barn"}});
        CHECK(Copy(must(merge_maps(map.base, later.map(), map.theirs.map())).map).tree() ==
              "1(2 3 4 5(6 7) 8(9 10) 11 13(12))");
    }
}

TEST_CASE("ids that both sides added are renumbered with all that refers to them", "[versions]") {
    Branches map;
    add_box(map.mine, {Vec3(-64), Vec3(-32)}, "mine");
    add_box(map.theirs, {Vec3(-64), Vec3(-16)}, "theirs");
    add(map.theirs, Scatter{.name = Name("Grass"), .targets = {2, 13}});
    add(map.mine, Entity{.classname = Name("light"), .properties = {{"targetname", "lamp2"}}});
    map.theirs.set_key(4, "targetname", "lamp2");
    map.mine.run({8}, "link.duplicate"), map.theirs.run({11}, "link.duplicate");
    REQUIRE(map.mine.node(8).as<Group>()->link_id == map.theirs.node(11).as<Group>()->link_id);
    map.mine.edit_header([](MapHeader& header) { header.properties["trowel_keys_15_a"] = "mine"; });
    map.theirs.edit_header([](MapHeader& header) {
        header.properties["trowel_keys_15_a"] = "theirs";
        header.attachments = std::make_shared<Attachments>(Attachments{.chunks = {{"XTRA", 0, 4, "data"}}});
    });
    store_test_bake(map.theirs, 7);

    const Copy& merged = map.merge(0);
    CHECK(merged.tree() == "1(2 3 4 5(6 7) 8(9 10) 11(12) 13 14 15(16 17) 18 19 20(21))");
    CHECK(merged.node(18).polygons()->faces[0].material == Name("theirs"));
    CHECK(merged.node(19).as<Scatter>()->targets == Ids{2, 18});
    CHECK(std::ranges::equal(merged.map().linked_copies(merged.find(8)), std::array{merged.find(8), merged.find(15)}));
    CHECK(
        std::ranges::equal(merged.map().linked_copies(merged.find(11)), std::array{merged.find(11), merged.find(20)}));
    CHECK(property(merged.map().header().properties, "trowel_keys_15_a") == "mine");
    CHECK(property(merged.map().header().properties, "trowel_keys_20_a") == "theirs");
    CHECK(merged.map().header().attachments->chunks.size() == 1);
    const LightMapPtr bake = gtm::light_map_of(merged.map().header());
    CHECK(bake->chart(18, 0)->u.x == 13);
    CHECK_FALSE(bake->chart(13, 0));
    CHECK(gtm::stale_nodes(merged.map(), bake->nodes).empty());
    REQUIRE(map.notes.size() == 1);
    CHECK(contains(map.notes[0], R"(each side named an entity "lamp2")"));
}

TEST_CASE("a cut follows its renumbered brush, unless the other side put a cutter on that", "[versions]") {
    Branches map;
    const bool cuts_again = GENERATE(false, true);
    add_box(map.mine, {Vec3(cuts_again ? -40 : -400), Vec3(cuts_again ? -20 : -300)}, "m",
            add(map.mine, Entity{Name("func_cutter")}));
    add_box(map.theirs, {Vec3(-64), Vec3(-16)});
    std::string text = saved_text(map.theirs.map());
    text.replace(text.find(R"("id": 13,)"), 0, R"("cut": [], )");
    const Map merged = must(merge_maps(map.base, map.mine.map(), must(read_map(text, "theirs")).map)).map;
    CHECK(reopened(merged).header().attachments->cuts.contains(15) == !cuts_again);
}

TEST_CASE("copies that each side linked to one group are all linked", "[versions]") {
    Branches map;
    map.mine.run({11}, "link.duplicate");
    add_box(map.theirs, {Vec3(-64), Vec3(-16)});
    map.theirs.run({11}, "link.duplicate");
    const Copy& merged = map.merge(0);
    CHECK(merged.map().linked_copies(merged.find(11)).size() == 3);
}

TEST_CASE("differing bakes never conflict: ours is kept and marked stale", "[versions]") {
    Branches map;
    map.theirs.run({2}, "move", {{"by", Vec3(0, 16, 0)}});
    store_test_bake(map.mine, 5), store_test_bake(map.theirs, 7);
    const LightMapPtr bake = gtm::light_map_of(map.merge(0).map().header());
    CHECK(bake->light[0].x == 5);
    CHECK(bake->scene == 0);
    CHECK(contains(saved_text(map.result->map()), R"("stale": [2])"));
}

TEST_CASE("the header and unknown keys merge by key", "[versions]") {
    const auto version = [](std::string_view world, std::string_view size, std::string_view extra, int yaw) {
        return must(read_map(fmt::format(R"({{"format": "godottrench-map", "properties": {{{0}}},
            "editor": {{"cameras": {{"1": {{"position": [0, 0, 0], "yaw": {3}, "pitch": 0}}}}}},
            "textures": {{"wood": {{"size": {1}}}}}, "later": {2},
            "layers": [{{"id": 1, "type": "layer", "name": "L", "color": "#ffffff", "later": {2}}}]}})",
                                         world, size, extra, yaw),
                             "the map"))
            .map;
    };
    const Map base = version(R"("sun": "1", "fog": "1")", "[8, 8]", R"({"a": 1, "b": 1})", 0);
    const Map mine = version(R"("sun": "2", "fog": "2", "sky": "x")", "[16, 16]", R"({"a": 2, "b": 1})", 1);
    const Map theirs = version(R"("sun": "3")", "[32, 32]", R"({"a": 1, "b": [3]})", 2);
    Copy merged(must(merge_maps(base, mine, theirs)).map);
    REQUIRE(merged.conflicts().size() == 3);
    CHECK(merged.conflicts()[1].message == R"(conflict over worldspawn's sun (mine "2", theirs "3"))");
    merged.keep(Keeping::theirs);
    CHECK(saved_text(merged.map()) ==
          saved_text(version(R"("sun": "3", "sky": "x")", "[32, 32]", R"({"a": 2, "b": [3]})", 1)));
}

TEST_CASE("ground merges by point, and scatter sets by placement", "[versions]") {
    SECTION("terrain") {
        Branches map(with_node(Terrain{.resolution = {3, 3}, .heights = Heights(std::vector<float>(9))}));
        map.mine.edit<Terrain>(2,
                               [](Terrain& own) { own.heights.edit(0) = 5, own.holes.grow(4), own.holes.edit(1) = 1; });
        map.theirs.edit<Terrain>(
            2, [](Terrain& own) { own.heights.edit(8) = 7, own.holes.grow(4), own.holes.edit(2) = 1; });
        CHECK(map.merge(0).node(2).as<Terrain>()->heights.flattened() == std::vector<float>{5, 0, 0, 0, 0, 0, 0, 0, 7});
        CHECK(map.result->node(2).as<Terrain>()->holes.flattened() == std::vector<uint8_t>{0, 1, 1, 0});
        map.theirs.edit<Terrain>(2, [](Terrain& own) { own.heights.edit(0) = 6; });
        map.merge(1).keep(Keeping::mine);
        CHECK(map.result->node(2).as<Terrain>()->heights[8] == 7);
    }
    SECTION("a displacement") {
        Copy start(village());
        start.run({2}, "displacement.create");
        Branches map(start.map());
        const auto raise = [](size_t point) {
            return [point](Brush& brush) {
                auto extras = std::make_shared<FaceExtras>(*brush.shape.faces[2].extras);
                extras->displacement->heights[point] = 4;
                brush.shape.faces[2].extras = extras;
            };
        };
        map.mine.edit<Brush>(2, raise(1)), map.theirs.edit<Brush>(2, raise(2));
        CHECK(std::ranges::count(map.merge(0).node(2).polygons()->faces[2].displacement()->heights, 4) == 2);

        // Point 2 of a finer grid is another point.
        map.mine.edit<Brush>(2, [](Brush& brush) {
            auto extras = std::make_shared<FaceExtras>(*brush.shape.faces[2].extras);
            REQUIRE(extras->displacement->power < 4);
            extras->displacement = Displacement{.power = 4, .heights = std::vector<float>(17 * 17)};
            brush.shape.faces[2].extras = extras;
        });
        map.merge(1).keep(Keeping::theirs);
        CHECK(versions::same_content(map.result->node(2), map.theirs.node(2)));
    }
    SECTION("a scatter set whose palette both changed") {
        const auto set = [](const std::vector<ScatterItem>& items, const std::vector<Placement>& placed) {
            return with_node(Scatter{.items = items, .placements = TiledArray<Placement, 256>(placed)});
        };
        const Map base = set({{"bush"}, {"oak"}}, {{0, Vec3(1)}, {1, Vec3(2)}, {1, Vec3(3)}});
        const Map mine = set({{"oak"}, {"fir"}}, {{0, Vec3(2)}, {0, Vec3(3)}, {1, Vec3(4)}});
        const Map theirs = set({{"bush"}, {"oak", 2}, {"elm"}}, {{0, Vec3(1)}, {1, Vec3(3)}, {2, Vec3(5)}});
        CHECK(saved_text(must(merge_maps(base, mine, theirs)).map) ==
              saved_text(set({{"oak", 2}, {"fir"}, {"elm"}}, {{0, Vec3(3)}, {1, Vec3(4)}, {2, Vec3(5)}})));
        // An item that one side removed stays if the other changed it.
        const Map tuned = set({{"bush", 3}, {"oak"}}, {{0, Vec3(1)}, {1, Vec3(2)}, {1, Vec3(3)}});
        CHECK(saved_text(must(merge_maps(base, tuned, mine)).map) ==
              saved_text(set({{"bush", 3}, {"oak"}, {"fir"}}, {{1, Vec3(2)}, {1, Vec3(3)}, {2, Vec3(4)}})));
    }
}

TEST_CASE("without a base, what is alike is one node and the rest is kept from both", "[versions]") {
    Branches map;
    map.base = Map();
    add_box(map.mine, {Vec3(-64), Vec3(-32)}), add_box(map.theirs, {Vec3(-640), Vec3(-320)});
    CHECK(map.merge(0).tree() == "1(2 3 4 5(6 7) 8(9 10) 11(12) 13 14)");
    map.theirs.paint(9, 0, "wood");
    map.merge(1);
}

TEST_CASE("a diff says what changed by node, key and face", "[versions]") {
    Branches map;
    Copy& edited = map.mine;
    edited.run({2}, "move", {{"by", Vec3(0, 16, 8)}});
    edited.paint(2, 1, "wood");
    edited.put(3, 11);
    edited.set_key(4, "energy", "two\nlines");
    edited.run({7}, "delete");
    edited.put(10, 8, 9);
    add(edited, Entity{.classname = Name("light"), .origin = {1, 2, 3}});
    edited.edit_header([](MapHeader& header) { header.properties["sun"] = "2"; });
    CHECK(describe_differences(map.base, reopened(edited.map(), Encoding::text)) == R"x(changed map
    properties.sun: none -> "2"
changed brush 2
    moved by (0 16 8)
    faces[1].material: "proto/grey" -> "wood"
changed entity 4 "light"
    properties.energy: "1" -> "two\nlines"
changed brush 10
    reordered among its siblings
changed brush 3
    moved from layer 1 "Default" into group 11 "Shed"
added entity 13 "light"
    in layer 1 "Default", at (1 2 3)
removed brush 7
    in entity 5 "func_door", from (384 0 0) to (448 64 64)
)x");

    Comparison comparison(map.base);
    CHECK(comparison.with(edited.map()).size() == 6);
    while (!edited.undo_label().empty()) edited.undo();
    CHECK(comparison.with(edited.map()).empty());
}

TEST_CASE("merges of random edits obey the laws, lose nothing, and can be settled either way", "[versions]") {
    for (uint64_t seed = 0; seed < 25; ++seed) check_merge_laws(reopened(village()), {}, seed);
    const Path demo = data_folder() / "demo/maps/courtyard.gtm";
    for (uint64_t seed = 0; seed < 2; ++seed) check_merge_laws(must(load_map(demo)).map, demo, seed);
}

TEST_CASE("a thousand merges of random edits", "[.soak]") {
    for (uint64_t seed = 100; seed < 1100; ++seed) check_merge_laws(reopened(village()), {}, seed);
}

TEST_CASE("random changes to the tree always merge into a tree that holds all that both kept", "[versions]") {
    for (uint64_t seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        Rng rng(seed);
        const auto shuffle = [&](Map map, int steps, bool deletes) {
            for (; steps > 0; --steps) {
                std::vector<NodeRef> all, parents;
                map.for_each_below(root, [&](NodeRef ref) {
                    all.push_back(ref);
                    if (map.kind(ref) <= NodeKind::group) parents.push_back(ref);
                });
                const NodeRef ref = all[rng.between(0, std::ssize(all) - 1)];
                const NodeRef parent = parents[rng.between(0, std::ssize(parents) - 1)];
                EditBuilder builder(map);
                const int choice = rng.between(0, deletes ? 5 : 1);
                if (choice <= 1) {
                    const Entity entity{.origin = random_vector(rng, 99)};
                    builder.add({.content = entity}, choice == 0 ? parent : builder.add({.content = Group{}}, parent));
                } else if (choice == 2 && ref != all[0]) {
                    builder.remove({&ref, 1});
                } else if (!map.is_within(parent, ref)) {
                    builder.reparent(ref, parent, map.first_child(parent) == ref ? root : map.first_child(parent));
                }
                map.apply(builder.finish());
            }
            return map;
        };
        const Map base = shuffle(new_map(), 10, false), mine = shuffle(base, 6, true), theirs = shuffle(base, 6, true);
        CHECK(saved_text(must(merge_maps(base, base, theirs)).map) == saved_text(theirs));
        Document merged(reopened(must(merge_maps(base, mine, theirs)).map, Encoding::text));
        const std::vector<Problem> conflicts = conflict_problems(merged.map());
        if (Result<Step> step = settle_step(merged, conflicts, seed % 2 ? Keeping::mine : Keeping::theirs))
            merged.commit(std::move(*step));
        base.for_each_below(root, [&](NodeRef ref) {
            if (base.kind(ref) == NodeKind::entity && mine.contains(ref) && theirs.contains(ref))
                CHECK(merged.find(base.node(ref).id) != root);
        });
    }
}

}  // namespace trowel::test
