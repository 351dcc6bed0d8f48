#pragma once

// Running Godot itself.

#include <memory>
#include <stop_token>

#include "engine/core/process.h"
#include "engine/map/problem.h"
#include "engine/project/project.h"

namespace trowel::godot {

/// The program that `setting` names, else the environment's GODOT, else one on PATH. Asks it for its version.
Result<Path> find_godot(const std::string& setting);

/// Has Godot import the project's images, models, sounds and named script classes if any has come or changed since the
/// last time. That takes a few seconds, and until then a scene that uses one does not load.
Status import_assets(const Path& program, const Project& project, const std::stop_token& stop = {});

/// Where the player's eyes start, in map units and radians.
struct Viewpoint {
    Vec3 eye{0};
    double yaw = 0, pitch = 0;
};

/// Godot, playing a built scene and loading it again after every build. Destroying this ends the game.
class Game {
public:
    /// `options` are Godot's own.
    static Result<std::unique_ptr<Game>> start(const Path& program, const Project& project, const Path& scene,
                                               const Viewpoint& viewpoint,
                                               const std::vector<std::string>& options = {});

    bool running() { return process_.running(); }
    /// Godot's errors and warnings since the last call, and a failed exit.
    std::vector<Problem> take_problems();

private:
    Game(const std::vector<std::string>& command, Path log) : log_(std::move(log)), process_(command, {}, {}, log_) {}

    const Path log_;
    Process process_;
    size_t read_so_far_ = 0;
    bool exit_reported_ = false;
};

}  // namespace trowel::godot
