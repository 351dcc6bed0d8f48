extends Node
## Tells which material a ray or a body has struck. The one of any level answers for every level.
## Each built shape has the metadata "surfaces": a material's name, or a table with an entry for each triangle.

## Metres in front of a hit from which it is looked for again.
const GAP := 0.01
## A hit on the very edge of a triangle can slip past it.
const NUDGES: Array[Vector3] = [
	Vector3.ZERO, Vector3(1, 0.7, 0.4), Vector3(-1, 0.4, -0.7), Vector3(0.4, -1, -0.7), Vector3(-0.7, -0.4, 1)
]
const LAYERS := 4


## `hit` is what `intersect_ray` gave, or a RayCast3D, or a KinematicCollision3D. The answer is a name such as
## "ground/grass", or "" if it struck nothing or something that Trowel did not build.
func material_at(hit: Variant) -> String:
	if hit is RayCast3D:
		var ray: RayCast3D = hit
		return _find(ray.get_collider(), ray.get_collider_shape(), ray.get_collision_point(), ray.get_collision_normal())
	if hit is KinematicCollision3D:
		var touch: KinematicCollision3D = hit
		return _find(touch.get_collider(), touch.get_collider_shape_index(), touch.get_position(), touch.get_normal())
	return _find(hit.collider, hit.shape, hit.position, hit.normal) if hit else ""


func _find(collider: Object, index: int, point: Vector3, normal: Vector3) -> String:
	var body := collider as CollisionObject3D
	var holder := body.shape_owner_get_owner(body.shape_find_owner(index)) as CollisionShape3D if body else null
	var surfaces: Variant = holder.shape.get_meta(&"surfaces", "") if holder else ""
	if surfaces is String:
		return surfaces
	var table: Dictionary = surfaces
	var corners: PackedVector3Array = table.corners if table.has("corners") else holder.shape.call(&"get_faces")
	if not table.has("tree"):
		var made := TriangleMesh.new()
		made.create_from_faces(corners)
		table.tree = made
	var tree: TriangleMesh = table.tree
	var inward := holder.global_transform.affine_inverse()
	for nudge: Vector3 in NUDGES:
		var start := inward * (point + (normal + nudge / 4) * GAP)
		var found := tree.intersect_ray(start, (inward.basis * -normal).normalized())
		if found and point.distance_to(holder.global_transform * found.position) < GAP * 10:
			return table.names[_strongest(table, corners, found.face_index, found.position)]
	return ""


## A negative entry leads to `mixes`, where each layer has its name and its weights at the three corners.
func _strongest(table: Dictionary, corners: PackedVector3Array, face: int, point: Vector3) -> int:
	var entry: int = table.faces[face]
	if entry >= 0:
		return entry
	var mixes: PackedFloat32Array = table.mixes
	var shares := Geometry3D.get_triangle_barycentric_coords(
		point, corners[face * 3], corners[face * 3 + 1], corners[face * 3 + 2]
	)
	var first := (-1 - entry) * LAYERS * 4
	var most := -INF
	for at: int in range(first, first + LAYERS * 4, 4):
		var weight := shares.dot(Vector3(mixes[at + 1], mixes[at + 2], mixes[at + 3]))
		if weight > most:
			most = weight
			entry = int(mixes[at])
	return entry
