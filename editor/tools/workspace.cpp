#include "editor/tools/workspace.h"

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {

void Workspace::report(const Status& status) {
    if (!status) say(status.error().message, !was_cancelled(status.error()));
}

void Workspace::commit(std::string_view title, const std::function<Result<Step>()>& make_step) {
    report(long_work(title, [&] { return trowel::commit(*document, make_step()); }));
}

std::string Workspace::length_text(double units) const {
    return metres ? short_number(units / document->project().settings.units_per_meter) + " m" : short_number(units);
}

double Workspace::snap_step(const Pointer& pointer) const {
    const EditOptions& options = document->options;
    return options.snap && !pointer.unsnapped ? options.grid : std::min(options.grid, 0.125);
}

std::optional<Hit> Workspace::visible_hit(const Pointer& pointer) const {
    return document->picker().nearest(pointer.ray(), [&](NodeRef ref) { return is_visible(document->map(), ref); });
}

std::vector<Hit> Workspace::pickable_hits(const Pointer& pointer) const {
    std::vector<Hit> hits = document->picker().all(pointer.ray(), document->editable());
    if (pointer.view.is_3d()) return hits;
    std::ranges::stable_sort(hits, {}, [&](const Hit& hit) {
        const Vec3 size = document->scene().own_bounds(hit.node).size();
        return std::abs(glm::dot(size, pointer.view.right()) * glm::dot(size, pointer.view.up()));
    });
    return hits;
}

std::optional<Hit> Workspace::pickable_hit(const Pointer& pointer) const {
    if (pointer.view.is_3d()) return document->picker().nearest(pointer.ray(), document->editable());
    const std::vector<Hit> hits = pickable_hits(pointer);
    return hits.empty() ? std::nullopt : std::optional(hits.front());
}

std::optional<Hit> Workspace::selection_hit(const Pointer& pointer) const {
    if (document->selection().objects.empty()) return std::nullopt;
    return document->picker().nearest(pointer.ray(), [&](NodeRef ref) {
        return document->selection().covers(document->map(), ref) && is_visible(document->map(), ref);
    });
}

}  // namespace trowel
