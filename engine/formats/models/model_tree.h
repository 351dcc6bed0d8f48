#pragma once

// A model with its hierarchy, as the readers give it and as scenes are put together.

#include "engine/formats/model.h"
#include "engine/geometry/polygons.h"

namespace trowel {

struct ModelObject {
    std::string name;
    size_t parent = 0;
    Transform transform;  ///< To its parent's space.
    bool visible = true;
    std::vector<ModelPart> parts;
};

struct ModelTree {
    std::vector<ModelObject> objects{1};  ///< The root first, and parents before their children.
    std::vector<ModelMaterial> materials;
    bool scripted = false;
    std::vector<std::string> left_out;
};

/// Reads a file that a model is made from, and notes it in `sources` even if it is missing.
Result<std::string> read_model_source(const Path& file, std::vector<Path>& sources);

/// glTF 2.0, as text or binary: the default scene, with skins at rest.
Result<ModelTree> read_gltf(const Path& file, std::vector<Path>& sources);
/// Wavefront OBJ, with the materials of its MTL files.
Result<ModelTree> read_obj(const Path& file, std::vector<Path>& sources);

/// Its faces as they are written, without their looks, and its lines.
Status read_obj_polygons(const Path& file, Polygons& faces, std::vector<std::array<uint32_t, 2>>& lines);

/// An error if a model with this much in it is past a limit.
Status check_model_size(size_t objects, size_t triangles);
size_t triangle_count(const std::vector<ModelPart>& parts);

/// Gives each triangle three vertices of its own, with its normal.
void shade_flat(ModelPart& part);
/// A mirror also turns the triangles round, so that they keep facing outward.
void transform_part(ModelPart& part, const Transform& transform);

/// The visible parts, in the root's own space. With `only`, those of the first object of that name and all below it,
/// turned and scaled as they are in the whole, and moved so that the object is at the origin.
Result<Model> flatten(ModelTree tree, std::string_view only = {});

}  // namespace trowel
