#include "editor/ui/entity_browser.h"

#include <algorithm>

#include "editor/tools/entity_marks.h"
#include "editor/tools/entity_tools.h"
#include "editor/ui/bars.h"
#include "editor/ui/model_picker.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/entities.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

using namespace std::chrono_literals;
using Form = EntityClass::Form;

/// A longer menu would not fit the window. The rest is found by searching.
constexpr size_t most_menu_items = 20;

std::string group_name(const ClassListing& listing) {
    return listing.group.empty() ? "Other" : listing.group;
}

bool has_shapes(const Document& document, bool only_in_world) {
    const Map& map = document.map();
    return std::ranges::any_of(document.selection().objects, [&](NodeRef ref) {
        const bool is_shape = map.kind(ref) == NodeKind::brush || map.kind(ref) == NodeKind::mesh;
        return is_shape && (!only_in_world || map.kind(map.parent(ref)) != NodeKind::entity);
    });
}

}  // namespace

void EntityBrowser::update() {
    const auto now = std::chrono::steady_clock::now();
    if (now - checked_at_ < 1s || editor_.input.engaged() || ImGui::IsAnyItemActive()) return;
    checked_at_ = now;
    if (!editor_.document().project().classes_outdated()) return;
    editor_.document().reload_surroundings();
    editor_.redraw_in(0);
}

const std::vector<ClassListing>& EntityBrowser::listings() {
    if (watch_.changed(editor_, 0)) {
        listings_ = editor_.document().project().class_listings();
        listed_.reset();
    }
    return listings_;
}

std::vector<Suggestion> EntityBrowser::suggestions(std::optional<Form> unwanted, bool brushes_first) {
    const auto& classes = editor_.document().project().entity_classes;
    std::vector<Suggestion> first, rest;
    for (const ClassListing& listing : listings()) {
        if (listing.form == unwanted) continue;
        const auto known = classes.find(listing.name);  // A scene is not read only for its description.
        ((listing.form == Form::brush) == brushes_first ? first : rest)
            .push_back({listing.name.str(), group_name(listing),
                        known == classes.end() ? "" : known->second.description, listing.label});
    }
    std::ranges::move(rest, std::back_inserter(first));
    return first;
}

bool EntityBrowser::would_tie(Name classname, const Pointer& pointer, bool dropped) const {
    const Document& document = editor_.document();
    if (class_named(document.map(), classname).form == Form::point || !has_shapes(document, false)) return false;
    // An entity that has just been placed is still selected, and should not turn into the next one.
    return (!dropped && has_shapes(document, true)) || editor_.workspace.selection_hit(pointer);
}

void EntityBrowser::use(Name classname, const Pointer& pointer, bool ties) {
    Document& document = editor_.document();
    document.cancel_preview();
    current = classname;
    editor_.workspace.report(long_work(classname.str(), [&] {
        return ties ? commit(document, tie_step(document, classname))
                    : place_entity(editor_.workspace, pointer, classname);
    }));
    editor_.redraw_in(0);
}

void EntityBrowser::draw() {
    const std::vector<ClassListing>& all = listings();
    if (search_box("Search entities", query_, px(108))) listed_.reset();
    ImGui::SameLine(0, px(6));
    if (ImGui::Button(
            (elided(group_.empty() ? "All" : group_, px(66), true) + " " + icon::expanded + "###groups").c_str(),
            {px(102), 0}))
        ImGui::OpenPopup("groups");
    tooltip("Show one group of classes");
    const auto groups = [&] {
        std::vector<Suggestion> names = {{.label = "All"}};
        for (const ClassListing& listing : all)
            if (names.back().value != group_name(listing)) names.push_back({group_name(listing)});
        return names;
    };
    if (std::optional<std::string> group = search_popup("groups", "Find a group", groups, false)) {
        group_ = *group;
        listed_.reset();
    }
    if (!listed_) {
        listed_.emplace();
        for (size_t k = 0; k < all.size(); ++k)
            if ((group_.empty() || group_name(all[k]) == group_) &&
                matches_search(all[k].name.str() + " " + all[k].group, query_))
                listed_->push_back(k);
    }
    ImGui::BeginChild("classes");
    if (listed_->empty()) wrapped("No class or scene matches.", theme::muted);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(4), px(2)});
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(listed_->size())); clipper.Step();)
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(all[(*listed_)[row]]);
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void EntityBrowser::draw_row(const ClassListing& listing) {
    const Name classname = listing.name;
    const EntityClass& definition = editor_.document().project().entity_class(classname);
    const ImTextureID picture = definition.model.empty() ? ImTextureID() : model_thumbnail(editor_, definition.model);
    const float side = px(32), width = std::max(ImGui::GetContentRegionAvail().x, 1.0f);
    const ImVec2 min = ImGui::GetCursorScreenPos(), tile(side, side);
    ImGui::PushID(classname.c_str());
    if (ImGui::InvisibleButton("class", {width, side})) current = classname;
    name_last_widget(listing.label);
    const bool hovered = ImGui::IsItemHovered(), is_brush = listing.form == Form::brush;
    if (hovered)
        editor_.panel_hints = {{"Drag", "place it in a view"},
                               {"Double-click", is_brush ? "make it of the selected brushes" : "place it"}};
    if (hovered && ImGui::IsMouseDoubleClicked(0))
        use(classname, viewports_.target(), would_tie(classname, viewports_.target(), false));
    if (ImGui::BeginDragDropSource()) {
        label(listing.label);
        offer_to_views(editor_, [this, classname](const Pointer& pointer, Overlay& overlay, bool released) {
            const bool ties = would_tie(classname, pointer, true);
            if (released) return use(classname, pointer, ties);
            ties ? overlay.box(editor_.document().selection_bounds(), Ink::handle)
                 : show_placement(overlay, editor_.workspace, pointer, classname);
        });
        ImGui::EndDragDropSource();
    } else if (!ImGui::IsItemActive() && ImGui::BeginItemTooltip()) {
        if (picture) ImGui::Image(picture, {px(128), px(128)});
        ImGui::PushTextWrapPos(px(340));
        label(classname.str());
        if (!definition.description.empty()) label(definition.description, theme::muted);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
    ImGui::PopID();

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (hovered || classname == current)
        draw.AddRectFilled(min, min + ImVec2(width, side), classname == current ? theme::accent_wash : theme::raised,
                           px(5));
    if (picture) {
        draw.AddImageRounded(picture, min, min + tile, {0, 0}, {1, 1}, IM_COL32_WHITE, px(5));
    } else {
        const char* glyph = class_glyph(classname, definition);
        draw.AddRectFilled(min, min + tile, theme::field, px(5));
        draw.AddText(min + (tile - ImGui::CalcTextSize(glyph)) / 2,
                     ImColor(definition.color.r, definition.color.g, definition.color.b), glyph);
    }
    const std::string group = elided(group_name(listing), width * 0.3f, true);
    const float y = std::floor((side - ImGui::GetTextLineHeight()) / 2),
                aside = ImGui::CalcTextSize(group.c_str()).x + px(6);
    draw.AddText(min + ImVec2(side + px(8), y), theme::text,
                 elided(listing.label, width - side - aside - px(12)).c_str());
    draw.AddText(min + ImVec2(width - aside, y), theme::muted, group.c_str());
}

void EntityBrowser::open_search(const Pointer& pointer, bool ties) {
    pointer_ = pointer;
    search_ties_ = ties;
    opens_search_ = true;
}

void EntityBrowser::draw_search() {
    if (std::exchange(opens_search_, false)) ImGui::OpenPopup("entity search");
    const auto list = [&] {
        return suggestions(search_ties_ ? std::optional(Form::point) : std::nullopt,
                           has_shapes(editor_.document(), true));
    };
    if (const auto chosen =
            search_popup("entity search", search_ties_ ? "Make the brushes into" : "Place an entity", list, false))
        use(Name(*chosen), pointer_, search_ties_ || would_tie(Name(*chosen), pointer_, false));
}

void EntityBrowser::draw_context_menu() {
    if (editor_.document().kind() != map_document) return;
    if (std::exchange(menu_frame_, ImGui::GetFrameCount()) != ImGui::GetFrameCount() - 1)
        pointer_ = editor_.input.pointer();
    const auto draw_classes = [&](const char* name, bool ties) {
        if (!ImGui::BeginMenu(name)) return;
        if (ImGui::MenuItem("Search…", std::string(editor_.key_of(*editor_.commands.find(ties ? "entity.tie_search"
                                                                                              : "entity.search")))
                                           .c_str()))
            open_search(pointer_, ties);
        std::map<std::string, std::vector<const ClassListing*>> groups;
        for (const ClassListing& listing : listings())
            if (!ties || listing.form != Form::point) groups[group_name(listing)].push_back(&listing);
        size_t shown = 0;
        for (const auto& [group, members] : groups) {
            if (shown++ == most_menu_items) break;
            if (!ImGui::BeginMenu(group.c_str())) continue;
            for (const ClassListing* listing : std::span(members).first(std::min(members.size(), most_menu_items))) {
                ImGui::PushID(listing->name.c_str());
                if (ImGui::MenuItem(listing->label.c_str())) use(listing->name, pointer_, ties);
                ImGui::PopID();
            }
            if (members.size() > most_menu_items && ImGui::MenuItem("More…")) open_search(pointer_, ties);
            ImGui::EndMenu();
        }
        ImGui::EndMenu();
    };
    draw_classes("Place Entity", false);
    const Document& document = editor_.document();
    if (has_shapes(document, false)) {
        draw_classes("Make Brush Entity", true);
        if (!selected_entities(document.map(), document.selection()).empty()) command_item(editor_, "entity.to_world");
    }
    ImGui::Separator();
}

}  // namespace trowel
