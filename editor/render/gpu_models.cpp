#include "editor/render/gpu_models.h"

namespace trowel {

bool GpuModels::sync(const Scene&, std::span<const NodeRef>, bool) {
    return false;
}

void GpuModels::draw(ModelPass&) {}

}  // namespace trowel
