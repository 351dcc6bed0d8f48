#include "engine/document/document.h"

#include <algorithm>
#include <atomic>
#include <ranges>

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"
#include "engine/document/link_follower.h"
#include "engine/map/model_value.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

template <class T>
size_t bytes_in(const std::vector<T>& items) {
    return items.size() * sizeof(T);
}

/// The tiles that `later`, which may be null, does not share, and a pointer for each of them all.
template <class Array>
size_t bytes_apart(const Array& array, const Array* later) {
    size_t bytes = array.tile_count() * sizeof(NodePtr);
    for (size_t tile = 0; tile < array.tile_count(); ++tile)
        if (!later || !array.shares_tile(*later, tile)) bytes += Array::tile_size * sizeof array[0];
    return bytes;
}

size_t bytes_in(const UnknownKeys& keys) {
    size_t bytes = 0;
    for (const UnknownKey& entry : keys) bytes += sizeof entry + entry.value.size();
    return bytes;
}

size_t bytes_in(const Properties& properties) {
    size_t bytes = 0;
    for (const auto& entry : properties) bytes += sizeof entry + entry.second.size();
    return bytes;
}

/// What keeping `node` takes up while the map has `later`, which may be null, in its place.
size_t bytes_of(const Node& node, const Node* later) {
    size_t bytes = sizeof(Node);
    if (node.extras && (!later || later->extras != node.extras)) bytes += bytes_in(node.extras->unknown);
    if (const auto* entity = node.as<Entity>()) bytes += bytes_in(entity->properties) + bytes_in(entity->outputs);
    if (const auto* terrain = node.as<Terrain>()) {
        const Terrain* now = later ? later->as<Terrain>() : nullptr;
        bytes += bytes_apart(terrain->heights, now ? &now->heights : nullptr) +
                 bytes_apart(terrain->splat, now ? &now->splat : nullptr) +
                 bytes_apart(terrain->holes, now ? &now->holes : nullptr);
    }
    if (const auto* scatter = node.as<Scatter>()) {
        const Scatter* now = later ? later->as<Scatter>() : nullptr;
        bytes += bytes_apart(scatter->placements, now ? &now->placements : nullptr);
    }
    const Polygons* shape = node.polygons();
    if (!shape) return bytes;
    bytes += bytes_in(shape->vertices) + bytes_in(shape->indices) + bytes_in(shape->faces);
    for (const Face& face : shape->faces) {
        if (face.extras.use_count() != 1) continue;
        bytes += sizeof(FaceExtras) + bytes_in(face.extras->colors) + bytes_in(face.extras->uvs);
        if (const auto& grid = face.extras->displacement) bytes += bytes_in(grid->heights) + bytes_in(grid->alphas);
    }
    return bytes;
}

size_t bytes_of(const MapHeader& header, const MapHeader& later) {
    size_t bytes = sizeof header + bytes_in(header.properties) + header.textures.size() * sizeof(TextureSettings) +
                   (header.model ? header.model->footprint() : 0);
    if (header.attachments == later.attachments) return bytes;
    bytes += bytes_in(header.attachments->light_map);
    for (const UnknownChunk& chunk : header.attachments->chunks) bytes += chunk.stored.size();
    for (const auto& [id, cut] : header.attachments->cuts) bytes += sizeof cut + cut.value.size();
    return bytes;
}

/// About what only this edit of `map` holds.
size_t bytes_of(const Edit& edit, const Map& map) {
    std::atomic<size_t> bytes = bytes_in(edit.changes) + (edit.header ? bytes_of(*edit.header, map.header()) : 0);
    parallel_ranges(edit.changes.size(), 1024, [&](size_t begin, size_t end) {
        size_t part = 0;
        for (const Change& change : std::span(edit.changes).subspan(begin, end - begin))
            if (change.node) part += bytes_of(*change.node, map.contains(change.ref) ? &map.node(change.ref) : nullptr);
        bytes += part;
    });
    return bytes;
}

/// Whether undoing `older` alone also undoes `newer`.
bool replace_same_nodes(const Edit& older, const Edit& newer) {
    return (older.header || !newer.header) &&
           std::ranges::equal(older.changes, newer.changes, [](const Change& a, const Change& b) {
               return a.ref == b.ref && a.parent == Change::stays && b.parent == Change::stays;
           });
}

}  // namespace

Document::Document(Map map, const Path& file, Encoding encoding)
    : Document(Scene(std::move(map), file), file, encoding) {}

Document::Document(Scene scene, Path file, Encoding encoding)
    : scene_(std::move(scene)),
      links_(std::make_unique<LinkFollower>(scene_.map())),
      file_(std::move(file)),
      encoding_(encoding) {}

Document::~Document() = default;

std::unique_ptr<Document> Document::scratch_copy() const {
    std::unique_ptr<Document> copy(new Document(scene_, file_, encoding_));
    copy->settle(settled_selection_);
    copy->options = options;
    copy->chosen_layer_ = chosen_layer_;
    copy->undo_budget_ = SIZE_MAX;
    return copy;
}

DocumentKind Document::kind() const {
    return map().header().model ? map().header().model->kind() : map_document;
}

Status Document::follow_model(Edit& edit) const {
    const auto& model = map().header().model;
    if (!model || edit.empty() || (edit.header && edit.header->model != model)) return {};
    Map after = map();
    after.apply(edit);
    Result<Edit> rest = model->follow(map(), after, edit);
    if (!rest) return rest.error();
    std::ranges::move(rest->changes, std::back_inserter(edit.changes));
    if (rest->header) edit.header = std::move(rest->header);
    return {};
}

const MaterialCatalog& Document::catalog() const {
    if (!catalog_ || catalog_->outdated()) catalog_ = std::make_shared<MaterialCatalog>(project());
    return *catalog_;
}

NodeRef Document::find(NodeId id) const {
    if (by_id_.empty()) {
        by_id_.reserve(map().node_count());
        map().for_each_below(root, [&](NodeRef ref) { by_id_.emplace(map().node(ref).id, ref); });
    }
    const auto found = by_id_.find(id);
    return found != by_id_.end() && map().contains(found->second) && map().node(found->second).id == id ? found->second
                                                                                                        : root;
}

NodeFilter Document::editable() const {
    return [this](NodeRef ref) { return is_editable(map(), ref, selection_->open_group); };
}

Result<NodeRef> Document::place_for_new() const {
    if (selection_->open_group != root) return selection_->open_group;
    if (const NodeRef layer = current_layer(); layer != root) return layer;
    return Error{"Every layer is hidden or locked. Show or unlock one in the outliner."};
}

NodeRef Document::current_layer() const {
    const auto usable = [&](NodeRef layer) { return map().contains(layer) && is_editable(map(), layer, root); };
    NodeRef layer = usable(chosen_layer_) ? chosen_layer_ : map().first_child(root);
    while (layer != root && !usable(layer)) layer = map().next_sibling(layer);
    return layer;
}

const Box& Document::selection_bounds() const {
    if (!selection_bounds_) {
        selection_bounds_ = selection_->corners.empty() ? scene_.bounds(selection_->objects) : Box();
        for (const Vec3& corner : selection_->corners) selection_bounds_->add(corner);
        for (const FaceRef& ref : selection_->faces) {
            const Polygons& shape = *map().node(ref.node).polygons();
            for (const uint32_t index : shape.indices_of(shape.faces[ref.face]))
                selection_bounds_->add(shape.vertices[index]);
        }
    }
    return *selection_bounds_;
}

void Document::show(SharedSelection selection) {
    if (selection == selection_) return;
    selection_ = std::move(selection);
    selection_bounds_.reset();
    ++selection_revision_;
}

void Document::settle(SharedSelection selection) {
    settled_selection_ = selection;
    show(std::move(selection));
}

void Document::preview(Step step) {
    checkpoint();
    const Unstoppable whole;
    cancel_preview();
    if (const Status held = follow_model(step.edit); !held) return void(remark_ = held.error().message);
    const bool followed = links_->follow(step) || kind() != map_document;
    preview_inverse_ = step.edit.empty() ? Edit() : apply(std::move(step.edit));
    if (followed) step.selection = pruned(map(), std::move(step.selection).value_or(*settled_selection_));
    if (step.selection) show(std::make_shared<Selection>(std::move(*step.selection)));
}

void Document::extend_preview(Edit edit) {
    checkpoint();
    const Unstoppable whole;
    Step step{.edit = std::move(edit)};
    links_->follow(step);
    std::vector<Change> inverse = apply(std::move(step.edit)).changes;
    if (!preview_inverse_) preview_inverse_.emplace();
    // An inverse runs from the newest change to the oldest.
    for (Change& change : std::views::reverse(inverse))
        if (extended_.insert(change.ref).second)
            preview_inverse_->changes.insert(preview_inverse_->changes.begin(), std::move(change));
}

void Document::cancel_preview() {
    if (!extended_.empty()) extended_ = {};
    if (preview_inverse_ && !preview_inverse_->empty()) apply(std::move(*preview_inverse_));
    preview_inverse_.reset();
    show(settled_selection_);
}

Map Document::settled_map() const {
    Map settled = map();
    if (preview_inverse_) settled.apply(*preview_inverse_);
    return settled;
}

void Document::select(Selection selection) {
    point_of_no_return();
    cancel_preview();
    // In a model a click reaches into groups, so a bone and its own box can both be offered.
    if (kind() != map_document)
        std::erase_if(selection.objects,
                      [&, all = selection](NodeRef ref) { return all.covers(map(), map().parent(ref)); });
    if (selection == *settled_selection_) return;
    while (!redo_.empty() && redo_.back().edit.empty()) redo_.pop_back();
    remember("Selection", {});
    repeats_closed_ = true;
    settle(std::make_shared<Selection>(std::move(selection)));
}

Edit Document::apply(Edit edit) {
    const Unstoppable whole;
    // With nobody taking them, the list is kept from growing by dropping repeats.
    if (changed_nodes_.size() > 8 * size_t{map().next_ref()}) {
        std::ranges::sort(changed_nodes_);
        changed_nodes_.erase(std::unique(changed_nodes_.begin(), changed_nodes_.end()), changed_nodes_.end());
    }
    bool reshapes_tree = false;
    for (const Change& change : edit.changes) {
        changed_nodes_.push_back(change.ref);
        if (!by_id_.empty() && change.node && change.parent != Change::stays) by_id_[change.node->id] = change.ref;
        reshapes_tree |= !change.node || change.parent != Change::stays;
    }
    if (reshapes_tree) {
        links_->forget_order(edit);
        ++tree_revision_;
    }
    selection_bounds_.reset();
    ++map_revision_;
    return scene_.apply(std::move(edit));
}

void Document::remember(std::string label, Edit inverse) {
    const size_t bytes = sizeof(Entry) + bytes_of(inverse, map()) + bytes_in(settled_selection_->objects) +
                         bytes_in(settled_selection_->faces);
    undo_.push_back({std::move(label), std::move(inverse), settled_selection_, state_, bytes});
    undo_bytes_ += bytes;
    while (undo_bytes_ > undo_budget_ && undo_.size() > 1) {
        undo_bytes_ -= undo_.front().bytes;
        undo_.pop_front();
    }
    mergeable_since_.reset();
}

void Document::commit(Step step, std::chrono::steady_clock::time_point now) {
    point_of_no_return();
    cancel_preview();
    if (const Status held = follow_model(step.edit); !held) return void(remark_ = held.error().message);
    links_->follow(step);
    if (!step.remark.empty()) remark_ = std::move(step.remark);
    if (step.edit.empty()) return select(step.selection.value_or(*settled_selection_));
    Edit inverse = apply(std::move(step.edit));
    links_->note_commit();
    if (map().header().active_cordon() && remark_.empty() && !inverse.header) {
        const auto is_outside = [&](NodeRef ref) { return map().contains(ref) && map().cordoned_off(ref); };
        if (std::ranges::any_of(step.selection ? step.selection->objects : settled_selection_->objects, is_outside))
            remark_ = "That is outside the cordon, which hides it.";
    }
    const bool merged = step.merges && mergeable_since_ && now - *mergeable_since_ < merge_window &&
                        undo_.back().label == step.label && replace_same_nodes(undo_.back().edit, inverse);
    if (!merged) remember(std::move(step.label), std::move(inverse));
    if (step.merges) mergeable_since_ = now;
    drop_redo();
    state_ = ++states_;
    Selection selection = pruned(map(), std::move(step.selection).value_or(*settled_selection_));
    settle(selection == *settled_selection_ ? settled_selection_ : std::make_shared<Selection>(std::move(selection)));
    if (on_finished_edit) on_finished_edit();
}

void Document::drop_redo() {
    // Freeing the nodes of a whole map takes a third as long as the edit that replaces them.
    constexpr size_t many_changes = 10000;
    if (std::ranges::any_of(redo_, [](const Entry& entry) { return entry.edit.changes.size() >= many_changes; }))
        freeing_redo_ = std::jthread([dropped = std::move(redo_)]() mutable { dropped.clear(); });
    redo_.clear();
}

void Document::step_between(std::deque<Entry>& from, std::deque<Entry>& to) {
    point_of_no_return();
    cancel_preview();
    if (from.empty()) return;
    Entry& entry = to.emplace_back(std::move(from.back()));
    from.pop_back();
    undo_bytes_ = &to == &undo_ ? undo_bytes_ + entry.bytes : undo_bytes_ - entry.bytes;
    if (!entry.edit.empty()) entry.edit = apply(std::move(entry.edit));
    std::swap(entry.state, state_);
    settle(std::exchange(entry.selection, settled_selection_));
    mergeable_since_.reset();
    repeats_closed_ = true;
    if (on_finished_edit && !entry.edit.empty()) on_finished_edit();
}

Step Document::rewind(std::string label) {
    cancel_preview();
    Step whole{.label = std::move(label), .selection = *settled_selection_, .follows_links = false};
    redo_.clear();
    while (!undo_.empty()) undo();
    for (; !redo_.empty(); redo_.pop_back()) {
        Edit& part = redo_.back().edit;
        std::ranges::move(part.changes, std::back_inserter(whole.edit.changes));
        if (part.header) whole.edit.header = std::move(part.header);
    }
    return whole;
}

Status Document::as_one_step(std::string label, const std::function<Status()>& body) {
    point_of_no_return();
    auto history =
        std::tuple(std::exchange(undo_, {}), std::exchange(redo_, {}), std::exchange(undo_bytes_, 0),
                   std::exchange(undo_budget_, SIZE_MAX), repeats_closed_, std::exchange(on_finished_edit, {}));
    mergeable_since_.reset();
    Status done = body();
    Step whole = rewind(std::move(label));
    std::tie(undo_, redo_, undo_bytes_, undo_budget_, repeats_closed_, on_finished_edit) = std::move(history);
    if (done) commit(std::move(whole));
    return done;
}

void Document::note_for_repeat(Action action) {
    if (std::exchange(repeats_closed_, false)) repeats_.clear();
    repeats_.push_back(std::move(action));
}

Status Document::repeat() {
    if (repeats_.empty()) return Error{"There is nothing to repeat. Duplicate, move or turn something first."};
    std::vector<Action> actions = repeats_;
    Status done = as_one_step("Repeat", [&] {
        for (const Action& action : actions)
            if (Status acted = action(*this); !acted) return acted;
        return Status();
    });
    repeats_ = std::move(actions);
    return done;
}

void Document::mark_saved(const Path& file, Encoding encoding, uint64_t state) {
    const bool moved = file.empty() != file_.empty() || file.parent_path() != file_.parent_path();
    file_ = file;
    encoding_ = encoding;
    saved_state_ = state;
    mergeable_since_.reset();  // Or undo could not get back to what was saved.
    if (moved) reload_surroundings();
}

void Document::mark_unsaved() {
    saved_state_ = UINT64_MAX;
}

void Document::reload_surroundings() {
    unstoppable_work("Reading prefabs and models", [&] { scene_ = Scene(scene_.map(), file_); });
    catalog_.reset();
    selection_bounds_.reset();
    ++surroundings_revision_;
}

}  // namespace trowel
