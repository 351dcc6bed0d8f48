#include "editor/ui/prefab_browser.h"

#include <algorithm>

#include "editor/ui/bars.h"
#include "editor/ui/widgets.h"
#include "engine/commands/prefab_edits.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A larger file is a whole level, which is not worth loading for a picture.
constexpr uintmax_t most_bytes_pictured = 1 << 20;
constexpr const char* make_icon = "\ue146";

}  // namespace

std::vector<PrefabBrowser::File> PrefabBrowser::scan(const Path& folder, bool is_project, const Path& open_map) {
    std::vector<File> files;
    std::error_code error, ignored;
    const Path home = folder.parent_path();
    for (fs::recursive_directory_iterator entry(home, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
        const Path& path = entry->path();
        // Outside a project, the map may lie among any number of unrelated folders.
        if (path.filename().string().starts_with('.') || (!is_project && entry.depth() == 0 && path != folder))
            entry.disable_recursion_pending();
        if (const std::string type = extension_of(path); type != ".gtm" && type != ".tdm") continue;
        if (!entry->is_regular_file(ignored) || fs::equivalent(path, open_map, ignored)) continue;
        const bool in_folder = *path.lexically_relative(folder).begin() != "..";
        files.push_back({path,
                         (in_folder ? "" : "/") +
                             path.lexically_relative(in_folder ? folder : home).replace_extension().generic_string(),
                         entry->last_write_time(ignored), entry->file_size(ignored)});
    }
    std::ranges::sort(files, {},
                      [](const File& file) { return std::pair(file.name.starts_with('/'), fold_case(file.name)); });
    return files;
}

void PrefabBrowser::update() {
    Document& document = editor_.document();
    if (document_watch_.changed(editor_, 0)) {
        if (scanning_.started()) scanning_.take();
        if (loading_.started()) loading_.take();
        files_.clear();
        thumbnails_.clear();
        scanned_at_ = {};
    }
    if (scanning_.finished()) files_ = scanning_.take();
    if (loading_.finished()) {
        thumbnails_.erase(being_loaded_.path);
        Thumbnail& thumbnail = thumbnails_[being_loaded_.path];
        thumbnail.modified = being_loaded_.modified;
        thumbnail.document = loading_.take();
    }
    const auto now = std::chrono::steady_clock::now();
    if (now - checked_at_ < 1s || editor_.input.engaged()) return;
    checked_at_ = now;
    if (!document.scene().prefabs().outdated()) return;
    document.reload_surroundings();
    editor_.redraw_in(0);
}

void PrefabBrowser::draw() {
    const Document& document = editor_.document();
    search_box("Search prefabs", query_, px(34));
    ImGui::SameLine(0, px(6));
    command_button(editor_, "prefab.make", make_icon);
    const Result<Path> folder = prefab_folder(document);
    if (!folder) return wrapped(folder.error().message, theme::muted);
    if (const auto now = std::chrono::steady_clock::now(); now - scanned_at_ > 3s && !scanning_.started()) {
        scanned_at_ = now;
        scanning_.start([at = *folder, is_project = !document.project().is_starter,
                         open = document.file()] { return scan(at, is_project, open); },
                        editor_.wake);
    }
    if (!ImGui::GetDragDropPayload()) dragged_bounds_.reset();

    std::vector<const File*> listed;
    for (const File& file : files_)
        if (query_.empty() || matches_search(file.name, query_)) listed.push_back(&file);
    ImGui::BeginChild("prefabs", {}, ImGuiChildFlags_None, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    if (listed.empty())
        wrapped(files_.empty() ? "No prefabs yet. Select some objects, and press the button above to make one."
                               : "No prefab matches.",
                theme::muted);
    const float gap = ImGui::GetStyle().ItemSpacing.x, width = ImGui::GetContentRegionAvail().x - px(4) + gap;
    const int columns = std::max(1, static_cast<int>(width / (px(104) + gap))), count = static_cast<int>(listed.size());
    const float side = std::max(std::floor(width / static_cast<float>(columns) - gap), px(16));
    ImGuiListClipper clipper;
    for (clipper.Begin((count + columns - 1) / columns); clipper.Step();) {
        for (int cell = clipper.DisplayStart * columns; cell < std::min(clipper.DisplayEnd * columns, count); ++cell) {
            if (cell % columns != 0) ImGui::SameLine();
            ImGui::PushID(listed[cell]->path.c_str());
            draw_cell(*listed[cell], side);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

void PrefabBrowser::draw_cell(const File& file, float side) {
    const ImVec2 min = ImGui::GetCursorScreenPos(), max = min + ImVec2(side, side);
    ImGui::InvisibleButton("prefab", {side, side + ImGui::GetTextLineHeight() + px(3)});
    const bool hovered = ImGui::IsItemHovered();
    tooltip(file.name, {}, "Drag it into a view. Right-click to open it.");
    if (hovered && ImGui::IsMouseDoubleClicked(0)) place(file.path, viewports_.target());
    if (ImGui::BeginDragDropSource()) {
        offer(file);
        ImGui::EndDragDropSource();
    }
    if (ImGui::BeginPopupContextItem()) {
        if (ImGui::MenuItem("Place in View")) place(file.path, viewports_.target());
        if (ImGui::MenuItem("Open")) editor_.invoke("file.open", {{"path", file.path.string()}});
        ImGui::EndPopup();
    }
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (const GLuint picture = picture_of(file, side)) {
        draw.AddImageRounded(texture_id(picture), min, max, {0, 1}, {1, 0}, IM_COL32_WHITE, px(5));
    } else {
        draw.AddRectFilled(min, max, theme::field, px(5));
        draw.AddText((min + max - ImGui::CalcTextSize(icon::map)) / 2, theme::muted, icon::map);
    }
    if (hovered) draw.AddRect(min + ImVec2(1, 1), max - ImVec2(1, 1), theme::text, px(4), 0, px(2));
    draw.AddText({min.x, max.y + px(2)}, theme::muted, elided(file.name, side, true).c_str());
}

GLuint PrefabBrowser::picture_of(const File& file, float side) {
    const auto found = thumbnails_.find(file.path);
    if ((found == thumbnails_.end() || found->second.modified != file.modified) && !loading_.started() &&
        file.bytes <= most_bytes_pictured) {
        being_loaded_ = file;
        const auto load = [path = file.path] {
            Result<LoadedMap> loaded = load_map(path);
            return loaded ? std::make_unique<Document>(std::move(loaded->map), path) : nullptr;
        };
        loading_.start(load, editor_.wake);
    }
    if (found == thumbnails_.end() || !found->second.document) return 0;
    Thumbnail& thumbnail = found->second;
    if (const std::pair state(editor_.materials->revision(), side); std::exchange(thumbnail.rendered, state) != state) {
        const Vec2 size(side);
        View view{ViewKind::perspective, framing({}, thumbnail.document->scene().index().bounds(), size), size};
        view.camera.lens = 1.35;  // Framing leaves a margin that a small picture cannot spare.
        thumbnail.chunks.sync(*thumbnail.document);
        thumbnail.target.begin(size * double{ImGui::GetIO().DisplayFramebufferScale.x}, 4);
        renderer_.draw({.view = view, .grid_step = 0, .edges = false}, thumbnail.chunks, *editor_.materials,
                       editor_.document().map().header());
        thumbnail.target.end();
    }
    return thumbnail.target.texture();
}

void PrefabBrowser::offer(const File& file) {
    if (!dragged_bounds_) dragged_bounds_ = prefab_bounds(editor_.document(), file.path);
    const Result<Box>& bounds = *dragged_bounds_;
    bounds ? label(file.name) : label(bounds.error().message, theme::error);
    offer_to_views(editor_, [this, path = file.path, bounds](const Pointer& pointer, Overlay& overlay, bool released) {
        if (released) return place(path, pointer);
        if (!bounds) return;
        const Box box = bounds->moved(placement_under(editor_.workspace, pointer, *bounds));
        overlay.box(box, Ink::handle);
        overlay.patches.push_back({{box.corner(0), box.corner(1), box.corner(5), box.corner(4)}, Ink::handle});
    });
}

void PrefabBrowser::place(const Path& file, const Pointer& pointer) {
    Document& document = editor_.document();
    document.cancel_preview();
    editor_.workspace.commit("Placing " + file.filename().string(), [&]() -> Result<Step> {
        const Result<Box> bounds = prefab_bounds(document, file);
        if (!bounds) return bounds.error();
        return place_prefab_step(document, file, placement_under(editor_.workspace, pointer, *bounds));
    });
}

}  // namespace trowel
