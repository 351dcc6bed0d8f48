extends Node3D
## Shows words in the world or on the screen.

## The text has appeared.
signal shown
## The text has gone.
signal hidden

## The words.
@export_multiline var text := ""
## At the entity, on the screen, or both.
@export_enum("world", "hud", "both") var place := "world"
## It shows when the level starts.
@export var start_visible := false
## Seconds that it stays each time, or 0 until it is hidden.
@export_range(0, 30, 0.1, "or_greater") var duration := 0.0
## The colour of the letters.
@export var text_color := Color(1, 1, 1)
## Metres for each pixel of the font.
@export_range(0.001, 0.1, 0.001, "or_greater") var world_size := 0.01
## It turns to the camera. Off: it is read from in front of the entity.
@export var billboard := true

var _labels: Array[Node] = []
var _left := 0.0


func _ready() -> void:
	if place != "hud":
		_add_world_label()
	if place != "world":
		_add_screen_label()
	set_text(text)
	visible = false
	set_physics_process(false)
	visibility_changed.connect(_on_visibility_changed)
	visible = start_visible


func _physics_process(delta: float) -> void:
	_left -= delta
	if _left <= 0:
		hide()


## Changes the words.
func set_text(words: String) -> void:
	text = words
	for label: Node in _labels:
		label.set(&"text", text.replace("\\n", "\n"))


## Shows it for so long.
func flash(seconds: float = 2.0) -> void:
	show()
	_left = seconds
	set_physics_process(true)


func _on_visibility_changed() -> void:
	for label: Node in _labels:
		label.set(&"visible", is_visible_in_tree())
	_left = duration
	set_physics_process(visible and duration > 0)
	(shown if visible else hidden).emit()


func _add_world_label() -> void:
	var label := Label3D.new()
	label.modulate = text_color
	label.pixel_size = world_size
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED if billboard else BaseMaterial3D.BILLBOARD_DISABLED
	label.rotation.y = PI
	add_child(label)
	_labels.append(label)


func _add_screen_label() -> void:
	var label := Label.new()
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = 28
	label.label_settings.font_color = text_color
	label.label_settings.outline_size = 8
	label.label_settings.outline_color = Color.BLACK
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.anchor_left = 0.1
	label.anchor_right = 0.9
	label.anchor_top = 0.7
	label.visible = false
	var layer := CanvasLayer.new()
	layer.add_child(label)
	add_child(layer)
	_labels.append(label)
