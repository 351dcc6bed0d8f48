<model>
<!-- A cart. -->
<box from="0,0,0" to="1,1,1" delete="top"><part tags="north" texture="a&amp;b"/></box>
<bone name="b" move="1,0,0"><rect from="0,0,0" right="1,0,0" up="0,1,0"/></bone>
</model>
