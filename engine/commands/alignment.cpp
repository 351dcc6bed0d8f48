#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/aligner.h"
#include "engine/commands/command.h"
#include "engine/commands/face_looks.h"

namespace trowel {
namespace {

using Aligning = std::function<Result<Step>(const Aligner&, const Args&)>;

void add(CommandTable& table, Command command, const Aligning& make) {
    command.needs = Needs::selection;
    command.run = [make](Document& document, const Args& args) {
        return align_selection(document, [&](const Aligner& aligner) { return make(aligner, args); });
    };
    table.add(std::move(command));
}

Param choice(std::string name, std::vector<std::string> choices) {
    return {std::move(name), choices[0], false, choices};
}

/// The place of a choice's value among `choices`.
size_t chosen(const Args& args, const Param& param) {
    return std::ranges::find(param.choices, args.get<std::string>(param.name)) - param.choices.begin();
}

Vec2 uv_of(const Args& args) {
    return {args.get<double>("u"), args.get<double>("v")};
}

void add_fits(CommandTable& table) {
    const auto fit = [&](Command command, glm::bvec2 axes) {
        command.menu = "Material/Align";
        command.params = {{"repeats", 1.0, true}};
        add(table, std::move(command), [axes](const Aligner& aligner, const Args& args) {
            return args.contains("repeats") ? aligner.fit(Vec2(axes) * args.get<double>("repeats"))
                                            : aligner.fit_next(axes);
        });
    };
    fit({.id = "uv.fit",
         .label = "Fit Texture",
         .help = "Stretches one repeat over each face; again, two, three and so on.",
         .keys = {"Shift+F"}},
        {true, true});
    fit({.id = "uv.fit_u", .label = "Fit along U", .help = "Fits the texture's width only; again, one more repeat."},
        {true, false});
    fit({.id = "uv.fit_v", .label = "Fit along V", .help = "Fits the texture's height only; again, one more repeat."},
        {false, true});
    add(table,
        {.id = "uv.wrap",
         .label = "Wrap over Selection",
         .help =
             "Carries the alignment of the first face, or the one with the pivot, on over the others without seams.",
         .menu = "Material/Align"},
        [](const Aligner& aligner, const Args&) { return aligner.wrap(); });
    for (const int axis : {0, 1})
        add(table,
            {.id = axis == 0 ? "uv.mirror_u" : "uv.mirror_v",
             .label = axis == 0 ? "Mirror U" : "Mirror V",
             .help = axis == 0 ? "Swaps the texture's left and right." : "Swaps the texture's top and bottom.",
             .menu = "Material/Align",
             .starts_section = axis == 0,
             .keys = {axis == 0 ? "Ctrl+F" : "Ctrl+Alt+F"},
             .context = Context::faces},
            [axis](const Aligner& aligner, const Args&) { return aligner.mirror(axis); });
}

void add_aligns(CommandTable& table) {
    const auto align = [&](Command command, AlignTo to, Step (Aligner::*make)(AlignTo) const) {
        command.menu = "Material/Align";
        command.starts_section = to == AlignTo::world;
        add(table, std::move(command), [=](const Aligner& aligner, const Args&) { return (aligner.*make)(to); });
    };
    align({.id = "uv.align_world",
           .label = "Align to World",
           .help = "Projects the texture along the nearest world axis, keeping its size."},
          AlignTo::world, &Aligner::align);
    align({.id = "uv.align_face",
           .label = "Align to Face",
           .help = "Lays the texture flat and upright on each face, keeping its size."},
          AlignTo::face, &Aligner::align);
    align({.id = "uv.align_edge",
           .label = "Align to Edge",
           .help = "Stands the texture on an edge of each face; again, on the next edge."},
          AlignTo::edge, &Aligner::align);
    align({.id = "uv.reset",
           .label = "Reset Alignment to World",
           .help = "Gives each face the alignment of a new one, dropping any UVs of its own.",
           .keys = {"Alt+Shift+R"}},
          AlignTo::world, &Aligner::reset);
    align({.id = "uv.reset_to_face",
           .label = "Reset Alignment to Face",
           .help = "Lays the texture flat on each face, with no offset and a scale of 1.",
           .keys = {"Shift+R"}},
          AlignTo::face, &Aligner::reset);
}

void add_typed(CommandTable& table) {
    const std::string menu = "Material/By Value";
    add(table,
        {.id = "uv.shift",
         .label = "Shift Texture",
         .help = "Moves the texture by texels along its own axes.",
         .menu = menu,
         .params = {{"u", 0.0}, {"v", 0.0}}},
        [](const Aligner& aligner, const Args& args) { return aligner.shift(uv_of(args)); });
    add(table,
        {.id = "uv.turn",
         .label = "Turn Texture",
         .help = "Turns the texture about the pivot, counter-clockwise as seen from the front.",
         .menu = menu,
         .params = {{"degrees", 90.0}}},
        [](const Aligner& aligner, const Args& args) { return aligner.turn(args.get<double>("degrees")); });
    add(table,
        {.id = "uv.scale",
         .label = "Scale Texture",
         .help = "Enlarges the texture about the pivot by these factors.",
         .menu = menu,
         .params = {{"u", 1.0}, {"v", 1.0}}},
        [](const Aligner& aligner, const Args& args) { return aligner.scale(uv_of(args)); });
    const Param side = choice("side", {"left", "right", "top", "bottom", "centre"});
    add(table,
        {.id = "uv.justify",
         .label = "Justify Texture",
         .help = "Moves a tile's border to a side of each face, as seen upright from the front.",
         .menu = menu,
         .params = {side}},
        [side](const Aligner& aligner, const Args& args) {
            constexpr glm::ivec2 keys[] = {{-1, 0}, {1, 0}, {0, 1}, {0, -1}, {0, 0}};
            return aligner.justify(std::nullopt, keys[chosen(args, side)]);
        });
    const Param field = choice("field", {uv_field_names.begin(), uv_field_names.end()});
    add(table,
        {.id = "uv.set",
         .label = "Set Alignment Field",
         .help = "Types a value into a field of the face panel.",
         .menu = menu,
         .params = {field, {"value", 0.0}}},
        [field](const Aligner& aligner, const Args& args) {
            return aligner.set(static_cast<UvField>(chosen(args, field)),
                               [value = args.get<double>("value")](double) { return value; });
        });
}

Result<FaceRef> source_face(const Document& document, double id, double face) {
    const NodeRef found = std::abs(id) < 1e18 && id == std::floor(id) ? document.find(static_cast<NodeId>(id)) : root;
    const Polygons* shape = found == root ? nullptr : document.map().node(found).polygons();
    if (!shape) return Error{fmt::format("There is no brush or mesh with the id {}.", id)};
    if (!(face >= 0 && face < static_cast<double>(shape->faces.size())) || face != std::floor(face))
        return Error{fmt::format("Node {} has faces 0 to {}, and no face {}.", id, std::ssize(shape->faces) - 1, face)};
    return FaceRef{found, static_cast<uint32_t>(face)};
}

void add_looks(CommandTable& table) {
    const auto add_for_faces = [&](Command command, const auto& make) {
        command.menu = "Material/By Value";
        command.needs = Needs::selection;
        command.run = [make](Document& document, const Args& args) -> Status {
            const Result<std::vector<FaceRef>> faces = faces_to_texture(document);
            return faces ? commit(document, make(document, *faces, args)) : faces.error();
        };
        table.add(std::move(command));
    };
    const Param how = choice("how", {"copy", "wrap", "material"});
    add_for_faces({.id = "uv.take",
                   .label = "Take Texture from a Face",
                   .help = "Gives the selection the material of a node's face, with its alignment copied or wrapped.",
                   .params = {{"node", 0.0}, {"face", 0.0}, how}},
                  [how](const Document& document, std::span<const FaceRef> faces, const Args& args) -> Result<Step> {
                      const Result<FaceRef> source =
                          source_face(document, args.get<double>("node"), args.get<double>("face"));
                      if (!source) return source.error();
                      return transfer_step(document, TileSizes(document).textured(document.map(), *source), faces,
                                           static_cast<Transfer>(chosen(args, how)));
                  });
    add_for_faces({.id = "face.set_property",
                   .label = "Set Face Property",
                   .help = "Sets a free-form key of each face to a text.",
                   .starts_section = true,
                   .params = {{"key", std::string()}, {"value", std::string()}}},
                  [](const Document& document, std::span<const FaceRef> faces, const Args& args) {
                      return face_property_step(document.map(), faces, args.get<std::string>("key"),
                                                args.get<std::string>("value"));
                  });
    add_for_faces({.id = "face.remove_property",
                   .label = "Remove Face Property",
                   .help = "Removes a free-form key from each face.",
                   .params = {{"key", std::string()}}},
                  [](const Document& document, std::span<const FaceRef> faces, const Args& args) {
                      return face_property_step(document.map(), faces, args.get<std::string>("key"), std::nullopt);
                  });
}

void add_switch(CommandTable& table, Command command, bool EditOptions::* value) {
    command.checked = [value](const Document& document) { return document.options.*value; };
    command.run = [value](Document& document, const Args&) { return document.options.*value ^= true, Status(); };
    table.add(std::move(command));
}

}  // namespace

void add_alignment_commands(CommandTable& table) {
    add_fits(table);
    add_aligns(table);
    add_switch(table,
               {.id = "uv.as_one",
                .label = "Treat Faces as One",
                .help = "Fit, justify and mirror join the faces without seams, and use the bounds of them all.",
                .menu = "Material/Align",
                .starts_section = true},
               &EditOptions::textures_as_one);
    add_typed(table);
    add_looks(table);
    table.add({.id = "uv.alignment_lock",
               .label = "Alignment Lock",
               .help = "Textures travel with a move, turn, flip or shear.",
               .menu = "Material",
               .keys = {"Shift+L"},
               .checked = [](const Document& document) { return document.options.alignment == Alignment::locked; },
               .run =
                   [](Document& document, const Args&) {
                       Alignment& alignment = document.options.alignment;
                       alignment = alignment == Alignment::locked ? Alignment::world : Alignment::locked;
                       return Status();
                   }});
    add_switch(table,
               {.id = "uv.lock",
                .label = "UV Lock",
                .help = "Textures also stretch with scaling, and with moves of vertices, edges and faces.",
                .menu = "Material",
                .keys = {"U"}},
               &EditOptions::uv_lock);
}

}  // namespace trowel
