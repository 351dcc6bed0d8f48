#pragma once

// What the elements of a VCM model mean. Lengths are in blocks, and V counts up from the bottom of the image.

#include "engine/formats/vcm/syntax.h"
#include "engine/geometry/space.h"

namespace trowel::vcm {

/// Version 0.32 of the game changed the names, slots and texture directions of a box's sides.
enum class Convention { v0_32, v0_31 };

/// Two opposite corners, as (u1, v1, u2, v2).
using Region = glm::dvec4;
constexpr Region whole_image(0, 0, 1, 1);

/// About its centre. A negative factor mirrors.
Region scaled(const Region& region, const Vec2& by);

/// One of the six directions of a box: -X, +X, -Y, +Y, -Z, +Z.
struct SideFacts {
    std::array<int, 4> corners;  ///< As in Box::corner, starting at (u1, v1).
    int u_axis, v_axis;
    std::string_view name;
    int slot;
    Vec2 automatic_mirror{1}, explicit_mirror{1};
};
const std::array<SideFacts, 6>& sides_in(Convention convention);
/// The directions that a list of names stands for.
std::vector<int> listed_sides(const Attribute* list, Convention convention);

/// What enclosing bones do to a point.
struct Frame {
    Transform handed_down;
    Vec3 pivot{0};  ///< Of the nearest named bone.

    Transform to_model() const { return Transform::move(pivot) * handed_down; }
};

struct BoneShape {
    std::string name;  ///< Empty if it is no part of the skeleton.
    Vec3 move{0}, scale{1};
    Mat3 rotation{1};

    /// The frame of its children.
    Frame within(const Frame& outer) const;
};

struct SideLook {
    std::string texture;
    Region region{0};
    bool deleted = false;
};

struct BoxShape {
    Vec3 from{0}, to{0}, origin{0};
    Mat3 rotation{1};
    std::array<SideLook, 6> sides;

    Vec3 corner(int index) const;
};

/// A triangle or a parallelogram.
struct Polygon {
    int count = 4;
    std::array<Vec3, 4> corners{};
    std::array<Vec2, 4> uvs{};
    Vec3 normal{0};  ///< As the game has it, which is not always of length 1 or square to the polygon.
    std::string texture;
    bool shading = true;
    bool deleted = false;
};

/// Rotates about Z, then Y, then X.
Mat3 rotation_from_degrees(const Vec3& degrees);
Vec3 degrees_from_rotation(const Mat3& rotation);

/// Reads one element. What is wrong with it is added to `remarks`, and after an error the results mean nothing.
class ElementReader {
public:
    explicit ElementReader(const Element& element, Convention convention = {}, std::vector<Remark>* remarks = nullptr)
        : element_(element), convention_(convention), remarks_(remarks) {}

    bool failed() const { return failed_; }
    bool is_primitive() const { return element_.name == "box" || element_.name == "rect" || element_.name == "tri"; }

    /// Without a fallback, the attribute is required.
    template <int Size>
    glm::vec<Size, double> vector(std::string_view name, std::optional<glm::vec<Size, double>> fallback = {}) {
        glm::vec<Size, double> value = fallback.value_or(glm::vec<Size, double>(0));
        read_numbers(name, {&value[0], Size}, !fallback);
        return value;
    }
    std::string text(std::string_view name, std::string_view fallback = {}) const;
    BoneShape bone();
    BoxShape box();
    /// Of a rect, or the bounds of a tri's UVs.
    Region region();
    /// Of a primitive, in the model. A box gives its six sides, deleted or not.
    std::vector<Polygon> polygons(const Frame& frame);

private:
    void remark(size_t at, bool is_error, std::string what);
    void read_numbers(std::string_view name, std::span<double> numbers, bool required);
    void expect_only(std::initializer_list<std::string_view> names);
    Mat3 rotation();
    Region stated_region(const Vec2& size);
    Polygon rect(const Frame& frame);
    Polygon tri(const Frame& frame);

    const Element& element_;
    Convention convention_;
    std::vector<Remark>* remarks_;
    bool failed_ = false;
};

}  // namespace trowel::vcm
