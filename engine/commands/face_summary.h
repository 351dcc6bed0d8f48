#pragma once

#include "engine/commands/aligner.h"

namespace trowel {

/// What the faces that a selection affects have in common. It is gathered a piece at a time, so that a huge selection
/// never holds up a frame.
class FaceSummary {
public:
    static constexpr size_t faces_a_frame = 20000;
    /// More keys than this are not listed.
    static constexpr size_t most_props = 200;

    struct Prop {
        std::optional<std::string> value;  ///< Nothing where those that have it differ.
        size_t faces = 0;
    };

    struct Blends {
        size_t count = 0;
        Name base;  ///< These two are of the first blend, or else of the first face.
        Blend first;
        bool mixed_materials = false;
        std::array<bool, blend_numbers.size()> mixed_numbers{};
    };

    /// The document's map and selection must stay as they are for as long as `gather` is called.
    explicit FaceSummary(const Document& document);

    /// Takes in up to this many more faces.
    void gather(size_t faces);
    bool complete() const { return next_ == end_; }

    size_t count = 0;
    FaceRef first;
    std::array<std::optional<double>, uv_field_count> values;  ///< Nothing where the faces differ.
    std::optional<Name> material;
    std::map<std::string, Prop> props;
    Blends blends;
    bool has_own_uvs = false;
    bool has_world_projection = false;  ///< The map projects the material of one of them from the world.

private:
    void add(FaceRef ref);
    void note_blend(const Face& face);
    void note(UvField field, double value);

    const Document& document_;
    TileSizes tiles_;
    std::vector<NodeRef> nodes_;
    std::vector<FaceRef> picked_;  ///< In the face tool.
    size_t next_ = 0, end_ = 0;    ///< Count `nodes_`, or else the selected faces.
    uint32_t next_face_ = 0;
    TexelBox joint_;  ///< In repeats.
};

}  // namespace trowel
