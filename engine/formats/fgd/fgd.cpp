#include "engine/formats/fgd/fgd.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/text.h"
#include "engine/formats/fgd/parser.h"

namespace trowel {
namespace {

using fgd::Definition;

constexpr uintmax_t max_mebibytes = 32;
/// Of includes, and of base classes.
constexpr int max_depth = 32;
/// Keys, inputs and outputs of a class, and values of a key, each.
constexpr size_t max_members = 2000;

/// Each of `later` takes the place of the member of its name, or goes last.
template <class Member, class Replace>
void merge(std::vector<Member>& members, const std::vector<Member>& later, std::string Member::* name,
           const Replace& replace) {
    for (const Member& member : later) {
        const auto same = std::ranges::find(members, member.*name, name);
        if (same != members.end()) {
            replace(*same, member);
        } else if (members.size() < max_members) {
            members.push_back(member);
        }
    }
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
        const Result<std::string> text = read_text_file(file, max_mebibytes);
        if (!text) return result_.notes.push_back({Note::Kind::unreadable, text.error().message});
        Findings findings(*text);
        const auto include = [&](std::string_view name, Place where) {
            const Path found = find_in_any_case(file.parent_path(), as_utf8(name));
            if (!found.empty() && depth < max_depth) return read(found, depth + 1);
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

    void add_note(Note::Kind kind, const Path& file, std::string_view text) {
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
            const std::optional<size_t> base = base_named(name, index);
            if (base && entries_[*base].state != Entry::under_way && depth < max_depth) {
                lay_over(result, resolved(*base, depth + 1));
                continue;
            }
            add_note(Note::Kind::missing, entry.file,
                     fmt::format("the base class {} of {} {}", name, written.name,
                                 base ? "leads in a circle or too deep" : "is not defined"));
        }
        lay_over(result, written);
        entry.state = Entry::done;
        return written = std::move(result);
    }

    Fgd result_;
    std::set<Path> seen_;
    std::vector<Entry> entries_;
    std::map<std::string, std::vector<size_t>> by_name_;
};

}  // namespace

Fgd load_fgd(std::span<const Path> files) {
    Loader loader;
    for (const Path& file : files) loader.read(file, 0);
    return loader.finish_all();
}

Result<Fgd> load_one_fgd(const Path& file) {
    Fgd fgd = load_fgd({&file, 1});
    if (!fgd.classes.empty()) return fgd;
    return Error{fgd.notes.empty() ? file.string() + ": it defines no point or brush classes" : fgd.notes[0].text};
}

}  // namespace trowel
