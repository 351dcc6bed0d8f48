extends Node3D
## Counts between two limits, and fires when it comes to one.

## It has come up to its maximum.
signal hit_max
## It has come down to its minimum.
signal hit_min
## The count is different.
signal changed(value: int)

## The lowest count.
@export var min := 0
## The highest count.
@export var max := 3
## The count when the level starts.
@export var start_value := 0

@onready var _count := clampi(start_value, min, max)


## Counts up, by 1 unless told.
func add(amount: int = 1) -> void:
	set_value(_count + amount)


## Counts down, by 1 unless told.
func subtract(amount: int = 1) -> void:
	set_value(_count - amount)


## Sets the count.
func set_value(value: int) -> void:
	if not _change_to(value):
		return
	if _count == max:
		hit_max.emit()
	elif _count == min:
		hit_min.emit()


## Goes back to the start value, without hitting a limit.
func reset() -> void:
	_change_to(start_value)


func _change_to(value: int) -> bool:
	var before := _count
	_count = clampi(value, min, max)
	if _count != before:
		changed.emit(_count)
	return _count != before
