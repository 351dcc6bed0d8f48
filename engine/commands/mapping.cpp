#include "engine/commands/mapping.h"

#include "engine/commands/materials.h"
#include "engine/texturing/mesh_mapping.h"

namespace trowel {
namespace {

Result<Step> mapping_step(const Document& document, MappingShape shape, const std::string& label, const Args& args) {
    std::optional<Vec3> axis;
    if (args.contains("axis")) {
        const double length = glm::length(args.get<Vec3>("axis"));
        if (!(length > 1e-9 && length < infinity)) return Error{"The axis needs a direction."};
        axis = args.get<Vec3>("axis") / length;
    }
    const Map& map = document.map();
    const std::vector<FaceRef> refs = affected_faces(map, document.selection());
    if (refs.empty()) return Error{"Nothing in the selection has faces."};
    const std::vector<TexturedFace> faces = TileSizes(document).textured(map, refs);
    const ShapeMapping mapping(shape, faces, axis);
    return Step{label, replace_faces(map, refs, [&](size_t k) {
                    const TexturedFace& on = faces[k];
                    Face mapped = with_own_texels(on, mapping.texels(on));
                    if (map.kind(refs[k].node) == NodeKind::mesh) return mapped;
                    return on.projected(TexturedFace{on.shape, mapped, on.tile}.projection());
                })};
}

Result<Step> unmapping_step(const Map& map, const Selection& selection) {
    const auto drop = [](const Polygons& shape, Face& face) { face = TexturedFace{shape, face}.projected(face.uv); };
    Edit edit = change_faces(map, affected_faces(map, selection), drop);
    if (edit.empty()) return Error{"No selected face has UVs of its own."};
    return Step{"Back to Projection", std::move(edit)};
}

}  // namespace

bool follows_own_projection(const Map& map, NodeRef node, Name material) {
    const TextureSettings* settings = map.header().textures.empty() ? nullptr : map.header().settings_of(material);
    return !settings || !settings->world_projection || map.kind(node) == NodeKind::mesh;
}

std::vector<FaceRef> first_affected_faces(const Map& map, const Selection& selection, size_t most) {
    if (!selection.middles.empty()) {
        std::vector<FaceRef> picked = affected_faces(map, selection);
        picked.resize(std::min(picked.size(), most));
        return picked;
    }
    std::vector<FaceRef> faces(selection.faces.begin(),
                               selection.faces.begin() + std::min<ptrdiff_t>(most, std::ssize(selection.faces)));
    const auto gather = [&](const auto& self, NodeRef ref) -> void {
        if (map.hidden(ref) || map.locked(ref)) return;
        if (const Polygons* shape = map.node(ref).polygons())
            for (uint32_t face = 0; face < shape->faces.size() && faces.size() < most; ++face)
                faces.push_back({ref, face});
        for (NodeRef child = map.first_child(ref); child != root && faces.size() < most;
             child = map.next_sibling(child))
            self(self, child);
    };
    for (size_t k = 0; k < selection.objects.size() && faces.size() < most; ++k) gather(gather, selection.objects[k]);
    return faces;
}

void add_mapping_commands(CommandTable& table) {
    const auto add = [&](MappingShape shape, const char* id, const std::string& label, const char* help) {
        table.add({.id = id,
                   .label = label,
                   .help = help,
                   .menu = "Material/Mapping",
                   .params = shape == MappingShape::box ? std::vector<Param>()
                                                        : std::vector<Param>{{"axis", Vec3(0, 1, 0), true}},
                   .needs = Needs::selection,
                   .run = [shape, label](Document& document, const Args& args) {
                       return commit(document, mapping_step(document, shape, label, args));
                   }});
    };
    add(MappingShape::planar, "uv.map_planar", "Planar Mapping",
        "Projects the texture onto all the faces from the way that they face together.");
    add(MappingShape::box, "uv.map_box", "Box Mapping",
        "Projects the texture onto each face from the nearest side of the box around them all.");
    add(MappingShape::cylinder, "uv.map_cylinder", "Cylinder Mapping",
        "Rolls the texture round the faces, a whole number of times.");
    table.add({.id = "uv.unmap",
               .label = "Back to Projection",
               .help = "Drops the UVs that mesh faces have of their own, so that their projection shows again.",
               .menu = "Material/Mapping",
               .starts_section = true,
               .needs = Needs::selection,
               .run = stepping(unmapping_step)});
}

}  // namespace trowel
