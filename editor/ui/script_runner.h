#pragma once

#include "editor/ui/editor.h"
#include "engine/scripting/script_job.h"

namespace trowel {

/// Runs one script at a time for the editor, and keeps what scripts have printed.
class ScriptRunner {
public:
    struct Line {
        enum Kind { typed, printed, error };
        Kind kind;
        std::string text;
    };

    explicit ScriptRunner(Editor& editor) : editor_(editor) {}

    /// It starts with the next frame. A script that `echoes` shares its global variables with the others that do.
    void run(Script script);
    Status run_file(const Path& file);
    Status run_last_file();
    /// Empties the log, and forgets the console's variables.
    void clear();
    void update();
    bool idle() const { return !job_ && !waiting_; }
    /// A dialog that offers to cancel, and keeps the map from being edited meanwhile.
    void draw_progress();

    std::deque<Line> log;
    bool log_grew = false;

private:
    void start(Script script);
    void cancel();
    void finish(Result<ScriptOutcome> outcome);
    void note(Line::Kind kind, std::string text);

    Editor& editor_;
    std::shared_ptr<Interpreter> console_lua_;
    std::optional<Script> waiting_;
    std::optional<ScriptJob> job_;
    std::string label_;
    std::pair<uint64_t, uint64_t> started_on_;  ///< The editor's generation and the document's state.
    std::chrono::steady_clock::time_point started_at_;
    Path last_file_;
};

}  // namespace trowel
