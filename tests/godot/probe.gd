extends "job.gd"
## Loads "scene", moved by "move", and describes its nodes with their "properties", and with "arrays" their vertices.
## Says where "rays" going down hit, and where "drops" come to rest.


func _answer(request: Dictionary) -> Dictionary:
	var level := add_scene(str(request.scene))
	await physics_frame
	if request.has("move"):
		var move: Array = request.move
		level.position = vector(move)
	for frame: int in 3:
		await physics_frame

	var nodes := {}
	for node: Node in [level] + level.find_children("*", "", true, false):
		nodes[str(level.get_path_to(node))] = _describe(node, request)
	var rays := []
	for start: Array in request.get("rays", []):
		var query := PhysicsRayQueryParameters3D.create(vector(start), vector(start) + Vector3.DOWN * 100)
		var hit := root.world_3d.direct_space_state.intersect_ray(query)
		rays.append(hit.position.y if hit else null)
	var drops: Array = request.get("drops", [])
	return {"nodes": nodes, "rays": rays, "drops": await _drop(drops)}


func _drop(starts: Array) -> Array:
	var bodies: Array[RigidBody3D] = []
	for start: Array in starts:
		var body := RigidBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = SphereShape3D.new()
		shape.position.y = 0.5
		body.add_child(shape)
		body.lock_rotation = true
		body.position = vector(start)
		root.add_child(body)
		bodies.append(body)
	for frame: int in 180 if starts else 0:
		await physics_frame
	return bodies.map(func(body: RigidBody3D) -> float: return body.position.y)


func _describe(node: Node, request: Dictionary) -> Dictionary:
	var facts := {"class": node.get_class(), "groups": node.get_groups(), "meta": {}}
	for key: StringName in node.get_meta_list():
		facts.meta[key] = node.get_meta(key)
	for path: String in request.get("properties", []):
		var value: Variant = node.get_indexed(path)
		if value != null:
			facts[path] = value
	var spatial := node as Node3D
	if spatial:
		facts.position = list_of(spatial.global_position)
		facts.forward = list_of(-spatial.global_basis.z)
	if node is MeshInstance3D:
		var mesh: ArrayMesh = (node as MeshInstance3D).mesh
		facts.surfaces = range(mesh.get_surface_count()).map(
			func(index: int) -> Dictionary: return _surface(mesh, index, request.has("arrays"))
		)
	if node is CollisionShape3D and (node as CollisionShape3D).shape is ConvexPolygonShape3D:
		facts.points = Array(((node as CollisionShape3D).shape as ConvexPolygonShape3D).points).map(list_of)
	if node is OccluderInstance3D:
		facts.triangles = (node as OccluderInstance3D).occluder.get_indices().size() / 3.0
	return facts


## The area counts as negative where the winding disagrees with the normal.
func _surface(mesh: ArrayMesh, index: int, with_arrays: bool) -> Dictionary:
	var arrays := mesh.surface_get_arrays(index)
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var area := 0.0
	for at: int in range(0, indices.size(), 3):
		var corner := points[indices[at]]
		var twice := (points[indices[at + 2]] - corner).cross(points[indices[at + 1]] - corner)
		area += twice.length() / 2 * signf(twice.dot(normals[indices[at]]))
	var material := mesh.surface_get_material(index)
	var facts := {"name": mesh.surface_get_name(index), "material": material.resource_path, "area": area}
	facts.vertices = points.size()
	var maps := []
	facts.maps = maps
	for property: Dictionary in material.get_property_list():
		var texture: Variant = material.get(str(property.name))
		if texture is Texture2D:
			var image: Texture2D = texture
			maps.append(image.resource_path.get_file())
	if with_arrays:
		facts.positions = Array(points).map(list_of)
		facts.normals = Array(normals).map(list_of)
		facts.tangents = arrays[Mesh.ARRAY_TANGENT]
		for key: String in ["uv", "uv2"]:
			var uvs: Variant = arrays[Mesh.ARRAY_TEX_UV if key == "uv" else Mesh.ARRAY_TEX_UV2]
			var list := []
			facts[key] = list
			for uv: Vector2 in uvs if uvs else []:
				list.append([uv.x, uv.y, 0])
	return facts
