-- Winds copies of the selected tread up around its end at the lowest X. With nothing selected, it makes a tread first.

local steps = 16
local degrees_a_step = 22.5

if #selection.objects() == 0 then
    cmd("brush.box", {min = {0, 0, -24}, max = {128, 8, 24}})
end

local low, high = selection.bounds()
if not low then error("The selection has no size.") end
local pivot = vec(low.x, low.y, (low.z + high.z) / 2)
local rise = high.y - low.y
local tread = selection.objects()
local stair = selection.objects()

-- Each is a copy of the first, so that rounding never adds up.
for step = 1, steps - 1 do
    cmd("select", {ids = tread})
    cmd("duplicate")
    cmd("move", {by = {0, step * rise, 0}})
    cmd("rotate", {axis = {0, 1, 0}, degrees = step * degrees_a_step, pivot = pivot})
    for _, id in ipairs(selection.objects()) do stair[#stair + 1] = id end
end

cmd("select", {ids = stair})
cmd("group")
