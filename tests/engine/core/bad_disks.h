#pragma once

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>

#include "engine/core/files.h"
#include "tests/support/systems.h"

namespace trowel::test {

inline ptrdiff_t entry_count(const Path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator());
}

#ifdef _WIN32
struct FileSizeLimit {
    explicit FileSizeLimit(size_t) { skip_on_windows("a limit on the size of files"); }
};
#else
/// Makes writes fail past a size, as on a full disk, while it lives.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};
#endif

}  // namespace trowel::test
