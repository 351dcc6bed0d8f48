#include "engine/formats/quake_map/primitive.h"

#include <fmt/format.h>

#include "engine/core/limits.h"
#include "engine/formats/import/half_spaces.h"
#include "engine/formats/import/quake_space.h"
#include "engine/formats/quake_map/keys.h"
#include "engine/formats/quake_map/patch.h"
#include "engine/formats/quake_map/scanner.h"

namespace trowel::quake {
namespace {

/// The axes of the Standard form. Where two directions are equally near, the first of up, X and Y decides.
void set_standard_axes(Projection& uv, const Vec3& normal) {
    const Vec3 size = glm::abs(to_z_up(normal));
    constexpr double tie = 1e-9;
    const bool is_floor = size.z + tie >= std::max(size.x, size.y), faces_x = !is_floor && size.x + tie >= size.y;
    const Vec3 u = from_z_up(faces_x ? Vec3(0, 1, 0) : Vec3(1, 0, 0));
    const Vec3 v = from_z_up(is_floor ? Vec3(0, -1, 0) : Vec3(0, 0, -1));
    const Mat3 turn = uv.rotation == 0 ? Mat3(1) : rotation_about(glm::cross(v, u), uv.rotation);
    uv.u_axis = turn * u + 0.0;
    uv.v_axis = turn * v + 0.0;
}

/// `matrix` is two rows of three, which give repeats.
Projection brush_def_projection(const std::array<double, 6>& matrix, Vec3 normal, const Vec2& texture_size) {
    normal = glm::mix(normal, Vec3(0), glm::lessThan(glm::abs(normal), Vec3(1e-6)));
    const bool is_level = normal.x == 0 && normal.z == 0;
    const Vec3 s = is_level ? from_z_up({0, 1, 0}) : glm::normalize(glm::cross(unit_axis(up_axis), normal));
    const Vec3 t = glm::cross(s, normal);
    return projection_from_gradients((matrix[0] * s + matrix[1] * t) * texture_size.x,
                                     (matrix[3] * s + matrix[4] * t) * texture_size.y,
                                     Vec2(matrix[2], matrix[5]) * texture_size);
}

bool starts_patch(std::string_view keyword) {
    return is_word(keyword, "patchdef2") || is_word(keyword, "patchdef3");
}

class Reader {
public:
    Reader(std::string_view text, PrimitiveContext& context)
        : in_{text.data() + 1, text.data() + text.size()}, start_(text.data()), context_(context) {}

    std::optional<Node> read(const Vec3& origin) {
        const std::string_view keyword = in_.peek() == '(' ? "" : in_.keyword();
        const bool is_patch = starts_patch(keyword);
        forms_ = is_patch ? patch_def : is_word(keyword, "brushdef") ? brush_def : 0u;
        if (is_word(keyword, "brushdef3")) forms_ = brush_def3;
        if (!keyword.empty() && forms_ == 0) {
            context_.findings.add(Note::Kind::skipped, start_,
                                  fmt::format("skipped a {}, which is no kind of brush or patch", excerpt(keyword)));
            return std::nullopt;
        }
        std::optional<Node> node;
        if (keyword.empty() || expect('{')) node = is_patch ? patch() : brush();
        if (node && (forms_ & brush_def3))
            node = transformed(std::move(*node), Transform::move(origin), Alignment::locked);
        if (!expected_.empty()) {
            const char* where = (in_.peek(), in_.at);
            context_.findings.add(Note::Kind::unreadable, where,
                                  fmt::format("skipped a {}: {} should come here, not {}", is_patch ? "patch" : "brush",
                                              expected_, excerpt(in_.rest_of_line())));
        }
        if ((context_.forms.load(std::memory_order_relaxed) & forms_) != forms_) context_.forms |= forms_;
        return node;
    }

    size_t cells() {
        const std::optional<Patch> found = starts_patch(in_.keyword()) && expect('{') ? control_points() : std::nullopt;
        return found ? cell_count(*found) : 0;
    }

private:
    bool fail(std::string what) {
        expected_ = std::move(what);
        return false;
    }
    bool expect(char letter) { return in_.take(letter) || fail({'"', letter, '"'}); }
    bool numbers(std::span<double> values) {
        for (double& value : values)
            if (!in_.number(value)) return fail("a number");
        return true;
    }
    bool bracketed(char open, std::span<double> values, char close) {
        return expect(open) && numbers(values) && expect(close);
    }
    /// As many numbers as there are, and how many that is.
    size_t optional_numbers(std::span<double> values) {
        size_t count = 0;
        while (count < values.size() && in_.number(values[count])) ++count;
        return count;
    }

    Name material() {
        // Some editors write nothing at all for a face without a material.
        if (in_.peek() == '[' && in_.at + 1 < in_.end && is_blank(in_.at[1])) return {};
        std::string_view name = in_.material();
        if (constexpr std::string_view folder = "textures/"; context_.is_doom3 && name.starts_with(folder))
            name.remove_prefix(folder.size());
        return name == no_material ? Name() : material_name(name);
    }

    /// `plane` stays empty if the numbers give none.
    bool face_plane(std::optional<Plane>& plane) {
        std::array<double, 9> n{};
        if (forms_ & brush_def3) {
            if (!bracketed('(', std::span(n).first(4), ')')) return false;
            const double length = glm::length(from_z_up(n.data()));
            if (length > 1e-9 && length < 1e9) plane = Plane{from_z_up(n.data()) / length, -n[3] / length};
            return true;
        }
        for (size_t point = 0; point < 3; ++point)
            if (!bracketed('(', std::span(n).subspan(3 * point, 3), ')')) return false;
        plane = plane_through(from_z_up(&n[0]), from_z_up(&n[3]), from_z_up(&n[6]));
        return true;
    }

    bool face_texture(Face& look, const Vec3& normal) {
        if (forms_ & (brush_def | brush_def3)) {
            std::array<double, 6> matrix{};
            if (!expect('(') || !bracketed('(', std::span(matrix).first(3), ')') ||
                !bracketed('(', std::span(matrix).last(3), ')') || !expect(')'))
                return false;
            look.material = material();
            look.uv = brush_def_projection(matrix, normal, context_.texture_size(look.material));
            return true;
        }
        look.material = material();
        const bool is_valve = in_.peek() == '[';
        forms_ |= is_valve ? valve : standard;
        std::array<double, 4> u{}, v{};
        std::array<double, 3> rest{};
        if (is_valve ? !bracketed('[', u, ']') || !bracketed('[', v, ']')
                     : !numbers({&u[3], 1}) || !numbers({&v[3], 1}))
            return false;
        if (!numbers(rest)) return false;
        look.uv = {from_z_up(u.data()), from_z_up(v.data()), {u[3], v[3]}, {rest[1], rest[2]}, rest[0]};
        look.uv.scale = look.uv.usable_scale();
        if (!is_valve) set_standard_axes(look.uv, normal);
        return true;
    }

    /// Hexen 2 has one unused number here, and Daikatana three more after Quake 2's.
    void face_flags(Face& look) {
        std::array<double, 6> n{};
        if (in_.peek() == '(' || optional_numbers(n) < 3) return;
        forms_ |= surface_flags;
        const Vec3 flags(n[0], n[1], n[2]);
        if (flags == Vec3(0) && !context_.keeps_zero_flags) return;
        thread_local std::pair<Vec3, std::shared_ptr<const FaceExtras>> latest;
        if (!latest.second || latest.first != flags) {
            const Properties props = {{std::string(surface_flags_key), vector_key(flags)}};
            latest = {flags, std::make_shared<FaceExtras>(FaceExtras{.props = props})};
        }
        look.extras = latest.second;
    }

    std::optional<Node> brush() {
        thread_local std::vector<HalfSpace> sides;
        thread_local std::vector<const char*> places, planeless;
        sides.clear();
        places.clear();
        planeless.clear();
        while (in_.peek() != '}' && in_.at < in_.end && sides.size() <= limits::brush_faces) {
            const char* place = in_.at;
            std::optional<Plane> plane;
            Face look;
            if (!face_plane(plane) || !face_texture(look, plane.value_or(Plane()).normal)) return std::nullopt;
            face_flags(look);
            (plane ? places : planeless).push_back(place);
            if (plane) sides.push_back({*plane, std::move(look)});
        }
        Findings& findings = context_.findings;
        for (const char* place : planeless) findings.add(Note::Kind::skipped, place, std::string(planeless_face));
        Result<Polygons> shape = intersect_half_spaces(sides);
        if (!shape) {
            findings.add(Note::Kind::skipped, start_, "skipped a brush that " + shape.error().message);
            return std::nullopt;
        }
        for (size_t side = 0; side < sides.size(); ++side)
            if (!sides[side].used) findings.add(Note::Kind::skipped, places[side], std::string(unused_face));
        return Node{.content = Brush{std::move(*shape)}};
    }

    bool patch_points(Patch& patch) {
        if (!expect('(')) return false;
        for (int row = 0; row < patch.size.x; ++row) {
            if (!expect('(')) return false;
            for (int column = 0; column < patch.size.y; ++column) {
                // One kind of patchDef3 has a normal between the position and the UV.
                std::array<double, 8> n{};
                if (!expect('(') || !numbers(std::span(n).first(5))) return false;
                const size_t uv = optional_numbers(std::span(n).last(3)) == 3 ? 6 : 3;
                if (!expect(')')) return false;
                patch.points.push_back({from_z_up(n.data()), {n[uv], n[uv + 1]}});
            }
            if (!expect(')')) return false;
        }
        return expect(')');
    }

    std::nullopt_t skip(std::string_view why) {
        context_.findings.add(Note::Kind::skipped, start_, fmt::format("skipped a patch that {}", why));
        return std::nullopt;
    }

    std::optional<Patch> control_points() {
        Patch patch{.material = material()};
        std::array<double, 7> head{};
        if (!expect('(') || !numbers(std::span(head).first(2))) return std::nullopt;
        if (optional_numbers(std::span(head).last(5)) == 5)
            patch.steps = glm::clamp(Vec2(head[2], head[3]), 0.0, double{Patch::max_steps});
        if (!expect(')')) return std::nullopt;
        if (!Patch::is_valid_side(head[0]) || !Patch::is_valid_side(head[1]))
            return skip(fmt::format("has {} by {} points; both have to be odd, from 3 to {}", head[0], head[1],
                                    limits::patch_side));
        patch.size = {head[0], head[1]};
        if (!patch_points(patch)) return std::nullopt;
        for (const auto& [position, uv] : patch.points)
            if (std::abs(position[major_axis(position)]) > import_reach || glm::length(uv) > 1e9)
                return skip(fmt::format("reaches past {} units from the origin", import_reach));
        return patch;
    }

    std::optional<Node> patch() {
        std::optional<Patch> found = control_points();
        if (!found) return std::nullopt;
        Mesh mesh = mesh_of(*std::move(found));
        if (mesh.shape.faces.empty()) return skip("has no area");
        context_.findings.count(Note::Kind::converted, "patch became a smooth mesh", "patches became smooth meshes");
        return Node{.content = std::move(mesh)};
    }

    Scanner in_;
    const char* start_;
    PrimitiveContext& context_;
    unsigned forms_ = 0;
    std::string expected_;  ///< What should have come, once something else has.
};

}  // namespace

size_t patch_cells(std::string_view text, PrimitiveContext& context) {
    return Reader(text, context).cells();
}

std::optional<Node> read_primitive(std::string_view text, const Vec3& origin, PrimitiveContext& context) {
    return Reader(text, context).read(origin);
}

}  // namespace trowel::quake
