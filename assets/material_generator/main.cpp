// make-materials OUT_DIR: generates Trowel's starter materials and models, in OUT_DIR/textures and OUT_DIR/models.
#include <array>
#include <atomic>
#include <cstdio>
#include <exception>
#include <thread>

#include "assets/material_generator/models.h"
#include "assets/material_generator/output.h"
#include "assets/material_generator/recipes.h"

namespace trowel::starter {
namespace {

constexpr auto materials = std::to_array<Material>({
    {"brick/red", red_brick, 64},
    {"brick/white", white_brick, 64},
    {"stone/blocks", stone_blocks, 128},
    {"stone/cobble", stone_cobble, 64},
    {"stone/tiles", stone_tiles, 128},
    {"stone/rock", cliff_rock, 128},
    {"plaster/cream", cream_plaster, 128},
    {"concrete/panels", concrete_panels, 128},
    {"wood/planks", wood_planks, 64},
    {"wood/dark", dark_timber, 64},
    {.name = "metal/plate", .recipe = metal_plate, .size_in_units = 64, .metallic = 0.6f},
    {"roof/tiles", roof_tiles, 64},
    {"ground/grass", grass, 128},
    {"ground/dirt", dirt, 128},
    {"ground/water", still_water, 128},
    {.name = "decal/ivy", .recipe = ivy, .size_in_units = 128, .finish = Finish::cut_out},
    {"decal/stain", damp_stain, 64, false, 0, Finish::see_through},
    {"light/lamp", lamp_glass, 64, false, 0, Finish::glowing},
    {.name = "trim/sheet", .recipe = trim_sheet, .size_in_units = 128, .hotspots = trim_hotspots},
    {.name = "trim/panels", .recipe = panel_sheet, .size_in_units = 256, .hotspots = panel_hotspots},
    {"proto/grey", [] { return prototype_grid(rgb(0x9a9da1), rgb(0xffffff)); }, 128, false},
    {"proto/dark", [] { return prototype_grid(rgb(0x3c3f45), rgb(0xa9aeb6)); }, 128, false},
    {"proto/orange", [] { return prototype_grid(rgb(0xdd8538), rgb(0xfff3e0)); }, 128, false},
    {"proto/blue", [] { return prototype_grid(rgb(0x4a80b8), rgb(0xe8f3ff)); }, 128, false},
});

/// Returns whether every file was written.
bool write_materials(const std::string& folder) {
    configure_png_encoder();
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    const auto work = [&] {
        try {
            for (std::size_t index = next++; index <= materials.size() && !failed; index = next++) {
                index < materials.size() ? write_material(materials[index], folder + "/textures")
                                         : write_models(folder + "/models");
            }
        } catch (const std::exception& error) {
            if (!failed.exchange(true)) {
                std::fprintf(stderr, "make-materials: %s\n", error.what());
            }
        }
    };
    std::vector<std::thread> workers(glm::clamp(std::thread::hardware_concurrency(), 1u, 8u));
    for (std::thread& worker : workers) {
        worker = std::thread(work);
    }
    for (std::thread& worker : workers) {
        worker.join();
    }
    return !failed;
}

}  // namespace
}  // namespace trowel::starter

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: make-materials OUT_DIR\n", stderr);
        return 1;
    }
    return trowel::starter::write_materials(argv[1]) ? 0 : 1;
}
