#include "engine/light/bake.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <chrono>

#include "engine/core/hash.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"
#include "engine/light/developing.h"
#include "engine/light/probe_grid.h"
#include "engine/light/settings.h"

namespace trowel::baking {

void Pace::runs(size_t count, size_t run, double share, const std::function<void(size_t, size_t)>& work) {
    parallel_for((count + run - 1) / run, 1, [&](size_t index) {
        if (stopping()) return;
        const size_t begin = index * run, end = std::min(begin + run, count);
        work(begin, end);
        if (share > 0) advance(share * static_cast<double>(end - begin) / static_cast<double>(count));
    });
    check();
}

void Pace::advance(double share) {
    if (!job_.on_progress) return;
    const std::scoped_lock lock(mutex_);
    done_ = std::min(done_ + share, 1.0);
    if (done_ > reported_ && (done_ - reported_ > 0.002 || done_ == 1)) job_.on_progress(reported_ = done_);
}

namespace {

struct Effort {
    int rays, bounces, shadow_rays;
};

/// In the order of `bake_qualities`.
constexpr std::array<Effort, 4> efforts = {{{32, 1, 4}, {96, 2, 8}, {192, 3, 12}, {384, 4, 16}}};

/// A larger atlas takes so long to show anything that a watcher gets a coarse one first.
constexpr size_t quick_atlas = 400'000;
constexpr int quick_probe_rays = 32;

/// The passes over one atlas.
class Baker {
public:
    /// `share` is its part of the whole bake.
    Baker(const Stage& stage, const Rays& rays, const Atlas& atlas, const Effort& effort, double softness, Pace& pace,
          double share)
        : stage_(stage),
          atlas_(atlas),
          effort_(effort),
          pace_(pace),
          // Placing a site costs about as much as 10 rays, and its direct light as much as one light's shadow rays.
          ray_share_(share / (10 + effort.shadow_rays + effort.rays * (1.1 + effort.bounces / 8.0))),
          sites_(place_sites(stage, atlas, rays, pace, 10 * ray_share_)),
          lamps_(stage, rays, softness, sites_.lift),
          tracer_(stage, atlas, rays, lamps_, sites_.lift) {}

    /// Direct light and a little of the sky's and the glowing faces'.
    LightMapPtr sketch() {
        light_directly();
        gather(0, 1, 1);
        return developed(denoised(sites_, gathered_, 1, pace_), quick_probe_rays, 0);
    }

    /// `show` may be empty.
    LightMapPtr bake(const std::function<void(LightMapPtr)>& show) {
        light_directly();
        // What is only bounced is seen through the last pass, which averages it, so it needs an eighth of the rays.
        const int samples = effort_.rays / rays_a_sample, few = samples / 8;
        for (int bounce = 0; bounce < effort_.bounces; ++bounce) {
            gather(0, few, few);
            // Denoised, since a site in a corner sees little but one texel of the wall beside it.
            const std::vector<Estimate> estimates = denoised(sites_, gathered_, few, pace_);
            if (show) show(developed(estimates, quick_probe_rays, 0));
            tracer_.add_bounce(
                to_texels(sites_, pace_, [&](size_t k) { return direct_[k].bounced + estimates[k].light; }));
        }
        int done = 0;
        for (const int end : {samples / 4, samples / 2, samples}) {
            gather(std::exchange(done, end), end, samples);
            if (show && end < samples) show(developed(denoised(sites_, gathered_, end, pace_), quick_probe_rays, 0));
        }
        return developed(denoised(sites_, gathered_, samples, pace_), std::max(256, 3 * effort_.rays),
                         0.1 * effort_.rays * ray_share_);
    }

    size_t lit_texels() const { return sites_.first.size() - std::ranges::count(sites_.first, no_index); }

private:
    void light_directly() {
        direct_.resize(sites_.all.size());
        pace_.runs(direct_.size(), 128, effort_.shadow_rays * ray_share_, [&](size_t begin, size_t end) {
            Box box;
            for (size_t k = begin; k < end; ++k) box.add(sites_.all[k].position);
            const std::vector<uint32_t> near = lamps_.near(box);
            for (size_t k = begin; k < end; ++k) {
                const Site& site = sites_.all[k];
                direct_[k] = lamps_.at(site, site_steps(site, atlas_.grids[site.chart], stage_.lit[site.chart]), near,
                                       effort_.shadow_rays);
            }
        });
    }

    void gather(int begin, int end, int total) {
        if (begin == 0) gathered_.assign(sites_.all.size(), {});
        pace_.each(gathered_.size(), std::max(1024 / (end - begin), 16), (end - begin) * rays_a_sample * ray_share_,
                   [&](size_t k) { tracer_.gather(sites_.all[k], begin, end, total, gathered_[k]); });
    }

    LightMapPtr developed(std::span<const Estimate> estimates, int probe_rays, double probe_share) {
        const auto result = std::make_shared<LightMap>(develop(atlas_, sites_, direct_, estimates, pace_));
        result->probes = bake_probes(stage_, tracer_, probe_rays, pace_, probe_share);
        return result;
    }

    const Stage& stage_;
    const Atlas& atlas_;
    const Effort effort_;
    Pace& pace_;
    const double ray_share_;  ///< Of the whole bake, for one ray from each site.
    const Sites sites_;
    const Lamps lamps_;
    Tracer tracer_;
    std::vector<DirectLight> direct_;
    std::vector<Gathered> gathered_;
};

void warn_of_lights(const Map& map, const Stage& stage, std::vector<Problem>& problems) {
    for (const StageLight& light : stage.lights) {
        // One that lies on a surface is let off.
        const auto is_buried = [&](int corner) {
            return stage.is_buried(Box{light.position, light.position}.grown(0.1).corner(corner));
        };
        if (std::ranges::all_of(std::array{0, 1, 2, 3, 4, 5, 6, 7}, is_buried))
            problems.push_back(problem_at(map, light.source, "the light is inside a brush, so it lights nothing"));
    }
}

Status run_bake(const Map& map, const Path& file, const BakeSettings& settings, StageDetail detail, const BakeJob& job,
                BakeReport& report) {
    if (map.header().model) return Error{"only a map can be baked, and this is a model"};
    Pace pace(job);
    std::optional<Level> level =
        make_level(map, file, MaterialCatalog(find_project(file, map.header().properties)), {}, report.problems);
    if (!level) return {};
    const Stage stage = make_stage(std::move(*level), detail, pace, report.problems);
    if (stage.lit.empty()) return Error{"there is nothing to bake: no brush, mesh or terrain is drawn and stays still"};
    for (const LitFace& face : stage.lit)
        if (!(glm::length(glm::max(-face.node->bounds.min, face.node->bounds.max)) < farthest_baked))
            return Error{fmt::format("{} {} is more than {} from the origin, which is too far to bake",
                                     type_name(*face.node), face.node->id,
                                     counted(static_cast<size_t>(farthest_baked), "unit"))};
    const double texel_size = settings.texel_size;
    Result<Atlas> atlas = make_atlas(stage, texel_size, pace);
    if (!atlas) return atlas.error();
    if (atlas->layout.texel_size > texel_size)
        report.problems.push_back(
            {false, root,
             fmt::format("the texels are {} units wide, since at {} the map would not fit the atlas",
                         short_number(atlas->layout.texel_size), short_number(texel_size))});
    if (detail == StageDetail::charts) {
        report.light_map = std::make_shared<LightMap>(std::move(atlas->layout));
        return {};
    }
    const Environment& environment = stage.environment;
    if (!environment.has_sky && !(environment.has_sun && environment.sun_mode != BakeMode::realtime) &&
        stage.lights.empty() && stage.glows.empty())
        return Error{
            "the bake would be black: set a key of the level's sun or sky, such as sun_energy, or add a light "
            "that is baked, or a material that glows"};
    warn_of_lights(map, stage, report.problems);
    atlas->layout.scene = scene_hash(map);
    const Rays rays(stage, pace);
    pace.advance(0.02);

    if (job.on_pass && atlas->texel_count() > quick_atlas) {
        const double coarser = std::max(3.0, std::sqrt(4.0 * static_cast<double>(atlas->texel_count()) / quick_atlas));
        // A map of many small faces gains nothing from it.
        if (const Result<Atlas> draft = make_atlas(stage, atlas->layout.texel_size * coarser, pace);
            draft && 2 * draft->texel_count() < atlas->texel_count())
            job.on_pass(Baker(stage, rays, *draft, efforts[0], settings.softness, pace, 0).sketch());
    }
    const Effort& effort = efforts[std::ranges::find(bake_qualities, settings.quality) - bake_qualities.begin()];
    Baker baker(stage, rays, *atlas, effort, settings.softness, pace, 0.97);
    report.light_map = baker.bake(job.on_pass);
    report.lit_texels = baker.lit_texels();
    pace.advance(1);
    return {};
}

BakeReport reported_bake(const Map& map, const Path& file, const BakeSettings& settings, StageDetail detail,
                         const BakeJob& job) {
    const auto start = std::chrono::steady_clock::now();
    BakeReport report;
    Status status;
    tbb::task_arena arena(job.threads > 0 ? job.threads : tbb::task_arena::automatic, 1,
                          tbb::task_arena::priority::low);
    arena.execute([&] {
        try {
            status = run_bake(map, file, filled_in(settings), detail, job, report);
        } catch (const Stopped&) {
            report.problems.clear();
        } catch (const std::bad_alloc&) {
            status = Error{"there is not enough memory for this bake; try larger texels"};
        } catch (const std::runtime_error& error) {
            status = Error{error.what()};
        }
    });
    if (!status) report.problems.push_back({true, root, status.error().message});
    report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return report;
}

/// Whether the node may cast, catch or give light.
bool bears_on_light(const Map& map, NodeRef ref) {
    const auto is_trigger = [&](NodeRef owner) {
        const auto* entity = owner == root ? nullptr : map.node(owner).as<Entity>();
        return entity && entity->classname.str().starts_with("trigger");
    };
    if (const auto* entity = map.node(ref).as<Entity>(); entity && !map.has_children(ref))
        for (const std::string_view family : {"logic_", "info_", "path_", "env_sound", "game_text"})
            if (entity->classname.str().starts_with(family)) return false;
    return map.kind(ref) != NodeKind::layer && map.kind(ref) != NodeKind::group && map.kind(ref) != NodeKind::foreign &&
           !is_trigger(ref) && !is_trigger(map.parent(ref));
}

}  // namespace
}  // namespace trowel::baking

namespace trowel {

BakeSettings filled_in(const std::optional<BakeSettings>& settings) {
    BakeSettings filled = settings.value_or(BakeSettings{.softness = 0.25});
    filled.quality = fold_case(filled.quality);
    if (std::ranges::count(bake_qualities, filled.quality) == 0) filled.quality = "medium";
    filled.texel_size = filled.texel_size > 0 ? std::clamp(filled.texel_size, least_texel_size, most_texel_size) : 16;
    filled.softness = filled.softness > 0 ? std::min(filled.softness, 1.0) : 0;
    if (filled.backend.empty()) filled.backend = "cpu";
    return filled;
}

std::string BakeReport::summary() const {
    return fmt::format("Baked {} of {} units in an atlas of {} x {}, and {}, in {} s", counted(lit_texels, "texel"),
                       short_number(light_map->texel_size), light_map->size.x, light_map->size.y,
                       counted(light_map->probes.points.size(), "probe"), short_number(seconds, 1));
}

BakeReport bake_light(const Map& map, const Path& file, const BakeSettings& settings, const BakeJob& job) {
    return baking::reported_bake(map, file, settings, baking::StageDetail::whole, job);
}

BakeReport lay_out_charts(const Map& map, const Path& file, const BakeSettings& settings) {
    return baking::reported_bake(map, file, settings, baking::StageDetail::charts, {});
}

uint64_t scene_hash(const Map& map) {
    std::vector<NodeRef> refs;
    for_each_exported(map, [&](NodeRef ref) {
        if (baking::bears_on_light(map, ref)) refs.push_back(ref);
    });
    std::vector<uint64_t> hashes(refs.size());
    parallel_for(refs.size(), 256, [&](size_t k) {
        const Node& node = map.node(refs[k]);
        Node bare{.id = node.id, .content = node.content};
        if (auto* entity = std::get_if<Entity>(&bare.content)) entity->outputs.clear();
        gtm::VariantWriter out;
        gtm::encode_node(out, bare, Encoding::binary);
        Fnv1a hash;
        hash.add(out.view());
        if (const NodeRef parent = map.parent(refs[k]); map.kind(parent) == NodeKind::entity)
            hash.add_bytes_of(map.node(parent).id);
        hashes[k] = hash.value();
    });
    // Sorted, since grouping and reordering change no light.
    std::ranges::sort(hashes);
    Fnv1a hash;
    for (const uint64_t node : hashes) hash.add_bytes_of(node);
    for (const auto& [key, value] : map.header().properties)
        if (!key.starts_with("trowel_") && key != "message") hash.add(fmt::format("{}={}\n", key, value));
    for (const auto& [name, settings] : map.header().textures)
        if (!settings.bake || !settings.casts || settings.texel_scale != 1)
            hash.add(fmt::format("{} {} {} {}\n", name.str(), settings.bake, settings.casts, settings.texel_scale));
    return hash.value() | 1;
}

}  // namespace trowel
