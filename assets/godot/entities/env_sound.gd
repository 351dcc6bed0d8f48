extends AudioStreamPlayer3D
## Plays a sound from its place.

## A WAV, Ogg or MP3 file.
@export var sound: AudioStream
## It starts with the level.
@export var autoplay_on := false
## It starts again whenever it ends.
@export var loop_sound := false


func _ready() -> void:
	stream = sound
	finished.connect(_on_finished)
	if autoplay_on:
		play()


## Stops or plays it.
func toggle() -> void:
	playing = not playing


func _on_finished() -> void:
	if loop_sound:
		play()
