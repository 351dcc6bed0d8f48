#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/import/quake_space.h"
#include "engine/formats/quake_map/keys.h"
#include "engine/formats/quake_map/patch.h"
#include "engine/formats/quake_map/quake_map.h"
#include "engine/formats/quake_map/scanner.h"
#include "engine/geometry/brush.h"

namespace trowel {
namespace {

using namespace quake;
using Kind = Note::Kind;

/// Each after a space, and so that it reads back exactly.
void put(std::string& out, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
        char digits[32];
        const bool is_whole = std::abs(number) < 1e9 && number == static_cast<int>(number);
        out.append(digits, is_whole ? fmt::format_to(digits, FMT_COMPILE(" {}"), static_cast<int>(number))
                                    : fmt::format_to(digits, FMT_COMPILE(" {}"), number));
    }
}

void put(std::string& out, const Vec3& v) {
    put(out, {v.z, v.x, v.y});
}

/// The corners that fix a face's plane best, clockwise: two that are far apart, and the one farthest from their line.
std::array<Vec3, 3> plane_points(const Polygons& shape, const Face& face) {
    const auto best = [&](const auto& score) {
        uint32_t found = 0;
        for (uint32_t k = 1; k < face.count; ++k)
            if (score(shape.corner(face, k)) > score(shape.corner(face, found))) found = k;
        return shape.corner(face, found);
    };
    const Vec3 first = shape.corner(face, 0);
    const Vec3 second = best([&](const Vec3& corner) { return glm::dot(corner - first, corner - first); });
    const Vec3 sideways = glm::cross(second - first, shape.area_normal(face));
    const Vec3 third = best([&](const Vec3& corner) { return std::abs(glm::dot(corner - first, sideways)); });
    if (glm::dot(third - first, sideways) > 0) return {first, second, third};
    return {first, third, second};
}

class MapWriter {
public:
    explicit MapWriter(const Map& map) : map_(map), bodies_(map.next_ref()) {}

    MapText write() {
        parallel_for(bodies_.size(), 256, [&](NodeRef ref) {
            if (map_.contains(ref)) write_body(map_.node(ref), bodies_[ref]);
        });
        // With room for comments and keys, since growing a text this long costs as much as making it.
        size_t expected = 1 << 16;
        for (const std::string& body : bodies_) expected += body.size() + (body.empty() ? 256 : 16);
        text_.reserve(expected);
        const NodeRef first_layer = map_.first_child(root);
        Properties world = world_keys();
        if (first_layer != root) {
            add_layer_keys(map_.node(first_layer), world);
            if (const std::string name = display_name(map_.node(first_layer)); name != "Default")
                world.emplace(first_layer_key, name);
        }
        write_entity("worldspawn", world, first_layer);
        size_t sort_index = 0;
        map_.for_each_below(root, [&](NodeRef ref) {
            const Node& node = map_.node(ref);
            if (node.kind() == NodeKind::entity) {
                write_entity(node.as<Entity>()->classname.str(), entity_keys(ref), ref);
            } else if (ref != first_layer && is_container(ref)) {
                Properties keys = container_keys(ref);
                if (node.kind() == NodeKind::layer) keys["_tb_layer_sort_index"] = std::to_string(sort_index++);
                write_entity("func_group", keys, ref);
            }
        });
        text_.insert(0, heading());
        return {std::move(text_), findings_.finish()};
    }

private:
    void leave_out(std::string_view one, std::string_view many, size_t times = 1) {
        if (times > 0)
            findings_.count(Kind::skipped, fmt::format("{} is left out", one), fmt::format("{} are left out", many),
                            times);
    }

    bool is_container(NodeRef ref) const {
        return map_.kind(ref) == NodeKind::layer || map_.kind(ref) == NodeKind::group;
    }

    /// TrenchBroom reads flags and patches only in the formats that have them.
    std::string heading() const {
        const Properties& keys = map_.header().properties;
        const std::string_view was = property(keys, format_key);
        const bool quake3 = has_patches_ || was.starts_with("Quake3");
        const bool quake2 = !quake3 && (has_flags_ || was.starts_with("Quake2"));
        std::string_view game = property(keys, game_key);
        game = game.substr(0, game.find_first_of("\r\n"));
        if (game.empty()) game = quake3 ? "Quake 3" : quake2 ? "Quake 2" : "Generic";
        return fmt::format("// Game: {}\n// Format: {}\n{}{}", game,
                           quake3   ? "Quake3 (Valve)"
                           : quake2 ? "Quake2 (Valve)"
                                    : "Valve",
                           padded_ ? escapes_comment : "", padded_ ? "\n" : "");
    }

    Properties world_keys() {
        const MapHeader& header = map_.header();
        Properties keys = header.properties;
        std::erase_if(keys, [](const auto& entry) {
            return entry.first == game_key || entry.first == format_key ||
                   entry.first.starts_with(container_key_prefix);
        });
        keys["mapversion"] = "220";
        leave_out("camera bookmark", "camera bookmarks", header.bookmarks.size());
        leave_out("cordon", "", header.cordon.has_value());
        leave_out("baked light map", "", !header.attachments->light_map.empty());
        for (const auto& [material, settings] : header.textures)
            if (settings.size || !settings.bake || !settings.casts || settings.texel_scale != 1)
                leave_out("material's own size or bake setting", "materials' own sizes or bake settings");
        return keys;
    }

    static void add_layer_keys(const Node& node, Properties& keys) {
        const Layer& layer = *node.as<Layer>();
        if (node.hidden) keys["_tb_layer_hidden"] = "1";
        if (node.locked) keys["_tb_layer_locked"] = "1";
        if (layer.omit_from_export) keys["_tb_layer_omit_from_export"] = "1";
        const auto part = [&](int shift) { return (layer.color >> shift & 255) / 255.0; };
        if (layer.color != Layer().color)
            keys["_tb_layer_color"] = fmt::format("{:.4g} {:.4g} {:.4g}", part(24), part(16), part(8));
    }

    void add_parent_key(NodeRef ref, Properties& keys) const {
        NodeRef parent = map_.parent(ref);
        while (parent != root && !is_container(parent)) parent = map_.parent(parent);
        keys.erase("_tb_layer");
        keys.erase("_tb_group");
        if (parent != root && parent != map_.first_child(root))
            keys[map_.kind(parent) == NodeKind::layer ? "_tb_layer" : "_tb_group"] = std::to_string(parent);
    }

    Properties container_keys(NodeRef ref) const {
        const Node& node = map_.node(ref);
        Properties keys;
        const Properties& world = map_.header().properties;
        const std::string prefix = fmt::format("{}{}_", container_key_prefix, node.id);
        for (auto key = world.lower_bound(prefix); key != world.end() && key->first.starts_with(prefix); ++key)
            keys.emplace(key->first.substr(prefix.size()), key->second);
        keys["_tb_name"] = display_name(node);
        keys["_tb_id"] = std::to_string(ref);
        add_parent_key(ref, keys);
        const auto* group = node.as<Group>();
        keys["_tb_type"] = group ? "_tb_group" : "_tb_layer";
        if (!group) add_layer_keys(node, keys);
        if (!group || !group->link_id) return keys;
        keys["_tb_linked_group_id"] = fmt::format("{{0000{:04x}-0000-4000-8000-{:012x}}}", *group->link_id >> 48,
                                                  *group->link_id & 0xFFFFFFFFFFFF);
        if (group->transform.empty()) return keys;
        constexpr int y_up_axis[] = {2, 0, 1, 3};
        std::string rows;
        for (int at = 0; at < 16; ++at) put(rows, {group->transform[4 * y_up_axis[at % 4] + y_up_axis[at / 4]]});
        keys["_tb_transformation"] = rows.substr(1);
        return keys;
    }

    Properties entity_keys(NodeRef ref) {
        const Entity& entity = *map_.node(ref).as<Entity>();
        Properties keys = entity.properties;
        add_parent_key(ref, keys);
        leave_out("entity output", "entity outputs", entity.outputs.size());
        if (map_.has_children(ref)) return keys;
        keys["origin"] = vector_key(to_z_up(entity.origin));
        const bool has_angle_key = keys.contains("angles") || keys.contains("mangle") || keys.contains("angle");
        if (!has_angle_key && rotation_from_angles(key_angles(entity.angles)) != Mat3(1))
            keys["angles"] = vector_key(key_angles(entity.angles));
        return keys;
    }

    /// With the brushes and patches that belong to `owner`.
    void write_entity(std::string_view classname, const Properties& keys, NodeRef owner) {
        text_ += fmt::format("// entity {}\n{{\n\"classname\" {}\n", entities_++, quoted(classname, padded_));
        for (const auto& [key, value] : keys) {
            if (key.find_first_of("\r\n") != std::string::npos) {
                leave_out("key with a line break in its name", "keys with line breaks in their names");
            } else if (key != "classname") {
                text_ += fmt::format("{} {}\n", quoted(key, padded_), quoted(value, padded_));
            }
        }
        size_t brushes = 0;
        map_.for_each_below(owner, [&](NodeRef ref) {
            if (!bodies_[ref].empty()) {
                fmt::format_to(std::back_inserter(text_), "// brush {}\n", brushes++);
                text_ += std::exchange(bodies_[ref], {});
            }
            return !is_container(ref) && map_.kind(ref) != NodeKind::entity;
        });
        text_ += "}\n";
    }

    void write_body(const Node& node, std::string& out) {
        if (node.kind() != NodeKind::layer && (node.hidden || node.locked))
            findings_.count(Kind::converted, "object is no longer hidden or locked: only layers can be",
                            "objects are no longer hidden or locked: only layers can be");
        if (node.extras && !node.extras->label.empty()) leave_out("label", "labels");
        if (const auto* brush = node.as<Brush>()) {
            write_brush(brush->shape, out);
        } else if (const auto* mesh = node.as<Mesh>()) {
            const std::optional<Patch> patch = patch_of(*mesh);
            patch ? write_patch(*patch, out) : leave_out("mesh", "meshes");
        } else if (node.kind() == NodeKind::scatter) {
            leave_out("scatter set", "scatter sets");
        } else if (node.kind() > NodeKind::entity) {
            leave_out(type_name(node), fmt::format("{}s", type_name(node)));
        }
    }

    std::string material_word(Name material, bool starts_line) {
        std::string name = material.empty() ? std::string(no_material) : material.str();
        const auto is_forbidden = [](char letter) { return letter == '"' || (is_blank(letter) && letter != ' '); };
        if (std::ranges::any_of(name, is_forbidden)) {
            findings_.count(Kind::converted, "face's material has _ for a quote or a control character",
                            "faces' materials have _ for a quote or a control character");
            std::ranges::replace_if(name, is_forbidden, '_');
        }
        const bool misleads = name.find_first_of("([;/}") == 0 || name == "{" || (starts_line && name[0] == '{');
        return misleads || name.find(' ') != std::string::npos ? '"' + name + '"' : name;
    }

    void write_brush(const Polygons& shape, std::string& out) {
        if (const BrushFlaw flaw = find_flaw(shape); flaw == BrushFlaw::too_few_parts || flaw == BrushFlaw::concave) {
            return leave_out("brush that is not convex", "brushes that are not convex");
        } else if (flaw != BrushFlaw::none) {
            findings_.count(Kind::converted, "faulty brush may change its shape",
                            "faulty brushes may change their shapes");
        }
        constexpr size_t usual_line = 128;
        out.reserve(usual_line * shape.faces.size());
        out += "{\n";
        for (const Face& face : shape.faces) {
            const std::optional<Plane> plane = shape.plane(face);
            if (!plane) continue;
            for (const Vec3& point : plane_points(shape, face)) {
                put(out += '(', point);
                out += " ) ";
            }
            const TextureSettings* settings = map_.header().settings_of(face.material);
            const Projection uv = settings && settings->world_projection ? Projection::reset(plane->normal) : face.uv;
            out += material_word(face.material, false);
            for (int axis = 0; axis < 2; ++axis) {
                put(out += " [", axis == 0 ? uv.u_axis : uv.v_axis);
                put(out, {uv.offset[axis]});
                out += " ]";
            }
            put(out, {uv.rotation, uv.usable_scale().x, uv.usable_scale().y});
            if (face.extras) write_extras(*face.extras, out);
            out += '\n';
        }
        out += "}\n";
    }

    void write_extras(const FaceExtras& extras, std::string& out) {
        if (const std::optional<Vec3> flags = vector_of(extras.props, surface_flags_key)) {
            put(out, {flags->x, flags->y, flags->z});
            has_flags_ = true;
        }
        if (extras.displacement)
            findings_.count(Kind::converted, "displacement became a flat face", "displacements became flat faces");
        if (!extras.colors.empty() || extras.props.size() > extras.props.count(surface_flags_key))
            leave_out("face's paint, blend or property", "faces' paint, blends or properties");
    }

    void write_patch(const Patch& patch, std::string& out) {
        has_patches_ = true;
        out = fmt::format("{{\npatchDef2\n{{\n{}\n( {} {} 0 0 0 )\n(\n", material_word(patch.material, true),
                          patch.size.x, patch.size.y);
        for (size_t at = 0; at < patch.points.size(); ++at) {
            put(out += at % patch.size.y == 0 ? "( (" : " (", patch.points[at].position);
            put(out, {patch.points[at].uv.x, patch.points[at].uv.y});
            out += (at + 1) % patch.size.y == 0 ? " ) )\n" : " )";
        }
        out += ")\n}\n}\n";
    }

    const Map& map_;
    Findings findings_;
    std::vector<std::string> bodies_;  ///< The text of each brush and patch, by handle.
    std::string text_;
    size_t entities_ = 0;
    bool padded_ = false;
    std::atomic<bool> has_flags_ = false, has_patches_ = false;
};

}  // namespace

MapText write_quake_map(const Map& map) {
    return MapWriter(map).write();
}

}  // namespace trowel
