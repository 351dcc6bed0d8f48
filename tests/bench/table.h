#pragma once

#include <functional>
#include <map>
#include <string>

namespace trowel::bench {

/// The median of `runs` timings of `work`, in milliseconds. `reset` runs after each, untimed.
double milliseconds(const std::function<void()>& work, const std::function<void()>& reset = {}, int runs = 5);

/// With as many decimals as are worth reading.
std::string rounded(double figure);

/// What a figure is held against: a peer, or a limit.
struct Peer {
    /// By number of brushes, from the machine on which the yardstick took `reference_yardstick`. In a table that is not
    /// of a city, the key is 0.
    std::map<size_t, double> figures;
    double target = 0;  ///< How many times better Trowel should be.
    bool is_time = true;
    double limit = 0;            ///< What the figure should stay under.
    size_t from = 100000;        ///< The smallest city that the target or limit is set for.
    const char* unit = nullptr;  ///< If it is neither ms nor MiB.
};

constexpr double reference_yardstick = 118;

/// The results for one map. Those that have a target or a limit are also kept for `print_targets`.
class Table {
public:
    /// Whether every result is printed as it comes, in a Markdown table for each map.
    static inline bool detailed = true;

    /// `brushes` is 0 for a map that no peer has been timed on.
    Table(std::string title, size_t brushes, double yardstick);
    /// For a part that makes a city of its own.
    Table for_city(size_t brushes) const;

    void add(const std::string& work, double figure, const Peer& peer = {}) const;
    /// For a row with a limit in ms that cannot be measured on this machine.
    void unmeasured(const std::string& work, const std::string& why, double limit) const;

private:
    std::string title_;
    size_t brushes_;
    double yardstick_;
};

/// One table of all the results so far that have a target, if there are any.
void print_targets();

}  // namespace trowel::bench
