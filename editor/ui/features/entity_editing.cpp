#include <fmt/format.h>

#include <algorithm>

#include "editor/tools/entity_marks.h"
#include "editor/tools/entity_tools.h"
#include "editor/ui/entity_browser.h"
#include "editor/ui/features.h"
#include "editor/ui/outputs_table.h"
#include "editor/ui/widget_log.h"
#include "engine/core/text.h"
#include "engine/map/lighting.h"
#include "engine/map/links.h"

namespace trowel {
namespace {

constexpr const char *place_glyph = "\ue567", *link_glyph = "\ue157";

/// The inspector's tab for the selected entities, or the one for worldspawn.
class EntityPanel {
public:
    EntityPanel(Editor& editor, Viewports& viewports, EntityBrowser& browser, bool is_level)
        : editor_(editor), browser_(browser), is_level_(is_level), outputs_(subjects_, viewports) {}

    bool has_entities() const { return !subjects_.entities.empty(); }

    void update() {
        // An edit in progress stays with the entities that it was begun on, whatever is selected meanwhile.
        frozen_ = std::exchange(editing_, false) && generation_ == editor_.generation;
        generation_ = editor_.generation;
        if (!frozen_ && std::exchange(subjects_.previewing, false)) editor_.document().cancel_preview();
        follow_selection();
    }

    void draw() {
        follow_selection();
        const float height = std::floor(ImGui::GetContentRegionAvail().y * 0.58f);
        if (!is_level_ && !has_entities()) return ImGui::Dummy({0, height});
        const bool is_busy = editor_.input.drag() && subjects_.entities.size() > 1000;
        if ((!is_busy && map_watch_.changed(editor_, editor_.document().map_revision())) || new_subjects_) summarise();
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(4), px(3)});
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), px(4)});
        ImGui::BeginGroup();
        const float bottom = ImGui::GetCursorPosY() + height;
        if (!is_level_) draw_class();
        draw_page_buttons();
        ImGui::BeginChild(page_ == outputs ? "outputs" : "keys",
                          {0, std::max(bottom - ImGui::GetCursorPosY(), px(40))});
        const Properties& level = editor_.document().map().header().properties;
        if (is_level_ && page_ == keys && !level.contains("environment") && !read_environment(level).has_sun)
            wrapped("No sun or sky is built. Setting any of their keys adds both.", theme::muted);
        page_ == keys ? form_.draw() : page_ == outputs ? outputs_.draw() : form_.draw_raw();
        ImGui::EndChild();
        ImGui::EndGroup();
        editing_ = ImGui::IsItemActive();
        ImGui::PopStyleVar(2);
    }

private:
    enum Page { keys, outputs, raw };

    void follow_selection() {
        const Document& document = editor_.document();
        const Map& map = document.map();
        std::vector<NodeRef>& entities = subjects_.entities;
        const bool reshaped = tree_watch_.changed(editor_, document.tree_revision());
        const bool reselected = !frozen_ && selection_watch_.changed(editor_, document.selection_revision());
        if (is_level_ || !(reshaped || reselected)) return;
        std::vector<NodeRef> next = frozen_ ? entities : selected_entities(map, document.selection());
        std::erase_if(next, [&](NodeRef ref) { return !map.contains(ref); });
        if (next == entities) return;
        entities = std::move(next);
        new_subjects_ = true;
        const auto is_of_entity = [&](NodeRef ref) { return entity_around(map, ref) != root; };
        if (has_entities() && std::ranges::all_of(document.selection().objects, is_of_entity))
            editor_.raised_panel = "Entity";
    }

    void summarise() {
        const size_t count = outputs_.count();
        form_.summarise();
        outputs_.summarise();
        // What the link tool has made is shown, until something else is selected.
        if (std::exchange(new_subjects_, false)) {
            page_ = chosen_page_;
        } else if (outputs_.count() > count) {
            page_ = outputs;
        }
        const Map& map = editor_.document().map();
        const auto& entities = subjects_.entities;
        const auto class_at = [&](NodeRef ref) { return map.node(ref).as<Entity>()->classname; };
        one_class_ = std::ranges::all_of(entities, [&](NodeRef ref) { return class_at(ref) == class_at(entities[0]); });
        in_linked_ = std::ranges::any_of(entities, [&](NodeRef ref) { return linked_group_around(map, ref) != root; });
        subjects_.only_this_copy &= in_linked_;
    }

    void draw_class() {
        const Document& document = editor_.document();
        const NodeRef first = subjects_.entities[0];
        const Name classname = document.map().node(first).as<Entity>()->classname;
        const EntityClass& definition = class_of(document.map(), first);
        const bool is_known = !one_class_ || document.project().has_class(classname);
        ImGui::AlignTextToFramePadding();
        label(class_glyph(classname, definition), ImColor(definition.color.r, definition.color.g, definition.color.b));
        ImGui::SameLine();
        const size_t count = subjects_.entities.size();
        const std::string text =
            (count > 1 ? fmt::format("{} × ", count) : "") + (one_class_ ? classname.str() : "mixed classes");
        const auto unwanted = document.map().has_children(first) ? EntityClass::Form::point : EntityClass::Form::brush;
        const float width = ImGui::GetContentRegionAvail().x;
        const auto chosen =
            completing_field("Class", elided(text, width - px(34), true) + " " + icon::expanded, width,
                             is_known ? theme::text : theme::warning, [&] { return browser_.suggestions(unwanted); });
        tooltip("Click to change the class", {},
                !is_known    ? "This class is not defined."
                : one_class_ ? definition.description
                             : "");
        if (chosen) editor_.invoke("entity.set_class", {{"classname", *chosen}});
    }

    void draw_page_buttons() {
        const std::array<std::string, 3> titles = {
            "Keys", outputs_.count() > 0 ? fmt::format("Outputs {}###Outputs", outputs_.count()) : "Outputs###Outputs",
            "Raw"};
        const float width =
            std::floor((ImGui::GetContentRegionAvail().x - px(is_level_ ? 4 : 8)) / (is_level_ ? 2.0f : 3.0f));
        for (const Page page : {keys, outputs, raw}) {
            if (page == outputs && is_level_) continue;
            if (page != keys) ImGui::SameLine();
            ImGui::PushStyleColor(ImGuiCol_Button, page == page_ ? theme::accent_wash : theme::raised);
            ImGui::PushStyleColor(ImGuiCol_Text, page == page_ ? theme::accent : theme::text);
            if (ImGui::Button(titles[page].c_str(), {width, 0})) page_ = chosen_page_ = page;
            ImGui::PopStyleColor(2);
        }
        if (!in_linked_) return;
        ImGui::Checkbox("Only in this linked copy", &subjects_.only_this_copy);
        tooltip("Keys and outputs that are set here do not go to the other copies.");
    }

    Editor& editor_;
    EntityBrowser& browser_;
    const bool is_level_;
    Subjects subjects_{editor_};
    KeyForm form_{subjects_};
    OutputsTable outputs_;
    Watch selection_watch_, tree_watch_, map_watch_;
    uint64_t generation_ = 0;
    Page page_ = keys, chosen_page_ = keys;
    bool editing_ = false, frozen_ = false, new_subjects_ = false, one_class_ = true, in_linked_ = false;
};

/// Keeps each pane's arrows until they would differ.
class LinkArrows {
public:
    explicit LinkArrows(Editor& editor) : editor_(editor) {}

    void draw(Overlay& overlay, const View& view) {
        const Document& document = editor_.document();
        auto& [drawn, arrows] = panes_[static_cast<size_t>(view.kind)];
        const State state(view, editor_.workspace.shift, editor_.generation, document.map_revision(),
                          document.selection_revision(), all);
        if (std::exchange(drawn, state) != state) {
            arrows = {};
            add_link_arrows(arrows, editor_.workspace, view, all);
        }
        std::ranges::copy(arrows.lines, std::back_inserter(overlay.lines));
        std::ranges::copy(arrows.patches, std::back_inserter(overlay.patches));
        std::ranges::copy(arrows.labels, std::back_inserter(overlay.labels));
    }

    bool all = true;

private:
    using State = std::tuple<View, Shift, uint64_t, uint64_t, uint64_t, bool>;

    Editor& editor_;
    std::array<std::pair<std::optional<State>, Overlay>, 4> panes_;
};

void add_inspector(Editor& editor, Viewports& viewports, EntityBrowser& browser) {
    auto& entities = editor.own<EntityPanel>(editor, viewports, browser, false);
    auto& level = editor.own<EntityPanel>(editor, viewports, browser, true);
    // The selection with which the level's tab was asked for.
    auto& asked_at = editor.own<std::optional<uint64_t>>();
    editor.panels.push_back({Dock::inspector, "Entity", [&entities] { entities.draw(); },
                             [&entities] { return entities.has_entities(); }, [&entities] { entities.update(); }});
    editor.panels.push_back({Dock::inspector, "Level", [&level] { level.draw(); },
                             [&editor, &asked_at] {
                                 return editor.document().selection().empty() ||
                                        asked_at == editor.document().selection_revision();
                             },
                             [&level] { level.update(); }});
    const auto add = [&](const char* id, const char* label, const char* help, const char* key,
                         std::function<const char*()> tab) {
        editor.commands.add({.id = id,
                             .label = label,
                             .help = help,
                             .menu = "View/Inspector Shows",
                             .keys = {key},
                             .run = simply([&editor, title = std::move(tab)] {
                                 editor.settings.show_inspector = true;
                                 editor.raised_panel = title();
                             })});
    };
    add("panel.level", "Level Keys", "Shows the sun, sky, fog and other keys of worldspawn.", "Ctrl+1",
        [&editor, &asked_at] {
            asked_at = editor.document().selection_revision();
            return "Level";
        });
    add("panel.entity", "Entity Keys", "Shows the selected entities, or with none selected the classes.", "Ctrl+2",
        [&entities] { return entities.has_entities() ? "Entity" : EntityBrowser::title; });
    add("panel.face", "Face Alignment", "Shows the material and alignment of the selected faces.", "Ctrl+3",
        [] { return "Face"; });
}

}  // namespace

void add_entity_editing(Editor& editor, Viewports& viewports) {
    auto& browser = editor.own<EntityBrowser>(editor, viewports);
    editor.panels.push_back(
        {Dock::browser, EntityBrowser::title, [&browser] { browser.draw(); }, {}, [&browser] { browser.update(); }});
    editor.panels.push_back({Dock::dialog, "Place Entity", [&browser] { browser.draw_search(); }});
    editor.context_menu_extras.emplace_back([&browser](const std::optional<Hit>&) { browser.draw_context_menu(); });
    add_inspector(editor, viewports, browser);

    editor.add_tool({.id = "tool.place",
                     .label = "Entity Tool",
                     .help = "Click to place the class that is chosen in the browser.",
                     .starts_section = true},
                    place_glyph, [&editor, &browser](Workspace& workspace) {
                        editor.raised_panel = EntityBrowser::title;
                        return make_place_tool(workspace, browser.current);
                    });
    editor.add_tool({.id = "tool.link",
                     .label = "Link Tool",
                     .help = "With the source selected, click the target. Or drag from one to the other.",
                     .keys = {"L"}},
                    link_glyph, make_link_tool);

    CommandTable& table = editor.commands;
    table.add(
        {.id = "entity.search",
         .label = "Place Entity…",
         .help = "Searches the classes and scenes, and places one at the pointer or makes it of the selected brushes.",
         .menu = "Entity",
         .starts_section = true,
         .keys = {"O"},
         .run = simply([&browser, &viewports] { browser.open_search(viewports.target(), false); })});
    table.add({.id = "entity.tie_search",
               .label = "Make Brush Entity…",
               .help = "Searches the brush classes, and makes one entity of the selected brushes.",
               .menu = "Entity",
               .needs = Needs::objects,
               .run = simply([&browser, &viewports] { browser.open_search(viewports.target(), true); })});
    table.add({.id = "entity.browse",
               .label = "Browse Entities",
               .help = "Shows the classes and the project's scenes, to drag one into a view.",
               .menu = "Entity",
               .run = simply([&editor] {
                   editor.settings.show_inspector = true;
                   editor.raised_panel = EntityBrowser::title;
               })});
    auto& arrows = editor.own<LinkArrows>(editor);
    editor.annotators.emplace_back([&arrows](Overlay& overlay, const View& view) { arrows.draw(overlay, view); });
    editor.add_switch({.id = "entity.all_links",
                       .label = "Show All Links",
                       .help = "Draws the links of the entities nearby, and not only those of the selected ones.",
                       .menu = "Entity",
                       .starts_section = true},
                      arrows.all);
    table.add({.id = "entity.reload",
               .label = "Reload Classes",
               .help = "Reads the game config, the FGD files and the project's scenes again.",
               .menu = "Entity",
               .keys = {"F6"},
               .run = simply([&editor] {
                   editor.document().reload_surroundings();
                   const size_t count = editor.document().project().class_listings().size();
                   editor.workspace.say(
                       fmt::format("Read {}.", counted(count, "class or scene", "classes and scenes")));
               })});
}

}  // namespace trowel
