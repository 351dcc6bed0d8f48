#include "editor/render/chunks.h"

#include <numeric>

#include "editor/render/baked_light.h"
#include "editor/render/gpu_geometry.h"
#include "editor/render/gpu_models.h"
#include "editor/render/node_flags.h"
#include "editor/render/scene_lights.h"
#include "engine/core/sorted_set.h"

namespace trowel {
namespace {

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

bool have_same_charts(const LightMapPtr& a, const LightMapPtr& b) {
    return a == b || (a && b && a->charts == b->charts);
}

}  // namespace

/// What the last `sync` followed.
struct Chunks::Seen {
    std::optional<uint64_t> surroundings_revision, selection_revision, map_revision;
    std::vector<Name> world_projected;
    bool shows_bases = false;
    std::optional<Box> cordon;
    std::vector<glm::vec3> layer_colors;
};

Chunks::Chunks()
    : flags_(std::make_unique<NodeFlags>()),
      baked_(std::make_unique<BakedLight>()),
      models_(std::make_unique<GpuModels>()),
      lights_(std::make_unique<SceneLights>()),
      seen_(std::make_unique<Seen>()) {}

Chunks::~Chunks() = default;

void Chunks::sync(Document& document) {
    const Map& map = document.map();
    std::vector<NodeRef> changed = document.take_changed_nodes();
    const auto differs = [](auto& seen, const auto& now) { return std::exchange(seen, now) != now; };
    const bool moved_house = differs(seen_->surroundings_revision, document.surroundings_revision());
    const bool reprojected = differs(seen_->world_projected, world_projected(map.header()));
    const bool rebased = differs(seen_->shows_bases, document.picker().shows_bases);
    const bool relit = baked_->choose(map.header(), bake_in_progress, texel_layout);
    const bool starts_afresh =
        reprojected || moved_house || (relit && !have_same_charts(baked_->charts(), geometry_->store().charts));
    if (starts_afresh) {
        if (!geometry_) geometry_ = std::make_unique<GpuGeometry>(document.scene(), *flags_);
        geometry_->restart(baked_->charts());
        changed.resize(map.next_ref() - 1);
        std::iota(changed.begin(), changed.end(), 1);
    }
    changed = sorted_set(std::move(changed));
    geometry_->forget_unseen();
    // A change of the header alone, such as a material's size, meshes nothing and still changes the picture.
    const bool edited = differs(seen_->map_revision, document.map_revision());
    const bool awaited_images = models_->is_loading();
    const bool remodelled = models_->sync(document.scene(), changed, moved_house);
    const bool reselected = differs(seen_->selection_revision, document.selection_revision());
    const bool recordoned = differs(seen_->cordon, map.header().active_cordon());
    if (!changed.empty() || reselected || recordoned || relit || rebased) {
        geometry_->sync(changed, document.selection().faces, seen_->shows_bases);
        lights_->sync(document.scene(), changed);
        flags_->reserve(map);
        flags_->follow(document, changed);
        baked_->sync(document.scene(), changed, *flags_);
        geometry_->note_new_flags(flags_->upload());
    } else if (!edited && !remodelled) {
        return;
    }
    const std::span<const glm::vec3> colors = flags_->layer_colors();
    if (differs(seen_->layer_colors, std::vector(colors.begin(), colors.end())) || awaited_images || relit)
        geometry_->touched().add_everything();
    revision_ = new_revision();
    geometry_->touched().close(revision_);
}

std::vector<Name> Chunks::materials() const {
    return geometry_->materials();
}

const StaleNodes& Chunks::stale() const {
    return baked_->stale();
}

}  // namespace trowel
