extends "job.gd"
## Loads "scene" and describes its MultiMeshes and scripted nodes, and where "rays" going down hit.


func _answer(request: Dictionary) -> Dictionary:
	var level := add_scene(str(request.scene))
	for frame: int in 3:
		await physics_frame
	var batches := {}
	for node: MultiMeshInstance3D in level.find_children("*", "MultiMeshInstance3D", true, false):
		var mesh := node.multimesh.mesh
		var material: StandardMaterial3D = mesh.surface_get_material(0)
		batches[str(level.get_path_to(node))] = {
			"count": node.multimesh.instance_count,
			"buffer": node.multimesh.buffer,
			"size": list_of(mesh.get_aabb().size),
			"color": material.albedo_color.to_html(false),
			"override": node.material_override.resource_path if node.material_override else "",
			"shadows": node.cast_shadow,
			"range": node.visibility_range_end,
		}
	var scripted := []
	for node: Node3D in get_nodes_in_group("ran"):
		scripted.append(list_of(node.global_position))
	var rays := []
	for start: Array in request.rays:
		var query := PhysicsRayQueryParameters3D.create(vector(start), vector(start) + Vector3.DOWN * 100)
		var hit := root.world_3d.direct_space_state.intersect_ray(query)
		rays.append(hit.position.y if hit else null)
	return {"batches": batches, "scripted": scripted, "rays": rays}
