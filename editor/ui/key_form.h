#pragma once

#include "editor/ui/material_cells.h"
#include "editor/ui/search_popup.h"
#include "editor/ui/widgets.h"
#include "engine/commands/entities.h"

namespace trowel {

/// What the pages of the entity inspector edit, and how they do it.
struct Subjects {
    Editor& editor;
    std::vector<NodeRef> entities;  ///< None stands for worldspawn.
    bool only_this_copy = false;
    bool previewing = false;

    /// Commits the step that `make` gives for the map without any preview, or shows it as the preview.
    void apply(const std::function<Result<Step>(const Document&)>& make, bool previews = false);
    void change(const char* label, const std::function<void(Entity&)>& change);
    /// Acts on what a number field says. `set` is given what makes the new number from the old.
    void follow(const NumberChange& change,
                const std::function<void(const std::function<double(double)>& renumber, bool previews)>& set);
    /// Returns the text once it has been entered or the field has been left. No `value` shows as "mixed".
    std::optional<std::string> text_field(const char* id, const std::optional<std::string>& value, float width,
                                          const char* hint = "", bool multiline = false);
    /// The names in the map, and the targets that are not names.
    std::vector<Suggestion> targets() const;

    std::string typed{};
    std::optional<double> scrubbed{};
};

/// The keys of the subjects, each with the control for its type.
class KeyForm {
public:
    explicit KeyForm(Subjects& subjects) : subjects_(subjects), editor_(subjects.editor), materials_(editor_) {}

    /// Call when the subjects or the map have changed.
    void summarise();
    void draw();
    /// Only the keys that are stored, as text.
    void draw_raw();

private:
    using Numbers = std::array<std::optional<double>, 3>;
    struct Row {
        EntityKey key;
        bool declared = false, stored = false, overridden = false;
        size_t holders = 0;
        std::optional<std::string> value;  ///< Nothing where they differ.
        Numbers numbers;

        ImU32 color() const { return stored && value ? theme::text : theme::muted; }
    };
    using Rewrite = std::function<std::optional<std::string>(std::string_view old)>;

    /// `exactly` stores even a default value.
    void set(const Row& row, const Rewrite& rewrite, bool previews = false, bool exactly = false);
    void set_to(const Row& row, const std::optional<std::string>& value, bool exactly = false);
    void draw_row(const Row& row, bool raw);
    void draw_control(const Row& row, float width);
    void draw_text(const Row& row, float width, bool exactly = false, bool is_wrong = false);
    void draw_numbers(const Row& row, int count, float width);
    void draw_choices(const Row& row, float width);
    void draw_flags(const Row& row);
    void draw_color(const Row& row, float width);
    void draw_file(const Row& row, float width);
    void draw_place(const char* title, const Numbers& numbers, bool is_rotation);

    Subjects& subjects_;
    Editor& editor_;
    MaterialPicker materials_;
    std::vector<Row> rows_;
    Numbers position_, rotation_;
    bool all_points_ = false;
    glm::vec3 color_{1};
    bool color_changed_ = false;
    std::string new_key_, new_value_;
};

}  // namespace trowel
