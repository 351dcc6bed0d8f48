#pragma once

#include "editor/render/chunk.h"
#include "editor/tools/view.h"

namespace trowel {

/// Of a picture, from its bottom left corner, up to and not including `high`.
struct PixelArea {
    glm::ivec2 low{0}, high{0};

    bool empty() const { return low.x >= high.x || low.y >= high.y; }
    bool operator==(const PixelArea&) const = default;
};

/// Of the RenderTarget that has begun.
struct TargetState {
    GLint framebuffer = 0, samples = 0;
    glm::ivec2 size{0};

    static TargetState now();
};

/// Finds what may show in a picture: what is in view, and not wholly behind what has been drawn so far. It goes by the
/// picture's own depth, so whatever is cut out, see-through, hidden or elsewhere hides nothing.
class Sieve {
public:
    /// Starts on an area of a picture, in which nothing is drawn yet.
    void begin(const View& view, const PixelArea& area);
    /// Takes in the depth of the RenderTarget that is being drawn, which waits for the GPU. `program` gives the shader
    /// `farthest` with some defines. It changes the program, the vertex array and the face culling, and leaves the
    /// scissor test on.
    void read_depth(const std::function<Program&(const std::string&)>& program, int unit);

    /// Those of `clusters` that may show when the chunk is drawn `shift` further on.
    ClusterSet sift(const Chunk& chunk, ClusterSet clusters, const Vec3& shift);
    bool may_show(const Box& box) const;

private:
    enum class Shows { not_at_all, perhaps, wholly };
    /// The farthest depth in each tile of the picture. Each level's tiles are twice as wide as the last's.
    struct Level {
        glm::ivec2 size{0};
        std::vector<float> depths;
    };

    Shows judge(const glm::vec3& min, const glm::vec3& max) const;
    bool is_behind(glm::ivec2 low, glm::ivec2 high, float depth) const;
    void reduce_levels();

    glm::mat4 clip_matrix_{1};
    glm::vec3 origin_{0};
    TargetState target_;
    glm::vec2 low_{0}, high_{0};  ///< Of the area.
    bool has_depth_ = false;
    int tile_shift_ = 0;
    size_t boxes_left_ = 0;
    std::vector<Level> levels_;
    Framebuffer framebuffer_;
    Renderbuffer tiles_;
    VertexArray no_vertices_;
};

/// Those of `clusters` that have a point within `distance` of `point`.
ClusterSet clusters_near(const Chunk& chunk, ClusterSet clusters, const Vec3& point, double distance);

}  // namespace trowel
