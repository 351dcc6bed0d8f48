extends "job.gd"
## Does in "scene", moved by "move", what a game would. Says what "rays" strike, what a body that is dropped at "drop"
## lands on, how near a navigation agent gets to the end of each of "walks", and what the files that keys name load as.


func _answer(request: Dictionary) -> Dictionary:
	var level := add_scene(str(request.scene))
	var move: Array = request.get("move", [0, 0, 0])
	level.position = vector(move)
	var answer := {"rays": [], "walks": [], "loaded": {}}
	var region := level.get_node_or_null("Navigation")
	# Straight after the region's own deferred call, which only a kept bake is quick enough for.
	(func() -> void: answer.was_kept = region and region.get("is_baked")).call_deferred()
	for frame: int in 3:
		await physics_frame
	var rays: Array = answer.rays
	for ray: Array in request.get("rays", []):
		rays.append(callv("_shoot", [level] + ray))
	if request.has("drop"):
		var drop: Array = request.drop
		answer.drop = _land(level.to_global(vector(drop)))
	if region:
		while not region.get("is_baked"):
			OS.delay_msec(2)
			await physics_frame
		# The server takes a new mesh in on threads of its own.
		var patience := Time.get_ticks_msec() + 5000
		while Time.get_ticks_msec() < patience and not _map_has_polygons():
			OS.delay_msec(2)
			await physics_frame
	var walks: Array = answer.walks
	for walk: Array in request.get("walks", []):
		walks.append(await callv("_walk", [level] + walk))
	for node: Node in level.get_children():
		var keys: Dictionary = node.get_meta("properties", {})
		for path: String in keys.values():
			if path.begins_with("res://") and node.is_in_group("info_spawner"):
				answer.loaded[path] = load(path).get_class()
	var light := level.get_node_or_null("LightMap") as LightmapGI
	if light and light.light_data.lightmap_textures[0].get_layers() == 1:
		answer.light_mapped = light.light_data.get_user_count()
	answer.has_source = FileAccess.file_exists("res://maps/%s" % level.get_meta("trowel_map"))
	return answer


func _map_has_polygons() -> bool:
	var map := root.world_3d.navigation_map
	if NavigationServer3D.map_get_iteration_id(map) == 0:
		return false
	return NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()


func _material(hit: Variant) -> String:
	return get_first_node_in_group("surfaces").call("material_at", hit)


## The material, which a RayCast3D has to agree on.
func _shoot(level: Node3D, from: Array, to: Array, mask: int) -> String:
	var query := PhysicsRayQueryParameters3D.create(level.to_global(vector(from)), level.to_global(vector(to)), mask)
	var cast := RayCast3D.new()
	cast.position = vector(from)
	cast.target_position = vector(to) - vector(from)
	cast.collision_mask = mask
	level.add_child(cast)
	cast.force_raycast_update()
	var material := _material(root.world_3d.direct_space_state.intersect_ray(query))
	return material if material == _material(cast) else "they differ"


func _land(start: Vector3) -> String:
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	body.add_child(shape)
	body.position = start
	root.add_child(body)
	return _material(body.move_and_collide(Vector3.DOWN * 10))


## Where it ends, and how far it has gone.
func _walk(level: Node3D, from: Array, to: Array) -> Dictionary:
	var body := Node3D.new()
	var agent := NavigationAgent3D.new()
	agent.path_desired_distance = 0.3
	agent.target_desired_distance = 0.3
	body.add_child(agent)
	body.position = vector(from)
	level.add_child(body)
	agent.target_position = level.to_global(vector(to))
	var length := 0.0
	for frame: int in 500:
		await physics_frame
		var next := body.global_position.move_toward(agent.get_next_path_position(), 0.2)
		if agent.is_navigation_finished():
			break
		length += next.distance_to(body.global_position)
		body.global_position = next
	return {"end": list_of(body.position), "length": length}
