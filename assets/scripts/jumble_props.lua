-- Gives each selected object a random turn and a small shove, and rests it on what is below it.

local most_degrees = 180
local most_shove = options().grid

local objects = selection.objects()
if #objects == 0 then error("Select the objects to jumble first.") end

local function random(most) return (2 * math.random() - 1) * most end

for _, id in ipairs(objects) do
    cmd("select", {ids = {id}})
    cmd("rotate", {axis = {0, 1, 0}, degrees = random(most_degrees)})
    cmd("move", {by = {random(most_shove), 0, random(most_shove)}})

    local low, high = selection.bounds()
    local top = vec((low.x + high.x) / 2, high.y, (low.z + high.z) / 2)
    local ground = map.raycast(top, {0, -1, 0}, objects)
    if ground then cmd("move", {by = {0, ground.point.y - low.y, 0}}) end
end

cmd("select", {ids = objects})
