#include "editor/tools/mesh_drags.h"

#include <algorithm>

#include "editor/tools/reshape_drag.h"
#include "editor/tools/snapping.h"
#include "engine/commands/command.h"
#include "engine/commands/meshes.h"
#include "engine/core/text.h"
#include "engine/geometry/bevel.h"

namespace trowel {
namespace {

using Ends = std::array<Vec3, 2>;
/// A step that needs nothing but the map and the selection, so that Repeat can make it again.
using Recipe = std::function<Result<Step>(const Map&, const Selection&)>;

constexpr int most_inset_rings = 16;

void note_for_repeat(Document& document, Recipe recipe) {
    document.note_for_repeat([make = std::move(recipe)](Document& target) {
        return commit_reshaped(target, make(target.map(), target.selection()));
    });
}

class ExtrudeDrag : public PullDrag {
public:
    /// With `own_way`, each face goes along its own normal, as far as the pointer goes that way.
    ExtrudeDrag(Workspace& workspace, const Pointer& press, const Selection& held, const Vec3& grabbed,
                const Vec3& corner, const std::optional<Rail>& rail, const std::optional<Vec3>& own_way)
        : PullDrag(workspace, press, held, grabbed, corner, rail), own_way_(own_way) {
        shift_chose_ = true;
    }

    void finish() override {
        PullDrag::finish();
        if (by_ != Vec3(0)) note_for_repeat(document_, recipe(by_));
    }

private:
    Result<Step> step_for(const Vec3& by) override { return recipe(by)(map_, held_); }

    Recipe recipe(const Vec3& by) const {
        return [by, own_way = own_way_](const Map& map, const Selection& selection) {
            if (!own_way) return extrude_step(map, selection, by);
            return remesh_step("Extrude", map, selection, [&](const Topology& mesh, const Components& chosen) {
                return extrude_along_normals(mesh, chosen, glm::dot(by, *own_way));
            });
        };
    }

    std::optional<Vec3> own_way_;
};

/// The pointer's distance from an edge or a vertex sets a width, and the wheel a count.
class WidthDrag : public ReshapeDrag {
public:
    struct Operation {
        std::function<Recipe(double width, int count, bool with_shift)> recipe;
        std::string counts;  ///< What the wheel counts.
        int most = 1;
        std::string shift_does;
    };

    /// `ends` are those of an edge, or twice the same vertex.
    WidthDrag(Workspace& workspace, const Ends& ends, Operation operation)
        : ReshapeDrag(workspace), ends_(ends), operation_(std::move(operation)) {}

    bool wheel(int steps) override {
        count_ = std::clamp(count_ + steps, 1, operation_.most);
        return true;
    }

    void update(const Pointer& pointer) override {
        const double step = workspace_.snap_step(pointer);
        const double pixels = std::min(pixels_from(pointer, ends_[0], ends_[1]), 1e4) * pointer.pixel;
        const double reach = pixels * pointer.view.units_per_pixel(middle());
        const double width = pointer.typed.empty() ? std::max(snapped(reach, step), step) : pointer.typed[0];
        const double typed_count = pointer.typed.size() > 1 ? pointer.typed[1] : 0;
        if (typed_count >= 1) count_ = static_cast<int>(std::min<double>(typed_count, operation_.most));
        with_shift_ = pointer.keys.shift;
        const std::tuple wanted(width, count_, with_shift_, step, pointer.typed.empty());
        if (std::exchange(wanted_, wanted) == wanted) return;
        refusal_.clear();
        if (go_to(width)) return;
        width_ = 0;
        attempt(Step());
        if (!pointer.typed.empty()) return;
        close_in(static_cast<int>(std::round(width / step)), [&](int stop) { return go_to(stop * step); });
        // Where a whole grid step is too much, a part of one still gives something to adjust.
        const std::string reason = refusal_;
        for (int halvings = 1; width_ == 0 && halvings <= 7; ++halvings) go_to(std::ldexp(step, -halvings));
        refusal_ = reason;
    }

    void finish() override {
        if (width_ == 0) return workspace_.say(refusal_, true);
        Drag::finish();
        note_for_repeat(document_, operation_.recipe(width_, count_, with_shift_));
    }

    void draw(Overlay& overlay) const override {
        outline_if_refused(overlay);
        overlay.lines.push_back({ends_[0], ends_[1], Ink::ghost});
        std::string text = workspace_.length_text(width_);
        if (operation_.most > 1) text += "   " + counted(count_, operation_.counts);
        overlay.labels.push_back({middle(), text, Ink::handle});
    }

    std::vector<Hint> hints() const override {
        std::vector<Hint> all{
            {"Move", "width"}, {"0-9", "exact"}, {"Space", "no snap"}, {"Click", "confirm"}, {"Esc", "cancel"}};
        if (!operation_.shift_does.empty()) all.insert(all.begin() + 1, {"Shift", operation_.shift_does});
        if (operation_.most > 1) all.insert(all.begin() + 1, {"Wheel", operation_.counts + "s"});
        return all;
    }

private:
    Vec3 middle() const { return (ends_[0] + ends_[1]) / 2.0; }

    bool go_to(double width) {
        if (!attempt(operation_.recipe(width, count_, with_shift_)(map_, selection_))) return false;
        width_ = width;
        return true;
    }

    Ends ends_;
    Operation operation_;
    int count_ = 1;
    bool with_shift_ = false;
    double width_ = 0;  ///< Of what is shown.
    std::optional<std::tuple<double, int, bool, double, bool>> wanted_;
};

/// Keeps the one of the edges offered that is nearest to the pointer on screen.
struct NearestEdge {
    void offer(const Vec3& from, const Vec3& to) {
        const double pixels = pixels_from(pointer, from, to);
        if (pixels >= least) return;
        least = pixels;
        ends = {from, to};
    }

    const Pointer& pointer;
    std::optional<Ends> ends;
    double least = infinity;
};

/// `selection`, with the faces that its edges enclose in place of those edges.
Selection as_faces(const Map& map, const Selection& selection) {
    if (selection.middles.empty()) return selection;
    const Picks faces = ChosenHandles(map, selection, Component::face).picks();
    return faces.middles.empty() ? selection : with_picks(selection, faces);
}

/// The frame is `rings` even strips.
Result<Step> inset_in_rings(Map map, const Selection& selection, double width, int rings, bool each_face) {
    Result<Step> step = inset_step(map, as_faces(map, selection), width / rings, each_face);
    for (int ring = 1; step && ring < rings; ++ring) {
        map.apply(step->edit);
        step = inset_step(map, step->selection.value_or(selection), width / rings, each_face);
    }
    return step;
}

/// It shows the cuts as lines and leaves the map alone until the click, so that the pointer picks the uncut faces.
class LoopCutDrag : public Drag {
public:
    using Drag::Drag;

    bool wheel(int steps) override {
        cuts_ = std::clamp(cuts_ + steps, 1, most_loop_cuts);
        return true;
    }

    void update(const Pointer& pointer) override {
        if (pointer.typed.empty() || !ends_) ends_ = edge_near(pointer);
        if (pointer.typed.size() > 1 && pointer.typed[1] >= 1)
            cuts_ = static_cast<int>(std::min<double>(pointer.typed[1], most_loop_cuts));
        if (ends_) share_ = share_at(pointer);
        const std::tuple wanted(ends_, cuts_, share_);
        if (std::exchange(wanted_, wanted) == wanted) return;
        step_ = ends_ ? loop_cut_step(map_, selection_, (*ends_)[0], (*ends_)[1], cuts_, share_)
                      : Error{"Point at a selected mesh to cut it."};
        refusal_ = step_ || !ends_ ? "" : step_.error().message;
        lines_ = step_ ? selected_edges_of(*step_, document_, pointer.view) : std::vector<Overlay::Line>();
    }

    void finish() override { workspace_.report(commit_reshaped(document_, std::move(step_))); }

    void draw(Overlay& overlay) const override {
        if (!ends_) return;
        const auto& [from, to] = *ends_;
        overlay.lines.push_back({from, to, step_ ? Ink::ghost : Ink::refused});
        std::ranges::copy(lines_, std::back_inserter(overlay.lines));
        const double length = glm::distance(from, to);
        const std::string text = cuts_ > 1 ? counted(cuts_, "cut")
                                           : workspace_.length_text(length * share_) + "  |  " +
                                                 workspace_.length_text(length * (1 - share_));
        overlay.labels.push_back({glm::mix(from, to, share_), text, Ink::handle});
    }

    std::vector<Hint> hints() const override {
        return {{"Move", ends_ ? "slide" : "point at an edge"},
                {"Wheel", "cuts"},
                {"0-9", "distance"},
                {"Space", "no snap"},
                {"Click", "cut"},
                {"Esc", "cancel"}};
    }

private:
    /// The end that is nearer to the pointer comes first.
    std::optional<Ends> edge_near(const Pointer& pointer) {
        NearestEdge nearest{pointer};
        const std::optional<Hit> hit = workspace_.selection_hit(pointer);
        if (hit && hit->face && map_.kind(hit->node) == NodeKind::mesh) {
            const Polygons& shape = *map_.node(hit->node).polygons();
            const Face& face = shape.faces[*hit->face];
            for (uint32_t k = 0; k < face.count; ++k)
                nearest.offer(shape.corner(face, k), shape.corner(face, (k + 1) % face.count));
        } else {
            nearest.ends = CornerHandles(map_, selection_, Component::edge, pointer.view, &runs_, &document_.picker())
                               .edge_under(pointer);
        }
        if (nearest.ends && pixels_from(pointer, (*nearest.ends)[1]) < pixels_from(pointer, (*nearest.ends)[0]))
            std::ranges::reverse(*nearest.ends);
        return nearest.ends;
    }

    double share_at(const Pointer& pointer) const {
        const auto& [from, to] = *ends_;
        if (cuts_ > 1) return 0.5;
        return (pointer.typed.empty()
                    ? glm::distance(from, point_on_edge(pointer, from, to, workspace_.snap_step(pointer)))
                    : pointer.typed[0]) /
               glm::distance(from, to);
    }

    int cuts_ = 1;
    double share_ = 0.5;
    std::optional<Ends> ends_;
    std::optional<std::tuple<std::optional<Ends>, int, double>> wanted_;
    Result<Step> step_ = Step();
    std::vector<Overlay::Line> lines_;
    FaceRuns runs_;
};

}  // namespace

std::unique_ptr<Drag> start_extruding(Workspace& workspace, const Pointer& press, const Selection& held,
                                      bool one_by_one) {
    // The drag holds the chosen face or edge that is nearest to the pointer.
    Vec3 grabbed(0), corner(0), way(0);
    std::optional<double> least;
    bool of_faces = false;
    for_each_chosen(workspace.document->map(), held, [&](NodeRef, const Topology& mesh, const Components& chosen) {
        if (chosen.edges.empty()) return;
        const Vec3 direction = extrusion_direction(mesh, chosen);
        const auto offer = [&](const Vec3& middle, const Vec3& end, const Vec3& towards) {
            const double pixels = pixels_from(press, middle);
            if (least && pixels >= *least) return;
            std::tie(least, grabbed, corner, way, of_faces) =
                std::tuple(pixels, middle, end, towards, !chosen.faces.empty());
        };
        // Faces that look all ways, as a band round a pillar does, have no common direction.
        one_by_one |= std::ranges::any_of(chosen.faces,
                                          [&](uint32_t face) { return glm::dot(mesh.normal(face), direction) < -0.5; });
        for (const uint32_t index : chosen.faces) {
            const Face& face = mesh.shape.faces[index];
            const std::optional<Plane> plane = one_by_one ? mesh.shape.plane(face) : std::nullopt;
            offer(mesh.shape.center(face), mesh.shape.corner(face, 0), plane ? plane->normal : direction);
        }
        if (!chosen.faces.empty()) return;
        for (const auto& [a, b] : chosen.edges) offer((mesh.place(a) + mesh.place(b)) / 2.0, mesh.place(a), direction);
    });
    if (!least) return nullptr;
    // A 2D view gives no hold on a line that points straight at the user.
    const bool on_rail = of_faces && (press.view.is_3d() || std::abs(glm::dot(way, press.view.forward())) < 0.999);
    return std::make_unique<ExtrudeDrag>(workspace, press, held, grabbed, corner,
                                         on_rail ? std::optional(Rail{way}) : std::nullopt,
                                         one_by_one && on_rail ? std::optional(way) : std::nullopt);
}

std::unique_ptr<Drag> start_extruding(Workspace& workspace, const Pointer& pointer) {
    const Selection& selection = workspace.document->selection();
    if (selection.corners.empty() && selection.faces.empty()) return nullptr;
    return start_extruding(workspace, pointer, selection, false);
}

Result<std::unique_ptr<Drag>> start_bevelling(Workspace& workspace, const Pointer& pointer, bool of_vertices) {
    const Map& map = workspace.document->map();
    const Chosen chosen = chosen_components(map, workspace.document->selection());
    const bool vertices = of_vertices || chosen.kind == Component::vertex;
    NearestEdge nearest{pointer};
    for (const ChosenParts& parts : chosen.shapes) {
        const std::vector<Vec3>& places = map.node(parts.ref).polygons()->vertices;
        if (vertices) {
            for (const uint32_t index : parts.vertices) nearest.offer(places[index], places[index]);
        } else {
            for (const auto& [from, to] : parts.edges) nearest.offer(places[from], places[to]);
        }
    }
    if (!nearest.ends)
        return Error{"Select brushes or meshes, or edges or vertices of them, and bring them into view."};
    const auto recipe = [vertices](double width, int segments, bool) -> Recipe {
        return [=](const Map& before, const Selection& selection) {
            return bevel_step(before, selection, {width, segments, vertices});
        };
    };
    return std::unique_ptr<Drag>(std::make_unique<WidthDrag>(
        workspace, *nearest.ends, WidthDrag::Operation{recipe, "segment", vertices ? 1 : most_bevel_segments}));
}

Result<std::unique_ptr<Drag>> start_insetting(Workspace& workspace, const Pointer& pointer) {
    const Map& map = workspace.document->map();
    NearestEdge outer{pointer}, inner{pointer};
    for_each_chosen(map, as_faces(map, workspace.document->selection()),
                    [&](NodeRef, const Topology& mesh, const Components& chosen) {
                        for (uint32_t side = 0; side < mesh.side_count(); ++side) {
                            if (!chosen.has_face(mesh.face_of(side))) continue;
                            const uint32_t twin = mesh.twin(side);
                            (twin != Topology::none && chosen.has_face(mesh.face_of(twin)) ? inner : outer)
                                .offer(mesh.place(mesh.from(side)), mesh.place(mesh.to(side)));
                        }
                    });
    if (!outer.ends && !inner.ends)
        return Error{"Select faces of a mesh, and bring them into view. Shift+M converts a brush to a mesh."};
    // The whole of a closed mesh has no outline to frame.
    const auto recipe = [has_outline = outer.ends.has_value()](double width, int rings, bool with_shift) -> Recipe {
        return [=](const Map& before, const Selection& selection) {
            return inset_in_rings(before, selection, width, rings, with_shift || !has_outline);
        };
    };
    return std::unique_ptr<Drag>(
        std::make_unique<WidthDrag>(workspace, outer.ends ? *outer.ends : *inner.ends,
                                    WidthDrag::Operation{recipe, "ring", most_inset_rings, "each face alone"}));
}

Result<std::unique_ptr<Drag>> start_loop_cutting(Workspace& workspace) {
    if (!has_selected_mesh(*workspace.document)) return Error{"Select a mesh. Shift+M converts a brush to one."};
    return std::unique_ptr<Drag>(std::make_unique<LoopCutDrag>(workspace));
}

std::vector<Overlay::Line> selected_edges_of(const Step& step, Document& document, const View& view) {
    if (!step.selection) return {};
    Map after = document.map();
    after.apply(step.edit);
    Overlay overlay;
    const CornerHandles before(document.map(), document.selection(), Component::edge, view, nullptr,
                               &document.picker());
    ChosenHandles(after, *step.selection, Component::edge).draw(overlay, before, Ink::handle);
    return overlay.lines;
}

bool has_selected_mesh(const Document& document) {
    bool found = false;
    for_each_selected_shape(document.map(), document.selection(),
                            [&](NodeRef ref) { found |= document.map().kind(ref) == NodeKind::mesh; });
    return found;
}

}  // namespace trowel
