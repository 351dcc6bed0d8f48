#pragma once

// The weights of a terrain's four layers.

#include <set>

#include "engine/commands/round_brush.h"

namespace trowel {

constexpr int terrain_layer_count = 4;

/// The terrains that are selected or within selected objects, but not hidden or locked.
std::vector<NodeRef> selected_terrains(const Document& document);

/// The argument "layer", which counts from 1, as an index.
Result<int> terrain_layer_in(const Args& args);

/// The layers' shares at a point, which sum to 1.
glm::vec4 layer_weights(const Terrain& terrain, size_t point);

/// Makes the terrain have this layer, with `material` if it is new. Any that it lacks before that look like the first,
/// which is what their weight shows already.
void add_layers_up_to(Terrain& terrain, int layer, Name material);

struct LayerPaint {
    int layer = 1;
    double weight = 1;  ///< The share that the layer is taken towards. The others make up the rest.
    Name material;      ///< For a terrain that lacks the layer. If it is empty, such a terrain is left alone.
};

/// One stroke. Its functions say whether they reached a point.
class TerrainPainter {
public:
    /// `before` outlives it, and has to stay as it is.
    TerrainPainter(const Document& before, const LayerPaint& paint) : before_(before), paint_(paint) {}

    /// `amount` is how much of a whole change the brush's centre makes.
    bool dab(const RoundBrush& brush, const Vec3& center, double amount);
    bool blur(const RoundBrush& brush, const Vec3& center, double amount);
    /// All of the selected terrains that `mask` accepts.
    bool fill(const Mask& mask);
    /// The nodes that have changed since the last call.
    Edit take_edit();

private:
    struct Canvas {
        Terrain terrain;
        /// The bytes would round a gentle stroke's steps away.
        std::unordered_map<size_t, glm::vec4> exact;

        glm::vec4 weights(size_t point) const;
    };
    using Stroke = std::function<glm::vec4(const Canvas&, int i, int j, float amount)>;

    bool touch(const RoundBrush& brush, const Vec3& center, double amount, bool adds_layer, const Stroke& stroke);
    /// Null if it lacks the layer and cannot get it, or has no other layer to give way to.
    Canvas* canvas(NodeRef ref, bool adds_layer);
    glm::vec4 painted(glm::vec4 weights, float amount) const;
    void store(NodeRef ref, Terrain& terrain, size_t point, const glm::vec4& weights);

    const Document& before_;
    LayerPaint paint_;
    std::map<NodeRef, Canvas> canvases_;
    std::set<NodeRef> changed_;
};

}  // namespace trowel
