#include <algorithm>
#include <bit>
#include <charconv>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/fields.h"

namespace trowel::gtm {

// Outside the anonymous namespace, where the templates of fields.h would not find them.
static void read(VariantReader& in, Displacement& grid) {
    read_fields(in, grid.unknown, required("power", grid.power), required("heights", grid.heights),
                optional("alphas", grid.alphas));
    if (grid.power < 1 || grid.power > 4) throw FormatError{fmt::format("power is {}, but must be 1 to 4", grid.power)};
    const size_t points = grid.side() * grid.side();
    const auto wrong_count = [&](std::string_view key, size_t count) {
        return FormatError{fmt::format("power {} needs {} {}, but there are {}", grid.power, points, key, count)};
    };
    if (grid.heights.size() != points) throw wrong_count("heights", grid.heights.size());
    if (!grid.alphas.empty() && grid.alphas.size() != points) throw wrong_count("alphas", grid.alphas.size());
}

static void read(VariantReader& in, Output& output) {
    read_fields(in, output.unknown, required("output", output.output), required("target", output.target),
                required("input", output.input), optional("parameter", output.parameter),
                optional("delay", output.delay), optional("times", output.times));
}

static void read(VariantReader& in, TerrainLayer& layer) {
    read_fields(in, layer.unknown, required("material", layer.material), optional("tile", layer.tile),
                optional("detile", layer.detile), optional("detile_sharpen", layer.detile_sharpen));
}

static void read(VariantReader& in, ScatterItem& item) {
    read_fields(in, item.unknown, required("source", item.source), optional("weight", item.weight),
                optional("scale", item.scale), optional("spacing", item.spacing), optional("align", item.align),
                optional("random_yaw", item.random_yaw), optional("tilt", item.tilt), optional("sink", item.sink),
                optional("material", item.material), optional("enabled", item.enabled));
}

namespace {

/// Takes a node's keys that are not its type's own.
struct CommonKeys {
    VariantReader& in;
    Node& node;
    std::string& cut;
    NodeExtras extras;

    void operator()(std::string_view key) {
        if (key == "id" || key == "type") {
            in.skip();
        } else if (key == "cut" && node.kind() == NodeKind::brush) {
            cut = in.skip_to_keep();
        } else if (key == "graph") {
            read_graph(VariantReader(in.skip()));
        } else if (!optional("hidden", node.hidden).take(in, key) && !optional("locked", node.locked).take(in, key) &&
                   !optional("label", extras.label).take(in, key)) {
            // Only a binary file can have "children" here, and in text they would be taken for nodes.
            keep_unknown(in, key == "children" ? "children_" : key, extras.unknown);
        }
    }

    void read_graph(VariantReader value) {
        try {
            read(value, extras.graph);
        } catch (const FormatError&) {
            extras.graph.reset();  // The format drops a malformed one without complaint.
        }
    }
};

void read_face(VariantReader& in, Face& face, std::vector<uint32_t>& indices) {
    std::shared_ptr<FaceExtras> made;
    const auto extras = [&]() -> FaceExtras& { return *(made ? made : made = std::make_shared<FaceExtras>()); };
    face.first = static_cast<uint32_t>(indices.size());
    const auto read_indices = [&] {
        indices.resize(face.first);  // A repeated key replaces the list.
        in.elements([&](uint32_t) { read(in, indices.emplace_back()); });
        face.count = static_cast<uint32_t>(indices.size()) - face.first;
        if (face.count < 3) throw FormatError{fmt::format("a face needs 3 corners or more, but has {}", face.count)};
    };
    const auto read_projection = [&] {
        read_fields(
            in, [&](std::string_view key) { keep_unknown(in, key, extras().unknown_in_uv); },
            required("u_axis", face.uv.u_axis), required("v_axis", face.uv.v_axis), required("offset", face.uv.offset),
            required("scale", face.uv.scale), optional("rotation", face.uv.rotation));
    };
    read_fields(
        in, [&](std::string_view key) { keep_unknown(in, key, extras().unknown); }, required("indices", read_indices),
        optional("material", face.material), optional("uv", read_projection),
        optional("props", [&] { read(in, extras().props); }),
        optional("disp", [&] { read(in, extras().displacement); }),
        optional("colors", [&] { read(in, extras().colors); }), optional("uvs", [&] { read(in, extras().uvs); }));
    face.extras = std::move(made);
}

void read_faces(VariantReader& in, Polygons& shape) {
    // Gathered here first, so that the node's own array is allocated once and no larger than needed.
    thread_local std::vector<uint32_t> indices;
    indices.clear();
    shape.faces.clear();
    shape.faces.reserve(std::min(in.array_size(), 4096u));
    in.elements([&](uint32_t) { read_face(in, shape.faces.emplace_back(), indices); });
    shape.indices = indices;
}

void check_faces(const Polygons& shape, bool uses_uvs) {
    for (const Face& face : shape.faces) {
        const auto path = [&](std::string_view key) {
            return fmt::format("faces[{}].{}", &face - shape.faces.data(), key);
        };
        for (const uint32_t index : shape.indices_of(face))
            if (index >= shape.vertices.size())
                throw FormatError{fmt::format("index {} is out of range: the node has {}", index,
                                              counted(shape.vertices.size(), "vertex", "vertices")),
                                  path("indices")};
        const size_t uv_count = uses_uvs && face.extras ? face.extras->uvs.size() : 0;
        if (uv_count != 0 && uv_count != face.count)
            throw FormatError{fmt::format("the face has {} corners, but {} uvs", face.count, uv_count), path("uvs")};
    }
}

template <class Enum, size_t Size>
Enum read_choice(VariantReader& in, const std::array<std::string_view, Size>& names) {
    const std::string_view name = in.string();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw FormatError{fmt::format("\"{}\" is not one of the values that it can have", name)};
    return static_cast<Enum>(found - names.begin());
}

uint32_t read_color(VariantReader& in) {
    const std::string_view text = in.string();
    uint32_t color = 0;
    const char* end = text.data() + text.size();
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
        std::from_chars(&text[1], end, color, 16).ptr != end)
        throw FormatError{fmt::format("\"{}\" should be a colour such as #7e67e6ff", text)};
    return text.size() == 7 ? color << 8 | 0xff : color;
}

std::vector<Placement> read_placements(VariantReader& in) {
    std::vector<std::array<double, 8>> rows;
    if (in.type() == Type::int32_array) {
        if (in.array_size() % 8 != 0) throw FormatError{"should have 8 numbers for each placement"};
        VariantReader(in).skip();  // Before the count is trusted with memory.
        rows.resize(in.array_size() / 8);
        in.elements([&](uint32_t index) {
            const size_t field = index / rows.size();
            rows[index % rows.size()][field] = in.number() / placement_steps[field];
        });
    } else {
        in.elements([&](uint32_t) {
            if (in.array_size() < 8) expect_size(in, 8);
            rows.emplace_back();
            in.elements([&](uint32_t field) {
                const double value = in.number();
                if (field < 8) rows.back()[field] = value;
            });
        });
    }
    std::vector<Placement> placements(rows.size());
    std::ranges::transform(rows, placements.begin(), [](const auto& row) { return std::bit_cast<Placement>(row); });
    return placements;
}

template <class T, size_t TileSize>
void fill_grid(TiledArray<T, TileSize>& grid, const std::string& bytes, size_t count, const char* key) {
    if (bytes.size() / sizeof(T) != count || bytes.size() % sizeof(T) != 0)
        throw FormatError{
            fmt::format("the resolution needs {} bytes, but there are {}", count * sizeof(T), bytes.size()), key};
    std::vector<T> values(count);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    if (!std::ranges::all_of(values, [](T value) { return std::isfinite(value); }))
        throw FormatError{"holds a value that is not a finite number", key};
    grid = TiledArray<T, TileSize>(values);
}

void read_terrain(VariantReader& in, CommonKeys& common, Terrain& terrain) {
    std::string heights, splat, holes;
    read_fields(in, common, required("origin", terrain.origin), required("resolution", terrain.resolution),
                required("cell_size", terrain.cell_size), required("heights", [&] { heights = in.blob(); }),
                required("layers", terrain.layers), optional("splat", [&] { splat = in.blob(); }),
                optional("holes", [&] { holes = in.blob(); }), optional("chunk_cells", terrain.chunk_cells));
    if (terrain.resolution.x < 2 || terrain.resolution.y < 2)
        throw FormatError{"must be at least 2 by 2", "resolution"};
    if (terrain.cell_size < 0.001 || terrain.cell_size > 100000)
        throw FormatError{"must be 0.001 to 100000", "cell_size"};
    const size_t columns = terrain.resolution.x, rows = terrain.resolution.y;
    fill_grid(terrain.heights, heights, columns * rows, "heights");
    if (!splat.empty()) fill_grid(terrain.splat, splat, 4 * columns * rows, "splat");
    if (!holes.empty()) fill_grid(terrain.holes, holes, (columns - 1) * (rows - 1), "holes");
}

void read_scatter(VariantReader& in, CommonKeys& common, Scatter& scatter) {
    std::optional<Scatter::Collision> collision;
    std::optional<bool> cast_shadows;
    std::optional<double> visibility_range;
    read_fields(in, common, required("name", scatter.name),
                optional("kind", [&] { scatter.kind = read_choice<Scatter::Kind>(in, scatter_kinds); }),
                optional("targets", scatter.targets), required("items", scatter.items),
                optional("collision", [&] { collision = read_choice<Scatter::Collision>(in, scatter_collisions); }),
                optional("cast_shadows", cast_shadows), optional("visibility_range", visibility_range),
                optional("chunk_size", scatter.chunk_size),
                optional("static_props_multimesh", scatter.static_props_multimesh),
                optional("material", scatter.material),
                optional("instances", [&] { scatter.placements = TiledArray<Placement, 256>(read_placements(in)); }));
    const bool foliage = scatter.kind == Scatter::Kind::foliage;
    scatter.collision = collision.value_or(foliage ? Scatter::Collision::none : Scatter::Collision::convex);
    scatter.cast_shadows = cast_shadows.value_or(!foliage);
    scatter.visibility_range = visibility_range.value_or(foliage ? 2400 : 0);
}

void read_content(VariantReader& in, std::string_view type, CommonKeys& common) {
    Node::Content& content = common.node.content;
    if (type == "brush") {
        Polygons& shape = content.emplace<Brush>().shape;
        read_fields(in, common, required("vertices", shape.vertices),
                    required("faces", [&] { read_faces(in, shape); }));
        check_faces(shape, false);
    } else if (type == "mesh") {
        Mesh& mesh = content.emplace<Mesh>();
        read_fields(in, common, required("vertices", mesh.shape.vertices),
                    required("faces", [&] { read_faces(in, mesh.shape); }), optional("smooth_angle", mesh.smooth_angle),
                    optional("decal", mesh.decal));
        check_faces(mesh.shape, true);
    } else if (type == "entity") {
        Entity& entity = content.emplace<Entity>();
        read_fields(in, common, required("classname", entity.classname), optional("origin", entity.origin),
                    optional("angles", entity.angles), optional("properties", entity.properties),
                    optional("outputs", entity.outputs));
    } else if (type == "layer") {
        Layer& layer = content.emplace<Layer>();
        read_fields(in, common, required("name", layer.name), required("color", [&] { layer.color = read_color(in); }),
                    optional("omit_from_export", layer.omit_from_export));
    } else if (type == "group") {
        Group& group = content.emplace<Group>();
        const auto read_transform = [&] {
            expect_size(in, 16);
            read(in, group.transform);
        };
        read_fields(in, common, required("name", group.name), optional("link_id", group.link_id),
                    optional("transform", read_transform));
    } else if (type == "instance") {
        Instance& instance = content.emplace<Instance>();
        read_fields(in, common, required("path", instance.path), optional("origin", instance.origin),
                    optional("angles", instance.angles), optional("fixup", instance.fixup));
    } else if (type == "terrain") {
        read_terrain(in, common, content.emplace<Terrain>());
    } else if (type == "scatter") {
        read_scatter(in, common, content.emplace<Scatter>());
    } else {
        content = Foreign{std::string(type)};
        read_fields(in, common);
    }
}

/// Finds `id` and `type`, which decide how the other keys are read. They come first in any file that a program wrote.
void find_identity(VariantReader in, std::optional<NodeId>& id, std::optional<std::string_view>& type) {
    for (uint32_t left = in.begin_dictionary(); left > 0 && !(id && type); --left) {
        const std::string_view key = in.key();
        if (key == "id" && in.type() == Type::integer) {
            id = in.integer();
        } else if (key == "type" && in.type() == Type::string) {
            type = in.string();
        } else {
            in.skip_leniently();
        }
    }
    if (!id || *id < 0) throw FormatError{"it needs an \"id\" that is a whole number, 0 or more"};
    if (!type) throw FormatError{"it needs a \"type\" that is text"};
}

}  // namespace

bool decode_node(VariantReader& in, Record& record) {
    std::optional<NodeId> id;
    std::optional<std::string_view> type;
    const VariantReader start = in;
    try {
        find_identity(in, id, type);
        Node node{.id = *id};
        CommonKeys common{in, node, record.cut};
        read_content(in, *type, common);
        if (trim(common.extras.label).empty()) common.extras.label.clear();
        if (!common.extras.label.empty() || common.extras.graph || !common.extras.unknown.empty())
            node.extras = std::make_shared<NodeExtras>(std::move(common.extras));
        record.node = seal(std::move(node));
        return true;
    } catch (const FormatError& error) {
        record.error = fmt::format("{}{}: {}", id ? fmt::format("node {}", *id) : "a node",
                                   type ? fmt::format(" ({})", *type) : "", error.message());
    }
    try {
        in = start;
        record.encoded = in.skip_leniently();
    } catch (const FormatError&) {
        record.encoded.clear();
    }
    return false;
}

NodeId id_in(const Record& record) {
    if (record.node) return record.node->id;
    std::optional<NodeId> id;
    std::optional<std::string_view> type;
    try {
        find_identity(VariantReader(record.encoded), id, type);
    } catch (const FormatError&) {
        if (!id || *id < 0) return 0;
    }
    return *id;
}

void check_node_count(size_t count) {
    if (count > limits::map_nodes) throw FormatError{"it is past the limit of " + counted(limits::map_nodes, "node")};
}

}  // namespace trowel::gtm
