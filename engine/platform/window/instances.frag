// The same colours as `draw::raster` gives on the CPU.
uniform sampler2D image;
// In the pixels of its file, which the texture may have fewer of.
uniform vec2 image_size;
uniform float last_level;
uniform bool is_smooth;

in vec2 texel;
flat in vec4 bounds;
flat in vec4 tint;
flat in vec4 manner;

out vec4 color;

void main() {
    vec2 at = texel;
    if (!is_smooth) {
        // Pixel art blends only across the edges of its pixels, so it neither blurs nor shimmers.
        vec2 edge = floor(at + 0.5);
        at = edge + clamp((at - edge + 0.001) * manner.w, -0.5, 0.5);
    }
    at = clamp(at, bounds.xy, bounds.zw);
    vec4 found = textureLod(image, at / image_size, manner.z);
    bool is_ink = last_level > 0.0;
    vec3 light = is_ink ? tint.rgb * found.r + found.g : tint.rgb * found.rgb;
    light += max(found.a - light, 0.0) * manner.x;
    color = vec4(light, found.a * (1.0 - manner.y)) * tint.a;
}
