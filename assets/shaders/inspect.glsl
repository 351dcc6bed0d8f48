// The view modes, which show something about a face in place of its material. LAYERED is defined for terrain.

const int show_checker = 1, show_density = 2, show_color = 3, show_weight = 4, show_normals = 5;

uniform int view_mode;
uniform vec2 texels_a_meter;  // If a repeat were one map unit.
uniform float lowest_density;
uniform vec3 density_colors[7];
uniform bool is_blend;
uniform vec2 atlas_size;

// 1 and -1 in squares: its mean over the pixel, which fades to 0 rather than shimmering.
float squares(vec2 at, vec2 pixel) {
    vec2 wave = 2.0 * (abs(fract((at - 0.5 * pixel) * 0.5) - 0.5) - abs(fract((at + 0.5 * pixel) * 0.5) - 0.5)) / pixel;
    return wave.x * wave.y;
}

// Eight squares a repeat, redder along U and greener along V, so that a turn or a flip shows as well as a stretch.
vec3 checker() {
    vec2 at = repeats * 8.0, pixel = max(fwidth(at), 1e-6);
    vec2 place = mix(mod(floor(at), 8.0) / 7.0, vec2(0.5), min(pixel / 4.0, 1.0));
    vec3 color = vec3(0.48 + 0.42 * place, 0.85 - 0.17 * (place.x + place.y)) * (0.85 + 0.15 * squares(at, pixel));
    return mix(color, vec3(1.0), grid_lines(at, pixel, 8.0));
}

vec3 density(vec3 dx, vec3 dy) {
    mat2 texels = mat2(dFdx(repeats) * texels_a_meter, dFdy(repeats) * texels_a_meter);
    float squared = abs(determinant(texels)) / max(length(cross(dx, dy)), 1e-12);
    float doublings = clamp(log2(max(sqrt(squared), 1e-6) / lowest_density), 0.0, 6.0);
    int below = min(int(doublings), 5);
    return mix(density_colors[below], density_colors[below + 1], doublings - float(below));
}

const vec3 has_none = vec3(0.3, 0.38, 0.52);

// In sRGB.
vec3 inspected(vec3 dx, vec3 dy) {
#ifdef CHARTED
    vec2 texel = in_atlas.xy * atlas_size;
    float shade = 0.7 + 0.2 * squares(texel, max(fwidth(texel), 1e-6));
    return in_atlas.z > 0.5 ? shade * vec3(1.0, 0.96, 0.86) : has_none;
#endif
    if (view_mode == show_checker) return checker();
    if (view_mode == show_density) return density(dx, dy);
    if (view_mode == show_normals) return max(normalize(world_normal) * 0.5 + 0.5, 0.0);
#ifdef LAYERED
    vec4 weights = layer_weights(paint, layer_count);
    return view_mode == show_color ? vec3(1.0) : max(0.1 + 0.9 * weights.yzw, 0.0);
#else
    if (view_mode == show_color) return pow(max(paint.rgb, 0.0), vec3(1.0 / 2.2));
    return is_blend ? vec3(max(paint.a, 0.0)) : has_none;
#endif
}
