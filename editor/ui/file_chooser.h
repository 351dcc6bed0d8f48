#pragma once

#include "engine/formats/gtm/gtm.h"

namespace trowel {

/// The dialog in which a map to open, or a place to save one, is chosen.
class FileChooser {
public:
    enum class Outcome { undecided, chosen, cancelled };

    /// For opening.
    explicit FileChooser(const Path& folder);
    /// For saving. `text_warning` is shown while text is the chosen encoding.
    FileChooser(const Path& folder, std::string name, Encoding encoding, std::string text_warning);

    Outcome draw();
    bool saving() const { return saving_; }
    const Path& path() const { return path_; }
    Encoding encoding() const { return extension_of(path_) == ".json" ? Encoding::text : encoding_; }

private:
    struct Entry {
        std::string name;
        bool is_folder = false;
    };

    void enter(const Path& folder);
    /// Whether a file was double-clicked.
    bool draw_entries();
    /// Acts on the name: enters a folder, complains, asks before replacing, or settles on `path_`.
    bool accept();

    bool saving_ = false;
    Path folder_, path_;
    std::string name_, complaint_, text_warning_;
    std::vector<Entry> entries_;
    Encoding encoding_ = Encoding::binary;
    Path replacing_;  ///< The existing file that the user has been asked about.
    bool wants_focus_ = true;
};

}  // namespace trowel
