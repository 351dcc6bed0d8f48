#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/light/bake.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_baking(const Table& table, const Path& folder, uint64_t seed) {
    // `light -bounce` of ericw-tools 2.0.0-alpha11 on two threads, for the same city. The target is twice this.
    constexpr double peer_texels_a_second = 62'000;
    Map city = make_city(1000, seed);
    const auto time = [&](const std::string& work, const char* quality, int runs) {
        BakeReport report;
        const double taken = milliseconds(
            [&] {
                report = bake_light(city, folder / "city.gtm", {.quality = quality, .softness = 0.25}, {.threads = 2});
            },
            {}, runs);
        if (!report.light_map) throw std::runtime_error(report.problems.back().message);
        const auto texels = static_cast<double>(report.lit_texels);
        const Peer peer = runs > 1 ? Peer{{{0, 1000 * texels / peer_texels_a_second}}, 2} : Peer();
        table.add(fmt::format("{}, {} ({} a second)", work, counted(report.lit_texels, "texel"),
                              short_number(1000 * texels / taken, 0)),
                  taken, peer);
    };
    time("Bake 1,000 brushes by lamps at preview", "preview", 3);
    const auto header = std::make_shared<MapHeader>(city.header());
    header->properties["sun_energy"] = "1.1";
    city.apply({.header = header});
    time("The same with sun and sky", "preview", 3);
    if (!Table::detailed) return;
    time("The same at medium", "medium", 1);

    const Map large = make_city(10'000, seed);
    table.add("Lay out the charts of 10,000 brushes",
              milliseconds([&] { lay_out_charts(large, folder / "city.gtm", {}); }, {}, 3));
    table.add("The first picture of their bake",
              milliseconds(
                  [&] {
                      std::stop_source source;
                      bake_light(
                          large, folder / "city.gtm", {},
                          {.stop = source.get_token(), .on_pass = [&](const LightMapPtr&) { source.request_stop(); }});
                  },
                  {}, 1));
}

}  // namespace trowel::bench
