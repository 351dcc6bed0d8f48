extends "job.gd"
## Loads "scene", and gives the value of each of "expressions" in Godot's spelling. They are about the level's root, and
## `hit` is what a ray going down from "ray" strikes.


func _answer(request: Dictionary) -> Dictionary:
	var level := add_scene(str(request.scene))
	for frame: int in 3:
		await physics_frame
	var start: Array = request.ray
	var query := PhysicsRayQueryParameters3D.create(vector(start), vector(start) + Vector3.DOWN * 100)
	var hit := root.world_3d.direct_space_state.intersect_ray(query)
	var answer := {}
	for text: String in request.expressions:
		var expression := Expression.new()
		expression.parse(text, ["hit"])
		answer[text] = var_to_str(expression.execute([hit], level)).replace("\n", "")
	return answer
