#pragma once

#include "editor/tools/tool.h"
#include "engine/commands/decals.h"

namespace trowel {

/// Where a new decal would lie.
struct DecalSite {
    DecalFrame frame;
    NodeRef wall = root;
};

/// On the surface under the pointer and on the grid, for a material with this many texels a repeat.
std::optional<DecalSite> decal_site(const Workspace& workspace, const Pointer& pointer, const Vec2& tile);

/// Places decals, and slides, turns and sizes the selected one on its wall.
class DecalTool : public Tool {
public:
    DecalTool(Workspace& workspace, std::function<Vec2(Name)> tile_of)
        : Tool(workspace), tile_of_(std::move(tile_of)) {}

    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    bool shows_sizes() const override { return false; }
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;

private:
    /// Where a click would add one.
    std::optional<DecalSite> site_for(const Pointer& pointer) const;

    std::function<Vec2(Name)> tile_of_;
};

}  // namespace trowel
