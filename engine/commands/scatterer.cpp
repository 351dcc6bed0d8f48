#include "engine/commands/scatterer.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <bit>
#include <numbers>

#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

constexpr uint32_t none = ~0u;
/// Points thrown at random stop fitting at about 0.7 to the square of their spacing, and long before that it gets slow.
constexpr double packing = 0.5;
constexpr int tries_each = 6;
/// An item stays next until it is placed or has failed this often, or those that need more room would lose their share.
constexpr size_t patience = 24;

double weight_of(const ScatterItem& item) {
    return item.enabled ? std::clamp(item.weight, 0.0, 1e9) : 0;
}

Vec3 across(const Vec3& normal) {
    return glm::normalize(glm::cross(normal, unit_axis((major_axis(normal) + 1) % 3)));
}

/// To the steps that the format's own editor keeps, which also makes the file small.
Vec3 rounded(const Vec3& v, double steps_a_unit) {
    return glm::round(v * steps_a_unit) / steps_a_unit + 0.0;
}

bool is_tool(const Document& document, Name material) {
    return tool_material(document.project().settings, material) != ToolMaterial::none;
}

bool bears_models(const Document& document, const Node& node) {
    if (!node.polygons()) return node.kind() == NodeKind::terrain;
    return !(node.as<Mesh>() && node.as<Mesh>()->decal) &&
           !std::ranges::all_of(node.polygons()->faces,
                                [&](const Face& face) { return is_tool(document, face.material); });
}

}  // namespace

NodeRef selected_scatter_set(const Document& document) {
    for (const NodeRef ref : document.selection().objects)
        if (document.map().kind(ref) == NodeKind::scatter) return ref;
    return root;
}

bool is_ground(const Document& document, NodeRef ref) {
    return bears_models(document, document.map().node(ref));
}

std::vector<NodeRef> living_targets(const Document& document, const Scatter& scatter) {
    std::vector<NodeRef> targets;
    for (const NodeId id : scatter.targets)
        if (const NodeRef ref = document.find(id); ref != root) targets.push_back(ref);
    std::ranges::sort(targets);
    return targets;
}

NodeFilter scatter_ground(const Document& document, const Scatter& scatter) {
    return [&document, targets = living_targets(document, scatter)](NodeRef ref) {
        NodeRef above = ref;
        while (above != root && !std::ranges::binary_search(targets, above)) above = document.map().parent(above);
        return (targets.empty() ? is_visible(document.map(), ref) : above != root) && is_ground(document, ref);
    };
}

Scatterer::Scatterer(Document& document, NodeRef set, uint64_t seed)
    : document_(document),
      set_(set),
      original_(document.map().shared(set)),
      scatter_(*original_->as<Scatter>()),
      ground_(scatter_ground(document, scatter_)),
      state_(seed) {
    for (const ScatterItem& item : scatter_.items) {
        total_weight_ += weight_of(item);
        widest_spacing_ = std::max(widest_spacing_, item.spacing);
    }
    cell_size_ = std::max(widest_spacing_, cell_size_);
    next_item_ = draw_item();
    index_all();
}

/// SplitMix64.
double Scatterer::random(double low, double high) {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return low + (high - low) * static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

uint32_t& Scatterer::bucket(const Vec3& position) {
    const ScatterCell cell = cell_of({.position = position}, cell_size_);
    const uint64_t mixed =
        (static_cast<uint64_t>(cell[0]) * 0x9e3779b1 + static_cast<uint64_t>(cell[2])) * 0x9e3779b97f4a7c15;
    return buckets_[mixed >> 32 & (buckets_.size() - 1)];
}

void Scatterer::link(uint32_t index) {
    next_[index] = std::exchange(bucket(scatter_.placements[index].position), index);
}

void Scatterer::unlink(uint32_t index) {
    uint32_t* at = &bucket(scatter_.placements[index].position);
    while (*at != index) at = &next_[*at];
    *at = next_[index];
}

void Scatterer::index_all() {
    buckets_.assign(std::bit_ceil(2 * size() + 1024), none);
    next_.resize(size());
    for (uint32_t index = 0; index < size(); ++index) link(index);
}

/// The last takes its place, so that only two tiles change.
void Scatterer::remove(uint32_t index) {
    const auto last = static_cast<uint32_t>(size() - 1);
    unlink(index);
    if (index != last) {
        unlink(last);
        const Placement moved = scatter_.placements[last];
        scatter_.placements.edit(index) = moved;
        link(index);
    }
    scatter_.placements.shrink(last);
    changed_ = true;
}

/// It may name one twice.
std::vector<uint32_t> Scatterer::within(const Vec3& center, double radius) {
    std::vector<uint32_t> found;
    const auto consider = [&](uint32_t index) {
        const Vec3 offset = scatter_.placements[index].position - center;
        if (glm::dot(offset, offset) < radius * radius) found.push_back(index);
    };
    const double reach = std::ceil(radius / cell_size_);
    if (4 * reach * reach > static_cast<double>(size())) {
        for (uint32_t index = 0; index < size(); ++index) consider(index);
        return found;
    }
    const int steps = static_cast<int>(reach);
    const Vec3 middle = (glm::floor(center / cell_size_) + 0.5) * cell_size_;
    for (int z = -steps; z <= steps; ++z)
        for (int x = -steps; x <= steps; ++x)
            for (uint32_t at = bucket(middle + Vec3(x, 0, z) * cell_size_); at != none; at = next_[at]) consider(at);
    return found;
}

Status Scatterer::can_paint() const {
    if (scatter_.items.empty()) return Error{"The scatter set has no models. Add one in the Scatter tab."};
    if (total_weight_ == 0) return Error{"All the set's models are switched off, or have a weight of 0."};
    if (size() >= most_placements)
        return Error{"A scatter set holds " + counted(most_placements, "model") + " at most."};
    return {};
}

/// Of ground for each placement, when they are as close as they get.
double Scatterer::mean_area() const {
    double area = 0;
    for (const ScatterItem& item : scatter_.items) area += weight_of(item) * std::pow(std::max(item.spacing, 1.0), 2);
    return area / total_weight_ / packing;
}

size_t Scatterer::draw_item() {
    double left = random(0, total_weight_);
    size_t chosen = 0;
    for (size_t item = 0; item < scatter_.items.size() && left >= 0; left -= weight_of(scatter_.items[item++]))
        if (weight_of(scatter_.items[item]) > 0) chosen = item;
    return chosen;
}

Placement Scatterer::stand(size_t item, const Vec3& point, const Vec3& normal, double yaw) {
    const ScatterItem& rules = scatter_.items[item];
    const Vec3 up = unit_axis(up_axis), hinge = glm::cross(up, normal);
    const double slope = glm::degrees(std::acos(std::clamp(normal.y, -1.0, 1.0)));
    const Mat3 aligned = rotation_about(has_area(hinge) ? glm::normalize(hinge) : unit_axis(0),
                                        slope * std::clamp(rules.align, 0.0, 1.0));
    const Vec3 lean_axis = rotation_about(up, random(0, 360))[0];
    const Mat3 turn = aligned * rotation_about(lean_axis, random(0, rules.tilt)) * rotation_about(up, yaw);
    return {static_cast<double>(item), rounded(point - turn[up_axis] * rules.sink, 100),
            rounded(angles_from_rotation(turn), 10),
            std::max(std::round(random(rules.scale.x, rules.scale.y) * 1000), 1.0) / 1000};
}

/// Ground goes on under the walls and buildings that stand on it.
bool Scatterer::is_buried(const Vec3& point) {
    bool buried = false;
    const auto holds_point = [&](const Box& box) { return box.touches({point, point}); };
    const auto consider = [&](const Node& node) {
        const auto* brush = node.as<Brush>();
        buried = buried || (brush && std::ranges::none_of(brush->shape.faces, &Face::displacement) &&
                            std::ranges::all_of(planes_of(brush->shape),
                                                [&](const Plane& plane) { return plane.distance(point) < 0; }) &&
                            bears_models(document_, node));
    };
    document_.scene().index().search(holds_point, [&](NodeRef ref) {
        const Expansion* expansion = document_.scene().expansion(ref);
        if (!expansion) return consider(document_.map().node(ref));
        const Map& content = expansion->content;
        const auto [index, is_new] = instance_indices_.try_emplace(ref);
        BoxTree& tree = index->second;
        if (is_new) {
            content.for_each_below(root, [&](NodeRef inner) { tree.set(inner, content.node(inner).bounds); });
            tree.settle();
        }
        tree.search(holds_point, [&](NodeRef inner) { consider(content.node(inner)); });
    });
    return buried;
}

bool Scatterer::try_adding(const Vec3& point, const Vec3& normal) {
    const ScatterItem& rules = scatter_.items[next_item_];
    const Placement placement = stand(next_item_, point, normal, rules.random_yaw ? random(-180, 180) : 0);
    const auto crowds = [&](uint32_t index) {
        const Placement& other = scatter_.placements[index];
        const std::optional<size_t> item = item_of(scatter_, other);
        return item && glm::distance(other.position, placement.position) <
                           std::max(rules.spacing, scatter_.items[*item].spacing);
    };
    const bool fits = size() < most_placements &&
                      std::ranges::none_of(within(placement.position, widest_spacing_), crowds) &&
                      !is_buried(point + normal * 0.1);
    if (fits || ++failures_ == patience) {
        next_item_ = draw_item();
        failures_ = 0;
    }
    if (!fits) return false;
    const auto index = static_cast<uint32_t>(size());
    scatter_.placements.grow(index + 1);
    scatter_.placements.edit(index) = placement;
    next_.resize(size());
    size() > buckets_.size() ? index_all() : link(index);
    return changed_ = true;
}

void Scatterer::paint(const RoundBrush& brush, const Vec3& center, const Vec3& normal, double amount, size_t most) {
    if (!can_paint()) return;
    const double area = std::numbers::pi * brush.radius * brush.radius;
    owed_ = std::min(owed_ + amount * area / mean_area(), static_cast<double>(most));
    const Vec3 arm = across(normal);
    for (; owed_ >= 1 && size() < most_placements; --owed_) {
        const bool is_first = !changed_;
        const double distance = brush.radius * std::sqrt(random()) * (is_first ? 0.5 : 1);
        if (!is_first && random() >= brush.weight(distance)) continue;
        for (int attempt = 0; attempt < (is_first ? tries_each : 2); ++attempt) {
            const Vec3 flat = center + rotation_about(normal, random(0, 360)) * arm * distance;
            const double height = std::sqrt(brush.radius * brush.radius - distance * distance);
            // The brush's ball may take in a roof or another floor. Steps and kerbs are painted, but not tall walls.
            std::optional<Hit> hit = ground_near(flat, normal, height);
            if (hit && is_buried(hit->point + hit->normal * 0.1))
                hit = document_.picker().nearest({flat + normal * (height / 4), -normal}, ground_);
            if (!hit || glm::distance(hit->point, flat) > height || !brush.mask.accepts(hit->point, hit->normal))
                continue;
            if (hit->face && is_tool(document_, document_.map().node(hit->node).polygons()->faces[*hit->face].material))
                continue;
            if (try_adding(hit->point, hit->normal)) break;
        }
    }
    owed_ = std::fmod(owed_, 1);
}

void Scatterer::erase(const RoundBrush& brush, const Vec3& center, double amount, bool only_enabled) {
    std::vector<uint32_t> reached = within(center, brush.radius);
    // From the end, so that none that is still to come gets moved.
    std::ranges::sort(reached, std::greater());
    reached.erase(std::unique(reached.begin(), reached.end()), reached.end());
    for (const uint32_t index : reached) {
        const Placement& placement = scatter_.placements[index];
        const std::optional<size_t> item = item_of(scatter_, placement);
        if (only_enabled && item && !scatter_.items[*item].enabled) continue;
        if (random() < amount * brush.weight(glm::distance(placement.position, center))) remove(index);
    }
}

Status Scatterer::fill(double density, const Mask& mask) {
    if (Status ready = can_paint(); !ready) return ready;
    const std::vector<NodeRef> targets = living_targets(document_, scatter_);
    if (targets.empty())
        return Error{"The scatter set has no targets to fill. Alt+click a surface with the scatter tool."};
    const Map& map = document_.map();
    const double area_each = mean_area() / density;
    const auto for_each_triangle = [&](const auto& visit) {
        Surfaces meshed;
        const auto visit_node = [&](NodeRef ref) {
            const Node& node = map.node(ref);
            // A terrain is taken a tile at a time, to spare memory.
            const uint32_t parts = is_ground(document_, ref) ? part_count(node) : 0, run = node.polygons() ? parts : 1;
            for (uint32_t part = 0; part < parts; part += run) {
                meshed.clear();
                mesh_node(node, map.header(), meshed, {part, run, false});
                for (const Surface& surface : meshed.surfaces) {
                    if (is_tool(document_, surface.material)) continue;
                    const std::span<const uint32_t> indices = meshed.indices_of(surface);
                    for (size_t k = 0; k < indices.size(); k += 3) {
                        const Vec3& corner = meshed.vertices[indices[k]].position;
                        const Vec3 u = meshed.vertices[indices[k + 1]].position - corner,
                                   v = meshed.vertices[indices[k + 2]].position - corner, twice = glm::cross(u, v);
                        if (has_area(twice))
                            visit(corner, u, v, glm::normalize(twice), glm::length(twice) / 2 / area_each);
                    }
                }
            }
        };
        for (const NodeRef target : targets) map.for_each_within(target, visit_node);
    };
    const auto may_accept = [&](const Vec3& corner, const Vec3& u, const Vec3& v, const Vec3& normal) {
        return mask.accepts(corner, normal) || mask.accepts(corner + u, normal) || mask.accepts(corner + v, normal);
    };
    double wanted = 0;
    for_each_triangle([&](const Vec3& corner, const Vec3& u, const Vec3& v, const Vec3& normal, double share) {
        wanted += may_accept(corner, u, v, normal) ? share : 0;
    });
    if (!(wanted + static_cast<double>(size()) <= most_placements))
        return Error{"That would make more than the " + counted(most_placements, "model") +
                     " that a set holds. Lower the density, or raise the spacing."};

    for_each_triangle([&](const Vec3& corner, const Vec3& u, const Vec3& v, const Vec3& normal, double share) {
        if (!may_accept(corner, u, v, normal)) return;
        for (auto left = static_cast<size_t>(share + random()); left > 0; --left) {
            for (int attempt = 0; attempt < tries_each; ++attempt) {
                Vec2 at{random(), random()};
                if (at.x + at.y > 1) at = 1.0 - at;
                const Vec3 point = corner + u * at.x + v * at.y;
                if (!mask.accepts(point, normal) || try_adding(point, normal)) break;
            }
        }
    });
    return {};
}

std::optional<Hit> Scatterer::ground_near(const Vec3& foot, const Vec3& up, double reach) {
    std::optional<Hit> best;
    Vec3 from = foot + up * reach;
    // Down through roofs and upper floors, to the first ground below the foot.
    while (const std::optional<Hit> hit = document_.picker().nearest({from, -up}, ground_)) {
        if (!best || glm::distance(hit->point, foot) < glm::distance(best->point, foot)) best = hit;
        const Vec3 next = hit->point - up * 0.01;
        if (glm::dot(next - foot, up) <= 0 || !(glm::dot(from - next, up) > 0)) break;
        from = next;
    }
    return best;
}

size_t Scatterer::drop(bool afresh) {
    const Box bounds = document_.scene().index().bounds();
    size_t stranded = 0;
    for (size_t index = 0; index < size(); ++index) {
        const Placement old = scatter_.placements[index];
        const std::optional<size_t> item = item_of(scatter_, old);
        if (!item) continue;
        const ScatterItem& rules = scatter_.items[*item];
        const Vec3 own_up = rotation_from_angles(old.angles)[up_axis], foot = old.position + own_up * rules.sink;
        // What grows on a wall or hangs from a ceiling goes back onto that.
        const bool clings = own_up.y < 0.3 && rules.align > 0;
        const std::optional<Hit> ground =
            ground_near(foot, clings ? own_up : unit_axis(up_axis),
                        glm::distance(foot, bounds.center()) + glm::length(bounds.size()));
        stranded += !ground;
        if (!ground || (!afresh && glm::distance(ground->point, foot) < 0.1)) continue;
        Placement& placement = scatter_.placements.edit(index);
        if (afresh) {
            placement = stand(*item, ground->point, ground->normal, rules.random_yaw ? random(-180, 180) : 0);
        } else if (rules.align > 0 && !clings) {
            placement = stand(*item, ground->point, ground->normal, old.angles.y);
            placement.scale = old.scale;
        } else {
            placement.position = rounded(old.position + ground->point - foot, 100);
        }
        changed_ = true;
    }
    index_all();
    return stranded;
}

void Scatterer::remove_item(size_t item) {
    for (auto index = static_cast<uint32_t>(size()); index-- > 0;) {
        const std::optional<size_t> own = item_of(scatter_, scatter_.placements[index]);
        if (own == item) remove(index);
        if (own > item) --scatter_.placements.edit(index).item;
    }
    total_weight_ -= weight_of(scatter_.items[item]);
    scatter_.items.erase(scatter_.items.begin() + static_cast<ptrdiff_t>(item));
    next_item_ = draw_item();
    changed_ = true;
}

Step Scatterer::step(std::string label) const {
    Step step{std::move(label)};
    if (!changed_) return step;
    Node node = *original_;
    node.content = scatter_;
    step.edit.changes.push_back({set_, seal(std::move(node))});
    return step;
}

}  // namespace trowel
