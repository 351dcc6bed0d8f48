#pragma once

// VoxelCore's text models, as the game builds them.

#include "engine/formats/import/note.h"
#include "engine/formats/model.h"
#include "engine/formats/vcm/shapes.h"

namespace trowel::vcm {

/// A named bone, with the polygons of which it is the nearest named ancestor.
struct Bone {
    std::string name;
    int parent = -1;
    Vec3 pivot{0};                  ///< In the model.
    std::vector<Polygon> polygons;  ///< At rest in the model, and in the game's order.
};

struct Finding {
    Position position;
    bool is_error = false;
    std::string text;

    /// Such as "line 3, column 7: this box has no from".
    std::string placed() const;
};

struct Contents {
    std::vector<Bone> bones;  ///< `root` first, and each after its parent.
    Convention convention = Convention::v0_32;
    bool looks_old = false;  ///< It is read as 0.32 only because nothing says otherwise, and seems to be for 0.31.
    size_t boxes = 0, rects = 0, tris = 0;
    std::vector<Finding> findings;  ///< In the order of the text. An element with an error is left out.
    bool is_unreadable = false;     ///< It has a syntax error, which is its only finding.
};

/// By its extension, which is .vcm or .xml.
bool is_model_file(const Path& file);
Spelling spelling_of(const Path& file);

/// "0.31" or "0.32".
std::string_view version_of(Convention convention);
/// The format has no version mark, so Trowel keeps one in a comment.
std::string convention_comment(Convention convention, Spelling spelling);
/// That comment, if there is one.
std::optional<std::pair<Convention, Comment>> stated_convention(std::string_view text, const Syntax& syntax);

/// `convention` is for a text that states none.
Contents read(std::string_view text, Spelling spelling, std::optional<Convention> convention = {});
Notes notes_on(const Contents& contents);

/// A file's bytes, with UTF-16 made into UTF-8.
Result<std::string> load_text(const Path& file);

/// With the textures of the content pack around `file`. Each part is named after its bone, whose index
/// `bones` gets.
Model to_model(const Contents& contents, const Path& file, std::vector<size_t>* bones = nullptr);
/// Fails if the file has a syntax error. Elements with errors are among those `left_out`.
Result<Model> load_model(const Path& file);

}  // namespace trowel::vcm
