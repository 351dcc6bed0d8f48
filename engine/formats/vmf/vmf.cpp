#include "engine/formats/vmf/vmf.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/import/linked_copies.h"
#include "engine/formats/import/quake_space.h"
#include "engine/formats/vmf/instance.h"
#include "engine/formats/vmf/solid.h"

namespace trowel {
namespace {

using namespace vmf;
using Slot = MapDraft::Slot;
using Kind = Note::Kind;

/// What a level and the files of its instances share.
struct Instances {
    std::vector<Path> chain;  ///< The files being read, the level first.
    std::map<std::pair<Path, Parameters>, Result<Imported>> files;
    std::map<std::pair<Path, std::string>, Path> found;  ///< By the file that names it, and that name.
    size_t nodes = 0, faces = 0, text = 0, unnamed = 0;
    Notes notes;
    std::set<std::string> noted;

    void count_text(size_t bytes) {
        text += bytes;
        if (text > limits::vmf_instance_mebibytes << 20)
            throw PastLimit{mebibytes(limits::vmf_instance_mebibytes) + " of text from instances"};
    }
    void count_copy(const Map& content) {
        nodes += content.node_count();
        if (nodes > limits::instanced_nodes)
            throw PastLimit{counted(limits::instanced_nodes, "node") + " from instances"};
        content.for_each_below(root, [&](NodeRef ref) { faces += weight_in_faces(content.node(ref)); });
        if (faces > limits::instanced_faces)
            throw PastLimit{counted(limits::instanced_faces, "face") + " from instances"};
    }
};

/// An `editor` block.
struct Membership {
    std::string_view group;
    std::vector<std::string_view> visgroups;
    bool hidden = false;
};

struct PendingEntity {
    Place where;
    Properties keys;
    std::vector<Output> outputs;
    Membership membership;
    Slot slot = MapDraft::default_layer;
    bool has_solids = false;

    bool is(std::string_view classname) const { return is_word(property(keys, "classname"), classname); }
};

struct PendingSolid {
    Entry block;
    Slot entity = MapDraft::default_layer;  ///< Which stands for the world.
    bool hidden = false;
};

/// "target,Input,parameter,delay,times", in which further commas belong to the parameter.
std::optional<Output> output_from(std::string name, std::string_view text) {
    const char separator = text.find('\x1B') != std::string_view::npos ? '\x1B' : ',';
    if (std::ranges::count(text, separator) < 4) return std::nullopt;
    const size_t first = text.find(separator), second = text.find(separator, first + 1);
    const size_t last = text.rfind(separator), third = text.rfind(separator, last - 1);
    const auto between = [&](size_t from, size_t to) { return std::string(text.substr(from + 1, to - from - 1)); };
    return Output{std::move(name),
                  std::string(text.substr(0, first)),
                  between(first, second),
                  between(second, third),
                  parse_number(between(third, last)).value_or(0),
                  static_cast<int32_t>(std::clamp(parse_number(text.substr(last + 1)).value_or(-1), -1.0, 1e9))};
}

/// A Source light points down at a pitch of -90, in `pitch` or else in `angles`, and everything else at 90.
void turn_light(Properties& keys, Findings& findings) {
    const std::string_view classname = property(keys, "classname");
    if (classname != "light_spot" && classname != "light_environment") return;
    Vec3 angles = vector_of(keys, "angles").value_or(Vec3(0));
    const double stated = parse_number(property(keys, "pitch")).value_or(0), pitch = stated != 0 ? stated : angles.x;
    if (std::exchange(angles.x, -pitch) == -pitch) return;
    keys["angles"] = vector_key(angles);
    findings.count(Kind::converted, "light's pitch went into its angles, so that it points as it did",
                   "lights' pitches went into their angles, so that they point as they did");
}

/// Blocks that hold nothing of the level. Those of Hammer++ end in `_plus`.
bool is_editor_state(std::string_view key) {
    constexpr std::string_view known[] = {"versioninfo", "viewsettings", "cameras", "quickhide"};
    return key.ends_with("_plus") ||
           std::ranges::any_of(known, [&](std::string_view one) { return is_word(key, one); });
}

Path find_instance_file(std::string name, const std::vector<Path>& chain) {
    if (extension_of(name) != ".vmf") name += ".vmf";
    for (const Path& start : {chain.back(), chain.front()}) {
        for (Path folder = start; folder.has_relative_path();) {
            folder = folder.parent_path();
            if (Path found = find_in_any_case(folder, name); !found.empty()) return found;
        }
        if (chain.size() == 1) break;
    }
    return {};
}

class VmfReader {
public:
    VmfReader(std::string_view text, Instances& instances, Parameters parameters)
        : text_(text), findings_(text), instances_(instances), parameters_(std::move(parameters)) {}

    Result<Imported> read() {
        read_objects(text_, false, 0);
        if (!has_world_ && entities_.empty()) return Error{"this is not a .vmf: it has no world and no entities"};
        for (const auto& [id, group] : groups_)
            draft_.fill(
                group.slot,
                {.content = Group{.name = fmt::format("Group {}", as_utf8(id))}, .hidden = group.membership.hidden},
                parent_of(group.membership));
        add_solids();
        add_entities();
        header_.properties["classname"] = "worldspawn";
        Map map = draft_.finish(std::move(header_), findings_);
        if (instances_.chain.size() == 1) settle_linked_copies(map, findings_);
        return Imported{std::move(map), "VMF", findings_.finish()};
    }

private:
    void read_objects(std::string_view text, bool hidden, int depth) {
        for (Entries entry(text, findings_); entry.next();) {
            if (!entry->is_whole && depth == 0)
                findings_.add(
                    Kind::unreadable, entry->key,
                    "the file is cut short, or a closing brace is missing, within this " + excerpt(entry->key));
            if (entry->is_block_of("visgroups")) {
                read_visgroups(entry->value, "", 0);
            } else if (entry->is_block_of("world")) {
                PendingEntity world;
                read_entity(entry->value, world, false, 0);
                header_.properties.merge(world.keys);
                has_world_ = true;
            } else if (entry->is_block_of("entity")) {
                PendingEntity entity{.where = entry->key, .slot = draft_.reserve()};
                read_entity(entry->value, entity, false, 0);
                entity.membership.hidden |= hidden;
                entities_.push_back(std::move(entity));
            } else if (entry->is_block_of("hidden") && depth < limits::vmf_depth) {
                read_objects(entry->value, true, depth + 1);
            } else if (entry->is_block_of("cordon") || entry->is_block_of("cordons")) {
                read_cordon(entry->value, 0);
            } else if (!is_editor_state(entry->key)) {
                findings_.add(Kind::skipped, entry->key, "skipped the block " + excerpt(entry->key));
            }
        }
    }

    void read_visgroups(std::string_view text, const std::string& above, int depth) {
        std::string name = "Visgroup";
        std::string_view id;
        std::array<double, 3> rgb = {126, 103, 230};
        std::vector<std::string_view> inner;
        for (Entries entry(text, findings_); entry.next();) {
            if (entry->is_key("name")) name = as_utf8(entry->value);
            if (entry->is_key("visgroupid")) id = entry->value;
            if (entry->is_key("color")) read_numbers(entry->value, rgb);
            if (entry->is_block_of("visgroup") && depth < limits::vmf_depth) inner.push_back(entry->value);
        }
        if (!id.empty()) {
            layers_[id] = draft_.add({.content = Layer{above + name, layer_color({rgb[0], rgb[1], rgb[2]})}});
            findings_.count(Kind::converted, "visgroup became a layer", "visgroups became layers");
        }
        constexpr size_t longest_prefix = 1024;  // Each inner name repeats it.
        const std::string prefix =
            id.empty() || above.size() + name.size() > longest_prefix ? above : above + name + "/";
        for (const std::string_view block : inner) read_visgroups(block, prefix, depth + 1);
    }

    /// Later games have a list of cordons, each a list of boxes. Trowel has one box, which takes in them all.
    void read_cordon(std::string_view text, int depth) {
        for (Entries entry(text, findings_); entry.next();) {
            std::array<double, 3> corner{};
            if (entry->is_block && depth < 2) read_cordon(entry->value, depth + 1);
            if (entry->is_key("active") && depth == 0) header_.cordon_enabled = entry->value == "1";
            if ((!entry->is_key("mins") && !entry->is_key("maxs")) || !read_numbers(entry->value, corner)) continue;
            if (!header_.cordon) header_.cordon.emplace();
            header_.cordon->add(from_z_up(corner.data()));
        }
    }

    Membership read_membership(std::string_view text) {
        Membership membership;
        for (Entries entry(text, findings_); entry.next();) {
            if (entry->is_key("groupid")) membership.group = entry->value;
            if (entry->is_key("visgroupid")) membership.visgroups.push_back(entry->value);
            if (entry->is_key("visgroupshown")) membership.hidden = entry->value == "0";
        }
        return membership;
    }

    void read_group(std::string_view text) {
        std::string_view id;
        PendingEntity group{.slot = draft_.reserve()};
        for (Entries entry(text, findings_); entry.next();) {
            if (entry->is_key("id")) id = entry->value;
            if (entry->is_block_of("editor")) group.membership = read_membership(entry->value);
        }
        groups_.emplace(id, std::move(group));
    }

    void read_entity(std::string_view text, PendingEntity& entity, bool hidden, int depth) {
        for (Entries entry(text, findings_); entry.next();) {
            if (!entry->is_block) {
                std::string key = as_utf8(entry->key);
                for (const char* known : {"classname", "origin", "angles", "targetname", "pitch", "file"})
                    if (is_word(key, known)) key = known;
                set_key(entity.keys, std::move(key), as_utf8(entry->value), entry->key, findings_);
            } else if (entry->is_block_of("solid")) {
                check_imported_nodes(solids_.size());
                solids_.push_back({*entry, entity.slot, hidden});
                entity.has_solids = true;
            } else if (entry->is_block_of("hidden") && depth < limits::vmf_depth) {
                read_entity(entry->value, entity, true, depth + 1);
            } else if (entry->is_block_of("group")) {
                read_group(entry->value);
            } else if (entry->is_block_of("editor")) {
                entity.membership = read_membership(entry->value);
            } else if (entry->is_block_of("connections")) {
                read_connections(entry->value, entity.outputs);
            } else {
                findings_.add(Kind::skipped, entry->key, "skipped the block " + excerpt(entry->key));
            }
        }
    }

    std::string filled(std::string text) {
        text = with_parameters(std::move(text), parameters_);
        if (!parameters_.empty()) instances_.count_text(text.size());
        return text;
    }

    void read_connections(std::string_view text, std::vector<Output>& outputs) {
        for (Entries entry(text, findings_); entry.next();) {
            if (auto output = output_from(as_utf8(entry->key), filled(as_utf8(entry->value)))) {
                outputs.push_back(std::move(*output));
            } else {
                findings_.add(Kind::unreadable, entry->key,
                              fmt::format("skipped a connection: {} should have five parts", excerpt(entry->value)));
            }
        }
    }

    /// Visgroups are tags, and layers are not: an object gets the layer of its outermost group, or its own first one.
    Slot parent_of(const Membership& membership) {
        const Membership* outermost = &membership;
        for (int depth = 0; depth < max_node_depth && groups_.contains(outermost->group); ++depth)
            outermost = &groups_.at(outermost->group).membership;
        const std::string_view layer = outermost->visgroups.empty() ? "" : outermost->visgroups[0];
        findings_.count(Kind::converted, "object is in a further visgroup, but can have only one layer",
                        "objects are in further visgroups, but can have only one layer",
                        std::ranges::count(membership.visgroups, layer) < std::ssize(membership.visgroups));
        if (const auto group = groups_.find(membership.group); group != groups_.end()) return group->second.slot;
        return layers_.contains(layer) ? layers_.at(layer) : MapDraft::default_layer;
    }

    void note_hidden(bool hidden) {
        findings_.count(Kind::converted, "hidden object stays hidden, but Trowel builds it",
                        "hidden objects stay hidden, but Trowel builds them", hidden);
    }

    void add_solids() {
        SideIds named_sides;
        for (const PendingEntity& entity : entities_)
            for (const std::string_view id : split(property(entity.keys, "sides"), " ")) named_sides.emplace(id);
        const Slot first = draft_.reserve(solids_.size());
        std::vector<std::vector<std::pair<Node, Slot>>> meshes(solids_.size());
        parallel_for(solids_.size(), 32, [&](size_t at) {
            const PendingSolid& pending = solids_[at];
            Solid solid = read_solid(pending.block, named_sides, findings_);
            const Membership membership = read_membership(solid.editor);
            const bool in_world = pending.entity == MapDraft::default_layer;
            // An entity's solids say that they are not shown when it is the entity that is hidden.
            const bool hidden = pending.hidden || (in_world && membership.hidden);
            const Slot parent = in_world ? parent_of(membership) : pending.entity;
            note_hidden(hidden);
            if (solid.brush)
                draft_.fill(first + at, {.content = Brush{std::move(*solid.brush)}, .hidden = hidden}, parent);
            for (Mesh& mesh : solid.meshes)
                meshes[at].emplace_back(Node{.content = std::move(mesh), .hidden = hidden}, parent);
        });
        for (auto& of_solid : meshes)
            for (auto& [node, parent] : of_solid) draft_.add(std::move(node), parent);
    }

    /// Fills in this file's parameters, and leads connections that go through an instance to the entity inside.
    void resolve_names() {
        for (const PendingEntity& entity : entities_) {
            for (const auto& [key, value] : entity.keys) {
                // "$name type default"
                const size_t type = value.find(' '), fallback = value.find(' ', type + 1);
                if (entity.is("func_instance_parms") && key.starts_with("parm") && fallback != std::string::npos)
                    add_parameter(parameters_, value.substr(0, type) + value.substr(fallback));
            }
        }
        std::map<std::string, Fixup> fixups;
        for (PendingEntity& entity : entities_) {
            for (auto& [key, value] : entity.keys) {
                // The name that a `replace` key starts with is the inner file's.
                const size_t start = key.starts_with("replace") ? std::min(value.find(' '), value.size()) : 0;
                if (instances_.chain.size() > 1) value = value.substr(0, start) + filled(value.substr(start));
            }
            if (entity.is("func_instance") && !property(entity.keys, "targetname").empty())
                fixups[fold_case(entity.keys["targetname"])] = fixup_of(entity);
        }
        for (PendingEntity& entity : entities_) {
            for (Output& output : entity.outputs) {
                const auto inner = inner_signal(output.input);
                const auto fixup = fixups.find(fold_case(output.target));
                if (!inner || fixup == fixups.end()) continue;
                output.target = fixup->second(inner->first);
                output.input = inner->second;
            }
        }
    }

    Fixup fixup_of(const PendingEntity& entity) {
        const std::string name(property(entity.keys, "targetname"));
        return {name.empty() ? fmt::format("instance{}", ++instances_.unnamed) : name,
                std::string(property(entity.keys, "fixup_style"))};
    }

    void add_entities() {
        resolve_names();
        for (PendingEntity& entity : entities_) {
            if (entity.is("func_instance_parms") && instances_.chain.size() > 1) continue;
            const Slot parent = parent_of(entity.membership);
            note_hidden(entity.membership.hidden);
            if (entity.is("func_instance") && add_instance(entity, parent)) continue;
            turn_light(entity.keys, findings_);
            Entity content = entity_from_keys(std::move(entity.keys), entity.has_solids, entity.where, findings_);
            content.outputs = std::move(entity.outputs);
            draft_.fill(entity.slot, {.content = std::move(content), .hidden = entity.membership.hidden}, parent);
        }
    }

    /// Each file is read once for each set of parameters.
    const Result<Imported>& read_instance_file(const Path& file, const Parameters& parameters) {
        if (const auto known = instances_.files.find({file, parameters}); known != instances_.files.end())
            return known->second;
        instances_.chain.push_back(file);
        const Result<std::string> text = read_text_file(file, limits::vmf_instance_mebibytes);
        if (text) instances_.count_text(text->size());
        Result<Imported> content = text ? VmfReader(*text, instances_, parameters).read() : text.error();
        instances_.chain.pop_back();
        for (const Note& note : content ? content->notes : Notes()) {
            const Note named{note.kind, fmt::format("in {}: {}", as_utf8(file.filename().string()), note.text)};
            if (instances_.notes.size() < limits::listed_notes && instances_.noted.insert(named.text).second)
                instances_.notes.push_back(named);
        }
        return instances_.files.emplace(std::pair(file, parameters), std::move(content)).first->second;
    }

    /// Returns false if the entity has to stay, as a marker.
    bool add_instance(const PendingEntity& entity, Slot parent) {
        const std::string name(property(entity.keys, "file"));
        const auto refuse = [&](Kind kind, std::string_view why) {
            findings_.add(kind, entity.where,
                          fmt::format("the instance \"{}\" {}, so a marker stands for it", name, why));
            return false;
        };
        const auto [known, is_new] = instances_.found.try_emplace({instances_.chain.back(), name});
        if (std::max(instances_.found.size(), instances_.files.size()) > limits::vmf_instance_forms)
            throw PastLimit{counted(limits::vmf_instance_forms, "different instance")};
        const Path& file = is_new ? known->second = find_instance_file(name, instances_.chain) : known->second;
        if (file.empty()) return refuse(Kind::missing, "was not found");
        if (std::ranges::count(instances_.chain, file) > 0) return refuse(Kind::unreadable, "contains itself");
        if (instances_.chain.size() > limits::instance_depth)
            return refuse(Kind::skipped, fmt::format("is more than {} instances deep", limits::instance_depth));

        Parameters parameters;
        for (const auto& [key, value] : entity.keys)
            if (key.starts_with("replace")) add_parameter(parameters, value);
        const Result<Imported>& content = read_instance_file(file, parameters);
        if (!content) return refuse(Kind::unreadable, fmt::format("cannot be read ({})", content.error().message));
        instances_.count_copy(content->map);

        const Transform transform{rotation_from_angles(vector_of(entity.keys, "angles").value_or(Vec3(0))),
                                  from_z_up(vector_of(entity.keys, "origin").value_or(Vec3(0)))};
        Group group{std::string(property(entity.keys, "targetname")),
                    link_id_for(file.lexically_relative(instances_.chain.front()).generic_string())};
        if (group.name.empty()) group.name = as_utf8(file.stem().string());
        draft_.fill(entity.slot,
                    transformed({.content = std::move(group), .hidden = entity.membership.hidden}, transform,
                                Alignment::locked),
                    parent);
        place_instance(content->map, transform, fixup_of(entity), entity.outputs, draft_, entity.slot);
        findings_.count(Kind::converted, "instance became a group",
                        "instances became groups, linked where they are alike");
        return true;
    }

    std::string_view text_;
    Findings findings_;
    Instances& instances_;
    Parameters parameters_;
    bool has_world_ = false;
    MapHeader header_;
    MapDraft draft_;
    std::map<std::string_view, Slot> layers_;           ///< By visgroup id.
    std::map<std::string_view, PendingEntity> groups_;  ///< By id.
    std::vector<PendingEntity> entities_;
    std::vector<PendingSolid> solids_;
};

}  // namespace

Result<Imported> read_vmf(std::string_view text, const Path& file) {
    std::error_code ignored;
    Instances instances{.chain = {std::filesystem::absolute(file, ignored).lexically_normal()}};
    try {
        Result<Imported> level = VmfReader(text, instances, {}).read();
        if (level) level->notes.insert(level->notes.end(), instances.notes.begin(), instances.notes.end());
        return level;
    } catch (const PastLimit& limit) {
        return limit.error();
    }
}

}  // namespace trowel
