#pragma once

// What the parts of the interpreter share. Lua is built as C++, so its errors unwind the stack as exceptions do.

// Not lua.hpp, which asks for C linkage: these declare whichever the C++ build of the library has.
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <lua5.4/lualib.h>

#include "engine/commands/command.h"
#include "engine/scripting/interpreter.h"

namespace trowel {

struct ScriptHost {
    ScriptLimits limits;
    const CommandTable commands = headless_commands();
    size_t lua_bytes = 0;

    // For the length of a run.
    std::unique_ptr<Document> document;
    size_t most_refs = 0;
    size_t joined_bytes = 0;
    std::string remark;
    ScriptPrinter print;
    std::stop_token stop;

    std::unique_ptr<lua_State, decltype(&lua_close)> lua{nullptr, lua_close};

    /// Runs a command within the limits.
    Status run(std::string_view id, Args args);
};

inline ScriptHost& host_of(lua_State* lua) {
    return **static_cast<ScriptHost**>(lua_getextraspace(lua));
}

/// Raises a Lua error at the script's line.
[[noreturn]] void fail(lua_State* lua, const std::string& message);

/// `function`, with C++'s exceptions turned into Lua's errors.
template <lua_CFunction function>
int guarded(lua_State* lua) {
    try {
        return function(lua);
    } catch (const std::exception& error) {
        fail(lua, error.what());
    }
}

inline std::string_view text_at(lua_State* lua, int index) {
    size_t size = 0;
    const char* text = luaL_checklstring(lua, index, &size);
    return {text, size};
}

inline void push_text(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}

/// The name of the vectors' metatable in the registry.
constexpr const char* vector_type = "vec";

/// Lua source that takes away what is unsafe, and adds `vec` and `print`. Its arguments are the vectors' metatable, a
/// function that prints a line, and one that tells whether the script has been stopped.
extern const std::string_view script_prelude;

/// Adds `cmd`, `help`, `options`, `map` and `selection`.
void open_trowel_library(lua_State* lua);

}  // namespace trowel
