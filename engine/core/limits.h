#pragma once

// How much Trowel takes from a file. docs/limits.md lists these, and a test holds it to them.

#include <cstddef>
#include <cstdint>

namespace trowel::limits {

// Maps: .gtm, .tdm, .map and .vmf.
constexpr uintmax_t map_mebibytes = 2048;
constexpr size_t map_nodes = 2000000;
constexpr size_t unpacked_mebibytes = 1024;
constexpr size_t map_chunks = 100000;
constexpr size_t nodes_set_aside = 10000;
constexpr int json_depth = 128;  ///< Of glTF too.
constexpr size_t brush_faces = 4096;
constexpr int patch_side = 99;
constexpr size_t patch_faces = 4000000;  ///< Of all the patches in a file.
constexpr int vmf_depth = 32;
constexpr size_t listed_notes = 10000;

// All the instances of one map together, or of one .vmf.
constexpr size_t instance_depth = 8;
constexpr size_t instanced_nodes = 500000;
constexpr size_t instanced_faces = 4000000;
constexpr size_t vmf_instance_forms = 10000;  ///< Different files and sets of parameters.
constexpr size_t vmf_instance_mebibytes = 512;
constexpr size_t vmf_parameters = 256;

constexpr uintmax_t wad_mebibytes = 512;  ///< Of a file, and of its textures.
constexpr size_t wad_entries = 100000;
constexpr uint32_t wad_texture_side = 8192;
constexpr size_t all_wads_mebibytes = 1024;

constexpr uintmax_t fgd_mebibytes = 32;
constexpr int fgd_depth = 32;         ///< Of includes, and of base classes.
constexpr size_t fgd_members = 2000;  ///< Keys, inputs and outputs of a class, and values of a key, each.
constexpr size_t fgd_inherited_mebibytes = 256;

constexpr uintmax_t image_mebibytes = 1024;

constexpr uintmax_t model_mebibytes = 512;  ///< Of a file, of its buffers, and of the images that its materials use.
constexpr size_t model_triangles = 4000000;
constexpr size_t model_objects = 100000;
constexpr size_t model_scene_depth = 16;
constexpr size_t gltf_values = 5000000;
constexpr size_t gltf_numbers = 256000000;  ///< Read from its buffers, counting each use.
constexpr size_t obj_material_files = 256;

constexpr uintmax_t vcm_mebibytes = 64;
constexpr int vcm_depth = 50;
constexpr size_t vcm_elements = 500000;
constexpr size_t vcm_attributes = 256;  ///< Of one element.
constexpr uintmax_t vcm_pack_file_mebibytes = 4;

constexpr uintmax_t wireframe_mebibytes = 1;
constexpr int wireframe_depth = 64;
constexpr size_t wireframe_keys = 4096;

constexpr int hotspot_depth = 32;

// A Godot project's text files.
constexpr uintmax_t settings_mebibytes = 32;
constexpr uintmax_t script_mebibytes = 8;
constexpr uintmax_t resource_mebibytes = 256;
constexpr size_t resource_values = 2000000;
constexpr int resource_brackets = 100;

// All of FuncGodot's definitions in one project.
constexpr uintmax_t definition_mebibytes = 16;
constexpr size_t definition_depth = 32;
constexpr size_t definition_keys = 300000;

}  // namespace trowel::limits
