#pragma once

#include "editor/tools/tool.h"
#include "engine/commands/materials.h"

namespace trowel {

/// The face that can be picked under the pointer.
std::optional<FaceRef> face_under(const Workspace& workspace, const Pointer& pointer);
std::vector<Vec3> corners_of(const Map& map, FaceRef face);

/// Slides, turns, scales and shears textures on the faces themselves.
class TextureTool : public Tool {
public:
    using Tool::Tool;

    void refresh() override;
    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    bool double_click(const Pointer& pointer) override;
    bool right_click(const Pointer& pointer) override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;

    /// Whether a press there would take hold of a tile's border.
    bool holds_border(const Pointer& pointer) const;

private:
    struct Hold;

    /// What a press would take hold of.
    std::optional<Hold> find_hold(const Pointer& pointer) const;
    bool on_pivot(const Pointer& pointer) const;

    std::optional<TileSizes> tiles_{document()};
    std::pair<uint64_t, uint64_t> sized_at_;  ///< The map's state and surroundings when `tiles_` was made.
};

}  // namespace trowel
