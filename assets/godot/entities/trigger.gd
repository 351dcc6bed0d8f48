extends Area3D

const Wiring := preload("wiring.gd")

## A body has set it off.
signal triggered(activator: Node)
## A body that passes the filter has come in.
signal entered(activator: Node)
## Such a body has left.
signal exited(activator: Node)

## It does nothing until it is enabled.
@export var start_disabled := false
## Only bodies in this Godot group count. Empty: any that moves by itself.
@export var filter_group := "player"

var _inside: Array[Node3D] = []
var _cooling := false

@onready var _enabled := not start_disabled
@warning_ignore("unused_private_class_variable")
@onready var _wiring := Wiring.of(self)


func _ready() -> void:
	body_entered.connect(_on_entered)
	body_exited.connect(_on_exited)


## Turns it on. Whatever is inside then counts as coming in.
func enable() -> void:
	if not _enabled:
		_enabled = true
		for body: Node3D in get_overlapping_bodies():
			_on_entered(body)


## Turns it off.
func disable() -> void:
	_enabled = false
	_inside.clear()


## Turns it on or off.
func toggle() -> void:
	if _enabled:
		disable()
	else:
		enable()


func _on_entered(body: Node3D) -> void:
	var moves := body is PhysicsBody3D and body is not StaticBody3D
	var passes := body.is_in_group(filter_group) if filter_group else moves
	if _enabled and passes and body not in _inside:
		_inside.append(body)
		Wiring.credit(self, body)
		entered.emit(body)
		if not _cooling:
			_fire(body)


func _on_exited(body: Node3D) -> void:
	if body in _inside:
		_inside.erase(body)
		exited.emit(body)


func _fire(body: Node3D) -> void:
	triggered.emit(body)


func _cool_down(seconds: float) -> void:
	if seconds > 0:
		_cooling = true
		get_tree().create_timer(seconds, false, true).timeout.connect(_cooled)


func _cooled() -> void:
	_cooling = false
