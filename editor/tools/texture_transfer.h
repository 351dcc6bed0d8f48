#pragma once

#include "editor/tools/view_input.h"

namespace trowel {

/// With one face selected, Alt gives its texture to the faces that are clicked or crossed. It is the companion of every
/// tool.
class TextureTransfer : public Tool {
public:
    TextureTransfer(Workspace& workspace, ViewInput& input) : Tool(workspace), input_(input) {}

    std::unique_ptr<Drag> start_drag(const Pointer& press) override;
    bool click(const Pointer& pointer) override;
    bool double_click(const Pointer& pointer) override;
    bool right_click(const Pointer& pointer) override;
    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override;
    std::vector<Hint> gestures() const override;

private:
    /// The face under the pointer, if this is a gesture of ours. It may be the source.
    std::optional<FaceRef> target_of(const Pointer& pointer) const;
    /// The same, but not the source.
    std::optional<FaceRef> other_face(const Pointer& pointer) const;
    void give(std::span<const FaceRef> targets, Modifiers keys, size_t first = 0);

    ViewInput& input_;
    std::optional<uint64_t> clicked_state_;  ///< What the last click made of the map, if it changed it.
};

}  // namespace trowel
