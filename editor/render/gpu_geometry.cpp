#include "editor/render/gpu_geometry.h"

#include <algorithm>
#include <unordered_set>

#include "engine/surfaces/seams.h"

namespace trowel {
namespace {

constexpr double cell_size = 2048;
/// A node with more parts than this gets chunks of its own, so that editing its neighbours does not mesh it again.
constexpr uint32_t most_shared_parts = 1000;
constexpr uint32_t parts_per_slice = 512;
constexpr uint32_t points_per_face_group = 512;

/// Displaced brushes have cells of their own, about 16 of their quads wide, since sculpting changes them in every
/// frame.
uint64_t cell_key(const Node& node, Box bounds, bool has_sheets) {
    int halvings = 0;
    if (has_sheets && node.polygons()) {
        bounds = node.polygons()->bounds();
        const double quads =
            std::ranges::find_if(node.polygons()->faces, &Face::displacement)->displacement()->side() - 1;
        const double width = bounds.size()[major_axis(bounds.size())] * 16 / quads;
        halvings = static_cast<int>(std::clamp(std::log2(cell_size / width), 0.0, 7.0));
    }
    // Half a cell down, since most maps have their floor near 0 and would otherwise be split along it.
    const Vec3 place = glm::floor(bounds.center() / (cell_size / (1 << halvings)) + Vec3(0, 0.5, 0));
    const glm::u64vec3 cell(glm::clamp(place, -5e5, 5e5) + 5e5);
    return uint64_t{has_sheets} << 63 | static_cast<uint64_t>(halvings) << 60 | cell.x << 40 | cell.y << 20 | cell.z;
}

}  // namespace

void GpuGeometry::sync(std::span<const NodeRef> changed, const std::vector<FaceRef>& selected_faces) {
    const bool is_first = placed_.empty();
    placed_.resize(scene_.map().next_ref());
    if (selected_faces != selected_faces_) group_selected_faces(selected_faces);
    for (const NodeRef ref : changed) place(ref);
    if (!is_first) outdate_seams();
    changed_rims_.clear();
    rebuild_outdated();
    rebuild_selected_faces();
}

void GpuGeometry::outdate(Chunk& chunk) {
    if (!std::exchange(chunk.outdated, true)) outdated_.push_back(&chunk);
}

void GpuGeometry::place(NodeRef ref) {
    const Map& map = scene_.map();
    const NodePtr node = map.contains(ref) ? map.shared(ref) : nullptr;
    const bool is_own = node && node->kind() != NodeKind::entity && node->kind() != NodeKind::instance;
    Placed& placed = placed_[ref];
    const NodePtr old = std::exchange(placed.node, is_own ? node : nullptr);
    // A preview names again all that its drag has changed so far, most of it as it was in the last frame.
    if (is_own && old == node) return;
    note_rims(ref, old);
    Chunk* const old_cell = std::exchange(placed.cell, nullptr);
    if (old_cell) outdate(*old_cell);

    size_t parts = 0;
    if (node) scene_.for_each_piece(ref, [&](const NodePtr& piece) { parts += part_count(*piece); });
    const bool is_terrain = node && node->kind() == NodeKind::terrain;
    const bool is_large = !is_terrain && parts > most_shared_parts;
    if (!is_terrain) terrains_.erase(ref);
    if (is_large) return place_in_slices(ref, parts);
    sliced_.erase(ref);
    if (is_terrain) return terrains_.try_emplace(ref, ref).first->second.follow(node);
    const Box bounds = node ? scene_.own_bounds(ref) : Box();
    if (bounds.empty()) return;
    placed.cell = &cells_[cell_key(*node, bounds, placed.has_sheets)];
    if (placed.cell != old_cell) placed.cell->members.push_back(ref);
    outdate(*placed.cell);
    outdate_selected_faces(ref, 0, ~0u);
}

void GpuGeometry::note_rims(NodeRef ref, const NodePtr& old) {
    Placed& placed = placed_[ref];
    const bool had_sheets = std::exchange(placed.has_sheets, false);
    if (scene_.map().contains(ref))
        scene_.for_each_piece(ref, [&](const NodePtr& piece) { placed.has_sheets |= has_sheets(*piece); });
    if (had_sheets && placed.has_sheets && old && placed.node)
        return changed_rims_.push_back(changed_rims(*old, *placed.node));
    if (had_sheets) changed_rims_.push_back(old ? old->bounds : instance_sheets_.extract(ref).mapped());
    if (!placed.has_sheets) return;
    changed_rims_.push_back(scene_.own_bounds(ref));
    if (!placed.node) instance_sheets_[ref] = changed_rims_.back();
}

void GpuGeometry::place_in_slices(NodeRef ref, size_t parts) {
    const NodePtr& node = scene_.map().shared(ref);
    Slices& slices = sliced_[ref];
    const std::optional<std::vector<uint32_t>> changed = slices.follower.follow(node);
    const bool is_cut = node->as<Mesh>() || node->as<Scatter>();
    slices.chunks.resize(is_cut ? (parts - 1) / parts_per_slice + 1 : 1);
    const auto outdate_slice = [&](uint32_t k) {
        Chunk& chunk = slices.chunks[k];
        if (chunk.outdated) return;
        chunk.members = {ref};
        chunk.is_slice = true;
        chunk.parts = is_cut ? Parts{k * parts_per_slice, parts_per_slice} : Parts();
        chunk.parts.smoothing = slices.follower.smoothing();
        outdate(chunk);
        outdate_selected_faces(ref, chunk.parts.first, chunk.parts.first + (chunk.parts.count - 1));
    };
    for (uint32_t k = 0; k < slices.chunks.size() && !(changed && is_cut); ++k) outdate_slice(k);
    for (const uint32_t part : changed.value_or(std::vector<uint32_t>()))
        if (part / parts_per_slice < slices.chunks.size()) outdate_slice(part / parts_per_slice);
}

void GpuGeometry::outdate_seams() {
    for (const Box& rims : changed_rims_) {
        if (rims.empty()) continue;
        const Box reach = seam_reach(rims, nodes_of(scene_));
        scene_.index().search([&](const Box& box) { return box.touches(reach); },
                              [&](NodeRef ref) {
                                  if (!placed_[ref].has_sheets) return;
                                  if (placed_[ref].cell) return outdate(*placed_[ref].cell);
                                  if (terrains_.contains(ref)) return terrains_.at(ref).outdate(reach);
                                  outdate(sliced_.at(ref).chunks[0]);
                              });
    }
}

void GpuGeometry::rebuild_outdated() {
    bool has_empty_cell = false;
    for (Chunk* chunk : outdated_) {
        if (!chunk->is_slice) std::erase_if(chunk->members, [&](NodeRef ref) { return placed_[ref].cell != chunk; });
        has_empty_cell |= chunk->members.empty();
    }
    rebuild(outdated_, [&](size_t k, BatchPacker& packer) {
        Parts parts = outdated_[k]->parts;
        parts.bases = bases_;
        for (const NodeRef ref : outdated_[k]->members) packer.add(scene_, ref, parts);
    });
    outdated_.clear();
    if (has_empty_cell) std::erase_if(cells_, [](const auto& cell) { return cell.second.members.empty(); });
}

void GpuGeometry::group_selected_faces(const std::vector<FaceRef>& faces) {
    selected_faces_ = faces;
    face_groups_.clear();
    uint32_t points = points_per_face_group;
    for (uint32_t k = 0; k < faces.size(); ++k) {
        // A long selection has longer groups, so that it is not drawn in thousands of calls.
        if (points >= points_per_face_group && (k == 0 || face_groups_.back().parts.count >= faces.size() / 256)) {
            face_groups_.push_back({.parts = {k, 0}, .outdated = true});
            points = 0;
        }
        const Face& face = scene_.map().node(faces[k].node).polygons()->faces[faces[k].face];
        points += face.displacement() ? static_cast<uint32_t>(face.displacement()->heights.size()) : face.count;
        ++face_groups_.back().parts.count;
    }
}

void GpuGeometry::outdate_selected_faces(NodeRef ref, uint32_t first, uint32_t last) {
    if (selected_faces_.empty()) return;
    const auto begin = std::ranges::lower_bound(selected_faces_, FaceRef{ref, first}) - selected_faces_.begin();
    const auto end = std::ranges::upper_bound(selected_faces_, FaceRef{ref, last}) - selected_faces_.begin();
    auto group = std::ranges::upper_bound(face_groups_, begin, {},
                                          [](const Chunk& chunk) { return int64_t{chunk.parts.first}; });
    for (--group; begin < end && group != face_groups_.end() && group->parts.first < end; ++group)
        group->outdated = true;
}

void GpuGeometry::rebuild_selected_faces() {
    std::vector<Chunk*> groups;
    for (Chunk& group : face_groups_)
        if (group.outdated) groups.push_back(&group);
    rebuild(groups, [&](size_t k, BatchPacker& packer) {
        for (const FaceRef& face : std::span(selected_faces_).subspan(groups[k]->parts.first, groups[k]->parts.count))
            packer.add(scene_, face.node, {face.face, 1, false, bases_});
    });
}

void GpuGeometry::select(std::span<const NodeRef> refs) {
    for (auto& [key, cell] : cells_) cell.has_selection = false;
    for (auto& [ref, slices] : sliced_)
        for (Chunk& chunk : slices.chunks) chunk.has_selection = false;
    selected_terrains_.clear();
    for (const NodeRef ref : refs) {
        if (placed_[ref].cell) {
            placed_[ref].cell->has_selection = true;
        } else if (const auto slices = sliced_.find(ref); slices != sliced_.end()) {
            for (Chunk& chunk : slices->second.chunks) chunk.has_selection = true;
        } else if (terrains_.contains(ref)) {
            selected_terrains_.push_back(ref);
        }
    }
}

void GpuGeometry::forget_unseen() {
    for (auto& [ref, terrain] : terrains_) terrain.forget_unseen();
}

std::vector<const Chunk*> GpuGeometry::visible(const TerrainSight& sight) {
    std::vector<const Chunk*> chunks;
    const auto consider = [&](const Chunk& chunk) {
        if ((chunk.has_selection || !sight.only_selected) && !chunk.layout.batches.empty() &&
            may_see(sight.volume, chunk.layout.bounds.moved(sight.shift)))
            chunks.push_back(&chunk);
    };
    for (const auto& [key, cell] : cells_) consider(cell);
    for (const auto& [ref, slices] : sliced_) std::ranges::for_each(slices.chunks, consider);
    for (auto& [ref, terrain] : terrains_)
        if (is_visible(scene_.map(), ref) && (!sight.only_selected || std::ranges::count(selected_terrains_, ref) > 0))
            terrain.collect(scene_, sight, chunks);
    return chunks;
}

std::vector<const Chunk*> GpuGeometry::selected_faces() const {
    std::vector<const Chunk*> chunks;
    for (const Chunk& group : face_groups_)
        if (!group.layout.batches.empty()) chunks.push_back(&group);
    return chunks;
}

std::vector<Name> GpuGeometry::materials() const {
    std::unordered_set<Name> used;
    const std::function use = [&](Name name) { used.insert(name); };
    const auto use_batches = [&](const Chunk& chunk) {
        for (const Batch& batch : chunk.layout.batches) {
            used.insert({batch.look.material, batch.look.blend.material});
            if (batch.look.terrain) for_each_material(*batch.look.terrain, use);
        }
    };
    for (const auto& [key, cell] : cells_) use_batches(cell);
    for (const auto& [ref, slices] : sliced_) std::ranges::for_each(slices.chunks, use_batches);
    for (const auto& [ref, terrain] : terrains_) for_each_material(*terrain.node(), use);
    used.erase(Name());
    std::vector<Name> sorted(used.begin(), used.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

}  // namespace trowel
