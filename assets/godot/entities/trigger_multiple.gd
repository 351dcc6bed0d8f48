extends "trigger.gd"
## Fires each time that a body comes in.

## Seconds before it can fire again.
@export_range(0, 10, 0.1, "or_greater") var cooldown := 0.5


func _fire(body: Node3D) -> void:
	_cool_down(cooldown)
	super(body)
