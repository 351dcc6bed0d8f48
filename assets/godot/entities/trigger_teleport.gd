extends "trigger_multiple.gd"
## Puts a body at its destination, facing the way that the destination does.

## A body has been moved.
signal teleported

## The entity to go to.
@export var destination := ""
## The body keeps its speed, turned as the body is.
@export var keep_velocity := false


func _fire(body: Node3D) -> void:
	super(body)
	var place := _wiring.find_place(destination, self, body)
	if not place:
		return
	var turn := Basis(Vector3.UP, place.global_rotation.y)
	for property: StringName in [&"velocity", &"linear_velocity"]:
		if body.get(property) is Vector3:
			var velocity: Vector3 = body.get(property)
			var turned := velocity.rotated(Vector3.UP, place.global_rotation.y - body.global_rotation.y)
			body.set(property, turned if keep_velocity else Vector3.ZERO)
	body.global_transform = Transform3D(turn.scaled(body.scale), place.global_position)
	body.reset_physics_interpolation()
	teleported.emit()


## A body that came in meanwhile is not left standing there.
func _cooled() -> void:
	super()
	if _inside:
		Wiring.credit(self, _inside[0])
		_fire(_inside[0])
