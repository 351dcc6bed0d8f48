#include "editor/render/node_flags.h"

#include <algorithm>

namespace trowel {
namespace {

constexpr size_t flag_row = 1024;

}  // namespace

void NodeFlags::reserve(const Map& map) {
    flags_.resize((map.next_ref() / flag_row + 1) * flag_row);
}

void NodeFlags::follow(const Document& document, std::span<const NodeRef> changed) {
    const Map& map = document.map();
    const NodeRef old_group = std::exchange(open_group_, document.selection().open_group);
    const std::optional<Box> old_cordon = std::exchange(cordon_, map.header().active_cordon());
    if (old_group != open_group_ || old_cordon != cordon_) {
        refresh(map, root);
    } else {
        for (const NodeRef ref : changed)
            if (map.contains(ref)) refresh(map, ref);
    }
    refresh_layer_colors(map);
    refresh_selection(document);
}

void NodeFlags::set(NodeRef ref, uint32_t mask, uint32_t bits) {
    if ((flags_[ref] & mask) == bits) return;
    flags_[ref] = (flags_[ref] & ~mask) | bits;
    changed_.push_back(ref);
}

void NodeFlags::refresh(const Map& map, NodeRef top) {
    map.for_each_within(top, [&](NodeRef ref) {
        const uint32_t state = !is_visible(map, ref) ? hidden : is_editable(map, ref, open_group_) ? 0 : dimmed;
        set(ref, stale - 1 - selected, state | layer_number(map, ref) << layer_shift);
    });
}

uint32_t NodeFlags::layer_number(const Map& map, NodeRef ref) {
    if (ref == root) return 0;
    while (map.parent(ref) != root) ref = map.parent(ref);
    auto slot = std::find(layers_.begin() + 1, layers_.end(), ref);
    if (slot == layers_.end())
        slot = std::find_if(layers_.begin() + 1, layers_.end(), [&](NodeRef old) { return !map.contains(old); });
    if (slot == layers_.end()) return 0;
    *slot = ref;
    return static_cast<uint32_t>(slot - layers_.begin());
}

void NodeFlags::refresh_layer_colors(const Map& map) {
    const bool has_several = map.has_children(root) && map.next_sibling(map.first_child(root)) != root;
    for (size_t number = 0; number < layers_.size(); ++number) {
        const Layer* layer =
            has_several && map.contains(layers_[number]) ? map.node(layers_[number]).as<Layer>() : nullptr;
        const uint32_t rgba = layer ? layer->color : 0xffffffff;
        layer_colors_[number] = glm::vec3(rgba >> 24, rgba >> 16 & 255, rgba >> 8 & 255) / 255.0f;
    }
}

void NodeFlags::refresh_selection(const Document& document) {
    std::vector<NodeRef> now;
    for (const NodeRef object : document.selection().objects)
        document.map().for_each_within(object, [&](NodeRef ref) { now.push_back(ref); });
    if (now == selected_) return;
    for (const NodeRef ref : std::exchange(selected_, std::move(now))) set(ref, selected, 0);
    for (const NodeRef ref : selected_) set(ref, selected, selected);
}

std::vector<NodeRef> NodeFlags::upload() {
    glBindTexture(GL_TEXTURE_2D, texture_.id());
    if (std::exchange(uploaded_, flags_.size()) != flags_.size()) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, flag_row, static_cast<GLsizei>(flags_.size() / flag_row), 0,
                     GL_RED_INTEGER, GL_UNSIGNED_INT, flags_.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    } else if (!changed_.empty()) {
        const auto [low, high] = std::ranges::minmax(changed_);
        const auto first = static_cast<GLint>(low / flag_row), last = static_cast<GLint>(high / flag_row);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first, flag_row, last - first + 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                        &flags_[first * flag_row]);
    }
    return std::exchange(changed_, {});
}

}  // namespace trowel
