#include "engine/project/material_loader.h"

namespace trowel {
namespace {

/// Polling a few files costs next to nothing, and also works on network drives, where notifications do not.
constexpr std::chrono::milliseconds poll_interval(500);
constexpr size_t thumbnails_per_poll = 100;

std::array<std::filesystem::file_time_type, 3> times_of(const Material& material) {
    return {modified_time(material.file), modified_time(material.albedo_image), modified_time(material.emission_image)};
}

}  // namespace

MaterialLoader::MaterialLoader(Project project, std::function<void()> wake)
    : project_(std::move(project)),
      wake_(std::move(wake)),
      thread_(mutex_, has_work_, [this](const std::stop_token& stop) { run(stop); }) {}

std::shared_ptr<const MaterialCatalog> MaterialLoader::catalog() const {
    const std::lock_guard lock(mutex_);
    return catalog_;
}

void MaterialLoader::request(Name name, ImageDetail detail) {
    const std::lock_guard lock(mutex_);
    auto place = requests_.begin();
    while (detail == ImageDetail::thumbnail && place != requests_.end() && place->detail == ImageDetail::full) ++place;
    requests_.insert(place, {name, detail});
    has_work_.notify_one();
}

void MaterialLoader::forget_thumbnail(Name name) {
    const std::lock_guard lock(mutex_);
    forgotten_.push_back(name);
}

std::vector<LoadedMaterial> MaterialLoader::take_loaded() {
    const std::lock_guard lock(mutex_);
    return std::exchange(loaded_, {});
}

bool MaterialLoader::idle() const {
    const std::lock_guard lock(mutex_);
    return !busy_ && requests_.empty() && loaded_.empty();
}

void MaterialLoader::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (true) {
        has_work_.wait_for(lock, poll_interval,
                           [&] { return stop.stop_requested() || !catalog_ || !requests_.empty(); });
        if (stop.stop_requested()) return;
        for (const Name name : std::exchange(forgotten_, {}))
            std::erase_if(watches_, [&](const Watch& watch) {
                return watch.request.name == name && watch.request.detail == ImageDetail::thumbnail;
            });
        std::optional<Request> request;
        if (catalog_ && !requests_.empty()) {
            request = requests_.front();
            requests_.pop_front();
        }
        busy_ = !catalog_ || request;
        lock.unlock();
        request ? load(*request) : look_for_changes();
        lock.lock();
        if (std::exchange(busy_, false)) wake_();
    }
}

void MaterialLoader::look_for_changes() {
    const bool rescan = !catalog_ || catalog_->outdated();
    if (rescan) {
        auto fresh = std::make_shared<const MaterialCatalog>(project_);
        const std::lock_guard lock(mutex_);
        catalog_ = std::move(fresh);
        busy_ = true;
    }
    // Thousands of thumbnails are looked at a window at a time.
    const size_t window = next_thumbnail_watch_ < watches_.size() ? next_thumbnail_watch_ : 0;
    next_thumbnail_watch_ = window + thumbnails_per_poll;
    size_t index = 0;
    std::erase_if(watches_, [&](const Watch& watch) {
        const bool due = index++ - window < thumbnails_per_poll || watch.request.detail == ImageDetail::full;
        const bool changed = (due && times_of(watch.material) != watch.times) ||
                             (rescan && catalog_->describe(watch.request.name) != watch.material);
        if (changed) request(watch.request.name, watch.request.detail);
        return changed;
    });
}

void MaterialLoader::load(const Request& request) {
    LoadedMaterial loaded{request.name, request.detail, catalog_->describe(request.name)};
    Material& material = loaded.material;
    // Noted before reading, so that a file that is still being written is read again.
    watches_.push_back({request, material, times_of(material)});
    const int side = request.detail == ImageDetail::full ? max_image_side : thumbnail_side;
    if (material.albedo_pixels) loaded.albedo = shrunk(*material.albedo_pixels, side);
    const auto read = [&](const Path& file, Image& into) {
        if (file.empty() || !material.problem.empty()) return;
        if (Result<Image> image = read_image(file)) {
            into = shrunk(std::move(*image), side);
        } else {
            material.problem = image.error().message;
        }
    };
    read(material.albedo_image, loaded.albedo);
    if (request.detail == ImageDetail::full) read(material.emission_image, loaded.emission);
    const std::lock_guard lock(mutex_);
    loaded_.push_back(std::move(loaded));
}

}  // namespace trowel
