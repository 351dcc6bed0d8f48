#include "engine/export/godot/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/export/godot/bodies.h"
#include "engine/export/godot/dependencies.h"
#include "engine/export/godot/entity_nodes.h"
#include "engine/export/godot/environment.h"
#include "engine/export/godot/output_files.h"
#include "engine/export/godot/scatter.h"

namespace trowel::godot {
namespace {

/// On the root of every built scene. Godot keeps it when it saves the scene again.
constexpr const char* map_marker = "metadata/trowel_map";

/// Finding the hidden faces takes about this much of a build.
constexpr double share_of_level = 0.4;

Result<Project> project_for(const Map& map, const Path& map_file, const Path& scene) {
    Project project = find_project(scene);
    if (project.is_starter)
        return Error{
            fmt::format("{} is not inside a Godot project: no folder above it has a project.godot", scene.string())};
    Project of_map = find_project(map_file, map.header().properties);
    if (std::error_code error; !of_map.is_starter && !std::filesystem::equivalent(of_map.root, project.root, error))
        return Error{fmt::format("{} is outside the map's own project, {}", scene.string(), of_map.root.string())};
    if (!of_map.is_starter) return of_map;
    project.wads = of_map.wads;
    project.warnings = of_map.warnings;
    for (const auto& [name, definition] : of_map.entity_classes) project.entity_classes.emplace(name, definition);
    return project;
}

/// Once Godot has given the scene a UID, other scenes refer to it by that, so it has to stay.
Result<std::string> uid_to_keep(const Path& scene) {
    if (std::error_code error; !std::filesystem::exists(scene, error)) return std::string();
    const Result<std::string> text = read_file(scene);
    if (!text) return text.error();
    if (text->find(fmt::format("\n{} = ", map_marker)) == std::string::npos)
        return Error{scene.string() +
                     " was not built by Trowel, so it is not replaced. Move it, or build to another name"};
    for (const std::string_view word : split(std::string_view(*text).substr(0, text->find('\n')), "\""))
        if (word.starts_with("uid://")) return std::string(word);
    return std::string();
}

class SceneBuilder {
public:
    SceneBuilder(const Level& level, BuildReport& report, Writing writing)
        : level_(level),
          report_(report),
          folder_(level.project.resource_path(data_folder_of(report.scene))),
          names_(entity_names(level)),
          materials_(level, folder_),
          light_(level, report.problems),
          files_(report.scene, report.problems, writing),
          models_(level.project, folder_, files_) {}

    void build(const Path& map_file, std::string_view uid, const std::function<void(double)>& progress) {
        if (has_error(report_.problems)) return;
        write_bodies(progress);
        scattered_ = build_scatter_sets(level_, materials_, models_, report_.problems);
        if (const auto generated = materials_.files()) {
            for (const auto& [name, content] : *generated) files_.write(name, content);
        } else {
            report_.problems.push_back({true, root, generated.error().message});
        }
        files_.finish(scene_of(map_file).as_scene(uid));
        report_.files = files_.names().size();
        report_.written = files_.written().size();
        report_.removed = files_.removed().size();
        std::ranges::merge(files_.written(), files_.removed(), std::back_inserter(report_.changed));
    }

private:
    size_t index_of(const Body& body) const { return body.entity - level_.entities.data(); }

    void write_bodies(const std::function<void(double)>& progress) {
        bodies_ = world_cells(level_);
        for (const LevelEntity& entity : std::span(level_.entities).subspan(1))
            if (!entity.pieces.empty())
                bodies_.push_back(entity_body(level_, entity, names_[&entity - level_.entities.data()]));
        body_paths_.resize(bodies_.size());
        std::vector<std::vector<std::string>> mapped(bodies_.size());
        std::atomic<size_t> done = 0;
        parallel_for(bodies_.size(), 1, [&](size_t at) {
            const Body& body = bodies_[at];
            if (const BodyScene built = body_scene(level_, body, materials_, light_); !built.content.empty()) {
                const std::string& entity = names_[index_of(body)];
                const std::string name = (body.cell.empty() ? file_stem(entity, entity) : body.cell) + ".scn";
                files_.write(name, built.content);
                body_paths_[at] = folder_ + "/" + name;
                const std::string node = body.cell.empty() ? body.entity->path_to(entity) : "World/" + body.cell;
                for (const std::string& mesh : built.light_mapped)
                    mapped[at].push_back(fmt::format("{}/{}", node, mesh));
            }
            if (progress) progress(std::lerp(share_of_level, 1, static_cast<double>(++done) / bodies_.size()));
        });
        for (const std::vector<std::string>& paths : mapped)
            light_mapped_.insert(light_mapped_.end(), paths.begin(), paths.end());
    }

    TextFile scene_of(const Path& map_file) {
        TextFile scene;
        scene.add_node({.name = node_name(report_.scene.stem().string()),
                        .type = "Node3D",
                        .parent = "",
                        .properties = {{map_marker, string_text(map_file.filename().string())},
                                       {"metadata/properties", properties_text(level_.map.header().properties)}}});
        add_environment(scene, level_, report_.problems);
        scene.add_node({.name = "World", .type = "Node3D"});
        size_t body = 0;
        for (; body < bodies_.size() && !bodies_[body].cell.empty(); ++body)
            if (!body_paths_[body].empty())
                scene.add_node({.name = bodies_[body].cell, .scene = body_paths_[body], .parent = "World"});
        for (const TextNode& node : scattered_) scene.add_node(node);
        add_entities(scene, {level_, names_, std::span(bodies_).subspan(body), std::span(body_paths_).subspan(body),
                             report_.scene, files_, models_, report_.problems});
        const SceneParts parts{level_, scene, files_, folder_, report_.problems};
        light_.add_node(parts, light_mapped_);
        add_game_nodes(parts);
        add_dependencies(parts);
        return scene;
    }

    const Level& level_;
    BuildReport& report_;
    const std::string folder_;
    const std::vector<std::string> names_;
    Materials materials_;
    const BakedLight light_;
    OutputFiles files_;
    ModelResources models_;
    std::vector<Body> bodies_;  ///< The cells, then the brush entities in the level's order.
    std::vector<std::string> body_paths_;
    std::vector<std::string> light_mapped_;  ///< The paths of meshes, from the root.
    std::vector<TextNode> scattered_;
};

}  // namespace

std::string BuildReport::summary() const {
    if (written + removed == 0) return scene.filename().string() + " is up to date";
    return fmt::format("Built {}: wrote {} of {}{}", scene.filename().string(), written, counted(files, "file"),
                       removed > 0 ? fmt::format(", removed {}", removed) : "");
}

Path scene_beside(const Path& map_file) {
    return Path(map_file).replace_extension(".tscn");
}

BuildReport build_scene(const Map& map, const Path& map_file, const BuildOptions& options) {
    BuildReport report{.scene = options.scene.empty() ? scene_beside(map_file) : options.scene};
    const Result<Project> project = project_for(map, map_file, report.scene);
    const Result<std::string> uid = project ? uid_to_keep(report.scene) : project.error();
    if (!uid) {
        report.problems.push_back({true, root, uid.error().message});
    } else if (const auto level =
                   make_level(map, map_file, MaterialCatalog(*project), options.level, report.problems)) {
        SceneBuilder(*level, report, options.dry ? Writing::dry : Writing::real)
            .build(map_file, *uid, options.progress);
    }
    return report;
}

}  // namespace trowel::godot
