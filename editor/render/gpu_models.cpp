#include "editor/render/gpu_models.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/render/draw_list.h"
#include "editor/render/gpu_model.h"
#include "editor/render/sieve.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

constexpr double entity_cell_size = 4096;
constexpr size_t most_images_read_at_once = 3;
/// A level of detail is used while the cells of its grid are smaller than this on the screen.
constexpr double largest_error_pixels = 2.5;

struct GpuInstance {
    std::array<glm::vec4, 3> rows;
    NodeRef node;
};

struct InstanceBatch;

/// Where an instance is kept. Null for a placement that draws nothing.
struct Slot {
    InstanceBatch* batch = nullptr;
    uint32_t index = 0;
};

/// What the instances of a batch have in common, besides their cell.
struct Style {
    GpuModel* model = nullptr;
    Name material;       ///< In place of the model's own.
    NodeRef set = root;  ///< What draws the scatter set that they are all of. Entities share their batches.
    double range = 0;
    bool casts_shadows = true, mirrored = false;

    auto tied() const { return std::tuple(model, &material.str(), set, range, casts_shadows, mirrored); }
    bool operator==(const Style&) const = default;
};

struct InstanceBatch {
    Style style;
    ScatterCell cell{};
    std::shared_ptr<GpuModel> model;
    std::vector<GpuInstance> instances;
    std::vector<std::pair<std::vector<Slot>*, uint32_t>> owners;  ///< For each instance: the slot that names it.
    Box bounds;                                                   ///< It does not shrink.
    double largest = 0;                                           ///< The longest side of any instance.
    size_t first_changed = SIZE_MAX, last_changed = 0, capacity = 0;
    bool is_listed = false;  ///< Among those to upload.
    Buffer buffer;
    VertexArray vertex_array;

    void upload() {
        constexpr GLsizeiptr stride = sizeof(GpuInstance);
        if (!vertex_array.exists()) {
            glBindVertexArray(vertex_array.id());
            model->attach();
            glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
            glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, stride, buffer_offset(offsetof(GpuInstance, node)));
            for (GLuint k = 4; k < 8; ++k) {
                if (k > 4)
                    glVertexAttribPointer(k, 4, GL_FLOAT, GL_FALSE, stride, buffer_offset((k - 5) * sizeof(glm::vec4)));
                glVertexAttribDivisor(k, 1);
                glEnableVertexAttribArray(k);
            }
            glBindVertexArray(0);
        }
        glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
        if (instances.size() > capacity) {
            capacity = instances.capacity();
            glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(capacity) * stride, nullptr, GL_DYNAMIC_DRAW);
            first_changed = 0;
        }
        if (const size_t end = std::min(last_changed + 1, instances.size()); first_changed < end)
            glBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(first_changed) * stride,
                            static_cast<GLsizeiptr>(end - first_changed) * stride, &instances[first_changed]);
        first_changed = SIZE_MAX;
        last_changed = 0;
        is_listed = false;
    }
};

/// About 500 instances to a batch: enough to keep the draw calls few, and few enough to cull.
double cell_size_for(const Node& node) {
    const Scatter& scatter = *node.as<Scatter>();
    const Vec3 size = node.bounds.empty() ? Vec3(0) : node.bounds.size();
    const double area_each = size.x * size.z / static_cast<double>(scatter.placements.size() + 1);
    const double even = std::sqrt(area_each * 500 * static_cast<double>(scatter.items.size()));
    const double largest = scatter.visibility_range > 0 ? std::max(scatter.visibility_range / 2, 512.0) : 1e6;
    return std::exp2(std::round(std::log2(std::clamp(even, 512.0, largest))));
}

}  // namespace

class GpuModels::Batches {
public:
    bool sync(const Scene& scene, std::span<const NodeRef> changed, bool afresh) {
        const Map& map = scene.map();
        for (const NodeRef ref : changed) {
            const NodeKind kind = map.contains(ref) ? map.kind(ref) : NodeKind::foreign;
            if (kind == NodeKind::scatter && !afresh && follow_scatter_set(scene.project(), ref, map.shared(ref)))
                continue;
            if (const auto old = shown_.find(ref); old != shown_.end()) {
                for (Slot& slot : old->second.slots) remove(slot);
                shown_.erase(old);
            }
            if (kind == NodeKind::entity || kind == NodeKind::instance || kind == NodeKind::scatter)
                scene.for_each_piece(ref, [&](const NodePtr& piece) { add_piece(scene.project(), ref, piece); });
        }
        const bool edited = !to_upload_.empty();
        for (InstanceBatch* batch : std::exchange(to_upload_, {}))
            batch->instances.empty() ? void(batches_.erase({batch->style.tied(), batch->cell})) : batch->upload();
        if (afresh) {
            std::erase_if(models_, [](const auto& entry) { return entry.second.use_count() == 1; });
            std::erase_if(skins_, [](const auto& entry) { return entry.second.use_count() == 1; });
        }

        bool arrived = false;
        for (size_t k = 0; k < loading_.size(); ++k) arrived |= loading_[k]->advance(k < most_images_read_at_once);
        std::erase_if(loading_, [](const auto& skin) { return !skin->is_loading(); });
        return edited || arrived;
    }

    void draw(ModelPass& pass) {
        const bool draws_lines = pass.stage == ModelPass::edges || pass.stage == ModelPass::selected_edges;
        if (pass.stage == ModelPass::edges && pass.picture.view.is_3d()) return;
        std::vector<std::pair<const InstanceBatch*, size_t>> visible;
        for (const auto& [key, batch] : batches_)
            if (const std::optional<size_t> level = detail_of(batch, pass, draws_lines))
                visible.emplace_back(&batch, *level);

        // They are sorted by model and material, so each run needs each of its materials set up once.
        for (auto run = visible.begin(); run != visible.end();) {
            const Style& style = run->first->style;
            const auto end = std::find_if(run, visible.end(), [&](const auto& other) {
                return other.first->style.model != style.model || other.first->style.material != style.material;
            });
            for (const GpuModel::Part& part :
                 std::span(style.model->parts).first(draws_lines ? 1 : style.model->parts.size())) {
                if (!pass.use(style.material.empty() ? part.skin->on_gpu(pass.materials)
                                                     : pass.materials.get(style.material)))
                    continue;
                for (const auto& [batch, level] : std::span(run, end)) {
                    const GpuModel::Range range = draws_lines ? style.model->box_lines : part.levels[level];
                    const GLenum mode = draws_lines ? GL_LINES : GL_TRIANGLES;
                    if (pass.light_at)
                        pass.light_at(batch->style.set == root ? std::nullopt : std::optional(batch->bounds.center()));
                    DrawList::count_call(pass.counts, mode, range.count * batch->instances.size());
                    if (batch->style.mirrored) glFrontFace(GL_CW);
                    glBindVertexArray(batch->vertex_array.id());
                    glDrawElementsInstanced(mode, range.count, GL_UNSIGNED_INT, buffer_offset(size_t{4} * range.first),
                                            static_cast<GLsizei>(batch->instances.size()));
                    if (batch->style.mirrored) glFrontFace(GL_CCW);
                }
            }
            run = end;
        }
    }

    size_t triangles_in(const ModelPass& pass) const {
        size_t corners = 0;
        for (const auto& [key, batch] : batches_)
            if (const std::optional<size_t> level = detail_of(batch, pass, false))
                for (const GpuModel::Part& part : batch.model->parts)
                    corners += part.levels[*level].count * batch.instances.size();
        return corners / 3;
    }

    bool is_loading() const { return !loading_.empty(); }

private:
    /// What one node of the map draws. For a scatter set of the map's own, the slots are its placements'.
    struct Shown {
        std::vector<Slot> slots;
        NodePtr scatter_set;
        std::vector<Style> styles;  ///< By item.
        double cell_size = 0;
    };

    /// Nothing if the batch has no part in this pass.
    static std::optional<size_t> detail_of(const InstanceBatch& batch, const ModelPass& pass, bool draws_lines) {
        const Style& style = batch.style;
        const View& view = pass.picture.view;
        const auto is_wanted = [&](const GpuInstance& instance) {
            const uint32_t flags = pass.node_flags[instance.node];
            return !(flags & NodeFlags::hidden) && (!pass.only_selected || flags & NodeFlags::selected);
        };
        // A box around each of thousands would hide what they are. The tint shows that a set is selected.
        if (style.set != root &&
            (!is_wanted(batch.instances[0]) || (draws_lines && (view.is_3d() || pass.picture.textured_2d))))
            return std::nullopt;
        const Box bounds = batch.bounds.moved(pass.shift);
        if ((pass.stage == ModelPass::shadow && !style.casts_shadows) || !may_see(pass.volume, bounds) ||
            (pass.sieve && !pass.sieve->may_show(bounds)) || std::ranges::none_of(batch.instances, is_wanted))
            return std::nullopt;
        const double distance = glm::distance(glm::clamp(view.eye(), bounds.min, bounds.max), view.eye());
        if (view.is_3d() && style.range > 0 && distance > style.range) return std::nullopt;
        const double pixels = batch.largest * (view.is_3d() ? view.focal_length() / distance : view.camera.zoom);
        if (pixels < 1 && style.set != root) return std::nullopt;
        size_t level = GpuModel::grids.size() - 1;
        while (level > 0 && !(pixels < largest_error_pixels * GpuModel::grids[level])) --level;
        return level;
    }

    std::shared_ptr<ModelSkin> skin_for(const ModelMaterial& from) {
        const auto& color = from.albedo;
        const auto [entry, is_new] = skins_.try_emplace(fmt::format(
            "{} {} {} {} {} {} {} {} {} {} {} {:d}{:d}{:d}{:d}{:d}", from.image.string(),
            modified_time(from.image).time_since_epoch().count(), std::hash<std::string>()(from.image_bytes), color.r,
            color.g, color.b, color.a, from.emission.r, from.emission.g, from.emission.b, from.alpha_threshold,
            from.cut_out, from.blended, from.two_sided, from.unshaded, from.nearest));
        if (is_new) loading_.push_back(entry->second = std::make_shared<ModelSkin>(from));
        return entry->second;
    }

    GpuModel* model_for(const ModelPtr& loaded) {
        if (!loaded->draws()) return nullptr;
        std::shared_ptr<GpuModel>& model = models_[loaded.get()];
        if (!model)
            model = std::make_shared<GpuModel>(loaded, [this](const ModelMaterial& from) { return skin_for(from); });
        return model.get();
    }

    void mark(InstanceBatch& batch, size_t index) {
        batch.first_changed = std::min(batch.first_changed, index);
        batch.last_changed = std::max(batch.last_changed, index);
        if (!std::exchange(batch.is_listed, true)) to_upload_.push_back(&batch);
    }

    void add(std::vector<Slot>& slots, size_t slot, NodeRef ref, const Style& style, const Transform& at,
             double cell_size) {
        // Half a cell down, since most ground is near 0 and would otherwise be split along it.
        const ScatterCell cell = cell_of({.position = at.translation + Vec3(0, cell_size / 2, 0)}, cell_size);
        InstanceBatch& batch = batches_[{style.tied(), cell}];
        const Box& own = style.model->loaded->model.bounds;
        if (!batch.model) batch = {style, cell, models_.at(style.model->loaded.get())};
        slots[slot] = {&batch, static_cast<uint32_t>(batch.instances.size())};
        mark(batch, batch.instances.size());
        GpuInstance& instance = batch.instances.emplace_back(GpuInstance{.node = ref});
        Vec3 reach(0);
        for (int axis = 0; axis < 3; ++axis) {
            instance.rows[axis] = {at.linear[0][axis], at.linear[1][axis], at.linear[2][axis], at.translation[axis]};
            reach += glm::abs(at.linear[axis]) * own.size()[axis];
        }
        batch.owners.emplace_back(&slots, slot);
        batch.bounds.add(Box{-reach / 2.0, reach / 2.0}.moved(at(own.center())));
        batch.largest = std::max({batch.largest, reach.x, reach.y, reach.z});
    }

    void remove(Slot& slot) {
        const Slot old = std::exchange(slot, {});
        if (!old.batch) return;
        InstanceBatch& batch = *old.batch;
        const auto [slots, moved] = batch.owners[old.index] = batch.owners.back();
        batch.instances[old.index] = batch.instances.back();
        (*slots)[moved].index = old.index;
        batch.owners.pop_back();
        batch.instances.pop_back();
        mark(batch, old.index);
    }

    std::vector<Style> styles_of(const Project& project, NodeRef ref, const Scatter& scatter) {
        std::vector<Style> styles;
        styles.reserve(scatter.items.size());
        for (const ScatterItem& item : scatter.items)
            styles.push_back({model_for(project.models->get(item.source)), material_override(scatter, item, project),
                              ref, scatter.visibility_range, scatter.cast_shadows});
        return styles;
    }

    void add_placement(const Project& project, NodeRef ref, Shown& shown, size_t slot, const Scatter& scatter,
                       size_t index) {
        const Placement& placement = scatter.placements[index];
        if (const std::optional<size_t> item = item_of(scatter, placement);
            item && shown.styles[*item].model && placement.scale > 0)
            add(shown.slots, slot, ref, shown.styles[*item],
                placement_transform(placement, project.settings.units_per_meter), shown.cell_size);
    }

    void add_piece(const Project& project, NodeRef ref, const NodePtr& piece) {
        if (const auto* entity = piece->as<Entity>()) {
            const std::optional<ShownModel> model = shown_model(*entity, project);
            if (!model || !model->loaded->draws()) return;
            std::vector<Slot>& slots = shown_[ref].slots;
            slots.emplace_back();
            add(slots, slots.size() - 1, ref,
                {.model = model_for(model->loaded), .mirrored = glm::determinant(model->transform.linear) < 0},
                model->transform, entity_cell_size);
        } else if (const auto* scatter = piece->as<Scatter>()) {
            Shown& shown = shown_[ref];
            const size_t first = shown.slots.size();
            shown.scatter_set = piece;
            shown.styles = styles_of(project, ref, *scatter);
            shown.cell_size = cell_size_for(*piece);
            shown.slots.resize(first + scatter->placements.size());
            for (size_t k = 0; k < scatter->placements.size(); ++k)
                add_placement(project, ref, shown, first + k, *scatter, k);
        }
    }

    /// Changes only the placements that differ. False if the set has to be added anew.
    bool follow_scatter_set(const Project& project, NodeRef ref, const NodePtr& node) {
        const auto found = shown_.find(ref);
        if (found == shown_.end() || !found->second.scatter_set) return false;
        Shown& shown = found->second;
        const Scatter& scatter = *node->as<Scatter>();
        if (shown.styles != styles_of(project, ref, scatter) ||
            std::abs(std::log2(cell_size_for(*node) / shown.cell_size)) > 1.5)
            return false;
        const NodePtr before = std::exchange(shown.scatter_set, node);
        const auto &old = before->as<Scatter>()->placements, &now = scatter.placements;
        const size_t common = std::min(old.size(), now.size());
        for (size_t k = common; k < old.size(); ++k) remove(shown.slots[k]);
        shown.slots.resize(now.size());
        for (size_t k = 0; k < now.size(); ++k) {
            if (k % now.tile_size == 0 && k + now.tile_size <= common && now.shares_tile(old, k / now.tile_size)) {
                k += now.tile_size - 1;
            } else if (k >= common || old[k].position != now[k].position || old[k].angles != now[k].angles ||
                       old[k].scale != now[k].scale || old[k].item != now[k].item) {
                remove(shown.slots[k]);
                add_placement(project, ref, shown, k, scatter, k);
            }
        }
        return true;
    }

    std::map<std::string, std::shared_ptr<ModelSkin>> skins_;
    std::vector<std::shared_ptr<ModelSkin>> loading_;
    std::map<const LoadedModel*, std::shared_ptr<GpuModel>> models_;
    std::map<std::pair<decltype(Style().tied()), ScatterCell>, InstanceBatch> batches_;
    std::vector<InstanceBatch*> to_upload_;
    std::unordered_map<NodeRef, Shown> shown_;
};

GpuModels::GpuModels() : batches_(std::make_unique<Batches>()) {}

GpuModels::~GpuModels() = default;

bool GpuModels::sync(const Scene& scene, std::span<const NodeRef> changed, bool afresh) {
    return batches_->sync(scene, changed, afresh);
}

void GpuModels::draw(ModelPass& pass) {
    batches_->draw(pass);
}

size_t GpuModels::triangles_in(const ModelPass& pass) const {
    return batches_->triangles_in(pass);
}

bool GpuModels::is_loading() const {
    return batches_->is_loading();
}

}  // namespace trowel
