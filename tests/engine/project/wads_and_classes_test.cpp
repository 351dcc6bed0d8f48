#include <catch2/generators/catch_generators.hpp>

#include "engine/commands/importing.h"
#include "engine/export/any_format.h"
#include "engine/export/godot/build.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/project/wad_textures.h"
#include "tests/engine/formats/foreign_files.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

std::vector<int> pixel(const Image& image, size_t index) {
    return {&image.pixels[4 * index], &image.pixels[4 * index] + 4};
}

std::vector<std::string> files_below(const Path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(folder).generic_string());
    std::ranges::sort(names);
    return names;
}

}  // namespace

TEST_CASE("WAD textures are materials, found from another machine's paths in any letter case") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    scratch.write("gfx/Base.WAD", wad_of({"Brick", "*water"}));
    scratch.write("textures/life.wad", wad_of({"{fence", "brick"}, palette_with(9)));
    const Properties keys = {{"wad", R"(C:\quake\id1\gfx\base.wad;gone.wad)"}};
    const auto catalog = [&] { return MaterialCatalog(find_project(scratch / "maps/a.map", keys)); };
    const MaterialCatalog colourless = catalog();
    REQUIRE(colourless.project().warnings.size() == 2);
    CHECK(colourless.project().warnings[0] == "1 WAD file was not found: gone.wad");
    CHECK(contains(refusal(colourless.wads().extract(colourless.names(), scratch / "out")), "palette.lmp"));

    scratch.write("gfx/palette.lmp", palette_with(7));
    CHECK(colourless.outdated());
    const Material brick = catalog().describe(Name("BRICK")), fence = catalog().describe(Name("{fence"));
    CHECK(brick.problem.empty());
    CHECK(brick.texture_size == Vec2(32, 8));
    CHECK(pixel(*brick.albedo_pixels, 255) == std::vector{255, 0, 7, 255});
    CHECK(pixel(*fence.albedo_pixels, 33) == std::vector{33, 222, 9, 255});
    CHECK(pixel(*fence.albedo_pixels, 255)[3] == 0);
    CHECK(fence.transparency == Transparency::cut);
    CHECK(std::ranges::count(catalog().names(), Name("*water")) == 1);
}

TEST_CASE("extraction writes plain files into its folder alone, and replaces none") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    scratch.write("textures/MINE.png", "my work");
    scratch.write("textures/a.wad",
                  wad_of({"*lava", "{fence", "mine", "../up", "/tmp/x", "..\\up", ".."}, palette_with(1)));
    const MaterialCatalog before(find_project(scratch / "a.map"));
    const Extraction done = must(before.wads().extract(before.wads().names(), scratch / "textures"));
    CHECK(std::tuple(done.written, done.kept, done.notes.size()) == std::tuple(2u, 1u, 4u));
    CHECK(files_below(scratch / ".") == std::vector<std::string>{"project.godot", "textures/MINE.png", "textures/a.wad",
                                                                 "textures/lava.png", "textures/{fence.png"});
    CHECK(must(read_file(scratch / "textures/MINE.png")) == "my work");
    const MaterialCatalog after(before.project());
    for (const Name name : {Name("*lava"), Name("{fence")}) {
        CHECK(must(read_image(after.describe(name).albedo_image)).pixels ==
              before.describe(name).albedo_pixels->pixels);
        CHECK(after.describe(name).transparency == before.describe(name).transparency);
    }
}

TEST_CASE("a damaged WAD is refused or loses only its damaged textures") {
    const std::string whole = wad_of({"a", "b"}, palette_with(0));
    CHECK(contains(refusal(read_wad(whole.substr(0, whole.size() - 1))), "cut short"));
    CHECK(contains(refusal(read_wad("PWAD" + whole.substr(4))), "not a WAD2 or WAD3"));
    Rng rng(2);
    for (int round = 0; round < 300; ++round) {
        std::string damaged = whole;
        damaged[round % 2 ? rng.between(12, 51) : std::ssize(whole) - rng.between(33, 64)] =
            static_cast<char>(rng.between(0, 255));
        const Wad wad = must(read_wad(damaged));
        CHECK(wad.textures.at(wad.textures.size() - 1).name == "b");
        CHECK(pixels_of(wad.textures[0], {}).size() == 4 * wad.textures[0].width * wad.textures[0].height);
    }
}

TEST_CASE("a .map builds with its WAD's textures, finds them from a new folder, and is never written over") {
    const Scratch scratch;
    scratch.write("game/project.godot", "");
    scratch.write("old/a/b/art.wad", wad_of({"{fence"}, palette_with(1)));
    const std::string text =
        map_entity("worldspawn", "\"wad\" \"art.wad\"\n" + map_box(Vec3(0), Vec3(64), "{fence 0 0 0 1 1") +
                                     map_box(Vec3(64), Vec3(96), "../../../evil 0 0 0 1 1"));
    const Path file = scratch.write("old/a/b/level.map", text);
    const Map map = must(load_any_map(file)).map;
    CHECK(text_of(find_missing(map, file)) ==
          "1 material was not found, and the map is in no Godot project: ../../../evil\n");
    CHECK(contains(refusal(save_any_map(map, file, scratch / "old/a/../a/b/level.map")), "never written over"));
    CHECK(must(read_file(file)) == text);

    must(save_any_map(map, file, scratch / "game/level.gtm"));
    const Map moved = must(load_any_map(scratch / "game/level.gtm")).map;
    CHECK(moved.header().properties.at("wad") == "../old/a/b/art.wad");
    CHECK(godot::build_scene(moved, scratch / "game/level.gtm").problems.size() == 1);
    size_t cut_outs = 0;
    for (const std::string& name : files_below(scratch / ".")) {
        CHECK((name.starts_with("game/") || name.starts_with("old/a/b/")));
        const std::string content = must(read_file(scratch / name));
        cut_outs += contains(content, "transparency = 2") && contains(content, "/wad");
    }
    CHECK(cut_outs == 1);
    must(save_any_map(map, file, scratch / "model.glb"));
    CHECK(contains(must(read_file(scratch / "model.glb")), "image/png"));
}

TEST_CASE("importing into a map is one step that adds layers and selects what is in them") {
    const Scratch scratch;
    scratch.write("art.wad", wad_of({"wall"}, palette_with(1)));
    const Path file =
        scratch.write("annex.map", map_entity("worldspawn", "\"wad\" \"art.wad\"\n" + map_box(Vec3(0), Vec3(8))) +
                                       map_entity("func_door", map_box(Vec3(8), Vec3(16))));
    Document document(new_map(), scratch / "maps/level.gtm");
    const std::string before = saved_text(document.map());
    document.commit(import_step(document, must(load_any_map(file)).map, file));
    CHECK(nth<Layer>(document.map(), 1).name == "annex");
    CHECK(document.selection_bounds() == Box{Vec3(0), Vec3(16)});
    CHECK(document.map().header().properties.at("wad") == "../art.wad");
    document.undo();
    CHECK(saved_text(document.map()) == before);
}

TEST_CASE("an FGD's classes inherit, include and survive a damaged neighbour") {
    const std::string base = R"(@include "game.fgd"
@mapsize(-4096, 4096)
@BaseClass size(-16 -8 0, 16 8 56) color(0 255 0) = Named [
    targetname(target_source) : "Name"
    health(integer) : "Health" : 10
    spawnflags(Flags) = [ 4 : "Deaf" : 1  1 : "Old" : 1 ]
    input Kill(void) : "Removes it."
])";
    const std::string game = R"(@include "Parts\BASE.fgd"  // A comment.
@PointClass base(named, Absent) model({{ spawnflags & 1 -> "big.mdl", { "path": ":small.mdl" } }}) odd(1, (2)) = guard : "Stands " +
    "guard.\nSays \"halt\"." [
    health(float) readonly : "Life" : -2.5 : "Help"
    mood(choices) : "Mood" : "calm" = [ "calm" : "Calm"  -1 : "Cross" ]
    spawnflags(flags) = [ 1 : "New" : 0  2 : "Two" : 1 ]
    note(odd_type) : "Note" :
    boss(target_destination)
    output OnDeath(void)
]
@PointClass = broken [ key integer) ]
@SolidClass size(8 8 8) = func_wall []
)";
    std::vector<std::string> spellings = other_spellings(game);
    spellings.push_back(game);
    for (const std::string& spelling : spellings) {
        const Scratch scratch;
        scratch.write("project.godot", "");
        scratch.write("defs/parts/base.fgd", replaced(base, "game.fgd", "../game.fgd"));
        scratch.write("defs/game.fgd", spelling);
        const Project project = find_project(scratch / "level.gtm");
        REQUIRE(project.warnings.size() == 2);
        CHECK(contains(project.warnings[0], "game.fgd: line 11: skipped a definition"));
        CHECK(contains(project.warnings[1], "the base class Absent of guard is not defined"));
        CHECK(!project.entity_classes.contains(Name("Named")));
        CHECK(project.entity_class(Name("func_wall")).form == EntityClass::Form::brush);
        CHECK(project.entity_class(Name("func_wall")).box == Box{Vec3(-4), Vec3(4)});

        const EntityClass& guard = project.entity_class(Name("guard"));
        CHECK(guard.box == Box{{-8, 0, -16}, {8, 56, 16}});
        CHECK(guard.color == Color(0, 1, 0, 1));
        CHECK(guard.description == "Stands guard.\nSays \"halt\".");
        CHECK(guard.model == "small.mdl");
        CHECK(guard.name_keys == std::vector<std::string>{"targetname", "boss"});
        REQUIRE(guard.keys.size() == 6);
        CHECK((guard.keys[1].type == EntityKey::Type::number && guard.keys[1].read_only &&
               guard.keys[1].fallback == "-2.5"));
        CHECK((guard.keys[2].choices.size() == 3 && guard.keys[2].choices[0].label == "New" &&
               guard.keys[2].fallback == "6"));
        CHECK(guard.keys[3].choices.at(1).value == "-1");
        CHECK((guard.keys[4].type == EntityKey::Type::text && guard.keys[4].fallback.empty()));
        CHECK((guard.inputs.at(0).help == "Removes it." && guard.outputs.at(0).name == "OnDeath"));
    }
}

TEST_CASE("no-break spaces in an FGD are spaces") {
    const Scratch scratch;
    const Fgd fgd = load_fgd(std::array{scratch.write(
        "pasted.fgd", "@PointClass\u00A0=\u00A0lamp\u00A0[\n\u00A0\u00A0power(integer)\u00A0: \"Power\"\n]")});
    CHECK(text_of(fgd.notes).empty());
    CHECK(fgd.classes.at("lamp").keys.at(0).name == "power");
}

TEST_CASE("the sample WAD and FGD files load") {
    const WadTextures wad(std::array{samples("wad") / "lq_dev_legacy.wad"}, find_project({}));
    CHECK(wad.names().size() == 396);
    CHECK(text_of(wad.notes()).empty());
    const Fgd quake = load_fgd(std::array{samples("fgd") / "Quake.fgd"});
    CHECK(text_of(quake.notes).empty());
    CHECK(quake.classes.at("info_player_start").box == Box{{-16, -24, -16}, {16, 32, 16}});
    const Fgd source = load_fgd(std::array{samples("fgd") / "source_dialect.fgd"});
    CHECK(source.notes.size() == 1);
    CHECK(source.classes.at("npc_test").keys.size() == 12);
    CHECK(source.classes.at("npc_test").outputs.size() == 5);
}

TEST_CASE("the command line reports on an import, and checks and extracts from every format", "[cli]") {
    const Scratch scratch;
    const auto cli = [](const std::vector<Path>& words) {
        std::vector<std::string> arguments(words.size());
        std::ranges::transform(words, arguments.begin(), [](const Path& word) { return word.string(); });
        return run_program("trowel-cli", arguments);
    };
    scratch.write("project.godot", "");
    const Path wad = scratch.write("art.wad", wad_of({"wall", "unused"}, palette_with(1)));
    const std::string text =
        map_entity("worldspawn", "\"wad\" \"art.wad\"\n" + map_box(Vec3(0), Vec3(8)) + map_box(Vec3(8), Vec3(0)) +
                                     map_box(Vec3(8), Vec3(16), "gone 0 0 0 1 1"));
    const Path level = scratch.write("level.map", text);
    const Finished info = cli({"info", level});
    CHECK(contains(info.out, "Standard"));
    CHECK(info.err == fmt::format("warning: {0}: line 12: skipped a brush that has no volume\n"
                                  "warning: {0}: 1 material was not found in res://textures: gone\n",
                                  level.string()));
    CHECK(cli({"check", level, wad, scratch.write("a.fgd", "@PointClass = a []")}).status == 0);
    CHECK(cli({"check", scratch.write("cut.map", text.substr(0, 99))}).status == 1);
    CHECK(cli({"convert", level, level}).status == 1);
    CHECK(cli({"extract", level}).status == 0);
    CHECK(files_below(scratch / "textures") == std::vector<std::string>{"wall.png"});
    CHECK(contains(cli({"extract", wad}).err, "Wrote 1 texture"));
}

}  // namespace trowel::test
