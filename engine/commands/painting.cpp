#include "engine/commands/painting.h"

#include <algorithm>

#include "engine/commands/materials.h"
#include "engine/commands/terrain_painter.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/surfaces/open_seams.h"

namespace trowel {
namespace {

std::shared_ptr<FaceExtras> copy_of_extras(const Face& face) {
    return face.extras ? std::make_shared<FaceExtras>(*face.extras) : std::make_shared<FaceExtras>();
}

/// Keys whose values stay keep their spelling.
void write_blend(Properties& props, const Blend& old, const Blend& blend) {
    const auto write = [&](const char* key, const std::string& text, bool changed, bool is_default) {
        if (blend.material.empty() || (changed && is_default)) {
            props.erase(key);
        } else if (changed) {
            props[key] = text;
        }
    };
    write("blend_material", blend.material.str(), blend.material != old.material, false);
    for (const auto& [key, member] : blend_numbers) {
        // Three decimals are all that the format's Godot add-on reads.
        const std::string text = short_number(blend.*member);
        write(key, text, blend.*member != old.*member || old.material.empty(), text == short_number(Blend().*member));
    }
}

/// 1 for the parts of a colour that belong to the channel.
Color parts_of(Channel channel) {
    return channel == Channel::blend ? Color(0, 0, 0, 1) : Color(1, 1, 1, 0);
}

Status set_blend(Document& document, const Args& args) {
    const Result<std::vector<FaceRef>> faces = faces_to_texture(document);
    if (!faces) return faces.error();
    const Name material = args.contains("material") ? Name(trim(args.get<std::string>("material")))
                          : args.empty()            ? document.options.material
                                                    : Name();
    if (args.contains("material") && material.empty()) return Error{"Name a material first."};
    const auto has_blend = [&](FaceRef ref) {
        return is_blend(document.map().node(ref.node).polygons()->faces[ref.face]);
    };
    if (material.empty() && std::ranges::none_of(*faces, has_blend))
        return Error{"None of these faces is a blend. Give them a second material first."};
    return commit(document, blend_step(document.map(), *faces, [&](Blend& blend) {
                      const auto take = [&](const char* name, float& value) {
                          if (args.contains(name)) value = static_cast<float>(args.get<double>(name));
                      };
                      if (!material.empty()) blend.material = material;
                      take("uv_scale", blend.uv_scale);
                      take("detile", blend.detile);
                      take("sharpen", blend.detile_sharpen);
                  }));
}

Status clear_blend(Document& document, const Args&) {
    const Result<std::vector<FaceRef>> faces = faces_to_texture(document);
    if (!faces) return faces.error();
    Step step = blend_step(document.map(), *faces, [](Blend& blend) { blend = {}; });
    step.label = "Remove Blend";
    return commit(document, std::move(step));
}

/// Paints `spots` with the colour or else the weight that the arguments give.
Status paint_spots(Document& document, const Args& args, std::span<const BrushSpot> spots, double amount) {
    Paint paint{.value = Color(std::clamp(args.get<double>("weight"), 0.0, 1.0))};
    if (args.contains("color")) paint = {Channel::color, Color(glm::clamp(args.get<Vec3>("color"), 0.0, 1.0), 0)};
    if (args.contains("material"))
        paint.blend_for = [second = Name(trim(args.get<std::string>("material")))](Name first) {
            return Blend{first == second ? Name() : second};
        };
    Painter painter(document.scene());
    painter.apply(spots, paint, amount);
    Step step{"Paint", painter.take_edit()};
    if (step.edit.empty())
        step.remark = paint.channel == Channel::blend ? "Nothing changed. Only a blend of two materials takes weight."
                                                      : "Nothing changed. Displacements take no colour.";
    return commit(document, std::move(step));
}

/// Paints the terrain layer that the arguments give, in the way that `touch` does. Says whether that reached anything.
Result<bool> paint_terrain(Document& document, const Args& args, const std::function<bool(TerrainPainter&)>& touch) {
    const Result<int> layer = terrain_layer_in(args);
    if (!layer) return layer.error();
    const Name material = args.contains("material") ? Name(trim(args.get<std::string>("material"))) : Name();
    TerrainPainter painter(document, {*layer, std::clamp(args.get<double>("weight"), 0.0, 1.0), material});
    if (args.contains("color") || !touch(painter)) return false;
    Step step{"Paint", painter.take_edit()};
    if (step.edit.empty()) step.remark = "Nothing changed. A layer that the terrain lacks needs a material.";
    document.commit(std::move(step));
    return true;
}

/// The terrain and the faces, as one step.
Status paint_both(Document& document, const Args& args, std::span<const BrushSpot> spots, double amount,
                  const std::function<bool(TerrainPainter&)>& touch) {
    if (spots.empty()) {
        const Result<bool> reached = paint_terrain(document, args, touch);
        return !reached ? reached.error() : *reached ? Status() : Error{"There is no vertex there to paint."};
    }
    return document.as_one_step("Paint", [&] {
        const Result<bool> reached = paint_terrain(document, args, touch);
        return reached ? paint_spots(document, args, spots, amount) : reached.error();
    });
}

Status fill_with_paint(Document& document, const Args& args) {
    const Mask mask = mask_in(args);
    const Map& map = document.map();
    return paint_both(document, args, spots_of(map, affected_faces(map, document.selection()), mask), 1,
                      [&](TerrainPainter& painter) { return painter.fill(mask); });
}

Status dab(Document& document, const Args& args) {
    const Result<RoundBrush> brush = brush_in(args);
    if (!brush) return brush.error();
    const Vec3& at = args.get<Vec3>("at");
    const double amount = std::max(args.get<double>("amount"), 0.0);
    return paint_both(document, args, spots_under(document, *brush, at, glm::normalize(args.get<Vec3>("normal"))),
                      amount, [&](TerrainPainter& painter) { return painter.dab(*brush, at, amount); });
}

std::vector<Param> paint_params() {
    return {{"weight", 1.0}, {"material", std::string(), true}, {"color", Vec3(1), true}, {"layer", 2.0}};
}

}  // namespace

Face blended(Face face, const std::function<void(Blend&)>& change) {
    const Blend old = blend_of(face);
    Blend blend = old;
    change(blend);
    if (blend.clamped() == old) return face;
    auto extras = copy_of_extras(face);
    write_blend(extras->props, old, blend.clamped());
    face.extras = std::move(extras);
    return face;
}

Step blend_step(const Map& map, std::span<const FaceRef> faces, const std::function<void(Blend&)>& change) {
    return {"Blend", change_faces(map, faces, [&](const Polygons&, Face& face) { face = blended(face, change); })};
}

Color paint_at(const Node& node, const Face& face, uint32_t index) {
    if (const Displacement* grid = grid_of(node, face))
        return {1, 1, 1, grid->alphas.empty() ? 0 : grid->alphas[index]};
    return face.extras && face.extras->colors.size() == face.count ? face.extras->colors[index] : unpainted;
}

const Face& Painter::face(FaceRef ref) const {
    const auto found = wet_.find(ref);
    return found != wet_.end() ? found->second : map_.node(ref.node).polygons()->faces[ref.face];
}

FaceExtras& Painter::extras_to_change(FaceRef ref) {
    const auto [entry, is_new] = wet_.try_emplace(ref, face(ref));
    if (is_new) entry->second.extras = copy_of_extras(entry->second);
    return const_cast<FaceExtras&>(*entry->second.extras);
}

void Painter::set(const SurfacePoint& point, Channel channel, const Color& value) {
    const Color old = value_at(point.face, point.index);
    const Color next = glm::mix(old, value, glm::bvec4(parts_of(channel)));
    if (next == old) return;
    FaceExtras& extras = extras_to_change(point.face);
    const Face& changed = face(point.face);
    if (grid_of(map_.node(point.face.node), changed)) {
        extras.displacement->alphas.resize(extras.displacement->heights.size());
        extras.displacement->alphas[point.index] = next.a;
    } else {
        if (extras.colors.size() != changed.count) extras.colors.assign(changed.count, unpainted);
        extras.colors[point.index] = next;
    }
}

void Painter::make_blend(FaceRef ref, const Blend& blend) {
    FaceExtras& extras = extras_to_change(ref);
    write_blend(extras.props, {}, blend);
    // Weights that had no effect so far would suddenly show, far from the brush.
    for (Color& color : extras.colors) color.a = 0;
    if (extras.displacement) extras.displacement->alphas.clear();
}

std::vector<SurfacePoint> Painter::takers(const BrushSpot& spot, Channel channel) const {
    std::vector<SurfacePoint> points = spot.points;
    std::erase_if(points, [&](const SurfacePoint& point) {
        const Face& own = face(point.face);
        const auto continues = [&](const SurfacePoint& other) {
            return other.aimed_at && face(other.face).material == own.material;
        };
        const bool holds = channel == Channel::blend ? is_blend(own) : !grid_of(map_.node(point.face.node), own);
        return !holds || std::ranges::none_of(spot.points, continues);
    });
    return points;
}

void Painter::move(std::span<const SurfacePoint> points, Channel channel, const Color& target, double distance) {
    if (points.empty() || distance <= 0) return;
    glm::dvec4 mean(0);
    for (const SurfacePoint& point : points) mean += value_at(point.face, point.index);
    mean /= static_cast<double>(points.size());
    const glm::dvec4 way = (glm::dvec4(target) - mean) * glm::dvec4(parts_of(channel)), size = glm::abs(way);
    const double length = std::max({size.r, size.g, size.b, size.a});
    const Color value = length <= distance ? target : Color(mean + way * (distance / length));
    for (const SurfacePoint& point : points) set(point, channel, value);
}

void Painter::apply(std::span<const BrushSpot> spots, const Paint& paint, double amount) {
    const bool makes_blends = paint.channel == Channel::blend && paint.blend_for && paint.value.a > 0 && amount > 0;
    for (const BrushSpot& spot : makes_blends ? spots : std::span<const BrushSpot>())
        for (const SurfacePoint& point : spot.points)
            if (const Face& own = face(point.face); point.aimed_at && !is_blend(own))
                if (const Blend blend = paint.blend_for(own.material); !blend.material.empty())
                    make_blend(point.face, blend);
    for (size_t done = 0; const BrushSpot& spot : spots) {
        note_progress(done++, spots.size());
        move(takers(spot, paint.channel), paint.channel, paint.value, amount * spot.weight);
    }
}

void Painter::blur(std::span<const BrushSpot> spots, Channel channel, double amount) {
    // All the targets first, so that the order of the spots does not smear the paint one way.
    std::vector<std::pair<std::vector<SurfacePoint>, Color>> moves;
    moves.reserve(spots.size());
    for (const BrushSpot& spot : spots) {
        auto& [points, target] = moves.emplace_back(takers(spot, channel), Color(0));
        const auto share = static_cast<float>(std::min(amount * spot.weight * blur_pace, 0.5));
        float count = 0;
        for (const SurfacePoint& point : points) {
            const Face& own = face(point.face);
            for (const uint32_t other : points_around(own, grid_of(map_.node(point.face.node), own), point.index)) {
                const Color value = value_at(point.face, point.index);
                target += value + (value_at(point.face, other) - value) * share;
                ++count;
            }
        }
        target /= std::max(count, 1.0f);
    }
    for (const auto& [points, target] : moves) move(points, channel, target, amount > 0 ? 1 : 0);
}

void Painter::follow_coarser_borders() {
    std::set<NodeRef> refs;
    for (const auto& [ref, changed] : wet_) refs.insert(ref.node);
    for (const NodeRef ref : refs) {
        for (const Seam& seam : seams_of(map_, index_, ref)) {
            if (!is_blend(face(seam.a)) || !is_blend(face(seam.b)) || face(seam.a).material != face(seam.b).material ||
                !is_editable(map_, seam.b.node, root))
                continue;
            const auto is_wet = [&](FaceRef own, uint32_t point) {
                const Node& node = map_.node(own.node);
                return value_at(own, point) != paint_at(node, node.polygons()->faces[own.face], point);
            };
            for (const auto& [point, ends, along] : seam.joints)
                if (along > 0 && (is_wet(seam.b, point) || is_wet(seam.a, ends[0]) || is_wet(seam.a, ends[1])))
                    set({seam.b, point}, Channel::blend,
                        glm::mix(value_at(seam.a, ends[0]), value_at(seam.a, ends[1]), along));
        }
    }
}

Edit Painter::take_edit() {
    follow_coarser_borders();
    std::vector<FaceRef> refs;
    std::map<NodeRef, MeshPatch> patches;
    for (const auto& [ref, changed] : wet_)
        map_.kind(ref.node) == NodeKind::mesh ? patches[ref.node].faces.push_back(ref.face) : refs.push_back(ref);
    Edit dried = replace_faces(map_, refs, [&](size_t k) { return wet_.at(refs[k]); });
    for (const auto& entry : patches) {
        const NodeRef ref = entry.first;
        const auto change = [&](Polygons& shape) {
            for (const uint32_t face : entry.second.faces) shape.faces[face] = wet_.at({ref, face});
        };
        dried.changes.push_back({.ref = ref, .node = versions_[ref].next(map_.shared(ref), entry.second, change)});
    }
    wet_.clear();
    map_.apply(dried);
    return dried;
}

void add_painting_commands(CommandTable& table) {
    table.add({.id = "blend.set",
               .label = "Blend In Current Material",
               .help = "Gives the selected faces a second material, which shows where weight is painted.",
               .menu = "Material/Blend and Paint",
               .params = {{"material", std::string(), true},
                          {"uv_scale", 1.0, true},
                          {"detile", 0.0, true},
                          {"sharpen", 0.5, true}},
               .needs = Needs::selection,
               .run = set_blend});
    table.add({.id = "blend.clear",
               .label = "Remove Blend",
               .help = "Takes the second material off the selected faces.",
               .menu = "Material/Blend and Paint",
               .needs = Needs::selection,
               .run = clear_blend});
    table.add({.id = "paint.subdivide",
               .label = "Subdivide for Painting",
               .help = "Cuts the selected faces into squares, whose corners hold paint. Brushes become meshes.",
               .menu = "Material/Blend and Paint",
               .params = {{"size", 32.0}},
               .needs = Needs::selection,
               .run = [](Document& document, const Args& args) {
                   return commit(document,
                                 subdivide_step(document.map(), document.selection(), args.get<double>("size")));
               }});
    table.add({.id = "paint.fill",
               .label = "Fill with Weight or Colour",
               .help = "Sets the blend weight, or else the colour, of the selected faces, and the weight of `layer` on "
                       "selected terrain. Plain faces blend in the material, if given.",
               .params = mask_params(paint_params()),
               .needs = Needs::selection,
               .run = fill_with_paint});
    table.add(
        {.id = "paint.dab",
         .label = "Paint at a Point",
         .help = "Touches the round brush once to a surface with this normal. An amount of 1 is full at its centre.",
         .params = dab_params(paint_params()),
         .run = dab});
}

}  // namespace trowel
