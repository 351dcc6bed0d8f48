#include "editor/render/gpu_model.h"

#include <set>

namespace trowel {
namespace {

/// Simpler than this, a model has too little to merge without vanishing.
constexpr size_t least_simplified_corners = 300;

std::vector<uint32_t> simplified(std::span<const uint32_t> indices, std::span<const ModelVertex> vertices,
                                 const Box& bounds, int grid) {
    const Vec3 size = bounds.size();
    const double cells_a_meter = grid / std::max(size[major_axis(size)], 1e-9);
    std::vector<uint32_t> chosen(static_cast<size_t>(grid) * grid * grid, ~0u), kept;
    std::set<std::array<uint32_t, 3>> seen;
    for (size_t k = 0; k < indices.size(); k += 3) {
        std::array<uint32_t, 3> corners{};
        for (size_t at = 0; at < 3; ++at) {
            const glm::ivec3 cell = glm::clamp(
                glm::ivec3((Vec3(vertices[indices[k + at]].position) - bounds.min) * cells_a_meter), 0, grid - 1);
            uint32_t& first = chosen[(cell.z * grid + cell.y) * grid + cell.x];
            if (first == ~0u) first = indices[k + at];
            corners[at] = first;
        }
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0] &&
            seen.insert(corners).second)
            kept.insert(kept.end(), corners.begin(), corners.end());
    }
    return kept;
}

}  // namespace

ModelSkin::ModelSkin(ModelMaterial source) : source_(std::move(source)), pixels_{{1, 1}, {255, 255, 255, 255}} {
    material_.material = {.albedo = source_.albedo,
                          // An image that limits the glow to some places is not read.
                          .emission = source_.maps.empty() ? source_.emission : glm::vec3(0),
                          .transparency = source_.blended   ? Transparency::blended
                                          : source_.cut_out ? Transparency::cut
                                                            : Transparency::opaque,
                          .alpha_threshold = source_.alpha_threshold,
                          .unshaded = source_.unshaded,
                          .cull = source_.two_sided ? Cull::none : Cull::back};
    if (source_.image.empty() && source_.image_bytes.empty()) state_ = State::ready;
}

bool ModelSkin::advance(bool may_start) {
    if (state_ == State::waiting && may_start) {
        state_ = State::reading;
        reading_ = std::async(std::launch::async, [file = source_.image, bytes = std::move(source_.image_bytes)] {
            Result<Image> image = read_model_image(file, bytes);
            return image ? shrunk(*std::move(image), largest_model_image) : Image();
        });
    }
    if (!is_reading() || reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    state_ = State::ready;
    if (Image image = reading_.get(); !image.empty()) pixels_ = std::move(image);
    return true;
}

const GpuMaterial& ModelSkin::on_gpu(const GpuMaterials& materials) {
    if (!pixels_.empty()) {
        glActiveTexture(GL_TEXTURE0);
        material_.pixels = pixels_.size;
        material_.albedo = materials.upload(std::exchange(pixels_, {}), ImageDetail::full, source_.nearest);
        material_.loaded = true;
    }
    return material_;
}

GpuModel::GpuModel(ModelPtr source, const std::function<std::shared_ptr<ModelSkin>(const ModelMaterial&)>& skin_for)
    : loaded(std::move(source)) {
    const Model& model = loaded->model;
    std::vector<ModelVertex> vertices;
    std::vector<std::vector<uint32_t>> by_material(model.materials.size());
    size_t corners = 0;
    for (const ModelPart& part : model.parts) {
        for (const uint32_t index : part.indices)
            by_material[part.material].push_back(static_cast<uint32_t>(vertices.size()) + index);
        vertices.insert(vertices.end(), part.vertices.begin(), part.vertices.end());
        corners += part.indices.size();
    }
    std::vector<uint32_t> indices;
    const auto append = [&](const std::vector<uint32_t>& more) {
        indices.insert(indices.end(), more.begin(), more.end());
        return Range{static_cast<GLsizei>(indices.size() - more.size()), static_cast<GLsizei>(more.size())};
    };
    for (size_t material = 0; material < by_material.size(); ++material) {
        Part& part = parts.emplace_back(Part{skin_for(model.materials[material])});
        part.levels.fill(append(by_material[material]));
        for (size_t level = 1; level < grids.size() && corners >= least_simplified_corners; ++level)
            part.levels[level] = append(simplified(by_material[material], vertices, model.bounds, grids[level]));
    }
    std::vector<uint32_t> lines;
    for (uint32_t corner = 0; corner < 8; ++corner) {
        const auto own = static_cast<uint32_t>(vertices.size());
        vertices.push_back({model.bounds.corner(static_cast<int>(corner))});
        for (const uint32_t bit : {1, 2, 4})
            if (corner & bit) lines.insert(lines.end(), {own - bit, own});
    }
    box_lines = append(lines);

    glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(vertices) * GLsizeiptr{sizeof(ModelVertex)}, vertices.data(),
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ARRAY_BUFFER, std::ssize(indices) * 4, indices.data(), GL_STATIC_DRAW);
}

void GpuModel::attach() const {
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    constexpr std::pair<GLint, size_t> attributes[] = {{3, offsetof(ModelVertex, position)},
                                                       {3, offsetof(ModelVertex, normal)},
                                                       {2, offsetof(ModelVertex, uv)},
                                                       {4, offsetof(ModelVertex, color)}};
    for (GLuint k = 0; k < std::size(attributes); ++k) {
        glVertexAttribPointer(k, attributes[k].first, GL_FLOAT, GL_FALSE, sizeof(ModelVertex),
                              buffer_offset(attributes[k].second));
        glEnableVertexAttribArray(k);
    }
}

}  // namespace trowel
