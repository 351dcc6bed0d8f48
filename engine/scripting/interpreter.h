#pragma once

#include <stop_token>

#include "engine/document/document.h"

namespace trowel {

struct Script {
    std::string name;  ///< What errors call it.
    std::string source;
    std::string label = "Script";  ///< Of its undo step.
    bool echoes = false;           ///< It may be an expression, whose values are then printed.
};

Result<Script> read_script(const Path& file);

/// "spiral_stair.lua" as "Spiral Stair".
std::string script_title(const Path& file);

struct ScriptLimits {
    size_t lua_bytes = size_t{512} << 20;
    size_t new_nodes = 1000000;
    size_t history_bytes = size_t{512} << 20;  ///< Past this, the steps so far are joined into one.
};

/// All that a script did.
struct ScriptOutcome {
    Step step;
    EditOptions options;
    NodeRef current_layer = root;

    /// `document` must be as it was when the script's copy was made.
    void commit_to(Document& document) &&;
};

using ScriptPrinter = std::function<void(std::string_view line)>;

struct ScriptHost;

/// Lua, with the headless commands and a view of the map, and with no way to reach files or processes. Global variables
/// last from one run to the next. One thread at a time may use it.
class Interpreter {
public:
    explicit Interpreter(ScriptLimits limits = {});
    ~Interpreter();

    /// Works on a `Document::scratch_copy`, so that a script that fails or is stopped has changed nothing.
    Result<ScriptOutcome> run(const Script& script, std::unique_ptr<Document> scratch, ScriptPrinter print,
                              std::stop_token stop = {});

private:
    std::unique_ptr<ScriptHost> host_;
};

}  // namespace trowel
