#include "engine/commands/vcm_edits.h"

#include <fmt/format.h>

#include "engine/commands/placed_models.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/export/any_format.h"
#include "engine/formats/vcm/rewriting.h"
#include "engine/geometry/transforms.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

using vcm::Convention;
using vcm::ElementText;
using vcm::Region;

/// The selected bone, else the one that the selection is in, else where a drawn box would go.
Result<NodeRef> place_for_element(const Document& document) {
    const std::vector<NodeRef>& objects = document.selection().objects;
    if (objects.empty()) return document.place_for_new();
    return document.map().kind(objects[0]) == NodeKind::group ? objects[0] : document.map().parent(objects[0]);
}

Result<Step> insert_step(const Document& document, const Result<NodeRef>& parent, std::string label,
                         std::string_view text) {
    if (!parent) return parent.error();
    vcm::Editing editing(document.map());
    Result<std::vector<NodeRef>> added = editing.insert(*parent, text);
    if (!added) return added.error();
    return Step{std::move(label), editing.finish(), document.selection().of_objects(std::move(*added))};
}

/// At the pivot of its bone, and with the current texture.
Status add_primitive(Document& document, const std::string& kind) {
    const Result<NodeRef> parent = place_for_element(document);
    if (!parent) return parent.error();
    const bool in_bone = document.map().kind(*parent) == NodeKind::group;
    const Vec3 at = in_bone ? vcm::pivot_of(document.map(), *parent) / vcm::units_per_block : Vec3(0.5, 0, 0.5);
    ElementText text = ElementText::make(kind, {});
    const auto set = [&](const char* name, const Vec3& value) { vcm::set_vector(text, name, value); };
    if (kind == "box") {
        set("from", at - Vec3(0.25, 0, 0.25));
        set("to", at + Vec3(0.25, 0.5, 0.25));
    } else if (kind == "rect") {
        set("from", at + Vec3(0.25, 0, 0));
        set("right", {-0.5, 0, 0});
        set("up", {0, 0.5, 0});
    } else {
        set("a", at - Vec3(0.25, 0, 0));
        set("b", at + Vec3(0.25, 0, 0));
        set("c", at + Vec3(0.25, 0.5, 0));
    }
    if (const std::string& material = document.options.material.str();
        material != vcm::own_slots && material != vcm::no_side)
        text.set("texture", material, vcm::Form::text);
    return commit(document, insert_step(document, parent, "Add " + kind, text.text()));
}

Status add_bone(Document& document, const Args& args) {
    const Map& map = document.map();
    const std::vector<NodeRef>& objects = document.selection().objects;
    const bool wraps = !objects.empty() && !(objects.size() == 1 && map.kind(objects[0]) == NodeKind::group);
    Result<NodeRef> parent = place_for_element(document);
    if (!parent) return parent.error();
    NodeRef outer = wraps ? map.parent(objects[0]) : *parent;
    while (!std::ranges::all_of(objects, [&](NodeRef ref) { return !wraps || map.is_within(map.parent(ref), outer); }))
        outer = map.parent(outer);
    const Box& bounds = document.selection_bounds();
    Vec3 pivot =
        bounds.empty() ? Vec3(0) : document.options.snapped({bounds.center().x, bounds.min.y, bounds.center().z});
    if (args.contains("pivot")) pivot = args.get<Vec3>("pivot");

    const double scale = vcm::units_per_block;
    EditBuilder builder(map);
    const NodeRef bone = builder.add(
        {.content = Group{.name = args.contains("name") ? args.get<std::string>("name") : "bone",
                          .transform = {scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, pivot.x, pivot.y, pivot.z, 1}}},
        outer);
    map.for_each_below(outer, [&](NodeRef ref) {
        if (wraps && document.selection().has(ref)) builder.reparent(ref, bone);
    });
    return commit(document, Step{"Add Bone", builder.finish(), document.selection().of_objects({bone})});
}

Status dissolve_bones(Document& document, const Args&) {
    const Map& map = document.map();
    EditBuilder builder(map);
    std::vector<NodeRef> freed;
    for (const NodeRef bone : document.selection().objects) {
        if (map.kind(bone) != NodeKind::group) continue;
        for (const NodeRef child : children_of(map, bone)) {
            vcm::is_pivot(map.node(child)) ? builder.remove_emptied(child)
                                           : builder.reparent(child, map.parent(bone), bone);
            if (map.kind(child) != NodeKind::foreign) freed.push_back(child);
        }
        builder.remove_emptied(bone);
    }
    if (freed.empty()) return Error{"Select a bone first."};
    return commit(document, Step{"Dissolve Bone", builder.finish(), document.selection().of_objects(std::move(freed))});
}

/// Calls `change` for each face, with the text of its element.
Result<Step> side_step(const Map& map, std::span<const FaceRef> faces, std::string label,
                       const std::function<void(ElementText&, Convention, int side)>& change) {
    vcm::Editing editing(map);
    for (size_t first = 0, end = 0; first < faces.size(); first = end) {
        while (end < faces.size() && faces[end].node == faces[first].node) ++end;
        const Status done = editing.change(faces[first].node, [&](ElementText& text) {
            // Both faces of what is two-sided are one side.
            for (const FaceRef& face : faces.subspan(first, text.element().name == "box" ? end - first : 1))
                change(text, vcm::value_of(map)->convention, static_cast<int>(face.face));
        });
        if (!done) return done.error();
    }
    return Step{std::move(label), editing.finish()};
}

Region region_in(const ElementText& text, Convention convention, int side) {
    vcm::ElementReader reader(text.element(), convention);
    return text.element().name == "box" ? reader.box().sides[side].region : reader.region();
}

Status set_attribute(Document& document, const Args& args) {
    const std::string &name = args.get<std::string>("attribute"), &value = args.get<std::string>("value");
    const vcm::Syntax syntax = vcm::parse("@a " + name + " 0", vcm::Spelling::at_signs);
    if (syntax.failure || !syntax.top.children[0].find(name))
        return Error{"An attribute's name is a word, such as shading."};
    return commit(document,
                  element_step(document.map(), document.selection().objects, "Set " + name, [&](ElementText& text) {
                      value.empty() ? text.erase(name) : text.set(name, value, vcm::form_of(name, value));
                  }));
}

void add_side_commands(const std::function<void(Command)>& add) {
    const auto add_region = [&](Command command, const std::function<RegionChange(const Args&)>& change) {
        command.menu = "Model/Sides";
        command.needs = Needs::selection;
        command.run = [change](Document& document, const Args& args) {
            return commit(document, region_step(document.map(), affected_faces(document.map(), document.selection()),
                                                change(args)));
        };
        add(std::move(command));
    };
    const auto always = [](const std::optional<Region>& region) { return [region](const Region&) { return region; }; };
    add_region({.id = "vcm.region",
                .label = "Set Region",
                .help = "Shows this part of the image on the selected sides. V counts up from its bottom, to 1.",
                .params = {{"u1", 0.0}, {"v1", 0.0}, {"u2", 1.0}, {"v2", 1.0}}},
               [=](const Args& args) {
                   return always(Region(args.get<double>("u1"), args.get<double>("v1"), args.get<double>("u2"),
                                        args.get<double>("v2")));
               });
    add_region({.id = "vcm.region_whole",
                .label = "Whole Image",
                .help = "Stretches the whole image over each selected side."},
               [=](const Args&) { return always(vcm::whole_image); });
    add_region({.id = "vcm.region_automatic",
                .label = "Automatic Region",
                .help = "Lets each selected side show the middle of its image, at one image a block."},
               [=](const Args&) { return always(std::nullopt); });
    for (const bool is_u : {true, false})
        add_region({.id = is_u ? "vcm.mirror_u" : "vcm.mirror_v",
                    .label = is_u ? "Mirror Region Across" : "Mirror Region Upside Down",
                    .help = is_u ? "Mirrors the selected sides' images left to right."
                                 : "Mirrors the selected sides' images top to bottom."},
                   [=](const Args&) {
                       return
                           [=](const Region& region) { return vcm::scaled(region, is_u ? Vec2(-1, 1) : Vec2(1, -1)); };
                   });
    for (const bool deleted : {true, false})
        add({.id = deleted ? "vcm.delete_sides" : "vcm.restore_sides",
             .label = deleted ? "Delete Sides" : "Restore Sides",
             .help = deleted ? "Leaves the selected sides out of their boxes."
                             : "Brings back the deleted sides among those selected.",
             .menu = "Model/Sides",
             .starts_section = deleted,
             .keys = deleted ? std::vector<std::string>{"Delete"} : std::vector<std::string>(),
             .context = Context::faces,
             .needs = deleted ? Needs::faces : Needs::selection,
             .run = stepping([=](const Map& map, const Selection& selection) {
                 return side_step(map, affected_faces(map, selection), deleted ? "Delete Sides" : "Restore Sides",
                                  [=](ElementText& text, Convention convention, int side) {
                                      if (text.element().name == "box")
                                          vcm::set_deleted(text, convention, side, deleted);
                                  });
             })});
}

void add_convention_commands(const std::function<void(Command)>& add) {
    for (const bool converts : {false, true}) {
        for (const Convention convention : {Convention::v0_32, Convention::v0_31}) {
            const std::string_view version = vcm::version_of(convention);
            Command command{
                .id = fmt::format("vcm.{}_{}", converts ? "convert_to" : "read_as", version.substr(2)),
                .label = fmt::format("{} {}", converts ? "Convert Sides to" : "Read Sides as", version),
                .help = fmt::format(
                    fmt::runtime(converts ? "Rewrites the boxes so that they look in VoxelCore {} as they do now."
                                          : "Shows the boxes as VoxelCore {} does, and notes that in a comment."),
                    version),
                .menu = "Model/Game Version",
                .starts_section = converts && convention == Convention::v0_32};
            if (!converts)
                command.checked = [=](const Document& document) {
                    const vcm::Value* value = vcm::value_of(document.map());
                    return value && value->convention == convention;
                };
            command.run = [=, label = command.label](Document& document, const Args&) -> Status {
                const vcm::Value& value = *vcm::value_of(document.map());
                if (Status readable = value.check_readable(); !readable) return readable;
                if (converts && value.convention == convention)
                    return Error{fmt::format("The sides are read as {} already.", version)};
                Step step =
                    text_step(document.map(), converts ? vcm::converted(value.text(), value.layout.spelling, convention)
                                                       : vcm::marked(value.text(), value.layout.spelling, convention));
                step.label = label;
                return commit(document, std::move(step));
            };
            add(std::move(command));
        }
    }
}

}  // namespace

Result<Step> region_step(const Map& map, std::span<const FaceRef> faces, const RegionChange& change) {
    return side_step(map, faces, "Set Region", [&](ElementText& text, Convention convention, int side) {
        vcm::set_region(text, convention, side, change(region_in(text, convention, side)));
    });
}

Region region_of(const Map& map, FaceRef face) {
    const vcm::Value& value = *vcm::value_of(map);
    return region_in(value.element_of(map.node(face.node)), value.convention, static_cast<int>(face.face));
}

Result<Step> element_step(const Map& map, std::span<const NodeRef> refs, std::string label,
                          const std::function<void(ElementText&)>& change) {
    vcm::Editing editing(map);
    for (const NodeRef ref : refs)
        if (const Status done = editing.change(ref, change); !done) return done.error();
    return Step{std::move(label), editing.finish()};
}

Step pivot_step(const Map& map, NodeRef bone, const Vec3& pivot) {
    EditBuilder builder(map);
    builder.replace(bone,
                    transformed(map.node(bone), Transform::move(pivot - vcm::pivot_of(map, bone)), Alignment::locked));
    return {"Move Pivot", builder.finish()};
}

Step name_step(const Map& map, NodeRef bone, std::string_view name) {
    Node node = map.node(bone);
    EditBuilder builder(map);
    if (std::exchange(std::get<Group>(node.content).name, trim(name)) != trim(name))
        builder.replace(bone, std::move(node));
    return {"Rename Bone", builder.finish()};
}

Step text_step(const Map& map, std::string text) {
    vcm::Editing editing(map);
    editing.set_text(std::move(text));
    return {"Edit Text", editing.finish()};
}

Result<Step> spelling_step(const Map& map, const Path& file) {
    auto value = std::make_shared<vcm::Value>(*vcm::value_of(map));
    Result<std::string> text = value->bytes(file);
    if (!text) return text.error();
    value->layout.spelling = vcm::spelling_of(file);
    auto header = std::make_shared<MapHeader>(map.header());
    header->model = std::move(value);
    Map respelled = map;
    respelled.apply({.header = std::move(header)});
    return Step{"Change Spelling", text_step(respelled, std::move(*text)).edit};
}

Result<std::string> copy_elements(const Document& document) {
    // Taken out of their bones, into a model of their own, they keep their places.
    const Map& map = document.map();
    const vcm::Value& value = *vcm::value_of(map);
    const vcm::Spelling spelling = value.layout.spelling;
    const Map empty =
        vcm::show(vcm::marked(spelling == vcm::Spelling::xml ? "<model/>" : "", spelling, value.convention), spelling);
    EditBuilder builder(empty);
    builder.copy(map, document.selection().objects, Vec3(0), Alignment::locked,
                 [&](NodeRef) { return empty.first_child(root); });
    const Edit edit = builder.finish();
    Map filled = empty;
    filled.apply(edit);
    Result<Edit> written = vcm::value_of(empty)->follow(empty, filled, edit);
    if (!written) return written.error();
    filled.apply(std::move(*written));
    return vcm::value_of(filled)->bytes("copy.vcm");
}

Result<Step> paste_elements(const Document& document, std::string_view text) {
    const std::vector<NodeRef>& objects = document.selection().objects;
    const Result<NodeRef> parent = objects.empty() ? document.place_for_new() : document.map().parent(objects[0]);
    return insert_step(document, parent, "Paste", text);
}

std::map<NodeRef, Transform> posed_bones(const Map& map, const Pose& pose) {
    std::map<NodeRef, Transform> bones;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::group) return;
        const Transform outer = map.kind(map.parent(ref)) == NodeKind::group ? bones.at(map.parent(ref)) : Transform();
        bones[ref] = pose.contains(ref) ? outer * about(vcm::pivot_of(map, ref), pose.at(ref)) : outer;
    });
    return bones;
}

Step pose_step(const Map& map, const Pose& pose, bool only_shown) {
    EditBuilder builder(map);
    for (const auto& [bone, transform] : posed_bones(map, pose)) {
        if (transform.only_moves() && transform.translation == Vec3(0)) continue;
        builder.replace(bone, transformed(map.node(bone), transform, Alignment::locked));
        for (const NodeRef child : children_of(map, bone))
            if (map.node(child).polygons())
                builder.replace(child, transformed(map.node(child), transform, Alignment::locked));
    }
    Step step{"Keep Pose", builder.finish()};
    if (only_shown) {
        // An edit that brings a value of its own is not followed.
        auto header = std::make_shared<MapHeader>(map.header());
        header->model = std::make_shared<vcm::Value>(*vcm::value_of(map));
        step.edit.header = std::move(header);
    }
    return step;
}

Result<Notes> export_selection_as_vcm(const Document& document, const Path& file) {
    Map part = new_map();
    EditBuilder builder(part);
    builder.copy(document.map(), with_entities(document.map(), document.selection(), Brushes::all),
                 -document.selection_bounds().min, Alignment::locked, [&](NodeRef) { return part.first_child(root); });
    Edit edit = builder.finish();
    auto header = std::make_shared<MapHeader>(document.map().header());
    header->cordon_enabled = false;
    edit.header = std::move(header);
    part.apply(std::move(edit));
    return save_any_map(std::move(part), document.file(), file);
}

void add_vcm_commands(CommandTable& table) {
    const auto add = [&](Command command) {
        if (command.menu.empty()) command.menu = "Model";
        command.documents = vcm_document;
        table.add(std::move(command));
    };
    for (const auto& [kind, label] : {std::pair("box", "Add Box"), {"rect", "Add Rect"}, {"tri", "Add Tri"}})
        add({.id = fmt::format("vcm.add_{}", kind),
             .label = label,
             .help = fmt::format("Adds a {} with the current texture, at the pivot of the selected bone.", kind),
             .run = [name = std::string(kind)](Document& document, const Args&) {
                 return add_primitive(document, name);
             }});
    add({.id = "vcm.add_bone",
         .label = "Add Bone",
         .help = "Puts the selection into a new bone. With just one bone selected, adds an empty bone to that.",
         .starts_section = true,
         .keys = {"Ctrl+G"},
         .params = {{"name", std::string(), true}, {"pivot", Vec3(0), true}},
         .run = add_bone});
    add({.id = "vcm.dissolve_bone",
         .label = "Dissolve Bone",
         .help = "Removes the selected bones, and leaves what they hold in place.",
         .keys = {"Ctrl+Shift+G"},
         .needs = Needs::objects,
         .run = dissolve_bones});
    add({.id = "vcm.set",
         .label = "Set Attribute",
         .help = "Sets an attribute in the text of the selected bones and primitives. An empty value removes it.",
         .starts_section = true,
         .params = {{"attribute", std::string("shading")}, {"value", std::string("off")}},
         .needs = Needs::objects,
         .run = set_attribute});
    add_placed_model_commands(table);
    add_side_commands(add);
    add_convention_commands(add);
    table.share(
        vcm_document,
        {"repeat",         "repeat.clear", "duplicate", "delete",     "transform",   "move",         "rotate",
         "scale",          "flip",         "turn",      "drop",       "hide",        "isolate",      "show_all",
         "lock",           "unlock_all",   "select",    "select.all", "select.none", "select.faces", "select.material",
         "material.apply", "material.set", "grid."});
}

}  // namespace trowel
