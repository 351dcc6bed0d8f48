#pragma once

#include "engine/document/document.h"
#include "tests/bench/table.h"

namespace trowel {
struct Editor;
}

namespace trowel::bench {

/// Opens `file` and prints the milliseconds and the peak MiB that took. For a fresh process.
void print_cost_of_opening(const Path& file);

/// The engine alone, against TrenchBroom's model library. `map` is written to `folder` and opened from there.
void time_editing(const Table& table, const Map& map, const Path& folder);

/// Subtracts a cylinder from the middle of the map, and takes that back.
void time_cutting(const Table& table, Document& document);
void time_scripting(const Table& table, const Map& map);

/// Draws the editor's 3D view at 500 x 338 while its camera walks along X.
double street_frame_time(Editor& editor);
/// The real editor on the display that is set, against DarkRadiant.
void time_editor(const Table& table, const Path& file);

/// `trowel-cli build` and then Godot loading the scene, against FuncGodot. Returns their milliseconds together.
double time_godot_build(const Table& table, const Path& file);

/// The same for 10,000 wired entities, and what thousands of scenes cost a project.
void time_game(const Table& table, const Path& folder, uint64_t seed);

// These make scenes of their own, with their files in `folder`.
void time_sculpting(const Table& table, const Path& folder, uint64_t seed);
void time_modelling(const Table& table, const Path& folder, uint64_t seed);
void time_scattering(const Table& table, const Path& folder, uint64_t seed);
void time_entities(const Table& table, const Path& folder, uint64_t seed);
void time_vcm(const Table& table, const Path& folder, uint64_t seed);
void time_reading(const Table& table, const Path& folder, uint64_t seed);
void time_versions(const Table& table, const Path& folder, uint64_t seed);
void time_drawing(const Table& table, const Path& folder, uint64_t seed);
void time_baking(const Table& table, const Path& folder, uint64_t seed);
void time_journal(const Table& table, const Path& folder, uint64_t seed);

/// Starts the editor on `file`, and prints the steady clock's milliseconds once it shows. For a fresh process.
void print_time_of_first_picture(const Path& file);
/// From starting the program to a window that shows the demo map.
void time_starting(const Table& table, const Path& folder, uint64_t seed);
/// What the editor takes of the processor while it is left alone, and how long saving holds it up.
void time_resting(const Table& table, const Path& file);

template <class T>
T checked(Result<T>&& result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace trowel::bench
