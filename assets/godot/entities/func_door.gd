extends "door.gd"
## A door that slides.

## From closed to open, in map units.
@export var travel := Vector3(0, 64, 0)
## Metres a second.
@export_range(0, 20, 0.1, "or_greater") var speed := 2.0


func _offset() -> Vector3:
	return travel


func _seconds() -> float:
	return _seconds_at(speed)
