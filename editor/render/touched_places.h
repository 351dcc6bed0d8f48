#pragma once

#include <cstdint>
#include <deque>

#include "engine/geometry/space.h"

namespace trowel {

/// Where the last few revisions of a scene look different, apart from its light.
class TouchedPlaces {
public:
    void add(const Box& box) { open_.add(box); }
    void add_everything() { revisions_.clear(); }
    /// What has been added since the last call is what led to `revision`.
    void close(uint64_t revision) {
        constexpr size_t most_kept = 16;
        for (auto& [earlier, box] : revisions_) box.add(open_);
        open_ = {};
        revisions_.emplace_back(revision, Box());
        if (revisions_.size() > most_kept) revisions_.pop_front();
    }

    /// Around all that differs from `revision`. Nothing if that may be anything.
    std::optional<Box> since(uint64_t revision) const {
        for (const auto& [earlier, box] : revisions_)
            if (earlier == revision) return box;
        return std::nullopt;
    }

private:
    Box open_;
    std::deque<std::pair<uint64_t, Box>> revisions_;
};

}  // namespace trowel
