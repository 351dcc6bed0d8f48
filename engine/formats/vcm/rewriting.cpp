#include "engine/formats/vcm/rewriting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/matrix.hpp>

#include <algorithm>

#include "engine/core/byte_order_mark.h"
#include "engine/core/text.h"
#include "engine/formats/vcm/vcm.h"
#include "engine/geometry/transforms.h"

namespace trowel::vcm {
namespace {

/// Well above the noise of 32-bit numbers in the text, and well below a texel.
constexpr double tolerance = 1e-5;
/// A box keeps its corners when it turns only if that puts its origin within this many blocks.
constexpr double farthest_origin = 4;

template <glm::length_t Size>
bool same(const glm::vec<Size, double>& a, const glm::vec<Size, double>& b) {
    return glm::distance(a, b) < tolerance;
}

bool same(const Mat3& a, const Mat3& b) {
    return same(a[0], b[0]) && same(a[1], b[1]) && same(a[2], b[2]);
}

bool is_square(const Mat3& axes) {
    return same(glm::transpose(axes) * axes * 0.1, Mat3(0.1));
}

/// Leaves out an attribute that has come back to its default.
void set_optional(ElementText& text, std::string_view name, const Vec3& value, const Vec3& fallback) {
    if (same(ElementReader(text.element()).vector<3>(name, fallback), value)) return;
    same(value, fallback) ? text.erase(name) : set_vector(text, name, value);
}

void set_rotation(ElementText& text, const Mat3& rotation) {
    Vec3 degrees = degrees_from_rotation(rotation);
    for (int axis = 0; axis < 3; ++axis) {
        const double round = snapped(degrees[axis], 0.5);
        degrees[axis] = std::abs(degrees[axis] - round) < 1e-3 ? round : snapped(degrees[axis], 1e-5);
    }
    degrees == Vec3(0) ? text.erase("rotate") : set_vector(text, "rotate", degrees);
}

BoxShape box_of(const ElementText& text, Convention convention) {
    return ElementReader(text.element(), convention).box();
}

std::string side_names(std::span<const int> sides, Convention convention) {
    std::string names;
    for (const int side : sides) (names += names.empty() ? "" : ",") += sides_in(convention)[side].name;
    return names;
}

std::vector<int> sides_of_part(const Element& part, Convention convention) {
    return part.name == "part" ? listed_sides(part.find("tags"), convention) : std::vector<int>();
}

/// The part that has the last word on this side and names no other, which is added if there is none.
size_t own_part(ElementText& box, Convention convention, int side) {
    for (size_t child = box.element().children.size(); child-- > 0;) {
        const std::vector<int> listed = sides_of_part(box.element(child), convention);
        if (listed == std::vector{side}) return child;
        if (std::ranges::count(listed, side) > 0) break;
    }
    const size_t child = box.add_child("part");
    box.set("tags", sides_in(convention)[side].name, Form::list, child);
    return child;
}

/// Takes these attributes from a part, and the part itself if that leaves it saying nothing.
void erase_from_part(ElementText& box, size_t child, std::initializer_list<std::string_view> names) {
    const size_t before = box.element(child).attributes.size();
    for (const std::string_view name : names) box.erase(name, child);
    const Element& part = box.element(child);
    if (before > 1 && part.attributes.size() == 1 && part.children.empty()) box.erase_child(child);
}

void make_automatic(ElementText& box, Convention convention, int side) {
    const std::string texture = box_of(box, convention).sides[side].texture;
    for (size_t child = box.element().children.size(); child-- > 0;) {
        const Element& part = box.element(child);
        std::vector<int> others = sides_of_part(part, convention);
        if (std::erase(others, side) == 0 || (!part.find("region") && !part.find("region-scale"))) continue;
        others.empty() ? erase_from_part(box, child, {"region", "region-scale"})
                       : box.set("tags", side_names(others, convention), Form::list, child);
    }
    set_texture(box, convention, side, texture);
}

void set_look(ElementText& box, Convention convention, int side, const SideLook& look) {
    set_deleted(box, convention, side, look.deleted);
    if (look.deleted) return;
    set_texture(box, convention, side, look.texture);
    set_region(box, convention, side, look.region);
}

/// The column of `now` that points most against its old direction.
int mirrored_axis(const Mat3& now, const Mat3& before) {
    const auto agreement = [&](int axis) { return glm::dot(now[axis], before[axis]); };
    return std::ranges::min({0, 1, 2}, {}, agreement);
}

/// The point nearest `near` about which `rotation` takes `from` to `to`, if there is one.
std::optional<Vec3> center_of_turn(const Mat3& rotation, const Vec3& from, const Vec3& to, const Vec3& near) {
    const Mat3 rest = Mat3(1) - rotation;
    const Vec3 across =
        std::ranges::max({glm::cross(rest[0], rest[1]), glm::cross(rest[1], rest[2]), glm::cross(rest[2], rest[0])}, {},
                         [](const Vec3& v) { return glm::length(v); });
    if (glm::length(across) < 1e-9) return std::nullopt;
    const Vec3 axis = glm::normalize(across);
    const Vec3 center =
        glm::inverse(rest + glm::outerProduct(axis, axis)) * (to - rotation * from + axis * glm::dot(axis, near));
    const bool fits = same(center + rotation * (from - center), to) && glm::distance(center, near) < farthest_origin;
    return fits ? std::optional(center) : std::nullopt;
}

Status reshape_box(ElementText& text, Convention convention, std::span<const Vec3> corners, bool mirrored) {
    const Error bent{"A box has to stay a box, with square corners."};
    const BoxShape old = box_of(text, convention);
    const Vec3 old_size = old.to - old.from;
    const Mat3 edges(corners[1] - corners[0], corners[2] - corners[0], corners[4] - corners[0]);
    for (int k = 0; k < 8; ++k)
        if (!same(corners[k], corners[0] + edges * Box{Vec3(0), Vec3(1)}.corner(k))) return bent;

    Vec3 size(0);
    Mat3 rotation = old.rotation;
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = std::copysign(glm::length(edges[axis]) / glm::length(old.rotation[axis]), old_size[axis]);
        if (std::abs(size[axis] - old_size[axis]) < tolerance / 10) size[axis] = old_size[axis];
        if (size[axis] != 0) rotation[axis] = edges[axis] / size[axis];
    }
    const bool turned = mirrored || !same(old.rotation * scaling(size), edges);
    for (int axis = 0; axis < 3 && turned; ++axis)
        if (size[axis] == 0)
            rotation[axis] = glm::cross(rotation[(axis + 1) % 3], rotation[(axis + 2) % 3]) * (mirrored ? -1.0 : 1.0);
    if (!turned) rotation = old.rotation;
    if (turned && !is_square(rotation)) return bent;

    const bool has_origin = text.element().find("origin") != nullptr;
    Vec3 first = corners[0], arm = has_origin ? old.origin - old.from : size / 2.0;  // From `from` to the origin.
    const int flipped = glm::determinant(rotation) < 0 && turned ? mirrored_axis(rotation, old.rotation) : -1;
    if (flipped >= 0) {
        rotation[flipped] *= -1;
        first = corners[1 << flipped];
        arm[flipped] = size[flipped] - arm[flipped];
    } else if (!turned && has_origin && size != old_size) {
        arm = glm::inverse(rotation) * (old.origin - first);
    } else if (turned && size == old_size) {
        if (const auto center = center_of_turn(rotation, old.from, first, old.origin)) arm = *center - old.from;
    }
    const Vec3 origin = first + rotation * arm, from = origin - arm;
    set_vector(text, "from", from);
    set_vector(text, "to", from + size);
    if (has_origin || !same(arm, size / 2.0)) set_vector(text, "origin", origin);
    if (turned && !same(rotation, old.rotation)) set_rotation(text, rotation);

    for (int side = 0; side < 6 && flipped >= 0; ++side) {
        SideLook look = old.sides[side / 2 == flipped ? side ^ 1 : side];
        const bool mirrors_v = side / 2 == flipped ? flipped == up_axis : sides_in(convention)[side].v_axis == flipped;
        look.region = scaled(look.region, mirrors_v ? Vec2(1, -1) : Vec2(-1, 1));
        set_look(text, convention, side, look);
    }
    return {};
}

void set_uvs(ElementText& tri, const std::array<Vec2, 4>& uvs) {
    tri.set_numbers("uv", std::array{uvs[0].x, uvs[0].y, uvs[1].x, uvs[1].y, uvs[2].x, uvs[2].y});
}

Status reshape_flat(ElementText& text, std::vector<Vec3> corners, bool mirrored) {
    ElementReader reader(text.element());
    std::array<Vec2, 4> uvs = reader.polygons({})[0].uvs;
    if (reader.text("cull-face") == "front") {
        std::swap(corners[1], corners.back());
        std::swap(uvs[1], uvs[corners.size() - 1]);
    }
    if (corners.size() == 3) {
        if (mirrored) {
            std::swap(corners[1], corners[2]);
            std::swap(uvs[1], uvs[2]);
        }
        for (size_t k = 0; k < 3; ++k) set_vector(text, std::array{"a", "b", "c"}[k], corners[k]);
        if (mirrored) set_uvs(text, uvs);
        return {};
    }
    if (!same(corners[0] + corners[2], corners[1] + corners[3])) return Error{"A rect has to stay a parallelogram."};
    const std::string flip = reader.text("flip");
    const int swap = flip == "h" ? 1 : flip == "v" ? 3 : 0;
    const Vec3 from = corners[1 ^ swap];
    set_vector(text, "from", from);
    set_vector(text, "right", corners[swap] - from);
    set_vector(text, "up", corners[2 ^ swap] - from);
    if (mirrored) swap == 0 ? text.set("flip", "h", Form::word) : text.erase("flip");
    return {};
}

/// The region that puts these UVs on the corners A, B, C and D, if one does.
std::optional<Region> region_for(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d) {
    return same(b, Vec2(c.x, a.y)) && same(d, Vec2(a.x, c.y)) ? std::optional(Region(a, c)) : std::nullopt;
}

class ElementMaker {
public:
    ElementMaker(const Layout& layout, Convention convention, const std::string& indent, bool automatic)
        : layout_(layout), convention_(convention), indent_(indent), automatic_(automatic) {}

    bool add_box(std::span<const Polygon> polygons) {
        if (polygons.size() != 6 || !std::ranges::all_of(polygons, [](const Polygon& one) { return one.count == 4; }))
            return false;
        const Mat3 axes = axes_along(polygons[0]);
        if (!is_square(axes)) return false;
        Box local;
        for (const Polygon& polygon : polygons)
            for (const Vec3& corner : polygon.corners) local.add(corner * axes);
        std::array<std::optional<Polygon>, 6> sides;
        for (const Polygon& polygon : polygons)
            for (size_t side = 0; side < 6; ++side)
                for (int start = 0; start < 4 && !sides[side]; ++start)
                    if (const Polygon turned = started_at(polygon, start); lies_on(turned, local, axes, side))
                        sides[side] = turned;
        if (!std::ranges::all_of(sides, [](const auto& side) { return side.has_value(); })) return false;

        ElementText box = ElementText::make("box", layout_, indent_);
        const Box placed = local.moved(axes * local.center() - local.center());
        set_vector(box, "from", placed.min);
        set_vector(box, "to", placed.max);
        set_rotation(box, axes);
        const auto uses = [&](const Polygon& one) {
            return std::ranges::count_if(
                polygons, [&](const Polygon& other) { return !other.deleted && other.texture == one.texture; });
        };
        const auto usual = std::ranges::max_element(polygons, {}, uses);
        if (uses(*usual) == 0) return true;
        if (!usual->texture.empty()) box.set("texture", usual->texture, Form::text);
        for (int side = 0; side < 6; ++side) {
            const auto& uvs = sides[side]->uvs;
            const std::optional<Region> region = region_for(uvs[0], uvs[1], uvs[2], uvs[3]);
            // No region can turn an image, but a rect can.
            const bool stands_apart = !automatic_ && !region;
            if (stands_apart) add_flat(*sides[side]);
            if (sides[side]->deleted || stands_apart) {
                set_deleted(box, convention_, side, true);
                continue;
            }
            if (!sides[side]->texture.empty()) set_texture(box, convention_, side, sides[side]->texture);
            if (!automatic_) set_region(box, convention_, side, region);
        }
        elements.insert(elements.begin(), std::move(box));
        return true;
    }

    void add_flat(const Polygon& polygon) {
        if (polygon.deleted) return;
        const auto& at = polygon.corners;
        for (int start = 0; start < 2 && polygon.count == 4 && same(at[0] + at[2], at[1] + at[3]); ++start) {
            const Polygon quad = started_at(polygon, start);
            const std::optional<Region> region = region_for(quad.uvs[0], quad.uvs[1], quad.uvs[2], quad.uvs[3]);
            if (!region && !automatic_) continue;
            ElementText& rect = elements.emplace_back(ElementText::make("rect", layout_, indent_));
            set_vector(rect, "from", quad.corners[1]);
            set_vector(rect, "right", quad.corners[0] - quad.corners[1]);
            set_vector(rect, "up", quad.corners[2] - quad.corners[1]);
            if (!polygon.texture.empty()) rect.set("texture", polygon.texture, Form::text);
            if (!automatic_) set_vector(rect, "region", *region);
            return;
        }
        for (int last = 2; last < polygon.count; ++last) {
            ElementText& tri = elements.emplace_back(ElementText::make("tri", layout_, indent_));
            set_vector(tri, "a", at[0]);
            set_vector(tri, "b", at[last - 1]);
            set_vector(tri, "c", at[last]);
            if (!polygon.texture.empty()) tri.set("texture", polygon.texture, Form::text);
            set_uvs(tri, {polygon.uvs[0], polygon.uvs[last - 1], polygon.uvs[last]});
        }
    }

    std::vector<ElementText> elements;

private:
    static Polygon started_at(Polygon quad, int start) {
        std::ranges::rotate(quad.corners, quad.corners.begin() + start);
        std::ranges::rotate(quad.uvs, quad.uvs.begin() + start);
        return quad;
    }

    /// Its edges and normal, as the rotation that turns least.
    static Mat3 axes_along(const Polygon& quad) {
        const Vec3 one = glm::normalize(quad.corners[1] - quad.corners[0]),
                   other = glm::normalize(quad.corners[3] - quad.corners[0]);
        std::vector<Vec3> ways = {one, other, glm::cross(one, other)};
        Mat3 axes(1);
        for (const int axis : {1, 0}) {
            const auto best = std::ranges::max_element(ways, {}, [&](const Vec3& way) { return std::abs(way[axis]); });
            axes[axis] = *best * std::copysign(1.0, (*best)[axis]);
            ways.erase(best);
        }
        axes[2] = glm::cross(axes[0], axes[1]);
        return axes;
    }

    bool lies_on(const Polygon& quad, const Box& local, const Mat3& axes, size_t side) const {
        for (size_t k = 0; k < 4; ++k)
            if (!same(quad.corners[k] * axes, local.corner(sides_in(convention_)[side].corners[k]))) return false;
        return true;
    }

    const Layout& layout_;
    Convention convention_;
    const std::string& indent_;
    bool automatic_;
};

void convert_box(ElementText& box, Convention from, Convention to) {
    const BoxShape before = box_of(box, from);
    const auto rename = [&](std::string_view attribute, size_t child) {
        const Attribute* list = box.element(child).find(attribute);
        if (!list) return;
        std::vector<std::string> items;
        for (const std::string_view item : items_of(list->value)) {
            items.emplace_back(item);
            for (size_t side = 0; side < 6; ++side)
                if (const std::string_view name = sides_in(from)[side].name; trim(item) == name)
                    items.back().replace(item.find(name), name.size(), sides_in(to)[side].name);
        }
        box.set(attribute, fmt::to_string(fmt::join(items, ",")), Form::list, child);
    };
    rename("delete", ElementText::self);
    for (size_t child = 0; child < box.element().children.size(); ++child)
        if (box.element(child).name == "part") rename("tags", child);

    const BoxShape after = box_of(box, to);
    for (int side = 0; side < 6; ++side) {
        const Region &wanted = before.sides[side].region, &got = after.sides[side].region;
        if (before.sides[side].deleted) continue;
        set_texture(box, to, side, before.sides[side].texture);
        if (same(wanted, got)) continue;
        // Only a mirror can differ. Scaling keeps an automatic region automatic.
        const size_t part = own_part(box, to, side);
        const Vec2 mirror(std::abs(wanted.x - got.x) < tolerance / 2 ? 1 : -1,
                          std::abs(wanted.y - got.y) < tolerance / 2 ? 1 : -1);
        ElementReader reader(box.element(part));
        if (box.element(part).find("region")) {
            set_vector(box, "region", scaled(reader.vector<4>("region"), mirror), part);
        } else if (const Vec2 factor = reader.vector<2>("region-scale", Vec2(1)) * mirror; factor != Vec2(1)) {
            set_vector(box, "region-scale", factor, part);
        } else {
            erase_from_part(box, part, {"region-scale"});
        }
    }
}

}  // namespace

void set_texture(ElementText& text, Convention convention, int side, const std::string& texture) {
    if (text.element().name != "box") return text.set("texture", texture, Form::text);
    if (box_of(text, convention).sides[side].texture != texture)
        text.set("texture", texture, Form::text, own_part(text, convention, side));
}

void set_region(ElementText& text, Convention convention, int side, const std::optional<Region>& region) {
    if (text.element().name == "box") {
        if (!region) return make_automatic(text, convention, side);
        if (same(box_of(text, convention).sides[side].region, *region)) return;
        const size_t part = own_part(text, convention, side);
        set_vector(text, "region", scaled(*region, sides_in(convention)[side].explicit_mirror), part);
        return text.erase("region-scale", part);
    }
    if (region && text.element().name == "tri") {
        // Its corners keep their places within the region, which may also mirror them.
        ElementReader reader(text.element());
        const Region old = reader.region();
        std::array<Vec2, 4> uvs = reader.polygons({})[0].uvs;
        if (reader.text("cull-face") == "front") std::swap(uvs[1], uvs[2]);
        for (Vec2& uv : uvs)
            for (const int axis : {0, 1}) {
                const double span = old[axis + 2] - old[axis];
                uv[axis] =
                    glm::mix((*region)[axis], (*region)[axis + 2], span == 0 ? 0 : (uv[axis] - old[axis]) / span);
            }
        set_uvs(text, uvs);
        text.erase("region");
    } else {
        region ? set_vector(text, "region", *region) : text.erase("region");
        text.erase("uv");
    }
    text.erase("region-scale");
}

void set_all_textures(ElementText& text, const std::optional<std::string>& texture) {
    texture ? text.set("texture", *texture, Form::text) : text.erase("texture");
    for (size_t child = text.element().children.size(); child-- > 0;)
        if (text.element(child).name == "part") erase_from_part(text, child, {"texture"});
}

void set_deleted(ElementText& box, Convention convention, int side, bool deleted) {
    std::vector<int> sides = listed_sides(box.element().find("delete"), convention);
    if ((std::erase(sides, side) > 0) == deleted) return;
    if (deleted) sides.push_back(side);
    sides.empty() ? box.erase("delete") : box.set("delete", side_names(sides, convention), Form::list);
}

Status reshape(ElementText& text, Convention convention, std::span<const Vec3> corners, bool mirrored) {
    if (!std::ranges::all_of(corners, [](const Vec3& corner) { return glm::length(corner) < 1e5; }))
        return Error{"That is too far out, or in a bone that is scaled to nothing."};
    return corners.size() == 8 ? reshape_box(text, convention, corners, mirrored)
                               : reshape_flat(text, {corners.begin(), corners.end()}, mirrored);
}

void place_bone(ElementText& text, const Frame& outer, const Transform& to_model) {
    BoneShape bone = ElementReader(text.element()).bone();
    const Transform& handed = outer.handed_down;
    if (std::abs(glm::determinant(handed.linear)) < 1e-12) return;
    Mat3 rotation = glm::inverse(handed.linear) * to_model.linear;
    if (!same(rotation, bone.rotation * scaling(bone.scale))) {
        Vec3 scale(0);
        for (int axis = 0; axis < 3; ++axis) {
            scale[axis] = std::copysign(glm::length(rotation[axis]), bone.scale[axis]);
            rotation[axis] /= scale[axis];
        }
        if (is_square(rotation)) {
            // The game draws a mirrored bone inside out, so its children take the mirror instead.
            if (glm::determinant(rotation) < 0) rotation[mirrored_axis(rotation, bone.rotation)] *= -1;
            if (!same(rotation, bone.rotation)) set_rotation(text, rotation);
            set_optional(text, "scale", scale, Vec3(1));
            bone = ElementReader(text.element()).bone();
        }
    }
    const Vec3 short_by = to_model.translation - bone.within(outer).to_model().translation;
    const Mat3 moved_in = bone.name.empty() ? bone.within(outer).handed_down.linear : handed.linear;
    if (std::abs(glm::determinant(moved_in)) >= 1e-12)
        set_optional(text, "move", bone.move + glm::inverse(moved_in) * short_by, Vec3(0));
}

std::vector<ElementText> elements_for(std::span<const Polygon> polygons, const Layout& layout, Convention convention,
                                      const std::string& indent, bool automatic) {
    ElementMaker maker(layout, convention, indent, automatic);
    if (!maker.add_box(polygons))
        for (const Polygon& polygon : polygons) maker.add_flat(polygon);
    return std::move(maker.elements);
}

std::string marked(std::string text, Spelling spelling, Convention convention) {
    const Syntax syntax = parse(text, spelling);
    if (syntax.failure) return text;
    const std::string mark = convention_comment(convention, spelling);
    if (const auto old = stated_convention(text, syntax))
        return text.replace(old->second.begin, old->second.end - old->second.begin, mark);
    return text.insert(std::max(syntax.top.begin, byte_order_mark_size(text)),
                       mark + layout_of(text, spelling).line_end);
}

std::string converted(const std::string& text, Spelling spelling, Convention to) {
    const Syntax syntax = parse(text, spelling);
    const auto stated = stated_convention(text, syntax);
    const Convention from = stated ? stated->first : Convention::v0_32;
    if (from == to) return text;
    const Layout layout = layout_of(text, spelling);
    std::string result;
    size_t copied = 0;
    const auto walk = [&](const auto& self, const Element& parent) -> void {
        for (const Element& element : parent.children) {
            if (element.name == "bone") self(self, element);
            if (ElementReader reader(element); element.name != "box" || (reader.box(), reader.failed())) continue;
            const size_t line = text.find_last_not_of(" \t", element.begin - 1) + 1;
            ElementText box(text.substr(element.begin, element.end - element.begin), layout,
                            element.begin == 0 ? "" : text.substr(line, element.begin - line));
            convert_box(box, from, to);
            result.append(text, copied, element.begin - copied) += box.text();
            copied = element.end;
        }
    };
    walk(walk, syntax.top);
    return marked(result.append(text, copied), spelling, to);
}

}  // namespace trowel::vcm
