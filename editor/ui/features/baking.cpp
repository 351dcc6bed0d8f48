#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "editor/ui/bake_runner.h"
#include "editor/ui/features.h"
#include "editor/ui/surface_panels.h"
#include "editor/ui/widgets.h"
#include "engine/commands/selecting.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/light/settings.h"

namespace trowel {
namespace {

bool has_bake(const Map& map) {
    return !map.header().attachments->light_map.empty();
}

Step bake_settings_step(const Map& map, const std::function<void(BakeSettings&)>& change) {
    BakeSettings settings = filled_in(map.header().bake);
    change(settings);
    auto header = std::make_shared<MapHeader>(map.header());
    header->bake = filled_in(settings);
    return {"Bake Settings", {.header = std::move(header)}};
}

Status select_stale(Editor& editor) {
    Document& document = editor.document();
    Selection selection{.open_group = document.selection().open_group};
    const NodeFilter editable = document.editable();
    for (const NodeRef ref : editor.chunks->stale().nodes)
        if (document.map().contains(ref) && editable(ref))
            std::ranges::copy(objects_for(document, ref, selection.open_group), std::back_inserter(selection.objects));
    if (selection.objects.empty()) return Error{"Nothing that can be selected has changed since the bake."};
    std::ranges::sort(selection.objects);
    selection.objects.erase(std::ranges::unique(selection.objects).begin(), selection.objects.end());
    document.select(std::move(selection));
    return {};
}

class LightPanel {
public:
    static constexpr const char* title = "Light";

    LightPanel(Editor& editor, BakeRunner& runner) : editor_(editor), runner_(runner) {}

    void draw() {
        ImGui::BeginChild("light");
        ImGui::BeginDisabled(runner_.baking());
        draw_settings();
        ImGui::EndDisabled();
        begin_row("Show");
        draw_switch("Lit view", "view.lit");
        ImGui::SameLine(0, px(14));
        draw_switch("Texels", "view.show_light_texels");
        runner_.baking() ? draw_progress() : draw_state();
        ImGui::EndChild();
    }

    bool idle() const { return !comparison_.started() || comparison_.finished(); }

private:
    void draw_settings() {
        Document& document = editor_.document();
        const BakeSettings settings = filled_in(document.map().header().bake);
        const auto shown = [](std::string_view name) {
            return fmt::format("{:c}{}", std::toupper(name.front()), name.substr(1));
        };
        begin_row("Quality");
        ImGui::SetNextItemWidth(-1);
        if (ImGui::BeginCombo("##bake quality", shown(settings.quality).c_str())) {
            for (const std::string_view name : bake_qualities)
                if (ImGui::Selectable(shown(name).c_str(), name == settings.quality) && name != settings.quality)
                    document.commit(bake_settings_step(document.map(), [&](BakeSettings& to) { to.quality = name; }));
            ImGui::EndCombo();
        } else {
            tooltip("Bake quality", {}, "Each step up takes more rays and one more bounce.");
        }
        const auto number = [&](const char* name, double BakeSettings::* member, double step, double least,
                                const char* help) {
            begin_row(name);
            field_.draw(
                document, name, settings.*member, ImGui::GetContentRegionAvail().x, step, [&](const auto& next) {
                    return bake_settings_step(
                        document.map(), [&](BakeSettings& to) { to.*member = std::max(next(to.*member), least); });
                });
            tooltip(help);
        };
        number("Texel size", &BakeSettings::texel_size, 1, least_texel_size,
               "2 to 128 map units. Half the size gives sharper shadows, and takes four times as long.");
        number("Softness", &BakeSettings::softness, 0.01, 0, "0 to 1: blurs the shadows of lights that have no size.");
    }

    void draw_switch(const char* text, std::string_view id) {
        const Command& command = *editor_.commands.find(id);
        if (bool on = command.checked(editor_.document()); ImGui::Checkbox(text, &on)) editor_.invoke(command.id);
        tooltip(command.label, editor_.key_of(command), command.help);
    }

    void draw_button(const char* text, std::string_view id, bool primary = false) {
        const Command& command = *editor_.commands.find(id);
        if (primary ? primary_button(text) : ImGui::Button(text)) editor_.invoke(command.id);
        tooltip(command.label, editor_.key_of(command), command.help);
    }

    void draw_progress() {
        draw_button("Cancel", "light.cancel");
        ImGui::SameLine();
        if (runner_.held()) {
            if (primary_button("Store")) runner_.store();
            return wrapped("Finished. Storing it ends Redo, so it waits for your next edit.", theme::warning);
        }
        ImGui::ProgressBar(static_cast<float>(runner_.progress()));
        wrapped("You can go on working. What you change now is lit by the next bake.", theme::muted);
    }

    void draw_state() {
        const bool baked = has_bake(editor_.document().map());
        draw_button(baked ? "Bake Again" : "Bake", "light.bake", true);
        if (!baked) return wrapped("Not baked: the level is lit in real time, with no bounced light.", theme::muted);
        ImGui::SameLine();
        draw_button("Remove", "light.remove");
        const StaleNodes& stale = editor_.chunks->stale();
        if (!stale.nodes.empty()) {
            ImGui::SameLine();
            draw_button("Select Stale", "light.select_stale");
        }
        if (const size_t changed = stale.nodes.size() + stale.removed; changed > 0)
            return wrapped(counted(changed, "object") + " changed since the bake.", theme::warning);
        const bool current = matches_map();
        wrapped(current ? "The bake is up to date." : "Lights, props or materials changed since the bake.",
                current ? theme::muted : theme::warning);
    }

    /// As of a moment ago, since it hashes the whole map.
    bool matches_map() {
        const Document& document = editor_.document();
        if (comparison_.finished()) matches_ = comparison_.take();
        if (!comparison_.started() && !document.previewing() && watch_.changed(editor_, document.map_revision())) {
            const auto compare = [map = document.map()] {
                const LightMapPtr stored = gtm::light_map_of(map.header());
                return stored && stored->scene == scene_hash(map);
            };
            comparison_.start(compare, editor_.wake);
        }
        return matches_;
    }

    Editor& editor_;
    BakeRunner& runner_;
    SteppingField field_;
    Watch watch_;
    bool matches_ = true;
    Background<bool> comparison_;
};

}  // namespace

void add_baking(Editor& editor, Problems& problems) {
    auto& runner = editor.own<BakeRunner>(editor, problems);
    auto& panel = editor.own<LightPanel>(editor, runner);
    editor.before_replacing.emplace_back([&runner] { runner.cancel(); });
    editor.panels.push_back({.dock = Dock::browser,
                             .title = LightPanel::title,
                             .draw = [&panel] { panel.draw(); },
                             .update = [&runner] { runner.update(); },
                             .idle = [&] { return runner.idle() && panel.idle(); }});
    CommandTable& table = editor.commands;
    table.add({.id = "light.bake",
               .label = "Bake Light",
               .help = "Works out direct and bounced light while you go on editing, and stores it in the map.",
               .menu = "Godot",
               .starts_section = true,
               .keys = {"F8"},
               .run = simply([&] {
                   runner.start();
                   editor.raised_panel = LightPanel::title;
               })});
    table.add({.id = "light.cancel",
               .label = "Cancel Bake",
               .help = "Stops baking, and keeps the bake that the map had.",
               .menu = "Godot",
               .run = [&runner](Document&, const Args&) -> Status {
                   if (!runner.baking()) return Error{"No bake is under way."};
                   return runner.cancel(), Status();
               }});
    table.add({.id = "light.remove",
               .label = "Remove Bake",
               .help = "Takes the baked light out of the map, which is then lit in real time.",
               .menu = "Godot",
               .run = stepping([](const Map& map, const Selection&) -> Result<Step> {
                   if (!has_bake(map)) return Error{"The map has no bake."};
                   return Step{"Remove Bake", gtm::remove_bake(map)};
               })});
    table.add({.id = "light.select_stale",
               .label = "Select Changed Since Bake",
               .help = "Selects what has been moved, reshaped or added since the bake, and so has no baked light.",
               .menu = "Godot",
               .run = [&editor](Document&, const Args&) { return select_stale(editor); }});
}

}  // namespace trowel
