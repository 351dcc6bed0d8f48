#include "tests/bench/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>
#include <vector>

#include "engine/core/text.h"

namespace trowel::bench {
namespace {

using TableRow = std::array<std::string, 5>;

std::vector<TableRow> rows_with_targets;
std::string title_being_printed;

void print_table_row(const TableRow& row) {
    fmt::print("| {:72} | {:>10} | {:>10} | {:>7} | {:>20} |\n", row[0], row[1], row[2], row[3], row[4]);
    std::fflush(stdout);
}

void print_table_head(const std::string& title) {
    fmt::print("\n");
    print_table_row({title, "Trowel", "Peer", "Ratio", "Target"});
    fmt::print("|{:-<74}|{:->12}|{:->12}|{:->9}|{:->22}|\n", "", ":", ":", ":", ":");
}

void note_row(const std::string& title, size_t brushes, TableRow row) {
    if (Table::detailed) {
        if (std::exchange(title_being_printed, title) != title) print_table_head(title);
        print_table_row(row);
    }
    if (brushes > 0 && brushes != 100000) row[0] += ", " + counted(brushes, "brush", "brushes");
    if (!row[4].empty()) rows_with_targets.push_back(std::move(row));
}

}  // namespace

std::string rounded(double figure) {
    return short_number(figure, figure >= 100 ? 0 : figure >= 1 ? 1 : 3);
}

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

Table::Table(std::string title, size_t brushes, double yardstick)
    : title_(std::move(title)), brushes_(brushes), yardstick_(yardstick) {}

Table Table::for_city(size_t brushes) const {
    return {title_ + ", " + counted(brushes, "brush", "brushes"), brushes, yardstick_};
}

void Table::add(const std::string& work, double figure, const Peer& peer) const {
    const std::string unit = peer.unit ? peer.unit : peer.is_time ? " ms" : " MiB";
    const bool is_held = brushes_ == 0 || brushes_ >= peer.from;
    const auto verdict = [](bool met) { return met ? ", met" : ", MISSED"; };
    TableRow row{work, rounded(figure) + unit};
    if (const auto found = peer.figures.find(brushes_); found != peer.figures.end()) {
        const double scaled = found->second * (peer.is_time ? yardstick_ / reference_yardstick : 1);
        row[2] = rounded(scaled) + unit;
        row[3] = short_number(scaled / figure, 1) + "x";
        if (is_held && peer.target > 0)
            row[4] = short_number(peer.target) + "x" + verdict(scaled / figure >= peer.target);
    }
    if (is_held && peer.limit > 0) row[4] = rounded(peer.limit) + unit + verdict(figure <= peer.limit);
    note_row(title_, brushes_, std::move(row));
}

void Table::unmeasured(const std::string& work, const std::string& why, double limit) const {
    note_row(title_, brushes_, {fmt::format("{} ({})", work, why), "unmeasured", "", "", rounded(limit) + " ms"});
}

void print_targets() {
    if (rows_with_targets.empty()) return;
    print_table_head("Work, at 100,000 brushes unless it says otherwise");
    std::ranges::for_each(rows_with_targets, print_table_row);
}

}  // namespace trowel::bench
