#pragma once

#include <atomic>

#include "engine/formats/import/source_text.h"
#include "engine/map/node.h"

namespace trowel::quake {

/// Bits for the forms that a file turns out to use.
enum Form : unsigned { standard = 1, valve = 2, surface_flags = 4, brush_def = 8, brush_def3 = 16, patch_def = 32 };

/// What the brushes and patches of one file share.
struct PrimitiveContext {
    Findings& findings;
    std::function<Vec2(Name)> texture_size;
    bool keeps_zero_flags = false;  ///< In Quake 2, absent flags mean the texture's own.
    bool is_doom3 = false;
    std::atomic<unsigned> forms = 0;
};

/// The brush or patch that is `text`, from its opening brace on, or nothing and a note. Safe on any thread.
/// `origin` is its entity's.
std::optional<Node> read_primitive(std::string_view text, const Vec3& origin, PrimitiveContext& context);

/// The faces that `text` would become if it is a patch, else 0.
size_t patch_cells(std::string_view text, PrimitiveContext& context);

}  // namespace trowel::quake
