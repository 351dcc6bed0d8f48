#include "engine/export/godot/new_project.h"

#include <fmt/format.h>

#include "engine/export/godot/text_file.h"
#include "engine/formats/gtm/gtm.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "engine/project/project.h"

namespace trowel::godot {
namespace {

namespace fs = std::filesystem;

constexpr const char* project_text =
    "config_version=5\n\n[application]\n\nconfig/name={}\n\n[rendering]\n\nlightmapping/lightmap_gi/"
    "use_bicubic_filter=false\n";

/// Ground under a sun, with the camera above it, so that Play works at once.
Map first_map() {
    Map map = new_map();
    EditBuilder builder(map);
    builder.add({.content = Brush{box_brush({{-512, -16, -512}, {512, 0, 512}}, Name("proto/dark"))}},
                map.first_child(root));
    Edit edit = builder.finish();
    auto header = std::make_shared<MapHeader>(map.header());
    header->properties["sun_angles"] = "-50 25";
    header->bookmarks["1"] = {.position = {220, 200, 340}, .yaw = 0.55, .pitch = -0.42};
    edit.header = std::move(header);
    map.apply(std::move(edit));
    return map;
}

}  // namespace

Result<Path> create_project(const Path& folder) {
    std::error_code error;
    const Path top = (fs::absolute(folder, error) / "").lexically_normal().parent_path();
    if (fs::exists(top, error) && !(fs::is_directory(top, error) && fs::is_empty(top, error)))
        return Error{top.string() + " is already there. Choose a new or empty folder."};
    fs::create_directories(top / "maps", error);
    if (error) return Error{fmt::format("{}: cannot be made: {}", top.string(), error.message())};

    const Path map = top / "maps/start.gtm";
    Status status = copy_missing_files(data_folder() / "starter", top);
    if (status)
        status = write_file(top / "project.godot", fmt::format(project_text, string_text(top.filename().string())));
    if (status) status = write_file(top / ".gitignore", ".godot/\n*.bak\n");
    if (status) status = save_settings({.root = top});
    if (status) status = save_map(first_map(), map, Encoding::binary, Backup::none);
    return status ? Result<Path>(map) : status.error();
}

}  // namespace trowel::godot
