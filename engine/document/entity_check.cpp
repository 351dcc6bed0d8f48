#include "engine/document/entity_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/document/document.h"
#include "engine/formats/vcm/vcm.h"
#include "engine/map/wiring.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

/// Each guess compares with every name.
constexpr size_t most_guesses = 100;

/// Whether they differ only in case, or in one letter or a swap of two. Another number makes another name.
bool is_slip(std::string_view a, std::string_view b) {
    const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
    const size_t length = std::min(a.size(), b.size());
    while (!a.empty() && !b.empty() && same(a.front(), b.front())) a.remove_prefix(1), b.remove_prefix(1);
    while (!a.empty() && !b.empty() && same(a.back(), b.back())) a.remove_suffix(1), b.remove_suffix(1);
    if (a.empty() && b.empty()) return true;
    const bool is_swap = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
    const auto has_digit = [](std::string_view text) { return text.find_first_of("0123456789") != text.npos; };
    return length > 2 && (is_swap || (a.size() < 2 && b.size() < 2)) && !has_digit(a) && !has_digit(b);
}

/// The only one of `known` that `word` is a slip for, or nothing.
std::string guess_at(std::string_view word, const std::set<std::string, std::less<>>& known) {
    std::string guess;
    for (const std::string& name : known) {
        if (!is_slip(word, name)) continue;
        if (!guess.empty()) return {};
        guess = name;
    }
    return guess;
}

}  // namespace

const Wiring& Document::wiring(const Map& version) const {
    if (!wiring_) wiring_ = std::make_shared<Wiring>();
    wiring_->follow(version, [&](NodeRef ref) {
        const Expansion* expansion = map().contains(ref) ? scene_.expansion(ref) : nullptr;
        return expansion ? &expansion->content : nullptr;
    });
    return *wiring_;
}

void EntityCheck::note_content(NodeRef source, const Node& node, std::vector<Problem>& problems) {
    const bool is_own = map_.kind(source) != NodeKind::instance;
    // Each model is reported once, at its first user, and again for prefabs, where no fix reaches.
    const auto check_model = [&](const std::string& path, const LoadedModel& model, bool is_named_here) {
        if (!(is_own ? models_ : prefab_models_).insert(path).second) return;
        if (vcm::is_model_file(model.file))
            for (const std::string& part : model.model.left_out)
                problems.push_back(problem_at(map_, source, fmt::format("model {}: {}", path, part)));
        if (model.problem.empty()) return;
        problems.push_back(problem_at(map_, source, "model " + model.problem));
        std::error_code error;
        const bool can_find = is_own && is_named_here && !std::filesystem::exists(model.file, error);
        problems.back().fault = can_find ? Fault::missing_model : Fault::other;
        problems.back().word = path;
    };
    if (const auto* scatter = node.as<Scatter>())
        for (const ScatterItem& item : scatter->items)
            check_model(item.source, *project_.models->get(item.source), true);
    const auto* entity = node.as<Entity>();
    if (!entity) return;
    const bool names_model = entity->properties.contains("model");
    if (const std::optional<ShownModel> shown = shown_model(*entity, project_);
        shown && (names_model || project_.has_class(entity->classname)))
        check_model(shown->path, *shown->loaded, names_model);
    if (is_own) entities_.push_back(source);
    if (!name_of(*entity).empty()) names_.emplace(name_of(*entity));
}

void EntityCheck::note(NodeRef ref, std::vector<Problem>& problems) {
    if (is_exported(map_, ref)) note_content(ref, map_.node(ref), problems);
}

void EntityCheck::note(NodeRef instance, const Map& content, std::vector<Problem>& problems) {
    if (is_exported(map_, instance))
        content.for_each_below(root, [&](NodeRef ref) { note_content(instance, content.node(ref), problems); });
}

void EntityCheck::report(std::vector<Problem>& problems) const {
    std::set<std::string, std::less<>> classes;
    for (const auto& [name, definition] : project_.entity_classes) classes.insert(name.str());
    std::unordered_map<Name, size_t> unreported;
    for (const NodeRef ref : entities_) ++unreported[map_.node(ref).as<Entity>()->classname];
    size_t guesses = 0;
    for (const NodeRef ref : entities_) {
        const Entity& entity = *map_.node(ref).as<Entity>();
        const auto add = [&](const std::string& what, std::string_view word, const auto& known, Fault fault,
                             Fault slip) {
            std::string guess = guesses++ < most_guesses ? guess_at(word, known) : "";
            problems.push_back(
                problem_at(map_, ref, guess.empty() ? what : fmt::format(R"({}; is it "{}"?)", what, guess)));
            problems.back().fault = guess.empty() ? fault : slip;
            problems.back().word = word;
            problems.back().guess = std::move(guess);
        };
        // Each class is reported once, at its first entity.
        const std::string& classname = entity.classname.str();
        if (const size_t count = std::exchange(unreported[entity.classname], 0);
            count > 0 && !project_.has_class(entity.classname))
            add(fmt::format(R"(the class "{}"{} is not defined)", classname,
                            count > 1 ? ", of " + counted(count, "entity", "entities") + "," : ""),
                classname, classes, Fault::unknown_class, Fault::misspelt_class);
        if (std::ranges::any_of(entity.outputs,
                                [](const Output& own) { return own.output.empty() || own.input.empty(); }))
            problems.push_back(problem_at(map_, ref, "an output has no signal or no input, and does nothing"));
        std::set<std::string_view> seen;
        for (const auto& [target, key, output] : references_of(entity, project_.entity_class(entity.classname))) {
            if (!target.empty() && !names_entities(target)) continue;
            const auto first = names_.lower_bound(target.substr(0, target.size() - target.ends_with('*')));
            if ((first != names_.end() && matches_target(target, *first)) || !seen.insert(target).second) continue;
            const std::string link =
                fmt::format(R"(the {} "{}" of {})", output ? "output" : "key",
                            output ? std::string_view(output->output) : key, display_name(map_.node(ref)));
            add(target.empty() ? link + " has no target"
                               : fmt::format(R"(nothing is called "{}", the target of {})", target, link),
                target, names_, Fault::broken_link, Fault::misspelt_link);
        }
    }
}

}  // namespace trowel
