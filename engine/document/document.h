#pragma once

#include <chrono>
#include <deque>
#include <thread>
#include <unordered_set>

#include "engine/formats/gtm/gtm.h"
#include "engine/picking/picker.h"

namespace trowel {

class LinkFollower;
class MaterialCatalog;
class Wiring;

/// The user's standing choices that edits depend on. They are not saved in the map, and not undone.
struct EditOptions {
    double grid = 16;
    bool snap = true;
    Alignment alignment = Alignment::locked;
    bool uv_lock = false;  ///< Textures also stretch with scaling, and with moves of vertices, edges and faces.
    Name material{"proto/grey"};
    bool textures_as_one = false;  ///< Fit, justify and mirror use the joint bounds of the faces.
    std::optional<std::pair<FaceRef, Vec3>> texture_pivot;  ///< A point on a face, used while that face is selected.

    /// To the nearest grid line, if snapping is on.
    Vec3 snapped(const Vec3& point) const { return snap ? trowel::snapped(point, grid) : point; }
};

/// A finished change, ready to commit as one undo step.
struct Step {
    std::string label;
    Edit edit;
    std::optional<Selection> selection;  ///< What is selected afterwards; nothing keeps what still exists.
    bool merges = false;                 ///< Joins a like step made just before, as nudges do.
    std::string remark;                  ///< What the user should hear about it, such as what was passed over.
    bool follows_links = true;           ///< What it does inside a linked group is done in the copies too.
};

/// An open map with its selection and history.
class Document {
public:
    static constexpr size_t default_undo_budget = size_t{1} << 30;
    static constexpr std::chrono::milliseconds merge_window{500};

    explicit Document(Map map = new_map(), const Path& file = {}, Encoding encoding = Encoding::binary);
    Document(const Document&) = delete;
    ~Document();
    /// The same map, selection and options, with an empty history that has no budget. Another thread may use it.
    std::unique_ptr<Document> scratch_copy() const;

    DocumentKind kind() const;
    const Scene& scene() const { return scene_; }
    const Map& map() const { return scene_.map(); }
    const Project& project() const { return scene_.project(); }
    /// The project's materials as they are on disk now. Valid until the next call.
    const MaterialCatalog& catalog() const;
    /// The node with this id, or `root`. The first call indexes the map.
    NodeRef find(NodeId id) const;
    /// The entities' names in `version`, which is the map or a snapshot of it. Valid until the next call.
    const Wiring& wiring(const Map& version) const;
    Picker& picker() { return picker_; }
    /// Accepts the nodes that can be picked now.
    NodeFilter editable() const;
    /// Where new objects go: the open group, else the current layer.
    Result<NodeRef> place_for_new() const;
    /// The chosen layer, or while that is gone, hidden or locked, the first that is none of those. Else `root`.
    NodeRef current_layer() const;
    /// The choice is neither saved nor undone.
    void choose_layer(NodeRef layer) { chosen_layer_ = layer; }

    const Selection& selection() const { return *selection_; }
    /// Of the selected corners, objects or faces.
    const Box& selection_bounds() const;
    /// One undo step, which neither modifies the file nor discards redo.
    void select(Selection selection);

    /// Shows a step in the making, outside the history, in place of the last preview. Its edit is one to the map as it
    /// was before any preview. Whatever changes the history cancels the preview first.
    void preview(Step step);
    /// Adds to the preview an edit of the map as it is shown now, which only replaces nodes. A long stroke made of
    /// these costs no more at its end than at its start.
    void extend_preview(Edit edit);
    void cancel_preview();
    /// A snapshot of the map without the preview.
    Map settled_map() const;
    bool previewing() const { return preview_inverse_.has_value(); }

    void commit(Step step, std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now());
    /// Empty if there is nothing to undo or redo.
    std::string_view undo_label() const { return undo_.empty() ? std::string_view() : undo_.back().label; }
    std::string_view redo_label() const { return redo_.empty() ? std::string_view() : redo_.back().label; }
    void undo() { step_between(undo_, redo_); }
    void redo() { step_between(redo_, undo_); }
    /// Undoes and forgets the whole history, and returns it as one step.
    Step rewind(std::string label);
    /// Makes all that `body` commits one undo step, or takes it all back if `body` fails.
    Status as_one_step(std::string label, const std::function<Status()>& body);
    /// The remark of the last step that had one, once.
    std::string take_remark() { return std::exchange(remark_, {}); }

    using Action = std::function<Status(Document&)>;
    /// Adds what was just done to the things that `repeat` does. The first after a `select` starts a new list.
    void note_for_repeat(Action action);
    Status repeat();
    void clear_repeat() { repeats_.clear(); }

    /// The oldest steps are forgotten past this many bytes. The latest is always kept.
    void set_undo_budget(size_t bytes) { undo_budget_ = bytes; }
    size_t undo_bytes() const { return undo_bytes_; }

    const Path& file() const { return file_; }
    Encoding encoding() const { return encoding_; }
    /// Names the map's content: undoing an edit brings back the same number.
    uint64_t state() const { return state_; }
    bool modified() const { return state_ != saved_state_; }
    /// Records that the map, as it was at `state`, is now in `file`.
    void mark_saved(const Path& file, Encoding encoding, uint64_t state);
    /// For a document that is not what its file holds: no undo makes it unmodified.
    void mark_unsaved();
    /// Reads the project's settings and the prefabs again.
    void reload_surroundings();

    /// These rise with every change, for whoever caches something.
    uint64_t map_revision() const { return map_revision_; }
    /// Only when nodes are added, removed or put elsewhere in the tree.
    uint64_t tree_revision() const { return tree_revision_; }
    uint64_t selection_revision() const { return selection_revision_; }
    uint64_t surroundings_revision() const { return surroundings_revision_; }
    /// The nodes that were added, changed, moved or removed since the last call, possibly with repeats.
    std::vector<NodeRef> take_changed_nodes() { return std::exchange(changed_nodes_, {}); }

    EditOptions options;
    /// Called after each commit, undo and redo that changes the map, when no preview is showing. May be empty.
    std::function<void()> on_finished_edit;

private:
    using SharedSelection = std::shared_ptr<const Selection>;

    /// What to swap in to take a step back, after which it holds what to swap in to take it again.
    struct Entry {
        std::string label;
        Edit edit;
        SharedSelection selection;
        uint64_t state = 0;
        size_t bytes = 0;
    };

    Document(Scene scene, Path file, Encoding encoding);
    Status follow_model(Edit& edit) const;
    Edit apply(Edit edit);
    void show(SharedSelection selection);
    void settle(SharedSelection selection);
    void remember(std::string label, Edit inverse);
    void drop_redo();
    void step_between(std::deque<Entry>& from, std::deque<Entry>& to);

    Scene scene_;
    std::unique_ptr<LinkFollower> links_;
    NodeRef chosen_layer_ = root;
    mutable std::shared_ptr<const MaterialCatalog> catalog_;
    mutable std::unordered_map<NodeId, NodeRef> by_id_;  ///< Keeps the entries of nodes that have gone.
    mutable std::shared_ptr<Wiring> wiring_;
    Picker picker_{scene_};
    Path file_;
    Encoding encoding_;
    SharedSelection selection_ = std::make_shared<Selection>();
    SharedSelection settled_selection_ = selection_;
    std::optional<Edit> preview_inverse_;
    std::unordered_set<NodeRef> extended_;  ///< The nodes that `extend_preview` has kept the first version of.
    mutable std::optional<Box> selection_bounds_;
    std::deque<Entry> undo_, redo_;
    std::jthread freeing_redo_;
    size_t undo_budget_ = default_undo_budget;
    size_t undo_bytes_ = 0;
    std::optional<std::chrono::steady_clock::time_point> mergeable_since_;
    uint64_t state_ = 0, saved_state_ = 0, states_ = 0;
    uint64_t map_revision_ = 0, tree_revision_ = 0, selection_revision_ = 0, surroundings_revision_ = 0;
    std::vector<NodeRef> changed_nodes_;
    std::string remark_;
    std::vector<Action> repeats_;
    bool repeats_closed_ = false;
};

}  // namespace trowel
