#include "editor/tools/mover.h"
#include "engine/commands/objects.h"

namespace trowel {
namespace {

/// Above this many faces the move is drawn with a shift, and made only once, on release.
constexpr size_t most_parts_moved_live = 8000;

class MoveDrag : public Drag {
public:
    MoveDrag(Workspace& workspace, const Pointer& press, const Vec3& grabbed, bool copies)
        : Drag(workspace), bounds_(document_.selection_bounds()), copies_(copies), mover_(workspace, press, grabbed) {
        size_t parts = 0;
        for (const NodeRef object : selection_.objects) {
            map_.for_each_within(object, [&](NodeRef ref) {
                if (parts > most_parts_moved_live) return;
                document_.scene().for_each_piece(ref, [&](const NodePtr& piece) {
                    parts += size_t{part_count(*piece)} * (piece->kind() == NodeKind::terrain ? 256 : 1);
                });
            });
        }
        live_ = parts <= most_parts_moved_live;
    }

    void update(const Pointer& pointer) override {
        const Vec3 by = mover_.follow(pointer);
        const Status fits = check_within_world(bounds_.moved(by));
        refusal_ = fits ? "" : fits.error().message;
        if (!fits || std::exchange(by_, by) == by) return;
        if (live_) return show(step());
        workspace_.shift = {by_, copies_};
    }

    void finish() override { live_ ? Drag::finish() : document_.commit(step()); }

    void draw(Overlay& overlay) const override {
        mover_.draw(overlay, by_);
        if (!refusal_.empty()) overlay.box(bounds_.moved(by_), Ink::refused);
    }

    std::vector<Hint> hints() const override { return Mover::hints(); }

private:
    Step step() const {
        if (by_ == Vec3(0)) return {};
        return (copies_ ? duplicate_step : move_step)(map_, selection_, by_, document_.options.alignment);
    }

    Box bounds_;
    bool copies_;
    bool live_ = true;
    Mover mover_;
    Vec3 by_{0};
};

}  // namespace

std::unique_ptr<Drag> start_moving(Workspace& workspace, const Pointer& press, const Vec3& grabbed, bool copies) {
    return std::make_unique<MoveDrag>(workspace, press, grabbed, copies);
}

}  // namespace trowel
