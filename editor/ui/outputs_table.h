#pragma once

#include "editor/ui/key_form.h"
#include "editor/ui/viewports.h"

namespace trowel {

/// The outputs of the subjects, and what is aimed at them.
class OutputsTable {
public:
    OutputsTable(Subjects& subjects, Viewports& viewports)
        : subjects_(subjects), editor_(subjects.editor), viewports_(viewports) {}

    /// Call when the subjects or the map have changed.
    void summarise();
    size_t count() const { return rows_.size(); }
    void draw();

private:
    /// An output that one or more of them have.
    struct Row {
        Output output;
        ptrdiff_t repeat = 0;  ///< How many just like it come before it.
        size_t holders = 0;
    };

    /// `change` is given each entity's list, and the row's place in it.
    void edit(const Row& row, const std::function<void(std::vector<Output>&, size_t)>& change);
    void draw_row(const Row& row);
    void draw_sources();
    std::vector<Suggestion> signals() const;
    std::vector<Suggestion> inputs(const std::string& target) const;
    /// The likely one, or nothing if the target is not known.
    std::string input_for(const Output& output) const;

    Subjects& subjects_;
    Editor& editor_;
    Viewports& viewports_;
    std::vector<Row> rows_;
    ImGuiID scrubbed_field_ = 0;
    double scrubbed_by_ = 0;
};

}  // namespace trowel
