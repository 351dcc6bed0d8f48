#include "tests/bench/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "engine/core/text.h"

namespace trowel::bench {
namespace {

std::string rounded(double figure) {
    return short_number(figure, figure >= 100 ? 0 : figure >= 1 ? 1 : 3);
}

}  // namespace

double milliseconds(const std::function<void()>& work, const std::function<void()>& reset, int runs) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        if (reset) reset();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

Table::Table(const std::string& title, size_t brushes, double yardstick)
    : brushes_(brushes), peer_scale_(yardstick / reference_yardstick) {
    fmt::print("\n| {:48} | {:>9} | {:>9} | {:>6} | {:>10} |\n|{:-<50}|{:->11}|{:->11}|{:->8}|{:->12}|\n", title,
               "Trowel", "Peer", "Ratio", "Target", "", ":", ":", ":", ":");
}

void Table::add(const std::string& work, double figure, const Peer& peer) const {
    const char* unit = peer.is_time ? " ms" : " MiB";
    std::string theirs, ratio, target;
    if (const auto found = peer.figures.find(brushes_); found != peer.figures.end()) {
        const double scaled = found->second * (peer.is_time ? peer_scale_ : 1);
        theirs = rounded(scaled) + unit;
        ratio = short_number(scaled / figure, 1) + "x";
        if (brushes_ == 100000)
            target = fmt::format("{}x {}", peer.target, scaled / figure >= peer.target ? "met" : "missed");
    }
    fmt::print("| {:48} | {:>9} | {:>9} | {:>6} | {:>10} |\n", work, rounded(figure) + unit, theirs, ratio, target);
    std::fflush(stdout);
}

}  // namespace trowel::bench
