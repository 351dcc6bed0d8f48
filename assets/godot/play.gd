extends SceneTree
## Plays a built level from the editor's camera, and loads it again whenever it is built.

const Walker := preload("walker.gd")
const SECONDS_BETWEEN_LOOKS := 0.25

var _options: Dictionary = {}
## The launch scene, or else an empty node.
var _stage: Node
## Null if the launch scene brings the level itself.
var _level: Node
var _manifest := ""


func _initialize() -> void:
	for argument: String in OS.get_cmdline_user_args():
		var key := argument.get_slice("=", 0)
		_options[key.trim_prefix("--trowel-")] = argument.substr(key.length() + 1)
	# A software renderer takes minutes to compile the blend shaders with anisotropic filtering.
	if RenderingServer.get_video_adapter_type() == RenderingDevice.DEVICE_TYPE_CPU:
		root.anisotropic_filtering_level = Viewport.ANISOTROPY_DISABLED
	# The camera says where the player starts, not the level.
	set_meta(&"player_is_placed", true)
	# Autoloads come first, as they do in the game.
	await process_frame
	_manifest = FileAccess.get_file_as_string(_option("manifest"))
	if not _load_stage():
		quit(1)
		return
	await _add_player()
	while true:
		await create_timer(SECONDS_BETWEEN_LOOKS, true, false, true).timeout
		var manifest := FileAccess.get_file_as_string(_option("manifest"))
		if manifest != _manifest and not manifest.is_empty():
			_manifest = manifest
			_reload()


func _option(key: String) -> String:
	return _options.get(key, "")


## Reads everything from the disk again: the other cache modes hand back the old meshes.
func _instantiate(path: String) -> Node:
	var mode := ResourceLoader.CACHE_MODE_IGNORE_DEEP if _stage else ResourceLoader.CACHE_MODE_REUSE
	var scene := ResourceLoader.load(path, "", mode) as PackedScene
	return scene.instantiate() if scene else null


func _load_stage() -> bool:
	var stage: Node = _instantiate(_option("launch")) if _option("launch") else Node3D.new()
	if not stage:
		return false
	if not _holds_a_level(stage):
		_level = _instantiate(_option("level"))
		if not _level:
			stage.free()
			return false
		stage.add_child(_level)
	if is_instance_valid(_stage):
		_stage.free()
	_stage = stage
	root.add_child(stage)
	current_scene = stage
	_light_if_dark()
	return true


func _holds_a_level(node: Node) -> bool:
	return node.has_meta("trowel_map") or node.get_children().any(_holds_a_level)


## A level with no sky and no lights would be black.
func _light_if_dark() -> void:
	for type: String in ["Light3D", "WorldEnvironment", "LightmapGI"]:
		if not root.find_children("*", type, true, false).is_empty():
			return
	var surroundings := WorldEnvironment.new()
	surroundings.environment = Environment.new()
	surroundings.environment.background_mode = Environment.BG_SKY
	surroundings.environment.sky = Sky.new()
	surroundings.environment.sky.sky_material = ProceduralSkyMaterial.new()
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50, 25, 0)
	sun.shadow_enabled = true
	surroundings.add_child(sun)
	(_level if _level else _stage).add_child(surroundings)


## The first in the group "player", or else the body that carries the camera.
func _find_player() -> Node3D:
	var node: Node = get_first_node_in_group("player")
	if node is Node3D:
		return node
	node = root.get_camera_3d()
	while node and node is not PhysicsBody3D:
		node = node.get_parent()
	return node


func _add_player() -> void:
	var view := _option("view").split_floats(",")
	var eye := Vector3(view[0], view[1], view[2])
	var player := _find_player()
	await physics_frame
	var ray := PhysicsRayQueryParameters3D.create(eye, eye + Vector3.DOWN * Walker.DEEPEST_FALL)
	ray.collision_mask = int(_option("mask"))
	if player is CollisionObject3D:
		ray.exclude = [(player as CollisionObject3D).get_rid()]
	var ground: Vector3 = root.world_3d.direct_space_state.intersect_ray(ray).get("position", -Vector3.INF)
	# A camera lower than the eyes must not push the feet through the floor.
	var feet := Vector3(eye.x, maxf(eye.y - Walker.EYE_HEIGHT, ground.y + 0.01), eye.z)

	if not player and _option("player"):
		player = _instantiate(_option("player"))
	if not player:
		var walker := Walker.new()
		walker.name = "Walker"
		walker.pitch = view[4]
		walker.collision_mask = ray.collision_mask
		walker.flying = not ground.is_finite()
		player = walker
	var place := Transform3D(Basis(Vector3.UP, view[3]), feet)
	if player.is_inside_tree():
		player.global_transform = place
	else:
		player.transform = place
		root.add_child(player)
		# It outlasts a restart of the stage, but not the game's own change of scene.
		_leave_with_stage(player)


func _leave_with_stage(player: Node) -> void:
	while is_instance_valid(_stage):
		await process_frame
	player.queue_free()


## A level that fails to load leaves the old one in place.
func _reload() -> void:
	if not is_instance_valid(_stage):
		return
	if is_instance_valid(_level):
		var level := _instantiate(_option("level"))
		if level:
			_level.free()
			_level = level
			_stage.add_child(level)
			_light_if_dark()
		return
	var player := _find_player()
	var place := player.global_transform if player else Transform3D()
	if _load_stage() and _find_player():
		_find_player().global_transform = place
