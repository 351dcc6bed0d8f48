// A face that mixes two materials by vertex alpha, or a decal.

#ifdef DECAL
render_mode blend_mix, cull_disabled, depth_draw_never;
#endif

#define GLOWING_LAYER(n) \
    LAYER(n) \
    uniform sampler2D emission_##n : source_color, FILTER; \
    uniform vec3 emission_factor_##n; \
    uniform vec3 glow_##n;

GLOWING_LAYER(0)
GLOWING_LAYER(1)

uniform bool painted = true;

#ifdef DECAL
// Zero gives a soft edge.
uniform float alpha_threshold = 0.0;

void vertex() {
    // A little nearer the camera, so that it needs no gap from its wall.
    POSITION = PROJECTION_MATRIX * vec4((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.9995, 1.0);
}
#endif

#define ADD_LAYER(n, share) \
    if (share > 0.0) { \
        vec2 uv = UV * placement_##n.xy + placement_##n.zw; \
        vec2 dx = along_x * placement_##n.xy; \
        vec2 dy = along_y * placement_##n.xy; \
        vec4 finish = from_linear(detiled(roughness_##n, uv, dx, dy, detile_##n.x, detile_##n.y)); \
        albedo += share * detiled(albedo_##n, uv, dx, dy, detile_##n.x, detile_##n.y) * to_linear(tint_##n); \
        slope += share * relief_##n * lean(normals_##n, uv, dx, dy, detile_##n); \
        roughness += share * dot(finish, roughness_mix_##n); \
        metallic += share * metallic_##n; \
        vec3 shine = to_linear(textureGrad(emission_##n, uv, dx, dy)).rgb; \
        emission += share * (glow_##n + emission_factor_##n * shine); \
    }

void fragment() {
    vec2 along_x = dFdx(UV);
    vec2 along_y = dFdy(UV);
    float second = layer_count > 1 ? clamp(COLOR.a, 0.0, 1.0) : 0.0;
    float first = 1.0 - second;
    vec4 albedo = vec4(0.0);
    vec2 slope = vec2(0.0);
    vec3 emission = vec3(0.0);
    float roughness = 0.0;
    float metallic = 0.0;
    ADD_LAYER(0, first)
    ADD_LAYER(1, second)

    ALBEDO = from_linear(painted ? albedo * COLOR : albedo).rgb;
    NORMAL_MAP = vec3(slope * 0.5 + vec2(0.5), 1.0);
    ROUGHNESS = roughness;
    METALLIC = metallic;
    EMISSION = from_linear(vec4(emission, 1.0)).rgb;
#ifdef DECAL
    ALPHA = alpha_threshold > 0.0 ? step(alpha_threshold, albedo.a) : albedo.a;
#endif
}
