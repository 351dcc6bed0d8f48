#include "editor/ui/change_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "editor/ui/node_lists.h"
#include "editor/ui/overlay_painter.h"
#include "editor/ui/widgets.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/document/repository.h"

namespace trowel {
namespace {

/// Git is asked for a new commit this often at most, and only in frames that are drawn anyway.
constexpr std::chrono::seconds commit_interval{2};
/// Marks are painted anew in every frame, so a view shows only the nearest, and a detailed shape as its box.
constexpr size_t most_marks_in_view = 1000, most_marked_faces = 100;

Ink ink_of(const Difference& difference) {
    return difference.before == root ? Ink::added : difference.after == root ? Ink::removed : Ink::changed;
}

const char* word_for(Ink ink) {
    return ink == Ink::added ? "added" : ink == Ink::removed ? "removed" : "changed";
}

/// Without a scene to ask, a point entity or an instance is a small box.
Box rough_bounds(const Map& map, NodeRef ref) {
    const Node& node = map.node(ref);
    const auto* entity = node.as<Entity>();
    const auto* instance = node.as<Instance>();
    if ((!entity && !instance) || map.has_children(ref)) return node.bounds;
    const Vec3& origin = entity ? entity->origin : instance->origin;
    return Box{origin, origin}.grown(8);
}

}  // namespace

std::optional<ChangeList::Found> ChangeList::compare(Commit& commit, const Map& map, bool is_edited, bool asks_git) {
    if (commit.file.empty()) return Found{.error = "Save the map in a git repository to see what changes in it."};
    if (asks_git || !commit.comparison) {
        const Result<std::string> version = committed_version(commit.file);
        if (!version || *version != commit.version) commit.comparison.reset();
        if (!version) return Found{.error = version.error().message};
        if (commit.comparison && !is_edited) return {};
        if (!commit.comparison) {
            Result<Map> committed = committed_map(commit.file, *version);
            if (!committed) return Found{.error = committed.error().message};
            commit.version = *version;
            commit.comparison.emplace(std::move(*committed));
        }
    }
    const Map& before = commit.comparison->before();
    Found found{.is_committed = !commit.version.empty(),
                .before = before,
                .after = map,
                .of_header = header_differences(before.header(), map.header()),
                .differences = commit.comparison->with(map)};
    for (const Difference& own : found.differences) {
        ++found.counts[ink_of(own)];
        // A layer or group shows only through what changed in it.
        const Box now = own.after == root ? Box() : rough_bounds(map, own.after);
        if (!now.empty() || (own.edited && is_brush_entity(map, own.after)))
            found.marks.push_back({now, map.shared(own.after), own.after, ink_of(own)});
        if (const Box old = own.before == root ? Box() : rough_bounds(before, own.before); !old.empty() && old != now)
            found.marks.push_back(
                {old, before.shared(own.before), root, own.after == root ? Ink::removed : Ink::ghost});
    }
    return found;
}

void ChangeList::show(std::optional<Found> found) {
    found_ = std::move(found);
    details_.clear();
    in_view_.clear();
    if (!found_) return;
    // Only the scene knows how large entities and instances are.
    const Scene& scene = editor_.document().scene();
    for (Mark& mark : found_->marks)
        if (scene.map().contains(mark.ref) && scene.map().kind(mark.ref) <= NodeKind::instance)
            mark.bounds = scene.bounds({&mark.ref, 1});
}

void ChangeList::update() {
    const Document& document = editor_.document();
    const bool is_on = shown && document.kind() == map_document;
    const bool is_other = !is_on || commit_.generation != editor_.generation || commit_.file != document.file();
    if (comparing_.finished())
        if (std::optional<Found> found = comparing_.take(); found && !is_other) show(std::move(found));
    if (is_other) show({});
    if (comparing_.started()) return;
    if (is_other) commit_ = {is_on ? document.file() : Path(), editor_.generation};
    if (!is_on || document.previewing()) return;
    const auto now = std::chrono::steady_clock::now();
    const bool is_edited = map_watch_.changed(editor_, document.state()) || !found_;
    const bool asks_git = now > asked_git_ + commit_interval;
    if (!is_edited && !asks_git) return;
    if (asks_git) asked_git_ = now;
    comparing_.start([=, this, map = document.map()] { return compare(commit_, map, is_edited, asks_git); },
                     editor_.wake);
}

void ChangeList::annotate(Overlay& overlay, const View& view) {
    if (!found_) return;
    const auto [seen, is_new] = in_view_.try_emplace(view.kind);
    auto& [seen_from, marks] = seen->second;
    if (std::exchange(seen_from, view) != view || is_new) {
        marks.clear();
        const std::vector<Plane> volume = view.volume();
        for (const Mark& mark : found_->marks)
            if (may_see(volume, mark.bounds)) marks.push_back(&mark);
        const auto last = marks.begin() + static_cast<ptrdiff_t>(std::min(marks.size(), most_marks_in_view));
        std::ranges::nth_element(marks, last, {}, [eye = view.origin()](const Mark* mark) {
            return glm::distance(eye, glm::clamp(eye, mark->bounds.min, mark->bounds.max));
        });
        marks.erase(last, marks.end());
    }
    const Map& map = editor_.document().map();
    for (const Mark* mark : marks) {
        // One that is being dragged would be left behind.
        if (mark->ref != root &&
            !(map.contains(mark->ref) && map.shared(mark->ref) == mark->node && is_visible(map, mark->ref)))
            continue;
        const Polygons* shape = mark->node->polygons();
        if (!shape || shape->faces.size() > most_marked_faces) {
            overlay.box(mark->bounds, mark->ink);
            continue;
        }
        overlay.edges(*shape, mark->ink);
        if (mark->ink == Ink::ghost) continue;
        for (const Face& face : shape->faces) {
            const Vec3 sight = view.is_3d() ? shape->corner(face, 0) - view.eye() : view.forward();
            const bool is_convex = mark->node->kind() == NodeKind::brush || face.count <= 4;
            if (is_convex && glm::dot(shape->area_normal(face), sight) < 0)
                overlay.patches.push_back({shape->corners(face), mark->ink});
        }
    }
}

void ChangeList::draw() {
    const bool has_any = found_ && (!found_->differences.empty() || !found_->of_header.empty());
    ImGui::AlignTextToFramePadding();
    heading(!found_                  ? "Comparing…"
            : !found_->error.empty() ? "No commit to compare with"
            : !found_->is_committed  ? "Not committed yet"
            : has_any                ? "Since the last commit"
                                     : "No changes since the last commit");
    if (has_any) {
        for (const auto& [ink, count] : found_->counts) {
            ImGui::SameLine(0, px(14));
            label(fmt::format("{} {}", count, word_for(ink)), color_of(ink));
        }
        ImGui::SameLine(0, px(14));
        if (ImGui::Button("Select All")) select_all();
        tooltip("Selects what was added or changed");
    }
    if (close_button()) shown = false;
    if (found_ && !found_->error.empty()) wrapped(found_->error, theme::muted);
    if (!has_any) return;

    ImGui::BeginChild("changes");
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(found_->of_header.size() + found_->differences.size())); clipper.Step();) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            ImGui::PushID(row);
            draw_row(row);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

void ChangeList::draw_row(size_t row) {
    const float aside_width = 0.6f * ImGui::GetContentRegionAvail().x;
    if (row < found_->of_header.size()) {
        list_row("changed map", elided(found_->of_header[row], aside_width), false, color_of(Ink::changed));
        return tooltip(found_->of_header[row]);
    }
    const Difference& own = found_->differences[row - found_->of_header.size()];
    const auto [details, is_new] = details_.try_emplace(row);
    std::vector<std::string>& lines = details->second;
    if (is_new) {
        constexpr size_t most_lines = 16;
        lines = details_of(found_->before, found_->after, own);
        if (const size_t count = lines.size(); count > most_lines) {
            lines.resize(most_lines);
            lines.push_back(fmt::format("and {} more", count - most_lines));
        }
    }
    const std::string title =
        fmt::format("{} {}", word_for(ink_of(own)),
                    node_title(own.after == root ? found_->before.node(own.before) : found_->after.node(own.after)));
    const bool is_chosen = chosen_ && chosen_->before == own.before && chosen_->after == own.after;
    if (list_row(title, elided(fmt::to_string(fmt::join(lines, "; ")), aside_width), is_chosen,
                 color_of(ink_of(own)))) {
        chosen_ = own;
        Box old;
        if (own.after == root)
            found_->before.for_each_within(own.before,
                                           [&](NodeRef ref) { old.add(rough_bounds(found_->before, ref)); });
        old.empty() ? go_to_node(editor_, viewports_, own.after) : viewports_.frame(old);
    }
    tooltip(title, {}, fmt::to_string(fmt::join(lines, "\n")));
}

void ChangeList::select_all() {
    Document& document = editor_.document();
    const Map& map = document.map();
    std::vector<NodeRef> objects;
    const auto take = [&](NodeRef ref) {
        if (!map.has_children(ref) && is_editable(map, ref, root)) objects.push_back(object_of(map, ref, root));
    };
    for (const Difference& own : found_->differences)
        if (map.contains(own.after) && map.kind(own.after) != NodeKind::layer) map.for_each_within(own.after, take);
    document.select(Selection().of_objects(std::move(objects)));
}

}  // namespace trowel
