#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "tests/engine/export/workshop.h"

namespace trowel::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;
using Arguments = std::vector<std::string>;

Finished cli(const Arguments& arguments) {
    return run_program("trowel-cli", arguments);
}

}  // namespace

TEST_CASE("bad usage exits with 2 and says why on standard error", "[cli]") {
    const Finished run = cli(GENERATE(Arguments{}, Arguments{"polish"}, Arguments{"info"}, Arguments{"check"},
                                      Arguments{"info", "a.gtm", "--xml"}, Arguments{"convert", "a.gtm"},
                                      Arguments{"convert", "a.gtm", "b.fbx"}));
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK(!run.err.empty());
}

TEST_CASE("--help and --version are results", "[cli]") {
    CHECK_THAT(cli({"--help"}).out, ContainsSubstring("convert"));
    const Finished run = cli({"--version"});
    CHECK(run.status == 0);
    CHECK_THAT(run.out, Matches(R"(trowel-cli \d+\.\d+\.\d+\n)"));
}

TEST_CASE("a file that cannot be read exits with 1, is named, and spoils no output", "[cli]") {
    const Scratch scratch;
    scratch.write("broken.gtm", "{\"format\": ");
    const Path out = scratch.write("out.gtm", "earlier work");
    const Path in = scratch / GENERATE("broken.gtm", "missing.gtm");
    for (const Arguments& arguments : {Arguments{"info", in, "--json"}, Arguments{"convert", in, out}}) {
        const Finished run = cli(arguments);
        CHECK(run.status == 1);
        CHECK(run.out.empty());
        CHECK_THAT(run.err, ContainsSubstring(in));
    }
    CHECK(must(read_file(out)) == "earlier work");
}

TEST_CASE("info gives counts, bounds and materials", "[cli]") {
    Workshop shop;
    CHECK(nlohmann::json::parse(cli({"info", shop.save(), "--json"}).out)["bounds"].is_null());
    shop.box({0, 0, 0}, {32, 32, 32});
    shop.box({-8, 0, 0}, {0, 64.5, 16}, "floor", shop.entity("func_door"));

    const auto json = nlohmann::json::parse(cli({"info", shop.save(), "--json"}).out);
    CHECK(json["encoding"] == "binary");
    CHECK(json["brushes"] == 2);
    CHECK(json["faces"] == 12);
    CHECK(json["entities"] == 1);
    CHECK(json["meshes"] == 0);
    CHECK(json["bounds"].dump() == R"({"max":[32.0,64.5,32.0],"min":[-8.0,0.0,0.0]})");
    CHECK(json["materials"].dump() == R"(["floor","wall"])");
    CHECK_THAT(cli({"info", shop.map_file()}).out,
               ContainsSubstring("brushes:       2\n") && ContainsSubstring("(-8, 0, 0) to (32, 64.5, 32)"));
}

TEST_CASE("check passes warnings, fails on errors, and goes on to the next file", "[cli]") {
    Workshop shop;
    shop.box({0, 0, 0}, {32, 32, 32});
    CHECK(cli({"check", shop.save()}).out.empty());

    shop.box({64, 0, 0}, {96, 32, 32}, "marble");
    Finished run = cli({"check", shop.save()});
    CHECK(run.status == 0);
    CHECK_THAT(run.out,
               ContainsSubstring("warning: " + shop.map_file().string() + ": node 3 (brush): material \"marble\""));

    const std::string bytes = must(read_file(shop.map_file()));
    const Path cut = shop.folder.write("cut.gtm", bytes.substr(0, bytes.size() - 20));
    run = cli({"check", cut, shop.map_file()});
    CHECK(run.status == 1);
    CHECK_THAT(run.out, ContainsSubstring("error: " + cut.string()) && ContainsSubstring("marble"));

    add(shop.document, Instance{.path = "level.gtm"});
    run = cli({"check", shop.save()});
    CHECK(run.status == 1);
    CHECK_THAT(run.out, ContainsSubstring("contains itself"));
}

TEST_CASE("convert follows the extension, loses nothing, and keeps the map that it replaces", "[cli]") {
    Workshop shop;
    shop.box({0.1, 0, 0}, {32, 32, 32});
    const Path text = shop.folder / "a.json", binary = shop.folder.write("b.GTM", "earlier work");
    REQUIRE(cli({"convert", shop.save(), text}).status == 0);
    CHECK(must(read_file(text)) == saved_text(shop.document.map()));
    REQUIRE(cli({"convert", text, binary}).status == 0);
    CHECK(must(read_file(binary)) == must(read_file(shop.map_file())));
    CHECK(must(read_file(shop.folder / "b.GTM.bak")) == "earlier work");

    REQUIRE(cli({"convert", text, shop.folder / "c.tdm"}).status == 0);
    CHECK(must(load_map(shop.folder / "c.tdm")).map.header().format == trenchdot_format);

    const Finished run = cli({"convert", text, shop.folder / "no/such/folder.gtm"});
    CHECK(run.status == 1);
    CHECK_THAT(run.err, ContainsSubstring("folder.gtm: cannot be written"));
}

TEST_CASE("convert warns of what it puts right and what it drops", "[cli]") {
    Workshop shop;
    shop.change_header([](MapHeader& header) {
        header.attachments = std::make_shared<Attachments>(Attachments{.chunks = {{"XTRA", 0, 4, "data"}}});
    });
    CHECK(cli({"convert", shop.save(), shop.folder / "a.gtm"}).err.empty());
    CHECK_THAT(cli({"convert", shop.save(), shop.folder / "a.json"}).err, ContainsSubstring("1 unknown chunk"));

    const Path twins = shop.folder.write("twins.json", R"({"format": "godottrench-map", "version": 1, "layers": [
        {"id": 1, "type": "layer", "name": "A", "color": "#7e67e6ff"},
        {"id": 1, "type": "layer", "name": "B", "color": "#7e67e6ff"}]})");
    const Finished run = cli({"convert", twins, shop.folder / "b.gtm"});
    CHECK(run.status == 0);
    CHECK_THAT(run.err, ContainsSubstring("repeated id"));
}

}  // namespace trowel::test
