#pragma once

#include "editor/ui/file_chooser.h"
#include "editor/ui/file_report.h"
#include "engine/project/any_map.h"

namespace trowel {

/// Import into the open map, export, and the extraction of WAD textures.
class MapExchange {
public:
    /// `start_folder` gives the folder in which choosing a file starts.
    MapExchange(Editor& editor, std::function<Path()> start_folder)
        : editor_(editor), start_folder_(std::move(start_folder)), report_(editor) {}

    void add_to_editor();
    /// Says what opening `file` took, once it is the document.
    void report_opened(const Path& file, std::string_view dialect, Notes notes);

    /// Has the document read its WADs and FGD again when it names others.
    void update();
    bool has_dialog() const { return chooser_.has_value(); }
    void draw_dialog();

    /// Called with a title and a message.
    std::function<void(std::string, std::string)> on_failure;

private:
    struct Outcome {
        std::string headline;
        Notes notes;
    };

    /// Does `work` as long work, and shows how it went. Says whether it succeeded.
    bool perform(const std::string& title, const char* failure_title, const std::function<Result<Outcome>()>& work);
    Status import_file(const Path& file);
    Status export_file(const Path& file);
    Status extract(bool only_used);

    Editor& editor_;
    std::function<Path()> start_folder_;
    FileReport report_;
    std::optional<FileChooser> chooser_;
    Path last_export_;
    std::string named_files_;  ///< As the document's project was read with.
    const Document* document_ = nullptr;
};

}  // namespace trowel
