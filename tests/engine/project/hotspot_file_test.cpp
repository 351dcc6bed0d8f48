#include "engine/project/hotspot_file.h"

#include <catch2/generators/catch_generators_range.hpp>

#include "engine/export/godot/new_project.h"
#include "tests/support/support.h"

using namespace trowel;
using namespace trowel::test;

namespace {

const std::string strata = R"(// Made by another program.
Rectangles
{
	rectangle
	{
		min		"0 0"
		max		"512 32" // The top strip.
		weight	3
	}
	author "someone"
	"Rectangle" { "MAX" "64 64" "min" "128, 256" rotate 1 reflect "true" alt 1 }
}
)";

const std::string source2 = R"(<!-- kv3 encoding:text:version{e21c7f3c} format:generic:version{7412167c} -->
{
	RectangleSets = 
	[
		{
			name = "a \" name"
			properties = null
			rectangles = 
			[
				{
					min = [ 0, 0 ]
					max = [ 32768, 4096 ]
					inset = [ 16, 16 ]
					properties = 
					{
						allowTiling = true
					}
				},
				{
					min = [ 0, 4096 ]
					max = [ 8192, 8192 ]
					properties = null
				}
			]
		},
	]
}
)";

Result<HotspotFile> parsed(const std::string& text) {
    return HotspotFile::parse("wall.rect", text, {512, 256});
}

std::string with_line_ends(const std::string& text, std::string_view end) {
    std::string changed;
    for (const char letter : text) letter == '\n' ? changed += end : changed += letter;
    return changed;
}

}  // namespace

TEST_CASE("both dialects of .rect are read, however they were saved") {
    const std::string end = GENERATE("\n", "\r\n", "\r"), mark = GENERATE("", "\xEF\xBB\xBF");
    CHECK(must(parsed(mark + with_line_ends(strata, end))).hotspots() ==
          std::vector<Hotspot>{{{0, 0}, {1, 0.125}}, {{0.125, 0.25}, {0.25, 1}, true, true, true}});
    CHECK(must(parsed(mark + with_line_ends(source2, end))).hotspots() ==
          std::vector<Hotspot>{{.min = {0, 0}, .max = {1, 0.125}, .tile = true}, {{0, 0.125}, {0.25, 0.25}}});
    CHECK(must(parsed(mark + with_line_ends(strata + strata, end))).hotspots().size() == 4);
    CHECK(must(parsed(mark + "// None yet." + end)).hotspots().empty());
}

TEST_CASE("a new .rect file has the layout that other programs write") {
    const Hotspot strip{.min = {0, 0.25}, .max = {1, 0.5}, .rotate = true};
    CHECK(must(must(parsed("")).with(0, strip)).text() ==
          "Rectangles\n{\n\trectangle\n\t{\n\t\tmin\t\t\"0 64\"\n\t\tmax\t\t\"512 128\"\n\t\trotate\t1\n\t}\n}\n");
}

TEST_CASE("any edits to a .rect file give the hotspots asked for, and keep the rest of its text") {
    const int seed = GENERATE(range(0, 24));
    CAPTURE(seed);
    Rng rng(seed);
    const std::string start = with_line_ends(seed % 2 ? strata : source2, seed % 4 < 2 ? "\n" : "\r\n");
    HotspotFile file = must(parsed(start));
    std::vector<Hotspot> expected = file.hotspots();
    CHECK(must(must(file.with(0, expected[0])).with(1, expected[1])).text() == start);
    for (int edit = 0; edit < 12; ++edit) {
        const auto coin = [&] { return rng.between(0, 1) == 1; };
        const Vec2 min(rng.between(0, 7), rng.between(0, 7)), size(rng.between(1, 8), rng.between(1, 8));
        const Hotspot hotspot{min / 16.0, (min + size) / 16.0, coin(), coin(), coin(), coin()};
        const size_t index = rng.between(0, static_cast<int>(expected.size()));
        const bool removes = index > 0 && index < expected.size() && coin();
        file = must(file.with(index, removes ? std::nullopt : std::optional(hotspot)));
        expected.resize(std::max(expected.size(), index + 1));
        removes ? void(expected.erase(expected.begin() + static_cast<ptrdiff_t>(index)))
                : void(expected[index] = hotspot);
        REQUIRE(file.hotspots() == expected);
    }
    for (const char* kept : seed % 2 ? std::vector{"// Made by", "// The top strip.", "weight\t3", "author \"someone\""}
                                     : std::vector{"<!-- kv3", "inset = [ 16, 16 ]", R"(name = "a \" name")"})
        CHECK(contains(file.text(), kept));
    if (seed % 4 >= 2) CHECK(std::ranges::count(file.text(), '\r') == std::ranges::count(file.text(), '\n'));
}

TEST_CASE("a bad .rect file is refused with its line and the cause") {
    const auto inside = [](const std::string& keys) { return "Rectangles\n{\nrectangle\n{\n" + keys + "\n}\n}\n"; };
    const std::string good = "min \"0 0\"\nmax \"8 8\"\n";
    std::string many;
    for (size_t k = 0; k <= HotspotFile::max_hotspots; ++k) many += "rectangle { min \"0 0\" max \"8 8\" }\n";
    const std::vector<std::pair<std::string, std::string>> cases = {
        {inside("min \"0 0\""), "line 3: this rectangle has no \"max\""},
        {inside("min \"0 0\"\nmax \"8\""), "line 6: \"max\" needs two numbers"},
        {inside("min \"0 nan\"\nmax \"8 8\""), "line 5: \"min\" needs two numbers"},
        {inside("min \"0 0\"\nmax \"8 0\""), "line 3: this rectangle has no area"},
        {inside(good + "rotate maybe"), "line 7: \"rotate\" needs 1 or 0"},
        {inside(good + "rotate"), "line 7: \"rotate\" has no value"},
        {inside("min \"0 0\nmax \"8 8\""), "line 5: a closing quote is missing"},
        {inside(good) + "}", "line 10: \"}\" is out of place"},
        {strata.substr(0, strata.size() - 2), "line 3: the closing \"}\" is missing"},
        {"Patches { }", "line 1: there is no \"Rectangles\" block"},
        {"/* Rectangles", "line 1: this comment never ends"},
        {std::string(9000, '['), "line 1: \"[\" is out of place"},
        {"{ a = " + std::string(9000, '['), "line 1: blocks lie more than 32 deep"},
        {std::string("\xFF\xFER\0e\0", 6), "is not UTF-8"},
        {"Rectangles {" + many + "}", "line 4097: there are more than 4,096 rectangles"},
        {std::string(HotspotFile::max_bytes + 1, ' '), "is over the limit of 1 MiB"}};
    for (const auto& [text, cause] : cases) {
        const std::string message = refusal(parsed(text));
        CAPTURE(message);
        CHECK(message.starts_with("wall.rect: " + cause));
    }
    for (const std::string& whole : {strata, source2})
        for (size_t size = whole.find("{\n") + 1; size + 1 < whole.size(); ++size)
            CHECK(!parsed(whole.substr(0, size)));
}

TEST_CASE("a new project has the starter sheets' hotspots beside their materials") {
    const Scratch scratch;
    const MaterialCatalog catalog(find_project(must(godot::create_project(scratch / "game"))));
    const HotspotFile trims = must(HotspotFile::of(catalog.describe(Name("trim/sheet"))));
    CHECK(trims.path() == scratch / "game/textures/trim/sheet.rect");
    REQUIRE(trims.hotspots().size() == 8);
    CHECK(trims.hotspots()[2] == Hotspot{.min = {0, 0.5}, .max = {1, 0.625}, .tile = true});
    CHECK(must(HotspotFile::of(catalog.describe(Name("trim/panels")))).hotspots().size() == 36);

    const HotspotFile none = must(HotspotFile::of(catalog.describe(Name("brick/red"))));
    CHECK(none.hotspots().empty());
    CHECK(none.path() == scratch / "game/textures/brick/red.rect");
}
