#include "engine/texturing/trims.h"

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/geometry/denoise.h"
#include "engine/texturing/adjacency.h"

namespace trowel {
namespace {

/// An edge is a face's end if it spans this much of its width.
constexpr double least_end_span = 0.7;
/// Enough of a band to tell which way it is longer.
constexpr size_t most_probed_faces = 256;
constexpr size_t usual_band_faces = 4;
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

/// The rectangle, turned so that the edge with this middle is its start and runs `down` it, if the edge is one of its
/// ends.
std::optional<FaceRectangle> entered_over(const FaceRectangle& rectangle, const Vec3& middle, const Vec3& down) {
    const Vec2 span = rectangle.flat(down) / glm::max(rectangle.box.size(), 1e-3);
    const Vec2 place = rectangle.flat(middle) - rectangle.box.center();
    const std::array widths{span.y, -span.x, -span.y, span.x}, ahead{place.x, place.y, -place.x, -place.y};
    std::optional<int> best;
    for (int quarters = 0; quarters < 4; ++quarters)
        if (widths[quarters] >= (best ? widths[*best] : least_end_span) && ahead[quarters] <= 0) best = quarters;
    return best ? std::optional(rectangle.turned(*best)) : std::nullopt;
}

/// What is known of a face while bands are sought.
struct Piece {
    FaceRectangle rectangle;
    Vec3 normal;
    size_t visit = 0;  ///< The number of the last trace that came over it.
    bool taken = false;
};

/// Covers one set of joined faces with bands, and touches no other's pieces.
class BandFinder {
public:
    BandFinder(std::span<const TexturedFace> faces, const Adjacency& adjacency, std::span<const uint32_t> set,
               std::span<Piece> pieces)
        : adjacency_(adjacency), set_(set), pieces_(pieces) {
        for (const uint32_t face : set) pieces[face] = {FaceRectangle::around(faces[face]), faces[face].normal()};
    }

    std::vector<Band> longest() {
        return cover([&](size_t face) {
            const FaceRectangle& way = pieces_[face].rectangle;
            Band level = trace(face, way, most_probed_faces), upright = trace(face, way.turned(3), most_probed_faces);
            const bool turns = upright.length_in_widths() > level.length_in_widths() * (1 + 1e-6);
            Band& longer = turns ? upright : level;
            return longer.links.size() <= most_probed_faces ? std::move(longer)
                                                            : trace(face, way.turned(turns ? 3 : 0), set_.size());
        });
    }

    std::vector<Band> across(const std::vector<Band>& bands) {
        std::vector<FaceRectangle> ways(set_.size());
        const auto way_of = [&](size_t face) -> auto& {
            return ways[std::ranges::lower_bound(set_, face) - set_.begin()];
        };
        for (const Band& band : bands)
            for (const Link& link : band.links) way_of(link.face) = link.rectangle.turned(3);
        return cover([&](size_t face) { return trace(face, way_of(face), set_.size()); });
    }

private:
    std::vector<Band> cover(const auto& band_from) {
        std::vector<Band> bands;
        for (const uint32_t face : set_) pieces_[face].taken = false;
        for (const uint32_t face : set_) {
            if (pieces_[face].taken) continue;
            bands.push_back(band_from(face));
            for (const Link& link : bands.back().links) pieces_[link.face].taken = true;
        }
        return bands;
    }

    Band trace(size_t face, const FaceRectangle& way, size_t most) {
        Band band;
        band.links.reserve(usual_band_faces);
        band.links.push_back(Link::whole(face, way));
        pieces_[face].visit = ++visit_;
        for (int end = 0; end < 2; ++end) {
            while (!band.closed && band.links.size() <= most && extend(band)) continue;
            band.reverse();
        }
        return band;
    }

    /// Goes on over the last face's end, onto the face that bends least from it, and of those the first.
    bool extend(Band& band) {
        Link& last = band.links.back();
        const Vec3 normal = pieces_[last.face].normal;
        const FaceRectangle& here = last.rectangle;
        const double middle_here = here.box.center().x, least_span = least_end_span * std::max(here.box.size().y, 1e-3);
        std::optional<Link> next;
        double straightest = -0.999, end = 0;
        for (const auto& [face, index] : adjacency_.of(last.face)) {
            const Piece& piece = pieces_[face];
            if (piece.taken) continue;
            // Most edges are ruled out by the side that they lie on.
            const Adjacency::Edge& edge = adjacency_.edges()[index];
            const auto [side_start, side_end] = adjacency_.side_of(edge);
            if (std::abs(glm::dot(side_end - side_start, here.down)) < least_span ||
                std::max(glm::dot(side_start, here.right), glm::dot(side_end, here.right)) <= middle_here)
                continue;
            const double straightness = glm::dot(normal, piece.normal);
            if (!(straightness > straightest || (next && straightness == straightest && face < next->face))) continue;
            const auto [from, to] = adjacency_.ends_of(edge);
            const Vec3 middle = (from + to) / 2.0;
            const double spanned = glm::dot(to - from, here.down);
            if (std::abs(spanned) < least_span || here.flat(middle).x <= middle_here) continue;
            const std::optional<FaceRectangle> way =
                entered_over(piece.rectangle, middle, spanned < 0 ? from - to : to - from);
            if (!way) continue;
            straightest = straightness;
            end = here.flat(middle).x;
            next = {face, *way, way->flat(middle).x, way->box.max.x};
        }
        if (!next) return false;
        Link& first = band.links.front();
        band.closed = next->face == first.face && glm::dot(next->rectangle.right, first.rectangle.right) > 0.5;
        if (!band.closed && pieces_[next->face].visit == visit_) return false;
        last.end = end;
        pieces_[next->face].visit = visit_;
        band.closed ? void(first.start = next->start) : band.links.push_back(*next);
        return true;
    }

    const Adjacency& adjacency_;
    std::span<const uint32_t> set_;
    std::span<Piece> pieces_;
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
    const Adjacency adjacency(faces);
    std::vector<Piece> pieces(faces.size());
    adjacency.for_each_set([&](std::span<const uint32_t> set) {
        BandFinder finder(faces, adjacency, set, pieces);
        std::vector<Band> bands = finder.longest();
        if (crosswise) bands = finder.across(bands);
        for (Band& band : bands) {
            stand_upright(band);
            lay_band(band, sheet, hotspot, *axis, laid);
        }
    });
    return laid;
}

}  // namespace trowel
