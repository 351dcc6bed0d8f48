extends AnimatableBody3D
## What doors, buttons and platforms share: a move between two ends, 0 and 1, and a wait at one of them.

const Wiring := preload("wiring.gd")

var _progress := 0.0
var _goal := 0.0
var _moving := false
var _wait_left := -1.0

@onready var _home := transform
@onready var _unit := 1.0 / Wiring.of(self).units_per_meter


func _physics_process(delta: float) -> void:
	if _moving:
		_progress = move_toward(_progress, _goal, delta / maxf(_seconds(), 0.0001))
		transform = _pose()
		if _progress == _goal:
			_moving = false
			_arrived()
	elif _wait_left > delta:
		_wait_left -= delta
	elif _wait_left >= 0:
		_wait_left = -1
		_waited()
	else:
		set_physics_process(false)


func _move_to(goal: float) -> void:
	_goal = goal
	_moving = true
	_wait_left = -1
	set_physics_process(true)


## For ever if `seconds` is negative.
func _wait(seconds: float) -> void:
	_wait_left = seconds
	set_physics_process(true)


## Map units from the first end to the second.
func _offset() -> Vector3:
	return Vector3.ZERO


## That the whole way takes.
func _seconds() -> float:
	return 0.1


func _seconds_at(speed: float) -> float:
	return _offset().length() * _unit / maxf(speed, 0.0001)


func _pose() -> Transform3D:
	return _home.translated(_offset() * _unit * _progress)


func _arrived() -> void:
	pass


func _waited() -> void:
	_move_to(1 - _goal)
