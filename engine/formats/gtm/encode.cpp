#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/formats/gtm/codec.h"

// Keys are written in the order, and under the conditions, that the format's own editor uses: the content id hashes
// them.

namespace trowel::gtm {
namespace {

/// Shorter arrays stay plain, since the format's Godot add-on ignores a packed vector.
constexpr size_t shortest_packed = 32;

template <glm::length_t Size, class T>
void write_vector(VariantWriter& out, const glm::vec<Size, T>& vector) {
    out.begin(Type::array, Size);
    for (glm::length_t k = 0; k < Size; ++k) out.number(vector[k]);
}

template <class Items, class Write>
void write_array(VariantWriter& out, const Items& items, const Write& write) {
    out.begin(Type::array, items.size());
    for (const auto& item : items) write(item);
}

template <class Vector>
void write_vectors(VariantWriter& out, const std::vector<Vector>& vectors) {
    write_array(out, vectors, [&](const Vector& vector) { write_vector(out, vector); });
}

void write_floats(VariantWriter& out, std::span<const float> values) {
    std::ranges::for_each(values, checked_finite);
    if (values.size() >= shortest_packed) return out.packed(Type::float32_array, values);
    write_array(out, values, [&](float value) { out.number(value); });
}

template <class T>
void write_integers(VariantWriter& out, std::span<const T> values) {
    if (values.size() >= shortest_packed && std::ranges::all_of(values, std::in_range<int32_t, T>))
        return out.packed<int32_t>(Type::int32_array, std::vector<int32_t>(values.begin(), values.end()));
    write_array(out, values, [&](T value) { out.integer(value); });
}

template <class T, size_t TileSize>
void write_blob(VariantWriter& out, const TiledArray<T, TileSize>& grid) {
    const std::vector<T> values = grid.flattened();
    if constexpr (std::is_floating_point_v<T>) std::ranges::for_each(values, checked_finite);
    out.bytes({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

void write_properties(VariantWriter& out, const Properties& properties) {
    DictionaryWriter keys(out);
    for (const auto& [key, value] : properties) keys[key].string(value);
}

void write_unknown(DictionaryWriter& keys, const UnknownKeys& unknown) {
    for (const UnknownKey& entry : unknown) keys[entry.key].raw(entry.value);
}

void write_displacement(VariantWriter& out, const Displacement& grid) {
    DictionaryWriter keys(out);
    keys["power"].integer(grid.power);
    write_floats(keys["heights"], grid.heights);
    if (!grid.alphas.empty()) write_floats(keys["alphas"], grid.alphas);
    write_unknown(keys, grid.unknown);
}

void write_projection(VariantWriter& out, const Face& face) {
    DictionaryWriter keys(out);
    write_vector(keys["u_axis"], face.uv.u_axis);
    write_vector(keys["v_axis"], face.uv.v_axis);
    write_vector(keys["offset"], face.uv.offset);
    write_vector(keys["scale"], face.uv.scale);
    keys["rotation"].number(face.uv.rotation);
    if (face.extras) write_unknown(keys, face.extras->unknown_in_uv);
}

void write_face(VariantWriter& out, const Polygons& shape, const Face& face) {
    DictionaryWriter keys(out);
    write_integers(keys["indices"], shape.indices_of(face));
    keys["material"].string(face.material.str());
    write_projection(keys["uv"], face);
    if (!face.extras) return;
    const FaceExtras& extras = *face.extras;
    if (!extras.props.empty()) write_properties(keys["props"], extras.props);
    if (extras.displacement) write_displacement(keys["disp"], *extras.displacement);
    if (!extras.colors.empty()) write_vectors(keys["colors"], extras.colors);
    if (!extras.uvs.empty()) write_vectors(keys["uvs"], extras.uvs);
    write_unknown(keys, extras.unknown);
}

void write_output(VariantWriter& out, const Output& output) {
    DictionaryWriter keys(out);
    keys["output"].string(output.output);
    keys["target"].string(output.target);
    keys["input"].string(output.input);
    if (!output.parameter.empty()) keys["parameter"].string(output.parameter);
    if (output.delay != 0) keys["delay"].number(output.delay);
    if (output.times != -1) keys["times"].integer(output.times);
    write_unknown(keys, output.unknown);
}

void write_terrain_layer(VariantWriter& out, const TerrainLayer& layer) {
    DictionaryWriter keys(out);
    keys["material"].string(layer.material.str());
    keys["tile"].number(layer.tile);
    keys["detile"].number(layer.detile);
    keys["detile_sharpen"].number(layer.detile_sharpen);
    write_unknown(keys, layer.unknown);
}

void write_scatter_item(VariantWriter& out, const ScatterItem& item) {
    DictionaryWriter keys(out);
    keys["source"].string(item.source);
    keys["weight"].number(item.weight);
    write_vector(keys["scale"], item.scale);
    keys["spacing"].number(item.spacing);
    keys["align"].number(item.align);
    keys["random_yaw"].boolean(item.random_yaw);
    keys["tilt"].number(item.tilt);
    keys["sink"].number(item.sink);
    if (item.material) keys["material"].string(*item.material);
    if (!item.enabled) keys["enabled"].boolean(false);
    write_unknown(keys, item.unknown);
}

/// Field by field as whole steps, or nothing if any value would not come back bit for bit.
std::vector<int32_t> packed_placements(std::span<const Placement> placements) {
    std::vector<int32_t> steps(8 * placements.size());
    for (size_t k = 0; k < placements.size(); ++k) {
        const auto row = std::bit_cast<std::array<double, 8>>(placements[k]);
        for (size_t field = 0; field < 8; ++field) {
            const double scaled = std::round(checked_finite(row[field]) * placement_steps[field]);
            const auto step = static_cast<int32_t>(std::clamp(scaled, -2e9, 2e9));
            if (std::bit_cast<uint64_t>(step / placement_steps[field]) != std::bit_cast<uint64_t>(row[field]))
                return {};
            steps[field * placements.size() + k] = step;
        }
    }
    return steps;
}

void write_placements(VariantWriter& out, std::span<const Placement> placements, Encoding encoding) {
    if (encoding == Encoding::binary)
        if (const auto steps = packed_placements(placements); !steps.empty())
            return out.packed<int32_t>(Type::int32_array, steps);
    write_array(out, placements, [&](const Placement& placement) {
        write_array(out, std::bit_cast<std::array<double, 8>>(placement), [&](double value) { out.number(value); });
    });
}

/// Writes the keys that belong to each type of node.
struct ContentWriter {
    DictionaryWriter& keys;
    VariantWriter& out;
    Encoding encoding;

    void operator()(const Layer& layer) const {
        keys["name"].string(layer.name);
        keys["color"].string(fmt::format("#{:08x}", layer.color));
        keys["omit_from_export"].boolean(layer.omit_from_export);
    }
    void operator()(const Group& group) const {
        keys["name"].string(group.name);
        if (group.link_id) keys["link_id"].integer(static_cast<int64_t>(*group.link_id));
        if (!group.transform.empty()) write_array(keys["transform"], group.transform, [&](double v) { out.number(v); });
    }
    void operator()(const Entity& entity) const {
        keys["classname"].string(entity.classname.str());
        write_vector(keys["origin"], entity.origin);
        write_vector(keys["angles"], entity.angles);
        if (!entity.properties.empty()) write_properties(keys["properties"], entity.properties);
        if (!entity.outputs.empty())
            write_array(keys["outputs"], entity.outputs, [&](const Output& output) { write_output(out, output); });
    }
    void operator()(const Instance& instance) const {
        keys["path"].string(instance.path);
        write_vector(keys["origin"], instance.origin);
        write_vector(keys["angles"], instance.angles);
        if (!instance.fixup.empty()) keys["fixup"].string(instance.fixup);
    }
    void operator()(const Polygons& shape) const {
        write_vectors(keys["vertices"], shape.vertices);
        write_array(keys["faces"], shape.faces, [&](const Face& face) { write_face(out, shape, face); });
    }
    void operator()(const Brush& brush) const { (*this)(brush.shape); }
    void operator()(const Mesh& mesh) const {
        (*this)(mesh.shape);
        if (mesh.smooth_angle != 0) keys["smooth_angle"].number(mesh.smooth_angle);
        if (mesh.decal) keys["decal"].boolean(true);
    }
    void operator()(const Terrain& terrain) const {
        write_vector(keys["origin"], terrain.origin);
        write_integers<int>(keys["resolution"], std::array{terrain.resolution.x, terrain.resolution.y});
        keys["cell_size"].number(terrain.cell_size);
        write_blob(keys["heights"], terrain.heights);
        write_array(keys["layers"], terrain.layers,
                    [&](const TerrainLayer& layer) { write_terrain_layer(out, layer); });
        if (!terrain.splat.empty()) write_blob(keys["splat"], terrain.splat);
        if (!terrain.holes.empty()) write_blob(keys["holes"], terrain.holes);
        keys["chunk_cells"].integer(terrain.chunk_cells);
    }
    void operator()(const Scatter& scatter) const {
        keys["name"].string(scatter.name.str());
        keys["kind"].string(scatter_kinds[static_cast<size_t>(scatter.kind)]);
        if (!scatter.targets.empty()) write_integers<NodeId>(keys["targets"], scatter.targets);
        write_array(keys["items"], scatter.items, [&](const ScatterItem& item) { write_scatter_item(out, item); });
        keys["collision"].string(scatter_collisions[static_cast<size_t>(scatter.collision)]);
        keys["cast_shadows"].boolean(scatter.cast_shadows);
        keys["visibility_range"].number(scatter.visibility_range);
        keys["chunk_size"].number(scatter.chunk_size);
        keys["static_props_multimesh"].boolean(scatter.static_props_multimesh);
        if (scatter.material) keys["material"].string(scatter.material->str());
        write_placements(keys["instances"], scatter.placements.flattened(), encoding);
    }
    void operator()(const Foreign&) const {}
};

void write_editor_state(VariantWriter& out, const MapHeader& header) {
    DictionaryWriter keys(out);
    if (!header.bookmarks.empty()) {
        DictionaryWriter cameras(keys["cameras"]);
        for (const auto& [slot, bookmark] : header.bookmarks) {
            DictionaryWriter camera(cameras[slot]);
            write_vector(camera["position"], bookmark.position);
            camera["yaw"].number(bookmark.yaw);
            camera["pitch"].number(bookmark.pitch);
            write_unknown(camera, bookmark.unknown);
        }
    }
    if (header.cordon) {
        DictionaryWriter cordon(keys["cordon"]);
        write_vector(cordon["min"], header.cordon->min);
        write_vector(cordon["max"], header.cordon->max);
    }
    if (header.cordon_enabled) keys["cordon_enabled"].boolean(true);
    if (header.bake) {
        DictionaryWriter bake(keys["bake"]);
        bake["quality"].string(header.bake->quality);
        bake["texel_size"].number(header.bake->texel_size);
        bake["softness"].number(header.bake->softness);
        bake["backend"].string(header.bake->backend);
        write_unknown(bake, header.bake->unknown);
    }
    write_unknown(keys, header.unknown_in_editor);
}

bool says_anything(const TextureSettings& settings) {
    return !settings.bake || !settings.casts || settings.texel_scale != 1 || settings.size ||
           settings.world_projection || !settings.unknown.empty();
}

void write_texture_settings(VariantWriter& out, const TextureSettings& settings) {
    DictionaryWriter keys(out);
    if (!settings.bake) keys["bake"].boolean(false);
    if (!settings.casts) keys["casts"].boolean(false);
    if (settings.texel_scale != 1) keys["texel_scale"].number(settings.texel_scale);
    if (settings.size) write_vector(keys["size"], *settings.size);
    if (settings.world_projection) keys["projection"].string("world");
    write_unknown(keys, settings.unknown);
}

}  // namespace

void encode_node(VariantWriter& out, const Node& node, Encoding encoding, std::string_view cut) {
    DictionaryWriter keys(out);
    keys["id"].integer(node.id);
    keys["type"].string(type_name(node));
    try {
        std::visit(ContentWriter{keys, out, encoding}, node.content);
    } catch (const FormatError& error) {
        throw FormatError{fmt::format("node {} ({}): {}", node.id, type_name(node), error.message())};
    }
    if (node.extras) {
        write_unknown(keys, node.extras->unknown);
        if (!node.extras->label.empty()) keys["label"].string(node.extras->label);
        if (node.extras->graph) write_vector(keys["graph"], *node.extras->graph);
    }
    if (node.hidden) keys["hidden"].boolean(true);
    if (node.locked) keys["locked"].boolean(true);
    if (!cut.empty()) keys["cut"].raw(cut);
}

void encode_header(VariantWriter& out, const MapHeader& header, int version) {
    DictionaryWriter keys(out);
    keys["format"].string(header.format);
    keys["version"].integer(version);
    if (!header.properties.empty()) write_properties(keys["properties"], header.properties);
    if (!header.bookmarks.empty() || header.cordon || header.cordon_enabled || header.bake ||
        !header.unknown_in_editor.empty())
        write_editor_state(keys["editor"], header);
    if (std::ranges::any_of(header.textures, [](const auto& entry) { return says_anything(entry.second); })) {
        DictionaryWriter textures(keys["textures"]);
        for (const auto& [material, settings] : header.textures)
            if (says_anything(settings)) write_texture_settings(textures[material.str()], settings);
    }
    write_unknown(keys, header.unknown);
}

int version_for(const Map& map) {
    int version = 1;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) == NodeKind::foreign && type_name(map.node(ref)) == "terrain3d") version = 2;
    });
    return version;
}

}  // namespace trowel::gtm
