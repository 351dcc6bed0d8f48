#include "engine/commands/terrain_painter.h"

namespace trowel {
namespace {

using Bytes = std::array<uint8_t, terrain_layer_count>;

Bytes bytes_of(const glm::vec4& weights) {
    const glm::ivec4 rounded(weights * 255.0f + 0.5f);
    Bytes bytes{};
    for (int layer = 0; layer < terrain_layer_count; ++layer) bytes[layer] = static_cast<uint8_t>(rounded[layer]);
    return bytes;
}

}  // namespace

std::vector<NodeRef> selected_terrains(const Document& document) {
    std::vector<NodeRef> found;
    const Map& map = document.map();
    for (const NodeRef top : document.selection().objects)
        map.for_each_within(top, [&](NodeRef ref) {
            if (map.hidden(ref) || map.locked(ref)) return false;
            if (map.kind(ref) == NodeKind::terrain) found.push_back(ref);
            return true;
        });
    return found;
}

Result<int> terrain_layer_in(const Args& args) {
    const double layer = args.get<double>("layer");
    if (layer != std::floor(layer) || layer < 1 || layer > terrain_layer_count)
        return Error{"The layer must be 1, 2, 3 or 4."};
    return static_cast<int>(layer) - 1;
}

glm::vec4 layer_weights(const Terrain& terrain, size_t point) {
    if (terrain.splat.empty()) return {1, 0, 0, 0};
    const uint8_t* bytes = &terrain.splat[terrain_layer_count * point];
    const glm::vec4 weights(bytes[0], bytes[1], bytes[2], bytes[3]);
    const float sum = glm::dot(weights, glm::vec4(1));
    return sum > 0 ? weights / sum : glm::vec4(1, 0, 0, 0);
}

void add_layers_up_to(Terrain& terrain, int layer, Name material) {
    if (layer < std::ssize(terrain.layers)) return;
    const TerrainLayer first = terrain.layers.empty() ? TerrainLayer{material} : terrain.layers[0];
    terrain.layers.resize(layer, first);
    terrain.layers.push_back({material, first.tile});
}

glm::vec4 TerrainPainter::Canvas::weights(size_t point) const {
    const auto found = exact.find(point);
    return found != exact.end() ? found->second : layer_weights(terrain, point);
}

TerrainPainter::Canvas* TerrainPainter::canvas(NodeRef ref, bool adds_layer) {
    const auto [entry, is_new] = canvases_.try_emplace(ref);
    Terrain& terrain = entry->second.terrain;
    if (is_new) terrain = *before_.map().node(ref).as<Terrain>();
    if (adds_layer && paint_.layer >= std::ssize(terrain.layers)) {
        if (paint_.material.empty()) return nullptr;
        add_layers_up_to(terrain, paint_.layer, paint_.material);
        changed_.insert(ref);
    }
    return terrain.layers.size() > 1 ? &entry->second : nullptr;
}

glm::vec4 TerrainPainter::painted(glm::vec4 weights, float amount) const {
    const float old = weights[paint_.layer];
    const float next = std::clamp(static_cast<float>(paint_.weight), old - amount, old + amount);
    weights[paint_.layer] = 0;
    const float others = glm::dot(weights, glm::vec4(1));
    if (others > 0) {
        weights *= (1 - next) / others;
    } else {
        weights[paint_.layer == 0 ? 1 : 0] = 1 - next;
    }
    weights[paint_.layer] = next;
    return weights;
}

void TerrainPainter::store(NodeRef ref, Terrain& terrain, size_t point, const glm::vec4& weights) {
    const Bytes bytes = bytes_of(weights);
    if (bytes == bytes_of(layer_weights(terrain, point))) return;
    if (terrain.splat.empty()) {
        terrain.splat.grow(terrain_layer_count * terrain.heights.size());
        for (size_t start = 0; start < terrain.splat.size(); start += terrain.splat.tile_size) {
            uint8_t* tile = &terrain.splat.edit(start);
            for (size_t k = 0; k < terrain.splat.tile_size; k += terrain_layer_count) tile[k] = 255;
        }
    }
    std::ranges::copy(bytes, &terrain.splat.edit(terrain_layer_count * point));
    changed_.insert(ref);
}

bool TerrainPainter::touch(const RoundBrush& brush, const Vec3& center, double amount, bool adds_layer,
                           const Stroke& stroke) {
    bool reached = false;
    for (const NodeRef ref : nodes_under(before_, center, brush.radius)) {
        const auto* terrain = before_.map().node(ref).as<Terrain>();
        if (!terrain || !is_aimed_at(before_, ref)) continue;
        // All the results first, so that the order of the points does not smear a blur one way.
        std::vector<std::pair<size_t, glm::vec4>> results;
        Canvas* own = nullptr;
        for_each_point_under(*terrain, center, brush.radius, [&](int i, int j, double distance) {
            if (brush.mask.kind != Mask::none && !brush.mask.accepts(terrain->point(i, j), terrain->normal(i, j)))
                return;
            reached = true;
            if (!own) own = canvas(ref, adds_layer);
            const auto share = static_cast<float>(std::min(amount * brush.weight(distance), 1.0));
            if (own) results.emplace_back(terrain->index(i, j), stroke(*own, i, j, share));
        });
        for (const auto& [point, weights] : results) store(ref, own->terrain, point, own->exact[point] = weights);
    }
    return reached;
}

bool TerrainPainter::dab(const RoundBrush& brush, const Vec3& center, double amount) {
    return touch(brush, center, amount, paint_.weight > 0, [&](const Canvas& own, int i, int j, float share) {
        return painted(own.weights(own.terrain.index(i, j)), share);
    });
}

bool TerrainPainter::blur(const RoundBrush& brush, const Vec3& center, double amount) {
    return touch(brush, center, amount * blur_pace, false, [](const Canvas& own, int i, int j, float share) {
        const auto weights = [&](int column, int row) {
            const glm::ivec2 at = glm::clamp({column, row}, glm::ivec2(0), own.terrain.resolution - 1);
            return own.weights(own.terrain.index(at.x, at.y));
        };
        const glm::vec4 mean = (weights(i - 1, j) + weights(i + 1, j) + weights(i, j - 1) + weights(i, j + 1)) / 4.0f;
        return glm::mix(weights(i, j), mean, std::min(share, 0.5f));
    });
}

bool TerrainPainter::fill(const Mask& mask) {
    const std::vector<NodeRef> refs = selected_terrains(before_);
    for (const NodeRef ref : refs) {
        Canvas* own = canvas(ref, paint_.weight > 0);
        if (!own) continue;
        Terrain& terrain = own->terrain;
        for (int j = 0; j < terrain.resolution.y; ++j)
            for (int i = 0; i < terrain.resolution.x; ++i)
                if (mask.kind == Mask::none || mask.accepts(terrain.point(i, j), terrain.normal(i, j)))
                    store(ref, terrain, terrain.index(i, j), painted(layer_weights(terrain, terrain.index(i, j)), 1));
    }
    return !refs.empty();
}

Edit TerrainPainter::take_edit() {
    Edit edit;
    for (const NodeRef ref : std::exchange(changed_, {})) {
        Node node = before_.map().node(ref);
        node.content = canvases_.at(ref).terrain;
        edit.changes.push_back({.ref = ref, .node = seal(std::move(node))});
    }
    return edit;
}

}  // namespace trowel
