#pragma once

#include "engine/formats/model.h"
#include "engine/project/image.h"

namespace trowel {

/// A small picture of the model from the front, right and above, on a clear background. It needs no GPU, so that a
/// browser can make hundreds on another thread without keeping their models.
Image model_portrait(const Model& model, int side);

}  // namespace trowel
