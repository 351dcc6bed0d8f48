// The maths of blend faces and terrain layers, in the common subset of GLSL and Godot's shading language.

// Two fixed pseudo-random numbers, 0 to 1, for each repeat of a texture.
vec2 repeat_noise(vec2 repeat) {
    vec3 p = fract(repeat.xyx * vec3(0.1031, 0.1030, 0.0973));
    p += vec3(dot(p, p.yzx + vec3(33.33)));
    return fract((p.xx + p.yz) * p.zy);
}

// Hides the grid of a repeating texture by mixing the four nearest repeats, each turned and shifted in its own way.
// `along_x` and `along_y` are the screen derivatives of `uv`, taken outside any branch.
// A normal map's slopes are turned back, so that its light still comes from the same side.
vec4 detiled_map(sampler2D image, vec2 uv, vec2 along_x, vec2 along_y, float strength, float sharpen, bool is_normals) {
    // A count that the compiler cannot know keeps this to one copy of the lookup. Software renderers are slow to
    // compile the unrolled form.
    int lookups = strength > 0.0 ? 4 : 1;
    vec2 first = floor(uv - vec2(0.5));
    vec2 eased = smoothstep(vec2(0.0), vec2(1.0), uv - vec2(0.5) - first);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int k = 0; k < lookups; k++) {
        vec2 corner = vec2(float(k % 2), float(k / 2));
        vec2 noise = (repeat_noise(first + corner) - vec2(0.5)) * strength;
        float angle = noise.x * 6.2831853;
        mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
        vec2 center = first + corner + vec2(0.5);
        vec2 share = mix(vec2(1.0) - eased, eased, corner);
        float weight = pow(max(share.x * share.y, 0.0001), 1.0 + 7.0 * sharpen);
        vec4 texel = textureGrad(image, turn * (uv - center) + center + noise, turn * along_x, turn * along_y);
        if (is_normals) {
            texel.xy = turn * (texel.xy - vec2(0.5)) + vec2(0.5);
        }
#ifdef SRGB_TEXELS
        texel = is_normals ? texel : to_linear(texel);
#endif
        sum += weight * texel;
        total += weight;
    }
    return sum / total;
}

vec4 detiled(sampler2D image, vec2 uv, vec2 along_x, vec2 along_y, float strength, float sharpen) {
    return detiled_map(image, uv, along_x, along_y, strength, sharpen, false);
}

// Terrain's four painted weights, summing to 1. Weight on a layer that does not exist goes to the first.
vec4 layer_weights(vec4 painted, int layer_count) {
    float total = dot(painted, vec4(1.0));
    vec4 weights = painted / max(total, 0.00001) * step(vec4(0.5, 1.5, 2.5, 3.5), vec4(float(layer_count)));
    weights.x = 1.0 - weights.y - weights.z - weights.w;
    return weights;
}

// How much of the projections along X, Y and Z a surface with this normal shows.
vec3 projection_shares(vec3 normal) {
    vec3 shares = normal * normal;
    shares = shares * shares * shares;
    shares /= dot(shares, vec3(1.0));
    shares *= step(vec3(0.002), shares);
    return shares / dot(shares, vec3(1.0));
}

// A point or a direction as the projection along an axis sees it.
vec2 projected(vec3 p, int axis) {
    return axis == 0 ? vec2(p.z, -p.y) : axis == 1 ? p.xz : vec2(p.x, -p.y);
}

// The first and the last axis that have a share. As the bounds of a loop, they too keep it from being unrolled.
ivec2 shared_axes(vec3 shares) {
    return ivec2(shares.x > 0.0 ? 0 : shares.y > 0.0 ? 1 : 2, shares.z > 0.0 ? 2 : shares.y > 0.0 ? 1 : 0);
}

// A terrain layer, projected three ways. `p` is the position in repeats, and `dx` and `dy` its screen derivatives.
vec4 triplanar(sampler2D image, vec3 p, vec3 dx, vec3 dy, vec3 shares, float strength, float sharpen) {
    ivec2 axes = shared_axes(shares);
    vec4 sum = vec4(0.0);
    for (int axis = axes.x; axis <= axes.y; axis++) {
        sum += shares[axis] * detiled(image, projected(p, axis), projected(dx, axis), projected(dy, axis), strength, sharpen);
    }
    return sum;
}
