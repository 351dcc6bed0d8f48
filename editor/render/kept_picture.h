#pragma once

#include "editor/render/sieve.h"
#include "editor/render/view_renderer.h"

namespace trowel {

/// A copy of the last picture of one kind of view, if that was dear. The next draws only what an edit has touched or a
/// pan has uncovered.
class KeptPicture {
public:
    /// All that a picture depends on besides the nodes.
    struct Key {
        Picture picture;
        std::array<uint64_t, 3> states;
        std::vector<std::pair<Name, Vec2>> texture_sizes;

        bool operator==(const Key&) const = default;
    };

    using Draw = std::function<DrawCounts(const PixelArea&)>;

    /// Fills the RenderTarget that has begun, from the copy where that still holds and with `draw` elsewhere. The
    /// picture is kept in turn if drawing all of it takes `dear` triangles and lines.
    DrawCounts update(const Key& key, const Chunks& chunks, size_t dear, const Draw& draw);

private:
    /// By how many pixels the kept picture lies further on now. Nothing if it is of no use.
    std::optional<glm::ivec2> offset_for(const Key& key, glm::ivec2 size) const;
    DrawCounts patch(const TargetState& target, glm::ivec2 offset, const PixelArea& outdated, const Draw& draw);
    void allocate();

    std::optional<Key> key_;
    uint64_t revision_ = 0;
    glm::ivec2 size_{0};
    PixelArea rough_;  ///< What was drawn without anti-aliasing.
    Framebuffer framebuffer_;
    Renderbuffer color_;
};

}  // namespace trowel
