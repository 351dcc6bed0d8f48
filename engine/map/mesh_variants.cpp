#include "engine/map/mesh_variants.h"

#include <algorithm>
#include <atomic>

namespace trowel {

struct MeshVariants::Origin {
    std::weak_ptr<const Node> base;
    MeshPatch patch;
};

namespace {

/// The origin rides in the pointer's deleter, where no copy of the node can inherit it.
struct VariantDeleter {
    std::shared_ptr<const MeshVariants::Origin> origin;

    void operator()(const Node* node) {
        delete node;
        origin.reset();  // Or each version of a stroke would keep the origins of all before it.
    }
};

const MeshVariants::Origin* variant_origin(const NodePtr& node) {
    const auto* deleter = std::get_deleter<VariantDeleter>(node);
    return deleter ? deleter->origin.get() : nullptr;
}

}  // namespace

MeshVariants::MeshVariants(NodePtr base, std::vector<uint32_t> vertices) : base_(std::move(base)) {
    const Polygons& shape = *base_->polygons();
    Origin origin{base_, {std::move(vertices)}};
    std::vector<uint8_t> moves(shape.vertices.size());
    for (const uint32_t index : origin.patch.vertices) moves[index] = 1;
    for (size_t index = 0; index < moves.size(); ++index)
        if (!moves[index]) rest_.add(shape.vertices[index]);
    for (uint32_t face = 0; face < shape.faces.size(); ++face)
        if (std::ranges::any_of(shape.indices_of(shape.faces[face]), [&](uint32_t index) { return moves[index]; }))
            origin.patch.faces.push_back(face);
    origin_ = std::make_shared<Origin>(std::move(origin));
}

const MeshPatch& MeshVariants::patch() const {
    return origin_->patch;
}

NodePtr MeshVariants::make(const std::function<void(Polygons&)>& change) {
    auto slot = std::ranges::find_if(made_, [](const auto& node) { return node.use_count() == 1; });
    // Orders the writes below after the reads of a thread that has just let go of the node.
    std::atomic_thread_fence(std::memory_order_acquire);
    // Always a new node, since caches know nodes by their address.
    const std::shared_ptr<Node> node(slot == made_.end() ? new Node(*base_) : new Node(std::move(**slot)),
                                     VariantDeleter{origin_});
    (slot == made_.end() ? made_.emplace_back() : *slot) = node;

    const Polygons& base = *base_->polygons();
    Polygons& shape = *node->polygons();
    for (const uint32_t index : patch().vertices) shape.vertices[index] = base.vertices[index];
    for (const uint32_t face : patch().faces) shape.faces[face].uv = base.faces[face].uv;
    change(shape);
    node->bounds = rest_;
    for (const uint32_t index : patch().vertices) node->bounds.add(shape.vertices[index]);
    return node;
}

NodePtr MeshSuccession::next(const NodePtr& last, MeshPatch patch, const std::function<void(Polygons&)>& change) {
    // A cache that is seldom brought up to date may hold on to one for the whole stroke.
    constexpr size_t most_kept = 4;
    if (!made_.empty() && made_.back() != last) made_.clear();
    const auto free = std::ranges::find_if(made_, [](const auto& node) { return node.use_count() == 1; });
    std::atomic_thread_fence(std::memory_order_acquire);  // As in MeshVariants::make.
    const VariantDeleter deleter{std::make_shared<MeshVariants::Origin>(MeshVariants::Origin{last, std::move(patch)})};
    const std::shared_ptr<Node> node(free == made_.end() ? new Node(*last) : new Node(std::move(**free)), deleter);
    Polygons& shape = *node->polygons();
    if (free != made_.end()) {
        for (auto later = free + 1; later != made_.end(); ++later) {
            const MeshPatch& missed = variant_origin(*later)->patch;
            for (const uint32_t index : missed.vertices) shape.vertices[index] = last->polygons()->vertices[index];
            for (const uint32_t face : missed.faces) shape.faces[face] = last->polygons()->faces[face];
        }
        made_.erase(made_.begin(), free + 1);
    }
    if (made_.size() == most_kept) made_.pop_front();
    change(shape);
    node->bounds = deleter.origin->patch.vertices.empty() ? last->bounds : shape.bounds();
    return made_.emplace_back(node);
}

const MeshPatch* known_difference(const NodePtr& a, const NodePtr& b) {
    const auto *of_a = variant_origin(a), *of_b = variant_origin(b);
    if (of_a && b && (of_a == of_b || of_a->base.lock() == b)) return &of_a->patch;
    return of_b && a && of_b->base.lock() == a ? &of_b->patch : nullptr;
}

}  // namespace trowel
