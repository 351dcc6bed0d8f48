#pragma once

#include "editor/ui/background.h"
#include "editor/ui/viewports.h"

namespace trowel {

/// The project's other maps as pictures, which can be dragged into the views.
class PrefabBrowser {
public:
    static constexpr const char* title = "Prefabs";

    PrefabBrowser(Editor& editor, Viewports& viewports) : editor_(editor), viewports_(viewports) {}

    /// Takes up finished work, and reads prefabs again that have changed on disk.
    void update();
    void draw();
    bool idle() const { return !scanning_.started() && !loading_.started(); }
    /// Looks at the disk again as soon as it can.
    void rescan() { scanned_at_ = checked_at_ = {}; }

private:
    struct File {
        Path path;
        std::string name;  ///< From the prefab folder or the project's root.
        std::filesystem::file_time_type modified;
        uintmax_t bytes = 0;
    };
    struct Thumbnail {
        std::filesystem::file_time_type modified;
        std::unique_ptr<Document> document;  ///< Null if it cannot be read.
        Chunks chunks;
        RenderTarget target;
        std::optional<std::pair<uint64_t, float>> rendered;  ///< The materials' revision, and the size.
    };

    static std::vector<File> scan(const Path& folder, bool is_project, const Path& open_map);
    void draw_cell(const File& file, float side);
    /// Zero until there is one.
    GLuint picture_of(const File& file, float side);
    void offer(const File& file);
    void place(const Path& file, const Pointer& pointer);

    Editor& editor_;
    Viewports& viewports_;
    std::string query_;
    std::vector<File> files_;
    Background<std::vector<File>> scanning_;
    std::chrono::steady_clock::time_point scanned_at_, checked_at_;
    Watch document_watch_;
    Background<std::unique_ptr<Document>> loading_;
    File being_loaded_;
    std::map<Path, Thumbnail> thumbnails_;
    ViewRenderer renderer_;
    std::optional<Result<Box>> dragged_bounds_;
};

}  // namespace trowel
