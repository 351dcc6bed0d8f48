#if defined(NEAREST)
#define FILTER filter_nearest_mipmap
#elif CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This is the renderer of machines without a GPU, where compiling so many anisotropic lookups takes minutes.
#define FILTER filter_linear_mipmap
#else
#define FILTER filter_linear_mipmap_anisotropic
#endif

// The Compatibility renderer hands over colours in sRGB and wants them back so; the others use linear light.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define SRGB_TEXELS
#endif

vec4 to_linear(vec4 color) {
#ifdef SRGB_TEXELS
    color.rgb = pow(color.rgb, vec3(2.2));
#endif
    return color;
}

vec4 from_linear(vec4 color) {
#ifdef SRGB_TEXELS
    color.rgb = pow(color.rgb, vec3(1.0 / 2.2));
#endif
    return color;
}
