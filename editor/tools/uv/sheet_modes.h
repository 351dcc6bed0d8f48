#pragma once

#include "editor/tools/uv/open_hotspots.h"
#include "editor/tools/uv/uv_mode.h"

namespace trowel {

/// Shows one material's image with its hotspots. The canvas counts the image's pixels.
class SheetMode : public UvMode {
public:
    SheetMode(Workspace& workspace, const Shown& shown, OpenHotspots& open) : UvMode(workspace, shown), open_(open) {}

    TexelBox extent() const override { return {Vec2(0), open_.pixels()}; }
    std::optional<UvBackdrop> backdrop() const override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;

protected:
    /// Outlines and names the hotspot under the pointer, and returns it.
    std::optional<size_t> show_hovered(const Pointer& pointer, Overlay& overlay) const;

    OpenHotspots& open_;
};

/// A click lays a hotspot on the selected faces.
class TrimMode : public SheetMode {
public:
    using SheetMode::SheetMode;

    std::string notice() const override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    bool click(const Pointer& pointer) override;
};

/// Draws, moves and resizes hotspots.
class HotspotMode : public SheetMode {
public:
    using SheetMode::SheetMode;

    std::string notice() const override;
    void refresh() override;
    void draw(Overlay& overlay, const View& view, double pixel) const override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;
    bool click(const Pointer& pointer) override;
    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool back() override { return std::exchange(chosen_, {}).has_value(); }

    std::optional<Hotspot> chosen() const;
    /// Nothing deletes it.
    void change_chosen(const std::optional<Hotspot>& hotspot);

    double step = 8;  ///< Pixels that sides snap to.

private:
    std::optional<glm::ivec2> grip_at(const Pointer& pointer) const;
    void store(size_t index, const std::optional<Hotspot>& hotspot);

    Name material_;
    std::optional<size_t> chosen_;
};

}  // namespace trowel
