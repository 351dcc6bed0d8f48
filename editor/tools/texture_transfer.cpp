#include "editor/tools/texture_transfer.h"

#include "editor/tools/texture_tool.h"
#include "engine/commands/face_looks.h"

namespace trowel {
namespace {

Transfer transfer_for(Modifiers keys) {
    return keys.shift ? Transfer::wrap : keys.ctrl ? Transfer::material : Transfer::copy;
}

/// Each face that the pointer crosses takes from the one before.
class TransferStroke : public Drag {
public:
    TransferStroke(Workspace& workspace, const Pointer& press)
        : Drag(workspace), how_(transfer_for(press.keys)), last_(press.at), previous_(selection_.faces[0]) {
        crossed_[previous_] = tiles_.textured(map_, previous_).face;
    }

    void update(const Pointer& pointer) override {
        const size_t before = crossed_.size();
        // Every other pixel on the way, so that a fast stroke skips no narrow face.
        const int samples = 1 + static_cast<int>(glm::distance(last_, pointer.at) / 2);
        Pointer sample = pointer;
        for (int k = 0; k <= samples; ++k) {
            sample.at = glm::mix(last_, pointer.at, static_cast<double>(k) / samples);
            if (const std::optional<FaceRef> face = face_under(workspace_, sample)) cross(*face);
        }
        last_ = pointer.at;
        if (crossed_.size() == before) return;
        std::vector<FaceRef> faces;
        faces.reserve(crossed_.size());
        for (const auto& [ref, face] : crossed_) faces.push_back(ref);
        show({label_of(how_), replace_faces(map_, faces, [&](size_t k) { return crossed_.at(faces[k]); })});
    }

    void draw(Overlay& overlay) const override { overlay.outline(corners_of(map_, previous_), Ink::handle); }
    std::vector<Hint> hints() const override {
        return {{"Cross faces", "each takes from the last"}, {"Esc", "cancel"}};
    }

private:
    /// A face that is crossed again keeps what it got, and the stroke goes on from it.
    void cross(FaceRef ref) {
        if (!crossed_.contains(ref)) {
            const Face& from = crossed_.at(previous_);
            const TexturedFace source{*map_.node(previous_.node).polygons(), from, tiles_(from.material)};
            crossed_[ref] = transferred(source, tiles_.textured(map_, ref), how_);
        }
        previous_ = ref;
    }

    const TileSizes tiles_{document_};
    Transfer how_;
    Vec2 last_;
    FaceRef previous_;
    std::map<FaceRef, Face> crossed_;
};

}  // namespace

std::optional<FaceRef> TextureTransfer::target_of(const Pointer& pointer) const {
    const Modifiers keys = pointer.keys;
    if (!keys.alt || (keys.shift && keys.ctrl) || document().selection().faces.size() != 1) return std::nullopt;
    // A brush samples with Alt, and the texture tool shears with it.
    const auto* aligning = dynamic_cast<const TextureTool*>(&input_.tool());
    if (keys == Modifiers{.alt = true} &&
        (input_.tool().context() == Context::painting || (aligning && aligning->holds_border(pointer))))
        return std::nullopt;
    return face_under(workspace_, pointer);
}

std::optional<FaceRef> TextureTransfer::other_face(const Pointer& pointer) const {
    const std::optional<FaceRef> face = target_of(pointer);
    return face && !document().selection().has(*face) ? face : std::nullopt;
}

void TextureTransfer::give(std::span<const FaceRef> targets, Modifiers keys, size_t first) {
    document().cancel_preview();
    const TexturedFace source = TileSizes(document()).textured(document().map(), document().selection().faces[0]);
    document().commit(transfer_step(document(), source, targets, transfer_for(keys), first));
}

std::unique_ptr<Drag> TextureTransfer::start_drag(const Pointer& press) {
    return target_of(press) ? std::make_unique<TransferStroke>(workspace_, press) : nullptr;
}

bool TextureTransfer::click(const Pointer& pointer) {
    clicked_state_.reset();
    const std::optional<FaceRef> face = other_face(pointer);
    // A click on the source itself must not take the selection away.
    if (!face) return !pointer.keys.shift && target_of(pointer);
    const uint64_t before = document().state();
    give(std::array{*face}, pointer.keys);
    if (document().state() != before) clicked_state_ = document().state();
    return true;
}

bool TextureTransfer::double_click(const Pointer& pointer) {
    const std::optional<FaceRef> face = target_of(pointer);
    // With Shift, on the source, it selects the whole surface.
    if (!face || (pointer.keys.shift && document().selection().has(*face))) return false;
    // Its first half is taken back, so that the two are one step.
    if (std::exchange(clicked_state_, {}) == document().state() &&
        document().undo_label() == label_of(transfer_for(pointer.keys)))
        document().undo();
    std::vector<FaceRef> faces = affected_faces(document().map(), {.objects = {face->node}});
    std::erase(faces, document().selection().faces[0]);
    const size_t first = std::ranges::find(faces, *face) - faces.begin();
    give(faces, pointer.keys, first < faces.size() ? first : 0);
    return true;
}

bool TextureTransfer::right_click(const Pointer& pointer) {
    const std::optional<FaceRef> face = other_face(pointer);
    if (face) give(std::array{*face}, {.shift = true});
    return face.has_value();
}

std::vector<Hint> TextureTransfer::hover(const Pointer& pointer, Overlay& overlay) const {
    const std::optional<FaceRef> face = other_face(pointer);
    if (!face) return {};
    overlay.outline(corners_of(document().map(), *face), Ink::handle);
    const Transfer how = transfer_for(pointer.keys);
    std::vector<Hint> hints{{"Click", how == Transfer::copy   ? "copy texture"
                                      : how == Transfer::wrap ? "wrap texture"
                                                              : "copy material"},
                            {"Drag", "from face to face"},
                            {"Double-click", "whole brush"}};
    if (how == Transfer::copy) hints.insert(hints.end(), {{"Shift", "wrap"}, {"Ctrl", "material only"}});
    return hints;
}

std::vector<Hint> TextureTransfer::gestures() const {
    return {{"Alt+click", "With one face selected, copy its material and alignment to another."},
            {"Shift+Alt+click", "Wrap it onto the other without a seam. So does Alt+right click."},
            {"Ctrl+Alt+click", "Copy the material only."},
            {"Drag with those keys", "Each face that is crossed takes from the one before."},
            {"Double-click with them", "All faces of that brush."}};
}

}  // namespace trowel
