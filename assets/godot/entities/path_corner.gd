extends Marker3D
## A stop on a train's way.

## A train has come here.
signal reached(train: Node)

## The next corner.
@export var target := ""
## Seconds that a train waits here, or -1 until it is started again.
@export var wait := 0.0
## The train's speed from here on, in metres a second. 0 keeps it.
@export_range(0, 20, 0.1, "or_greater") var speed := 0.0
