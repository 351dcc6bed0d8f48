#include "editor/render/baked_light.h"

#include <algorithm>
#include <set>

#include "engine/core/parallel.h"
#include "engine/export/level.h"
#include "engine/formats/gtm/light_map.h"

namespace trowel {
namespace {

/// The brush entity that `ref` belongs to, or `root`.
NodeRef entity_around(const Map& map, NodeRef ref) {
    do ref = map.parent(ref);
    while (ref != root && map.kind(ref) != NodeKind::entity);
    return ref;
}

bool is_omitted(const Map& map, NodeRef ref) {
    while (map.parent(ref) != root) ref = map.parent(ref);
    const auto* layer = map.node(ref).as<Layer>();
    return layer && layer->omit_from_export;
}

bool would_get_charts(const Scene& scene, const Node& node) {
    bool would = false;
    for_each_material(node, [&](Name material) {
        const TextureSettings* settings = scene.map().header().settings_of(material);
        would = would || ((!settings || settings->bake) &&
                          tool_material(scene.project().settings, material) == ToolMaterial::none);
    });
    return would;
}

/// As charts.glsl takes it: alpha says whether there is any.
std::array<glm::vec4, 9> probe_row(const std::optional<ProbeLight>& light) {
    std::array<glm::vec4, 9> row{};
    for (size_t k = 0; light && k < row.size(); ++k) row[k] = {(*light)[k], 1};
    return row;
}

}  // namespace

bool BakedLight::choose(const MapHeader& header, const LightMapPtr& in_progress, const LightMapPtr& layout) {
    if (std::exchange(attachments_, header.attachments) != header.attachments) stored_ = gtm::light_map_of(header);
    const LightMapPtr old = std::exchange(bake_, in_progress ? in_progress : stored_);
    has_new_light_ = old != bake_;
    has_new_nodes_ = has_new_light_ && !(old && bake_ && old->nodes == bake_->nodes);
    texels_outdated_ |= has_new_light_;
    return std::exchange(layout_, layout) != layout || has_new_light_;
}

BakedLight::Lit BakedLight::how_lit(const Scene& scene, NodeRef ref) const {
    const Map& map = scene.map();
    if (!bake_ || !map.contains(ref) || !scene.draws(ref)) return Lit::not_at_all;
    const Node& node = map.node(ref);
    if (node.as<Mesh>() ? node.as<Mesh>()->decal : !node.as<Brush>() && !node.as<Terrain>()) return Lit::by_probes;
    const gtm::BakeState state = gtm::bake_state(*bake_, node);
    if (state != gtm::BakeState::unbaked) return state == gtm::BakeState::current ? Lit::by_charts : Lit::as_changed;
    const NodeRef entity = entity_around(map, ref);
    const Role role = entity == root ? Role::world : role_of(*map.node(entity).as<Entity>(), scene.project());
    if (role == Role::mover || !is_drawn(role) || is_omitted(map, ref)) return Lit::by_probes;
    return would_get_charts(scene, node) ? Lit::as_new : Lit::as_uncharted;
}

void BakedLight::sync(const Scene& scene, std::span<const NodeRef> changed, NodeFlags& flags) {
    if (!bake_ && !has_new_nodes_) return;
    const Map& map = scene.map();
    lit_.resize(map.next_ref());
    // What a layer or an entity is decides how all that is inside it is lit.
    std::vector<NodeRef> refs;
    for (NodeRef ref = 1; has_new_nodes_ && ref < map.next_ref(); ++ref) refs.push_back(ref);
    for (const NodeRef top : changed.first(has_new_nodes_ ? 0 : changed.size()))
        map.contains(top) ? map.for_each_within(top, [&](NodeRef ref) { refs.push_back(ref); }) : refs.push_back(top);
    std::ranges::sort(refs);
    refs.erase(std::unique(refs.begin(), refs.end()), refs.end());
    std::vector<Lit> now(refs.size());
    parallel_for(refs.size(), 256, [&](size_t k) { now[k] = how_lit(scene, refs[k]); });

    const auto is_baked = [](Lit lit) { return lit == Lit::by_charts || lit == Lit::as_changed; };
    const auto is_stale = [](Lit lit) { return lit == Lit::as_changed || lit == Lit::as_new; };
    const auto were_stale = std::ssize(stale_.nodes);
    bool has_recovered = false;
    std::set<NodeRef> entities;
    for (size_t k = 0; k < refs.size(); ++k) {
        const NodeRef ref = refs[k];
        const Lit old = std::exchange(lit_[ref], now[k]);
        baked_nodes_left_ += is_baked(now[k]) - is_baked(old);
        if (is_stale(now[k]) && !is_stale(old)) stale_.nodes.push_back(ref);
        has_recovered |= is_stale(old) && !is_stale(now[k]);
        flags.set(ref, NodeFlags::stale, is_stale(now[k]) ? NodeFlags::stale : 0);
        set_probed(ref, now[k] == Lit::by_probes ? std::optional(scene.own_bounds(ref).center()) : std::nullopt, flags);
        if (now[k] != Lit::not_at_all && map.node(ref).polygons()) entities.insert(entity_around(map, ref));
    }
    std::inplace_merge(stale_.nodes.begin(), stale_.nodes.begin() + were_stale, stale_.nodes.end());
    if (has_recovered) std::erase_if(stale_.nodes, [&](NodeRef ref) { return !is_stale(lit_[ref]); });
    stale_.removed = bake_ ? bake_->nodes.size() - std::min(baked_nodes_left_, bake_->nodes.size()) : 0;
    entities.erase(root);
    for (const NodeRef entity : entities) probe_entity(scene, entity, flags);
    if (has_new_light_)
        for (const auto& [ref, probed] : probed_) fill_row(probed);
}

void BakedLight::probe_entity(const Scene& scene, NodeRef entity, NodeFlags& flags) {
    const Map& map = scene.map();
    if (role_of(*map.node(entity).as<Entity>(), scene.project()) == Role::world) return;
    // It is one mesh in the game, which without any chart is lit as a whole by the probes.
    std::vector<NodeRef> shapes;
    bool has_chart = false;
    map.for_each_below(entity, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        if (node.as<Brush>() || (node.as<Mesh>() && !node.as<Mesh>()->decal)) shapes.push_back(ref);
        has_chart |= lit_[ref] == Lit::by_charts && !bake_->charts_of(node.id).empty();
    });
    const std::optional<Vec3> point = has_chart ? std::nullopt : std::optional(scene.bounds(shapes).center());
    for (const NodeRef ref : shapes) set_probed(ref, point, flags);
}

void BakedLight::set_probed(NodeRef ref, const std::optional<Vec3>& point, NodeFlags& flags) {
    // The flags count rows from 1.
    uint32_t row = flags[ref] >> NodeFlags::probe_shift;
    if (point && row == 0) {
        if (free_rows_.empty()) {
            rows_.emplace_back();
            free_rows_.push_back(static_cast<uint32_t>(rows_.size()));
        }
        row = free_rows_.back();
        free_rows_.pop_back();
    } else if (!point && row != 0) {
        free_rows_.push_back(std::exchange(row, 0));
        probed_.erase(ref);
    }
    flags.set(ref, ~0u << NodeFlags::probe_shift, row << NodeFlags::probe_shift);
    if (point) fill_row(probed_[ref] = {*point, row});
}

void BakedLight::fill_row(const Probed& probed) {
    rows_[probed.row - 1] = probe_row(bake_->probes.at(probed.point));
    rows_outdated_ = true;
}

void BakedLight::set_uniforms(Program& program, int unit) const {
    const auto use = [&](int at, const Texture& texture, GLint stored, GLenum format, GLenum type, const void* texels) {
        bind(at, texture);
        if (!texels_outdated_) return;
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexImage2D(GL_TEXTURE_2D, 0, stored, bake_->size.x, bake_->size.y, 0, format, type, texels);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    };
    use(unit, light_, GL_RGB16F, GL_RGB, GL_HALF_FLOAT, bake_->light.data());
    use(unit + 1, shadow_, GL_R8, GL_RED, GL_UNSIGNED_BYTE, bake_->shadow.data());
    texels_outdated_ = false;
    row_texture_.bind(unit + 2);
    if (!rows_.empty() && std::exchange(rows_outdated_, false)) row_texture_.fill(GL_RGBA32F, rows_);
    program.set("light_map", unit);
    program.set("shadow_mask", unit + 1);
    program.set("probe_rows", unit + 2);
    program.set("fallback_light", bake_->fallback);
}

void BakedLight::set_shared_probe(Program& program, const std::optional<Vec3>& point) const {
    program.set("shares_probe", point ? 1 : 0);
    if (point) program.set("shared_probe", probe_row(bake_->probes.at(*point)));
}

size_t BakedLight::bytes() const {
    return bake_ && !texels_outdated_ ? bake_->light.size() * 9 : 0;
}

}  // namespace trowel
