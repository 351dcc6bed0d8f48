#include "engine/export/godot/baked_light.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/core/parallel.h"
#include "engine/export/godot/binary_resource.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/map/lighting.h"
#include "engine/project/text_resource.h"

namespace trowel::godot {
namespace {

/// Metres around the level in which moving things still get its light. Far from the probes, Godot makes that too
/// bright.
constexpr double probe_reach = 2;
/// LightmapGIData.ShadowmaskMode: the mask takes over where the sun's own shadows end.
constexpr const char* mask_beyond_shadows = "1";

template <class Texel>
std::string atlas_resource(const glm::ivec2& size, std::vector<Texel> texels, const Texel& last_row,
                           std::string_view format) {
    texels.insert(texels.end(), size.x, last_row);
    BinaryResource file;
    const Value image = add_image(file, size + glm::ivec2(0, 1), format, bytes_of(texels), false);
    file.add("Texture2DArray", {{"_images", array_value(std::array{image})}});
    return file.finish();
}

/// Forward+ draws no light map while these are out of view.
Box bounds_of(const Level& level, const Probes& probes) {
    Box all;
    for (const std::vector<Piece>* pieces : {&level.pieces, &level.scatter_sets})
        for (const Piece& piece : *pieces) all.add(piece.node->bounds);
    for (const LevelEntity& entity : level.entities)
        if (entity.node && entity.pieces.empty()) all.add(entity.node->as<Entity>()->origin);
    if (all.empty()) all.add(Vec3(0));
    all = all.grown(probe_reach * level.project.settings.units_per_meter);
    all.add(probes.bounds());
    return all;
}

/// A script could switch the filter, but Godot then waits for and discards all of the game's pipelines.
bool filters_bilinearly(const Project& project) {
    const auto sections = read_text_sections(project.root / "project.godot");
    return sections && std::ranges::any_of(*sections, [](const TextSection& section) {
               return property(section.values, "lightmapping/lightmap_gi/use_bicubic_filter") == "false";
           });
}

/// One tetrahedron around `bounds`, since Godot disregards those unless there are probes.
Probes even_probes(const Box& bounds, const glm::vec3& light) {
    Probes probes{.points = {bounds.min},
                  .lights = std::vector(4, ProbeLight{light / probe_weights({0, 1, 0})[0]}),
                  .tetrahedra = {{0, 1, 2, 3}},
                  .planes = {{0, 1, 0, 0}},
                  .children = {{-1, -1}}};
    for (int axis = 0; axis < 3; ++axis) probes.points.emplace_back(bounds.min + unit_axis(axis) * bounds.size() * 3.0);
    return probes;
}

Value probe_value(const Level& level, const LightMap& bake) {
    const Box bounds = bounds_of(level, bake.probes);
    Probes probes = bake.probes.empty() ? even_probes(bounds, bake.fallback) : bake.probes;
    for (glm::vec3& point : probes.points) point = level.in_meters(point);
    std::vector<Color> colors;
    for (const ProbeLight& light : probes.lights)
        for (const glm::vec3& term : light) colors.emplace_back(term, 1);
    std::vector<int32_t> corners, tree;
    for (const glm::ivec4& four : probes.tetrahedra) corners.insert(corners.end(), {four.x, four.y, four.z, four.w});
    for (size_t node = 0; node < probes.planes.size(); ++node) {
        glm::vec4 plane = probes.planes[node];
        plane.w /= static_cast<float>(level.project.settings.units_per_meter);
        for (int part = 0; part < 4; ++part) tree.push_back(std::bit_cast<int32_t>(plane[part]));
        tree.insert(tree.end(), {probes.children[node].x, probes.children[node].y});
    }
    return dictionary_value({{"bounds", box_value({level.in_meters(bounds.min), level.in_meters(bounds.max)})},
                             {"interior", boolean_value(false)},
                             {"baked_exposure", number_value(1)},
                             {"points", packed_value(probes.points)},
                             {"sh", packed_value(colors)},
                             {"tetrahedra", packed_value(corners)},
                             {"bsp", packed_value(tree)}});
}

}  // namespace

BakedLight::BakedLight(const Level& level, std::vector<Problem>& problems)
    : level_(level), bake_(gtm::light_map_of(level.map.header())) {
    if (!bake_) return;
    charted_.resize(level.pieces.size());
    std::vector<gtm::BakeState> states(level.pieces.size(), gtm::BakeState::unbaked);
    parallel_for(states.size(), 256, [&](size_t at) {
        const Piece& piece = level.pieces[at];
        if (level.map.kind(piece.source) != NodeKind::instance) states[at] = gtm::bake_state(*bake_, *piece.node);
        charted_[at] = states[at] == gtm::BakeState::current && !bake_->charts_of(piece.node->id).empty();
    });
    for (const LevelEntity& entity : level.entities)
        if (std::ranges::any_of(entity.pieces, [&](uint32_t piece) { return charted_[piece]; }))
            mapped_.insert(&entity);
    const auto first = std::ranges::find(states, gtm::BakeState::stale);
    if (first == states.end()) return;
    const auto others = std::count(first + 1, states.end(), gtm::BakeState::stale);
    problems.push_back(problem_at(level.map, level.pieces[first - states.begin()].source,
                                  fmt::format("it has changed since the light was baked, and needs a new bake{}",
                                              others > 0 ? fmt::format(" (and {} more)", others) : "")));
}

LightmapUvs BakedLight::uvs(std::span<const GameBatch> batches, const Vec3& origin) const {
    const double rows = bake_->size.y, scale = level_.project.settings.units_per_meter;
    LightmapUvs result;
    for (const GameBatch& batch : batches) {
        auto& uvs = result.uvs.emplace_back(batch.vertices.size(), glm::vec2(0.5, (rows + 0.5) / (rows + 1)));
        for (const Patch& patch : batch.patches) {
            const Node& node = *level_.pieces[patch.piece].node;
            const Chart* chart =
                charted_[patch.piece] ? bake_->chart(node.id, node.polygons() ? patch.part : 0) : nullptr;
            if (!chart) continue;
            for (uint32_t at = patch.first; at < patch.first + patch.count; ++at)
                uvs[at] = chart->at(Vec3(batch.vertices[at].position) * scale + origin) * Vec2(1, rows / (rows + 1));
        }
    }
    return result;
}

void BakedLight::add_node(const SceneParts& parts, std::span<const std::string> users) const {
    if (!bake_) return;
    if (!filters_bilinearly(level_.project))
        parts.problems.push_back(
            {false, root,
             "baked light will leak through thin walls until you turn off Rendering > Lightmapping > "
             "Lightmap GI > Use Bicubic Filter in Godot's project settings"});
    const Environment look = read_environment(level_.map.header().properties);
    const bool has_mask = look.has_sun && look.sun_mode == BakeMode::bounce;
    std::vector<Value> placements;
    for (const std::string& user : users)
        placements.insert(placements.end(), {node_path_value("../" + user), rectangle_value({0, 0}, {1, 1}),
                                             /*layer=*/integer_value(0), /*sub-instance=*/integer_value(-1)});
    // The texels have a file of their own, which stays the same until the next bake.
    BinaryResource file;
    const auto atlas = [&]<class Texel>(const char* name, const std::vector<Texel>& texels, const Texel& last_row,
                                        const char* format) {
        parts.files.write(name, atlas_resource(bake_->size, texels, last_row, format));
        return array_value(std::array{file.external("Texture2DArray", parts.folder + "/" + name)});
    };
    Fields fields = {
        {"lightmap_textures", atlas("light_atlas.res", bake_->light, to_texel(bake_->fallback), "RGBHalf")},
        {"user_data", array_value(placements)},
        {"probe_data", probe_value(level_, *bake_)}};
    if (has_mask)
        fields.emplace_back("shadowmask_textures", atlas("shadow_atlas.res", bake_->shadow, uint8_t{255}, "Red8"));
    file.add("LightmapGIData", fields);
    parts.files.write("light_map.res", file.finish());
    TextNode node{
        .name = "LightMap",
        .type = "LightmapGI",
        .properties = {{"light_data", parts.scene.external("LightmapGIData", parts.folder + "/light_map.res")},
                       {"script", parts.script("light_map.gd")}}};
    if (has_mask) node.properties.emplace_back("shadowmask_mode", mask_beyond_shadows);
    parts.scene.add_node(node);
}

}  // namespace trowel::godot
