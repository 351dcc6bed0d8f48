#include "editor/render/chunks.h"

#include <algorithm>
#include <unordered_set>

#include "engine/core/parallel.h"

namespace trowel {
namespace {

constexpr double cell_size = 2048;
constexpr size_t flag_row = 1024;
/// A node with more parts than this gets chunks of its own, so that editing its neighbours does not mesh it again.
constexpr uint32_t most_shared_parts = 1000;
constexpr uint32_t terrain_tiles_per_chunk = 32;

uint64_t cell_key(const Vec3& point) {
    // Half a cell down, since most maps have their floor near 0 and would otherwise be split along it.
    const glm::vec<3, int64_t> cell(glm::clamp(glm::floor(point / cell_size + Vec3(0, 0.5, 0)), -1e6, 1e6) + 1e6);
    return cell.x << 42 | cell.y << 21 | cell.z;
}

std::vector<Name> world_projected(const MapHeader& header) {
    std::vector<Name> materials;
    for (const auto& [name, settings] : header.textures)
        if (settings.world_projection) materials.push_back(name);
    return materials;
}

}  // namespace

void Chunk::upload(PackedBatches& packed) {
    layout = std::move(packed.layout);
    glBindVertexArray(vertex_array.id());
    glBindBuffer(GL_ARRAY_BUFFER, vertices.id());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(packed.vertices) * GLsizeiptr{sizeof(GpuVertex)}, packed.vertices.data(),
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(packed.indices) * 4, packed.indices.data(), GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, position)));
    glVertexAttribPointer(1, 3, GL_BYTE, GL_TRUE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, normal)));
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, uv)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(GpuVertex),
                          buffer_offset(offsetof(GpuVertex, color)));
    glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, sizeof(GpuVertex), buffer_offset(offsetof(GpuVertex, node)));
    for (GLuint attribute = 0; attribute < 5; ++attribute) glEnableVertexAttribArray(attribute);
    glBindVertexArray(0);
}

void Chunks::sync(Document& document) {
    const Map& map = document.map();
    std::vector<NodeRef> changed = document.take_changed_nodes();
    const bool moved_house =
        std::exchange(surroundings_revision_, document.surroundings_revision()) != document.surroundings_revision();
    if (auto projected = world_projected(map.header()); moved_house || projected != world_projected_) {
        world_projected_ = std::move(projected);
        meshed_.clear();
        for (NodeRef ref = 1; ref < map.next_ref(); ++ref) changed.push_back(ref);
    }
    const bool reselected =
        std::exchange(selection_revision_, document.selection_revision()) != document.selection_revision();
    // A change of the header alone, such as a material's size, meshes nothing and still changes the picture.
    revision_ += std::exchange(map_revision_, document.map_revision()) != document.map_revision();
    const bool recordoned = std::exchange(cordon_, map.header().active_cordon()) != map.header().active_cordon();
    if (changed.empty() && !reselected && !recordoned) return;

    cell_of_.resize(map.next_ref());
    meshed_.resize(map.next_ref());
    flags_.resize((map.next_ref() / flag_row + 1) * flag_row);
    std::ranges::sort(changed);
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (const NodeRef ref : changed) place(document.scene(), ref);
    rebuild_outdated(document.scene());

    if (std::exchange(open_group_, document.selection().open_group) != open_group_ || recordoned) changed = {root};
    for (const NodeRef ref : changed) refresh_flags(document, ref);
    refresh_layer_colors(map);
    refresh_selection(document);
    upload_flags();
    ++revision_;
}

void Chunks::mark_outdated(Chunk& chunk) {
    if (!std::exchange(chunk.outdated, true)) outdated_.push_back(&chunk);
}

void Chunks::place(const Scene& scene, NodeRef ref) {
    // A preview names again all that its drag has changed so far, most of it as it was in the last frame.
    const NodePtr shape =
        scene.map().contains(ref) && scene.map().node(ref).polygons() ? scene.map().shared(ref) : nullptr;
    if (std::exchange(meshed_[ref], shape) == shape && shape) return;
    Chunk* const old = std::exchange(cell_of_[ref], nullptr);
    if (old) mark_outdated(*old);
    large_nodes_.erase(ref);
    const Box bounds = scene.map().contains(ref) ? scene.own_bounds(ref) : Box();
    if (bounds.empty()) return;

    const Node& node = scene.map().node(ref);
    const bool is_terrain = node.kind() == NodeKind::terrain;
    size_t parts = 0;
    scene.for_each_piece(ref, [&](const NodePtr& piece) { parts += part_count(*piece); });
    if (!is_terrain && parts <= most_shared_parts) {
        Chunk* const cell = cell_of_[ref] = &cells_[cell_key(bounds.center())];
        if (cell != old) cell->members.push_back(ref);
        return mark_outdated(*cell);
    }
    std::vector<Chunk>& slices = large_nodes_[ref];
    slices.resize(is_terrain ? (parts - 1) / terrain_tiles_per_chunk + 1 : 1);
    for (uint32_t k = 0; k < slices.size(); ++k) {
        slices[k].members = {ref};
        if (is_terrain) slices[k].parts = {k * terrain_tiles_per_chunk, terrain_tiles_per_chunk};
        mark_outdated(slices[k]);
    }
}

void Chunks::rebuild_outdated(const Scene& scene) {
    for (Chunk* chunk : outdated_) {
        std::erase_if(chunk->members, [&](NodeRef ref) {
            if (cell_of_[ref]) return cell_of_[ref] != chunk;
            const auto large = large_nodes_.find(ref);
            return large == large_nodes_.end() ||
                   std::ranges::none_of(large->second, [&](const Chunk& own) { return &own == chunk; });
        });
        chunk->outdated = false;
    }
    // A few at a time, so that the packed copies of a whole map are never in memory at once.
    for (size_t start = 0; start < outdated_.size(); start += packed_.size()) {
        const std::span<Chunk*> round =
            std::span(outdated_).subspan(start, std::min(packed_.size(), outdated_.size() - start));
        parallel_for(round.size(), 1, [&](size_t k) {
            thread_local BatchPacker packer;
            for (const NodeRef ref : round[k]->members) packer.add(scene, ref, round[k]->parts);
            packer.finish(packed_[k]);
        });
        for (size_t k = 0; k < round.size(); ++k) round[k]->upload(packed_[k]);
    }
    outdated_.clear();
    std::erase_if(cells_, [](const auto& cell) { return cell.second.members.empty(); });
}

void Chunks::set_flags(NodeRef ref, uint8_t flags) {
    if (std::exchange(flags_[ref], flags) == flags) return;
    first_changed_flag_ = std::min<size_t>(first_changed_flag_, ref);
    last_changed_flag_ = std::max<size_t>(last_changed_flag_, ref);
}

void Chunks::refresh_flags(const Document& document, NodeRef top) {
    const Map& map = document.map();
    if (top != root && !map.contains(top)) return;
    map.for_each_within(top, [&](NodeRef ref) {
        const uint8_t state = !is_visible(map, ref) ? hidden : is_editable(map, ref, open_group_) ? 0 : dimmed;
        set_flags(ref, (flags_[ref] & selected) | state | layer_number(map, ref) << layer_shift);
    });
}

uint8_t Chunks::layer_number(const Map& map, NodeRef ref) {
    if (ref == root) return 0;
    while (map.parent(ref) != root) ref = map.parent(ref);
    auto slot = std::find(layers_.begin() + 1, layers_.end(), ref);
    if (slot == layers_.end())
        slot = std::find_if(layers_.begin() + 1, layers_.end(), [&](NodeRef old) { return !map.contains(old); });
    if (slot == layers_.end()) return 0;
    *slot = ref;
    return static_cast<uint8_t>(slot - layers_.begin());
}

void Chunks::refresh_layer_colors(const Map& map) {
    const bool has_several = map.has_children(root) && map.next_sibling(map.first_child(root)) != root;
    for (size_t number = 0; number < layers_.size(); ++number) {
        const Layer* layer =
            has_several && map.contains(layers_[number]) ? map.node(layers_[number]).as<Layer>() : nullptr;
        const uint32_t rgba = layer ? layer->color : 0xffffffff;
        layer_colors_[number] = glm::vec3(rgba >> 24, rgba >> 16 & 255, rgba >> 8 & 255) / 255.0f;
    }
}

std::vector<Name> Chunks::materials() const {
    std::unordered_set<Name> used;
    for_each([&](const Chunk& chunk) {
        for (const Batch& batch : chunk.layout.batches) {
            used.insert({batch.look.material, batch.look.blend.material});
            if (batch.look.terrain) for_each_material(*batch.look.terrain, [&](Name name) { used.insert(name); });
        }
    });
    used.erase(Name());
    std::vector<Name> sorted(used.begin(), used.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

void Chunks::refresh_selection(const Document& document) {
    for (const NodeRef ref : flagged_selected_) set_flags(ref, flags_[ref] & ~selected);
    flagged_selected_.clear();
    for (auto& [cell, chunk] : cells_) chunk.has_selection = false;
    for (const NodeRef object : document.selection().objects) {
        document.map().for_each_within(object, [&](NodeRef ref) {
            set_flags(ref, flags_[ref] | selected);
            flagged_selected_.push_back(ref);
            if (cell_of_[ref]) cell_of_[ref]->has_selection = true;
        });
    }
    for (auto& [ref, slices] : large_nodes_)
        for (Chunk& chunk : slices) chunk.has_selection = flags_[ref] & selected;

    const std::vector<FaceRef>& faces = document.selection().faces;
    std::vector<uint32_t> indices;
    for (size_t k = 0; k < faces.size(); ++k) {
        indices.push_back(faces[k].face);
        if (k + 1 < faces.size() && faces[k + 1].node == faces[k].node) continue;
        packer_.add(document.scene(), faces[k].node, {indices.front(), indices.back() - indices.front() + 1, false},
                    indices);
        indices.clear();
    }
    packer_.finish(packed_[0]);
    selected_faces_.upload(packed_[0]);
}

void Chunks::upload_flags() {
    glBindTexture(GL_TEXTURE_2D, flag_texture_.id());
    if (std::exchange(uploaded_flags_, flags_.size()) != flags_.size()) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, flag_row, static_cast<GLsizei>(flags_.size() / flag_row), 0,
                     GL_RED_INTEGER, GL_UNSIGNED_BYTE, flags_.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    } else if (first_changed_flag_ <= last_changed_flag_) {
        const auto first = static_cast<GLint>(first_changed_flag_ / flag_row),
                   last = static_cast<GLint>(last_changed_flag_ / flag_row);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first, flag_row, last - first + 1, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                        &flags_[first * flag_row]);
    }
    first_changed_flag_ = SIZE_MAX;
    last_changed_flag_ = 0;
}

}  // namespace trowel
