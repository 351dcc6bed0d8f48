#include "editor/ui/widget_log.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <fstream>
#include <unordered_map>
#include <utility>

namespace {

std::string listing;
std::unordered_map<ImGuiID, ImRect> places;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): Dear ImGui calls these by name.
void ImGuiTestEngineHook_ItemAdd(ImGuiContext*, ImGuiID id, const ImRect& bb, const ImGuiLastItemData*) {
    places[id] = bb;
}

void ImGuiTestEngineHook_ItemInfo(ImGuiContext* ctx, ImGuiID id, const char* label, ImGuiItemStatusFlags) {
    if (label && ctx->CurrentWindow && id != ctx->CurrentWindow->ID)
        trowel::list_widget(places[id].Min, places[id].Max, label);
}

void ImGuiTestEngineHook_Log(ImGuiContext*, const char*, ...) {}

const char* ImGuiTestEngine_FindItemDebugLabel(ImGuiContext*, ImGuiID) {
    return "";
}
// NOLINTEND(readability-identifier-naming)

namespace trowel {

WidgetLog::WidgetLog() : file_(std::getenv("TROWEL_WIDGET_LOG")) {
    GImGui->TestEngineHookItems = file_ != nullptr;
}

void WidgetLog::end_frame(uint64_t edits) {
    if (file_) listing += fmt::format("0 0 0 0 edits {}\n", edits);
    if (file_ && listing != written_) std::ofstream(file_) << listing;
    written_ = std::exchange(listing, {});
    places.clear();
}

void list_widget(ImVec2 min, ImVec2 max, std::string_view name) {
    if (!GImGui->TestEngineHookItems) return;
    ImRect place(min, max);
    place.ClipWithFull(GImGui->CurrentWindow->ClipRect);
    if (place.GetArea() <= 0) return;
    listing += fmt::format("{} {} {} {} {}\n", place.Min.x, place.Min.y, place.Max.x, place.Max.y,
                           name.substr(0, name.find('\n')));
}

void name_last_widget(std::string_view name) {
    list_widget(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), name);
}

}  // namespace trowel
