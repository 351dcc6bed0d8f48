#include "editor/render/kept_picture.h"

#include "editor/render/gpu_geometry.h"

namespace trowel {
namespace {

PixelArea joined(const PixelArea& a, const PixelArea& b) {
    return a.empty() ? b : b.empty() ? a : PixelArea{glm::min(a.low, b.low), glm::max(a.high, b.high)};
}

PixelArea moved_within(const PixelArea& area, glm::ivec2 by, glm::ivec2 size) {
    return {glm::max(area.low + by, 0), glm::min(area.high + by, size)};
}

PixelArea area_of(const Box& box, const View& view, glm::ivec2 size) {
    constexpr double margin = 2;
    if (!may_see(view.volume(Vec2(-margin), view.size + margin), box)) return {};
    Vec2 low(infinity), high(-infinity);
    for (int corner = 0; corner < 8; ++corner) {
        const std::optional<Vec2> at = view.project(box.corner(corner));
        if (!at) return {{0, 0}, size};
        const Vec2 pixel = Vec2(at->x, view.size.y - at->y) * Vec2(size) / view.size;
        low = glm::min(low, pixel);
        high = glm::max(high, pixel);
    }
    return {glm::clamp(low - margin, Vec2(0), Vec2(size)), glm::clamp(high + margin + 1.0, Vec2(0), Vec2(size))};
}

void copy_area(GLuint from, const PixelArea& source, GLuint to, const PixelArea& place) {
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(source.low.x, source.low.y, source.high.x, source.high.y, place.low.x, place.low.y, place.high.x,
                      place.high.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace

std::optional<glm::ivec2> KeptPicture::offset_for(const Key& key, glm::ivec2 size) const {
    if (!key_ || size != size_) return std::nullopt;
    const View& view = key.picture.view;
    Key panned = *key_;
    const Vec3 by = std::exchange(panned.picture.view.camera.center, view.camera.center) - view.camera.center;
    if (panned != key) return std::nullopt;
    if (view.is_3d()) return glm::ivec2(0);
    const Vec2 pixels =
        Vec2(glm::dot(by, view.right()), glm::dot(by, view.up())) * view.camera.zoom * Vec2(size) / view.size;
    if (glm::distance(pixels, glm::round(pixels)) > 1e-3 ||
        glm::any(glm::greaterThan(glm::abs(pixels), Vec2(size) / 2.0)))
        return std::nullopt;
    return glm::round(pixels);
}

DrawCounts KeptPicture::update(const Key& key, const Chunks& chunks, size_t dear, const Draw& draw) {
    const TargetState target = TargetState::now();
    const PixelArea whole{{0, 0}, target.size};
    const std::optional<Box> touched = chunks.geometry().touched().since(std::exchange(revision_, chunks.revision()));
    const std::optional<glm::ivec2> offset = touched ? offset_for(key, target.size) : std::nullopt;
    PixelArea outdated = whole;
    if (offset) {
        rough_ = moved_within(rough_, *offset, target.size);
        outdated = joined(area_of(*touched, key.picture.view, target.size), target.samples > 0 ? rough_ : PixelArea());
    }
    if (outdated == whole || target.samples > 0) rough_ = {};
    key_ = key;
    DrawCounts counts;
    if (outdated != whole) {
        counts = patch(target, *offset, outdated, draw);
    } else if (counts = draw(whole); counts.triangles + counts.lines < dear) {
        key_.reset();
    } else {
        if (std::exchange(size_, target.size) != target.size) allocate();
        if (target.samples == 0) rough_ = whole;
        copy_area(target.framebuffer, whole, framebuffer_.id(), whole);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    return counts;
}

DrawCounts KeptPicture::patch(const TargetState& target, glm::ivec2 offset, const PixelArea& outdated,
                              const Draw& draw) {
    const PixelArea whole{{0, 0}, size_}, still = moved_within(whole, offset, size_);
    std::vector<PixelArea> areas = {outdated};
    if (still != whole) {
        copy_area(framebuffer_.id(), moved_within(still, -offset, size_), target.framebuffer, still);
        copy_area(target.framebuffer, still, framebuffer_.id(), still);
        for (const int axis : {0, 1}) {
            PixelArea& strip = areas.emplace_back(whole);
            offset[axis] > 0 ? strip.high[axis] = still.low[axis] : strip.low[axis] = still.high[axis];
        }
    }
    DrawCounts all{.calls = 1};
    for (const PixelArea& area : areas) {
        if (area.empty()) continue;
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        // With a rim that is not kept, since Mesa's software renderer gets the samples along a scissor's edge wrong.
        const DrawCounts counts = draw(moved_within({area.low - 2, area.high + 2}, {0, 0}, size_));
        all = {all.calls + counts.calls, all.triangles + counts.triangles, all.lines + counts.lines};
        copy_area(target.framebuffer, area, framebuffer_.id(), area);
        if (target.samples == 0) rough_ = joined(rough_, area);
    }
    copy_area(framebuffer_.id(), whole, target.framebuffer, whole);
    return all;
}

void KeptPicture::allocate() {
    glBindRenderbuffer(GL_RENDERBUFFER, color_.id());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size_.x, size_.y);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color_.id());
}

}  // namespace trowel
