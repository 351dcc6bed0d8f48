#pragma once

// The Cyber Fidget's wireframe models: .cfmesh.json.

#include <glm/vec3.hpp>

#include <array>

#include "engine/core/files.h"
#include "engine/formats/import/note.h"

namespace trowel {

/// Points and the lines between them, in the file's left-handed axes: Y is up, and Z points into the screen.
struct Wireframe {
    static constexpr size_t max_points = 96, max_lines = 160;
    static constexpr int lowest = -128, highest = 127;
    using Line = std::array<uint32_t, 2>;

    /// The members of `meta` in their order, with each value as JSON.
    std::vector<std::pair<std::string, std::string>> meta = {{"name", R"("model")"},
                                                             {"kind", R"("mesh")"},
                                                             {"author", R"("")"},
                                                             {"license", R"("")"},
                                                             {"symmetry", R"("none")"}};
    std::vector<glm::ivec3> points;
    std::vector<Line> lines;

    /// Empty if that member is absent or is not text.
    std::string meta_text(std::string_view key) const;
    void set_meta(std::string_view key, std::string_view text);
    bool is_mirrored() const { return meta_text("symmetry") == "x"; }
    bool operator==(const Wireframe&) const = default;
};

constexpr std::string_view wireframe_extension = ".cfmesh.json";

bool is_wireframe_file(const Path& file);
/// The file's name without its folder and its extension, which may be the double one.
std::string wireframe_stem(const Path& file);

Result<Wireframe> read_cfmesh(std::string_view text);
Result<Wireframe> load_cfmesh(const Path& file);
std::string write_cfmesh(const Wireframe& wireframe);

/// Lines that repeat an earlier one, and points on no line.
std::vector<uint32_t> repeated_lines(const Wireframe& wireframe);
std::vector<uint32_t> unused_points(const Wireframe& wireframe);
Notes wireframe_warnings(const Wireframe& wireframe);

}  // namespace trowel
