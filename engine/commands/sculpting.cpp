#include "engine/commands/sculpting.h"

#include <glm/gtc/noise.hpp>

#include "engine/commands/objects.h"
#include "engine/map/links.h"

namespace trowel {
namespace {

/// Smoothing goes in passes, each of which takes a point at most half way to the mean of its neighbours.
constexpr double passes_a_change = 16, most_passes = 16;
/// A point is not slid towards a plane at a lower cosine than this, which would send it far.
constexpr double least_approach = 0.2;
/// A mesh's vertex stops this far short of where it would press a face flat.
constexpr double least_gap = 0.125;

Vec3 start_of(const Ground::Point& point) {
    return point.sheet->start(point.index);
}

Vec3 position_of(const Ground::Point& point) {
    return point.knot ? point.knot->position : point.sheet->position(point.index);
}

std::span<const Ground::Point> members_of(const Ground::Point& point) {
    return point.knot ? point.knot->members : std::span(&point, 1);
}

/// The plane that has height 0.
Plane datum_of(const Node& node, std::optional<uint32_t> face) {
    if (!face || !grid_of(node, node.polygons()->faces[*face])) return {};
    const Plane base = node.polygons()->plane(node.polygons()->faces[*face]).value_or(Plane());
    return std::abs(base.normal.y) < 0.5 ? base : Plane();
}

std::vector<std::string> mode_names() {
    return {"raise", "smooth", "flatten", "set_height", "noise", "grab", "holes"};
}

std::vector<std::string> direction_names() {
    return {"base", "vertical", "normal", "view"};
}

Status sculpt_dab(Document& document, const Args& args) {
    const Result<RoundBrush> brush = brush_in(args);
    if (!brush) return brush.error();
    if (!(args.get<double>("noise_size") >= 1)) return Error{"The noise size must be at least 1."};
    const Vec3 at = args.get<Vec3>("at"), normal = glm::normalize(args.get<Vec3>("normal"));
    const double amount = std::max(args.get<double>("amount"), 0.0);
    const Sculpt sculpt{.mode = static_cast<SculptMode>(choice_in(args, "mode", mode_names())),
                        .direction = static_cast<SculptDirection>(choice_in(args, "direction", direction_names())),
                        .inverted = args.get<bool>("invert"),
                        .pins_borders = args.get<bool>("pin_borders"),
                        .distance = args.get<double>("distance"),
                        .level = Plane::through(at, normal),
                        .height = args.get<double>("height"),
                        .noise_size = args.get<double>("noise_size"),
                        .seed = static_cast<uint32_t>(std::fmod(std::abs(args.get<double>("seed")), 1e9)),
                        .to_viewer = normal};
    Sculptor sculptor(document, *brush, sculpt);
    if (sculpt.mode == SculptMode::grab) {
        const std::optional<Ray> held = sculptor.grab(at, normal, false);
        if (!held) return Error{"There is no vertex there that can move."};
        sculptor.pull(held->direction * sculpt.distance * (sculpt.inverted ? -amount : amount));
    } else if (!sculptor.dab(at, normal, amount)) {
        return Error{sculpt.mode == SculptMode::holes ? "There is no terrain there."
                                                      : "There is no vertex there that can move."};
    }
    return commit(document, Step{"Sculpt", sculptor.take_edit()});
}

}  // namespace

double height_of(const Node& node, std::optional<uint32_t> face, const Vec3& point) {
    return datum_of(node, face).distance(point);
}

std::vector<Sculptor::Target> Sculptor::targets(const Vec3& center, const Vec3& normal, double radius) {
    std::vector<Target> found;
    std::set<const Ground::Knot*> seen;
    Vec3 mean(0);
    for (const NodeRef ref : nodes_under(before_, center, radius)) {
        for (const auto& sheet : ground_.sheets(ref)) {
            if (!ground_.is_aimed_at(*sheet) || (sheet->axis && glm::dot(*sheet->axis, normal) <= least_facing))
                continue;
            sheet->for_each_near(center, radius, [&](uint32_t index, double distance) {
                if (!sheet->axis &&
                    (!ground_.is_aimed_at(*sheet, index) || glm::dot(sheet->normal(index), normal) <= least_facing))
                    return;
                if (brush_.mask.kind != Mask::none && !brush_.mask.accepts(sheet->start(index), sheet->normal(index)))
                    return;
                const Ground::Point point = ground_.point(*sheet, index);
                const Ground::Freedom freedom = ground_.freedom(point);
                if (freedom.fixed || (point.knot && !seen.insert(point.knot).second)) return;
                Vec3 way = freedom.axis.value_or(Vec3(0));
                if (!freedom.axis) {
                    for (const Ground::Point& member : members_of(point)) way += member.sheet->normal(member.index);
                    way = has_area(way) ? glm::normalize(way) : normal;
                    mean += way * brush_.weight(distance);
                }
                found.push_back(
                    {point, distance, brush_.weight(distance), glm::dot(way, normal) < 0 ? -way : way, !freedom.axis});
            });
        }
    }
    keep_to_one_copy(found);
    if (sculpt_.direction == SculptDirection::normal) return found;
    const Vec3 shared = sculpt_.direction == SculptDirection::vertical ? unit_axis(up_axis)
                        : sculpt_.direction == SculptDirection::view   ? sculpt_.to_viewer
                        : has_area(mean)                               ? glm::normalize(mean)
                                                                       : normal;
    for (Target& target : found)
        if (target.is_free) target.way = shared;
    return found;
}

double Sculptor::shift_to_mean(const Target& target) {
    // Nearer neighbours count for more, so that a slope stays as it is where a fine grid meets a coarse one.
    const Vec3 here = position_of(target.point);
    double sum = 0, total = 0;
    for (const Ground::Point& member : members_of(target.point)) {
        around_.clear();
        member.sheet->around(member.index, around_);
        for (const uint32_t other : around_) {
            const Vec3 to = member.sheet->position(other) - here;
            const double rise = glm::dot(to, target.way);
            const double share = 1 / std::max(glm::length(target.is_free ? to : to - target.way * rise), 1e-3);
            sum += rise * share;
            total += share;
        }
    }
    return total > 0 ? sum / total : 0;
}

double Sculptor::shift_of(const Target& target, double amount) {
    const double stride = amount * sculpt_.distance;
    const auto towards = [&](const Plane& plane) {
        const double approach = glm::dot(plane.normal, target.way);
        if (std::abs(approach) < least_approach) return 0.0;
        // A share of what is left would never arrive, so there is a least pace too.
        const double left = -plane.distance(position_of(target.point)) / approach;
        const double most = std::max(std::abs(left) * amount, std::abs(stride));
        return std::clamp(left, -most, most);
    };
    switch (sculpt_.mode) {
        case SculptMode::smooth: return shift_to_mean(target) * std::min(amount * passes_a_change, 1.0) / 2;
        case SculptMode::flatten: return towards(sculpt_.level);
        case SculptMode::set_height: {
            const Plane datum = datum_of(before_.map().node(target.point.sheet->ref), target.point.sheet->face);
            return towards({datum.normal, datum.offset + sculpt_.height});
        }
        case SculptMode::noise: {
            // Off the lattice, where this noise is 0.
            const Vec3 offset = Vec3(0.37, 0.61, 0.43) + Vec3(7.31, 3.17, 5.71) * (sculpt_.seed % 4096 * 1.0);
            return (sculpt_.inverted ? -stride : stride) *
                   glm::perlin(start_of(target.point) / sculpt_.noise_size + offset);
        }
        default: return sculpt_.inverted ? -stride : stride;
    }
}

void Sculptor::move_held(const std::function<Vec3(const Target&)>& place_for) {
    // All the places first, so that the order of the points does not matter.
    std::vector<Vec3> places(held_.size()), old(held_.size());
    for (size_t k = 0; k < held_.size(); ++k) {
        old[k] = position_of(held_[k].point);
        places[k] = place_for(held_[k]);
    }
    for (size_t k = 0; k < held_.size(); ++k)
        if (std::abs(places[k][major_axis(places[k])]) <= world_limit) ground_.move(held_[k].point, places[k]);
    const auto has_collapsed = [](const Ground::Point& member) { return member.sheet->has_collapsed(member.index); };
    for (size_t k = 0; k < held_.size(); ++k) {
        const Ground::Point& point = held_[k].point;
        if (std::ranges::none_of(members_of(point), has_collapsed)) continue;
        const Vec3 back = old[k] - position_of(point);
        ground_.move(point, position_of(point) + back * (least_gap / std::max(glm::length(back), least_gap)));
    }
}

void Sculptor::keep_to_one_copy(std::vector<Target>& found) {
    const Map& map = before_.map();
    if (map.links().empty()) return;
    std::ranges::stable_sort(found, {}, &Target::distance);
    std::erase_if(found, [&](const Target& target) {
        const NodeRef group = linked_group_around(map, target.point.sheet->ref);
        return group != root && copies_.try_emplace(map.linked_copies(group).front(), group).first->second != group;
    });
}

bool Sculptor::cut_holes(const Vec3& center) {
    bool reached = false;
    for (const NodeRef ref : nodes_under(before_, center, brush_.radius)) {
        const auto* terrain = before_.map().node(ref).as<Terrain>();
        if (!terrain || !is_aimed_at(before_, ref)) continue;
        Sheet& sheet = *ground_.sheets(ref)[0];
        // A cell goes by its first point, and the smallest brush still takes the cell that it is in.
        const Vec3 half = Vec3(1, 0, 1) * terrain->cell_size / 2.0;
        sheet.for_each_near(center - half, std::max(brush_.radius, glm::length(half)),
                            [&](uint32_t cell, double distance) {
                                const Vec3 away = glm::abs(sheet.start(cell) + half - center);
                                if (distance > brush_.radius && std::max(away.x, away.z) > half.x) return;
                                reached = true;
                                if (brush_.mask.accepts(sheet.start(cell), sheet.normal(cell)) &&
                                    sheet.set_hole(cell, !sculpt_.inverted))
                                    ground_.note_change(sheet);
                            });
    }
    return reached;
}

bool Sculptor::dab(const Vec3& center, const Vec3& normal, double amount) {
    if (sculpt_.mode == SculptMode::holes) return cut_holes(center);
    held_ = targets(center, normal, brush_.radius);
    const int passes = sculpt_.mode == SculptMode::smooth
                           ? static_cast<int>(std::clamp(std::ceil(amount * passes_a_change), 1.0, most_passes))
                           : 1;
    for (int pass = 0; pass < passes; ++pass)
        move_held([&](const Target& target) {
            return position_of(target.point) + target.way * shift_of(target, amount * target.weight / passes);
        });
    return !held_.empty();
}

Vec3 Sculptor::shift_at(const Vec3& place) const {
    constexpr size_t most_samples = 256;
    Vec3 sum(0);
    double total = 0;
    for (size_t k = 0; k < held_.size(); k += held_.size() / most_samples + 1) {
        const Vec3 start = start_of(held_[k].point);
        const double squared = glm::dot(start - place, start - place) + 1e-3, share = 1 / (squared * squared * squared);
        sum += (position_of(held_[k].point) - start) * share;
        total += share;
    }
    return total > 0 ? sum / total : sum;
}

std::optional<Ray> Sculptor::grab(const Vec3& center, const Vec3& normal, bool alone) {
    held_ = targets(center, normal, brush_.radius);
    // A coarse grid may have no point under the brush.
    for (double radius = 2 * brush_.radius; held_.empty() && radius <= 16 * brush_.radius; radius *= 2)
        held_ = targets(center, normal, radius);
    if (held_.empty()) return std::nullopt;
    Target nearest = *std::ranges::min_element(held_, {}, &Target::distance);
    nearest.weight = 1;
    held_ = alone ? std::vector{nearest} : targets(start_of(nearest.point), normal, brush_.radius);
    held_way_ = nearest.way;
    return Ray{start_of(nearest.point), held_way_};
}

void Sculptor::pull(const Vec3& by) {
    move_held([&](const Target& target) {
        const bool follows = target.is_free && sculpt_.direction != SculptDirection::normal;
        return start_of(target.point) + (follows ? by : target.way * glm::dot(by, held_way_)) * target.weight;
    });
}

void add_sculpting_commands(CommandTable& table) {
    table.add({.id = "sculpt.dab",
               .label = "Sculpt at a Point",
               .help =
                   "Touches the sculpt brush once to a surface with this normal. At its centre an amount of 1 raises "
                   "by `distance`, or wholly flattens or sets `height`.",
               .params = dab_params({{"mode", std::string("raise"), false, mode_names()},
                                     {"distance", 16.0},
                                     {"height", 0.0},
                                     {"noise_size", 64.0},
                                     {"seed", 0.0},
                                     {"direction", std::string("base"), false, direction_names()},
                                     {"invert", false},
                                     {"pin_borders", false}}),
               .run = sculpt_dab});
}

}  // namespace trowel
