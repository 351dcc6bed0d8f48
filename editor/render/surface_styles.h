#pragma once

#include "editor/render/look.h"
#include "editor/render/model_pass.h"

namespace trowel {

enum TextureUnit : int {
    // The first four are a look's images.
    flag_unit = 4,
    shadow_unit = 5,
    light_unit = 6,
    pool_unit = 8,
    baked_unit = 9,
    depth_unit = 12,
};

/// How looks are drawn in one picture: when, with which variant of the shader `surface`, and with what numbers.
struct SurfaceStyles {
    /// For a look in the pool, a plain one that stands for all of its page.
    const GpuMaterial& material_of(const Look& look) const;
    bool is_drawn_in(ModelPass::Stage stage, const Look& look, const Material& material) const;
    std::string defines(ModelPass::Stage stage, const Look& look, const GpuMaterial& material) const;
    void set_look(Program& program, ModelPass::Stage stage, const Look& look, const GpuMaterial& own) const;

    const Picture& picture;
    GpuMaterials& materials;
    const MapHeader& header;
    bool is_lit, is_baked, has_selection;
};

}  // namespace trowel
