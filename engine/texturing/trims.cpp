#include "engine/texturing/trims.h"

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/geometry/denoise.h"
#include "engine/texturing/fit.h"

namespace trowel {
namespace {

/// An edge is a face's end if it spans this much of its width.
constexpr double least_end_span = 0.7;
/// Enough of a band to tell which way it is longer.
constexpr size_t most_probed_faces = 256;
constexpr double most_loop_stretch = 1.25;

/// One face of a band, which runs along its rectangle's `right`.
struct Link {
    size_t face = 0;
    FaceRectangle rectangle;
    double start = 0, end = 0;  ///< Where along it the faces before and after join.

    static Link whole(size_t face, const FaceRectangle& rectangle) {
        return {face, rectangle, rectangle.box.min.x, rectangle.box.max.x};
    }
    Link reversed() const { return {face, rectangle.turned(2), -end, -start}; }
    double length_in_widths() const { return (end - start) / std::max(rectangle.box.size().y, 1e-3); }
};

struct Band {
    std::vector<Link> links;
    bool closed = false;

    void reverse() {
        std::ranges::reverse(links);
        for (Link& link : links) link = link.reversed();
    }
    double length_in_widths() const {
        double sum = 0;
        for (const Link& link : links) sum += link.length_in_widths();
        return sum;
    }
};

class BandFinder {
public:
    explicit BandFinder(std::span<const TexturedFace> faces)
        : faces_(faces), rectangles_(faces.size()), joins_(faces.size()), visited_(faces.size()) {
        const Neighbours neighbours(faces);
        parallel_for(faces.size(), 256, [&](size_t face) {
            rectangles_[face] = FaceRectangle::around(faces[face]);
            joins_[face] = neighbours.of(face);
        });
    }

    std::vector<Band> longest() {
        return cover([&](size_t face) {
            const FaceRectangle level = rectangles_[face], upright = level.turned(3);
            const auto length = [&](const FaceRectangle& way) {
                return trace(face, way, most_probed_faces).length_in_widths();
            };
            return length(upright) > length(level) * (1 + 1e-6) ? upright : level;
        });
    }

    std::vector<Band> across(const std::vector<Band>& bands) {
        std::vector<FaceRectangle> ways(faces_.size());
        for (const Band& band : bands)
            for (const Link& link : band.links) ways[link.face] = link.rectangle.turned(3);
        return cover([&](size_t face) { return ways[face]; });
    }

private:
    std::vector<Band> cover(const auto& way_from) {
        std::vector<Band> bands;
        taken_.assign(faces_.size(), false);
        for (size_t face = 0; face < faces_.size(); ++face) {
            if (taken_[face]) continue;
            bands.push_back(trace(face, way_from(face), faces_.size()));
            for (const Link& link : bands.back().links) taken_[link.face] = true;
        }
        return bands;
    }

    Band trace(size_t face, const FaceRectangle& way, size_t most) {
        Band band{{Link::whole(face, way)}};
        visited_[face] = ++visit_;
        for (int end = 0; end < 2; ++end) {
            while (!band.closed && band.links.size() <= most && extend(band)) continue;
            band.reverse();
        }
        return band;
    }

    /// Goes on over the last face's end, onto the face that bends least from it.
    bool extend(Band& band) {
        Link& last = band.links.back();
        const Vec3 normal = faces_[last.face].normal();
        std::optional<Link> next;
        double straightest = -0.999, end = 0;
        for (const auto& [face, edge] : joins_[last.face]) {
            const Vec3 middle = (edge[0] + edge[1]) / 2.0;
            const auto span = [&edge = edge](const FaceRectangle& on) {
                return glm::dot(edge[1] - edge[0], on.down) / std::max(on.box.size().y, 1e-3);
            };
            const auto is_ahead = [&](const FaceRectangle& on) { return on.flat(middle).x > on.box.center().x; };
            const double spanned = span(last.rectangle), straightness = glm::dot(normal, faces_[face].normal());
            if (taken_[face] || straightness <= straightest || std::abs(spanned) < least_end_span ||
                !is_ahead(last.rectangle))
                continue;
            double widest = least_end_span;
            for (int quarters = 0; quarters < 4; ++quarters) {
                const FaceRectangle way = rectangles_[face].turned(quarters);
                const double width = spanned < 0 ? -span(way) : span(way);
                if (width < widest || is_ahead(way)) continue;
                widest = width;
                straightest = straightness;
                end = last.rectangle.flat(middle).x;
                next = {face, way, way.flat(middle).x, way.box.max.x};
            }
        }
        if (!next) return false;
        Link& first = band.links.front();
        band.closed = next->face == first.face && glm::dot(next->rectangle.right, first.rectangle.right) > 0.5;
        if (!band.closed && visited_[next->face] == visit_) return false;
        last.end = end;
        visited_[next->face] = visit_;
        band.closed ? void(first.start = next->start) : band.links.push_back(*next);
        return true;
    }

    std::span<const TexturedFace> faces_;
    std::vector<FaceRectangle> rectangles_;
    std::vector<std::vector<Neighbours::Join>> joins_;
    std::vector<bool> taken_;
    std::vector<size_t> visited_;  ///< By the trace with this number.
    size_t visit_ = 0;
};

/// Mouldings have a right way up.
void stand_upright(Band& band) {
    double lean = 0;
    for (const Link& link : band.links) lean += link.rectangle.down.y * (link.end - link.start);
    if (lean > 1e-6) band.reverse();
}

void lay_band(const Band& band, const HotspotSheet& sheet, size_t hotspot, int axis, std::vector<Projection>& out) {
    double texels = 0;
    for (const Link& link : band.links) {
        out[link.face] = sheet.laid(link.rectangle.turned(axis == 0 ? 0 : 3), hotspot, true);
        texels += (link.end - link.start) / out[link.face].scale[axis];
    }
    const double repeats = (sheet.on_image(Vec2(texels)) - sheet.on_image(Vec2(0)))[axis];
    double stretch = repeats / std::max(std::round(repeats), 1.0);
    if (!band.closed || stretch > most_loop_stretch || stretch < 1 / most_loop_stretch) stretch = 1;
    double reached = 0;
    for (const Link& link : band.links) {
        Projection& uv = out[link.face];
        uv.scale[axis] *= stretch;
        uv.offset[axis] = reached - link.start / uv.scale[axis];
        uv.offset = denoised(uv.offset);
        reached += (link.end - link.start) / uv.scale[axis];
    }
}

}  // namespace

std::vector<Projection> lay_trim(std::span<const TexturedFace> faces, const HotspotSheet& sheet, size_t hotspot,
                                 bool crosswise) {
    std::vector<Projection> laid(faces.size());
    const std::optional<int> axis = sheet.hotspots()[hotspot].strip_axis();
    if (!axis) {
        parallel_for(faces.size(), 256, [&](size_t face) {
            laid[face] = sheet.laid(FaceRectangle::around(faces[face]).turned(crosswise ? 3 : 0), hotspot, false);
        });
        return laid;
    }
    BandFinder finder(faces);
    std::vector<Band> bands = finder.longest();
    if (crosswise) bands = finder.across(bands);
    for (Band& band : bands) {
        stand_upright(band);
        lay_band(band, sheet, hotspot, *axis, laid);
    }
    return laid;
}

}  // namespace trowel
