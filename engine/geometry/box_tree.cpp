#include "engine/geometry/box_tree.h"

#include <bit>

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"

namespace trowel {

void BoxTree::set(uint32_t key, const Box& box) {
    if (key >= places_.size()) places_.resize(key + 1, absent);
    if (places_[key] == absent) {
        if (box.empty()) return;
        places_[key] = static_cast<uint32_t>(entries_.size());
        entries_.push_back({.key = key});
    }
    Bounds& bounds = entries_[places_[key]].bounds;
    bounds = {};
    if (!box.empty()) {
        // More than single precision can lose, so that the stored box holds the exact one.
        const Vec3 margin = glm::max(glm::abs(box.min), glm::abs(box.max)) * 2e-7 + 1e-6;
        bounds = {glm::clamp(box.min - margin, -1e30, 1e30), glm::clamp(box.max + margin, -1e30, 1e30)};
    }
    if (places_[key] < sorted_) changed_.push_back(places_[key]);
}

void BoxTree::settle() {
    if (changed_.size() > sorted_ / 16) {
        refit_all();
    } else {
        for (const size_t place : changed_) {
            const size_t leaf = ((place + 1) * leaf_count() - 1) / sorted_;
            for (size_t branch = leaf_count() + leaf; branch > 0; branch /= 2) refit(branch);
        }
    }
    changed_.clear();
    if (entries_.size() - sorted_ > 32 + sorted_ / 128 || girth_ > 1.5 * girth_when_built_) rebuild();
}

Box BoxTree::bounds() const {
    Bounds all = branches_.empty() ? Bounds() : branches_[1];
    for (size_t at = sorted_; at < entries_.size(); ++at) all = all.joined(entries_[at].bounds);
    return all.box();
}

void BoxTree::refit(size_t branch) {
    Bounds bounds;
    if (branch < leaf_count()) {
        bounds = branches_[2 * branch].joined(branches_[2 * branch + 1]);
    } else {
        const size_t leaf = branch - leaf_count(), end = leaf_start(leaf + 1);
        for (size_t at = leaf_start(leaf); at < end; ++at) bounds = bounds.joined(entries_[at].bounds);
    }
    girth_ += bounds.girth() - branches_[branch].girth();
    branches_[branch] = bounds;
}

void BoxTree::refit_all() {
    for (size_t branch = branches_.size(); branch-- > 1;) refit(branch);
}

void BoxTree::rebuild() {
    const Unstoppable throughout;
    std::erase_if(entries_, [](const Entry& entry) { return entry.bounds.empty(); });
    sorted_ = entries_.size();
    branches_.assign(2 * std::bit_ceil(sorted_ / leaf_size + 1), {});

    // Level by level, each run of entries is halved across the axis on which their centres spread most.
    for (size_t span = leaf_count(); span > 1; span /= 2) {
        parallel_for(leaf_count() / span, 1 + 2048 / span, [&](size_t run) {
            const auto at = [&](size_t leaf) { return entries_.data() + leaf_start(run * span + leaf); };
            Bounds centers;
            for (const Entry& entry : std::span(at(0), at(span))) {
                const glm::vec3 center = entry.bounds.min + entry.bounds.max;
                centers = centers.joined({center, center});
            }
            if (centers.empty()) return;
            const int axis = major_axis(centers.max - centers.min);
            std::nth_element(at(0), at(span / 2), at(span), [axis](const Entry& a, const Entry& b) {
                return (&a.bounds.min.x)[axis] + (&a.bounds.max.x)[axis] <
                       (&b.bounds.min.x)[axis] + (&b.bounds.max.x)[axis];
            });
        });
    }
    std::ranges::fill(places_, absent);
    for (size_t at = 0; at < sorted_; ++at) places_[entries_[at].key] = static_cast<uint32_t>(at);
    girth_ = 0;
    refit_all();
    girth_when_built_ = girth_;
}

}  // namespace trowel
