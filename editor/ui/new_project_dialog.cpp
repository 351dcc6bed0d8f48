#include "editor/ui/new_project_dialog.h"

#include "editor/ui/widgets.h"
#include "engine/core/os.h"
#include "engine/core/text.h"
#include "engine/export/godot/new_project.h"

namespace trowel {
namespace {

Path from_home(std::string_view typed) {
    return os::home_folder() / typed.substr(typed.starts_with("~/") ? 2 : 0);
}

}  // namespace

NewProjectDialog::NewProjectDialog() : folder_(from_home("My Game").string()) {}

bool NewProjectDialog::draw() {
    if (!begin_dialog("New Project", 560)) return false;
    wrapped("Makes a Godot project with the starter materials and a first map, in this new folder:");
    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    const bool entered = ImGui::InputText("##folder", &folder_,
                                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    wrapped(complaint_, theme::error);
    const bool confirmed = primary_button("Create") || entered;
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel", {px(96), 0}) || escape_pressed();
    ImGui::EndPopup();
    if (!confirmed) return cancelled;

    if (const Result<Path> made = godot::create_project(from_home(trim(folder_)))) {
        map_ = *made;
    } else {
        complaint_ = made.error().message;
        wants_focus_ = true;
    }
    return !map_.empty();
}

}  // namespace trowel
