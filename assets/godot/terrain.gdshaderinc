// Terrain: up to four layers, weighted by the vertex colour and projected three ways.

LAYER(0)
LAYER(1)
LAYER(2)
LAYER(3)

// In the level's own space, so that the textures move with it.
varying vec3 place;
varying vec3 facing;

void vertex() {
    place = VERTEX;
    facing = NORMAL;
}

// What the three projections of a normal map add to the surface's normal.
vec3 triplanar_lean(sampler2D normals, vec3 p, vec3 dx, vec3 dy, vec3 shares, vec2 detile) {
    ivec2 axes = shared_axes(shares);
    vec3 sum = vec3(0.0);
    for (int axis = axes.x; axis <= axes.y; axis++) {
        vec2 slope = shares[axis] * lean(normals, projected(p, axis), projected(dx, axis), projected(dy, axis), detile);
        sum += axis == 0 ? vec3(0.0, slope.y, slope.x) : axis == 1 ? vec3(slope.x, 0.0, -slope.y) : vec3(slope, 0.0);
    }
    return sum;
}

#define ADD_LAYER(n) \
    if (weights[n] > 0.0) { \
        vec3 p = place * placement_##n.x; \
        vec3 dx = along_x * placement_##n.x; \
        vec3 dy = along_y * placement_##n.x; \
        vec4 color = triplanar(albedo_##n, p, dx, dy, shares, detile_##n.x, detile_##n.y) * to_linear(tint_##n); \
        vec4 finish = from_linear(triplanar(roughness_##n, p, dx, dy, shares, detile_##n.x, detile_##n.y)); \
        albedo += weights[n] * color.rgb; \
        normal += weights[n] * relief_##n * triplanar_lean(normals_##n, p, dx, dy, shares, detile_##n); \
        roughness += weights[n] * dot(finish, roughness_mix_##n); \
        metallic += weights[n] * metallic_##n; \
    }

void fragment() {
    vec3 along_x = dFdx(place);
    vec3 along_y = dFdy(place);
    vec3 normal = normalize(facing);
    vec3 shares = projection_shares(normal);
    vec4 weights = layer_weights(COLOR, layer_count);
    vec3 albedo = vec3(0.0);
    float roughness = 0.0;
    float metallic = 0.0;
    ADD_LAYER(0)
    ADD_LAYER(1)
    ADD_LAYER(2)
    ADD_LAYER(3)

    ALBEDO = from_linear(vec4(albedo, 1.0)).rgb;
    NORMAL = normalize((VIEW_MATRIX * MODEL_MATRIX * vec4(normal, 0.0)).xyz);
    ROUGHNESS = roughness;
    METALLIC = metallic;
}
