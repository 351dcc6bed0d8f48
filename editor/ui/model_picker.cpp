#include "editor/ui/model_picker.h"

#include <algorithm>
#include <cassert>

#include "editor/render/gpu_models.h"
#include "editor/ui/background.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/text.h"
#include "engine/project/model_library.h"
#include "engine/project/model_portrait.h"

namespace trowel {
namespace {

using namespace std::chrono_literals;

constexpr int thumbnail_side = 128;
constexpr size_t most_thumbnails = 512;

/// The list of the project's models, their thumbnails, and the watch on their files.
class ModelCatalog {
public:
    /// There is one editor at a time, as there is one ImGui context.
    static inline ModelCatalog* current = nullptr;

    explicit ModelCatalog(Editor& editor) : editor_(editor) { current = this; }
    ModelCatalog(const ModelCatalog&) = delete;
    ~ModelCatalog() { current = current == this ? nullptr : current; }

    static ModelCatalog& of([[maybe_unused]] const Editor& editor) {
        assert(current && &current->editor_ == &editor);
        return *current;
    }

    void update() {
        ++frame_;
        Document& document = editor_.document();
        const std::shared_ptr<ModelLibrary> library = document.project().models;
        if (std::exchange(library_, library) != library) revision_ = library->revision();
        if (listing_.finished()) files_ = listing_.take();
        if (painting_.finished()) take(painting_.take());
        const auto now = std::chrono::steady_clock::now();
        if (now - checked_at_ < 1s || editor_.input.engaged() || document.previewing()) return;
        checked_at_ = now;
        library->forget_changed();
        std::erase_if(thumbnails_, [&](const auto& entry) {
            const Thumbnail& thumbnail = entry.second;
            if (thumbnail.last_frame + 1 < frame_) return thumbnails_.size() > most_thumbnails;
            return !are_unchanged(thumbnail.sources);
        });
        if (std::exchange(revision_, library->revision()) == library->revision()) return;
        document.reload_surroundings();
        editor_.redraw_in(0);
    }

    bool idle() const { return !listing_.started() && !painting_.started() && !editor_.chunks->models().is_loading(); }

    ImTextureID thumbnail(std::string_view path) {
        const Project& project = editor_.document().project();
        const Path file = project.resolve(path, project.root);
        if (const auto found = thumbnails_.find(file); found != thumbnails_.end()) {
            found->second.last_frame = frame_;
            return found->second.texture.exists() ? texture_id(found->second.texture.id()) : nullptr;
        }
        // One at a time, so that those that have scrolled past are never read.
        if (!painting_.started())
            painting_.start(
                [file, own = Project{.root = project.root, .settings = project.settings}] { return paint(file, own); },
                editor_.wake);
        return nullptr;
    }

    std::optional<std::string> draw_picker(const std::string& marked) {
        if (ImGui::IsWindowAppearing()) {
            query_.clear();
            ImGui::SetKeyboardFocusHere();
            if (!listing_.started()) listing_.start([library = library_] { return library->files(); }, editor_.wake);
        }
        search_box("Find a model or scene", query_);
        std::vector<const std::string*> listed;
        for (const std::string& file : files_)
            if (matches_search(std::string_view(file).substr(file.find('/')), query_)) listed.push_back(&file);
        std::optional<std::string> chosen;
        if (enter_pressed() && !listed.empty()) chosen = *listed.front();
        ImGui::BeginChild("cells", {}, ImGuiChildFlags_None, ImGuiWindowFlags_AlwaysVerticalScrollbar);
        if (listed.empty() && !listing_.started())
            wrapped(files_.empty()
                        ? "The project has no models. Put .glb, .gltf, .obj, .vcm or .tscn files anywhere in it."
                        : "No model matches.",
                    theme::muted);
        constexpr int columns = 4;
        const float side =
            std::floor((ImGui::GetContentRegionAvail().x - (columns - 1) * ImGui::GetStyle().ItemSpacing.x) / columns);
        const int count = static_cast<int>(listed.size());
        ImGuiListClipper clipper;
        for (clipper.Begin((count + columns - 1) / columns); clipper.Step();) {
            for (int cell = clipper.DisplayStart * columns; cell < std::min(clipper.DisplayEnd * columns, count);
                 ++cell) {
                if (cell % columns != 0) ImGui::SameLine();
                if (draw_cell(*listed[cell], side, *listed[cell] == marked)) chosen = *listed[cell];
            }
        }
        ImGui::EndChild();
        return chosen;
    }

private:
    struct Thumbnail {
        Texture texture;
        ModelSources sources;
        uint64_t last_frame = 0;
    };
    struct Painted {
        Path file;
        ModelSources sources;
        Image image;
    };

    static Painted paint(const Path& file, const Project& project) {
        const ModelPtr loaded = load_model(file, {}, project);
        return {file, loaded->sources, loaded->draws() ? model_portrait(loaded->model, thumbnail_side) : Image()};
    }

    void take(Painted painted) {
        Thumbnail& thumbnail =
            thumbnails_[painted.file] = {.sources = std::move(painted.sources), .last_frame = frame_};
        if (!painted.image.empty())
            thumbnail.texture = editor_.materials->upload(painted.image, ImageDetail::thumbnail, false);
    }

    bool draw_cell(const std::string& path, float side, bool marked) {
        const ImVec2 min = ImGui::GetCursorScreenPos();
        ImGui::PushID(path.c_str());
        const bool clicked = ImGui::InvisibleButton("cell", {side, side + ImGui::GetTextLineHeight() + px(3)});
        ImGui::PopID();
        name_last_widget(path);
        paint_model(editor_, path, min, side);
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        if (marked || ImGui::IsItemHovered())
            draw.AddRect(min + ImVec2(1, 1), min + ImVec2(side - 1, side - 1), marked ? theme::accent : theme::text,
                         px(4), 0, px(2));
        draw.AddText(min + ImVec2(0, side + px(2)), marked ? theme::accent : theme::muted,
                     elided(Path(path).stem().string(), side).c_str());
        tooltip(path);
        return clicked;
    }

    Editor& editor_;
    std::shared_ptr<ModelLibrary> library_;
    uint64_t revision_ = 0, frame_ = 0;
    std::chrono::steady_clock::time_point checked_at_;
    std::vector<std::string> files_;
    std::string query_;
    std::map<Path, Thumbnail> thumbnails_;
    Background<std::vector<std::string>> listing_;
    Background<Painted> painting_;
};

}  // namespace

void add_model_catalog(Editor& editor) {
    auto& catalog = editor.own<ModelCatalog>(editor);
    editor.panels.push_back({.dock = Dock::dialog,
                             .title = "Models",
                             .draw =
                                 [&editor] {
                                     if (editor.chunks->models().is_loading()) editor.redraw_in(0.03);
                                 },
                             .update = [&catalog] { catalog.update(); },
                             .idle = [&catalog] { return catalog.idle(); }});
}

ImTextureID model_thumbnail(Editor& editor, std::string_view path) {
    return ModelCatalog::of(editor).thumbnail(path);
}

void paint_model(Editor& editor, std::string_view path, ImVec2 min, float side, bool dimmed) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec2 size(side, side);
    draw.AddRectFilled(min, min + size, dimmed ? theme::field : theme::hovered, px(4));
    if (ImTextureID picture = model_thumbnail(editor, path)) {
        draw.AddImage(picture, min, min + size, {0, 0}, {1, 1}, IM_COL32(255, 255, 255, dimmed ? 90 : 255));
    } else {
        draw.AddText(min + (size - ImGui::CalcTextSize(icon::mesh)) / 2, theme::muted, icon::mesh);
    }
}

bool model_picker(Editor& editor, const char* popup_id, std::string& path) {
    const ImVec2 size(px(340), px(320)), below(ImGui::GetItemRectMax().x, ImGui::GetItemRectMax().y + px(4));
    if (!ImGui::IsPopupOpen(popup_id)) return false;
    ImGui::SetNextWindowPos(
        {std::max(below.x - size.x, 0.0f), std::min(below.y, ImGui::GetIO().DisplaySize.y - size.y)},
        ImGuiCond_Appearing);
    ImGui::SetNextWindowSize(size);
    if (!ImGui::BeginPopup(popup_id)) return false;
    const std::optional<std::string> chosen = ModelCatalog::of(editor).draw_picker(path);
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    path = chosen.value_or(path);
    return chosen.has_value();
}

}  // namespace trowel
