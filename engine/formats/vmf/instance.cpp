#include "engine/formats/vmf/instance.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/quake_space.h"

namespace trowel::vmf {
namespace {

/// Nested instances can pass a value on doubled, over and over.
constexpr size_t longest_value = 1 << 16;

Vec3 turned(const Vec3& angles, const Transform& transform) {
    return angles_from_rotation(transform.linear * rotation_from_angles(angles));
}

/// Positions and directions in keys are still in the file's axes.
void transform_entity(Entity& entity, bool has_brushes, const Transform& transform) {
    Properties& keys = entity.properties;
    if (const std::optional<Vec3> origin = vector_of(keys, "origin"))
        keys["origin"] = vector_key(to_z_up(tidy(transform(from_z_up(*origin)))));
    if (!has_brushes) entity.origin = tidy(transform(entity.origin));
    if (transform.only_moves()) return;
    if (const std::optional<Vec3> direction = vector_of(keys, "movedir"))
        keys["movedir"] = vector_key(turned(*direction, transform));
    if (has_brushes) return;
    entity.angles = turned(effective_angles(entity), transform);
    if (keys.erase("angles") + keys.erase("angle") + keys.erase("mangle") > 0)
        keys["angles"] = vector_key(key_angles(entity.angles));
    if (keys.contains("pitch") && entity.classname.str().starts_with("light"))
        keys["pitch"] = short_number(entity.angles.x, 6);
}

/// Only a game's FGD says which keys hold names. So besides the usual keys, any whose value names an entity of the
/// instance is taken to.
void rename(Entity& entity, const std::set<std::string>& names, const Fixup& fixup) {
    constexpr std::string_view usual[] = {"targetname", "target", "parentname", "filtername", "damagefilter"};
    for (auto& [key, value] : entity.properties) {
        const std::string folded = fold_case(key);
        const bool is_prose = folded == "message" || parse_number(value);
        if (std::ranges::count(usual, folded) > 0 || (!is_prose && names.contains(fold_case(value))))
            value = fixup(value);
    }
    for (Output& output : entity.outputs) {
        output.target = fixup(output.target);
        if (!parse_number(output.parameter) && names.contains(fold_case(output.parameter)))
            output.parameter = fixup(output.parameter);
    }
}

}  // namespace

void add_parameter(Parameters& parameters, std::string_view text) {
    const std::string name(text.substr(0, text.find(' ')));
    if (!name.starts_with('$') || std::ranges::count(parameters, name, &Parameters::value_type::first) > 0) return;
    if (parameters.size() == limits::vmf_parameters)
        throw PastLimit{counted(limits::vmf_parameters, "parameter") + " for an instance"};
    const auto is_shorter = [&](const auto& other) { return other.first.size() < name.size(); };
    parameters.emplace(std::ranges::find_if(parameters, is_shorter), name, trim(text.substr(name.size())));
}

std::string with_parameters(std::string text, const Parameters& parameters) {
    for (size_t at = text.find('$'); at != std::string::npos && text.size() < longest_value; at = text.find('$', at)) {
        const auto found = std::ranges::find_if(parameters, [&](const auto& parameter) {
            return fold_case(text.substr(at, parameter.first.size())) == fold_case(parameter.first);
        });
        if (found != parameters.end()) text.replace(at, found->first.size(), found->second);
        at += found != parameters.end() ? found->second.size() : 1;
    }
    return text;
}

std::string Fixup::operator()(std::string_view inner) const {
    if (inner.empty() || inner[0] == '@' || inner[0] == '!' || style == "2") return std::string(inner);
    return style == "1" ? std::string(inner) + "-" + name : name + "-" + std::string(inner);
}

std::optional<std::pair<std::string, std::string>> inner_signal(std::string_view signal) {
    constexpr std::string_view prefix = "instance:";
    const size_t gap = signal.find(';');
    if (!is_word(signal.substr(0, prefix.size()), prefix) || gap == std::string_view::npos) return std::nullopt;
    return {{std::string(signal.substr(prefix.size(), gap - prefix.size())), std::string(signal.substr(gap + 1))}};
}

void place_instance(const Map& content, const Transform& transform, const Fixup& fixup, std::span<const Output> outputs,
                    MapDraft& draft, MapDraft::Slot group) {
    std::set<std::string> names;
    content.for_each_below(root, [&](NodeRef ref) {
        if (const auto* entity = content.node(ref).as<Entity>())
            names.insert(fold_case(property(entity->properties, "targetname")));
    });
    std::map<std::string, std::vector<Output>> given;
    for (const Output& output : outputs)
        if (const auto inner = inner_signal(output.output))
            given[fold_case(inner->first)].emplace_back(output).output = inner->second;
    std::vector<MapDraft::Slot> slots(content.next_ref(), group);
    content.for_each_below(root, [&](NodeRef ref) {
        if (content.kind(ref) == NodeKind::layer) return;
        Node node = content.node(ref);
        if (auto* entity = std::get_if<Entity>(&node.content)) {
            const std::string own_name = fold_case(property(entity->properties, "targetname"));
            transform_entity(*entity, content.has_children(ref), transform);
            rename(*entity, names, fixup);
            if (const auto more = given.find(own_name); more != given.end())
                entity->outputs.insert(entity->outputs.end(), more->second.begin(), more->second.end());
        } else {
            node = transformed(std::move(node), transform, Alignment::locked);
        }
        slots[ref] = draft.add(std::move(node), slots[content.parent(ref)]);
    });
}

}  // namespace trowel::vmf
