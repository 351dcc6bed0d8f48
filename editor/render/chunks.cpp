#include "editor/render/chunks.h"

#include <algorithm>

#include "editor/render/gpu_geometry.h"
#include "editor/render/gpu_models.h"
#include "editor/render/scene_lights.h"

namespace trowel {
namespace {

constexpr size_t flag_row = 1024;

uint64_t new_revision() {
    static uint64_t latest = 0;
    return ++latest;
}

std::vector<Name> world_projected(const MapHeader& header) {
    std::vector<Name> materials;
    for (const auto& [name, settings] : header.textures)
        if (settings.world_projection) materials.push_back(name);
    return materials;
}

}  // namespace

Chunks::Chunks() : models_(std::make_unique<GpuModels>()), lights_(std::make_unique<SceneLights>()) {}

Chunks::~Chunks() = default;

void Chunks::sync(Document& document) {
    const Map& map = document.map();
    std::vector<NodeRef> changed = document.take_changed_nodes();
    const auto differs = [](auto& seen, const auto& now) { return std::exchange(seen, now) != now; };
    const bool moved_house = differs(surroundings_revision_, document.surroundings_revision());
    const bool reprojected = differs(world_projected_, world_projected(map.header()));
    if (differs(shows_bases_, document.picker().shows_bases) || reprojected || moved_house) {
        geometry_ = std::make_unique<GpuGeometry>(document.scene(), shows_bases_);
        for (NodeRef ref = 1; ref < map.next_ref(); ++ref) changed.push_back(ref);
    }
    std::ranges::sort(changed);
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    geometry_->forget_unseen();
    // A change of the header alone, such as a material's size, meshes nothing and still changes the picture.
    const bool edited = differs(map_revision_, document.map_revision());
    if (models_->sync(document.scene(), changed, moved_house) || edited) revision_ = new_revision();
    const bool reselected = differs(selection_revision_, document.selection_revision());
    const bool recordoned = differs(cordon_, map.header().active_cordon());
    if (changed.empty() && !reselected && !recordoned) return;

    geometry_->sync(changed, document.selection().faces);
    lights_->sync(document.scene(), changed);
    flags_.resize((map.next_ref() / flag_row + 1) * flag_row);
    if (differs(open_group_, document.selection().open_group) || recordoned) changed = {root};
    for (const NodeRef ref : changed) refresh_flags(document, ref);
    refresh_layer_colors(map);
    refresh_selection(document);
    upload_flags();
    revision_ = new_revision();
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
    return geometry_->materials();
}

void Chunks::refresh_selection(const Document& document) {
    for (const NodeRef ref : flagged_selected_) set_flags(ref, flags_[ref] & ~selected);
    flagged_selected_.clear();
    for (const NodeRef object : document.selection().objects) {
        document.map().for_each_within(object, [&](NodeRef ref) {
            set_flags(ref, flags_[ref] | selected);
            flagged_selected_.push_back(ref);
        });
    }
    geometry_->select(flagged_selected_);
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
