#pragma once

#include "engine/formats/import/draft.h"

namespace trowel::vmf {

/// `$name` and its value. Longer names come first, since one may start with another.
using Parameters = std::vector<std::pair<std::string, std::string>>;

/// Adds the one that `text` gives as "$name value", unless there is one of that name.
void add_parameter(Parameters& parameters, std::string_view text);
std::string with_parameters(std::string text, const Parameters& parameters);

/// What a `func_instance` does to the names in its file.
struct Fixup {
    std::string name;
    std::string style;

    std::string operator()(std::string_view inner) const;
};

/// The entity and the input or output in "instance:entity;Signal", if `signal` is of that form.
std::optional<std::pair<std::string, std::string>> inner_signal(std::string_view signal);

/// Adds the content of an instance's file to `group`: moved into place, renamed, and with the `outputs` that the
/// `func_instance` gives to the entities inside.
void place_instance(const Map& content, const Transform& transform, const Fixup& fixup, std::span<const Output> outputs,
                    MapDraft& draft, MapDraft::Slot group);

}  // namespace trowel::vmf
