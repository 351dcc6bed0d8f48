#include "engine/formats/gtm/light_map.h"

#include <algorithm>

#include "engine/core/parallel.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/variant.h"

namespace trowel::gtm {
namespace {

constexpr int light_map_version = 1;

std::string_view stored_value(const UnknownKeys& stored, std::string_view key) {
    const auto found = std::ranges::find(stored, key, &UnknownKey::key);
    return found == stored.end() ? std::string_view() : found->value;
}

/// Loading has given each array its type, so only the length can be wrong. That, or no such key, gives nothing.
template <class Item, class Number>
std::vector<Item> stored_array(const UnknownKeys& stored, std::string_view key) {
    const std::string_view value = stored_value(stored, key);
    constexpr size_t header = 8;
    if (value.size() <= header) return {};
    uint32_t count = 0;
    std::memcpy(&count, &value[4], sizeof count);
    const size_t bytes = count * sizeof(Number);
    if (bytes % sizeof(Item) != 0 || bytes > value.size() - header) return {};
    std::vector<Item> items(bytes / sizeof(Item));
    std::memcpy(static_cast<void*>(items.data()), &value[header], bytes);
    return items;
}

bool probes_agree(const Probes& probes) {
    const auto is_probe = [&](const glm::ivec4& corners) {
        return glm::all(glm::lessThan(glm::uvec4(corners), glm::uvec4(probes.points.size())));
    };
    if (probes.points.size() < 4 || probes.lights.size() != probes.points.size() || probes.tetrahedra.empty() ||
        probes.planes.empty() || probes.children.size() != probes.planes.size() ||
        !std::ranges::all_of(probes.tetrahedra, is_probe))
        return false;
    for (int node = 0; node < std::ssize(probes.children); ++node)
        for (const int child : {probes.children[node].x, probes.children[node].y})
            if (child >= 0 ? child <= node || child >= std::ssize(probes.children)
                           : child != Probes::nothing && -1 - child >= std::ssize(probes.tetrahedra))
                return false;
    return true;
}

using ChartKey = std::array<int64_t, 2>;
using ChartRows = std::array<glm::vec4, 2>;

Edit with_light_map(const Map& map, UnknownKeys keys, std::optional<BakeSettings> settings) {
    const auto header = std::make_shared<MapHeader>(map.header());
    const Attachments& old = *header->attachments;
    header->attachments = std::make_shared<Attachments>(Attachments{std::move(keys), old.chunks, old.cuts});
    header->bake = std::move(settings);
    return {.header = header};
}

}  // namespace

LightMapPtr light_map_of(const MapHeader& header) {
    const UnknownKeys& stored = header.attachments->light_map;
    if (stored.empty()) return nullptr;
    const auto result = std::make_shared<LightMap>();
    LightMap& out = *result;
    try {
        const auto value = [&](std::string_view key) { return VariantReader(stored_value(stored, key)); };
        const int64_t width = value("width").integer(), height = value("height").integer();
        constexpr int64_t largest_texture = 16384;
        if (value("version").integer() > light_map_version || std::min(width, height) < 1 ||
            std::max(width, height) > largest_texture)
            return nullptr;
        out.size = {width, height};
        out.texel_size = value("texel_size").number();
        if (!stored_value(stored, "scene").empty()) out.scene = value("scene").integer();
    } catch (const FormatError&) {
        return nullptr;
    }
    out.light = stored_array<LightTexel, uint8_t>(stored, "light");
    out.shadow = stored_array<uint8_t, uint8_t>(stored, "shadow");
    out.ao = stored_array<uint8_t, uint8_t>(stored, "ao");
    const auto keys = stored_array<ChartKey, int64_t>(stored, "chart_keys");
    const auto rows = stored_array<ChartRows, float>(stored, "chart_rows");
    const size_t texels = static_cast<size_t>(out.size.x) * out.size.y;
    if (out.light.size() != texels || out.shadow.size() != texels || out.ao.size() != texels ||
        keys.size() != rows.size())
        return nullptr;

    out.charts.reserve(keys.size());
    for (size_t k = 0; k < keys.size(); ++k) out.charts.push_back({keys[k][0], keys[k][1], rows[k][0], rows[k][1]});
    std::ranges::stable_sort(out.charts, {}, [](const Chart& chart) { return std::pair(chart.node, chart.face); });
    out.nodes = stored_array<BakedNode, int64_t>(stored, "nodes");
    std::ranges::stable_sort(out.nodes, {}, &BakedNode::id);
    if (const auto mean = stored_array<glm::vec3, float>(stored, "fallback"); mean.size() == 1) out.fallback = mean[0];
    out.probes = {stored_array<glm::vec3, float>(stored, "probe_points"),
                  stored_array<ProbeLight, float>(stored, "probe_sh"),
                  stored_array<glm::ivec4, int32_t>(stored, "probe_tetrahedra"),
                  stored_array<glm::vec4, float>(stored, "probe_bsp_planes"),
                  stored_array<glm::ivec2, int32_t>(stored, "probe_bsp_children")};
    if (!probes_agree(out.probes)) out.probes = {};
    return result;
}

Edit store_bake(const Map& map, const LightMap& light_map, const BakeSettings& settings) {
    UnknownKeys stored;
    VariantWriter out;
    const auto keep = [&](const char* key) {
        stored.push_back({key, std::string(out.view())});
        out.clear();
    };
    const auto integer = [&](const char* key, int64_t value) { out.integer(value), keep(key); };
    const auto array = [&]<class Item>(const char* key, Type type, const std::vector<Item>& items) {
        const std::string_view bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
        out.begin(type, bytes.size() / (type == Type::bytes ? 1 : type == Type::int64_array ? 8 : 4));
        out.raw(bytes);
        out.raw({"\0\0\0", (4 - bytes.size() % 4) % 4});
        keep(key);
    };
    std::vector<ChartKey> keys;
    std::vector<ChartRows> rows;
    for (const Chart& chart : light_map.charts) {
        keys.push_back({chart.node, chart.face});
        rows.push_back({chart.u, chart.v});
    }
    integer("version", light_map_version);
    integer("width", light_map.size.x);
    integer("height", light_map.size.y);
    integer("scene", static_cast<int64_t>(light_map.scene));
    out.number(light_map.texel_size), keep("texel_size");
    array("light", Type::bytes, light_map.light);
    array("shadow", Type::bytes, light_map.shadow);
    array("ao", Type::bytes, light_map.ao);
    array("chart_keys", Type::int64_array, keys);
    array("chart_rows", Type::float32_array, rows);
    array("nodes", Type::int64_array, light_map.nodes);
    array("stale", Type::int64_array, std::vector<NodeId>());  // Each save works it out.
    array("fallback", Type::float32_array, std::vector{light_map.fallback});
    array("probe_points", Type::float32_array, light_map.probes.points);
    array("probe_sh", Type::float32_array, light_map.probes.lights);
    array("probe_tetrahedra", Type::int32_array, light_map.probes.tetrahedra);
    array("probe_bsp_planes", Type::float32_array, light_map.probes.planes);
    array("probe_bsp_children", Type::int32_array, light_map.probes.children);
    return with_light_map(map, std::move(stored), settings);
}

Edit remove_bake(const Map& map) {
    return map.header().attachments->light_map.empty() ? Edit() : with_light_map(map, {}, map.header().bake);
}

BakeState bake_state(const LightMap& light_map, const Node& node) {
    const BakedNode* baked = light_map.baked(node.id);
    if (!baked) return BakeState::unbaked;
    return baked->fingerprint == fingerprint(node) ? BakeState::current : BakeState::stale;
}

std::vector<NodeId> stale_nodes(const Map& map, std::span<const BakedNode> baked) {
    std::unordered_map<NodeId, NodeRef> refs;
    map.for_each_below(root, [&](NodeRef ref) { refs[map.node(ref).id] = ref; });
    std::vector<uint8_t> changed(baked.size());
    parallel_for(changed.size(), 256, [&](size_t k) {
        const auto found = refs.find(baked[k].id);
        changed[k] = found == refs.end() || fingerprint(map.node(found->second)) != baked[k].fingerprint;
    });
    std::vector<NodeId> stale;
    for (size_t k = 0; k < changed.size(); ++k)
        if (changed[k]) stale.push_back(baked[k].id);
    return stale;
}

std::string current_light_map(const Map& map) {
    const UnknownKeys& stored = map.header().attachments->light_map;
    if (stored.empty()) return {};
    VariantWriter out;
    {
        DictionaryWriter keys(out);
        for (const UnknownKey& entry : stored) {
            if (entry.key == "stale") continue;
            keys[entry.key].raw(entry.value);
            if (entry.key == "nodes")
                keys["stale"].packed<int64_t>(Type::int64_array,
                                              stale_nodes(map, stored_array<BakedNode, int64_t>(stored, "nodes")));
        }
    }
    return std::string(out.view());
}

}  // namespace trowel::gtm
