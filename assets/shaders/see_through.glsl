// Mixes a colour into the picture. The picture becomes `result` plus `kept` times what it was.

layout(location = 0, index = 1) out vec4 kept;

uniform bool linear_blending;

// All in sRGB.
vec3 mixed(vec3 color, float alpha, float behind) {
    float gamma = linear_blending ? 2.2 : 1.0;
    return pow(mix(vec3(pow(behind, gamma)), pow(color, vec3(gamma)), alpha), vec3(1.0 / gamma));
}

// The picture holds sRGB, in which a mix in linear light is a curve. This is the line through two points of it.
void lay_over(vec3 color, float alpha) {
    const float dark = 0.2, bright = 0.75;
    vec3 on_dark = mixed(color, alpha, dark), slope = (mixed(color, alpha, bright) - on_dark) / (bright - dark);
    result = vec4(on_dark - slope * dark, 1.0);
    kept = vec4(slope, 0.0);
}
