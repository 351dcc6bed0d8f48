#pragma once

#include "editor/ui/editor.h"

namespace trowel {

/// The dialog in which a file to open or import, or a place to save or export to, is chosen.
class FileChooser {
public:
    enum class Outcome { undecided, chosen, cancelled };

    enum class Purpose { opening, importing, saving, exporting, other };

    FileChooser(Purpose purpose, const Path& folder, std::string name = {});
    explicit FileChooser(FileRequest request);
    /// For saving. Without an `encoding`, it offers that of the project that the folder is in.
    /// `text_warning` is shown while text is the chosen encoding.
    FileChooser(const Path& folder, std::string name, std::optional<Encoding> encoding, std::string text_warning);

    Outcome draw();
    bool saving() const { return request_.saving; }
    const Path& path() const { return path_; }
    Encoding encoding() const { return extension_of(path_) == ".json" ? Encoding::text : encoding_; }

private:
    struct Entry {
        std::string name;
        bool is_folder = false;
    };

    /// Whether a file of this name is of a kind that is being chosen.
    bool suits(const Path& file) const;
    void draw_encodings();
    void draw_export_formats();
    void follow_project(const Path& file);
    void enter(const Path& folder);
    /// Whether a file was double-clicked.
    bool draw_entries();
    /// Acts on the name: enters a folder, complains, asks before replacing, or settles on `path_`.
    bool accept();

    FileRequest request_;
    Purpose purpose_ = Purpose::other;
    Path folder_, path_;
    std::vector<Path> drives_;
    std::string name_, complaint_, text_warning_;
    std::vector<Entry> entries_;
    Encoding encoding_ = Encoding::binary;
    bool follows_project_ = false;  ///< Until the user chooses an encoding.
    std::string extension_;         ///< For a name that has none.
    Path replacing_;                ///< The existing file that the user has been asked about.
    bool wants_focus_ = true;
};

}  // namespace trowel
