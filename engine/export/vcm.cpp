#include "engine/export/vcm.h"

#include "engine/core/parallel.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/vcm/pack.h"
#include "engine/formats/vcm/rewriting.h"

namespace trowel {
namespace {

/// By whole repeats, to where the image is if it fits there.
void bring_home(vcm::Polygon& polygon) {
    Vec2 least(infinity);
    for (int k = 0; k < polygon.count; ++k) least = glm::min(least, polygon.uvs[k]);
    for (int k = 0; k < polygon.count; ++k) polygon.uvs[k] -= glm::floor(least + 1e-6);
}

std::vector<vcm::Polygon> polygons_of(const Level& level, uint32_t piece) {
    const Node& node = *level.pieces[piece].node;
    Surfaces meshed;
    mesh_node(node, level.map.header(), meshed);
    std::vector<vcm::Polygon> polygons;
    for (const Surface& surface : meshed.surfaces) {
        const bool unseen = level.materials.at(surface.material).tool != ToolMaterial::none ||
                            level.hidden.contains(piece, surface.part);
        const Vec2 repeat = surface.mapping == Mapping::repeats ? Vec2(1) : level.texture_size_of(surface.material);
        const auto add = [&](std::span<const uint32_t> ring) {
            vcm::Polygon& polygon = polygons.emplace_back(vcm::Polygon{
                .count = static_cast<int>(ring.size()), .texture = surface.material.str(), .deleted = unseen});
            for (size_t k = 0; k < ring.size(); ++k) {
                const SurfaceVertex& vertex = meshed.vertices[ring[k]];
                polygon.corners[k] = level.in_meters(vertex.position);
                polygon.uvs[k] = {vertex.uv.x / repeat.x, 1 - vertex.uv.y / repeat.y};
            }
            bring_home(polygon);
        };
        const std::span<const SurfaceVertex> at = meshed.vertices_of(surface);
        const uint32_t first = surface.first_vertex;
        if (surface.is_polygon && at.size() == 4 &&
            welded(at[0].position + at[2].position, at[1].position + at[3].position)) {
            add(std::array{first, first + 1, first + 2, first + 3});
            continue;
        }
        for (size_t k = 0; k < surface.index_count; k += 3) add(meshed.indices_of(surface).subspan(k, 3));
    }
    return polygons;
}

}  // namespace

std::string vcm_text(const Level& level, vcm::Spelling spelling, vcm::Convention convention) {
    std::vector<uint32_t> pieces;
    for (const LevelEntity& entity : level.entities)
        if (is_drawn(entity.role)) pieces.insert(pieces.end(), entity.pieces.begin(), entity.pieces.end());
    const bool is_xml = spelling == vcm::Spelling::xml;
    const vcm::Layout layout{spelling};
    const std::string indent = is_xml ? layout.step : "";
    std::vector<std::string> parts(pieces.size());
    parallel_for(pieces.size(), 16, [&](size_t k) {
        for (const vcm::ElementText& element :
             vcm::elements_for(polygons_of(level, pieces[k]), layout, convention, indent, false))
            parts[k] += indent + element.text() + '\n';
    });
    std::string text = vcm::convention_comment(convention, spelling) + (is_xml ? "\n<model>\n" : "\n");
    for (const std::string& part : parts) text += part;
    return is_xml ? text + "</model>\n" : text;
}

PlainScene plain_scene(const vcm::Contents& contents, const Path& file, bool squash) {
    const vcm::Pack pack(file);
    const std::string name = pack.model_name().empty() ? "untitled" : as_utf8(pack.model_name());
    const bool has_skeleton = contents.bones.size() > 1 && !squash && !pack.squashes();
    PlainScene scene{.objects = {{name}}};
    if (has_skeleton) {
        scene.objects.clear();
        for (const vcm::Bone& bone : contents.bones) {
            scene.objects.push_back({name + "." + as_utf8(bone.name)});
            scene.joints.push_back({as_utf8(bone.name), bone.parent, bone.pivot});
        }
    }
    std::vector<size_t> owners;
    const Model model = vcm::to_model(contents, file, &owners);
    for (size_t k = 0; k < model.parts.size(); ++k) {
        const ModelMaterial& source = model.materials[model.parts[k].material];
        const Name key(source.unshaded ? source.name + "\n" : source.name);
        scene.material_names[key] = Name(source.name);
        scene.materials[key] = {.albedo_image = source.image,
                                .transparency = Transparency::cut,
                                .unshaded = source.unshaded,
                                .nearest = true};
        std::vector<GameBatch>& batches = scene.objects[has_skeleton ? owners[k] : 0].batches;
        auto batch = std::ranges::find(batches, GameLook{key}, &GameBatch::look);
        if (batch == batches.end()) batch = batches.insert(batch, {.look = {key}});
        add_part(*batch, model.parts[k]);
    }
    if (!has_skeleton && model.parts.empty()) scene.objects.clear();
    return scene;
}

}  // namespace trowel
