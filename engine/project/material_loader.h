#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "engine/core/waiting_thread.h"
#include "engine/project/image.h"
#include "engine/project/material.h"

namespace trowel {

enum class ImageDetail { thumbnail, full };

struct LoadedMaterial {
    Name name;
    ImageDetail detail = ImageDetail::full;
    Material material;
    Image albedo, emission;  ///< Empty where the material has none.
};

/// Lists a project's materials and loads those asked for, on a thread of its own. Whatever has been asked for is
/// delivered again when its files change.
class MaterialLoader {
public:
    static constexpr int thumbnail_side = 128;

    /// `wake` is called on the loader's thread when there is something new.
    MaterialLoader(Project project, std::function<void()> wake);

    /// Null until the folders have been read, and a new one whenever they change.
    std::shared_ptr<const MaterialCatalog> catalog() const;
    /// Full images come first, then thumbnails, the latest request first.
    void request(Name name, ImageDetail detail);
    /// Stops watching a thumbnail that is no longer shown.
    void forget_thumbnail(Name name);
    std::vector<LoadedMaterial> take_loaded();
    /// Whether all that was asked for has been taken.
    bool idle() const;

private:
    struct Request {
        Name name;
        ImageDetail detail;
    };
    struct Watch {
        Request request;
        Material material;
        std::array<std::filesystem::file_time_type, 3> times;
    };

    void run(const std::stop_token& stop);
    void look_for_changes();
    void load(const Request& request);

    const Project project_;
    const std::function<void()> wake_;
    std::vector<Watch> watches_;  ///< The loader's thread alone uses these two.
    size_t next_thumbnail_watch_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable has_work_;
    std::shared_ptr<const MaterialCatalog> catalog_;
    std::deque<Request> requests_;
    std::vector<LoadedMaterial> loaded_;
    std::vector<Name> forgotten_;
    bool busy_ = true;
    WaitingThread thread_;  ///< Last, so that it stops before the rest goes.
};

}  // namespace trowel
