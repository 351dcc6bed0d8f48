#pragma once

#include "editor/tools/tool.h"

namespace trowel {

std::unique_ptr<Tool> make_move_tool(Workspace& workspace);
std::unique_ptr<Tool> make_rotate_tool(Workspace& workspace);
std::unique_ptr<Tool> make_scale_tool(Workspace& workspace);
std::unique_ptr<Tool> make_shear_tool(Workspace& workspace);
std::unique_ptr<Tool> make_measure_tool(Workspace& workspace);

constexpr double usual_angle_step = 15;

/// A workplane on `face`, with its X along the edge that is nearest to `point`.
std::optional<Workplane> workplane_on(const Polygons& shape, const Face& face, const Vec3& point);

}  // namespace trowel
