#pragma once

#include "editor/render/chunks.h"
#include "editor/render/gpu_materials.h"
#include "editor/tools/workspace.h"

namespace trowel {

/// Red, green and blue for X, Y and Z, here and in the interface.
constexpr std::array<glm::vec3, 3> axis_colors = {{{0.95f, 0.42f, 0.42f}, {0.52f, 0.85f, 0.42f}, {0.42f, 0.64f, 1}}};
constexpr glm::vec3 selection_color(1, 0.62f, 0.2f);

/// What faces show. The numbers are those in inspect.glsl.
enum class ViewMode { materials, uv_checker, texel_density, vertex_color, blend_weight, normals };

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

    bool operator==(const Picture&) const = default;
};

/// Draws views into the framebuffer that is bound.
class ViewRenderer {
public:
    void draw(const Picture& picture, const Chunks& chunks, GpuMaterials& materials, const MapHeader& header);

private:
    struct Frame;
    /// The chunks to draw at one place, and which of their nodes.
    struct Pass {
        std::vector<const Chunk*> chunks;
        Vec3 shift{0};
        uint8_t mask = Chunks::hidden, flags = 0;
        bool by_layer = false;  ///< Its edges take their layers' colours.
    };

    Program& program(const std::string& name, const std::string& defines = {});
    Program& surface_program(const Frame& frame, const Look& look, const GpuMaterial& material);
    void set_placement(Program& program, const Frame& frame, const Pass& pass);
    void set_look(Program& program, const Frame& frame, const Look& look, const GpuMaterial& material);
    void set_up_surfaces(Program& program, const Frame& frame, const Pass& pass);
    void draw_surfaces(const Frame& frame, const Pass& pass, bool see_through);
    void draw_edges(const Frame& frame, const Pass& pass, const glm::vec4& color, bool with_wires,
                    float fade_distance = 0);
    void draw_selection(const Frame& frame, const Pass& objects, const Pass& faces);
    void draw_backdrop(const Picture& picture);

    std::map<std::string, Program, std::less<>> programs_;
    VertexArray no_vertices_;
};

}  // namespace trowel
