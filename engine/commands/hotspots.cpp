#include "engine/commands/hotspots.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/mapping.h"
#include "engine/commands/materials.h"
#include "engine/core/text.h"
#include "engine/map/keys.h"
#include "engine/texturing/trims.h"

namespace trowel {
namespace {

constexpr std::string_view seed_key = "trowel_hotspot_seed";
constexpr std::string_view auto_prop = "trowel_hotspot", auto_value = "auto";
constexpr double largest_seed = 1e15;

Result<HotspotSheet> read_sheet(const Document& document, Name name) {
    const Material material = document.catalog().describe(name);
    const Result<HotspotFile> file = HotspotFile::of(material);
    if (!file) return file.error();
    return sheet_of(*file, name, material, document.map().header());
}

double stored_seed(const Map& map) {
    return std::clamp(key_number(map.header().properties, seed_key, 0), -largest_seed, largest_seed);
}

uint64_t seed_of(double map_seed, NodeId node, uint32_t face) {
    return mixed_seed(mixed_seed(std::llround(map_seed), node), face);
}

bool is_auto(const Face& face) {
    return face.extras && property(face.extras->props, auto_prop) == auto_value;
}

const Face& face_at(const Map& map, FaceRef ref) {
    return map.node(ref.node).polygons()->faces[ref.face];
}

/// The selected faces that can be fitted, with their materials' sheets.
struct Fittable {
    std::vector<FaceRef> faces;
    std::unordered_map<Name, HotspotSheet> sheets;
    std::string remark;

    static Result<Fittable> among_selected(const Document& document, bool alternates) {
        const Map& map = document.map();
        const std::vector<FaceRef> all = affected_faces(map, document.selection());
        if (all.empty()) return Error{"Nothing in the selection has faces."};
        Fittable found;
        std::string reason;
        for (const FaceRef& ref : all) {
            const Name material = face_at(map, ref).material;
            auto sheet = found.sheets.find(material);
            if (sheet == found.sheets.end()) {
                Result<HotspotSheet> read = read_sheet(document, material);
                if (!read) return read.error();
                sheet = found.sheets.emplace(material, std::move(*read)).first;
            }
            if (sheet->second.offers(alternates) && follows_own_projection(map, ref.node, material)) {
                found.faces.push_back(ref);
            } else if (reason.empty()) {
                reason = sheet->second.offers(alternates)
                             ? fmt::format("The map projects \"{}\" from the world.", material.str())
                             : fmt::format("\"{}\" has no {}hotspots. Draw some in the UV editor.", material.str(),
                                           alternates ? "alternate " : "");
            }
        }
        if (found.faces.empty()) return Error{reason};
        if (!reason.empty())
            found.remark = fmt::format("Passed over {}. {}", counted(all.size() - found.faces.size(), "face"), reason);
        return found;
    }

    bool is_fitted(const Map& map, FaceRef ref, bool alternates) const {
        const Polygons& shape = *map.node(ref.node).polygons();
        const HotspotSheet& sheet = sheets.at(shape.faces[ref.face].material);
        const std::optional<size_t> index = sheet.under({shape, shape.faces[ref.face]});
        return index && sheet.hotspots()[*index].alternate == alternates;
    }
};

/// `seed` is stored in the map.
Status fit_hotspots(Document& document, bool alternates, bool may_advance, std::optional<double> seed) {
    const Map& map = document.map();
    Result<Fittable> found = Fittable::among_selected(document, alternates);
    if (!found) return found.error();
    if (seed && !(std::abs(*seed) <= largest_seed && *seed == std::round(*seed)))
        return Error{"A seed is a whole number of up to 15 digits."};
    const double map_seed = seed.value_or(stored_seed(map));
    const bool advances = may_advance && !seed && std::ranges::all_of(found->faces, [&](FaceRef ref) {
                              return found->is_fitted(map, ref, alternates);
                          });
    Step step{"Fit Hotspots", replace_faces(map, found->faces, [&](size_t k) {
                  const auto [ref, index] = found->faces[k];
                  const Node& node = map.node(ref);
                  const TexturedFace on{*node.polygons(), node.polygons()->faces[index]};
                  const HotspotSheet& sheet = found->sheets.at(on.face.material);
                  const HotspotSheet::Choice choice{seed_of(map_seed, node.id, index), alternates};
                  return on.projected(advances ? sheet.next(on, choice) : sheet.best(on, choice));
              })};
    step.remark = found->remark;
    if (map_seed != stored_seed(map)) {
        auto header = std::make_shared<MapHeader>(map.header());
        header->properties[std::string(seed_key)] = short_number(map_seed, 0);
        step.edit.header = std::move(header);
    }
    return commit(document, std::move(step));
}

/// Goes by the first face, so that a menu need not look at them all.
bool selection_is_auto(const Document& document) {
    const std::vector<FaceRef> first = first_affected_faces(document.map(), document.selection(), 1);
    return !first.empty() && is_auto(face_at(document.map(), first[0]));
}

Status mark_auto(Document& document, bool on) {
    const std::vector<FaceRef> faces = affected_faces(document.map(), document.selection());
    if (faces.empty()) return Error{"Nothing in the selection has faces."};
    const auto only_marked =
        std::make_shared<const FaceExtras>(FaceExtras{.props = {{std::string(auto_prop), std::string(auto_value)}}});
    const auto mark = [&](const Polygons&, Face& face) {
        if (is_auto(face) == on) return;
        if (!face.extras) return void(face.extras = only_marked);
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        on ? void(extras->props[std::string(auto_prop)] = auto_value)
           : void(extras->props.erase(std::string(auto_prop)));
        face.extras = std::move(extras);
    };
    return commit(document, Step{"Refit Hotspots on Resize", change_faces(document.map(), faces, mark)});
}

template <class T>
std::optional<T> given(const Args& args, std::string_view name) {
    return args.contains(name) ? std::optional(args.get<T>(name)) : std::nullopt;
}

Status run_trim(Document& document, const Args& args) {
    const double number = args.get<double>("hotspot");
    if (!(number >= 1 && number <= HotspotFile::max_hotspots && number == std::round(number)))
        return Error{"Hotspots are numbered from 1."};
    const std::string material = given<std::string>(args, "material").value_or(document.options.material.str());
    return commit(document,
                  trim_step(document, Name(material), static_cast<size_t>(number) - 1, given<bool>(args, "crosswise")));
}

/// The face of `old` that `face` of `now` has come from. Moving a brush's corners may reorder its faces.
const Face& source_of(const Polygons& old, const Polygons& now, uint32_t face) {
    const Projection& uv = now.faces[face].uv;
    const auto is_unchanged = [&](const Face& other) {
        return other.uv == uv || std::ranges::equal(old.indices_of(other), now.indices_of(now.faces[face]));
    };
    if (face < old.faces.size() && is_unchanged(old.faces[face])) return old.faces[face];
    if (const auto same = std::ranges::find(old.faces, uv, &Face::uv); same != old.faces.end()) return *same;
    const Vec3 normal = now.area_normal(now.faces[face]);
    return *std::ranges::max_element(
        old.faces, {}, [&](const Face& other) { return glm::dot(TexturedFace{old, other}.normal(), normal); });
}

}  // namespace

HotspotSheet sheet_of(const HotspotFile& file, Name name, const Material& material, const MapHeader& header) {
    const Vec2 scale = glm::mix(material.uv_scale, Vec2(1), glm::equal(material.uv_scale, Vec2(0)));
    const Vec2 repeat = texture_size(header, name, material.texture_size) / scale;
    return {file.hotspots(), repeat, -material.uv_offset * repeat};
}

Result<Step> trim_step(const Document& document, Name material, size_t hotspot, std::optional<bool> crosswise) {
    const Result<HotspotSheet> sheet = read_sheet(document, material);
    if (!sheet) return sheet.error();
    if (hotspot >= sheet->hotspots().size())
        return Error{fmt::format("\"{}\" has {}.", material.str(), counted(sheet->hotspots().size(), "hotspot"))};
    const Map& map = document.map();
    const std::vector<FaceRef> refs = affected_faces(map, document.selection());
    if (refs.empty()) return Error{"Select the faces to trim first, with Shift+click."};
    std::vector<TexturedFace> faces;
    faces.reserve(refs.size());
    for (const FaceRef& ref : refs) {
        if (!follows_own_projection(map, ref.node, material))
            return Error{fmt::format("The map projects \"{}\" from the world.", material.str())};
        faces.push_back({*map.node(ref.node).polygons(), face_at(map, ref)});
    }
    const auto edit_for = [&](bool turned) {
        const std::vector<Projection> laid = lay_trim(faces, *sheet, hotspot, turned);
        return replace_faces(map, refs, [&](size_t k) {
            Face face = faces[k].projected(laid[k]);
            face.material = material;
            return face;
        });
    };
    Edit edit = edit_for(crosswise.value_or(false));
    return Step{"Apply Trim", edit.empty() && !crosswise ? edit_for(true) : std::move(edit)};
}

Step with_auto_hotspots(const Document& document, const Map& before, Step step) {
    std::unordered_map<Name, std::optional<HotspotSheet>> sheets;
    const auto sheet_for = [&](Name material) -> const std::optional<HotspotSheet>& {
        const auto [entry, is_new] = sheets.try_emplace(material);
        if (!is_new) return entry->second;
        Result<HotspotSheet> read = read_sheet(document, material);
        if (!read) step.remark = read.error().message;
        if (read && !read->hotspots().empty()) entry->second = std::move(*read);
        return entry->second;
    };
    for (Change& change : step.edit.changes) {
        const Polygons* shape = change.node ? change.node->polygons() : nullptr;
        if (!shape || std::ranges::none_of(shape->faces, is_auto)) continue;
        const Polygons* old = before.contains(change.ref) ? before.node(change.ref).polygons() : nullptr;
        const double map_seed = stored_seed(before);
        Node node = *change.node;
        for (uint32_t index = 0; index < shape->faces.size(); ++index) {
            const TexturedFace now{*shape, shape->faces[index]};
            if (!is_auto(now.face) || now.has_own_uvs()) continue;
            const TexturedFace was = old ? TexturedFace{*old, source_of(*old, *shape, index)} : now;
            const Vec2 growth = FaceRectangle::around(now).box.size() - FaceRectangle::around(was).box.size();
            const std::optional<HotspotSheet>& sheet = sheet_for(now.face.material);
            // A face that was aligned by hand stays so until its size changes.
            if (!sheet || (old && glm::length(growth) < weld_tolerance && !sheet->under(was))) continue;
            node.polygons()->faces[index].uv = sheet->refitted(was, now, seed_of(map_seed, node.id, index));
        }
        change.node = seal(std::move(node));
    }
    return step;
}

void add_hotspot_commands(CommandTable& table) {
    const auto fit = [](bool alternates) {
        return [alternates](Document& document, const Args& args) {
            return fit_hotspots(document, alternates, given<bool>(args, "next").value_or(true),
                                given<double>(args, "seed"));
        };
    };
    const std::vector<Param> fit_params{{"next", true, true}, {"seed", 0.0, true}};
    table.add({.id = "hotspot.fit",
               .label = "Fit Hotspots",
               .help = "Gives each face the hotspot of its material that is closest in shape, and the next time the "
                       "next best.",
               .menu = "Material/Hotspots",
               .keys = {"Alt+T"},
               .params = fit_params,
               .needs = Needs::selection,
               .run = fit(false)});
    table.add({.id = "hotspot.fit_alternate",
               .label = "Fit Alternate Hotspots",
               .help = "Fits each face to the hotspots that are marked as alternates.",
               .menu = "Material/Hotspots",
               .keys = {"Alt+Shift+T"},
               .params = fit_params,
               .needs = Needs::selection,
               .run = fit(true)});
    table.add({.id = "hotspot.shuffle",
               .label = "Shuffle Hotspots",
               .help = "Fits the best hotspots again with a new seed, which picks among equals, turns and mirrors.",
               .menu = "Material/Hotspots",
               .needs = Needs::selection,
               .run = [](Document& document, const Args&) {
                   const double next = std::fmod(std::round(stored_seed(document.map())) + 1, largest_seed);
                   return fit_hotspots(document, false, false, next);
               }});
    table.add({.id = "hotspot.auto",
               .label = "Refit Hotspots on Resize",
               .help = "Marks the faces to be fitted to a hotspot again whenever they are resized.",
               .menu = "Material/Hotspots",
               .params = {{"on", true, true}},
               .needs = Needs::selection,
               .checked = selection_is_auto,
               .run = [](Document& document, const Args& args) {
                   return mark_auto(document, given<bool>(args, "on").value_or(!selection_is_auto(document)));
               }});
    table.add({.id = "hotspot.trim",
               .label = "Apply Trim by Number",
               .help = "Fits one strip of the current material across the faces, tiling along them and on from one "
                       "to the next.",
               .menu = "Material/Hotspots",
               .starts_section = true,
               .params = {{"hotspot", 1.0}, {"material", std::string(), true}, {"crosswise", false, true}},
               .needs = Needs::selection,
               .run = run_trim});
    add_mapping_commands(table);
}

}  // namespace trowel
