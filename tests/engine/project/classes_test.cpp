#include <catch2/generators/catch_generators.hpp>

#include "engine/project/project.h"
#include "tests/support/support.h"
#include "tests/support/systems.h"

namespace trowel::test {
namespace {

using Type = EntityKey::Type;
using namespace std::chrono_literals;

struct Game : Scratch {
    Game() { write("project.godot", ""); }

    Project project() const { return find_project(*this / "maps/level.gtm"); }
    void scene(const Path& name, std::string_view script, std::string_view values = "") const {
        write(name, "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"" + std::string(script) +
                        "\" id=\"1\"]\n[node name=\"Top\" type=\"Area3D\" groups=[\"foes\"]]\nscript = "
                        "ExtResource(\"1\")\n" +
                        std::string(values));
    }
    /// The clock of files is too coarse for a test to rely on.
    void touch(const Path& name) const {
        if (on_windows && std::filesystem::is_directory(*this / name)) return;
        std::filesystem::last_write_time(*this / name, std::filesystem::last_write_time(*this / name) + 2s);
    }
};

const EntityKey& key(const EntityClass& definition, std::string_view name) {
    INFO(name);
    REQUIRE(definition.key(name));
    return *definition.key(name);
}

std::string names(const std::vector<EntitySignal>& signals) {
    std::string text;
    for (const EntitySignal& signal : signals) text += (text.empty() ? "" : " ") + signal.name;
    return text;
}

constexpr std::string_view base_script = R"(@tool
class_name Foe extends Area3D
## Something that fights.

enum Mood { CALM, VERY_CROSS = 4, ASLEEP }
const BASE_SPEED := 2.5

## It has no health left.
signal died(killer: Node, overkill: float)
@export var health: int = 1_000  ## Hit points.

func hurt(amount := 1) -> void:
	var text := """
@export var in_a_string := 1
"""
	## Not help.
	health -= amount

func _think(): pass
static func make(): pass
)";

constexpr std::string_view guard_script = R"gd(extends Foe

const Rules = preload("../rules.gd")
@export_group("Looks")
## How it feels,
## [b]at first[/b].
@export
var mood := Mood.ASLEEP
@export var team: Rules.Team
@export_range(0, 10, 0.5, "or_greater") var speed := BASE_SPEED * 2:
	set(value):
		speed = value
@export_range(-180, 180, 1, "radians_as_degrees") var angle := deg_to_rad(-90)
@export_enum("Sword", "Bow:5", "Club") var weapon: int = 5
@export_enum("red", "blue") var side := "blue"
@export_flags("Fire", "Ice", "Acid") var immune = 1 | 1 << 2
@export var tint := Color("#ff000080")
@export var reach := Vector3(
	1, # Across.
	-2.5, 1e2,
)
@export var lift := Vector3.UP * 3
@export_multiline var motto = 'Say "#1"\nnow'; @export var armed: bool
@export var post: Node3D
@export var friend: Foe
@export var cry: AudioStream
@export var loot := preload("res://coin.tscn")
@export var luck := randf() * 2.0
@export var route: Array[Node3D]
@export var odds: Array[int] = [1, -2]
@export var table := {}
@export_storage var hidden := 1
var plain := 1

class Inner:
	@export var inner := 1
	signal inner_signal
)gd";

std::string as_saved_on_windows(std::string_view text) {
    std::string result = "\xEF\xBB\xBF";
    for (const char letter : text) result += letter == '\n' ? "\r\n" : std::string(1, letter);
    return result;
}

}  // namespace

TEST_CASE("the built-in classes have the format's keys, inputs and outputs, and help for all of them") {
    const Project project = find_project({});
    const EntityClass& door = project.entity_class(Name("func_door"));
    CHECK(door.form == EntityClass::Form::brush);
    CHECK(names(door.inputs) == "open close toggle lock unlock use kill show hide enable disable");
    CHECK(names(door.outputs) == "opened closed started_opening started_closing locked_use");
    CHECK(with_defaults(door, {{"speed", "3"}}) == Properties{{"travel", "0 64 0"},
                                                              {"speed", "3"},
                                                              {"wait", "-1"},
                                                              {"locked", "0"},
                                                              {"start_open", "0"},
                                                              {"interact", "1"},
                                                              {"collision", "default"}});
    CHECK(door.gizmos.at(0).type == Gizmo::Type::travel);
    CHECK(key(project.entity_class(Name("func_platform")), "mode").choices.at(1).label == "Back and forth");
    CHECK(key(project.entity_class(Name("trigger_hurt")), "filter_group").fallback.empty());
    CHECK(project.entity_class(Name("light_spot")).gizmos.at(0).scale == 32);
    CHECK(project.entity_class(Name("trigger_teleport")).name_keys ==
          std::vector<std::string>{"targetname", "destination"});
    CHECK(key(project.entity_class(Name("worldspawn")), "sun_angles").fallback == "-40 -45");
    for (const ClassListing& listing : project.class_listings()) {
        const EntityClass& definition = project.entity_class(listing.name);
        INFO(listing.label);
        CHECK((definition.built_in && !definition.description.empty() && definition.keys.at(0).type == Type::name));
        for (const auto* signals : {&definition.inputs, &definition.outputs})
            for (const EntitySignal& signal : *signals) CHECK(!signal.help.empty());
    }
}

TEST_CASE("a scene is a class with its script's exports, signals and methods") {
    const bool windows = GENERATE(false, true);
    const auto saved = [&](std::string_view text) { return windows ? as_saved_on_windows(text) : std::string(text); };
    const Game game;
    game.write("code/foe.gd", saved(base_script));
    game.write("rules.gd", saved("enum Team {RED, BLUE}"));
    game.write("foes/guard.gd", saved(guard_script));
    game.scene("foes/guard.tscn", "res://foes/guard.gd", "health = 50\n");
    game.write("foes/chief.tscn", saved(R"([gd_scene format=3]
[ext_resource type="PackedScene" path="guard.tscn" id="1"]
[ext_resource type="AudioStream" path="res://roar.wav" id="2"]
[node name="Chief" instance=ExtResource("1")]
cry = ExtResource("2")
reach = Vector3(4, 5, 6)
)"));
    const Project project = game.project();
    const EntityClass& guard = project.entity_class(Name("res://foes/guard.tscn"));
    CHECK((guard.label == "guard" && guard.group == "foes" && guard.scene == "res://foes/guard.tscn"));
    CHECK(guard.description == "Something that fights.");
    CHECK(guard.node_groups == std::vector<std::string>{"foes"});
    CHECK(names(guard.outputs) == "died body_entered body_exited");
    CHECK(names(guard.inputs) == "hurt kill show hide enable disable toggle");
    CHECK((guard.outputs[0].help == "It has no health left." && guard.outputs[0].parameter_type == "node, float"));

    const std::tuple<std::string, Type, std::string> expected[] = {{"targetname", Type::name, ""},
                                                                   {"health", Type::integer, "50"},
                                                                   {"mood", Type::choices, "5"},
                                                                   {"team", Type::choices, "0"},
                                                                   {"speed", Type::number, "5"},
                                                                   {"angle_", Type::number, "-90"},
                                                                   {"weapon", Type::choices, "5"},
                                                                   {"side", Type::choices, "blue"},
                                                                   {"immune", Type::flags, "5"},
                                                                   {"tint", Type::color1, "1.0 0 0 0.501961"},
                                                                   {"reach", Type::vector, "1 -2.5 100"},
                                                                   {"lift", Type::vector, "0 3 0"},
                                                                   {"motto", Type::text, "Say \"#1\"\nnow"},
                                                                   {"armed", Type::boolean, "0"},
                                                                   {"post", Type::target, ""},
                                                                   {"friend", Type::target, ""},
                                                                   {"cry", Type::sound, ""},
                                                                   {"loot", Type::resource, "res://coin.tscn"},
                                                                   {"luck", Type::number, ""},
                                                                   {"route", Type::target, ""},
                                                                   {"odds", Type::text, "1, -2"},
                                                                   {"scale", Type::number, "1"}};
    for (const auto& [name, type, fallback] : expected) {
        INFO(name);
        CHECK(key(guard, name).type == type);
        CHECK(key(guard, name).fallback == fallback);
    }
    CHECK(guard.keys.size() == std::size(expected));
    CHECK(key(guard, "health").help == "Hit points.");
    CHECK(key(guard, "mood").help == "How it feels, at first.");
    CHECK(key(guard, "mood").choices.at(1).label == "Very cross");
    CHECK(key(guard, "weapon").choices.at(2).value == "6");
    CHECK((key(guard, "immune").choices.at(2).on && !key(guard, "immune").choices[1].on));
    CHECK((key(guard, "speed").min == 0 && key(guard, "speed").max == infinity && key(guard, "speed").step == 0.5));

    const EntityClass& chief = project.entity_class(Name("res://foes/chief.tscn"));
    CHECK(key(chief, "health").fallback == "50");
    CHECK(key(chief, "reach").fallback == "4 5 6");
    CHECK(key(chief, "cry").fallback == "res://roar.wav");
}

TEST_CASE("damaged and circular scripts and scenes end, and nothing outside the project is a class") {
    const Game game;
    game.write("a.gd", "extends \"b.gd\"\nconst A = B\nconst B = A + A\n@export var x: float = A\n");
    game.write("b.gd", "extends \"a.gd\"\n");
    game.scene("a.tscn", "a.gd");
    game.write("self.tscn",
               "[gd_scene]\n[ext_resource path=\"self.tscn\" id=\"1\"]\n[node instance=ExtResource(\"1\")]");
    game.write("inner/project.godot", "");
    CHECK(key(game.project().entity_class(Name("res://a.tscn")), "x").fallback.empty());
    CHECK(!game.project().has_class(Name("res://self.tscn")));
    CHECK(!find_project(game / "inner/a.gtm").has_class(Name("res://../a.tscn")));

    Rng rng(1);
    game.write("foe.gd", base_script);
    game.scene("guard.tscn", "guard.gd");
    for (int round = 0; round < 50; ++round) {
        std::string text(guard_script);
        for (int cut = 0; cut < 8; ++cut)
            text.erase(rng.between(0, static_cast<int>(text.size()) - 1), rng.between(1, 9));
        game.write("guard.gd", text);
        REQUIRE(game.project().has_class(Name("res://guard.tscn")));
    }
}

TEST_CASE("classes are outdated by their files alone, and built levels are not listed") {
    const Game game;
    game.write("foe.gd", base_script);
    game.scene("foes/guard.tscn", "res://foe.gd");
    game.write("maps/level.built/manifest.txt", "");
    game.write("defs/all.fgd", "@include \"deep/part.fgd\"");
    game.write("defs/deep/part.fgd", "@PointClass = ogre []");
    const auto opened = [&] {
        Project project = game.project();
        CHECK(project.class_listings().back().name == Name("res://foes/guard.tscn"));
        CHECK(project.has_class(Name("res://foes/guard.tscn")));
        return project;
    };
    for (const char* name : {"maps/level.tscn", "maps/level.gtm", "skipped/.gdignore"}) game.write(name, "");
    game.touch("maps");
    game.write("skipped/other.tscn", "");
    for (const char* changed : {"foe.gd", "foes/guard.tscn", "defs/deep/part.fgd", "foes"}) {
        const Project before = opened();
        game.write("maps/level.gtm", changed);
        game.touch("maps");
        CHECK(!before.classes_outdated());
        if (changed == std::string_view("foes")) game.scene("foes/archer.tscn", "res://foe.gd");
        game.touch(changed);
        CHECK(before.classes_outdated());
    }
}

TEST_CASE("a game config and an FGD describe classes whole, and lie over the built-in ones") {
    const Game game;
    game.write("foe.gd", base_script);
    game.write("trenchdot_game.json", R"({"units_per_meter": 16, "entities": [
      {"classname": "npc_foe", "type": "point", "script": "res://foe.gd", "node_groups": ["foes"], "description": "Bad.",
       "properties": [{"name": "health", "type": "int", "default": "7"}, {"name": "sight", "type": "float"},
         {"name": "traits", "type": "flags", "options": [["Deaf", "1"], ["Old", "4"]], "default_flags": [4]},
         {"name": "boss", "type": "target_destination", "description": "Its chief."}],
       "inputs": [{"name": "flee", "type": "node"}], "gizmos": [{"type": "radius", "property": "sight", "scale": 2}]},
      {"classname": "func_door", "type": "solid", "script": "res://addons/x/door.gd", "node_class": "Node3D"}]})");
    game.write("game.fgd", "@PointClass = light [ light_energy(string) : \"Glow\" : 2  style(integer) ]");
    const Project project = game.project();
    REQUIRE(project.problem.empty());
    const EntityClass& foe = project.entity_class(Name("npc_foe"));
    CHECK((foe.group == "npc" && foe.node_class == "Area3D" && foe.description == "Bad." && !foe.built_in));
    CHECK((key(foe, "health").fallback == "7" && !key(foe, "health").node_has_fallback));
    CHECK((key(foe, "traits").fallback == "4" && key(foe, "traits").choices.at(1).on));
    CHECK(foe.name_keys == std::vector<std::string>{"boss"});
    CHECK(names(foe.inputs).starts_with("hurt flee kill"));
    CHECK((foe.gizmos.at(0).key == "sight" && foe.gizmos[0].scale == 2));
    CHECK(project.entity_class(Name("func_door")).script == "func_door.gd");

    const EntityClass& light = project.entity_class(Name("light"));
    CHECK((light.node_class == "OmniLight3D" && light.key("style") && light.gizmos.at(0).scale == 16));
    CHECK((key(light, "light_energy").fallback == "2" && key(light, "light_energy").node_type == "float"));

    game.write("trenchdot_game.json", R"({"entities": [{"classname": "odd", "properties": [{"name": 3}]}]})");
    CHECK(contains(game.project().problem, "trenchdot_game.json: the entity \"odd\""));
}

}  // namespace trowel::test
