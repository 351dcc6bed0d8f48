#include "engine/scripting/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace trowel {
namespace {

constexpr std::string_view introduction = R"(# Commands

These are the commands that [a script](scripting.md) can run with `cmd(id, args)`. Those that need a window, such as the
views, the tools and the clipboard, are only in the editor.

A parameter that is left out takes the value shown. For an *optional* one the command works out a value of its own.
Lengths are map units, angles are degrees, and Y is up. The keys are [the default ones](keys.md).

This page is generated from the command table: `build/bin/trowel-cli commands > docs/commands.md`.
)";

std::string described(const Param& param) {
    constexpr std::array types = {"number", "vector", "text", "list of whole numbers", "true or false"};
    const std::string kind = param.choices.empty() ? types.at(param.fallback.index())
                                                   : fmt::format("one of `{}`", fmt::join(param.choices, "`, `"));
    if (param.optional) return fmt::format("`{}`: {}, *optional*", param.name, kind);
    return fmt::format("`{} = {}`: {}", param.name, literal(param.fallback), kind);
}

std::string_view needed(Needs needs) {
    switch (needs) {
        case Needs::selection: return "objects or faces";
        case Needs::objects: return "objects";
        case Needs::faces: return "faces";
        default: return "";
    }
}

std::string table_row(const Command& command) {
    std::vector<std::string> params(command.params.size());
    std::ranges::transform(command.params, params.begin(), described);
    const std::string keys = command.keys.empty() ? "" : fmt::format("`{}`", fmt::join(command.keys, "` `"));
    return fmt::format("| `{}` | {}{} | {} | {} | {} |\n", command.id,
                       command.help.empty() ? "" : fmt::format("**{}.** ", command.label), summary(command),
                       fmt::join(params, "<br>"), needed(command.needs), keys);
}

}  // namespace

std::string literal(const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    if (const auto* vector = std::get_if<Vec3>(&value))
        return fmt::format("{{{}, {}, {}}}", vector->x, vector->y, vector->z);
    if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("\"{}\"", *text);
    if (const auto* on = std::get_if<bool>(&value)) return *on ? "true" : "false";
    return fmt::format("{{{}}}", fmt::join(std::get<std::vector<NodeId>>(value), ", "));
}

std::string example_call(const Command& command) {
    if (command.params.empty()) return fmt::format("cmd(\"{}\")", command.id);
    std::string values;
    for (const Param& param : command.params)
        values += fmt::format("{}{} = {}", values.empty() ? "" : ", ", param.name, literal(param.fallback));
    return fmt::format("cmd(\"{}\", {{{}}})", command.id, values);
}

std::string summary(const Command& command) {
    return command.help.empty() ? command.label + "." : command.help;
}

std::string command_reference(const CommandTable& table) {
    std::map<std::string, std::string> rows_by_menu;
    for (const Command& command : table.all())
        rows_by_menu[command.menu.empty() ? "Without a menu" : command.menu.substr(0, command.menu.find('/'))] +=
            table_row(command);
    std::string page(introduction);
    for (const auto& [menu, rows] : rows_by_menu)
        page += fmt::format("\n## {}\n\n| Id | Does | Parameters | Needs selected | Keys |\n|---|---|---|---|---|\n{}",
                            menu, rows);
    return page;
}

}  // namespace trowel
