#include "engine/light/atlas.h"

#include <fmt/format.h>
#include <stb/stb_rect_pack.h>

#include "engine/core/text.h"
#include "engine/formats/gtm/derived.h"

namespace trowel::baking {
namespace {

/// So that wider filters than the bilinear one do not reach another chart.
constexpr int chart_border = 1;
/// A face of up to this many texels across gets finer ones where something thin parts it, by a factor of up to:
constexpr double narrow_texels = 4, most_refinement = 8;

/// A face's extent along two axes in its plane.
struct Footprint {
    std::array<Vec3, 2> axes;
    Vec2 low{infinity}, high{-infinity};
    bool on_lattice = false;
    Vec2 thinnest{infinity};  ///< Of the solids that part it along each axis.
};

/// Flat brush faces of one plane put their texels at the same places, so that light runs on across them. Any other face
/// has texels along its edges, where its neighbours have theirs.
Footprint footprint_of(const LitFace& face) {
    Footprint print{.on_lattice = face.flat && face.node->kind() == NodeKind::brush};
    Vec3 across = std::abs(face.normal.y) > 0.999 ? unit_axis(0) : glm::cross(unit_axis(up_axis), face.normal);
    if (!print.on_lattice) {
        double longest = 1e-12;
        for (size_t k = 0; k < face.outline.size(); ++k) {
            const Vec3 edge = glm::cross(face.normal, face.outline[(k + 1) % face.outline.size()] - face.outline[k]);
            // A triangle's longest edge is often the diagonal of a square, so an early one is preferred.
            if (glm::length(edge) < 1.5 * longest) continue;
            longest = glm::length(edge);
            across = edge;
        }
    }
    const Vec3 along = glm::normalize(glm::cross(face.normal, across));
    print.axes = {glm::cross(along, face.normal), along};
    for (const Vec3& corner : face.outline) {
        const Vec2 at(glm::dot(corner, print.axes[0]), glm::dot(corner, print.axes[1]));
        print.low = glm::min(print.low, at);
        print.high = glm::max(print.high, at);
    }
    return print;
}

/// A narrow face that a pane or a door parts, such as the side of a window, would be as dark outside as inside.
void find_partitions(const Stage& stage, const LitFace& face, double texel, Footprint& print) {
    const Vec2 size = print.high - print.low, middle = (print.low + print.high) / 2.0;
    const Vec3 center = print.axes[0] * middle.x + print.axes[1] * middle.y - stage.middle +
                        face.normal * (glm::dot(face.normal, face.outline[0]) + 5 * solid_skin);
    for (int axis = 0; axis < 2; ++axis) {
        if (!face.flat || size[axis] > narrow_texels * texel) continue;
        const Vec3 half = print.axes[axis] * (size[axis] / 2);
        const Box reach{center - glm::abs(half), center + glm::abs(half)};
        stage.solid_tree.search(
            [&](const Box& box) { return box.touches(reach); },
            [&](uint32_t solid) {
                const vec2 stretch = stretch_inside(stage.solids[solid], center - half, center + half);
                if (stretch.x > 0 && stretch.x < stretch.y && stretch.y < 1)
                    print.thinnest[axis] = std::min(print.thinnest[axis], (stretch.y - stretch.x) * size[axis]);
            });
    }
}

struct Spacing {
    Vec2 first, step, count;
};

Spacing spacing_of(const Footprint& print, double wanted) {
    const Vec2 size = glm::max(print.high - print.low, 1e-3);
    Vec2 texel(wanted);
    for (int axis = 0; axis < 2; ++axis)
        while (texel[axis] > print.thinnest[axis] / 2 && texel[axis] > wanted / most_refinement) texel[axis] /= 2;
    if (!print.on_lattice || std::max(size.x, size.y) < wanted / 2) {
        const Vec2 cells = glm::max(glm::round(size / texel), 1.0);
        return {print.low, size / cells, cells + 1.0};
    }
    const Vec2 first = glm::floor(print.low / texel + 1e-4);
    return {first * texel, texel, glm::max(glm::ceil(print.high / texel - 1e-4) - first, 1.0) + 1.0};
}

/// The size of the atlas that holds them, however high.
glm::ivec2 pack_charts(std::vector<stbrp_rect>& rects, int width) {
    stbrp_context packer;
    std::vector<stbrp_node> skyline(width);
    constexpr int any_height = 1 << 29;
    stbrp_init_target(&packer, width, any_height, skyline.data(), width);
    stbrp_pack_rects(&packer, rects.data(), static_cast<int>(rects.size()));
    glm::ivec2 size(0);
    for (const stbrp_rect& rect : rects) size = glm::max(size, glm::ivec2(rect.x + rect.w, rect.y + rect.h));
    return size;
}

void add_chart(Atlas& atlas, const Stage& stage, const LitFace& face, const Footprint& print, const stbrp_rect& rect) {
    const Spacing spacing = spacing_of(print, atlas.layout.texel_size * face.texel_scale);
    const Vec3 origin = print.axes[0] * spacing.first.x + print.axes[1] * spacing.first.y +
                        face.normal * glm::dot(face.normal, face.outline[0]);
    ChartGrid grid{.first = glm::ivec2(rect.x, rect.y) + chart_border,
                   .count = spacing.count,
                   .phase = glm::ivec2(glm::mod(glm::round(spacing.first / spacing.step), 8.0)) & 7,
                   .origin = origin - stage.middle};
    std::array<glm::vec4, 2> rows{};
    for (int k = 0; k < 2; ++k) {
        grid.steps[k] = print.axes[k] * spacing.step[k];
        grid.rates[k] = print.axes[k] / spacing.step[k];
        // The offset is taken after rounding, which far from the origin would otherwise shift the chart.
        const vec3 rate = print.axes[k] / (spacing.step[k] * atlas.layout.size[k]);
        rows[k] = glm::vec4(rate, (grid.first[k] + 0.5) / atlas.layout.size[k] - glm::dot(Vec3(rate), origin));
    }
    atlas.grids.push_back(grid);
    atlas.layout.charts.push_back({face.node->id, face.part, rows[0], rows[1]});
}

}  // namespace

Result<Atlas> make_atlas(const Stage& stage, double texel_size, Pace& pace) {
    const size_t count = stage.lit.size();
    std::vector<Footprint> prints(count);
    pace.each(count, 1024, 0, [&](size_t k) {
        prints[k] = footprint_of(stage.lit[k]);
        find_partitions(stage, stage.lit[k], texel_size * stage.lit[k].texel_scale, prints[k]);
    });

    Atlas atlas;
    std::vector<stbrp_rect> rects(count);
    constexpr double room = double{largest_atlas} * largest_atlas, smallest_side = 2 + 2 * chart_border;
    while (true) {
        pace.check();
        double area = 0, longest = 0, widest = 0;
        for (size_t k = 0; k < count; ++k) {
            const Vec2 size = spacing_of(prints[k], texel_size * stage.lit[k].texel_scale).count + 2.0 * chart_border;
            area += size.x * size.y;
            widest = std::max(widest, size.x);
            longest = std::max({longest, size.x, size.y});
            rects[k].w = static_cast<int>(std::min(size.x, room));
            rects[k].h = static_cast<int>(std::min(size.y, room));
        }
        double excess = std::max(std::sqrt(area / room), longest / largest_atlas);
        if (excess <= 1) {
            atlas.layout.size =
                pack_charts(rects, static_cast<int>(std::clamp(std::sqrt(area) * 1.05, widest, double{largest_atlas})));
            if (atlas.layout.size.y <= largest_atlas) break;
            excess = std::sqrt(atlas.layout.size.y / double{largest_atlas});
        }
        if (longest <= smallest_side)
            return Error{
                fmt::format("{} are more than a light map holds. Turn off Bake for some of their materials, or "
                            "make props of the finest meshes",
                            counted(count, "face"))};
        texel_size = std::ceil(texel_size * std::max(excess, 1.05));
    }
    atlas.layout.texel_size = texel_size;

    std::vector<const Node*> nodes;
    for (size_t k = 0; k < count; ++k) {
        add_chart(atlas, stage, stage.lit[k], prints[k], rects[k]);
        if (nodes.empty() || nodes.back() != stage.lit[k].node.get()) nodes.push_back(stage.lit[k].node.get());
    }
    atlas.layout.nodes.resize(nodes.size());
    pace.each(nodes.size(), 256, 0,
              [&](size_t k) { atlas.layout.nodes[k] = {nodes[k]->id, gtm::fingerprint(*nodes[k])}; });
    return atlas;
}

}  // namespace trowel::baking
