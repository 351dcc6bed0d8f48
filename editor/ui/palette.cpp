#include "editor/ui/palette.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/tools/arithmetic.h"
#include "editor/ui/bars.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

size_t field_count(const Param& param) {
    return std::holds_alternative<Vec3>(param.fallback) ? 3 : 1;
}

/// "segment_count" as "Segment count".
std::string readable(std::string name) {
    std::ranges::replace(name, '_', ' ');
    if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    return name;
}

std::string starting_text(const Param& param, size_t field) {
    if (param.optional) return {};
    if (const auto* vector = std::get_if<Vec3>(&param.fallback))
        return short_number((*vector)[static_cast<int>(field)]);
    if (const auto* number = std::get_if<double>(&param.fallback)) return short_number(*number, 6);
    if (const auto* text = std::get_if<std::string>(&param.fallback)) return *text;
    if (const auto* on = std::get_if<bool>(&param.fallback)) return *on ? "yes" : "no";
    return fmt::format("{}", fmt::join(std::get<std::vector<NodeId>>(param.fallback), ", "));
}

void draw_choices(const char* id, std::vector<std::string> choices, bool optional, std::string& answer) {
    const auto shown = [](const std::string& choice) { return choice.empty() ? "Automatic" : readable(choice); };
    const bool open = ImGui::BeginCombo(id, shown(answer).c_str());
    if (!open) return name_last_widget(id);
    if (optional) choices.insert(choices.begin(), "");
    for (const std::string& choice : choices)
        if (ImGui::Selectable(shown(choice).c_str(), choice == answer)) answer = choice;
    ImGui::EndCombo();
}

/// `focus` is cleared by the first field that can be typed in.
void draw_fields(const Param& param, std::span<std::string> fields, bool& focus) {
    const std::string id = "##" + param.name;
    ImGui::SetNextItemWidth(-1);
    if (!param.choices.empty()) return draw_choices(id.c_str(), param.choices, param.optional, fields[0]);
    if (std::holds_alternative<bool>(param.fallback)) {
        if (param.optional) return draw_choices(id.c_str(), {"yes", "no"}, true, fields[0]);
        if (bool on = fields[0] == "yes"; ImGui::Checkbox(id.c_str(), &on)) fields[0] = on ? "yes" : "no";
        return;
    }
    const float width = (ImGui::GetContentRegionAvail().x + px(6)) / static_cast<float>(fields.size()) - px(6);
    for (int field = 0; field < std::ssize(fields); ++field) {
        if (field > 0) ImGui::SameLine(0, px(6));
        if (std::exchange(focus, false)) ImGui::SetKeyboardFocusHere();
        ImGui::PushID(field);
        ImGui::SetNextItemWidth(width);
        ImGui::InputTextWithHint(id.c_str(), param.optional ? "optional" : "", &fields[field],
                                 ImGuiInputTextFlags_AutoSelectAll);
        ImGui::PopID();
        if (fields.size() == 1) continue;
        const ImVec2 corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled(corner + ImVec2(0, px(6)),
                                                  corner + ImVec2(px(2), ImGui::GetFrameHeight() - px(6)),
                                                  theme::axis_color(field));
    }
}

Result<Value> parse(const Param& param, std::span<const std::string> fields, double units_per_meter) {
    if (std::holds_alternative<std::string>(param.fallback)) return Value(std::string(trim(fields[0])));
    if (std::holds_alternative<bool>(param.fallback)) return Value(fields[0] == "yes");
    const bool is_list = std::holds_alternative<std::vector<NodeId>>(param.fallback);
    std::vector<double> numbers;
    for (const std::string_view text :
         is_list ? split(fields[0], " ,") : std::vector<std::string_view>(fields.begin(), fields.end())) {
        const std::optional<double> number = evaluate(text, units_per_meter);
        if (trim(text).empty()) return Error{"a number is missing."};
        if (!number || std::abs(*number) > 1e15) return Error{fmt::format("\"{}\" is not a number.", text)};
        if (is_list && *number != std::floor(*number)) return Error{fmt::format("\"{}\" is not a whole number.", text)};
        numbers.push_back(*number);
    }
    if (is_list) return Value(std::vector<NodeId>(numbers.begin(), numbers.end()));
    return numbers.size() == 3 ? Value(Vec3(numbers[0], numbers[1], numbers[2])) : Value(numbers[0]);
}

}  // namespace

void Palette::open() {
    searching_ = true;
    query_.clear();
    chosen_ = 0;
}

void Palette::ask_for(const Command& command) {
    asking_ = &command;
    answers_.clear();
    complaint_.clear();
    for (const Param& param : command.params)
        for (size_t field = 0; field < field_count(param); ++field) answers_.push_back(starting_text(param, field));
}

void Palette::draw() {
    if (searching_) {
        draw_search();
    } else if (asking_) {
        draw_prompt();
    }
}

std::vector<const Command*> Palette::matches() const {
    std::vector<const Command*> found;
    for (const Command& command : editor_.commands.all())
        if (is_offered(command, editor_.document()) && matches_search(command.label + " " + command.menu, query_))
            found.push_back(&command);
    const std::string typed = fold_case(trim(query_));
    std::ranges::stable_sort(found, {}, [&](const Command* command) {
        const std::string name = fold_case(command->label);
        return std::tuple(name != typed, !name.starts_with(typed), !matches_search(name, typed));
    });
    return found;
}

void Palette::draw_search() {
    if (!begin_dialog("##palette", 560)) return;
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0)) ImGui::SetKeyboardFocusHere();
    const bool typed = search_box("Type a command", query_);
    const std::vector<const Command*> found = matches();
    const int step = ImGui::IsKeyPressed(ImGuiKey_DownArrow) - ImGui::IsKeyPressed(ImGuiKey_UpArrow);
    chosen_ = typed ? 0 : std::clamp(chosen_ + step, 0, std::max(static_cast<int>(found.size()) - 1, 0));
    const Command* picked = enter_pressed() && !found.empty() ? found[chosen_] : nullptr;

    ImGui::BeginChild("commands", {0, std::min(px(340), ImGui::GetIO().DisplaySize.y * 0.6f)});
    if (found.empty()) label("No command matches.", theme::muted);
    for (int row = 0; row < std::ssize(found); ++row) {
        const Command& command = *found[row];
        ImGui::PushID(row);
        if (list_row(menu_label(editor_, command), editor_.key_of(command), row == chosen_,
                     precondition(command, editor_.document()) ? theme::text : theme::muted))
            picked = &command;
        if (row == chosen_ && (typed || step != 0)) ImGui::SetScrollHereY();
        ImGui::PopID();
    }
    ImGui::EndChild();
    const bool clicked_away =
        ImGui::IsMouseClicked(0) && !ImGui::IsWindowAppearing() &&
        !ImGui::IsMouseHoveringRect(ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize(), false);
    if (picked) {
        editor_.invoke(picked->id);
        ImGui::CloseCurrentPopup();  // At once, since an open dialog would cancel a drag that the command starts.
    }
    if (picked || escape_pressed() || clicked_away) searching_ = false;
    ImGui::EndPopup();
}

void Palette::draw_prompt() {
    // These keys belong to a list of choices while it is open.
    const bool has_keys = GImGui->OpenPopupStack.Size < 2;
    if (!begin_dialog(asking_->label.c_str(), 460)) return;
    std::string help = asking_->help;
    std::ranges::replace(help, '`', '"');  // The reference's marks around a parameter's name.
    if (!help.empty()) wrapped(help, theme::muted);
    ImGui::Spacing();
    float names_width = 0;
    for (const Param& param : asking_->params)
        names_width = std::max(names_width, ImGui::CalcTextSize(readable(param.name).c_str()).x);
    Args args;
    Status parsed;
    bool focus = ImGui::IsWindowAppearing();
    std::span<std::string> rest = answers_;
    for (const Param& param : asking_->params) {
        const std::span<std::string> fields = rest.first(field_count(param));
        rest = rest.subspan(fields.size());
        ImGui::AlignTextToFramePadding();
        label(readable(param.name));
        ImGui::SameLine(names_width + px(36));
        draw_fields(param, fields, focus);
        if (param.optional && std::ranges::all_of(fields, [](const std::string& text) { return trim(text).empty(); }))
            continue;
        if (Result<Value> value = parse(param, fields, editor_.document().project().settings.units_per_meter)) {
            args[param.name] = std::move(*value);
        } else if (parsed) {
            parsed = Error{fmt::format("{}: {}", readable(param.name), value.error().message)};
        }
    }
    if (!complaint_.empty()) wrapped(complaint_, theme::error);
    ImGui::Spacing();
    const bool accepted = primary_button("OK") || (has_keys && enter_pressed());
    if (accepted && parsed) editor_.invoke(asking_->id, std::move(args));
    if (accepted && !parsed) complaint_ = parsed.error().message;
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {px(96), 0}) || (has_keys && escape_pressed()) || (accepted && parsed))
        asking_ = nullptr;
    if (!has_keys && escape_pressed()) ImGui::ClosePopupsExceptModals();
    ImGui::EndPopup();
}

}  // namespace trowel
