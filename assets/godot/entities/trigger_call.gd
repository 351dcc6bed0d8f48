extends "trigger_multiple.gd"
## Calls a method of your game when a body comes in.

## The method has returned.
signal called(result: Variant)

## Whose method it is, written as an output's target.
@export var call_target := "!activator"
## Written as an output's input.
@export var method := ""
## A JSON array, such as [3, "$activator"].
@export var arguments := "[]"
## It turns itself off after the first body.
@export var once := false


## Makes the call now.
func trigger() -> void:
	_wiring.send(self, call_target, method, arguments, called.emit)


func _fire(body: Node3D) -> void:
	if once:
		disable()
	trigger()
	super(body)
