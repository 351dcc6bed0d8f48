// One of the materials that a shader mixes. `placement` scales (xy) and shifts (zw) its UVs, `detile` holds strength and
// sharpness, and `roughness_mix` weighs the channels of the roughness map.
#define LAYER(n) \
    uniform sampler2D albedo_##n : source_color, FILTER; \
    uniform sampler2D normals_##n : hint_normal, FILTER; \
    uniform sampler2D roughness_##n : FILTER; \
    uniform vec4 tint_##n : source_color; \
    uniform vec4 placement_##n; \
    uniform vec2 detile_##n; \
    uniform vec4 roughness_mix_##n; \
    uniform float relief_##n; \
    uniform float metallic_##n;

uniform int layer_count;

// How far a normal map leans the normal to the right of the image and up it.
vec2 lean(sampler2D normals, vec2 uv, vec2 along_x, vec2 along_y, vec2 detile) {
    return detiled_map(normals, uv, along_x, along_y, detile.x, detile.y, true).xy * 2.0 - vec2(1.0);
}
