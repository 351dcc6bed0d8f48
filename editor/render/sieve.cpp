#include "editor/render/sieve.h"

#include <fmt/format.h>

#include <algorithm>

namespace trowel {
namespace {

constexpr int most_tiles = 48000;
/// Past this many in a picture, chunks are judged whole. Only a view over a whole large map gets there.
constexpr size_t most_judged_boxes = 12000;
/// Lines and samples lie up to a pixel from where a box ends.
constexpr float pixel_margin = 1;
/// Sixteen steps of the depth buffer, for rounding here and on the GPU, and for the offset of decals.
constexpr float depth_margin = 0x1p-20f;

}  // namespace

TargetState TargetState::now() {
    TargetState state;
    GLint viewport[4] = {};
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state.framebuffer);
    glGetIntegerv(GL_SAMPLES, &state.samples);
    glGetIntegerv(GL_VIEWPORT, viewport);
    state.size = {viewport[2], viewport[3]};
    return state;
}

void Sieve::begin(const View& view, const PixelArea& area) {
    clip_matrix_ = view.clip_matrix();
    origin_ = view.origin();
    target_ = TargetState::now();
    low_ = area.low;
    high_ = area.high;
    has_depth_ = false;
    boxes_left_ = most_judged_boxes;
}

void Sieve::read_depth(const std::function<Program&(const std::string&)>& program, int unit) {
    const auto [picture, samples, pixels] = target_;
    GLint depth = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &depth);
    for (tile_shift_ = 1; (pixels.x >> tile_shift_) * (pixels.y >> tile_shift_) > most_tiles;) ++tile_shift_;
    const glm::ivec2 tiles = ((pixels - 1) >> tile_shift_) + 1;

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    if (levels_.empty() || levels_[0].size != tiles) {
        levels_.clear();
        for (glm::ivec2 size = tiles; levels_.empty() || levels_.back().depths.size() > 1; size = (size + 1) / 2)
            levels_.push_back({size, std::vector<float>(size_t{1} * size.x * size.y)});
        glBindRenderbuffer(GL_RENDERBUFFER, tiles_.id());
        glRenderbufferStorage(GL_RENDERBUFFER, GL_R32F, tiles.x, tiles.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, tiles_.id());
    }
    Program& shader = program(fmt::format("#define TILE {}\n#define SAMPLES {}\n", 1 << tile_shift_, samples));
    shader.use();
    shader.set("depths", unit);
    const GLenum kind = samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, depth);
    glViewport(0, 0, tiles.x, tiles.y);
    glDisable(GL_CULL_FACE);
    glDisable(GL_SCISSOR_TEST);
    glBindVertexArray(no_vertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, tiles.x, tiles.y, GL_RED, GL_FLOAT, levels_[0].depths.data());
    glBindTexture(kind, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, picture);
    glViewport(0, 0, pixels.x, pixels.y);
    glEnable(GL_SCISSOR_TEST);
    reduce_levels();
    if (!std::exchange(has_depth_, true)) boxes_left_ = most_judged_boxes;
}

void Sieve::reduce_levels() {
    for (size_t k = 1; k < levels_.size(); ++k) {
        const Level& fine = levels_[k - 1];
        float* coarse = levels_[k].depths.data();
        for (int y = 0; y < fine.size.y; y += 2) {
            const float* low = &fine.depths[y * fine.size.x];
            const float* high = y + 1 < fine.size.y ? low + fine.size.x : low;
            for (int x = 0; x < fine.size.x; x += 2) {
                const int next = std::min(x + 1, fine.size.x - 1);
                *coarse++ = std::max(std::max(low[x], low[next]), std::max(high[x], high[next]));
            }
        }
    }
}

bool Sieve::is_behind(glm::ivec2 low, glm::ivec2 high, float depth) const {
    size_t k = 0;
    for (low >>= tile_shift_, high >>= tile_shift_; (high.x - low.x + 1) * (high.y - low.y + 1) > 48; ++k) {
        low >>= 1;
        high >>= 1;
    }
    const Level& level = levels_[k];
    // From the top, which is where things show over what is before them.
    for (int y = high.y; y >= low.y; --y)
        for (int x = low.x; x <= high.x; ++x)
            if (level.depths[y * level.size.x + x] >= depth) return false;
    return true;
}

Sieve::Shows Sieve::judge(const glm::vec3& min, const glm::vec3& max) const {
    if (min.x > max.x) return Shows::not_at_all;
    // With the same roundings as in place.glsl, which keep a vertex inside its box however far from the origin.
    const glm::vec3 from = min - origin_, to = max - origin_;
    const std::array along_x = {clip_matrix_[0] * from.x, clip_matrix_[0] * to.x},
                     along_y = {clip_matrix_[1] * from.y, clip_matrix_[1] * to.y},
                     along_z = {clip_matrix_[2] * from.z + clip_matrix_[3], clip_matrix_[2] * to.z + clip_matrix_[3]};
    glm::vec3 low(std::numeric_limits<float>::max()), high = -low;
    int too_near = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec4 at = along_x[corner & 1] + along_y[corner >> 1 & 1] + along_z[corner >> 2];
        too_near += !(at.w > 0.5f);
        const glm::vec3 seen = glm::vec3(at) * (0.5f / at.w);
        low = glm::min(low, seen);
        high = glm::max(high, seen);
    }
    if (too_near > 0) return too_near == 8 ? Shows::not_at_all : Shows::perhaps;
    const glm::vec2 size = target_.size, first = (glm::vec2(low) + 0.5f) * size - pixel_margin,
                    last = (glm::vec2(high) + 0.5f) * size + pixel_margin;
    if (last.x < low_.x || last.y < low_.y || first.x >= high_.x || first.y >= high_.y) return Shows::not_at_all;
    if (!has_depth_)
        return first.x > low_.x && first.y > low_.y && last.x < high_.x && last.y < high_.y ? Shows::wholly
                                                                                            : Shows::perhaps;
    // In this order, what is no number becomes the area's edge.
    const glm::ivec2 start(std::max(low_.x, first.x), std::max(low_.y, first.y)),
        end(std::min(high_.x - 1, last.x), std::min(high_.y - 1, last.y));
    return is_behind(start, end, low.z + 0.5f - depth_margin) ? Shows::not_at_all : Shows::perhaps;
}

bool Sieve::may_show(const Box& box) const {
    // Instances are placed in single precision.
    const Box safe = box.grown(1e-6 * (glm::length(box.min) + glm::length(box.max)));
    return judge(safe.min, safe.max) != Shows::not_at_all;
}

ClusterSet Sieve::sift(const Chunk& chunk, ClusterSet clusters, const Vec3& shift) {
    const std::vector<Branch>& tree = chunk.layout.tree;
    const glm::vec3 by = shift + chunk.slid;
    for (uint32_t at = 0; at < tree.size();) {
        const Branch& branch = tree[at];
        const Shows shows = branch.clusters & clusters ? judge(branch.min + by, branch.max + by) : Shows::not_at_all;
        if (shows == Shows::not_at_all) clusters &= ~branch.clusters;
        boxes_left_ -= boxes_left_ > 0;
        at = shows == Shows::perhaps && boxes_left_ > 0 ? at + 1 : branch.end;
    }
    return clusters;
}

ClusterSet clusters_near(const Chunk& chunk, ClusterSet clusters, const Vec3& point, double distance) {
    const std::vector<Branch>& tree = chunk.layout.tree;
    const glm::vec3 own = point - chunk.slid;
    for (uint32_t at = 0; at < tree.size();) {
        const Branch& branch = tree[at];
        const bool is_near =
            (branch.clusters & clusters) && glm::distance(glm::clamp(own, branch.min, branch.max), own) <= distance;
        if (!is_near) clusters &= ~branch.clusters;
        at = is_near ? at + 1 : branch.end;
    }
    return clusters;
}

}  // namespace trowel
