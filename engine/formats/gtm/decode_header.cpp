#include <algorithm>

#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/fields.h"

namespace trowel::gtm {
namespace {

void read_texture_settings(VariantReader& in, TextureSettings& settings) {
    std::string projection = "face";
    read_fields(in, settings.unknown, optional("bake", settings.bake), optional("casts", settings.casts),
                optional("texel_scale", settings.texel_scale), optional("size", settings.size),
                optional("projection", projection));
    if (projection != "face" && projection != "world") throw FormatError{R"(must be "face" or "world")", ".projection"};
    settings.world_projection = projection == "world";
    settings.texel_scale = std::clamp(settings.texel_scale, 0.125, 16.0);
    if (settings.size && (settings.size->x <= 0 || settings.size->y <= 0)) settings.size.reset();
    if (settings.size) settings.size = glm::clamp(*settings.size, 1.0, 65536.0);
}

void read_editor_state(VariantReader& in, MapHeader& header) {
    const auto read_bookmark = [&](std::string_view key) {
        Bookmark& bookmark = header.bookmarks[std::string(checked_utf8(key))];
        read_fields(in, bookmark.unknown, required("position", bookmark.position), required("yaw", bookmark.yaw),
                    required("pitch", bookmark.pitch));
    };
    const auto read_cordon = [&] {
        VariantReader own = in;
        in.skip();
        Vec3 low, high;
        try {
            read_fields(own, [&](std::string_view) { own.skip(); }, required("min", low), required("max", high));
            header.cordon = Box{glm::min(low, high), glm::max(low, high)};
        } catch (const FormatError&) {
            header.cordon.reset();  // A work area is no reason to refuse a map.
        }
    };
    const auto read_bake = [&] {
        VariantReader own(in.skip());
        BakeSettings& bake = header.bake.emplace();
        try {
            read_fields(own, bake.unknown, optional("quality", bake.quality), optional("texel_size", bake.texel_size),
                        optional("softness", bake.softness), optional("backend", bake.backend));
        } catch (const FormatError&) {
            header.bake.reset();  // Nor are the settings of the last bake.
        }
    };
    read_fields(in, header.unknown_in_editor, optional("cameras", [&] { in.members(read_bookmark); }),
                optional("cordon", read_cordon), optional("cordon_enabled", header.cordon_enabled),
                optional("bake", read_bake));
}

template <class T>
void repack(VariantReader& in, VariantWriter& out, Type type) {
    std::vector<T> values;
    read(in, values);
    out.packed<T>(type, values);
}

/// The container has a fixed type for each of the light map's arrays, which text does not record.
Type light_map_type(std::string_view key) {
    if (key == "light" || key == "shadow" || key == "ao") return Type::bytes;
    if (key == "chart_keys" || key == "nodes" || key == "stale") return Type::int64_array;
    if (key == "probe_tetrahedra" || key == "probe_bsp_children") return Type::int32_array;
    for (const std::string_view floats : {"chart_rows", "fallback", "probe_points", "probe_sh", "probe_bsp_planes"})
        if (key == floats) return Type::float32_array;
    return Type::null;
}

}  // namespace

void check_map_version(int64_t version) {
    if (version > newest_map_version)
        throw FormatError{fmt::format("the map has format version {}, and this Trowel reads up to version {}", version,
                                      newest_map_version)};
}

MapHeader decode_header(VariantReader in, std::span<const std::string_view> formats) {
    // Checked first, since another kind of file or a newer map would otherwise fail on some detail.
    std::string format;
    int64_t version = 0;
    VariantReader ahead = in;
    read_fields(
        ahead, [&](std::string_view) { ahead.skip(); }, optional("format", format), optional("version", version));
    if (std::ranges::find(formats, format) == formats.end())
        throw FormatError{fmt::format(R"(this is not a map: its "format" is "{}", not "{}")", format, formats[0])};
    check_map_version(version);

    MapHeader header;
    const auto read_texture = [&](std::string_view name) {
        read_texture_settings(in, header.textures[Name(checked_utf8(name))]);
    };
    read_fields(in, header.unknown, optional("format", header.format), optional("version", version),
                optional("properties", header.properties), optional("editor", [&] { read_editor_state(in, header); }),
                optional("textures", [&] { in.members(read_texture); }));
    // Only a binary file can have these here, and in text they would be taken for the real ones.
    for (UnknownKey& entry : header.unknown)
        if (entry.key == "layers" || entry.key == "lightmap") entry.key += '_';
    return header;
}

UnknownKeys decode_light_map(VariantReader in) {
    UnknownKeys keys;
    in.members([&](std::string_view key) {
        VariantWriter out;
        switch (const Type type = light_map_type(key)) {
            case Type::bytes: out.bytes(in.blob()); break;
            case Type::int32_array: repack<int32_t>(in, out, type); break;
            case Type::int64_array: repack<int64_t>(in, out, type); break;
            case Type::float32_array: repack<float>(in, out, type); break;
            default: out.raw(in.skip_to_keep());
        }
        keys.push_back({std::string(checked_utf8(key)), std::string(out.view())});
    });
    return keys;
}

}  // namespace trowel::gtm
