#include "engine/scripting/interpreter.h"

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/scripting/host.h"

namespace trowel {
namespace {

constexpr int instructions_between_looks = 1000;
constexpr uintmax_t most_script_mebibytes = 64;

void* allocate(void* owner, void* block, size_t old_size, size_t size) {
    ScriptHost& host = *static_cast<ScriptHost*>(owner);
    const size_t others = host.lua_bytes - (block ? old_size : 0);
    if (size > host.limits.lua_bytes - others) return nullptr;
    void* moved = nullptr;
    if (size == 0) {
        std::free(block);
    } else if (moved = std::realloc(block, size); !moved) {
        return nullptr;
    }
    host.lua_bytes = others + size;
    return moved;
}

void look_for_stop(lua_State* lua, lua_Debug*) {
    const bool stopped = host_of(lua).stop.stop_requested();
    // Once stopped, every instruction fails, so that a pcall only passes the error on to the next.
    const int count = stopped ? 1 : instructions_between_looks;
    if (count != lua_gethookcount(lua)) lua_sethook(lua, look_for_stop, LUA_MASKCOUNT, count);
    if (stopped) fail(lua, "stopped");
}

int is_stopped(lua_State* lua) {
    lua_pushboolean(lua, host_of(lua).stop.stop_requested());
    return 1;
}

int print_line(lua_State* lua) {
    host_of(lua).print(text_at(lua, 1));
    return 0;
}

/// Makes any error text that starts with the script's name and line. Only a script's own source is named with an "@".
int locate_error(lua_State* lua) {
    const std::string_view message = luaL_tolstring(lua, 1, nullptr);
    lua_Debug frame;
    for (int level = 0; level < 100 && lua_getstack(lua, level, &frame); ++level) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.source[0] != '@') continue;
        if (!message.starts_with(fmt::format("{}:", +frame.short_src)))
            push_text(lua, fmt::format("{}:{}: {}", +frame.short_src, frame.currentline, message));
        break;
    }
    return 1;
}

int open_libraries(lua_State* lua) {
    constexpr luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                      {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
                                      {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (const luaL_Reg& library : libraries) luaL_requiref(lua, library.name, library.func, 1);
    open_trowel_library(lua);
    if (luaL_loadbufferx(lua, script_prelude.data(), script_prelude.size(), "=trowel", "t") != LUA_OK) lua_error(lua);
    luaL_newmetatable(lua, vector_type);
    lua_pushcfunction(lua, guarded<print_line>);
    lua_pushcfunction(lua, is_stopped);
    lua_call(lua, 3, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, "echo");
    return 0;
}

/// Its argument is the Script.
int run_source(lua_State* lua) {
    const Script& script = *static_cast<const Script*>(lua_touserdata(lua, 1));
    const auto load = [&](const std::string& source) {
        lua_settop(lua, 0);
        lua_getfield(lua, LUA_REGISTRYINDEX, "echo");
        return luaL_loadbufferx(lua, source.data(), source.size(), ("@" + script.name).c_str(), "t") == LUA_OK;
    };
    if (!(script.echoes && load("return " + script.source)) && !load(script.source)) lua_error(lua);
    lua_call(lua, 0, LUA_MULTRET);
    if (script.echoes && lua_gettop(lua) > 1) lua_call(lua, lua_gettop(lua) - 1, 0);
    return 0;
}

/// Empties the history into one step, which holds only the last version of each node.
Step joined_history(Document& document, std::string label) {
    Step step = document.rewind(std::move(label));
    std::vector<Change> kept;
    std::unordered_map<NodeRef, size_t> latest;
    for (Change& change : step.edit.changes) {
        const auto [earlier, is_first] = latest.try_emplace(change.ref);
        if (!is_first && change.node && change.parent == Change::stays) {
            kept[earlier->second].node = std::move(change.node);
        } else {
            earlier->second = kept.size();
            kept.push_back(std::move(change));
        }
    }
    step.edit.changes = std::move(kept);
    return step;
}

}  // namespace

void fail(lua_State* lua, const std::string& message) {
    luaL_error(lua, "%s", message.c_str());
    std::abort();  // Lua does not declare that it never returns.
}

Status ScriptHost::run(std::string_view id, Args args) {
    if (stop.stop_requested()) return Error{"stopped"};
    const auto crowded = [&] { return document->map().next_ref() > most_refs; };
    // Also beforehand, in case the script has caught the error.
    Status done = crowded() ? Status() : commands.run(id, *document, std::move(args));
    if (crowded()) return Error{fmt::format("A script may add at most {}.", counted(limits.new_nodes, "node"))};
    if (document->undo_bytes() > joined_bytes + limits.history_bytes) {
        document->commit(joined_history(*document, "Script"));
        joined_bytes = document->undo_bytes();
    }
    return done;
}

std::string script_title(const Path& file) {
    std::string title;
    const std::string stem = file.stem().string();
    for (const std::string_view word : split(stem, "_ ")) {
        title += title.empty() ? "" : " ";
        title += static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
        title += word.substr(1);
    }
    return title.empty() ? "Script" : title;
}

Result<Script> read_script(const Path& file) {
    Result<std::string> text = read_text_file(file, most_script_mebibytes);
    if (!text) return text.error();
    if (text->starts_with("#!")) text->replace(0, 2, "--");
    return Script{file.filename().string(), std::move(*text), script_title(file)};
}

void ScriptOutcome::commit_to(Document& document) && {
    document.options = options;
    document.commit(std::move(step));
    if (document.current_layer() != current_layer) document.choose_layer(current_layer);
}

Interpreter::Interpreter(ScriptLimits limits) : host_(new ScriptHost{limits}) {
    lua_State* lua = lua_newstate(allocate, host_.get());
    if (!lua) throw std::bad_alloc();
    host_->lua.reset(lua);
    *static_cast<ScriptHost**>(lua_getextraspace(lua)) = host_.get();
    lua_pushcfunction(lua, open_libraries);
    if (lua_pcall(lua, 0, 0, 0) != LUA_OK) throw std::runtime_error(lua_tostring(lua, -1));
    lua_sethook(lua, look_for_stop, LUA_MASKCOUNT, instructions_between_looks);
}

Interpreter::~Interpreter() = default;

Result<ScriptOutcome> Interpreter::run(const Script& script, std::unique_ptr<Document> scratch, ScriptPrinter print,
                                       std::stop_token stop) {
    ScriptHost& host = *host_;
    host.most_refs = scratch->map().next_ref() + host.limits.new_nodes;
    host.document = std::move(scratch);
    host.joined_bytes = 0;
    host.remark.clear();
    host.print = std::move(print);
    host.stop = std::move(stop);

    lua_State* lua = host.lua.get();
    lua_settop(lua, 0);
    lua_pushcfunction(lua, guarded<locate_error>);
    lua_pushcfunction(lua, guarded<run_source>);
    lua_pushlightuserdata(lua, const_cast<Script*>(&script));
    const int status = lua_pcall(lua, 1, 0, 1);
    const std::unique_ptr<Document> document = std::move(host.document);
    host.print = {};

    if (host.stop.stop_requested()) return Error{script.name + " was stopped."};
    if (status == LUA_ERRMEM)
        return Error{
            fmt::format("{}: a script may use at most {} MiB of memory.", script.name, host.limits.lua_bytes >> 20)};
    if (status != LUA_OK) {
        const std::string message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an unknown error";
        return Error{message.find(':') != std::string::npos ? message : script.name + ": " + message};
    }
    ScriptOutcome outcome{.options = document->options, .current_layer = document->current_layer()};
    outcome.step = joined_history(*document, script.label);
    outcome.step.remark = std::move(host.remark);
    return outcome;
}

}  // namespace trowel
