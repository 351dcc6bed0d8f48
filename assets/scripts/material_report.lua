-- Lists how much of the map each material covers, the most first.

local square_meter = options().units_per_meter ^ 2
local by_name, materials = {}, {}

for _, id in ipairs(map.nodes()) do
    for _, face in ipairs(map.faces(id)) do
        local material = by_name[face.material]
        if not material then
            material = {name = face.material, faces = 0, area = 0}
            by_name[face.material] = material
            materials[#materials + 1] = material
        end
        material.faces = material.faces + 1
        material.area = material.area + face.area / square_meter
    end
end

table.sort(materials, function(a, b) return a.area > b.area or (a.area == b.area and a.name < b.name) end)
for _, material in ipairs(materials) do
    local faces = material.faces == 1 and "face" or "faces"
    print(("%s: %.1f m² on %d %s"):format(material.name, material.area, material.faces, faces))
end
if #materials == 0 then print("The map has no faces.") end
