#include "engine/commands/vcm_edits.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "engine/commands/command.h"
#include "engine/formats/vcm/rewriting.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/face_moves.h"
#include "engine/map/edit_builder.h"
#include "engine/project/any_map.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using vcm::Spelling;

struct OpenModel {
    explicit OpenModel(std::string text, Spelling spelling = Spelling::at_signs)
        : document(vcm::show(std::move(text), spelling)) {
        document.options.grid = 1;
    }

    const vcm::Value& value() const { return *vcm::value_of(document.map()); }
    std::string text() const { return value().text(); }
    /// The bones and primitives, in the order of the text.
    std::vector<NodeRef> elements() const {
        std::vector<NodeRef> refs;
        document.map().for_each_below(document.map().first_child(root), [&](NodeRef ref) {
            if (document.map().kind(ref) != NodeKind::foreign && !vcm::is_pivot(document.map().node(ref)))
                refs.push_back(ref);
        });
        return refs;
    }
    void select(size_t element) { document.select({.objects = {elements().at(element)}}); }
    void select_side(size_t element, uint32_t side) { document.select({.faces = {{elements().at(element), side}}}); }
    Status attempt(std::string_view id, Args args = {}) {
        static const CommandTable commands = headless_commands();
        return commands.run(id, document, std::move(args));
    }
    std::string run(std::string_view id, Args args = {}) { return must(attempt(id, std::move(args))), text(); }

    Document document;
};

/// What is drawn, as corners with their UVs, whatever the order.
struct Drawn {
    std::string texture;
    Vec3 normal;
    std::vector<std::pair<Vec3, Vec2>> corners;
};

std::vector<Drawn> drawn_by(const vcm::Contents& contents, const Transform& transform = {}) {
    std::vector<Drawn> all;
    for (const vcm::Bone& bone : contents.bones) {
        for (const vcm::Polygon& polygon : bone.polygons) {
            Drawn& one = all.emplace_back(Drawn{polygon.texture});
            for (int k = 0; k < polygon.count; ++k)
                one.corners.emplace_back(transform(polygon.corners[k]), polygon.uvs[k]);
            one.normal =
                glm::cross(one.corners[1].first - one.corners[0].first, one.corners[2].first - one.corners[0].first) *
                std::copysign(1.0, glm::dot(glm::cross(transform.linear[0], transform.linear[1]), transform.linear[2]));
        }
    }
    return all;
}

bool look_alike(const std::vector<Drawn>& one, const std::vector<Drawn>& other) {
    return std::ranges::is_permutation(one, other, [](const Drawn& a, const Drawn& b) {
        return a.texture == b.texture && near(a.normal, b.normal, 1e-4) &&
               std::ranges::is_permutation(a.corners, b.corners, [](const auto& p, const auto& q) {
                   return near(p.first, q.first, 1e-4) && near(p.second, q.second, 1e-4);
               });
    });
}

const std::string figure = R"(# A figure.
@lamp glow 3
@box from (0, 0, 0) to (1, 0.25, .5) colour red delete (top) { # the base
    @part tags (north, west) texture "a" region (0,0,0.5,0.25)
}
@bone name 'arm' move (0.25,0.5,0) rotate (0,30,0) scale 2 {
    @box from 0 to (0.125,0.25,0.375) origin (0,0,0.25) rotate (0.1825742,0.3651484,0.5477226,0.7302967)
    @bone move (0,0.25,0) { @rect from 0 right (0.5,0,0) up (0,0.25,0) flip v cull-face off
        @bone name "tip" { @tri a 0 b (0.5,0,0) c (0,0.5,0) uv (0,0,1,0,0,0.5) } }
    @bone name "socket"
}
@box from (0,1,0) to (0.5,1,0.25) # flat
)";

}  // namespace

TEST_CASE("every VCM sample is saved byte for byte, and keeps its look under the other box sides") {
    for (const auto& entry : std::filesystem::directory_iterator(samples("vcm"))) {
        if (!vcm::is_model_file(entry.path())) continue;
        CAPTURE(entry.path());
        const Map map = must(load_any_map(entry.path())).map;
        const std::string text = must(map.header().model->bytes(entry.path()));
        CHECK(text == must(read_file(entry.path())));

        const Spelling spelling = vcm::spelling_of(entry.path());
        const std::string old = vcm::marked(text, spelling, vcm::Convention::v0_31);
        CHECK(look_alike(drawn_by(vcm::read(vcm::converted(old, spelling, vcm::Convention::v0_32), spelling)),
                         drawn_by(vcm::read(old, spelling))));
        CHECK(look_alike(drawn_by(vcm::read(vcm::converted(text, spelling, vcm::Convention::v0_31), spelling)),
                         drawn_by(vcm::read(text, spelling))));
    }
}

TEST_CASE("any text of a VCM model is saved as it was opened") {
    for (const std::string& text :
         {figure, std::string(), std::string("\xEF\xBB\xBF@bone@box from 0 to 1\r\n\t# x\r\n} rest"),
          std::string("@bone{@box from(1,2)to 1@bone move x{ @tri } } #\xFF"), std::string("@box {")})
        CHECK(OpenModel(text).text() == text);
    for (const std::string text :
         {"<model/>", "<?xml?>\n<!-- a --><model >words<box from='0' to='1'/> <!-- b -->\n<bone/></model >\n"})
        CHECK(OpenModel(text, Spelling::xml).text() == text);
}

TEST_CASE("an edit of a VCM model rewrites only the numbers that changed") {
    OpenModel model("# seat\r\n@box from(.25, 0.40, 0.25) glow 1 to (0.75, 0.5, 0.75) # wood\r\n@box from 0 to 1");
    model.select(0);
    CHECK(model.run("move", {{"by", Vec3(0, 0, 1)}}) ==
          "# seat\r\n@box from(.25, 0.40, 0.3125) glow 1 to (0.75, 0.5, 0.8125) # wood\r\n@box from 0 to 1");
    CHECK(contains(model.run("rotate", {{"degrees", 30.0}}), "to (0.75, 0.5, 0.8125) rotate (0,30,0) # wood"));
    CHECK(contains(model.run("rotate", {{"degrees", -30.0}}),
                   "@box from(.25, 0.40, 0.3125) glow 1 to (0.75, 0.5, 0.8125) # wood"));
    model.select(1);
    CHECK(model.run("rotate", {{"degrees", 45.0}, {"pivot", Vec3(0, 8, 0)}})
              .ends_with("@box from 0 to 1 origin (0,0.5,0) rotate (0,45,0)"));
    model.document.undo();

    const NodeRef box = model.elements()[1];
    EditBuilder builder(model.document.map());
    Node node = model.document.map().node(box);
    *node.polygons() = must(push_face(*node.polygons(), 3, -4));
    builder.replace(box, std::move(node));
    model.document.commit({"Resize", builder.finish()});
    CHECK(model.text().ends_with("\r\n@box from 0 to (1,0.75,1)"));

    const std::string before = model.text();
    EditBuilder bender(model.document.map());
    bender.transform(std::array{box}, {Mat3(1, 0, 0, 1, 1, 0, 0, 0, 1)}, Alignment::locked);
    model.document.commit({"Shear", bender.finish()});
    CHECK(model.text() == before);
    CHECK(contains(model.document.take_remark(), "has to stay a box"));
}

TEST_CASE("a VCM model that is moved, turned or flipped as a whole looks just so") {
    const Spelling spelling = GENERATE(Spelling::at_signs, Spelling::xml);
    const std::string old =
        vcm::marked(figure, Spelling::at_signs, GENERATE(vcm::Convention::v0_31, vcm::Convention::v0_32));
    OpenModel model(
        spelling == Spelling::xml ? vcm::respelled(old, vcm::parse(old, Spelling::at_signs), Spelling::at_signs) : old,
        spelling);
    model.run("select.all");
    Rng rng(7);
    for (int round = 0; round < 12; ++round) {
        const vcm::Contents before = model.value().contents();
        Mat3 linear = rotation_about(unit_axis(rng.between(0, 2)), 15 * rng.between(0, 23));
        if (round % 2 == 1) linear[round % 3] *= -1;
        const Transform transform{linear, Vec3(rng.between(-4, 4), 2, 0)};
        EditBuilder builder(model.document.map());
        builder.transform(model.document.selection().objects, transform, Alignment::locked);
        model.document.commit({"Turn", builder.finish()});
        CAPTURE(round, model.text(), model.document.take_remark());
        REQUIRE(
            look_alike(drawn_by(model.value().contents()), drawn_by(before, {linear, transform.translation / 16.0})));
    }
    CHECK(contains(model.text(), "the base"));
    CHECK(contains(model.text(), "lamp"));
}

TEST_CASE("what is drawn in a VCM model becomes a box, or rects and tris") {
    OpenModel model("");
    add_box(model.document, {{0, 0, 0}, {16, 8, 4}}, vcm::own_slots);
    add_box(model.document, {{0, 8, 0}, {2, 9, 1}}, "blocks:oak");
    CHECK(model.text() ==
          "@box from (0,0,0) to (1,0.5,0.25)\n@box from (0,0.5,0) to (0.125,0.5625,0.0625) texture \"blocks:oak\"\n");

    Polygons slanted = box_brush({Vec3(0), Vec3(16)}, Name("a"));
    transform_polygons(slanted, {Mat3(1, 0, 0, 1, 1, 0, 0, 0, 1)}, Alignment::world);
    add(model.document, Brush{slanted});
    CHECK(model.value().contents().rects == 6);

    OpenModel xml("<model/>", Spelling::xml);
    add_box(xml.document, {Vec3(0), Vec3(16)}, "a&b");
    CHECK(xml.text() == "<model>\n    <box from=\"0,0,0\" to=\"1,1,1\" texture=\"a&amp;b\"/>\n</model>");
}

TEST_CASE("each side of a VCM box has its own texture and region, and can be deleted") {
    OpenModel model("@box from 0 to 1");
    model.select_side(0, 3);
    model.run("material.set", {{"material", std::string("blocks:wool")}});
    CHECK(model.run("vcm.region", {{"u2", 0.5}}) ==
          "@box from 0 to 1 {\n    @part tags (top) texture \"blocks:wool\" region (0,0,0.5,1)\n}");
    CHECK(contains(model.run("vcm.mirror_u"), "region (0.5,0,0,1)"));
    CHECK(contains(model.run("vcm.delete_sides"), "to 1 delete (top) {"));
    CHECK_FALSE(contains(model.run("vcm.restore_sides"), "delete"));
    CHECK_FALSE(contains(model.run("vcm.region_automatic"), "region"));
    model.select(0);
    CHECK(model.run("material.set", {{"material", std::string("oak")}}) == "@box from 0 to 1 texture \"oak\"");
}

TEST_CASE("VCM bones are added, named, nested and dissolved without moving anything") {
    OpenModel model("@box from (0,1,0) to (1,2,1) # head\n@box from 0 to 1\n");
    const std::vector<Drawn> look = drawn_by(model.value().contents());
    model.select(0);
    CHECK(model.run("vcm.add_bone", {{"name", std::string("head")}}) ==
          "@box from 0 to 1\n@bone name \"head\" move (0.5,1,0.5) {\n    @box from (-0.5,0,-0.5) to (0.5,1,0.5) # "
          "head\n}\n");
    model.run("select.all");
    model.run("vcm.add_bone");
    model.document.commit(name_step(model.document.map(), model.elements()[0], "head"));
    model.document.commit(pivot_step(model.document.map(), model.elements()[0], {0, 4, 0}));
    const vcm::Contents contents = model.value().contents();
    REQUIRE(contents.bones.size() == 3);
    CHECK(contents.bones[1].name == "head_2");
    CHECK(contents.bones[1].pivot == Vec3(0, 0.25, 0));
    CHECK(contents.bones[2].parent == 1);
    CHECK(contents.bones[2].pivot == Vec3(0.5, 1, 0.5));
    CHECK(look_alike(drawn_by(contents), look));

    model.select(3);
    model.run("delete");
    CHECK(model.value().contents().bones.size() == 3);
    model.select(0);
    CHECK(model.run("vcm.dissolve_bone") ==
          "@box from (0,0,0) to (1,1,1)\n@bone name \"head\" move (0.5,1,0.5) {\n}\n");
}

TEST_CASE("a VCM pose is only shown until it is kept") {
    OpenModel model("@bone name 'a' move (0,1,0) { @bone name 'b' move (1,0,0) { @box from 0 to 1 } }");
    const std::string before = model.text();
    const Pose pose = {{model.elements()[0], rotation_about({0, 0, 1}, 90)}};
    model.document.preview(pose_step(model.document.map(), pose, true));
    CHECK(model.document.map().node(model.elements()[2]).bounds == Box{{-16, 32, 0}, {0, 48, 16}});
    CHECK(model.text() == before);
    model.document.cancel_preview();
    model.document.commit(pose_step(model.document.map(), pose, false));
    CHECK(model.text() ==
          "@bone name 'a' move (0,1,0) rotate (0,0,90) { @bone name 'b' move (1,0,0) { @box from 0 to 1 } }");
}

TEST_CASE("typed VCM text keeps the nodes that it can, and one with a syntax error is kept until it is mended") {
    OpenModel model("@box from 0 to 1\n@box from 1 to 2");
    const NodeRef second = model.elements()[1];
    model.select(1);
    model.document.commit(text_step(model.document.map(), "@tri a 0 b 1 c 2\n@box from 0 to 1\n@box from 1 to 2"));
    CHECK(model.elements()[2] == second);
    model.document.commit(text_step(model.document.map(), "@box from (0"));
    CHECK(model.elements().size() == 3);
    CHECK(model.run("move", {{"by", Vec3(1)}}) == "@box from (0");
    CHECK(contains(model.document.take_remark(), "line 1, column 11"));
    CHECK(contains(refusal(model.value().bytes("a.xml")), "line 1, column 11"));
    model.document.undo();
    CHECK(model.value().contents().tris == 1);
}

TEST_CASE("copied VCM elements are pasted in place, in either spelling and convention") {
    OpenModel source(vcm::marked(figure, Spelling::at_signs, vcm::Convention::v0_31)),
        target("<model></model>", Spelling::xml);
    source.run("select.all");
    must(commit(target.document, paste_elements(target.document, must(copy_elements(source.document)))));
    CHECK(look_alike(drawn_by(target.value().contents()), drawn_by(source.value().contents())));
    CHECK(contains(refusal(paste_elements(target.document, "hello")), "no VCM text"));
}

TEST_CASE("after any commands, a VCM model's text shows what its nodes do, and undo restores it") {
    Rng rng(GENERATE(range(0u, 24u)));
    const Spelling spelling = rng.between(0, 2) == 0 ? Spelling::xml : Spelling::at_signs;
    const std::string start = spelling == Spelling::xml
                                  ? vcm::respelled(figure, vcm::parse(figure, Spelling::at_signs), Spelling::at_signs)
                                  : figure;
    OpenModel model(start, spelling);
    const CommandTable table = headless_commands();
    std::vector<std::string> ids;
    for (const Command& command : table.all())
        if (is_offered(command, model.document) && !command.id.starts_with("grid") && !command.id.ends_with("lock"))
            ids.push_back(command.id);
    const auto any = [&](const auto& list) { return list[rng.between(0, static_cast<int>(list.size()) - 1)]; };
    for (int round = 0; round < 30 && !model.elements().empty(); ++round) {
        const Map& map = model.document.map();
        const NodeRef chosen = any(model.elements()), other = any(model.elements());
        const bool takes_side = map.node(chosen).polygons() && rng.between(0, 3) == 0;
        model.document.select(
            pruned(map, takes_side ? Selection{.faces = {{chosen, 0}}} : Selection{.objects = {chosen}}));
        const std::string id = any(ids), before = model.text();
        if (round % 4 == 0 && !map.is_within(other, chosen)) {
            EditBuilder builder(map);
            map.kind(other) == NodeKind::group ? builder.reparent(chosen, other)
                                               : builder.reparent(chosen, map.parent(other), other);
            model.document.commit({"Nest", builder.finish()});
        }
        static_cast<void>(model.attempt(id, id == "move" || id == "scale" ? Args{{"by", Vec3(1, 2, 1)}} : Args()));

        CAPTURE(round, id, before, model.text());
        const OpenModel reopened(model.text(), spelling);
        REQUIRE_FALSE(reopened.value().unreadable);
        REQUIRE(reopened.elements().size() == model.elements().size());
        for (size_t k = 0; k < model.elements().size(); ++k) {
            const Box &shown = map.node(model.elements()[k]).bounds,
                      &read = reopened.document.map().node(reopened.elements()[k]).bounds;
            REQUIRE((shown == read || (near(shown.min, read.min, 1e-3) && near(shown.max, read.max, 1e-3))));
        }
        REQUIRE(contains(model.text(), "A figure."));
    }
    while (!model.document.undo_label().empty()) model.document.undo();
    CHECK(model.text() == start);
}

TEST_CASE("damaged VCM text is kept as it is, and what is readable of it stays readable when edited") {
    Rng rng(3);
    size_t readable = 0;
    for (int round = 0; round < 150; ++round) {
        const bool is_xml = round % 3 == 0;
        const Spelling spelling = is_xml ? Spelling::xml : Spelling::at_signs;
        std::string text =
            is_xml ? vcm::respelled(figure, vcm::parse(figure, Spelling::at_signs), Spelling::at_signs) : figure;
        for (int damage = rng.between(1, 4); damage > 0; --damage) {
            // Mostly at blanks, where it often still parses.
            const size_t at =
                std::min(text.find_first_of(" \n", rng.between(0, static_cast<int>(text.size()) - 1)), text.size() - 1);
            text.replace(at, 1,
                         std::array{"", " # c\n", "\r\n", "\t", " x y}", " <!-- c --> ", " @b ", "0 ",
                                    " scale 0 "}[rng.between(0, 8)]);
        }
        CAPTURE(text);
        OpenModel model(text, spelling);
        REQUIRE(model.text() == text);
        if (model.value().unreadable || model.elements().empty()) continue;
        ++readable;
        for (const char* id : {"turn", "material.apply", "vcm.region_automatic", "vcm.restore_sides",
                               "vcm.convert_to_31", "duplicate", "vcm.dissolve_bone", "vcm.add_bone"}) {
            model.run("select.all");
            static_cast<void>(model.attempt(id));
            CAPTURE(id, model.text());
            REQUIRE(OpenModel(model.text(), spelling).elements().size() == model.elements().size());
        }
    }
    CHECK(readable > 30);
}

TEST_CASE("a VCM model that is placed in a level turns into meshes where it stands") {
    const Scratch game;
    game.write("project.godot", "");
    game.write("models/crate.vcm", "@box from 0 to (1,0.5,1)");
    Document document(new_map(), game / "level.gtm");
    const NodeRef prop =
        add(document, Entity{Name("prop_model"), {100, 0, 0}, {0, 90, 0}, {{"model", "res://models/crate.vcm"}}});
    document.select({.objects = {prop}});
    const Box placed = document.selection_bounds();
    must(headless_commands().run("entity.to_meshes", document));
    CHECK_FALSE(document.map().contains(prop));
    CHECK(document.map().node(document.selection().objects.at(0)).as<Mesh>()->shape.faces.size() == 6);
    CHECK(near(document.selection_bounds().size(), {32, 16, 32}, 1e-4));
    CHECK(near(document.selection_bounds().min, placed.min, 1e-4));
}

}  // namespace trowel::test
