#pragma once

#include <future>

#include "editor/render/gpu_materials.h"
#include "engine/project/model_library.h"

namespace trowel {

/// A model's material. Models that look alike share one, and its image is read on another thread.
class ModelSkin {
public:
    explicit ModelSkin(ModelMaterial source);

    /// Starts reading the image if `may_start`, and says whether it has just arrived.
    bool advance(bool may_start);
    bool is_loading() const { return state_ != State::ready; }
    bool is_reading() const { return state_ == State::reading; }
    const GpuMaterial& on_gpu(const GpuMaterials& materials);

private:
    enum class State { waiting, reading, ready };

    ModelMaterial source_;
    State state_ = State::waiting;
    std::future<Image> reading_;
    Image pixels_;  ///< Until they are uploaded.
    GpuMaterial material_;
};

/// One model's vertices on the GPU, with its triangles at several levels of detail and the lines of its box.
class GpuModel {
public:
    struct Range {
        GLsizei first = 0, count = 0;
    };
    /// The coarser levels merge the vertices within each cell of a grid with this many to the model's longest side.
    static constexpr std::array<int, 3> grids = {0, 16, 5};
    struct Part {
        std::shared_ptr<ModelSkin> skin;
        std::array<Range, grids.size()> levels;
    };

    GpuModel(ModelPtr source, const std::function<std::shared_ptr<ModelSkin>(const ModelMaterial&)>& skin_for);
    /// Gives the vertex array that is bound this model's attributes and indices.
    void attach() const;

    const ModelPtr loaded;
    std::vector<Part> parts;  ///< One for each material.
    Range box_lines;

private:
    Buffer vertices_, indices_;
};

}  // namespace trowel
