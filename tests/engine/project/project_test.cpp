#include <catch2/generators/catch_generators.hpp>

#include "engine/document/check.h"
#include "engine/project/material_loader.h"
#include "tests/support/support.h"
#include "tests/support/systems.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class GodotProject : public Scratch {
public:
    GodotProject() { write("project.godot", ""); }

    Project found() const { return find_project(*this / "maps/level.gtm"); }
    Material describe(std::string_view name) const { return MaterialCatalog(found()).describe(Name(name)); }

    /// A PNG, whatever its extension.
    Path image(const Path& name, int width = 4, int height = 4, uint8_t shade = 0) const {
        Path file = *this / "textures" / name;
        fs::create_directories(file.parent_path());
        must(write_png({{width, height}, std::vector<uint8_t>(size_t{4} * width * height, shade)}, file));
        return file;
    }

    /// Makes everything an hour old, so that the next change shows however coarse the disk's clock is.
    void age() const {
        for (const auto& entry : fs::recursive_directory_iterator(*this / "."))
            if (!on_windows || !entry.is_directory()) fs::last_write_time(entry, entry.last_write_time() - 1h);
    }
};

std::vector<std::string> names_of(const MaterialCatalog& catalog) {
    std::vector<std::string> names;
    for (const Name name : catalog.names())
        if (!name.str().starts_with("special/")) names.push_back(name.str());
    return names;
}

std::vector<LoadedMaterial> wait_for(MaterialLoader& loader, size_t count) {
    std::vector<LoadedMaterial> loaded;
    for (int tries = 0; tries < 4000 && loaded.size() < count; ++tries) {
        std::this_thread::sleep_for(5ms);
        std::ranges::move(loader.take_loaded(), std::back_inserter(loaded));
    }
    REQUIRE(loaded.size() == count);
    return loaded;
}

}  // namespace

TEST_CASE("a map belongs to the nearest Godot project above it, or else gets the starter materials") {
    const Scratch scratch;
    scratch.write("outer/project.godot", "");
    scratch.write("outer/inner/project.godot", "");
    CHECK(find_project(scratch / "outer/inner/maps/a.gtm").root == scratch / "outer/inner");
    CHECK(find_project(scratch / "outer/inner/../a.gtm").root == scratch / "outer");
    CHECK(find_project(scratch / "a.gtm").is_starter);
    const Material brick = MaterialCatalog(find_project({})).describe(Name("brick/red"));
    CHECK(brick.problem.empty());
    CHECK(brick.texture_size == Vec2(64));
    CHECK(brick.vertex_colors);
}

TEST_CASE("the demo map is in the text layout, has a camera to start from and has no problems") {
    const Path file = data_folder() / "demo/maps/courtyard.gtm";
    const Map map = must(load_map(file)).map;
    const Project project = find_project(file);
    CHECK(project.root == data_folder() / "demo");
    CHECK((saved_text(map) == must(read_file(file))));
    CHECK(map.header().bookmarks.contains("1"));
    CHECK(check_map(map, file, MaterialCatalog(project)).empty());
}

TEST_CASE("the game config seeds the settings, and trowel.json overrides it key by key") {
    const GodotProject godot;
    godot.write("godottrench_game.json", R"({"units_per_meter":99})");
    godot.write("config/trenchdot_game.json", R"({"format":"trenchdot-game","version":1,"units_per_meter":16,
        "textures":{"base_dir":"res://art","extensions":["tga"],"material_dir":"res://mats","fallback_size":128},
        "tool_textures":{"clip":"util/wall"},
        "entities":[{"classname":"crate","type":"point","color":"#ff0000ff","size":[[-1,0,-2],[1,4,2]]}]})");
    const Project seeded = godot.found();
    CHECK(seeded.settings == ProjectSettings{.units_per_meter = 16,
                                             .texture_folder = "res://art",
                                             .material_folder = "res://mats",
                                             .image_extensions = {"tga"},
                                             .fallback_texture_size = 128,
                                             .clip_material = "util/wall"});
    CHECK(seeded.entity_class(Name("crate")).box == Box{{-1, 0, -2}, {1, 4, 2}});
    CHECK(seeded.entity_class(Name("crate")).color == Color(1, 0, 0, 1));

    godot.write("trowel.json", "\xEF\xBB\xBF{\r\n// Ours.\r\n\"units_per_meter\": 40, \"later\": [1]}\r\n");
    Project project = godot.found();
    CHECK(project.settings.units_per_meter == 40);
    CHECK(project.texture_folder() == godot / "art");
    project.settings.sky_material = "himmel";
    must(save_settings(project));
    CHECK(godot.found().settings == project.settings);
    CHECK(contains(must(read_file(godot / "trowel.json")), "\"later\""));
}

TEST_CASE("settings that cannot be used are reported by file and reason, and none of them applies") {
    const auto [name, text, reason] = GENERATE(table<std::string, std::string, std::string>({
        {"trowel.json", "{\n\"units_per_meter\": 16,,}", "line 2"},
        {"trowel.json", R"({"units_per_meter":"16","texture_folder":"x"})", "units_per_meter"},
        {"trowel.json", R"({"units_per_meter":0})", "more than 0"},
        {"trowel.json", R"({"version":2,"units_per_meter":16})", "version 2"},
        {"trowel.json", R"({"version":"1"})", R"(version "1")"},
        {"trenchdot_game.json", R"({"format":"other","units_per_meter":16})", "not a game config"},
    }));
    const GodotProject godot;
    godot.write("trowel.json", "{}");
    godot.write(name, text);
    const Project project = godot.found();
    CAPTURE(text, project.problem);
    CHECK(project.problem.starts_with((godot / name).string()));
    CHECK(contains(project.problem, reason));
    CHECK(project.settings == ProjectSettings());
}

TEST_CASE("tool materials are known by the project's names, by folder and by their last part") {
    const ProjectSettings settings{.clip_material = "util/Wall"};
    using enum ToolMaterial;
    const std::pair<const char*, ToolMaterial> cases[] = {
        {"UTIL/wall", solid},       {"special/origin", origin},  {"x/origin", origin},
        {"TOOLS/TOOLSSKYBOX", sky}, {"TOOLS/TOOLSHINT", absent}, {"TOOLS/TOOLSNODRAW", solid},
        {"TOOLS/TOOLSBLACK", none}, {"Special/Skip", absent},    {"tools/hint", absent},
        {"tools/anything", solid},  {"common/caulk", solid},     {"sky", sky},
        {"outside/skyline", none},  {"my/tools/hammer", none},   {"", none}};
    for (const auto& [name, kind] : cases) {
        CAPTURE(name);
        CHECK(tool_material(settings, Name(name)) == kind);
    }
}

TEST_CASE("a name finds its image in any case, by the first extension, or in a folder of its own") {
    const GodotProject godot;
    const Path wall = godot.image("Base/Tür.PNG", 32, 16), planks = godot.image("planks/planks_albedo.png");
    godot.image("Base/Tür.tga");
    CHECK(godot.describe("base/TÜR").albedo_image == wall);
    CHECK(godot.describe("base/*tür").texture_size == Vec2(32, 16));
    CHECK(godot.describe("planks").albedo_image == planks);
    CHECK(godot.describe("special/clip").problem.empty());
    CHECK(contains(godot.describe("gone").problem, "no image or material"));
    CHECK(godot.describe("gone").texture_size == Vec2(64));
    godot.write("textures/broken.png", "not an image");
    CHECK(contains(godot.describe("broken").problem, "broken.png: cannot be read"));
}

TEST_CASE("the add-on's own prototype materials look like the starter ones, unless the project has them") {
    const GodotProject godot;
    const Path own = godot.image("dev/blue.png");
    CHECK(godot.describe("dev/blue").albedo_image == own);
    for (const char* name : {"dev/grey", "dev/dark", "DEV/orange", "dev/green"}) {
        CHECK(godot.describe(name).problem.empty());
        CHECK(fs::exists(godot.describe(name).albedo_image));
    }
    CHECK(contains(godot.describe("dev/pink").problem, "no image"));
}

TEST_CASE("the browser lists materials, but not their other maps, other resources or names that no map could hold") {
    const GodotProject godot;
    for (const char* name :
         {"b.png", "b_normal.png", "A_diffuse.png", "A_rough.png", "sheet_metal.png", ".hidden/c.png"})
        godot.image(name);
    if (!on_windows) godot.image("latin1_\xFC.png");
    godot.write("textures/b.png.import", "");
    godot.write("textures/glass.tres", "[gd_resource type=\"StandardMaterial3D\"]\n");
    godot.write("textures/ramp.tres", "[gd_resource type=\"Gradient\"]\n");
    CHECK(names_of(MaterialCatalog(godot.found())) ==
          std::vector<std::string>{"A_diffuse", "b", "glass", "sheet_metal"});
}

TEST_CASE("a linked folder has its materials under both names, and a loop of links ends") {
    skip_on_windows("symbolic links");
    const GodotProject godot;
    godot.image("brick/red.png");
    fs::create_directory_symlink("brick", godot / "textures/old");
    fs::create_directory_symlink("..", godot / "textures/brick/up");
    CHECK(names_of(MaterialCatalog(godot.found())) == std::vector<std::string>{"brick/red", "old/red"});
}

TEST_CASE("a standard material gives its images, colours and modes") {
    const GodotProject godot;
    const Path albedo = godot.image("src/a b.png", 8, 2), glow = godot.image("glow.png");
    std::string text = R"tres([gd_resource type="StandardMaterial3D" load_steps=3 format=3 uid="uid://b1"]

; A comment with an open " and [
[ext_resource type="Texture2D" uid="uid://c2" path="res://textures/src/a b.png" id="1_x"]
[ext_resource type="Texture2D" path="glow.png" id="2_y"]

[sub_resource type="StandardMaterial3D" id="Next"]
cull_mode = 1

[resource]
resource_name = "two
lines [\"x\"]"
transparency = 2
alpha_scissor_threshold = 0.25
cull_mode = 2
albedo_color = Color(1, 0.5, 0.25, 0.75)
albedo_texture = ExtResource("1_x")
emission_enabled = true
emission = Color(0, 1, 0, 1)
emission_energy_multiplier = 3.0
emission_texture = ExtResource("2_y")
uv1_scale = Vector3(2, 4, 1)
texture_filter = 2
metadata/tags = {
"cull_mode": 0
}
)tres";
    if (GENERATE(false, true))
        for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 2)) text.insert(at, "\r");
    const Path file = godot.write("textures/fence.tres", text);
    CHECK(godot.describe("fence") == Material{.file = file,
                                              .albedo_image = albedo,
                                              .emission_image = glow,
                                              .albedo = {1, 0.5, 0.25, 0.75},
                                              .emission = {0, 1, 0},
                                              .emission_energy = 3,
                                              .texture_size = {8, 2},
                                              .uv_scale = {2, 4},
                                              .transparency = Transparency::cut,
                                              .alpha_threshold = 0.25f,
                                              .cull = Cull::none,
                                              .nearest = true,
                                              .vertex_colors = false});
    godot.write("textures/fence.tres", text + "albedo_color = Color(1,\n");
    CHECK(contains(godot.describe("fence").problem, "fence.tres: line 27"));
}

TEST_CASE("texture size is the material's own, else its albedo's, else that of the image of its name") {
    const GodotProject godot;
    godot.image("water.png", 16, 16);
    godot.image("waves.png", 8, 4);
    const auto size_with = [&](const std::string& keys) {
        godot.write("textures/water.tres",
                    "[gd_resource type=\"ShaderMaterial\" format=3]\n"
                    "[ext_resource type=\"Texture2D\" path=\"res://textures/waves.png\" id=\"1\"]\n[resource]\n" +
                        keys);
        return godot.describe("water").texture_size;
    };
    const std::string albedo = "shader_parameter/texture_albedo = ExtResource(\"1\")\n";
    CHECK(size_with("shader_parameter/normal_map = ExtResource(\"1\")") == Vec2(16));
    CHECK(size_with(albedo) == Vec2(8, 4));
    CHECK(size_with(albedo + "metadata/texture_size = Vector2(0, 96)") == Vec2(8, 4));
    CHECK(size_with(albedo + "metadata/texture_size = Vector2i(96, 48)") == Vec2(96, 48));
    CHECK(size_with(albedo + "metadata/texture_size = 24.5") == Vec2(24.5));
    CHECK(godot.describe("water").is_shader);
}

TEST_CASE("shrinking an image averages its pixels") {
    const Image image{{4, 1}, {0, 0, 0, 0, 10, 20, 30, 40, 100, 100, 100, 100, 200, 200, 200, 200}};
    CHECK(shrunk(image, 2).pixels == std::vector<uint8_t>{5, 10, 15, 20, 150, 150, 150, 150});
    CHECK(shrunk(image, 2).size == glm::ivec2(2, 1));
}

TEST_CASE("the loader delivers only what is asked for") {
    const GodotProject godot;
    godot.image("big.png", 512, 256);
    godot.image("unused.png");
    MaterialLoader loader(godot.found(), [] {});
    loader.request(Name("big"), ImageDetail::thumbnail);
    const LoadedMaterial thumbnail = wait_for(loader, 1)[0];
    CHECK(thumbnail.albedo.size == glm::ivec2(128, 64));
    CHECK(thumbnail.material.texture_size == Vec2(512, 256));
    loader.request(Name("big"), ImageDetail::full);
    CHECK(wait_for(loader, 1)[0].albedo.size == glm::ivec2(512, 256));
}

TEST_CASE("new folders of textures and repainted images appear by themselves") {
    const GodotProject godot;
    godot.image("wall.png", 4, 4, 10);
    godot.age();
    MaterialLoader loader(godot.found(), [] {});
    loader.request(Name("wall"), ImageDetail::full);
    CHECK(wait_for(loader, 1)[0].albedo.pixels.at(0) == 10);
    loader.request(Name("new/floor"), ImageDetail::full);
    CHECK(contains(wait_for(loader, 1)[0].material.problem, "no image"));

    godot.image("wall.png", 4, 4, 200);
    CHECK(wait_for(loader, 1)[0].albedo.pixels.at(0) == 200);
    godot.image("new/floor.png", 4, 4, 90);
    CHECK(wait_for(loader, 1)[0].albedo.pixels.at(0) == 90);
    CHECK(names_of(*loader.catalog()) == std::vector<std::string>{"new/floor", "wall"});
}

}  // namespace trowel::test
