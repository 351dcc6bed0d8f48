@tool
extends Node
@export var func_godot_properties: Dictionary:
	set(value):
		func_godot_properties = value
		if not Engine.is_editor_hint():
			return
func _func_godot_build_complete() -> void:
	if is_inside_tree():
		super()
