#include "engine/formats/fgd/fgd.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/fgd/parser.h"

namespace trowel {
namespace {

using fgd::Definition;

/// Each of `later` takes the place of the member of its name, or goes last.
template <class Member, class Replace>
void merge(std::vector<Member>& members, const std::vector<Member>& later, std::string Member::* name,
           const Replace& replace) {
    if (later.empty()) return;
    std::unordered_map<std::string, size_t> places;
    for (size_t k = 0; k < members.size(); ++k) places.emplace(members[k].*name, k);
    for (const Member& member : later) {
        const auto [place, is_new] = places.try_emplace(member.*name, members.size());
        is_new ? members.push_back(member) : replace(members[place->second], member);
    }
}

size_t bytes_in(const EntityClass& definition) {
    size_t bytes = sizeof definition + definition.model.size();
    for (const auto* signals : {&definition.inputs, &definition.outputs})
        for (const EntitySignal& signal : *signals)
            bytes += sizeof signal + signal.name.size() + signal.parameter_type.size() + signal.help.size();
    for (const EntityKey& key : definition.keys) {
        bytes += sizeof key + key.name.size() + key.label.size() + key.help.size() + key.fallback.size();
        for (const KeyChoice& choice : key.choices)
            bytes += sizeof choice + choice.value.size() + choice.label.size() + choice.help.size();
    }
    return bytes;
}

/// Whether any had to go.
bool drop_excess(EntityClass& definition) {
    bool dropped = false;
    const auto cut = [&](auto& members) {
        dropped |= members.size() > limits::fgd_members;
        members.resize(std::min(members.size(), limits::fgd_members));
    };
    cut(definition.inputs);
    cut(definition.outputs);
    cut(definition.keys);
    for (EntityKey& key : definition.keys) cut(key.choices);
    return dropped;
}

constexpr auto overwrite = [](auto& earlier, const auto& later) { earlier = later; };

void lay_over(Definition& result, const Definition& top) {
    EntityClass& to = result.own;
    if (top.has_color) to.color = top.own.color;
    if (top.has_box) to.box = top.own.box;
    if (!top.own.model.empty()) to.model = top.own.model;
    result.has_color |= top.has_color;
    result.has_box |= top.has_box;
    merge(to.inputs, top.own.inputs, &EntitySignal::name, overwrite);
    merge(to.outputs, top.own.outputs, &EntitySignal::name, overwrite);
    merge(to.keys, top.own.keys, &EntityKey::name, [](EntityKey& earlier, const EntityKey& later) {
        const bool adds_bits = earlier.type == EntityKey::Type::flags && later.type == earlier.type;
        adds_bits ? merge(earlier.choices, later.choices, &KeyChoice::value, overwrite) : overwrite(earlier, later);
    });
}

void finish(EntityClass& definition) {
    for (EntityKey& key : definition.keys) {
        if (key.type != EntityKey::Type::flags) continue;
        merge(key.choices, std::exchange(key.choices, {}), &KeyChoice::value, overwrite);
        const auto bit = [](const KeyChoice& choice) { return parse_number(choice.value).value_or(0); };
        std::ranges::stable_sort(key.choices, {}, bit);
        double sum = 0;
        for (const KeyChoice& choice : key.choices) sum += choice.on ? bit(choice) : 0;
        key.fallback = short_number(sum);
    }
}

class Loader {
public:
    void read(const Path& file, int depth) {
        std::error_code ignored;
        if (!seen_.insert(std::filesystem::weakly_canonical(file, ignored)).second) return;
        result_.files.push_back(file);
        const Result<std::string> text = read_text_file(file, limits::fgd_mebibytes);
        if (!text) return result_.notes.push_back({Note::Kind::unreadable, text.error().message});
        Findings findings(*text);
        const auto include = [&](std::string_view name, Place where) {
            const Path found = find_in_any_case(file.parent_path(), as_utf8(name));
            if (!found.empty() && depth < limits::fgd_depth) return read(found, depth + 1);
            findings.add(Note::Kind::missing, where,
                         fmt::format("the included {} {}", excerpt(name),
                                     found.empty() ? "was not found" : "is nested too deeply"));
        };
        fgd::parse(*text, findings, include, [&](Definition definition) {
            by_name_[fold_case(definition.name)].push_back(entries_.size());
            entries_.push_back({std::move(definition), file});
        });
        for (const Note& note : findings.finish()) add_note(note.kind, file, note.text);
    }

    Fgd finish_all() {
        for (size_t index = 0; index < entries_.size(); ++index) {
            const Definition& definition = resolved(index, 0);
            if (is_full())
                return {
                    .notes = {{Note::Kind::unreadable,
                               fmt::format("{}: its classes, with what they inherit, are past the limit of {}",
                                           entries_[index].file.string(), mebibytes(limits::fgd_inherited_mebibytes))}},
                    .files = result_.files};
            if (definition.own.form != EntityClass::Form::unstated)
                finish(result_.classes[definition.name] = definition.own);
        }
        return std::move(result_);
    }

private:
    struct Entry {
        Definition definition;
        Path file;
        enum { waiting, under_way, done } state = waiting;
    };

    bool is_full() const { return inherited_ > limits::fgd_inherited_mebibytes << 20; }

    void add_note(Note::Kind kind, const Path& file, std::string_view text) {
        if (result_.notes.size() > limits::listed_notes) return;
        result_.notes.push_back({kind, fmt::format("{}: {}", file.string(), text)});
    }

    /// The latest of that name before `index`, which lets a class extend an earlier one of its own name. Else the
    /// first.
    std::optional<size_t> base_named(const std::string& name, size_t index) const {
        const auto found = by_name_.find(fold_case(name));
        if (found == by_name_.end()) return std::nullopt;
        const auto after = std::ranges::lower_bound(found->second, index);
        return after == found->second.begin() ? *after : after[-1];
    }

    const Definition& resolved(size_t index, int depth) {
        Entry& entry = entries_[index];
        Definition& written = entry.definition;
        if (entry.state == Entry::done) return written;
        entry.state = Entry::under_way;
        Definition result{.name = written.name,
                          .own = {.form = written.own.form, .description = written.own.description}};
        for (const std::string& name : written.bases) {
            if (is_full()) break;
            const std::optional<size_t> base = base_named(name, index);
            if (base && entries_[*base].state != Entry::under_way && depth < limits::fgd_depth) {
                const Definition& inherited = resolved(*base, depth + 1);
                inherited_ += bytes_in(inherited.own) + result.own.keys.size() * sizeof(std::string);
                lay_over(result, inherited);
                continue;
            }
            add_note(Note::Kind::missing, entry.file,
                     fmt::format("the base class {:.80} of {:.80} {}", name, written.name,
                                 base ? "leads in a circle or too deep" : "is not defined"));
        }
        lay_over(result, written);
        if (drop_excess(result.own))
            add_note(Note::Kind::skipped, entry.file,
                     fmt::format("{:.80} has more than {} or values, and the rest are left out", written.name,
                                 counted(limits::fgd_members, "key")));
        entry.state = Entry::done;
        return written = std::move(result);
    }

    Fgd result_;
    size_t inherited_ = 0;  ///< Bytes.
    std::set<Path> seen_;
    std::vector<Entry> entries_;
    std::map<std::string, std::vector<size_t>> by_name_;
};

}  // namespace

Fgd load_fgd(std::span<const Path> files) {
    const Path* latest = files.data();
    try {
        Loader loader;
        for (const Path& file : files) loader.read(*(latest = &file), 0);
        return loader.finish_all();
    } catch (const std::bad_alloc&) {
        return {.notes = {{Note::Kind::unreadable, out_of_memory(latest->string()).message}}};
    }
}

Result<Fgd> load_one_fgd(const Path& file) {
    Fgd fgd = load_fgd({&file, 1});
    if (!fgd.classes.empty()) return fgd;
    return Error{fgd.notes.empty() ? file.string() + ": it defines no point or brush classes" : fgd.notes[0].text};
}

}  // namespace trowel
