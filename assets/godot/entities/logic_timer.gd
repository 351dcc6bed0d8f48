extends Node3D
## Fires again and again.

## The time is up.
signal timer

## Seconds.
@export_range(0, 60, 0.1, "or_greater") var interval := 1.0
## The shortest random interval.
@export_range(0, 60, 0.1, "or_greater") var random_min := 0.0
## The longest random interval. 0 uses the fixed one.
@export_range(0, 60, 0.1, "or_greater") var random_max := 0.0
## It starts with the level.
@export var start_on := true
## It stops after firing.
@export var once := false

var _left := 0.0


func _ready() -> void:
	start()
	set_physics_process(start_on)


func _physics_process(delta: float) -> void:
	_left -= delta
	if _left < 0.0001:
		_left = maxf(_left + _next_interval(), 0)
		set_physics_process(not once)
		fire()


## Starts it, with a whole interval to go.
func start() -> void:
	_left = _next_interval()
	set_physics_process(true)


## Stops it.
func stop() -> void:
	set_physics_process(false)


## Stops or starts it.
func toggle() -> void:
	if is_physics_processing():
		stop()
	else:
		start()


## Fires its output now.
func fire() -> void:
	timer.emit()


func _next_interval() -> float:
	return randf_range(random_min, random_max) if random_max > 0 else interval
