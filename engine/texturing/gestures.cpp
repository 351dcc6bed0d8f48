#include "engine/texturing/gestures.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace trowel {
namespace {

/// Borders are left alone where tiles are so small on screen that they would leave no room between them.
constexpr double least_reaches_a_tile = 4;
constexpr double most_snapped_degrees = 4;
constexpr double most_shear_degrees = 85;
constexpr double most_scale_factor = 1000;
constexpr double most_texels = 1e6;

Vec2 nearest_tile_corner(const TextureSheet& sheet, const Vec2& texel) {
    return glm::round(texel / sheet.tile) * sheet.tile;
}

bool borders_stand_apart(const TextureSheet& sheet, const Vec2& reach, int axis) {
    return sheet.tile[axis] >= least_reaches_a_tile * reach[axis];
}

/// Of all the values offered, the closest to the one wanted, if it is close enough.
class Snap {
public:
    Snap(double wanted, double within) : wanted_(wanted), gap_(within) {}

    void offer(double value, std::initializer_list<Vec2> marks) {
        if (!(std::abs(value - wanted_) < gap_)) return;
        gap_ = std::abs(value - wanted_);
        value_ = value;
        marks_ = marks;
    }
    /// The value, or else the wanted one in multiples of `step`. Notes in `move` what it snapped to.
    double settle(double step, TextureMove& move) const {
        move.snapped_to.insert(move.snapped_to.end(), marks_.begin(), marks_.end());
        return value_.value_or(step > 0 ? snapped(wanted_, step) : wanted_);
    }

private:
    double wanted_, gap_;
    std::optional<double> value_;
    std::vector<Vec2> marks_;
};

void for_each_edge(const TextureSheet& sheet, const auto& visit) {
    for (const std::vector<Vec2>& outline : sheet.outlines)
        for (size_t k = 0; k < outline.size(); ++k) visit(outline[k], outline[(k + 1) % outline.size()]);
}

/// Counter-clockwise as the image is seen, where V runs down.
double degrees_of(const TextureSheet& sheet, const Vec2& way) {
    const Vec2 true_way = sheet.to_units * way;
    return glm::degrees(std::atan2(-true_way.y, true_way.x));
}

double tidy_number(double value) {
    return snapped(value, 0.001);
}

TextureMove slide(const TextureSheet& sheet, const TextureGrip& grip, const TexturePull& pull) {
    TextureMove move;
    const Vec2 wanted = pull.to - grip.at;
    const int longer = glm::length(sheet.to_units[0] * wanted.x) >= glm::length(sheet.to_units[1] * wanted.y) ? 0 : 1;
    Vec2 by = pull.typed.empty() ? Vec2(0) : typed_slide(pull.typed, pull.axis_lock);
    for (const int axis : {0, 1}) {
        if (pull.typed.empty() && axis == pull.axis_lock.value_or(pull.constrained ? longer : axis)) {
            Snap snap(wanted[axis], borders_stand_apart(sheet, pull.reach, axis) ? pull.reach[axis] : 0);
            for_each_edge(sheet, [&](const Vec2& corner, const Vec2&) {
                snap.offer((corner - nearest_tile_corner(sheet, corner - wanted))[axis], {corner});
            });
            by[axis] = snap.settle(pull.step[axis], move);
        }
    }
    move.map = TexelMap::move(-by);
    move.text = fmt::format("{:g}, {:g}", tidy_number(by.x), tidy_number(by.y));
    return move;
}

TextureMove turn(const TextureSheet& sheet, const TextureGrip& grip, const TexturePull& pull) {
    TextureMove move{.pivot = grip.pivot};
    const Vec2 arm = pull.to - grip.pivot;
    const double wanted = std::remainder(degrees_of(sheet, arm) - degrees_of(sheet, grip.at - grip.pivot), 360);
    if (!pull.typed.empty()) {
        move.degrees = std::fmod(pull.typed[0], 360);
    } else if (pull.constrained) {
        move.degrees = snapped(wanted, 15);
    } else {
        const double reach =
            glm::length(sheet.to_units * pull.reach) / std::max(glm::length(sheet.to_units * arm), 1e-9);
        Snap snap(wanted, std::min(glm::degrees(reach), most_snapped_degrees));
        for_each_edge(sheet, [&](const Vec2& from, const Vec2& to) {
            if (glm::distance(from, to) < 1e-6) return;
            for (const Vec2& axis : {Vec2(1, 0), Vec2(0, 1)}) {
                const double lined_up = degrees_of(sheet, to - from) - degrees_of(sheet, axis);
                snap.offer(wanted + std::remainder(lined_up - wanted, 180), {from, to});
            }
        });
        move.degrees = std::round(snap.settle(pull.step == Vec2(0) ? 0 : 1, move) * 1e9) / 1e9 + 0.0;
    }
    move.map = turn_about(grip.pivot, move.degrees, sheet.to_units);
    move.text = fmt::format("{:g}°", tidy_number(move.degrees));
    return move;
}

TextureMove scale(const TextureSheet& sheet, const TextureGrip& grip, const TexturePull& pull) {
    TextureMove move{.pivot = grip.pivot};
    const Vec2 arm = grip.border - grip.pivot, wanted = grip.border + pull.to - grip.at;
    // Scaled alike, both ways follow the border that has been pulled farther.
    const Vec2 pulled = glm::mix(Vec2(-1), glm::abs((wanted - grip.border) / arm), grip.held);
    const int leading = pulled.x >= pulled.y ? 0 : 1;
    Vec2 factor(1);
    for (const int axis : {0, 1}) {
        if (!grip.held[axis] || (pull.constrained && axis != leading)) continue;
        if (!pull.typed.empty()) {
            factor[axis] = typed_factor(pull.typed[std::min<size_t>(grip.held.x ? axis : 0, pull.typed.size() - 1)]);
        } else {
            Snap snap(wanted[axis], pull.reach[axis]);
            for_each_edge(sheet, [&](const Vec2& corner, const Vec2&) { snap.offer(corner[axis], {corner}); });
            // Dragging past the pivot would mirror it by accident.
            factor[axis] = std::clamp((snap.settle(pull.step[axis], move) - grip.pivot[axis]) / arm[axis], 0.01,
                                      most_scale_factor);
        }
    }
    if (pull.constrained) factor = Vec2(factor[leading]);
    move.map = TexelMap::stretch(grip.pivot, 1.0 / factor);
    move.text = fmt::format("{:g} × {:g}", tidy_number(factor.x), tidy_number(factor.y));
    return move;
}

/// The held border slides along itself, which tilts those that cross it.
TextureMove shear(const TextureSheet& sheet, const TextureGrip& grip, const TexturePull& pull) {
    TextureMove move{.pivot = grip.pivot};
    const int across = grip.held.x ? 0 : 1, along = 1 - across;
    const double arm = (grip.border - grip.pivot)[across];
    const double proportion = glm::length(sheet.to_units[along]) / glm::length(sheet.to_units[across]);
    double slope = 0;
    if (!pull.typed.empty()) {
        slope = std::tan(glm::radians(std::clamp(pull.typed[0], -most_shear_degrees, most_shear_degrees))) / proportion;
    } else {
        Snap snap((pull.to - grip.at)[along], pull.reach[along]);
        for_each_edge(sheet, [&](const Vec2& from, const Vec2& to) {
            if (const Vec2 edge = to - from; std::abs(edge[across]) > 1e-6)
                snap.offer(edge[along] / edge[across] * arm, {from, to});
        });
        const double steepest = std::tan(glm::radians(most_shear_degrees)) / proportion;
        slope = std::clamp(snap.settle(pull.step[along], move) / arm, -steepest, steepest);
    }
    Mat2 linear(1);
    linear[across][along] = -slope;
    move.map = TexelMap::about(grip.pivot, linear);
    move.text = fmt::format("{:g}°", snapped(glm::degrees(std::atan(slope * proportion)), 0.1));
    return move;
}

}  // namespace

Vec2 typed_slide(std::span<const double> typed, std::optional<int> axis_lock) {
    Vec2 by(0);
    by[axis_lock.value_or(0)] = typed[0];
    if (!axis_lock && typed.size() > 1) by.y = typed[1];
    return glm::clamp(by, -most_texels, most_texels);
}

double typed_factor(double typed) {
    return typed == 0 ? 1 : std::copysign(std::clamp(std::abs(typed), 1 / most_scale_factor, most_scale_factor), typed);
}

TextureSheet TextureSheet::of(const TexturedFace& held) {
    return {held.tile, texels_to_units(held.projection()), {held.texels()}};
}

TextureGrip grip_texture(const TextureSheet& sheet, const Vec2& at, const Vec2& pivot, const Vec2& reach, bool turns,
                         bool shears) {
    TextureGrip grip{.at = at, .pivot = pivot, .border = nearest_tile_corner(sheet, at)};
    if (turns) {
        grip.gesture = TextureGesture::turn;
        return grip;
    }
    const Vec2 off = glm::abs(at - grip.border) / reach;
    // A border through the pivot has no leverage.
    for (const int axis : {0, 1})
        grip.held[axis] = off[axis] <= 1 && borders_stand_apart(sheet, reach, axis) &&
                          std::abs(grip.border[axis] - pivot[axis]) > reach[axis];
    if (!glm::any(grip.held)) return grip;
    grip.gesture = shears ? TextureGesture::shear : TextureGesture::scale;
    if (shears && glm::all(grip.held)) grip.held[off.x <= off.y ? 1 : 0] = false;
    return grip;
}

TextureMove drag_texture(const TextureSheet& sheet, const TextureGrip& grip, const TexturePull& pull) {
    switch (grip.gesture) {
        case TextureGesture::turn: return turn(sheet, grip, pull);
        case TextureGesture::scale: return scale(sheet, grip, pull);
        case TextureGesture::shear: return shear(sheet, grip, pull);
        default: return slide(sheet, grip, pull);
    }
}

Vec2 snapped_pivot(const TextureSheet& sheet, const Vec2& at, const Vec2& reach) {
    Vec2 best = at;
    double nearest = 1;
    const auto offer = [&](const Vec2& point) {
        const double distance = glm::length((point - at) / reach);
        if (!(distance < nearest)) return;
        nearest = distance;
        best = point;
    };
    for_each_edge(sheet, [&](const Vec2& from, const Vec2& to) {
        offer(from);
        offer((from + to) / 2.0);
    });
    for (const std::vector<Vec2>& outline : sheet.outlines) {
        TexelBox box;
        for (const Vec2& corner : outline) box.add(corner);
        offer(box.center());
    }
    offer(nearest_tile_corner(sheet, at));
    return best;
}

}  // namespace trowel
