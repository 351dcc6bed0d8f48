#include "engine/document/journal.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "engine/formats/gtm/changes.h"
#include "engine/formats/gtm/variant.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "engine/project/wireframe_document.h"
#include "tests/engine/core/bad_disks.h"
#include "tests/engine/document/random_edit.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

std::string noise(size_t size, uint64_t seed) {
    Rng rng(seed);
    std::string bytes(size, 0);
    for (char& byte : bytes) byte = static_cast<char>(rng.between(0, 255));
    return bytes;
}

Terrain rough_terrain(int side, Rng& rng) {
    Terrain terrain{.resolution = {side, side}, .layers = {{Name("grass")}}};
    terrain.heights.grow(size_t(side) * side);
    for (size_t k = 0; k < terrain.heights.size(); ++k) terrain.heights.edit(k) = rng.uniform(0, 99);
    return terrain;
}

void add_loose_triangle(Polygons& shape, Rng& rng) {
    const auto first = static_cast<uint32_t>(shape.vertices.size());
    for (int k = 0; k < 3; ++k) shape.vertices.push_back(random_vector(rng, 99));
    shape.add_face({.material = Name("m"), .uv = {.offset = Vec2(rng.uniform(0, 9))}},
                   std::array{first, first + 1, first + 2});
}

void add_placement(Scatter& scatter, Rng& rng) {
    scatter.placements.grow(scatter.placements.size() + 1);
    scatter.placements.edit(scatter.placements.size() - 1) = {0, random_vector(rng, 999), random_vector(rng, 180)};
}

/// A map with one of each kind of node that is patched rather than written again.
struct Landscape {
    explicit Landscape(int size, uint64_t seed = 1) : rng(seed) {
        Mesh shape;
        Scatter set{.name = Name("trees"), .items = {{"tree.glb"}}};
        for (int k = 0; k < size; ++k) add_loose_triangle(shape.shape, rng);
        for (int k = 0; k < 10 * size; ++k) add_placement(set, rng);
        terrain = add(document, rough_terrain(2 * size, rng));
        mesh = add(document, shape);
        scatter = add(document, set);
    }

    template <class T>
    void change(NodeRef ref, const std::function<void(T&)>& how) {
        if (!document.map().contains(ref)) return;
        Node node = document.map().node(ref);
        how(std::get<T>(node.content));
        document.commit({"Change", {{{ref, seal(std::move(node))}}}});
    }

    void change_header(const std::function<void(MapHeader&)>& how) {
        auto header = std::make_shared<MapHeader>(document.map().header());
        how(*header);
        document.commit({"Header", {.header = header}});
    }

    void bake(size_t size) {
        gtm::VariantWriter texels;
        texels.bytes(noise(size, rng.between(0, 999)));
        change_header([&](MapHeader& header) {
            header.attachments = std::make_shared<Attachments>(
                Attachments{{{"light", std::string(texels.view())}}, {{"XTRA", 0, 5, "hello"}}});
        });
    }

    size_t any_below(size_t count) { return rng.between(0, static_cast<int>(count) - 1); }

    void edit_at_random() {
        switch (rng.between(0, 15)) {
            case 0:
                return change<Terrain>(terrain, [&](Terrain& t) { t.heights.edit(any_below(t.heights.size())) += 1; });
            case 1:
                return change<Terrain>(terrain, [&](Terrain& t) {
                    t.holes.grow(size_t(t.resolution.x - 1) * (t.resolution.y - 1));
                    t.holes.edit(any_below(t.holes.size())) = 1;
                    t.splat.grow(4 * t.heights.size());
                    t.splat.edit(any_below(t.splat.size())) = 200;
                });
            case 2: return change<Terrain>(terrain, [&](Terrain& t) { t = rough_terrain(rng.between(2, 90), rng); });
            case 3:
                return change<Scatter>(scatter, [&](Scatter& set) {
                    set.placements.shrink(any_below(set.placements.size() + 1));
                    for (int k = rng.between(0, 400); k > 0; --k) add_placement(set, rng);
                });
            case 4:
                return change<Mesh>(mesh, [&](Mesh& m) {
                    for (int k = rng.between(1, 30); k > 0; --k) add_loose_triangle(m.shape, rng);
                    m.shape.vertices[any_below(m.shape.vertices.size())].x += 1;
                });
            case 5:
                return change<Mesh>(mesh, [&](Mesh& m) {
                    const auto first = m.shape.faces.begin() + any_below(m.shape.faces.size());
                    m.shape.faces.erase(first, first + any_below(m.shape.faces.end() - first));
                });
            case 6: return bake(rng.between(0, 3000));
            case 7:
            case 8: return document.undo();
            case 9: return document.redo();
            default: return document.commit({"Edit", random_edit(document.map(), rng)});
        }
    }

    Rng rng;
    Document document;
    NodeRef terrain = root, mesh = root, scatter = root;
};

std::string binary_of(const Map& map) {
    return must(write_map(map, Encoding::binary));
}

/// A journal in memory.
struct Recording {
    explicit Recording(const Map& first) : map(first), bytes(new_journal(first, {})) {}

    /// Returns how much that added.
    size_t follow(const Map& next, const JournalMark& mark = {}) {
        const std::string record = journal_record(std::exchange(map, next), next, mark);
        bytes += record;
        return record.size();
    }

    Map map;
    std::string bytes;
};

Map map_with_keys(int number) {
    Map map = new_map();
    map.apply({.header = std::make_shared<MapHeader>(MapHeader{.properties = {{"n", std::to_string(number)}}})});
    return map;
}

std::vector<Path> stored_files(const Path& folder) {
    std::vector<Path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file()) files.push_back(entry.path());
    return files;
}

Map only_work_in(const Scratch& state) {
    const std::vector<AbandonedJournal> found = Journal(state / "").find_abandoned();
    REQUIRE(found.size() == 1);
    return must(load_journal(found[0].file)).map;
}

void check_replays(int seed, int steps) {
    CAPTURE(seed);
    Landscape land(40, seed);
    Recording journal(land.document.map());
    for (int step = 0; step < steps; ++step) {
        for (int edits = land.rng.between(1, 3); edits > 0; --edits) land.edit_at_random();
        journal.follow(land.document.map());
        if (step % 6 != 5) continue;
        const Recovered recovered = must(read_journal(journal.bytes));
        REQUIRE(recovered.notes.empty());
        REQUIRE((binary_of(recovered.map) == binary_of(land.document.map())));
    }
}

}  // namespace

TEST_CASE("a journal of any edits, undos and redos gives back a map that saves to the same bytes") {
    check_replays(GENERATE(range(0, 12)), 36);
}

TEST_CASE("so do many longer ones", "[.soak]") {
    check_replays(GENERATE(range(100, 300)), 60);
}

TEST_CASE("a journal grows by about what an edit changes, however large the rest is") {
    Landscape land(300);
    land.bake(5 << 20);
    NodeRef brush = root;
    for (int k = 0; k < 600; ++k)
        brush = add_box(land.document, Box{Vec3(0), Vec3(9)}.moved(random_vector(land.rng, 999)));
    Recording journal(land.document.map());
    const auto cost = [&] { return journal.follow(land.document.map()); };

    land.change<Brush>(brush, [](Brush& own) { own.shape.vertices[0].x -= 1; });
    CHECK(cost() < 1000);
    land.change<Terrain>(land.terrain, [](Terrain& own) {
        for (int k = 0; k < 400; ++k) own.heights.edit(own.index(100 + k % 20, 200 + k / 20)) += 5;
    });
    CHECK(cost() < 4000);
    land.change<Scatter>(land.scatter, [&](Scatter& own) { add_placement(own, land.rng); });
    CHECK(cost() < 600);
    land.change<Mesh>(land.mesh, [&](Mesh& own) {
        own.shape.vertices[77].y += 1;
        add_loose_triangle(own.shape, land.rng);
    });
    CHECK(cost() < 1000);
    land.change<Mesh>(land.mesh, [](Mesh& own) { own.shape.faces.erase(own.shape.faces.begin() + 9); });
    CHECK(cost() < 600);
    land.change_header([](MapHeader& header) { header.properties["message"] = "Hello"; });
    CHECK(cost() < 600);
    land.document.commit({"Move", {{{land.terrain, land.document.map().shared(land.terrain), 1}}}});
    CHECK(cost() < 600);
    CHECK((binary_of(must(read_journal(journal.bytes)).map) == binary_of(land.document.map())));
}

TEST_CASE("a journal that is cut or spoilt anywhere gives the last edit that is whole before that place") {
    Document document;
    Recording journal(document.map());
    std::vector<size_t> ends = {journal.bytes.size()};
    for (int k = 0; k < 3; ++k) {
        add(document, Entity{Name("light")});
        journal.follow(document.map());
        ends.push_back(journal.bytes.size());
    }
    for (size_t at = 0; at < journal.bytes.size(); ++at) {
        CAPTURE(at);
        std::string flipped = journal.bytes;
        flipped[at] ^= 0x10;
        const size_t whole = std::ranges::upper_bound(ends, at) - ends.begin();
        for (const std::string& bytes : {journal.bytes.substr(0, at), flipped}) {
            const Result<Recovered> read = read_journal(bytes);
            REQUIRE((read ? read->map.node_count() : 0) == whole);
        }
    }
    // As a file system may leave it after a power cut.
    const Recovered padded = must(read_journal(journal.bytes + std::string(4096, 0)));
    CHECK(padded.map.node_count() == 4);
    CHECK(contains(padded.notes.at(0).text, "later edits are lost"));
}

TEST_CASE("steps that are spoilt behind a good checksum are refused, or give a map that can be saved") {
    Landscape land(3);
    add_box(land.document, {Vec3(0), Vec3(8)}, "m", add(land.document, Group{"g"}));
    std::string steps;
    gtm::write_changes(Map(), land.document.map(), [&](std::string_view piece) { steps = piece; });
    int refused = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string spoilt = steps;
        spoilt[4 * land.any_below(steps.size() / 4)] = static_cast<char>(land.rng.between(0, 6));
        gtm::Replay replay;
        const Result<gtm::Replayed> read = replay.add(spoilt) ? replay.finish() : Error{};
        refused += !read;
        if (read) REQUIRE(static_cast<bool>(write_map(read->map, Encoding::binary)));
    }
    CHECK(refused > 20);
}

TEST_CASE("an object that no file can hold costs the journal only that object, until it is mended") {
    Landscape land(30);
    Recording journal(land.document.map());
    land.change<Mesh>(land.mesh, [](Mesh& own) { own.smooth_angle = NAN; });
    journal.follow(land.document.map());
    const Recovered without = must(read_journal(journal.bytes));
    CHECK(without.map.node_count() == 3);
    CHECK(without.notes.size() == 1);
    land.document.undo();
    journal.follow(land.document.map());
    CHECK((binary_of(must(read_journal(journal.bytes)).map) == binary_of(land.document.map())));
}

TEST_CASE("a model's journal holds its text, even with a syntax error, and a wireframe's its points") {
    const auto [spelling, text] = GENERATE(table<vcm::Spelling, std::string>(
        {{vcm::Spelling::at_signs, "# mine\r\n@box from (0,0,0) to (1,1,1)\r\n"},
         {vcm::spelling_of("a.xml"), "<model>\n  <box from=\"0,0,0\" to=\"1,1,1\"/>\n</model>\n"}}));
    Document model(vcm::show(text, spelling));
    Recording journal(model.map());
    for (const std::string& next : {text + "\n", text + "<@box {{ ("}) {
        vcm::Editing editing(model.map());
        editing.set_text(next);
        model.commit({"Type", editing.finish()});
        journal.follow(model.map());
        const Map back = must(read_journal(journal.bytes)).map;
        CHECK(vcm::value_of(back)->text() == next);
        CHECK(vcm::value_of(back)->layout.spelling == spelling);
    }

    Document lines(wireframe_map({}));
    Recording wires(lines.map());
    const Wireframe drawn{.points = {{0, 0, 0}, {-128, 5, 127}, {1, 1, 1}}, .lines = {{0, 1}}};
    lines.commit({"Draw", wireframe_edit(lines.map(), drawn)});
    wires.follow(lines.map());
    CHECK(*wireframe_of(must(read_journal(wires.bytes)).map) == drawn);
}

TEST_CASE("a journal of the first version still opens, and one of a later version is named as such") {
    const Path file = Path(TROWEL_SOURCE_DIR) / "tests/engine/document/version1.journal";
    const auto [map, mark, notes] = must(load_journal(file));
    CHECK(notes.empty());
    REQUIRE(map.node_count() == 6);
    CHECK(map.node(2).as<Terrain>()->heights[7] == -5);
    CHECK(map.node(3).polygons()->faces.size() == 3);
    CHECK(map.node(4).as<Scatter>()->placements.size() == 4);
    CHECK(display_name(map.node(map.parent(6))) == "Hall");
    CHECK(map.node(6).bounds == Box{Vec3(0), Vec3(8)});
    CHECK(property(map.header().properties, "message") == "Hello");
    CHECK(map.header().attachments->light_map.at(0).key == "light");
    CHECK(map.header().attachments->chunks.at(0).stored == "hello");
    CHECK(mark.file == "/maps/hall.gtm");
    CHECK(mark.encoding == Encoding::text);
    CHECK(mark.on_disk.same_content({true, 1, 2}));
    CHECK((mark.damaged && mark.modified && mark.time == 1234 && mark.last_edit == "Sculpt"));
    CHECK(mark.camera == std::vector<double>{1, 2, 3});

    std::string later = must(read_file(file));
    later[8] = 2;
    CHECK(contains(refusal(read_journal(later)), "version 2"));
    const Scratch state;
    const Path left = state.write("journals/1.journal", later);
    CHECK(contains(Journal(state / "").find_abandoned().at(0).problem, "version 2"));
    CHECK(must(read_file(left)) == later);
}

TEST_CASE("only unsaved work of an editor that has gone is offered, and to one editor at a time") {
    const Scratch state;
    std::optional<Journal> first(state / ""), second(state / ""), saved(state / "");
    const Journal onlooker(state / "");
    first->record(map_with_keys(1), {.file = "/same.gtm", .time = 1});
    second->record(map_with_keys(2), {.file = "/same.gtm", .time = 2});
    saved->record(map_with_keys(3), {.modified = false});
    for (Journal* journal : {&*first, &*second, &*saved}) journal->flush();
    CHECK(onlooker.find_abandoned().empty());

    first.reset();
    saved.reset();
    CHECK(saved_text(only_work_in(state)) == saved_text(map_with_keys(1)));
    second.reset();
    std::vector<AbandonedJournal> found = onlooker.find_abandoned();
    REQUIRE(found.size() == 2);
    CHECK(Journal(state / "").find_abandoned().empty());
    CHECK(saved_text(must(load_journal(found[0].file)).map) == saved_text(map_with_keys(2)));

    // Work that is let go is no longer offered, but can still be had.
    must(onlooker.discard(found[1]));
    Journal heir(state / "");
    heir.adopt(std::move(found[0]));
    heir.record(map_with_keys(4), {.file = "/same.gtm", .time = 4});
    heir.close();
    heir.flush();
    found.clear();
    CHECK(stored_files(state / "journals").empty());
    const std::vector<BackupFile> backups = heir.backups.list();
    REQUIRE(backups.size() == 2);
    CHECK(backups[0].origin == "/same.gtm");
    CHECK(saved_text(must(read_backup(backups[0])).map) == saved_text(map_with_keys(4)));
}

TEST_CASE("a journal's threads stop, at whatever moment it goes") {
    const Scratch state;
    for (int round = 0; round < 1000; ++round) {
        Journal journal(state / "");
        if (round % 2 == 0) journal.flush();
    }
    CHECK(entry_count(state / "") == 0);
}

TEST_CASE("discarded work that the backups cannot take keeps its journal") {
    const Scratch state;
    state.write("backups", "in the way");
    Journal journal(state / "");
    journal.record(map_with_keys(1), {});
    journal.close();
    journal.flush();
    CHECK(contains(journal.take_failure(), "backup"));
    CHECK(saved_text(only_work_in(state)) == saved_text(map_with_keys(1)));
}

TEST_CASE("a save that the editor did not live to note is known as its own, and another program's is not") {
    const Scratch state;
    const Path file = state.write("level.gtm", "old");
    {
        Journal journal(state / "");
        journal.record(map_with_keys(1), {.file = file, .on_disk = stamp_of(file)});
        journal.announce_save("mine");
        journal.record(map_with_keys(2), {.file = file, .on_disk = stamp_of(file)});
    }
    const Path left = Journal(state / "").find_abandoned().at(0).file;
    for (const std::string_view content : {"old", "mine", "theirs"}) {
        must(write_file(file, content));
        CHECK(changed_since(file, must(load_journal(left)).mark.on_disk) == (content == "theirs"));
    }
}

TEST_CASE("a long journal is started afresh, and one that is deleted is written again") {
    const Scratch state;
    Landscape land(10);
    {
        Journal journal(state / "");
        journal.usual_size = 1;
        std::error_code locked_on_windows;
        for (int step = 0; step < 40; ++step) {
            land.bake(20000);
            add(land.document, Group{"g"});
            journal.record(land.document.map(), {});
            journal.flush();
            if (step == 5) fs::remove_all(state / "journals", locked_on_windows);
        }
        CHECK(journal.take_failure().empty());
        CHECK(Journal(state / "").find_abandoned().empty());
    }
    CHECK((binary_of(only_work_in(state)) == binary_of(land.document.map())));
    for (const Path& file : stored_files(state / "journals")) CHECK(fs::file_size(file) < 200000);
}

TEST_CASE("a journal that runs out of room says so once, keeps what it had, and catches up when there is room") {
    const Scratch state;
    Landscape land(3);
    std::optional<Journal> journal(state / "");
    const auto record = [&] {
        journal->record(land.document.map(), {});
        journal->flush();
        return journal->take_failure();
    };
    CHECK(record().empty());
    const std::string before = binary_of(land.document.map());
    std::vector<std::string> told;
    {
        const FileSizeLimit limit(20000);
        for (int step = 0; step < 3; ++step) {
            land.bake(30000);
            told.push_back(record());
        }
    }
    CHECK(contains(told[0], "File too large"));
    CHECK((told[1] + told[2]).empty());
    CHECK(journal->failing());
    for (const Path& file : stored_files(state / "journals"))
        if (file.extension() == ".journal") CHECK((binary_of(must(load_journal(file)).map) == before));
    CHECK(record().empty());
    CHECK_FALSE(journal->failing());
    journal.reset();
    CHECK((binary_of(only_work_in(state)) == binary_of(land.document.map())));
}

TEST_CASE("stray files among the journals and backups stop nothing, and are left alone") {
    const Scratch state;
    const Backups backups{state / "backups"};
    must(backups.add(new_map(), "/level.gtm", 0));
    const Path own = backups.list().at(0).path.parent_path();
    std::vector<Path> strays;
    for (const Path& name :
         {Path("journals/notes.txt"), Path("journals/diary.journal"), Path("journals/a.journal/b"),
          Path("backups/.DS_Store"), Path("backups/mine/level.gtm"), own / "Thumbs.db",
          own / "1970-01-01T00-00-00-000Z-editing (copy).gtm", own / "9999-99-99T-editing.gtm",
          own / "1970-01-01T00-00-00-000Z-editing.gtm.bak", own / "1970-01-01T00-00-00-001Z-editing.gtm/inside"})
        strays.push_back(state.write(name, "not ours"));
    {
        Journal journal(state / "");
        CHECK(journal.find_abandoned().empty());
        journal.record(map_with_keys(1), {});
        journal.back_up(map_with_keys(1), "/level.gtm");
        journal.flush();
        CHECK(journal.take_failure().empty());
    }
    CHECK(backups.list().size() == 2);
    for (int minute = 1; minute < 14; ++minute) must(backups.add(new_map(), "/level.gtm", minute * 60000));
    CHECK(saved_text(only_work_in(state)) == saved_text(map_with_keys(1)));
    CHECK(backups.list().size() == Backups::kept);
    for (const Path& stray : strays) CHECK(must(read_file(stray)) == "not ours");
}

TEST_CASE("backups that cannot be made are reported once, and go on when they can") {
    const Scratch state;
    const Path obstacle = state.write("backups", "in the way");
    Journal journal(state / "");
    const auto back_up = [&] {
        journal.back_up(new_map(), {});
        journal.flush();
        return journal.take_failure();
    };
    CHECK(contains(back_up(), obstacle.string()));
    CHECK(back_up().empty());
    fs::remove(obstacle);
    CHECK(back_up().empty());
    CHECK(journal.backups.list().size() == 1);
}

TEST_CASE("backups keep the latest, the last of each hour and of each day, within a size") {
    const Scratch state;
    Backups backups{state / "backups"};
    constexpr int64_t minute = 60000, hour = 60 * minute, day = 24 * hour;
    must(backups.add(map_with_keys(0), "/other.gtm", 0));
    std::vector<int64_t> wanted;
    const auto add_at = [&](int64_t time, bool stays) {
        must(backups.add(new_map(), "/level.gtm", time));
        if (stays) wanted.insert(wanted.begin(), time);
    };
    for (int k = 1; k < 12; ++k) add_at(k * day, k > 2);
    for (int k = 0; k < 12; ++k) add_at(12 * day + k * hour, k > 2);
    for (int k = 0; k < 12; ++k) add_at(12 * day + 12 * hour + k * minute, k > 1);
    std::vector<int64_t> times;
    for (const BackupFile& backup : backups.list()) times.push_back(backup.time);
    wanted.push_back(0);
    CHECK(times == wanted);
    CHECK(saved_text(must(read_backup(backups.list().back())).map) == saved_text(map_with_keys(0)));

    backups.most_bytes = 1;
    must(backups.add(new_map(), {}, 13 * day));
    CHECK(backups.list().size() == 1);
}

TEST_CASE("a document tells of each finished edit once, and of no preview, selection or part of a step") {
    Document document;
    std::vector<size_t> seen;
    document.on_finished_edit = [&] { seen.push_back(document.map().node_count()); };
    const NodeRef box = add_box(document, {Vec3(0), Vec3(8)});
    document.select(document.selection().of_objects({box}));
    document.undo();
    document.preview({"Delete", {{{.ref = box}}}});
    CHECK(document.settled_map().contains(box));
    const auto two_groups = [&] { return add(document, Group{}), add(document, Group{}), Status(); };
    must(document.as_one_step("Two", two_groups));
    CHECK_FALSE(document.as_one_step("Refused", [&] { return (void)two_groups(), Error{}; }));
    document.undo();
    document.redo();
    CHECK(seen == std::vector<size_t>{2, 4, 2, 4});
}

TEST_CASE("the undo budget counts what terrain, scatter and bakes keep alive, and not what they share") {
    Landscape land(200);
    const auto cost_of = [&](const std::function<void()>& edit) {
        const size_t before = land.document.undo_bytes();
        edit();
        return land.document.undo_bytes() - before;
    };
    // As a tool does during its stroke.
    const Node held = land.document.map().node(land.terrain);
    const size_t dab = cost_of([&] { land.change<Terrain>(land.terrain, [](Terrain& t) { t.heights.edit(0) = 1; }); });
    CHECK((dab > 16384 && dab < 20000));
    CHECK(cost_of([&] { land.change<Terrain>(land.terrain, [&](Terrain& t) { t = rough_terrain(2, land.rng); }); }) >
          400 * 400 * sizeof(float));
    CHECK(cost_of([&] { land.change<Scatter>(land.scatter, [](Scatter& s) { s.placements = {}; }); }) >
          2000 * sizeof(Placement));
    land.bake(100000);
    CHECK(cost_of([&] { land.change_header([](MapHeader& header) { header.properties["a"] = "b"; }); }) < 2000);
    CHECK(cost_of([&] { land.bake(10); }) > 100000);
}

}  // namespace trowel::test
