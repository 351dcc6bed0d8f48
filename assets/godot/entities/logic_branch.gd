extends Node3D
## Remembers true or false, and says which when it is tested.

## It was tested while true.
signal on_true
## It was tested while false.
signal on_false

## What it holds when the level starts.
@export var start_value := false

@onready var _value := start_value


## Makes it true.
func set_true() -> void:
	_value = true


## Makes it false.
func set_false() -> void:
	_value = false


## Makes it the opposite.
func toggle() -> void:
	_value = not _value


## Fires on_true or on_false.
func test() -> void:
	(on_true if _value else on_false).emit()


## Sets it, and tests it.
func set_and_test(value: bool) -> void:
	_value = value
	test()
