#pragma once

#include <functional>
#include <map>
#include <string>

namespace trowel::bench {

/// The median of `runs` timings of `work`, in milliseconds. `reset` runs after each, untimed.
double milliseconds(const std::function<void()>& work, const std::function<void()>& reset = {}, int runs = 5);

/// A peer's figures by number of brushes, from the machine on which the yardstick took `reference_yardstick`.
struct Peer {
    std::map<size_t, double> figures;
    double target = 0;  ///< How many times better Trowel should be at 100,000 brushes.
    bool is_time = true;
};

constexpr double reference_yardstick = 118;

/// Prints the results for one map as they come, as a Markdown table.
class Table {
public:
    /// `brushes` is 0 for a map that no peer has been timed on.
    Table(const std::string& title, size_t brushes, double yardstick);

    void add(const std::string& work, double figure, const Peer& peer = {}) const;

private:
    size_t brushes_;
    double peer_scale_;
};

}  // namespace trowel::bench
