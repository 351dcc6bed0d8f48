#include "editor/ui/file_chooser.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/widgets.h"
#include "engine/core/os.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

FileRequest request_for(FileChooser::Purpose purpose, const Path& folder, std::string name) {
    const std::array<FileRequest, 4> requests = {
        {{"Open", "Open", {".gtm", ".tdm", ".json", ".map", ".vmf", ".vcm", ".xml"}},
         {"Import into This Map",
          "Import",
          {".gtm", ".tdm", ".json", ".map", ".vmf", ".wad", ".fgd", ".obj", ".glb", ".gltf", ".vcm"}},
         {"Save Map As", "Save", {".gtm", ".tdm", ".json"}, true},
         {"Export Map", "Export", {".map", ".glb", ".obj"}, true}}};
    FileRequest request = requests.at(static_cast<size_t>(purpose));
    request.folder = folder;
    request.name = std::move(name);
    return request;
}

}  // namespace

FileChooser::FileChooser(FileRequest request)
    : request_(std::move(request)), name_(request_.name), extension_(request_.extensions.front()) {
    drives_ = os::drives();
    std::error_code error;
    enter(fs::is_directory(request_.folder, error) ? request_.folder : os::home_folder());
}

FileChooser::FileChooser(Purpose purpose, const Path& folder, std::string name)
    : FileChooser(request_for(purpose, folder, std::move(name))) {
    purpose_ = purpose;
}

FileChooser::FileChooser(const Path& folder, std::string name, std::optional<Encoding> encoding,
                         std::string text_warning)
    : FileChooser(Purpose::saving, folder, std::move(name)) {
    encoding_ = encoding.value_or(Encoding::binary);
    follows_project_ = !encoding;
    follow_project(folder_ / name_);
    text_warning_ = std::move(text_warning);
}

void FileChooser::follow_project(const Path& file) {
    if (follows_project_) encoding_ = find_project(file).settings.text_maps ? Encoding::text : Encoding::binary;
}

bool FileChooser::suits(const Path& file) const {
    const std::string name = fold_case(file.filename().string());
    return std::ranges::any_of(request_.extensions, [&](const std::string& ending) { return name.ends_with(ending); });
}

void FileChooser::enter(const Path& folder) {
    std::error_code error, ignored;
    folder_ = fs::weakly_canonical(fs::absolute(folder, ignored), ignored);
    follow_project(folder_ / "map.gtm");
    entries_.clear();
    for (fs::directory_iterator at(folder_, error); at != fs::directory_iterator(); at.increment(error)) {
        const Entry entry{at->path().filename().string(), at->is_directory(ignored)};
        if (!entry.name.starts_with('.') && (entry.is_folder || suits(entry.name))) entries_.push_back(entry);
    }
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::pair(!entry.is_folder, fold_case(entry.name)); });
    complaint_ = error ? fmt::format("{}: {}", folder_.string(), error.message()) : "";
    wants_focus_ = true;
}

bool FileChooser::draw_entries() {
    std::optional<Entry> opened;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::field);
    ImGui::BeginChild("entries", {0, std::min(px(300), ImGui::GetIO().DisplaySize.y * 0.4f)},
                      ImGuiChildFlags_AlwaysUseWindowPadding);
    if (entries_.empty()) label("No such files or folders here.", theme::muted);
    for (const Entry& entry : entries_) {
        ImGui::PushID(&entry);
        if (list_row(fmt::format("{}  {}", entry.is_folder ? icon::folder : icon::map, entry.name), "",
                     entry.name == name_)) {
            if (!entry.is_folder) name_ = entry.name;
            if (ImGui::IsMouseDoubleClicked(0)) opened = entry;
        }
        ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (opened && opened->is_folder) enter(folder_ / opened->name);
    return opened && !opened->is_folder;
}

bool FileChooser::accept() {
    const std::string name(trim(name_));
    wants_focus_ = true;
    if (name.empty()) return false;
    path_ = (name.starts_with("~/") ? os::home_folder() / name.substr(2) : folder_ / name).lexically_normal();
    std::error_code error;
    if (fs::is_directory(path_, error)) {
        enter(path_);
        name_.clear();
        return false;
    }
    if (!suits(path_) && (saving() || (!path_.has_extension() && !fs::exists(path_, error)))) path_ += extension_;
    follow_project(path_);
    const bool exists = fs::exists(path_, error);
    if (!saving()) {
        complaint_ = exists ? "" : path_.string() + " does not exist.";
    } else if (!fs::is_directory(path_.parent_path(), error)) {
        complaint_ = "There is no folder " + path_.parent_path().string() + ".";
    } else {
        const bool unasked = exists && std::exchange(replacing_, path_) != path_;
        complaint_ = unasked ? fmt::format("{} exists already. {} again to replace it.", path_.filename().string(),
                                           request_.button)
                             : "";
    }
    return complaint_.empty();
}

void FileChooser::draw_encodings() {
    const auto offer = [&](const char* name, Encoding encoding) {
        if (!ImGui::RadioButton(name, encoding_ == encoding)) return;
        encoding_ = encoding;
        follows_project_ = false;
    };
    offer("Binary", Encoding::binary);
    tooltip("Small and quick");
    ImGui::SameLine(0, px(16));
    offer("Text", Encoding::text);
    tooltip("JSON, which version control can compare and merge");
    if (!text_warning_.empty() && (encoding_ == Encoding::text || extension_of(name_) == ".json"))
        wrapped(text_warning_, theme::warning);
}

void FileChooser::draw_export_formats() {
    constexpr struct {
        const char *name, *extension, *help;
    } formats[] = {{"Valve 220 (.map)", ".map", "Brushes and entities, for TrenchBroom and FuncGodot"},
                   {"glTF (.glb)", ".glb", "What the game draws, with its textures"},
                   {"Wavefront (.obj)", ".obj", "What the game draws"}};
    if (suits(name_)) extension_ = extension_of(name_);
    for (const auto& format : formats) {
        if (&format != formats) ImGui::SameLine(0, px(16));
        if (ImGui::RadioButton(format.name, extension_ == format.extension)) {
            extension_ = format.extension;
            if (suits(name_)) name_ = Path(name_).replace_extension(extension_).string();
        }
        tooltip(format.help);
    }
}

FileChooser::Outcome FileChooser::draw() {
    if (!begin_dialog(request_.title.c_str(), 640)) return Outcome::undecided;
    if (icon_button(icon::up)) enter(folder_.parent_path());
    tooltip("The folder above");
    ImGui::SameLine(0, px(2));
    if (icon_button(icon::home)) enter(os::home_folder());
    tooltip("Home");
    for (const Path& drive : drives_) {
        ImGui::SameLine(0, px(2));
        if (ImGui::Button(drive.root_name().string().c_str())) enter(drive);
    }
    ImGui::SameLine();
    label(elided(folder_.string(), ImGui::GetContentRegionAvail().x, true), theme::muted);
    bool accepted = draw_entries();

    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##name", "A name, or a whole path", &name_, ImGuiInputTextFlags_AutoSelectAll);
    if (purpose_ == Purpose::saving) draw_encodings();
    if (purpose_ == Purpose::exporting) draw_export_formats();
    if (!complaint_.empty()) wrapped(complaint_, theme::warning);
    accepted |= primary_button(request_.button.c_str()) || enter_pressed();
    ImGui::SameLine();
    Outcome outcome =
        ImGui::Button("Cancel", {px(96), 0}) || escape_pressed() ? Outcome::cancelled : Outcome::undecided;
    if (accepted && accept()) outcome = Outcome::chosen;
    ImGui::EndPopup();
    return outcome;
}

}  // namespace trowel
