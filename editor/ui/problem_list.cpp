#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/node_lists.h"
#include "editor/ui/widgets.h"
#include "engine/commands/repairs.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

class ProblemList {
public:
    ProblemList(Editor& editor, Viewports& viewports, Problems& problems)
        : editor_(editor), viewports_(viewports), problems_(problems) {}

    void draw() {
        const std::vector<Problem>& all = problems_.all();
        ImGui::AlignTextToFramePadding();
        heading(all.empty() ? "No problems" : counted(all.size(), "problem"));
        ImGui::SameLine();
        if (const size_t conflicts = problems_.count(Fault::conflict); conflicts > 1) {
            label(counted(conflicts, "merge conflict") + ":", theme::muted);
            ImGui::SameLine();
            draw_choice({"Keep All Mine", "Keep All Theirs"}, 0, [&] { return alike(Fault::conflict); });
        } else {
            label(all.empty() ? "" : "Click one to go to it.", theme::muted);
        }
        if (close_button()) problems_.listed = false;
        if (!ImGui::BeginTable("problems", 2, ImGuiTableFlags_ScrollY)) return;
        ImGui::TableSetupColumn("problem", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("fix", ImGuiTableColumnFlags_WidthFixed, px(150));
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(all.size())); clipper.Step();) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                ImGui::PushID(row);
                draw_row(all[row]);
                ImGui::PopID();
            }
        }
        ImGui::EndTable();
    }

private:
    void draw_row(const Problem& problem) {
        ImGui::TableNextColumn();
        const bool is_conflict = problem.fault == Fault::conflict;
        const ImU32 color = problem.is_error ? theme::error : is_conflict ? theme::warning : theme::text;
        if (list_row(problem.message, "", problem.message == chosen_, color)) {
            chosen_ = problem.message;
            go_to_node(editor_, viewports_, problem.node);
        }
        tooltip(problem.message);
        ImGui::TableNextColumn();
        if (is_conflict) {
            ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(2)});
            draw_choice({"Mine", "Theirs"}, px(72), [&] { return std::vector{problem}; });
            return ImGui::PopStyleVar();
        }
        const Remedy* remedy = remedy_for(problem.fault);
        if (!remedy) return;
        const std::string material =
            problem.fault == Fault::missing_material ? editor_.document().options.material.str() : "";
        ImGui::BeginDisabled(!problems_.up_to_date());
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(2)});
        if (ImGui::Button(remedy->label, {px(72), 0})) fix({problem});
        tooltip(remedy->help, {}, material);
        if (const size_t count = problems_.count(problem.fault); count > 1) {
            ImGui::SameLine(0, px(4));
            if (ImGui::Button(fmt::format("All {}", count).c_str(), {px(72), 0})) fix(alike(problem.fault));
            tooltip(fmt::format("{} all {} {}", remedy->label, count, remedy->kind), {}, material);
        }
        ImGui::PopStyleVar();
        ImGui::EndDisabled();
    }

    void draw_choice(const std::array<const char*, 2>& labels, float width,
                     const std::function<std::vector<Problem>()>& conflicts) {
        ImGui::BeginDisabled(!problems_.up_to_date());
        for (const Keeping keep : {Keeping::mine, Keeping::theirs}) {
            if (keep == Keeping::theirs) ImGui::SameLine(0, px(4));
            if (ImGui::Button(labels[static_cast<size_t>(keep)], {width, 0})) {
                Document& document = editor_.document();
                document.cancel_preview();
                if (problems_.up_to_date())
                    editor_.workspace.report(commit(document, settle_step(document, conflicts(), keep)));
            }
            tooltip(keep == Keeping::mine ? "Keeps the version of the branch that was merged into."
                                          : "Keeps the version of the branch that was merged in.",
                    {}, "In a rebase, your own commits are the ones merged in.");
        }
        ImGui::EndDisabled();
    }

    std::vector<Problem> alike(Fault fault) const {
        std::vector<Problem> found = problems_.all();
        std::erase_if(found, [&](const Problem& problem) { return problem.fault != fault; });
        return found;
    }

    void fix(const std::vector<Problem>& problems) {
        Document& document = editor_.document();
        document.cancel_preview();
        editor_.workspace.report(commit(document, repair_step(document, problems)));
    }

    Editor& editor_;
    Viewports& viewports_;
    Problems& problems_;
    std::string chosen_;
};

}  // namespace

void add_problem_list(Editor& editor, Viewports& viewports, Problems& problems) {
    auto& list = editor.own<ProblemList>(editor, viewports, problems);
    editor.panels.push_back(
        {Dock::below, "Problems", [&list] { list.draw(); }, [&problems] { return problems.listed; }});
    editor.commands.add({.id = "view.problems",
                         .label = "Problems",
                         .help = "Lists bad brushes, missing materials and the like, each with its fix.",
                         .menu = "View",
                         .checked = [&problems](const Document&) { return problems.listed; },
                         .run = simply([&editor, &problems] {
                             problems.listed = !problems.listed;
                             if (problems.listed) editor.raised_panel = "Problems";
                         })});
}

void go_to_node(Editor& editor, Viewports& viewports, NodeRef ref) {
    const Document& document = editor.document();
    if (!document.map().contains(ref)) return;
    select_from_list(editor, ref);
    if (const Box bounds = document.scene().bounds(std::array{ref}); !bounds.empty()) viewports.frame(bounds);
}

void focus_next_field() {
    ImGui::SetWindowFocus();
    ImGui::SetKeyboardFocusHere();
}

bool close_button() {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight() - px(2));
    const bool pressed = icon_button(icon::remove, false, theme::muted);
    tooltip("Close");
    return pressed;
}

}  // namespace trowel
