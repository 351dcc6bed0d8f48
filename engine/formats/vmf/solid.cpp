#include "engine/formats/vmf/solid.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/half_spaces.h"
#include "engine/formats/import/quake_space.h"
#include "engine/formats/vmf/displacement.h"
#include "engine/geometry/brush.h"

namespace trowel::vmf {
namespace {

/// What a side has besides its plane and look.
struct SideBlocks {
    Place where;
    std::string_view corners;
    Entry dispinfo;
};

/// Returns false for a side that cannot be read.
bool read_side(const Entry& block, const SideIds& named_sides, std::vector<HalfSpace>& sides,
               std::vector<SideBlocks>& blocks, Findings& findings) {
    SideBlocks more{block.key};
    Face look;
    std::array<double, 9> points{};
    std::array<double, 5> u{}, v{};
    bool has_plane = false, has_u = false, has_v = false, is_smooth = false;
    for (Entries entry(block.value, findings); entry.next();) {
        bool readable = true;
        if (entry->is_key("plane")) {
            readable = has_plane = read_numbers(entry->value, points);
        } else if (entry->is_key("material")) {
            look.material = material_name(entry->value);
        } else if (entry->is_key("uaxis")) {
            readable = has_u = read_numbers(entry->value, u);
        } else if (entry->is_key("vaxis")) {
            readable = has_v = read_numbers(entry->value, v);
        } else if (entry->is_key("rotation")) {
            look.uv.rotation = parse_number(entry->value).value_or(0);
        } else if (entry->is_key("smoothing_groups")) {
            is_smooth = entry->value != "0";
        } else if (entry->is_key("id") && named_sides.contains(entry->value)) {
            look.extras =
                std::make_shared<FaceExtras>(FaceExtras{.props = {{"trowel_side_id", as_utf8(entry->value)}}});
        } else if (entry->is_block_of("vertices_plus") || entry->is_block_of("point_data")) {
            more.corners = entry->value;
        } else if (entry->is_block_of("dispinfo")) {
            more.dispinfo = *entry;
        }
        if (readable) continue;
        findings.add(Note::Kind::unreadable, entry->key,
                     fmt::format("skipped a solid: {} is no valid {}", excerpt(entry->value), entry->key));
        return false;
    }
    if (!has_plane)
        return findings.add(Note::Kind::unreadable, more.where, "skipped a solid: a side has no plane"), false;
    findings.count(Note::Kind::skipped, "face's smoothing groups are left out", "faces' smoothing groups are left out",
                   is_smooth);
    const std::optional<Plane> plane =
        plane_through(from_z_up(&points[0]), from_z_up(&points[3]), from_z_up(&points[6]));
    if (!plane) return findings.add(Note::Kind::skipped, more.where, std::string(planeless_face)), true;
    look.uv = has_u && has_v
                  ? Projection{from_z_up(u.data()), from_z_up(v.data()), {u[3], v[3]}, {u[4], v[4]}, look.uv.rotation}
                  : Projection::reset(plane->normal);
    look.uv.scale = look.uv.usable_scale();
    sides.push_back({*plane, std::move(look)});
    blocks.push_back(more);
    return true;
}

/// From the corners that Hammer++ and Strata list, if every side has them and they make a sound brush.
std::optional<Polygons> from_listed_corners(std::span<HalfSpace> sides, std::span<const SideBlocks> blocks,
                                            Findings& findings) {
    Polygons brush;
    std::vector<uint32_t> ring;
    for (size_t side = 0; side < sides.size(); ++side) {
        ring.clear();
        for (Entries entry(blocks[side].corners, findings); entry.next();) {
            // Strata puts the corner's number first.
            std::array<double, 4> numbers{};
            if (!entry->is_key("v") && !entry->is_key("point")) continue;
            if (!read_numbers(entry->value, std::span(numbers).last(entry->is_key("v") ? 3 : 4))) return std::nullopt;
            const Vec3 corner = tidy(from_z_up(&numbers[1]));
            if (std::abs(corner[major_axis(corner)]) > import_reach || brush.vertices.size() > 2 * limits::brush_faces)
                return std::nullopt;
            const auto same = std::ranges::find_if(brush.vertices, [&](const Vec3& v) { return welded(v, corner); });
            ring.push_back(same - brush.vertices.begin());
            if (same == brush.vertices.end()) brush.vertices.push_back(corner);
        }
        if (ring.size() < 3) return std::nullopt;
        std::ranges::reverse(ring);
        brush.add_face(sides[side].look, ring);
        sides[side].used = true;
    }
    return find_flaw(brush) == BrushFlaw::none && volume(brush) > 0 ? std::optional(std::move(brush)) : std::nullopt;
}

}  // namespace

Solid read_solid(const Entry& block, const SideIds& named_sides, Findings& findings) {
    Solid solid;
    thread_local std::vector<HalfSpace> sides;
    thread_local std::vector<SideBlocks> blocks;
    sides.clear();
    blocks.clear();
    for (Entries entry(block.value, findings); entry.next();) {
        if (entry->is_block_of("editor")) solid.editor = entry->value;
        if (entry->is_block_of("side") && !read_side(*entry, named_sides, sides, blocks, findings)) return solid;
    }
    solid.brush = sides.size() <= limits::brush_faces ? from_listed_corners(sides, blocks, findings) : std::nullopt;
    if (!solid.brush) {
        Result<Polygons> shape = intersect_half_spaces(sides);
        if (!shape) {
            findings.add(Note::Kind::skipped, block.key, "skipped a solid that " + shape.error().message);
            return solid;
        }
        solid.brush = std::move(*shape);
    }
    auto face = solid.brush->faces.begin();
    bool has_meshes = false;
    for (size_t side = 0; side < sides.size(); face += sides[side++].used) {
        if (!sides[side].used) {
            findings.add(Note::Kind::skipped, blocks[side].where, std::string(unused_face));
        } else if (blocks[side].dispinfo.is_block) {
            std::optional<Mesh> mesh = displace(*solid.brush, *face, blocks[side].dispinfo, findings);
            has_meshes |= mesh.has_value();
            if (mesh && !mesh->shape.faces.empty()) solid.meshes.push_back(std::move(*mesh));
        }
    }
    // The plain sides of a solid with displacements are neither drawn nor solid.
    if (has_meshes && std::ranges::none_of(solid.brush->faces, &Face::displacement)) solid.brush.reset();
    return solid;
}

}  // namespace trowel::vmf
