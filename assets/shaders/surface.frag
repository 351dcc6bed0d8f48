// Compiled with one of PLAIN, BLEND, TERRAIN, MARKER and INSPECT, and any of CUT, DITHER, GLOW, SEE_THROUGH, LIT,
// BAKED, CHARTED and POOLED. TERRAIN is the number of layers. With SHADOW it only leaves its depth.
#include "blend.glsl"
#include "grid.glsl"
#include "srgb.glsl"

in vec3 world;
in vec3 world_normal;
in vec3 on_grid;
in vec3 grid_facing;
in vec2 repeats;
in vec4 paint;
in vec3 light;
flat in vec2 state;

#ifdef POOLED
flat in vec4 pooled_tint, pooled_finish;
uniform sampler2DArray image0;
#define finish pooled_finish.xyz
#define paint_strength pooled_tint.a
#else
uniform sampler2D image0, image1, image2, image3;  // A face's two materials and their emission, or terrain's layers.
uniform vec3 own_finish;  // Roughness, how metallic, and 1 for Burley's diffuse or 0 for Lambert's.
#define finish own_finish
uniform float paint_strength;
#endif

#ifdef CHARTED
centroid in vec3 in_atlas;
in vec4 other_light;
flat in vec2 baking;
#endif

uniform vec4 tints[4];
uniform vec4 layers[4];     // Scale of the coordinates (2), de-tiling, its sharpness.
uniform vec3 emissions[4];  // For each of a face's two materials: a factor on its emission image, and a constant.
uniform int layer_count;
uniform bool paint_is_srgb;
uniform vec2 opacity;  // A factor on the material's alpha, and a constant.
uniform float alpha_threshold;
uniform float grid_step;  // 0 hides it.
uniform vec4 selection_tint;
uniform vec4 veil;  // Mixed into everything, to keep a 2D view's lines readable.

layout(location = 0, index = 0) out vec4 result;

#ifdef INSPECT
#include "inspect.glsl"
#endif
#ifdef LIT
#include "lighting.glsl"
#endif
#ifdef SEE_THROUGH
#include "see_through.glsl"
#endif

#ifdef TERRAIN
vec3 terrain_layer(sampler2D image, int k, float weight, vec3 dx, vec3 dy, vec3 shares) {
    if (weight <= 0.0) return vec3(0.0);
    float scale = layers[k].x;
#ifdef DETILED
    return weight * tints[k].rgb * triplanar(image, world * scale, dx * scale, dy * scale, shares, layers[k].z, layers[k].w).rgb;
#else
    ivec2 axes = shared_axes(shares);
    vec3 sum = vec3(0.0);
    for (int axis = axes.x; axis <= axes.y; axis++)
        sum += shares[axis] * textureGrad(image, projected(world, axis) * scale, projected(dx, axis) * scale, projected(dy, axis) * scale).rgb;
    return weight * tints[k].rgb * sum;
#endif
}
#endif

void main() {
    vec3 dx = dFdx(world), dy = dFdy(world);
    vec3 glow = vec3(0.0);
#if defined(MARKER)
    vec4 albedo = vec4(paint.rgb * paint.rgb, 1.0);
#elif defined(INSPECT)
    vec4 albedo = vec4(inspected(dx, dy), 1.0);
#elif defined(TERRAIN)
    vec4 weights = layer_weights(paint, layer_count);
    vec3 shares = projection_shares(normalize(world_normal));
    vec4 albedo = vec4(terrain_layer(image0, 0, weights.x, dx, dy, shares), 1.0);
    if (TERRAIN > 1) albedo.rgb += terrain_layer(image1, 1, weights.y, dx, dy, shares);
    if (TERRAIN > 2) albedo.rgb += terrain_layer(image2, 2, weights.z, dx, dy, shares);
    if (TERRAIN > 3) albedo.rgb += terrain_layer(image3, 3, weights.w, dx, dy, shares);
#else
#ifdef POOLED
    vec4 albedo = vec4(texture(image0, vec3(repeats, pooled_finish.w)).rgb * pooled_tint.rgb, 1.0);
#else
    vec4 albedo = texture(image0, repeats) * tints[0];
#endif
#ifdef GLOW
    glow = texture(image2, repeats).rgb * emissions[0] + emissions[1];
#endif
#ifdef BLEND
    vec2 second = repeats * layers[1].xy, second_dx = dFdx(second), second_dy = dFdy(second);
    if (paint.a > 0.0) {
        albedo = mix(albedo, detiled(image1, second, second_dx, second_dy, layers[1].z, layers[1].w) * tints[1], paint.a);
    }
#ifdef GLOW
    glow = mix(glow, texture(image3, second).rgb * emissions[2] + emissions[3], paint.a);
#endif
#endif
    // Close to the power of 2.2.
    albedo.rgb *= mix(vec3(1.0), paint_is_srgb ? paint.rgb * paint.rgb * (0.75 + 0.25 * paint.rgb) : paint.rgb, paint_strength);
#endif
#if defined(DITHER)
    if (albedo.a <= repeat_noise(gl_FragCoord.xy).x) discard;
#elif defined(CUT)
    if (albedo.a < alpha_threshold) discard;
#endif

#if defined(SHADOW)
    vec3 shown = vec3(0.0);
#elif defined(LIT)
    vec3 shown = lit_color(albedo.rgb, glow, world, normalize(gl_FrontFacing ? world_normal : -world_normal));
#elif defined(INSPECT)
    // Colours that are read against a key get only enough shading to show the shapes.
    vec3 shown = albedo.rgb * (view_mode == show_normals ? 1.0 : min(0.4 + 0.6 * light.g, 1.0));
#else
    vec3 shown = to_srgb(albedo.rgb * light + glow);
#endif
#ifdef BAKED
    // Stripes on what has changed since the bake.
    if (baking.y > 0.0 && mod(gl_FragCoord.x - gl_FragCoord.y, 12.0) < 3.0) shown = mix(shown, vec3(0.95, 0.35, 0.85), 0.35);
#endif
    float grey = dot(shown, vec3(0.3, 0.5, 0.2));
    shown = mix(shown, vec3(0.16 + 0.35 * grey), 0.8 * state.y);
    shown = mix(shown, veil.rgb, veil.a);
    shown = mix(shown, selection_tint.rgb, selection_tint.a * state.x);

#if !defined(MARKER) && !defined(SHADOW) && !defined(INSTANCED)
    vec3 facing = abs(grid_facing), pixel = max(fwidth(on_grid), 1e-6);
    bool on_x = facing.x > max(facing.y, facing.z), on_y = !on_x && facing.y >= facing.z;
    float cover = grid_cover(on_x ? on_grid.zy : on_y ? on_grid.xz : on_grid.xy, on_x ? pixel.zy : on_y ? pixel.xz : pixel.xy, max(grid_step, 1e-6));
    shown = mix(shown, vec3(grey > 0.62 && veil.a == 0.0 ? 0.0 : 1.0), 0.16 * cover);
#endif
#ifdef SEE_THROUGH
    lay_over(shown, albedo.a * opacity.x + opacity.y);
#else
    result = vec4(shown, 1.0);
#endif
}
