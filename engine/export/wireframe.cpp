#include "engine/export/wireframe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "engine/formats/models/model_tree.h"
#include "engine/project/image.h"
#include "engine/project/wireframe_document.h"

namespace trowel {
namespace {

Error too_many_faces() {
    return {fmt::format("a wireframe cannot be made from more than {}", counted(WireframeSource::max_faces, "face"))};
}

void add_surfaces(Polygons& faces, const Surfaces& meshed, const ProjectSettings& settings) {
    const auto base = static_cast<uint32_t>(faces.vertices.size());
    for (const SurfaceVertex& vertex : meshed.vertices) faces.vertices.push_back(vertex.position);
    for (const Surface& surface : meshed.surfaces) {
        if (tool_material(settings, surface.material) != ToolMaterial::none) continue;
        std::vector<uint32_t> corners;
        if (surface.is_polygon) {
            for (uint32_t k = 0; k < surface.vertex_count; ++k) corners.push_back(base + surface.first_vertex + k);
            faces.add_face({}, corners);
            continue;
        }
        for (const uint32_t index : meshed.indices_of(surface)) {
            corners.push_back(base + index);
            if (corners.size() == 3) faces.add_face({}, std::exchange(corners, {}));
        }
    }
}

std::string obj_text(const Wireframe& wireframe) {
    std::string text = "o " + device_identifier(wireframe.meta_text("name")) + "\n";
    for (const glm::ivec3& point : wireframe.points) text += fmt::format("v {} {} {}\n", point.x, point.y, -point.z);
    for (const auto& [from, to] : wireframe.lines) text += fmt::format("l {} {}\n", from + 1, to + 1);
    return text;
}

Result<std::string> screen_png(const Wireframe& wireframe, const DevicePose& pose, Notes& notes) {
    Image image{device_screen_size};
    for (const auto& row : device_screen(wireframe, pose)) {
        for (size_t x = 0; x < row.size(); ++x) {
            image.pixels.insert(image.pixels.end(), 3, row[x] ? 255 : 0);
            image.pixels.push_back(255);
        }
    }
    if (const int scale = fitting_scale(wireframe, pose); pose.scale == DevicePose().scale && scale < pose.scale / 2)
        notes.push_back(
            {.text = fmt::format("the model is far larger than the screen; it fits at a scale of {}", scale)});
    return encode_png(image);
}

Result<Notes> save_made(const Result<WireframeSource>& source, const Path& in, const Path& out,
                        const WireframeOptions& options) {
    if (!source) return source.error();
    const Result<Wireframe> made =
        wireframe_from(feature_edges(source->faces, options.angle, source->lines), wireframe_stem(out), options);
    if (!made) return Error{fmt::format("{}: {}", in.string(), made.error().message)};
    if (const std::string excess = excess_of(*made); !excess.empty())
        return Error{fmt::format("{}: its wireframe has {}. Add --simplify to make it fit", in.string(), excess)};
    return save_wireframe(*made, out, options.pose);
}

}  // namespace

Result<WireframeSource> wireframe_source(const Scene& scene, std::span<const NodeRef> tops) {
    WireframeSource source;
    Surfaces meshed;
    for (const NodeRef top : tops) {
        scene.map().for_each_within(top, [&](NodeRef ref) {
            scene.for_each_piece(ref, [&](const NodePtr& piece) {
                for (uint32_t part = 0;
                     part < part_count(*piece) && source.faces.faces.size() <= WireframeSource::max_faces; part += 64) {
                    meshed.clear();
                    mesh_node(*piece, scene.map().header(), meshed, {.first = part, .count = 64, .smooth = false});
                    add_surfaces(source.faces, meshed, scene.project().settings);
                }
            });
        });
    }
    if (source.faces.faces.size() > WireframeSource::max_faces) return too_many_faces();
    return source;
}

Result<WireframeSource> obj_wireframe_source(const Path& file) {
    WireframeSource source;
    if (const Status read = read_obj_polygons(file, source.faces, source.lines); !read) return read.error();
    if (source.faces.faces.size() > WireframeSource::max_faces)
        return Error{file.string() + ": " + too_many_faces().message};
    return source;
}

Result<Wireframe> wireframe_from(const LineWork& edges, std::string_view name, const WireframeOptions& options) {
    const auto on_grid = [&](LineWork work) {
        Box box;
        for (const Vec3& point : work.points) box.add(point);
        const double scale = options.size / box.size()[major_axis(box.size())];
        for (Vec3& point : work.points) point = glm::round(tidy((point - box.center()) * scale)) + 0.0;
        return merged(work);
    };
    LineWork work = on_grid(edges);
    if (options.simplify && (work.points.size() > Wireframe::max_points || work.lines.size() > Wireframe::max_lines))
        work = on_grid(simplified(edges, Wireframe::max_points, Wireframe::max_lines));
    if (work.lines.empty()) return Error{"it has no edges to make a wireframe from"};
    Wireframe wireframe{.lines = std::move(work.lines)};
    if (!name.empty()) wireframe.set_meta("name", name);
    std::ranges::transform(work.points, std::back_inserter(wireframe.points), grid_point);
    return wireframe;
}

std::string excess_of(const Wireframe& wireframe) {
    std::vector<std::string> parts;
    for (const auto& [noun, count, most] : {std::tuple("point", wireframe.points.size(), Wireframe::max_points),
                                            {"line", wireframe.lines.size(), Wireframe::max_lines}})
        if (count > most)
            parts.push_back(fmt::format("{}, {} over the limit of {}", counted(count, noun),
                                        fmt::group_digits(count - most), most));
    return fmt::format("{}", fmt::join(parts, ", and "));
}

bool is_wireframe_output(const Path& out) {
    return is_wireframe_file(out) || extension_of(out) == ".h" || extension_of(out) == ".png";
}

Result<Notes> save_wireframe(const Wireframe& wireframe, const Path& out, const DevicePose& pose) {
    Notes notes;
    const std::string extension = extension_of(out);
    if (!is_wireframe_output(out) && extension != ".obj")
        return Error{out.string() + " cannot hold a wireframe, which is written as .cfmesh.json, .h, .obj or .png"};
    const Result<std::string> bytes = extension == ".png"   ? screen_png(wireframe, pose, notes)
                                      : extension == ".h"   ? device_header(wireframe, notes)
                                      : extension == ".obj" ? obj_text(wireframe)
                                                            : write_cfmesh(wireframe);
    const Status written =
        bytes ? write_file(out, *bytes, is_wireframe_file(out) ? Backup::keep : Backup::none) : bytes.error();
    if (!written) return written.error();
    return notes;
}

Result<Notes> save_as_wireframe(const Map& map, const Path& source, const Path& out, const WireframeOptions& options) {
    if (const Wireframe* wireframe = wireframe_of(map)) return save_wireframe(*wireframe, out, options.pose);
    std::vector<NodeRef> layers;
    for (NodeRef layer = map.first_child(root); layer != root; layer = map.next_sibling(layer))
        if (!map.node(layer).as<Layer>()->omit_from_export) layers.push_back(layer);
    const Result<WireframeSource> faces = wireframe_source(Scene(map, source), layers);
    if (!faces) return Error{source.string() + ": " + faces.error().message};
    return save_made(faces, source, out, options);
}

Result<Notes> save_obj_as_wireframe(const Path& file, const Path& out, const WireframeOptions& options) {
    return save_made(obj_wireframe_source(file), file, out, options);
}

}  // namespace trowel
