extends "mover.gd"
## A lift or ferry between two places.

enum Mode { TOGGLE, BACK_AND_FORTH, ONCE }

## It begins to move.
signal started
## It has come to the far end.
signal reached_end
## It is back where it was built.
signal reached_start

## From the start to the end, in map units.
@export var travel := Vector3(0, 128, 0)
## Metres a second.
@export_range(0, 20, 0.1, "or_greater") var speed := 2.0
## Seconds at each end when it goes back and forth.
@export var wait := 1.0
## Whether each start takes it to the other end, it keeps going, or it goes to the end and stays.
@export var mode := Mode.TOGGLE
## It starts with the level.
@export var start_active := false


func _ready() -> void:
	if start_active:
		start()


## Sets off for the other end, or goes on after a stop.
func start() -> void:
	if not _moving:
		_go(1.0 if mode == Mode.ONCE else 1 - _goal if _progress == _goal else _goal)


## Stops it where it is.
func stop() -> void:
	_moving = false
	_wait(-1)


## Stops or starts it. In the mode Toggle, a moving platform turns round.
func toggle() -> void:
	if _moving and mode == Mode.TOGGLE:
		_go(1 - _goal)
	elif _moving or _wait_left >= 0:
		stop()
	else:
		start()


## Sends it to the far end.
func go_to_end() -> void:
	_go(1)


## Sends it back.
func go_to_start() -> void:
	_go(0)


func _go(goal: float) -> void:
	if goal != (_goal if _moving else _progress):
		_move_to(goal)
		started.emit()


func _offset() -> Vector3:
	return travel


func _seconds() -> float:
	return _seconds_at(speed)


func _arrived() -> void:
	if mode == Mode.BACK_AND_FORTH:
		_wait(wait)
	(reached_end if _goal == 1 else reached_start).emit()


func _waited() -> void:
	start()
