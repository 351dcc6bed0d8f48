// Mixes a colour into the picture. The picture becomes `kept` times what it was, plus or minus `result`.

layout(location = 0, index = 1) out vec4 kept;

uniform bool linear_blending;
uniform int blend_mode;  // Mix, add, subtract, multiply.

// All in sRGB.
vec3 mixed(vec3 color, float alpha, float behind) {
    float gamma = linear_blending ? 2.2 : 1.0;
    vec3 over = pow(color, vec3(gamma)), under = vec3(pow(behind, gamma));
    vec3 light = blend_mode == 0 ? mix(under, over, alpha) : blend_mode == 3 ? under * over : under + over * (blend_mode == 1 ? alpha : -alpha);
    return sign(light) * pow(abs(light), vec3(1.0 / gamma));
}

// The picture holds sRGB, in which a mix in linear light is a curve. This is the line through two points of it.
void lay_over(vec3 color, float alpha) {
    const float dark = 0.2, bright = 0.75;
    vec3 on_dark = mixed(color, alpha, dark), slope = (mixed(color, alpha, bright) - on_dark) / (bright - dark);
    result = vec4(abs(on_dark - slope * dark), 1.0);
    kept = vec4(slope, 0.0);
}
