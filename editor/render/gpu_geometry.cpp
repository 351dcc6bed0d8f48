#include "editor/render/gpu_geometry.h"

#include <algorithm>
#include <unordered_set>

#include "editor/render/material_pool.h"
#include "engine/core/long_work.h"
#include "engine/core/parallel.h"
#include "engine/surfaces/seams.h"

namespace trowel {
namespace {

constexpr double cell_size = 2048;
/// A node with more parts than this gets chunks of its own, so that editing its neighbours does not mesh it again.
constexpr uint32_t most_shared_parts = 1000;
constexpr uint32_t parts_per_slice = 512;
constexpr uint32_t points_per_face_group = 512;
/// Fewer nodes than this are meshed again even if they have only moved.
constexpr size_t fewest_slid = 2000;
/// How many chunks a picture packs again because they have slid, and because their materials have reached the pool.
constexpr size_t most_settled = 2, most_regrouped = 24;

uint64_t cell_at(const Vec3& point, double size) {
    // Half a cell down, since most maps have their floor near 0 and would otherwise be split along it.
    const glm::u64vec3 cell(glm::clamp(glm::floor(point / size + Vec3(0, 0.5, 0)), -5e5, 5e5) + 5e5);
    return cell.x << 40 | cell.y << 20 | cell.z;
}

/// Displaced brushes have cells of their own, about 16 of their quads wide, since sculpting changes them in every
/// frame. So have instances, which would keep the rest from sliding.
uint64_t cell_key(const Node& node, const Box& bounds, bool has_sheets) {
    constexpr int cell_kind_shift = 60;
    if (!has_sheets || !node.polygons())
        return uint64_t{node.kind() == NodeKind::instance} << cell_kind_shift | cell_at(bounds.center(), cell_size);
    const Box base = node.polygons()->bounds();
    const double quads = std::ranges::find_if(node.polygons()->faces, &Face::displacement)->displacement()->side() - 1;
    const double width = base.size()[major_axis(base.size())] * 16 / quads;
    const auto halvings = static_cast<uint64_t>(std::clamp(std::log2(cell_size / width), 0.0, 7.0));
    return (8 + halvings) << cell_kind_shift | cell_at(base.center(), cell_size / (1 << halvings));
}

Vec3 anchor_of(const Node& node) {
    return node.as<Entity>() ? node.as<Entity>()->origin : node.bounds.min;
}

/// Whether `now` is meshed as `old` is, but `by` further on.
bool has_only_moved(const Node& old, const Node& now, const Vec3& by, const MapHeader& header) {
    if (old.kind() != now.kind()) return false;
    if (const auto* entity = now.as<Entity>()) {
        const Entity& before = *old.as<Entity>();
        return welded(before.origin + by, entity->origin) && before.classname == entity->classname &&
               before.angles == entity->angles && before.properties == entity->properties;
    }
    if (const auto* mesh = now.as<Mesh>();
        mesh ? mesh->smooth_angle != old.as<Mesh>()->smooth_angle || mesh->decal != old.as<Mesh>()->decal
             : !now.polygons())
        return false;
    const Polygons &from = *old.polygons(), &to = *now.polygons();
    const auto is_carried = [&](const Face& a, const Face& b) {
        const Vec2 drift = Vec2(glm::dot(by, a.uv.u_axis), glm::dot(by, a.uv.v_axis)) +
                           (b.uv.offset - a.uv.offset) * a.uv.usable_scale();
        const TextureSettings* settings = header.settings_of(a.material);
        return a.first == b.first && a.count == b.count && a.material == b.material && a.extras == b.extras &&
               a.uv.u_axis == b.uv.u_axis && a.uv.v_axis == b.uv.v_axis && a.uv.scale == b.uv.scale &&
               std::abs(drift.x) + std::abs(drift.y) < weld_tolerance && !(settings && settings->world_projection);
    };
    return from.indices == to.indices && std::ranges::equal(from.faces, to.faces, is_carried) &&
           std::ranges::equal(from.vertices, to.vertices,
                              [&](const Vec3& a, const Vec3& b) { return welded(a + by, b); });
}

}  // namespace

void GpuGeometry::restart(LightMapPtr charts) {
    placed_.clear();
    cells_.clear();
    sliced_.clear();
    terrains_.clear();
    instance_sheets_.clear();
    selected_faces_.clear();
    face_groups_.clear();
    touched_.add_everything();
    store_.pool = nullptr;
    store_.charts = std::move(charts);
}

void GpuGeometry::for_each_chunk(const auto& visit) {
    for (auto& [key, cell] : cells_) visit(cell);
    for (auto& [ref, slices] : sliced_) std::ranges::for_each(slices.chunks, visit);
}

void GpuGeometry::sync(std::span<const NodeRef> changed, const std::vector<FaceRef>& selected_faces, bool bases) {
    const bool is_first = placed_.empty();
    placed_.resize(scene_.map().next_ref());
    for (const NodeRef ref : changed) {
        note_touched(ref);
        Box box = scene_.index().box_of(ref);
        // The lines round a model that is turned reach past it.
        if (!box.empty() &&
            (scene_.map().kind(ref) == NodeKind::entity || scene_.map().kind(ref) == NodeKind::instance))
            box = box.grown(glm::length(box.size()));
        touched_.add(placed_[ref].bounds = box);
    }
    if (selected_faces != selected_faces_) group_selected_faces(selected_faces);
    // A chart is for one place, and so would not follow.
    const bool may_slide = changed.size() >= fewest_slid && selected_faces.empty() && !store_.charts;
    std::vector<NodeRef> refs = may_slide ? slide_cells(changed) : std::vector(changed.begin(), changed.end());
    // A preview names again all that its drag has changed so far, most of it as it was in the last frame.
    std::erase_if(refs, [&](NodeRef ref) { return is_as_placed(ref); });
    std::vector<Extent> extents(refs.size());
    parallel_for(refs.size(), 1024, [&](size_t k) { extents[k] = extent_of(refs[k]); });
    size_t corners = 0;
    for (size_t k = 0; k < refs.size(); ++k) {
        if (k % 1024 == 1023) checkpoint();
        place(refs[k], extents[k]);
        corners += extents[k].corners;
    }
    // A corner is a vertex and its indices, which with some room to spare take half as much again.
    if (is_first) store_.reserve(corners * 3 / 2);
    if (!is_first) outdate_seams();
    if (std::exchange(bases_, bases) != bases) outdate_displacements();
    if (!changed_rims_.empty()) touched_.add_everything();
    changed_rims_.clear();
    rebuild_outdated();
    rebuild_selected_faces();
}

std::vector<NodeRef> GpuGeometry::slide_cells(std::span<const NodeRef> changed) {
    const Map& map = scene_.map();
    const auto could_slide = [&](NodeRef ref) {
        const Placed& placed = placed_[ref];
        return placed.cell && placed.node && !placed.has_sheets && map.contains(ref) && scene_.draws(ref);
    };
    const auto first = std::ranges::find_if(changed, could_slide);
    const Vec3 by = first == changed.end() ? Vec3(0) : anchor_of(map.node(*first)) - anchor_of(*placed_[*first].node);
    std::vector<uint8_t> has_slid(placed_.size());
    // In the order of the nodes and not of the cells, since this is all waiting for memory.
    parallel_for(by == Vec3(0) ? 0 : changed.size(), 1024, [&](size_t k) {
        const NodeRef ref = changed[k];
        has_slid[ref] = could_slide(ref) && has_only_moved(*placed_[ref].node, map.node(ref), by, map.header());
        if (has_slid[ref]) placed_[ref].node = map.shared(ref);
    });
    std::vector<decltype(cells_)::node_type> slid;
    for (auto next = cells_.begin(); next != cells_.end();) {
        const auto at = next++;
        Chunk& cell = at->second;
        const Box meshed = cell.layout.tree[0].box();
        // From far away it would bring that place's coarse numbers along.
        if (!meshed.empty() && glm::length(meshed.center()) < 65536 &&
            std::ranges::all_of(cell.members, [&](NodeRef ref) { return has_slid[ref]; })) {
            cell.slid += by;
            slid.emplace_back(cells_.extract(at)).key() = cell_at(cell.bounds().center(), cell_size);
            continue;
        }
        for (const NodeRef ref : cell.members)
            if (std::exchange(has_slid[ref], false)) placed_[ref].node = nullptr;
    }
    for (auto& cell : slid) cells_.insert(std::move(cell));
    std::vector<NodeRef> rest;
    for (const NodeRef ref : changed)
        if (!has_slid[ref]) rest.push_back(ref);
    return rest;
}

void GpuGeometry::note_touched(NodeRef ref) {
    touched_.add(placed_[ref].bounds);
}

bool GpuGeometry::is_as_placed(NodeRef ref) const {
    // An entity is a box only while it has no brushes.
    const Map& map = scene_.map();
    return map.contains(ref) && map.kind(ref) != NodeKind::entity && placed_[ref].node == map.shared(ref);
}

GpuGeometry::Extent GpuGeometry::extent_of(NodeRef ref) const {
    constexpr size_t corners_of_a_box = 24;
    Extent extent;
    if (!scene_.map().contains(ref)) return extent;
    scene_.for_each_piece(ref, [&](const NodePtr& piece) {
        extent.parts += part_count(*piece);
        extent.corners += piece->polygons() ? piece->polygons()->indices.size() : corners_of_a_box;
        extent.has_sheets |= has_sheets(*piece);
    });
    return extent;
}

void GpuGeometry::outdate(Chunk& chunk) {
    if (!std::exchange(chunk.outdated, true)) outdated_.push_back(&chunk);
}

void GpuGeometry::place(NodeRef ref, const Extent& extent) {
    const Map& map = scene_.map();
    const NodePtr node = map.contains(ref) ? map.shared(ref) : nullptr;
    const bool is_own = node && node->kind() != NodeKind::instance;
    Placed& placed = placed_[ref];
    const NodePtr old = std::exchange(placed.node, is_own ? node : nullptr);
    note_rims(ref, old, extent.has_sheets);
    Chunk* const old_cell = std::exchange(placed.cell, nullptr);
    if (old_cell) outdate(*old_cell);

    const bool is_terrain = node && node->kind() == NodeKind::terrain;
    const bool is_large = !is_terrain && extent.parts > most_shared_parts;
    if (!is_terrain) terrains_.erase(ref);
    if (is_large) return place_in_slices(ref, extent.parts);
    sliced_.erase(ref);
    if (is_terrain) return terrains_.try_emplace(ref, ref).first->second.follow(node);
    const Box bounds = scene_.index().box_of(ref);
    if (bounds.empty()) return;
    const uint64_t key = cell_key(*node, bounds, placed.has_sheets);
    const auto cell = cells_.find(key);
    placed.cell = &(cell == cells_.end() ? cells_.emplace(key, Chunk()) : cell)->second;
    if (placed.cell != old_cell) placed.cell->members.push_back(ref);
    outdate(*placed.cell);
    outdate_selected_faces(ref, 0, ~0u);
}

void GpuGeometry::note_rims(NodeRef ref, const NodePtr& old, bool has_sheets) {
    Placed& placed = placed_[ref];
    const bool had_sheets = std::exchange(placed.has_sheets, has_sheets);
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

void GpuGeometry::outdate_displacements() {
    for_each_chunk([&](Chunk& chunk) {
        if (std::ranges::any_of(chunk.members, [&](NodeRef ref) { return placed_[ref].has_sheets; })) outdate(chunk);
    });
    for (Chunk& group : face_groups_) group.outdated = true;
    touched_.add_everything();
}

void GpuGeometry::rebuild_outdated() {
    bool has_empty_cell = false;
    for (Chunk* chunk : outdated_) {
        if (!chunk->is_slice) std::erase_if(chunk->members, [&](NodeRef ref) { return placed_[ref].cell != chunk; });
        has_empty_cell |= chunk->members.empty();
    }
    store_.rebuild(outdated_, [&](size_t k, BatchPacker& packer) {
        Parts parts = outdated_[k]->parts;
        parts.bases = bases_;
        packer.add_clustered(scene_, outdated_[k]->members, parts);
    });
    outdated_.clear();
    if (has_empty_cell) std::erase_if(cells_, [](const auto& cell) { return cell.second.members.empty(); });
}

void GpuGeometry::group_selected_faces(const std::vector<FaceRef>& faces) {
    for (const FaceRef& face : std::exchange(selected_faces_, faces)) note_touched(face.node);
    for (const FaceRef& face : faces) note_touched(face.node);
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
    store_.rebuild(groups, [&](size_t k, BatchPacker& packer) {
        for (const FaceRef& face : std::span(selected_faces_).subspan(groups[k]->parts.first, groups[k]->parts.count))
            packer.add(scene_, face.node, {face.face, 1, false, bases_});
    });
}

void GpuGeometry::note_new_flags(std::span<const NodeRef> refs) {
    for (const NodeRef ref : refs) {
        note_touched(ref);
        if (placed_[ref].cell) placed_[ref].cell->flags_outdated = true;
    }
}

void GpuGeometry::refresh_flags(Chunk& chunk) const {
    if (!std::exchange(chunk.flags_outdated, false) && chunk.members.size() > 1) return;
    chunk.unselected = chunk.selected = 0;
    for (size_t k = 0; k < chunk.layout.clusters.size(); ++k) {
        const IndexRange members = chunk.layout.clusters[k].members;
        for (const NodeRef ref : std::span(chunk.members).subspan(members.first, members.count))
            if (!(flags_[ref] & NodeFlags::hidden))
                (flags_[ref] & NodeFlags::selected ? chunk.selected : chunk.unselected) |= ClusterSet{1} << k;
    }
}

bool GpuGeometry::could_pool_more(Chunk& chunk) const {
    const PoolPlaces& pool = *store_.pool;
    if (chunk.pool_generation == pool.generation && chunk.pool_size == pool.by_name.size()) return false;
    for (const Run& run : chunk.layout.runs_of(chunk.layout.whole))
        if (const Look& look = store_.looks()[run.look]; look.may_be_pooled() && pool.find(look.material)) return true;
    chunk.pool_generation = pool.generation;
    chunk.pool_size = pool.by_name.size();
    return false;
}

void GpuGeometry::prepare(const View& view, const std::vector<Plane>& volume, GpuMaterials& materials) {
    const bool is_other_pool = std::exchange(store_.pool, materials.pool().places()) != materials.pool().places();
    const bool has_all_images = materials.loader().idle();
    using ByDistance = std::vector<std::pair<double, Chunk*>>;
    ByDistance unasked, slid, ungrouped;
    for_each_chunk([&](Chunk& chunk) {
        if (is_other_pool) chunk.has_asked_for_materials = false;
        if (!chunk.pooled_materials.empty() && chunk.pool_generation != store_.pool->generation) return outdate(chunk);
        const auto add_to = [&](ByDistance& list) {
            if (may_see(volume, chunk.bounds())) list.emplace_back(distance_to(chunk.bounds(), view.eye()), &chunk);
        };
        if (!chunk.has_asked_for_materials) add_to(unasked);
        if (chunk.slid != Vec3(0)) add_to(slid);
        if (has_all_images && could_pool_more(chunk)) add_to(ungrouped);
    });
    // What is behind a wall is loaded too, so that it is not grey when it comes out. The latest request is served
    // first.
    std::ranges::sort(unasked, std::greater());
    for (const auto& [distance, chunk] : unasked) {
        chunk->has_asked_for_materials = true;
        for (const Run& run : chunk->layout.runs_of(chunk->layout.whole))
            if (const Name material = store_.looks()[run.look].material; !material.empty())
                materials.get_pooled(material);
    }
    const auto outdate_nearest = [&](ByDistance& list, size_t most) {
        std::ranges::sort(list);
        for (size_t k = 0; k < std::min(list.size(), most); ++k) outdate(*list[k].second);
    };
    outdate_nearest(slid, most_settled);
    outdate_nearest(ungrouped, most_regrouped);
    rebuild_outdated();
}

void GpuGeometry::forget_unseen() {
    for (auto& [ref, terrain] : terrains_) terrain.forget_unseen();
}

std::vector<const Chunk*> GpuGeometry::visible(const TerrainSight& sight) {
    std::vector<const Chunk*> chunks;
    const auto consider = [&](Chunk& chunk) {
        refresh_flags(chunk);
        if ((chunk.selected | (sight.only_selected ? 0 : chunk.unselected)) != 0 &&
            may_see(sight.volume, chunk.bounds().moved(sight.shift)))
            chunks.push_back(&chunk);
    };
    for_each_chunk(consider);
    std::vector<Chunk*> patches;
    for (auto& [ref, terrain] : terrains_)
        if (!(flags_[ref] & NodeFlags::hidden) && (!sight.only_selected || flags_[ref] & NodeFlags::selected))
            terrain.collect(scene_, store_, sight, patches);
    for (Chunk* patch : patches) consider(*patch);
    return chunks;
}

std::vector<const Chunk*> GpuGeometry::selected_faces() const {
    std::vector<const Chunk*> chunks;
    for (const Chunk& group : face_groups_)
        if (!group.bounds().empty()) chunks.push_back(&group);
    return chunks;
}

std::vector<Name> GpuGeometry::materials() {
    std::unordered_set<Name> used;
    std::vector<bool> is_used(store_.looks().size());
    for_each_chunk([&](const Chunk& chunk) {
        used.insert(chunk.pooled_materials.begin(), chunk.pooled_materials.end());
        for (const Run& run : chunk.layout.runs_of(chunk.layout.whole)) is_used[run.look] = true;
    });
    for (size_t number = 0; number < is_used.size(); ++number) {
        if (!is_used[number]) continue;
        const Look& look = store_.looks()[number];
        used.insert({look.material, look.blend.material});
        for (const GroundLayer& layer : look.layers) used.insert(layer.material);
    }
    for (const auto& [ref, terrain] : terrains_)
        for_each_material(*terrain.node(), [&](Name name) { used.insert(name); });
    used.erase(Name());
    std::vector<Name> sorted(used.begin(), used.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

}  // namespace trowel
