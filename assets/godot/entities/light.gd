extends Light3D

const Wiring := preload("wiring.gd")

## It has come on or gone off.
signal switched(on: bool)

## The entity that is the lamp's geometry.
@export var fixture := ""
## What the fixture does while the light is off: it vanishes, or it stops glowing.
@export_enum("hide", "dark") var fixture_off := "hide"


func _ready() -> void:
	if not visible:
		_show_fixtures()


## Switches it on.
func turn_on() -> void:
	if not visible:
		toggle()


## Switches it off.
func turn_off() -> void:
	if visible:
		toggle()


## Switches it on or off.
func toggle() -> void:
	visible = not visible
	_show_fixtures()
	switched.emit(visible)


func _show_fixtures() -> void:
	for node: Node in Wiring.of(self).find(fixture, self):
		if fixture_off != "dark":
			node.set(&"visible", visible)
			continue
		for part: MeshInstance3D in node.find_children("*", "MeshInstance3D", true, false):
			for surface: int in part.get_surface_override_material_count():
				_set_glow(part, surface)


func _set_glow(part: MeshInstance3D, surface: int) -> void:
	var key := "_glowing_%d" % surface
	if visible and part.has_meta(key):
		var glowing: Material = part.get_meta(key)
		part.set_surface_override_material(surface, glowing)
	elif not visible and part.get_active_material(surface) is BaseMaterial3D:
		if not part.has_meta(key):
			part.set_meta(key, part.get_active_material(surface))
		var dark: BaseMaterial3D = part.get_active_material(surface).duplicate()
		dark.emission_enabled = false
		dark.shading_mode = BaseMaterial3D.SHADING_MODE_PER_PIXEL
		part.set_surface_override_material(surface, dark)
