#pragma once

#include "engine/commands/round_brush.h"

namespace trowel {

constexpr size_t most_placements = 1000000;

/// The selected scatter set, or the first of several. Else `root`.
NodeRef selected_scatter_set(const Document& document);

/// Whether models can stand on this node: a terrain, or a brush or mesh that is no decal and not all tool faces.
bool is_ground(const Document& document, NodeRef ref);

/// Those of the set's targets that are still in the map.
std::vector<NodeRef> living_targets(const Document& document, const Scatter& scatter);

/// Accepts the ground within the set's targets, or any that is visible if it has none.
NodeFilter scatter_ground(const Document& document, const Scatter& scatter);

/// Adds, removes and moves the placements of one set. Its cost after construction follows what it changes.
class Scatterer {
public:
    /// The same `seed` gives the same result.
    Scatterer(Document& document, NodeRef set, uint64_t seed);

    /// Why nothing could be added, if so.
    Status can_paint() const;
    /// An `amount` of 1 about fills the brush's centre as closely as the spacing allows, or clears it. It tries to
    /// add `most` at the most.
    void paint(const RoundBrush& brush, const Vec3& center, const Vec3& normal, double amount, size_t most);
    /// With `only_enabled`, the placements of items that are switched off stay.
    void erase(const RoundBrush& brush, const Vec3& center, double amount, bool only_enabled);
    /// Paints all the targets. A `density` of 1 is about as close as the spacing allows.
    Status fill(double density, const Mask& mask);
    /// Puts each placement on the nearest ground above or below it. With `afresh`, it is also sized and turned anew by
    /// its item's settings. Returns how many have no ground, and stay where they are.
    size_t drop(bool afresh);
    /// With its placements.
    void remove_item(size_t item);

    size_t size() const { return scatter_.placements.size(); }
    /// Of all that was done so far. Its edit is empty if that was nothing.
    Step step(std::string label) const;

private:
    double random(double low = 0, double high = 1);
    double mean_area() const;
    size_t draw_item();
    Placement stand(size_t item, const Vec3& point, const Vec3& normal, double yaw);
    bool is_buried(const Vec3& point);
    bool try_adding(const Vec3& point, const Vec3& normal);
    /// The nearest to `foot` along `up`, from `reach` above it downward.
    std::optional<Hit> ground_near(const Vec3& foot, const Vec3& up, double reach);

    uint32_t& bucket(const Vec3& position);
    void link(uint32_t index);
    void unlink(uint32_t index);
    void index_all();
    void remove(uint32_t index);
    std::vector<uint32_t> within(const Vec3& center, double radius);

    Document& document_;
    NodeRef set_;
    NodePtr original_;
    Scatter scatter_;
    NodeFilter ground_;
    uint64_t state_;
    bool changed_ = false;
    double total_weight_ = 0, widest_spacing_ = 0;
    double owed_ = 1;  ///< Placements that dabs too small for a whole one have added up to. A click gets one.
    size_t next_item_ = 0, failures_ = 0;
    std::map<NodeRef, BoxTree> instance_indices_;  ///< Of what each instance that was met brings in.

    // A hash table of the placements by where they are seen from above, with chains through `next_`.
    double cell_size_ = 16;
    std::vector<uint32_t> buckets_, next_;
};

}  // namespace trowel
