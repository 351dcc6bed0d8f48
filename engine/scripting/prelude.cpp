#include "engine/scripting/host.h"

namespace trowel {

const std::string_view script_prelude = R"lua(
local Vec, print_line, is_stopped = ...
local load, xpcall, setmetatable, getmetatable = load, xpcall, setmetatable, getmetatable
local rawget, type, tostring, error, next = rawget, type, tostring, error, next

-- Files, and bytecode, which Lua does not verify.
dofile, loadfile, string.dump = nil
function _G.load(chunk, name, _, ...) return load(chunk, name, "t", ...) end

-- Lua runs finalisers, and the handler of a stopped script's error, where nothing could interrupt them.
function _G.setmetatable(object, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("scripts cannot use __gc", 2) end
    return setmetatable(object, metatable)
end
function _G.xpcall(body, handler, ...)
    return xpcall(body, function(message)
        if is_stopped() then return message end
        return handler(message)
    end, ...)
end

Vec.__metatable = "vec"
local function new(x, y, z) return setmetatable({x, y, z}, Vec) end

function vec(x, y, z)
    if type(x) == "table" then x, y, z = x[1] or x.x, x[2] or x.y, x[3] or x.z end
    if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then error("vec needs three numbers", 2) end
    return new(x, y, z)
end

local axes, methods = {x = 1, y = 2, z = 3}, {}
function Vec.__index(v, key) return methods[key] or rawget(v, axes[key] or key) end
function Vec.__newindex(v, key, value) rawset(v, axes[key] or key, value) end

local function spread(v)
    if type(v) == "number" then return v, v, v end
    if type(v) ~= "table" then error("a vector cannot be combined with a " .. type(v) .. " value", 0) end
    return v[1] or v.x, v[2] or v.y, v[3] or v.z
end
local function by_axis(operate)
    return function(a, b)
        local ax, ay, az = spread(a)
        local bx, by, bz = spread(b)
        return new(operate(ax, bx), operate(ay, by), operate(az, bz))
    end
end
Vec.__add = by_axis(function(a, b) return a + b end)
Vec.__sub = by_axis(function(a, b) return a - b end)
Vec.__mul = by_axis(function(a, b) return a * b end)
Vec.__div = by_axis(function(a, b) return a / b end)
function Vec.__unm(v) return 0 - v end
function Vec.__eq(a, b) return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] end
function Vec.__tostring(v) return ("{%.10g, %.10g, %.10g}"):format(v[1] + 0.0, v[2] + 0.0, v[3] + 0.0) end

function methods.dot(a, b)
    local x, y, z = spread(b)
    return a[1] * x + a[2] * y + a[3] * z
end
function methods.cross(a, b)
    local x, y, z = spread(b)
    return new(a[2] * z - a[3] * y, a[3] * x - a[1] * z, a[1] * y - a[2] * x)
end
function methods.length(v) return math.sqrt(v:dot(v)) end
function methods.normalized(v) return v:length() > 0 and v / v:length() or new(0, 0, 0) end

local function show(value, depth)
    if type(value) == "string" and depth > 0 then return ("%q"):format(value) end
    if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
    if depth == 3 then return "{...}" end
    local parts, named = {}, {}
    for k = 1, math.min(#value, 100) do parts[k] = show(value[k], depth + 1) end
    if #value > 100 then parts[101] = ("... %d in all"):format(#value) end
    for key, item in next, value do
        if math.type(key) ~= "integer" or key < 1 or key > #value then
            named[#named + 1] = tostring(key) .. " = " .. show(item, depth + 1)
        end
    end
    table.sort(named)
    return "{" .. table.concat(table.move(named, 1, #named, #parts + 1, parts), ", ") .. "}"
end

function print(...)
    local values = table.pack(...)
    for k = 1, values.n do values[k] = show(values[k], 0) end
    print_line(table.concat(values, "\t"))
end
return print
)lua";

}  // namespace trowel
