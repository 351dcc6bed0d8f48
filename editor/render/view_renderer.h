#pragma once

#include "editor/render/chunks.h"
#include "editor/render/gpu_materials.h"
#include "editor/tools/workspace.h"

namespace trowel {

/// Red, green and blue for X, Y and Z, here and in the interface.
constexpr std::array<glm::vec3, 3> axis_colors = {{{0.95f, 0.42f, 0.42f}, {0.52f, 0.85f, 0.42f}, {0.42f, 0.64f, 1}}};
constexpr glm::vec3 selection_color(1, 0.62f, 0.2f);

/// What faces show. The numbers are those in inspect.glsl.
enum class ViewMode { materials, uv_checker, texel_density, vertex_color, blend_weight, normals, light_texels };

/// What a view leaves out because it cannot show. The picture is the same with each.
enum class Culling {
    automatic,  ///< What is out of view, and where there is enough to repay looking, what is behind something.
    eager,      ///< Both, however little there is.
    none,
};

/// The texel density view has a colour for this many pixels a metre, and one for each doubling of it.
constexpr int lowest_density = 16;
constexpr std::array<glm::vec3, 7> density_colors = {{{0.25f, 0.2f, 0.75f},
                                                      {0.2f, 0.5f, 1},
                                                      {0.2f, 0.85f, 0.9f},
                                                      {0.3f, 0.85f, 0.3f},
                                                      {1, 0.9f, 0.25f},
                                                      {1, 0.55f, 0.15f},
                                                      {0.95f, 0.2f, 0.25f}}};

/// Everything besides the map and its materials that decides what a view shows.
struct Picture {
    View view;
    Shift shift;
    double grid_step = 16;  ///< 0 hides the grid.
    bool edges = true;      ///< In 3D.
    bool textured_2d = true;
    bool shaded = true;
    ViewMode mode = ViewMode::materials;
    bool lit = false;    ///< In 3D: by the map's own sun, sky and lights.
    bool caged = false;  ///< The selection's corners are being edited, so all its edges show clearly.
    Culling culling = Culling::automatic;

    bool operator==(const Picture&) const = default;
};

/// What a picture asked of OpenGL.
struct DrawCounts {
    size_t calls = 0, triangles = 0, lines = 0;
};

/// Draws views into the RenderTarget that has begun.
class ViewRenderer {
public:
    ViewRenderer();
    ~ViewRenderer();

    DrawCounts draw(const Picture& picture, const Chunks& chunks, GpuMaterials& materials, const MapHeader& header);

private:
    struct Kit;
    class Frame;

    std::unique_ptr<Kit> kit_;
};

}  // namespace trowel
