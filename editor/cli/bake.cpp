#include "engine/light/bake.h"

#include <fmt/format.h>
#include <unistd.h>

#include "editor/cli/jobs.h"
#include "editor/cli/verbs.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/light/settings.h"

namespace trowel::cli {
namespace {

struct BakeArguments {
    std::string map;
    std::optional<std::string> quality;
    std::optional<double> texel_size, softness;
    int threads = 0;
    bool remove = false;
};

void draw_progress_bar(double done) {
    constexpr int width = 40;
    fmt::print(stderr, "\rBaking [{:<{}}] {:3.0f}%", std::string(static_cast<size_t>(done * width), '#'), width,
               done * 100);
}

Result<Edit> bake_edit(const Map& map, const BakeArguments& given) {
    if (given.remove) return gtm::remove_bake(map);
    BakeSettings settings = filled_in(map.header().bake);
    settings.quality = given.quality.value_or(settings.quality);
    settings.texel_size = given.texel_size.value_or(settings.texel_size);
    settings.softness = given.softness.value_or(settings.softness);
    settings = filled_in(settings);
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    BakeJob job{.threads = given.threads};
    if (on_terminal) job.on_progress = draw_progress_bar;
    const BakeReport baked = bake_light(map, given.map, settings, job);
    if (on_terminal) fmt::print(stderr, "\r{:60}\r", "");
    if (const Status reported = report(given.map, baked.problems); !reported) return reported.error();
    fmt::print(stderr, "{}\n", baked.summary());
    return gtm::store_bake(map, *baked.light_map, settings);
}

Status bake_file(const BakeArguments& given) {
    const Path file = given.map;
    FileStamp known = stamp_of(file);
    Result<OpenedMap> loaded = open_map(file);
    if (!loaded) return loaded.error();
    if (loaded->map.header().model) return Error{given.map + " is a model, and only a map can be baked"};
    if (is_imported(file))
        return Error{fmt::format("{}: a {} file cannot hold a bake. Convert it to .gtm first, with trowel-cli convert",
                                 given.map, extension_of(file))};
    Result<Edit> edit = bake_edit(loaded->map, given);
    if (!edit) return edit.error();
    if (edit->empty()) return {};
    loaded->map.apply(std::move(*edit));
    const Result<std::string> content = write_map(loaded->map, loaded->encoding);
    if (!content) return Error{fmt::format("{}: {}", given.map, content.error().message)};
    return replace_file(file, *content, known);
}

}  // namespace

void add_bake_verb(CLI::App& app, Status& status) {
    const auto given = std::make_shared<BakeArguments>();
    CLI::App* job = app.add_subcommand("bake", "Bake a map's light and store it in the map");
    job->add_option("MAP", given->map, "The map")->required();
    CLI::Option* remove = job->add_flag("--remove", given->remove, "Take the bake out of the map instead");
    job->add_option("--quality", given->quality, "By default that of the last bake, else medium")
        ->check(CLI::IsMember(std::vector<std::string>(bake_qualities.begin(), bake_qualities.end())))
        ->excludes(remove);
    job->add_option("--texel-size", given->texel_size, "In map units; by default that of the last bake, else 16")
        ->check(CLI::Range(least_texel_size, most_texel_size))
        ->excludes(remove);
    job->add_option("--softness", given->softness, "Of shadows; by default that of the last bake, else 0.25")
        ->check(CLI::Range(0.0, 1.0))
        ->excludes(remove);
    job->add_option("--threads", given->threads, "By default one for each core")->check(CLI::Range(1, 1024));
    job->callback([given, &status] { status = bake_file(*given); });
}

}  // namespace trowel::cli
