#include "engine/formats/vcm/shapes.h"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/geometry/transforms.h"

namespace trowel::vcm {
namespace {

/// Beyond this many blocks, the game's 32-bit floats cannot tell texels apart.
constexpr double farthest = 1e6;

Vec3 unit_or_zero(const Vec3& v) {
    const double length = glm::length(v);
    return length > 0 ? v / length : v;
}

/// The rotation in `linear`, as the game finds it.
Mat3 rotation_in(Mat3 linear) {
    for (int axis = 0; axis < 3; ++axis) {
        for (int earlier = 0; earlier < axis; ++earlier)
            linear[axis] -= linear[earlier] * glm::dot(linear[earlier], linear[axis]);
        linear[axis] = unit_or_zero(linear[axis]);
    }
    return glm::determinant(linear) < 0 ? -linear : linear;
}

std::array<Vec2, 4> uv_corners(const Region& region) {
    return {{{region.x, region.y}, {region.z, region.y}, {region.z, region.w}, {region.x, region.w}}};
}

Polygon reversed(Polygon polygon) {
    std::swap(polygon.corners[1], polygon.corners[polygon.count - 1]);
    std::swap(polygon.uvs[1], polygon.uvs[polygon.count - 1]);
    polygon.normal = -polygon.normal;
    return polygon;
}

}  // namespace

Region scaled(const Region& region, const Vec2& by) {
    const Vec2 first(region.x, region.y), second(region.z, region.w);
    const Vec2 center = (first + second) / 2.0, half = (second - first) / 2.0 * by;
    return {center - half, center + half};
}

const std::array<SideFacts, 6>& sides_in(Convention convention) {
    static const std::array<SideFacts, 6> current = {{{{0, 4, 6, 2}, 2, 1, "west", 0},
                                                      {{5, 1, 3, 7}, 2, 1, "east", 1},
                                                      {{0, 1, 5, 4}, 0, 2, "bottom", 2},
                                                      {{6, 7, 3, 2}, 0, 2, "top", 3},
                                                      {{1, 0, 2, 3}, 0, 1, "north", 4},
                                                      {{4, 5, 7, 6}, 0, 1, "south", 5}}};
    static const std::array<SideFacts, 6> old = {{{current[0].corners, 2, 1, "east", 5, {1, 1}, {-1, 1}},
                                                  {current[1].corners, 2, 1, "west", 4},
                                                  {current[2].corners, 0, 2, "bottom", 3, {1, 1}, {-1, 1}},
                                                  {current[3].corners, 0, 2, "top", 2, {-1, -1}, {-1, -1}},
                                                  {current[4].corners, 0, 1, "south", 1, {-1, 1}},
                                                  {current[5].corners, 0, 1, "north", 0}}};
    return convention == Convention::v0_32 ? current : old;
}

std::vector<int> listed_sides(const Attribute* list, Convention convention) {
    std::vector<int> listed;
    if (!list) return listed;
    const std::array<SideFacts, 6>& sides = sides_in(convention);
    for (const std::string_view item : items_of(list->value))
        if (const auto found = std::ranges::find(sides, trim(item), &SideFacts::name); found != sides.end())
            listed.push_back(static_cast<int>(found - sides.begin()));
    return listed;
}

Frame BoneShape::within(const Frame& outer) const {
    const Transform turned = outer.handed_down * Transform{rotation * scaling(scale)};
    return name.empty() ? Frame{turned * Transform::move(move), outer.pivot} : Frame{turned, outer.to_model()(move)};
}

Vec3 BoxShape::corner(int index) const {
    const Vec3 plain = Box{from, to}.corner(index);
    return rotation == Mat3(1) ? plain : origin + rotation * (plain - origin);
}

Mat3 rotation_from_degrees(const Vec3& degrees) {
    return rotation_about(unit_axis(0), degrees.x) * rotation_about(unit_axis(1), degrees.y) *
           rotation_about(unit_axis(2), degrees.z);
}

Vec3 degrees_from_rotation(const Mat3& rotation) {
    const Vec3 back = rotation[2];
    const double y = std::atan2(back.x, std::hypot(back.y, back.z));
    // With a quarter turn about Y, the other two are one turn.
    if (std::hypot(back.y, back.z) < 1e-6)
        return tidy(glm::degrees(Vec3(std::atan2(rotation[1].z, rotation[1].y), y, 0)));
    const Vec3 one =
        tidy(glm::degrees(Vec3(std::atan2(-back.y, back.z), y, std::atan2(-rotation[1].x, rotation[0].x))));
    // The same rotation has a second set of angles, which makes (180, 60, 180) into (0, 120, 0).
    const Vec3 other(std::remainder(one.x + 180, 360), std::remainder(180 - one.y, 360),
                     std::remainder(one.z + 180, 360));
    return glm::length(other) < glm::length(one) ? tidy(other) : one;
}

void ElementReader::remark(size_t at, bool is_error, std::string what) {
    failed_ |= is_error;
    if (remarks_) remarks_->push_back({at, is_error, std::move(what)});
}

std::string ElementReader::text(std::string_view name, std::string_view fallback) const {
    const Attribute* attribute = element_.find(name);
    return attribute ? attribute->value : std::string(fallback);
}

void ElementReader::read_numbers(std::string_view name, std::span<double> numbers, bool required) {
    const Attribute* attribute = element_.find(name);
    if (!attribute)
        return required ? remark(element_.begin, true, fmt::format("this {} has no {}", element_.name, name)) : void();
    const size_t at = attribute->value_begin;
    std::vector<std::string_view> items = items_of(attribute->value);
    if (name == "uv") {
        const bool is_open = items.back().empty();
        if (is_open) items.pop_back();
        if (items.size() < numbers.size())
            remark(at, false, fmt::format("uv should have 6 numbers, but has {}", items.size()));
        if (is_open) numbers = numbers.first(std::min(items.size(), numbers.size()));
    } else if (items.size() > 1 && items.size() < numbers.size()) {
        return remark(at, true, fmt::format("{} needs {} numbers, but has {}", name, numbers.size(), items.size()));
    }
    for (size_t k = 0; k < numbers.size(); ++k) {
        const std::string_view item = items[k % items.size()];
        std::string_view rest;
        const std::optional<double> number = leading_number(item, &rest);
        if (!number) return remark(at, true, fmt::format("{} in {} is not a number", excerpt(trim(item)), name));
        if (std::abs(*number) > farthest)
            return remark(at, true, fmt::format("{} is past the limit of a million", name));
        if (k < items.size() && !trim(rest).empty())
            remark(at, false, fmt::format("{} in {} is read as {}", excerpt(trim(item)), name, *number));
        numbers[k] = *number;
    }
}

void ElementReader::expect_only(std::initializer_list<std::string_view> names) {
    if (!remarks_) return;
    for (const Attribute& attribute : element_.attributes) {
        if (std::ranges::count(names, attribute.name) == 0) {
            remark(attribute.begin, false, fmt::format("the game ignores {} on a {}", attribute.name, element_.name));
        } else if ((attribute.name == "tags" || attribute.name == "delete") && !attribute.value.empty() &&
                   listed_sides(&attribute, convention_).size() < items_of(attribute.value).size()) {
            remark(attribute.value_begin, false, "the sides are west, east, bottom, top, north and south");
        }
    }
    for (const Element& child : element_.children)
        if (element_.name != "bone" && (element_.name != "box" || child.name != "part"))
            remark(child.begin, false, fmt::format("the game ignores a {} inside a {}", child.name, element_.name));
}

Mat3 ElementReader::rotation() {
    const Attribute* attribute = element_.find("rotate");
    if (!attribute) return Mat3(1);
    if (std::ranges::count(attribute->value, ',') != 3) return rotation_from_degrees(vector<3>("rotate"));
    const glm::dvec4 parts = vector<4>("rotate");
    if (!failed_ && std::abs(glm::length(parts) - 1) > 1e-3)
        remark(attribute->value_begin, false, "this quaternion's length is not 1, so it distorts");
    return glm::mat3_cast(glm::dquat(parts.w, parts.x, parts.y, parts.z));
}

BoneShape ElementReader::bone() {
    expect_only({"name", "move", "scale", "rotate"});
    return {text("name"), vector<3>("move", Vec3(0)), vector<3>("scale", Vec3(1)), rotation()};
}

BoxShape ElementReader::box() {
    expect_only({"from", "to", "origin", "rotate", "texture", "shading", "delete"});
    BoxShape box{.from = vector<3>("from"), .to = vector<3>("to"), .rotation = rotation()};
    box.origin = vector<3>("origin", (box.from + box.to) / 2.0);
    const Vec3 size = box.to - box.from;
    const std::array<SideFacts, 6>& facts = sides_in(convention_);
    for (size_t k = 0; k < 6; ++k)
        box.sides[k] = {
            text("texture", std::string{'$', static_cast<char>('0' + facts[k].slot)}),
            scaled(whole_image, Vec2(size[facts[k].u_axis], size[facts[k].v_axis]) * facts[k].automatic_mirror)};
    for (const int side : listed_sides(element_.find("delete"), convention_)) box.sides[side].deleted = true;
    for (const Element& child : element_.children) {
        if (child.name != "part") continue;
        ElementReader part(child, convention_, remarks_);
        part.expect_only({"tags", "texture", "region", "region-scale"});
        if (!child.find("tags")) remark(child.begin, true, "this part has no tags");
        const Region region = part.vector<4>("region", whole_image);
        const Vec2 factor = part.vector<2>("region-scale", Vec2(1));
        failed_ |= part.failed_;
        for (const int side : listed_sides(child.find("tags"), convention_)) {
            SideLook& look = box.sides[side];
            look.texture = part.text("texture", look.texture);
            look.region =
                scaled(child.find("region") ? scaled(region, facts[side].explicit_mirror) : look.region, factor);
        }
    }
    return box;
}

Region ElementReader::stated_region(const Vec2& size) {
    return scaled(vector<4>("region", scaled(whole_image, size)), vector<2>("region-scale", Vec2(1)));
}

Region ElementReader::region() {
    if (element_.name == "rect") return stated_region({glm::length(vector<3>("right")), glm::length(vector<3>("up"))});
    const std::array<Vec2, 4> uvs = tri({}).uvs;
    return {glm::min(uvs[0], glm::min(uvs[1], uvs[2])), glm::max(uvs[0], glm::max(uvs[1], uvs[2]))};
}

Polygon ElementReader::rect(const Frame& frame) {
    expect_only({"from", "right", "up", "flip", "texture", "region", "region-scale", "shading", "normal", "cull-face"});
    const Vec3 from = vector<3>("from"), right = vector<3>("right"), up = vector<3>("up");
    const std::array<Vec3, 4> corners = {from + right, from, from + up, from + right + up};
    const std::array<Vec2, 4> uvs = uv_corners(stated_region({glm::length(right), glm::length(up)}));
    const std::string flip = text("flip");
    const int swap = flip == "h" ? 1 : flip == "v" ? 3 : 0;
    const Vec3 normal = glm::cross(unit_or_zero(up), unit_or_zero(right)) * (swap == 0 ? 1.0 : -1.0);
    Polygon polygon{.normal = rotation_in(frame.handed_down.linear) * vector<3>("normal", normal)};
    for (int k = 0; k < 4; ++k) {
        polygon.corners[k] = frame.to_model()(corners[k ^ swap]);
        polygon.uvs[k] = uvs[k ^ swap];
    }
    return polygon;
}

Polygon ElementReader::tri(const Frame& frame) {
    expect_only({"a", "b", "c", "uv", "texture", "region", "region-scale", "shading", "normal", "cull-face"});
    const Vec3 a = vector<3>("a"), b = vector<3>("b"), c = vector<3>("c");
    const Transform place = frame.to_model();
    std::array<double, 6> uv = {0, 0, 1, 0, 1, 1};
    if (element_.find("uv")) {
        read_numbers("uv", uv, false);
    } else {
        const Region r = stated_region(Vec2(1));
        const double right = r.x + std::abs(r.z - r.x);
        uv = {r.x, r.y, right, r.y, right, r.y + std::abs(r.w - r.y)};
    }
    return {3,
            {place(a), place(b), place(c)},
            {{{uv[0], uv[1]}, {uv[2], uv[3]}, {uv[4], uv[5]}}},
            vector<3>("normal", unit_or_zero(glm::cross(b - a, c - a)))};
}

std::vector<Polygon> ElementReader::polygons(const Frame& frame) {
    std::vector<Polygon> polygons;
    if (element_.name == "box") {
        BoxShape shape = box();
        const Transform place = frame.to_model();
        polygons.resize(6);
        for (int side = 0; side < 6; ++side) {
            SideLook& look = shape.sides[side];
            const Vec3 normal = place.linear * shape.rotation[side / 2] * (side % 2 == 0 ? -1.0 : 1.0);
            polygons[side] = {4,    {},          uv_corners(look.region), unit_or_zero(normal), std::move(look.texture),
                              true, look.deleted};
            for (int k = 0; k < 4; ++k)
                polygons[side].corners[k] = place(shape.corner(sides_in(convention_)[side].corners[k]));
        }
    } else {
        Polygon polygon = element_.name == "rect" ? rect(frame) : tri(frame);
        polygon.texture = text("texture", "$0");
        const std::string culled = text("cull-face");
        if (culled != "front") polygons.push_back(polygon);
        if (culled == "front" || culled == "off") polygons.push_back(reversed(polygon));
    }
    const bool shading = text("shading") != "off";
    for (Polygon& polygon : polygons) {
        polygon.shading = shading;
        for (const Vec3& corner : polygon.corners)
            if (!failed_ && !(glm::length(corner) < 4 * farthest))
                remark(element_.begin, true, "its bones take this past the limit of a million blocks");
    }
    return polygons;
}

}  // namespace trowel::vcm
