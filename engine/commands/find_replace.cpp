#include "engine/commands/find_replace.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/organisation.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"
#include "engine/map/node_parts.h"

namespace trowel {
namespace {

class Finder {
public:
    explicit Finder(const TextQuery& query) : query_(query), wanted_(folded(query.text)) {}

    bool looks_in(TextField field) const { return query_.fields[static_cast<size_t>(field)]; }

    bool matches(std::string_view text) const {
        return query_.whole ? folded(text) == wanted_ : folded(text).find(wanted_) != std::string::npos;
    }
    /// A large map has few distinct materials and classes.
    bool matches(Name name) {
        const auto [entry, is_new] = known_.try_emplace(name);
        if (is_new) entry->second = matches(name.str());
        return entry->second;
    }

    std::string replaced(std::string_view text, const std::string& replacement) const {
        if (query_.whole) return replacement;
        std::string result;
        for (size_t start = 0; start < text.size();) {
            const size_t length = match_length(text.substr(start)),
                         step = length > 0 ? length : letter_length(text.substr(start));
            result += length > 0 ? replacement : text.substr(start, step);
            start += step;
        }
        return result;
    }

    /// Calls `visit(field, text, key)` for each match in `node`.
    void for_each_match(const Node& node,
                        const std::function<void(TextField, std::string_view, std::string_view)>& visit) {
        if (looks_in(TextField::name))
            if (const std::string name = own_name(node); !name.empty() && matches(name))
                visit(TextField::name, name, {});
        if (const auto* entity = node.as<Entity>()) {
            if (looks_in(TextField::classname) && matches(entity->classname))
                visit(TextField::classname, entity->classname.str(), {});
            for (const auto& [key, value] : entity->properties) {
                if (looks_in(TextField::key) && matches(key)) visit(TextField::key, value, key);
                if (looks_in(TextField::value) && matches(value)) visit(TextField::value, value, key);
            }
            for (const Output& output : entity->outputs)
                for (const auto part : output_texts)
                    if (looks_in(TextField::value) && matches(output.*part))
                        visit(TextField::value, output.*part, output.output);
        }
        if (!looks_in(TextField::material)) return;
        std::vector<Name> seen;
        for_each_material(node, [&](Name material) {
            if (!matches(material) || std::ranges::count(seen, material) > 0) return;
            seen.push_back(material);
            visit(TextField::material, material.str(), {});
        });
    }

    static constexpr std::array output_texts = {&Output::output, &Output::target, &Output::input, &Output::parameter};

private:
    std::string folded(std::string_view text) const { return query_.match_case ? std::string(text) : fold_case(text); }

    static size_t letter_length(std::string_view text) {
        size_t length = 1;
        while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
        return length;
    }

    /// How many bytes at the start of `text` match. Folding changes the length of some letters, so it has to try.
    size_t match_length(std::string_view text) const {
        for (size_t length = 0; length < text.size();) {
            length += letter_length(text.substr(length));
            const std::string start = folded(text.substr(0, length));
            if (start == wanted_) return length;
            // The last letter may yet be changed by an accent that follows it.
            if (start.size() > wanted_.size() + 4 || (length > 8 && start[0] != wanted_[0])) break;
        }
        return 0;
    }

    const TextQuery& query_;
    std::string wanted_;
    std::unordered_map<Name, bool> known_;
};

class Replacer {
public:
    Replacer(const TextQuery& query, const std::string& replacement) : finder(query), replacement_(replacement) {}

    Node replaced(Node node) {
        if (const std::string name = own_name(node); !name.empty()) {
            if (std::string next = name; change(TextField::name, next)) node = *renamed(std::move(node), next);
        }
        if (auto* entity = std::get_if<Entity>(&node.content)) replace_in(*entity);
        if (!finder.looks_in(TextField::material)) return node;
        rename_materials(node, [&](Name material) {
            if (!finder.matches(material)) return material;
            const auto [entry, is_new] = materials_.try_emplace(material, material);
            if (std::string text = material.str(); is_new && change(TextField::material, text))
                entry->second = Name(text);
            changed |= entry->second != material;
            return entry->second;
        });
        return node;
    }

    Finder finder;
    bool changed = false, refused = false;

private:
    bool change(TextField field, std::string& text, const Properties& taken = {}) {
        if (!finder.looks_in(field) || !finder.matches(text)) return false;
        std::string next = finder.replaced(text, replacement_);
        if (next == text) return false;
        if ((field != TextField::value && trim(next).empty()) || taken.contains(next)) return refused = true, false;
        text = std::move(next);
        return changed = true;
    }

    void replace_in(Entity& entity) {
        if (std::string text = entity.classname.str(); change(TextField::classname, text))
            entity.classname = Name(text);
        for (auto [key, value] : Properties(entity.properties)) {
            std::string new_key = key;
            if (change(TextField::key, new_key, entity.properties)) entity.properties.erase(key);
            change(TextField::value, value);
            entity.properties[new_key] = std::move(value);
        }
        for (Output& output : entity.outputs)
            for (const auto part : Finder::output_texts) change(TextField::value, output.*part);
    }

    const std::string& replacement_;
    std::unordered_map<Name, Name> materials_;
};

void for_each_searched(const Map& map, const Selection& selection, const TextQuery& query,
                       const std::function<void(NodeRef)>& visit) {
    if (query.text.empty()) return;
    if (!query.in_selection) return map.for_each_below(root, visit);
    for (const NodeRef top : with_entities(map, selection, Brushes::any)) {
        map.for_each_within(top, [&](NodeRef ref) {
            if (ref == top || selection.covers(map, ref)) visit(ref);
        });
    }
}

Status replace(Document& document, const Args& args) {
    TextQuery query{.text = args.get<std::string>("find"),
                    .whole = args.get<bool>("whole"),
                    .match_case = args.get<bool>("match_case"),
                    .in_selection = args.get<bool>("in_selection")};
    const auto field = std::ranges::find(text_field_names, args.get<std::string>("field"));
    if (field != text_field_names.end()) query.fields.reset().set(field - text_field_names.begin());
    return commit(document,
                  replace_text_step(document.map(), document.selection(), query, args.get<std::string>("replace")));
}

}  // namespace

std::vector<TextMatch> find_text(const Map& map, const Selection& selection, const TextQuery& query) {
    std::vector<TextMatch> matches;
    if (!check_text(query.text)) return matches;
    Finder finder(query);
    for_each_searched(map, selection, query, [&](NodeRef ref) {
        finder.for_each_match(map.node(ref), [&](TextField field, std::string_view text, std::string_view key) {
            matches.push_back({ref, field, key.empty() ? std::string(text) : fmt::format("{} = {}", key, text)});
        });
    });
    return matches;
}

Result<Step> replace_text_step(const Map& map, const Selection& selection, const TextQuery& query,
                               const std::string& replacement, NodeRef only) {
    if (query.text.empty()) return Error{"Type what to find first."};
    for (const std::string& text : {query.text, replacement})
        if (Status valid = check_text(text); !valid) return valid.error();
    Replacer replacer(query, replacement);
    EditBuilder builder(map);
    size_t locked = 0;
    const auto visit = [&](NodeRef ref) {
        bool found = false;
        replacer.finder.for_each_match(map.node(ref), [&](auto&&...) { found = true; });
        if (!found) return;
        if (is_locked(map, ref)) return void(++locked);
        Node node = replacer.replaced(map.node(ref));
        if (std::exchange(replacer.changed, false)) builder.replace(ref, std::move(node));
    };
    only == root ? for_each_searched(map, selection, query, visit) : visit(only);
    Step step{"Replace", builder.finish()};
    step.remark = fmt::format("Changed {}.", counted(step.edit.changes.size(), "object"));
    if (locked > 0) step.remark += fmt::format(" Passed over {}.", counted(locked, "locked one"));
    if (replacer.refused) step.remark += " Left what would have become blank, or a key that is there already.";
    return step;
}

void add_replace_command(CommandTable& table) {
    std::vector<std::string> fields = {"all"};
    fields.insert(fields.end(), text_field_names.begin(), text_field_names.end());
    table.add({.id = "replace",
               .label = "Replace Text",
               .help = "Replaces text in names, entity classes, keys, values and material names.",
               .params = {{"find", std::string()},
                          {"replace", std::string()},
                          {.name = "field", .fallback = fields[0], .choices = fields},
                          {"whole", false},
                          {"match_case", false},
                          {"in_selection", false}},
               .run = replace});
}

}  // namespace trowel
