extends NavigationRegion3D
## Bakes the level's still collision on another thread once the level has loaded, and then emits `bake_finished`.
## The result is kept for the next run, and used while the collision and the settings are the same.

## Finer than Godot's default, so that `agent_max_climb` means what it says. Recast counts up to 8,191 of them.
const CELL_HEIGHT := 1.0 / 16
const MOST_STEPS := 8000
## Godot refuses a bake of more than 30 million.
const MOST_CELLS := 16_000_000
const DETAIL_ERROR := 0.25
const CACHE := "user://trowel_navigation"

var is_baked := false

var _bakes := 0

@onready var _settings := navigation_mesh


## Godot 4.6 loses a mesh that is set while one of its threads is still taking in the one before.
func _init() -> void:
	NavigationServer3D.region_set_use_async_iterations(get_rid(), false)


func _ready() -> void:
	rebake.call_deferred()


## Call it again after the game has added or removed something solid.
func rebake() -> void:
	if not is_inside_tree():
		return
	var mesh: NavigationMesh = _settings.duplicate()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_EXPLICIT
	mesh.geometry_source_group_name = "navigation_%d" % get_instance_id()
	var solids: Array[Node] = []
	_gather(get_parent(), solids)
	for solid: Node in solids:
		solid.add_to_group(mesh.geometry_source_group_name)
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, self)
	for solid: Node in solids:
		solid.remove_from_group(mesh.geometry_source_group_name)
	_fit_cells(mesh, source.get_bounds().size)

	_bakes += 1
	is_baked = false
	var key := _key_of(mesh, source)
	var kept: Variant = bytes_to_var(FileAccess.get_file_as_bytes(_file(key))) if FileAccess.file_exists(_file(key)) else null
	if kept is Array:
		mesh.vertices = kept[0]
		mesh.set(&"polygons", kept[1])
		_use(mesh)
	elif source.has_data():
		NavigationServer3D.bake_from_source_geometry_data_async(mesh, source, _baked.bind(mesh, key, _bakes))
	else:
		_use(mesh)


func _gather(node: Node, solids: Array[Node]) -> void:
	var moves := node is AnimatableBody3D or (node is CollisionObject3D and node is not StaticBody3D)
	var keys: Dictionary = node.get_meta(&"properties", {}) if node.has_meta(&"classname") else {}
	var is_door := str(node.get_meta(&"classname", "")).begins_with("func_door")
	if moves or is_door or keys.get("navigation") == "0" or node.is_in_group(&"no_navigation"):
		return
	if node is StaticBody3D or node is CSGShape3D or node is GridMap or node is NavigationObstacle3D:
		solids.append(node)
	for child: Node in node.get_children():
		if child is not CollisionShape3D or child.get_child_count() > 0:
			_gather(child, solids)


## Godot warns of an agent whose sizes are not whole cells, and rounds them as this does.
func _fit_cells(mesh: NavigationMesh, size: Vector3) -> void:
	mesh.cell_size = NavigationServer3D.map_get_cell_size(get_navigation_map())
	mesh.cell_height = CELL_HEIGHT
	while size.x * size.z > MOST_CELLS * mesh.cell_size ** 2:
		mesh.cell_size *= 2
	while size.y > MOST_STEPS * mesh.cell_height:
		mesh.cell_height *= 2
	mesh.agent_radius = maxf(ceilf(mesh.agent_radius / mesh.cell_size - 0.001) * mesh.cell_size - 0.000001, 0)
	mesh.agent_height = ceilf(mesh.agent_height / mesh.cell_height) * mesh.cell_height
	mesh.agent_max_climb = floorf(mesh.agent_max_climb / mesh.cell_height) * mesh.cell_height
	mesh.detail_sample_max_error = maxf(DETAIL_ERROR / mesh.cell_height, 1)


func _key_of(mesh: NavigationMesh, source: NavigationMeshSourceGeometryData3D) -> String:
	var inputs := [Engine.get_version_info(), source.vertices, source.indices, source.projected_obstructions]
	for property: Dictionary in ClassDB.class_get_property_list(&"NavigationMesh", true):
		if property.name != "geometry_source_group_name":
			inputs.append(mesh.get(str(property.name)))
	var digest := HashingContext.new()
	digest.start(HashingContext.HASH_MD5)
	digest.update(var_to_bytes(inputs))
	return digest.finish().hex_encode()


## Each level has a folder, which holds its latest bake.
func _file(key: String) -> String:
	return CACHE.path_join((get_script() as Script).resource_path.md5_text()).path_join(key)


func _baked(mesh: NavigationMesh, key: String, number: int) -> void:
	if number != _bakes:
		return
	var folder := _file(key).get_base_dir()
	if DirAccess.make_dir_recursive_absolute(folder) == OK:
		for old: String in DirAccess.get_files_at(folder):
			DirAccess.remove_absolute(folder.path_join(old))
		var file := FileAccess.open(_file("new"), FileAccess.WRITE)
		if file and file.store_buffer(var_to_bytes([mesh.vertices, mesh.get(&"polygons")])):
			file.close()
			DirAccess.rename_absolute(_file("new"), _file(key))
	_use(mesh)


func _use(mesh: NavigationMesh) -> void:
	# Once it is baked, these only have to agree with the map's.
	if is_inside_tree():
		mesh.cell_size = NavigationServer3D.map_get_cell_size(get_navigation_map())
		mesh.cell_height = NavigationServer3D.map_get_cell_height(get_navigation_map())
	navigation_mesh = mesh
	is_baked = true
	bake_finished.emit()
