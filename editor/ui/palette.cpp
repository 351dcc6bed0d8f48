#include "editor/ui/palette.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/tools/arithmetic.h"
#include "editor/ui/bars.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

size_t field_count(const Param& param) {
    return std::holds_alternative<Vec3>(param.fallback) ? 3 : 1;
}

Result<Value> parse(const Param& param, std::span<const std::string> fields, double units_per_meter) {
    if (std::holds_alternative<std::string>(param.fallback)) return Value(std::string(trim(fields[0])));
    if (std::holds_alternative<bool>(param.fallback)) return Value(fields[0] == "true");
    const bool is_list = std::holds_alternative<std::vector<NodeId>>(param.fallback);
    std::vector<double> numbers;
    for (const std::string_view text :
         is_list ? split(fields[0], " ,") : std::vector<std::string_view>(fields.begin(), fields.end())) {
        const std::optional<double> number = evaluate(text, units_per_meter);
        if (!number || std::abs(*number) > 1e15) return Error{fmt::format("\"{}\" is not a number.", text)};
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
    for (const Param& param : command.params) {
        if (const auto* vector = std::get_if<Vec3>(&param.fallback)) {
            for (int axis = 0; axis < 3; ++axis) answers_.push_back(short_number((*vector)[axis]));
        } else {
            const auto* number = std::get_if<double>(&param.fallback);
            answers_.push_back(number ? short_number(*number) : "");
        }
    }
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
        if (matches_search(command.label + " " + command.menu, query_)) found.push_back(&command);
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
    if (picked) editor_.invoke(picked->id);
    if (picked || escape_pressed() || clicked_away) searching_ = false;
    ImGui::EndPopup();
}

void Palette::draw_prompt() {
    if (!begin_dialog(asking_->label.c_str(), 440)) return;
    Args args;
    Status parsed;
    std::span<std::string> rest = answers_;
    for (const Param& param : asking_->params) {
        const std::span<std::string> fields = rest.first(field_count(param));
        rest = rest.subspan(fields.size());
        ImGui::AlignTextToFramePadding();
        label(param.name, theme::muted);
        ImGui::SameLine(px(104));
        const float width = (ImGui::GetContentRegionAvail().x + px(6)) / static_cast<float>(fields.size()) - px(6);
        for (std::string& field : fields) {
            if (&field != fields.data()) ImGui::SameLine(0, px(6));
            if (&field == answers_.data() && ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
            ImGui::PushID(&field);
            ImGui::SetNextItemWidth(width);
            ImGui::InputText("##answer", &field, ImGuiInputTextFlags_AutoSelectAll);
            ImGui::PopID();
        }
        if (Result<Value> value = parse(param, fields, editor_.document().project().settings.units_per_meter)) {
            args[param.name] = std::move(*value);
        } else {
            parsed = value.error();
        }
    }
    if (!complaint_.empty()) wrapped(complaint_, theme::error);
    const bool accepted = primary_button("OK") || enter_pressed();
    if (accepted && parsed) editor_.invoke(asking_->id, std::move(args));
    if (accepted && !parsed) complaint_ = parsed.error().message;
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {px(96), 0}) || escape_pressed() || (accepted && parsed)) asking_ = nullptr;
    ImGui::EndPopup();
}

}  // namespace trowel
