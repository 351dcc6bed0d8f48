extends "door.gd"
## A door that swings.

## Where the hinge is, in map units from the door's centre.
@export var hinge := Vector3(0, 0, 0)
## What it turns about.
@export_enum("x", "y", "z") var axis := "y"
## Degrees.
@export_range(-360, 360) var open_angle := 95.0
## Degrees a second.
@export_range(0, 720, 1, "or_greater") var speed := 120.0
## It swings away from whoever opens it.
@export var open_away := true

var _side := 1.0


## Opens it, unless it is locked.
func open() -> void:
	var opener := Wiring.activator_of(self) as Node3D
	if _progress == 0:
		_side = 1
		if open_away and opener and opener.is_inside_tree():
			var swing := _axis().cross(-hinge) * open_angle
			_side = -1 if swing.dot(to_local(opener.global_position)) > 0 else 1
	super()


func _axis() -> Vector3:
	return {"x": Vector3.RIGHT, "z": Vector3.BACK}.get(axis.to_lower(), Vector3.UP)


func _seconds() -> float:
	return absf(open_angle) / maxf(speed, 0.0001)


func _pose() -> Transform3D:
	var turn := Basis(_axis(), deg_to_rad(open_angle) * _side * _progress)
	return _home * Transform3D(turn, (hinge - turn * hinge) * _unit)
