#include "editor/ui/outputs_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/node_lists.h"
#include "engine/commands/connections.h"
#include "engine/map/node_parts.h"
#include "engine/map/wiring.h"

namespace trowel {
namespace {

constexpr const char *copy_glyph = "\ue14d", *link_glyph = "\ue157";
constexpr size_t most_rows = 256, most_sources = 32;
constexpr float cell_gap = 3;

void add_new(std::vector<Suggestion>& all, std::span<const EntitySignal> signals) {
    for (const EntitySignal& signal : signals)
        if (std::ranges::count(all, signal.name, &Suggestion::value) == 0)
            all.push_back({signal.name, signal.parameter_type, signal.help});
}

/// The width of each of the three columns.
float third_of_row() {
    return std::floor((ImGui::GetContentRegionAvail().x - 2 * px(cell_gap)) / 3);
}

}  // namespace

void OutputsTable::summarise() {
    rows_.clear();
    for (const NodeRef ref : subjects_.entities) {
        const std::vector<Output>& outputs = editor_.document().map().node(ref).as<Entity>()->outputs;
        for (auto at = outputs.begin(); at != outputs.end(); ++at) {
            const ptrdiff_t repeat = std::count(outputs.begin(), at, *at);
            const auto row = std::ranges::find_if(
                rows_, [&](const Row& other) { return other.repeat == repeat && other.output == *at; });
            if (row != rows_.end()) {
                ++row->holders;
            } else if (rows_.size() < most_rows || ref == subjects_.entities[0]) {
                rows_.push_back({*at, repeat, 1});
            }
        }
        if (rows_.size() >= most_rows) break;
    }
}

void OutputsTable::edit(const Row& row, const std::function<void(std::vector<Output>&, size_t)>& change) {
    subjects_.change("Edit Output", [&](Entity& entity) {
        ptrdiff_t passed = 0;
        for (size_t k = 0; k < entity.outputs.size(); ++k)
            if (entity.outputs[k] == row.output && passed++ == row.repeat) return change(entity.outputs, k);
    });
}

std::vector<Suggestion> OutputsTable::signals() const {
    std::vector<Suggestion> all;
    for (const NodeRef ref : subjects_.entities) add_new(all, class_of(editor_.document().map(), ref).outputs);
    return all;
}

std::vector<Suggestion> OutputsTable::inputs(const std::string& target) const {
    const Document& document = editor_.document();
    std::vector<Suggestion> all;
    if (target == "!self") add_new(all, class_of(document.map(), subjects_.entities[0]).inputs);
    for_each_target(document.scene(), document.wiring(document.map()), target, most_sources,
                    [&](NodeRef, const Map& owner, NodeRef entity) {
                        add_new(all, class_named(document.map(), owner.node(entity).as<Entity>()->classname).inputs);
                    });
    if (all.empty()) all = {{"toggle"}, {"enable"}, {"disable"}, {"show"}, {"hide"}, {"kill"}};
    return all;
}

std::string OutputsTable::input_for(const Output& output) const {
    const Document& document = editor_.document();
    std::string input;
    for_each_target(document.scene(), document.wiring(document.map()), output.target, 1,
                    [&](NodeRef, const Map& owner, NodeRef ref) {
                        const Entity& entity = *owner.node(ref).as<Entity>();
                        input = usual_input(output.output, entity, class_named(document.map(), entity.classname));
                    });
    return input;
}

void OutputsTable::draw_row(const Row& row) {
    const Document& document = editor_.document();
    const Output& output = row.output;
    const float width = third_of_row();
    const auto field = [&](const char* title, std::string Output::* part, ImU32 color, const char* help,
                           const Suggestions& list) {
        const std::string& text = output.*part;
        const auto chosen =
            completing_field(title, text.empty() ? title : text, width, text.empty() ? theme::error : color, list);
        tooltip(text.empty() ? title : text, {}, help);
        if (!chosen) return;
        edit(row, [&](std::vector<Output>& all, size_t k) {
            all[k].*part = *chosen;
            if (part == &Output::target && all[k].input.empty()) all[k].input = input_for(all[k]);
        });
    };
    const std::vector<EntitySignal>& known = class_of(document.map(), subjects_.entities[0]).outputs;
    const bool is_odd =
        subjects_.entities.size() == 1 && std::ranges::count(known, output.output, &EntitySignal::name) == 0;
    const bool is_broken = document.wiring(document.map()).is_broken(output.target);
    field("Signal", &Output::output, is_odd ? theme::warning : theme::text,
          is_odd ? "Its class does not list this signal." : "When this happens.", [&] { return signals(); });
    ImGui::SameLine(0, px(cell_gap));
    field("Target", &Output::target, is_broken ? theme::error : theme::text,
          is_broken ? "Nothing is called that." : "A name, prefix*, @group or /root/path.",
          [&] { return subjects_.targets(); });
    ImGui::SameLine(0, px(cell_gap));
    field("Input", &Output::input, theme::text, "A method or property of the target.",
          [&] { return inputs(output.target); });

    if (const auto text = subjects_.text_field("Argument", output.parameter, width, "Argument"))
        edit(row, [&](std::vector<Output>& all, size_t k) { all[k].parameter = *text; });
    tooltip("Argument", {}, "A number, true or false, text, or a list such as [1, \"a\"].");
    const float half = std::floor((width - px(cell_gap)) / 2);
    // A row is found by its values, so these are committed only on release.
    const auto number = [&](const char* title, double value, double step, const char* help, const auto& set) {
        ImGui::SameLine(0, px(cell_gap));
        const NumberChange change =
            number_field(title, value + (scrubbed_field_ == ImGui::GetID(title) ? scrubbed_by_ : 0), half, step, 1);
        tooltip(title, {}, help);
        if (change.kind == NumberChange::none) return;
        scrubbed_field_ = change.kind == NumberChange::scrubbing ? ImGui::GetID(title) : 0;
        scrubbed_by_ = change.value;
        if (change.kind == NumberChange::typed || change.kind == NumberChange::scrubbed)
            edit(row, [&](std::vector<Output>& all, size_t k) {
                set(all[k], change.value + (change.kind == NumberChange::typed ? 0 : value));
            });
    };
    number("Delay", output.delay, 0.1, "Seconds.",
           [](Output& own, double value) { own.delay = std::max(std::round(value * 1e6) / 1e6, 0.0); });
    number("Times", output.times, 1, "How often it can fire. -1 is no limit.", [](Output& own, double value) {
        own.times = static_cast<int32_t>(std::clamp(std::round(value), -1.0, 1e9));
    });
    ImGui::SameLine(ImGui::GetContentRegionMax().x - 2 * (ImGui::GetFrameHeight() + px(2)));
    if (icon_button(copy_glyph, false, theme::muted))
        edit(row, [](std::vector<Output>& all, size_t k) {
            all.insert(all.begin() + static_cast<ptrdiff_t>(k), Output(all[k]));
        });
    tooltip("Duplicate the output");
    ImGui::SameLine(0, 0);
    if (icon_button(icon::remove, false, theme::muted))
        edit(row, [](std::vector<Output>& all, size_t k) { all.erase(all.begin() + static_cast<ptrdiff_t>(k)); });
    tooltip("Remove the output");
    if (row.holders < subjects_.entities.size() && rows_.size() < most_rows)
        label(fmt::format("On {} of {}", row.holders, subjects_.entities.size()), theme::muted);
    ImGui::Separator();
}

void OutputsTable::draw_sources() {
    const Document& document = editor_.document();
    const Map& map = document.map();
    const std::string name(property(keys_of(map, subjects_.entities[0]), name_key));
    const std::vector<NodeRef> sources = document.wiring(map).referrers(name, most_sources);
    if (sources.empty()) return;
    ImGui::Spacing();
    label("Aimed at it", theme::muted);
    for (const NodeRef ref : sources) {
        std::string how;
        if (const auto* entity = map.node(ref).as<Entity>())
            for (const auto& [target, key, output] : references_of(*entity, class_of(map, ref)))
                if (how.empty() && matches_target(target, name))
                    how = output ? output->output + " → " + output->input : std::string(key);
        ImGui::PushID(static_cast<int>(ref));
        if (list_row(display_name(map.node(ref)), elided(how, px(130)), false)) go_to_node(editor_, viewports_, ref);
        ImGui::PopID();
    }
}

void OutputsTable::draw() {
    const float start = ImGui::GetCursorPosX(), width = third_of_row() + px(cell_gap);
    const std::pair<const char*, float> headings[] = {{"Signal", 0},   {"Target", 1}, {"Input", 2},
                                                      {"Argument", 0}, {"Delay", 1},  {"Times", 1.5f}};
    for (const auto& [title, column] : rows_.empty() ? std::span(headings, 0) : std::span(headings, 6)) {
        if (column > 0) ImGui::SameLine();
        ImGui::SetCursorPosX(start + std::floor(column * width) + px(4));
        label(title, theme::muted);
    }
    rows_.empty()
        ? wrapped("An output calls an input of another entity when something happens to this one.", theme::muted)
        : ImGui::Separator();
    for (const Row& row : rows_) {
        ImGui::PushID(static_cast<int>(&row - rows_.data()));
        draw_row(row);
        ImGui::PopID();
    }
    if (ImGui::Button("Add Output…")) ImGui::OpenPopup("new output");
    if (const auto target =
            search_popup("new output", "Choose its target", [&] { return subjects_.targets(); }, true)) {
        subjects_.change("Add Output", [&](Entity& entity) {
            Output& output = entity.outputs.emplace_back();
            output.output = usual_signal(class_named(editor_.document().map(), entity.classname));
            output.target = *target;
            output.input = input_for(output);
        });
    }
    ImGui::SameLine();
    command_button(editor_, "tool.link", link_glyph);
    if (subjects_.entities.size() == 1) draw_sources();
}

}  // namespace trowel
